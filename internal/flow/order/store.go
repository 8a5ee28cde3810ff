package order

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file holds the loop rules: what becomes of a round's entry when it is
// stored in something that outlives the round. An entry mark that is left in
// place means that the last round wins.

// Store assigns v to p.
func (r *Rules) Store(p heap.Place, v *heap.Value, at ast.Node) {
	if len(p.Locs) == 0 {
		if p.IsBeyond {
			r.EndValue(leak.AtBound, at, v)
		}
		return
	}
	if v.IsEmpty() {
		v = r.Zero(p.Typ)
	}
	key := p.Key
	for _, l := range r.Loops {
		if !l.Unordered {
			continue
		}
		if slices.ContainsFunc(p.Locs, l.Outlives) {
			v = r.keep(l, p, v, at)
			if key != nil {
				key = r.putAway(l, key, r.roundMarks(l, key).EntriesOf(l))
			}
		} else {
			v = r.steer(l, p, v)
		}
	}
	v = r.Trimmed(v)
	for _, l := range p.Locs {
		if l.IsInput() {
			r.noteAddress(l.Cell, p.Via)
		}
		if key != nil && !key.IsBlank() {
			if keys := l.Parent.Child(heap.StepKey); keys != nil {
				r.Put(keys, heap.Join(r.Get(keys), r.Trimmed(key)))
			}
		}
		if p.Weak {
			r.Put(l, heap.Join(r.Get(l), v))
		} else {
			r.Put(l, v)
		}
	}
}

// Step stores a value that is computed from the one that it replaces: n++.
func (r *Rules) Step(p heap.Place, ms heap.Marks, at ast.Node) {
	for _, l := range r.Loops {
		if !l.Muted && slices.ContainsFunc(p.Locs, l.Outlives) {
			ms = ms.Add(&heap.Mark{State: heap.Folded, Loop: l})
		}
	}
	r.Store(p, heap.Scalar(ms), at)
}

// noteAddress records, for the summary, the inputs that chose a place.
func (r *Rules) noteAddress(cell *heap.Loc, via heap.Marks) {
	if via = via.Only(func(m *heap.Mark) bool { return m.State == heap.Derived }); len(via) > 0 {
		if r.Addresses == nil {
			r.Addresses = map[*heap.Loc]heap.Marks{}
		}
		r.Addresses[cell] = r.Addresses[cell].Union(via)
	}
}

// roundMarks returns l's marks in v and in the objects that this round has made for it.
func (r *Rules) roundMarks(l *heap.Loop, v *heap.Value) heap.Marks {
	return r.MarksIn(v, l.InRound, func(m *heap.Mark) bool { return m.Loop == l })
}

// steer makes a variable of the round depend on the entry if the entry decides
// whether it is assigned.
func (r *Rules) steer(l *heap.Loop, p heap.Place, v *heap.Value) *heap.Value {
	if g := r.Guard(heap.OnEntry, l); g != nil && syntax.IsScalar(p.Typ) && p.Locs[0].Born <= g.Tick && !v.Marks.Has(heap.Entry, l) {
		return v.Plus(g.Marks)
	}
	return v
}

