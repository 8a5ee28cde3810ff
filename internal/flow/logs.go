package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/model"
)

// This file tells diagnostic output from a program's results.

// isOnlyLogged reports whether a call's result goes nowhere but to loggers,
// at once or through a variable:
//
//	b, _ := json.Marshal(x)
//	log.Printf("%s", b)
func (f *frame) isOnlyLogged(call ast.Node) bool {
	result := f.fn.shape(f.info).results[call]
	logged, used := false, false
	ast.PreorderStack(f.fn.node, nil, func(n ast.Node, stack []ast.Node) bool {
		f.spend(1)
		if name, ok := n.(*ast.Ident); result == nil && n == call || ok && result != nil && f.info.Uses[name] == result {
			if f.inLog(stack) {
				logged = true
			} else {
				used = true
			}
		}
		return !used
	})
	return logged && !used
}

// inLog reports whether the innermost call on a path, other than a conversion, is of a
// logger, or formats an error.
func (f *frame) inLog(path []ast.Node) bool {
	for i := len(path) - 1; i >= 0; i-- {
		call, ok := path[i].(*ast.CallExpr)
		if !ok {
			return false
		}
		if fn, ok := f.info.Uses[nameIn(call.Fun)].(*types.Func); ok {
			row := model.Func(fn.Origin())
			return row != nil && row.Class == model.Log || row == nil && model.MakesError(fn)
		} else if !f.info.Types[call.Fun].IsType() {
			return false
		}
	}
	return false
}

// isDiagnostic reports whether this path writes for debugging, or prints about an error.
func (f *frame) isDiagnostic(writer *value) bool {
	failure := f.guard(errorSet, nil)
	return f.guard(verbose, nil) != nil || failure != nil && !failure.fallback && writer.marks.trait(model.Stdout) != model.NoTrait
}

// endsInPanic reports whether all that a block prints are last words.
func (f *frame) endsInPanic(body *ast.BlockStmt) bool {
	last, ok := lastOf(body).(*ast.ExprStmt)
	return ok && isBuiltin(f.info, last.X, "panic")
}

// isFailure reports whether x is an error, or what recover has given.
func (f *frame) isFailure(x operand) bool {
	return isError(x.typ) || is[*types.Interface](x.typ) && x.e != nil &&
		(isBuiltin(f.info, x.e, "recover") || f.fn.shape(f.info).recovered[f.info.Uses[nameIn(x.e)]])
}

// asksVerbosity matches if debug, if p.trace && x, if verbose > 1, and their negations.
func (f *frame) asksVerbosity(cond ast.Expr) (asks, negated bool) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		asks, negated = f.asksVerbosity(e.X)
		return asks, !negated
	case *ast.BinaryExpr:
		if e.Op == token.LAND {
			if asks, negated = f.asksVerbosity(e.Y); asks && !negated {
				return true, false
			}
		}
		if asks, negated = f.asksVerbosity(e.X); e.Op == token.LOR || e.Op == token.LAND {
			return asks && negated == (e.Op == token.LOR), negated
		}
		return asks, negated != (e.Op == token.LSS || e.Op == token.LEQ || e.Op == token.EQL)
	case *ast.StarExpr:
		return f.asksVerbosity(e.X)
	case *ast.SelectorExpr:
		if model.IsVerbosity(comparator.NameOf(e.X)) { // Debug.Escape
			return true, false
		}
	}
	return model.IsVerbosity(comparator.NameOf(cond)) && model.HasInfo(f.info.TypeOf(cond), types.IsBoolean|types.IsInteger), false
}

// isRemark reports whether what a function prints is a prompt or a diagnostic: it
// only says yes or no, or it is called for its result and prints only in some case.
func (f *frame) isRemark(print Sink) bool {
	if f.fn.obj == nil || f.fn.obj.Signature().Results().Len() == 0 {
		return false
	}
	result := f.fn.obj.Signature().Results().At(0).Type()
	return model.HasInfo(result, types.IsBoolean) || print.aside && print.Via == nil && !isError(result) && !model.HasInfo(result, types.IsInteger)
}
