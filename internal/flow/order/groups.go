package order

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/syntax"
)

// This file finds the field of a map's value that repeats its key. A sort of the
// values by that field leaves no ties, whatever it is called:
//
//	days[e.Date] = &Day{Date: e.Date}
//	latest[e.Level] = e

// Keyed returns the value of lhs = rhs, with the field marked that holds the key if lhs is a map's entry.
func (r *Rules) Keyed(lhs, rhs ast.Expr, v *heap.Value) *heap.Value {
	index, ok := lhs.(*ast.IndexExpr)
	if !ok || syntax.IsScalar(r.Info.TypeOf(rhs)) || !syntax.Is[*types.Map](r.Info.TypeOf(index.X)) {
		return v
	}
	name := r.FieldHolding(index.Index, rhs)
	if name == "" || guess.IsIdentity(name) { // which is taken to be unique anyway
		return v
	}
	asKey := func(owner *heap.Value) *heap.Value {
		field := owner.Raw(heap.FieldStep(name))
		ms := field.Marks.Only(func(m *heap.Mark) bool { return m.State != heap.Member })
		return owner.WithField(heap.FieldStep(name), field.WithMarks(ms.Add(&heap.Mark{State: heap.Member, Part: keypath.WholeKey})))
	}
	if !syntax.Is[*types.Pointer](r.Info.TypeOf(rhs)) {
		return asKey(v)
	}
	for _, cell := range v.Targets() {
		if len(r.Loops) > 0 && r.Loops[len(r.Loops)-1].InRound(cell) { // an older object may stand for others too
			r.Put(cell, asKey(r.Get(cell)))
		}
	}
	return v
}
