package order

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// Selecting returns the marks of the place that index selects in e.X. A
// counter gives none: a table that is read by it may well be in the same order.
func (r *Rules) Selecting(index *heap.Value, e *ast.IndexExpr) heap.Marks {
	ms := index.Content()
	if len(index.Fields) > 0 {
		ms = ms.Union(r.Dependence(index))
	}
	if len(ms) == 0 {
		return nil
	}
	ms = ms.DismissedIf(leak.Doubt{Reason: guess.FoundByIndex, At: e}, func(m *heap.Mark) bool { return m.Src != nil && m.Src.Kind == leak.Seed }) // a hash table
	return ms.Only(func(m *heap.Mark) bool {
		return m.State != heap.Running && m.State != heap.Folded && m.How != leak.Numbered
	}).Indexing(keypath.Lookup(comparator.NameOf(e.X)))
}

// LastAppended returns the index of a slice's last element. If rounds append to
// the slice, that is the place of this round's entry, and no counter.
func (r *Rules) LastAppended(slice heap.Place, index *heap.Value) *heap.Value {
	grew := r.Read(slice).Marks.Only(func(m *heap.Mark) bool { return m.State == heap.Grown && m.Live() })
	if len(grew) == 0 {
		return index
	}
	return heap.Scalar(grew.Each(func(m *heap.Mark) *heap.Mark { return m.As(heap.Entry) }))
}

// NoteRead records that this round reads an element of a container.
func (r *Rules) NoteRead(header *heap.Value) {
	if len(r.Loops) > 0 {
		for _, l := range header.Targets() {
			l.ReadAt = r.Tick
		}
	}
}

// Rewrites reports whether a loop replaces each element by what it makes of it:
//
//	for k, list := range groups { groups[k] = sorted(list) }
func (r *Rules) Rewrites(container heap.Place, index ast.Expr) bool {
	if len(r.Loops) == 0 || len(container.Locs) == 0 || r.Info.Types[index].Value != nil {
		return false
	}
	return container.Locs[0].ReadAt >= r.Loops[len(r.Loops)-1].Start
}

// Selection returns the mark of some elements that were chosen by their place
// in an order.
func (r *Rules) Selection(m *heap.Mark, how leak.How, part keypath.Path, at ast.Node) *heap.Mark {
	if how == leak.Picked && m.Flags&heap.LookedFor != 0 && m.Tie == nil { // the first match of a lookup
		m = m.Doubted(leak.Doubt{Reason: guess.OneMatch, At: m.Gather})
	}
	r.HasCuts = r.HasCuts || m.Tie != nil || m.Flags&(heap.Prefixes|heap.Contested) != 0 || m.Symbolic() && m.IsSure()
	return m.With(func(c *heap.Mark) {
		c.State, c.How, c.Loop, c.Part = heap.Varying, how, nil, part
		c.Flags &^= heap.Shared
		if c.Cut == nil && at != nil {
			c.Cut = &leak.Site{Node: at}
		}
	})
}

// Cut returns the marks of the elements that are left when a sequence is cut.
func (r *Rules) Cut(order heap.Marks, how leak.How, part keypath.Path, at ast.Node) heap.Marks {
	return order.Each(func(m *heap.Mark) *heap.Mark {
		switch m.State {
		case heap.Shuffled:
			return r.Selection(m, how, part, at)
		case heap.Grown: // a list that is trimmed as it grows
			if m.Tie != nil && part == nil {
				return m.With(func(c *heap.Mark) { c.How, c.Cut = how, &leak.Site{Node: at} })
			}
		}
		return nil
	})
}

