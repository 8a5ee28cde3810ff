package report

import (
	"cmp"
	"context"
	"strings"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/vet"
)

// A survey is all that was found in one version of the code.
type survey struct {
	driver   *vet.Driver
	all      []*finding // that are not excluded, by position
	gaps     []vet.Span // where a bound has dropped a known order
	packages []string
	byPath   map[string]*gocmd.Package
	failure  string   // why not everything was analysed
	failed   []string // the packages that were not, or not in full
	sources  sources

	excluded         []*finding
	excludedPackages []string
	excludedCount    string // in words
}

func analyse(ctx context.Context, driver *vet.Driver) (*survey, error) {
	result, err := driver.Analyse(ctx, nil)
	if err != nil {
		return nil, err
	}
	result.Findings = driver.OneForEachLeak(result.Findings)
	s := &survey{
		driver: driver, byPath: map[string]*gocmd.Package{},
		failure: strings.Join(result.Failures, "\n"), failed: append(result.Skipped, result.Crashed...),
		sources: sources{driver.Go.ReadFile, map[string]*source{}}, excludedCount: driver.CountExcluded(result),
	}
	if err := driver.AddSources(ctx, result.Findings); err != nil {
		return nil, err
	}
	s.all, s.excluded = identify(result.Findings, s.sources), identify(result.Excluded, s.sources)
	for _, gap := range result.Gaps {
		if position, _ := driver.Position(gap.Place); !driver.Excludes(position.File) {
			s.gaps = append(s.gaps, vet.Span{Start: position, Message: gap.Message})
		}
	}
	for _, p := range driver.Packages {
		s.packages, s.byPath[p.ImportPath] = append(s.packages, p.ImportPath), p
	}
	for _, p := range driver.Excluded {
		s.excludedPackages = append(s.excludedPackages, p.ImportPath)
	}
	return s, nil
}

// packageAt returns the package that has an import path, or whose external test has it, or nil.
func (s *survey) packageAt(importPath string) *gocmd.Package {
	return cmp.Or(s.byPath[importPath], s.byPath[strings.TrimSuffix(importPath, "_test")])
}

func (s *survey) hasExcluded() bool { return len(s.excluded)+len(s.excludedPackages) > 0 }
