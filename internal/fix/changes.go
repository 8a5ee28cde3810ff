package fix

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
)

// This file decides what the body of a loop may do to the map that it ranges over.

// addsEntries reports whether the loop is seen to add to its own map. Go may
// visit a new entry or skip it, so only the author knows which is meant.
func (l *mapLoop) addsEntries() bool {
	isTable := func(x ast.Expr) bool {
		v := l.objectOf(x)
		if v == nil || v != l.objectOf(l.table) {
			return false
		}
		// In the loop itself, dst.names is not src.names.
		return !contains(l.stmt, x) || types.ExprString(x) == types.ExprString(l.table)
	}
	return slices.ContainsFunc(l.assigned, func(x ast.Expr) bool {
		index, ok := ast.Unparen(x).(*ast.IndexExpr)
		return ok && isTable(index.X) && !l.isOwnKey(index.Index)
	})
}

// isOwnKey reports whether x is the key of the current round.
func (l *mapLoop) isOwnKey(x ast.Expr) bool {
	key := l.objectOf(l.key)
	if key == nil || !declares(l.stmt, key) || l.objectOf(x) != key || l.mayChangeIn(l.stmt.Body, key) {
		return false
	}
	_, isStruct := key.Type().Underlying().(*types.Struct)
	_, isArray := key.Type().Underlying().(*types.Array)
	return !isStruct && !isArray || !slices.ContainsFunc(l.assigned, func(x ast.Expr) bool {
		index, ok := x.(*ast.IndexExpr)
		return l.mentions(x, key) > 0 && (!ok || l.mentions(index.X, key) > 0)
	})
}

// mayDelete reports whether an entry may be deleted before its round comes.
func (l *mapLoop) mayDelete() bool {
	if slices.ContainsFunc(l.removals, l.mayRemoveAhead) {
		return true
	}
	table := l.objectOf(l.table)
	if l.isPrivate(table) {
		// Whatever runs, only code that names the map can delete from it.
		return l.runsUnseenCode() && slices.ContainsFunc(l.scopeOf(table), func(code ast.Node) bool {
			return holds(code, func(n ast.Node) bool {
				call, ok := n.(*ast.CallExpr)
				return ok && (l.builtin(call) == "delete" || l.builtin(call) == "clear") && l.objectOf(call.Args[0]) == table && l.mayRemoveAhead(call)
			})
		})
	}
	return l.unknown || l.yields() || slices.ContainsFunc(l.foreign, l.mayDeleteIn)
}

func (l *mapLoop) mayRemoveAhead(call *ast.CallExpr) bool {
	return l.mayBeTable(call.Args[0]) && (len(call.Args) == 1 || !l.isOwnKey(call.Args[1]))
}

// yields reports whether another goroutine can act between two rounds.
func (l *mapLoop) yields() bool {
	return slices.ContainsFunc(l.syncs, func(n ast.Node) bool {
		fn := l.staticCallee(n)
		return fn == nil || !slices.Contains([]string{"Add", "Done", "Go", "Get", "Put", "Load", "Store"}, fn.Name())
	})
}

func (l *mapLoop) runsUnseenCode() bool {
	return l.unknown || l.yields() || slices.ContainsFunc(l.foreign, foreignCall.isOpaque)
}

// mayBeTable reports whether x may be the map of the loop.
func (l *mapLoop) mayBeTable(x ast.Expr) bool {
	if !mayBeSameMap(l.info.TypeOf(x), l.mapType) {
		return false
	}
	a, b := l.objectOf(x), l.objectOf(l.table)
	return a == b || !l.isPrivate(a) && !l.isPrivate(b)
}

// mayDeleteIn reports whether a function of another package may delete from the map.
func (l *mapLoop) mayDeleteIn(c foreignCall) bool {
	if !c.isOpaque() {
		return !onlyReads(c.fn) && (c.fn.Pkg().Path() == "reflect" || slices.ContainsFunc(c.operands, func(x ast.Expr) bool {
			pointer, ok := l.underlying(x).(*types.Pointer)
			return l.mayBeTable(x) || ok && mayBeSameMap(pointer.Elem(), l.mapType)
		}))
	}
	return l.comesFromAfar() || sharesMaps(c.fn.Pkg(), l.mapType) ||
		slices.ContainsFunc(c.operands, func(x ast.Expr) bool { return leadsTo(l.info.TypeOf(x), l.mapType, true) })
}

