package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// This file says how many entries pass a test.
//
// Most loops that keep one entry are lookups, whose authors know that one entry
// matches. So a choice, like a tie, takes evidence: from the test or from the map.

// A breadth says how many entries are likely to pass a test. Any number may fail it.
type breadth uint8

const (
	narrow breadth = iota // one: v.ID == id, route.Handles(addr)
	loose                 // several if the map is open: v.Kind == "config"
	broad                 // several: a flag, a threshold, a pattern that each entry holds
)

// narrowed completes the guards of a test that has passed.
func (f *frame) narrowed(passed []guard, b breadth) []guard {
	for _, g := range passed {
		if g.kind == onEntry && (b == narrow || b == loose && !f.isOpen(g.marks)) {
			passed = append(passed, guard{kind: likelyOneEntry, loop: g.loop, node: g.node})
		}
	}
	return passed
}

// isOpen reports whether nothing limits what the entries may be: goroutines
// deliver them, or they are of a map that any caller may pass or that this
// function fills. A map from elsewhere has rules that are kept elsewhere.
func (f *frame) isOpen(entries marks) bool {
	return entries.surest().any(func(m *mark) bool {
		if m.src == nil {
			return false
		}
		subject := m.src.subject
		if group, ok := subject.(*ast.IndexExpr); ok {
			subject = group.X
		}
		name, _ := subject.(*ast.Ident)
		return m.src.Kind == Goroutines ||
			m.call == nil && name != nil && (f.isParam(name) || f.shape().filled[f.info.Uses[name]])
	})
}

// match returns the guards for a part of the entry that equals something which
// is the same in every round.
func (f *frame) match(test guard, part keypath.Path, x, other operand) []guard {
	isKey := isOwn(part) && !part.Is(keypath.ID) || x.v.marks.any((*mark).isMapKey)
	isConstant := f.info.Types[other.e].Value != nil
	switch {
	case comparator.NameOf(other.e) == "nil", !isKey && f.isZero(other.e): // a flag
		return []guard{test}
	case isKey && (isConstant || test.loop == f.loops[len(f.loops)-1]):
		return []guard{{kind: oneEntry, loop: test.loop, node: test.node, guess: guessOfKey(part, x, test.node)}}
	case isKey, isLikelyUnique(part), !part.Is(keypath.Value) && !isConstant && !part.Has(keypath.Lossy): // a reverse lookup
		return []guard{{kind: likelyOneEntry, loop: test.loop, node: test.node}}
	}
	return f.narrowed([]guard{test}, loose)
}

// guessOfKey returns a doubt unless x is a map's key, and not just computed from one.
func guessOfKey(part keypath.Path, x operand, test ast.Node) Doubt {
	if isSurelyOwn(part) || x.v.marks.any((*mark).isMapKey) {
		return Doubt{}
	}
	return Doubt{guess.OneMatch, test}
}

// breadthOfFlag judges a test that is neither a comparison nor a call.
func breadthOfFlag(e ast.Expr, ms marks) breadth {
	_, isField := e.(*ast.SelectorExpr)
	switch {
	case guess.IsSoleRole(comparator.NameOf(e)):
		return narrow
	case isField, ms.any(func(m *mark) bool { return m.isEntry() && m.part.Is(keypath.Value) }):
		return broad
	}
	return loose
}

// breadthOfCall judges a predicate.
func (f *frame) breadthOfCall(c callee, operands []operand, e *ast.CallExpr) breadth {
	isEntry := func(v *value) bool { return v != nil && v.marks.any((*mark).isEntry) }
	source := f.calleeSource(c)
	switch {
	case source == nil && guess.IsSoleRole(comparator.NameOf(e.Fun)), source != nil && f.namesSoleRole(source.Body):
		return narrow
	case c.fn != nil && model.IsSearch(c.fn):
		if i := model.Pattern(c.fn); i >= 0 && i < len(operands) && isEntry(operands[i].v) {
			return broad
		}
		return loose
	case c.fn != nil && len(operands) == 1: // a flag: s.Healthy()
		return broad
	case f.hasConstant(e.Args): // a kind: s.Has("gpu")
		return loose
	case source != nil:
		return f.breadthOfBody(source.Body)
	case isEntry(c.v), c.fn != nil && c.fn.Signature().Recv() != nil && isEntry(operands[0].v): // the entry is asked
		return narrow
	}
	return loose
}

// namesSoleRole reports whether a predicate is just a look at a field or a constant like leader.
func (f *frame) namesSoleRole(body *ast.BlockStmt) bool {
	exit, ok := lastOf(body).(*ast.ReturnStmt)
	if !ok || len(exit.Results) != 1 {
		return false
	}
	asked := exit.Results[0]
	if test, ok := asked.(*ast.BinaryExpr); ok && test.Op == token.EQL {
		asked = test.Y
	}
	return !isCall(asked) && guess.IsSoleRole(comparator.NameOf(asked))
}

