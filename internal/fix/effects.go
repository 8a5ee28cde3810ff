package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/model"
)

// maxReached bounds the functions that are searched for a change. Past it, one is assumed.
const maxReached = 200

// reaches reports whether test holds for a node in body, or in the code of this
// package that body may run.
func (e *editor) reaches(body ast.Node, test func(ast.Node) bool) bool {
	queue := []ast.Node{body}
	enqueue := func(nodes ...ast.Node) {
		for _, n := range nodes {
			if n != nil && !slices.Contains(queue, n) {
				queue = append(queue, n)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		if i > maxReached || holds(queue[i], func(n ast.Node) bool {
			name, _ := n.(*ast.Ident)
			switch obj := e.info.Uses[name].(type) {
			case *types.Func:
				enqueue(e.bodiesOf(obj)...)
			case *types.Var:
				enqueue(e.literalsOf(obj)...)
			}
			return test(n)
		}) {
			return true
		}
	}
	return false
}

// bodiesOf returns the code in this package that a call of fn may run.
func (e *editor) bodiesOf(fn *types.Func) (bodies []ast.Node) {
	add := func(d ast.Decl) {
		if decl, ok := d.(*ast.FuncDecl); ok && decl.Body != nil && decl.Name.Name == fn.Name() {
			bodies = append(bodies, decl.Body)
		}
	}
	if recv := fn.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
		for _, file := range e.pass.Files {
			for _, decl := range file.Decls {
				add(decl)
			}
		}
	} else if fn.Pkg() == e.pass.Pkg {
		_, decl := declarationAt(e.pass, fn.Pos())
		add(decl)
	}
	return bodies
}

// assigned returns the expressions that the enclosing declaration assigns to a variable.
func (e *editor) assigned(v types.Object) []ast.Expr {
	var values []ast.Expr
	ast.Inspect(e.declaration(), func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, lhs := range n.Lhs {
				if name, ok := lhs.(*ast.Ident); ok && e.info.ObjectOf(name) == v {
					values = append(values, n.Rhs[min(i, len(n.Rhs)-1)])
				}
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				if e.info.Defs[name] == v && len(n.Values) > 0 {
					values = append(values, n.Values[min(i, len(n.Values)-1)])
				}
			}
		}
		return true
	})
	return values
}

// literalsOf returns the function literals that a local variable holds, or nil
// if it may hold anything else.
func (e *editor) literalsOf(v *types.Var) []ast.Node {
	if _, isFunc := v.Type().Underlying().(*types.Signature); !isFunc || v.Kind() != types.LocalVar {
		return nil
	}
	var literals []ast.Node
	for _, value := range e.assigned(v) {
		lit, ok := value.(*ast.FuncLit)
		if !ok {
			return nil
		}
		literals = append(literals, lit.Body)
	}
	return literals
}

// objectOf returns the variable or the field that x names, or nil.
func (e *editor) objectOf(x ast.Expr) types.Object {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return e.info.ObjectOf(x)
	case *ast.SelectorExpr:
		return e.info.Uses[x.Sel]
	case *ast.StarExpr:
		return e.objectOf(x.X)
	}
	return nil
}

// mayAssign reports whether running body may assign to a variable or a field.
func (e *editor) mayAssign(body ast.Node, obj types.Object) bool {
	if _, isVar := obj.(*types.Var); !isVar {
		return false
	}
	isObj := func(x ast.Expr) bool { return e.objectOf(x) == obj }
	return e.reaches(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(n.Lhs, isObj)
		case *ast.IncDecStmt:
			return isObj(n.X)
		case *ast.UnaryExpr:
			return n.Op == token.AND && isObj(n.X)
		}
		return false
	})
}

