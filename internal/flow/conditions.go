package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// This file reads conditions, and says which guards hold for each outcome.

// test evaluates a condition, and returns the guards for each outcome.
func (f *frame) test(e ast.Expr) (yes, no []guard) {
	f.spend(1)
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			no, yes = f.test(e.X)
			return yes, no
		}
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			return f.comparison(e.Op, f.operand(e.X), f.operand(e.Y), e)
		}
		yes1, no1 := f.test(e.X)
		yes2, no2 := f.test(e.Y)
		if e.Op == token.LAND {
			return both(yes1, append(yes2, interval(e, yes1)...)), either(no1, no2)
		}
		return either(yes1, yes2), both(no1, no2)
	case *ast.CallExpr:
		if list := f.testedForOrder(e); list != nil {
			return []guard{{kind: inOrder, node: list, cells: f.eval(list).targets(), isList: true}}, nil
		} else if f.inUnorderedLoop() {
			return f.predicate(e)
		}
	}
	ms := f.eval(e).marks
	yes, no = f.truth(ms, e)
	return f.narrowed(yes, breadthOfFlag(ast.Unparen(e), ms)), no
}

func both(a, b []guard) []guard {
	all := slices.Concat(a, b)
	return all[:min(len(all), maxGuards)]
}

// truth returns the guards for a boolean about which only its marks are known.
func (f *frame) truth(ms marks, e ast.Expr) (yes, no []guard) {
	for _, l := range f.loops {
		entries := ms.entriesOf(l).surest()
		if len(entries) == 0 {
			continue
		}
		g := guard{kind: onEntry, loop: l, node: e, marks: entries.then(keypath.Truth)}
		switch {
		case ms.has(filling, l) && isLookup(entries):
			g.kind, g.part = unseenEntry, lookedUp(entries)
		case ms.has(running, l):
			g.kind, l.ranking.Opaque = betterEntry, true
		}
		yes = append(yes, g)
		g.absent = true
		no = append(no, g)
	}
	return yes, no
}

// isLookup reports whether an entry has been looked up in something. If not, it
// is itself an element of what the loop fills, as when a list is filtered in place.
func isLookup(entries marks) bool {
	return entries.any(func(m *mark) bool { return m.part.Has(keypath.Index, keypath.Func) })
}

// lookedUp returns the part of an entry that a membership test was given.
func lookedUp(entries marks) keypath.Path {
	if !entries.areOnePart() {
		return keypath.WholeKey // several parts together are likely to be unique
	}
	part := entries[0].part
	if part.Last() == keypath.Truth {
		part = part[:len(part)-1]
	}
	return part.Before(keypath.Index, keypath.Func)
}

// predicate tests a call, which may be a comparison: a.Equal(b), less(a, best).
func (f *frame) predicate(e *ast.CallExpr) (yes, no []guard) {
	c, operands, ok := f.prepare(e)
	if !ok {
		return f.truth(f.eval(e).marks, e)
	}
	results, _ := f.invoke(c, operands, e)
	if len(operands) == 2 {
		switch name := comparator.NameOf(e.Fun); {
		case guess.IsEquality(name):
			return f.relation(token.EQL, operands[0], operands[1], e)
		case model.IsNamed(operands[0].typ, "time", "Time"):
			return f.relation(token.LSS, operands[0], operands[1], e)
		}
		f.noteNesting(c, operands)
		if f.rankBy(c, operands, e) {
			var guards []guard
			for _, l := range f.loops {
				if l.tie != nil && l.tie.Node == e {
					guards = append(guards, guard{kind: betterEntry, loop: l, node: e})
				}
			}
			return guards, guards
		}
	}
	var ms marks
	if len(results) > 0 {
		ms = results[0].marks
	}
	for _, o := range operands { // the result of less(a, b) depends on both
		ms = ms.union(o.v.marks.only(func(m *mark) bool { return m.state == running }))
	}
	yes, no = f.truth(ms, e)
	switch {
	case len(yes) == 0:
		return nil, nil
	case yes[len(yes)-1].loop.meetsLongestFirst(ms):
		return f.narrowed(yes, narrow), no
	}
	if len(operands) == 2 {
		yes = append(yes, f.prefixGuards(c, operands)...)
	}
	return f.narrowed(yes, f.breadthOfCall(c, operands, e)), no
}

