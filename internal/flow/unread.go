package flow

import (
	"go/ast"
	"go/types"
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
	if f.fn.unread == nil {
		f.fn.unread = unreadCalls(f.info, f.fn.node)
	}
	return f.fn.unread[call]
}

func unreadCalls(info *types.Info, fn ast.Node) map[ast.Node]bool {
	unread := map[ast.Node]bool{}
	results := map[ast.Node]types.Object{}
	onlyDeadEnds := map[types.Object]bool{}
	ast.PreorderStack(fn, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if assign, ok := stack[len(stack)-1].(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
				first, _ := assign.Lhs[0].(*ast.Ident)
				results[n] = info.ObjectOf(first)
			} else if isDeadEnd(info, stack) {
				unread[n] = true
			}
		case *ast.Ident:
			if v, ok := info.Uses[n].(*types.Var); ok && v.Kind() == types.LocalVar && !isAssigned(n, stack[len(stack)-1]) {
				if so, seen := onlyDeadEnds[v]; so || !seen {
					onlyDeadEnds[v] = isDeadEnd(info, stack)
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
func isDeadEnd(info *types.Info, path []ast.Node) bool {
	for i := len(path) - 1; i >= 0; i-- {
		call, ok := path[i].(*ast.CallExpr)
		if !ok {
			return false
		}
		fn, ok := info.Uses[nameIn(call.Fun)].(*types.Func)
		if !ok && !info.Types[call.Fun].IsType() {
			return false
		}
		if ok && !strings.HasPrefix(fn.Name(), "Sprint") {
			row := model.Func(fn.Origin())
			return row != nil && row.Class == model.Log || row == nil && model.MakesError(fn) || fn.Name() == "Unmarshal"
		}
	}
	return false
}
