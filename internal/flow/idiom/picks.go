package idiom

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/syntax"
)

// This file says whether a loop that keeps one entry has a choice.

func (r *Reader) IsParamField(x ast.Expr) bool {
	field, ok := x.(*ast.SelectorExpr)
	return ok && r.IsParam(field.X)
}

// IsHeaderRow reports whether s[0].F is a list or a map that the function also reads in each
// element of s. The first row of a table is then asked for the columns that all have.
func (r *Reader) IsHeaderRow(first *ast.IndexExpr) bool {
	shape := r.Shape()
	field := shape.columns[first]
	return field != nil && slices.ContainsFunc(shape.Ranges, func(s *ast.RangeStmt) bool {
		return syntax.SameExpr(s.X, first.X) && s.Value != nil && r.HasInBody(s, &ast.SelectorExpr{X: s.Value, Sel: field})
	})
}

// AsksForOne reports whether e is a call that is given a list of one, and so gives one: load([]string{path}).
func (r *Reader) AsksForOne(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		list := syntax.LiteralIn(arg)
		return list != nil && len(list.Elts) == 1 && syntax.Is[*types.Slice](r.Info.TypeOf(list))
	})
}

// IsTable reports whether x is written out, in place or at package level, or is
// another package's variable. Its author has seen to it that one entry matches.
func (r *Reader) IsTable(x ast.Expr) bool {
	if v, ok := r.Info.Uses[syntax.NameIn(x)].(*types.Var); ok && v.Kind() == types.PackageVar && v.Pkg() != r.Pkg {
		return true
	}
	init := r.InitialValue(x)
	if call, ok := init.(*ast.CallExpr); ok { // newSet("a", "b")
		return r.HasConstant(call.Args) && !r.Info.Types[call.Fun].IsBuiltin()
	}
	lit, ok := cmp.Or(init, ast.Unparen(x)).(*ast.CompositeLit)
	return ok && len(lit.Elts) > 0
}

// HasNestedKeys reports whether a package-level map is declared with two keys that pass a test such as strings.HasPrefix.
func (r *Reader) HasNestedKeys(x ast.Expr, has func(text, part string) bool) bool {
	const mostKeys = 512
	lit := syntax.LiteralIn(r.InitialValue(x))
	if lit == nil || len(lit.Elts) > mostKeys {
		return false
	}
	var keys []string
	for _, element := range lit.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok || r.ConstantText(pair.Key) == "" {
			continue
		}
		key := r.ConstantText(pair.Key)
		if r.Charge(len(keys) / 16); slices.ContainsFunc(keys, func(other string) bool { return has(key, other) || has(other, key) }) {
			return true
		}
		keys = append(keys, key)
	}
	return false
}
