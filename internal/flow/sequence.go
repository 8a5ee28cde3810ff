package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// container returns the content of a new slice, map or iterator.
func (f *frame) container(keys, elems *value) *value {
	v := f.blank()
	if !keys.isBlank() {
		v = v.withField(stepKey, keys)
	}
	if !elems.isEmpty() {
		v = v.withField(stepElem, elems)
	}
	return v
}

// reorder returns a container's content with another order.
func (f *frame) reorder(content *value, order marks) *value {
	ms := content.marks.only(func(m *mark) bool { return !m.isOrder() })
	if !slices.ContainsFunc(content.from, (*loc).isInput) {
		return content.withMarks(ms.union(order))
	}
	// A copy of an input has the input's order, so spell out the rest.
	out := &value{marks: ms.union(content.symbols(takeMembers)).union(order), fields: content.fields}
	return out.withField(stepElem, content.raw(stepElem))
}

// contents returns what a header points to, without the marks that it would inherit.
func (f *frame) contents(header *value) *value {
	v := stable
	for _, l := range header.targets() {
		v = join(v, f.get(l))
	}
	return v
}

// selection returns the mark of some elements that were chosen by their place
// in an order.
func (f *frame) selection(m *mark, how How, part keypath.Path, at ast.Node) *mark {
	if how == Picked && m.flags&lookedFor != 0 && m.tie == nil { // the first match of a lookup
		m = m.doubted(Doubt{guess.OneMatch, m.gather})
	}
	f.hasCuts = f.hasCuts || m.tie != nil || m.symbolic() && m.isSure()
	return m.with(func(c *mark) {
		c.state, c.how, c.loop, c.part = varying, how, nil, part
		c.flags &^= shared
		if c.cut == nil && at != nil {
			c.cut = &Site{Node: at}
		}
	})
}

// cut returns the marks of the elements that are left when a sequence is cut.
func (f *frame) cut(order marks, how How, part keypath.Path, at ast.Node) marks {
	return order.each(func(m *mark) *mark {
		switch m.state {
		case shuffled:
			return f.selection(m, how, part, at)
		case grown: // a list that is trimmed as it grows
			if m.tie != nil && part == nil {
				return m.with(func(c *mark) { c.how, c.cut = how, &Site{Node: at} })
			}
		}
		return nil
	})
}

// element returns content[index], for a slice or an array.
func (f *frame) element(content, header, index *value, e *ast.IndexExpr) *value {
	elem := content.field(stepElem)
	var cells []*loc
	if header != nil {
		f.noteRead(header)
		cells = header.targets()
	}
	selecting, order := f.selecting(index, e), content.order()
	for _, m := range index.marks {
		if f.tracing && m.state == running && m.live() {
			f.tracePairs(m.loop, e.X, order, e)
		}
	}
	if len(order) == 0 || selecting.any((*mark).isEntry) {
		return elem.plus(selecting)
	}
	for _, m := range index.marks {
		if m.state == running && m.live() && slices.ContainsFunc(cells, m.loop.outlives) {
			return elem.plus(m.loop.entries(order, keypath.WholeKey))
		}
	}
	isEnd := f.isEnd(e.Index)
	if l := f.innermost(cells); l != nil {
		// Without a counter, or as a work list: for len(queue) > 0 { next := queue[0]; … }
		if s, ok := l.node.(*ast.ForStmt); ok && (!isEnd || mentions(s.Cond, e.X)) {
			return elem.plus(selecting).plus(l.entries(order, keypath.WholeKey))
		}
	}
	var why Doubt
	switch {
	case f.isSmall(cells):
		return elem.plus(selecting)
	case !isEnd:
		why = Doubt{guess.FoundByIndex, e}
	case f.isSmallResult(e.X) || f.asksForOne(e.X):
		why = Doubt{guess.CheckedForOne, e}
	case f.searchShape().visitsRest(f.info, e):
		why = Doubt{guess.TakesTheRest, e}
	case f.isHeaderRow(e):
		why = Doubt{guess.AnyEntry, e}
	}
	if !why.IsFact() {
		elem, order = elem.plus(selecting), order.only(isShuffled).doubted(why)
	}
	return elem.plus(f.cut(f.ofSeveral(order), Picked, keypath.WholeKey, e))
}

// ofSeveral drops the orders of maps that are known to have one entry at most.
func (f *frame) ofSeveral(order marks) marks {
	return order.only(func(m *mark) bool { return m.src == nil || !f.isSmallExpr(m.src.subject) })
}

// innermost returns the innermost loop, if one of the cells outlives its rounds.
func (f *frame) innermost(cells []*loc) *loop {
	if n := len(f.loops); n > 0 && slices.ContainsFunc(cells, f.loops[n-1].outlives) {
		return f.loops[n-1]
	}
	return nil
}

// isEnd reports whether an index names a fixed position: 0, len(s)-1, len(s)/2.
func (f *frame) isEnd(index ast.Expr) bool {
	b, ok := ast.Unparen(index).(*ast.BinaryExpr)
	return f.info.Types[index].Value != nil || ok && lenOf(b.X) != nil && f.info.Types[b.Y].Value != nil
}

