package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// This file holds the loop rules: what becomes of a round's entry when it is
// stored in something that outlives the round. An entry mark that is left in
// place means that the last round wins.

// store assigns v to p.
func (f *frame) store(p place, v *value, at ast.Node) {
	if len(p.locs) == 0 {
		if p.isBeyond {
			f.endValue(AtBound, at, v)
		}
		return
	}
	if v.isEmpty() {
		v = f.zero(p.typ)
	}
	key := p.key
	for _, l := range f.loops {
		if !l.unordered {
			continue
		}
		if slices.ContainsFunc(p.locs, l.outlives) {
			v = f.keep(l, p, v, at)
			if key != nil {
				key = f.putAway(l, key, f.roundMarks(l, key).entriesOf(l))
			}
		} else {
			v = f.steer(l, p, v)
		}
	}
	v = f.trimmed(v)
	for _, l := range p.locs {
		if l.isInput() {
			f.noteAddress(l.cell, p.via)
		}
		if key != nil && !key.isBlank() {
			if keys := l.parent.child(stepKey); keys != nil {
				f.put(keys, join(f.get(keys), f.trimmed(key)))
			}
		}
		if p.weak {
			f.put(l, join(f.get(l), v))
		} else {
			f.put(l, v)
		}
	}
}

// step stores a value that is computed from the one that it replaces: n++.
func (f *frame) step(p place, ms marks, at ast.Node) {
	for _, l := range f.loops {
		if !l.muted && slices.ContainsFunc(p.locs, l.outlives) {
			ms = ms.add(&mark{state: folded, loop: l})
		}
	}
	f.store(p, scalar(ms), at)
}

// noteAddress records, for the summary, the inputs that chose a place.
func (f *frame) noteAddress(cell *loc, via marks) {
	if via = via.only(func(m *mark) bool { return m.state == derived }); len(via) > 0 {
		if f.addresses == nil {
			f.addresses = map[*loc]marks{}
		}
		f.addresses[cell] = f.addresses[cell].union(via)
	}
}

// roundMarks returns l's marks in v and in the objects that this round has made for it.
func (f *frame) roundMarks(l *loop, v *value) marks {
	return f.marksIn(v, l.inRound, func(m *mark) bool { return m.loop == l })
}

// steer makes a variable of the round depend on the entry if the entry decides
// whether it is assigned.
func (f *frame) steer(l *loop, p place, v *value) *value {
	if g := f.guard(onEntry, l); g != nil && isScalar(p.typ) && p.locs[0].born <= g.tick && !v.marks.has(entry, l) {
		return v.plus(g.marks)
	}
	return v
}

