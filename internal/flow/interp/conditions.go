package interp

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// test evaluates a condition, and returns the guards for each outcome.
func (f *frame) test(e ast.Expr) (yes, no []heap.Guard) {
	f.Spend(1)
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			no, yes = f.test(e.X)
			return yes, no
		}
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			return f.comparison(e.Op, f.operand(e.X), f.operand(e.Y), e)
		}
		yes1, no1 := f.test(e.X)
		yes2, no2 := f.test(e.Y)
		if e.Op == token.LAND {
			return order.Both(yes1, append(yes2, order.Interval(e, yes1)...)), order.Either(no1, no2)
		}
		return order.Either(yes1, yes2), order.Both(no1, no2)
	case *ast.CallExpr:
		if list := f.TestedForOrder(e); list != nil {
			return []heap.Guard{{Kind: heap.InOrder, Node: list, Cells: f.Eval(list).Targets(), IsList: true}}, nil
		} else if f.InUnorderedLoop() {
			return f.predicate(e)
		}
	}
	ms := f.Eval(e).Marks
	yes, no = f.Truth(ms, e)
	return f.Narrowed(yes, order.BreadthOfFlag(ast.Unparen(e), ms)), no
}

// predicate tests a call, which may be a comparison: a.Equal(b), less(a, best).
func (f *frame) predicate(e *ast.CallExpr) (yes, no []heap.Guard) {
	c, operands, ok := f.prepare(e)
	if !ok {
		return f.Truth(f.Eval(e).Marks, e)
	}
	results, _ := f.invoke(c, operands, e)
	if len(operands) == 2 {
		switch name := comparator.NameOf(e.Fun); {
		case guess.IsEquality(name):
			return f.Relation(token.EQL, operands[0], operands[1], e)
		case model.IsNamed(operands[0].Typ, "time", "Time"):
			return f.Relation(token.LSS, operands[0], operands[1], e)
		}
		f.NoteNesting(c, operands)
		if f.RankBy(c, operands, e) {
			var guards []heap.Guard
			for _, l := range f.Loops {
				if l.Tie != nil && l.Tie.Node == e {
					guards = append(guards, heap.Guard{Kind: heap.BetterEntry, Loop: l, Node: e})
				}
			}
			return guards, guards
		}
	}
	var ms heap.Marks
	if len(results) > 0 {
		ms = results[0].Marks
	}
	for _, o := range operands { // the result of less(a, b) depends on both
		ms = ms.Union(o.V.Marks.Only(func(m *heap.Mark) bool { return m.State == heap.Running }))
	}
	yes, no = f.Truth(ms, e)
	switch {
	case len(yes) == 0:
		return nil, nil
	case yes[len(yes)-1].Kind == heap.UnseenEntry && f.AsksForOverlap(operands):
		no[len(no)-1].Overlaps = true
	case order.MeetsLongestFirst(yes[len(yes)-1].Loop, ms):
		return f.Narrowed(yes, order.Narrow), no
	}
	if len(operands) == 2 {
		yes = append(yes, f.PrefixGuards(c, operands)...)
	}
	return f.Narrowed(yes, f.BreadthOfCall(c, operands, e)), no
}

// comparison returns the guards for x op y.
func (f *frame) comparison(op token.Token, x, y heap.Operand, e ast.Expr) (yes, no []heap.Guard) {
	if op == token.EQL || op == token.NEQ {
		f.CompareText(x, y, e)
		if op == token.NEQ && len(f.Loops) > 0 {
			f.CompareElements(x, y, e)
			f.CompareElements(y, x, e)
		}
	}
	if comparator.NameOf(y.E) == "nil" && f.IsFailure(x) {
		if op == token.NEQ {
			return []heap.Guard{{Kind: heap.ErrorSet}}, nil
		}
		return nil, []heap.Guard{{Kind: heap.ErrorSet, Fallback: true}}
	}
	if f.InUnorderedLoop() {
		if n, ok := f.IntValue(y.E); ok && n >= -1 && n <= 1 && (n != 0 || op != token.EQL && op != token.NEQ) {
			x.V = x.V.Plus(f.ComparedWith(x.E))
		}
		switch yes, no = f.Relation(op, x, y, e); op {
		case token.EQL:
			yes = append(yes, f.FoundBy(x, y)...)
		case token.NEQ:
			no = append(no, f.FoundBy(x, y)...)
		}
	}
	if f.Tracing && !slices.ContainsFunc(yes, func(g heap.Guard) bool { return g.Kind == heap.BetterEntry || g.Kind == heap.UnseenEntry }) {
		f.TraceRunning(x.V.Marks.Union(y.V.Marks), e)
	}
	list, holds := f.LengthTest(op, x.E, y.E)
	if list == nil && f.Info.Types[x.E].Value != nil { // 1 == len(m)
		list, holds = f.LengthTest(syntax.Mirrored(op), y.E, x.E)
	}
	if holds {
		return append(yes, f.SmallGuards(list)...), no
	}
	return yes, append(no, f.SmallGuards(list)...)
}
