package repair

import (
	"context"
	"slices"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/vet"
)

// A state is the code after some rounds of fixes, with its analysis.
type state struct {
	*vet.Result
	changed gocmd.Overlay
	applied []appliedFix            // those that led to this state
	refused map[*vet.Finding]string // why the fix of one of this state's findings was not applied
}

type appliedFix struct {
	origin
	message string
}

// patience is the number of rounds in a row that may leave as many findings as
// before. A finding with two sources can take one round for each.
const patience = 3

const doesNotHelp = "a finding remains after the fix"

// search returns the best state that fixes lead to, and the reasons why
// packages could not be checked. If a finding has outlived its own fixes, it
// starts again without those, so that no edit is made for nothing.
func search(ctx context.Context, driver *vet.Driver, files checkout) (best *state, failures []string, err error) {
	first, err := driver.Analyse(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	builds := &builder{driver: driver, files: files, buildsAtFirst: map[*gocmd.Package]bool{}}
	futile := map[origin]bool{}
	for {
		if best, failures, err = runRounds(ctx, builds, first, futile); err != nil {
			return nil, nil, err
		}
		known := len(futile)
		for _, f := range best.Findings {
			at := files.origin(f, best.changed)
			if slices.ContainsFunc(best.applied, func(fix appliedFix) bool { return fix.origin == at }) {
				futile[at] = true
			}
		}
		if len(futile) == known {
			return best, slices.Concat(best.Failures, builds.failures, failures), nil
		}
	}
}

// runRounds applies fixes in rounds, and returns the first state that has the fewest findings.
func runRounds(ctx context.Context, builds *builder, first *vet.Result, futile map[origin]bool) (best *state, failures []string, err error) {
	best = &state{Result: first, changed: gocmd.Overlay{}, refused: map[*vet.Finding]string{}}
	for current, idle := best, 0; idle < patience; {
		for _, f := range current.Findings {
			if len(futile) > 0 && futile[builds.files.origin(f, current.changed)] {
				current.refused[f] = doesNotHelp
			}
		}
		r := &round{builder: builds, from: current}
		if err := r.run(ctx); err != nil {
			return nil, nil, err
		}
		if len(r.accepted) == 0 {
			break
		}
		next, err := r.outcome(ctx)
		if err != nil {
			return nil, nil, err
		}
		if len(next.Skipped) > len(first.Skipped) {
			// Findings are missing from this state, so it must not pass for a better one.
			for _, f := range r.accepted {
				current.refused[f] = "the packages cannot be analysed with the fixes of its round"
			}
			return best, append([]string{"the last round of fixes was undone, because with it:"}, next.Failures...), nil
		}
		if current, idle = next, idle+1; len(next.Findings) < len(best.Findings) {
			best, idle = next, 0
		}
	}
	return best, nil, nil
}
