package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// This file interprets for statements, and hands their rounds to the loop rules.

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
		f.cureAll(l.sorts.v, l.sorts.typ, Doubt{guess.SortedByHand, l.sorts.e})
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

func (f *frame) isBound(e ast.Expr) bool { return f.shape().isBound(f.info, e) }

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
	}
	if len(order) > 0 && !l.muted {
		l.sole, l.ranking.Opaque = f.soleIn(s, order.surest()), l.overMap && f.looksForEquals(s)
	}
	if model.HasInfo(t, types.IsInteger) && s.Key != nil && f.isBound(s.X) {
		l.stop = s
	}
	f.statement(l, label, func() {
		f.noteRead(x)
		var first, second *value
		switch yield := yieldOf(t); {
		case isScalar(t):
			first, second = l.counter(), scalar(x.content().then(keypath.Fold("byte")))
		case l.overMap || yield != nil && yield.Params().Len() == 2:
			first, second = f.pair(l, content, order, f.valuePart(s, t))
		case is[*types.Chan](t):
			first = f.received(x, content).plus(l.entries(order, keypath.WholeKey))
		case yield != nil:
			first = content.field(stepElem).plus(l.entries(order, keypath.WholeKey))
		default:
			first, second = l.counter(), content.field(stepElem).plus(l.entries(order, keypath.WholeKey))
		}
		keepsKey, keepsValue := f.assignRound(s.Key, first, s), f.assignRound(s.Value, second, s)
		f.body(s.Body, label)
		if f.mem != nil && keepsKey {
			f.assign(s.Key, f.eval(s.Key), s)
		}
		if f.mem != nil && keepsValue {
			f.assign(s.Value, f.eval(s.Value), s)
		}
	})
}

// assignRound sets a variable of a range statement. In the round, one that is
// declared before the loop is as good as the round's own. It reports whether
// the variable must be stored again at the end, for the code after the loop.
func (f *frame) assignRound(lhs ast.Expr, v *value, s *ast.RangeStmt) (isKept bool) {
	if lhs == nil || v == nil {
		return false
	}
	name, _ := lhs.(*ast.Ident)
	if obj, ok := f.info.Uses[name].(*types.Var); ok && obj.Kind() == types.LocalVar {
		if isKept = f.shape().lastUses[obj] > s.End(); !isKept || !mayJump(s.Body) {
			f.put(f.variable(obj), v)
			return isKept
		}
	}
	f.assign(lhs, v, s)
	return false
}

// pair returns the key and the value of one entry.
func (f *frame) pair(l *loop, content *value, order marks, valuePart keypath.Path) (key, elem *value) {
	key, elem = content.field(stepKey), content.field(stepElem)
	if key.marks.any(func(m *mark) bool { return m.state == member && m.part.Is(keypath.Position) }) {
		return l.counter(), elem.plus(l.entries(order, keypath.WholeKey))
	}
	if l.overMap { // what they were in an earlier map no longer matters
		notMember := func(m *mark) bool { return m.state != member }
		key, elem = key.withMarks(key.marks.only(notMember)), elem.withMarks(elem.marks.only(notMember))
	}
	return key.plus(l.entries(order, keypath.WholeKey)), elem.plus(l.entries(order, valuePart))
}

// valuePart returns keypath.WholeID if the values of a map are likely to be unique.
func (f *frame) valuePart(s *ast.RangeStmt, t types.Type) keypath.Path {
	elem := typeAt(t, stepElem)
	if elem != nil && !isScalar(elem) || s.Value != nil && model.HasInfo(elem, types.IsInteger) && guess.IsIdentity(comparator.NameOf(s.Value)) {
		return keypath.WholeID
	}
	return keypath.WholeValue
}

// mapOrder returns the order of a map, which has none if it has one entry at most.
func (f *frame) mapOrder(header *value, subject ast.Expr, at ast.Node) marks {
	if f.isTiny(subject) || f.isSmall(header.targets()) {
		if f.tracing {
			f.ends = append(f.ends, end{End: End{Site{Node: at}, OneEntry}, src: f.sourceAt(MapOrder, at, subject)})
		}
		return nil
	}
	order := marks{{state: shuffled, src: f.source(MapOrder, at, subject)}}
	if f.tracing {
		if f.ranged == nil {
			f.ranged = map[*Source][]*loc{}
		}
		f.ranged[order[0].src] = header.targets()
	}
	if f.isSmallResult(subject) {
		return order.doubted(Doubt{guess.CheckedForOne, at})
	}
	return order
}

// isTiny reports whether e is nil, or a literal map or slice of one element at most.
func (f *frame) isTiny(e ast.Expr) bool {
	lit := f.shape().literalOf(f.info, e)
	return lit != nil && len(lit.Elts) <= 1 && (is[*types.Map](f.info.TypeOf(lit)) || is[*types.Slice](f.info.TypeOf(lit))) || f.info.Types[e].IsNil()
}
