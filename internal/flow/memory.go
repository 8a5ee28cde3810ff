package flow

import "go/types"

// A memory is the content of every cell on one path through a function, and
// the conditions that hold there. A nil memory is a path that has ended.
type memory struct {
	cells  table
	guards *guard
}

func (m *memory) fork() *memory {
	if m == nil {
		return nil
	}
	return &memory{m.cells.fork(), m.guards}
}

func (m *memory) get(cell *loc) *value {
	if cell.slot != 0 {
		if v := m.cells.get(int(cell.slot - 1)); v != nil {
			return v
		}
	}
	return cell.initial()
}

func (m *memory) set(cell *loc, v *value) { m.cells.set(int(cell.slot-1), v) }

// differences calls visit for each cell whose content is not the same in a and
// b. Its content is nil in a memory that has not written it.
func (f *frame) differences(a, b *memory, visit func(cell *loc, x, y *value)) {
	f.spend(1)
	a.cells.differences(&b.cells, func(i int, x, y *value) {
		f.spend(1)
		visit(f.cells[i], x, y)
	})
}

// merge returns the memory where two paths meet. It may reuse a.
func (f *frame) merge(a, b *memory) *memory {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	f.differences(a, b, func(cell *loc, x, y *value) {
		switch {
		case x != nil && y != nil:
			a.set(cell, join(x, y))
		case cell.isInput() || cell.parent != nil:
			a.set(cell, join(a.get(cell), b.get(cell)))
		case x == nil: // the cell exists on one path only
			a.set(cell, y)
		}
	})
	a.guards = commonGuards(a.guards, b.guards)
	return a
}

// newCell returns a new object, about which nothing is known.
func (f *frame) newCell() *loc {
	f.tick++
	l := &loc{born: f.tick, made: f.tick}
	l.cell = l
	return l
}

// blank returns a value with an identity of its own and nothing else.
func (f *frame) blank() *value { return f.newCell().initial() }

// zero returns a stable value of type t.
func (f *frame) zero(t types.Type) *value {
	if isScalar(t) || isError(t) {
		return stable
	}
	return f.blank()
}

// alloc returns a header that points to a new cell.
func (f *frame) alloc(content *value) *value {
	if content.isBlank() {
		return f.blank()
	}
	cell := f.newCell()
	f.put(cell, content)
	return &value{refs: []*loc{cell}}
}

// get returns what l holds, without the marks that it inherits.
func (f *frame) get(l *loc) *value {
	if l.cell == l {
		return f.mem.get(l)
	}
	return f.get(l.parent).raw(l.step)
}

func (f *frame) load(l *loc) *value {
	if l.cell == l {
		return f.mem.get(l)
	}
	return f.load(l.parent).field(l.step)
}

// put changes memory and applies no rule. See store.
func (f *frame) put(l *loc, v *value) {
	if l.cell != l {
		f.put(l.parent, f.get(l.parent).withField(l.step, v))
		return
	}
	if l.slot == 0 {
		if len(f.cells) >= maxCells {
			panic(errBound)
		}
		f.cells = append(f.cells, l)
		l.slot = int32(len(f.cells))
		for p := l; p != nil && !p.dirty; p = p.parent {
			p.dirty = true
		}
	}
	f.mem.set(l, v)
}

// deref returns what a header points to.
func (f *frame) deref(header *value) *value {
	v := stable
	for _, l := range header.refs {
		v = join(v, f.load(l))
	}
	for _, l := range header.from {
		if cell := l.child(stepDeref); cell != nil {
			v = join(v, f.mem.get(cell))
		}
	}
	if len(header.marks) == 0 {
		return v
	}
	return v.plus(header.marks.inherited(stepDeref))
}

// trimmed returns v without the fields that lie beyond the bounds on one value.
func (f *frame) trimmed(v *value) *value {
	if len(v.fields) == 0 {
		return v
	}
	left := maxParts
	v = f.trim(v, maxDepth, &left)
	f.spend((maxParts - left) / 16)
	return v
}

func (f *frame) trim(v *value, depth int, left *int) *value {
	if *left -= len(v.fields); len(v.fields) > 0 && (depth == 0 || *left < 0) {
		f.endValue(AtBound, f.statementAt, v)
		return &value{marks: v.marks, typ: v.typ}
	}
	return v.mapFields(func(_ step, fv *value) *value { return f.trim(fv, depth-1, left) })
}
