package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// sameExpr reports whether two simple expressions are spelled alike.
func sameExpr(a, b ast.Expr) bool {
	b = ast.Unparen(b)
	switch a := ast.Unparen(a).(type) {
	case *ast.Ident:
		b, ok := b.(*ast.Ident)
		return ok && a.Name == b.Name
	case *ast.BasicLit:
		b, ok := b.(*ast.BasicLit)
		return ok && a.Value == b.Value
	case *ast.SelectorExpr:
		b, ok := b.(*ast.SelectorExpr)
		return ok && a.Sel.Name == b.Sel.Name && sameExpr(a.X, b.X)
	case *ast.StarExpr:
		b, ok := b.(*ast.StarExpr)
		return ok && sameExpr(a.X, b.X)
	case *ast.IndexExpr:
		b, ok := b.(*ast.IndexExpr)
		return ok && sameExpr(a.X, b.X) && sameExpr(a.Index, b.Index)
	case *ast.BinaryExpr:
		b, ok := b.(*ast.BinaryExpr)
		return ok && a.Op == b.Op && sameExpr(a.X, b.X) && sameExpr(a.Y, b.Y)
	}
	return false
}

// sameGetter reports whether two expressions make the same call of a method with no
// arguments, and select the same fields from its result: x.GetSpec().Labels.
func sameGetter(a, b ast.Expr) bool {
	switch a := ast.Unparen(a).(type) {
	case *ast.SelectorExpr:
		b, ok := ast.Unparen(b).(*ast.SelectorExpr)
		return ok && a.Sel.Name == b.Sel.Name && sameGetter(a.X, b.X)
	case *ast.CallExpr:
		b, ok := ast.Unparen(b).(*ast.CallExpr)
		_, isMethod := a.Fun.(*ast.SelectorExpr)
		return ok && isMethod && len(a.Args)+len(b.Args) == 0 && (sameExpr(a.Fun, b.Fun) || sameGetter(a.Fun, b.Fun))
	}
	return false
}

// lenOf returns x for len(x), or nil.
func lenOf(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 1 {
		if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "len" {
			return call.Args[0]
		}
	}
	return nil
}

// one is the literal 1, for sameExpr.
var one = &ast.BasicLit{Value: "1"}

// isLastIndex matches len(list)-1.
func isLastIndex(index, list ast.Expr) bool {
	b, ok := index.(*ast.BinaryExpr)
	return ok && b.Op == token.SUB && sameExpr(list, lenOf(b.X)) && sameExpr(b.Y, one)
}

// lastOf returns the last statement of a block, or nil.
func lastOf(body *ast.BlockStmt) ast.Stmt {
	if len(body.List) == 0 {
		return nil
	}
	return body.List[len(body.List)-1]
}

func endsInReturn(body *ast.BlockStmt) bool {
	_, returns := lastOf(body).(*ast.ReturnStmt)
	return returns
}

// endsInError reports whether a block ends by returning an error.
func (e *Package) endsInError(body *ast.BlockStmt) bool {
	exit, _ := lastOf(body).(*ast.ReturnStmt)
	return exit != nil && len(exit.Results) > 0 && isError(e.info.TypeOf(exit.Results[len(exit.Results)-1]))
}

// endsInPanic reports whether a block ends by calling panic.
func (f *frame) endsInPanic(body *ast.BlockStmt) bool {
	last, ok := lastOf(body).(*ast.ExprStmt)
	return ok && isBuiltin(f.info, last.X, "panic")
}

func leavesLoop(body *ast.BlockStmt) bool {
	branch, ok := lastOf(body).(*ast.BranchStmt)
	return ok && (branch.Tok == token.BREAK || branch.Tok == token.CONTINUE && branch.Label != nil) || endsInReturn(body)
}

// mayJump reports whether a block holds a break, a goto or a return.
func mayJump(block *ast.BlockStmt) bool {
	for n := range ast.Preorder(block) {
		branch, isBranch := n.(*ast.BranchStmt)
		if _, isReturn := n.(*ast.ReturnStmt); isReturn || isBranch && (branch.Tok != token.CONTINUE || branch.Label != nil) {
			return true
		}
	}
	return false
}

// isBuiltin reports whether e is a call of the built-in function with a name.
func isBuiltin(info *types.Info, e ast.Expr, name string) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && info.Uses[nameIn(call.Fun)] == types.Universe.Lookup(name)
}

// isAssigned reports whether parent is an assignment to e.
func isAssigned(e ast.Expr, parent ast.Node) bool {
	s, ok := parent.(*ast.AssignStmt)
	return ok && slices.Contains(s.Lhs, e)
}

// isPath reports whether e can be evaluated again with no effect.
func isPath(e ast.Expr) bool { return sameExpr(e, e) }

// mentions reports whether x is in root. A missing root, such as the condition of for {}, may mention anything.
func mentions(root ast.Node, x ast.Expr) (found bool) {
	if root == nil {
		return true
	}
	ast.Inspect(root, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		found = found || ok && sameExpr(e, x)
		return !found
	})
	return found
}

func (f *frame) hasInBody(s *ast.RangeStmt, x ast.Expr) bool {
	for n := range ast.Preorder(s.Body) {
		if e, ok := n.(ast.Expr); ok {
			if f.spend(1); sameExpr(e, x) {
				return true
			}
		}
	}
	return false
}

func (f *frame) intValue(e ast.Expr) (int64, bool) {
	if c := f.info.Types[e].Value; c != nil {
		return constant.Int64Val(constant.ToInt(c))
	}
	return 0, false
}

// isZero reports whether e is the constant 0, "" or false.
func (f *frame) isZero(e ast.Expr) bool {
	c := f.info.Types[e].Value
	return c != nil && slices.Contains([]string{"0", `""`, "false"}, c.String())
}

func (f *frame) isZeroOrNil(e ast.Expr) bool { return f.isZero(e) || f.info.Types[e].IsNil() }

// nameIn returns the identifier by which x may name a function, or nil.
func nameIn(x ast.Expr) *ast.Ident {
	switch x := x.(type) {
	case *ast.Ident:
		return x
	case *ast.SelectorExpr:
		return x.Sel
	case *ast.ParenExpr:
		return nameIn(x.X)
	case *ast.IndexExpr:
		return nameIn(x.X)
	case *ast.IndexListExpr:
		return nameIn(x.X)
	}
	return nil
}

func hasName(root ast.Node, names map[string]bool) (found bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		found = found || ok && names[name.Name]
		return !found
	})
	return found
}

func isCall(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok
}
