package heap

import (
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/leak"
)

// This file records where the ways of orders end. Ends at a bound are always
// recorded, so that a result does not pass for complete. The others take tracing.

// An Trail is an End of a known order, or of whatever order a caller passes in an input.
type Trail struct {
	leak.End
	History    *leak.History
	Src        *leak.Source
	Input      *Loc
	IsSequence bool     // it is still a list, or a series of calls
	IsChoice   bool     // some elements of such a list have been chosen by their place
	Call       ast.Node // that has brought it into the function, or nil
	Take       take     // takeOrder, takeRound or takeAll; takeMembers for a map that is changed
}

// Bounds on the ends of inputs in one summary. Past them, an end stands for a whole operand.
const (
	maxEnds       = 4
	maxTracedEnds = 48
)

func (h *Heap) EndsLimit() int {
	if h.Tracing {
		return maxTracedEnds
	}
	return maxEnds
}

func (h *Heap) Records(kind leak.EndKind) bool { return h.Tracing || kind == leak.AtBound }

func (h *Heap) AddEnd(e Trail) {
	if e.Input != nil && (e.Input.Global != nil && e.Kind != leak.ChangesMap || !h.Tracing && e.Take == TakeRound) || !h.Tracing && !e.History.IsSure() {
		return
	}
	if e.Input != nil && len(h.Ends) >= h.EndsLimit() {
		e = e.Widened()
	}
	if !slices.ContainsFunc(h.Ends, e.IsCoveredBy) {
		h.Ends = append(h.Ends, e)
	}
}

func (e Trail) IsCoveredBy(o Trail) bool {
	return e.Kind == o.Kind && e.Src == o.Src && (o.IsSequence || !e.IsSequence) && (o.IsChoice || !e.IsChoice) && (o.History.IsSure() || !e.History.IsSure()) && (e.Input == o.Input && e.Take == o.Take || o.Take == TakeAll && LeadsTo(o.Input, e.Input))
}

// Widened returns the end of all that an operand leads to.
func (e Trail) Widened() Trail {
	for e.Input.Parent != nil && e.Kind != leak.ChangesMap {
		e.Input, e.Take = e.Input.Parent, TakeAll
	}
	return e
}

// EndMarks records that the orders behind some marks end here.
func (h *Heap) EndMarks(kind leak.EndKind, at ast.Node, ms Marks) {
	if h.Records(kind) {
		h.EndAll(Trail{End: leak.End{Site: leak.Site{Node: at}, Kind: kind}}, ms)
	}
}

func (h *Heap) EndAll(like Trail, ms Marks) {
	for _, m := range ms {
		e := Trail{End: like.End, History: m.History.Then(like.History), Src: m.Src, Input: m.Input, Take: m.Take, Call: m.Call}
		e.IsChoice = m.State == Varying && m.How.Selects() && m.Gather != nil
		e.IsSequence = m.IsSequence() || like.IsSequence && m.State == Entry
		switch {
		case !m.hasOrigin() || m.State == Sent || m.State == Folded && m.Flags&Unproved == 0 || m.State == Varying && m.Hidden():
			continue
		case m.Symbolic() && m.Take != TakeOrder && m.Take != TakeAll:
			e.Take = TakeRound
		}
		h.AddEnd(e)
	}
}

// EndValue records that all the orders which v leads to end here.
func (h *Heap) EndValue(kind leak.EndKind, at ast.Node, v *Value) {
	if h.Records(kind) {
		h.EndReachable(Trail{End: leak.End{Site: leak.Site{Node: at}, Kind: kind}}, v)
	}
}

func (h *Heap) EndReachable(like Trail, v *Value) {
	visit := func(v *Value) *Value {
		h.EndAll(like, v.Marks)
		for _, l := range v.From {
			if l.IsInput() {
				h.AddEnd(Trail{End: like.End, History: like.History, Input: l, Take: TakeAll})
			}
		}
		return v
	}
	if h.Mem == nil || !h.Tracing && !h.HasOrder {
		visit(v)
		return
	}
	defer h.Refund(h.Work, like.Kind)
	h.Walk(v, nil, visit)
}

// Refund takes back the work that only tracing does, which must not change what is found.
func (h *Heap) Refund(work int, kind leak.EndKind) {
	if kind != leak.AtBound {
		h.Work = work
	}
}

func (h *Heap) EndOperands(kind leak.EndKind, at ast.Node, operands []Operand) {
	for _, o := range operands {
		h.EndValue(kind, at, o.V)
	}
}

// Traced returns the mark with an event in its history.
func (h *Heap) Traced(m *Mark, kind leak.EventKind, at ast.Node) *Mark {
	if !h.Tracing || at == nil {
		return m
	}
	return m.WithHistory(m.History.With(leak.Event{Site: leak.Site{Node: at}, Kind: kind}))
}
