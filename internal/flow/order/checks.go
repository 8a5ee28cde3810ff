package order

import (
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/syntax"
)

// isChecked reports whether there is such a check, in any of its forms.
func (r *Rules) isChecked(s *ast.RangeStmt) bool {
	return r.IsCheckedForOne(s) || r.RejectsASecond(s) || r.isFilledFromOne(s.X)
}

// isFilledFromOne reports whether a loop over a list that is known to have one element at most has worked on x.
func (r *Rules) isFilledFromOne(x ast.Expr) bool {
	return r.LatestGuard(heap.Small, func(g *heap.Guard) bool {
		list, _ := g.Node.(ast.Expr)
		return slices.ContainsFunc(r.SearchShape().Ranges, func(s *ast.RangeStmt) bool {
			return s.End() < x.Pos() && syntax.SameExpr(s.X, list) && r.HasInBody(s, x)
		})
	}) != nil
}
