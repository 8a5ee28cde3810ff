package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
)

// This file handles a sort that is on only some of the paths that meet somewhere.

// A sortedCell is a slice that has been sorted, and the order that it had before.
type sortedCell struct {
	cell          *loc
	before, after marks
	at            ast.Node // the sort, or nil
	isBytes       bool     // these are text, whose order is its content
}

func (f *frame) noteSorted(cell *loc, content *value, after marks) {
	f.noteSortedName(cell)
	if before := content.order(); len(before) > 0 {
		f.sorted = append(f.sorted, sortedCell{cell: cell, before: before, after: after, at: f.statementAt})
	}
}

func (f *frame) noteSortedBytes(list operand) {
	if before := list.v.content(); len(before) > 0 && list.e != nil && isPath(list.e) {
		for _, cell := range f.locate(list.e).locs {
			f.noteSortedName(cell)
			f.sorted = append(f.sorted, sortedCell{cell: cell, before: before, at: f.statementAt, isBytes: true})
		}
	}
}

// sortedOnSomePaths handles the sorts in a statement that has other paths.
// Those are taken to need none, as in "if changed { sort }". If an option
// chooses, the order stands in this function, but callers may have set it.
func (f *frame) sortedOnSomePaths(first int, byOption bool) {
	if f.mem == nil {
		return
	}
	f.spend(len(f.sorted) - first)
	for _, s := range f.sorted[first:] {
		f.takeAsSorted(s, byOption, true)
	}
}

// sortedElsewhere handles a function's sorts on one path out of it. The path
// needs none of a list that it does not return, and is taken to need none of an input.
//
//	keys := keysOf(m)
//	if done { return nil }
//	slices.Sort(keys)
func (f *frame) sortedElsewhere(exit *memory, first int) {
	if exit == nil || first == len(f.sorted) {
		return
	}
	defer func(current *memory) { f.mem = current }(f.mem)
	f.mem = exit
	var returned []*loc
	for _, result := range f.act.results {
		f.walk(f.load(result), func(l *loc) bool {
			returned = append(returned, l.cell)
			return true
		}, func(v *value) *value { return v })
	}
	f.spend(len(f.sorted) - first)
	for _, s := range f.sorted[first:] {
		if s.cell.isInput() || !slices.Contains(returned, s.cell.cell) {
			f.takeAsSorted(s, false, s.cell.isInput())
		}
	}
}

func (f *frame) takeAsSorted(s sortedCell, byOption, isGuess bool) {
	var why Doubt
	if isGuess {
		why = Doubt{guess.SortedOnSomePaths, s.at}
	}
	content := f.get(s.cell)
	if s.isBytes {
		if all := content.content(); !byOption {
			wasSorted := func(m *mark) bool { return slices.ContainsFunc(s.before, m.same) }
			f.put(s.cell, scalar(all.only(wasSorted).ofRound().union(all.dismissedIf(why, wasSorted))))
		}
		return
	}
	before := content.order()
	order := before.each(func(m *mark) *mark {
		switch {
		case !slices.ContainsFunc(s.before, m.same) || slices.ContainsFunc(s.after, m.same):
			return m
		case byOption && m.symbolic():
			return m.doubted(Doubt{guess.SortedOnRequest, s.at})
		case byOption:
			return m.flagged(byChoice)
		}
		return m.dismissed(why)
	})
	if !slices.Equal(order, before) {
		f.put(s.cell, f.reorder(content, order))
	}
}

// isOption reports whether a condition is up to the caller: a flag, or a size that is
// not tiny. A flag that is tested again is taken to choose the use as well as the sort.
func (f *frame) isOption(cond ast.Expr) bool {
	if f.shape().conditions[f.info.Uses[nameIn(cond)]] > 1 {
		return false
	}
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return f.isOption(e.X)
	case *ast.SelectorExpr:
		return f.isParam(e.X)
	case *ast.BinaryExpr:
		n, isNumber := f.intValue(e.Y)
		return f.info.Types[e.Y].Value != nil && f.isOption(e.X) || lenOf(e.X) != nil && isNumber && n > 2
	}
	return f.isParam(cond)
}

// sortsOnRequest reports whether a flag that is a parameter chooses between a
// sorted way and another. Callers are taken to know what they ask for.
func (f *frame) sortsOnRequest(s *ast.IfStmt) (found bool) {
	flag := s.Cond
	if not, ok := flag.(*ast.UnaryExpr); ok {
		flag = not.X
	}
	if !f.isParam(flag) {
		return false
	}
	ast.Inspect(s, func(n ast.Node) bool {
		f.spend(1)
		if name, ok := n.(*ast.Ident); ok && !found {
			if fn, ok := f.info.Uses[name].(*types.Func); ok && f.target(fn.Origin()).local != nil {
				found = f.target(fn.Origin()).local.sorts
			} else {
				found = guess.SaysSort(name.Name)
			}
		}
		return !found
	})
	return found
}
