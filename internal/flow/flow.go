// Package flow is detvet's engine. It follows values that differ from run to
// run, from their sources to the sinks where that does harm.
//
// It interprets the typed syntax of each function over abstract values
// (value.go, states.go) and an abstract memory (memory.go). The rules are in
// loops.go, store.go and conditions.go for loops, in calls.go and library.go for
// calls, and in sinks.go and writers.go. What a function does to its inputs becomes a summary
// (summary.go), which its callers replay (apply.go) and which reaches other
// packages as a fact (facts.go). docs/architecture.md tells the whole story.
package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
)

// Analyzer reports nothing. Its result, a *Result, holds the leaks of a package.
var Analyzer = &analysis.Analyzer{
	Name:       "detflow",
	Doc:        "follow values that differ from run to run, for detvet's analyzers",
	Run:        run,
	ResultType: reflect.TypeFor[*Result](),
	FactTypes:  []analysis.Fact{new(summariesFact)},
}

func run(pass *analysis.Pass) (any, error) {
	e := newEngine(pass)
	r := &Result{Directives: e.directives, engine: e}
	r.code = e.findings(e.analyzeAll(false))
	e.exportFacts()
	// Test files are half of most packages and seldom asked about.
	r.tests = sync.OnceValue(func() Findings { return e.findings(e.analyzeAll(true)) })
	return r, nil
}

// A Result holds what the engine has found in one package.
type Result struct {
	Directives *directive.Set
	engine     *engine
	code       Findings
	tests      func() Findings
}

// InGenerated reports whether pos is in a generated file.
func (r *Result) InGenerated(pos token.Pos) bool {
	return r.engine.files[r.engine.pass.Fset.File(pos)].generated
}

// Findings returns what was found outside test files or, if tests is set, everywhere.
func (r *Result) Findings(tests bool) Findings {
	if !tests {
		return r.code
	}
	more := r.tests()
	return Findings{
		Leaks:    slices.Concat(r.code.Leaks, more.Leaks),
		Failures: slices.Concat(r.code.Failures, more.Failures),
		Used:     slices.Concat(r.code.Used, more.Used),
	}
}

// Findings are sorted by position, and leave out what directives silence.
type Findings struct {
	Leaks    []Leak
	Failures []Failure
	Used     []*directive.Ignore // the directives that have silenced something
}

// A Failure is a function on which the engine has panicked.
type Failure struct {
	Node        ast.Node
	Func, Cause string
}

// An Owner is the analyzer that reports a leak. Where several fit, the first does.
type Owner uint8

// The owners.
const (
	FanIn Owner = iota
	KeyDrift
	TieSort
	JSONKeys
	MapIter
)

// DefaultSinks returns the classes at which an owner reports unless told otherwise.
func (o Owner) DefaultSinks() model.Classes {
	if o == KeyDrift {
		return model.Classes(model.Hash)
	}
	return model.DefaultClasses
}

// A Leak is one finding: all the flows that one change would repair.
type Leak struct {
	Owner Owner
	At    ast.Node // where that change goes
	Flows []Flow   // the most telling first
}

// A Flow is the way from a source to one sink.
type Flow struct {
	Source *Source
	Gather ast.Node // where entries are put one after another, or nil
	Call   ast.Node // the call that brings the order to the function of the sink, or nil
	Tie    *Tie     // or nil
	How    How
	Cut    *Site // where elements are dropped, or nil
	Sink   Sink
	// Sortable is set if a sort of what Call returns would cure it.
	Sortable bool

	owner Owner
	told  model.Classes
}

// Counts reports whether the flow is a finding for a user who has chosen these sinks.
func (f Flow) Counts(sinks model.Classes) bool {
	if f.Source.Kind == Seed && sinks.Has(model.Hash) { // the sum is the hash
		sinks |= model.Classes(model.Write | model.Encode)
	}
	return sinks.Has(f.Sink.Class) && f.told&sinks == 0
}

// Selects reports whether the order decides which elements are kept, so that no later sort helps.
func (f Flow) Selects() bool { return f.How.selects() }

func (h hit) flow() Flow {
	m := h.m
	f := Flow{Source: m.src, Gather: m.gather, Call: m.call, Tie: m.tie, How: m.how, Cut: m.cut, Sink: h.sink, Sortable: m.flags&sortable != 0, owner: MapIter, told: m.told}
	switch kind := m.src.Kind; {
	case kind == Goroutines:
		f.owner = FanIn
	case kind >= Zone:
		f.owner = KeyDrift
	case m.tie != nil:
		f.owner = TieSort
	case kind == Encoder || h.sink.JSON || m.flags&inJSON != 0:
		f.owner = JSONKeys
	}
	return f
}

// stand returns where a flow is reported, or nil.
func (e *engine) stand(f Flow, fn *function) ast.Node {
	candidates := []ast.Node{f.Call, f.Source.Node, f.Sink.Via, f.Sink.Node}
	if f.owner == TieSort {
		candidates = slices.Insert(candidates, 0, f.Tie.Node)
	}
	for _, n := range candidates {
		if e.canStand(n, fn) {
			return n
		}
	}
	return nil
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
	for _, fn := range functions {
		out.Used = append(out.Used, fn.ignores...)
		for _, h := range fn.hits {
			flow := h.flow()
			at := e.stand(flow, fn)
			if at == nil || fn.generated {
				continue
			}
			if ignore := e.ignoreFor(at, flow); ignore != nil {
				if flow.Counts(model.AllClasses) {
					out.Used = append(out.Used, ignore)
				}
				continue
			}
			flow.Source, flow.Tie = copyOnce(sources, flow.Source), copyOnce(ties, flow.Tie)
			k := key{at, flow.owner == KeyDrift}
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
		leak.Owner = leak.Flows[0].owner
	}
	slices.SortStableFunc(out.Leaks, func(a, b Leak) int {
		p, q := e.pass.Fset.Position(a.At.Pos()), e.pass.Fset.Position(b.At.Pos())
		return cmp.Or(cmp.Compare(p.Filename, q.Filename), cmp.Compare(p.Offset, q.Offset))
	})
	return out
}

func copyOnce[T any](copies map[*T]*T, p *T) *T {
	if p != nil && copies[p] == nil {
		copies[p] = new(*p)
	}
	return copies[p]
}

func (f Flow) rank() []int {
	rank := []int{1, int(f.owner), int(f.Source.Kind), int(f.Sink.Class)}
	if f.Counts(f.owner.DefaultSinks()) {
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
