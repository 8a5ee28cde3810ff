package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/keypath"
)

// This file reads a search of a list for an entry's key. What it finds belongs
// to that entry, as table[key] does.

// foundBy returns a guard if one operand of an equality is an outer loop's key, and the
// other a field of the innermost loop's element: g.Name, groups[i].Name.
func (f *frame) foundBy(key, other operand) []guard {
	inner := f.loops[len(f.loops)-1]
	isKey := func(m *mark) bool { return m.isEntry() && m.loop != inner && !m.part.Is(keypath.ID) && isOwn(m.part) }
	if !key.v.marks.any(isKey) {
		key, other = other, key
	}
	var names []ast.Expr
	switch s := inner.node.(type) {
	case *ast.RangeStmt:
		names = []ast.Expr{s.Key, s.Value}
	case *ast.ForStmt:
		names = []ast.Expr{stepped(s.Post)}
	}
	field, ok := ast.Unparen(other.e).(*ast.SelectorExpr)
	if !ok || !key.v.marks.any(isKey) || !slices.ContainsFunc(names, func(name ast.Expr) bool { return mentions(field.X, name) }) {
		return nil
	}
	g := guard{kind: foundByKey, marks: key.v.marks.only(isKey).then(keypath.Call("found"))}
	for _, name := range names {
		if v, ok := f.info.ObjectOf(nameIn(name)).(*types.Var); ok && f.vars[v] != nil {
			g.cells = append(g.cells, f.vars[v])
		}
	}
	return []guard{g}
}

// soughtBy returns the entries that have selected a result, if it is one of the
// objects in a list that the callee is given:
//
//	group := find(groups, key)
func (a *application) soughtBy(result *value) marks {
	isElement := func(l *loc) bool { return l.isInput() && l.step == stepElem }
	if !a.inUnorderedLoop() || !slices.ContainsFunc(result.from, isElement) && !slices.ContainsFunc(result.refs, isElement) ||
		result.marks.any(func(m *mark) bool { return m.take == takeRound }) {
		return nil
	}
	var entries marks
	for _, o := range a.operands {
		if o.typ != nil && isScalar(o.typ) {
			entries = entries.union(o.v.marks.only((*mark).isEntry))
		}
	}
	return entries.indexing(a.stepThrough(a.callee, keypath.Index))
}
