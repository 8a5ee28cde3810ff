package flow

import (
	"slices"

	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// marks is a set of marks, immutable like them.
type marks []*mark

// maxMarks bounds the marks of one value. Concrete ones are kept first, and
// one more part of an entry gives way to anything else that a loop knows.
const maxMarks = 12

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
	case len(ms) < maxMarks:
		return append(ms, m)
	case !m.isSure():
		return ms
	}
	if i := slices.IndexFunc(ms, func(o *mark) bool { return !o.isSure() }); i >= 0 {
		return append(slices.Delete(ms, i, i+1), m)
	} else if m.symbolic() {
		return ms
	}
	i := maxMarks - 1 // the first symbol is often of the text that all the rest is appended to
	for i >= 0 && !ms[i].symbolic() {
		i--
	}
	for j := maxMarks - 1; i < 0 && j >= maxMarks/2 && m.state != entry; j-- {
		if ms[j].state == entry {
			i = j
		}
	}
	if i >= 0 {
		ms[i] = m
	}
	return ms
}

func (ms marks) union(others marks) marks {
	if len(ms) == 0 {
		return others
	}
	for i, m := range others {
		if (len(ms) < maxMarks || !m.symbolic() || !ms.areSure()) && !ms.covers(m) {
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
