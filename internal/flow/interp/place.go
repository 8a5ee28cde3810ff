package interp

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// Locate returns the place that an expression names. One that is not
// addressable gets a cell of its own.
func (f *frame) Locate(e ast.Expr) heap.Place {
	f.Spend(1)
	t := f.Info.TypeOf(e)
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if obj, ok := f.Info.Uses[e].(*types.Var); ok {
			return heap.Place{Locs: []*heap.Loc{f.Variable(obj)}, Typ: t}
		}
		return heap.Place{Typ: t}
	case *ast.StarExpr:
		return heap.Pointee(f.Eval(e.X), t)
	case *ast.SelectorExpr:
		sel := f.Info.Selections[e]
		if sel == nil {
			return f.Locate(e.Sel)
		}
		if sel.Kind() == types.FieldVal {
			return f.locateField(e.X, sel.Recv(), sel.Index())
		}
	case *ast.IndexExpr:
		return f.locateElement(e, t)
	case *ast.SliceExpr:
		if syntax.IsScalar(t) { // copy(buf[n:], …)
			return f.locateText(e.X, e.Low)
		}
	}
	cell := f.NewCell()
	f.Put(cell, f.Eval(e))
	return heap.Place{Locs: []*heap.Loc{cell}, Typ: t}
}

func (f *frame) locateField(x ast.Expr, t types.Type, path []int) heap.Place {
	var p heap.Place
	if pointer, ok := syntax.Core(t).(*types.Pointer); ok && len(path) > 0 {
		p = heap.Pointee(f.Eval(x), pointer.Elem())
	} else {
		p = f.Locate(x)
	}
	for _, i := range path {
		if pointer, ok := syntax.Core(p.Typ).(*types.Pointer); ok {
			isBeyond := p.IsBeyond
			p = heap.Pointee(f.Read(p), pointer.Elem())
			p.IsBeyond = isBeyond
		}
		s, ok := syntax.Core(p.Typ).(*types.Struct)
		if !ok {
			return heap.Place{}
		}
		p = p.Child(heap.FieldStep(s.Field(i).Name()), s.Field(i).Type())
	}
	return p
}

func (f *frame) locateElement(e *ast.IndexExpr, elem types.Type) heap.Place {
	t := f.Info.TypeOf(e.X)
	if syntax.IsScalar(t) {
		return f.locateText(e.X, e.Index)
	}
	var container heap.Place
	if syntax.Is[*types.Array](t) {
		container = f.Locate(e.X)
	} else {
		container = heap.Pointee(f.Eval(e.X), t)
	}
	step := heap.StepElem
	var index, key *heap.Value
	if syntax.Is[*types.Map](t) {
		key = f.mapKey(e, t)
		index, step = key, f.keyStep(e.Index)
		f.TraceChange(container.Locs, e.Index, heap.Trail{End: leak.End{Site: leak.Site{Node: e}, Kind: leak.ChangesMap}})
	} else if index = f.Eval(e.Index); syntax.IsLastIndex(e.Index, e.X) {
		index = f.LastAppended(container, index)
	}
	p := container.Child(step, elem)
	p.Key, p.KeyType = key, heap.TypeAt(t, heap.StepKey)
	p.Via = p.Via.Union(f.Selecting(index, e)).Union(index.Marks.Only(func(m *heap.Mark) bool { return m.State == heap.Running }))
	p.Weak = step == heap.StepElem && !f.Rewrites(container, e.Index)
	return p
}

// locateText returns the place of the bytes that x[index] is part of.
func (f *frame) locateText(x, index ast.Expr) heap.Place {
	var p heap.Place
	if pointer, ok := syntax.Core(f.Info.TypeOf(x)).(*types.Pointer); ok {
		p = heap.Pointee(f.Eval(x), pointer.Elem())
	} else {
		p = f.Locate(x)
	}
	if p.InText = true; index != nil {
		offset := f.Eval(index).Content().OfRound()
		p.Via = p.Via.Union(offset.Only(func(m *heap.Mark) bool { return m.State == heap.Entry || m.Symbolic() }).Indexing(keypath.Elem))
		p.Cursor = offset.Only(func(m *heap.Mark) bool { return m.State == heap.Running })
	}
	return p
}
