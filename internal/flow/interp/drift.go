package interp

import (
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// drift interprets the rows about what depends on the machine or the process.
//
// A time in the local zone is like a shuffled slice: it is the right instant,
// UTC cures it, and formatting it makes a text that varies.
func (f *frame) drift(c *libraryCall) *heap.Value {
	first := c.operand(0)
	var instant heap.Marks
	for _, o := range c.operands {
		instant = instant.Union(o.V.Content().Only(func(m *heap.Mark) bool { return m.State != heap.Tagged || m.Trait == model.Clock }))
	}
	isLocal := c.With != 0 && c.operand(c.With).V.Marks.Trait(model.LocalZone) != model.NoTrait
	switch c.Op {
	case model.Seeded:
		return heap.Scalar(f.data(c).Then(keypath.Call("hash")).Add(&heap.Mark{State: heap.Varying, How: leak.Joined, Src: f.NamedSource(leak.Seed, c.at, c.name)}))
	case model.Instant:
		return heap.Scalar(exposed(instant).Then(keypath.Call("time")))
	case model.Calendar:
		return first.V.Plus(first.V.Order().Each(func(m *heap.Mark) *heap.Mark { return m.Vary(leak.Shifted) }))
	case model.Civil:
		if isLocal {
			zone := &heap.Mark{State: heap.Shuffled, Src: f.NamedSource(leak.Zone, c.at, c.name)}
			// The date as it was given reads the same anywhere, but the instant does not.
			return heap.Scalar(instant.Add(zone.With(func(m *heap.Mark) { m.State, m.How = heap.Varying, leak.Shifted })))
		}
	case model.LocalTime, model.InZone:
		if c.Op == model.InZone && !isLocal {
			instant = exposed(instant)
		}
		if (c.Op == model.LocalTime || isLocal) && !isClock(first) {
			return heap.Scalar(instant.Add(&heap.Mark{State: heap.Shuffled, Src: f.NamedSource(leak.Zone, c.at, c.name)}))
		}
	}
	return heap.Scalar(instant)
}

// exposed returns the marks of a time whose instant is read, and not its local date.
func exposed(ms heap.Marks) heap.Marks {
	return ms.Each(func(m *heap.Mark) *heap.Mark {
		if m.How == leak.Shifted {
			return m.With(func(c *heap.Mark) { c.How = leak.Joined })
		}
		return m
	})
}

// isClock reports whether a time is the present one, which varies on purpose.
func isClock(o heap.Operand) bool { return o.V.Marks.Trait(model.Clock) != model.NoTrait }
