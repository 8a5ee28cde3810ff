package idiom

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// IsOfReceiver reports whether a source is the receiver, or one of its fields.
func (r *Reader) IsOfReceiver(src *leak.Source) bool {
	x := src.Expr
	if field, ok := x.(*ast.SelectorExpr); ok {
		x = field.X
	}
	name, _ := x.(*ast.Ident)
	v, _ := r.Info.Uses[name].(*types.Var)
	return v != nil && v.Kind() == types.RecvVar
}

// CanStand reports whether a finding from this frame may be placed at n.
func (r *Reader) CanStand(n ast.Node) bool { return r.CanStandFor(n, r.Fn) }

func (r *Reader) IsBound(e ast.Expr) bool { return r.Shape().isBound(r.Info, e) }

// A Reader recognises idioms in the syntax of one function.
type Reader struct {
	*program.Package
	Fn     *program.Function
	Charge func(work int) // is told of the nodes that are visited

	cachedShape *shape
	placed      int // the sinks whose conditions have been looked at
}

// IsParam reports whether e names a parameter of the running function.
func (r *Reader) IsParam(e ast.Expr) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	if !ok {
		return false
	}
	v, ok := r.Info.Uses[name].(*types.Var)
	return ok && v.Kind() == types.ParamVar
}

// ConstantText returns the value of a constant string, or "".
func (r *Reader) ConstantText(e ast.Expr) string {
	if text := r.Info.Types[e].Value; text != nil && text.Kind() == constant.String {
		return constant.StringVal(text)
	}
	return ""
}

func (r *Reader) HasConstant(args []ast.Expr) bool {
	return slices.ContainsFunc(args, func(arg ast.Expr) bool { return r.Info.Types[arg].Value != nil })
}

// Unconverted returns the x of T(x).
func (r *Reader) Unconverted(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 1 && r.Info.Types[call.Fun].IsType() {
		return r.Unconverted(call.Args[0])
	}
	return e
}

// EndsInPanic reports whether a block ends by calling panic.
func (r *Reader) EndsInPanic(body *ast.BlockStmt) bool {
	last, ok := syntax.LastOf(body).(*ast.ExprStmt)
	return ok && syntax.IsBuiltin(r.Info, last.X, "panic")
}

func (r *Reader) HasInBody(s *ast.RangeStmt, x ast.Expr) bool {
	for n := range ast.Preorder(s.Body) {
		if e, ok := n.(ast.Expr); ok {
			if r.Charge(1); syntax.SameExpr(e, x) {
				return true
			}
		}
	}
	return false
}

func (r *Reader) IntValue(e ast.Expr) (int64, bool) {
	if c := r.Info.Types[e].Value; c != nil {
		return constant.Int64Val(constant.ToInt(c))
	}
	return 0, false
}

// IsZero reports whether e is the constant 0, "" or false.
func (r *Reader) IsZero(e ast.Expr) bool {
	c := r.Info.Types[e].Value
	return c != nil && slices.Contains([]string{"0", `""`, "false"}, c.String())
}

func (r *Reader) IsZeroOrNil(e ast.Expr) bool { return r.IsZero(e) || r.Info.Types[e].IsNil() }
