package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/syntax"
)

// This file reads conditions, and says which guards hold for each outcome.

func Both(a, b []heap.Guard) []heap.Guard {
	all := slices.Concat(a, b)
	if i := slices.IndexFunc(a, func(g heap.Guard) bool { return g.Kind == heap.PrefixEntry }); i >= 0 {
		// A test of where the prefix ends does not keep "a" and "a/b" from both matching.
		all = slices.DeleteFunc(all, func(g heap.Guard) bool {
			return g.Kind == heap.LikelyOneEntry && g.Loop == a[i].Loop && g.Marks.Any(func(m *heap.Mark) bool { return slices.Contains(m.Part, keypath.Length) })
		})
	}
	return all[:min(len(all), MaxGuards)]
}

// Truth returns the guards for a boolean about which only its marks are known.
func (r *Rules) Truth(ms heap.Marks, e ast.Expr) (yes, no []heap.Guard) {
	for _, l := range r.Loops {
		entries := ms.EntriesOf(l).Surest()
		if len(entries) == 0 {
			continue
		}
		g := heap.Guard{Kind: heap.OnEntry, Loop: l, Node: e, Marks: entries.Then(keypath.Truth)}
		switch {
		case ms.Has(heap.Filling, l) && isLookup(entries):
			g.Kind, g.Part = heap.UnseenEntry, lookedUp(entries)
		case ms.Has(heap.Running, l):
			g.Kind, l.Ranking.Opaque = heap.BetterEntry, true
		}
		yes = append(yes, g)
		g.Absent = true
		no = append(no, g)
	}
	return yes, no
}

// isLookup reports whether an entry has been looked up in something. If not, it
// is itself an element of what the loop fills, as when a list is filtered in place.
func isLookup(entries heap.Marks) bool {
	return entries.Any(func(m *heap.Mark) bool { return m.Part.Has(keypath.Index, keypath.Func) })
}

// lookedUp returns the part of an entry that a membership test was given.
func lookedUp(entries heap.Marks) keypath.Path {
	if !entries.AreOnePart() {
		return keypath.WholeKey // several parts together are likely to be unique
	}
	part := entries[0].Part
	if part.Last() == keypath.Truth {
		part = part[:len(part)-1]
	}
	return part.Before(keypath.Index, keypath.Func)
}

// SmallGuards returns the guards that hold where a list or a map has one element
// at most. So do the lists that grow along with it.
func (r *Rules) SmallGuards(list ast.Expr) (guards []heap.Guard) {
	if list == nil {
		return nil
	}
	lists := []ast.Expr{list}
	if name, ok := list.(*ast.Ident); ok && r.HasOrder {
		lists = append(lists, r.Shape().ParallelTo(r.Info, r.Info.Uses[name])...)
	}
	for _, list := range lists {
		g := heap.Guard{Kind: heap.Small, Node: list}
		if syntax.IsPath(list) {
			g.Cells = r.Interpreter.Eval(list).Targets()
		}
		g.IsList = syntax.Is[*types.Slice](r.Info.TypeOf(list))
		guards = append(guards, g)
	}
	return guards
}

// TestedForOrder returns s for slices.IsSorted(s), sort.StringsAreSorted(s) and the like, or nil.
func (r *Rules) TestedForOrder(e *ast.CallExpr) ast.Expr {
	if len(e.Args) > 0 && syntax.IsPath(e.Args[0]) && syntax.Is[*types.Slice](r.Info.TypeOf(e.Args[0])) && r.testsOrder(e, true) {
		return e.Args[0]
	}
	return nil
}

// testsOrder reports whether a call asks if a list is sorted. A function of this
// package does if it makes such a call, or compares neighbours: s[i] < s[i-1].
func (r *Rules) testsOrder(e *ast.CallExpr, mayRead bool) (found bool) {
	source := r.SourceOf(typeutil.Callee(r.Info, e))
	if source == nil {
		return strings.HasSuffix(strings.TrimSuffix(comparator.NameOf(e.Fun), "Func"), "Sorted")
	}
	ast.Inspect(source.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			found = found || mayRead && r.testsOrder(n, false)
		case *ast.BinaryExpr:
			x, ok1 := n.X.(*ast.IndexExpr)
			y, ok2 := n.Y.(*ast.IndexExpr)
			found = found || ok1 && ok2 && n.Op != token.EQL && n.Op != token.NEQ && syntax.SameExpr(x.X, y.X) && (syntax.IsNext(x.Index, y.Index) || syntax.IsNext(y.Index, x.Index))
		}
		return mayRead && !found
	})
	return found
}

