package program

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file finds the errors that are never nil.

// IsNewError reports whether an expression of type error is one that is never
// nil: a literal, a package's variable, or the result of a function that makes one.
func (p *Package) IsNewError(x ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.UnaryExpr:
		return x.Op == token.AND
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		fn, ok := typeutil.Callee(p.Info, x).(*types.Func)
		return ok && p.MakesError(p.Target(fn.Origin())) || p.Info.Types[x.Fun].IsType() && !types.IsInterface(p.Info.TypeOf(x))
	}
	v, ok := p.Info.Uses[syntax.NameIn(x)].(*types.Var)
	return ok && v.Kind() == types.PackageVar || p.Info.Types[x].Value != nil
}

// MakesError reports whether the last result of a function is an error that is never nil.
func (p *Package) MakesError(t *Target) bool {
	switch fn := t.Local; {
	case !t.Readable:
		return guess.SaysError(t.Fn.Name())
	case fn == nil:
		return t.Imported != nil && t.Imported.MakesError
	case fn.makesError == nil:
		fn.makesError = new(bool) // false while a recursive function is being read
		*fn.makesError = p.returnsOnlyNewErrors(fn)
	}
	return *t.Local.makesError
}

func (p *Package) returnsOnlyNewErrors(fn *Function) bool {
	results := fn.Obj.Signature().Results()
	if results.Len() != 1 || !model.HasMethod(results.At(0).Type(), "Error") {
		return false
	}
	all := true
	ast.Inspect(fn.Node, func(n ast.Node) bool {
		if exit, ok := n.(*ast.ReturnStmt); ok {
			all = all && len(exit.Results) == 1 && p.IsNewError(exit.Results[0])
		}
		_, isLiteral := n.(*ast.FuncLit)
		return all && !isLiteral
	})
	return all
}

// EndsInError reports whether a block ends by returning an error.
func (p *Package) EndsInError(body *ast.BlockStmt) bool {
	exit, _ := syntax.LastOf(body).(*ast.ReturnStmt)
	return exit != nil && len(exit.Results) > 0 && syntax.IsError(p.Info.TypeOf(exit.Results[len(exit.Results)-1]))
}
