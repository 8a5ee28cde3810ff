package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/keypath"
)

// This file finds the comparator of a sort, and what it leaves of an order.

// readComparator returns the ties that a comparator may leave, or nil if it cannot be read.
func (f *frame) readComparator(v *value, list ast.Expr, byIndex bool) *Tie {
	for _, fn := range v.funcs {
		fn.calls++
	}
	if len(v.funcs) == 0 && len(v.from) == 1 && v.from[0].isInput() && !byIndex {
		if global := v.from[0].global; global == nil {
			return &Tie{delegate: v.from[0]}
		} else if fn := f.sourceOf(global); fn != nil && v.from[0].depth == 0 {
			return &Tie{Ordering: f.comparators().Elements(fn)}
		}
	}
	if len(v.funcs) != 1 {
		return nil
	}
	fn := f.calleeSource(callee{v: v})
	switch {
	case fn == nil && v.funcs[0].fn != nil && !byIndex: // in another package
		if s := f.summaryOf(f.target(v.funcs[0].fn.Origin()), f.fn); s != nil && len(s.keys) > 0 {
			return &Tie{Ordering: comparator.Ordering{Keys: s.keys}}
		}
		return nil
	case fn == nil, byIndex && list == nil:
		return nil
	}
	tie := new(Tie)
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

func (f *frame) comparators() comparator.Reader {
	return comparator.Reader{Info: f.info, Source: f.sourceOf}
}

// sourceOf returns the code of a function, or of the literal that a variable holds.
func (f *frame) sourceOf(obj types.Object) *comparator.Func {
	switch obj := obj.(type) {
	case *types.Func:
		if fn := f.functions[obj.Origin()]; fn != nil {
			return comparator.FuncOf(fn.node)
		}
	case *types.Var:
		if init := f.initializers[obj]; init != nil {
			if spec := init.node.(*ast.ValueSpec); len(spec.Values) == 1 {
				return comparator.FuncOf(spec.Values[0])
			}
		}
		if l := f.vars[obj]; l != nil {
			if funcs := f.mem.get(l).funcs; len(funcs) == 1 && funcs[0].lit != nil {
				return comparator.FuncOf(funcs[0].lit)
			}
		}
	}
	return nil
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

// judge returns the tie, completed for the given elements, or nil if it leaves none.
func (f *frame) judge(tie *Tie, elem *value) *Tie {
	if tie == nil || tie.delegate != nil || tie.Kind == BestSoFar {
		return tie
	}
	role := func(path keypath.Path) comparator.Role { return f.roleAt(elem, path) }
	if tie.Ordering.Judge(tie.Elem, role) != comparator.Ties {
		return nil
	}
	if tie.keys == nil {
		var labels []string
		for _, key := range tie.Ordering.Keys {
			tie.keys, labels = append(tie.keys, keypath.WholeKey.Then(key.Path...)), append(labels, key.Label())
		}
		tie.By = strings.Join(slices.Compact(labels), " and ")
	}
	return tie
}

// ignoresCase reports whether the last key is a text in one case.
func (t *Tie) ignoresCase() bool {
	keys := t.Ordering.Keys
	return len(keys) > 0 && slices.Contains([]string{"ToLower", "ToUpper"}, keys[len(keys)-1].Label())
}

// tied returns the order that is left of a sequence's after a sort.
func (f *frame) tied(content *value, tie *Tie) marks {
	order := content.order()
	if len(order) == 0 {
		return nil
	}
	elem := content.raw(stepElem)
	if tie = f.judge(tie, elem); tie == nil {
		return nil
	}
	return order.each(func(m *mark) *mark { return f.tieUp(m, tie, elem) })
}

// tieUp returns what a sort with ties makes of one order.
func (f *frame) tieUp(m *mark, tie *Tie, elem *value) *mark {
	if m.state == added {
		return m
	}
	if m.flags&prefixes != 0 && tie.isByLength() {
		return nil
	}
	if m.src != nil && m.src.Kind == CallerOrder && !tie.Stable {
		return nil // this sort makes a source of its own
	}
	if earlier := m.tie; earlier != nil && tie.Stable && tie.delegate == nil && earlier.delegate == nil && earlier.Node != tie.Node {
		both := *tie // the earlier keys break this sort's ties
		both.Ordering.Keys, both.keys = slices.Concat(tie.Ordering.Keys, earlier.Ordering.Keys), nil
		if tie = f.judge(&both, elem); tie == nil {
			return nil
		}
	}
	return m.with(func(c *mark) { c.tie = tie })
}