// keep returns what is stored when a round of l assigns v to a place that outlives it.
func (f *frame) keep(l *loop, p place, v *value, at ast.Node) *value {
	own := f.roundMarks(l, v)
	entries, address := own.entriesOf(l), p.via.entriesOf(l)
	inTable := p.locs[0].inEntries()
	if inTable {
		f.markTable(p, marks{{state: filling, loop: l}})
	}
	fold, isFold := foldOf(own, p)
	whyOne, isOne := f.onlyOne(l)
	whyAny, isAny := f.whyNoChoice(l)
	if f.tracing && !(isOne && whyOne.IsFact()) {
		f.traceStore(l, p, own, at)
	}

	switch {
	case len(own)+len(address) == 0:
		return v
	case isOne && len(address) == 0:
		return f.putAway(l, v, nil).plus(entries.choices(Picked, whyOne))
	case isOne:
		f.markTable(p, address.choices(Picked, whyOne))
		return f.putAway(l, v, nil)
	case model.HasInfo(p.typ, types.IsBoolean) && len(address) == 0:
		if isFold { // all = all && ok
			return f.putAway(l, v, nil)
		}
		return f.putAway(l, v, nil).plus(entries.choices(Picked, Doubt{guess.AnyEntry, at}))
	case p.cursor.has(running, l) && len(entries) > 0: // n += copy(buf[n:], k)
		return f.accumulate(l, v, opJoin, at)
	case len(address) > 0 && !(p.inText && isFold && fold&opJoin == 0): // but for bits[k/8] |= 1 << (k%8)
		return f.keepByEntry(l, p, v, address, fold).plus(collisions(l, p, own, address, at))
	case inTable && p.via.has(running, l) && !p.weak && f.contents(v).marks.has(grown, l): // shards[i%n] = append(shards[i%n], k)
		f.markTable(p, f.contents(v).marks.entriesOf(l))
		return f.putAway(l, v, nil)
	case inTable && p.via.has(running, l): // keys[i] = k; i++
		if p.key != nil {
			f.markTable(p, entries.each(func(m *mark) *mark { return visible(m, m.vary(Numbered)) }))
		} else {
			f.markTable(p, f.growth(l, entries, at))
		}
		return f.putAway(l, v, entries)
	case isFold:
		if fold == 0 && !slices.Contains(l.best, p.locs[0]) {
			l.best = append(l.best, p.locs[0])
		}
		return f.accumulate(l, v, fold, at)
	case len(entries) == 0:
		return v
	case own.has(filling, l) && is[*types.Slice](p.typ): // list = merge(list, x), which may sort
		return f.putAway(l, v, entries)
	case p.replayed && is[*types.Map](p.typ) && len(v.from)+len(v.refs) > 1: // a callee makes the map if it is nil
		return f.putAway(l, v, nil)
	case isAny && f.guard(betterEntry, l) == nil:
		if l.again {
			return f.putAway(l, v, nil).plus(entries.choices(Picked, whyAny))
		}
		l.undecided = true
	case inTable && p.key == nil && !p.weak: // an element is replaced by what is made of it
		return f.putAway(l, v, nil)
	case inTable && p.key != nil && !isScalar(p.keyType), p.bulk:
		return f.putAway(l, v, nil).plus(entries.choices(Picked, Doubt{guess.UniqueKey, at}))
	case f.guard(betterEntry, l) != nil:
		return f.keepBest(l, p, v, entries)
	}
	return carrying(v, entries)
}

// carrying returns v with the entries on its header, if it is a pointer to an
// object that holds them.
func carrying(v *value, entries marks) *value {
	if len(v.refs) == 0 {
		return v
	}
	return v.plus(entries.ofRound())
}

// visible returns result unless m is hidden by a tie.
func visible(m, result *mark) *mark {
	if m.hidden() {
		return nil
	}
	return result
}

// collisions returns the doubted marks of a value that is kept in a table, if two
// entries may lead to its place and leave different things there.
func collisions(l *loop, p place, own, address marks, at ast.Node) marks {
	isApart := func(m *mark) bool { // the key selects it, or it is a part of the entry's own object
		return isSurelyOwn(m.part.Before(keypath.Index)) && m.flags&shared == 0 || !m.part.Has(keypath.Index) ||
			m.flags&shared == 0 && !isOwn(m.part.Before(keypath.Index))
	}
	if address.any(isApart) || own.has(grown, l) {
		return nil
	}
	index := address[0].part.Before(keypath.Index)
	differ := own.entriesOf(l).only(func(m *mark) bool { return !m.part.Within(index) })
	switch through, isFold := foldOf(own, p); {
	case !isFold:
		return differ.choices(Picked, Doubt{guess.UniqueKey, at})
	case through == opFloat:
		return differ.choices(Rounded, Doubt{guess.Rounding, at})
	default:
		return differ.only(func(m *mark) bool { return !commutes(through, m) }).choices(Mixed, Doubt{guess.Commutes, at})
	}
}

