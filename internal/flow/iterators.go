package flow

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/keypath"
)

// asSequence turns an iterator that is a function into the sequence that it yields.
func (f *frame) asSequence(v *value, t types.Type, at ast.Node) *value {
	if len(v.funcs) == 0 || yieldOf(t) == nil {
		return v
	}
	header := f.blank()
	yield := operand{v: &value{funcs: []*closure{{collects: header}}}}
	for _, fn := range v.funcs {
		f.callClosure(fn, callee{sig: core(t).(*types.Signature)}, []operand{yield}, at)
	}
	return join(header, &value{marks: v.marks, refs: v.refs, from: v.from})
}

// collect is the yield function of asSequence.
func (f *frame) collect(header *value, operands []operand, at ast.Node) {
	if len(operands) == 0 {
		return
	}
	key := stable
	if len(operands) == 2 {
		key = operands[0].v
	}
	f.put(header.targets()[0], f.trimmed(f.appended(header, key, operands[len(operands)-1].v, nil, at)))
}

// iterate calls a function for each element of a sequence.
func (f *frame) iterate(content *value, order marks, fn operand, at ast.Node) {
	sig, ok := core(fn.typ).(*types.Signature)
	if !ok {
		return
	}
	l := f.newLoop(at)
	l.overMap = sig.Params().Len() == 2
	f.repeat(l, func() {
		operands := []operand{{v: content.field(stepElem).plus(l.entries(order, keypath.WholeKey))}}
		if l.overMap {
			key, elem := f.pair(l, content, order, keypath.WholeID)
			operands = []operand{{v: key}, {v: elem}}
		}
		f.invoke(callee{v: fn.v, sig: sig}, operands, at)
	})
}

// repeat runs a loop that is not a statement.
func (f *frame) repeat(l *loop, round func()) {
	start := f.mem
	if f.rounds(l, round); f.mem == nil {
		f.mem = start
	}
}
