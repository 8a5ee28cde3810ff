package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// A loop is something that runs in rounds: a for statement, a callback, or the
// goroutines that a loop starts.
//
// The engine interprets one round, in which what comes from the round's
// element has entry marks. If those reach something that outlives the round,
// it interprets the round again, knowing this time what earlier rounds have
// left there. Then it settles what the marks have come to.
type loop struct {
	node  ast.Node
	start int32 // cells born before this tick outlive a round

	overMap    bool
	sole       sole
	concurrent bool
	order      marks // of concurrent rounds
	receives   bool  // its elements come from a channel
	muted      bool  // nested too deep to be followed
	unordered  bool  // has handed out entry marks
	again      bool  // the round is being interpreted for the second time
	completes  bool  // the first time, some path led to the next round
	leaves     bool  // no path leads to the next round
	trial      bool  // the pass that is running may not be the last
	rough      bool  // an inner loop has skipped a pass that it needs
	done       bool
	carries    carries
	orders     marks // of what it ranges over

	// What interpreting the round finds out.
	stop      ast.Node                 // where it stops after some rounds
	sorts     operand                  // the slice that an inner loop rearranges
	resets    []*loc                   // writers that each round empties
	writes    map[ast.Node]branchWrite // the first write under each test
	constants map[*loc]ast.Node        // when tracing: the first statement that stores no part of the entry at a place
	stores    map[*loc]int             // assignments to each table

	indexed      ast.Expr // when tracing: the first list whose elements it takes by position
	indexedOrder marks
	deletes      bool // when tracing: from some map
	appends      bool // to an older slice, and only the second round shows whether that grows
	undecided    bool // it keeps a match, and only the second round shows whether it ranks them

	ranking   comparator.Ordering // what a best-so-far test compares
	nested    []keypath.Path      // parts of the entry that are tested as prefixes of one thing
	best      []*loc              // what is assigned under that test, or folded
	tie       *sortTie            // the ties that it may leave
	ties      bool                // and whether it does
	whyNoTies Doubt               // if it does not
}

// Bounds on loops.
const (
	// freeLoopDepth is the nesting up to which each loop takes all the passes that it
	// needs, in each pass of the loops around it. See isHurried for the others.
	freeLoopDepth = 3
	// maxLoopDepth bounds the nesting of loops whose order is followed.
	maxLoopDepth = 12
	// maxPasses bounds the passes in which a loop nears its fixed point.
	maxPasses = 12
)

func (f *frame) newLoop(node ast.Node) *loop {
	f.tick++
	return &loop{node: node, start: f.tick, carries: carries{since: f.tick}, muted: len(f.loops) >= maxLoopDepth}
}

func (l *loop) outlives(at *loc) bool { return at.born < l.start }

func (l *loop) inRound(at *loc) bool { return at.born >= l.start }

// entries returns the marks for one part of an element of a sequence with the given order.
func (l *loop) entries(order marks, part keypath.Path) marks {
	l.orders = l.orders.union(order.only(isShuffled))
	if l.muted {
		return nil
	}
	return order.each(func(m *mark) *mark {
		if m.state != shuffled {
			return nil
		}
		l.unordered = true
		return m.with(func(c *mark) { c.state, c.loop, c.part = entry, l, part })
	})
}

// counter returns the value of a variable that counts the rounds.
func (l *loop) counter() *value {
	if l.muted {
		return stable
	}
	return scalar(marks{{state: running, loop: l, flags: counts}})
}

// rounds runs a loop whose one round is given. It leaves in f.mem the path
// that has completed a round, and in f.jumps those that left early.
func (f *frame) rounds(l *loop, round func()) {
	start, journal, isHurried := f.mem, f.checkpoint(), f.isHurried()
	f.loops = append(f.loops, l)
	pass := func(seeds []seed) {
		f.goBackTo(&journal)
		f.mem = start.fork()
		f.seed(seeds)
		round()
	}
	l.trial = true
	pass(nil)
	needsMore := !l.rough && f.leavesMore(l, start)
	converge := func(seeds []seed) {
		for n := 1; needsMore && !isHurried && n < maxPasses; n++ {
			start = f.widened(l, start)
			pass(seeds)
			needsMore = !l.rough && f.leavesMore(l, start) // what a rough pass leaves may be wrong
		}
	}
	converge(nil)
	var seeds []seed
	if l.unordered {
		seeds = f.carried(l, start)
	}
	again := l.rough || l.unordered && (len(seeds)+len(l.resets) > 0 || l.stop != nil || l.undecided || l.appends && f.mem != nil)
	switch {
	case isHurried && (again || needsMore):
		for _, outer := range f.loops[freeLoopDepth:] {
			outer.rough = outer.rough || outer.trial
		}
	case again:
		wasRough := l.rough
		l.trial, l.rough, l.again, l.completes = false, false, l.unordered, f.mem != nil
		if pass(seeds); wasRough {
			needsMore = f.leavesMore(l, start)
			converge(seeds)
		}
	}
	if needsMore && !isHurried {
		f.endCarried(l, start)
	}
	if l.muted && len(f.loops) > maxLoopDepth {
		f.endMarks(AtBound, l.node, l.orders)
	}
	if f.tracing && l.unordered {
		f.traceExits(l, start, journal)
	}
	f.loops = f.loops[:len(f.loops)-1]
	l.done, l.leaves = true, f.mem == nil

	completes := f.mem != nil && f.grows(l, start, f.mem)
	l.judgeRanking()
	end := f.mem
	if !l.muted { // which has no marks
		f.settle(l, start, jump{mem: end}, true)
		for _, j := range f.jumps[len(journal.jumps):] {
			f.settle(l, start, j, completes)
		}
	}
	f.mem = end
	// A loop is taken to run at least once: one that sorts each list of a map
	// leaves none unsorted.
	if f.mem != nil {
		f.mem.guards = start.guards
	}
}

