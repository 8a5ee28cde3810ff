package flow

import (
	"go/types"
	"slices"
)

// A loc is a place in memory: a cell, or a field inside one.
//
// Locations are made when they are first used. What a location points to at
// the start is its child by stepDeref, which is a cell again. So an input, a
// zero value and the result of an unknown call all have an identity at every
// depth, at no cost until it is needed.
type loc struct {
	parent *loc
	step   string
	cell   *loc
	kids   []*loc
	depth  uint8

	param  int32      // 1 + the index of the operand that it is reached from, or 0
	global *types.Var // or the variable of this package

	// born is the tick at which the object came to exist, and made the tick at
	// which this location did. They differ for the result of append, which goes
	// on from its first argument.
	born, made int32

	slot    int32 // 1 + its index in memory, for a cell that has been written
	dirty   bool  // a cell at or below it has been written
	visited int32 // the last walk that came here
	readAt  int32 // the tick at which an element was last read

	first   *value
	symbols *[takeAll]*mark
}

// maxDepth bounds the steps from a variable to a location: p.a.b[i].c has 8,
// with the four pointers that it follows.
const maxDepth = 8

func (l *loc) isInput() bool { return l.param != 0 || l.global != nil }

// child returns nil beyond maxDepth.
func (l *loc) child(step string) *loc {
	for _, kid := range l.kids {
		if kid.step == step {
			return kid
		}
	}
	if l.depth >= maxDepth || len(l.kids) >= 8*maxFields {
		return nil
	}
	for p := l; p.parent != nil && isFieldStep(step); p = p.parent {
		if p.step == step {
			return nil // one step along a linked structure is enough
		}
	}
	kid := &loc{parent: l, step: step, cell: l.cell, depth: l.depth + 1, param: l.param, global: l.global, born: l.born, made: l.made}
	if step == stepDeref {
		kid.cell = kid
	}
	l.kids = append(l.kids, kid)
	return kid
}

// initial returns what l holds until it is written.
func (l *loc) initial() *value {
	if l.first == nil {
		both := &struct {
			v    value
			from [1]*loc
		}{from: [1]*loc{l}}
		both.v.from = both.from[:]
		l.first = &both.v
	}
	return l.first
}

// symbol returns the mark that stands for some of the marks of input l.
func (l *loc) symbol(t take) *mark { return l.symbolSet(t)[0] }

// symbolSet returns the set of that one mark, with no allocation.
func (l *loc) symbolSet(t take) marks {
	if l.symbols == nil {
		l.symbols = new([takeAll]*mark)
	}
	if l.symbols[t] == nil {
		l.symbols[t] = &mark{state: derived, take: t, input: l}
		if t == takeOrder {
			l.symbols[t].state = shuffled
		}
	}
	return l.symbols[t : t+1 : t+1]
}

// inEntries reports whether l is, or is inside, the elements or keys of a container.
func (l *loc) inEntries() bool {
	for ; l != l.cell; l = l.parent {
		if isEntryStep(l.step) {
			return true
		}
	}
	return false
}

// behindEntries is like inEntries, but also looks back through pointers.
func (l *loc) behindEntries() bool {
	for l != nil && !isEntryStep(l.step) {
		l = l.parent
	}
	return l != nil
}

// writtenCells calls visit for the nearest cells below l that may have been written.
func (l *loc) writtenCells(visit func(*loc)) {
	if !l.dirty {
		return
	}
	for _, kid := range l.kids {
		if kid.cell != kid {
			kid.writtenCells(visit)
		} else if kid.dirty {
			visit(kid)
		}
	}
}

// A memory is the content of every cell on one path through a function, and
// the conditions that hold there. Forks share chunks until they write to them.
// A nil memory is a path that has ended.
type memory struct {
	chunks []*chunk
	guards *guard
	owner  *owner
}

// An owner is an identity: a chunk may be written only by the memory that has its owner.
type owner struct{ _ byte }

const chunkSize = 16

type chunk struct {
	owner  *owner
	values [chunkSize]*value
}

func (m *memory) fork() *memory {
	if m == nil {
		return nil
	}
	m.owner = nil
	return &memory{chunks: slices.Clone(m.chunks), guards: m.guards}
}

func (m *memory) chunk(i int) *chunk {
	if i < len(m.chunks) {
		return m.chunks[i]
	}
	return nil
}

func (m *memory) get(cell *loc) *value {
	if cell.slot != 0 {
		i := int(cell.slot - 1)
		if c := m.chunk(i / chunkSize); c != nil && c.values[i%chunkSize] != nil {
			return c.values[i%chunkSize]
		}
	}
	return cell.initial()
}

func (m *memory) set(cell *loc, v *value) {
	i := int(cell.slot - 1)
	for len(m.chunks) <= i/chunkSize {
		m.chunks = append(m.chunks, nil)
	}
	if m.owner == nil {
		m.owner = new(owner)
	}
	c := m.chunks[i/chunkSize]
	if c == nil || c.owner != m.owner {
		own := &chunk{owner: m.owner}
		if c != nil {
			own.values = c.values
		}
		c, m.chunks[i/chunkSize] = own, own
	}
	c.values[i%chunkSize] = v
}

// differences calls visit for each cell whose content is not the same in a and
// b. Its content is nil in a memory that has not written it.
func (f *frame) differences(a, b *memory, visit func(cell *loc, x, y *value)) {
	n := max(len(a.chunks), len(b.chunks))
	f.spend(1 + n/8)
	var none chunk
	for i := range n {
		p, q := a.chunk(i), b.chunk(i)
		if p == q {
			continue
		}
		if p == nil {
			p = &none
		} else if q == nil {
			q = &none
		}
		for j := range chunkSize {
			if x, y := p.values[j], q.values[j]; x != y {
				f.spend(1)
				visit(f.cells[i*chunkSize+j], x, y)
			}
		}
	}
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
