package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
)

// This file guesses, from syntax and names, where code sorts by means of its own.

// rearranged returns s for s[i], s[j] = s[j], s[i] and for s[j+1] = s[j].
func rearranged(s *ast.AssignStmt) ast.Expr {
	to, ok1 := s.Lhs[0].(*ast.IndexExpr)
	from, ok2 := s.Rhs[0].(*ast.IndexExpr)
	if !ok1 {
		return nil
	}
	swaps := len(s.Lhs) == 2 && len(s.Rhs) == 2 && sameExpr(s.Lhs[0], s.Rhs[1]) && sameExpr(s.Lhs[1], s.Rhs[0])
	shifts := len(s.Lhs) == 1 && ok2 && sameExpr(to.X, from.X) && (isNext(to.Index, from.Index) || isNext(from.Index, to.Index))
	if swaps || shifts {
		return to.X
	}
	return nil
}

// keepsSorted reports whether an append makes room in a list whose function
// inserts in the middle: by append(s[:i], append([]T{x}, s[i:]...)...), or as shiftedBy knows.
func (f *frame) keepsSorted(e *ast.CallExpr) bool {
	shape := f.searchShape()
	if head, ok := ast.Unparen(e.Args[0]).(*ast.SliceExpr); ok && head.High != nil && len(e.Args) == 2 {
		_, isCall := ast.Unparen(e.Args[1]).(*ast.CallExpr)
		return isCall && e.Ellipsis.IsValid() && shape.hasTail(head)
	}
	return slices.ContainsFunc(shape.shifted, func(list ast.Expr) bool { return sameExpr(list, e.Args[0]) })
}

// shiftedBy returns s for copy(s[i+1:], s[i:]) and for slices.Insert(s, i, x), or nil.
func shiftedBy(info *types.Info, e *ast.CallExpr) ast.Expr {
	if len(e.Args) == 3 && comparator.NameOf(e.Fun) == "Insert" && info.Types[e.Args[1]].Value == nil && lenOf(e.Args[1]) == nil {
		return e.Args[0]
	}
	if len(e.Args) != 2 || comparator.NameOf(e.Fun) != "copy" {
		return nil
	}
	to, ok1 := e.Args[0].(*ast.SliceExpr)
	from, ok2 := e.Args[1].(*ast.SliceExpr)
	if !ok1 || !ok2 || !sameExpr(to.X, from.X) || !isNext(to.Low, from.Low) {
		return nil
	}
	return to.X
}

// isNext reports whether a is b+1 or b-1.
func isNext(a, b ast.Expr) bool {
	step, ok := a.(*ast.BinaryExpr)
	return ok && sameExpr(step.X, b) && sameExpr(step.Y, one)
}

// sortByHand cures a slice whose elements are moved about, and keeps it cured
// when the running loop's parent puts back the one that it has taken out.
func (f *frame) sortByHand(list operand) {
	f.mayHaveSorted(list.v, list.typ)
	if n := len(f.loops); n > 1 {
		f.loops[n-2].sorts = list
	}
}

// sortByName cures the slices that a function is given, if it or its package is
// named like a sort and no sort of them has been seen. It then has means of its
// own, like a radix sort, or sorts through an interface.
func (f *frame) sortByName(fn *types.Func) {
	if f.hasSorted || fn.Signature().Results().Len() > 0 || !saysSort(fn.Name()) && !saysSort(f.pkg.Name()) {
		return
	}
	for i, t := range operandTypes(fn.Signature()) {
		list := f.params[i].initial()
		if is[*types.Slice](t) && !f.contents(list).order().any(func(m *mark) bool { return m.tie != nil }) {
			f.mayHaveSorted(list, t)
		}
	}
}

func saysSort(name string) bool { return strings.Contains(strings.ToLower(name), "sort") }
