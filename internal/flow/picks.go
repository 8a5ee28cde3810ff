package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// This file says whether a loop that keeps one entry has a choice.

// A sole is a set of reasons why the entry that a loop keeps is no choice.
type sole uint8

const (
	soleMatch sole = 1 << iota // one entry passes the loop's tests
	soleEntry                  // the one that is kept with no test is the one that is meant
	checked                    // the code checks that there is one, or that all agree
	drained                    // the loop is run again until it has taken them all
)

// soleIn returns the reasons that the syntax of a loop gives.
func (f *frame) soleIn(s *ast.RangeStmt, order marks) (reasons sole) {
	isMap := is[*types.Map](f.info.TypeOf(s.X))
	if isMap && f.isTable(s.X) {
		reasons |= soleMatch
	}
	if isMap && !order.any(f.isAtHand) && !(leavesLoop(s.Body) && f.isParamField(s.X)) || f.isSearch(s, order) {
		reasons |= soleEntry
	}
	if f.isChecked(s) {
		reasons |= checked
	}
	if isMap && f.isWorkList(s.X) {
		reasons |= drained
	}
	return reasons
}

func (f *frame) isParamField(x ast.Expr) bool {
	field, ok := x.(*ast.SelectorExpr)
	return ok && f.isParam(field.X)
}

// whyNoChoice returns a reason to think that one entry at most is kept on this
// path, or that any will do. It reports whether there is one.
func (f *frame) whyNoChoice(l *loop) (Doubt, bool) {
	test := f.guard(onEntry, l)
	switch lookup := f.guard(likelyOneEntry, l); {
	case lookup != nil:
		return Doubt{guess.OneMatch, lookup.node}, true
	case l.sole&checked != 0:
		return Doubt{guess.CheckedForOne, l.node}, true
	case test != nil && l.sole&soleMatch != 0:
		return Doubt{guess.OneMatch, test.node}, true
	case test == nil && l.sole&soleEntry != 0:
		return Doubt{guess.AnyEntry, l.node}, true
	}
	return Doubt{}, false
}

// isSample reports whether a loop keeps any value of a map to get at what they
// have in common. That takes two of three signs: it leaves with the first that it
// meets, the map is not open, and it keeps a field that does not tell values apart.
//
//	for _, records := range node.byType { return records[0].Name }
func (f *frame) isSample(m *mark, isFirst bool) bool {
	if !m.loop.overMap || m.tie != nil || m.part.StartsWith(keypath.Key) {
		return false
	}
	isCommon := m.part.StartsWith(keypath.ID) && m.part[1:].StartsWith(keypath.Field) && !isLikelyUnique(m.part)
	if f.isOpen(marks{m}) {
		return isFirst && isCommon
	}
	return isFirst || isCommon
}

// isOwnPick reports whether a method has itself picked a value from its receiver's
// map. To report that it returns it takes two guesses: that there was a choice, and
// that the result is output. A caller that does write it is told.
func (f *frame) isOwnPick(m *mark) bool {
	return m.isChoice() && m.how == Picked && m.call == nil && f.isOfReceiver(m.src)
}

// isHeaderRow reports whether s[0].F is a list or a map that the function also reads in each
// element of s. The first row of a table is then asked for the columns that all have.
func (f *frame) isHeaderRow(first *ast.IndexExpr) bool {
	shape := f.shape()
	field := shape.columns[first]
	return field != nil && slices.ContainsFunc(shape.ranges, func(s *ast.RangeStmt) bool {
		return sameExpr(s.X, first.X) && s.Value != nil && f.hasInBody(s, &ast.SelectorExpr{X: s.Value, Sel: field})
	})
}

// asksForOne reports whether e is a call that is given a list of one, and so gives one: load([]string{path}).
func (f *frame) asksForOne(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		list := literalIn(arg)
		return list != nil && len(list.Elts) == 1 && is[*types.Slice](f.info.TypeOf(list))
	})
}

// isSearch matches a loop that keeps each entry first and then leaves if it is the
// one. What the test says is not known where it is kept. In an open map, that is a
// search only if the loop's own variables keep it:
//
//	for name, code = range codes { if code == want { break } }
func (f *frame) isSearch(s *ast.RangeStmt, order marks) bool {
	test, ok := lastOf(s.Body).(*ast.IfStmt)
	return ok && leavesLoop(test.Body) && (s.Tok == token.ASSIGN && len(s.Body.List) == 1 || !f.isOpen(order) && !f.endsInError(test.Body))
}

// isWorkList reports whether the running loop goes on for as long as x has entries:
//
//	for len(todo) > 0 { for k := range todo { delete(todo, k); …; break } }
func (f *frame) isWorkList(x ast.Expr) bool {
	if len(f.loops) == 0 {
		return false
	}
	outer, ok := f.loops[len(f.loops)-1].node.(*ast.ForStmt)
	if !ok {
		return false
	}
	test, ok := outer.Cond.(*ast.BinaryExpr)
	return ok && sameExpr(x, lenOf(test.X)) && f.isZero(test.Y)
}

// isTable reports whether x is written out, in place or at package level, or is
// another package's variable. Its author has seen to it that one entry matches.
func (f *frame) isTable(x ast.Expr) bool {
	if v, ok := f.info.Uses[nameIn(x)].(*types.Var); ok && v.Kind() == types.PackageVar && v.Pkg() != f.pkg {
		return true
	}
	init := f.initialValue(x)
	if call, ok := init.(*ast.CallExpr); ok { // newSet("a", "b")
		return f.hasConstant(call.Args) && !f.info.Types[call.Fun].IsBuiltin()
	}
	lit, ok := cmp.Or(init, ast.Unparen(x)).(*ast.CompositeLit)
	return ok && len(lit.Elts) > 0
}