// Element returns content[index], for a slice or an array.
func (r *Rules) Element(content, header, index *heap.Value, e *ast.IndexExpr) *heap.Value {
	elem := content.Part(heap.StepElem)
	var cells []*heap.Loc
	if header != nil {
		r.NoteRead(header)
		cells = header.Targets()
	}
	selecting, order := r.Selecting(index, e), content.Order()
	for _, m := range index.Marks {
		if r.Tracing && m.State == heap.Running && m.Live() {
			r.tracePairs(m.Loop, e.X, order, e)
		}
	}
	if len(order) == 0 || selecting.Any((*heap.Mark).IsEntry) {
		return elem.Plus(selecting)
	}
	for _, m := range index.Marks {
		if m.State == heap.Running && m.Live() && slices.ContainsFunc(cells, m.Loop.Outlives) {
			return elem.Plus(m.Loop.Entries(order, keypath.WholeKey))
		}
	}
	isEnd := r.IsEnd(e.Index)
	if r.IsZero(e.Index) {
		order = order.Only(func(m *heap.Mark) bool { return m.Flags&heap.Heaped == 0 })
	}
	if l := r.Innermost(cells); l != nil {
		// Without a counter, or as a work list: for len(queue) > 0 { next := queue[0]; … }
		if s, ok := l.Node.(*ast.ForStmt); ok && (!isEnd || syntax.Mentions(s.Cond, e.X)) {
			return elem.Plus(selecting).Plus(l.Entries(order, keypath.WholeKey))
		}
	}
	var why leak.Doubt
	switch {
	case r.IsSmall(cells):
		return elem.Plus(selecting)
	case !isEnd && r.isCursor(e.Index):
		return elem.Plus(selecting).Plus(r.AtCursor(order, leak.Doubt{Reason: guess.FoundByIndex, At: e}))
	case !isEnd:
		why = leak.Doubt{Reason: guess.FoundByIndex, At: e}
	case r.isSmallResult(e.X) || r.AsksForOne(e.X):
		why = leak.Doubt{Reason: guess.CheckedForOne, At: e}
	case r.SearchShape().VisitsRest(r.Info, e):
		why = leak.Doubt{Reason: guess.TakesTheRest, At: e}
	case r.IsHeaderRow(e):
		why = leak.Doubt{Reason: guess.AnyEntry, At: e}
	}
	if !why.IsFact() {
		elem, order = elem.Plus(selecting), order.Only(heap.IsShuffled).Doubted(why)
	}
	return elem.Plus(r.Cut(r.OfSeveral(order), leak.Picked, keypath.WholeKey, e))
}

// isCursor reports whether an index is a field that the package counts up or down.
func (r *Rules) isCursor(index ast.Expr) bool {
	if b, ok := index.(*ast.BinaryExpr); ok && r.Info.Types[b.Y].Value != nil {
		index = b.X
	}
	field, ok := index.(*ast.SelectorExpr)
	return ok && r.Cursors[r.Info.Uses[field.Sel]]
}

// AtCursor returns the marks of the next element of a sequence. That is a pick with a doubt, unless a caller turns out to take them all.
func (r *Rules) AtCursor(order heap.Marks, why leak.Doubt) heap.Marks {
	return order.Only(heap.IsShuffled).Each(func(m *heap.Mark) *heap.Mark {
		if m.IsSure() {
			m = m.Flagged(heap.AtCursor)
		}
		return r.Selection(m.Doubted(why), leak.Picked, keypath.WholeKey, nil)
	})
}

// OfSeveral drops the orders of maps that are known to have one entry at most.
func (r *Rules) OfSeveral(order heap.Marks) heap.Marks {
	return order.Only(func(m *heap.Mark) bool { return m.Src == nil || !r.isSmallExpr(m.Src.Expr) })
}

// Innermost returns the innermost loop, if one of the cells outlives its rounds.
func (r *Rules) Innermost(cells []*heap.Loc) *heap.Loop {
	if n := len(r.Loops); n > 0 && slices.ContainsFunc(cells, r.Loops[n-1].Outlives) {
		return r.Loops[n-1]
	}
	return nil
}

// WasAppendedTo reports whether another slice was made by appending to a header, and so may have filled its spare room.
func WasAppendedTo(header, other *heap.Value) bool {
	return slices.ContainsFunc(header.Targets(), func(first *heap.Loc) bool {
		return slices.ContainsFunc(other.Refs, func(l *heap.Loc) bool { return l.Born == first.Born && l.Made > first.Made })
	})
}

