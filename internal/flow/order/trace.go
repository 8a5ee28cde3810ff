package order

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// This file holds what is done only when tracing. It looks for every way on
// which an order leaves the engine's sight, so that one which has no such way,
// and reaches no sink, can be called harmless.

// TraceDelete ends the order of a loop in which a round deletes because of what earlier rounds did.
func (r *Rules) TraceDelete(table heap.Operand, call *ast.CallExpr) {
	if !r.Tracing {
		return
	}
	r.TraceChange(table.V.Targets(), call.Args[len(call.Args)-1], heap.Trail{End: leak.End{Site: leak.Site{Node: call}, Kind: leak.ChangesMap}})
	r.TraceRemoval(table.V, call)
	for _, l := range r.Loops {
		if l.Deletes = true; r.dependsOnEarlierRounds(l, nil) {
			r.EndMarks(leak.EarlierRounds, call, l.Orders)
		}
	}
}

// TraceChange ends the orders of the loops over a map that is changed at a key, which may be
// nil, unless that is the round's own. A package-level variable may hold any map of its type.
func (r *Rules) TraceChange(maps []*heap.Loc, key ast.Expr, like heap.Trail) {
	if !r.Tracing {
		return
	}
	for _, cell := range maps {
		mayBeIt := func(ranged *heap.Loc) bool {
			return ranged == cell || ranged.IsInput() && cell.Global != nil && ranged.InputType() != nil && cell.InputType() != nil &&
				types.Identical(syntax.Core(ranged.InputType()), syntax.Core(cell.InputType()))
		}
		for _, l := range r.Loops {
			if s, ok := l.Node.(*ast.RangeStmt); !ok || !syntax.SameExpr(s.Key, key) {
				r.EndAll(like, l.Orders.Only(func(m *heap.Mark) bool { return slices.ContainsFunc(r.ranged[m.Src], mayBeIt) }))
			}
		}
		if cell.IsInput() && cell.Parent != nil {
			like.Input, like.Take = cell.Parent, heap.TakeMembers
			r.AddEnd(like)
		}
	}
}

// tracePairs ends the orders of two lists of which a round takes the elements at one position.
func (r *Rules) tracePairs(l *heap.Loop, list ast.Expr, order heap.Marks, at ast.Node) {
	if s, ok := l.Node.(*ast.RangeStmt); ok && l.Indexed == nil && s.Value != nil {
		l.Indexed, l.IndexedOrder = s.X, l.Orders
	}
	if l.Indexed == nil {
		l.Indexed, l.IndexedOrder = list, order
	}
	differ := func(a, b heap.Marks) heap.Marks {
		return a.Only(func(m *heap.Mark) bool { return m.Symbolic() || !b.Any(m.HasOriginOf) })
	}
	if !syntax.SameExpr(l.Indexed, list) {
		r.EndMarks(leak.Paired, at, differ(order, l.IndexedOrder).Union(differ(l.IndexedOrder, order)))
	}
}

// dependsOnEarlierRounds reports whether those decide if this round gets here with the given entries.
func (r *Rules) dependsOnEarlierRounds(l *heap.Loop, entries heap.Marks) bool {
	seen := r.Guard(heap.UnseenEntry, l)
	return r.Guard(heap.WithinLimit, l) != nil || r.Guard(heap.BetterEntry, l) != nil ||
		seen != nil && !heap.IsSurelyOwn(seen.Part) && (entries == nil || entries.Any(func(m *heap.Mark) bool { return !m.Part.Within(seen.Part) }))
}

