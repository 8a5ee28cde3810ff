package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// This file tells diagnostic output from a program's results.

// whyDiagnostic returns why this path seems to write for debugging, or to print about an error, or 0:
//
//	fmt.Println("no such user:", name)
//	os.Exit(1)
func (f *frame) whyDiagnostic(writer *value, sink Sink) guess.Doubt {
	isGiven := slices.ContainsFunc(writer.from, func(l *loc) bool { return l.param != 0 && l.parent == nil })
	if f.latestGuard(verbose, func(g *guard) bool { return g.verbosity == guess.MeansDebugging || !isGiven }) != nil {
		return guess.NamedLikeALog
	}
	failure := f.guard(errorSet, nil)
	if writer.marks.trait(model.Stdout) != model.NoTrait && (failure != nil && !failure.fallback || sink.Via == nil && f.isFatal(f.ending)) {
		return guess.Diagnostic
	}
	return 0
}

// isLogWriter reports whether a writer is a stream that a logger holds.
func (f *frame) isLogWriter(w operand) bool {
	field, ok := w.e.(*ast.SelectorExpr)
	return ok && model.IsLogger(f.info.TypeOf(field.X)) && f.writerTrait(w.typ) == model.NoTrait
}

// hasLogLevel reports whether what a call writes starts like a line of a log. In
// lower case, that may also be a key in a document, if other text goes to the same writer:
//
//	fmt.Fprintln(w, "openapi: 3.1.0")
//	fmt.Fprintf(w, "info: %s\n", about)
func (f *frame) hasLogLevel(c *libraryCall, writer operand) bool {
	for i, o := range c.operands {
		if c.Data.Has(i) {
			level := model.LevelOf(f.constantText(o.e))
			return level != "" && (level != strings.ToLower(level) || writer.v.marks.trait(model.Stdout) != model.NoTrait || !f.writesOtherText(writer.e))
		}
	}
	return false
}

// writesOtherText reports whether the function hands a writer a constant text that has no level.
func (f *frame) writesOtherText(writer ast.Expr) bool {
	for n := range ast.Preorder(f.fn.node) {
		f.spend(1)
		if call, ok := n.(*ast.CallExpr); ok && len(call.Args) > 1 && sameExpr(call.Args[0], writer) {
			if text := f.constantText(call.Args[1]); strings.ContainsFunc(text, unicode.IsLetter) && !strings.Contains(text, "%") && model.LevelOf(text) == "" {
				return true
			}
		}
	}
	return false
}

// constantText returns the value of a constant string, or "".
func (f *frame) constantText(e ast.Expr) string {
	if text := f.info.Types[e].Value; text != nil && text.Kind() == constant.String {
		return constant.StringVal(text)
	}
	return ""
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
		return n > 0 && (f.act.mayFail() && f.isNewError(s.Results[n-1]) || comparator.NameOf(s.Results[n-1]) == "false")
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
		(isBuiltin(f.info, x.e, "recover") || f.shape().recovered[f.info.Uses[nameIn(x.e)]])
}

// asksVerbosity matches if debug, if p.trace && x, if verbose > 1, and their negations.
func (f *frame) asksVerbosity(cond ast.Expr) (asks guess.Verbosity, negated bool) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		asks, negated = f.asksVerbosity(e.X)
		return asks, !negated
	case *ast.BinaryExpr:
		if e.Op == token.LAND {
			if asks, negated = f.asksVerbosity(e.Y); asks != guess.Quiet && !negated {
				return asks, false
			}
		}
		switch asks, negated = f.asksVerbosity(e.X); {
		case e.Op != token.LOR && e.Op != token.LAND:
			return asks, negated != (e.Op == token.LSS || e.Op == token.LEQ || e.Op == token.EQL)
		case negated != (e.Op == token.LOR):
			return guess.Quiet, false
		}
		return asks, negated
	case *ast.StarExpr:
		return f.asksVerbosity(e.X)
	case *ast.SelectorExpr:
		if asks := guess.VerbosityOf(comparator.NameOf(e.X)); asks != guess.Quiet { // Debug.Escape
			return asks, false
		}
	case *ast.CallExpr:
		if source := f.sourceOf(typeutil.Callee(f.info, e)); source != nil { // func (c *Config) chatty() bool { return c.verbose }
			if exit, ok := lastOf(source.Body).(*ast.ReturnStmt); ok && len(exit.Results) == 1 && !f.callsOwnFunction(exit) {
				return f.asksVerbosity(exit.Results[0])
			}
			return guess.Quiet, false
		}
	}
	if asks = guess.VerbosityOf(comparator.NameOf(cond)); asks != guess.Quiet && model.HasInfo(f.info.TypeOf(cond), types.IsBoolean|types.IsInteger) {
		return asks, false
	}
	return guess.Quiet, false
}

func (f *frame) callsOwnFunction(root ast.Node) bool {
	for n := range ast.Preorder(root) {
		if call, ok := n.(*ast.CallExpr); ok && f.sourceOf(typeutil.Callee(f.info, call)) != nil {
			return true
		}
	}
	return false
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
