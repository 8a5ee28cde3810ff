package order

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
)

// This file finds the comparator of a sort, and what it leaves of an order.

// ReadComparator returns the ties that a comparator may leave.
func (r *Rules) ReadComparator(v *heap.Value, list ast.Expr, byIndex bool) *heap.Tie {
	for _, fn := range v.Funcs {
		fn.Calls++
	}
	if len(v.Funcs) == 0 && len(v.From) == 1 && v.From[0].IsInput() && !byIndex {
		if global := v.From[0].Global; global == nil {
			return &heap.Tie{Delegate: v.From[0]}
		} else if fn := r.SourceOf(global); fn != nil && v.From[0].Depth == 0 {
			return &heap.Tie{Tie: leak.Tie{Ordering: r.Comparators().Elements(fn)}}
		}
	}
	if len(v.Funcs) != 1 {
		return r.readEither(v, list, byIndex)
	}
	if does := v.Funcs[0].Does; does != nil && len(does.Compares()) > 0 && !byIndex {
		return &heap.Tie{Tie: leak.Tie{Ordering: comparator.Ordering{Keys: does.Compares()}}}
	}
	fn := r.calleeSource(Callee{V: v})
	switch {
	case fn == nil && v.Funcs[0].Fn != nil && !byIndex: // in another package
		if s := r.SummaryOf(r.Target(v.Funcs[0].Fn.Origin()), r.Fn); s != nil && len(s.Keys) > 0 {
			return &heap.Tie{Tie: leak.Tie{Ordering: comparator.Ordering{Keys: s.Keys}}}
		}
		return UnreadTie()
	case fn == nil, byIndex && list == nil:
		return UnreadTie()
	}
	tie := new(heap.Tie)
	if byIndex && fn.Recv == nil {
		tie.Ordering = r.Comparators().Indexes(fn, list)
	} else if byIndex {
		tie.Ordering = r.Comparators().Indexes(fn, nil)
	} else {
		tie.Ordering = r.Comparators().Elements(fn)
	}
	if d := tie.Ordering.Delegate; d != nil && !tie.Ordering.Opaque && len(tie.Ordering.Keys) == 0 && r.Vars[d] != nil {
		if next := r.Mem.Get(r.Vars[d]); len(next.Funcs) == 0 {
			return r.ReadComparator(next, nil, false)
		}
	}
	if key := tie.Ordering.KeyFunc; key != nil && r.Vars[key] != nil {
		if v := r.Mem.Get(r.Vars[key]); len(v.Funcs) == 0 && len(v.From) == 1 && v.From[0].Param != 0 {
			return r.ReadKeyFunc(v)
		}
	}
	return tie
}

// ReadKeyFunc returns the ties of a sort by what a function returns for each element.
func (r *Rules) ReadKeyFunc(v *heap.Value) *heap.Tie {
	if len(v.Funcs) == 0 && len(v.From) == 1 && v.From[0].Param != 0 {
		return &heap.Tie{Delegate: v.From[0], IsByKey: true}
	}
	if fn := r.calleeSource(Callee{V: v}); fn != nil {
		return &heap.Tie{Tie: leak.Tie{Ordering: r.Comparators().Key(fn)}}
	}
	return UnreadTie()
}

// readEither reads a comparator that is one of several, if they compare the same things or all leave ties.
func (r *Rules) readEither(v *heap.Value, list ast.Expr, byIndex bool) *heap.Tie {
	var first *heap.Tie
	leavesTies := func(t *heap.Tie) bool {
		return t.Ordering.Judge(nil, func(keypath.Path) comparator.Role { return comparator.NoRole }) == comparator.Ties
	}
	for i := range v.Funcs {
		tie := r.ReadComparator(&heap.Value{Funcs: v.Funcs[i : i+1]}, list, byIndex)
		first = cmp.Or(first, tie)
		isSame := slices.EqualFunc(tie.Ordering.Keys, first.Ordering.Keys, func(a, b comparator.Key) bool { return a.Path.Equal(b.Path) })
		if tie.Ordering.Opaque || tie.Delegate != nil || !isSame && !(leavesTies(tie) && leavesTies(first)) {
			return UnreadTie()
		}
	}
	return cmp.Or(first, UnreadTie())
}

