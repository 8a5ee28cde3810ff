package order

import (
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/syntax"
)

// AddingBranch returns the branch that adds to a container or a total, if the other
// only starts it with its first element. The one then stands for both:
//
//	if m == nil { m = map[K]V{k: v} } else { m[k] = v }
//	if sum == nil { sum = v.Clone() } else { sum.Add(v) }
//	if text == "" { text = k } else { text += "," + k }
func (r *Rules) AddingBranch(s *ast.IfStmt) *ast.BlockStmt {
	other, ok := s.Else.(*ast.BlockStmt)
	test, isBinary := s.Cond.(*ast.BinaryExpr)
	if !ok || !isBinary {
		return nil
	}
	for _, pair := range [][2]*ast.BlockStmt{{s.Body, other}, {other, s.Body}} {
		start, ok := syntax.LastOf(pair[0]).(*ast.AssignStmt)
		if !ok || len(pair[0].List) != 1 || len(pair[1].List) == 0 {
			continue
		}
		x := start.Lhs[0]
		isEmpty := syntax.SameExpr(test.X, x) && r.IsZeroOrNil(test.Y) && r.InUnorderedLoop()
		_, isLiteral := start.Rhs[0].(*ast.CompositeLit)
		if (isEmpty || isLiteral && (syntax.SameExpr(test.X, x) || syntax.SameExpr(x, syntax.LenOf(test.X)))) &&
			!slices.ContainsFunc(pair[1].List, func(s ast.Stmt) bool { return !idiom.AddsTo(s, x) }) {
			return pair[1]
		}
	}
	return nil
}
