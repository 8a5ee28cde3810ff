package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/proof/total"
	"github.com/detvet/detvet/internal/syntax"
)

// This file holds the stores that commute because of the test around them (R1).

// A contest is an if statement that keeps the best entry so far:
//
//	if !found || n > most || n == most && name < best {
//		best, most = name, n
//		found = true
//	}
type contest struct {
	best, candidates []ast.Expr
	test             ast.Expr // the part of the condition that reads the best
}

// contestAround returns the if statement around an assignment, if that keeps the best entry by an order with no ties.
func (r *round) contestAround(assign *ast.AssignStmt) *ast.IfStmt {
	stmt, ok := r.Parent(r.Parent(assign)).(*ast.IfStmt)
	if !ok || stmt.Else != nil || !r.isQuiet(stmt.Cond) {
		return nil
	}
	var c contest
	for _, inner := range stmt.Body.List {
		assign, ok := inner.(*ast.AssignStmt)
		if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != len(assign.Rhs) {
			return nil
		}
		c.best, c.candidates = append(c.best, assign.Lhs...), append(c.candidates, assign.Rhs...)
	}
	places := slices.Clone(c.best)
	mentionsBest := func(e ast.Expr) bool {
		return slices.ContainsFunc(places, func(best ast.Expr) bool { return syntax.Mentions(e, best) })
	}
	tests := slices.DeleteFunc(split(stmt.Cond, token.LAND), func(e ast.Expr) bool { return !mentionsBest(e) })
	if len(tests) != 1 || slices.ContainsFunc(c.candidates, mentionsBest) {
		return nil
	}
	c.test = tests[0]
	if r.dropFlag(&c); !r.hasOneWinner(c, stmt.Cond) {
		return nil
	}
	for n := range ast.Preorder(tests[0]) {
		if e, ok := n.(ast.Expr); ok && r.isAmong(e, places) {
			r.skipTarget(e, store{})
		}
	}
	return stmt
}

func (s *scan) isAmong(e ast.Expr, list []ast.Expr) bool {
	return slices.ContainsFunc(list, func(other ast.Expr) bool { return s.Same(e, other) })
}

// dropFlag takes out of a contest the flag that lets the first entry win.
func (r *round) dropFlag(c *contest) {
	terms := split(c.test, token.LOR)
	flag, then := terms[0], "false"
	if not, ok := flag.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		flag, then = not.X, "true"
	}
	i := slices.IndexFunc(c.best, func(best ast.Expr) bool { return r.Same(best, flag) })
	if i < 0 || len(terms) < 2 || r.varies(flag) || !r.isConstant(c.candidates[i], then) ||
		slices.ContainsFunc(terms[1:], func(term ast.Expr) bool { return syntax.Mentions(term, flag) }) {
		return
	}
	c.best, c.candidates, c.test = slices.Delete(c.best, i, i+1), slices.Delete(c.candidates, i, i+1), terms[1]
	for _, term := range terms[2:] {
		c.test = &ast.BinaryExpr{X: c.test, Op: token.LOR, Y: term}
	}
}

func (s *scan) isConstant(e ast.Expr, text string) bool {
	return s.info.Types[e].Value != nil && s.info.Types[e].Value.String() == text
}

// hasOneWinner reports whether the same values win a contest in any order.
func (r *round) hasOneWinner(c contest, cond ast.Expr) bool {
	isFair := true // the test weighs all entries alike
	ast.Inspect(c.test, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		if name, ok := n.(*ast.Ident); e == nil || r.isAmong(e, c.candidates) || r.isAmong(e, c.best) {
			return false
		} else if ok && r.varies(name) {
			isFair = false
		}
		return true
	})
	order, ok := r.comparators(nil).Contest(c.test, c.candidates, c.best)
	hasKey, hasAll := false, true
	for i, candidate := range c.candidates {
		decides := order.Decides(total.Candidate(i), r.info.TypeOf(candidate))
		isLongest := slices.Contains(order, "len("+total.Candidate(i)+",)") && r.isAffix(candidate, cond)
		hasKey, hasAll = hasKey || (decides || isLongest) && r.isKey(candidate), hasAll && decides
	}
	// Only a single place may be another in each round, as in: if n > top[group] { top[group] = n }.
	movesAbout := slices.ContainsFunc(c.best, func(e ast.Expr) bool { return r.varies(e) || !syntax.IsPath(e) })
	return ok && isFair && (hasKey || hasAll) && (!movesAbout || len(c.best) == 1 && hasAll && code.Contains(cond, c.test) && len(split(cond, token.LOR)) == 1)
}

