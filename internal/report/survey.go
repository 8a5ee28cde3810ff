package report

import (
	"context"
	"strings"

	"github.com/detvet/detvet/internal/vet"
)

// A survey is all that was found in one version of the code.
type survey struct {
	driver   *vet.Driver
	all      []*finding // that are not excluded, by position
	gaps     []vet.Span // where a bound has dropped a known order
	packages []string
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
		driver: driver, failure: strings.Join(result.Failures, "\n"), failed: append(result.Skipped, result.Crashed...),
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
		s.packages = append(s.packages, p.ImportPath)
	}
	for _, p := range driver.Excluded {
		s.excludedPackages = append(s.excludedPackages, p.ImportPath)
	}
	return s, nil
}

func (s *survey) hasExcluded() bool { return len(s.excluded)+len(s.excludedPackages) > 0 }
