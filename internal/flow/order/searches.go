package order

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/syntax"
)

// This file reads a search of a list for an entry's key. What it finds belongs
// to that entry, as table[key] does.

// FoundBy returns a guard if one operand of an equality is an outer loop's key, and the
// other a field of the innermost loop's element: g.Name, groups[i].Name.
func (r *Rules) FoundBy(key, other heap.Operand) []heap.Guard {
	inner := r.Loops[len(r.Loops)-1]
	isKey := func(m *heap.Mark) bool {
		return m.IsEntry() && m.Loop != inner && !m.Part.Is(keypath.ID) && heap.IsOwn(m.Part)
	}
	if !key.V.Marks.Any(isKey) {
		key, other = other, key
	}
	var names []ast.Expr
	switch s := inner.Node.(type) {
	case *ast.RangeStmt:
		names = []ast.Expr{s.Key, s.Value}
	case *ast.ForStmt:
		names = []ast.Expr{syntax.Stepped(s.Post)}
	}
	field, ok := ast.Unparen(other.E).(*ast.SelectorExpr)
	if !ok || !key.V.Marks.Any(isKey) || !slices.ContainsFunc(names, func(name ast.Expr) bool { return syntax.Mentions(field.X, name) }) {
		return nil
	}
	g := heap.Guard{Kind: heap.FoundByKey, Marks: key.V.Marks.Only(isKey).Then(keypath.Call("found"))}
	for _, name := range names {
		if v, ok := r.Info.ObjectOf(syntax.NameIn(name)).(*types.Var); ok && r.Vars[v] != nil {
			g.Cells = append(g.Cells, r.Vars[v])
		}
	}
	return []heap.Guard{g}
}
