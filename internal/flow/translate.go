package flow

import (
	"slices"

	"github.com/detvet/detvet/internal/keypath"
)

// This file turns the marks in a summary into the caller's.

func (a *application) marks(ms marks) marks {
	var out marks
	for _, m := range ms {
		switch {
		case m.state == added:
		case m.take == takeOrder:
			out = out.union(a.order(m))
		case m.symbolic():
			out = out.union(a.derived(m).after(m))
		case m.state == entry:
			if a.round != nil {
				a.round.receives = a.round.receives || m.flags&arriving != 0
				order := a.bring(m).with(func(c *mark) { c.state, c.flags = shuffled, c.flags&^arriving })
				out = out.union(a.round.entries(marks{order}, m.part))
			}
		case m.src != nil && m.src.Kind == Zone && slices.ContainsFunc(a.operands, isClock):
		case m.src != nil && a.isOfTinyArgument(m):
		case m.src != nil:
			out = out.add(a.bring(m))
		default:
			out = out.add(m)
		}
	}
	return out
}

// isOfTinyArgument reports whether an order comes of a loop over a parameter which
// this call gives one element at most.
func (a *application) isOfTinyArgument(m *mark) bool {
	if m.src.Kind != MapOrder && m.src.Kind != Goroutines || m.depth > 0 || a.callee.fn == nil {
		return false
	}
	sig := a.callee.fn.Signature()
	operands := a.operands[max(0, len(a.operands)-sig.Params().Len()):]
	for i, o := range operands {
		if o.e != nil && a.isTiny(o.e) && sig.Params().At(i).Name() == m.src.Subject() {
			return true
		}
	}
	return false
}

// bring returns a concrete mark as it comes out of the call. The finding moves
// to the call unless nothing can be done about it there.
func (a *application) bring(m *mark) *mark {
	a.hasOrder = true
	a.hasCuts = a.hasCuts || m.isCut()
	if a.storeDepth > shallowStore {
		m = m.flagged(stored)
	}
	if m.isFrail() && (!a.handsOn || m.depth >= maxFreeDepth || m.isChoice() || m.isForeignText()) {
		m = m.with(func(c *mark) { c.hops++ })
	}
	m = a.traced(m, Returned, a.at)
	if m.depth < maxDepthCounted {
		m = m.with(func(c *mark) { c.depth++ })
	}
	if a.inImports && m.how == Joined {
		m = m.flagged(importLine)
	}
	if m.state == varying && (a.canStand(m.call) || m.call == nil && a.canStand(m.src.Node)) {
		return m
	}
	return m.with(func(c *mark) {
		if c.call, c.flags = a.at, c.flags&^sortable; m.state == shuffled {
			c.flags |= sortable
		}
	})
}

// order returns what the callee makes of an input's order.
func (a *application) order(sym *mark) marks {
	input := a.resolve(sym.input).v
	order := input.order()
	if sym.flags&regrouped != 0 {
		order = regroup(order, a.at)
		input = a.reorder(input, order)
	}
	if sym.flags&popped != 0 {
		order = withoutPushed(order, a.at)
		input = a.reorder(input, order)
	}
	if len(order) == 0 {
		return nil
	}
	if tie := sym.tie; tie != nil {
		if tie.delegate != nil {
			read := a.readComparator(a.resolve(tie.delegate).v, nil, false)
			read.Node, read.Kind, read.Stable = a.at, tie.Kind, tie.Stable
			read.Elem = typeAt(a.resolve(sym.input).typ, stepElem)
			tie = read
		}
		order = a.tied(input, tie)
	}
	if sym.flags&thinned != 0 {
		order = order.flagged(thinned)
	}
	switch order = order.after(sym); {
	case sym.state == shuffled:
		return order
	case sym.state == entry && a.round != nil:
		return a.round.entries(order, sym.part)
	}
	return order.each(func(m *mark) *mark {
		switch {
		case sym.state == entry || m.state == added:
			return nil
		case m.state == grown && sym.how.selects() && !sym.isSure():
			return nil // what the round finds in a list that it fills is one of its entries
		case m.state == grown:
			return m.vary(sym.how)
		case sym.how.selects():
			m = a.selection(m, sym.how, sym.part, nil)
			m.cut = sym.cut
		default:
			m = m.vary(sym.how)
		}
		if m.flags |= sym.flags; m.isFrail() {
			m.hops = max(m.hops, sym.hops+1)
		}
		if a.inImports {
			m.flags |= importLine
		}
		if m.tie != nil && m.call == nil && !a.canStand(m.tie.Node) && m.src != nil {
			m.call = a.at
		}
		return m
	})
}

// derived returns the marks of what the callee computes from an input.
func (a *application) derived(sym *mark) marks {
	input := a.resolve(sym.input)
	if input.v == stable {
		return nil
	}
	var ms marks
	switch sym.take {
	case takeContent:
		ms = input.v.content()
	case takeMembers:
		return input.v.marks.only(func(m *mark) bool { return !m.isOrder() }).union(input.v.symbols(takeMembers))
	case takeRound:
		ms = a.dependence(input.v)
	case takeSize:
		if sym.via == keypath.Index { // a length that is used as an index leads through the content
			return a.dependence(input.v).then(a.stepThrough(a.callee, keypath.Func))
		}
		ms = a.size(input.v)
	case takeAll:
		r := flattener{frame: a.frame, reading: *sym.read, at: a.at, subject: input.e}
		if sym.input.parent == nil && int(sym.input.param) == len(a.operands) && input.e == nil {
			r.depth = -2 // variadic arguments
		}
		ms = r.run(input.v, input.typ)
	}
	ms = ms.each(func(m *mark) *mark {
		if m.isFrail() && m.symbolic() && m.hops <= sym.hops {
			return m.with(func(c *mark) { c.hops = sym.hops + 1 })
		}
		return m
	})
	if sym.flags&gofmted != 0 {
		ms = gofmt(ms, a.at)
	}
	if sym.flags&inJSON != 0 {
		ms = ms.flagged(inJSON)
	}
	switch {
	case sym.via == 0 || len(ms) == 0:
	case sym.via == keypath.Index:
		ms = ms.indexing(a.stepThrough(a.callee, keypath.Index))
	case a.callee.fn != nil && a.callee.fn.Name() == "String": // tells values apart, whatever it does on the way
		ms = ms.then(keypath.Call("String"))
	default:
		ms = ms.then(a.stepThrough(a.callee, sym.via))
	}
	return ms.through(sym.ops)
}
