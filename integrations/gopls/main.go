// This program is gopls with detvet's analyzers on. gopls has no plugins, so
// they are compiled in. It starts no telemetry.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"reflect"
	"runtime/debug"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/gopls/internal/cmd"
	"golang.org/x/tools/gopls/internal/settings"
	"golang.org/x/tools/gopls/internal/tool"
	"golang.org/x/tools/gopls/internal/version"

	"github.com/detvet/detvet/analyzers"
)

func main() {
	for _, a := range analyzers.All {
		if err := add(a); err != nil {
			log.Fatalf("cannot add detvet to this version of gopls: %v", err)
		}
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

func add(a *analysis.Analyzer) error {
	for _, other := range settings.AllAnalyzers {
		if other.Analyzer().Name == a.Name {
			return fmt.Errorf("it already has an analyzer named %s", a.Name)
		}
	}
	wrapper := new(settings.Analyzer)
	field := reflect.ValueOf(wrapper).Elem().FieldByName("analyzer")
	if !field.IsValid() || field.Type() != reflect.TypeOf(a) {
		return fmt.Errorf("settings.Analyzer has no field analyzer of type %T", a)
	}
	reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(a))
	settings.AllAnalyzers = append(settings.AllAnalyzers, wrapper)
	return nil
}
