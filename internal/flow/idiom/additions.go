package idiom

import (
	"go/ast"
	"go/token"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/syntax"
)

// AddsTo matches x = append(x, …), x[k] = v, x += v, x.n += v and x.Add(v).
func AddsTo(s ast.Stmt, x ast.Expr) bool {
	var part ast.Expr
	switch s := s.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN {
			return syntax.SameExpr(x, addedTo(s))
		} else if s.Tok == token.ADD_ASSIGN && syntax.SameExpr(x, s.Lhs[0]) {
			return true
		}
		part = s.Lhs[0]
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			part = call.Fun
		}
	}
	field, ok := part.(*ast.SelectorExpr)
	return ok && syntax.SameExpr(x, field.X)
}

// addedTo returns x for x = append(x, …) and for x[k] = v, or nil.
func addedTo(s *ast.AssignStmt) ast.Expr {
	if call, ok := s.Rhs[0].(*ast.CallExpr); ok && comparator.NameOf(call.Fun) == "append" && len(call.Args) > 0 && syntax.SameExpr(s.Lhs[0], call.Args[0]) {
		return s.Lhs[0]
	}
	if index, ok := s.Lhs[0].(*ast.IndexExpr); ok {
		return index.X
	}
	return nil
}
