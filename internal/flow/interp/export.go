package interp

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/sinks"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// An exporter copies values out of a frame, for its summary.
type exporter struct {
	*frame
	copies       map[*heap.Loc]*heap.Loc // nil while a cell is being copied
	left         int
	concrete     bool // has kept a concrete mark
	sure         bool // and one with no doubt
	isNested     bool // makes the summary of a function value, which holds no further ones
	keepsSenders bool // of a channel that a caller can see
	entries      bool // keeps entry marks, for the arguments of a callback
}

func (f *frame) newExporter() *exporter { return &exporter{frame: f, left: f.room(fewValues, 4)} }

func (f *frame) exportArguments(operands []heap.Operand) []*heap.Value {
	x := f.newExporter()
	x.entries = true
	args := make([]*heap.Value, len(operands))
	for i, o := range operands {
		// A caller makes the call before it replays the stores, so a list that has been sorted here goes as a copy.
		if syntax.Is[*types.Slice](o.Typ) && slices.ContainsFunc(o.V.Targets(), func(l *heap.Loc) bool { return l.IsInput() && len(f.Get(l).From) == 0 }) {
			o.V = f.Sibling(o.V, f.Contents(o.V))
		}
		args[i] = x.root(o.V)
	}
	return args
}

func (x *exporter) root(v *heap.Value) *heap.Value {
	x.left = x.room(fewValues, 4)
	return x.value(v, 0)
}

func (x *exporter) value(v *heap.Value, depth int) *heap.Value {
	if v.IsBlank() && v.Typ == nil {
		return heap.Stable
	}
	isFull := x.left <= 0 || (x.left <= fewValues/2 && depth > 0 || depth >= heap.ShortPath) && isPlainCopy(v) || x.Fn.CycleHead != nil && depth >= heap.ShortPath
	if depth > heap.MaxDepth || x.left <= -heap.MaxParts || isFull && !x.LeadsToOrder(v) {
		x.EndValue(leak.AtBound, x.Fn.Name(), v)
		return heap.Stable
	}
	x.Spend(1)
	x.left--
	out := &heap.Value{Marks: x.marks(x.fewSymbols(v.Marks, x.symbolsAt(depth))), Typ: v.Typ}
	var cells []*heap.Loc
	for _, l := range v.Refs {
		if l.IsInput() {
			out.Refs = append(out.Refs, l)
		} else {
			cells = append(cells, l)
		}
	}
	fields := v
	for _, l := range v.From {
		if l.IsInput() {
			if l.Parent == nil || len(out.From) < max(heap.MaxTargets, x.symbolsAt(depth)/3) {
				out.From = append(out.From, l)
			} else {
				l.LoseDetail(true)
			}
			continue
		}
		for _, kid := range l.Kids {
			if kid.Dirty && kid.Step == heap.StepDeref {
				cells = append(cells, kid)
			} else if kid.Dirty && fields.Explicit(kid.Step) == nil {
				fields = fields.WithField(kid.Step, v.Raw(kid.Step))
			}
		}
	}
	x.left -= (len(out.Marks) + len(out.From)) / 4
	if cell := x.cell(cells, depth); cell != nil {
		out.Refs = append(out.Refs, cell)
	}
	for _, f := range fields.Fields {
		// An empty field matters if it hides that of an input.
		if fv := x.value(f.V, depth+1); !fv.IsEmpty() || fv.Typ != nil || len(out.From) > 0 {
			out.Fields = append(out.Fields, heap.Field{Step: f.Step, V: fv})
		}
	}
	for _, fn := range v.Funcs {
		if fn.Result != nil && !fn.Result.IsEmpty() {
			out = out.WithField(heap.StepResult, fn.Result)
		}
		out = x.function(out, fn)
	}
	if out.IsEmpty() && out.Typ == nil {
		return heap.Stable
	}
	return out
}

// cell returns one detached cell for the objects that a header may point to, or nil.
func (x *exporter) cell(cells []*heap.Loc, depth int) *heap.Loc {
	if len(cells) == 0 {
		return nil
	}
	key := cells[len(cells)-1]
	if detached, ok := x.copies[key]; ok {
		return detached
	}
	if x.copies == nil {
		x.copies = map[*heap.Loc]*heap.Loc{}
	}
	x.copies[key] = nil
	content := heap.Stable
	for _, l := range cells {
		content = heap.Join(content, x.Load(l))
	}
	if content = x.value(content, depth+1); !content.IsEmpty() {
		x.copies[key] = &heap.Loc{First: content}
	}
	return x.copies[key]
}

// symbolsAt returns how many inputs a value may name that is so deep in a result or a store.
func (x *exporter) symbolsAt(depth int) int {
	switch {
	case x.left <= 0:
		return 2
	case depth == 0:
		return x.room(heap.FewMarks, 6)
	}
	return heap.FewMarks
}

