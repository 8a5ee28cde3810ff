package heap

import (
	"slices"
)

// LeadsToOrder reports whether v, or something that it points to, has a known order with no doubt.
func (h *Heap) LeadsToOrder(v *Value) bool {
	return h.HasOrder && h.leadsTo(v, func(m *Mark) bool { return m.Src != nil && m.IsSure() })
}

// maxWalk bounds the cells that one walk visits.
const maxWalk = 256

// Walk calls visit for v, its fields, and the content of the cells that it
// leads to and that pass the test. Where visit returns another value for a
// cell, the cell is changed; walk returns the change to v itself.
func (h *Heap) Walk(v *Value, test func(*Loc) bool, visit func(*Value) *Value) *Value {
	if len(v.Fields)+len(v.Refs) == 0 && !slices.ContainsFunc(v.From, func(l *Loc) bool { return l.Dirty }) {
		return visit(v)
	}
	h.walks++
	w := walker{h, h.walks, maxWalk, test, visit}
	return w.value(v)
}

type walker struct {
	f     *Heap
	id    int32
	left  int
	test  func(*Loc) bool
	visit func(*Value) *Value
}

func (w *walker) value(v *Value) *Value {
	w.f.Spend(1)
	for _, l := range v.Refs {
		w.place(l)
	}
	for _, l := range v.From {
		l.writtenCells(w.place)
	}
	return w.visit(v).MapFields(func(_ Step, fv *Value) *Value { return w.value(fv) })
}

func (w *walker) place(l *Loc) {
	if l.visited == w.id || w.left == 0 || w.test != nil && !w.test(l) {
		return
	}
	l.visited = w.id
	w.left--
	old := w.f.Get(l)
	if v := w.value(old); v != old {
		w.f.Put(l, v)
	}
}

// MarksIn returns the marks of v, and of all that it leads to, that pass keep.
func (h *Heap) MarksIn(v *Value, cells func(*Loc) bool, keep func(*Mark) bool) Marks {
	var ms Marks
	h.Walk(v, cells, func(v *Value) *Value {
		for _, m := range v.Marks {
			if keep(m) {
				ms = ms.Add(m)
			}
		}
		return v
	})
	return ms
}

// leadsTo reports whether v, or something that it leads to, has a mark that passes a test.
func (h *Heap) leadsTo(v *Value, test func(*Mark) bool) (found bool) {
	h.Walk(v, func(*Loc) bool { return !found }, func(v *Value) *Value {
		found = found || v.Marks.Any(test)
		return v
	})
	return found
}

// Dependence returns how v, and all that it leads to, depends on the round of
// any loop, here or in a caller.
func (h *Heap) Dependence(v *Value) Marks {
	var ms Marks
	h.Walk(v, nil, func(v *Value) *Value {
		ms = ms.Union(v.Marks.OfRound()).Union(v.Symbols(TakeRound))
		return v
	})
	return ms
}
