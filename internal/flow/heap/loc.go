package heap

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/keypath"
)

// Within reports whether inner is outer or a field of it.
func Within(inner, outer *Loc) bool {
	for ; inner != outer; inner = inner.Parent {
		if inner == inner.Cell {
			return false
		}
	}
	return true
}

// A Loc is a place in memory: a cell, or a field inside one.
//
// Locations are made when they are first used. What a location points to at
// the start is its child by stepDeref, which is a cell again. So an input, a
// zero value and the result of an unknown call all have an identity at every
// depth, at no cost until it is needed.
type Loc struct {
	Parent *Loc
	Step   Step
	Cell   *Loc
	Kids   []*Loc
	Depth  uint8

	Param  int32      // 1 + the index of the operand that it is reached from, or 0
	Global *types.Var // or the variable of this package
	Typ    types.Type // of an input, once it is known

	// Born is the tick at which the object came to exist, and made the tick at
	// which this location did. They differ for the result of append, which goes
	// on from its first argument.
	Born, Made int32

	slot    int32 // 1 + its index in memory, for a cell that has been written
	Dirty   bool  // a cell at or below it has been written
	Loss    loss  // the worst at or below it
	OwnLoss loss
	visited int32 // the last walk that came here
	ReadAt  int32 // the tick at which an element was last read

	First   *Value
	symbols *symbols
}

// symbols holds the plain marks that stand for an input, so that each is made once.
type symbols struct {
	byTake   [TakeAll]*Mark
	computed []*Mark // those with another Via or Ops
}

// MaxDepth bounds the steps from a variable to a location: p.a.b[i].c has 6,
// with the two pointers that it follows.
const MaxDepth = 40

// ShortPath is the depth up to which a path may lead through linked structures.
const ShortPath = 7

// A loss says what a bound has cost an input.
type loss uint8

const (
	LostDetail loss = 1 + iota // how a result depends on it, or what lies further along a linked structure
	LostOrder                  // an order that it may have
)

func (l *Loc) LoseDetail(isOrder bool) {
	level := LostDetail
	if isOrder {
		level = LostOrder
	}
	l.OwnLoss = max(l.OwnLoss, level)
	for ; l != nil && l.Loss < level; l = l.Parent {
		l.Loss = level
	}
}

// InputType returns the type of an input, or nil.
func (l *Loc) InputType() types.Type {
	switch {
	case l.Typ != nil:
	case l.Parent != nil:
		l.Typ = TypeAt(l.Parent.InputType(), l.Step)
	case l.Global != nil:
		l.Typ = l.Global.Type()
	}
	return l.Typ
}

// repeats reports whether a step from an input leads along a linked structure: by one field for the
// second time or, on a long path, through an interface or to a type that the path has met before.
func (l *Loc) repeats(step Step) bool {
	if !step.IsField() {
		return false
	}
	var inner types.Type
	if l.Depth >= ShortPath {
		if inner = l.InputType(); inner == nil {
			return true
		}
	}
	for p := l; p.Parent != nil; p = p.Parent {
		if p.Step.IsField() && p.Cell != l.Cell && (inner != nil || p.Step == step) {
			if outer := p.Parent.InputType(); outer == nil || types.Identical(outer, cmp.Or(inner, l.InputType(), outer)) {
				return true
			}
		}
	}
	return false
}

func (l *Loc) IsInput() bool { return l.Param != 0 || l.Global != nil }

// Child returns nil beyond the bounds.
func (l *Loc) Child(step Step) *Loc {
	for _, kid := range l.Kids {
		if kid.Step == step {
			return kid
		}
	}
	if isFull := l.Depth >= MaxDepth || len(l.Kids) >= 8*MaxFields; isFull || l.IsInput() && l.repeats(step) {
		l.LoseDetail(isFull)
		return nil
	}
	kid := &Loc{Parent: l, Step: step, Cell: l.Cell, Depth: l.Depth + 1, Param: l.Param, Global: l.Global, Born: l.Born, Made: l.Made}
	if step == StepDeref {
		kid.Cell = kid
	}
	l.Kids = append(l.Kids, kid)
	return kid
}

// Initial returns what l holds until it is written.
func (l *Loc) Initial() *Value {
	if l.First == nil {
		both := &struct {
			v    Value
			from [1]*Loc
		}{from: [1]*Loc{l}}
		both.v.From = both.from[:]
		l.First = &both.v
	}
	return l.First
}

// symbol returns the mark that stands for some of the marks of input l.
func (l *Loc) symbol(t take) *Mark { return l.symbolSet(t)[0] }

// symbolSet returns the set of that one mark, with no allocation.
func (l *Loc) symbolSet(t take) Marks {
	if l.symbols == nil {
		l.symbols = new(symbols)
	}
	set := l.symbols.byTake[t : t+1 : t+1]
	if set[0] == nil {
		set[0] = &Mark{State: Derived, Take: t, Input: l}
		if t == TakeOrder {
			set[0].State = Shuffled
		}
	}
	return set
}

// computed returns the mark with another Via and other Ops.
func (m *Mark) computed(via keypath.Kind, ops Ops) *Mark {
	change := func(c *Mark) { c.Via, c.Ops = via, ops }
	if m.Input == nil || m.Input.symbols == nil || m.Take >= TakeAll {
		return m.With(change)
	}
	known := m.Input.symbols
	if known.byTake[m.Take] != m && !slices.Contains(known.computed, m) {
		return m.With(change)
	}
	for _, c := range known.computed {
		if c.Take == m.Take && c.Via == via && c.Ops == ops {
			return c
		}
	}
	c := m.With(change)
	known.computed = append(known.computed, c)
	return c
}

// InEntries reports whether l is, or is inside, the elements or keys of a container.
func (l *Loc) InEntries() bool {
	for ; l != l.Cell; l = l.Parent {
		if l.Step.IsEntries() {
			return true
		}
	}
	return false
}

// BehindEntries is like inEntries, but also looks back through pointers.
func (l *Loc) BehindEntries() bool {
	for l != nil && !l.Step.IsEntries() {
		l = l.Parent
	}
	return l != nil
}

// writtenCells calls visit for the nearest cells below l that may have been written.
func (l *Loc) writtenCells(visit func(*Loc)) {
	if !l.Dirty {
		return
	}
	for _, kid := range l.Kids {
		if kid.Cell != kid {
			kid.writtenCells(visit)
		} else if kid.Dirty {
			visit(kid)
		}
	}
}

func LeadsTo(from, to *Loc) bool {
	for to != nil && to != from {
		to = to.Parent
	}
	return to != nil
}
