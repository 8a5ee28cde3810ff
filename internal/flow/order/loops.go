package order

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// Pair returns the key and the value of one entry.
func (r *Rules) Pair(l *heap.Loop, content *heap.Value, order heap.Marks, valuePart keypath.Path) (key, elem *heap.Value) {
	key, elem = content.Part(heap.StepKey), content.Part(heap.StepElem)
	if key.Marks.Any(func(m *heap.Mark) bool { return m.State == heap.Member && m.Part.Is(keypath.Position) }) {
		return l.Counter(), elem.Plus(l.Entries(order, keypath.WholeKey))
	}
	if l.OverMap { // what they were in an earlier map no longer matters
		notMember := func(m *heap.Mark) bool { return m.State != heap.Member }
		key, elem = key.WithMarks(key.Marks.Only(notMember)), elem.WithMarks(elem.Marks.Only(notMember))
	}
	return key.Plus(l.Entries(order, keypath.WholeKey)), elem.Plus(l.Entries(order, valuePart))
}

// ValuePart returns keypath.WholeID if the values of a map are likely to be unique.
func (r *Rules) ValuePart(s *ast.RangeStmt, t types.Type) keypath.Path {
	elem := heap.TypeAt(t, heap.StepElem)
	if elem != nil && !syntax.IsScalar(elem) || s.Value != nil && model.HasInfo(elem, types.IsInteger) && guess.IsIdentity(comparator.NameOf(s.Value)) {
		return keypath.WholeID
	}
	return keypath.WholeValue
}

// MapOrder returns the order of a map, which has none if it has one entry at most.
func (r *Rules) MapOrder(header *heap.Value, subject ast.Expr, at ast.Node) heap.Marks {
	if r.IsTiny(subject) || r.IsSmall(header.Targets()) {
		if r.Tracing {
			r.Ends = append(r.Ends, heap.Trail{End: leak.End{Site: leak.Site{Node: at}, Kind: leak.OneEntry}, Src: r.SourceAt(leak.MapOrder, at, subject)})
		}
		return nil
	}
	order := heap.Marks{{State: heap.Shuffled, Src: r.Source(leak.MapOrder, at, subject)}}
	if r.Tracing {
		if r.ranged == nil {
			r.ranged = map[*leak.Source][]*heap.Loc{}
		}
		r.ranged[order[0].Src] = header.Targets()
	}
	if r.isSmallResult(subject) || r.StartsWithOne(subject) {
		return order.Doubted(leak.Doubt{Reason: guess.CheckedForOne, At: at})
	}
	return order
}

// Bounds on loops.
const (
	// FreeLoopDepth is the nesting up to which each loop takes all the passes that it
	// needs, in each pass of the loops around it. See isHurried for the others.
	FreeLoopDepth = 3
	// MaxLoopDepth bounds the nesting of loops whose order is followed.
	MaxLoopDepth = 12
	// MaxPasses bounds the passes in which a loop nears its fixed point.
	MaxPasses = 12
)

func (r *Rules) NewLoop(node ast.Node) *heap.Loop {
	r.Tick++
	return &heap.Loop{Node: node, Start: r.Tick, Carries: heap.Carries{Since: r.Tick}, Muted: len(r.Loops) >= MaxLoopDepth}
}

// A Seed is what earlier rounds leave at a place.
type Seed struct {
	at   *heap.Loc
	mark *heap.Mark
}

// Carried returns what the round that has just run leaves for the next.
func (r *Rules) Carried(l *heap.Loop, start *heap.Memory) []Seed {
	var seeds []Seed
	var visit func(at *heap.Loc, v *heap.Value)
	visit = func(at *heap.Loc, v *heap.Value) {
		if at == nil {
			return
		}
		switch {
		case v.Marks.Has(heap.Filling, l) || slices.ContainsFunc(v.Refs, func(cell *heap.Loc) bool {
			return cell.Made >= l.Start && r.Get(cell).Marks.Has(heap.Filling, l)
		}):
			seeds = append(seeds, Seed{at, &heap.Mark{State: heap.Filling, Loop: l}})
		case v.Marks.Has(heap.Entry, l) || v.Marks.Has(heap.Folded, l):
			m := &heap.Mark{State: heap.Running, Loop: l, Slot: at}
			if v.Marks.Any(func(m *heap.Mark) bool { return m.State == heap.Folded && m.Loop == l }) {
				m.Flags = heap.Counts
			}
			seeds = append(seeds, Seed{at, m})
		}
		for _, field := range v.Fields {
			visit(at.Child(field.Step), field.V)
		}
	}
	if r.Mem != nil {
		r.Differences(start, r.Mem, func(cell *heap.Loc, _, v *heap.Value) {
			if v != nil && cell.Made < l.Start {
				visit(cell, v)
			}
		})
	}
	return seeds
}