func (f *frame) slice(e *ast.SliceExpr) *value {
	for _, bound := range []ast.Expr{e.Low, e.High} {
		if _, ok := bound.(*ast.CallExpr); ok && lenOf(bound) == nil {
			f.eval(bound)
		}
	}
	t := f.info.TypeOf(e)
	high, isConstant := f.intValue(e.High)
	if isConstant && high == 0 {
		f.eval(e.X)
		return f.zero(t)
	}
	if isScalar(t) {
		x := f.eval(e.X)
		if is[*types.Pointer](f.info.TypeOf(e.X)) {
			x = f.deref(x)
		}
		switch {
		case e.High == nil && e.Low == nil:
			return x
		case e.High == nil || high > 4 || f.isEnd(e.High) && !isConstant || !model.HasInfo(t, types.IsString):
			return scalar(x.content().then(keypath.Call("slice")))
		}
		return scalar(x.content().then(keypath.Fold("prefix")))
	}
	var header *value
	if is[*types.Array](f.info.TypeOf(e.X)) {
		header = f.address(f.locate(e.X))
	} else {
		header = f.eval(e.X)
	}
	if longer := lenOf(e.High); e.Low == nil && longer != nil && isPath(longer) && !sameExpr(longer, e.X) {
		if other := f.eval(longer); wasAppendedTo(header, other) && types.Identical(f.info.TypeOf(longer), t) {
			return other
		}
	}
	if e.Low == nil && isLastIndex(e.High, e.X) {
		f.takeBack(header, e)
	}
	content := f.contents(header)
	order := content.order()
	if len(order) == 0 || e.High == nil && e.Low == nil {
		return header
	}
	order = f.ofSeveral(order)
	kept := f.cut(order.only(func(m *mark) bool { return f.isCutBy(e, m) }), Limited, nil, e)
	if len(kept) == 0 {
		return header.plus(f.cut(order.only(isShuffled).doubted(Doubt{guess.TakesTheRest, e}), Limited, nil, e))
	}
	if !kept.any((*mark).isSure) && order.any((*mark).isSure) {
		return header.plus(kept)
	}
	return f.sibling(header, f.reorder(content, kept))
}

// wasAppendedTo reports whether another slice was made by appending to a header, and so may have filled its spare room.
func wasAppendedTo(header, other *value) bool {
	return slices.ContainsFunc(header.targets(), func(first *loc) bool {
		return slices.ContainsFunc(other.refs, func(l *loc) bool { return l.born == first.born && l.made > first.made })
	})
}

// isCutBy reports whether a slice expression keeps elements by their rank, as
// opposed to dropping spare room, one element or the part that has been handled.
func (f *frame) isCutBy(e *ast.SliceExpr, m *mark) bool {
	shape := f.searchShape()
	if shape.isPosition(f.info, e.Low) || shape.isPosition(f.info, e.High) || shape.rejoined[e] {
		return false
	}
	if e.Low != nil && (f.cursors[f.info.Uses[nameIn(e.Low)]] || f.cursors[f.info.Uses[nameIn(e.High)]]) { // a window that moves on
		return false
	}
	if e.High == nil && lenOf(e.Low) != nil { // queue[len(taken):] is cut, if at all, where taken was made
		return false
	}
	isTied := m.tie != nil
	if other := lenOf(e.High); isTied && other != nil && !sameExpr(other, e.X) { // ranked[:len(seats)]
		return m.src == nil || !sameExpr(other, m.src.subject)
	}
	if e.High == nil || lenOf(e.High) != nil {
		low, isConstant := f.intValue(e.Low)
		if b, ok := ast.Unparen(e.Low).(*ast.BinaryExpr); ok && b.Op == token.SUB && lenOf(b.X) != nil {
			return true // the last n
		}
		return isTied && e.Low != nil && !(isConstant && low <= 1)
	}
	if b, ok := ast.Unparen(e.High).(*ast.BinaryExpr); ok && lenOf(b.X) != nil && b.Op == token.SUB {
		_, isConstant := f.intValue(b.Y)
		return isTied && !isConstant // a stack is popped with [:len(s)-1]
	}
	return isTied && !sameExpr(one, e.High) || !shape.hasTail(e)
}

// sibling returns a header like the given one that points to other content.
func (f *frame) sibling(header, content *value) *value {
	cell := f.newCell()
	for _, l := range header.targets() {
		cell.born = min(cell.born, l.born)
	}
	f.put(cell, f.trimmed(content))
	return &value{refs: []*loc{cell}, marks: header.marks}
}