// A seed is what earlier rounds leave at a place.
type seed struct {
	at   *loc
	mark *mark
}

// carried returns what the round that has just run leaves for the next.
func (f *frame) carried(l *loop, start *memory) []seed {
	var seeds []seed
	var visit func(at *loc, v *value)
	visit = func(at *loc, v *value) {
		if at == nil {
			return
		}
		switch {
		case v.marks.has(filling, l) || slices.ContainsFunc(v.refs, func(cell *loc) bool {
			return cell.made >= l.start && f.get(cell).marks.has(filling, l)
		}):
			seeds = append(seeds, seed{at, &mark{state: filling, loop: l}})
		case v.marks.has(entry, l) || v.marks.has(folded, l):
			m := &mark{state: running, loop: l, slot: at}
			if v.marks.any(func(m *mark) bool { return m.state == folded && m.loop == l }) {
				m.flags = counts
			}
			seeds = append(seeds, seed{at, m})
		}
		for _, field := range v.fields {
			visit(at.child(field.step), field.v)
		}
	}
	if f.mem != nil {
		f.differences(start, f.mem, func(cell *loc, _, v *value) {
			if v != nil && cell.made < l.start {
				visit(cell, v)
			}
		})
	}
	return seeds
}

func (f *frame) seed(seeds []seed) {
	for _, s := range seeds {
		f.put(s.at, f.get(s.at).plus(marks{s.mark}))
	}
}

// grows reports whether a path has appended an entry of l to a slice.
func (f *frame) grows(l *loop, start, end *memory) (found bool) {
	if l.unordered {
		f.differences(start, end, func(_ *loc, _, v *value) { found = found || v != nil && v.marks.has(grown, l) })
	}
	return found
}

// settle turns the marks of a loop that has ended into what they come to. If
// no round that appends is ever completed, a slice has grown by just one entry.
func (f *frame) settle(l *loop, start *memory, end jump, completes bool) {
	if f.mem = end.mem; f.mem == nil {
		return
	}
	// The first entry is no pick if the loop goes on to improve on it.
	for _, at := range l.best {
		f.put(at, f.get(at).mapMarks(func(m *mark) *mark {
			if m.state == varying && m.how == Picked || m.isEntryOf(l) && m.how == 0 && m.tie == nil { // the ranking's own marks say the rest
				return nil
			}
			return m
		}))
	}
	stop := cmp.Or(end.limit, l.stop)
	isFirst := end.tok != token.ILLEGAL && (l.leaves || f.mem.guards == start.guards)
	f.differences(start, f.mem, func(cell *loc, _, v *value) {
		if v == nil {
			return
		}
		settled := v.mapMarks(func(m *mark) *mark {
			switch {
			case m.loop != l:
				return m
			case m.state == grown && m.how != 0:
				return f.selection(m, m.how, nil, nil)
			case m.state == grown && stop != nil:
				return f.selection(m, Limited, nil, stop)
			case m.state == grown && !completes && l.sole&drained == 0:
				return f.selection(m, Picked, nil, nil)
			case m.state == grown:
				return m.with(func(c *mark) { c.state, c.loop, c.part = shuffled, nil, nil })
			case m.state == folded && m.flags&unproved != 0 && l.outlives(cell):
				return m.vary(Mixed)
			case m.state != entry:
				return nil
			case l.inRound(cell):
				return l.member(m)
			case m.hidden():
				return nil
			case m.tie != nil && m.tie == l.tie && !l.ties:
				return f.dismissedPick(m, l.whyNoTies)
			case m.how == 0 && m.tie == nil && l.sole&checked != 0:
				return f.dismissedPick(m, Doubt{guess.CheckedForOne, l.node})
			case m.how == 0 && m.tie == nil && l.sole&drained != 0:
				return f.dismissedPick(m, Doubt{guess.TakesTheRest, l.node})
			case m.how == 0 && f.isSample(m, isFirst):
				return f.dismissedPick(m, Doubt{guess.AnyEntry, l.node})
			case m.how == 0 && end.tok != token.ILLEGAL: // the first match
				return f.selection(m, Picked, m.part, l.node)
			case m.how == 0 || m.how.selects():
				return f.selection(m, max(m.how, Picked), m.part, nil)
			}
			return m.vary(m.how)
		})
		if settled != v {
			f.mem.set(cell, settled)
		}
	})
}

// dismissedPick returns what is left of an entry that a loop has kept, if a rule says that it had no choice.
func (f *frame) dismissedPick(m *mark, why Doubt) *mark {
	if m = m.dismissed(why); m == nil {
		return nil
	}
	return f.selection(m, Picked, m.part, nil)
}

// member returns what is left of a mark of l in a value that has been put away
// with its entry, or nil.
func (l *loop) member(m *mark) *mark {
	switch {
	case m.state != entry:
	case l.overMap && (m.part.Is(keypath.Key) || m.part.Is(keypath.Value)):
		return &mark{state: member, part: m.part}
	case comparator.NewKey(m.part[1:], types.Typ[types.Int]).Kind == comparator.Lookup:
		return &mark{state: member, part: keypath.WholeValue} // counts[word]
	}
	return nil
}
