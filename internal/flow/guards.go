package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// A guard is a condition that holds on a path.
type guard struct {
	kind      guardKind
	loop      *loop
	node      ast.Node
	part      keypath.Path    // unseenEntry: what is looked up
	absent    bool            // unseenEntry: it is known not to have been seen
	fallback  bool            // errorSet: the path goes on after err == nil has failed
	tiesBest  bool            // unseenEntry: v == most, after v > most
	isList    bool            // small, inOrder: it is a slice
	aliases   bool            // likelyOneEntry: case "url", "urls"
	marks     marks           // onEntry, foundByKey
	cells     []*loc          // small, inOrder: the list; foundByKey: the inner loop's variables
	verbosity guess.Verbosity // verbose
	guess     Doubt           // oneEntry: why it is only likely
	tick      int32

	next  *guard
	depth int
}

type guardKind uint8

const (
	onEntry        guardKind = iota // any test of the entry
	oneEntry                        // k == x: at most one round gets here
	likelyOneEntry                  // v.Name == x
	foundByKey                      // groups[i].Name == k: the key has selected i
	prefixEntry                     // HasPrefix(path, k)
	unseenEntry                     // !seen[x]
	betterEntry                     // count > most
	withinLimit                     // len(out) < n
	merging                         // a[i] < b[j]: a merge of sorted lists
	small                           // len(m) <= 1
	inOrder                         // slices.IsSorted(s)
	verbose                         // if debug: what is printed here is a log
	errorSet                        // err != nil
)

// maxGuards bounds the conditions that are looked at; the latest count.
const maxGuards = 32

// latestGuard returns the latest guard of a kind that passes a test, or nil.
func (f *frame) latestGuard(kind guardKind, test func(*guard) bool) *guard {
	for g, n := f.mem.guards, 0; g != nil && n < maxGuards; g, n = g.next, n+1 {
		if g.kind == kind && test(g) {
			return g
		}
	}
	return nil
}

// guard returns the latest guard of a kind that holds for l, or nil.
func (f *frame) guard(kind guardKind, l *loop) *guard {
	return f.latestGuard(kind, func(g *guard) bool { return g.loop == l })
}

func (f *frame) isSmall(cells []*loc) bool {
	return len(cells) > 0 && f.latestGuard(small, func(g *guard) bool { return slices.Contains(g.cells, cells[0]) }) != nil
}

// onlyOne reports whether one round of l at most gets here, and whether that is a guess.
func (f *frame) onlyOne(l *loop) (why Doubt, ok bool) {
	g := f.guard(oneEntry, l)
	if g == nil {
		return Doubt{}, false
	}
	if f.latestGuard(oneEntry, func(g *guard) bool { return g.loop == l && g.guess.IsFact() }) != nil {
		return Doubt{}, true
	}
	return g.guess, true
}

// isSmallResult reports whether e calls a getter whose result has been seen to have one element at most.
func (f *frame) isSmallResult(e ast.Expr) bool {
	return sameGetter(e, e) && f.latestGuard(small, func(g *guard) bool {
		list, ok := g.node.(ast.Expr)
		return ok && sameGetter(list, e)
	}) != nil
}

// isOfSmall reports whether a call lists a collection that has one element at
// most: its only operand is one whose length has been tested.
func (f *frame) isOfSmall(operands []operand) bool {
	return len(operands) == 1 && f.latestGuard(small, func(g *guard) bool {
		list, ok := g.node.(ast.Expr)
		return ok && (sameExpr(list, operands[0].e) || sameGetter(list, operands[0].e))
	}) != nil
}

func commonGuards(a, b *guard) *guard {
	for a != b {
		if a == nil || b == nil {
			return nil
		}
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.next
	}
	return a
}

// assume adds guards to the path. If the path goes on to leave the loop, a
// match that is likely to be the only one is the only one that is acted on.
func (f *frame) assume(guards []guard, leaves bool) {
	for _, g := range guards {
		if g.kind == foundByKey {
			for _, v := range g.cells {
				f.put(v, f.get(v).plus(g.marks))
			}
			continue
		}
		if g.kind == likelyOneEntry && leaves && g.loop == f.loops[len(f.loops)-1] {
			g.kind, g.guess = oneEntry, Doubt{guess.OneMatch, g.node}
		}
		if g.kind == small || g.kind == inOrder {
			f.dropOrder(g)
		}
		g.tick, g.next = f.tick, f.mem.guards
		if g.next != nil {
			g.depth = g.next.depth + 1
		}
		f.mem.guards = &g
	}
}

