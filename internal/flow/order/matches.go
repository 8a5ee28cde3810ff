package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file says how many entries pass a test.
//
// Most loops that keep one entry are lookups, whose authors know that one entry
// matches. So a choice, like a tie, takes evidence: from the test or from the map.

// A breadth says how many entries are likely to pass a test. Any number may fail it.
type breadth uint8

const (
	Narrow breadth = iota // one: v.ID == id, route.Handles(addr)
	loose                 // several if the map is open: v.Kind == "config"
	broad                 // several: a flag, a threshold, a pattern that each entry holds
)

// Narrowed completes the guards of a test that has passed.
func (r *Rules) Narrowed(passed []heap.Guard, b breadth) []heap.Guard {
	for _, g := range passed {
		if g.Kind == heap.OnEntry && (b == Narrow || b == loose && !r.isOpen(g.Marks)) {
			passed = append(passed, heap.Guard{Kind: heap.LikelyOneEntry, Loop: g.Loop, Node: g.Node, Marks: g.Marks})
		}
	}
	return passed
}

// isOpen reports whether nothing limits what the entries may be: goroutines
// deliver them, or they are of a map that any caller may pass or that this
// function fills. A map from elsewhere has rules that are kept elsewhere.
func (r *Rules) isOpen(entries heap.Marks) bool {
	return entries.Surest().Any(func(m *heap.Mark) bool {
		if m.Src == nil {
			return false
		}
		subject := m.Src.Expr
		if group, ok := subject.(*ast.IndexExpr); ok {
			subject = group.X
		}
		name, _ := subject.(*ast.Ident)
		return m.Src.Kind == leak.Goroutines ||
			m.Call == nil && name != nil && (r.IsParam(name) || r.Shape().Filled[r.Info.Uses[name]])
	})
}

// match returns the guards for a part of the entry that equals something which
// is the same in every round.
func (r *Rules) match(test heap.Guard, part keypath.Path, x, other heap.Operand) []heap.Guard {
	isKey := heap.IsOwn(part) && !part.Is(keypath.ID) || x.V.Marks.Any((*heap.Mark).IsMapKey)
	isConstant := r.Info.Types[other.E].Value != nil
	found := heap.Guard{Kind: heap.LikelyOneEntry, Loop: test.Loop, Node: test.Node, Marks: test.Marks}
	if !isConstant && model.HasInfo(other.Typ, types.IsString) {
		found.Part = part
	}
	switch {
	case comparator.NameOf(other.E) == "nil", !isKey && r.IsZero(other.E): // a flag
		return []heap.Guard{test}
	case isKey && (isConstant || test.Loop == r.Loops[len(r.Loops)-1]):
		found.Kind, found.Guess = heap.OneEntry, guessOfKey(part, x, test.Node)
		return []heap.Guard{found}
	case isKey, heap.IsLikelyUnique(part), !part.Is(keypath.Value) && !isConstant && !part.Has(keypath.Lossy): // a reverse lookup
		return []heap.Guard{found}
	}
	return r.Narrowed([]heap.Guard{test}, loose)
}

// guessOfKey returns a doubt unless x is a map's key, and not just computed from one.
func guessOfKey(part keypath.Path, x heap.Operand, test ast.Node) leak.Doubt {
	if heap.IsSurelyOwn(part) || x.V.Marks.Any((*heap.Mark).IsMapKey) {
		return leak.Doubt{}
	}
	return leak.Doubt{Reason: guess.OneMatch, At: test}
}

// BreadthOfFlag judges a test that is neither a comparison nor a call.
func BreadthOfFlag(e ast.Expr, ms heap.Marks) breadth {
	_, isField := e.(*ast.SelectorExpr)
	switch {
	case guess.IsSoleRole(comparator.NameOf(e)):
		return Narrow
	case isField, ms.Any(func(m *heap.Mark) bool { return m.IsEntry() && m.Part.Is(keypath.Value) }):
		return broad
	}
	return loose
}

