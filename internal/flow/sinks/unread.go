package sinks

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file finds the encodings that are no output.

// IsUnread reports whether a call's result goes nowhere but to loggers and
// decoders, at once or through a variable:
//
//	b, _ := json.Marshal(x)
//	log.Printf("%s", b)
func (w *Watcher) IsUnread(call ast.Node) bool {
	if w.unread == nil {
		w.unread = w.callsThatEndIn(w.isDeadEnd)
	}
	return w.unread[call]
}

// callsThatEndIn returns the calls whose first result is used only in places that pass a test, which is given the nodes around the use.
func (w *Watcher) callsThatEndIn(isDeadEnd func(path []ast.Node) bool) map[ast.Node]bool {
	info := w.Info
	unread := map[ast.Node]bool{}
	results := map[ast.Node]types.Object{}
	onlyDeadEnds := map[types.Object]bool{}
	ast.PreorderStack(w.Fn.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			for len(stack) > 1 && isConversion(info, stack[len(stack)-1]) {
				stack = stack[:len(stack)-1]
			}
			if assign, ok := stack[len(stack)-1].(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
				first, _ := assign.Lhs[0].(*ast.Ident)
				results[n] = info.ObjectOf(first)
			} else if isDeadEnd(stack) {
				unread[n] = true
			}
		case *ast.Ident:
			if v, ok := info.Uses[n].(*types.Var); ok && v.Kind() == types.LocalVar && !syntax.IsAssigned(n, stack[len(stack)-1]) {
				if so, seen := onlyDeadEnds[v]; so || !seen {
					onlyDeadEnds[v] = isDeadEnd(stack)
				}
			}
		}
		return true
	})
	for call, result := range results {
		unread[call] = onlyDeadEnds[result]
	}
	return unread
}

func isConversion(info *types.Info, n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && info.Types[call.Fun].IsType()
}

// isDeadEnd reports whether the innermost call on a path, other than a conversion
// or formatting, is of a logger or a decoder, or makes an error.
func (w *Watcher) isDeadEnd(path []ast.Node) bool {
	info := w.Info
	for i := len(path) - 1; i >= 0; i-- {
		call, ok := path[i].(*ast.CallExpr)
		if !ok {
			return false
		}
		fn, ok := info.Uses[syntax.NameIn(call.Fun)].(*types.Func)
		if !ok && !info.Types[call.Fun].IsType() {
			return false
		}
		if ok && (!strings.HasPrefix(fn.Name(), "Sprint") || w.Target(fn.Origin()).Readable) {
			return w.onlyLogs(w.Target(fn.Origin())) || fn.Name() == "Unmarshal"
		}
	}
	return false
}

// onlyLogs reports whether a function makes nothing of its arguments but a log or an error.
func (w *Watcher) onlyLogs(t *program.Target) bool {
	sig := t.Fn.Signature()
	switch {
	case t.Row != nil:
		return t.Row.Class == model.Log
	case !t.Readable:
		return model.MakesError(t.Fn)
	case w.MakesError(t):
		return true
	case sig.Results().Len() > 0:
		return false
	}
	s := w.SummaryOf(t, w.Fn)
	return (len(s.Effects) > 0 || syntax.TakesAny(sig)) && len(s.Stores) == 0 && !slices.ContainsFunc(s.Effects, func(e summary.Effect) bool { return e.Sink.Class != model.Log })
}
