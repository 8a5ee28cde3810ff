package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/model"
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
	overTable  bool // a literal, in place or at package level, whose author has seen to it that one entry matches
	overRecord bool // decoded data: to take an entry with no test is how its only one is read
	searches   bool // it keeps each entry before it tests whether that is the one
	drains     bool // it takes one entry, and is run again until none is left
	concurrent bool
	order      marks // of concurrent rounds
	receives   bool  // its elements come from a channel
	muted      bool  // nested too deep to be followed
	unordered  bool  // has handed out entry marks
	again      bool  // the round is being interpreted for the second time
	completes  bool  // the first time, some path led to the next round
	done       bool

	// What interpreting the round finds out.
	stop   ast.Node                 // where it stops after some rounds
	sorts  operand                  // the slice that an inner loop rearranges
	resets []*loc                   // writers that each round empties
	writes map[ast.Node]branchWrite // the first write under each test
	stores map[*loc]int             // assignments to each table

	appends   bool // to an older slice, and only the second round shows whether that grows
	undecided bool // it keeps a match, and only the second round shows whether it ranks them
	vouched   bool // the code checks that the entries agree, or that there is one

	ranking comparator.Ordering // what a best-so-far test compares
	nested  []string            // parts of the entry that are tested as prefixes of one thing
	best    []*loc              // what is assigned under that test, or folded
	tie     *Tie                // the ties that it may leave
	ties    bool                // and whether it does
}

// maxLoopDepth bounds the nesting of loops whose order is followed, as each
// level may double the work.
const maxLoopDepth = 5

func (f *frame) newLoop(node ast.Node) *loop {
	f.tick++
	return &loop{node: node, start: f.tick, muted: len(f.loops) >= maxLoopDepth}
}

func (l *loop) outlives(at *loc) bool { return at.born < l.start }

func (l *loop) inRound(at *loc) bool { return at.born >= l.start }

