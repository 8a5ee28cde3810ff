package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// sorting interprets the rows that order a sequence.
func (f *frame) sorting(c *libraryCall) *value {
	list := c.operand(0)
	f.hasSorted = true
	switch isBytes := isScalar(list.typ); {
	case isBytes && (c.Op == model.Sort || c.Op == model.SortByLess):
		f.sortBytes(list, c.at)
		return nil
	case c.Op == model.SortByLess || c.Op == model.Push || c.Op == model.Pop:
		return f.sortingByLess(c)
	case isBytes:
		return list.v
	}
	header, elem := f.sequence(list, c.at), typeAt(list.typ, stepElem)
	if yield := yieldOf(list.typ); yield != nil && yield.Params().Len() == 1 {
		elem = yield.Params().At(0).Type()
	}
	var tie *sortTie
	if c.With != 0 {
		kind := SortTie
		if c.Op == model.Extreme {
			kind = ExtremeTie
		}
		byIndex := c.callee.fn.Pkg().Path() == "sort"
		tie = f.readComparator(c.operand(c.With).v, list.e, byIndex)
		tie.Node, tie.Kind, tie.Stable, tie.Elem = c.at, kind, c.Stable, elem
	}
	switch c.Op {
	case model.Sort:
		f.sort(header, tie, list.e)
		return nil
	case model.Sorted:
		content := f.deref(header)
		return f.alloc(join(f.blank(), f.reorder(content, f.tied(content, tie))))
	case model.Extreme:
		content := f.deref(header)
		return content.field(stepElem).plus(f.cut(f.tied(content, tie), Picked, keypath.WholeKey, c.at))
	}
	if c.With == 0 {
		return f.compactEqual(header, c.at)
	}
	return f.compact(header, tie, c.at)
}

// sort sorts a slice in place.
func (f *frame) sort(header *value, tie *sortTie, list ast.Expr) {
	for _, cell := range header.targets() {
		content := f.get(cell)
		order := f.tied(content, tie)
		if tie != nil && !tie.Stable && tie.delegate == nil && order.any(isParamOrder) {
			// An unstable sort does not even keep an order that is the same in every run.
			order = order.add(&mark{state: shuffled, tie: tie, src: f.source(CallerOrder, tie.Node, list)})
		}
		f.setOrder(cell, content, order)
	}
}

// setOrder gives the content of a slice another order, in place.
func (f *frame) setOrder(cell *loc, content *value, order marks) {
	f.noteSorted(cell, content, order)
	if sorted := f.reorder(content, order); sorted != content {
		f.put(cell, sorted)
	}
}

// sortBytes sorts a slice of bytes in place. The engine holds those as a text,
// which has no aliases, so a caller is told to do the same to its argument.
func (f *frame) sortBytes(list operand, at ast.Node) {
	list.e = f.unconverted(list.e)
	f.fill(list, list.v.content().ofRound(), at)
	f.noteSortedBytes(list)
	for _, l := range list.v.from {
		if l.param != 0 && l.parent == nil && is[*types.Slice](list.typ) && len(f.sorts) < maxSorts {
			f.sorts = append(f.sorts, sortedInput{at: l})
		}
	}
}

func isParamOrder(m *mark) bool {
	return m.state == shuffled && m.isSure() && m.symbolic() && m.input.param != 0 && m.input.depth == 1
}

// cure dismisses the order of a slice, as a sort with no ties does.
func (f *frame) cure(header *value, why Doubt) {
	for _, cell := range header.targets() {
		content := f.get(cell)
		f.setOrder(cell, content, content.order().dismissed(why))
	}
}

// cureAll dismisses all the orders that can be reached through v.
func (f *frame) cureAll(v *value, t types.Type, why Doubt) {
	if isScalar(t) {
		return
	}
	if why.IsFact() {
		f.endValue(Sorted, f.statementAt, v)
	}
	if is[*types.Slice](t) {
		f.cure(v, why)
	}
	f.walk(v, nil, func(v *value) *value {
		return v.withMarks(v.marks.dismissedIf(why, func(m *mark) bool {
			return (m.state == shuffled || m.state == grown) && (m.src == nil || m.src.Kind.isOrder())
		}))
	})
}

// sortAll cures all that v leads to, here and in callers.
func (f *frame) sortAll(v *value, t types.Type, why Doubt) {
	f.cureAll(v, t, why)
	if is[*types.Slice](t) || isScalar(t) {
		return
	}
	f.walk(v, nil, func(v *value) *value {
		for _, l := range slices.Concat(v.from, v.refs) {
			if l.isInput() && len(f.sorts) < maxSorts {
				f.sorts = append(f.sorts, sortedInput{l, why.Reason})
				f.noteSortedName(l)
			}
		}
		return v
	})
}

