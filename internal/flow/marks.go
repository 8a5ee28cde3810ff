package flow

import (
	"slices"

	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// marks is a set of marks, immutable like them.
type marks []*mark

// Bounds on the marks of one value. From fewMarks on, only essential ones are added.
const (
	fewMarks = 12
	maxMarks = 64
)

func (ms marks) add(m *mark) marks {
	if m == nil || ms.covers(m) {
		return ms
	}
	return ms.copy(1).push(m)
}

// copy returns the marks in a new array, with room for some more.
func (ms marks) copy(room int) marks {
	return append(make(marks, 0, min(len(ms)+room, maxMarks)), ms...)
}

// push is add for a set that nothing else has seen yet, which it changes in place.
func (ms marks) push(m *mark) marks {
	switch {
	case m == nil || ms.covers(m):
		return ms
	case len(ms) < fewMarks, len(ms) < maxMarks && ms.needs(m):
		return append(ms, m)
	}
	i := -1
	if m.isSure() {
		i = slices.IndexFunc(ms, func(o *mark) bool { return !o.isSure() })
	}
	if i < 0 && ms.needs(m) && !m.symbolic() {
		i = slices.IndexFunc(ms[1:], (*mark).symbolic) // the first is often of the text that all the rest is appended to
		if i >= 0 {
			i++
		}
	}
	if i < 0 {
		m.leaveOut(ms.needs(m))
		return ms
	}
	ms[i].leaveOut(ms[i].isSure())
	return append(slices.Delete(ms, i, i+1), m)
}

// needs reports whether a leak could be missed if the set did not get the mark.
// One more part of an entry, or one more input that a result depends on, is only detail.
func (ms marks) needs(m *mark) bool {
	switch {
	case !m.isSure() || m.take == takeRound || m.take == takeSize:
		return false
	case m.state == entry:
		return !ms.any(func(o *mark) bool { return o.state == entry && o.loop == m.loop && o.src == m.src })
	case m.symbolic():
		return !ms.any(func(o *mark) bool { return o.input == m.input && o.take == m.take && o.state == m.state && o.isSure() })
	}
	return true
}

// leaveOut notes, at the mark's origin, that a full set had no room for it.
func (m *mark) leaveOut(isNeeded bool) {
	switch {
	case m.state == entry && m.isSure():
	case m.src != nil:
		m.src.merged, m.src.dropped = true, m.src.dropped || isNeeded
	case m.input != nil:
		m.input.loseDetail(isNeeded)
	}
}

func (ms marks) union(others marks) marks {
	if len(ms) == 0 {
		return others
	}
	for i, m := range others {
		if i < len(ms) && ms[i] == m {
			continue
		}
		if len(ms) >= fewMarks && !ms.needs(m) && (!m.isSure() || ms.areSure()) {
			if !slices.Contains(ms, m) {
				m.leaveOut(false)
			}
		} else if !ms.covers(m) {
			ms = ms.copy(len(others) - i)
			for _, m := range others[i:] {
				ms = ms.push(m)
			}
			break
		}
	}
	return ms
}

// each replaces every mark by change(mark), and drops it if that is nil.
func (ms marks) each(change func(*mark) *mark) marks {
	out, changed := ms, false
	for i, m := range ms {
		c := change(m)
		if c != m && !changed {
			out, changed = ms[:i:i], true
		}
		if changed && c != nil {
			if len(out) == cap(out) {
				out = out.copy(len(ms) - i)
			}
			out = out.push(c)
		}
	}
	return out
}

func (ms marks) only(keep func(*mark) bool) marks {
	return ms.each(func(m *mark) *mark {
		if keep(m) {
			return m
		}
		return nil
	})
}

func (ms marks) any(test func(*mark) bool) bool { return slices.ContainsFunc(ms, test) }

func (ms marks) has(s state, l *loop) bool {
	return ms.any(func(m *mark) bool { return m.state == s && m.loop == l })
}

func (ms marks) then(step keypath.Step) marks {
	return ms.each(func(m *mark) *mark { return m.then(step) })
}

func (ms marks) flagged(f flags) marks {
	return ms.each(func(m *mark) *mark { return m.flagged(f) })
}

func (ms marks) entriesOf(l *loop) marks {
	return ms.only(func(m *mark) bool { return m.isEntryOf(l) })
}

// areOnePart reports whether some entries are all the same part. There are several if a list has the orders of several maps.
func (ms marks) areOnePart() bool {
	return len(ms) > 0 && !ms.any(func(m *mark) bool { return !m.part.Equal(ms[0].part) })
}

// through notes that running values have been through an operation.
func (ms marks) through(op ops) marks {
	return ms.each(func(m *mark) *mark {
		if (m.state == running || m.symbolic() && m.take != takeOrder) && m.ops&op != op {
			return m.with(func(c *mark) { c.ops |= op })
		}
		return m
	})
}

// ofRound keeps only what says how a value depends on the round of a loop.
func (ms marks) ofRound() marks {
	return ms.each(func(m *mark) *mark {
		switch {
		case m.state == grown:
			return m.vary(Joined)
		case m.state == added:
			return m.asSymbol(takeRound)
		case m.state == running:
			return uncounted(m)
		case m.loop != nil, m.take == takeRound, m.take == takeSize:
			return m
		case m.symbolic() && m.take != takeOrder:
			return m.asSymbol(takeRound)
		}
		return nil
	})
}

// uncounted returns the mark of something that may be computed from a count, but is not known to show it.
func uncounted(m *mark) *mark {
	if m.flags&counts == 0 {
		return m
	}
	return m.with(func(c *mark) { c.flags &^= counts })
}

// indexing returns the marks of the place that a value with these marks
// selects in a table.
func (ms marks) indexing(table keypath.Step) marks {
	isKey := ms.any((*mark).isMapKey)
	return ms.each(func(m *mark) *mark {
		c := m.then(table)
		if m.state == entry && c != m {
			c.flags &^= shared
			if !isKey && !isOwn(m.part) {
				c.flags |= shared
			}
		}
		return c
	})
}

func (ms marks) trait(among ...model.Trait) model.Trait {
	for _, t := range among {
		if ms.any(func(m *mark) bool { return m.state == tagged && m.trait == t }) {
			return t
		}
	}
	return model.NoTrait
}

func tag(t model.Trait) *mark {
	if t == model.NoTrait {
		return nil
	}
	return &mark{state: tagged, trait: t}
}

// covers reports whether the set has a mark that says all that m does.
func (ms marks) covers(m *mark) bool {
	for _, o := range ms {
		if o.covers(m) {
			return true
		}
	}
	return false
}

func (ms marks) areSure() bool { return !ms.any(func(m *mark) bool { return !m.isSure() }) }
