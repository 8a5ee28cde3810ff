package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// IsAtHand reports whether an order is of an open map, or of one that the
// receiver holds. A choice from any other map counts only where it is made.
func (r *Rules) IsAtHand(m *heap.Mark) bool {
	return r.isOpen(heap.Marks{m}) || r.IsOfReceiver(m.Src)
}

// SoleIn returns the reasons that the syntax of a loop gives.
func (r *Rules) SoleIn(s *ast.RangeStmt, order heap.Marks) (reasons heap.Sole) {
	isMap := syntax.Is[*types.Map](r.Info.TypeOf(s.X))
	if isMap && r.IsTable(s.X) {
		reasons |= heap.SoleMatch
	}
	if isMap && !order.Any(r.IsAtHand) && !(syntax.LeavesLoop(s.Body) && r.IsParamField(s.X)) || r.isSearch(s, order) {
		reasons |= heap.SoleEntry
	}
	if r.isChecked(s) {
		reasons |= heap.Checked
	}
	if isMap && r.isWorkList(s.X) {
		reasons |= heap.Drained
	}
	return reasons
}

// whyNoChoice returns a reason to think that one entry at most is kept on this
// path, or that any will do. It reports whether there is one.
func (r *Rules) whyNoChoice(l *heap.Loop) (leak.Doubt, bool) {
	test := r.Guard(heap.OnEntry, l)
	switch lookup := r.Guard(heap.LikelyOneEntry, l); {
	case lookup != nil:
		return leak.Doubt{Reason: guess.OneMatch, At: lookup.Node}, true
	case l.Sole&heap.Checked != 0:
		return leak.Doubt{Reason: guess.CheckedForOne, At: l.Node}, true
	case test != nil && l.Sole&heap.SoleMatch != 0:
		return leak.Doubt{Reason: guess.OneMatch, At: test.Node}, true
	case test == nil && l.Sole&heap.SoleEntry != 0:
		return leak.Doubt{Reason: guess.AnyEntry, At: l.Node}, true
	}
	return leak.Doubt{}, false
}

// isSample reports whether a loop keeps any value of a map to get at what they
// have in common. That takes two of three signs: it leaves with the first that it
// meets, the map is not open, and it keeps a field that does not tell values apart.
//
//	for _, records := range node.byType { return records[0].Name }
func (r *Rules) isSample(m *heap.Mark, isFirst bool) bool {
	if !m.Loop.OverMap || m.Tie != nil || m.Flags&(heap.Prefixes|heap.Contested) != 0 || m.Part.StartsWith(keypath.Key) {
		return false
	}
	isCommon := m.Part.StartsWith(keypath.ID) && m.Part[1:].StartsWith(keypath.Field) && !heap.IsLikelyUnique(m.Part)
	if r.isOpen(heap.Marks{m}) {
		return isFirst && isCommon
	}
	return isFirst || isCommon
}

// IsOwnPick reports whether a method has itself picked a value from its receiver's
// map. To report that it returns it takes two guesses: that there was a choice, and
// that the result is output. A caller that does write it is told.
func (r *Rules) IsOwnPick(m *heap.Mark) bool {
	return policy.IsChoice(m) && m.How == leak.Picked && m.Call == nil && r.IsOfReceiver(m.Src)
}

// isSearch matches a loop that keeps each entry first and then leaves if it is the
// one. What the test says is not known where it is kept. In an open map, that is a
// search only if the loop's own variables keep it:
//
//	for name, code = range codes { if code == want { break } }
func (r *Rules) isSearch(s *ast.RangeStmt, order heap.Marks) bool {
	test, ok := syntax.LastOf(s.Body).(*ast.IfStmt)
	if !ok {
		return false
	}
	threshold, _ := test.Cond.(*ast.BinaryExpr)
	isThreshold := threshold != nil && syntax.Mirrored(threshold.Op) != threshold.Op
	return syntax.LeavesLoop(test.Body) && (s.Tok == token.ASSIGN && len(s.Body.List) == 1 && !isThreshold || !r.isOpen(order) && !r.EndsInError(test.Body))
}

// isWorkList reports whether the running loop goes on for as long as x has entries:
//
//	for len(todo) > 0 { for k := range todo { delete(todo, k); …; break } }
func (r *Rules) isWorkList(x ast.Expr) bool {
	if len(r.Loops) == 0 {
		return false
	}
	outer, ok := r.Loops[len(r.Loops)-1].Node.(*ast.ForStmt)
	if !ok {
		return false
	}
	test, ok := outer.Cond.(*ast.BinaryExpr)
	return ok && syntax.SameExpr(x, syntax.LenOf(test.X)) && r.IsZero(test.Y)
}

// ChangesFirstMatch marks a map if a path changes the object of one entry and leaves the loop, and no other round changes its own:
//
//	for _, s := range servers { if s.listens(addr) { s.routes = append(s.routes, r); break } }
func (r *Rules) ChangesFirstMatch(l *heap.Loop, start, next *heap.Memory, exit Jump) {
	if exit.Mem == nil || exit.Failed || next == nil || !slices.ContainsFunc(l.Object, func(object *heap.Loc) bool {
		return exit.Mem.Get(object.Cell) != start.Get(object.Cell) && next.Get(object.Cell) == start.Get(object.Cell)
	}) {
		return
	}
	r.Mem = exit.Mem
	why, isOne := r.OnlyOne(l)
	if !isOne {
		why, _ = r.whyNoChoice(l)
	} else if why.IsFact() {
		return
	}
	if why.IsFact() && !r.isOpen(l.Orders) {
		why = leak.Doubt{Reason: guess.OneMatch, At: l.Node}
	}
	picks := l.Orders.Each(func(m *heap.Mark) *heap.Mark {
		return r.Selection(m, leak.Picked, nil, nil).Flagged(heap.OfWhole).Doubted(why)
	})
	for _, cell := range l.Map {
		r.Put(cell, r.Get(cell).Plus(picks))
	}
}
