package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// This file finds the comparator of a sort, and what it leaves of an order.

// readComparator returns the ties that a comparator may leave.
func (f *frame) readComparator(v *value, list ast.Expr, byIndex bool) *sortTie {
	for _, fn := range v.funcs {
		fn.calls++
	}
	if len(v.funcs) == 0 && len(v.from) == 1 && v.from[0].isInput() && !byIndex {
		if global := v.from[0].global; global == nil {
			return &sortTie{delegate: v.from[0]}
		} else if fn := f.sourceOf(global); fn != nil && v.from[0].depth == 0 {
			return &sortTie{Tie: Tie{Ordering: f.comparators().Elements(fn)}}
		}
	}
	if len(v.funcs) != 1 {
		return unreadTie()
	}
	fn := f.calleeSource(callee{v: v})
	switch {
	case fn == nil && v.funcs[0].fn != nil && !byIndex: // in another package
		if s := f.summaryOf(f.target(v.funcs[0].fn.Origin()), f.fn); s != nil && len(s.keys) > 0 {
			return &sortTie{Tie: Tie{Ordering: comparator.Ordering{Keys: s.keys}}}
		}
		return unreadTie()
	case fn == nil, byIndex && list == nil:
		return unreadTie()
	}
	tie := new(sortTie)
	if byIndex && fn.Recv == nil {
		tie.Ordering = f.comparators().Indexes(fn, list)
	} else if byIndex {
		tie.Ordering = f.comparators().Indexes(fn, nil)
	} else {
		tie.Ordering = f.comparators().Elements(fn)
	}
	if d := tie.Ordering.Delegate; d != nil && !tie.Ordering.Opaque && len(tie.Ordering.Keys) == 0 && f.vars[d] != nil {
		if next := f.mem.get(f.vars[d]); len(next.funcs) == 0 {
			return f.readComparator(next, nil, false)
		}
	}
	return tie
}

// unreadTie stands for a comparator that cannot be read.
func unreadTie() *sortTie { return &sortTie{Tie: Tie{Ordering: comparator.Ordering{Opaque: true}}} }

func (f *frame) comparators() comparator.Reader {
	return comparator.Reader{Info: f.info, Source: f.sourceOf}
}

// declaredSource returns the code of a function, or of the literal that a package-level variable is declared with, or nil.
func (e *Package) declaredSource(obj types.Object) *comparator.Func {
	switch obj := obj.(type) {
	case *types.Func:
		if fn := e.functions[obj.Origin()]; fn != nil {
			return comparator.FuncOf(fn.node)
		}
	case *types.Var:
		if init := e.initializers[obj]; init != nil {
			if spec := init.node.(*ast.ValueSpec); len(spec.Values) == 1 {
				return comparator.FuncOf(spec.Values[0])
			}
		}
	}
	return nil
}

// sourceOf returns the code of a function, or of the literal that a variable holds, or nil.
func (f *frame) sourceOf(obj types.Object) *comparator.Func {
	source := f.declaredSource(obj)
	if v, ok := obj.(*types.Var); ok && source == nil && f.vars[v] != nil {
		if funcs := f.mem.get(f.vars[v]).funcs; len(funcs) == 1 && funcs[0].lit != nil {
			return comparator.FuncOf(funcs[0].lit)
		}
	}
	return source
}

func (f *frame) calleeSource(c callee) *comparator.Func {
	switch {
	case c.fn != nil:
		return f.sourceOf(c.fn)
	case len(c.v.funcs) != 1:
		return nil
	case c.v.funcs[0].lit != nil:
		return comparator.FuncOf(c.v.funcs[0].lit)
	case c.v.funcs[0].fn != nil:
		return f.sourceOf(c.v.funcs[0].fn)
	}
	return nil
}

// roleAt returns which part of a map's entry is found at a path from an element.
func (f *frame) roleAt(elem *value, path keypath.Path) comparator.Role {
	for _, next := range path {
		if next.Kind != keypath.Field {
			return comparator.NoRole
		}
		if elem.explicit(fieldStep(next.Name)) == nil && len(elem.refs) > 0 {
			elem = f.get(elem.refs[0])
		}
		if elem = elem.explicit(fieldStep(next.Name)); elem == nil {
			return comparator.NoRole
		}
	}
	for _, m := range elem.marks {
		if m.isMapKey() {
			return comparator.MapKey
		} else if m.state == member && m.part.Is(keypath.Value) {
			return comparator.MapValue
		}
	}
	return comparator.NoRole
}

