package interp

import (
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/sinks"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// This file turns the marks in a summary into the caller's.

func (a *application) marks(ms heap.Marks) heap.Marks {
	var out heap.Marks
	for _, m := range ms {
		switch {
		case m.State == heap.Added:
		case m.State == heap.Sent:
			out = out.Add(a.sender(m))
		case m.Take == heap.TakeOrder:
			out = out.Union(a.order(m))
		case m.Symbolic():
			out = out.Union(a.derived(m).After(m))
		case m.State == heap.Entry:
			if a.round != nil {
				a.round.Receives = a.round.Receives || m.Flags&heap.Arriving != 0
				order := a.bring(m).With(func(c *heap.Mark) { c.State, c.Flags = heap.Shuffled, c.Flags&^heap.Arriving })
				out = out.Union(a.round.Entries(heap.Marks{order}, m.Part))
			}
		case m.Src != nil && m.Src.Kind == leak.Zone && slices.ContainsFunc(a.operands, isClock):
		case m.Src != nil && a.isOfTinyArgument(m):
		case m.Src != nil:
			out = out.Add(a.bring(m))
		default:
			out = out.Add(m)
		}
	}
	return out
}

// sender returns the order of a channel to which the callee's goroutine sends, if a loop starts many of those.
func (a *application) sender(m *heap.Mark) *heap.Mark {
	if len(a.Loops) == 0 || m.Src.Node == nil {
		return nil
	}
	loop := a.Loops[len(a.Loops)-1].Node
	if syntax.StatementsOf(loop) == nil || idiom.WaitsInRound(loop) || a.Serves(loop) || !slices.ContainsFunc(a.storesIn, a.Loops[len(a.Loops)-1].Outlives) {
		return nil
	}
	src := a.Source(leak.Goroutines, a.at, syntax.RangedBy(loop))
	src.IsBatch = true
	return &heap.Mark{State: heap.Shuffled, Src: src}
}

// isOfTinyArgument reports whether an order comes of a loop over a parameter which
// this call gives one element at most.
func (a *application) isOfTinyArgument(m *heap.Mark) bool {
	if m.Src.Kind != leak.MapOrder && m.Src.Kind != leak.Goroutines || m.Depth > 0 || a.callee.Fn == nil {
		return false
	}
	sig := a.callee.Fn.Signature()
	operands := a.operands[max(0, len(a.operands)-sig.Params().Len()):]
	for i, o := range operands {
		if o.E != nil && a.IsTiny(o.E) && sig.Params().At(i).Name() == m.Src.Subject() {
			return true
		}
	}
	return false
}

// bring returns a concrete mark as it comes out of the call. The finding moves
// to the call unless nothing can be done about it there.
func (a *application) bring(m *heap.Mark) *heap.Mark {
	a.HasOrder = true
	a.HasCuts = a.HasCuts || m.IsCut()
	if a.storeDepth > shallowStore {
		m = m.Flagged(heap.Stored)
	}
	if policy.IsFrail(m) && (!a.handsOn || m.Depth >= policy.MaxFreeDepth || policy.IsChoice(m) || policy.IsForeignText(m)) {
		m = m.With(func(c *heap.Mark) { c.Hops++ })
	}
	m = a.Traced(m, leak.Returned, a.at)
	if m.Depth < policy.MaxDepthCounted {
		m = m.With(func(c *heap.Mark) { c.Depth++ })
	}
	if a.InImports && m.How == leak.Joined {
		m = m.Flagged(heap.ImportLine)
	}
	if m.State == heap.Varying && (a.CanStand(m.Call) || m.Call == nil && a.CanStand(m.Src.Node)) {
		return m
	}
	return m.With(func(c *heap.Mark) {
		if c.Call, c.Flags = a.at, c.Flags&^heap.Sortable; m.State == heap.Shuffled {
			c.Flags |= heap.Sortable
		}
	})
}

// order returns what the callee makes of an input's order.
func (a *application) order(sym *heap.Mark) heap.Marks {
	input := a.resolve(sym.Input).V
	orders := input.Order()
	if sym.Flags&heap.Regrouped != 0 {
		orders = order.Regroup(orders, a.at)
		input = a.Reorder(input, orders)
	}
	if sym.Flags&heap.Popped != 0 {
		orders = order.WithoutPushed(orders, a.at)
		input = a.Reorder(input, orders)
	}
	if len(orders) == 0 {
		return nil
	}
	if tie := sym.Tie; tie != nil {
		if tie.Delegate != nil {
			var read *heap.Tie
			if fn := a.resolve(tie.Delegate).V; tie.IsByKey {
				read = a.ReadKeyFunc(fn)
			} else {
				read = a.ReadComparator(fn, nil, false)
			}
			read.Node, read.Kind, read.Stable = a.at, tie.Kind, tie.Stable
			read.Elem = heap.TypeAt(a.resolve(sym.Input).Typ, heap.StepElem)
			tie = read
		}
		orders = a.Tied(input, tie)
	}
	if kept := sym.Flags & (heap.Thinned | heap.Heaped | heap.Built); kept != 0 {
		orders = orders.Flagged(kept)
	}
	if sym.Flags&heap.AtCursor == 0 || a.loopOfSteps(sym.Input) == nil {
		orders = orders.After(sym)
	}
	switch {
	case sym.State == heap.Shuffled:
		return orders
	case sym.Flags&heap.AtCursor != 0 && a.loopOfSteps(sym.Input) != nil:
		l := a.loopOfSteps(sym.Input)
		l.Receives = l.Receives || syntax.Is[*types.Chan](a.resolve(sym.Input).Typ)
		return l.Entries(orders.DismissedIf(leak.Doubt{Reason: guess.TakesTheRest, At: a.at}, func(m *heap.Mark) bool {
			return m.Src != nil && m.Src.Node != nil && l.Node.Pos() < m.Src.Node.Pos() && m.Src.Node.End() < l.Node.End() // each round awaits what it has started
		}), sym.Part)
	case sym.State == heap.Entry && a.round != nil:
		return a.round.Entries(orders, sym.Part)
	}
	return orders.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case sym.State == heap.Entry || m.State == heap.Added, m.Flags&heap.Heaped != 0 && sym.How == leak.Picked:
			return nil
		case m.State == heap.Grown && sym.How.Selects() && !sym.IsSure():
			return nil // what the round finds in a list that it fills is one of its entries
		case m.State == heap.Grown:
			return m.Vary(sym.How)
		case sym.How.Selects():
			m = a.Selection(m, sym.How, sym.Part, nil)
			m.Cut = sym.Cut
		default:
			m = m.Vary(sym.How)
		}
		if m.Flags |= sym.Flags; policy.IsFrail(m) {
			m.Hops = max(m.Hops, sym.Hops+1)
		}
		if a.InImports {
			m.Flags |= heap.ImportLine
		}
		if m.Tie != nil && m.Call == nil && !a.CanStand(m.Tie.Node) && m.Src != nil {
			m.Call = a.at
		}
		return m
	})
}

