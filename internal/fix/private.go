package fix

import (
	"go/ast"
	"go/types"
	"slices"
)

// This file finds the maps that only code which names them can change.

// isOwnMap reports whether nothing but x refers to its map while the loop runs.
func (l *mapLoop) isOwnMap(x ast.Expr) bool { return l.isNewMap(x) || l.isPrivate(l.objectOf(x)) }

// isNewMap reports whether x makes a map, or calls a function of this package that returns one of its own making.
func (l *mapLoop) isNewMap(x ast.Expr) bool {
	if _, isLiteral := ast.Unparen(x).(*ast.CompositeLit); isLiteral || l.builtin(x) == "make" || l.info.Types[x].IsNil() || l.calls(x, "maps.Clone", "maps.Collect") {
		return true
	}
	decl := l.declarationOf(l.staticCallee(x))
	return decl != nil && decl != l.declaration() && decl.Type.Results.NumFields() == 1 && !holds(decl.Body, func(n ast.Node) bool {
		end, ok := n.(*ast.ReturnStmt)
		if !ok {
			return false
		}
		_, isLiteral := firstOf(end.Results).(*ast.CompositeLit)
		v := l.objectOf(firstOf(end.Results))
		return !isLiteral && !(isLocal(v) && l.isPrivate(v))
	})
}

// isPrivate reports whether a variable or a field only holds maps that were
// made for it, and that nothing else refers to while the loop runs.
func (l *mapLoop) isPrivate(v *types.Var) bool {
	if v == nil || v.Pkg() != l.pass.Pkg || isLocal(v) && v.Kind() != types.LocalVar || !isLocal(v) && (v.Exported() || v.Embedded()) {
		return false
	}
	if private, ok := l.private[v]; ok {
		return private
	}
	l.private[v] = false // for a function that returns its own result
	private, isDeclared := !v.IsField() || !l.isSetByPosition(v), false
	for u := range l.usesOf(v) {
		isDeclared = isDeclared || u.x.Pos() == v.Pos()
		if private = private && (l.keepsPrivate(u) || l.comesAfter(u, v)); !private {
			break
		}
	}
	l.private[v] = private && isDeclared // that of a type switch is not
	return l.private[v]
}

func (l *mapLoop) keepsPrivate(u use) bool {
	if value, isSet := u.value(); isSet {
		return u.isZeroed() || value != nil && l.isNewMap(value)
	}
	switch parent := u.parent().(type) {
	case *ast.Field, *ast.RangeStmt, *ast.BinaryExpr, *ast.IndexExpr:
		return true
	case *ast.CallExpr:
		fn := l.staticCallee(parent)
		if fn == nil {
			return slices.Contains([]string{"len", "delete", "clear"}, l.builtin(parent))
		}
		return isLibrary(fn.Pkg()) && onlyReads(fn) && slices.Contains([]string{"maps", "fmt", "log", "encoding/json"}, fn.Pkg().Path())
	}
	return false
}

// comesAfter reports whether a use of a local variable can only run once the loop is over, or ends the variable's function.
func (l *mapLoop) comesAfter(u use, v *types.Var) bool {
	if _, returns := u.parent().(*ast.ReturnStmt); returns && isLocal(v) && !declares(l.declaration(), v) {
		return !u.isCapturedFrom(v)
	}
	if !isLocal(v) || !declares(l.declaration(), v) || u.x.Pos() < l.stmt.End() || l.hasGoto() {
		return false
	}
	return !slices.ContainsFunc(l.path[1:], func(n ast.Node) bool {
		_, isLiteral := n.(*ast.FuncLit)
		return isLiteral && !declares(n, v) || isLoop(n) && contains(n, u.x) && !declares(loopBody(n), v)
	})
}

// isSetByPosition reports whether a struct literal with no field names sets a field.
func (l *mapLoop) isSetByPosition(field *types.Var) bool {
	return slices.ContainsFunc(l.scopeOf(field), func(code ast.Node) bool {
		return holds(code, func(n ast.Node) bool {
			literal, ok := n.(*ast.CompositeLit)
			if !ok || len(literal.Elts) == 0 {
				return false
			}
			t := l.underlying(literal)
			if pointer, ok := t.(*types.Pointer); ok { // an element of []*T
				t = pointer.Elem().Underlying()
			}
			_, isKeyed := literal.Elts[0].(*ast.KeyValueExpr)
			s, isStruct := t.(*types.Struct)
			return !isKeyed && isStruct && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return f.Origin() == field })
		})
	})
}
