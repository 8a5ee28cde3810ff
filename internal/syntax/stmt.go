package syntax

import (
	"go/ast"
	"go/token"
)

// Stepped returns i for the post statements i++ and i += n.
func Stepped(post ast.Stmt) ast.Expr {
	switch s := post.(type) {
	case *ast.IncDecStmt:
		return s.X
	case *ast.AssignStmt:
		if s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN {
			return s.Lhs[0]
		}
	}
	return nil
}

// RangedBy returns x for a loop over x, or nil.
func RangedBy(loop ast.Node) ast.Expr {
	if s, ok := loop.(*ast.RangeStmt); ok {
		return s.X
	}
	return nil
}

// StatementsOf returns the body of a for statement, or nil.
func StatementsOf(loop ast.Node) []ast.Stmt {
	switch s := loop.(type) {
	case *ast.ForStmt:
		return s.Body.List
	case *ast.RangeStmt:
		return s.Body.List
	}
	return nil
}

// TailOf returns the index from which a list goes straight on to its last statement.
func TailOf(list []ast.Stmt) int {
	for i := len(list) - 1; i > 0; i-- {
		switch list[i-1].(type) {
		case *ast.ExprStmt, *ast.AssignStmt, *ast.RangeStmt:
		default:
			return i
		}
	}
	return 0
}

// LastOf returns the last statement of a block, or nil.
func LastOf(body *ast.BlockStmt) ast.Stmt {
	if len(body.List) == 0 {
		return nil
	}
	return body.List[len(body.List)-1]
}

func EndsInReturn(body *ast.BlockStmt) bool {
	_, returns := LastOf(body).(*ast.ReturnStmt)
	return returns
}

func LeavesLoop(body *ast.BlockStmt) bool {
	branch, ok := LastOf(body).(*ast.BranchStmt)
	return ok && (branch.Tok == token.BREAK || branch.Tok == token.CONTINUE && branch.Label != nil) || EndsInReturn(body)
}

// MayJump reports whether a block holds a break, a goto or a return.
func MayJump(block *ast.BlockStmt) bool {
	for n := range ast.Preorder(block) {
		branch, isBranch := n.(*ast.BranchStmt)
		if _, isReturn := n.(*ast.ReturnStmt); isReturn || isBranch && (branch.Tok != token.CONTINUE || branch.Label != nil) {
			return true
		}
	}
	return false
}

// CounterOf returns the variable that counts the rounds of a for statement, or nil.
func CounterOf(loop ast.Node) ast.Expr {
	switch s := loop.(type) {
	case *ast.ForStmt:
		return Stepped(s.Post)
	case *ast.RangeStmt:
		return s.Key
	}
	return nil
}

// IsCallStatement reports whether n is a call whose results are not used.
func IsCallStatement(n ast.Node) bool {
	s, ok := n.(*ast.ExprStmt)
	return ok && IsCall(s.X)
}
