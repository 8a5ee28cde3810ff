package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Bare returns x for x, &x and *x.
func Bare(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	}
	return e
}

// IsNext reports whether a is b+1 or b-1.
func IsNext(a, b ast.Expr) bool {
	step, ok := a.(*ast.BinaryExpr)
	return ok && SameExpr(step.X, b) && SameExpr(step.Y, One)
}

// IsSuccessor reports whether next is i+1, for an i that is not a literal.
func IsSuccessor(next, i ast.Expr) bool {
	sum, ok := next.(*ast.BinaryExpr)
	return ok && sum.Op == token.ADD && IsPath(i) && SameExpr(sum.X, i) && SameExpr(sum.Y, One)
}

// LiteralIn returns T{…} for itself and for &T{…}, or nil.
func LiteralIn(e ast.Expr) *ast.CompositeLit {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok {
		e = address.X
	}
	lit, _ := ast.Unparen(e).(*ast.CompositeLit)
	return lit
}

// IsStep matches n = n + 1.
func IsStep(lhs, rhs ast.Expr) bool {
	b, ok := rhs.(*ast.BinaryExpr)
	return ok && b.Op.Precedence() >= token.ADD.Precedence() && SameExpr(lhs, b.X)
}

// SameExpr reports whether two simple expressions are spelled alike.
func SameExpr(a, b ast.Expr) bool {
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
		return ok && a.Sel.Name == b.Sel.Name && SameExpr(a.X, b.X)
	case *ast.StarExpr:
		b, ok := b.(*ast.StarExpr)
		return ok && SameExpr(a.X, b.X)
	case *ast.IndexExpr:
		b, ok := b.(*ast.IndexExpr)
		return ok && SameExpr(a.X, b.X) && SameExpr(a.Index, b.Index)
	case *ast.BinaryExpr:
		b, ok := b.(*ast.BinaryExpr)
		return ok && a.Op == b.Op && SameExpr(a.X, b.X) && SameExpr(a.Y, b.Y)
	}
	return false
}

// SameGetter reports whether two expressions make the same call of a method with no
// arguments, and select the same fields from its result: x.GetSpec().Labels.
func SameGetter(a, b ast.Expr) bool {
	switch a := ast.Unparen(a).(type) {
	case *ast.SelectorExpr:
		b, ok := ast.Unparen(b).(*ast.SelectorExpr)
		return ok && a.Sel.Name == b.Sel.Name && SameGetter(a.X, b.X)
	case *ast.CallExpr:
		b, ok := ast.Unparen(b).(*ast.CallExpr)
		_, isMethod := a.Fun.(*ast.SelectorExpr)
		return ok && isMethod && len(a.Args)+len(b.Args) == 0 && (SameExpr(a.Fun, b.Fun) || SameGetter(a.Fun, b.Fun))
	}
	return false
}

// LenOf returns x for len(x), or nil.
func LenOf(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 1 {
		if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "len" {
			return call.Args[0]
		}
	}
	return nil
}

// One is the literal 1, for sameExpr.
var One = &ast.BasicLit{Value: "1"}

// IsLastIndex matches len(list)-1.
func IsLastIndex(index, list ast.Expr) bool {
	b, ok := index.(*ast.BinaryExpr)
	return ok && b.Op == token.SUB && SameExpr(list, LenOf(b.X)) && SameExpr(b.Y, One)
}

// IsBuiltin reports whether e is a call of the built-in function with a name.
func IsBuiltin(info *types.Info, e ast.Expr, name string) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && info.Uses[NameIn(call.Fun)] == types.Universe.Lookup(name)
}

// IsAssigned reports whether parent is an assignment to e.
func IsAssigned(e ast.Expr, parent ast.Node) bool {
	s, ok := parent.(*ast.AssignStmt)
	return ok && slices.Contains(s.Lhs, e)
}

// IsPath reports whether e can be evaluated again with no effect.
func IsPath(e ast.Expr) bool { return SameExpr(e, e) }

// Mentions reports whether x is in root. A missing root, such as the condition of for {}, may mention anything.
func Mentions(root ast.Node, x ast.Expr) (found bool) {
	if root == nil {
		return true
	}
	ast.Inspect(root, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		found = found || ok && SameExpr(e, x)
		return !found
	})
	return found
}

// NameIn returns the identifier by which x may name a function, or nil.
func NameIn(x ast.Expr) *ast.Ident {
	switch x := x.(type) {
	case *ast.Ident:
		return x
	case *ast.SelectorExpr:
		return x.Sel
	case *ast.ParenExpr:
		return NameIn(x.X)
	case *ast.IndexExpr:
		return NameIn(x.X)
	case *ast.IndexListExpr:
		return NameIn(x.X)
	}
	return nil
}

func HasName(root ast.Node, names map[string]bool) (found bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		found = found || ok && names[name.Name]
		return !found
	})
	return found
}

func IsCall(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok
}

// Mirrored returns the comparison that says the same of its operands in the other order.
func Mirrored(op token.Token) token.Token {
	switch op {
	case token.LSS:
		return token.GTR
	case token.GTR:
		return token.LSS
	case token.LEQ:
		return token.GEQ
	case token.GEQ:
		return token.LEQ
	}
	return op
}