// BreadthOfCall judges a predicate.
func (r *Rules) BreadthOfCall(c Callee, operands []heap.Operand, e *ast.CallExpr) breadth {
	isEntry := func(v *heap.Value) bool { return v != nil && v.Marks.Any((*heap.Mark).IsEntry) }
	source := r.calleeSource(c)
	switch {
	case source == nil && guess.IsSoleRole(comparator.NameOf(e.Fun)), source != nil && r.namesSoleRole(source.Body):
		return Narrow
	case c.Fn != nil && model.IsSearch(c.Fn):
		if i := model.Pattern(c.Fn); i >= 0 && i < len(operands) && isEntry(operands[i].V) {
			return broad
		}
		return loose
	case c.Fn != nil && len(operands) == 1: // a flag: s.Healthy()
		return broad
	case r.HasConstant(e.Args): // a kind: s.Has("gpu")
		return loose
	case source != nil:
		return r.breadthOfBody(source.Body)
	case isEntry(c.V), c.Fn != nil && c.Fn.Signature().Recv() != nil && isEntry(operands[0].V): // the entry is asked
		return Narrow
	}
	return loose
}

// namesSoleRole reports whether a predicate is just a look at a field or a constant like leader.
func (r *Rules) namesSoleRole(body *ast.BlockStmt) bool {
	exit, ok := syntax.LastOf(body).(*ast.ReturnStmt)
	if !ok || len(exit.Results) != 1 {
		return false
	}
	asked := exit.Results[0]
	if test, ok := asked.(*ast.BinaryExpr); ok && test.Op == token.EQL {
		asked = test.Y
	}
	return !syntax.IsCall(asked) && guess.IsSoleRole(comparator.NameOf(asked))
}

// breadthOfBody judges a predicate by the tests that it makes.
func (r *Rules) breadthOfBody(body *ast.BlockStmt) breadth {
	b, equates := Narrow, false
	ast.Inspect(body, func(n ast.Node) bool {
		r.Spend(1)
		switch n := n.(type) {
		case *ast.BinaryExpr:
			y := r.Info.Types[n.Y]
			equates = equates || n.Op == token.EQL && y.Value == nil && !y.IsNil()
			if n.Op == token.LSS || n.Op == token.LEQ || n.Op == token.GTR || n.Op == token.GEQ {
				b = max(b, loose)
			}
		case *ast.RangeStmt, *ast.ForStmt:
			b = max(b, loose)
		case *ast.CallExpr:
			switch fn, _ := r.Info.Uses[syntax.NameIn(n.Fun)].(*types.Func); {
			case guess.IsEquality(comparator.NameOf(n.Fun)):
				equates = true
			case fn != nil && model.Pattern(fn) >= 0 && !r.HasConstant(n.Args):
				b = broad
			case model.HasInfo(r.Info.TypeOf(n), types.IsBoolean):
				b = max(b, loose)
			}
		}
		return b != broad
	})
	if !equates {
		return max(b, loose)
	}
	return b
}

// AsksForOverlap reports whether a search is given a literal that matches one text as a part of another:
//
//	slices.ContainsFunc(kept, func(dir string) bool { return strings.HasPrefix(path, dir) })
func (r *Rules) AsksForOverlap(operands []heap.Operand) bool {
	return slices.ContainsFunc(operands, func(o heap.Operand) bool {
		return len(o.V.Funcs) == 1 && o.V.Funcs[0].Lit != nil && r.breadthOfBody(o.V.Funcs[0].Lit.Body) == broad
	})
}

