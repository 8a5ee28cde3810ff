package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A collector is a loop that does nothing but append at most one element in
// each round to a list that starts empty. The elements can come in any order,
// so the sorted list is one that the loop could have made.
type collector struct {
	list    *types.Var
	elem    types.Type
	add     *ast.AssignStmt
	element ast.Expr
}

// sortEach repairs a call, such as that of sync.Map's Range, whose callback is a collector.
func (e *editor) sortEach() Fix {
	c, ok := e.collectorAt(1)
	if !ok || !isExact(c.elem) {
		return refusal("a sort afterwards could part what belongs together, so collect the entries, sort them by key, and then use them")
	}
	return e.sortAfter(e.path[1], c)
}

// isListedTwice reports whether the function goes through a map more than once.
// Its author may then count on the two lists to pair up.
func (e *editor) isListedTwice(table ast.Expr) bool {
	times := 0
	for n := range ast.Preorder(e.declaration()) {
		var listed []ast.Expr
		switch n := n.(type) {
		case *ast.RangeStmt:
			listed = []ast.Expr{n.X}
		case *ast.CallExpr:
			if e.isLibraryList(n) || e.calls(n, "maps.Keys", "maps.Values", "maps.All") || e.isLister(e.staticCallee(n)) {
				listed = e.operands(n)
			}
		}
		if slices.ContainsFunc(listed, func(x ast.Expr) bool { return types.ExprString(x) == types.ExprString(table) }) {
			times++
		}
	}
	return times > 1
}

func (e *editor) sortAfter(s ast.Node, c collector) Fix {
	if e.lookup(c.list.Name(), s.End()) != c.list {
		e.refuse(cannotSpell)
	}
	e.addLine(s.End(), e.newline(s.Pos()), e.sortCall(c.list.Name(), c.elem, s.End()))
	return e.done("sort " + c.list.Name())
}

// collectorAt reports whether the statement at path[i] is a collector.
func (e *editor) collectorAt(i int) (c collector, ok bool) {
	var rounds []ast.Stmt
	switch s := e.path[i].(type) {
	case *ast.RangeStmt:
		if r, isMap := e.mapRangeOf(s); !isMap || r.stmt.Tok != token.DEFINE {
			return c, false
		}
		if c, ok = e.fillsByIndex(s, i); ok {
			return c, true
		}
		rounds = s.Body.List
	case *ast.ExprStmt:
		if rounds, ok = e.callbackBody(s.X); !ok {
			return c, false
		}
	}
	body := &ast.BlockStmt{List: rounds}
	if c, ok = e.onlyAppend(body); !ok || !e.onlyComputes(body, c.add, nil) {
		return c, false
	}
	return c, e.startsEmpty(c.list, i, 0)
}

// fillsByIndex matches the other way to write a collector, at path[i]:
//
//	list := make([]T, len(m))
//	n := 0
//	for k := range m { list[n] = k; n++ }
func (e *editor) fillsByIndex(loop *ast.RangeStmt, i int) (c collector, ok bool) {
	block, at := e.statements(i)
	if at < 2 || len(loop.Body.List) != 2 || e.hasGoto() {
		return c, false
	}
	set, isSet := loop.Body.List[0].(*ast.AssignStmt)
	step, isStep := loop.Body.List[1].(*ast.IncDecStmt)
	if !isSet || !isStep || set.Tok != token.ASSIGN || step.Tok != token.INC || len(set.Lhs) != 1 {
		return c, false
	}
	place, isIndex := set.Lhs[0].(*ast.IndexExpr)
	if !isIndex || e.objectOf(place.Index) != e.objectOf(step.X) {
		return c, false
	}
	list, n := e.objectOf(place.X), e.objectOf(step.X)
	slice, isSlice := e.underlying(place.X).(*types.Slice)
	before := &ast.BlockStmt{List: block[at-2 : at]}
	isNew := func(v *types.Var) bool { return isLocal(v) && block[at-2].Pos() <= v.Pos() && v.Pos() < loop.Pos() }
	if !isSlice || !isNew(list) || !isNew(n) || e.mentions(loop, list) != 1 || e.mentions(loop, n) != 2 ||
		!e.onlyComputes(&ast.BlockStmt{List: loop.Body.List[:1]}, set, nil) || e.mentions(before, list)+e.mentions(before, n) > 0 {
		return c, false
	}
	if slices.ContainsFunc(before.List, func(s ast.Stmt) bool { // which might change the map's length
		return list.Pos() < s.End() && (!declares(s, list) && !declares(s, n) || holds(s, func(n ast.Node) bool {
			call, ok := n.(*ast.CallExpr)
			return ok && e.builtin(call) == ""
		}))
	}) {
		return c, false
	}
	made, _ := e.firstUse(list).value()
	start, _ := e.firstUse(n).value()
	call, isCall := made.(*ast.CallExpr)
	ok = isCall && e.builtin(call) == "make" && e.builtin(call.Args[1]) == "len" && e.objectOf(loop.X) != nil &&
		types.ExprString(call.Args[1]) == "len("+types.ExprString(loop.X)+")" &&
		(e.firstUse(n).isZeroed() || start != nil && types.ExprString(start) == "0")
	return collector{list, slice.Elem(), set, set.Rhs[0]}, ok
}

