package heap

import (
	"github.com/detvet/detvet/internal/leak"
)

// This file attaches doubts to marks. A doubted mark goes through the same rules
// as a sure one, so a later sort still cures it.

// MaxAge bounds the calls through which a doubted mark is followed.
const MaxAge = 3

func (m *Mark) IsSure() bool { return m.History.IsSure() }

// hasOrigin reports whether the mark stands for a source, here or in a caller.
func (m *Mark) hasOrigin() bool { return m.Src != nil || m.Symbolic() }

func (m *Mark) WithHistory(h *leak.History) *Mark {
	if h == m.History {
		return m
	}
	return m.With(func(c *Mark) { c.History = h })
}

// Doubted returns the mark with one more doubt.
func (m *Mark) Doubted(d leak.Doubt) *Mark {
	if d.IsFact() || !m.hasOrigin() {
		return m
	}
	return m.WithHistory(m.History.With(leak.Event{Site: leak.Site{Node: d.At}, Reason: d.Reason}))
}

// Dismissed returns what is left of a mark that a rule takes to be harmless:
// nothing if the rule rests on facts, and a doubted mark if it guesses.
func (m *Mark) Dismissed(why leak.Doubt) *Mark {
	if why.IsFact() || !m.hasOrigin() {
		return nil
	}
	return m.Doubted(why)
}

// After returns a caller's mark once it has been through all that a callee's symbol has.
func (m *Mark) After(symbol *Mark) *Mark {
	if symbol.History == nil || !m.hasOrigin() {
		return m
	}
	return m.With(func(c *Mark) { c.History, c.Age = m.History.Then(symbol.History), max(m.Age, symbol.Age) })
}

// AsSymbol returns another symbol for the input of a symbolic mark, with the same doubts.
func (m *Mark) AsSymbol(t take) *Mark { return m.Input.symbol(t).After(m) }

func (ms Marks) Doubted(d leak.Doubt) Marks {
	return ms.Each(func(m *Mark) *Mark { return m.Doubted(d) })
}

func (ms Marks) Dismissed(why leak.Doubt) Marks {
	return ms.Each(func(m *Mark) *Mark { return m.Dismissed(why) })
}

// DismissedIf dismisses the marks that pass a test, and keeps the others.
func (ms Marks) DismissedIf(why leak.Doubt, test func(*Mark) bool) Marks {
	return ms.Each(func(m *Mark) *Mark {
		if test(m) {
			return m.Dismissed(why)
		}
		return m
	})
}

func (ms Marks) After(symbol *Mark) Marks {
	if symbol.History == nil {
		return ms
	}
	return ms.Each(func(m *Mark) *Mark { return m.After(symbol) })
}

// Surest returns the marks that have no doubt, or all if each has one. Rules
// that count marks look at these, so that a doubted order cannot hide a sure one.
func (ms Marks) Surest() Marks {
	if !ms.Any((*Mark).IsSure) {
		return ms
	}
	return ms.Only((*Mark).IsSure)
}

// Choices returns the marks of a value in which one of the entries has been
// kept, where a rule says that there was no choice.
func (entries Marks) Choices(how leak.How, why leak.Doubt) Marks {
	if why.IsFact() {
		return nil
	}
	return entries.Each(func(m *Mark) *Mark {
		if m.State != Entry || m.Hidden() {
			return nil
		}
		c := m.Vary(how)
		c.Part, c.Tie = nil, nil
		return c.Doubted(why)
	})
}