// keep returns what is stored when a round of l assigns v to a place that outlives it.
func (r *Rules) keep(l *heap.Loop, p heap.Place, v *heap.Value, at ast.Node) *heap.Value {
	own := r.roundMarks(l, v)
	entries, address := own.EntriesOf(l), p.Via.EntriesOf(l)
	inTable := p.Locs[0].InEntries()
	if inTable {
		r.markTable(p, heap.Marks{{State: heap.Filling, Loop: l}})
	}
	fold, isFold := foldOf(own, p)
	whyOne, isOne := r.OnlyOne(l)
	whyAny, isAny := r.whyNoChoice(l)
	if r.Tracing {
		r.traceStore(l, p, own, at)
	}

	switch {
	case len(own)+len(address) == 0:
		return v
	case isOne && len(address) == 0:
		return r.putAway(l, v, nil).Plus(entries.Choices(leak.Picked, whyOne))
	case isOne:
		r.markTable(p, address.Choices(leak.Picked, whyOne))
		return r.putAway(l, v, nil)
	case model.HasInfo(p.Typ, types.IsBoolean) && len(address) == 0:
		if isFold { // all = all && ok
			return r.putAway(l, v, nil)
		}
		return r.putAway(l, v, nil).Plus(entries.Choices(leak.Picked, leak.Doubt{Reason: guess.AnyEntry, At: at}))
	case p.Cursor.Has(heap.Running, l) && len(entries) > 0: // n += copy(buf[n:], k)
		return r.accumulate(l, v, heap.OpJoin, at)
	case len(address) > 0 && !(p.InText && isFold && fold&heap.OpJoin == 0): // but for bits[k/8] |= 1 << (k%8)
		return r.keepByEntry(l, p, v, address, fold).Plus(collisions(l, p, own, address, at))
	case inTable && p.Via.Has(heap.Running, l) && !p.Weak && r.Contents(v).Marks.Has(heap.Grown, l): // shards[i%n] = append(shards[i%n], k)
		r.markTable(p, r.Contents(v).Marks.EntriesOf(l))
		return r.putAway(l, v, nil)
	case inTable && p.Via.Has(heap.Running, l): // keys[i] = k; i++
		if p.Key != nil {
			r.markTable(p, entries.Each(func(m *heap.Mark) *heap.Mark { return visible(m, m.Vary(leak.Numbered)) }))
		} else {
			r.markTable(p, r.growth(l, entries, at))
		}
		return r.putAway(l, v, entries)
	case isFold:
		if fold == 0 && !slices.Contains(l.Best, p.Locs[0]) {
			l.Best = append(l.Best, p.Locs[0])
		}
		return r.accumulate(l, v, fold, at)
	case len(entries) == 0:
		return v
	case own.Has(heap.Filling, l) && syntax.Is[*types.Slice](p.Typ): // list = merge(list, x), which may sort
		return r.putAway(l, v, entries)
	case p.Replayed && syntax.Is[*types.Map](p.Typ) && len(v.From)+len(v.Refs) > 1: // a callee makes the map if it is nil
		return r.putAway(l, v, nil)
	case isAny && r.Guard(heap.BetterEntry, l) == nil:
		if l.Again {
			return r.putAway(l, v, nil).Plus(entries.Choices(leak.Picked, whyAny))
		}
		l.Undecided = true
	case inTable && p.Key == nil && !p.Weak: // an element is replaced by what is made of it
		return r.putAway(l, v, nil)
	case inTable && p.Key != nil && !syntax.IsScalar(p.KeyType), p.Bulk:
		return r.putAway(l, v, nil).Plus(entries.Choices(leak.Picked, leak.Doubt{Reason: guess.UniqueKey, At: at}))
	case r.Guard(heap.BetterEntry, l) != nil:
		return r.keepBest(l, p, v, entries)
	}
	if test := r.Guard(heap.OnEntry, l); r.Guard(heap.PrefixEntry, l) != nil || test != nil && test.IsRival {
		v = v.MapMarks(func(m *heap.Mark) *heap.Mark {
			if m.IsEntryOf(l) {
				return m.Flagged(heap.Contested)
			}
			return m
		})
	}
	return carrying(v, entries)
}

// carrying returns v with the entries on its header, if it is a pointer to an
// object that holds them.
func carrying(v *heap.Value, entries heap.Marks) *heap.Value {
	if len(v.Refs) == 0 {
		return v
	}
	return v.Plus(entries.OfRound())
}

// visible returns result unless m is hidden by a tie.
func visible(m, result *heap.Mark) *heap.Mark {
	if m.Hidden() {
		return nil
	}
	return result
}

