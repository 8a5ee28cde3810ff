package flow

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
)

// This file holds what is done only when tracing. It looks for every way on
// which an order leaves the engine's sight, so that one which has no such way,
// and reaches no sink, can be called harmless.

// traced returns the mark with an event in its history.
func (f *frame) traced(m *mark, kind EventKind, at ast.Node) *mark {
	if !f.tracing || at == nil {
		return m
	}
	return m.withHistory(m.history.With(Event{Site: Site{Node: at}, Kind: kind}))
}

// traceContent ends the orders that have turned into content. Any condition or
// library may look at that, so it is never harmless.
func (f *frame) traceContent(ms marks, at ast.Node) {
	f.endMarks(Varies, at, ms.only(func(m *mark) bool { return m.state == varying }))
}

func (f *frame) traceUnresolved(c callee, operands []operand, at ast.Node) {
	if !f.tracing {
		return
	}
	f.endOperands(Unresolved, at, operands)
	if c.v != nil {
		f.endMarks(Unresolved, at, c.v.marks)
	}
	for _, o := range operands {
		f.borrow(o.v)
	}
	f.unresolvedAt = at
}

func (f *frame) traceResult(v *value, at ast.Node) {
	if f.traceContent(v.marks, at); f.unresolvedAt == at {
		f.borrow(v)
	}
}

// borrow notes that code which is not followed has v too, and sees what is later stored in it.
func (f *frame) borrow(v *value) {
	if len(v.from)+len(v.refs) > 0 && !slices.Contains(f.borrowed, v) {
		f.borrowed = append(f.borrowed, v)
	}
}

// traceFuncValue ends the orders that a declared function hands to whoever calls it through a value.
func (f *frame) traceFuncValue(fn *types.Func) {
	if !f.tracing {
		return
	}
	t := f.target(fn.Origin())
	if t.local != nil {
		t.local.dynamic = true
	} else if t.imported != nil && t.imported.concrete {
		for _, v := range t.imported.results {
			f.endMarks(Escaped, f.statementAt, v.allMarks().only(isConcrete))
		}
	}
}

// allMarks returns the marks in a value of a summary.
func (v *value) allMarks() marks {
	var ms marks
	seen := map[*loc]bool{}
	var visit func(*value)
	visit = func(v *value) {
		ms = ms.union(v.marks)
		for _, l := range v.refs {
			if !l.isInput() && !seen[l] {
				seen[l] = true
				visit(l.first)
			}
		}
		for _, f := range v.fields {
			visit(f.v)
		}
	}
	visit(v)
	return ms
}

// traceResults notes the orders that a function hands to its callers. They end
// there if some of those are not seen, which is known only later.
func (f *frame) traceResults(results []*value) {
	if !f.tracing {
		return
	}
	defer f.refund(f.work, Escaped)
	var handed marks
	for _, v := range results {
		handed = handed.union(f.marksIn(v, nil, isConcrete))
	}
	for _, cell := range f.cells {
		if cell.param != 0 {
			handed = handed.union(f.marksIn(f.mem.get(cell), nil, isConcrete))
		}
	}
	f.fn.handed = handed.only(func(m *mark) bool { return m.src != nil && m.state != sent })
}

// traceMemory ends the orders that a function leaves where other code can find them.
func (f *frame) traceMemory() {
	if !f.tracing || f.mem == nil {
		return
	}
	defer f.refund(f.work, Shared)
	for _, cell := range f.cells {
		if cell.global != nil || cell.made == 0 { // a variable of this package, or of another
			f.endValue(Shared, f.fn.name(), f.mem.get(cell))
		}
	}
	for _, v := range f.borrowed {
		f.endMarks(Shared, f.fn.name(), f.marksIn(v, nil, isConcrete))
	}
}

// traceCaptured ends the orders in the variables that a literal captures, if only code elsewhere calls it.
func (f *frame) traceCaptured(lit *ast.FuncLit) {
	if !f.tracing || f.mem == nil {
		return
	}
	defer f.refund(f.work, Shared)
	for n := range ast.Preorder(lit.Body) {
		name, _ := n.(*ast.Ident)
		if v, ok := f.info.Uses[name].(*types.Var); ok && f.vars[v] != nil && (v.Pos() < lit.Body.Pos() || v.Pos() > lit.End()) {
			f.endValue(Shared, lit, f.mem.get(f.vars[v]))
		}
	}
}

// traceSend ends the orders in what is sent on a channel, as its receiver may have been interpreted already.
func (f *frame) traceSend(v *value, at ast.Node) {
	if f.tracing {
		defer f.refund(f.work, Shared)
		f.endMarks(Shared, at, f.marksIn(v, nil, func(m *mark) bool { return m.src == nil || m.src.Kind != Goroutines }).union(v.symbols(takeRound)))
	}
}

// traceDelete ends the order of a loop in which a round deletes because of what earlier rounds did.
func (f *frame) traceDelete(table operand, call *ast.CallExpr) {
	if !f.tracing {
		return
	}
	f.traceChange(table.v.targets(), call.Args[len(call.Args)-1], end{End: End{Site{Node: call}, ChangesMap}})
	for _, l := range f.loops {
		if l.deletes = true; f.dependsOnEarlierRounds(l, nil) {
			f.endMarks(EarlierRounds, call, l.orders)
		}
	}
}

