package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// This file says whether a loop that keeps one entry has a choice.

// hasChoice reports whether several entries may be kept on this path, and differ.
func (f *frame) hasChoice(l *loop) bool {
	return !l.vouched && f.guard(likelyOneEntry, l) == nil && !(l.overTable && f.guard(onEntry, l) != nil)
}

// isSample reports whether a loop leaves with the first value that it meets in a
// map that is not open. Any will do to get at what they have in common:
//
//	for _, records := range node.byType { return records[0].Name }
func (f *frame) isSample(m *mark, start *memory) bool {
	return m.loop.overMap && m.tie == nil && !strings.HasPrefix(m.part, partKey) && f.mem.guards == start.guards && !f.isOpen(marks{m})
}

// asksForOne reports whether e is a call that is given a list of one, and so gives one: load([]string{path}).
func (f *frame) asksForOne(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		list := literalIn(arg)
		return list != nil && len(list.Elts) == 1 && is[*types.Slice](f.info.TypeOf(list))
	})
}

// isCheckedForOne reports whether the code tests that there is one entry in
// what a loop ranges over, or in what it counts or collects.
func (f *frame) isCheckedForOne(s *ast.RangeStmt) (checked bool) {
	if field, ok := behindGetter(s.X).(*ast.SelectorExpr); ok && f.soleFields[f.info.Uses[field.Sel]] {
		return true
	}
	tested := f.fn.shape(f.info).testedForOne
	if len(tested) == 0 {
		return false
	}
	ast.Inspect(s.Body, func(n ast.Node) bool {
		f.spend(1)
		var count ast.Expr
		switch n := n.(type) {
		case *ast.IncDecStmt:
			count = n.X
		case *ast.AssignStmt:
			count = addedTo(n)
		}
		checked = checked || count != nil && tested[f.info.Uses[nameIn(count)]] > s.End()
		return !checked
	})
	return checked
}

// unwraps reports whether a loop takes an entry, with no test, from a map that
// was in an interface. That is how a decoded object with one key is read.
func (f *frame) unwraps(s *ast.RangeStmt) bool {
	name, _ := s.X.(*ast.Ident)
	return f.fn.shape(f.info).asserted[f.info.Uses[name]] && !slices.ContainsFunc(s.Body.List, func(s ast.Stmt) bool {
		switch s.(type) {
		case *ast.AssignStmt, *ast.BranchStmt, *ast.ReturnStmt:
			return false
		}
		return true
	})
}

// testsForOne returns x for x == 1, x != 1, x > 1, and the same tests of len(x), or nil.
func testsForOne(e *ast.BinaryExpr) *ast.Ident {
	if e.Op != token.EQL && e.Op != token.NEQ && e.Op != token.GTR || !sameExpr(e.Y, one) {
		return nil
	}
	if list := lenOf(e.X); list != nil {
		return nameIn(behindGetter(list))
	}
	return nameIn(e.X)
}

// behindGetter returns x for x.Items(), and any other expression as it is.
func behindGetter(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 0 {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			return method.X
		}
	}
	return ast.Unparen(e)
}

var one = &ast.BasicLit{Value: "1"}

// noteSoleField records the field that a statement allows only one entry:
//
//	if len(c.Backends) > 1 { return errors.New("…") }
func (e *engine) noteSoleField(s *ast.IfStmt) {
	test, ok := s.Cond.(*ast.BinaryExpr)
	if !ok || test.Op == token.EQL || testsForOne(test) == nil || len(s.Body.List) == 0 {
		return
	}
	exit, _ := s.Body.List[len(s.Body.List)-1].(*ast.ReturnStmt)
	if exit != nil && len(exit.Results) > 0 && isError(e.info.TypeOf(exit.Results[len(exit.Results)-1])) {
		e.soleFields[e.info.Uses[testsForOne(test)]] = true
	}
}

func (f *frame) isTable(x ast.Expr) bool {
	isFilled := func(e ast.Expr) bool {
		lit, ok := ast.Unparen(e).(*ast.CompositeLit)
		return ok && len(lit.Elts) > 0
	}
	v, _ := f.info.Uses[nameIn(x)].(*types.Var)
	init := f.initializers[v]
	return isFilled(x) || init != nil && slices.ContainsFunc(init.node.(*ast.ValueSpec).Values, isFilled)
}
