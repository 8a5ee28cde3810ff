package order

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// MaxGuards bounds the conditions that are looked at; the latest count.
const MaxGuards = 32

// LatestGuard returns the latest guard of a kind that passes a test, or nil.
func (r *Rules) LatestGuard(kind heap.GuardKind, test func(*heap.Guard) bool) *heap.Guard {
	for g, n := r.Mem.Guards, 0; g != nil && n < MaxGuards; g, n = g.Next, n+1 {
		if g.Kind == kind && test(g) {
			return g
		}
	}
	return nil
}

// Guard returns the latest guard of a kind that holds for l, or nil.
// What looks like a lookup is only a filter if a test for two names follows it.
func (r *Rules) Guard(kind heap.GuardKind, l *heap.Loop) *heap.Guard {
	found := r.LatestGuard(kind, func(g *heap.Guard) bool { return g.Loop == l })
	if found != nil && kind == heap.LikelyOneEntry && r.LatestGuard(heap.OnEntry, func(g *heap.Guard) bool { return g.IsRival && g.Loop == l && g.Depth > found.Depth }) != nil {
		return nil
	}
	return found
}

func (r *Rules) IsSmall(cells []*heap.Loc) bool {
	return len(cells) > 0 && r.LatestGuard(heap.Small, func(g *heap.Guard) bool { return slices.Contains(g.Cells, cells[0]) }) != nil
}

// OnlyOne reports whether one round of l at most gets here, and whether that is a guess.
func (r *Rules) OnlyOne(l *heap.Loop) (why leak.Doubt, ok bool) {
	g := r.Guard(heap.OneEntry, l)
	if g == nil {
		return leak.Doubt{}, false
	}
	if r.LatestGuard(heap.OneEntry, func(g *heap.Guard) bool { return g.Loop == l && g.Guess.IsFact() }) != nil {
		return leak.Doubt{}, true
	}
	return g.Guess, true
}

// isSmallResult reports whether e calls a getter whose result has been seen to have one element at most.
func (r *Rules) isSmallResult(e ast.Expr) bool {
	return syntax.SameGetter(e, e) && r.LatestGuard(heap.Small, func(g *heap.Guard) bool {
		list, ok := g.Node.(ast.Expr)
		return ok && syntax.SameGetter(list, e)
	}) != nil
}

// IsOfSmall reports whether a call lists a collection that has one element at
// most: its only operand is one whose length has been tested.
func (r *Rules) IsOfSmall(operands []heap.Operand) bool {
	return len(operands) == 1 && r.LatestGuard(heap.Small, func(g *heap.Guard) bool {
		list, ok := g.Node.(ast.Expr)
		return ok && (syntax.SameExpr(list, operands[0].E) || syntax.SameGetter(list, operands[0].E))
	}) != nil
}

// Assume adds guards to the path. If the path goes on to leave the loop, a
// match that is likely to be the only one is the only one that is acted on.
func (r *Rules) Assume(guards []heap.Guard, leaves bool) {
	for _, g := range guards {
		if g.Kind == heap.FoundByKey {
			for _, v := range g.Cells {
				r.Put(v, r.Get(v).Plus(g.Marks))
			}
			continue
		}
		if g.Kind == heap.LikelyOneEntry && leaves && g.Loop == r.Loops[len(r.Loops)-1] {
			g.Kind, g.Guess = heap.OneEntry, leak.Doubt{Reason: guess.OneMatch, At: g.Node}
		}
		if g.Kind == heap.Small || g.Kind == heap.InOrder {
			r.dropOrder(g)
		}
		g.Tick, g.Next = r.Tick, r.Mem.Guards
		if g.Next != nil {
			g.Depth = g.Next.Depth + 1
		}
		r.Mem.Guards = &g
	}
}

// dropOrder cures a list that a guard shows to have no order to lose. Its variable
// gets a copy, which stays cured when this path meets others that have not sorted the list:
//
//	if len(s) < 2 { return s }
//	return slices.Sorted(slices.Values(s))
func (r *Rules) dropOrder(g heap.Guard) {
	cured := false
	for _, cell := range g.Cells {
		if content := r.Get(cell); content.Marks.Any((*heap.Mark).IsOrder) || cell.IsInput() && g.IsList {
			content = content.WithMarks(content.Marks.Only(func(m *heap.Mark) bool { return m.How != leak.Deduped || m.Tie != nil })) // all were alike
			r.Put(cell, r.Reorder(content, nil))
			cured = true
		}
	}
	if name, ok := g.Node.(*ast.Ident); ok && cured && g.IsList {
		if v, ok := r.Info.Uses[name].(*types.Var); ok && v.Parent() != r.Pkg.Scope() {
			header := r.Get(r.Variable(v))
			r.Put(r.Variable(v), r.Sibling(header, r.Contents(header)))
		}
	}
}

