package sinks

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file tells diagnostic output from a program's results.

// whyDiagnostic returns why this path seems to write for debugging, or to print about an error, or 0:
//
//	fmt.Println("no such user:", name)
//	os.Exit(1)
func (w *Watcher) whyDiagnostic(writer *heap.Value, sink leak.Sink) guess.Doubt {
	isGiven := slices.ContainsFunc(writer.From, func(l *heap.Loc) bool { return l.Param != 0 && l.Parent == nil })
	if w.LatestGuard(heap.Verbose, func(g *heap.Guard) bool { return g.Verbosity == guess.MeansDebugging || !isGiven }) != nil {
		return guess.NamedLikeALog
	}
	failure := w.Guard(heap.ErrorSet, nil)
	if writer.Marks.Trait(model.Stdout) != model.NoTrait && (failure != nil && !failure.Fallback || sink.Via == nil && w.isFatal(w.Ending)) {
		return guess.Diagnostic
	}
	return 0
}

// IsLogWriter reports whether a writer is a stream that a logger holds, or standard output in a logger's method.
func (w *Watcher) IsLogWriter(writer heap.Operand) bool {
	if fn := w.Fn.Obj; fn != nil && fn.Signature().Recv() != nil && model.IsLogger(fn.Signature().Recv().Type()) && writer.V.Marks.Trait(model.Stdout) != model.NoTrait {
		return true
	}
	field, ok := writer.E.(*ast.SelectorExpr)
	return ok && model.IsLogger(w.Info.TypeOf(field.X)) && w.WriterTrait(writer.Typ) == model.NoTrait
}

// WritesOtherText reports whether the function hands a writer a constant text that has no level.
func (w *Watcher) WritesOtherText(writer ast.Expr) bool {
	for n := range ast.Preorder(w.Fn.Node) {
		w.Spend(1)
		if call, ok := n.(*ast.CallExpr); ok && len(call.Args) > 1 && syntax.SameExpr(call.Args[0], writer) {
			if text := w.ConstantText(call.Args[1]); strings.ContainsFunc(text, unicode.IsLetter) && !strings.Contains(text, "%") && model.LevelOf(text) == "" {
				return true
			}
		}
	}
	return false
}

// isLastRound reports whether the path is about to fail out of a loop, so that
// one entry at most gets here.
func (w *Watcher) isLastRound(l *heap.Loop) bool {
	if w.Ending == nil || w.Ending.Pos() < l.Node.Pos() || l.Node.End() < w.Ending.End() {
		return false
	}
	_, returns := w.Ending.(*ast.ReturnStmt)
	if !returns {
		return w.isFatal(w.Ending)
	}
	failure := w.Guard(heap.ErrorSet, nil)
	return l.Start > w.Act.Start && (w.isFatal(w.Ending) || failure != nil && !failure.Fallback)
}

// isFatal reports whether a statement returns a new error or false, or ends the program other than by exit code 0.
func (w *Watcher) isFatal(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt:
		n := len(s.Results)
		return n > 0 && (w.Act.MayFail() && w.IsNewError(s.Results[n-1]) || comparator.NameOf(s.Results[n-1]) == "false")
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		if !ok || len(call.Args) == 1 && w.IsZero(call.Args[0]) {
			return false
		}
		if fn, ok := w.Info.Uses[syntax.NameIn(call.Fun)].(*types.Func); ok {
			return w.neverReturns(w.Target(fn.Origin()))
		}
	}
	return false
}

func (w *Watcher) neverReturns(t *program.Target) bool {
	if t.Row != nil {
		return t.Row.Exits
	}
	s := w.SummaryOf(t, w.Fn)
	return s != nil && s.Exits
}

// IsFailure reports whether x is an error, or what recover has given.
func (w *Watcher) IsFailure(x heap.Operand) bool {
	return syntax.IsError(x.Typ) || syntax.Is[*types.Interface](x.Typ) && x.E != nil &&
		(syntax.IsBuiltin(w.Info, x.E, "recover") || w.Shape().Recovered[w.Info.Uses[syntax.NameIn(x.E)]])
}

// AsksVerbosity matches if debug, if p.trace && x, if verbose > 1, and their negations.
func (w *Watcher) AsksVerbosity(cond ast.Expr) (asks guess.Verbosity, negated bool) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		asks, negated = w.AsksVerbosity(e.X)
		return asks, !negated
	case *ast.BinaryExpr:
		if e.Op == token.LAND {
			if asks, negated = w.AsksVerbosity(e.Y); asks != guess.Quiet && !negated {
				return asks, false
			}
		}
		switch asks, negated = w.AsksVerbosity(e.X); {
		case e.Op != token.LOR && e.Op != token.LAND:
			return asks, negated != (e.Op == token.LSS || e.Op == token.LEQ || e.Op == token.EQL)
		case negated != (e.Op == token.LOR):
			return guess.Quiet, false
		}
		return asks, negated
	case *ast.StarExpr:
		return w.AsksVerbosity(e.X)
	case *ast.SelectorExpr:
		if asks := guess.VerbosityOf(comparator.NameOf(e.X)); asks != guess.Quiet { // Debug.Escape
			return asks, false
		}
	case *ast.CallExpr:
		if source := w.SourceOf(typeutil.Callee(w.Info, e)); source != nil { // func (c *Config) chatty() bool { return c.verbose }
			if exit, ok := syntax.LastOf(source.Body).(*ast.ReturnStmt); ok && len(exit.Results) == 1 && !w.callsOwnFunction(exit) {
				return w.AsksVerbosity(exit.Results[0])
			}
			return guess.Quiet, false
		}
	}
	if asks = guess.VerbosityOf(comparator.NameOf(cond)); asks != guess.Quiet && model.HasInfo(w.Info.TypeOf(cond), types.IsBoolean|types.IsInteger) {
		return asks, false
	}
	return guess.Quiet, false
}

func (w *Watcher) callsOwnFunction(root ast.Node) bool {
	for n := range ast.Preorder(root) {
		if call, ok := n.(*ast.CallExpr); ok && w.SourceOf(typeutil.Callee(w.Info, call)) != nil {
			return true
		}
	}
	return false
}

// IsRemark reports whether what a function prints is a prompt or a diagnostic: it
// only says yes or no, or it is called for its result and prints only in some case.
func (w *Watcher) IsRemark(print leak.Sink) bool {
	if w.Fn.Obj == nil || w.Fn.Obj.Signature().Results().Len() == 0 {
		return false
	}
	result := w.Fn.Obj.Signature().Results().At(0).Type()
	return model.HasInfo(result, types.IsBoolean) || print.Aside && print.Via == nil && !syntax.IsError(result) && !model.HasInfo(result, types.IsInteger)
}