// breadthOfBody judges a predicate by the tests that it makes.
func (f *frame) breadthOfBody(body *ast.BlockStmt) breadth {
	b, equates := narrow, false
	ast.Inspect(body, func(n ast.Node) bool {
		f.spend(1)
		switch n := n.(type) {
		case *ast.BinaryExpr:
			y := f.info.Types[n.Y]
			equates = equates || n.Op == token.EQL && y.Value == nil && !y.IsNil()
			if n.Op == token.LSS || n.Op == token.LEQ || n.Op == token.GTR || n.Op == token.GEQ {
				b = max(b, loose)
			}
		case *ast.RangeStmt, *ast.ForStmt:
			b = max(b, loose)
		case *ast.CallExpr:
			switch fn, _ := f.info.Uses[nameIn(n.Fun)].(*types.Func); {
			case guess.IsEquality(comparator.NameOf(n.Fun)):
				equates = true
			case fn != nil && model.Pattern(fn) >= 0 && !f.hasConstant(n.Args):
				b = broad
			case model.HasInfo(f.info.TypeOf(n), types.IsBoolean):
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

func (f *frame) hasConstant(args []ast.Expr) bool {
	return slices.ContainsFunc(args, func(arg ast.Expr) bool { return f.info.Types[arg].Value != nil })
}

// claim returns a guard if cond says that the entry has something which it was
// asked for. One of the entries is likely to be its only owner:
//
//	if v, ok := mount.Resolve(path); ok { return v }
func (f *frame) claim(cond ast.Expr) []guard {
	if b, ok := cond.(*ast.BinaryExpr); ok && b.Op == token.EQL && isError(f.info.TypeOf(b.X)) && f.info.Types[b.Y].IsNil() {
		cond = b.X
	}
	if !f.inUnorderedLoop() {
		return nil
	}
	call, _ := cond.(*ast.CallExpr)
	if name, ok := cond.(*ast.Ident); ok {
		call = f.shape().answered[name]
	} else if call != nil && !isError(f.info.TypeOf(call)) { // a predicate, which has been judged
		return nil
	}
	if call == nil || len(call.Args) == 0 {
		return nil
	}
	l := f.loops[len(f.loops)-1]
	method, _ := call.Fun.(*ast.SelectorExpr)
	if f.info.Selections[method] == nil || !isPath(method.X) || !f.eval(method.X).marks.has(entry, l) {
		return nil
	}
	return []guard{{kind: likelyOneEntry, loop: l, node: cond}}
}

// breadthOfDifference judges a condition that is just x != y. To ask whether an entry
// has something is to look for the one that does, or for any of several that agree.
// A loop that asks only for another key than y expects two.
func (f *frame) breadthOfDifference(cond ast.Expr) breadth {
	b, ok := cond.(*ast.BinaryExpr)
	if !ok || b.Op != token.NEQ || !f.inUnorderedLoop() {
		return broad
	}
	l := f.loops[len(f.loops)-1]
	if s, ok := l.node.(*ast.RangeStmt); ok && l.overMap && len(s.Body.List) == 1 && sameExpr(b.X, s.Key) {
		return narrow
	} else if f.isZeroOrNil(b.Y) {
		return loose
	}
	return broad
}

// interval returns a guard for v.start <= x && x < v.end, which is likely to
// hold for one entry only.
func interval(e *ast.BinaryExpr, left []guard) []guard {
	x, ok1 := ast.Unparen(e.X).(*ast.BinaryExpr)
	y, ok2 := ast.Unparen(e.Y).(*ast.BinaryExpr)
	if len(left) == 0 || left[0].kind != onEntry || !ok1 || !ok2 || x.Op == token.EQL || x.Op == token.NEQ || y.Op == token.EQL || y.Op == token.NEQ {
		return nil
	}
	alike := func(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }
	if alike(x.Y, y.X) || alike(x.X, y.X) || alike(x.Y, y.Y) {
		return []guard{{kind: likelyOneEntry, loop: left[0].loop, node: e}}
	}
	return nil
}

// isMajority reports whether e is more than half of something: n/2, n/2 + 1, or a quorum.
func (f *frame) isMajority(e ast.Expr) bool {
	if b, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		return b.Op == token.QUO && sameExpr(b.Y, &ast.BasicLit{Value: "2"}) || b.Op == token.ADD && !isCall(b.X) && f.isMajority(b.X)
	}
	if call, ok := e.(*ast.CallExpr); ok {
		if source := f.sourceOf(typeutil.Callee(f.info, call)); source != nil {
			exit, _ := lastOf(source.Body).(*ast.ReturnStmt)
			return exit != nil && len(exit.Results) == 1 && !isCall(exit.Results[0]) && f.isMajority(exit.Results[0])
		}
	}
	return guess.SaysMajority(comparator.NameOf(e))
}
