package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow"
)

// sortCollected sorts a slice that starts empty and gets one element in each
// round, once the last round is over.
func sortCollected(pass *analysis.Pass, source ast.Node, flows []flow.Flow) *Fix {
	gather, ok := flows[0].Gather.(*ast.CallExpr)
	if !ok || source == nil || slices.ContainsFunc(flows, func(f flow.Flow) bool { return f.Gather != flows[0].Gather }) {
		return nil
	}
	e := newEditor(pass, gather)
	if e == nil || e.builtin(gather) != "append" || len(gather.Args) != 2 || gather.Ellipsis.IsValid() {
		return nil
	}
	name, isName := gather.Args[0].(*ast.Ident)
	assign, isAssign := e.path[1].(*ast.AssignStmt)
	if !isName || !isAssign || len(assign.Lhs) != 1 || assign.Tok != token.ASSIGN || e.text(assign.Lhs[0]) != name.Name {
		return nil
	}
	list := e.info.Uses[name]
	slice, ok := list.Type().Underlying().(*types.Slice)
	if !ok || !isExact(slice.Elem()) {
		return nil
	}

	// The loop is the statement around the append that stands beside the declaration.
	for i := range e.path {
		block, at := e.statements(i)
		declared := slices.IndexFunc(block[:max(at, 0)], func(s ast.Stmt) bool { return e.declaresEmpty(s, list) })
		if declared < 0 {
			continue
		}
		loop, last := block[at], at
		concurrent := flows[0].Source.Kind == flow.Goroutines
		if concurrent && contains(loop, source) {
			last = at + slices.IndexFunc(block[at:], func(s ast.Stmt) bool { return s != loop && e.waits(s) })
		}
		uses := 0
		for _, s := range block[declared+1 : max(last, at)+1] {
			uses += e.mentions(s, list)
		}
		selectsInLoop := slices.ContainsFunc(flows, func(f flow.Flow) bool {
			if f.How == flow.Deduped && f.Cut == nil { // it is not known where
				return true
			}
			return f.Cut != nil && contains(loop, f.Cut.Node) || f.How == flow.Numbered || contains(loop, f.Sink.Node)
		})
		if last < at || uses != 2 || selectsInLoop || !e.onlyCollects(e.path[:i+1], source, concurrent) {
			return nil
		}
		end := block[last].End()
		e.addLine(end, e.newline(block[last].Pos()), e.sortCall(name.Name, slice.Elem(), end))
		return e.done("sort " + name.Name)
	}
	return nil
}

// declaresEmpty reports whether s declares list with no elements.
func (e *editor) declaresEmpty(s ast.Stmt, list types.Object) bool {
	switch s.(type) {
	case *ast.DeclStmt, *ast.AssignStmt:
	default:
		return false
	}
	if list.Pos() < s.Pos() || s.End() <= list.Pos() {
		return false
	}
	values := e.assigned(list)
	if len(values) == 0 || !contains(s, values[0]) {
		return true
	}
	switch value := values[0].(type) {
	case *ast.CompositeLit:
		return len(value.Elts) == 0
	case *ast.CallExpr:
		return e.builtin(value) == "make" && len(value.Args) > 1 && e.text(value.Args[1]) == "0"
	}
	return false
}

// waits reports whether s starts by waiting for a group of goroutines.
func (e *editor) waits(s ast.Stmt) bool {
	if branch, ok := s.(*ast.IfStmt); ok && branch.Init != nil {
		s = branch.Init
	}
	var x ast.Expr
	switch s := s.(type) {
	case *ast.ExprStmt:
		x = s.X
	case *ast.AssignStmt:
		x = s.Rhs[0]
	}
	call, ok := x.(*ast.CallExpr)
	return ok && comparator.NameOf(call.Fun) == "Wait" && len(call.Args) == 0
}