// onlyReads reports whether a known function leaves the maps that it is given as they are.
func onlyReads(fn *types.Func) bool {
	if row := model.Func(fn); row != nil && row.Op != model.Inert {
		return true
	}
	return isLibrary(fn.Pkg()) && !slices.ContainsFunc([]string{"Del", "Clear", "SetMapIndex", "SetZero", "Unmarshal", "Decode", "Call"}, func(verb string) bool {
		return strings.HasPrefix(fn.Name(), verb)
	})
}

// comesFromAfar reports whether the map is taken from a package that may keep it too.
func (l *mapLoop) comesFromAfar() bool {
	sources := []ast.Node{l.table}
	if v := l.objectOf(l.table); isLocal(v) {
		for u := range l.usesOf(v) {
			if _, isSet := u.value(); isSet && !contains(u.parent(), l.stmt) {
				sources = append(sources, u.parent())
			}
		}
	}
	return slices.ContainsFunc(sources, func(source ast.Node) bool {
		return holds(source, func(n ast.Node) bool {
			name, _ := n.(*ast.Ident)
			switch obj := l.info.Uses[name].(type) {
			case *types.Func:
				return !isLibrary(obj.Pkg())
			case *types.Var:
				return obj.Kind() == types.PackageVar && obj.Pkg() != l.pass.Pkg
			}
			return false
		})
	})
}

// sharesMaps reports whether a package's functions or variables take or give maps of a type.
func sharesMaps(pkg *types.Package, m *types.Map) bool {
	return slices.ContainsFunc(pkg.Scope().Names(), func(name string) bool {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Var:
			return obj.Exported() && leadsTo(obj.Type(), m, false)
		case *types.Func:
			sig := obj.Signature()
			return obj.Exported() && sig.TypeParams().Len() == 0 &&
				slices.ContainsFunc(slices.Concat(slices.Collect(sig.Params().Variables()), slices.Collect(sig.Results().Variables())),
					func(v *types.Var) bool { return mayBeSameMap(v.Type(), m) })
		}
		return false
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
		_, isLiteral := value.(*ast.CompositeLit)
		return u.isZeroed() || isLiteral || value != nil && (l.builtin(value) == "make" || l.info.Types[value].IsNil() || l.calls(value, "maps.Clone", "maps.Collect"))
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

// comesAfter reports whether a use of a local variable can only run once the loop is over.
func (l *mapLoop) comesAfter(u use, v *types.Var) bool {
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

// isSteady reports whether x can be evaluated in each round, with no effect and the same result.
func (l *mapLoop) isSteady(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.ParenExpr:
		return l.isSteady(x.X)
	case *ast.StarExpr:
		return l.isSteady(x.X) && !l.mayReplace()
	case *ast.SelectorExpr:
		if l.info.Selections[x] == nil { // another package's variable
			return !l.mayReplace() && !l.isShadowed(x.X)
		}
		return l.isSteady(x.X) && !l.mayReplace()
	case *ast.Ident:
		v := l.objectOf(x)
		if v == nil || l.isShadowed(x) {
			return false
		}
		if !isLocal(v) {
			return !l.mayReplace()
		}
		return !l.mayChangeIn(l.stmt, v)
	}
	return false
}

// isShadowed reports whether the loop's key hides a name.
func (l *mapLoop) isShadowed(name ast.Expr) bool {
	return l.key != nil && types.ExprString(l.key) == types.ExprString(name)
}

// mayReplace reports whether the body may store another map in a field or a
// package's variable, or another value on the way to it.
func (l *mapLoop) mayReplace() bool {
	return l.unknown || l.yields() || slices.ContainsFunc(l.foreign, func(c foreignCall) bool {
		if c.isOpaque() {
			return l.mayDeleteIn(c)
		}
		return !onlyReads(c.fn) || c.fn.Pkg().Path() == "reflect" && strings.HasPrefix(c.fn.Name(), "Set")
	}) || slices.ContainsFunc(l.assigned, func(x ast.Expr) bool {
		if v := l.objectOf(x); isLocal(v) {
			switch v.Type().Underlying().(type) {
			case *types.Pointer, *types.Slice: // the path's own variables are checked by name
				return false
			}
		}
		return leadsTo(l.info.TypeOf(x), l.mapType, false)
	})
}
