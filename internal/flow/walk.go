package flow

import (
	"slices"
)

// maxWalk bounds the cells that one walk visits.
const maxWalk = 256

// walk calls visit for v, its fields, and the content of the cells that it
// leads to and that pass the test. Where visit returns another value for a
// cell, the cell is changed; walk returns the change to v itself.
func (f *frame) walk(v *value, test func(*loc) bool, visit func(*value) *value) *value {
	if len(v.fields)+len(v.refs) == 0 && !slices.ContainsFunc(v.from, func(l *loc) bool { return l.dirty }) {
		return visit(v)
	}
	f.walks++
	w := walker{f, f.walks, maxWalk, test, visit}
	return w.value(v)
}

type walker struct {
	f     *frame
	id    int32
	left  int
	test  func(*loc) bool
	visit func(*value) *value
}

func (w *walker) value(v *value) *value {
	w.f.spend(1)
	for _, l := range v.refs {
		w.place(l)
	}
	for _, l := range v.from {
		l.writtenCells(w.place)
	}
	return w.visit(v).mapFields(func(_ step, fv *value) *value { return w.value(fv) })
}

func (w *walker) place(l *loc) {
	if l.visited == w.id || w.left == 0 || w.test != nil && !w.test(l) {
		return
	}
	l.visited = w.id
	w.left--
	old := w.f.get(l)
	if v := w.value(old); v != old {
		w.f.put(l, v)
	}
}

// marksIn returns the marks of v, and of all that it leads to, that pass keep.
func (f *frame) marksIn(v *value, cells func(*loc) bool, keep func(*mark) bool) marks {
	var ms marks
	f.walk(v, cells, func(v *value) *value {
		for _, m := range v.marks {
			if keep(m) {
				ms = ms.add(m)
			}
		}
		return v
	})
	return ms
}

// leadsTo reports whether v, or something that it leads to, has a mark that passes a test.
func (f *frame) leadsTo(v *value, test func(*mark) bool) (found bool) {
	f.walk(v, func(*loc) bool { return !found }, func(v *value) *value {
		found = found || v.marks.any(test)
		return v
	})
	return found
}

// dependence returns how v, and all that it leads to, depends on the round of
// any loop, here or in a caller.
func (f *frame) dependence(v *value) marks {
	var ms marks
	f.walk(v, nil, func(v *value) *value {
		ms = ms.union(v.marks.ofRound()).union(v.symbols(takeRound))
		return v
	})
	return ms
}
