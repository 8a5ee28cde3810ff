package interp

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file interprets container/list. A list is a slice that it keeps in one of its fields, and an
// element is a value together with that slice. To walk the elements is to range over the slice:
//
//	for e := queue.Front(); e != nil; e = e.Next() { use(e.Value) }

var (
	listItems    = heap.FieldStep("root") // of a List
	elementList  = heap.FieldStep("list") // of an Element
	elementValue = heap.FieldStep("Value")
)

// linked interprets a method of a list or of an element.
func (f *frame) linked(c *libraryCall) *heap.Value {
	recv := c.operand(0)
	switch c.Op {
	case model.Neighbor: // the loop that goes on with it gives it its value
		return f.element(f.Deref(recv.V).Raw(elementList), nil)
	case model.Unlink:
		return f.Deref(c.operand(1).V).Part(elementValue)
	}
	p := heap.Pointee(recv.V, nil).Child(listItems, nil)
	items := f.Read(p)
	if c.Op == model.End {
		return f.element(items, f.atEnd(items, recv.E, c.at))
	}
	if c.Op == model.Link {
		items = f.AppendTo(items, c.operand(1).V, nil, c.at)
		f.Store(p, items, c.at)
	}
	if c.Doubt != 0 {
		f.Cure(items, leak.Doubt{Reason: c.Doubt, At: c.at})
	} else if why := f.insertsInto(recv.E); !why.IsFact() {
		f.Cure(items, why)
	}
	return f.Alloc(f.Blank().WithField(elementValue, c.operand(1).V))
}

// insertsInto returns a doubt if the function also puts elements in the middle of a list.
// It then pushes only those for which its search has reached the end.
func (f *frame) insertsInto(list ast.Expr) leak.Doubt {
	for n := range ast.Preorder(f.Fn.Node) {
		method, ok := n.(*ast.SelectorExpr)
		if f.Spend(1); !ok || !syntax.SameExpr(method.X, list) {
			continue
		}
		if fn, ok := f.Info.Uses[method.Sel].(*types.Func); ok {
			if row := f.Target(fn.Origin()).Row; row != nil && row.Doubt != 0 {
				return leak.Doubt{Reason: row.Doubt, At: method}
			}
		}
	}
	return leak.Doubt{}
}

// element returns an element of a list. The marks say which one it is.
func (f *frame) element(items *heap.Value, which heap.Marks) *heap.Value {
	value := f.Deref(items).Part(heap.StepElem).Plus(which)
	return f.Alloc(f.Blank().WithField(elementList, items).WithField(elementValue, value))
}

// atEnd returns the marks of the first or the last element. A loop that drains the list gets each in turn:
//
//	for queue.Len() > 0 { use(queue.Remove(queue.Front())) }
func (f *frame) atEnd(items *heap.Value, list ast.Expr, at ast.Node) heap.Marks {
	order := f.Deref(items).Order()
	if l := f.Innermost(items.Targets()); l != nil {
		if s, ok := l.Node.(*ast.ForStmt); ok && (s.Cond == nil || list != nil && syntax.Mentions(s.Cond, list)) {
			return l.Entries(order, keypath.WholeKey)
		}
	}
	return f.Cut(f.OfSeveral(order), leak.Picked, keypath.WholeKey, at)
}

// walkList gives e the element of this round, if a loop's condition is e != nil.
func (f *frame) walkList(l *heap.Loop, cond ast.Expr) {
	test, ok := cond.(*ast.BinaryExpr)
	if ok && test.Op == token.LAND {
		f.walkList(l, test.X)
	}
	if !ok || test.Op != token.NEQ || !syntax.IsPath(test.X) || !model.IsNamed(f.Info.TypeOf(test.X), "container/list", "Element") {
		return
	}
	items := f.Deref(f.Eval(test.X)).Raw(elementList)
	e := f.element(items, l.Entries(f.Deref(items).Order(), keypath.WholeKey))
	for _, cell := range f.Locate(test.X).Locs {
		f.Put(cell, e)
	}
}
