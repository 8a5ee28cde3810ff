package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/model"
)

// Interpret interprets a function once, with the summaries that its callees have so far.
// It leaves the function's own summary in fn, with its leaks.
func Interpret(p *program.Package, fn *program.Function) {
	if fn.Skipped {
		fn.Summary = standIn(fn)
		return
	}
	f := newFrame(p, fn)
	fn.Ignores, fn.Provisional = nil, nil
	var results []*heap.Value
	switch node := fn.Node.(type) {
	case *ast.FuncDecl:
		sig := fn.Obj.Signature()
		results = f.run(comparator.FuncOf(node), sig, f.inputs(sig))
		if f.Mem != nil {
			f.summarizeReturned(results)
		}
		f.runUncalled()
		if f.Mem != nil {
			f.sortByOwnMeans(node)
			f.returns(node, sig, results)
			fn.Provisional = f.leftForReaders(node, sig, results)
			f.traceResults(results)
		}
	case *ast.ValueSpec:
		f.initialize(node)
		f.runUncalled()
	}
	f.traceMemory()
	fn.Summary, fn.Hits, fn.Withheld, fn.Leftovers = f.summarize(results, nil), policy.WithoutEchoes(f.Hits), f.Withheld, nil
	fn.Ends = slices.DeleteFunc(f.Ends, func(e heap.Trail) bool { return e.Src == nil })
	if f.HasOrder {
		fn.Leftovers = f.leftovers(fn.Summary)
	}
}

func (f *frame) initialize(spec *ast.ValueSpec) {
	values := f.evalList(spec.Values, len(spec.Names), func(i int) types.Type { return f.Info.TypeOf(spec.Names[i]) })
	for i, name := range spec.Names {
		if obj, ok := f.Info.Defs[name].(*types.Var); ok && name.Name != "_" {
			f.Put(f.Variable(obj), f.Trimmed(values[i]))
			if tags := f.MarksIn(values[i], func(l *heap.Loc) bool { return f.Get(l).Explicit(heap.StepElem) == nil }, func(m *heap.Mark) bool {
				return m.State == heap.Tagged && (m.Trait >= model.SortsMaps && m.Trait < model.LocalZone || values[i].Marks.Trait(m.Trait) != 0)
			}); len(tags) > 0 {
				f.GlobalTags[obj] = tags
			}
		}
	}
}

// standIn returns the summary of a function that is not interpreted. An encoder reads all of its receiver.
func standIn(fn *program.Function) *summary.Summary {
	if !program.IsEncoder(fn.Obj) {
		return &summary.Summary{Opaque: true}
	}
	recv := &heap.Loc{Param: 1}
	recv.Cell = recv
	return &summary.Summary{Results: []*heap.Value{heap.Scalar(heap.Marks{{State: heap.Derived, Take: heap.TakeAll, Input: recv, Read: &heap.RawReading}})}}
}
