package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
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
		f.callClosure(fn, order.Callee{V: v, Sig: syntax.Core(t).(*types.Signature)}, []heap.Operand{yield}, at)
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

// advance starts a round of a for statement that steps through a sequence, by giving its variables the round's element:
//
//	for name, ok := next(); ok; name, ok = next() {
//	for e := queue.Front(); e != nil; e = e.Next() {
func (f *frame) advance(l *heap.Loop, s *ast.ForStmt) {
	f.walkList(l, s.Cond)
	post, ok := s.Post.(*ast.AssignStmt)
	if !ok {
		return
	}
	if call, ok := post.Rhs[0].(*ast.CallExpr); ok {
		if next, ok := f.Info.Uses[syntax.NameIn(call.Fun)].(*types.Var); ok && f.Vars[next] != nil &&
			slices.ContainsFunc(f.Get(f.Vars[next]).Funcs, func(fn *heap.Closure) bool { return fn.Pulls != nil }) {
			f.stmt(post, nil)
		}
	}
}

// pullNext interprets a call of the function that iter.Pull has returned.
// In a loop it gives the round's element, and elsewhere the first one.
func (f *frame) pullNext(sequence *heap.Value, c order.Callee, at ast.Node) []*heap.Value {
	content := f.Deref(sequence)
	isPair := c.Sig.Results().Len() == 3
	if l := f.Innermost(sequence.Targets()); l != nil && isPair {
		key, elem := f.Pair(l, content, content.Order(), keypath.WholeValue)
		return []*heap.Value{key, elem}
	} else if l != nil {
		return []*heap.Value{content.Part(heap.StepElem).Plus(l.Entries(content.Order(), keypath.WholeKey))}
	}
	first := f.Cut(content.Order().Doubted(leak.Doubt{Reason: guess.AnyEntry, At: at}), leak.Picked, keypath.WholeKey, at)
	if isPair {
		return []*heap.Value{content.Part(heap.StepKey).Plus(first), content.Part(heap.StepElem).Plus(first)}
	}
	return []*heap.Value{content.Part(heap.StepElem).Plus(first)}
}

// repeat runs a loop that is not a statement.
func (f *frame) repeat(l *heap.Loop, round func()) {
	start := f.Mem
	if f.rounds(l, round); f.Mem == nil {
		f.Mem = start
	}
}
