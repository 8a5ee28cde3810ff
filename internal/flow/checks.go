package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file finds the checks by which code makes sure that a loop meets one entry.

// isChecked reports whether there is such a check, in any of its forms.
func (f *frame) isChecked(s *ast.RangeStmt) bool {
	return f.isCheckedForOne(s) || f.rejectsASecond(s) || f.isFilledFromOne(s.X)
}

// isCheckedForOne reports whether the code tests that there is one entry in
// what a loop ranges over, or in what it counts or collects.
func (f *frame) isCheckedForOne(s *ast.RangeStmt) (isChecked bool) {
	if _, isGroup := s.X.(*ast.IndexExpr); !isGroup && f.soleMaps[f.info.Uses[nameIn(s.X)]] {
		return true
	}
	tested := f.shape().testedForOne
	if len(tested) == 0 {
		return false
	}
	ast.Inspect(s.Body, func(n ast.Node) bool {
		f.spend(1)
		var count ast.Expr
		switch n := n.(type) {
		case *ast.IncDecStmt:
			count = n.X
		case *ast.AssignStmt:
			count = addedTo(n)
		}
		isChecked = isChecked || count != nil && tested[f.info.Uses[nameIn(count)]] > s.End()
		return !isChecked
	})
	return isChecked
}

// testsForOne returns x for x == 1, x != 1, x > 1, and the same tests of len(x), or nil.
func testsForOne(e *ast.BinaryExpr) *ast.Ident {
	if e.Op != token.EQL && e.Op != token.NEQ && e.Op != token.GTR || !sameExpr(e.Y, one) {
		return nil
	}
	if list := lenOf(e.X); list != nil {
		return nameIn(list)
	}
	return nameIn(e.X)
}

// noteSoleMap records the variable or the field that is allowed only one entry by a test that fails the function:
//
//	if len(c.Backends) > 1 && c.Default == "" { return errors.New("…") }
func (e *engine) noteSoleMap(cond ast.Expr) {
	switch test, ok := cond.(*ast.BinaryExpr); {
	case !ok || test.Op == token.EQL:
	case test.Op == token.LAND || test.Op == token.LOR:
		e.noteSoleMap(test.X)
		e.noteSoleMap(test.Y)
	case testsForOne(test) != nil:
		e.soleMaps[e.info.Uses[testsForOne(test)]] = true
	}
}

// isFilledFromOne reports whether a loop over a list that is known to have one element at most has worked on x.
func (f *frame) isFilledFromOne(x ast.Expr) bool {
	return f.latestGuard(small, func(g *guard) bool {
		list, _ := g.node.(ast.Expr)
		return slices.ContainsFunc(f.searchShape().ranges, func(s *ast.RangeStmt) bool {
			return s.End() < x.Pos() && sameExpr(s.X, list) && f.hasInBody(s, x)
		})
	}) != nil
}

// rejectsASecond reports whether a loop fails if it has kept an entry already:
//
//	if root != nil { return errors.New("two roots") }
func (f *frame) rejectsASecond(s *ast.RangeStmt) (rejects bool) {
	var tested []*ast.Ident
	ast.Inspect(s.Body, func(n ast.Node) bool {
		f.spend(1)
		switch n := n.(type) {
		case *ast.RangeStmt: // is asked in its turn
			return false
		case *ast.IfStmt:
			if name := f.askedIfSet(n.Cond); name != nil && f.endsInError(n.Body) && f.info.Uses[name].Pos() < s.Pos() {
				tested = append(tested, name)
			}
		case *ast.AssignStmt:
			rejects = rejects || slices.ContainsFunc(tested, func(name *ast.Ident) bool {
				return slices.ContainsFunc(n.Lhs, func(lhs ast.Expr) bool { return sameExpr(name, lhs) })
			})
		}
		return !rejects && len(tested) < maxNames
	})
	return rejects
}

// askedIfSet returns the variable x for x, x != nil and x != "", or nil. An error is not such a variable.
func (f *frame) askedIfSet(cond ast.Expr) *ast.Ident {
	if b, ok := cond.(*ast.BinaryExpr); ok && b.Op == token.NEQ && f.isZeroOrNil(b.Y) {
		cond = b.X
	}
	name, _ := cond.(*ast.Ident)
	if v, ok := f.info.Uses[name].(*types.Var); ok && !isError(v.Type()) {
		return name
	}
	return nil
}

// maxNames bounds the variables that one idiom is about.
const maxNames = 32
