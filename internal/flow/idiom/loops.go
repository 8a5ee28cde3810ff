package idiom

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// IsCountBound reports whether a counter that is compared with e is being limited.
func (r *Reader) IsCountBound(e ast.Expr) bool {
	if c := r.Info.Types[e].Value; c != nil {
		n, exact := constant.Int64Val(constant.ToInt(c))
		return exact && n > 1
	}
	// i < len(s)-1 is about a separator too, and best == nil about the first round.
	// A bound that has itself been counted is a total.
	b, isBinary := ast.Unparen(e).(*ast.BinaryExpr)
	name, _ := e.(*ast.Ident)
	return e != nil && !r.Shape().positions[r.Info.Uses[name]] && model.HasInfo(r.Info.TypeOf(e), types.IsInteger) && syntax.LenOf(e) == nil && !(isBinary && syntax.LenOf(b.X) != nil)
}

// ReadsBeforeItAssigns reports whether a for statement reads a variable or a field, further
// on assigns to it, and so hands a value from round to round. A list that only grows does not count.
func (r *Reader) ReadsBeforeItAssigns(loop ast.Node) (found bool) {
	var read []types.Object
	var assigned []ast.Expr
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, lhs := range n.Lhs {
				found = found || slices.Contains(read, r.Info.Uses[syntax.NameIn(lhs)])
			}
			assigned = n.Lhs
			for _, rhs := range n.Rhs {
				ast.Inspect(rhs, visit)
			}
			assigned = nil
			return false
		case *ast.Ident:
			v, ok := r.Info.Uses[n].(*types.Var)
			if ok && (v.IsField() || v.Pos() < loop.Pos()) && !model.HasInfo(v.Type(), types.IsNumeric|types.IsBoolean) && len(read) < heap.MaxMarks &&
				!slices.Contains(read, types.Object(v)) && !syntax.IsError(v.Type()) &&
				!slices.ContainsFunc(assigned, func(lhs ast.Expr) bool { return r.Info.Uses[syntax.NameIn(lhs)] == v }) {
				read = append(read, v)
			}
		}
		return !found
	}
	for _, s := range syntax.StatementsOf(loop) {
		ast.Inspect(s, visit)
	}
	return found
}

// IsLimit reports whether a loop's condition stops the counter at a bound that
// is not the length of the data: i < n && i < len(s).
func (r *Reader) IsLimit(cond, counter ast.Expr) bool {
	b, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if ok && b.Op == token.LAND {
		return r.IsLimit(b.X, counter) || r.IsLimit(b.Y, counter)
	}
	return ok && (b.Op == token.LSS || b.Op == token.LEQ) && syntax.SameExpr(b.X, counter) && r.IsBound(b.Y)
}

// Serves reports whether a loop goes on for as long as work arrives.
func (r *Reader) Serves(loop ast.Node) bool {
	switch s := loop.(type) {
	case *ast.ForStmt:
		return s.Cond == nil
	case *ast.RangeStmt:
		return syntax.Is[*types.Chan](r.Info.TypeOf(s.X))
	}
	return false
}

// Drains reports whether a goroutine is a literal that ranges over a channel.
func (r *Reader) Drains(spawn ast.Node) bool {
	call, _ := spawn.(*ast.CallExpr)
	if s, ok := spawn.(*ast.GoStmt); ok {
		call = s.Call
	}
	return call != nil && slices.ContainsFunc(append([]ast.Expr{call.Fun}, call.Args...), func(e ast.Expr) bool {
		lit, ok := e.(*ast.FuncLit)
		return ok && slices.ContainsFunc(lit.Body.List, func(s ast.Stmt) bool {
			loop, ok := s.(*ast.RangeStmt)
			return ok && syntax.Is[*types.Chan](r.Info.TypeOf(loop.X))
		})
	})
}

// startsGoroutines reports whether one of a block's own statements does.
func startsGoroutines(body *ast.BlockStmt) bool {
	return slices.ContainsFunc(body.List, func(s ast.Stmt) bool {
		_, isGo := s.(*ast.GoStmt)
		call, isCall := s.(*ast.ExprStmt)
		return isGo || isCall && comparator.NameOf(call.X) == "Go"
	})
}

// WaitsInRound reports whether each round of a loop waits for its goroutines.
func WaitsInRound(loop ast.Node) bool {
	started := false
	for _, s := range syntax.StatementsOf(loop) {
		var e ast.Expr
		switch s := s.(type) {
		case *ast.GoStmt:
			started = true
		case *ast.ExprStmt:
			e = s.X
		case *ast.AssignStmt:
			e = s.Rhs[0]
			if call, ok := e.(*ast.CallExpr); ok && comparator.NameOf(call.Fun) == "append" {
				e = call.Args[len(call.Args)-1]
			}
		case *ast.SelectStmt:
			if started && !slices.ContainsFunc(s.Body.List, isSendOrDefault) {
				return true
			}
		}
		if _, isReceive := e.(*ast.UnaryExpr); isReceive && started || comparator.NameOf(e) == "Wait" {
			return true
		}
	}
	return false
}

func isSendOrDefault(clause ast.Stmt) bool {
	comm := clause.(*ast.CommClause).Comm
	_, sends := comm.(*ast.SendStmt)
	return sends || comm == nil
}

// LooksForEquals reports whether a later loop over the same entries looks for
// others that are as good as the one which s has kept:
//
//	if n == most && name != winner { return errTie }
func (r *Reader) LooksForEquals(s *ast.RangeStmt) bool {
	keeps := func(test ast.Expr, op token.Token) bool {
		b, ok := test.(*ast.BinaryExpr)
		return ok && b.Op == op && (r.HasInBody(s, b.X) || r.HasInBody(s, b.Y))
	}
	return slices.ContainsFunc(r.SearchShape().Ranges, func(later *ast.RangeStmt) bool {
		check, ok := syntax.LastOf(later.Body).(*ast.IfStmt)
		if !ok || later.Pos() < s.End() || !syntax.SameExpr(later.X, s.X) {
			return false
		}
		both, ok := check.Cond.(*ast.BinaryExpr)
		return ok && both.Op == token.LAND &&
			(keeps(both.X, token.EQL) && keeps(both.Y, token.NEQ) || keeps(both.X, token.NEQ) && keeps(both.Y, token.EQL))
	})
}

// IsEnd reports whether an index names a fixed position: 0, len(s)-1, len(s)/2.
func (r *Reader) IsEnd(index ast.Expr) bool {
	b, ok := ast.Unparen(index).(*ast.BinaryExpr)
	return r.Info.Types[index].Value != nil || ok && syntax.LenOf(b.X) != nil && r.Info.Types[b.Y].Value != nil
}

// Advances reports whether a loop's header calls a method of x with no arguments: for it.Next(), or for ; it.Valid(); it.Next().
func Advances(s *ast.ForStmt, x ast.Expr) bool {
	call, ok := s.Cond.(*ast.CallExpr)
	if !ok || len(call.Args) > 0 {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && syntax.SameExpr(method.X, x)
}

// StopsAtSize returns the test by which a loop leaves once a map has shrunk enough, or nil:
//
//	if len(cache) <= limit { break }
func (r *Reader) StopsAtSize(loop ast.Node, table ast.Expr) ast.Node {
	for _, s := range syntax.StatementsOf(loop) {
		if branch, ok := s.(*ast.IfStmt); ok && syntax.LeavesLoop(branch.Body) {
			if test, ok := branch.Cond.(*ast.BinaryExpr); ok && syntax.SameExpr(table, syntax.LenOf(test.X)) && !r.IsZero(test.Y) {
				return test
			}
		}
	}
	return nil
}
