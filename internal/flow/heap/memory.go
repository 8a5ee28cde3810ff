package heap

import (
	"go/types"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// A Memory is the content of every cell on one path through a function, and
// the conditions that hold there. A nil memory is a path that has ended.
type Memory struct {
	cells  table
	Guards *Guard
}

func (m *Memory) Fork() *Memory {
	if m == nil {
		return nil
	}
	return &Memory{m.cells.fork(), m.Guards}
}

func (m *Memory) Get(cell *Loc) *Value {
	if cell.slot != 0 {
		if v := m.cells.get(int(cell.slot - 1)); v != nil {
			return v
		}
	}
	return cell.Initial()
}

func (m *Memory) Set(cell *Loc, v *Value) { m.cells.set(int(cell.slot-1), v) }

// Differences calls visit for each cell whose content is not the same in a and
// b. Its content is nil in a memory that has not written it.
func (h *Heap) Differences(a, b *Memory, visit func(cell *Loc, x, y *Value)) {
	h.Spend(1)
	a.cells.differences(&b.cells, func(i int, x, y *Value) {
		h.Spend(1)
		visit(h.Cells[i], x, y)
	})
}

// Merge returns the memory where two paths meet. It may reuse a.
func (h *Heap) Merge(a, b *Memory) *Memory {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	h.Differences(a, b, func(cell *Loc, x, y *Value) {
		switch {
		case x != nil && y != nil:
			a.Set(cell, Join(x, y))
		case cell.IsInput() || cell.Parent != nil:
			a.Set(cell, Join(a.Get(cell), b.Get(cell)))
		case x == nil: // the cell exists on one path only
			a.Set(cell, y)
		}
	})
	a.Guards = commonGuards(a.Guards, b.Guards)
	return a
}

// NewCell returns a new object, about which nothing is known.
func (h *Heap) NewCell() *Loc {
	h.Tick++
	l := &Loc{Born: h.Tick, Made: h.Tick}
	l.Cell = l
	return l
}

// Blank returns a value with an identity of its own and nothing else.
func (h *Heap) Blank() *Value { return h.NewCell().Initial() }

// Zero returns a stable value of type t.
func (h *Heap) Zero(t types.Type) *Value {
	if syntax.IsScalar(t) || syntax.IsError(t) {
		return Stable
	}
	return h.Blank()
}

// Alloc returns a header that points to a new cell.
func (h *Heap) Alloc(content *Value) *Value {
	if content.IsBlank() {
		return h.Blank()
	}
	cell := h.NewCell()
	h.Put(cell, content)
	return &Value{Refs: []*Loc{cell}}
}

// Get returns what l holds, without the marks that it inherits.
func (h *Heap) Get(l *Loc) *Value {
	if l.Cell == l {
		return h.Mem.Get(l)
	}
	return h.Get(l.Parent).Raw(l.Step)
}

func (h *Heap) Load(l *Loc) *Value {
	if l.Cell == l {
		return h.Mem.Get(l)
	}
	return h.Load(l.Parent).Part(l.Step)
}

// Put changes memory and applies no rule. See store.
func (h *Heap) Put(l *Loc, v *Value) {
	if l.Cell != l {
		h.Put(l.Parent, h.Get(l.Parent).WithField(l.Step, v))
		return
	}
	if l.slot == 0 {
		if len(h.Cells) >= maxCells {
			panic(ErrBound)
		}
		h.Cells = append(h.Cells, l)
		l.slot = int32(len(h.Cells))
		for p := l; p != nil && !p.Dirty; p = p.Parent {
			p.Dirty = true
		}
	}
	h.Mem.Set(l, v)
}

// Deref returns what a header points to.
func (h *Heap) Deref(header *Value) *Value {
	v := Stable
	for _, l := range header.Refs {
		v = Join(v, h.Load(l))
	}
	for _, l := range header.From {
		if cell := l.Child(StepDeref); cell != nil {
			v = Join(v, h.Mem.Get(cell))
		}
	}
	if len(header.Marks) == 0 {
		return v
	}
	return v.Plus(header.Marks.Inherited(StepDeref))
}

// Trimmed returns v without the fields that lie beyond the bounds on one value.
func (h *Heap) Trimmed(v *Value) *Value {
	if len(v.Fields) == 0 {
		return v
	}
	left := MaxParts
	v = h.trim(v, MaxDepth, &left)
	h.Spend((MaxParts - left) / 16)
	return v
}

func (h *Heap) trim(v *Value, depth int, left *int) *Value {
	if *left -= len(v.Fields); len(v.Fields) > 0 && (depth == 0 || *left < 0) {
		h.EndValue(leak.AtBound, h.StatementAt, v)
		return &Value{Marks: v.Marks, Typ: v.Typ}
	}
	return v.MapFields(func(_ Step, fv *Value) *Value { return h.trim(fv, depth-1, left) })
}
