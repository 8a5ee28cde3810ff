package flow

import (
	"go/ast"
	"slices"
)

// This file records where the ways of orders end. Ends at a bound are always
// recorded, so that a result does not pass for complete. The others take tracing.

// An end is an End of a known order, or of whatever order a caller passes in an input.
type end struct {
	End
	history *History
	src     *Source
	input   *loc
	take    take // takeOrder, takeRound or takeAll; takeMembers for a map that is changed
}

// Bounds on the ends of inputs in one summary. Past them, an end stands for a whole operand.
const (
	maxEnds       = 4
	maxTracedEnds = 48
)

func (f *frame) endsLimit() int {
	if f.tracing {
		return maxTracedEnds
	}
	return maxEnds
}

func (f *frame) records(kind EndKind) bool { return f.tracing || kind == AtBound }

func (f *frame) addEnd(e end) {
	if e.input != nil && (e.input.global != nil && e.Kind != ChangesMap || !f.tracing && e.take == takeRound) || !f.tracing && !e.history.IsSure() {
		return
	}
	if e.input != nil && len(f.ends) >= f.endsLimit() {
		e = e.widened()
	}
	if !slices.ContainsFunc(f.ends, e.isCoveredBy) {
		f.ends = append(f.ends, e)
	}
}

func (e end) isCoveredBy(o end) bool {
	return e.Kind == o.Kind && e.src == o.src && (e.input == o.input && e.take == o.take || o.take == takeAll && leadsTo(o.input, e.input))
}

// widened returns the end of all that an operand leads to.
func (e end) widened() end {
	for e.input.parent != nil && e.Kind != ChangesMap {
		e.input, e.take = e.input.parent, takeAll
	}
	return e
}

// endMarks records that the orders behind some marks end here.
func (f *frame) endMarks(kind EndKind, at ast.Node, ms marks) {
	if f.records(kind) {
		f.endAll(end{End: End{Site{Node: at}, kind}}, ms)
	}
}

func (f *frame) endAll(like end, ms marks) {
	for _, m := range ms {
		e := end{End: like.End, history: m.history.Then(like.history), src: m.src, input: m.input, take: m.take}
		switch {
		case !m.hasOrigin() || m.state == sent || m.state == folded && m.flags&unproved == 0 || m.state == varying && m.hidden():
			continue
		case m.symbolic() && m.take != takeOrder && m.take != takeAll:
			e.take = takeRound
		}
		f.addEnd(e)
	}
}

// endValue records that all the orders which v leads to end here.
func (f *frame) endValue(kind EndKind, at ast.Node, v *value) {
	if f.records(kind) {
		f.endReachable(end{End: End{Site{Node: at}, kind}}, v)
	}
}

func (f *frame) endReachable(like end, v *value) {
	visit := func(v *value) *value {
		f.endAll(like, v.marks)
		for _, l := range v.from {
			if l.isInput() {
				f.addEnd(end{End: like.End, history: like.history, input: l, take: takeAll})
			}
		}
		return v
	}
	if f.mem == nil || !f.tracing && !f.hasOrder {
		visit(v)
		return
	}
	defer f.refund(f.work, like.Kind)
	f.walk(v, nil, visit)
}

// refund takes back the work that only tracing does, which must not change what is found.
func (f *frame) refund(work int, kind EndKind) {
	if kind != AtBound {
		f.work = work
	}
}

func (f *frame) endOperands(kind EndKind, at ast.Node, operands []operand) {
	for _, o := range operands {
		f.endValue(kind, at, o.v)
	}
}

// inputEnds returns the ends that go into the function's summary.
func (f *frame) inputEnds() (ends []end) {
	for _, param := range f.params {
		f.endLosses(param)
	}
	for _, e := range f.ends {
		if e.input == nil {
			continue
		}
		if len(ends) >= f.endsLimit() {
			e = e.widened()
		}
		if !slices.ContainsFunc(ends, e.isCoveredBy) {
			ends = append(ends, e)
		}
	}
	return ends
}

// endLosses records the parts of an input that have met a bound.
func (f *frame) endLosses(l *loc) {
	if l.loss == 0 || l.loss == lostDetail && !f.tracing {
		return
	}
	if kind := [...]EndKind{lostDetail: Faded, lostOrder: AtBound}[l.ownLoss]; l.ownLoss != 0 && f.records(kind) {
		f.addEnd(end{End: End{Site{Node: f.fn.name()}, kind}, input: l, take: takeAll})
	}
	for _, kid := range l.kids {
		f.endLosses(kid)
	}
}

// replayEnds ends the caller's orders where the callee loses sight of its inputs.
func (a *application) replayEnds() {
	defer func(work int) { a.work = work }(a.work)
	for _, e := range a.summary.ends {
		like := end{End: e.End}
		if !a.tracing { // a gap is shown in the function that has the order
			like.Site = Site{Node: a.at}
		}
		if a.tracing {
			like.history = (*History)(nil).With(Event{Site: Site{Node: a.at}, Kind: Passed}).Then(e.history)
		}
		switch v := a.resolve(e.input).v; e.take {
		case takeOrder:
			a.endAll(like, v.order())
		case takeMembers:
			a.traceChange(v.targets(), nil, like)
		case takeRound:
			a.endAll(like, a.dependence(v))
		default:
			a.endReachable(like, v)
		}
	}
}
