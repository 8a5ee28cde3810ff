package leak

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/guess"
)

// A Doubt is a guess that an order does no harm, and the code that suggests it.
// The zero Doubt stands for a fact: the code proves the point.
type Doubt struct {
	Reason guess.Doubt
	At     ast.Node // or nil
}

// IsFact reports whether nothing was guessed.
func (d Doubt) IsFact() bool { return d.Reason == 0 }

// An EventKind says what has happened to an order.
type EventKind uint8

// The kinds of event. Those from Gathered on are recorded only when tracing.
const (
	Doubted  EventKind = iota // a guess holds it back
	Gathered                  // entries were put one after another
	Returned                  // it came out of a call
	Passed                    // it went into a call
	Silenced                  // an ignore directive holds it back
)

// An Event is one thing that has happened to an order.
type Event struct {
	Site
	Kind   EventKind
	Reason guess.Doubt // if Doubted
}

func (e Event) holdsBack() bool { return e.Kind == Doubted || e.Kind == Silenced }

// A History is an immutable list of events. Nil is the empty one.
type History struct {
	last   Event
	before *History
	length uint8
	holds  uint8 // the events that hold the order back
}

// Bounds on a history. Later events are left out.
const (
	maxHolds = 3
	maxSteps = 24
)

// IsSure reports whether nothing holds the order back.
func (h *History) IsSure() bool { return h == nil || h.holds == 0 }

// With returns the history with one more event, unless it has one like it.
func (h *History) With(e Event) *History {
	var length, holds uint8
	if h != nil {
		length, holds = h.length, h.holds
	}
	for old := h; old != nil; old = old.before {
		if old.last == e || e.Kind == Doubted && old.last.Reason == e.Reason {
			return h
		}
	}
	if e.holdsBack() {
		holds++
	}
	if holds > maxHolds || !e.holdsBack() && length >= maxSteps {
		return h
	}
	return &History{e, h, length + 1, holds}
}

// Then returns the events of h, followed by those of later.
func (h *History) Then(later *History) *History {
	if h == nil || later == nil {
		return cmp.Or(h, later)
	}
	return h.Then(later.before).With(later.last)
}

// Events returns the events, oldest first.
func (h *History) Events() []Event {
	if h == nil {
		return nil
	}
	return append(h.before.Events(), h.last)
}

// FirstDoubt returns the first doubt, or 0.
func (h *History) FirstDoubt() guess.Doubt {
	for _, e := range h.Events() {
		if e.Kind == Doubted {
			return e.Reason
		}
	}
	return 0
}

// IsSilenced reports whether a directive holds the order back.
func (h *History) IsSilenced() bool {
	return slices.ContainsFunc(h.Events(), func(e Event) bool { return e.Kind == Silenced })
}
