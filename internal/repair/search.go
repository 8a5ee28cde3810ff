package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/vet"
)

// A state is the code after some rounds of fixes, with its analysis.
type state struct {
	*vet.Result
	changed gocmd.Overlay
	applied []*vet.Finding          // of earlier states, whose fixes led to this one
	refused map[*vet.Finding]string // why the fix of one of this state's findings was not applied
}

// patience is the number of rounds in a row that may leave as many findings as
// before. A finding with two sources can take one round for each.
const patience = 3

// search applies fixes in rounds, and returns the first state that has the
// fewest findings, with the reasons why packages could not be checked.
func search(ctx context.Context, driver *vet.Driver, files checkout) (best *state, failures []string, err error) {
	result, err := driver.Analyse(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	best = &state{Result: result, changed: gocmd.Overlay{}, refused: map[*vet.Finding]string{}}
	builds := &builder{driver: driver, files: files, buildsAtFirst: map[*gocmd.Package]bool{}}
	for current, idle := best, 0; idle < patience; {
		r := &round{builder: builds, from: current}
		if err := r.run(ctx); err != nil {
			return nil, nil, err
		}
		if len(r.accepted) == 0 {
			break
		}
		next := &state{changed: maps.Clone(current.changed), applied: slices.Concat(current.applied, r.accepted), refused: map[*vet.Finding]string{}}
		maps.Copy(next.changed, r.changed)
		if next.Result, err = driver.Analyse(ctx, next.changed); err != nil {
			return nil, nil, err
		}
		if len(next.Skipped) > len(result.Skipped) {
			// Findings are missing from this state, so it must not pass for a better one.
			failures = append([]string{"the last round of fixes was undone, because with it:"}, next.Failures...)
			for _, f := range r.accepted {
				current.refused[f] = "the packages cannot be analysed with the fixes of its round"
			}
			break
		}
		if current, idle = next, idle+1; len(next.Findings) < len(best.Findings) {
			best, idle = next, 0
		}
	}
	return best, slices.Concat(best.Failures, builds.failures, failures), nil
}
