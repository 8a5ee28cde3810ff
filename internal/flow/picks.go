package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// This file says whether a loop that keeps one entry has a choice.

// A sole is a set of reasons why the entry that a loop keeps is no choice.
type sole uint8

const (
	soleMatch sole = 1 << iota // one entry passes the loop's tests
	soleEntry                  // the one that is kept with no test is the one that is meant
	checked                    // the code checks that there is one, or that all agree
	drained                    // the loop is run again until it has taken them all
)

// soleIn returns the reasons that the syntax of a loop gives.
func (f *frame) soleIn(s *ast.RangeStmt, order marks) (reasons sole) {
	isMap := is[*types.Map](f.info.TypeOf(s.X))
	if isMap && f.isTable(s.X) {
		reasons |= soleMatch
	}
	if isMap && !order.any(f.isAtHand) && !(leavesLoop(s.Body) && f.isParamField(s.X)) || f.isSearch(s, order) {
		reasons |= soleEntry
	}
	if f.isCheckedForOne(s) || f.rejectsASecond(s) || f.isFilledFromOne(s.X) {
		reasons |= checked
	}
	if isMap && f.isWorkList(s.X) {
		reasons |= drained
	}
	return reasons
}

func (f *frame) isParamField(x ast.Expr) bool {
	field, ok := x.(*ast.SelectorExpr)
	return ok && f.isParam(field.X)
}

// hasChoice reports whether several entries may be kept on this path, and differ.
func (f *frame) hasChoice(l *loop) bool {
	reason := soleEntry
	if f.guard(onEntry, l) != nil {
		reason = soleMatch
	}
	return l.sole&(reason|checked) == 0 && f.guard(likelyOneEntry, l) == nil
}

// isSample reports whether a loop keeps any value of a map to get at what they
// have in common. That takes two of three signs: it leaves with the first that it
// meets, the map is not open, and it keeps a field that does not tell values apart.
//
//	for _, records := range node.byType { return records[0].Name }
func (f *frame) isSample(m *mark, isFirst bool) bool {
	if !m.loop.overMap || m.tie != nil || strings.HasPrefix(m.part, partKey) {
		return false
	}
	isCommon := strings.HasPrefix(m.part, partID+".") && !isLikelyUnique(m.part)
	if f.isOpen(marks{m}) {
		return isFirst && isCommon
	}
	return isFirst || isCommon
}

// isOwnPick reports whether a method has itself picked a value from its receiver's
// map. To report that it returns it takes two guesses: that there was a choice, and
// that the result is output. A caller that does write it is told.
func (f *frame) isOwnPick(m *mark) bool {
	return m.isChoice() && m.how == Picked && m.call == nil && f.isOfReceiver(m.src)
}

// isHeaderRow reports whether s[0].F is a list or a map that the function also reads in each
// element of s. The first row of a table is then asked for the columns that all have.
func (f *frame) isHeaderRow(first *ast.IndexExpr) bool {
	shape := f.fn.shape(f.info)
	field := shape.columns[first]
	return field != nil && slices.ContainsFunc(shape.ranges, func(s *ast.RangeStmt) bool {
		return sameExpr(s.X, first.X) && s.Value != nil && f.hasInBody(s, &ast.SelectorExpr{X: s.Value, Sel: field})
	})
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
func (f *frame) isCheckedForOne(s *ast.RangeStmt) (isChecked bool) {
	if _, isGroup := s.X.(*ast.IndexExpr); !isGroup && f.soleMaps[f.info.Uses[nameIn(s.X)]] {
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
		isChecked = isChecked || count != nil && tested[f.info.Uses[nameIn(count)]] > s.End()
		return !isChecked
	})
	return isChecked
}

// isFilledFromOne reports whether a loop over a list that is known to have one element at most has worked on x.
func (f *frame) isFilledFromOne(x ast.Expr) bool {
	return f.latestGuard(small, func(g *guard) bool {
		list, _ := g.node.(ast.Expr)
		return slices.ContainsFunc(f.searchShape().ranges, func(s *ast.RangeStmt) bool {
			return s.End() < x.Pos() && sameExpr(s.X, list) && f.hasInBody(s, x)
		})
	}) != nil
}

func (f *frame) hasInBody(s *ast.RangeStmt, x ast.Expr) bool {
	f.spend(int(s.End()-s.Pos()) / 16)
	return mentions(s.Body, x)
}

