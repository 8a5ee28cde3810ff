package idiom

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/syntax"
)

// This file guesses, from syntax, where code sorts by means of its own.

// Rearranged returns s for s[i], s[j] = s[j], s[i], for s[j+1] = s[j], and for
// s[i], s[j] = min(s[i], s[j]), max(s[i], s[j]).
func Rearranged(s *ast.AssignStmt) ast.Expr {
	to, ok1 := s.Lhs[0].(*ast.IndexExpr)
	from, ok2 := s.Rhs[0].(*ast.IndexExpr)
	if !ok1 {
		return nil
	}
	swaps := len(s.Lhs) == 2 && len(s.Rhs) == 2 && (syntax.SameExpr(s.Lhs[0], s.Rhs[1]) && syntax.SameExpr(s.Lhs[1], s.Rhs[0]) ||
		comparator.NameOf(s.Rhs[0]) == "min" && comparator.NameOf(s.Rhs[1]) == "max" && syntax.Mentions(s.Rhs[0], s.Lhs[1]) && syntax.Mentions(s.Rhs[1], s.Lhs[0]))
	shifts := len(s.Lhs) == 1 && ok2 && syntax.SameExpr(to.X, from.X) && (syntax.IsNext(to.Index, from.Index) || syntax.IsNext(from.Index, to.Index))
	if swaps || shifts {
		return to.X
	}
	return nil
}

// KeepsSorted reports whether an append makes room in a list whose function
// inserts in the middle: by append(s[:i], append([]T{x}, s[i:]...)...), or as shiftedBy knows.
func (r *Reader) KeepsSorted(e *ast.CallExpr) bool {
	shape := r.SearchShape()
	if head, ok := ast.Unparen(e.Args[0]).(*ast.SliceExpr); ok && head.High != nil && len(e.Args) == 2 {
		_, isCall := ast.Unparen(e.Args[1]).(*ast.CallExpr)
		return isCall && e.Ellipsis.IsValid() && shape.HasTail(head)
	}
	return slices.ContainsFunc(shape.shifted, func(list ast.Expr) bool { return syntax.SameExpr(list, e.Args[0]) })
}

// shiftedBy returns s for copy(s[i+1:], s[i:]) and for slices.Insert(s, i, x), or nil.
func shiftedBy(info *types.Info, e *ast.CallExpr) ast.Expr {
	if len(e.Args) == 3 && comparator.NameOf(e.Fun) == "Insert" && info.Types[e.Args[1]].Value == nil && syntax.LenOf(e.Args[1]) == nil {
		return e.Args[0]
	}
	if len(e.Args) != 2 || comparator.NameOf(e.Fun) != "copy" {
		return nil
	}
	to, ok1 := e.Args[0].(*ast.SliceExpr)
	from, ok2 := e.Args[1].(*ast.SliceExpr)
	if !ok1 || !ok2 || !syntax.SameExpr(to.X, from.X) || !syntax.IsNext(to.Low, from.Low) {
		return nil
	}
	return to.X
}

// Refills reports whether a body ranges over a list, and after that loop overwrites its elements.
func Refills(body *ast.BlockStmt, list *ast.Ident) bool {
	var read *ast.RangeStmt
	for n := range ast.Preorder(body) {
		var written ast.Expr
		switch n := n.(type) {
		case *ast.RangeStmt:
			if read == nil && n.Value != nil && syntax.SameExpr(list, n.X) {
				read = n
			}
		case *ast.AssignStmt:
			if index, ok := n.Lhs[0].(*ast.IndexExpr); ok && n.Tok == token.ASSIGN && !syntax.Mentions(n.Rhs[0], list) {
				written = index.X
			}
		case *ast.CallExpr:
			if comparator.NameOf(n.Fun) == "copy" && len(n.Args) == 2 {
				written = n.Args[0]
			}
		}
		if read != nil && n.Pos() > read.End() && syntax.SameExpr(list, written) {
			return true
		}
	}
	return false
}