// traceStore looks at a store to a place that outlives the round, for an order that the loop rules do not follow.
func (r *Rules) traceStore(l *heap.Loop, p heap.Place, own heap.Marks, at ast.Node) {
	entries, address := own.EntriesOf(l), p.Via.EntriesOf(l)
	through, isFold := foldOf(own, p)
	isOther := func(m *heap.Mark) bool { // what earlier rounds have left elsewhere
		return m.State == heap.Running && !isKeptAt(m, p) || m.State == heap.Filling && !isFold && syntax.IsScalar(p.Typ)
	}
	_, isReturn := at.(*ast.ReturnStmt)
	why, isOne := r.OnlyOne(l)
	best := r.Guard(heap.BetterEntry, l)
	switch {
	case len(address) == 0 && !isFold && own.Any(isOther) && len(entries) == 0 && (isOne || r.Guard(heap.OnEntry, l) != nil), // if found { at = len(list) }
		best != nil && !keepsWhatItCompares(best.Node, at):
		r.EndMarks(leak.EarlierRounds, at, l.Orders)
	case isOne && why.IsFact():
	case syntax.IsError(p.Typ) && !isReturn:
		r.EndMarks(leak.InError, at, l.Orders)
	case len(address) > 0 && (own.Any(isOther) || r.dependsOnEarlierRounds(l, entries.Union(address))),
		isFold && (own.Any(isOther) || len(entries) > 0 && r.dependsOnEarlierRounds(l, entries) && through != 0):
		r.EndMarks(leak.EarlierRounds, at, l.Orders)
	}

	place, change := p.Locs[0], heap.Change{Ops: through}
	switch {
	case isReturn, own.Has(heap.Filling, l) && !syntax.IsScalar(p.Typ): // a list that grows has rules of its own
		return
	case isFold && through == 0 && len(entries) > 0:
		change.Step = entries[0].Part.Last()
	case !isFold && !address.Any(func(m *heap.Mark) bool { return m.Flags&heap.Shared == 0 }):
		change.At = at
	}
	if p.Key != nil {
		place = place.Parent // a computed key may be any constant one
	}
	r.traceKind(l, place, change, at)
}

// TraceRunning ends the order of a loop that gathers or tests something which earlier rounds have changed.
func (r *Rules) TraceRunning(deps heap.Marks, at ast.Node) {
	for _, m := range deps {
		if r.Tracing && m.State == heap.Running && m.Slot != nil && m.Live() {
			r.EndMarks(leak.EarlierRounds, cmp.Or(at, m.Loop.Node), m.Loop.Orders)
		}
	}
}

// traceAppend looks at an append of something that does not seem to come from the entry.
func (r *Rules) traceAppend(l *heap.Loop, at ast.Node) {
	if call, ok := at.(*ast.CallExpr); ok && len(call.Args) == 2 && r.Info.Types[call.Args[1]].Value != nil {
		r.traceKind(l, nil, heap.Change{At: at}, at)
	} else {
		r.EndMarks(leak.EarlierRounds, cmp.Or(at, l.Node), l.Orders)
	}
}

// traceKind ends the order of a loop that changes one place in two ways: n++ and n = 0.
func (r *Rules) traceKind(l *heap.Loop, place *heap.Loc, change heap.Change, at ast.Node) {
	if l.Changes == nil {
		l.Changes = map[*heap.Loc]heap.Change{}
	}
	if first, ok := l.Changes[place]; !ok {
		l.Changes[place] = change
	} else if first != change {
		r.EndMarks(leak.EarlierRounds, at, l.Orders)
	}
}

// TraceRemoval notes that a round deletes from a map, or clears it.
func (r *Rules) TraceRemoval(table *heap.Value, at ast.Node) {
	for _, l := range r.Loops {
		for _, cell := range table.Targets() {
			if r.Tracing && l.Outlives(cell) {
				r.traceKind(l, cell, heap.Change{Removes: true}, at)
			}
		}
	}
}

// keepsWhatItCompares reports whether a statement is no assignment to an operand of a test, or is x = y under x < y.
func keepsWhatItCompares(test, at ast.Node) bool {
	compare, isTest := test.(*ast.BinaryExpr)
	assign, isAssignment := at.(*ast.AssignStmt)
	if !isTest || !isAssignment || len(assign.Lhs) != len(assign.Rhs) {
		return true
	}
	for i, lhs := range assign.Lhs {
		kept := types.ExprString(assign.Rhs[i])
		if syntax.SameExpr(lhs, compare.X) && kept != types.ExprString(compare.Y) || syntax.SameExpr(lhs, compare.Y) && kept != types.ExprString(compare.X) {
			return false
		}
	}
	return true
}
