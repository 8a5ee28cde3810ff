package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/vet"
)

// A round chooses, among the fixes that one analysis suggests, those that build together.
type round struct {
	*builder
	from     *state
	accepted []*vet.Finding
	changed  gocmd.Overlay // the files that their fixes change
}

func (r *round) run(ctx context.Context) error {
	fixable := slices.DeleteFunc(slices.Clone(r.from.Findings), func(f *vet.Finding) bool {
		return len(f.Fixes) == 0 || len(f.Fixes[0].Edits) == 0 || r.from.refused[f] != ""
	})
	if err := r.lockBroken(ctx, fixable, r.from.Skipped); err != nil {
		return err
	}
	return r.try(ctx, slices.DeleteFunc(fixable, r.refuseIfLocked))
}

func (r *round) refuseIfLocked(f *vet.Finding) bool {
	for _, e := range f.Fixes[0].Edits {
		if file := r.files[e.File]; file == nil {
			r.from.refused[f] = "the fix edits a file that is not a source of the named packages"
		} else if file.locked != "" {
			r.from.refused[f] = file.locked
		}
	}
	return r.from.refused[f] != ""
}

// try accepts the fixes of these findings if they build. If not, it tries each
// half, and so finds the few bad ones among many with few builds.
func (r *round) try(ctx context.Context, findings []*vet.Finding) error {
	edits := patch{}
	var merged []*vet.Finding
	for _, f := range slices.Concat(r.accepted, findings) {
		if edits.add(f.Fixes[0]) { // if not, it waits for the next round
			merged = append(merged, f)
		}
	}
	if len(merged) == len(r.accepted) {
		return nil
	}
	changed, problem, err := r.build(ctx, edits)
	switch {
	case err != nil:
		return err
	case problem == "":
		r.accepted, r.changed = merged, changed
		return nil
	case len(findings) == 1:
		r.from.refused[findings[0]] = problem
		return nil
	}
	half := len(findings) / 2
	if err := r.try(ctx, findings[:half]); err != nil {
		return err
	}
	return r.try(ctx, findings[half:])
}

// build returns the files that a patch changes, or says what is wrong with it.
func (r *round) build(ctx context.Context, edits patch) (changed gocmd.Overlay, problem string, err error) {
	changed = gocmd.Overlay{}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		var ok bool
		if changed[path], ok = apply(r.files.text(path, r.from.changed), edits[path]); !ok {
			return nil, "the edits of the fix do not fit the file", nil
		}
	}
	if problem, err = r.firstError(ctx, r.from.changed, changed); problem != "" {
		problem = "the fix does not build: " + problem
	}
	return changed, problem, err
}

// outcome analyses the code with the fixes that the round has accepted.
func (r *round) outcome(ctx context.Context) (next *state, err error) {
	next = &state{changed: maps.Clone(r.from.changed), applied: slices.Clone(r.from.applied), refused: map[*vet.Finding]string{}}
	maps.Copy(next.changed, r.changed)
	for _, f := range r.accepted {
		next.applied = append(next.applied, appliedFix{r.files.origin(f, r.from.changed), f.Fixes[0].Message})
	}
	next.Result, err = r.driver.Analyse(ctx, next.changed)
	return next, err
}