// UnreadTie stands for a comparator that cannot be read.
func UnreadTie() *heap.Tie {
	return &heap.Tie{Tie: leak.Tie{Ordering: comparator.Ordering{Opaque: true}}}
}

func (r *Rules) Comparators() comparator.Reader {
	return comparator.Reader{Info: r.Info, Source: r.SourceOf}
}

// SourceOf returns the code of a function, or of the literal that a variable holds, or nil.
func (r *Rules) SourceOf(obj types.Object) *comparator.Func {
	source := r.DeclaredSource(obj)
	if v, ok := obj.(*types.Var); ok && source == nil && r.Vars[v] != nil {
		if funcs := r.Mem.Get(r.Vars[v]).Funcs; len(funcs) == 1 && funcs[0].Lit != nil {
			return comparator.FuncOf(funcs[0].Lit)
		}
	}
	return source
}

func (r *Rules) calleeSource(c Callee) *comparator.Func {
	switch {
	case c.Fn != nil:
		return r.SourceOf(c.Fn)
	case len(c.V.Funcs) != 1:
		return nil
	case c.V.Funcs[0].Lit != nil:
		return comparator.FuncOf(c.V.Funcs[0].Lit)
	case c.V.Funcs[0].Fn != nil:
		return r.SourceOf(c.V.Funcs[0].Fn)
	}
	return nil
}

// roleAt returns which part of a map's entry is found at a path from an element.
func (r *Rules) roleAt(elem *heap.Value, path keypath.Path) comparator.Role {
	for _, next := range path {
		if next.Kind != keypath.Field {
			return comparator.NoRole
		}
		if elem.Explicit(heap.FieldStep(next.Name)) == nil && len(elem.Refs) > 0 {
			elem = r.Get(elem.Refs[0])
		}
		if elem = elem.Explicit(heap.FieldStep(next.Name)); elem == nil {
			return comparator.NoRole
		}
	}
	for _, m := range elem.Marks {
		switch {
		case m.IsMapKey():
			return comparator.MapKey
		case m.State == heap.Member && m.Via == keypath.Index:
			return comparator.LookedUp
		case m.State == heap.Member && m.Part.Is(keypath.Value):
			return comparator.MapValue
		}
	}
	return comparator.NoRole
}

// judge reports whether an ordering leaves ties among the given elements and, if
// not, whether that is a guess. It completes the tie.
func (r *Rules) judge(tie *heap.Tie, elem *heap.Value) (whyNot leak.Doubt, ties bool) {
	if tie.Delegate != nil || tie.Kind == leak.BestSoFar {
		return leak.Doubt{}, true
	}
	verdict := tie.Ordering.Judge(tie.Elem, func(path keypath.Path) comparator.Role { return r.roleAt(elem, path) })
	if verdict == comparator.NoTies {
		return leak.Doubt{}, false
	}
	if tie.Keys == nil && (verdict == comparator.Ties || !tie.Ordering.OneSided) {
		nameKeys(tie)
	}
	if verdict == comparator.Ties {
		return leak.Doubt{}, true
	}
	return leak.Doubt{Reason: guessAbout(tie.Ordering), At: tie.Node}, false
}

// guessAbout returns why an ordering about which there is no verdict is taken to leave no ties.
func guessAbout(o comparator.Ordering) guess.Doubt {
	if o.Opaque || o.OneSided || o.Delegate != nil || len(o.Keys) == 0 {
		return guess.UnreadComparator
	}
	return guess.NoTies
}

// Tied returns the order that is left of a sequence's after a sort. A nil tie is the elements' natural order.
func (r *Rules) Tied(content *heap.Value, tie *heap.Tie) heap.Marks {
	order := content.Order()
	r.noteSortedSources(order)
	if len(order) == 0 || tie == nil {
		r.EndMarks(leak.Sorted, r.StatementAt, order)
		return nil
	}
	elem := content.Raw(heap.StepElem)
	if whyNot, ties := r.judge(tie, elem); !ties {
		if tie.Kind == leak.HeapTie {
			return order.Flagged(heap.Heaped)
		} else if whyNot.IsFact() && r.keysMayRepeat(tie, elem, order) {
			if r.leavesOutOuterKey(tie, elem, order) {
				nameKeys(tie)
				return order.Each(func(m *heap.Mark) *heap.Mark { return m.With(func(c *heap.Mark) { c.Tie = tie }) })
			}
			whyNot = leak.Doubt{Reason: guess.NoTies, At: tie.Node}
		} else if whyNot.IsFact() {
			r.EndMarks(leak.Sorted, r.StatementAt, order)
		}
		return order.Each(func(m *heap.Mark) *heap.Mark { return untied(m, tie, whyNot) })
	}
	return order.Each(func(m *heap.Mark) *heap.Mark { return r.tieUp(m, tie, elem) })
}