// collisions returns the doubted marks of a value that is kept in a table, if two
// entries may lead to its place and leave different things there.
func collisions(l *heap.Loop, p heap.Place, own, address heap.Marks, at ast.Node) heap.Marks {
	isApart := func(m *heap.Mark) bool { // the key selects it, or it is a part of the entry's own object
		return heap.IsSurelyOwn(m.Part.Before(keypath.Index)) && m.Flags&heap.Shared == 0 || !m.Part.Has(keypath.Index) ||
			m.Flags&heap.Shared == 0 && !heap.IsOwn(m.Part.Before(keypath.Index))
	}
	if address.Any(isApart) || own.Has(heap.Grown, l) {
		return nil
	}
	index := address[0].Part.Before(keypath.Index)
	differ := own.EntriesOf(l).Only(func(m *heap.Mark) bool { return !m.Part.Within(index) })
	switch through, isFold := foldOf(own, p); {
	case !isFold:
		return differ.Choices(leak.Picked, leak.Doubt{Reason: guess.UniqueKey, At: at})
	case through == heap.OpFloat:
		return differ.Choices(leak.Rounded, leak.Doubt{Reason: guess.Rounding, At: at})
	default:
		return differ.Only(func(m *heap.Mark) bool { return !commutes(through, m) }).Choices(leak.Mixed, leak.Doubt{Reason: guess.Commutes, At: at})
	}
}

// keepByEntry handles a place that the entry selects: out[k] = v.
func (r *Rules) keepByEntry(l *heap.Loop, p heap.Place, v *heap.Value, address heap.Marks, fold heap.Ops) *heap.Value {
	if l.Stores == nil {
		l.Stores = map[*heap.Loc]int{}
	}
	if !l.Again {
		l.Stores[p.Locs[0]]++
	}
	v = v.WithMarks(v.Marks.Each(func(m *heap.Mark) *heap.Mark {
		if m.Loop == l && isKeptAt(m, p) { // groups[g].total += n
			return heap.Uncounted(m)
		}
		return m
	}))
	if limit := r.Limit(l); limit != nil && p.Key != nil {
		r.markTable(p, address.Each(func(m *heap.Mark) *heap.Mark { return r.Selection(m, leak.Limited, nil, limit) }))
	}
	if p.Replayed && !p.Locs[0].InEntries() && v.Marks.Has(heap.Folded, l) { // a callee's count of its own
		return r.putAway(l, v, nil)
	}
	isWhole := v.Marks.Any(func(m *heap.Mark) bool { return m.State == heap.Entry && m.Loop == l && m.Part.Is(keypath.ID) })
	index := address[0].Part.Before(keypath.Index)
	collides := r.collides(l, index, address)
	isOwn := address.Any(func(m *heap.Mark) bool { return m.Flags&heap.Shared == 0 }) && !(collides && heap.IsOwn(index) && address.AreOnePart())
	if isOwn || len(v.Refs) > 0 && !isWhole {
		return r.putAway(l, v, address)
	}

	// Several entries may lead to this place.
	isOwnRow := p.Key == nil && index.Last() == keypath.Elem // rows[i].text += …, for each i that the entry lists
	if fold&heap.OpJoin != 0 && r.Guard(heap.BetterEntry, l) == nil && !isOwnRow {
		return r.accumulate(l, v, fold, nil)
	}
	if r.Guard(heap.BetterEntry, l) != nil && l.Tie != nil && !v.Marks.Has(heap.Filling, l) { // the best of each group
		return v.MapMarks(func(m *heap.Mark) *heap.Mark {
			switch {
			case !m.IsEntryOf(l):
				return m
			case m.Part.Within(index):
				return nil
			}
			return m.With(func(c *heap.Mark) { c.Tie = l.Tie })
		})
	}
	seen := r.Guard(heap.UnseenEntry, l)
	firstWins := seen != nil && seen.Absent && !heap.IsLikelyUnique(index)
	isPlain := syntax.IsScalar(p.Typ) && !model.HasInfo(p.Typ, types.IsBoolean)
	if p.Key != nil && l.Again && l.Stores[p.Locs[0]] == 1 && !v.Marks.Has(heap.Filling, l) && !v.Marks.Has(heap.Running, l) &&
		len(l.Ranking.Keys) == 0 && !l.Ranking.Opaque && (isPlain || isWhole) && (firstWins || collides) {
		return v.MapMarks(func(m *heap.Mark) *heap.Mark {
			switch {
			case m.IsEntryOf(l) && m.Part.Within(index):
				return nil
			case m.IsEntryOf(l) && collides:
				return m.Flagged(heap.Contested)
			}
			return m
		})
	}
	return r.putAway(l, v, address)
}

