package flow

// This file attaches doubts to marks. A doubted mark goes through the same rules
// as a sure one, so a later sort still cures it.

// maxAge bounds the calls through which a doubted mark is followed.
const maxAge = 3

func (m *mark) isSure() bool { return m.history.IsSure() }

// hasOrigin reports whether the mark stands for a source, here or in a caller.
func (m *mark) hasOrigin() bool { return m.src != nil || m.symbolic() }

func (m *mark) withHistory(h *History) *mark {
	if h == m.history {
		return m
	}
	return m.with(func(c *mark) { c.history = h })
}

// doubted returns the mark with one more doubt.
func (m *mark) doubted(d Doubt) *mark {
	if d.IsFact() || !m.hasOrigin() {
		return m
	}
	return m.withHistory(m.history.With(Event{Site: Site{Node: d.At}, Reason: d.Reason}))
}

// dismissed returns what is left of a mark that a rule takes to be harmless:
// nothing if the rule rests on facts, and a doubted mark if it guesses.
func (m *mark) dismissed(why Doubt) *mark {
	if why.IsFact() || !m.hasOrigin() {
		return nil
	}
	return m.doubted(why)
}

// after returns a caller's mark once it has been through all that a callee's symbol has.
func (m *mark) after(symbol *mark) *mark {
	if symbol.history == nil || !m.hasOrigin() {
		return m
	}
	return m.with(func(c *mark) { c.history, c.age = m.history.Then(symbol.history), max(m.age, symbol.age) })
}

// asSymbol returns another symbol for the input of a symbolic mark, with the same doubts.
func (m *mark) asSymbol(t take) *mark { return m.input.symbol(t).after(m) }

func (ms marks) doubted(d Doubt) marks {
	return ms.each(func(m *mark) *mark { return m.doubted(d) })
}

func (ms marks) dismissed(why Doubt) marks {
	return ms.each(func(m *mark) *mark { return m.dismissed(why) })
}

// dismissedIf dismisses the marks that pass a test, and keeps the others.
func (ms marks) dismissedIf(why Doubt, test func(*mark) bool) marks {
	return ms.each(func(m *mark) *mark {
		if test(m) {
			return m.dismissed(why)
		}
		return m
	})
}

func (ms marks) after(symbol *mark) marks {
	if symbol.history == nil {
		return ms
	}
	return ms.each(func(m *mark) *mark { return m.after(symbol) })
}

// surest returns the marks that have no doubt, or all if each has one. Rules
// that count marks look at these, so that a doubted order cannot hide a sure one.
func (ms marks) surest() marks {
	if !ms.any((*mark).isSure) {
		return ms
	}
	return ms.only((*mark).isSure)
}

// choices returns the marks of a value in which one of the entries has been
// kept, where a rule says that there was no choice.
func (entries marks) choices(how How, why Doubt) marks {
	if why.IsFact() {
		return nil
	}
	return entries.each(func(m *mark) *mark {
		if m.state != entry || m.hidden() {
			return nil
		}
		c := m.vary(how)
		c.part, c.tie = nil, nil
		return c.doubted(why)
	})
}
