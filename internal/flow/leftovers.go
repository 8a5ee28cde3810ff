package flow

import (
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/interp"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// readLeftovers replays the summaries of functions on what entry points leave behind.
func (e *engine) readLeftovers(functions []*program.Function) {
	var all []program.Leftover
	for _, fn := range e.Order {
		// What a helper leaves is not the last word: its callers' leftovers are.
		if fn.Obj == nil || fn.Obj.Exported() || !fn.Called {
			all = append(all, fn.Leftovers...)
		}
	}
	if len(all) == 0 {
		return
	}
	names := map[string]bool{}
	for _, left := range all {
		names[left.Field.Name()] = true
	}
	for _, fn := range functions {
		if syntax.HasName(fn.Node, names) {
			e.complete(fn)
		}
	}
	byOwner := map[*types.TypeName][]program.Leftover{}
	for _, sure := range []bool{true, false} {
		for _, left := range all {
			if at := e.SortedInPlace[left.Field.Origin()]; at != nil {
				left.Why = leak.Doubt{Reason: guess.SortedElsewhere, At: at}
			}
			if sure == (left.Why.IsFact() && hasSureMark(left.V)) && len(byOwner[left.Owner]) < heap.MaxFields {
				byOwner[left.Owner] = append(byOwner[left.Owner], left)
			}
		}
	}
	for _, fn := range functions {
		if fn.Obj == nil || fn.Summary.Opaque {
			continue
		}
		var fields []program.Leftover
		if recv := fn.Obj.Signature().Recv(); recv != nil && model.Named(recv.Type()) != nil {
			fields = byOwner[model.Named(recv.Type()).Obj()]
		}
		if len(fields) > 0 || len(byOwner[nil]) > 0 && fn.Runs > 0 {
			e.complete(fn)
			e.protect(fn, func() {
				hits, provisional := interp.Replay(e.Package, fn, fields, byOwner[nil])
				fn.Provisional = append(fn.Provisional, provisional...)
				for _, h := range hits {
					if h.Leftover = true; h.M.IsSure() {
						fn.Hits = append(fn.Hits, h)
					} else {
						fn.Withheld = append(fn.Withheld, h)
					}
				}
			})
		}
	}
}

// hasSureMark reports whether a summary's value has a mark with no doubt.
func hasSureMark(v *heap.Value) bool {
	for m := range summary.Marks(v) {
		if m.IsSure() {
			return true
		}
	}
	return false
}