// collides reports whether there is a reason to think that two entries have the same index: it is folded,
// it is what a table makes of something that is not unique, or the map is a literal that repeats a value.
func (r *Rules) collides(l *heap.Loop, index keypath.Path, address heap.Marks) bool {
	switch last := index.Last(); {
	case index.Has(keypath.Lossy):
		return !slices.Contains(index, keypath.Truth)
	case index.StartsWith(keypath.Key) && (last == keypath.Call("ToLower") || last == keypath.Call("ToUpper")):
		return r.isOpen(address)
	case last.Kind == keypath.Index && last != keypath.Elem:
		looked := index[:len(index)-1]
		return looked.Last().Kind == keypath.Field && !heap.IsLikelyUnique(looked)
	}
	return index.Is(keypath.Value) && l.OverMap && r.RepeatsAValue(syntax.RangedBy(l.Node))
}

// rewrite changes l's marks in v and in the objects that this round has made for it.
func (r *Rules) rewrite(l *heap.Loop, v *heap.Value, change func(*heap.Mark) *heap.Mark) *heap.Value {
	return r.Walk(v, l.InRound, func(v *heap.Value) *heap.Value {
		return v.WithMarks(v.Marks.Each(func(m *heap.Mark) *heap.Mark {
			if m.Loop != l {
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
func (r *Rules) putAway(l *heap.Loop, v *heap.Value, entries heap.Marks) *heap.Value {
	var numbered *heap.Mark
	entries = entries.Surest()
	if i := slices.IndexFunc(entries, func(m *heap.Mark) bool { return !m.Hidden() }); i >= 0 {
		numbered = entries[i].With(func(c *heap.Mark) { c.State = heap.Entry }).Vary(leak.Numbered)
	}
	// The objects of this round keep their entries, as the round may still use them.
	v = r.Walk(v, l.InRound, func(v *heap.Value) *heap.Value {
		return withTotals(v).WithMarks(v.Marks.Each(func(m *heap.Mark) *heap.Mark {
			switch {
			case m.Loop != l || m.State != heap.Running || m.Flags&heap.Counts == 0:
				return m
			case numbered != nil && m.Slot != nil && m.Slot.Step.IsField() && m.Slot.BehindEntries() && syntax.IsCallStatement(r.StatementAt):
				return numbered.Doubted(leak.Doubt{Reason: guess.UniqueKey, At: r.StatementAt}) // totals[k].Merge(v) counts for k alone
			}
			return numbered
		}))
	})
	for _, cell := range v.Refs {
		if content := r.Get(cell); cell.Made >= l.Start && content.Marks.Has(heap.Grown, l) && !entries.Any(func(m *heap.Mark) bool { return m.Flags&heap.Shared != 0 }) {
			r.Put(cell, content.WithMarks(content.Marks.Only(func(m *heap.Mark) bool { return m.Loop != l }))) // out[k] = append(prefix, k)
		}
	}
	return v.MapMarks(func(m *heap.Mark) *heap.Mark {
		if m.Loop != l || m.State == heap.Folded && m.Src == nil && !m.Symbolic() {
			return m
		}
		return member(l, m)
	})
}

// withTotals returns v with its totals told from counters. A total belongs to
// one element of a container, and is still in the field where it was kept.
func withTotals(v *heap.Value) *heap.Value {
	return v.MapFields(func(step heap.Step, field *heap.Value) *heap.Value {
		return field.WithMarks(field.Marks.Each(func(m *heap.Mark) *heap.Mark {
			if m.State == heap.Running && m.Slot.BehindEntries() && m.Slot.Step == step {
				return heap.Uncounted(m)
			}
			return m
		}))
	})
}

// markTable adds marks to the container that p is an element of.
func (r *Rules) markTable(p heap.Place, ms heap.Marks) {
	if len(ms) == 0 {
		return
	}
	for _, l := range p.Locs {
		for l != l.Cell && !l.Step.IsEntries() {
			l = l.Parent
		}
		if l != l.Cell {
			r.Put(l.Parent, r.Get(l.Parent).Plus(ms))
		}
	}
}
