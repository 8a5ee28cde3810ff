package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A collector is a loop that does nothing but append at most one element in
// each round to a list that starts empty. The elements can come in any order,
// so the sorted list is one that the loop could have made.
type collector struct {
	list *types.Var
	elem types.Type
	add  *ast.AssignStmt
}

// sortCollected sorts the list of a collector, once its last round is over.
// The source is a range statement, or a call such as that of sync.Map's Range.
func sortCollected(pass *analysis.Pass, source ast.Node) Fix {
	e := newEditor(pass, source)
	if e == nil {
		return refusal(notEditable)
	}
	at := 0
	if _, isCall := source.(*ast.CallExpr); isCall {
		at = 1
	}
	c, ok := e.collectorAt(at)
	if !ok || !isExact(c.elem) {
		return refusal("a sort afterwards could part what belongs together, so collect the entries, sort them by key, and then use them")
	}
	return e.sortAfter(e.path[at], c)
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
	return literal.Body.List[:last], ok && len(end.Results) == 1 && e.text(end.Results[0]) == "true"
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
			c = collector{list, slice.Elem(), add}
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
	return isKnown && !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { // which might have methods that run
		t := e.info.TypeOf(arg)
		if slice, ok := types.Unalias(t).(*types.Slice); ok {
			t = slice.Elem()
		}
		_, isBasic := types.Unalias(t).(*types.Basic)
		return !isBasic
	})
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
	for u := range e.usesOf(list) {
		if u.x.Pos() == list.Pos() {
			value, _ := u.value()
			return u.isZeroed() || e.isEmptyList(value)
		}
	}
	return false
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
		return e.builtin(x) == "make" && len(x.Args) > 1 && e.text(x.Args[1]) == "0"
	}
	return false
}