// rejectsASecond reports whether a loop fails if it has kept an entry already:
//
//	if root != nil { return errors.New("two roots") }
func (f *frame) rejectsASecond(s *ast.RangeStmt) (rejects bool) {
	var tested []*ast.Ident
	ast.Inspect(s.Body, func(n ast.Node) bool {
		f.spend(1)
		switch n := n.(type) {
		case *ast.RangeStmt: // is asked in its turn
			return false
		case *ast.IfStmt:
			if name := f.askedIfSet(n.Cond); name != nil && f.endsInError(n.Body) && f.info.Uses[name].Pos() < s.Pos() {
				tested = append(tested, name)
			}
		case *ast.AssignStmt:
			rejects = rejects || slices.ContainsFunc(tested, func(name *ast.Ident) bool {
				return slices.ContainsFunc(n.Lhs, func(lhs ast.Expr) bool { return sameExpr(name, lhs) })
			})
		}
		return !rejects && len(tested) < maxGuards
	})
	return rejects
}

// isSearch matches a loop that keeps each entry first and then leaves if it is the
// one. What the test says is not known where it is kept. In an open map, that is a
// search only if the loop's own variables keep it:
//
//	for name, code = range codes { if code == want { break } }
func (f *frame) isSearch(s *ast.RangeStmt, order marks) bool {
	test, ok := lastOf(s.Body).(*ast.IfStmt)
	return ok && leavesLoop(test.Body) && (s.Tok == token.ASSIGN && len(s.Body.List) == 1 || !f.isOpen(order) && !f.endsInError(test.Body))
}

// isWorkList reports whether the running loop goes on for as long as x has entries:
//
//	for len(todo) > 0 { for k := range todo { delete(todo, k); …; break } }
func (f *frame) isWorkList(x ast.Expr) bool {
	if len(f.loops) == 0 {
		return false
	}
	outer, ok := f.loops[len(f.loops)-1].node.(*ast.ForStmt)
	if !ok {
		return false
	}
	test, ok := outer.Cond.(*ast.BinaryExpr)
	return ok && sameExpr(x, lenOf(test.X)) && f.isZero(test.Y)
}

// askedIfSet returns the variable x for x, x != nil and x != "", or nil. An error is not such a variable.
func (f *frame) askedIfSet(cond ast.Expr) *ast.Ident {
	if b, ok := cond.(*ast.BinaryExpr); ok && b.Op == token.NEQ && (f.isZero(b.Y) || f.info.Types[b.Y].IsNil()) {
		cond = b.X
	}
	name, _ := cond.(*ast.Ident)
	if v, ok := f.info.Uses[name].(*types.Var); ok && !isError(v.Type()) {
		return name
	}
	return nil
}

// endsInError reports whether a block ends by returning an error.
func (e *engine) endsInError(body *ast.BlockStmt) bool {
	exit, _ := lastOf(body).(*ast.ReturnStmt)
	return exit != nil && len(exit.Results) > 0 && isError(e.info.TypeOf(exit.Results[len(exit.Results)-1]))
}

// testsForOne returns x for x == 1, x != 1, x > 1, and the same tests of len(x), or nil.
func testsForOne(e *ast.BinaryExpr) *ast.Ident {
	if e.Op != token.EQL && e.Op != token.NEQ && e.Op != token.GTR || !sameExpr(e.Y, one) {
		return nil
	}
	if list := lenOf(e.X); list != nil {
		return nameIn(list)
	}
	return nameIn(e.X)
}

// noteSoleMap records the variable or the field that is allowed only one entry by a test that fails the function:
//
//	if len(c.Backends) > 1 && c.Default == "" { return errors.New("…") }
func (e *engine) noteSoleMap(cond ast.Expr) {
	switch test, ok := cond.(*ast.BinaryExpr); {
	case !ok || test.Op == token.EQL:
	case test.Op == token.LAND || test.Op == token.LOR:
		e.noteSoleMap(test.X)
		e.noteSoleMap(test.Y)
	case testsForOne(test) != nil:
		e.soleMaps[e.info.Uses[testsForOne(test)]] = true
	}
}

// isTable reports whether x is written out, in place or at package level, or is
// another package's variable. Its author has seen to it that one entry matches.
func (f *frame) isTable(x ast.Expr) bool {
	if v, ok := f.info.Uses[nameIn(x)].(*types.Var); ok && v.Kind() == types.PackageVar && v.Pkg() != f.pkg {
		return true
	}
	init := f.initialValue(x)
	if call, ok := init.(*ast.CallExpr); ok { // newSet("a", "b")
		return f.hasConstant(call.Args) && !f.info.Types[call.Fun].IsBuiltin()
	}
	lit, ok := cmp.Or(init, ast.Unparen(x)).(*ast.CompositeLit)
	return ok && len(lit.Elts) > 0
}
