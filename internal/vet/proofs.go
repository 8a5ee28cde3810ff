package vet

import (
	"fmt"
	"slices"

	"github.com/detvet/detvet/internal/leak"
)

// This file holds what only a view of all packages can tell about the proofs of marked functions.

// OneForEachLeak leaves out the findings that repeat a failed proof of another package. The analyzers
// do the same within a package, but cannot see what its importers have marked, or have reported.
func (d *Driver) OneForEachLeak(findings []*Finding) []*Finding {
	first := map[leak.Place]*Finding{} // by the source, if that is where the user can repair it
	for _, f := range findings {
		if f.Analyzer != leak.Prover || len(f.Sources) == 0 {
			continue
		}
		if _, isUsers := d.Position(f.Sources[0]); isUsers && (first[f.Sources[0]] == nil || f.Sources[0].Package == f.Package) {
			first[f.Sources[0]] = f
		}
	}
	return slices.DeleteFunc(findings, func(f *Finding) bool {
		isNew := func(source leak.Place) bool {
			return first[source] == nil || first[source].Package == f.Package || f.Analyzer != leak.Prover && source.Package != f.Package
		}
		return len(f.Sources) > 0 && !slices.ContainsFunc(f.Sources, isNew)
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