// comparison returns the guards for x op y.
func (f *frame) comparison(op token.Token, x, y operand, e ast.Expr) (yes, no []guard) {
	if op == token.EQL || op == token.NEQ {
		f.compareText(x, y, e)
	}
	if comparator.NameOf(y.e) == "nil" && f.isFailure(x) {
		if op == token.NEQ {
			return []guard{{kind: errorSet}}, nil
		}
		return nil, []guard{{kind: errorSet, fallback: true}}
	}
	if f.inUnorderedLoop() {
		if n, ok := f.intValue(y.e); ok && n >= -1 && n <= 1 && (n != 0 || op != token.EQL && op != token.NEQ) {
			x.v = x.v.plus(f.comparedWith(x.e))
		}
		switch yes, no = f.relation(op, x, y, e); op {
		case token.EQL:
			yes = append(yes, f.foundBy(x, y)...)
		case token.NEQ:
			no = append(no, f.foundBy(x, y)...)
		}
	}
	list, holds := f.lengthTest(op, x.e, y.e)
	if holds {
		return append(yes, f.smallGuards(list)...), no
	}
	return yes, append(no, f.smallGuards(list)...)
}

// lengthTest matches len(x) op n and x == nil. It returns x or nil, and the outcome that leaves x at most one element.
func (f *frame) lengthTest(op token.Token, x, y ast.Expr) (list ast.Expr, outcome bool) {
	n, isNumber := f.intValue(y)
	isNil := f.info.Types[y].IsNil() && is[*types.Slice](f.info.TypeOf(x))
	if op == token.LSS || op == token.GEQ {
		n--
	}
	if !isNumber && !isNil || n > 1 {
		return nil, false
	}
	if list = x; !isNil {
		list = f.measured(x, n == 1)
	}
	if list == nil || isScalar(f.info.TypeOf(list)) || !isPath(list) && !sameGetter(list, list) {
		return nil, false
	}
	return list, op == token.EQL || op == token.LSS || op == token.LEQ
}

// smallGuards returns the guards that hold where a list or a map has one element
// at most. So do the lists that grow along with it.
func (f *frame) smallGuards(list ast.Expr) (guards []guard) {
	if list == nil {
		return nil
	}
	lists := []ast.Expr{list}
	if name, ok := list.(*ast.Ident); ok && f.hasOrder {
		lists = append(lists, f.shape().parallelTo(f.info, f.info.Uses[name])...)
	}
	for _, list := range lists {
		g := guard{kind: small, node: list}
		if isPath(list) {
			g.cells = f.eval(list).targets()
		}
		g.isList = is[*types.Slice](f.info.TypeOf(list))
		guards = append(guards, g)
	}
	return guards
}

// testedForOrder returns s for slices.IsSorted(s), sort.StringsAreSorted(s) and the like, or nil.
func (f *frame) testedForOrder(e *ast.CallExpr) ast.Expr {
	if len(e.Args) > 0 && isPath(e.Args[0]) && is[*types.Slice](f.info.TypeOf(e.Args[0])) && f.testsOrder(e, true) {
		return e.Args[0]
	}
	return nil
}

// testsOrder reports whether a call asks if a list is sorted. A function of this
// package does if it makes such a call, or compares neighbours: s[i] < s[i-1].
func (f *frame) testsOrder(e *ast.CallExpr, mayRead bool) (found bool) {
	source := f.sourceOf(typeutil.Callee(f.info, e))
	if source == nil {
		return strings.HasSuffix(strings.TrimSuffix(comparator.NameOf(e.Fun), "Func"), "Sorted")
	}
	ast.Inspect(source.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			found = found || mayRead && f.testsOrder(n, false)
		case *ast.BinaryExpr:
			x, ok1 := n.X.(*ast.IndexExpr)
			y, ok2 := n.Y.(*ast.IndexExpr)
			found = found || ok1 && ok2 && n.Op != token.EQL && n.Op != token.NEQ && sameExpr(x.X, y.X) && (isNext(x.Index, y.Index) || isNext(y.Index, x.Index))
		}
		return mayRead && !found
	})
	return found
}

