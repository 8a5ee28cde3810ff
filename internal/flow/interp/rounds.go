package interp

import (
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/leak"
)

// rounds runs a loop whose one round is given. It leaves in f.mem the path
// that has completed a round, and in f.jumps those that left early.
func (f *frame) rounds(l *heap.Loop, round func()) {
	start, journal, isHurried := f.Mem, f.checkpoint(), f.isHurried()
	f.Loops = append(f.Loops, l)
	pass := func(seeds []order.Seed) {
		f.goBackTo(&journal)
		f.Mem, l.Changes = start.Fork(), nil
		f.Seed(seeds)
		round()
	}
	l.Trial = true
	pass(nil)
	more := f.leftForNext(l, start)
	converge := func(seeds []order.Seed) {
		for n := 1; len(more) > 0 && !isHurried && n < order.MaxPasses; n++ {
			start = f.widened(l, start)
			pass(seeds)
			more = f.leftForNext(l, start)
		}
	}
	converge(nil)
	var seeds []order.Seed
	if l.Unordered {
		seeds = f.Carried(l, start)
	}
	again := l.Rough || l.Unordered && (len(seeds)+len(l.Resets) > 0 || l.Stop != nil || l.Undecided || l.Appends && f.Mem != nil)
	switch {
	case isHurried && (again || len(more) > 0):
		for _, outer := range f.Loops[order.FreeLoopDepth:] {
			outer.Rough = outer.Rough || outer.Trial
		}
	case again:
		wasRough := l.Rough
		l.Trial, l.Rough, l.Again, l.Completes = false, false, l.Unordered, f.Mem != nil
		if pass(seeds); wasRough {
			more = f.leftForNext(l, start)
			converge(seeds)
		}
	}
	if !isHurried {
		f.EndMarks(leak.AtBound, l.Node, more)
	}
	if l.Muted && len(f.Loops) > order.MaxLoopDepth {
		f.EndMarks(leak.AtBound, l.Node, l.Orders)
	}
	if f.Tracing && l.Unordered {
		f.traceExits(l, start, journal)
	}
	f.Loops = f.Loops[:len(f.Loops)-1]
	l.Done, l.Leaves = true, f.Mem == nil

	completes := f.Mem != nil && f.Grows(l, start, f.Mem)
	order.JudgeRanking(l)
	end := f.Mem
	if !l.Muted { // which has no marks
		f.Settle(l, start, order.Jump{Mem: end}, true)
		for _, j := range f.jumps[len(journal.jumps):] {
			f.ChangesFirstMatch(l, start, end, j)
			f.Settle(l, start, j, completes)
		}
	}
	f.Mem = end
	// A loop is taken to run at least once: one that sorts each list of a map
	// leaves none unsorted.
	if f.Mem != nil {
		f.Mem.Guards = start.Guards
	}
}
