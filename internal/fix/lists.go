package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/model"
)

// This file repairs calls that give the keys or the values of a map, as a slice or a sequence.

const unsortable = "the entries have no order of their own, so take them in the order of their keys"

// sortEntries repairs a call of a library that is the source of a map's order.
func sortEntries(pass *analysis.Pass, call *ast.CallExpr, flows []flow.Flow) Fix {
	e := newEditor(pass, call)
	if e == nil {
		return refusal(notEditable)
	}
	switch loop, isRanged := e.path[1].(*ast.RangeStmt); {
	case e.calls(call, "maps.Keys", "maps.Values", "maps.All") && isRanged:
		if fix := sortCollected(pass, loop); !fix.isRefusal() {
			return fix
		}
		return rangeOverSortedKeys(pass, loop, flows)
	case e.calls(call, "maps.Keys", "maps.Values"):
		return e.sortSequence(call)
	case e.isLibraryList(call):
		return e.sortResult(call, flows)
	}
	return sortCollected(pass, call)
}

// sortListed sorts the result of a function that does nothing but list the keys or the values of a map.
func sortListed(pass *analysis.Pass, call *ast.CallExpr, flows []flow.Flow) Fix {
	e := newEditor(pass, call)
	if e == nil || !e.isLister(e.declarationOf(e.staticCallee(call)), flows[0].Source.Node) {
		return Fix{}
	}
	return e.sortResult(call, flows)
}

// isLister reports whether a function declares a list, fills it in a collector, and returns it.
func (e *editor) isLister(decl *ast.FuncDecl, loop ast.Node) bool {
	if decl == nil || len(decl.Body.List) < 2 || len(decl.Body.List) > 3 || decl.Type.Results.NumFields() != 1 {
		return false
	}
	body := decl.Body.List
	inner := newEditor(e.pass, loop)
	end, isReturn := body[len(body)-1].(*ast.ReturnStmt)
	if inner == nil || !isReturn || body[len(body)-2] != loop {
		return false
	}
	c, ok := inner.collectorAt(0)
	return ok && (len(body) == 2 || declares(body[0], c.list)) &&
		(len(end.Results) == 0 && c.list.Kind() == types.ResultVar || len(end.Results) == 1 && e.objectOf(end.Results[0]) == c.list)
}

func (e *editor) isLibraryList(call *ast.CallExpr) bool {
	fn := e.staticCallee(call)
	if _, isSlice := e.underlying(call).(*types.Slice); fn == nil || !isSlice {
		return false
	}
	row := model.Func(fn)
	return row != nil && (row.Op == model.Keys || row.Op == model.Values) && fn.Name() != "MarshalJSON"
}

// mayList reports whether a fix might sort the result of a call.
func (e *editor) mayList(call *ast.CallExpr) bool {
	slice, isSlice := e.underlying(call).(*types.Slice)
	return e.isLibraryList(call) || isSlice && isExact(slice.Elem()) && e.declarationOf(e.staticCallee(call)) != nil
}

// sortResult sorts the new slice that a call returns, whose elements can come in any order.
func (e *editor) sortResult(call *ast.CallExpr, flows []flow.Flow) Fix {
	slice, ok := e.underlying(call).(*types.Slice)
	if !ok || !isExact(slice.Elem()) {
		return refusal(unsortable)
	}
	if slices.ContainsFunc(flows, flow.Flow.Selects) && e.matchesPatterns(e.declaration()) {
		return refusal(severalMatch)
	}
	if assign, ok := e.path[1].(*ast.AssignStmt); ok && len(assign.Lhs) == 1 {
		list := e.objectOf(assign.Lhs[0])
		if _, at := e.statements(1); at >= 0 && isLocal(list) && list.Name() != "_" && types.Identical(list.Type().Underlying(), slice) {
			return e.sortAfter(assign, collector{list: list, elem: slice.Elem()})
		}
	}
	i := slices.IndexFunc(e.path, func(n ast.Node) bool { _, ok := n.(ast.Stmt); return ok })
	if i < 0 || !e.comesFirst(call, i) {
		return refusal("there is no place for a statement here, so store the list in a variable and sort that")
	}
	name := e.checked(e.listName(call, i))
	e.insertBefore(i, name+" := "+e.text(call), e.sortCall(name, slice.Elem(), e.path[i].Pos()))
	e.move(call, call, name)
	return e.done("sort the list first")
}

// comesFirst reports whether the statement at path[i] always makes a call, once, and before any other.
func (e *editor) comesFirst(call *ast.CallExpr, i int) bool {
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

// sortSequence sorts maps.Keys or maps.Values where a function reads it to its end at once.
func (e *editor) sortSequence(call *ast.CallExpr) Fix {
	m := mapOf(e.info.TypeOf(call.Args[0]))
	if m == nil || e.calls(call, "maps.Keys") && !isOrdered(m.Key()) {
		return refusal(unorderedKeys)
	}
	if e.calls(call, "maps.Values") && !isExact(m.Elem()) {
		return refusal(unsortable)
	}
	reader, _ := e.path[1].(*ast.CallExpr)
	switch {
	case reader == nil:
	case e.calls(reader, "slices.Collect"):
		if sel, ok := reader.Fun.(*ast.SelectorExpr); ok {
			e.replace(sel.Sel.Pos(), sel.Sel.End(), "Sorted")
		} else if name, ok := reader.Fun.(*ast.Ident); ok {
			e.replace(name.Pos(), name.End(), e.std("slices", "Sorted", name.Pos()))
		} else {
			break
		}
		return e.done("use slices.Sorted")
	case e.calls(reader, "slices.AppendSeq", "slices.SortedFunc", "slices.SortedStableFunc"):
		if last, ok := reader.Args[len(reader.Args)-1].(*ast.CallExpr); ok && last != call { // it runs before the map is read
			break
		}
		e.insert(call.Pos(), e.std("slices", "Values", call.Pos())+"("+e.std("slices", "Sorted", call.Pos())+"(")
		e.insert(call.End(), "))")
		return e.done("sort the sequence first")
	}
	return refusal("the map may change before the sequence is read, so sort the entries where that happens")
}
