package flow

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
)

// This file turns the hits of functions into findings: who owns each, where it
// stands, and which ones are the same leak.

func (h hit) flow() Flow {
	m := h.m
	f := Flow{Source: m.src, Gather: m.gather, Call: m.call, How: m.how, Cut: m.cut, Sink: h.sink, Owner: MapIter, told: m.told}
	if m.tie != nil {
		f.Tie = &m.tie.Tie
	}
	if m.flags&thinned != 0 && m.tie == nil && m.how == Joined { // a sort of what is left would hide the leak, and not cure it
		f.How = Deduped
	}
	switch kind := m.src.Kind; {
	case kind == Goroutines:
		f.Owner = FanIn
	case kind >= Zone:
		f.Owner = KeyDrift
	case m.tie != nil:
		f.Owner = TieSort
	case kind == Encoder || h.sink.JSON || m.flags&inJSON != 0:
		f.Owner = JSONKeys
	}
	return f
}

// withoutEchoes drops the order of a deduplicated list where its choice is known too.
func withoutEchoes(hits []hit) []hit {
	chosen := map[way]bool{}
	for _, h := range hits {
		if h.m.how == Deduped && h.m.flags&thinned == 0 {
			chosen[h.way()] = true
		}
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return h.m.flags&thinned != 0 && chosen[h.way()] })
}

// stand returns where a flow is reported, or nil.
func (e *engine) stand(f Flow, fn *function) ast.Node {
	candidates := []ast.Node{f.Call, f.Source.Node, f.Sink.Via, f.Sink.Node}
	if f.Owner == TieSort {
		candidates = slices.Insert(candidates, 0, f.Tie.Node)
	}
	for _, n := range candidates {
		if e.canStandFor(n, fn) {
			return n
		}
	}
	return nil
}

// A way is the two ends of a leak.
type way struct {
	from *Source
	to   Site
}

func (h hit) way() way {
	if h.sink.Class == model.Cut && h.m.tie != nil { // any use of what is left is the same harm
		return way{h.m.src, h.m.tie.Site}
	}
	if h.sink.Tagged { // by whichever function it leaves the package
		return way{from: h.m.src}
	}
	return way{h.m.src, h.sink.Site}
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

func startsOf(functions []*function) map[way]starts {
	all := map[way]starts{}
	for _, fn := range functions {
		for _, h := range fn.hits {
			s := all[h.way()]
			if !s.areMany() && !slices.Contains(s.calls, h.m.call) {
				s.calls = append(s.calls, h.m.call)
			}
			s.leftover = s.leftover || h.leftover
			all[h.way()] = s
		}
	}
	return all
}

// place returns a hit's flow, where that is reported or nil, and the directive that silences it or nil.
func (e *engine) place(h hit, fn *function, ways map[way]starts) (flow Flow, at ast.Node, ignore *directive.Ignore) {
	flow = h.flow()
	flow.In = fn.node
	if at = e.stand(flow, fn); at == nil || fn.generated {
		return flow, nil, nil
	}
	if ignore = e.ignoreFor(at, flow); ignore == nil && ways[h.way()].areMany() && e.canStandFor(flow.Source.Node, fn) {
		flow.Call = nil
		at = e.stand(flow, fn)
	}
	return flow, at, ignore
}

// findings groups the hits of some functions into leaks.
func (e *engine) findings(functions []*function) Findings {
	out := Findings{Failures: e.failures}
	e.failures = nil
	type key struct {
		at    ast.Node
		drift bool
	}
	index := map[key]int{}
	// Test files may be analysed later, while analyzers read these, so they get copies.
	sources, ties := map[*Source]*Source{}, map[*Tie]*Tie{}
	ways := startsOf(functions)
	for _, fn := range functions {
		out.Used = append(out.Used, fn.ignores...)
		for _, h := range fn.hits {
			flow, at, ignore := e.place(h, fn, ways)
			if ignore != nil && flow.Counts(model.AllClasses) {
				out.Used = append(out.Used, ignore)
			}
			if at == nil || ignore != nil {
				continue
			}
			flow.Source, flow.Tie = copyOnce(sources, flow.Source), copyOnce(ties, flow.Tie)
			k := key{at, flow.Owner == KeyDrift}
			if _, ok := index[k]; !ok {
				index[k] = len(out.Leaks)
				out.Leaks = append(out.Leaks, Leak{At: at})
			}
			out.Leaks[index[k]].Flows = append(out.Leaks[index[k]].Flows, flow)
		}
	}
	for i := range out.Leaks {
		leak := &out.Leaks[i]
		slices.SortStableFunc(leak.Flows, func(a, b Flow) int { return slices.Compare(a.rank(), b.rank()) })
		leak.Owner = leak.Flows[0].Owner
	}
	slices.SortStableFunc(out.Leaks, func(a, b Leak) int {
		p, q := e.pass.Fset.Position(a.At.Pos()), e.pass.Fset.Position(b.At.Pos())
		return cmp.Or(cmp.Compare(p.Filename, q.Filename), cmp.Compare(p.Offset, q.Offset))
	})
	out.Gaps = e.gaps(functions, out.Leaks)
	return out
}

func copyOnce[T any](copies map[*T]*T, p *T) *T {
	if p != nil && copies[p] == nil {
		copies[p] = new(*p)
	}
	return copies[p]
}

func (f Flow) rank() []int {
	rank := []int{1, int(f.Owner), int(f.Source.Kind), int(f.Sink.Class)}
	if f.Counts(f.Owner.DefaultSinks()) {
		rank[0] = 0
	}
	return rank
}

// ignoreFor returns the directive that covers a finding's place or its source, or nil.
func (e *engine) ignoreFor(at ast.Node, f Flow) *directive.Ignore {
	for _, n := range []ast.Node{at, f.Call, f.Source.Node} {
		if n != nil {
			if ignore := e.directives.IgnoreAt(n.Pos()); ignore != nil {
				return ignore
			}
		}
	}
	return nil
}