// callbackBody returns the statements of the callback of m.Range(func(k, v any) bool { …; return true }), without the last.
func (e *editor) callbackBody(x ast.Expr) ([]ast.Stmt, bool) {
	if !e.calls(x, "(*sync.Map).Range") {
		return nil, false
	}
	operands := e.operands(ast.Unparen(x).(*ast.CallExpr))
	literal, ok := operands[len(operands)-1].(*ast.FuncLit)
	if !ok || len(literal.Body.List) == 0 {
		return nil, false
	}
	last := len(literal.Body.List) - 1
	end, ok := literal.Body.List[last].(*ast.ReturnStmt)
	return literal.Body.List[:last], ok && len(end.Results) == 1 && types.ExprString(end.Results[0]) == "true"
}

// onlyAppend returns the first statement in code that appends one element to a local list.
func (e *editor) onlyAppend(code ast.Node) (c collector, ok bool) {
	ok = holds(code, func(n ast.Node) bool {
		add, ok := n.(*ast.AssignStmt)
		if !ok || add.Tok != token.ASSIGN || len(add.Lhs) != 1 || e.builtin(add.Rhs[0]) != "append" {
			return false
		}
		call, list := ast.Unparen(add.Rhs[0]).(*ast.CallExpr), e.objectOf(add.Lhs[0])
		if !isLocal(list) || len(call.Args) != 2 || call.Ellipsis.IsValid() || e.objectOf(call.Args[0]) != list {
			return false
		}
		slice, ok := list.Type().Underlying().(*types.Slice)
		if ok {
			c = collector{list, slice.Elem(), add, call.Args[1]}
		}
		return ok
	})
	return c, ok && e.mentions(code, c.list) == 2
}

// onlyComputes reports whether a round has no effect but add and, if it is not
// nil, one receive, and always lets the next round run.
func (e *editor) onlyComputes(round *ast.BlockStmt, add *ast.AssignStmt, receive ast.Node) bool {
	return !holds(round, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return n != add && n.Tok != token.DEFINE
		case *ast.BranchStmt:
			return n.Tok != token.CONTINUE || n.Label != nil
		case *ast.CallExpr:
			return !e.isPure(n)
		case *ast.UnaryExpr:
			return n.Op == token.ARROW && n != receive
		case *ast.BlockStmt, *ast.IfStmt, *ast.SwitchStmt, *ast.CaseClause, *ast.DeclStmt:
			return false
		case ast.Stmt, *ast.FuncLit:
			return true
		}
		return false
	})
}

// isPure reports whether a call has no effect, and a result that depends on its operands alone.
func (e *editor) isPure(call *ast.CallExpr) bool {
	fn := e.staticCallee(call)
	if fn == nil {
		name := e.builtin(call)
		if name == "append" {
			return isLocal(e.objectOf(call.Args[0]))
		}
		return e.info.Types[call.Fun].IsType() || slices.Contains([]string{"len", "cap", "min", "max"}, name)
	}
	if fn.Pkg() == nil || fn.Signature().Recv() != nil {
		return false
	}
	isKnown := slices.Contains([]string{"strings", "strconv", "path", "unicode", "unicode/utf8", "net/url"}, fn.Pkg().Path()) ||
		strings.HasPrefix(fn.FullName(), "fmt.Sprint")
	if !isKnown {
		return false
	}
	methods := e.effectsOf(call) // of the arguments
	return !methods.unknown && len(methods.removals)+len(methods.syncs) == 0 &&
		!slices.ContainsFunc(methods.assigned, func(x ast.Expr) bool { return !isLocal(e.objectOf(x)) })
}

// startsEmpty reports whether list is declared with no elements in the block of
// the statement at path[i], and next mentioned by that statement. The statements
// after it, up to index last of the block if that is later, must not mention it either.
func (e *editor) startsEmpty(list *types.Var, i, last int) bool {
	block, at := e.statements(i)
	if at < 0 || e.hasGoto() {
		return false
	}
	mentions := func(s ast.Stmt) bool { return e.mentions(s, list) > 0 }
	if last > at && slices.ContainsFunc(block[at+1:last+1], mentions) || slices.ContainsFunc(block[:at], mentions) {
		return false
	}
	if list.Kind() == types.ResultVar {
		return e.isBodyOf(e.path[i+1], list)
	}
	if !slices.ContainsFunc(block[:at], func(s ast.Stmt) bool { return declares(s, list) }) {
		return false
	}
	value, _ := e.firstUse(list).value()
	return e.firstUse(list).isZeroed() || e.isEmptyList(value)
}

// isBodyOf reports whether a block is the body of the function that has a result.
func (e *editor) isBodyOf(block ast.Node, result *types.Var) bool {
	switch fn := e.path[slices.Index(e.path, block)+1].(type) {
	case *ast.FuncDecl:
		return declares(fn.Type, result)
	case *ast.FuncLit:
		return declares(fn.Type, result)
	}
	return false
}

func (e *editor) isEmptyList(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.CompositeLit:
		return len(x.Elts) == 0
	case *ast.CallExpr:
		return e.builtin(x) == "make" && len(x.Args) > 1 && types.ExprString(x.Args[1]) == "0"
	}
	return false
}