// Claim returns a guard if cond says that the entry has something which it was
// asked for. One of the entries is likely to be its only owner:
//
//	if v, ok := mount.Resolve(path); ok { return v }
func (r *Rules) Claim(cond ast.Expr) []heap.Guard {
	if b, ok := cond.(*ast.BinaryExpr); ok && b.Op == token.EQL && syntax.IsError(r.Info.TypeOf(b.X)) && r.Info.Types[b.Y].IsNil() {
		cond = b.X
	}
	if !r.InUnorderedLoop() {
		return nil
	}
	call, _ := cond.(*ast.CallExpr)
	if name, ok := cond.(*ast.Ident); ok {
		call = r.Shape().Answered[name]
	} else if call != nil && !syntax.IsError(r.Info.TypeOf(call)) { // a predicate, which has been judged
		return nil
	}
	if call == nil || len(call.Args) == 0 {
		return nil
	}
	l := r.Loops[len(r.Loops)-1]
	method, _ := call.Fun.(*ast.SelectorExpr)
	if r.Info.Selections[method] == nil || !syntax.IsPath(method.X) || !r.Interpreter.Eval(method.X).Marks.Has(heap.Entry, l) {
		return nil
	}
	return []heap.Guard{{Kind: heap.LikelyOneEntry, Loop: l, Node: cond}}
}

// BreadthOfDifference judges a condition that is just x != y. To ask whether an entry
// has something is to look for the one that does, or for any of several that agree.
// A loop that asks only for another key than y expects two.
func (r *Rules) BreadthOfDifference(cond ast.Expr) breadth {
	b, ok := cond.(*ast.BinaryExpr)
	if !ok || b.Op != token.NEQ || !r.InUnorderedLoop() {
		return broad
	}
	l := r.Loops[len(r.Loops)-1]
	if s, ok := l.Node.(*ast.RangeStmt); ok && l.OverMap && len(s.Body.List) == 1 && syntax.SameExpr(b.X, s.Key) {
		return Narrow
	} else if r.IsZeroOrNil(b.Y) {
		return loose
	}
	return broad
}

// Interval returns a guard for v.start <= x && x < v.end, which is likely to
// hold for one entry only.
func Interval(e *ast.BinaryExpr, left []heap.Guard) []heap.Guard {
	x, ok1 := ast.Unparen(e.X).(*ast.BinaryExpr)
	y, ok2 := ast.Unparen(e.Y).(*ast.BinaryExpr)
	if len(left) == 0 || left[0].Kind != heap.OnEntry || !ok1 || !ok2 || x.Op == token.EQL || x.Op == token.NEQ || y.Op == token.EQL || y.Op == token.NEQ {
		return nil
	}
	alike := func(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }
	if alike(x.Y, y.X) || alike(x.X, y.X) || alike(x.Y, y.Y) {
		return []heap.Guard{{Kind: heap.LikelyOneEntry, Loop: left[0].Loop, Node: e}}
	}
	return nil
}

// isMajority reports whether e is more than half of something: n/2, n/2 + 1, or a quorum.
func (r *Rules) isMajority(e ast.Expr) bool {
	if b, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		return b.Op == token.QUO && syntax.SameExpr(b.Y, &ast.BasicLit{Value: "2"}) || b.Op == token.ADD && !syntax.IsCall(b.X) && r.isMajority(b.X)
	}
	if call, ok := e.(*ast.CallExpr); ok {
		if source := r.SourceOf(typeutil.Callee(r.Info, call)); source != nil {
			exit, _ := syntax.LastOf(source.Body).(*ast.ReturnStmt)
			return exit != nil && len(exit.Results) == 1 && !syntax.IsCall(exit.Results[0]) && r.isMajority(exit.Results[0])
		}
	}
	return guess.SaysMajority(comparator.NameOf(e))
}

// OfOpenMaps doubts the orders that are not of an open map. The author of any other may know that its entries never meet.
func (r *Rules) OfOpenMaps(ms heap.Marks, why leak.Doubt) heap.Marks {
	return ms.DismissedIf(why, func(m *heap.Mark) bool {
		return m.Take == heap.TakeOrder || m.Src != nil && (m.Src.Kind == leak.Goroutines || !r.isOpen(heap.Marks{m}))
	})
}
