package vet

import (
	"context"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/exclude"
	"github.com/detvet/detvet/internal/terminal"
)

// Excluding returns options that leave some paths out.
//
// A package with all its files among them is treated as if no pattern named it. So it
// may be broken, and it is still analysed for its facts if another one imports it.
func (o Options) Excluding(paths exclude.Set) *Options {
	o.excluded = paths
	return &o
}

// Excludes reports whether a file is left out.
func (d *Driver) Excludes(file string) bool { return d.options.excluded.Has(file) }

// Warnings returns a message for each glob that excludes nothing.
func (d *Driver) Warnings(ctx context.Context) []string {
	return d.options.excluded.Warnings(ctx, slices.Concat(d.Packages, d.Excluded))
}

// CountExcluded returns words such as "excluded 2 findings and 1 package", or none if nothing was.
func (d *Driver) CountExcluded(result *Result) string {
	var counts []string
	if n := len(result.Excluded); n > 0 {
		counts = append(counts, terminal.Count(n, "finding", "findings"))
	}
	if n := len(d.Excluded); n > 0 {
		counts = append(counts, terminal.Count(n, "package", "packages"))
	}
	if len(counts) == 0 {
		return ""
	}
	return "excluded " + strings.Join(counts, " and ")
}

// split divides a list into the elements that are not excluded, and those that are.
func split[T any](list []T, isExcluded func(T) bool) (kept, excluded []T) {
	for _, element := range list {
		if isExcluded(element) {
			excluded = append(excluded, element)
		} else {
			kept = append(kept, element)
		}
	}
	return kept, excluded
}