// isPlainCopy reports whether v is made of nothing but inputs that are numbers or texts.
func isPlainCopy(v *heap.Value) bool {
	return len(v.Refs)+len(v.Fields)+len(v.Funcs) == 0 && !slices.ContainsFunc(v.From, func(l *heap.Loc) bool { return !syntax.IsScalar(l.InputType()) }) &&
		!v.Marks.Any(func(m *heap.Mark) bool { return !isPlainSymbol(m) })
}

func isPlainSymbol(m *heap.Mark) bool {
	return m.State == heap.Derived && m.Flags&heap.Probed == 0 && (m.Take == heap.TakeRound || m.Take == heap.TakeSize || syntax.IsScalar(m.Input.InputType()))
}

// fewSymbols returns the marks with no more symbols than there is room for. Those of lists are kept first.
func (x *exporter) fewSymbols(ms heap.Marks, room int) heap.Marks {
	isList := func(m *heap.Mark) bool { return m.Symbolic() && m.IsSure() && !isPlainSymbol(m) }
	plain, doubted := room, maxDoubtedSymbols
	for _, m := range ms {
		if isList(m) && plain > 1 { // the first is often of the text that all the rest is appended to
			plain--
		}
	}
	return ms.Only(func(m *heap.Mark) bool {
		left := &plain
		switch {
		case !m.Symbolic():
			return true
		case (m.Take == heap.TakeRound || m.Take == heap.TakeSize) && m.Input.Depth > heap.ShortPath+1:
			left = new(int)
		case !m.IsSure():
			left = &doubted
		case isList(m):
			left = &room
		}
		if *left--; *left < 0 {
			m.LeaveOut(heap.Marks(nil).Needs(m))
		}
		return *left >= 0
	})
}

func (x *exporter) marks(ms heap.Marks) heap.Marks {
	sources := 0
	return ms.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case m.State == heap.Entry && x.entries && m.Live():
			if why, ok := x.OnlyOne(m.Loop); ok {
				if m = m.Dismissed(why); m == nil {
					return nil
				}
			}
			m = m.With(func(c *heap.Mark) {
				if c.Loop = nil; sinks.IsArrival(m.Loop, x.Info) {
					c.Flags |= heap.Arriving
				}
			})
		case m.Loop != nil:
			return nil
		case m.State == heap.Sent:
			if !x.keepsSenders {
				return nil
			}
			x.concrete = true
			return m
		case m.Flags&heap.ByChoice != 0, x.maySort && m.State == heap.Shuffled && m.Src != nil:
			m = m.Doubted(leak.Doubt{Reason: guess.SortedOnRequest, At: x.Fn.Name()})
		case policy.IsFrail(m) && m.Hops >= policy.MaxFrailHops && m.Take == heap.TakeRound:
			x.EndMarks(leak.Faded, x.Fn.Name(), heap.Marks{m})
			return nil
		case policy.IsFrail(m) && m.Hops >= policy.MaxFrailHops:
			m = m.Doubted(leak.Doubt{Reason: guess.Far, At: x.Fn.Name()})
		case policy.IsChoice(m) && m.How != leak.Limited && m.Src != nil && !x.IsAtHand(m) && m.IsSure():
			m = m.Doubted(leak.Doubt{Reason: guess.AnyEntry, At: x.Fn.Name()})
		}
		if !m.IsSure() {
			if m.Age >= heap.MaxAge {
				x.EndMarks(leak.Faded, x.Fn.Name(), heap.Marks{m})
				return nil
			}
			m = m.With(func(c *heap.Mark) { c.Age++ })
		}
		if ignore := x.ignoreOf(m); ignore != nil && !x.Tracing {
			return nil
		} else if ignore != nil {
			m = m.WithHistory(m.History.With(leak.Event{Site: leak.Site{Node: ignore}, Kind: leak.Silenced}))
		}
		if muted, by := x.mutedClasses(m); muted != m.Muted {
			x.Fn.Ignores = append(x.Fn.Ignores, by...)
			m = m.With(func(c *heap.Mark) { c.Muted = muted })
		}
		if m.Src != nil && m.IsSure() {
			if sources++; sources > maxSources {
				m.LeaveOut(true)
				return nil
			}
		}
		x.concrete, x.sure = x.concrete || m.Src != nil, x.sure || m.Src != nil && m.IsSure()
		if told := x.told[m.Src]; told&^m.Told != 0 {
			return m.With(func(c *heap.Mark) { c.Told, c.Teller = c.Told|told, cmp.Or(c.Teller, x.Fn.Node.Pos()) })
		}
		return m
	})
}