// forThisRound returns a slice as a round's own, if it is older than the round but
// no earlier round has added to it. What is appended to a common start stays apart:
//
//	for k := range m { visit(append(path, k)) }
func (f *frame) forThisRound(header *value, call *ast.CallExpr) *value {
	for _, l := range slices.Backward(f.loops) {
		if !l.unordered || !slices.ContainsFunc(header.targets(), l.outlives) {
			continue
		}
		if f.extendsOlderVariable(call, l) && slices.ContainsFunc(f.loops, func(outer *loop) bool { return outer.unordered && outer.start < l.start }) {
			continue // the round that appends may leave this loop, and still not be an outer one's last
		}
		if l.appends = true; l.again && l.completes && !header.marks.has(filling, l) && !f.contents(header).marks.has(filling, l) {
			own := f.sibling(header, f.contents(header))
			own.refs[0].born = l.start
			return own
		}
	}
	return header
}

// extendsOlderVariable reports whether a call is that of x = append(x, …), where x is from before a loop.
func (f *frame) extendsOlderVariable(call *ast.CallExpr, l *loop) bool {
	s, ok := f.statementAt.(*ast.AssignStmt)
	if !ok || s.Rhs[0] != ast.Expr(call) || !sameExpr(s.Lhs[0], call.Args[0]) {
		return false
	}
	return !slices.ContainsFunc(f.locate(s.Lhs[0]).locs, l.inRound)
}

// appendTo returns the result of appending to a slice: one item, or the
// elements of another sequence.
func (f *frame) appendTo(header, item, sequence *value, at ast.Node) *value {
	return f.sibling(header, f.appended(header, stable, item, sequence, at))
}

// appended returns the content of a sequence after something is added to its end.
func (f *frame) appended(header, key, item, sequence *value, at ast.Node) *value {
	old := f.contents(header)
	order := old.order()
	if sequence != nil {
		more := f.deref(sequence)
		item, order = more.field(stepElem), order.union(more.order().only(func(m *mark) bool { return m.state != added }))
		order = order.union(more.marks.only(func(m *mark) bool { return m.state == filling }))
	}
	// A group that is made with its first member is no more that member's than the others'.
	entries := f.marksIn(item, func(l *loc) bool { return f.get(l).explicit(stepElem) == nil }, (*mark).isEntry)
	all := f.dependence(item).union(f.dependence(key))
	if len(entries) == 0 {
		entries = all
	}
	entries = f.ofSeenObject(item, entries)
	for _, l := range old.from {
		if l.isInput() {
			order = order.add(&mark{state: added, take: takeMembers, input: l, slot: l})
		}
	}
	content := f.reorder(old, order).withField(stepElem, join(old.raw(stepElem), item))
	if key != stable {
		content = content.withField(stepKey, join(old.raw(stepKey), key))
	}
	return f.extended(header, content, entries.union(all.only(func(m *mark) bool { return m.state != entry || !entries.has(entry, m.loop) })), at)
}

// extended applies the loop rules to the content of a sequence that has been
// given something with the dependence deps.
func (f *frame) extended(header, content *value, deps marks, at ast.Node) *value {
	cells := header.targets()
	for _, l := range f.loops {
		if !l.unordered || !slices.ContainsFunc(cells, l.outlives) {
			continue
		}
		entries := deps.entriesOf(l)
		if f.traceRunning(deps, at); f.tracing && len(entries) == 0 {
			f.traceAppend(l, at)
		}
		content = withTotals(content).mapFields(func(_ step, v *value) *value { return f.putAway(l, v, entries) })
		content = content.plus(marks{{state: filling, loop: l}})
		if group := header.marks.entriesOf(l); len(group) == 0 {
			content = content.plus(f.growth(l, entries, at))
		} else if !group.any(func(m *mark) bool { return m.flags&shared == 0 }) {
			differ := entries.only(func(m *mark) bool { return !m.part.Within(group[0].part.Before(keypath.Index)) }) // not groups[x] = append(groups[x], x)
			content = content.plus(f.growth(l, regroup(differ, at), at))
		}
	}
	if i := slices.IndexFunc(content.marks, func(m *mark) bool { return m.state == added }); i >= 0 {
		base := content.marks[i].slot
		for _, m := range deps {
			if m.take == takeRound {
				content = content.plus(marks{(&mark{state: added, take: takeRound, input: m.input, slot: base}).after(m)})
			}
		}
	}
	return content
}

// regroup returns what is left of an order in each group that its elements are
// dealt to. If they came in blocks, the groups may well be those blocks again.
func regroup(order marks, at ast.Node) marks {
	return order.each(func(m *mark) *mark {
		switch {
		case m.flags&inBlocks != 0:
			return m.doubted(Doubt{guess.Regrouped, at})
		case m.symbolic():
			return m.flagged(regrouped)
		}
		return m
	})
}

// size returns the marks of the length of a string or a container.
func (f *frame) size(content *value) marks {
	return content.marks.each(func(m *mark) *mark {
		switch {
		case m.state == filling && m.flags&ofElement == 0:
			return m.with(func(c *mark) { c.state, c.flags = running, counts })
		case m.state == running:
			return m
		case m.state == entry:
			return m.then(keypath.Length)
		case m.state == derived:
			return m.asSymbol(takeSize)
		}
		return nil
	}).union(content.symbols(takeSize))
}
