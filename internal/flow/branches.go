package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
)

// This file interprets the statements that fork the path and merge it again.

func (f *frame) ifStmt(s *ast.IfStmt) {
	if f.stmt(s.Init, nil); f.mem == nil {
		return
	}
	if constant := f.info.Types[s.Cond].Value; constant != nil { // if debug
		if constant.String() == "true" {
			f.block(s.Body.List)
		} else {
			f.stmt(s.Else, nil)
		}
		return
	}
	if adds := f.addingBranch(s); adds != nil {
		f.block(adds.List)
		return
	}
	yes, no := f.test(s.Cond)
	if yes = f.narrowed(yes, f.breadthOfDifference(s.Cond)); leavesLoop(s.Body) {
		yes = append(yes, f.claim(s.Cond)...)
	}
	if len(yes) == 1 && yes[0].tiesBest { // it has a branch for ties
		yes[0].loop.ranking.Opaque = true
	}
	if asks, negated := f.asksVerbosity(s.Cond); asks != guess.Quiet && negated {
		no = append(no, guard{kind: verbose, verbosity: asks})
	} else if f.endsInPanic(s.Body) {
		yes = append(yes, guard{kind: verbose, verbosity: guess.MeansDebugging})
	} else if asks != guess.Quiet {
		yes = append(yes, guard{kind: verbose, verbosity: asks})
	}
	f.maySort = f.maySort || f.sortsOnRequest(s)
	other := f.mem.fork()

	jumps, sorted := len(f.jumps), len(f.sorted)
	f.assume(yes, leavesLoop(s.Body))
	if endsInReturn(s.Body) {
		f.assume(f.lastMatches(), false)
	}
	f.branches++
	f.block(s.Body.List)
	f.branches--
	taken := f.mem

	f.mem = other
	if taken == nil {
		var last jump // none after a panic
		if len(f.jumps) > jumps {
			last = f.jumps[len(f.jumps)-1]
		}
		// A limit that ends in a break has been noted by the loop. A limit or a
		// duplicate that ends in an error selects nothing.
		if last.tok != token.CONTINUE {
			no = without(no, withinLimit)
		}
		if last.mem == nil || last.failed {
			no = without(no, unseenEntry)
		}
	}
	f.assume(no, taken == nil && len(f.loops) > 0 && f.loops[len(f.loops)-1].endsByLeaving())
	f.stmt(s.Else, nil)
	f.mem = f.merge(taken, f.mem)
	if len(f.sorted) > sorted {
		f.sortedOnSomePaths(sorted, f.isOption(s.Cond))
	}
}

// addingBranch returns the branch that adds to a container or a total, if the other
// only starts it with its first element. The one then stands for both:
//
//	if m == nil { m = map[K]V{k: v} } else { m[k] = v }
//	if sum == nil { sum = v.Clone() } else { sum.Add(v) }
//	if text == "" { text = k } else { text += "," + k }
func (f *frame) addingBranch(s *ast.IfStmt) *ast.BlockStmt {
	other, ok := s.Else.(*ast.BlockStmt)
	test, isBinary := s.Cond.(*ast.BinaryExpr)
	if !ok || !isBinary {
		return nil
	}
	for _, pair := range [][2]*ast.BlockStmt{{s.Body, other}, {other, s.Body}} {
		start, ok := lastOf(pair[0]).(*ast.AssignStmt)
		if !ok || len(pair[0].List) != 1 || len(pair[1].List) == 0 {
			continue
		}
		x := start.Lhs[0]
		isEmpty := sameExpr(test.X, x) && f.isZeroOrNil(test.Y) && f.inUnorderedLoop()
		_, isLiteral := start.Rhs[0].(*ast.CompositeLit)
		if (isEmpty || isLiteral && (sameExpr(test.X, x) || sameExpr(x, lenOf(test.X)))) &&
			!slices.ContainsFunc(pair[1].List, func(s ast.Stmt) bool { return !addsTo(s, x) }) {
			return pair[1]
		}
	}
	return nil
}

