// This program is gopls with detvet's analyzers on. gopls has no plugins, so
// they are compiled in. It starts no telemetry.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"reflect"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/gopls/internal/cmd"
	"golang.org/x/tools/gopls/internal/protocol"
	"golang.org/x/tools/gopls/internal/settings"
	"golang.org/x/tools/gopls/internal/tool"
	"golang.org/x/tools/gopls/internal/version"

	"github.com/detvet/detvet/integrations/gopls/parts"
)

// flagsVariable holds the analyzers' flags, for which gopls has no setting.
const flagsVariable = "DETVET_GOPLS_FLAGS"

func main() {
	all, err := parts.New(os.Getenv(flagsVariable))
	if err != nil {
		log.Fatalf("%s: %v", flagsVariable, err)
	}
	severities := map[parts.Severity]protocol.DiagnosticSeverity{
		parts.Error:   protocol.SeverityError,
		parts.Warning: protocol.SeverityWarning,
		parts.Note:    protocol.SeverityInformation,
	}
	// "gopls check" shows no severities, and would drop what is less than a warning.
	if slices.Contains(os.Args[1:], "check") {
		severities[parts.Note] = protocol.SeverityWarning
	}
	if err := add(all, severities); err != nil {
		log.Fatalf("cannot add detvet to this version of gopls: %v", err)
	}
	// Editors choose features by the version, and offer to replace a gopls that has none.
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range build.Deps {
			if dep.Path == "golang.org/x/tools/gopls" {
				version.VersionOverride = dep.Version
			}
		}
	}
	tool.Main(context.Background(), cmd.New(), os.Args[1:])
}

func add(all []parts.Part, severities map[parts.Severity]protocol.DiagnosticSeverity) error {
	stock := settings.AllAnalyzers
	for _, part := range all {
		name := part.Analyzer.Name
		if slices.ContainsFunc(stock, func(a *settings.Analyzer) bool { return a.Analyzer().Name == name }) {
			return fmt.Errorf("it already has an analyzer named %s", name)
		}
		a := new(settings.Analyzer)
		err := errors.Join(set(a, "analyzer", part.Analyzer), set(a, "severity", severities[part.Severity]), set(a, "nonDefault", part.IsOptIn))
		if err != nil {
			return err
		}
		settings.AllAnalyzers = append(settings.AllAnalyzers, a)
	}
	return nil
}

// set sets an unexported field.
func set[T any](a *settings.Analyzer, name string, value T) error {
	field := reflect.ValueOf(a).Elem().FieldByName(name)
	if !field.IsValid() || field.Type() != reflect.TypeFor[T]() {
		return fmt.Errorf("settings.Analyzer has no field %s of type %T", name, value)
	}
	*(*T)(field.Addr().UnsafePointer()) = value
	return nil
}
