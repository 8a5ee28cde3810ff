package idiom

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/syntax"
)

// This file finds the checks by which code makes sure that a loop meets one entry.

// IsCheckedForOne reports whether the code tests that there is one entry in
// what a loop ranges over, or in what it counts or collects.
func (r *Reader) IsCheckedForOne(s *ast.RangeStmt) (isChecked bool) {
	if _, isGroup := s.X.(*ast.IndexExpr); !isGroup && r.SoleMaps[r.Info.Uses[syntax.NameIn(s.X)]] {
		return true
	}
	tested := r.Shape().testedForOne
	if len(tested) == 0 {
		return false
	}
	ast.Inspect(s.Body, func(n ast.Node) bool {
		r.Charge(1)
		var count ast.Expr
		switch n := n.(type) {
		case *ast.IncDecStmt:
			count = n.X
		case *ast.AssignStmt:
			count = addedTo(n)
		}
		isChecked = isChecked || count != nil && tested[r.Info.Uses[syntax.NameIn(count)]] > s.End()
		return !isChecked
	})
	return isChecked
}

// TestsForOne returns x for x == 1, x != 1, x > 1, and the same tests of len(x), or nil.
func TestsForOne(e *ast.BinaryExpr) *ast.Ident {
	if e.Op != token.EQL && e.Op != token.NEQ && e.Op != token.GTR || !syntax.SameExpr(e.Y, syntax.One) {
		return nil
	}
	if list := syntax.LenOf(e.X); list != nil {
		return syntax.NameIn(list)
	}
	return syntax.NameIn(e.X)
}

// RejectsASecond reports whether a loop fails if it has kept an entry already:
//
//	if root != nil { return errors.New("two roots") }
func (r *Reader) RejectsASecond(s *ast.RangeStmt) (rejects bool) {
	var tested []*ast.Ident
	ast.Inspect(s.Body, func(n ast.Node) bool {
		r.Charge(1)
		switch n := n.(type) {
		case *ast.RangeStmt: // is asked in its turn
			return false
		case *ast.IfStmt:
			if name := r.askedIfSet(n.Cond); name != nil && r.EndsInError(n.Body) && r.Info.Uses[name].Pos() < s.Pos() {
				tested = append(tested, name)
			}
		case *ast.AssignStmt:
			rejects = rejects || slices.ContainsFunc(tested, func(name *ast.Ident) bool {
				return slices.ContainsFunc(n.Lhs, func(lhs ast.Expr) bool { return syntax.SameExpr(name, lhs) })
			})
		}
		return !rejects && len(tested) < maxNames
	})
	return rejects
}

// askedIfSet returns the variable x for x, x != nil and x != "", or nil. An error is not such a variable.
func (r *Reader) askedIfSet(cond ast.Expr) *ast.Ident {
	if b, ok := cond.(*ast.BinaryExpr); ok && b.Op == token.NEQ && r.IsZeroOrNil(b.Y) {
		cond = b.X
	}
	name, _ := cond.(*ast.Ident)
	if v, ok := r.Info.Uses[name].(*types.Var); ok && !syntax.IsError(v.Type()) {
		return name
	}
	return nil
}

// maxNames bounds the variables that one idiom is about.
const maxNames = 32
