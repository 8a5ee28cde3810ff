package interp

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/leak"
)

// This file brings a loop, or a goto that leads backwards, to its fixed point.
// A round may leave an order where the next one reads it:
//
//	for len(level) > 0 {
//		print(level)
//		level = keysOf(next)
//	}
//
// The round is then interpreted again, from a memory that has both states.

// isHurried reports whether a loop that starts here gets one pass only. That is so
// deep inside a loop that will be interpreted again, and keeps the work of n nested
// loops at n² passes, where it would be 2ⁿ.
func (f *frame) isHurried() bool {
	return len(f.Loops) > order.FreeLoopDepth && slices.ContainsFunc(f.Loops[order.FreeLoopDepth:], func(l *heap.Loop) bool { return l.Trial })
}

// leftForNext returns what is new in what the round that has just run leaves for the next.
func (f *frame) leftForNext(l *heap.Loop, start *heap.Memory) heap.Marks {
	if f.Mem == nil || l.Concurrent || l.Muted || l.Rough { // what a rough pass leaves may be wrong
		return nil
	}
	if len(l.Element) > 0 {
		defer func(end *heap.Memory) { f.Mem = end }(f.Mem)
		f.Mem = f.forNextRound(l, start)
	}
	hasTime := !f.HasHadItsShare()
	ignore := func(m *heap.Mark) bool { return l.Owns(m) || !hasTime && !m.IsSure() }
	return f.gains(start, l.Start, ignore, hasTime && f.ReadsBeforeItAssigns(l.Node), &l.Carries)
}

// forNextRound returns the memory at the end of a round, without what that has done to its own element.
func (f *frame) forNextRound(l *heap.Loop, start *heap.Memory) *heap.Memory {
	next := f.Mem.Fork()
	for _, list := range l.Element {
		if list.Cell == list && next.Get(list) != start.Get(list) {
			next.Set(list, start.Get(list))
		}
	}
	return next
}

// gains returns the marks that cells from before a tick have now, and did not have in an earlier
// memory. Those that stand for inputs count only if withInputs is set.
func (f *frame) gains(earlier *heap.Memory, tick int32, isOwn func(*heap.Mark) bool, withInputs bool, known *heap.Carries) (gained heap.Marks) {
	if !f.HasOrder && !withInputs {
		return nil
	}
	now := f.Mem
	origins := func(mem *heap.Memory, cell *heap.Loc) (ms heap.Marks) {
		f.Mem = mem
		f.Walk(mem.Get(cell), nil, func(v *heap.Value) *heap.Value {
			ms = ms.Union(v.Marks.Only(func(m *heap.Mark) bool {
				return m.State != heap.Member && m.State != heap.Sent && (m.Src != nil || withInputs && (m.Take == heap.TakeOrder || m.Take == heap.TakeContent || m.Take == heap.TakeAll)) && !isOwn(m)
			}))
			if withInputs {
				ms = ms.Union(v.Symbols(heap.TakeContent))
			}
			return v
		})
		f.Mem = now
		return ms
	}
	f.Differences(earlier, now, func(cell *heap.Loc, _, v *heap.Value) {
		if v == nil || cell.Made >= tick {
			return
		}
		if after := origins(now, cell); len(after) > 0 {
			before := origins(earlier, cell)
			gained = gained.Union(after.Only(func(m *heap.Mark) bool { return !before.Any(m.HasOriginOf) && known.Add(cell, m) }))
		}
	})
	return gained
}

// widened returns the memory in which the next pass of a loop starts, and makes the loop ready for it.
func (f *frame) widened(l *heap.Loop, start *heap.Memory) *heap.Memory {
	end := f.forNextRound(l, start)
	f.Differences(start, end, func(cell *heap.Loc, _, v *heap.Value) {
		if v != nil {
			end.Set(cell, v.MapMarks(func(m *heap.Mark) *heap.Mark {
				if l.Owns(m) {
					return nil
				}
				return m
			}))
		}
	})
	f.Tick++
	l.Start, l.Stores, l.Writes, l.Best = f.Tick, nil, nil, nil
	both := f.Merge(start.Fork(), end)
	both.Guards = start.Guards
	return both
}

// An arrival is the memory in which a path has come to a label, or nil, and the tick after that.
type arrival struct {
	mem  *heap.Memory
	tick int32
}

// followBackwardJumps interprets the end of a block again for each goto that leads back into it with something new.
func (f *frame) followBackwardJumps(list []ast.Stmt, run func(from int)) {
	for pass := 0; ; pass++ {
		var gained heap.Marks
		from := slices.IndexFunc(list, func(s ast.Stmt) bool {
			labeled, ok := s.(*ast.LabeledStmt)
			if ok {
				gained = f.waitingAt(f.Info.Defs[labeled.Label])
			}
			return len(gained) > 0
		})
		if from < 0 {
			return
		} else if pass == order.MaxPasses {
			f.EndMarks(leak.AtBound, list[from], gained)
			return
		}
		end := f.Mem
		f.Mem = f.labels[f.Info.Defs[list[from].(*ast.LabeledStmt).Label]].mem.Fork()
		run(from)
		f.Mem = f.Merge(end, f.Mem)
	}
}

// waitingAt returns what the jumps that have not yet arrived at a label bring there that is new.
func (f *frame) waitingAt(label types.Object) (gained heap.Marks) {
	defer func(current *heap.Memory) { f.Mem = current }(f.Mem)
	for _, j := range f.jumps {
		if j.Tok == token.GOTO && j.Label == label && j.Mem != nil && len(gained) == 0 {
			f.Mem, f.carries.Since = j.Mem, cmp.Or(f.carries.Since, f.labels[label].tick)
			gained = f.gains(cmp.Or(f.labels[label].mem, new(heap.Memory)), f.labels[label].tick, func(m *heap.Mark) bool { return m.Loop != nil }, !f.HasHadItsShare(), &f.carries)
		}
	}
	return gained
}
