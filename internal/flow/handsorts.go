package flow

import (
	"go/ast"
	"go/types"
	"strings"
)

// This file guesses, from syntax and names, where code sorts by means of its own.

// rearranged returns s for s[i], s[j] = s[j], s[i] and for s[j+1] = s[j].
func rearranged(s *ast.AssignStmt) ast.Expr {
	to, ok1 := s.Lhs[0].(*ast.IndexExpr)
	from, ok2 := s.Rhs[0].(*ast.IndexExpr)
	if !ok1 {
		return nil
	}
	isNext := func(a, b ast.Expr) bool {
		step, ok := a.(*ast.BinaryExpr)
		return ok && sameExpr(step.X, b) && sameExpr(step.Y, one)
	}
	swaps := len(s.Lhs) == 2 && len(s.Rhs) == 2 && sameExpr(s.Lhs[0], s.Rhs[1]) && sameExpr(s.Lhs[1], s.Rhs[0])
	shifts := len(s.Lhs) == 1 && ok2 && sameExpr(to.X, from.X) && (isNext(to.Index, from.Index) || isNext(from.Index, to.Index))
	if swaps || shifts {
		return to.X
	}
	return nil
}

// sortByHand cures a slice whose elements are moved about, and keeps it cured
// when the running loop's parent puts back the one that it has taken out.
func (f *frame) sortByHand(list operand) {
	f.mayHaveSorted(list.v, list.typ)
	if n := len(f.loops); n > 1 {
		f.loops[n-2].sorts = list
	}
}

// isNamedSort reports whether the function looks like a sort in place. If it
// stores into slices itself, it is taken to be a radix sort or the like.
func (f *frame) isNamedSort() bool {
	return f.fn.obj != nil && f.fn.obj.Signature().Results().Len() == 0 && saysSort(f.fn.obj.Name())
}

func (f *frame) sortParams() {
	for i, t := range operandTypes(f.fn.obj.Signature()) {
		if is[*types.Slice](t) {
			f.mayHaveSorted(f.params[i].initial(), t)
		}
	}
}

// sortsOnRequest reports whether a flag that is a parameter chooses between a
// sorted way and another. Callers are taken to know what they ask for.
func (f *frame) sortsOnRequest(s *ast.IfStmt) (found bool) {
	flag := s.Cond
	if not, ok := flag.(*ast.UnaryExpr); ok {
		flag = not.X
	}
	if !f.isParam(flag) {
		return false
	}
	ast.Inspect(s, func(n ast.Node) bool {
		f.spend(1)
		name, ok := n.(*ast.Ident)
		found = found || ok && saysSort(name.Name)
		return !found
	})
	return found
}

func saysSort(name string) bool { return strings.Contains(strings.ToLower(name), "sort") }
