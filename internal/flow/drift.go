package flow

import (
	"go/ast"

	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// drift interprets the rows about what depends on the machine or the process.
//
// A time in the local zone is like a shuffled slice: it is the right instant,
// UTC cures it, and formatting it makes a text that varies.
func (f *frame) drift(c *libraryCall) *value {
	first := c.operand(0)
	var instant marks
	for _, o := range c.operands {
		instant = instant.union(o.v.content().only(func(m *mark) bool { return m.state != tagged || m.trait == model.Clock }))
	}
	isLocal := c.With != 0 && c.operand(c.With).v.marks.trait(model.LocalZone) != model.NoTrait
	switch c.Op {
	case model.Seeded:
		return scalar(f.data(c).then(keypath.Call("hash")).add(&mark{state: varying, how: Joined, src: f.namedSource(Seed, c.at, c.name)}))
	case model.Instant:
		return scalar(exposed(instant).then(keypath.Call("time")))
	case model.Calendar:
		return first.v.plus(first.v.order().each(func(m *mark) *mark { return m.vary(Shifted) }))
	case model.Civil:
		if isLocal {
			zone := &mark{state: shuffled, src: f.namedSource(Zone, c.at, c.name)}
			// The date as it was given reads the same anywhere, but the instant does not.
			return scalar(instant.add(zone.with(func(m *mark) { m.state, m.how = varying, Shifted })))
		}
	case model.LocalTime, model.InZone:
		if c.Op == model.InZone && !isLocal {
			instant = exposed(instant)
		}
		if (c.Op == model.LocalTime || isLocal) && !isClock(first) {
			return scalar(instant.add(&mark{state: shuffled, src: f.namedSource(Zone, c.at, c.name)}))
		}
	}
	return scalar(instant)
}

// drifting returns the mark of a text that a source has made to vary.
func (f *frame) drifting(kind SourceKind, at ast.Node, subject ast.Expr, detail string) *mark {
	src := f.source(kind, at, subject)
	if src.Detail == "" {
		src.Detail = detail
	}
	return &mark{state: varying, how: Joined, src: src}
}

// exposed returns the marks of a time whose instant is read, and not its local date.
func exposed(ms marks) marks {
	return ms.each(func(m *mark) *mark {
		if m.how == Shifted {
			return m.with(func(c *mark) { c.how = Joined })
		}
		return m
	})
}

// isClock reports whether a time is the present one, which varies on purpose.
func isClock(o operand) bool { return o.v.marks.trait(model.Clock) != model.NoTrait }
