// Package golangci registers detvet as a golangci-lint module plugin. It
// exports nothing: importing it is enough.
package golangci

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

func init() { register.Plugin("detvet", newPlugin) }

type settings struct {
	Analyzers     []string `json:"analyzers"`
	Sinks         sinks    `json:"sinks"`
	Tests         bool     `json:"tests"`
	Doubtful      bool     `json:"doubtful"`
	Severity      bool     `json:"severity"`
	UnusedIgnores bool     `json:"unused-ignores"`
	Takes         []string `json:"deterministic-takes"`
}

// sinks is one list of classes for all analyzers, or a list for each of some.
type sinks struct {
	all  []string
	each map[string][]string
}

func (s *sinks) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &s.all) != nil && json.Unmarshal(data, &s.each) != nil {
		return errors.New("sinks must be a list of classes, or a map from analyzers to such lists")
	}
	return nil
}

type plugin struct{ analyzers []*analysis.Analyzer }

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) { return p.analyzers, nil }

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func newPlugin(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[settings](raw)
	if err != nil {
		return nil, fmt.Errorf("detvet: %w (the settings are analyzers, sinks, tests, doubtful, severity, unused-ignores and deterministic-takes)", err)
	}
	var names []string
	for _, a := range analyzers.All {
		names = append(names, a.Name)
	}
	for _, name := range slices.Concat(s.Analyzers, slices.Sorted(maps.Keys(s.Sinks.each))) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("detvet: unknown analyzer %q; the analyzers are %s", name, strings.Join(names, ", "))
		}
	}
	finding.IsProving.Store(len(s.Analyzers) == 0 || slices.Contains(s.Analyzers, leak.Prover))
	var p plugin
	for _, a := range analyzers.All {
		on, err := s.configure(a)
		if err != nil {
			return nil, fmt.Errorf("detvet: %w", err)
		}
		if on && (len(s.Analyzers) == 0 || slices.Contains(s.Analyzers, a.Name)) {
			p.analyzers = append(p.analyzers, s.adapt(a))
		}
	}
	return p, nil
}

// configure sets an analyzer's flags, and reports whether it has anything left to report.
func (s settings) configure(a *analysis.Analyzer) (on bool, err error) {
	flag, own := a.Flags.Lookup("sinks"), s.Sinks.each[a.Name]
	if flag == nil {
		if own != nil {
			return false, fmt.Errorf("the analyzer %s has no sinks", a.Name)
		}
		if a.Name == leak.Prover {
			return true, errors.Join(a.Flags.Set("takes", strings.Join(s.Takes, ",")), a.Flags.Set("tests", strconv.FormatBool(s.Tests)))
		}
		return true, a.Flags.Set("unused", strconv.FormatBool(s.UnusedIgnores))
	}
	if err := a.Flags.Set("doubtful", strconv.FormatBool(s.Doubtful)); err != nil {
		return false, err
	}
	list := flag.DefValue
	if own != nil {
		list = strings.Join(own, ",")
	} else if s.Sinks.all != nil {
		var chosen model.Classes
		if err := chosen.Set(strings.Join(s.Sinks.all, ",")); err != nil {
			return false, err
		}
		// A list for all does not widen an analyzer that has fewer sinks than the rest.
		if flag.DefValue == model.DefaultClasses.String() {
			list = chosen.String()
		} else if !chosen.Has(model.Hash) {
			return false, nil
		}
	}
	return true, errors.Join(flag.Value.Set(list), a.Flags.Set("tests", strconv.FormatBool(s.Tests)))
}

// adapt fits an analyzer's diagnostics to golangci-lint. That would make an issue of each related place,
// and takes no severity from a plugin, but has rules that set one by an issue's text.
func (s settings) adapt(a *analysis.Analyzer) *analysis.Analyzer {
	adapted := *a
	adapted.Run = func(pass *analysis.Pass) (any, error) {
		graded, err := finding.Grade(pass, a)
		for _, g := range graded {
			g.Related = nil
			if s.Severity {
				g.Message += " [" + g.Severity.String() + "]"
			}
			pass.Report(g.Diagnostic)
		}
		return nil, err
	}
	return &adapted
}
