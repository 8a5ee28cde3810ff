package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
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

// now interprets time.Now. The clock varies on purpose, so its source has a doubt from the start,
// and can show only when tracing. It is followed only in a function that hashes.
func (f *frame) now(c *libraryCall) *heap.Value {
	ms := heap.Marks{heap.Tag(c.Trait)}
	if f.Tracing && f.hashes() {
		clock := &heap.Mark{State: heap.Varying, How: leak.Joined, Src: f.NamedSource(leak.Clock, c.at, c.name)}
		ms = ms.Add(clock.Doubted(leak.Doubt{Reason: guess.OnPurpose, At: c.at}))
	}
	return heap.Scalar(ms)
}

// hashes reports whether the function has a hash, or calls something that takes its operands to one.
func (f *frame) hashes() bool {
	for n := range ast.Preorder(f.Fn.Node) {
		call, ok := n.(*ast.CallExpr)
		if f.Spend(1); !ok {
			continue
		}
		if name, ok := call.Fun.(*ast.SelectorExpr); ok && f.WriterTrait(f.Info.TypeOf(name.X)) == model.Hasher {
			return true
		}
		if fn, ok := f.Info.Uses[syntax.NameIn(call.Fun)].(*types.Func); ok && f.takesToHash(f.Target(fn.Origin())) {
			return true
		}
	}
	return false
}

func (f *frame) takesToHash(t *program.Target) bool {
	if t.Row != nil {
		return t.Row.Class == model.Hash
	}
	s := f.SummaryOf(t, f.Fn)
	return s != nil && slices.ContainsFunc(s.Effects, func(e summary.Effect) bool { return e.Sink.Class == model.Hash && !e.Sink.Key })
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
