package interp

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/syntax"
)

// This file interprets the statements that fork the path and merge it again.

func (f *frame) ifStmt(s *ast.IfStmt) {
	if f.stmt(s.Init, nil); f.Mem == nil {
		return
	}
	if constant := f.Info.Types[s.Cond].Value; constant != nil { // if debug
		if constant.String() == "true" {
			f.block(s.Body.List)
		} else {
			f.stmt(s.Else, nil)
		}
		return
	}
	if adds := f.AddingBranch(s); adds != nil {
		f.block(adds.List)
		return
	}
	yes, no := f.test(s.Cond)
	if yes = f.Narrowed(yes, f.BreadthOfDifference(s.Cond)); syntax.LeavesLoop(s.Body) {
		yes = append(yes, f.Claim(s.Cond)...)
	}
	if len(yes) == 1 && yes[0].TiesBest { // it has a branch for ties
		yes[0].Loop.Ranking.Opaque = true
	}
	if asks, negated := f.AsksVerbosity(s.Cond); asks != guess.Quiet && negated {
		no = append(no, heap.Guard{Kind: heap.Verbose, Verbosity: asks})
	} else if f.EndsInPanic(s.Body) {
		yes = append(yes, heap.Guard{Kind: heap.Verbose, Verbosity: guess.MeansDebugging})
	} else if asks != guess.Quiet {
		yes = append(yes, heap.Guard{Kind: heap.Verbose, Verbosity: asks})
	}
	f.maySort = f.maySort || f.SortsOnRequest(s)
	other := f.Mem.Fork()

	jumps, sorted := len(f.jumps), len(f.Sorted)
	f.Assume(yes, syntax.LeavesLoop(s.Body))
	if syntax.EndsInReturn(s.Body) {
		f.Assume(f.LastMatches(), false)
	}
	f.branches++
	f.block(s.Body.List)
	f.branches--
	taken := f.Mem

	f.Mem = other
	if taken == nil {
		var last order.Jump // none after a panic
		if len(f.jumps) > jumps {
			last = f.jumps[len(f.jumps)-1]
		}
		// A limit that ends in a break has been noted by the loop. A limit or a
		// duplicate that ends in an error selects nothing.
		if last.Tok != token.CONTINUE {
			no = order.Without(no, heap.WithinLimit)
		}
		if last.Mem == nil || last.Failed {
			no = order.Without(no, heap.UnseenEntry)
		}
	}
	f.Assume(no, taken == nil && len(f.Loops) > 0 && endsByLeaving(f.Loops[len(f.Loops)-1]))
	f.stmt(s.Else, nil)
	f.Mem = f.Merge(taken, f.Mem)
	if len(f.Sorted) > sorted {
		f.SortedOnSomePaths(sorted, f.IsOption(s.Cond))
	}
}

// endsByLeaving reports whether only a continue statement leads to the next round.
func endsByLeaving(l *heap.Loop) bool {
	s, ok := l.Node.(*ast.RangeStmt)
	return ok && syntax.LeavesLoop(s.Body)
}

// clauses runs each clause of a switch or a select from the current memory.
// enter sets a clause up and returns its body.
func (f *frame) clauses(body *ast.BlockStmt, label types.Object, exhaustive bool, enter func(ast.Stmt) []ast.Stmt) {
	start, jumps, sorted := f.Mem, len(f.jumps), len(f.Sorted)
	var end *heap.Memory
	for _, clause := range body.List {
		if c, ok := clause.(*ast.CaseClause); ok && c.List == nil {
			exhaustive = true
		}
		f.Mem = start.Fork()
		list := enter(clause)
		if n := len(f.jumps); n > jumps && f.jumps[n-1].Tok == token.FALLTHROUGH {
			f.land(n-1, token.FALLTHROUGH, nil)
		}
		first := len(f.jumps)
		f.branches++
		f.block(list)
		f.branches--
		f.land(first, token.BREAK, label)
		end = f.Merge(end, f.Mem)
	}
	if !exhaustive {
		end = f.Merge(end, start)
	}
	f.Mem = end
	f.SortedOnSomePaths(sorted, false)
}

func (f *frame) switchStmt(s *ast.SwitchStmt, label types.Object) {
	if f.stmt(s.Init, nil); f.Mem == nil {
		return
	}
	var tag heap.Operand
	if s.Tag != nil {
		tag = f.operand(s.Tag)
	}
	var earlier []heap.Guard // what the cases above have ruled out
	f.clauses(s.Body, label, false, func(clause ast.Stmt) []ast.Stmt {
		c := clause.(*ast.CaseClause)
		f.Assume(earlier, false)
		var holds []heap.Guard
		for i, e := range c.List {
			var yes, no []heap.Guard
			if s.Tag == nil {
				yes, no = f.test(e)
				if last, _ := syntax.LastOf(&ast.BlockStmt{List: c.Body}).(*ast.BranchStmt); last == nil || last.Tok != token.CONTINUE { // as in ifStmt
					no = order.Without(no, heap.WithinLimit)
				}
				earlier = append(earlier, no...)
				earlier = earlier[max(0, len(earlier)-order.MaxGuards):]
			} else {
				yes, _ = f.comparison(token.EQL, tag, f.operand(e), e)
			}
			if i > 0 {
				yes = order.Either(holds, yes)
			}
			holds = yes
		}
		f.Assume(holds, false)
		return c.Body
	})
}

func (f *frame) typeSwitch(s *ast.TypeSwitchStmt, label types.Object) {
	if f.stmt(s.Init, nil); f.Mem == nil {
		return
	}
	var assertion ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.AssignStmt:
		assertion = assign.Rhs[0]
	case *ast.ExprStmt:
		assertion = assign.X
	}
	v := f.Eval(ast.Unparen(assertion).(*ast.TypeAssertExpr).X)
	f.clauses(s.Body, label, false, func(clause ast.Stmt) []ast.Stmt {
		if obj, ok := f.Info.Implicits[clause].(*types.Var); ok {
			f.newVariable(obj, f.assertInClause(v, obj, assertion))
		}
		return clause.(*ast.CaseClause).Body
	})
}

// assertInClause returns the variable of a type switch. If that is a list which hides an input of
// the same name, the summary says for which type it holds. Under two names, a sort would show in only one.
func (f *frame) assertInClause(v *heap.Value, obj *types.Var, assertion ast.Expr) *heap.Value {
	t := obj.Type()
	hidden, _ := ast.Unparen(assertion).(*ast.TypeAssertExpr).X.(*ast.Ident)
	named, _ := types.Unalias(t).(*types.Named)
	if hidden == nil || hidden.Name != obj.Name() || named == nil || named.TypeArgs() != nil || !syntax.Is[*types.Slice](t) ||
		len(v.From) != 1 || v != v.From[0].First || v.From[0].Param == 0 || v.From[0].Dirty {
		return f.assert(v, t)
	}
	if l := v.From[0].Child(heap.AssertedStep(t)); l != nil {
		l.Typ = t
		return l.Initial()
	}
	return v
}
