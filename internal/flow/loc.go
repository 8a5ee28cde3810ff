package flow

import (
	"cmp"
	"go/types"
)

// A loc is a place in memory: a cell, or a field inside one.
//
// Locations are made when they are first used. What a location points to at
// the start is its child by stepDeref, which is a cell again. So an input, a
// zero value and the result of an unknown call all have an identity at every
// depth, at no cost until it is needed.
type loc struct {
	parent *loc
	step   step
	cell   *loc
	kids   []*loc
	depth  uint8

	param  int32      // 1 + the index of the operand that it is reached from, or 0
	global *types.Var // or the variable of this package
	typ    types.Type // of an input, once it is known

	// born is the tick at which the object came to exist, and made the tick at
	// which this location did. They differ for the result of append, which goes
	// on from its first argument.
	born, made int32

	slot    int32 // 1 + its index in memory, for a cell that has been written
	dirty   bool  // a cell at or below it has been written
	loss    loss  // the worst at or below it
	ownLoss loss
	visited int32 // the last walk that came here
	readAt  int32 // the tick at which an element was last read

	first   *value
	symbols *[takeAll]*mark
}

// maxDepth bounds the steps from a variable to a location: p.a.b[i].c has 6,
// with the two pointers that it follows.
const maxDepth = 40

// shortPath is the depth up to which a path may lead through linked structures.
const shortPath = 7

// A loss says what a bound has cost an input.
type loss uint8

const (
	lostDetail loss = 1 + iota // how a result depends on it, or what lies further along a linked structure
	lostOrder                  // an order that it may have
)

func (l *loc) loseDetail(isOrder bool) {
	level := lostDetail
	if isOrder {
		level = lostOrder
	}
	l.ownLoss = max(l.ownLoss, level)
	for ; l != nil && l.loss < level; l = l.parent {
		l.loss = level
	}
}

// inputType returns the type of an input, or nil.
func (l *loc) inputType() types.Type {
	switch {
	case l.typ != nil:
	case l.parent != nil:
		l.typ = typeAt(l.parent.inputType(), l.step)
	case l.global != nil:
		l.typ = l.global.Type()
	}
	return l.typ
}

// repeats reports whether a step from an input leads along a linked structure: by one field for the
// second time or, on a long path, through an interface or to a type that the path has met before.
func (l *loc) repeats(step step) bool {
	if !step.isField() {
		return false
	}
	var inner types.Type
	if l.depth >= shortPath {
		if inner = l.inputType(); inner == nil {
			return true
		}
	}
	for p := l; p.parent != nil; p = p.parent {
		if p.step.isField() && p.cell != l.cell && (inner != nil || p.step == step) {
			if outer := p.parent.inputType(); outer == nil || types.Identical(outer, cmp.Or(inner, l.inputType(), outer)) {
				return true
			}
		}
	}
	return false
}

func (l *loc) isInput() bool { return l.param != 0 || l.global != nil }

// child returns nil beyond the bounds.
func (l *loc) child(step step) *loc {
	for _, kid := range l.kids {
		if kid.step == step {
			return kid
		}
	}
	if isFull := l.depth >= maxDepth || len(l.kids) >= 8*maxFields; isFull || l.isInput() && l.repeats(step) {
		l.loseDetail(isFull)
		return nil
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
		if l.step.isEntries() {
			return true
		}
	}
	return false
}

// behindEntries is like inEntries, but also looks back through pointers.
func (l *loc) behindEntries() bool {
	for l != nil && !l.step.isEntries() {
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