func (r *Rules) Seed(seeds []Seed) {
	for _, s := range seeds {
		r.Put(s.at, r.Get(s.at).Plus(heap.Marks{s.mark}))
	}
}

// Grows reports whether a path has appended an entry of l to a slice.
func (r *Rules) Grows(l *heap.Loop, start, end *heap.Memory) (found bool) {
	if l.Unordered {
		r.Differences(start, end, func(_ *heap.Loc, _, v *heap.Value) { found = found || v != nil && v.Marks.Has(heap.Grown, l) })
	}
	return found
}

// Settle turns the marks of a loop that has ended into what they come to. If
// no round that appends is ever completed, a slice has grown by just one entry.
func (r *Rules) Settle(l *heap.Loop, start *heap.Memory, end Jump, completes bool) {
	if r.Mem = end.Mem; r.Mem == nil {
		return
	}
	// The first entry is no pick if the loop goes on to improve on it.
	for _, at := range l.Best {
		r.Put(at, r.Get(at).MapMarks(func(m *heap.Mark) *heap.Mark {
			if m.State == heap.Varying && m.How == leak.Picked || m.IsEntryOf(l) && m.How == 0 && m.Tie == nil { // the ranking's own marks say the rest
				return nil
			}
			return m
		}))
	}
	stop := cmp.Or(end.Limit, l.Stop)
	isFirst := end.Tok != token.ILLEGAL && (l.Leaves || r.Mem.Guards == start.Guards)
	r.Differences(start, r.Mem, func(cell *heap.Loc, _, v *heap.Value) {
		if v == nil {
			return
		}
		settled := v.MapMarks(func(m *heap.Mark) *heap.Mark {
			switch {
			case m.Loop != l:
				return m
			case m.State == heap.Grown && m.How != 0:
				return r.Selection(m, m.How, nil, nil)
			case m.State == heap.Grown && stop != nil:
				return r.Selection(m, leak.Limited, nil, stop)
			case m.State == heap.Grown && !completes && l.Sole&heap.Drained == 0:
				return r.Selection(m, leak.Picked, nil, nil)
			case m.State == heap.Grown:
				return m.With(func(c *heap.Mark) { c.State, c.Loop, c.Part = heap.Shuffled, nil, nil })
			case m.State == heap.Folded && m.Flags&heap.Unproved != 0:
				return m.Vary(leak.Mixed)
			case m.State != heap.Entry:
				return nil
			case l.InRound(cell):
				return member(l, m)
			case m.Hidden():
				return nil
			case m.Tie != nil && m.Tie == l.Tie && !l.Ties:
				return r.dismissedPick(m, l.WhyNoTies)
			case m.How == 0 && m.Tie == nil && l.Sole&heap.Checked != 0:
				return r.dismissedPick(m, leak.Doubt{Reason: guess.CheckedForOne, At: l.Node})
			case m.How == 0 && m.Tie == nil && l.Sole&heap.Drained != 0:
				return r.dismissedPick(m, leak.Doubt{Reason: guess.TakesTheRest, At: l.Node})
			case m.How == 0 && r.isSample(m, isFirst):
				return r.dismissedPick(m, leak.Doubt{Reason: guess.AnyEntry, At: l.Node})
			case m.How == 0 && end.Tok != token.ILLEGAL: // the first match
				return r.Selection(m, leak.Picked, m.Part, l.Node)
			case m.How == 0 || m.How.Selects():
				return r.Selection(m, max(m.How, leak.Picked), m.Part, nil)
			}
			return m.Vary(m.How)
		})
		if settled != v {
			r.Mem.Set(cell, settled)
		}
	})
}

// dismissedPick returns what is left of an entry that a loop has kept, if a rule says that it had no choice.
func (r *Rules) dismissedPick(m *heap.Mark, why leak.Doubt) *heap.Mark {
	if m = m.Dismissed(why); m == nil {
		return nil
	}
	return r.Selection(m, leak.Picked, m.Part, nil)
}

// member returns what is left of a mark of l in a value that has been put away
// with its entry, or nil.
func member(l *heap.Loop, m *heap.Mark) *heap.Mark {
	switch {
	case m.State != heap.Entry:
	case l.OverMap && (m.Part.Is(keypath.Key) || m.Part.Is(keypath.Value)):
		return &heap.Mark{State: heap.Member, Part: m.Part}
	case m.Part.Last().Kind == keypath.Index && comparator.NewKey(m.Part[1:], types.Typ[types.Int]).Kind == comparator.Lookup:
		return &heap.Mark{State: heap.Member, Part: keypath.WholeValue, Via: keypath.Index} // counts[word]
	case m.Part.Last() == keypath.Length, m.Part.Last().Name == "Count":
		return &heap.Mark{State: heap.Member, Part: keypath.WholeValue}
	}
	return nil
}
