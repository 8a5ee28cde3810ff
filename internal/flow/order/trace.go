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
	switch _, isReturn := at.(*ast.ReturnStmt); {
	case syntax.IsError(p.Typ) && !isReturn:
		r.EndMarks(leak.InError, at, l.Orders)
	case len(address) > 0 && (own.Any(isOther) || r.dependsOnEarlierRounds(l, entries.Union(address))):
		r.EndMarks(leak.EarlierRounds, at, l.Orders)
	case len(address) == 0 && !isFold && own.Any(isOther) && len(entries) == 0 && r.Guard(heap.OnEntry, l) != nil: // if found { at = len(list) }
		r.EndMarks(leak.EarlierRounds, at, l.Orders)
	case isFold && (own.Any(isOther) || len(entries) > 0 && r.dependsOnEarlierRounds(l, entries) && through != 0):
		r.EndMarks(leak.EarlierRounds, at, l.Orders)
	case len(entries) == 0 && !isReturn && !(isFold && through == heap.OpAdd) && !address.Any(func(m *heap.Mark) bool { return m.Flags&heap.Shared == 0 }):
		r.traceConstant(l, p.Locs[0], at)
	}
}

// TraceRunning ends the order of a loop that gathers something which earlier rounds have changed.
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
		r.traceConstant(l, nil, at)
	} else {
		r.EndMarks(leak.EarlierRounds, cmp.Or(at, l.Node), l.Orders)
	}
}

// traceConstant ends the order of a loop in which two statements put different things in one place.
func (r *Rules) traceConstant(l *heap.Loop, place *heap.Loc, at ast.Node) {
	if l.Constants == nil {
		l.Constants = map[*heap.Loc]ast.Node{}
	}
	if first, ok := l.Constants[place]; !ok {
		l.Constants[place] = at
	} else if first != at {
		r.EndMarks(leak.EarlierRounds, at, l.Orders)
	}
}
