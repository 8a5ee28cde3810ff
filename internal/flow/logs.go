package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/model"
)

// This file tells diagnostic output from a program's results.

// isDiagnostic reports whether this path writes for debugging, or prints about an error:
//
//	fmt.Println("no such user:", name)
//	os.Exit(1)
func (f *frame) isDiagnostic(writer *value, sink Sink) bool {
	if f.guard(verbose, nil) != nil {
		return true
	}
	failure := f.guard(errorSet, nil)
	return writer.marks.trait(model.Stdout) != model.NoTrait && (failure != nil && !failure.fallback || sink.Via == nil && f.isFatal(f.ending))
}

// isLogWriter reports whether a writer is a stream that a logger holds.
func (f *frame) isLogWriter(w operand) bool {
	field, ok := w.e.(*ast.SelectorExpr)
	return ok && model.IsLogger(f.info.TypeOf(field.X)) && f.writerTrait(w.typ) == model.NoTrait
}

// hasLogLevel reports whether what a call writes starts like a line of a log.
func (f *frame) hasLogLevel(c *libraryCall) bool {
	for i, o := range c.operands {
		if c.Data.Has(i) {
			text := f.info.Types[o.e].Value
			return text != nil && text.Kind() == constant.String && model.StartsWithLevel(constant.StringVal(text))
		}
	}
	return false
}

// isLastRound reports whether the path is about to fail out of a loop, so that
// one entry at most gets here.
func (f *frame) isLastRound(l *loop) bool {
	if f.ending == nil || f.ending.Pos() < l.node.Pos() || l.node.End() < f.ending.End() {
		return false
	}
	_, returns := f.ending.(*ast.ReturnStmt)
	if !returns {
		return f.isFatal(f.ending)
	}
	failure := f.guard(errorSet, nil)
	return l.start > f.act.start && (f.isFatal(f.ending) || failure != nil && !failure.fallback)
}

// isFatal reports whether a statement returns a new error or false, or ends the program other than by exit code 0.
func (f *frame) isFatal(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt:
		n := len(s.Results)
		return n > 0 && (f.act.mayFail() && isNewError(s.Results[n-1]) || comparator.NameOf(s.Results[n-1]) == "false")
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		if !ok || len(call.Args) == 1 && f.isZero(call.Args[0]) {
			return false
		}
		if fn, ok := f.info.Uses[nameIn(call.Fun)].(*types.Func); ok {
			return f.neverReturns(f.target(fn.Origin()))
		}
	}
	return false
}

func (f *frame) neverReturns(t *target) bool {
	if t.row != nil {
		return t.row.Exits
	}
	s := f.summaryOf(t, f.fn)
	return s != nil && s.exits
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
