package interp

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file interprets the calls by which a program hands data to another system, or gets a list from it.

// handOver interprets a sink whose results are the other system's answer, and so owe nothing to the data.
func (f *frame) handOver(c *libraryCall) []*heap.Value {
	var data heap.Marks
	if c.Op == model.Attribute {
		data = f.attributes(c)
	} else {
		if c.With != 0 {
			f.callOperand(c.operand(c.With), c.at)
		}
		if f.Mem == nil {
			return nil
		}
		data = f.data(c)
	}
	for i, o := range c.operands {
		if f.Use(o.V, c.at); !c.Data.Has(i) {
			f.EndValue(leak.Unresolved, c.at, o.V)
		}
	}
	why := leak.Doubt{Reason: c.Doubt, At: c.at}
	if c.InTurn {
		arguments := c.operands
		if c.callee.Fn.Signature().Recv() != nil {
			arguments = arguments[1:]
		}
		f.ReachInTurn(data.Union(f.dependenceOf(arguments)).Union(f.BranchOfWrite(c.at)).Doubted(why), c.sink(c.Class))
	} else {
		f.Reach(data.Doubted(why), c.sink(c.Class))
	}
	return f.computed(c.callee, f.dependenceOf(c.operands), c.at)
}

// reply checks a result that a framework has asked a function for.
func (f *frame) reply(row *model.Row, v *heap.Value, t types.Type, name *ast.Ident) {
	if row.Class != 0 {
		data := f.Flatten(v, t, heap.Reading{Format: row.Format}, name).Only(heap.IsConcrete)
		f.Reach(data, leak.Sink{Site: leak.Site{Node: name}, Class: row.Class, Name: name.Name, JSON: row.Format == model.JSON, To: row.To})
	}
}

// compose interprets a call that adds to generated code. All that is chained to it, and all that
// its callbacks add, goes to the same place, so the receiver is a writer and the result is that writer again:
//
//	file.Func().Id(name).BlockFunc(func(body *jen.Group) { … })
func (f *frame) compose(c *libraryCall) *heap.Value {
	code := heap.Operand{V: f.Blank()}
	if c.callee.Fn.Signature().Recv() != nil {
		code.V, c.operands = c.operand(0).V, c.operands[1:]
	}
	data, sink := f.data(c), c.sink(model.Write)
	sink.Direct = true
	f.Write(code, data.Union(f.BranchOfWrite(c.at)), sink)
	for _, o := range c.operands {
		f.callOperand(o, c.at, code)
	}
	return code.V.Plus(data.OfRound()) // so a list of such pieces has the order of the loop that makes them
}

// listed interprets a call that lists what a cache holds, in its result or in the object that it is given.
func (f *frame) listed(c *libraryCall) []*heap.Value {
	client := c.operand(0)
	order := &heap.Mark{State: heap.Shuffled, Src: f.NamedSource(leak.Declared, c.at, c.name)}
	order.Src.Detail = "namespace and name"
	if client.V.Marks.Trait(model.Uncached) != model.NoTrait || !model.ReadsCache(f.Pkg, client.Typ) {
		order = order.Doubted(leak.Doubt{Reason: c.Doubt, At: c.at})
	}
	results := f.computed(c.callee, f.dependenceOf(c.operands), c.at)
	if c.With == 0 {
		results[0] = f.shuffle(results[0], c.resultType(), order)
		return results
	}
	list := c.operand(c.With)
	if t := heap.TypeAt(list.V.DynamicType(), heap.StepDeref); syntax.Is[*types.Struct](t) {
		for _, cell := range list.V.Targets() {
			f.Put(cell, f.shuffle(f.Blank(), t, order))
		}
	}
	return results
}