// dropOrder cures a list that a guard shows to have no order to lose. Its variable
// gets a copy, which stays cured when this path meets others that have not sorted the list:
//
//	if len(s) < 2 { return s }
//	return slices.Sorted(slices.Values(s))
func (f *frame) dropOrder(g guard) {
	cured := false
	for _, cell := range g.cells {
		if content := f.get(cell); content.marks.any((*mark).isOrder) || cell.isInput() && g.isList {
			content = content.withMarks(content.marks.only(func(m *mark) bool { return m.how != Deduped || m.tie != nil })) // all were alike
			f.put(cell, f.reorder(content, nil))
			cured = true
		}
	}
	if name, ok := g.node.(*ast.Ident); ok && cured && g.isList {
		if v, ok := f.info.Uses[name].(*types.Var); ok && v.Parent() != f.pkg.Scope() {
			header := f.get(f.variable(v))
			f.put(f.variable(v), f.sibling(header, f.contents(header)))
		}
	}
}

// lastMatches returns the guards of a path that goes on to return, and so leaves
// the outer loops too: their likely matches are the only ones that are acted on.
func (f *frame) lastMatches() []guard {
	var guards []guard
	for _, l := range f.loops {
		if g := f.guard(likelyOneEntry, l); g != nil && l.unordered && l.start > f.act.start {
			guards = append(guards, guard{kind: oneEntry, loop: l, guess: Doubt{guess.OneMatch, g.node}})
		}
	}
	return guards
}

func without(guards []guard, kind guardKind) []guard {
	return slices.DeleteFunc(slices.Clone(guards), func(g guard) bool { return g.kind == kind })
}

// either returns the guards that hold where those of a or those of b do.
func either(a, b []guard) []guard {
	isMatch := func(g guard) bool { return g.kind == oneEntry || g.kind == likelyOneEntry }
	var out []guard
	for _, g := range slices.Concat(a, b) {
		switch same := func(o guard) bool { return isMatch(o) && o.loop == g.loop }; {
		case len(out) >= maxGuards:
		case isMatch(g) && slices.ContainsFunc(a, same) && slices.ContainsFunc(b, same):
			if !slices.ContainsFunc(out, same) {
				isSpelling := func(o guard) bool { return o.loop == g.loop && (o.kind == oneEntry || o.aliases) }
				aliases := slices.ContainsFunc(a, isSpelling) && slices.ContainsFunc(b, isSpelling)
				out = append(out, guard{kind: likelyOneEntry, loop: g.loop, node: g.node, aliases: aliases})
			}
		case g.kind == small:
			if slices.ContainsFunc(a, isSmallGuard) && slices.ContainsFunc(b, isSmallGuard) {
				out = append(out, g)
			}
		case slices.Contains([]guardKind{onEntry, unseenEntry, betterEntry, merging}, g.kind):
			g.absent = false
			out = append(out, g)
		}
	}
	return out
}

func isSmallGuard(g guard) bool { return g.kind == small }

func (f *frame) inUnorderedLoop() bool {
	return slices.ContainsFunc(f.loops, func(l *loop) bool { return l.unordered })
}

// reachedLimit returns the latest guard if it says that the innermost loop has reached a count or a budget.
func (f *frame) reachedLimit() *guard {
	g := f.mem.guards
	for g != nil && g.kind == small {
		g = g.next
	}
	if g != nil && (g.kind == withinLimit || g.kind == betterEntry) && len(f.loops) > 0 && g.loop == f.loops[len(f.loops)-1] {
		return g
	}
	return nil
}

// isSmallExpr reports whether the map that e names has one entry at most.
func (f *frame) isSmallExpr(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	if !ok {
		return false
	}
	obj, _ := f.info.Uses[name].(*types.Var)
	return f.vars[obj] != nil && f.isSmall(f.mem.get(f.vars[obj]).targets())
}