// IsCutBy reports whether a slice expression keeps elements by their rank, as
// opposed to dropping spare room, one element or the part that has been handled.
func (r *Rules) IsCutBy(e *ast.SliceExpr, m *heap.Mark) bool {
	shape := r.SearchShape()
	if shape.IsPosition(r.Info, e.Low) || shape.IsPosition(r.Info, e.High) || shape.Rejoined[e] {
		return false
	}
	if e.Low != nil && (r.Cursors[r.Info.Uses[syntax.NameIn(e.Low)]] || r.Cursors[r.Info.Uses[syntax.NameIn(e.High)]]) { // a window that moves on
		return false
	}
	if e.High == nil && syntax.LenOf(e.Low) != nil { // queue[len(taken):] is cut, if at all, where taken was made
		return false
	}
	isTied := m.Tie != nil
	if other := syntax.LenOf(e.High); isTied && other != nil && !syntax.SameExpr(other, e.X) { // ranked[:len(seats)]
		return m.Src == nil || !syntax.SameExpr(other, m.Src.Expr)
	}
	if e.High == nil || syntax.LenOf(e.High) != nil {
		low, isConstant := r.IntValue(e.Low)
		if b, ok := ast.Unparen(e.Low).(*ast.BinaryExpr); ok && b.Op == token.SUB && syntax.LenOf(b.X) != nil {
			return true // the last n
		}
		return isTied && e.Low != nil && !(isConstant && low <= 1)
	}
	if b, ok := ast.Unparen(e.High).(*ast.BinaryExpr); ok && syntax.LenOf(b.X) != nil && b.Op == token.SUB {
		_, isConstant := r.IntValue(b.Y)
		return isTied && !isConstant // a stack is popped with [:len(s)-1]
	}
	return isTied && !syntax.SameExpr(syntax.One, e.High) || !shape.HasTail(e)
}

// ForThisRound returns a slice as a round's own, if it is older than the round but
// no earlier round has added to it. What is appended to a common start stays apart:
//
//	for k := range m { visit(append(path, k)) }
func (r *Rules) ForThisRound(header *heap.Value, call *ast.CallExpr) *heap.Value {
	for _, l := range slices.Backward(r.Loops) {
		if !l.Unordered || !slices.ContainsFunc(header.Targets(), l.Outlives) {
			continue
		}
		if r.extendsOlderVariable(call, l) && slices.ContainsFunc(r.Loops, func(outer *heap.Loop) bool { return outer.Unordered && outer.Start < l.Start }) {
			continue // the round that appends may leave this loop, and still not be an outer one's last
		}
		if l.Appends = true; l.Again && l.Completes && !header.Marks.Has(heap.Filling, l) && !r.Contents(header).Marks.Has(heap.Filling, l) {
			own := r.Sibling(header, r.Contents(header))
			own.Refs[0].Born = l.Start
			return own
		}
	}
	return header
}

// extendsOlderVariable reports whether a call is that of x = append(x, …), where x is from before a loop.
func (r *Rules) extendsOlderVariable(call *ast.CallExpr, l *heap.Loop) bool {
	s, ok := r.StatementAt.(*ast.AssignStmt)
	if !ok || s.Rhs[0] != ast.Expr(call) || !syntax.SameExpr(s.Lhs[0], call.Args[0]) {
		return false
	}
	return !slices.ContainsFunc(r.Interpreter.Locate(s.Lhs[0]).Locs, l.InRound)
}

// AppendTo returns the result of appending to a slice: one item, or the
// elements of another sequence.
func (r *Rules) AppendTo(header, item, sequence *heap.Value, at ast.Node) *heap.Value {
	return r.Sibling(header, r.Appended(header, heap.Stable, item, sequence, at))
}