// addsTo matches x = append(x, …), x[k] = v, x += v, x.n += v and x.Add(v).
func addsTo(s ast.Stmt, x ast.Expr) bool {
	var part ast.Expr
	switch s := s.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN {
			return sameExpr(x, addedTo(s))
		} else if s.Tok == token.ADD_ASSIGN && sameExpr(x, s.Lhs[0]) {
			return true
		}
		part = s.Lhs[0]
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			part = call.Fun
		}
	}
	field, ok := part.(*ast.SelectorExpr)
	return ok && sameExpr(x, field.X)
}

// addedTo returns x for x = append(x, …) and for x[k] = v, or nil.
func addedTo(s *ast.AssignStmt) ast.Expr {
	if call, ok := s.Rhs[0].(*ast.CallExpr); ok && comparator.NameOf(call.Fun) == "append" && len(call.Args) > 0 && sameExpr(s.Lhs[0], call.Args[0]) {
		return s.Lhs[0]
	}
	if index, ok := s.Lhs[0].(*ast.IndexExpr); ok {
		return index.X
	}
	return nil
}

// endsByLeaving reports whether only a continue statement leads to the next round.
func (l *loop) endsByLeaving() bool {
	s, ok := l.node.(*ast.RangeStmt)
	return ok && leavesLoop(s.Body)
}

// clauses runs each clause of a switch or a select from the current memory.
// enter sets a clause up and returns its body.
func (f *frame) clauses(body *ast.BlockStmt, label types.Object, exhaustive bool, enter func(ast.Stmt) []ast.Stmt) {
	start, jumps, sorted := f.mem, len(f.jumps), len(f.sorted)
	var end *memory
	for _, clause := range body.List {
		if c, ok := clause.(*ast.CaseClause); ok && c.List == nil {
			exhaustive = true
		}
		f.mem = start.fork()
		list := enter(clause)
		if n := len(f.jumps); n > jumps && f.jumps[n-1].tok == token.FALLTHROUGH {
			f.land(n-1, token.FALLTHROUGH, nil)
		}
		first := len(f.jumps)
		f.branches++
		f.block(list)
		f.branches--
		f.land(first, token.BREAK, label)
		end = f.merge(end, f.mem)
	}
	if !exhaustive {
		end = f.merge(end, start)
	}
	f.mem = end
	f.sortedOnSomePaths(sorted, false)
}

func (f *frame) switchStmt(s *ast.SwitchStmt, label types.Object) {
	if f.stmt(s.Init, nil); f.mem == nil {
		return
	}
	var tag operand
	if s.Tag != nil {
		tag = f.operand(s.Tag)
	}
	var earlier []guard // what the cases above have ruled out
	f.clauses(s.Body, label, false, func(clause ast.Stmt) []ast.Stmt {
		c := clause.(*ast.CaseClause)
		f.assume(earlier, false)
		var holds []guard
		for i, e := range c.List {
			var yes, no []guard
			if s.Tag == nil {
				yes, no = f.test(e)
				if last, _ := lastOf(&ast.BlockStmt{List: c.Body}).(*ast.BranchStmt); last == nil || last.Tok != token.CONTINUE { // as in ifStmt
					no = without(no, withinLimit)
				}
				earlier = append(earlier, no...)
				earlier = earlier[max(0, len(earlier)-maxGuards):]
			} else {
				yes, _ = f.comparison(token.EQL, tag, f.operand(e), e)
			}
			if i > 0 {
				yes = either(holds, yes)
			}
			holds = yes
		}
		f.assume(holds, false)
		return c.Body
	})
}

func (f *frame) typeSwitch(s *ast.TypeSwitchStmt, label types.Object) {
	if f.stmt(s.Init, nil); f.mem == nil {
		return
	}
	var assertion ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.AssignStmt:
		assertion = assign.Rhs[0]
	case *ast.ExprStmt:
		assertion = assign.X
	}
	v := f.eval(ast.Unparen(assertion).(*ast.TypeAssertExpr).X)
	f.clauses(s.Body, label, false, func(clause ast.Stmt) []ast.Stmt {
		if obj, ok := f.info.Implicits[clause].(*types.Var); ok {
			f.newVariable(obj, f.assert(v, obj.Type()))
		}
		return clause.(*ast.CaseClause).Body
	})
}
