package interp

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/syntax"
)

// asSequence turns an iterator that is a function into the sequence that it yields.
func (f *frame) asSequence(v *heap.Value, t types.Type, at ast.Node) *heap.Value {
	if len(v.Funcs) == 0 || syntax.YieldOf(t) == nil {
		return v
	}
	header := f.Blank()
	yield := heap.Operand{V: &heap.Value{Funcs: []*heap.Closure{{Collects: header}}}}
	for _, fn := range v.Funcs {
		f.callClosure(fn, order.Callee{Sig: syntax.Core(t).(*types.Signature)}, []heap.Operand{yield}, at)
	}
	return heap.Join(header, &heap.Value{Marks: v.Marks, Refs: v.Refs, From: v.From})
}

// collect is the yield function of asSequence.
func (f *frame) collect(header *heap.Value, operands []heap.Operand, at ast.Node) {
	if len(operands) == 0 {
		return
	}
	key := heap.Stable
	if len(operands) == 2 {
		key = operands[0].V
	}
	f.Put(header.Targets()[0], f.Trimmed(f.Appended(header, key, operands[len(operands)-1].V, nil, at)))
}

// iterate calls a function for each element of a sequence.
func (f *frame) iterate(content *heap.Value, orders heap.Marks, fn heap.Operand, at ast.Node) {
	sig, ok := syntax.Core(fn.Typ).(*types.Signature)
	if !ok {
		return
	}
	l := f.NewLoop(at)
	l.OverMap = sig.Params().Len() == 2
	f.repeat(l, func() {
		operands := []heap.Operand{{V: content.Part(heap.StepElem).Plus(l.Entries(orders, keypath.WholeKey))}}
		if l.OverMap {
			key, elem := f.Pair(l, content, orders, keypath.WholeID)
			operands = []heap.Operand{{V: key}, {V: elem}}
		}
		f.invoke(order.Callee{V: fn.V, Sig: sig}, operands, at)
	})
}

// repeat runs a loop that is not a statement.
func (f *frame) repeat(l *heap.Loop, round func()) {
	start := f.Mem
	if f.rounds(l, round); f.Mem == nil {
		f.Mem = start
	}
}
