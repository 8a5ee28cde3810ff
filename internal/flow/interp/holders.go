package interp

import (
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// This file interprets the libraries' objects that only keep what they are given, such as a command or a request.

// hold returns a new object with the data in one field: an operand as it is, or a slice of all the variadic ones.
func (f *frame) hold(c *libraryCall) *heap.Value {
	held := c.operand(c.Data.First()).V
	if c.callee.Sig.Variadic() {
		content := f.Blank()
		for i, o := range c.operands {
			if c.callee.Spread && i == len(c.operands)-1 {
				content = heap.Join(content, f.Deref(o.V))
			} else if c.Data.Has(i) {
				content = heap.Join(content, f.Container(heap.Stable, o.V))
			}
		}
		held = f.Alloc(content)
	}
	for i, o := range c.operands {
		if !c.Data.Has(i) {
			f.EndValue(leak.Unresolved, c.at, o.V)
		}
	}
	return f.Alloc(f.Blank().WithField(heap.FieldStep(c.Field), held)).Plus(f.dependenceOf(c.operands))
}

// fieldsOf returns the operands of a call, with the one field that it reads in place of the object.
func (f *frame) fieldsOf(c *libraryCall) []heap.Operand {
	operands, i, step := slices.Clone(c.operands), c.Data.First(), heap.FieldStep(c.Field)
	if i < len(operands) {
		object := operands[i]
		if c.Op == model.Deliver { // the other fields go with it
			f.EndValue(leak.Unresolved, c.at, object.V)
		}
		operands[i] = heap.Operand{V: f.Deref(object.V).Part(step), Typ: heap.TypeAt(heap.TypeAt(object.Typ, heap.StepDeref), step)}
	}
	return operands
}

// enter stores a value in a tree of maps, under keys that are not followed.
func (f *frame) enter(c *libraryCall) {
	p := heap.Pointee(c.operand(0).V, c.operand(0).Typ).Child(heap.StepElem, nil)
	p.Weak, p.Via = true, p.Via.Union(f.dependenceOf(c.operands[min(c.With+1, len(c.operands)):]))
	f.Store(p, c.operand(c.With).V, c.at)
}
