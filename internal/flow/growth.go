package flow

import (
	"cmp"
	"go/ast"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// This file holds the loop rules for a slice that grows: by every entry, or by a selection.

// limit returns where a loop stops taking entries after some rounds, or nil.
func (f *frame) limit(l *loop) ast.Node {
	if g := f.guard(withinLimit, l); g != nil {
		return g.node
	}
	return l.stop
}

// selects returns nil if every entry that passes the loop's tests gets here in
// any order. Otherwise it returns a function that marks an entry as one of a
// selection that depends on the order.
func (f *frame) selects(l *loop, entries marks) func(*mark) *mark {
	how, at := Limited, f.limit(l)
	if at == nil {
		seen := f.guard(unseenEntry, l)
		if seen != nil && seen.tiesBest { // all the best entries are kept, so there is no choice
			l.ranking.Opaque = true
			return nil
		}
		if seen == nil || isLikelyUnique(seen.part) || !entries.surest().any(func(m *mark) bool { return !m.part.Within(seen.part) && !m.hidden() }) {
			return nil
		}
		how, at = Deduped, seen.node
	}
	site := &Site{Node: at}
	return func(m *mark) *mark { return m.with(func(c *mark) { c.how, c.cut = how, site }) }
}

// duplicates returns the doubted marks of a list that gets the first entry of each
// kind, where no two entries are likely to be of one kind.
func (f *frame) duplicates(l *loop, entries marks) marks {
	seen := f.guard(unseenEntry, l)
	if seen == nil || seen.tiesBest || isSurelyOwn(seen.part) {
		return nil
	}
	return entries.only(func(m *mark) bool { return !m.part.Within(seen.part) }).choices(Deduped, Doubt{guess.UniqueKey, seen.node})
}

// ofSeenObject narrows the entries of an item that has itself been looked up in
// a seen-set. Whichever entry leads to it first, the same object is kept.
//
//	if p := load(name); !seen[p] { list = append(list, p) }
func (f *frame) ofSeenObject(item *value, entries marks) marks {
	for _, own := range item.marks.only((*mark).isEntry) {
		if seen := f.guard(unseenEntry, own.loop); seen != nil && seen.part.Equal(own.part) {
			entries = entries.only(func(m *mark) bool { return m.loop != own.loop || m.part.Within(own.part) })
		}
	}
	return entries
}

// growth returns the marks of a slice that outlives the round and is given these entries.
func (f *frame) growth(l *loop, entries marks, at ast.Node) marks {
	if why, ok := f.onlyOne(l); ok {
		entries = entries.dismissed(why)
	} else if g := f.guard(merging, l); g != nil {
		entries = entries.doubted(Doubt{guess.SortedByHand, g.node})
	}
	lookup := f.guard(likelyOneEntry, l)
	if lookup != nil && lookup.aliases { // one setting with several spellings
		entries = entries.dismissedIf(Doubt{guess.OneMatch, lookup.node}, func(m *mark) bool { return !isOwn(m.part) || m.part.Is(keypath.ID) })
	}
	selects, arePrefixes := f.selects(l, entries), f.guard(prefixEntry, l) != nil
	order := entries.each(func(m *mark) *mark {
		if m.hidden() {
			return nil
		}
		return f.traced(m, Gathered, at).with(func(c *mark) {
			c.state, c.how, c.part, c.gather = grown, 0, keypath.WholeKey, cmp.Or(c.gather, at)
			if c.flags &^= shared; arePrefixes {
				c.flags |= prefixes
			}
			if lookup != nil {
				c.flags |= lookedFor
			}
			if l != f.loops[len(f.loops)-1] && !l.concurrent && !c.symbolic() {
				c.flags |= inBlocks
			}
		})
	})
	if selects == nil {
		return order.union(f.duplicates(l, entries))
	}
	return order.each(selects).union(f.orderOfChosen(l, order))
}

// orderOfChosen returns the order of a selection, which is followed further than
// the choice itself. A limit gives none, as it may well be one.
func (f *frame) orderOfChosen(l *loop, order marks) marks {
	if f.limit(l) != nil {
		return nil
	}
	return order.flagged(thinned)
}

// takeBack pops a stack. What a round pushes and pops again leaves no order behind.
func (f *frame) takeBack(header *value, at ast.Node) {
	for _, cell := range header.targets() {
		content := f.get(cell)
		if order := content.order(); len(order) > 0 {
			f.setOrder(cell, content, withoutPushed(order, at))
		}
	}
}

func withoutPushed(order marks, at ast.Node) marks {
	return order.each(func(m *mark) *mark {
		switch {
		case m.state == grown || m.state == added:
			return m.doubted(Doubt{guess.Popped, at})
		case m.symbolic():
			return m.flagged(popped)
		}
		return m
	})
}
