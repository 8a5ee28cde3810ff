package interp

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file interprets for statements, and hands their rounds to the loop rules.

// body runs the statements of a round, up to where the next would start.
func (f *frame) body(block *ast.BlockStmt, label types.Object) {
	jumps, sorted := len(f.jumps), len(f.Sorted)
	f.block(block.List)
	f.land(jumps, token.CONTINUE, label)
	f.SortedOnSomePaths(sorted, false)
}

// statement runs a for statement, and goes on after it.
func (f *frame) statement(l *heap.Loop, label types.Object, round func()) {
	start, jumps, sorted := f.Mem, len(f.jumps), len(f.Sorted)
	f.rounds(l, round)
	if f.Mem == nil {
		f.Mem = start.Fork()
	}
	f.land(jumps, token.BREAK, label)
	f.Mem.Guards = start.Guards
	f.SortedOnSomePaths(sorted, false)
	if l.Sorts.V != nil {
		f.CureAll(l.Sorts.V, l.Sorts.Typ, leak.Doubt{Reason: guess.SortedByHand, At: l.Sorts.E})
	}
}

func (f *frame) forStmt(s *ast.ForStmt, label types.Object) {
	if f.stmt(s.Init, nil); f.Mem == nil {
		return
	}
	l := f.NewLoop(s)
	counter := syntax.Stepped(s.Post)
	if counter != nil && f.IsLimit(s.Cond, counter) {
		l.Stop = s
	}
	breaks, returns := false, false
	name, registry := f.Probe(s)
	round := func() {
		jumps := len(f.jumps)
		if name != nil {
			f.probe(name, registry)
		}
		if counter != nil {
			for _, at := range f.Locate(counter).Locs {
				f.Put(at, heap.Join(f.Get(at), l.Counter()))
			}
		}
		if s.Cond != nil {
			f.advance(l, s)
			yes, _ := f.test(s.Cond)
			f.Assume(slices.DeleteFunc(yes, func(g heap.Guard) bool { return g.Kind != heap.Small }), false)
		}
		if f.body(s.Body, label); name != nil && f.Mem != nil {
			f.probe(name, registry)
		}
		if counter == nil {
			f.stmt(s.Post, nil)
		}
		for _, j := range f.jumps[jumps:] {
			breaks = breaks || j.Tok == token.BREAK && (j.Label == nil || j.Label == label)
			returns = returns || j.Tok == token.RETURN && !j.Failed
		}
	}
	f.statement(l, label, round)
	if s.Cond != nil {
		return
	}
	if returns && l.Unordered {
		// The return that ends the loop sees what all the rounds have gathered.
		l = f.NewLoop(s)
		l.Muted = true
		f.statement(l, label, round)
	}
	if !breaks {
		f.Mem = nil
	}
}

func (f *frame) rangeStmt(s *ast.RangeStmt, label types.Object) {
	t := f.Info.TypeOf(s.X)
	x := f.asSequence(f.Eval(s.X), t, s)
	content := x
	if !syntax.Is[*types.Array](t) && !syntax.IsScalar(t) {
		content = f.Deref(x)
	}
	l := f.NewLoop(s)
	order := content.Order()
	if syntax.Is[*types.Map](t) {
		l.OverMap, order = true, f.MapOrder(x, s.X, s)
	}
	if len(order) > 0 && !l.Muted {
		l.Sole, l.Ranking.Opaque = f.SoleIn(s, order.Surest()), l.OverMap && f.LooksForEquals(s)
	}
	if model.HasInfo(t, types.IsInteger) && s.Key != nil && f.IsBound(s.X) {
		l.Stop = s
	}
	f.statement(l, label, func() {
		f.NoteRead(x)
		var first, second *heap.Value
		switch yield := syntax.YieldOf(t); {
		case syntax.IsScalar(t):
			first, second = l.Counter(), heap.Scalar(x.Content().Then(keypath.Fold("byte")))
		case l.OverMap || yield != nil && yield.Params().Len() == 2:
			first, second = f.Pair(l, content, order, f.ValuePart(s, t))
		case syntax.Is[*types.Chan](t):
			first = f.received(x, content).Plus(l.Entries(order, keypath.WholeKey))
		case yield != nil:
			first = content.Part(heap.StepElem).Plus(l.Entries(order, keypath.WholeKey))
		default:
			first, second = l.Counter(), content.Part(heap.StepElem).Plus(l.Entries(order, keypath.WholeKey))
		}
		if elem := heap.TypeAt(t, heap.StepElem); second != nil && syntax.Is[*types.Slice](elem) {
			l.Element = second.Targets()
		} else if second != nil && l.OverMap && l.Unordered && syntax.Is[*types.Pointer](elem) {
			l.Object, l.Map = second.Targets(), x.Targets()
		}
		keepsKey, keepsValue := f.assignRound(s.Key, first, s), f.assignRound(s.Value, second, s)
		f.body(s.Body, label)
		if f.Mem != nil && keepsKey {
			f.assign(s.Key, f.Eval(s.Key), s)
		}
		if f.Mem != nil && keepsValue {
			f.assign(s.Value, f.Eval(s.Value), s)
		}
	})
}

// assignRound sets a variable of a range statement. In the round, one that is
// declared before the loop is as good as the round's own. It reports whether
// the variable must be stored again at the end, for the code after the loop.
func (f *frame) assignRound(lhs ast.Expr, v *heap.Value, s *ast.RangeStmt) (isKept bool) {
	if lhs == nil || v == nil {
		return false
	}
	name, _ := lhs.(*ast.Ident)
	if obj, ok := f.Info.Uses[name].(*types.Var); ok && obj.Kind() == types.LocalVar {
		if isKept = f.Shape().LastUses[obj] > s.End(); !isKept || !syntax.MayJump(s.Body) {
			f.Put(f.Variable(obj), v)
			return isKept
		}
	}
	f.assign(lhs, v, s)
	return false
}

// probe marks a name that is changed until a registry no longer has it. Like a count, it shows what earlier rounds have put there.
func (f *frame) probe(name *ast.Ident, registry ast.Expr) {
	if v, ok := f.Info.Uses[name].(*types.Var); ok && f.Vars[v] != nil {
		f.Put(f.Vars[v], f.Get(f.Vars[v]).Plus(order.Probed(f.Dependence(f.Eval(registry)))))
	}
}
