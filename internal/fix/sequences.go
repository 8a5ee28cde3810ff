package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// sortSequence repairs maps.Keys or maps.Values where a function reads it to its end at once.
func (e *editor) sortSequence(call *ast.CallExpr) Fix {
	reader, _ := e.path[1].(*ast.CallExpr)
	if reader == nil || !e.calls(reader, "slices.Collect", "slices.AppendSeq", "slices.SortedFunc", "slices.SortedStableFunc") ||
		slices.ContainsFunc(reader.Args, func(arg ast.Expr) bool { _, isCall := arg.(*ast.CallExpr); return isCall && arg.Pos() > call.Pos() }) {
		return refusal("the map may change before the sequence is read, so sort the entries where that happens")
	}
	m := mapOf(e.info.TypeOf(call.Args[0]))
	switch {
	case m == nil:
	case e.calls(call, "maps.Keys"):
		if isOrdered(m.Key()) {
			return e.sortRead(call, reader)
		}
	case isExact(m.Elem()) && !e.isListedTwice(call.Args[0]):
		return e.sortRead(call, reader)
	case isExact(m.Key()):
		return e.valuesByKey(call, reader, m)
	}
	return refusal(unorderedKeys)
}

// sortRead sorts a sequence on its way to the function that reads it.
func (e *editor) sortRead(call, reader *ast.CallExpr) Fix {
	if e.calls(reader, "slices.Collect") {
		if sel, ok := reader.Fun.(*ast.SelectorExpr); ok {
			e.replace(sel.Sel.Pos(), sel.Sel.End(), "Sorted")
		} else {
			e.overwrite(reader.Fun.Pos(), reader.Fun.End(), e.std("slices", "Sorted", reader.Pos()))
		}
		return e.done("use slices.Sorted")
	}
	e.insert(call.Pos(), e.std("slices", "Values", call.Pos())+"("+e.std("slices", "Sorted", call.Pos())+"(")
	e.insert(call.End(), "))")
	return e.done("sort the sequence first")
}

// valuesByKey replaces maps.Values by a loop over sorted keys. Like
// slices.Collect, that gives nil for an empty map.
func (e *editor) valuesByKey(call, reader *ast.CallExpr, m *types.Map) Fix {
	i, table := e.statementThatStartsWith(call), call.Args[0]
	if i < 0 || holds(table, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Ident, *ast.SelectorExpr:
			return false
		}
		return true
	}) {
		return refusal(noPlace)
	}
	pos := e.path[i].Pos()
	list, key := e.checked(e.listName(call, i)), e.checked(e.take(e.namesIn(call), pos, "key", "k", "mapKey"))
	// The loop can take the place of "list := slices.Collect(maps.Values(m))".
	define, _ := e.path[i].(*ast.AssignStmt)
	isWhole := define != nil && define.Tok == token.DEFINE && len(define.Lhs) == 1 && define.Rhs[0] == reader && e.calls(reader, "slices.Collect") &&
		e.lookup(e.text(define.Lhs[0]), pos) == nil && e.text(define.Lhs[0]) != key
	if isWhole {
		list = e.text(define.Lhs[0])
	}
	e.need(pos, "append")
	lines := []string{
		fmt.Sprintf("var %s []%s", list, e.typeName(m.Elem(), pos)),
		fmt.Sprintf("for _, %s := range %s(%s(%s)) {", key, e.std("slices", "Sorted", pos), e.std("maps", "Keys", pos), e.text(table)),
		fmt.Sprintf("\t%s = append(%[1]s, %s[%s])", list, e.text(table), key),
		"}",
	}
	switch {
	case isWhole:
		e.overwrite(define.Pos(), define.End(), strings.Join(lines, e.newline(pos)))
	case e.calls(reader, "slices.Collect"):
		e.insertBefore(i, lines...)
		e.overwrite(reader.Pos(), reader.End(), list)
	default:
		e.insertBefore(i, lines...)
		e.overwrite(call.Pos(), call.End(), e.std("slices", "Values", pos)+"("+list+")")
	}
	return e.done("take the values in the order of their keys")
}
