package idiom

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/syntax"
)

// LengthTest matches len(x) op n and x == nil. It returns x or nil, and the outcome that leaves x at most one element.
func (r *Reader) LengthTest(op token.Token, x, y ast.Expr) (list ast.Expr, outcome bool) {
	n, isNumber := r.IntValue(y)
	isNil := r.Info.Types[y].IsNil() && syntax.Is[*types.Slice](r.Info.TypeOf(x))
	if op == token.LSS || op == token.GEQ {
		n--
	}
	if !isNumber && !isNil || n > 1 {
		return nil, false
	}
	if list = x; !isNil {
		list = r.measured(x, n == 1)
	}
	if list == nil || syntax.IsScalar(r.Info.TypeOf(list)) || !syntax.IsPath(list) && !syntax.SameGetter(list, list) {
		return nil, false
	}
	return list, op == token.EQL || op == token.LSS || op == token.LEQ
}

// measured returns x for len(x), x.Len() and the like, or nil. A variable that is
// compared with 0 may hold the length from before x grew, unless x is a parameter.
func (r *Reader) measured(e ast.Expr, withOne bool) ast.Expr {
	if name, ok := e.(*ast.Ident); ok {
		if list := r.Shape().lengths[r.Info.Uses[name]]; withOne || list != nil && r.IsParam(list) {
			return list
		}
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 0 {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if ok && r.Info.Selections[method] != nil && guess.IsSize(method.Sel.Name) {
			return method.X
		}
	}
	return syntax.LenOf(e)
}

// IsTiny reports whether e is nil, or a literal map or slice of one element at most.
func (r *Reader) IsTiny(e ast.Expr) bool {
	lit := r.Shape().LiteralOf(r.Info, e)
	return lit != nil && len(lit.Elts) <= 1 && (syntax.Is[*types.Map](r.Info.TypeOf(lit)) || syntax.Is[*types.Slice](r.Info.TypeOf(lit))) || r.Info.Types[e].IsNil()
}

// IsTinyLiteral reports whether e is empty, a list of one string or number, or a constant's bytes.
func (r *Reader) IsTinyLiteral(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if call, ok := r.InitialValue(e).(*ast.CallExpr); ok && r.isConstantText(call) {
			return true
		}
	case *ast.UnaryExpr:
		return r.IsTinyLiteral(e.X)
	case *ast.CompositeLit:
		list, isList := syntax.Core(r.Info.TypeOf(e)).(*types.Slice)
		return len(e.Elts) == 0 || len(e.Elts) == 1 && isList && syntax.Is[*types.Basic](list.Elem())
	case *ast.CallExpr: // new(T)
		return len(e.Args) == 1 && r.Info.Types[e.Args[0]].IsType() || r.isConstantText(e)
	}
	return r.Info.Types[e].IsNil()
}

// isConstantText matches []byte("null").
func (r *Reader) isConstantText(e *ast.CallExpr) bool {
	return r.Info.Types[e.Fun].IsType() && r.HasConstant(e.Args)
}

// TakesLengthOf reports whether the function has len(list) anywhere.
func (r *Reader) TakesLengthOf(list ast.Expr) bool {
	for n := range ast.Preorder(r.Fn.Node) {
		if e, ok := n.(ast.Expr); ok && syntax.SameExpr(list, syntax.LenOf(e)) {
			return true
		}
	}
	return false
}

// StartsWithOne reports whether x is an unexported package-level map that is declared with one entry, and is not seen to get more.
func (r *Reader) StartsWithOne(x ast.Expr) bool {
	lit := syntax.LiteralIn(r.InitialValue(x))
	return lit != nil && len(lit.Elts) == 1 && !syntax.NameIn(x).IsExported() && !r.StoredInto[r.Info.Uses[syntax.NameIn(x)]]
}

// IsShortOfItsEnd matches buf.Len() - 1, by which Truncate only takes a separator off.
func (r *Reader) IsShortOfItsEnd(e ast.Expr) bool {
	difference, ok := e.(*ast.BinaryExpr)
	return ok && difference.Op == token.SUB && r.measured(difference.X, false) != nil
}
