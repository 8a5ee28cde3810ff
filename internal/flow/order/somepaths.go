package order

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// This file handles a sort that is on only some of the paths that meet somewhere.

// noteSortedName records that a field or a variable is sorted in place somewhere.
// It may be so between any two calls, and then nothing is known about it.
func (r *Rules) noteSortedName(l *heap.Loc) {
	if !l.IsInput() {
		return
	}
	for ; l.Parent != nil; l = l.Parent {
		if l.Step.IsField() {
			if s, ok := syntax.Core(l.Parent.InputType()).(*types.Struct); ok && heap.FieldIndex(s, l.Step) >= 0 {
				r.SortedInPlace[s.Field(heap.FieldIndex(s, l.Step)).Origin()] = r.Fn.Name()
			}
			return
		}
	}
	if l.Global != nil {
		r.SortedInPlace[l.Global] = r.Fn.Name()
	}
}

func (r *Rules) noteSortedSources(order heap.Marks) {
	for _, m := range order {
		if m.Src != nil {
			r.SortedSources[m.Src.Site] = true
		}
	}
}

// A SortedCell is a slice that has been sorted, and the order that it had before.
type SortedCell struct {
	cell          *heap.Loc
	before, after heap.Marks
	at            ast.Node // the sort, or nil
	isBytes       bool     // these are text, whose order is its content
}

func (r *Rules) NoteSorted(cell *heap.Loc, content *heap.Value, after heap.Marks) {
	r.noteSortedName(cell)
	if before := content.Order(); len(before) > 0 {
		r.noteSortedSources(before.Only(func(m *heap.Mark) bool {
			return !after.Any(func(o *heap.Mark) bool {
				return o.Src == m.Src && (o.IsSure() || o.History.FirstDoubt() == guess.UnknownCall)
			})
		}))
		r.Sorted = append(r.Sorted, SortedCell{cell: cell, before: before, after: after, at: r.StatementAt})
	}
}

func (r *Rules) noteSortedBytes(list heap.Operand) {
	if before := list.V.Content(); len(before) > 0 && list.E != nil && syntax.IsPath(list.E) {
		for _, cell := range r.Interpreter.Locate(list.E).Locs {
			r.noteSortedName(cell)
			r.Sorted = append(r.Sorted, SortedCell{cell: cell, before: before, at: r.StatementAt, isBytes: true})
		}
	}
}

// SortedOnSomePaths handles the sorts in a statement that has other paths.
// Those are taken to need none, as in "if changed { sort }". If an option
// chooses, the order stands in this function, but callers may have set it.
func (r *Rules) SortedOnSomePaths(first int, byOption bool) {
	if r.Mem == nil {
		return
	}
	r.Spend(len(r.Sorted) - first)
	for _, s := range r.Sorted[first:] {
		r.takeAsSorted(s, byOption, true)
	}
}

// SortedElsewhere handles a function's sorts on one path out of it. The path
// needs none of a list that it does not return, and is taken to need none of an input.
//
//	keys := keysOf(m)
//	if done { return nil }
//	slices.Sort(keys)
func (r *Rules) SortedElsewhere(exit *heap.Memory, first int) {
	if exit == nil || first == len(r.Sorted) {
		return
	}
	defer func(current *heap.Memory) { r.Mem = current }(r.Mem)
	r.Mem = exit
	var returned []*heap.Loc
	for _, result := range r.Act.Results {
		r.Walk(r.Load(result), func(l *heap.Loc) bool {
			returned = append(returned, l.Cell)
			return true
		}, func(v *heap.Value) *heap.Value { return v })
	}
	r.Spend(len(r.Sorted) - first)
	for _, s := range r.Sorted[first:] {
		if s.cell.IsInput() || !slices.Contains(returned, s.cell.Cell) {
			r.takeAsSorted(s, false, s.cell.IsInput())
		}
	}
}

func (r *Rules) takeAsSorted(s SortedCell, byOption, isGuess bool) {
	var why leak.Doubt
	if isGuess {
		why = leak.Doubt{Reason: guess.SortedOnSomePaths, At: s.at}
	}
	content := r.Get(s.cell)
	if s.isBytes {
		if all := content.Content(); !byOption {
			wasSorted := func(m *heap.Mark) bool { return slices.ContainsFunc(s.before, m.Same) }
			r.Put(s.cell, heap.Scalar(all.Only(wasSorted).OfRound().Union(all.DismissedIf(why, wasSorted))))
		}
		return
	}
	before := content.Order()
	order := before.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case !slices.ContainsFunc(s.before, m.Same) || slices.ContainsFunc(s.after, m.Same):
			return m
		case byOption && m.Symbolic():
			return m.Doubted(leak.Doubt{Reason: guess.SortedOnRequest, At: s.at})
		case byOption:
			return m.Flagged(heap.ByChoice)
		}
		return m.Dismissed(why)
	})
	if !slices.Equal(order, before) {
		r.Put(s.cell, r.Reorder(content, order))
	}
}
