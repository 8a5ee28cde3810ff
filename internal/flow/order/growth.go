package order

import (
	"cmp"
	"go/ast"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
)

// This file holds the loop rules for a slice that grows: by every entry, or by a selection.

// Limit returns where a loop stops taking entries after some rounds, or nil.
func (r *Rules) Limit(l *heap.Loop) ast.Node {
	if g := r.Guard(heap.WithinLimit, l); g != nil {
		return g.Node
	}
	return l.Stop
}

// selects returns nil if every entry that passes the loop's tests gets here in
// any order. Otherwise it returns a function that marks an entry as one of a
// selection that depends on the order.
func (r *Rules) selects(l *heap.Loop, entries heap.Marks) func(*heap.Mark) *heap.Mark {
	how, at := leak.Limited, r.Limit(l)
	if at == nil {
		seen := r.Guard(heap.UnseenEntry, l)
		if seen != nil && seen.TiesBest { // all the best entries are kept, so there is no choice
			l.Ranking.Opaque = true
			return nil
		}
		differs := func(m *heap.Mark) bool { return !m.Part.Within(seen.Part) && !m.Hidden() }
		if seen == nil || !seen.Overlaps && (heap.IsLikelyUnique(seen.Part) || !entries.Surest().Any(differs)) {
			return nil
		}
		how, at = leak.Deduped, seen.Node
	}
	site := &leak.Site{Node: at}
	return func(m *heap.Mark) *heap.Mark { return m.With(func(c *heap.Mark) { c.How, c.Cut = how, site }) }
}

// duplicates returns the doubted marks of a list that gets the first entry of each
// kind, where no two entries are likely to be of one kind.
func (r *Rules) duplicates(l *heap.Loop, entries heap.Marks) heap.Marks {
	seen := r.Guard(heap.UnseenEntry, l)
	if seen == nil || seen.TiesBest || heap.IsSurelyOwn(seen.Part) {
		return nil
	}
	return entries.Only(func(m *heap.Mark) bool { return !m.Part.Within(seen.Part) }).Choices(leak.Deduped, leak.Doubt{Reason: guess.UniqueKey, At: seen.Node})
}

// ofSeenObject narrows the entries of an item that has itself been looked up in
// a seen-set. Whichever entry leads to it first, the same object is kept.
//
//	if p := load(name); !seen[p] { list = append(list, p) }
func (r *Rules) ofSeenObject(item *heap.Value, entries heap.Marks) heap.Marks {
	for _, own := range item.Marks.Only((*heap.Mark).IsEntry) {
		if seen := r.Guard(heap.UnseenEntry, own.Loop); seen != nil && seen.Part.Equal(own.Part) {
			entries = entries.Only(func(m *heap.Mark) bool { return m.Loop != own.Loop || m.Part.Within(own.Part) })
		}
	}
	return entries
}

// growth returns the marks of a slice that outlives the round and is given these entries.
func (r *Rules) growth(l *heap.Loop, entries heap.Marks, at ast.Node) heap.Marks {
	if why, ok := r.OnlyOne(l); ok {
		entries = entries.Dismissed(why)
	} else if g := r.Guard(heap.Merging, l); g != nil {
		entries = entries.Doubted(leak.Doubt{Reason: guess.SortedByHand, At: g.Node})
	}
	lookup := r.Guard(heap.LikelyOneEntry, l)
	if lookup != nil && lookup.Aliases { // one setting with several spellings
		entries = entries.DismissedIf(leak.Doubt{Reason: guess.OneMatch, At: lookup.Node}, func(m *heap.Mark) bool { return !heap.IsOwn(m.Part) || m.Part.Is(keypath.ID) })
	}
	selects, arePrefixes := r.selects(l, entries), r.Guard(heap.PrefixEntry, l) != nil
	isBuilt := len(entries) > 0 && !r.OnlyLists(l.Node, at)
	order := entries.Each(func(m *heap.Mark) *heap.Mark {
		if m.Hidden() {
			return nil
		}
		return r.Traced(m, leak.Gathered, at).With(func(c *heap.Mark) {
			c.State, c.How, c.Part, c.Gather = heap.Grown, 0, keypath.WholeKey, cmp.Or(c.Gather, at)
			if c.Flags &^= heap.Shared; arePrefixes {
				c.Flags |= heap.Prefixes
			}
			if lookup != nil {
				c.Flags |= heap.LookedFor
			}
			if isBuilt {
				c.Flags |= heap.Built
			}
			if l != r.Loops[len(r.Loops)-1] && !l.Concurrent && !c.Symbolic() {
				c.Flags |= heap.InBlocks
			}
		})
	})
	if selects == nil {
		return order.Union(r.duplicates(l, entries))
	}
	return order.Each(selects).Union(r.orderOfChosen(l, order))
}

// orderOfChosen returns the order of a selection, which is followed further than
// the choice itself. A limit gives none, as it may well be one.
func (r *Rules) orderOfChosen(l *heap.Loop, order heap.Marks) heap.Marks {
	if r.Limit(l) != nil {
		return nil
	}
	return order.Flagged(heap.Thinned)
}

// TakeBack pops a stack. What a round pushes and pops again leaves no order behind.
func (r *Rules) TakeBack(header *heap.Value, at ast.Node) {
	for _, cell := range header.Targets() {
		content := r.Get(cell)
		if order := content.Order(); len(order) > 0 {
			r.setOrder(cell, content, WithoutPushed(order, at))
		}
	}
}

func WithoutPushed(order heap.Marks, at ast.Node) heap.Marks {
	return order.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case m.State == heap.Grown || m.State == heap.Added:
			return m.Doubted(leak.Doubt{Reason: guess.Popped, At: at})
		case m.Symbolic():
			return m.Flagged(heap.Popped)
		}
		return m
	})
}

// Evict handles a delete of the round's key from a map. If the loop stops after some, the order decides which entries are left.
// That shows in the map as a whole. A lookup is taken to be that of a cache, which gives the same either way.
func (r *Rules) Evict(table heap.Operand, key *heap.Value) {
	for _, m := range key.Marks {
		if !m.IsEntry() || !m.Live() || m.Hidden() {
			continue
		}
		limit := cmp.Or(r.Limit(m.Loop), r.StopsAtSize(m.Loop.Node, table.E))
		for _, cell := range table.V.Targets() {
			if limit != nil && m.Loop.Outlives(cell) {
				r.Put(cell, r.Get(cell).Plus(heap.Marks{r.Selection(m, leak.Limited, nil, limit).Flagged(heap.OfWhole)}))
			}
		}
	}
}
