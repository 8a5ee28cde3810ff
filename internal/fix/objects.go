package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// This file answers questions about what names and calls refer to.

// lastName returns the f of f or x.f, or nil.
func lastName(x ast.Expr) *ast.Ident {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return x
	case *ast.SelectorExpr:
		return x.Sel
	}
	return nil
}

// objectOf returns the variable or the field that x names, or nil.
func (e *editor) objectOf(x ast.Expr) *types.Var {
	if v, ok := e.info.ObjectOf(lastName(x)).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

func isLocal(v *types.Var) bool {
	return v != nil && v.Kind() != types.PackageVar && v.Kind() != types.FieldVar
}

func (e *editor) underlying(x ast.Expr) types.Type {
	if t := e.info.TypeOf(x); t != nil {
		return t.Underlying()
	}
	return nil
}

// builtin returns the name of the built-in function that x calls, or "".
func (e *editor) builtin(x ast.Expr) string {
	if call, ok := ast.Unparen(x).(*ast.CallExpr); ok {
		if b, ok := typeutil.Callee(e.info, call).(*types.Builtin); ok {
			return b.Name()
		}
	}
	return ""
}

// staticCallee returns the function or the method that x calls, or nil.
func (e *editor) staticCallee(x ast.Node) *types.Func {
	if x, ok := x.(ast.Expr); ok {
		if call, ok := ast.Unparen(x).(*ast.CallExpr); ok {
			fn, _ := typeutil.Callee(e.info, call).(*types.Func)
			return fn
		}
	}
	return nil
}

// calls reports whether x calls one of the functions, given as "maps.Keys".
func (e *editor) calls(x ast.Node, names ...string) bool {
	fn := e.staticCallee(x)
	return fn != nil && slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, fn.Name()) && name == fn.FullName() })
}

// operands returns the receiver of a call, if it has one, and the arguments.
func (e *editor) operands(call *ast.CallExpr) []ast.Expr {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && e.info.Selections[sel] != nil {
		return append([]ast.Expr{sel.X}, call.Args...)
	}
	return call.Args
}

// declarationOf returns the declaration of a function of this package, or nil if it has no body.
func (e *editor) declarationOf(fn *types.Func) *ast.FuncDecl {
	if fn == nil || fn.Pkg() != e.pass.Pkg {
		return nil
	}
	_, d := declarationAt(e.pass, fn.Pos())
	if decl, ok := d.(*ast.FuncDecl); ok && decl.Body != nil && decl.Name.Pos() == fn.Pos() {
		return decl
	}
	return nil
}

// files returns the files that are built together with the one being edited.
// Leaving tests out gives a package and its test variant the same fix.
func (e *editor) files() []*ast.File {
	isTest := func(f *ast.File) bool { return strings.HasSuffix(e.pass.Fset.File(f.FileStart).Name(), "_test.go") }
	if isTest(e.file) {
		return e.pass.Files
	}
	return slices.DeleteFunc(slices.Clone(e.pass.Files), isTest)
}

// methodsNamed returns the bodies of this package's methods with a name.
func (e *editor) methodsNamed(name string) (bodies []ast.Node) {
	for _, file := range e.files() {
		for _, d := range file.Decls {
			if decl, ok := d.(*ast.FuncDecl); ok && decl.Recv != nil && decl.Body != nil && decl.Name.Name == name {
				bodies = append(bodies, decl.Body)
			}
		}
	}
	return bodies
}

// scopeOf returns the code that can name a variable or a field of this package.
func (e *editor) scopeOf(v *types.Var) (code []ast.Node) {
	if isLocal(v) {
		if _, decl := declarationAt(e.pass, v.Pos()); decl != nil {
			return []ast.Node{decl}
		}
	}
	for _, file := range e.files() {
		code = append(code, file)
	}
	return code
}

// literalsOf returns the code of the functions that a local variable holds, or
// nil if it may hold one that cannot be read.
func (e *editor) literalsOf(v *types.Var) (bodies []ast.Node) {
	if v.Kind() != types.LocalVar {
		return nil
	}
	for use := range e.usesOf(v) {
		value, isSet := use.value()
		if literal, ok := value.(*ast.FuncLit); ok {
			bodies = append(bodies, literal.Body)
		} else if fn, ok := e.info.Uses[lastName(value)].(*types.Func); ok && fn.Signature().Recv() == nil &&
			(fn.Pkg() == e.pass.Pkg || isLibrary(fn.Pkg()) && onlyReads(fn)) {
			bodies = append(bodies, value)
		} else if isSet && !use.isZeroed() || use.isAddressed() {
			return nil
		}
	}
	return bodies
}

