package interp

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// sortByOwnMeans cures the slices that a function is given, takes apart and fills
// again, as a counting sort or a radix sort does.
func (f *frame) sortByOwnMeans(decl *ast.FuncDecl) {
	if f.hasSorted || decl.Type.Results != nil {
		return
	}
	for i, name := range comparator.FuncOf(decl).Params() {
		list := f.Params[i].Initial()
		if name == nil || !f.Params[i].Dirty || !syntax.Is[*types.Slice](f.Info.TypeOf(name)) || !idiom.Refills(decl.Body, name) {
			continue
		}
		if !f.Contents(list).Order().Any(func(m *heap.Mark) bool {
			return m.IsSure() && (m.Tie != nil || m.Input == nil || m.Input.Parent != f.Params[i])
		}) {
			f.CureAll(list, f.Info.TypeOf(name), leak.Doubt{Reason: guess.SortedByHand, At: decl.Name})
		}
	}
}

// sorting interprets the rows that order a sequence.
func (f *frame) sorting(c *libraryCall) *heap.Value {
	list := c.operand(0)
	f.hasSorted = true
	switch isBytes := syntax.IsScalar(list.Typ); {
	case isBytes && (c.Op == model.Sort || c.Op == model.SortByLess):
		f.SortBytes(list, c.at)
		return nil
	case c.Op == model.SortByLess || c.Op == model.Push || c.Op == model.Pop:
		return f.sortingByLess(c)
	case isBytes:
		return list.V
	}
	header, elem := f.sequence(list, c.at), heap.TypeAt(list.Typ, heap.StepElem)
	if yield := syntax.YieldOf(list.Typ); yield != nil && yield.Params().Len() == 1 {
		elem = yield.Params().At(0).Type()
	}
	var tie *heap.Tie
	if c.With != 0 {
		kind := leak.SortTie
		if c.Op == model.Extreme {
			kind = leak.ExtremeTie
		}
		byIndex := c.callee.Fn.Pkg().Path() == "sort"
		tie = f.ReadComparator(c.operand(c.With).V, list.E, byIndex)
		tie.Node, tie.Kind, tie.Stable, tie.Elem = c.at, kind, c.Stable, elem
	}
	switch c.Op {
	case model.Sort:
		f.Sort(header, tie, list.E)
		return nil
	case model.Sorted:
		content := f.Deref(header)
		return f.Alloc(heap.Join(f.Blank(), f.Reorder(content, f.Tied(content, tie))))
	case model.Extreme:
		content := f.Deref(header)
		return content.Part(heap.StepElem).Plus(f.Cut(f.Tied(content, tie), leak.Picked, keypath.WholeKey, c.at))
	}
	if c.With == 0 {
		return f.CompactEqual(header, c.at)
	}
	return f.Compact(header, tie, c.at)
}

// sortingByLess interprets sort.Sort and container/heap, which call a Less method.
func (f *frame) sortingByLess(c *libraryCall) *heap.Value {
	x := c.operand(0)
	p, tie := f.byLess(x)
	if len(p.Locs) == 0 {
		f.SortAll(x.V, nil, leak.Doubt{Reason: guess.UnreadComparator, At: c.at})
		return nil
	}
	tie.Node, tie.Stable, tie.Elem = c.at, c.Stable || c.Op != model.SortByLess, heap.TypeAt(p.Typ, heap.StepElem)
	if c.callee.Fn.Pkg().Name() == "heap" {
		tie.Kind = leak.HeapTie
	}
	header := f.Read(p)
	switch c.Op {
	case model.Push:
		header = f.AppendTo(header, c.operand(1).V.WithType(nil), nil, c.at)
		f.Sort(header, tie, x.E)
		f.Store(p, header, c.at)
	case model.Pop:
		return f.pop(p, header, c.at)
	default:
		if t := x.V.DynamicType(); syntax.Is[*types.Struct](t) || syntax.Is[*types.Struct](heap.TypeAt(t, heap.StepDeref)) {
			content := f.Contents(header)
			f.CureAll(x.V, nil, leak.Doubt{Reason: guess.UnreadComparator, At: c.at}) // Swap may move other slices along
			for _, cell := range header.Targets() {
				f.Put(cell, content)
			}
		}
		f.Sort(header, tie, x.E)
	}
	return nil
}

// byLess returns where the slice behind a sort.Interface is, and what its Less method compares.
func (f *frame) byLess(x heap.Operand) (heap.Place, *heap.Tie) {
	t := x.V.DynamicType()
	if t == nil {
		return heap.Place{}, nil
	}
	tie, field := order.UnreadTie(), ""
	if less := model.Method(t, "Less"); less != nil {
		if fn := f.SourceOf(less); fn != nil {
			tie = &heap.Tie{Tie: leak.Tie{Ordering: f.Comparators().Indexes(fn, nil)}}
			field = tie.Ordering.Field
		} else if s := f.SummaryOf(f.Target(less.Origin()), f.Fn); s != nil && len(s.Keys) > 0 {
			tie = &heap.Tie{Tie: leak.Tie{Ordering: comparator.Ordering{Keys: s.Keys}}}
		}
	}
	var p heap.Place
	if pointer, ok := syntax.Core(t).(*types.Pointer); ok {
		p = heap.Pointee(x.V, pointer.Elem())
	} else {
		p = heap.Place{Locs: []*heap.Loc{f.NewCell()}, Typ: t}
		f.Put(p.Locs[0], x.V.WithType(nil))
	}
	if less := tie.Ordering.Delegate; less != nil && less.IsField() && !tie.Ordering.Opaque && len(tie.Ordering.Keys) == 0 { // s.less(s.list[i], s.list[j])
		tie = f.ReadComparator(f.Read(p).Raw(heap.FieldStep(less.Name())), nil, false)
	}
	if field != "" {
		p = p.Child(heap.FieldStep(field), heap.TypeAt(p.Typ, heap.FieldStep(field)))
	}
	if !syntax.Is[*types.Slice](p.Typ) {
		return heap.Place{}, nil
	}
	return p, tie
}

// pop takes the least element off a heap.
func (f *frame) pop(p heap.Place, header *heap.Value, at ast.Node) *heap.Value {
	content := f.Contents(header)
	order := content.Order().Only(func(m *heap.Mark) bool { return m.Tie != nil || !m.IsSure() })
	elem := content.Part(heap.StepElem)
	if l := f.Innermost(header.Targets()); l != nil && !order.Has(heap.Grown, l) {
		return elem.Plus(l.Entries(order, keypath.WholeKey))
	}
	if rest := f.Cut(order, leak.Limited, nil, at); rest.Any((*heap.Mark).IsSure) {
		f.Store(p, f.Sibling(header, f.Reorder(content, rest)), at)
	}
	return elem.Plus(f.Cut(order, leak.Picked, keypath.WholeKey, at))
}