// isAffix reports whether a condition asks that e is a prefix or a suffix of one text. Two of those differ in length.
func (r *round) isAffix(e, cond ast.Expr) bool {
	return slices.ContainsFunc(split(cond, token.LAND), func(part ast.Expr) bool {
		call, ok := part.(*ast.CallExpr)
		return ok && len(call.Args) == 2 && r.isLibrary(call, "strings", "HasPrefix", "HasSuffix") && !r.varies(call.Args[0]) && r.Same(call.Args[1], e)
	})
}

// lacks returns the m[k] that an if statement finds missing, in one of these ways, or nil:
//
//	if !m[k] {
//	if m[k] == nil {
//	if _, ok := m[k]; !ok {
func (s *scan) lacks(stmt *ast.IfStmt) ast.Expr {
	var entry ast.Expr
	switch cond := ast.Unparen(stmt.Cond).(type) {
	case *ast.BinaryExpr:
		if cond.Op == token.EQL && s.info.Types[cond.Y].IsNil() && stmt.Init == nil {
			entry = cond.X
		}
	case *ast.UnaryExpr:
		if lookup, ok := stmt.Init.(*ast.AssignStmt); cond.Op == token.NOT && stmt.Init == nil {
			entry = cond.X
		} else if cond.Op == token.NOT && ok && lookup.Tok == token.DEFINE && len(lookup.Lhs) == 2 && len(lookup.Rhs) == 1 && isBlank(lookup.Lhs[0]) && s.Same(lookup.Lhs[1], cond.X) {
			entry = lookup.Rhs[0]
		}
	}
	if index, ok := ast.Unparen(entry).(*ast.IndexExpr); !ok || stmt.Else != nil || !syntax.Is[*types.Map](s.info.TypeOf(index.X)) || !s.isQuiet(index) {
		return nil
	}
	return entry
}

// isFirstForKey reports whether an assignment starts the statements that run once for each key, and whether those do the same whichever round comes first:
//
//	if !seen[k] { seen[k] = true; list = append(list, k) }
//	if sets[k] == nil { sets[k] = map[string]bool{} }
func (r *round) isFirstForKey(assign *ast.AssignStmt) bool {
	stmt, ok := r.Parent(r.Parent(assign)).(*ast.IfStmt)
	if !ok || stmt.Body != r.Parent(assign) || len(assign.Lhs) != 1 {
		return false
	}
	entry := r.lacks(stmt)
	if entry == nil || !r.Same(entry, assign.Lhs[0]) || r.varies(ast.Unparen(entry).(*ast.IndexExpr).X) {
		return false
	}
	key, value := ast.Unparen(entry).(*ast.IndexExpr).Index, assign.Rhs[0]
	isMark := r.isConstant(value, "true") || isEmptyStruct(r.info.TypeOf(value))
	isMade := r.isNew(value, nil) && !r.info.Types[value].IsNil() && (!r.varies(value) || r.isFunctionOfKey(entry, value))
	if !isMark && !isMade || !code.IsExact(r.info.TypeOf(key)) {
		return false
	}
	for _, other := range stmt.Body.List {
		if gather, ok := other.(*ast.AssignStmt); other != assign && (!ok || !r.appendsOnly(gather, key)) {
			return false
		}
	}
	r.skipTarget(entry, store{})
	_, after := r.Siblings(stmt)
	for _, next := range after { // sets[k][name] = true finds the entry there in each round
		for n := range ast.Preorder(next) {
			if e, ok := n.(*ast.IndexExpr); ok && isMade && r.Same(e, entry) && r.isHolderOfStore(e) {
				r.skip[ast.Unparen(e.X)] = true
			}
		}
	}
	return true
}

// appendsOnly matches list = append(list, element).
func (r *round) appendsOnly(assign *ast.AssignStmt, element ast.Expr) bool {
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	return ok && len(assign.Lhs) == 1 && r.Builtin(call) == "append" && len(call.Args) == 2 && !call.Ellipsis.IsValid() &&
		r.isSelfAppend(call) && !r.varies(assign.Lhs[0]) && r.Same(call.Args[1], element)
}

// isHolderOfStore reports whether e[x] or e.x is assigned to.
func (s *scan) isHolderOfStore(e ast.Expr) bool {
	switch parent := s.Parent(e).(type) {
	case *ast.IndexExpr:
		return parent.X == e && s.IsAssigned(parent)
	case *ast.SelectorExpr:
		return s.IsAssigned(parent)
	}
	return false
}

func isEmptyStruct(t types.Type) bool {
	record, ok := syntax.Core(t).(*types.Struct)
	return ok && record.NumFields() == 0
}
