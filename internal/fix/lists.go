package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// This file repairs calls that give the keys or the values of a map, as a slice or a sequence.

const (
	unsortable = "the entries have no order of their own, so take them in the order of their keys"
	noPlace    = "there is no place for a statement here, so store the entries in a variable first"
)

// sortEntries repairs a call of a library that is the source of a map's order.
func sortEntries(pass *analysis.Pass, call *ast.CallExpr, flows []leak.Flow) Fix {
	e := newEditor(pass, call)
	if e == nil {
		return refusal(notEditable)
	}
	switch loop, isRanged := e.path[1].(*ast.RangeStmt); {
	case e.calls(call, "maps.Keys", "maps.Values", "maps.All") && isRanged:
		return sortLoop(pass, loop, flows)
	case slices.ContainsFunc(flows, leak.Flow.Selects) && e.matchesPatterns(flows[0].In):
		return refusal(severalMatch)
	case e.calls(call, "maps.Keys", "maps.Values"):
		return e.sortSequence(call)
	case e.isLibraryList(call):
		return e.sortResult(call)
	}
	return e.sortEach()
}

// sortListed sorts the result of a function that does nothing but list the keys or the values of a map.
func sortListed(pass *analysis.Pass, call *ast.CallExpr, flows []leak.Flow) Fix {
	e := newEditor(pass, call)
	if e == nil || !e.isLister(e.staticCallee(call)) || slices.ContainsFunc(flows, leak.Flow.Selects) && e.matchesPatterns(flows[0].In) {
		return Fix{}
	}
	return e.sortResult(call)
}

func (e *editor) isLibraryList(call *ast.CallExpr) bool {
	fn := e.staticCallee(call)
	if _, isSlice := e.underlying(call).(*types.Slice); fn == nil || !isSlice {
		return false
	}
	row := model.Func(fn)
	return row != nil && (row.Op == model.Keys || row.Op == model.Values) && fn.Name() != "MarshalJSON"
}

func (e *editor) listsKeys(call *ast.CallExpr) bool {
	row := model.Func(e.staticCallee(call))
	return row != nil && row.Op == model.Keys
}

// sortResult sorts the new slice that a call returns, whose elements can come in any order.
func (e *editor) sortResult(call *ast.CallExpr) Fix {
	slice, ok := e.underlying(call).(*types.Slice)
	if !ok || !isExact(slice.Elem()) {
		return refusal(unsortable)
	}
	if e.staticCallee(call).Signature().Variadic() && (len(call.Args) > 1 || call.Ellipsis.IsValid()) {
		return refusal("the entries of one map come before those of the next, so sort each map's entries apart")
	}
	if operands := e.operands(call); len(operands) > 0 && e.isListedTwice(operands[0]) {
		if m := mapOf(e.info.TypeOf(operands[0])); m == nil || !types.Identical(m.Key(), slice.Elem()) || types.Identical(m.Key(), m.Elem()) && !e.listsKeys(call) {
			return refusal("another list may be meant to pair up with this one, so fill both in one loop over sorted keys")
		}
	}
	if assign, ok := e.path[1].(*ast.AssignStmt); ok && len(assign.Lhs) == 1 {
		list := e.objectOf(assign.Lhs[0])
		if _, at := e.statements(1); at >= 0 && isLocal(list) && list.Name() != "_" && types.Identical(list.Type().Underlying(), slice) {
			return e.sortAfter(assign, collector{list: list, elem: slice.Elem()})
		}
	}
	i := e.statementThatStartsWith(call)
	if i < 0 {
		return refusal(noPlace)
	}
	name := e.checked(e.listName(call, i))
	e.insertBefore(i, name+" := "+e.text(call), e.sortCall(name, slice.Elem(), e.path[i].Pos()))
	e.move(call, call, name)
	return e.done("sort the list first")
}

// statementThatStartsWith returns the index in path of the statement that
// always makes a call, once, and before any other. It returns -1 if there is none.
func (e *editor) statementThatStartsWith(call *ast.CallExpr) int {
	i := slices.IndexFunc(e.path, func(n ast.Node) bool { _, ok := n.(ast.Stmt); return ok })
	if i < 0 || !e.startsWith(i, call) {
		return -1
	}
	return i
}

func (e *editor) startsWith(i int, call *ast.CallExpr) bool {
	switch s := e.path[i].(type) {
	case *ast.AssignStmt, *ast.ExprStmt, *ast.ReturnStmt:
	case *ast.RangeStmt:
		if !contains(s.X, call) {
			return false
		}
	default:
		return false
	}
	_, at := e.statements(e.withLabels(i))
	return at >= 0 && !holds(e.path[i], func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			return (n.Op == token.LAND || n.Op == token.LOR) && contains(n.Y, call)
		case *ast.CallExpr:
			return n.End() <= call.Pos() && !e.info.Types[n.Fun].IsType()
		case *ast.UnaryExpr:
			return n.End() <= call.Pos() && n.Op == token.ARROW
		}
		return false
	})
}
