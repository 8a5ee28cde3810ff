package flow

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// This file finds out what a loop that keeps the best entry so far compares.

// rankBy adds the keys of less(entry, best) to the ranking of the entry's loop.
func (f *frame) rankBy(c callee, operands []operand, e *ast.CallExpr) bool {
	fn := f.calleeSource(c)
	if fn == nil {
		return false
	}
	for _, l := range f.loops {
		x, y := operands[0].v.marks, operands[1].v.marks
		if x.has(running, l) {
			x, y = y, x
		}
		entries := x.entriesOf(l).surest()
		if !entries.areOnePart() || !y.has(running, l) {
			continue
		}
		ordering := f.comparators().Elements(fn)
		l.ranking.Opaque = l.ranking.Opaque || ordering.Opaque || len(ordering.Keys) == 0
		for _, key := range ordering.Keys {
			l.rank(comparator.Key{Path: entries[0].part.Then(key.Path...), Kind: key.Kind}, e)
		}
		return l.tie != nil && l.tie.Node == e
	}
	return false
}

// comparedWith returns the marks of the best so far in compare(best, entry) or
// best.Cmp(entry). The result depends on it, though a summary may not show how.
func (f *frame) comparedWith(e ast.Expr) (ms marks) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return nil
	}
	operands := call.Args
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && f.info.Selections[method] != nil {
		operands = append([]ast.Expr{method.X}, operands...)
	}
	if len(operands) != 2 {
		return nil
	}
	for _, o := range operands {
		if isPath(o) {
			ms = ms.union(f.eval(o).marks.only(func(m *mark) bool { return m.state == running && m.flags&counts == 0 }))
		}
	}
	return ms
}

func (l *loop) rank(key comparator.Key, at ast.Node) {
	if !l.ranking.Compares(key.Path) {
		l.ranking.Keys = append(l.ranking.Keys, key)
	}
	if l.tie == nil {
		l.tie = &sortTie{Tie: Tie{Site: Site{Node: at}, Kind: BestSoFar}}
	}
}

// rankByPart adds a key to the ranking of a best-so-far loop.
func (f *frame) rankByPart(l *loop, x operand, entries marks, understood bool, e ast.Expr) {
	if !understood || !entries.areOnePart() || x.typ == nil || x.v.marks.any((*mark).isMapKey) {
		l.ranking.Opaque = true
		return
	}
	key := comparator.NewKey(entries[0].part[1:], x.typ)
	key.Path = entries[0].part
	if key.Path.Is(keypath.Value) || key.Kind == comparator.Plain && x.v.marks.any(func(m *mark) bool { return m.state == member }) {
		key.Kind = comparator.Lookup
	}
	l.rank(key, e)
	l.tie.By = comparator.NameOf(f.unconverted(x.e))
	if l.tie.By == "len" || l.tie.By == "_" {
		l.tie.By = key.Label()
	}
}

// unconverted returns the x of T(x).
func (f *frame) unconverted(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 1 && f.info.Types[call.Fun].IsType() {
		return f.unconverted(call.Args[0])
	}
	return e
}

// judgeRanking finds out whether a best-so-far loop has a choice between equals.
func (l *loop) judgeRanking() {
	if l.tie == nil {
		return
	}
	verdict := l.ranking.Judge(nil, func(path keypath.Path) comparator.Role {
		if isOwn(path) {
			return comparator.MapKey
		}
		return comparator.NoRole
	})
	if verdict == comparator.NoTies {
		return
	}
	for _, key := range l.ranking.Keys {
		l.tie.keys = append(l.tie.keys, key.Path)
	}
	if l.tie.By == "" {
		l.tie.By = l.ranking.Keys[len(l.ranking.Keys)-1].Label()
	}
	switch {
	case slices.ContainsFunc(l.tie.keys, l.isLongestMatch):
		l.whyNoTies = Doubt{guess.LongestMatch, l.tie.Node}
	case verdict == comparator.Ties:
		l.ties = true
	default:
		l.whyNoTies = Doubt{guessAbout(l.ranking), l.tie.Node}
	}
}

// looksForEquals reports whether a later loop over the same entries looks for
// others that are as good as the one which s has kept:
//
//	if n == most && name != winner { return errTie }
func (f *frame) looksForEquals(s *ast.RangeStmt) bool {
	keeps := func(test ast.Expr, op token.Token) bool {
		b, ok := test.(*ast.BinaryExpr)
		return ok && b.Op == op && (f.hasInBody(s, b.X) || f.hasInBody(s, b.Y))
	}
	return slices.ContainsFunc(f.searchShape().ranges, func(later *ast.RangeStmt) bool {
		check, ok := lastOf(later.Body).(*ast.IfStmt)
		if !ok || later.Pos() < s.End() || !sameExpr(later.X, s.X) {
			return false
		}
		both, ok := check.Cond.(*ast.BinaryExpr)
		return ok && both.Op == token.LAND &&
			(keeps(both.X, token.EQL) && keeps(both.Y, token.NEQ) || keeps(both.X, token.NEQ) && keeps(both.Y, token.EQL))
	})
}

// keepBest handles an assignment under a test like count > most.
func (f *frame) keepBest(l *loop, p place, v *value, entries marks) *value {
	l.best = append(l.best, p.locs...)
	tie := l.tie // whether it does tie is known when the round has made all its tests
	return carrying(v, entries).mapMarks(func(m *mark) *mark {
		switch {
		case !m.isEntryOf(l):
			return m
		case tie == nil:
			return m.guessedFold(Doubt{guess.UnreadComparator, f.guard(betterEntry, l).node})
		}
		return m.with(func(c *mark) { c.tie = tie })
	})
}
