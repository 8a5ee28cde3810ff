package order

import (
	"go/ast"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// This file finds out what a loop that keeps the best entry so far compares.

// RankBy adds the keys of less(entry, best) to the ranking of the entry's loop.
func (r *Rules) RankBy(c Callee, operands []heap.Operand, e *ast.CallExpr) bool {
	fn := r.calleeSource(c)
	if fn == nil {
		return false
	}
	for _, l := range r.Loops {
		x, y := operands[0].V.Marks, operands[1].V.Marks
		if x.Has(heap.Running, l) {
			x, y = y, x
		}
		entries := x.EntriesOf(l).Surest()
		if !entries.AreOnePart() || !y.Has(heap.Running, l) {
			continue
		}
		ordering := r.Comparators().Elements(fn)
		l.Ranking.Opaque = l.Ranking.Opaque || ordering.Opaque || len(ordering.Keys) == 0
		for _, key := range ordering.Keys {
			rank(l, comparator.Key{Path: entries[0].Part.Then(key.Path...), Kind: key.Kind}, e)
		}
		return l.Tie != nil && l.Tie.Node == e
	}
	return false
}

// ComparedWith returns the marks of the best so far in compare(best, entry) or
// best.Cmp(entry). The result depends on it, though a summary may not show how.
func (r *Rules) ComparedWith(e ast.Expr) (ms heap.Marks) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return nil
	}
	operands := call.Args
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && r.Info.Selections[method] != nil {
		operands = append([]ast.Expr{method.X}, operands...)
	}
	if len(operands) != 2 {
		return nil
	}
	for _, o := range operands {
		if syntax.IsPath(o) {
			ms = ms.Union(r.Interpreter.Eval(o).Marks.Only(func(m *heap.Mark) bool { return m.State == heap.Running && m.Flags&heap.Counts == 0 }))
		}
	}
	return ms
}

func rank(l *heap.Loop, key comparator.Key, at ast.Node) {
	if !l.Ranking.Compares(key.Path) {
		l.Ranking.Keys = append(l.Ranking.Keys, key)
	}
	if l.Tie == nil {
		l.Tie = &heap.Tie{Tie: leak.Tie{Site: leak.Site{Node: at}, Kind: leak.BestSoFar}}
	}
}

// rankByPart adds a key to the ranking of a best-so-far loop.
func (r *Rules) rankByPart(l *heap.Loop, x heap.Operand, entries heap.Marks, understood bool, e ast.Expr) {
	if !understood || !entries.AreOnePart() || x.Typ == nil || x.V.Marks.Any((*heap.Mark).IsMapKey) {
		l.Ranking.Opaque = true
		return
	}
	key := comparator.NewKey(entries[0].Part[1:], x.Typ)
	key.Path = entries[0].Part
	if key.Path.Is(keypath.Value) || key.Kind == comparator.Plain && x.V.Marks.Any(func(m *heap.Mark) bool { return m.State == heap.Member }) {
		key.Kind = comparator.Lookup
	}
	rank(l, key, e)
	l.Tie.By = comparator.NameOf(r.Unconverted(x.E))
	if l.Tie.By == "len" || l.Tie.By == "_" {
		l.Tie.By = key.Label()
	}
}

// JudgeRanking finds out whether a best-so-far loop has a choice between equals.
func JudgeRanking(l *heap.Loop) {
	if l.Tie == nil {
		return
	}
	verdict := l.Ranking.Judge(nil, func(path keypath.Path) comparator.Role {
		if heap.IsOwn(path) {
			return comparator.MapKey
		}
		return comparator.NoRole
	})
	if verdict == comparator.NoTies {
		return
	}
	for _, key := range l.Ranking.Keys {
		l.Tie.Keys = append(l.Tie.Keys, key.Path)
	}
	if l.Tie.By == "" {
		l.Tie.By = l.Ranking.Keys[len(l.Ranking.Keys)-1].Label()
	}
	switch {
	case isLongestMatch(l, l.Tie.Keys):
		l.WhyNoTies = leak.Doubt{Reason: guess.LongestMatch, At: l.Tie.Node}
	case verdict == comparator.Ties:
		l.Ties = true
	default:
		l.WhyNoTies = leak.Doubt{Reason: guessAbout(l.Ranking), At: l.Tie.Node}
	}
}

// keepBest handles an assignment under a test like count > most.
func (r *Rules) keepBest(l *heap.Loop, p heap.Place, v *heap.Value, entries heap.Marks) *heap.Value {
	l.Best = append(l.Best, p.Locs...)
	tie := l.Tie // whether it does tie is known when the round has made all its tests
	return carrying(v, entries).MapMarks(func(m *heap.Mark) *heap.Mark {
		switch {
		case !m.IsEntryOf(l):
			return m
		case tie == nil:
			return guessedFold(m, leak.Doubt{Reason: guess.UnreadComparator, At: r.Guard(heap.BetterEntry, l).Node})
		}
		return m.With(func(c *heap.Mark) { c.Tie = tie })
	})
}
