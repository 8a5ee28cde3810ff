package flow

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// This file turns the hits of functions into findings: who owns each, where it
// stands, and which ones are the same leak.

func flowOf(h policy.Hit) leak.Flow {
	m := h.M
	f := leak.Flow{Source: m.Src, Gather: m.Gather, Call: m.Call, How: m.How, Cut: m.Cut, Sink: h.Sink, Owner: leak.MapIter, Told: m.Told, Muted: m.Muted}
	if m.Tie != nil {
		f.Tie = &m.Tie.Tie
	}
	if m.Flags&heap.Thinned != 0 && m.Tie == nil && m.How == leak.Joined { // a sort of what is left would hide the leak, and not cure it
		f.How = leak.Deduped
	}
	switch kind := m.Src.Kind; {
	case kind == leak.Goroutines:
		f.Owner = leak.FanIn
	case kind >= leak.Zone:
		f.Owner = leak.KeyDrift
	case m.Tie != nil:
		f.Owner = leak.TieSort
	case kind == leak.Encoder || h.Sink.JSON || m.Flags&heap.InJSON != 0:
		f.Owner = leak.JSONKeys
	}
	return f
}

// stand returns where a flow is reported, or nil.
func (e *engine) stand(f leak.Flow, fn *program.Function) ast.Node {
	candidates := []ast.Node{f.Call, f.Source.Node, f.Sink.Via, f.Sink.Node}
	if f.Owner == leak.TieSort {
		candidates = slices.Insert(candidates, 0, f.Tie.Node)
	}
	for _, n := range candidates {
		if e.CanStandFor(n, fn) {
			return n
		}
	}
	return nil
}

// maxRepeats is the number of calls at which one leak may be reported.
const maxRepeats = 3

// starts holds the calls that lead into one way. Nil stands for the source itself.
type starts struct {
	calls    []ast.Node
	leftover bool
}

// areMany reports whether the way is better reported once, at its source. Two
// calls are enough if they fill a field, as neither is nearer to its reader, or
// if the way is reported at its source anyway.
func (s starts) areMany() bool {
	return len(s.calls) > maxRepeats || len(s.calls) > 1 && (s.leftover || slices.Contains(s.calls, nil))
}

func startsOf(functions []*program.Function) map[policy.Route]starts {
	all := map[policy.Route]starts{}
	for _, fn := range functions {
		for _, h := range fn.Hits {
			s := all[h.Route()]
			if !s.areMany() && !slices.Contains(s.calls, h.M.Call) {
				s.calls = append(s.calls, h.M.Call)
			}
			s.leftover = s.leftover || h.Leftover
			all[h.Route()] = s
		}
	}
	return all
}

// place returns a hit's flow, where that is reported or nil, and the directive that silences it or nil.
func (e *engine) place(h policy.Hit, fn *program.Function, ways map[policy.Route]starts) (flow leak.Flow, at ast.Node, ignore *directive.Ignore) {
	flow = flowOf(h)
	flow.In = fn.Node
	if at = e.stand(flow, fn); at == nil || fn.Generated {
		return flow, nil, nil
	}
	if ignore = e.ignoreFor(at, flow); ignore == nil && ways[h.Route()].areMany() && e.CanStandFor(flow.Source.Node, fn) {
		flow.Call = nil
		at = e.stand(flow, fn)
	}
	return flow, at, ignore
}

// findings groups the hits of some functions into leaks.
func (e *engine) findings(functions []*program.Function) leak.Findings {
	out := leak.Findings{Failures: e.failures}
	e.failures = nil
	// An order of goroutines or a drift is a leak of its own, so that turning its analyzer off hides no other.
	type key struct {
		at    ast.Node
		owner leak.Owner // TieSort for all that are about map order
	}
	index := map[key]int{}
	// Test files may be analysed later, while analyzers read these, so they get copies.
	sources, ties := map[*leak.Source]*leak.Source{}, map[*leak.Tie]*leak.Tie{}
	ways := startsOf(functions)
	for _, fn := range functions {
		out.Used = append(out.Used, fn.Ignores...)
		for _, h := range fn.Hits {
			flow, at, ignore := e.place(h, fn, ways)
			if ignore != nil && flow.Counts(model.AllClasses) {
				out.Used = append(out.Used, ignore)
			}
			if at == nil || ignore != nil {
				continue
			}
			flow.Source, flow.Tie = copyOnce(sources, flow.Source), copyOnce(ties, flow.Tie)
			k := key{at, min(flow.Owner, leak.TieSort)}
			if _, ok := index[k]; !ok {
				index[k] = len(out.Leaks)
				out.Leaks = append(out.Leaks, leak.Leak{At: at})
			}
			out.Leaks[index[k]].Flows = append(out.Leaks[index[k]].Flows, flow)
		}
	}
	for i := range out.Leaks {
		found := &out.Leaks[i]
		slices.SortStableFunc(found.Flows, func(a, b leak.Flow) int { return slices.Compare(a.Rank(), b.Rank()) })
		found.Owner = found.Flows[0].Owner
	}
	slices.SortStableFunc(out.Leaks, func(a, b leak.Leak) int {
		p, q := e.Pass.Fset.Position(a.At.Pos()), e.Pass.Fset.Position(b.At.Pos())
		return cmp.Or(cmp.Compare(p.Filename, q.Filename), cmp.Compare(p.Offset, q.Offset))
	})
	out.Gaps = e.gaps(functions, out.Leaks)
	return out
}

func copyOnce[T any](copies map[*T]*T, p *T) *T {
	if p != nil && copies[p] == nil {
		copied := *p
		copies[p] = &copied
	}
	return copies[p]
}

// ignoreFor returns the directive that covers a finding's place or its source, or nil.
func (e *engine) ignoreFor(at ast.Node, f leak.Flow) *directive.Ignore {
	for _, n := range []ast.Node{at, f.Call, f.Source.Node} {
		if n != nil {
			if ignore := cmp.Or(e.Directives.IgnoreOf(f.Sink.Class, n.Pos()), e.Directives.IgnoreAt(n.Pos())); ignore != nil {
				return ignore
			}
		}
	}
	return nil
}