// Relation returns the guards that x op y gives each running loop.
func (r *Rules) Relation(op token.Token, x, y heap.Operand, e ast.Expr) (yes, no []heap.Guard) {
	for _, l := range r.Loops {
		a, b := x, y
		if !a.V.Marks.Has(heap.Entry, l) || op != token.EQL && op != token.NEQ && a.V.Marks.Has(heap.Filling, l) && b.V.Marks.Has(heap.Entry, l) {
			a, b = b, a
		}
		entries, other := a.V.Marks.EntriesOf(l).Surest(), b.V.Marks
		all := a.V.Marks.Union(other)
		isEquality := op == token.EQL || op == token.NEQ
		g := heap.Guard{Kind: heap.OnEntry, Loop: l, Node: e, Marks: entries.Then(keypath.Truth)}
		switch {
		case len(entries) == 0:
			bound := y
			if !x.V.Marks.Has(heap.Running, l) {
				bound = x
			}
			if op == token.NEQ || !all.Has(heap.Running, l) || bound.V.Marks.Has(heap.Running, l) || !r.IsCountBound(bound.E) {
				continue // i > 0 and i != total are about a separator
			}
			g.Kind = heap.WithinLimit
		case isEquality && all.Has(heap.Filling, l) && !other.Has(heap.Filling, l) && isLookup(entries) && !heap.IsIdentityField(entries[0].Part): // groups[x] == nil
			g.Kind, g.Part = heap.UnseenEntry, lookedUp(entries)
		case isEquality && (other.Has(heap.Running, l) || other.Has(heap.Filling, l)): // x != previous
			g.Kind, g.Part, g.TiesBest = heap.UnseenEntry, entries[0].Part, l.Ranking.Compares(entries[0].Part)
			if other.Has(heap.Running, l) && op == token.NEQ { // all must agree with the first
				l.Sole |= heap.Checked
			}
			if op == token.EQL && !g.TiesBest && !r.isOpen(entries) { // if v == name { name = k }
				yes = append(yes, heap.Guard{Kind: heap.LikelyOneEntry, Loop: l, Node: e})
			}
		case all.Has(heap.Running, l) || all.Has(heap.Filling, l) && !isEquality:
			g.Kind = heap.BetterEntry
			r.rankByPart(l, a, entries, !a.V.Marks.Has(heap.Running, l) && !a.V.Marks.Has(heap.Filling, l) && !r.areOtherFields(a.E, b.E), e)
		case other.Has(heap.Entry, l):
			if _, ok := ast.Unparen(x.E).(*ast.IndexExpr); ok && !isEquality {
				g.Kind = heap.Merging
			}
		case (op == token.GTR || op == token.GEQ) && a.E == x.E && r.isMajority(y.E):
			yes, no = append(yes, heap.Guard{Kind: heap.LikelyOneEntry, Loop: l, Node: e}), append(no, g)
			continue
		case op == token.EQL:
			yes, no = append(yes, r.match(g, entries[0].Part, a, b)...), append(no, g)
			continue
		case op == token.NEQ:
			yes, no = append(yes, g), append(no, r.match(g, entries[0].Part, a, b)...)
			continue
		}
		opposite := g
		if g.Kind == heap.UnseenEntry && comparator.NameOf(b.E) == "nil" {
			g.Absent, opposite.Absent = op == token.EQL, op == token.NEQ
		}
		yes, no = append(yes, g), append(no, opposite)
	}
	return yes, no
}

// areOtherFields reports whether x and y are different fields of one type. To
// compare next.Start with last.End joins neighbours, and ranks nothing.
func (r *Rules) areOtherFields(x, y ast.Expr) bool {
	a, ok1 := ast.Unparen(x).(*ast.SelectorExpr)
	b, ok2 := ast.Unparen(y).(*ast.SelectorExpr)
	return ok1 && ok2 && a.Sel.Name != b.Sel.Name && r.Info.Selections[a] != nil && types.Identical(r.Info.TypeOf(a.X), r.Info.TypeOf(b.X))
}