// compact keeps one element of each run that a function calls equal.
func (f *frame) compact(header *value, equal *sortTie, at ast.Node) *value {
	content := f.contents(header)
	if equal.delegate != nil {
		return header
	}
	if why, ties := f.judge(equal, content.raw(stepElem)); !ties {
		return header.plus(f.cut(content.order().only(isShuffled).dismissed(why), Deduped, nil, at))
	}
	return f.sibling(header, f.reorder(content, f.cut(content.order(), Deduped, nil, at)))
}

// compactEqual drops repeats in a row, which in an unsorted list are neighbours by chance.
func (f *frame) compactEqual(header *value, at ast.Node) *value {
	content := f.contents(header)
	order := content.order()
	unsorted := order.only(func(m *mark) bool { return m.state == shuffled && m.tie == nil && !m.symbolic() })
	if len(unsorted) == 0 || f.roleAt(content.raw(stepElem), nil) == comparator.MapKey {
		return header
	}
	return f.sibling(header, f.reorder(content, order.union(f.cut(unsorted, Deduped, nil, at))))
}

// sortingByLess interprets sort.Sort and container/heap, which call a Less method.
func (f *frame) sortingByLess(c *libraryCall) *value {
	x := c.operand(0)
	p, tie := f.byLess(x)
	if len(p.locs) == 0 {
		f.sortAll(x.v, nil, Doubt{guess.UnreadComparator, c.at})
		return nil
	}
	tie.Node, tie.Stable, tie.Elem = c.at, c.Stable || c.Op != model.SortByLess, typeAt(p.typ, stepElem)
	if c.callee.fn.Pkg().Name() == "heap" {
		tie.Kind = HeapTie
	}
	header := f.read(p)
	switch c.Op {
	case model.Push:
		header = f.appendTo(header, c.operand(1).v.withType(nil), nil, c.at)
		f.sort(header, tie, x.e)
		f.store(p, header, c.at)
	case model.Pop:
		return f.pop(p, header, c.at)
	default:
		if t := x.v.dynamicType(); is[*types.Struct](t) || is[*types.Struct](typeAt(t, stepDeref)) {
			content := f.contents(header)
			f.cureAll(x.v, nil, Doubt{guess.UnreadComparator, c.at}) // Swap may move other slices along
			for _, cell := range header.targets() {
				f.put(cell, content)
			}
		}
		f.sort(header, tie, x.e)
	}
	return nil
}

// byLess returns where the slice behind a sort.Interface is, and what its Less method compares.
func (f *frame) byLess(x operand) (place, *sortTie) {
	t := x.v.dynamicType()
	if t == nil {
		return place{}, nil
	}
	tie, field := unreadTie(), ""
	if less := model.Method(t, "Less"); less != nil {
		if fn := f.sourceOf(less); fn != nil {
			tie = &sortTie{Tie: Tie{Ordering: f.comparators().Indexes(fn, nil)}}
			field = tie.Ordering.Field
		} else if s := f.summaryOf(f.target(less.Origin()), f.fn); s != nil && len(s.keys) > 0 {
			tie = &sortTie{Tie: Tie{Ordering: comparator.Ordering{Keys: s.keys}}}
		}
	}
	var p place
	if pointer, ok := core(t).(*types.Pointer); ok {
		p = pointee(x.v, pointer.Elem())
	} else {
		p = place{locs: []*loc{f.newCell()}, typ: t}
		f.put(p.locs[0], x.v.withType(nil))
	}
	if field != "" {
		p = p.child(fieldStep(field), typeAt(p.typ, fieldStep(field)))
	}
	if !is[*types.Slice](p.typ) {
		return place{}, nil
	}
	return p, tie
}

// pop takes the least element off a heap.
func (f *frame) pop(p place, header *value, at ast.Node) *value {
	content := f.contents(header)
	order := content.order().only(func(m *mark) bool { return m.tie != nil || !m.isSure() })
	elem := content.field(stepElem)
	if l := f.innermost(header.targets()); l != nil && !order.has(grown, l) {
		return elem.plus(l.entries(order, keypath.WholeKey))
	}
	if rest := f.cut(order, Limited, nil, at); rest.any((*mark).isSure) {
		f.store(p, f.sibling(header, f.reorder(content, rest)), at)
	}
	return elem.plus(f.cut(order, Picked, keypath.WholeKey, at))
}

// withoutSortKey drops the ties that do not show in what a function makes of v,
// because the elements were sorted by just that.
func withoutSortKey(v *value, function string) *value {
	return v.withMarks(v.marks.only(func(m *mark) bool {
		return m.tie == nil || !slices.ContainsFunc(m.tie.keys, func(key keypath.Path) bool {
			return key.Last().Name == function && len(key) == len(m.part)+1 && key.Before(keypath.Func, keypath.Lossy).Equal(m.part)
		})
	}))
}

// maxSorts bounds the inputs that a summary lists as sorted.
const maxSorts = 32