// traceChange ends the orders of the loops over a map that is changed at a key, which may be
// nil, unless that is the round's own. A package-level variable may hold any map of its type.
func (f *frame) traceChange(maps []*loc, key ast.Expr, like end) {
	if !f.tracing {
		return
	}
	for _, cell := range maps {
		mayBeIt := func(ranged *loc) bool {
			return ranged == cell || ranged.isInput() && cell.global != nil && ranged.inputType() != nil && cell.inputType() != nil &&
				types.Identical(core(ranged.inputType()), core(cell.inputType()))
		}
		for _, l := range f.loops {
			if s, ok := l.node.(*ast.RangeStmt); !ok || !sameExpr(s.Key, key) {
				f.endAll(like, l.orders.only(func(m *mark) bool { return slices.ContainsFunc(f.ranged[m.src], mayBeIt) }))
			}
		}
		if cell.isInput() && cell.parent != nil {
			like.input, like.take = cell.parent, takeMembers
			f.addEnd(like)
		}
	}
}

// tracePairs ends the orders of two lists of which a round takes the elements at one position.
func (f *frame) tracePairs(l *loop, list ast.Expr, order marks, at ast.Node) {
	if s, ok := l.node.(*ast.RangeStmt); ok && l.indexed == nil && s.Value != nil {
		l.indexed, l.indexedOrder = s.X, l.orders
	}
	if l.indexed == nil {
		l.indexed, l.indexedOrder = list, order
	}
	differ := func(a, b marks) marks {
		return a.only(func(m *mark) bool { return m.symbolic() || !b.any(m.hasOriginOf) })
	}
	if !sameExpr(l.indexed, list) {
		f.endMarks(Paired, at, differ(order, l.indexedOrder).union(differ(l.indexedOrder, order)))
	}
}

// dependsOnEarlierRounds reports whether those decide if this round gets here with the given entries.
func (f *frame) dependsOnEarlierRounds(l *loop, entries marks) bool {
	seen := f.guard(unseenEntry, l)
	return f.guard(withinLimit, l) != nil || f.guard(betterEntry, l) != nil ||
		seen != nil && !isSurelyOwn(seen.part) && (entries == nil || entries.any(func(m *mark) bool { return !m.part.Within(seen.part) }))
}

// traceStore looks at a store to a place that outlives the round, for an order that the loop rules do not follow.
func (f *frame) traceStore(l *loop, p place, own marks, at ast.Node) {
	entries, address := own.entriesOf(l), p.via.entriesOf(l)
	through, isFold := foldOf(own, p)
	isOther := func(m *mark) bool { // what earlier rounds have left elsewhere
		return m.state == running && !m.isKeptAt(p) || m.state == filling && !isFold && isScalar(p.typ)
	}
	switch _, isReturn := at.(*ast.ReturnStmt); {
	case isError(p.typ) && !isReturn:
		f.endMarks(InError, at, l.orders)
	case len(address) > 0 && (own.any(isOther) || f.dependsOnEarlierRounds(l, entries.union(address))):
		f.endMarks(EarlierRounds, at, l.orders)
	case len(address) == 0 && !isFold && own.any(isOther) && len(entries) == 0 && f.guard(onEntry, l) != nil: // if found { at = len(list) }
		f.endMarks(EarlierRounds, at, l.orders)
	case isFold && (own.any(isOther) || len(entries) > 0 && f.dependsOnEarlierRounds(l, entries) && through != 0):
		f.endMarks(EarlierRounds, at, l.orders)
	case len(entries) == 0 && !isReturn && !(isFold && through == opAdd) && !address.any(func(m *mark) bool { return m.flags&shared == 0 }):
		f.traceConstant(l, p.locs[0], at)
	}
}

// traceRunning ends the order of a loop that gathers something which earlier rounds have changed.
func (f *frame) traceRunning(deps marks, at ast.Node) {
	for _, m := range deps {
		if f.tracing && m.state == running && m.slot != nil && m.live() {
			f.endMarks(EarlierRounds, cmp.Or(at, m.loop.node), m.loop.orders)
		}
	}
}

// traceAppend looks at an append of something that does not seem to come from the entry.
func (f *frame) traceAppend(l *loop, at ast.Node) {
	if call, ok := at.(*ast.CallExpr); ok && len(call.Args) == 2 && f.info.Types[call.Args[1]].Value != nil {
		f.traceConstant(l, nil, at)
	} else {
		f.endMarks(EarlierRounds, cmp.Or(at, l.node), l.orders)
	}
}

// traceConstant ends the order of a loop in which two statements put different things in one place.
func (f *frame) traceConstant(l *loop, place *loc, at ast.Node) {
	if l.constants == nil {
		l.constants = map[*loc]ast.Node{}
	}
	if first, ok := l.constants[place]; !ok {
		l.constants[place] = at
	} else if first != at {
		f.endMarks(EarlierRounds, at, l.orders)
	}
}

// traceExits ends the order of a loop that may stop early, if it matters where.
func (f *frame) traceExits(l *loop, start *memory, before journal) {
	defer f.refund(f.work, StopsEarly)
	end, exits := f.mem, 0
	for _, j := range f.jumps[len(before.jumps):] {
		if f.mem = j.mem; j.mem == nil {
			continue
		}
		if why, ok := f.onlyOne(l); !ok || !why.IsFact() || exits > 0 {
			exits++
		}
		if j.failed {
			f.endMarks(InError, j.at, l.orders)
		}
	}
	if f.mem = end; exits == 0 && l.stop == nil {
		return
	}
	acts := l.deletes || len(f.effects) > len(before.effects)
	if end != nil {
		f.differences(start, end, func(cell *loc, _, v *value) { acts = acts || v != nil && cell.made < l.start })
	}
	if exits > 1 || acts {
		f.endMarks(StopsEarly, l.node, l.orders)
	}
}