// entries returns the marks for one part of an element of a sequence with the given order.
func (l *loop) entries(order marks, part string) marks {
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
func (l *loop) counter() *value { return scalar(marks{{state: running, loop: l, flags: counts}}) }

// rounds runs a loop whose one round is given. It leaves in f.mem the path
// that has completed a round, and in f.jumps those that left early.
func (f *frame) rounds(l *loop, round func()) {
	start, journal := f.mem, f.journal
	f.loops = append(f.loops, l)
	f.mem = start.fork()
	round()
	if l.unordered {
		seeds := f.carried(l, start)
		if len(seeds)+len(l.resets) > 0 || l.stop != nil || l.undecided || l.appends && f.mem != nil {
			l.again, l.completes = true, f.mem != nil
			f.journal, f.mem = journal, start.fork()
			f.seed(seeds)
			round()
		}
	}
	f.loops = f.loops[:len(f.loops)-1]
	l.done = true

	completes := f.mem != nil && f.grows(l, start, f.mem)
	l.ties = l.leavesTies()
	end := f.mem
	f.settle(l, start, jump{mem: end}, true)
	for _, j := range f.jumps[len(journal.jumps):] {
		f.settle(l, start, j, completes)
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
			if m.state == varying && m.how == Picked || m.isEntryOf(l) && m.how == 0 && m.tie == nil {
				return nil
			}
			return m
		}))
	}
	stop := cmp.Or(end.limit, l.stop)
	f.differences(start, f.mem, func(cell *loc, _, v *value) {
		if v == nil {
			return
		}
		settled := v.mapMarks(func(m *mark) *mark {
			switch {
			case m.loop != l:
				return m
			case m.state == grown && m.how != 0:
				return f.selection(m, m.how, "", nil)
			case m.state == grown && stop != nil:
				return f.selection(m, Limited, "", stop)
			case m.state == grown && !completes && !l.drains:
				return f.selection(m, Picked, "", nil)
			case m.state == grown:
				return m.with(func(c *mark) { c.state, c.loop, c.part = shuffled, nil, "" })
			case m.state != entry:
				return nil
			case l.inRound(cell):
				return l.member(m)
			case m.hidden() || m.tie != nil && m.tie == l.tie && !l.ties:
				return nil
			case m.how == 0 && ((l.vouched || l.drains) && m.tie == nil || end.tok != token.ILLEGAL && f.isSample(m, start)):
				return nil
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

// member returns what is left of a mark of l in a value that has been put away
// with its entry, or nil.
func (l *loop) member(m *mark) *mark {
	switch {
	case m.state != entry:
	case l.overMap && (m.part == partKey || m.part == partValue):
		return &mark{state: member, part: m.part}
	case comparator.NewKey(m.part[1:], types.Typ[types.Int]).Kind == comparator.Lookup:
		return &mark{state: member, part: partValue} // counts[word]
	}
	return nil
}

// body runs the statements of a round, up to where the next would start.
func (f *frame) body(block *ast.BlockStmt, label types.Object) {
	jumps, sorted := len(f.jumps), len(f.sorted)
	f.block(block.List)
	f.land(jumps, token.CONTINUE, label)
	f.sortedOnSomePaths(sorted, false)
}

// statement runs a for statement, and goes on after it.
func (f *frame) statement(l *loop, label types.Object, round func()) {
	start, jumps, sorted := f.mem, len(f.jumps), len(f.sorted)
	f.rounds(l, round)
	if f.mem == nil {
		f.mem = start.fork()
	}
	f.land(jumps, token.BREAK, label)
	f.mem.guards = start.guards
	f.sortedOnSomePaths(sorted, false)
	if l.sorts.v != nil {
		f.mayHaveSorted(l.sorts.v, l.sorts.typ)
	}
}

func (f *frame) forStmt(s *ast.ForStmt, label types.Object) {
	if f.stmt(s.Init, nil); f.mem == nil {
		return
	}
	l := f.newLoop(s)
	counter := stepped(s.Post)
	if counter != nil && f.isLimit(s.Cond, counter) {
		l.stop = s
	}
	breaks, returns := false, false
	round := func() {
		jumps := len(f.jumps)
		if counter != nil {
			for _, at := range f.locate(counter).locs {
				f.put(at, join(f.get(at), l.counter()))
			}
		}
		if s.Cond != nil {
			yes, _ := f.test(s.Cond)
			f.assume(slices.DeleteFunc(yes, func(g guard) bool { return g.kind != small }), false)
		}
		f.body(s.Body, label)
		if counter == nil {
			f.stmt(s.Post, nil)
		}
		for _, j := range f.jumps[jumps:] {
			breaks = breaks || j.tok == token.BREAK && (j.label == nil || j.label == label)
			returns = returns || j.tok == token.RETURN && !j.failed
		}
	}
	f.statement(l, label, round)
	if s.Cond != nil {
		return
	}
	if returns && l.unordered {
		// The return that ends the loop sees what all the rounds have gathered.
		l = f.newLoop(s)
		l.muted = true
		f.statement(l, label, round)
	}
	if !breaks {
		f.mem = nil
	}
}

// stepped returns i for the post statements i++ and i += n.
func stepped(post ast.Stmt) ast.Expr {
	switch s := post.(type) {
	case *ast.IncDecStmt:
		return s.X
	case *ast.AssignStmt:
		if s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN {
			return s.Lhs[0]
		}
	}
	return nil
}

// isLimit reports whether a loop's condition stops the counter at a bound that
// is not the length of the data: i < n && i < len(s).
func (f *frame) isLimit(cond, counter ast.Expr) bool {
	b, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if ok && b.Op == token.LAND {
		return f.isLimit(b.X, counter) || f.isLimit(b.Y, counter)
	}
	return ok && (b.Op == token.LSS || b.Op == token.LEQ) && sameExpr(b.X, counter) && f.isBound(b.Y)
}

func (f *frame) isBound(e ast.Expr) bool { return f.fn.shape(f.info).isBound(f.info, e) }

func (f *frame) rangeStmt(s *ast.RangeStmt, label types.Object) {
	t := f.info.TypeOf(s.X)
	x := f.asSequence(f.eval(s.X), t, s)
	content := x
	if !is[*types.Array](t) && !isScalar(t) {
		content = f.deref(x)
	}
	l := f.newLoop(s)
	order := content.order()
	if is[*types.Map](t) {
		l.overMap, order = true, f.mapOrder(x, s.X, s)
		l.overTable, l.overRecord = f.isTable(s.X), f.isOfRecord(s.X)
	}
	l.vouched = len(order) > 0 && (f.isCheckedForOne(s) || f.rejectsASecond(s))
	l.searches, l.drains = f.isSearch(s, order), l.overMap && f.isWorkList(s.X)
	if model.HasInfo(t, types.IsInteger) && s.Key != nil && f.isBound(s.X) {
		l.stop = s
	}
	f.statement(l, label, func() {
		f.noteRead(x)
		var first, second *value
		switch yield := yieldOf(t); {
		case isScalar(t):
			first, second = l.counter(), scalar(x.content().then("!byte"))
		case l.overMap || yield != nil && yield.Params().Len() == 2:
			first, second = f.pair(l, content, order, f.valuePart(s, t))
		case is[*types.Chan](t):
			first = f.received(x, content).plus(l.entries(order, partKey))
		case yield != nil:
			first = content.field(stepElem).plus(l.entries(order, partKey))
		default:
			first, second = l.counter(), content.field(stepElem).plus(l.entries(order, partKey))
		}
		if s.Key != nil {
			f.assign(s.Key, first, s)
		}
		if s.Value != nil && second != nil {
			f.assign(s.Value, second, s)
		}
		f.body(s.Body, label)
	})
}

// pair returns the key and the value of one entry.
func (f *frame) pair(l *loop, content *value, order marks, valuePart string) (key, elem *value) {
	key, elem = content.field(stepKey), content.field(stepElem)
	if key.marks.any(func(m *mark) bool { return m.state == member && m.part == partIndex }) {
		return l.counter(), elem.plus(l.entries(order, partKey))
	}
	if l.overMap { // what they were in an earlier map no longer matters
		notMember := func(m *mark) bool { return m.state != member }
		key, elem = key.withMarks(key.marks.only(notMember)), elem.withMarks(elem.marks.only(notMember))
	}
	return key.plus(l.entries(order, partKey)), elem.plus(l.entries(order, valuePart))
}

// partIndex marks the keys of slices.All.
const partIndex = "i"

// valuePart returns partID if the values of a map are likely to be unique.
func (f *frame) valuePart(s *ast.RangeStmt, t types.Type) string {
	elem := typeAt(t, stepElem)
	if elem != nil && !isScalar(elem) || s.Value != nil && model.HasInfo(elem, types.IsInteger) && comparator.IsIdentity(comparator.NameOf(s.Value)) {
		return partID
	}
	return partValue
}

// mapOrder returns the order of a map, which has none if it has one entry at most.
func (f *frame) mapOrder(header *value, subject ast.Expr, at ast.Node) marks {
	if f.isTinyMap(subject) || f.isSmall(header.targets()) {
		return nil
	}
	return marks{{state: shuffled, src: f.source(MapOrder, at, subject)}}
}

// isTinyMap reports whether e is nil, or a literal of one entry at most.
func (f *frame) isTinyMap(e ast.Expr) bool {
	lit := f.fn.shape(f.info).literalOf(f.info, e)
	return lit != nil && len(lit.Elts) <= 1 && is[*types.Map](f.info.TypeOf(lit)) || f.info.Types[e].IsNil()
}
