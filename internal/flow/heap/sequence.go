package heap

import (
	"slices"

	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
)

// Container returns the content of a new slice, map or iterator.
func (h *Heap) Container(keys, elems *Value) *Value {
	v := h.Blank()
	if !keys.IsBlank() {
		v = v.WithField(StepKey, keys)
	}
	if !elems.IsEmpty() {
		v = v.WithField(StepElem, elems)
	}
	return v
}

// Reorder returns a container's content with another order.
func (h *Heap) Reorder(content *Value, order Marks) *Value {
	ms := content.Marks.Only(func(m *Mark) bool { return !m.IsOrder() })
	if !slices.ContainsFunc(content.From, (*Loc).IsInput) {
		return content.WithMarks(ms.Union(order))
	}
	// A copy of an input has the input's order, so spell out the rest.
	out := &Value{Marks: ms.Union(content.Symbols(TakeMembers)).Union(order), Fields: content.Fields}
	return out.WithField(StepElem, content.Raw(StepElem))
}

// Contents returns what a header points to, without the marks that it would inherit.
func (h *Heap) Contents(header *Value) *Value {
	v := Stable
	for _, l := range header.Targets() {
		v = Join(v, h.Get(l))
	}
	return v
}

// Sibling returns a header like the given one that points to other content.
func (h *Heap) Sibling(header, content *Value) *Value {
	cell := h.NewCell()
	for _, l := range header.Targets() {
		cell.Born = min(cell.Born, l.Born)
	}
	h.Put(cell, h.Trimmed(content))
	return &Value{Refs: []*Loc{cell}, Marks: header.Marks}
}

// Size returns the marks of the length of a string or a container.
func (h *Heap) Size(content *Value) Marks {
	if h.Tracing {
		h.EndMarks(leak.Varies, h.StatementAt, content.Marks.Only(func(m *Mark) bool { return m.State == Varying }))
	}
	return content.Marks.Each(func(m *Mark) *Mark {
		switch {
		case m.State == Filling && m.Flags&ofElement == 0:
			return m.With(func(c *Mark) { c.State, c.Flags = Running, Counts })
		case m.State == Running:
			return m
		case m.State == Entry:
			return m.then(keypath.Length)
		case m.State == Derived:
			return m.AsSymbol(TakeSize)
		}
		return nil
	}).Union(content.Symbols(TakeSize))
}