// judge reports whether an ordering leaves ties among the given elements and, if
// not, whether that is a guess. It completes the tie.
func (f *frame) judge(tie *sortTie, elem *value) (whyNot Doubt, ties bool) {
	if tie.delegate != nil || tie.Kind == BestSoFar {
		return Doubt{}, true
	}
	verdict := tie.Ordering.Judge(tie.Elem, func(path keypath.Path) comparator.Role { return f.roleAt(elem, path) })
	if verdict == comparator.NoTies {
		return Doubt{}, false
	}
	if tie.keys == nil && (verdict == comparator.Ties || !tie.Ordering.OneSided) {
		var labels []string
		for _, key := range tie.Ordering.Keys {
			tie.keys, labels = append(tie.keys, keypath.WholeKey.Then(key.Path...)), append(labels, key.Label())
		}
		tie.By = strings.Join(slices.Compact(labels), " and ")
	}
	if verdict == comparator.Ties {
		return Doubt{}, true
	}
	return Doubt{guessAbout(tie.Ordering), tie.Node}, false
}

// guessAbout returns why an ordering about which there is no verdict is taken to leave no ties.
func guessAbout(o comparator.Ordering) guess.Doubt {
	if o.Opaque || o.OneSided || o.Delegate != nil || len(o.Keys) == 0 {
		return guess.UnreadComparator
	}
	return guess.NoTies
}

// ignoresCase reports whether the last key is a text in one case.
func (t *sortTie) ignoresCase() bool {
	keys := t.Ordering.Keys
	return len(keys) > 0 && slices.Contains([]string{"ToLower", "ToUpper"}, keys[len(keys)-1].Label())
}

// tied returns the order that is left of a sequence's after a sort. A nil tie is the elements' natural order.
func (f *frame) tied(content *value, tie *sortTie) marks {
	order := content.order()
	if len(order) == 0 || tie == nil {
		f.endMarks(Sorted, f.statementAt, order)
		return nil
	}
	elem := content.raw(stepElem)
	if whyNot, ties := f.judge(tie, elem); !ties {
		if whyNot.IsFact() && tie.Kind == HeapTie {
			whyNot = Doubt{guess.Heap, tie.Node}
		} else if whyNot.IsFact() && f.keysMayRepeat(tie, elem, order) {
			whyNot = Doubt{guess.NoTies, tie.Node}
		} else if whyNot.IsFact() {
			f.endMarks(Sorted, f.statementAt, order)
		}
		return order.each(func(m *mark) *mark { return m.untied(tie, whyNot) })
	}
	return order.each(func(m *mark) *mark { return f.tieUp(m, tie, elem) })
}

// keysMayRepeat reports whether an ordering rests on the keys of fewer maps than have filled the list.
func (f *frame) keysMayRepeat(tie *sortTie, elem *value, order marks) bool {
	var maps []*Source
	for _, m := range order {
		if m.src != nil && m.src.Kind == MapOrder && !slices.Contains(maps, m.src) {
			maps = append(maps, m.src)
		}
	}
	keys := 0
	for _, key := range tie.Ordering.Keys {
		if f.roleAt(elem, key.Path) == comparator.MapKey {
			keys++
		}
	}
	return keys < len(maps) && tie.Ordering.Judge(tie.Elem, func(keypath.Path) comparator.Role { return comparator.NoRole }) != comparator.NoTies
}

// untied returns what is left of an order after a sort that is taken to leave no ties.
func (m *mark) untied(tie *sortTie, why Doubt) *mark {
	if m = m.dismissed(why); m == nil || m.state == added || m.tie == tie || len(tie.keys) == 0 {
		return m
	}
	return m.with(func(c *mark) { c.tie = tie })
}

// tieUp returns what a sort with ties makes of one order.
func (f *frame) tieUp(m *mark, tie *sortTie, elem *value) *mark {
	if m.state == added {
		return m
	}
	if m.flags&prefixes != 0 && tie.isByLength() {
		return m.untied(tie, Doubt{guess.LongestMatch, tie.Node})
	}
	if m.src != nil && m.src.Kind == CallerOrder && !tie.Stable {
		return nil // this sort makes a source of its own
	}
	if earlier := m.tie; earlier != nil && len(earlier.Ordering.Keys) <= maxPart && tie.Stable && tie.delegate == nil && earlier.delegate == nil && earlier.Node != tie.Node {
		both := *tie // the earlier keys break this sort's ties
		both.Ordering.Keys, both.keys = slices.Concat(tie.Ordering.Keys, earlier.Ordering.Keys), nil
		tie = &both
		if whyNot, ties := f.judge(tie, elem); !ties {
			return m.untied(tie, whyNot)
		}
	}
	return m.with(func(c *mark) { c.tie = tie })
}