// measured returns x for len(x), x.Len() and the like, or nil. A variable that is
// compared with 0 may hold the length from before x grew, unless x is a parameter.
func (f *frame) measured(e ast.Expr, withOne bool) ast.Expr {
	if name, ok := e.(*ast.Ident); ok {
		if list := f.shape().lengths[f.info.Uses[name]]; withOne || list != nil && f.isParam(list) {
			return list
		}
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 0 {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if ok && f.info.Selections[method] != nil && guess.IsSize(method.Sel.Name) {
			return method.X
		}
	}
	return lenOf(e)
}

// relation returns the guards that x op y gives each running loop.
func (f *frame) relation(op token.Token, x, y operand, e ast.Expr) (yes, no []guard) {
	for _, l := range f.loops {
		a, b := x, y
		if !a.v.marks.has(entry, l) || op != token.EQL && op != token.NEQ && a.v.marks.has(filling, l) && b.v.marks.has(entry, l) {
			a, b = b, a
		}
		entries, other := a.v.marks.entriesOf(l).surest(), b.v.marks
		all := a.v.marks.union(other)
		isEquality := op == token.EQL || op == token.NEQ
		g := guard{kind: onEntry, loop: l, node: e, marks: entries.then(keypath.Truth)}
		switch {
		case len(entries) == 0:
			bound := y
			if !x.v.marks.has(running, l) {
				bound = x
			}
			if op == token.NEQ || !all.has(running, l) || bound.v.marks.has(running, l) || !f.isCountBound(bound.e) {
				continue // i > 0 and i != total are about a separator
			}
			g.kind = withinLimit
		case isEquality && all.has(filling, l) && !other.has(filling, l) && isLookup(entries) && !isIdentityField(entries[0].part): // groups[x] == nil
			g.kind, g.part = unseenEntry, lookedUp(entries)
		case isEquality && (other.has(running, l) || other.has(filling, l)): // x != previous
			g.kind, g.part, g.tiesBest = unseenEntry, entries[0].part, l.ranking.Compares(entries[0].part)
			if other.has(running, l) && op == token.NEQ { // all must agree with the first
				l.sole |= checked
			}
			if op == token.EQL && !g.tiesBest && !f.isOpen(entries) { // if v == name { name = k }
				yes = append(yes, guard{kind: likelyOneEntry, loop: l, node: e})
			}
		case all.has(running, l) || all.has(filling, l) && !isEquality:
			g.kind = betterEntry
			f.rankByPart(l, a, entries, !a.v.marks.has(running, l) && !a.v.marks.has(filling, l) && !f.areOtherFields(a.e, b.e), e)
		case other.has(entry, l):
			if _, ok := ast.Unparen(x.e).(*ast.IndexExpr); ok && !isEquality {
				g.kind = merging
			}
		case (op == token.GTR || op == token.GEQ) && a.e == x.e && f.isMajority(y.e):
			yes, no = append(yes, guard{kind: likelyOneEntry, loop: l, node: e}), append(no, g)
			continue
		case op == token.EQL:
			yes, no = append(yes, f.match(g, entries[0].part, a, b)...), append(no, g)
			continue
		case op == token.NEQ:
			yes, no = append(yes, g), append(no, f.match(g, entries[0].part, a, b)...)
			continue
		}
		opposite := g
		if g.kind == unseenEntry && comparator.NameOf(b.e) == "nil" {
			g.absent, opposite.absent = op == token.EQL, op == token.NEQ
		}
		yes, no = append(yes, g), append(no, opposite)
	}
	return yes, no
}

// areOtherFields reports whether x and y are different fields of one type. To
// compare next.Start with last.End joins neighbours, and ranks nothing.
func (f *frame) areOtherFields(x, y ast.Expr) bool {
	a, ok1 := ast.Unparen(x).(*ast.SelectorExpr)
	b, ok2 := ast.Unparen(y).(*ast.SelectorExpr)
	return ok1 && ok2 && a.Sel.Name != b.Sel.Name && f.info.Selections[a] != nil && types.Identical(f.info.TypeOf(a.X), f.info.TypeOf(b.X))
}

// isCountBound reports whether a counter that is compared with e is being limited.
func (f *frame) isCountBound(e ast.Expr) bool {
	if c := f.info.Types[e].Value; c != nil {
		n, exact := constant.Int64Val(constant.ToInt(c))
		return exact && n > 1
	}
	// i < len(s)-1 is about a separator too, and best == nil about the first round.
	// A bound that has itself been counted is a total.
	b, isBinary := ast.Unparen(e).(*ast.BinaryExpr)
	name, _ := e.(*ast.Ident)
	return e != nil && !f.shape().positions[f.info.Uses[name]] && model.HasInfo(f.info.TypeOf(e), types.IsInteger) && lenOf(e) == nil && !(isBinary && lenOf(b.X) != nil)
}
