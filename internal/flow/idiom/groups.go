package idiom

import (
	"cmp"
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/syntax"
)

// FieldHolding returns the name of the field of owner that is, or was set to, key.
func (r *Reader) FieldHolding(key, owner ast.Expr) string {
	if field, ok := key.(*ast.SelectorExpr); ok && syntax.SameExpr(field.X, syntax.Bare(owner)) {
		return field.Sel.Name
	}
	lit := syntax.LiteralIn(owner)
	if name, ok := syntax.Bare(owner).(*ast.Ident); ok {
		lit = r.Shape().built[r.Info.Uses[name]]
	}
	if lit == nil || !syntax.Is[*types.Struct](r.Info.TypeOf(lit)) {
		return ""
	}
	for i, element := range lit.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && syntax.SameExpr(key, pair.Value) {
			return comparator.NameOf(pair.Key)
		} else if syntax.SameExpr(key, element) {
			return syntax.Core(r.Info.TypeOf(lit)).(*types.Struct).Field(i).Name()
		}
	}
	return ""
}

// RepeatsAValue reports whether a map is declared with a literal that has one constant under two keys.
func (r *Reader) RepeatsAValue(x ast.Expr) bool {
	lit := cmp.Or(syntax.LiteralIn(r.InitialValue(x)), r.Shape().built[r.Info.Uses[syntax.NameIn(x)]])
	if lit == nil {
		return false
	}
	r.Charge(len(lit.Elts) / 4)
	seen := map[string]bool{}
	for _, element := range lit.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && r.Info.Types[pair.Value].Value != nil {
			value := r.Info.Types[pair.Value].Value.ExactString()
			if seen[value] {
				return true
			}
			seen[value] = true
		}
	}
	return false
}
