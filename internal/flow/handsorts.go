package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// This file guesses, from syntax, where code sorts by means of its own.

// rearranged returns s for s[i], s[j] = s[j], s[i], for s[j+1] = s[j], and for
// s[i], s[j] = min(s[i], s[j]), max(s[i], s[j]).
func rearranged(s *ast.AssignStmt) ast.Expr {
	to, ok1 := s.Lhs[0].(*ast.IndexExpr)
	from, ok2 := s.Rhs[0].(*ast.IndexExpr)
	if !ok1 {
		return nil
	}
	swaps := len(s.Lhs) == 2 && len(s.Rhs) == 2 && (sameExpr(s.Lhs[0], s.Rhs[1]) && sameExpr(s.Lhs[1], s.Rhs[0]) ||
		comparator.NameOf(s.Rhs[0]) == "min" && comparator.NameOf(s.Rhs[1]) == "max" && mentions(s.Rhs[0], s.Lhs[1]) && mentions(s.Rhs[1], s.Lhs[0]))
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
	f.cureAll(list.v, list.typ, Doubt{guess.SortedByHand, list.e})
	if n := len(f.loops); n > 1 {
		f.loops[n-2].sorts = list
	}
}

// sortByOwnMeans cures the slices that a function is given, takes apart and fills
// again, as a counting sort or a radix sort does.
func (f *frame) sortByOwnMeans(decl *ast.FuncDecl) {
	if f.hasSorted || decl.Type.Results != nil {
		return
	}
	for i, name := range comparator.FuncOf(decl).Params() {
		list := f.params[i].initial()
		if name == nil || !f.params[i].dirty || !is[*types.Slice](f.info.TypeOf(name)) || !refills(decl.Body, name) {
			continue
		}
		if !f.contents(list).order().any(func(m *mark) bool {
			return m.isSure() && (m.tie != nil || m.input == nil || m.input.parent != f.params[i])
		}) {
			f.cureAll(list, f.info.TypeOf(name), Doubt{guess.SortedByHand, decl.Name})
		}
	}
}

// refills reports whether a body ranges over a list, and after that loop overwrites its elements.
func refills(body *ast.BlockStmt, list *ast.Ident) bool {
	var read *ast.RangeStmt
	for n := range ast.Preorder(body) {
		var written ast.Expr
		switch n := n.(type) {
		case *ast.RangeStmt:
			if read == nil && n.Value != nil && sameExpr(list, n.X) {
				read = n
			}
		case *ast.AssignStmt:
			if index, ok := n.Lhs[0].(*ast.IndexExpr); ok && n.Tok == token.ASSIGN && !mentions(n.Rhs[0], list) {
				written = index.X
			}
		case *ast.CallExpr:
			if comparator.NameOf(n.Fun) == "copy" && len(n.Args) == 2 {
				written = n.Args[0]
			}
		}
		if read != nil && n.Pos() > read.End() && sameExpr(list, written) {
			return true
		}
	}
	return false
}

// isSortInterface reports whether t has the methods by which package sort moves elements.
func isSortInterface(t types.Type) bool {
	return t != nil && !isScalar(t) && model.HasMethod(t, "Swap") && model.HasMethod(t, "Less")
}
