package idiom

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/detvet/detvet/internal/syntax"
)

// This file tells a loop that only lists entries from one that builds something of each.

// OnlyLists reports whether all that a statement or a call gathers is a loop's key or value.
// So it is in what is no range statement, such as maps.Keys.
func (r *Reader) OnlyLists(loop, gather ast.Node) bool {
	s, ok := loop.(*ast.RangeStmt)
	if !ok {
		return true
	}
	isBuilt := func(item ast.Expr) bool { return !r.isListed(s, item) }
	switch gather := gather.(type) {
	case *ast.AssignStmt:
		return !isBuilt(gather.Rhs[0])
	case *ast.CallExpr:
		if !syntax.IsBuiltin(r.Info, gather, "append") {
			return !slices.ContainsFunc(gather.Args, func(arg ast.Expr) bool { return !syntax.IsPath(arg) && isBuilt(arg) })
		}
		return !gather.Ellipsis.IsValid() && !slices.ContainsFunc(gather.Args[1:], isBuilt)
	}
	return true
}

// isListed matches a loop's key or value, or a part of one: k, &v, v.Name(), string(k), m[k].
// It also matches a pair of the two, if the map is a parameter.
func (r *Reader) isListed(s *ast.RangeStmt, item ast.Expr) bool {
	isVariable := func(e ast.Expr) bool { return syntax.SameExpr(s.Key, e) || syntax.SameExpr(s.Value, e) }
	switch e := r.Unconverted(syntax.Bare(item)).(type) {
	case *ast.SelectorExpr:
		return r.isListed(s, e.X)
	case *ast.TypeAssertExpr:
		return r.isListed(s, e.X)
	case *ast.IndexExpr:
		return r.isListed(s, e.Index)
	case *ast.CallExpr:
		return len(e.Args) == 0 && r.isListed(s, e.Fun)
	case *ast.CompositeLit:
		return r.IsParam(s.X) && !slices.ContainsFunc(e.Elts, func(part ast.Expr) bool {
			if pair, ok := part.(*ast.KeyValueExpr); ok {
				part = pair.Value
			}
			return !isVariable(part)
		})
	default:
		return isVariable(e)
	}
}

// EndsKeysInADelimiter reports whether a loop puts a constant after its key, as in "{{" + key + "}}".
func (r *Reader) EndsKeysInADelimiter(loop ast.Node) bool {
	s, ok := loop.(*ast.RangeStmt)
	if !ok {
		return false
	}
	for n := range ast.Preorder(s.Body) {
		r.Charge(1)
		if sum, ok := n.(*ast.BinaryExpr); ok && sum.Op == token.ADD && r.ConstantText(sum.Y) != "" && s.Key != nil && syntax.Mentions(sum.X, s.Key) {
			return true
		}
	}
	return false
}
