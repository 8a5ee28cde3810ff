package vet

import (
	"fmt"
	"slices"

	"github.com/detvet/detvet/internal/leak"
)

// This file holds what only a view of all packages can tell about the proofs of marked functions.

// WithoutRefuted leaves out a finding in the package of its source, if a failed proof in another package names that source too.
// The analyzers do the same within a package, but cannot see what its importers have marked.
func WithoutRefuted(findings []*Finding) []*Finding {
	refuted := map[leak.Place]bool{}
	for _, f := range findings {
		if f.Analyzer == leak.Prover && len(f.Sources) > 0 && f.Sources[0].Package != f.Package {
			refuted[f.Sources[0]] = true
		}
	}
	return slices.DeleteFunc(findings, func(f *Finding) bool {
		isOpen := func(source leak.Place) bool { return !refuted[source] || source.Package != f.Package }
		return f.Analyzer != leak.Prover && len(f.Sources) > 0 && !slices.ContainsFunc(f.Sources, isOpen)
	})
}

// untakenTypes returns a failure for each name in -deterministic.takes that has marked nothing. A typing error must not give a clean result.
func (o *Options) untakenTypes(taken []string) (failures []string) {
	for _, name := range o.takes {
		if !slices.Contains(taken, name) {
			failures = append(failures, fmt.Sprintf("-%s.takes: no function in these packages has a parameter of type %s", leak.Prover, name))
		}
	}
	return failures
}
