package heap

import (
	"slices"

	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// Marks is a set of marks, immutable like them.
type Marks []*Mark

// Bounds on the marks of one value. From fewMarks on, only essential ones are added.
const (
	FewMarks = 12
	MaxMarks = 64
)

func (ms Marks) Add(m *Mark) Marks {
	if m == nil || ms.Covers(m) {
		return ms
	}
	return ms.copy(1).push(m)
}

// copy returns the marks in a new array, with room for some more.
func (ms Marks) copy(room int) Marks {
	return append(make(Marks, 0, min(len(ms)+room, MaxMarks)), ms...)
}

// push is add for a set that nothing else has seen yet, which it changes in place.
func (ms Marks) push(m *Mark) Marks {
	switch {
	case m == nil || ms.Covers(m):
		return ms
	case len(ms) < FewMarks, len(ms) < MaxMarks && ms.Needs(m):
		return append(ms, m)
	}
	i := -1
	if m.IsSure() {
		i = slices.IndexFunc(ms, func(o *Mark) bool { return !o.IsSure() })
	}
	if i < 0 && ms.Needs(m) && !m.Symbolic() {
		i = slices.IndexFunc(ms[1:], (*Mark).Symbolic) // the first is often of the text that all the rest is appended to
		if i >= 0 {
			i++
		}
	}
	if i < 0 {
		m.LeaveOut(ms.Needs(m))
		return ms
	}
	ms[i].LeaveOut(ms[i].IsSure())
	return append(slices.Delete(ms, i, i+1), m)
}

// Needs reports whether a leak could be missed if the set did not get the mark.
// One more part of an entry, or one more input that a result depends on, is only detail.
func (ms Marks) Needs(m *Mark) bool {
	switch {
	case m.Flags&Probed != 0:
		return !ms.Any(func(o *Mark) bool { return o.Flags&Probed != 0 })
	case !m.IsSure() || m.Take == TakeRound || m.Take == TakeSize:
		return false
	case m.State == Entry:
		return !ms.Any(func(o *Mark) bool { return o.State == Entry && o.Loop == m.Loop && o.Src == m.Src })
	case m.Symbolic():
		return !ms.Any(func(o *Mark) bool { return o.Input == m.Input && o.Take == m.Take && o.State == m.State && o.IsSure() })
	}
	return true
}

// LeaveOut notes, at the mark's origin, that a full set had no room for it.
func (m *Mark) LeaveOut(isNeeded bool) {
	switch {
	case m.State == Entry && m.IsSure():
	case m.Src != nil:
		m.Src.Merged, m.Src.Dropped = true, m.Src.Dropped || isNeeded
	case m.Input != nil:
		m.Input.LoseDetail(isNeeded)
	}
}

func (ms Marks) Union(others Marks) Marks {
	if len(ms) == 0 {
		return others
	}
	for i, m := range others {
		if i < len(ms) && ms[i] == m {
			continue
		}
		if len(ms) >= FewMarks && !ms.Needs(m) && (!m.IsSure() || ms.areSure()) {
			if !slices.Contains(ms, m) {
				m.LeaveOut(false)
			}
		} else if !ms.Covers(m) {
			ms = ms.copy(len(others) - i)
			for _, m := range others[i:] {
				ms = ms.push(m)
			}
			break
		}
	}
	return ms
}

// Each replaces every mark by change(mark), and drops it if that is nil.
func (ms Marks) Each(change func(*Mark) *Mark) Marks {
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

func (ms Marks) Only(keep func(*Mark) bool) Marks {
	return ms.Each(func(m *Mark) *Mark {
		if keep(m) {
			return m
		}
		return nil
	})
}

func (ms Marks) Any(test func(*Mark) bool) bool { return slices.ContainsFunc(ms, test) }

func (ms Marks) Has(s state, l *Loop) bool {
	return ms.Any(func(m *Mark) bool { return m.State == s && m.Loop == l })
}

func (ms Marks) Then(step keypath.Step) Marks {
	return ms.Each(func(m *Mark) *Mark { return m.then(step) })
}

func (ms Marks) Flagged(f flags) Marks {
	return ms.Each(func(m *Mark) *Mark { return m.Flagged(f) })
}

func (ms Marks) EntriesOf(l *Loop) Marks {
	return ms.Only(func(m *Mark) bool { return m.IsEntryOf(l) })
}

// AreOnePart reports whether some entries are all the same part. There are several if a list has the orders of several maps.
func (ms Marks) AreOnePart() bool {
	return len(ms) > 0 && !ms.Any(func(m *Mark) bool { return !m.Part.Equal(ms[0].Part) })
}

// Through notes that running values have been through an operation.
func (ms Marks) Through(op Ops) Marks {
	return ms.Each(func(m *Mark) *Mark {
		if (m.State == Running || m.Symbolic() && m.Take != TakeOrder) && m.Ops&op != op {
			return m.computed(m.Via, m.Ops|op)
		}
		return m
	})
}

// OfRound keeps only what says how a value depends on the round of a loop.
func (ms Marks) OfRound() Marks {
	return ms.Each(func(m *Mark) *Mark {
		switch {
		case m.State == Grown:
			return m.Vary(leak.Joined)
		case m.State == Added:
			return m.AsSymbol(TakeRound)
		case m.State == Running:
			return Uncounted(m)
		case m.Loop != nil, m.Take == TakeRound, m.Take == TakeSize:
			return m
		case m.Symbolic() && m.Take != TakeOrder:
			return m.AsSymbol(TakeRound)
		}
		return nil
	})
}

// Uncounted returns the mark of something that may be computed from a count, but is not known to show it.
func Uncounted(m *Mark) *Mark {
	if m.Flags&Counts == 0 {
		return m
	}
	return m.With(func(c *Mark) { c.Flags &^= Counts })
}

// Indexing returns the marks of the place that a value with these marks
// selects in a table.
func (ms Marks) Indexing(table keypath.Step) Marks {
	isKey := ms.Any((*Mark).IsMapKey)
	return ms.Each(func(m *Mark) *Mark {
		c := m.then(table)
		if m.State == Entry && c != m {
			c.Flags &^= Shared
			if !isKey && !IsOwn(m.Part) {
				c.Flags |= Shared
			}
		}
		return c
	})
}

func (ms Marks) Trait(among ...model.Trait) model.Trait {
	for _, t := range among {
		if ms.Any(func(m *Mark) bool { return m.State == Tagged && m.Trait == t }) {
			return t
		}
	}
	return model.NoTrait
}

func Tag(t model.Trait) *Mark {
	if t == model.NoTrait {
		return nil
	}
	return &Mark{State: Tagged, Trait: t}
}

// Covers reports whether the set has a mark that says all that m does.
func (ms Marks) Covers(m *Mark) bool {
	for _, o := range ms {
		if o.Covers(m) {
			return true
		}
	}
	return false
}

func (ms Marks) areSure() bool { return !ms.Any(func(m *Mark) bool { return !m.IsSure() }) }