// keepByEntry handles a place that the entry selects: out[k] = v.
func (f *frame) keepByEntry(l *loop, p place, v *value, address marks, fold ops) *value {
	if l.stores == nil {
		l.stores = map[*loc]int{}
	}
	if !l.again {
		l.stores[p.locs[0]]++
	}
	v = v.withMarks(v.marks.each(func(m *mark) *mark {
		if m.loop == l && m.isKeptAt(p) { // groups[g].total += n
			return uncounted(m)
		}
		return m
	}))
	if limit := f.limit(l); limit != nil && p.key != nil {
		f.markTable(p, address.each(func(m *mark) *mark { return f.selection(m, Limited, nil, limit) }))
	}
	if p.replayed && !p.locs[0].inEntries() && v.marks.has(folded, l) { // a callee's count of its own
		return f.putAway(l, v, nil)
	}
	isWhole := v.marks.any(func(m *mark) bool { return m.state == entry && m.loop == l && m.part.Is(keypath.ID) })
	if address.any(func(m *mark) bool { return m.flags&shared == 0 }) || len(v.refs) > 0 && !isWhole {
		return f.putAway(l, v, address)
	}

	// Several entries may lead to this place.
	if fold&opJoin != 0 && f.guard(betterEntry, l) == nil {
		return f.accumulate(l, v, fold, nil)
	}
	index := address[0].part.Before(keypath.Index)
	if f.guard(betterEntry, l) != nil && l.tie != nil && !v.marks.has(filling, l) { // the best of each group
		return v.mapMarks(func(m *mark) *mark {
			switch {
			case !m.isEntryOf(l):
				return m
			case m.part.Within(index):
				return nil
			}
			return m.with(func(c *mark) { c.tie = l.tie })
		})
	}
	seen := f.guard(unseenEntry, l)
	firstWins := seen != nil && seen.absent && !isLikelyUnique(index)
	collides := index.Has(keypath.Lossy) && !slices.Contains(index, keypath.Truth)
	isPlain := isScalar(p.typ) && !model.HasInfo(p.typ, types.IsBoolean)
	if p.key != nil && l.again && l.stores[p.locs[0]] == 1 && !v.marks.has(filling, l) && !v.marks.has(running, l) &&
		len(l.ranking.Keys) == 0 && !l.ranking.Opaque && (isPlain && (firstWins || collides) || isWhole && firstWins) {
		return v.mapMarks(func(m *mark) *mark {
			if m.isEntryOf(l) && m.part.Within(index) {
				return nil
			}
			return m
		})
	}
	return f.putAway(l, v, address)
}

// rewrite changes l's marks in v and in the objects that this round has made for it.
func (f *frame) rewrite(l *loop, v *value, change func(*mark) *mark) *value {
	return f.walk(v, l.inRound, func(v *value) *value {
		return v.withMarks(v.marks.each(func(m *mark) *mark {
			if m.loop != l {
				return m
			}
			return change(m)
		}))
	})
}

// putAway returns v as it is kept in a slot that belongs to the given entries.
// It no longer depends on the round, unless it holds a counter:
//
//	ids[name] = len(ids)
func (f *frame) putAway(l *loop, v *value, entries marks) *value {
	var numbered *mark
	entries = entries.surest()
	if i := slices.IndexFunc(entries, func(m *mark) bool { return !m.hidden() }); i >= 0 {
		numbered = entries[i].with(func(c *mark) { c.state = entry }).vary(Numbered)
	}
	// The objects of this round keep their entries, as the round may still use them.
	v = f.walk(v, l.inRound, func(v *value) *value {
		return withTotals(v).withMarks(v.marks.each(func(m *mark) *mark {
			if m.loop == l && m.state == running && m.flags&counts != 0 {
				return numbered
			}
			return m
		}))
	})
	for _, cell := range v.refs {
		if content := f.get(cell); cell.made >= l.start && content.marks.has(grown, l) && !entries.any(func(m *mark) bool { return m.flags&shared != 0 }) {
			f.put(cell, content.withMarks(content.marks.only(func(m *mark) bool { return m.loop != l }))) // out[k] = append(prefix, k)
		}
	}
	return v.mapMarks(func(m *mark) *mark {
		if m.loop != l || m.state == folded && m.src == nil && !m.symbolic() {
			return m
		}
		return l.member(m)
	})
}

// withTotals returns v with its totals told from counters. A total belongs to
// one element of a container, and is still in the field where it was kept.
func withTotals(v *value) *value {
	return v.mapFields(func(step step, field *value) *value {
		return field.withMarks(field.marks.each(func(m *mark) *mark {
			if m.state == running && m.slot.behindEntries() && m.slot.step == step {
				return uncounted(m)
			}
			return m
		}))
	})
}

// markTable adds marks to the container that p is an element of.
func (f *frame) markTable(p place, ms marks) {
	if len(ms) == 0 {
		return
	}
	for _, l := range p.locs {
		for l != l.cell && !l.step.isEntries() {
			l = l.parent
		}
		if l != l.cell {
			f.put(l.parent, f.get(l.parent).plus(ms))
		}
	}
}
