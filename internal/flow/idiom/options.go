package idiom

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/syntax"
)

// IsOption reports whether a condition is up to the caller: a flag, or a size that is
// not tiny. A flag that is tested again is taken to choose the use as well as the sort.
func (r *Reader) IsOption(cond ast.Expr) bool {
	if r.Shape().conditions[r.Info.Uses[syntax.NameIn(cond)]] > 1 {
		return false
	}
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return r.IsOption(e.X)
	case *ast.SelectorExpr:
		return r.IsParam(e.X)
	case *ast.BinaryExpr:
		n, isNumber := r.IntValue(e.Y)
		return r.Info.Types[e.Y].Value != nil && r.IsOption(e.X) || syntax.LenOf(e.X) != nil && isNumber && n > 2
	}
	return r.IsParam(cond)
}

// SortsOnRequest reports whether a flag that is a parameter chooses between a
// sorted way and another. Callers are taken to know what they ask for.
func (r *Reader) SortsOnRequest(s *ast.IfStmt) (found bool) {
	flag := s.Cond
	if not, ok := flag.(*ast.UnaryExpr); ok {
		flag = not.X
	}
	if !r.IsParam(flag) {
		return false
	}
	ast.Inspect(s, func(n ast.Node) bool {
		r.Charge(1)
		if name, ok := n.(*ast.Ident); ok && !found {
			if fn, ok := r.Info.Uses[name].(*types.Func); ok && r.Target(fn.Origin()).Local != nil {
				found = r.Target(fn.Origin()).Local.Sorts
			} else {
				found = guess.SaysSort(name.Name)
			}
		}
		return !found
	})
	return found
}
