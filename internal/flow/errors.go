package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// This file finds the errors that are never nil.

// isNewError reports whether an expression of type error is one that is never
// nil: a literal, a package's variable, or the result of a function that makes one.
func (e *Package) isNewError(x ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.UnaryExpr:
		return x.Op == token.AND
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		fn, ok := typeutil.Callee(e.info, x).(*types.Func)
		return ok && e.makesError(e.target(fn.Origin())) || e.info.Types[x.Fun].IsType() && !types.IsInterface(e.info.TypeOf(x))
	}
	v, ok := e.info.Uses[nameIn(x)].(*types.Var)
	return ok && v.Kind() == types.PackageVar || e.info.Types[x].Value != nil
}

// makesError reports whether the last result of a function is an error that is never nil.
func (e *Package) makesError(t *target) bool {
	switch fn := t.local; {
	case !t.readable:
		return guess.SaysError(t.fn.Name())
	case fn == nil:
		return t.imported != nil && t.imported.makesError
	case fn.makesError == nil:
		fn.makesError = new(false) // while a recursive function is being read
		fn.makesError = new(e.returnsOnlyNewErrors(fn))
	}
	return *t.local.makesError
}

func (e *Package) returnsOnlyNewErrors(fn *function) bool {
	results := fn.obj.Signature().Results()
	if results.Len() != 1 || !model.HasMethod(results.At(0).Type(), "Error") {
		return false
	}
	all := true
	ast.Inspect(fn.node, func(n ast.Node) bool {
		if exit, ok := n.(*ast.ReturnStmt); ok {
			all = all && len(exit.Results) == 1 && e.isNewError(exit.Results[0])
		}
		_, isLiteral := n.(*ast.FuncLit)
		return all && !isLiteral
	})
	return all
}
