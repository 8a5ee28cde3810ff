package flow

import (
	"go/ast"
	"math/bits"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// This file holds the loop rules for a value that is computed from what earlier rounds have left.

// foldOf reports whether a value is computed from what earlier rounds left at
// p, and by which operations.
func foldOf(own marks, p place) (through ops, ok bool) {
	for _, m := range own {
		if m.isKeptAt(p) {
			through, ok = through|m.ops, true
		}
	}
	return through, ok
}

// isKeptAt reports whether the mark is that of what earlier rounds left at p.
func (m *mark) isKeptAt(p place) bool {
	return m.state == running && m.slot != nil && slices.ContainsFunc(p.locs, func(l *loc) bool { return within(m.slot, l) || within(l, m.slot) })
}

// within reports whether inner is outer or a field of it.
func within(inner, outer *loc) bool {
	for ; inner != outer; inner = inner.parent {
		if inner == inner.cell {
			return false
		}
	}
	return true
}

// accumulate returns what is stored by total = total op entry. Where the
// operation is not known, it is taken to commute, like max.
func (f *frame) accumulate(l *loop, v *value, through ops, at ast.Node) *value {
	how := How(0)
	switch {
	case through&opJoin != 0:
		how = Joined
	case through == opFloat:
		how = Rounded
	case bits.OnesCount8(uint8(through)) > 1:
		how = Mixed
	}
	inTurn := func(m *mark) *mark {
		return f.traced(m, Gathered, at).with(func(c *mark) {
			c.state, c.how, c.gather = entry, how, at
			if f.inImports {
				c.flags |= importLine
			}
		})
	}
	var order marks
	entries := v.marks.entriesOf(l)
	selects := f.selects(l, entries)
	if selects != nil && how == Joined {
		order = f.orderOfChosen(l, entries.each(inTurn))
	}
	return f.rewrite(l, v, func(m *mark) *mark {
		switch {
		case m.state == running || m.state == filling || m.src == nil && !m.symbolic():
			return m
		case selects != nil && m.state == entry && how != Rounded && through != 0:
			return selects(m)
		case how == 0 && m.state == entry && !commutes(through, m):
			return m.guessedFold(Doubt{guess.Commutes, at})
		case how == 0:
			return m.as(folded)
		}
		return inTurn(m)
	}).plus(order)
}

// commutes reports whether the operations by which an entry is taken in are known to give one result in any order.
func commutes(through ops, entry *mark) bool {
	if last := entry.part.Last(); through == 0 {
		return last == keypath.Fold("min") || last == keypath.Fold("max") || last == keypath.Fold("&") || last == keypath.Truth
	}
	return slices.Contains([]ops{opAdd, opMul, opXor, opOr}, through)
}

// guessedFold returns the mark of an entry that has been taken in by something which is likely to commute.
func (m *mark) guessedFold(why Doubt) *mark {
	return m.as(folded).flagged(unproved).doubted(why)
}