// LastMatches returns the guards of a path that goes on to return, and so leaves
// the outer loops too: their likely matches are the only ones that are acted on.
func (r *Rules) LastMatches() []heap.Guard {
	var guards []heap.Guard
	for _, l := range r.Loops {
		if g := r.Guard(heap.LikelyOneEntry, l); g != nil && l.Unordered && l.Start > r.Act.Start {
			guards = append(guards, heap.Guard{Kind: heap.OneEntry, Loop: l, Guess: leak.Doubt{Reason: guess.OneMatch, At: g.Node}})
		}
	}
	return guards
}

func Without(guards []heap.Guard, kind heap.GuardKind) []heap.Guard {
	return slices.DeleteFunc(slices.Clone(guards), func(g heap.Guard) bool { return g.Kind == kind })
}

// Either returns the guards that hold where those of a or those of b do.
func Either(a, b []heap.Guard) []heap.Guard {
	isMatch := func(g heap.Guard) bool { return g.Kind == heap.OneEntry || g.Kind == heap.LikelyOneEntry }
	var out []heap.Guard
	for _, g := range slices.Concat(a, b) {
		switch same := func(o heap.Guard) bool { return isMatch(o) && o.Loop == g.Loop }; {
		case len(out) >= MaxGuards:
		case isMatch(g) && areRivals(a, b, g.Loop):
			out = append(out, heap.Guard{Kind: heap.OnEntry, Loop: g.Loop, Node: g.Node, Marks: g.Marks, IsRival: true})
		case isMatch(g) && slices.ContainsFunc(a, same) && slices.ContainsFunc(b, same):
			if !slices.ContainsFunc(out, same) {
				isSpelling := func(o heap.Guard) bool { return o.Loop == g.Loop && (o.Kind == heap.OneEntry || o.Aliases) }
				aliases := slices.ContainsFunc(a, isSpelling) && slices.ContainsFunc(b, isSpelling)
				out = append(out, heap.Guard{Kind: heap.LikelyOneEntry, Loop: g.Loop, Node: g.Node, Marks: g.Marks, Aliases: aliases})
			}
		case g.Kind == heap.Small:
			if slices.ContainsFunc(a, isSmallGuard) && slices.ContainsFunc(b, isSmallGuard) {
				out = append(out, g)
			}
		case slices.Contains([]heap.GuardKind{heap.OnEntry, heap.UnseenEntry, heap.BetterEntry, heap.Merging}, g.Kind):
			g.Absent = false
			out = append(out, g)
		}
	}
	return out
}

// areRivals reports whether two tests look for one part of an entry under two names that are computed. Each may find an entry:
//
//	if f.Name == name || f.Name == "Marshal"+name { return f }
func areRivals(a, b []heap.Guard, l *heap.Loop) bool {
	return slices.ContainsFunc(a, func(x heap.Guard) bool {
		return x.Loop == l && x.Part != nil && x.Kind != heap.UnseenEntry && slices.ContainsFunc(b, func(y heap.Guard) bool {
			return y.Loop == l && y.Kind == x.Kind && y.Part.Equal(x.Part)
		})
	})
}

func isSmallGuard(g heap.Guard) bool { return g.Kind == heap.Small }

func (r *Rules) InUnorderedLoop() bool {
	return slices.ContainsFunc(r.Loops, func(l *heap.Loop) bool { return l.Unordered })
}

// ReachedLimit returns the latest guard if it says that the innermost loop has reached a count or a budget.
func (r *Rules) ReachedLimit() *heap.Guard {
	g := r.Mem.Guards
	for g != nil && g.Kind == heap.Small {
		g = g.Next
	}
	if g != nil && (g.Kind == heap.WithinLimit || g.Kind == heap.BetterEntry) && len(r.Loops) > 0 && g.Loop == r.Loops[len(r.Loops)-1] {
		return g
	}
	return nil
}

// isSmallExpr reports whether the map that e names has one entry at most.
func (r *Rules) isSmallExpr(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	if !ok {
		return false
	}
	obj, _ := r.Info.Uses[name].(*types.Var)
	return r.Vars[obj] != nil && r.IsSmall(r.Mem.Get(r.Vars[obj]).Targets())
}
