package interp

import (
	"go/ast"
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

// builtin interprets a call of a built-in function, and reports whether it never returns.
func (f *frame) builtin(e *ast.CallExpr) (*heap.Value, bool) {
	name, t := comparator.NameOf(e.Fun), f.Info.TypeOf(e)
	if len(e.Args) == 0 {
		return heap.Stable, false
	}
	if name == "make" || f.Info.Types[e.Args[0]].IsType() {
		if syntax.IsScalar(t) {
			return heap.Stable, false
		}
		return f.Blank(), false
	}
	args := make([]heap.Operand, len(e.Args))
	for i, arg := range e.Args {
		args[i] = f.operand(arg)
	}
	first := args[0]
	switch name {
	case "append":
		for i, arg := range args {
			args[i].V = arg.V.Plus(f.captured(arg.V))
		}
		return f.append(args, t, e), false
	case "new":
		return f.Alloc(first.V), false
	case "len":
		if syntax.IsScalar(first.Typ) || syntax.Is[*types.Array](first.Typ) {
			return heap.Scalar(f.Size(first.V)), false
		}
		return heap.Scalar(f.Size(f.Deref(first.V))), false
	case "min", "max":
		var ms heap.Marks
		for _, arg := range args {
			ms = ms.Union(arg.V.Content())
		}
		return heap.Scalar(ms.Then(keypath.Fold(name))), false
	case "copy":
		if len(args) == 2 {
			f.copy(first, args[1], e)
		}
	case "close":
		f.closed()
	case "clear":
		f.Reset(first.V)
		f.TraceRemoval(first.V, e)
		f.TraceChange(first.V.Targets(), nil, heap.Trail{End: leak.End{Site: leak.Site{Node: e}, Kind: leak.ChangesMap}})
	case "delete":
		f.Use(args[len(args)-1].V, e)
		f.Evict(args[0], args[len(args)-1].V)
		f.TraceDelete(args[0], e)
	case "panic", "print", "println":
		for _, arg := range args {
			f.Log(f.Flatten(arg.V, arg.Typ, heap.LogReading, e), leak.Sink{Site: leak.Site{Node: e}, Class: model.Log, Name: name})
		}
		return heap.Stable, name == "panic"
	}
	return heap.Stable, false
}

func (f *frame) append(args []heap.Operand, t types.Type, e *ast.CallExpr) *heap.Value {
	if syntax.IsScalar(t) {
		var ms heap.Marks
		for _, arg := range args {
			ms = ms.Union(arg.V.Content())
		}
		return heap.Scalar(ms.Then(keypath.Call("+")).Through(heap.OpJoin))
	}
	list, item, more := args[0].V, heap.Stable, (*heap.Value)(nil)
	if e.Ellipsis.IsValid() && len(args) == 2 {
		more = args[1].V
		if _, ok := e.Args[0].(*ast.CompositeLit); ok && f.Innermost(more.Targets()) != nil && !more.Marks.Any((*heap.Mark).IsEntry) {
			list, more = more, list // to put in front is to append, as far as order goes
		}
	} else {
		for _, arg := range args[1:] {
			item = heap.Join(item, f.box(arg.V, arg.Typ, heap.TypeAt(t, heap.StepElem)))
		}
	}
	header := f.AppendTo(f.ForThisRound(list, e), item, more, e)
	if len(f.Contents(header).Order()) > 0 && f.KeepsSorted(e) {
		f.Cure(header, leak.Doubt{Reason: guess.SortedByHand, At: e})
	}
	return header
}

func (f *frame) copy(dst, src heap.Operand, at ast.Node) {
	if syntax.IsScalar(dst.Typ) {
		f.Fill(dst, src.V.Content().Then(keypath.Call("copy")), at)
		return
	}
	cells := dst.V.Targets()
	if from := src.V.Targets(); len(from) > 0 && slices.Contains(cells, from[0]) {
		f.Cure(dst.V, leak.Doubt{Reason: guess.SortedByHand, At: at}) // makes room for an insertion in order
		return
	}
	content := f.Deref(src.V)
	if f.Tracing && src.E != nil && !f.TakesLengthOf(src.E) {
		f.EndMarks(leak.StopsEarly, at, content.Order()) // the destination may be shorter
	}
	for _, cell := range cells {
		f.Store(heap.Place{Locs: []*heap.Loc{cell}, Via: dst.V.Marks, Bulk: true}, content, at)
	}
}