// isNewMap reports whether x is a local variable that only ever holds maps made for it.
func (e *editor) isNewMap(x ast.Expr) bool {
	v, ok := e.objectOf(x).(*types.Var)
	if !ok || v.Kind() != types.LocalVar {
		return false
	}
	if !(e.declaration().Pos() <= v.Pos() && v.Pos() < e.declaration().End()) { // in a callee
		other := newEditor(e.pass, x)
		return other != nil && other.isNewMap(x)
	}
	values := e.assigned(v)
	return len(values) > 0 && !slices.ContainsFunc(values, func(value ast.Expr) bool {
		_, isLiteral := value.(*ast.CompositeLit)
		call, isCall := value.(*ast.CallExpr)
		return !isLiteral && !(isCall && e.builtin(call) == "make")
	})
}

func (e *editor) builtin(call *ast.CallExpr) string {
	if b, ok := typeutil.Callee(e.info, call).(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}

// mayChangeMap reports whether running body may add to or delete from the map
// that table names. To set the entry of the loop's own key is neither.
func (e *editor) mayChangeMap(body ast.Node, table ast.Expr, key *ast.Ident) bool {
	t := e.info.TypeOf(table)
	mayBeTable := func(x ast.Expr) bool {
		other := e.info.TypeOf(x)
		if other == nil || t == nil {
			return true
		}
		if a, b := mapOf(t), mapOf(other); a != nil && b != nil && (isGeneric(a) || isGeneric(b)) {
			other = t
		}
		return types.Identical(other.Underlying(), t.Underlying()) &&
			(e.objectOf(x) == e.objectOf(table) || !e.isNewMap(x) || e.isAlias(table, x))
	}
	setsEntry := func(x ast.Expr) bool {
		index, ok := ast.Unparen(x).(*ast.IndexExpr)
		if !ok || !mayBeTable(index.X) {
			return false
		}
		return key == nil || e.objectOf(index.Index) == nil || e.objectOf(index.Index) != e.info.ObjectOf(key) || e.mayAssign(body, e.info.ObjectOf(key))
	}
	return e.reaches(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(n.Lhs, setsEntry)
		case *ast.IncDecStmt:
			return setsEntry(n.X)
		case *ast.CallExpr:
			return e.callMayChange(n, table, mayBeTable, contains(e.declaration(), n))
		}
		return false
	})
}

func isGeneric(m *types.Map) bool {
	_, key := m.Key().(*types.TypeParam)
	_, elem := m.Elem().(*types.TypeParam)
	return key || elem
}

// isAlias reports whether the local variable that x names may have been stored in table.
func (e *editor) isAlias(table, x ast.Expr) bool {
	v := e.objectOf(x)
	return holds(e.declaration(), func(n ast.Node) bool {
		isV := func(x ast.Expr) bool { return e.objectOf(x) == v && x.Pos() < table.Pos() }
		switch n := n.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(n.Rhs, isV)
		case *ast.KeyValueExpr:
			return isV(n.Value)
		}
		return false
	})
}

// callMayChange reports whether a call whose code is not searched may change a map.
func (e *editor) callMayChange(call *ast.CallExpr, table ast.Expr, mayBeTable func(ast.Expr) bool, isNear bool) bool {
	operands := call.Args
	switch callee := typeutil.Callee(e.info, call).(type) {
	case *types.Builtin:
		return (callee.Name() == "delete" || callee.Name() == "clear") && mayBeTable(call.Args[0])
	case *types.Var: // a callback can reach any map that is not the function's own
		if isNear && e.literalsOf(callee) == nil && !e.isNewMap(table) {
			return true
		}
	case *types.Func:
		if row := model.Func(callee); callee.Pkg() == e.pass.Pkg || row != nil && row.Op != model.Inert {
			return false
		}
		if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && e.info.Selections[sel] != nil {
			operands = append([]ast.Expr{sel.X}, operands...)
		}
	default:
		return false
	}
	// Another package can also get at the map through the value that it is a field of.
	owner, isField := ast.Unparen(table).(*ast.SelectorExpr)
	return slices.ContainsFunc(operands, func(x ast.Expr) bool {
		if address, ok := x.(*ast.UnaryExpr); ok {
			x = address.X
		}
		return mayBeTable(x) || isField && e.objectOf(x) != nil && e.objectOf(x) == e.objectOf(owner.X) && e.objectOf(table).Pkg() != e.pass.Pkg
	})
}