// onlyCollects reports whether the path from an append out to a statement
// holds one loop, which runs to its end and does nothing else that has an order.
func (e *editor) onlyCollects(path []ast.Node, source ast.Node, concurrent bool) bool {
	loop, loops := path[len(path)-1], 0
	for _, n := range path {
		switch n.(type) {
		case *ast.RangeStmt, *ast.ForStmt:
			loops++
		}
	}
	if concurrent {
		return !holds(loop, func(n ast.Node) bool {
			branch, ok := n.(*ast.BranchStmt)
			return ok && branch.Tok != token.CONTINUE
		})
	}
	if call, ok := loop.(*ast.ExprStmt); ok && call.X == source { // m.Range(func(k, v any) bool { … })
		loops++
	} else if loop != source {
		return false
	}
	return loops == 1 && !holds(loop, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return n != path[1] && n.Tok != token.DEFINE
		case *ast.BranchStmt:
			return n.Tok != token.CONTINUE || n.Label != nil
		case *ast.ReturnStmt:
			return loop == source || len(n.Results) != 1 || e.text(n.Results[0]) != "true"
		case *ast.ExprStmt:
			return n != loop
		case *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
			return true
		}
		return false
	})
}

// listNames are words in the names of functions that return nothing but
// the members of a collection, so that to sort them moves no header or flag.
var listNames = []string{"keys", "values", "names", "members", "list", "slice", "elements", "items"}

// sortResult sorts the slice or the sequence that a call returns.
func sortResult(pass *analysis.Pass, call *ast.CallExpr, isSource bool) *Fix {
	e := newEditor(pass, call)
	if e == nil {
		return nil
	}
	t := e.info.TypeOf(call)
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 0 {
		t = tuple.At(0).Type()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Name() == "Seq" && named.Obj().Pkg().Path() == "iter" {
		return e.sortSequence(call, named.TypeArgs().At(0))
	}
	slice, ok := t.Underlying().(*types.Slice)
	assign, isAssign := e.path[1].(*ast.AssignStmt)
	name := comparator.NameOf(call.Fun)
	isList := slices.ContainsFunc(listNames, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
	if !ok || !isExact(slice.Elem()) || !isAssign || len(assign.Rhs) != 1 || !isSource && !isList {
		return nil
	}
	list, ok := assign.Lhs[0].(*ast.Ident)
	if _, at := e.statements(1); !ok || at < 0 || list.Name == "_" || !types.Identical(e.info.TypeOf(list), t) {
		return nil
	}
	e.addLine(assign.End(), e.newline(assign.Pos()), e.sortCall(list.Name, slice.Elem(), assign.End()))
	return e.done("sort " + list.Name)
}

func (e *editor) sortSequence(call *ast.CallExpr, elem types.Type) *Fix {
	if !isOrdered(elem) || !e.atLeast("go1.23") {
		return nil
	}
	switch parent := e.path[1].(type) {
	case *ast.CallExpr:
		fn := typeutil.StaticCallee(e.info, parent)
		sel, ok := parent.Fun.(*ast.SelectorExpr)
		if fn == nil || fn.FullName() != "slices.Collect" {
			return nil
		} else if ok {
			e.replace(sel.Sel.Pos(), sel.Sel.End(), "Sorted")
		} else {
			e.overwrite(parent.Fun.Pos(), parent.Fun.End(), e.std("slices", "Sorted", parent.Pos()))
		}
		return e.done("use slices.Sorted")
	case *ast.RangeStmt:
		// The sequence is now read to its end before the first round.
		if parent.Key == nil || e.mayChangeSource(parent.Body, call) {
			return nil
		}
		e.insert(parent.Key.Pos(), "_, ")
		e.insert(call.Pos(), e.std("slices", "Sorted", parent.Pos())+"(")
		e.insert(call.End(), ")")
		return e.done("range over the sorted sequence")
	}
	return nil
}

// mayChangeSource reports whether body may change what an iterator reads.
func (e *editor) mayChangeSource(body ast.Node, call *ast.CallExpr) bool {
	if len(call.Args) == 1 && mapOf(e.info.TypeOf(call.Args[0])) != nil {
		return e.mayChangeMap(body, call.Args[0], nil)
	}
	return holds(call, func(n ast.Node) bool {
		name, _ := n.(*ast.Ident)
		v, ok := e.info.Uses[name].(*types.Var)
		return ok && e.mentions(body, v) > 0
	})
}