// Appended returns the content of a sequence after something is added to its end.
func (r *Rules) Appended(header, key, item, sequence *heap.Value, at ast.Node) *heap.Value {
	old := r.Contents(header)
	order := old.Order()
	if sequence != nil {
		more := r.Deref(sequence)
		item, order = more.Part(heap.StepElem), order.Union(more.Order().Only(func(m *heap.Mark) bool { return m.State != heap.Added }))
		order = order.Union(more.Marks.Only(func(m *heap.Mark) bool { return m.State == heap.Filling }))
	}
	// A group that is made with its first member is no more that member's than the others'.
	entries := r.MarksIn(item, func(l *heap.Loc) bool { return r.Get(l).Explicit(heap.StepElem) == nil }, (*heap.Mark).IsEntry)
	all := r.Dependence(item).Union(r.Dependence(key))
	if len(entries) == 0 {
		entries = all
	}
	entries = r.ofSeenObject(item, entries)
	for _, l := range old.From {
		if l.IsInput() {
			order = order.Add(&heap.Mark{State: heap.Added, Take: heap.TakeMembers, Input: l, Slot: l})
		}
	}
	content := r.Reorder(old, order).WithField(heap.StepElem, heap.Join(old.Raw(heap.StepElem), item))
	if key != heap.Stable {
		content = content.WithField(heap.StepKey, heap.Join(old.Raw(heap.StepKey), key))
	}
	return r.Extended(header, content, entries.Union(all.Only(func(m *heap.Mark) bool { return m.State != heap.Entry || !entries.Has(heap.Entry, m.Loop) })), at)
}

// Extended applies the loop rules to the content of a sequence that has been
// given something with the dependence deps.
func (r *Rules) Extended(header, content *heap.Value, deps heap.Marks, at ast.Node) *heap.Value {
	cells := header.Targets()
	for _, l := range r.Loops {
		if !l.Unordered || !slices.ContainsFunc(cells, l.Outlives) {
			continue
		}
		entries := deps.EntriesOf(l)
		if r.TraceRunning(deps, at); r.Tracing && len(entries) == 0 {
			r.traceAppend(l, at)
		}
		holders := entries
		if l.Again && !entries.Any((*heap.Mark).IsSure) { // a callee's sort moves the elements, and leaves them their numbers
			holders = entries.Union(r.roundMarks(l, content).Only((*heap.Mark).IsEntry))
		}
		content = withTotals(content).MapFields(func(_ heap.Step, v *heap.Value) *heap.Value { return r.putAway(l, v, holders) })
		content = content.Plus(heap.Marks{{State: heap.Filling, Loop: l}})
		if group := header.Marks.EntriesOf(l); len(group) == 0 {
			content = content.Plus(r.growth(l, entries, at))
		} else if !group.Any(func(m *heap.Mark) bool { return m.Flags&heap.Shared == 0 }) {
			differ := entries.Only(func(m *heap.Mark) bool { return !m.Part.Within(group[0].Part.Before(keypath.Index)) }) // not groups[x] = append(groups[x], x)
			content = content.Plus(r.growth(l, Regroup(differ, at), at))
		}
	}
	if i := slices.IndexFunc(content.Marks, func(m *heap.Mark) bool { return m.State == heap.Added }); i >= 0 {
		base := content.Marks[i].Slot
		for _, m := range deps {
			if m.Take == heap.TakeRound {
				content = content.Plus(heap.Marks{(&heap.Mark{State: heap.Added, Take: heap.TakeRound, Input: m.Input, Slot: base}).After(m)})
			}
		}
	}
	return content
}

// Regroup returns what is left of an order in each group that its elements are
// dealt to. If they came in blocks, the groups may well be those blocks again.
func Regroup(order heap.Marks, at ast.Node) heap.Marks {
	return order.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case m.Flags&heap.InBlocks != 0:
			return m.Doubted(leak.Doubt{Reason: guess.Regrouped, At: at})
		case m.Symbolic():
			return m.Flagged(heap.Regrouped)
		}
		return m
	})
}
