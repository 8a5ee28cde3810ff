package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/model"
)

// This file knows the tests that one entry at most is likely to pass. The
// first match of such a test is the only one, and so no pick.

// match returns the guard for a part of the entry that equals something which
// is the same in every round.
func (f *frame) match(l *loop, a, b operand, entries marks) (guard, bool) {
	part := entries[0].part
	isKey := isOwn(part) && part != partID || a.v.marks.any((*mark).isMapKey)
	isConstant := f.info.Types[b.e].Value != nil
	switch {
	case comparator.NameOf(b.e) == "nil":
	case isKey && (isConstant || l == f.loops[len(f.loops)-1]):
		return guard{kind: oneEntry, loop: l}, true
	case part == partValue && l.overParam: // nothing says that the values of any map are unique
	case isKey, isLikelyUnique(part), !isConstant && !strings.Contains(part, "!"): // a reverse lookup
		return guard{kind: likelyOneEntry, loop: l}, true
	}
	return guard{}, false
}

// claim returns a guard if cond says that the entry has something which it was
// asked for. One of the entries is likely to be its only owner:
//
//	if v, ok := mount.Resolve(path); ok { return v }
func (f *frame) claim(cond ast.Expr) []guard {
	if b, ok := cond.(*ast.BinaryExpr); ok && b.Op == token.EQL && f.info.TypeOf(b.X) == errorType && f.info.Types[b.Y].IsNil() {
		cond = b.X
	}
	name, ok := cond.(*ast.Ident)
	if !ok || !f.inUnorderedLoop() || f.fn.shape(f.info).asked[f.info.Uses[name]] == nil {
		return nil
	}
	l := f.loops[len(f.loops)-1]
	if !f.eval(f.fn.shape(f.info).asked[f.info.Uses[name]]).marks.has(entry, l) {
		return nil
	}
	return []guard{{kind: likelyOneEntry, loop: l}}
}

// interval returns a guard for v.start <= x && x < v.end, which is likely to
// hold for one entry only.
func interval(e *ast.BinaryExpr, left []guard) []guard {
	x, ok1 := ast.Unparen(e.X).(*ast.BinaryExpr)
	y, ok2 := ast.Unparen(e.Y).(*ast.BinaryExpr)
	if len(left) == 0 || left[0].kind != onEntry || !ok1 || !ok2 || x.Op == token.EQL || x.Op == token.NEQ || y.Op == token.EQL || y.Op == token.NEQ {
		return nil
	}
	alike := func(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }
	if alike(x.Y, y.X) || alike(x.X, y.X) || alike(x.Y, y.Y) {
		return []guard{{kind: likelyOneEntry, loop: left[0].loop}}
	}
	return nil
}

// isLookup reports whether a predicate asks if the entry is the one for a
// query, in a way that is not known to let several pass:
//
//	if route.Handles(addr) { return route }
func (f *frame) isLookup(l *loop, c callee, operands []operand) bool {
	if slices.ContainsFunc(operands, func(o operand) bool { return f.info.Types[o.e].Value != nil }) {
		return false // many entries are of one kind
	}
	if fn := f.calleeSource(c); fn != nil {
		return f.onlyEquates(fn.Body)
	}
	asked := c.v
	if c.fn != nil && c.fn.Signature().Recv() != nil && !model.IsSearch(c.fn) {
		asked, operands = operands[0].v, operands[1:]
	}
	return asked != nil && asked.marks.has(entry, l) && slices.ContainsFunc(operands, func(o operand) bool { return !o.v.marks.has(entry, l) })
}

// onlyEquates reports whether a function compares variables for equality, and tests nothing else.
func (f *frame) onlyEquates(body *ast.BlockStmt) bool {
	equates, other := false, false
	ast.Inspect(body, func(n ast.Node) bool {
		f.spend(1)
		switch n := n.(type) {
		case *ast.BinaryExpr:
			y := f.info.Types[n.Y]
			equates = equates || n.Op == token.EQL && y.Value == nil && !y.IsNil()
			other = other || n.Op == token.LSS || n.Op == token.LEQ || n.Op == token.GTR || n.Op == token.GEQ
		case *ast.RangeStmt, *ast.ForStmt:
			other = true
		case *ast.CallExpr:
			isEquality := model.IsEquality(comparator.NameOf(n.Fun))
			equates = equates || isEquality
			other = other || !isEquality && model.HasInfo(f.info.TypeOf(n), types.IsBoolean)
		}
		return !other
	})
	return equates && !other
}

// isMajority reports whether e is more than half of something: n/2, n/2 + 1, or a quorum.
func isMajority(e ast.Expr) bool {
	if b, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		return b.Op == token.QUO && sameExpr(b.Y, &ast.BasicLit{Value: "2"}) || b.Op == token.ADD && isMajority(b.X)
	}
	name := strings.ToLower(comparator.NameOf(e))
	return strings.Contains(name, "quorum") || strings.Contains(name, "majority")
}