// loopOfSteps returns the loop in which each round takes the next element of an input, or nil.
func (a *application) loopOfSteps(list *heap.Loc) *heap.Loop {
	l := a.Innermost(a.place(list).Locs)
	if l == nil || l.Concurrent {
		return nil
	}
	if syntax.Is[*types.Chan](a.resolve(list).Typ) {
		return l
	}
	return a.loopOfCursor(a.callee, a.operands)
}

// derived returns the marks of what the callee computes from an input.
func (a *application) derived(sym *heap.Mark) heap.Marks {
	input := a.resolve(sym.Input)
	if input.V == heap.Stable {
		return nil
	}
	var ms heap.Marks
	switch sym.Take {
	case heap.TakeContent:
		ms = input.V.Content()
	case heap.TakeMembers:
		return input.V.Marks.Only(func(m *heap.Mark) bool { return !m.IsOrder() }).Union(input.V.Symbols(heap.TakeMembers))
	case heap.TakeRound:
		if ms = a.Dependence(input.V); sym.Flags&heap.Probed != 0 {
			return order.Probed(ms)
		}
	case heap.TakeSize:
		if sym.Via == keypath.Index { // a length that is used as an index leads through the content
			return a.Dependence(input.V).Then(a.stepThrough(a.callee, keypath.Func))
		}
		ms = a.Size(input.V)
	case heap.TakeAll:
		r := sinks.Flattener{Watcher: &a.Watcher, Reading: *sym.Read, At: a.at, Subject: input.E}
		if sym.Input.Parent == nil && int(sym.Input.Param) == len(a.operands) && input.E == nil {
			r.Depth = -2 // variadic arguments
		}
		ms = r.Run(input.V, input.Typ)
	}
	ms = ms.Each(func(m *heap.Mark) *heap.Mark {
		if policy.IsFrail(m) && m.Symbolic() && m.Hops <= sym.Hops {
			return m.With(func(c *heap.Mark) { c.Hops = sym.Hops + 1 })
		}
		return m
	})
	if sym.Flags&heap.Gofmted != 0 {
		ms = gofmt(ms, a.at)
	}
	if sym.Flags&heap.InJSON != 0 {
		ms = ms.Flagged(heap.InJSON)
	}
	switch {
	case sym.Via == 0 || len(ms) == 0:
	case sym.Via == keypath.Index:
		ms = ms.Each(heap.Uncounted).Indexing(a.stepThrough(a.callee, keypath.Index))
	case a.callee.Fn != nil && a.callee.Fn.Name() == "String": // tells values apart, whatever it does on the way
		ms = ms.Then(keypath.Call("String"))
	default:
		ms = ms.Then(a.stepThrough(a.callee, sym.Via))
	}
	return ms.Through(sym.Ops)
}
