package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
)

// This file finds the encodings that are no output.

// isUnread reports whether a call's result goes nowhere but to loggers and
// decoders, at once or through a variable:
//
//	b, _ := json.Marshal(x)
//	log.Printf("%s", b)
func (f *frame) isUnread(call ast.Node) bool {
	if f.unread == nil {
		f.unread = f.unreadCalls()
	}
	return f.unread[call]
}

func (f *frame) unreadCalls() map[ast.Node]bool {
	info := f.info
	unread := map[ast.Node]bool{}
	results := map[ast.Node]types.Object{}
	onlyDeadEnds := map[types.Object]bool{}
	ast.PreorderStack(f.fn.node, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if assign, ok := stack[len(stack)-1].(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
				first, _ := assign.Lhs[0].(*ast.Ident)
				results[n] = info.ObjectOf(first)
			} else if f.isDeadEnd(stack) {
				unread[n] = true
			}
		case *ast.Ident:
			if v, ok := info.Uses[n].(*types.Var); ok && v.Kind() == types.LocalVar && !isAssigned(n, stack[len(stack)-1]) {
				if so, seen := onlyDeadEnds[v]; so || !seen {
					onlyDeadEnds[v] = f.isDeadEnd(stack)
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

// isDeadEnd reports whether the innermost call on a path, other than a conversion
// or formatting, is of a logger or a decoder, or makes an error.
func (f *frame) isDeadEnd(path []ast.Node) bool {
	info := f.info
	for i := len(path) - 1; i >= 0; i-- {
		call, ok := path[i].(*ast.CallExpr)
		if !ok {
			return false
		}
		fn, ok := info.Uses[nameIn(call.Fun)].(*types.Func)
		if !ok && !info.Types[call.Fun].IsType() {
			return false
		}
		if ok && (!strings.HasPrefix(fn.Name(), "Sprint") || f.target(fn.Origin()).readable) {
			return f.onlyLogs(f.target(fn.Origin())) || fn.Name() == "Unmarshal"
		}
	}
	return false
}

// onlyLogs reports whether a function makes nothing of its arguments but a log or an error.
func (f *frame) onlyLogs(t *target) bool {
	sig := t.fn.Signature()
	switch {
	case t.row != nil:
		return t.row.Class == model.Log
	case !t.readable:
		return model.MakesError(t.fn)
	case f.makesError(t):
		return true
	case sig.Results().Len() > 0:
		return false
	}
	s := f.summaryOf(t, f.fn)
	return (len(s.effects) > 0 || takesAny(sig)) && len(s.stores) == 0 && !slices.ContainsFunc(s.effects, func(e effect) bool { return e.sink.Class != model.Log })
}