// keysMayRepeat reports whether an ordering rests on the keys of fewer maps than have filled the list.
func (r *Rules) keysMayRepeat(tie *heap.Tie, elem *heap.Value, order heap.Marks) bool {
	var maps []*leak.Source
	for _, m := range order {
		if m.Src != nil && m.Src.Kind == leak.MapOrder && !slices.Contains(maps, m.Src) {
			maps = append(maps, m.Src)
		}
	}
	keys := 0
	for _, key := range tie.Ordering.Keys {
		if r.roleAt(elem, key.Path) == comparator.MapKey {
			keys++
		}
	}
	return keys < len(maps) && tie.Ordering.Judge(tie.Elem, func(keypath.Path) comparator.Role { return comparator.NoRole }) != comparator.NoTies
}

// untied returns what is left of an order after a sort that is taken to leave no ties.
func untied(m *heap.Mark, tie *heap.Tie, why leak.Doubt) *heap.Mark {
	if m = m.Dismissed(why); m == nil || m.State == heap.Added || m.Tie == tie || len(tie.Keys) == 0 {
		return m
	}
	return m.With(func(c *heap.Mark) { c.Tie = tie })
}

// tieUp returns what a sort with ties makes of one order.
func (r *Rules) tieUp(m *heap.Mark, tie *heap.Tie, elem *heap.Value) *heap.Mark {
	if m.State == heap.Added {
		return m
	}
	if m.Flags&heap.Prefixes != 0 && isByLength(tie) {
		return untied(m, tie, leak.Doubt{Reason: guess.LongestMatch, At: tie.Node})
	}
	if m.Src != nil && m.Src.Kind == leak.CallerOrder && !tie.Stable {
		return nil // this sort makes a source of its own
	}
	if earlier := m.Tie; earlier != nil && len(earlier.Ordering.Keys) <= heap.MaxPart && tie.Stable && tie.Delegate == nil && earlier.Delegate == nil && earlier.Node != tie.Node {
		both := *tie // the earlier keys break this sort's ties
		both.Ordering.Keys, both.Keys = slices.Concat(tie.Ordering.Keys, earlier.Ordering.Keys), nil
		tie = &both
		if whyNot, ties := r.judge(tie, elem); !ties {
			return untied(m, tie, whyNot)
		}
	}
	return m.With(func(c *heap.Mark) { c.Tie = tie })
}

// nameKeys notes what tied elements agree on.
func nameKeys(tie *heap.Tie) {
	tie.Keys = nil
	var labels []string
	for _, key := range tie.Ordering.Keys {
		tie.Keys, labels = append(tie.Keys, keypath.WholeKey.Then(key.Path...)), append(labels, key.Label())
	}
	if tie.By = strings.Join(slices.Compact(labels), " and "); tie.Ordering.Partial {
		tie.Keys, tie.By = []keypath.Path{}, "both "+tie.By+" at once"
	}
}

// leavesOutOuterKey reports whether nested loops have put both of their keys in each element, and an ordering compares only one.
// That the other is kept too says that it takes both to tell elements apart.
func (r *Rules) leavesOutOuterKey(tie *heap.Tie, elem *heap.Value, order heap.Marks) bool {
	return order.Any(func(m *heap.Mark) bool { return m.Flags&heap.InBlocks != 0 }) && slices.ContainsFunc(elem.Fields, func(f heap.Field) bool {
		return f.V.Marks.Any((*heap.Mark).IsMapKey) && !tie.Ordering.Compares(keypath.Path{keypath.Select(f.Step.Name)})
	})
}
