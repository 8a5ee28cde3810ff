package order

import (
	"go/ast"
	"math/bits"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
)

// This file holds the loop rules for a value that is computed from what earlier rounds have left.

// foldOf reports whether a value is computed from what earlier rounds left at
// p, and by which operations.
func foldOf(own heap.Marks, p heap.Place) (through heap.Ops, ok bool) {
	for _, m := range own {
		if isKeptAt(m, p) {
			through, ok = through|m.Ops, true
		}
	}
	return through, ok
}

// isKeptAt reports whether the mark is that of what earlier rounds left at p.
func isKeptAt(m *heap.Mark, p heap.Place) bool {
	return m.State == heap.Running && m.Slot != nil && slices.ContainsFunc(p.Locs, func(l *heap.Loc) bool { return heap.Within(m.Slot, l) || heap.Within(l, m.Slot) })
}

// accumulate returns what is stored by total = total op entry. Where the
// operation is not known, it is taken to commute, like max.
func (r *Rules) accumulate(l *heap.Loop, v *heap.Value, through heap.Ops, at ast.Node) *heap.Value {
	how := leak.How(0)
	switch {
	case through&heap.OpJoin != 0:
		how = leak.Joined
	case through == heap.OpFloat:
		how = leak.Rounded
	case bits.OnesCount8(uint8(through)) > 1:
		how = leak.Mixed
	}
	inTurn := func(m *heap.Mark) *heap.Mark {
		return r.Traced(m, leak.Gathered, at).With(func(c *heap.Mark) {
			c.State, c.How, c.Gather = heap.Entry, how, at
			if r.InImports {
				c.Flags |= heap.ImportLine
			}
		})
	}
	var order heap.Marks
	entries := v.Marks.EntriesOf(l)
	selects := r.selects(l, entries)
	if selects != nil && how == leak.Joined {
		order = r.orderOfChosen(l, entries.Each(inTurn))
	}
	return r.rewrite(l, v, func(m *heap.Mark) *heap.Mark {
		switch {
		case m.State == heap.Running || m.State == heap.Filling || m.Src == nil && !m.Symbolic():
			return m
		case selects != nil && m.State == heap.Entry && how != leak.Rounded && through != 0:
			return selects(m)
		case how == 0 && m.State == heap.Entry && !commutes(through, m):
			return guessedFold(m, leak.Doubt{Reason: guess.Commutes, At: at})
		case how == 0:
			return m.As(heap.Folded)
		}
		return inTurn(m)
	}).Plus(order)
}

// commutes reports whether the operations by which an entry is taken in are known to give one result in any order.
func commutes(through heap.Ops, entry *heap.Mark) bool {
	if last := entry.Part.Last(); through == 0 {
		return last == keypath.Fold("min") || last == keypath.Fold("max") || last == keypath.Fold("&") || last == keypath.Truth
	}
	return slices.Contains([]heap.Ops{heap.OpAdd, heap.OpMul, heap.OpXor, heap.OpOr}, through)
}

// guessedFold returns the mark of an entry that has been taken in by something which is likely to commute.
func guessedFold(m *heap.Mark, why leak.Doubt) *heap.Mark {
	return m.As(heap.Folded).Flagged(heap.Unproved).Doubted(why)
}

// Probed returns the marks of a name that depends on which others a registry has, given how that depends on the rounds.
func Probed(registry heap.Marks) heap.Marks {
	return registry.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case m.State == heap.Filling:
			return m.With(func(c *heap.Mark) { c.State, c.Flags = heap.Running, heap.Counts })
		case m.Take == heap.TakeRound:
			return m.Flagged(heap.Probed)
		}
		return nil
	})
}
