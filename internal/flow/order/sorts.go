package order

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// Fill overwrites the bytes of dst.
func (r *Rules) Fill(dst heap.Operand, ms heap.Marks, at ast.Node) {
	e := ast.Unparen(dst.E)
	if s, ok := e.(*ast.SliceExpr); ok && syntax.IsPath(s.X) || e != nil && syntax.IsPath(e) {
		r.Store(r.Interpreter.Locate(e), heap.Scalar(ms), at)
	}
}

// SortByHand cures a slice whose elements are moved about, and keeps it cured
// when the running loop's parent puts back the one that it has taken out.
func (r *Rules) SortByHand(list heap.Operand) {
	r.CureAll(list.V, list.Typ, leak.Doubt{Reason: guess.SortedByHand, At: list.E})
	if n := len(r.Loops); n > 1 {
		r.Loops[n-2].Sorts = list
	}
}

// Sort sorts a slice in place.
func (r *Rules) Sort(header *heap.Value, tie *heap.Tie, list ast.Expr) {
	for _, cell := range header.Targets() {
		content := r.Get(cell)
		order := r.Tied(content, tie)
		if tie != nil && !tie.Stable && tie.Delegate == nil && order.Any(isParamOrder) {
			// An unstable sort does not even keep an order that is the same in every run.
			order = order.Add(&heap.Mark{State: heap.Shuffled, Tie: tie, Src: r.Source(leak.CallerOrder, tie.Node, list)})
		}
		r.setOrder(cell, content, order)
	}
}

// setOrder gives the content of a slice another order, in place.
func (r *Rules) setOrder(cell *heap.Loc, content *heap.Value, order heap.Marks) {
	r.NoteSorted(cell, content, order)
	if sorted := r.Reorder(content, order); sorted != content {
		r.Put(cell, sorted)
	}
}

// SortBytes sorts a slice of bytes in place. The engine holds those as a text,
// which has no aliases, so a caller is told to do the same to its argument.
func (r *Rules) SortBytes(list heap.Operand, at ast.Node) {
	list.E = r.Unconverted(list.E)
	r.Fill(list, list.V.Content().OfRound(), at)
	r.noteSortedBytes(list)
	for _, l := range list.V.From {
		if l.Param != 0 && l.Parent == nil && syntax.Is[*types.Slice](list.Typ) && len(r.Sorts) < maxSorts {
			r.Sorts = append(r.Sorts, summary.SortedInput{At: l})
		}
	}
}

func isParamOrder(m *heap.Mark) bool {
	return m.State == heap.Shuffled && m.IsSure() && m.Symbolic() && m.Input.Param != 0 && m.Input.Depth == 1
}

// Cure dismisses the order of a slice, as a sort with no ties does.
func (r *Rules) Cure(header *heap.Value, why leak.Doubt) {
	for _, cell := range header.Targets() {
		content := r.Get(cell)
		r.setOrder(cell, content, content.Order().Dismissed(why))
	}
}

// CureAll dismisses all the orders that can be reached through v.
func (r *Rules) CureAll(v *heap.Value, t types.Type, why leak.Doubt) {
	if syntax.IsScalar(t) {
		return
	}
	if why.IsFact() {
		r.EndValue(leak.Sorted, r.StatementAt, v)
	}
	if syntax.Is[*types.Slice](t) {
		r.Cure(v, why)
	}
	r.Walk(v, nil, func(v *heap.Value) *heap.Value {
		return v.WithMarks(v.Marks.DismissedIf(why, func(m *heap.Mark) bool {
			return (m.State == heap.Shuffled || m.State == heap.Grown) && (m.Src == nil || m.Src.Kind.IsOrder())
		}))
	})
}

// SortAll cures all that v leads to, here and in callers.
func (r *Rules) SortAll(v *heap.Value, t types.Type, why leak.Doubt) {
	r.CureAll(v, t, why)
	if syntax.Is[*types.Slice](t) || syntax.IsScalar(t) {
		return
	}
	r.Walk(v, nil, func(v *heap.Value) *heap.Value {
		for _, l := range slices.Concat(v.From, v.Refs) {
			if l.IsInput() && len(r.Sorts) < maxSorts {
				r.Sorts = append(r.Sorts, summary.SortedInput{At: l, Guess: why.Reason})
				r.noteSortedName(l)
			}
		}
		return v
	})
}

// Compact keeps one element of each run that a function calls equal.
func (r *Rules) Compact(header *heap.Value, equal *heap.Tie, at ast.Node) *heap.Value {
	content := r.Contents(header)
	if equal.Delegate != nil {
		return header
	}
	if why, ties := r.judge(equal, content.Raw(heap.StepElem)); !ties {
		return header.Plus(r.Cut(content.Order().Only(heap.IsShuffled).Dismissed(why), leak.Deduped, nil, at))
	}
	return r.Sibling(header, r.Reorder(content, r.Cut(content.Order(), leak.Deduped, nil, at)))
}

// CompactEqual drops repeats in a row, which in an unsorted list are neighbours by chance.
func (r *Rules) CompactEqual(header *heap.Value, at ast.Node) *heap.Value {
	content := r.Contents(header)
	order := content.Order()
	unsorted := r.OfSeveral(order).Only(func(m *heap.Mark) bool { return m.State == heap.Shuffled && m.Tie == nil && !m.Symbolic() })
	if len(unsorted) == 0 || r.roleAt(content.Raw(heap.StepElem), nil) == comparator.MapKey {
		return header
	}
	return r.Sibling(header, r.Reorder(content, order.Union(r.Cut(unsorted, leak.Deduped, nil, at))))
}

// WithoutSortKey drops the ties that do not show in what a function makes of v,
// because the elements were sorted by just that.
func WithoutSortKey(v *heap.Value, function string) *heap.Value {
	return v.WithMarks(v.Marks.Only(func(m *heap.Mark) bool {
		return m.Tie == nil || !slices.ContainsFunc(m.Tie.Keys, func(key keypath.Path) bool {
			return key.Last().Name == function && len(key) == len(m.Part)+1 && key.Before(keypath.Func, keypath.Lossy).Equal(m.Part)
		})
	}))
}

// maxSorts bounds the inputs that a summary lists as sorted.
const maxSorts = 32
