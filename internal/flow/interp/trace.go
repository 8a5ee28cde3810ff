package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// traceContent ends the orders that have turned into content. Any condition or
// library may look at that, so it is never harmless.
func (f *frame) traceContent(ms heap.Marks, at ast.Node) {
	f.EndMarks(leak.Varies, at, ms.Only(func(m *heap.Mark) bool { return m.State == heap.Varying }))
}

func (f *frame) traceUnresolved(c order.Callee, operands []heap.Operand, at ast.Node) {
	if !f.Tracing {
		return
	}
	results := c.Sig.Results()
	isCommand := results.Len() == 0 || results.Len() == 1 && syntax.IsError(results.At(0).Type()) // it is called for what it does
	for i, o := range operands {
		isReceiver := i == 0 && c.Fn != nil && c.Fn.Signature().Recv() != nil
		isSeries := isCommand && !isReceiver && !f.isOfRound(c, operands)
		f.EndReachable(heap.Trail{End: leak.End{Site: leak.Site{Node: at}, Kind: leak.Unresolved}, IsSequence: isSeries}, o.V)
	}
	if c.V != nil {
		f.EndMarks(leak.Unresolved, at, c.V.Marks)
	}
	for _, o := range operands {
		f.borrow(o.V)
	}
	f.unresolvedAt = at
}

// traceRendering ends the order of a list from which another module makes a text. Only facts
// that were made with tracing say where that loses sight of it, and -doubtful has none of those.
func (f *frame) traceRendering(c order.Callee, operands []heap.Operand, at ast.Node) {
	if !f.Tracing || f.Format.Tracing || c.Fn.Pkg() == f.Pkg || f.IsInModule(c.Fn.Pkg()) || c.Sig.Results().Len() == 0 || !model.IsText(c.Sig.Results().At(0).Type()) {
		return
	}
	for _, o := range operands {
		if syntax.Is[*types.Slice](o.Typ) {
			f.EndMarks(leak.Unresolved, at, f.Contents(o.V).Order())
		}
	}
}

// isOfRound reports whether each round of a loop calls another function, or a method of another receiver.
func (f *frame) isOfRound(c order.Callee, operands []heap.Operand) bool {
	if c.V != nil {
		return c.V.Marks.Any((*heap.Mark).IsEntry)
	}
	return len(operands) > 0 && operands[0].V.Marks.Any((*heap.Mark).IsEntry)
}

func (f *frame) traceResult(v *heap.Value, at ast.Node) {
	if f.traceContent(v.Marks, at); f.unresolvedAt == at {
		f.borrow(v)
	}
}

// borrow notes that code which is not followed has v too, and sees what is later stored in it.
func (f *frame) borrow(v *heap.Value) {
	if len(v.From)+len(v.Refs) > 0 && !slices.Contains(f.borrowed, v) {
		f.borrowed = append(f.borrowed, v)
	}
}

// traceFuncValue ends the orders that a declared function hands to whoever calls it through a value.
func (f *frame) traceFuncValue(fn *types.Func) {
	if !f.Tracing {
		return
	}
	t := f.Target(fn.Origin())
	if t.Local != nil {
		t.Local.Dynamic = true
	} else if t.Imported != nil && t.Imported.Concrete {
		for _, v := range t.Imported.Results {
			f.EndMarks(leak.Escaped, f.StatementAt, allMarks(v).Only(heap.IsConcrete))
		}
	}
}

// allMarks returns the marks in a value of a summary.
func allMarks(v *heap.Value) heap.Marks {
	var ms heap.Marks
	for m := range summary.Marks(v) {
		ms = ms.Union(heap.Marks{m})
	}
	return ms
}

// traceResults notes the orders that a function hands to its callers. They end
// there if some of those are not seen, which is known only later.
func (f *frame) traceResults(results []*heap.Value) {
	if !f.Tracing {
		return
	}
	defer f.Refund(f.Work, leak.Escaped)
	var handed heap.Marks
	for _, v := range results {
		handed = handed.Union(f.MarksIn(v, nil, heap.IsConcrete))
	}
	for _, cell := range f.Cells {
		if cell.Param != 0 {
			handed = handed.Union(f.MarksIn(f.Mem.Get(cell), nil, heap.IsConcrete))
		}
	}
	f.Fn.Handed = handed.Only(func(m *heap.Mark) bool { return m.Src != nil && m.State != heap.Sent })
}

// traceMemory ends the orders that a function leaves where other code can find them.
func (f *frame) traceMemory() {
	if !f.Tracing || f.Mem == nil {
		return
	}
	defer f.Refund(f.Work, leak.Shared)
	for _, cell := range f.Cells {
		if cell.Global != nil || cell.Made == 0 { // a variable of this package, or of another
			f.EndValue(leak.Shared, f.Fn.Name(), f.Mem.Get(cell))
		}
	}
	for _, v := range f.borrowed {
		f.EndMarks(leak.Shared, f.Fn.Name(), f.MarksIn(v, nil, heap.IsConcrete))
	}
}

// endCaptured ends the orders in the variables that a literal captures.
func (f *frame) endCaptured(kind leak.EndKind, lit *ast.FuncLit) {
	if f.Mem == nil || !f.Tracing && (kind != leak.AtBound || !f.HasOrder) {
		return
	}
	defer f.Refund(f.Work, kind)
	for n := range ast.Preorder(lit.Body) {
		name, _ := n.(*ast.Ident)
		if v, ok := f.Info.Uses[name].(*types.Var); ok && f.Vars[v] != nil && (v.Pos() < lit.Body.Pos() || v.Pos() > lit.End()) {
			f.EndValue(kind, lit, f.Mem.Get(f.Vars[v]))
		}
		f.Spend(1)
	}
}

// traceSend ends the orders in what is sent on a channel, as its receiver may have been interpreted already.
func (f *frame) traceSend(v *heap.Value, at ast.Node) {
	if f.Tracing {
		defer f.Refund(f.Work, leak.Shared)
		f.EndMarks(leak.Shared, at, f.MarksIn(v, nil, func(m *heap.Mark) bool { return m.Src == nil || m.Src.Kind != leak.Goroutines }).Union(v.Symbols(heap.TakeRound)))
	}
}

// traceExits ends the order of a loop that may stop early, if it matters where.
func (f *frame) traceExits(l *heap.Loop, start *heap.Memory, before journal) {
	defer f.Refund(f.Work, leak.StopsEarly)
	end, exits := f.Mem, 0
	for _, j := range f.jumps[len(before.jumps):] {
		if f.Mem = j.Mem; j.Mem == nil {
			continue
		}
		if why, ok := f.OnlyOne(l); !ok || !why.IsFact() || exits > 0 {
			exits++
		}
		if j.Failed {
			f.EndMarks(leak.InError, j.At, l.Orders)
		}
	}
	if f.Mem = end; exits == 0 && l.Stop == nil {
		return
	}
	acts := l.Deletes || len(f.Effects) > len(before.effects)
	if end != nil {
		f.Differences(start, end, func(cell *heap.Loc, _, v *heap.Value) { acts = acts || v != nil && cell.Made < l.Start })
	}
	if exits > 1 || acts {
		f.EndMarks(leak.StopsEarly, l.Node, l.Orders)
	}
}