// A use is one mention of a variable or a field, its declaration included.
type use struct {
	x     ast.Expr   // the name, with what it is selected from
	stack []ast.Node // the nodes around x, outermost first
}

func (e *editor) usesOf(v *types.Var) func(yield func(use) bool) {
	return func(yield func(use) bool) {
		more := true
		for _, code := range e.scopeOf(v) {
			ast.PreorderStack(code, nil, func(n ast.Node, stack []ast.Node) bool {
				if name, ok := n.(*ast.Ident); ok && more && name.Name == v.Name() && e.objectOf(name) == v {
					more = yield(useAt(name, stack))
				}
				return more
			})
		}
	}
}

// firstUse returns the declaration of a local variable.
func (e *editor) firstUse(v *types.Var) use {
	for u := range e.usesOf(v) {
		return u
	}
	return use{stack: []ast.Node{nil}}
}

func useAt(name *ast.Ident, stack []ast.Node) use {
	u := use{name, stack}
	for {
		sel, isSelector := u.parent().(*ast.SelectorExpr)
		if _, isParen := u.parent().(*ast.ParenExpr); !isParen && (!isSelector || sel.Sel != u.x) {
			return u
		}
		u = use{u.parent().(ast.Expr), u.stack[:len(u.stack)-1]}
	}
}

func (u use) parent() ast.Node { return u.stack[len(u.stack)-1] }

// value reports whether the use sets the variable, and returns the expression
// that it gets, if there is one for it alone.
func (u use) value() (value ast.Expr, isSet bool) {
	var values []ast.Expr
	var i, n int
	switch parent := u.parent().(type) {
	case *ast.AssignStmt:
		values, i, n = parent.Rhs, slices.Index(parent.Lhs, u.x), len(parent.Lhs)
	case *ast.ValueSpec:
		values, i, n = parent.Values, slices.IndexFunc(parent.Names, func(name *ast.Ident) bool { return name == u.x }), len(parent.Names)
	case *ast.KeyValueExpr:
		return parent.Value, parent.Key == u.x
	case *ast.RangeStmt:
		return nil, parent.X != u.x
	case *ast.IncDecStmt:
		return nil, true
	default:
		return nil, false
	}
	if i >= 0 && len(values) == n {
		return values[i], true
	}
	return nil, i >= 0
}

// isZeroed reports whether the use is a declaration with no value.
func (u use) isZeroed() bool {
	spec, ok := u.parent().(*ast.ValueSpec)
	return ok && len(spec.Values) == 0
}

func (u use) isAddressed() bool {
	address, ok := u.parent().(*ast.UnaryExpr)
	return ok && address.Op == token.AND
}

// isCapturedFrom reports whether the use is in a function literal that does not declare v.
func (u use) isCapturedFrom(v *types.Var) bool {
	return slices.ContainsFunc(u.stack, func(n ast.Node) bool {
		_, isLiteral := n.(*ast.FuncLit)
		return isLiteral && !declares(n, v)
	})
}

func declares(n ast.Node, v types.Object) bool { return n.Pos() <= v.Pos() && v.Pos() < n.End() }

// isAliased reports whether a use makes a pointer to the variable or to a part of it.
func (e *editor) isAliased(u use) bool {
	x := u.x
	for _, n := range slices.Backward(u.stack) {
		_, isPointer := e.underlying(x).(*types.Pointer)
		_, isArray := e.underlying(x).(*types.Array)
		switch n := n.(type) {
		case *ast.UnaryExpr:
			return n.Op == token.AND
		case *ast.SliceExpr:
			return n.X == x && isArray
		case *ast.IndexExpr:
			if n.X != x || !isArray {
				return false
			}
		case *ast.SelectorExpr:
			s := e.info.Selections[n]
			if s == nil || isPointer {
				return false
			}
			if method, ok := s.Obj().(*types.Func); ok {
				_, byPointer := types.Unalias(method.Signature().Recv().Type()).(*types.Pointer)
				return byPointer
			}
		case *ast.ParenExpr:
		default:
			return false
		}
		x = n.(ast.Expr)
	}
	return false
}

// mayChangeIn reports whether a local variable may get a new value while body runs.
func (e *editor) mayChangeIn(body ast.Node, v *types.Var) bool {
	inLiteral := use{stack: e.path}.isCapturedFrom(v) // which may run beside the function around it
	for u := range e.usesOf(v) {
		_, isSet := u.value()
		if isSet && u.x.Pos() != v.Pos() && (inLiteral || contains(body, u.x) || u.isCapturedFrom(v)) || e.isAliased(u) {
			return true
		}
	}
	return false
}
