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
	// Code that cannot be read may call back into any code of this package.
	if l.runsUnseenCode() && slices.ContainsFunc(l.files(), func(file *ast.File) bool {
		return holds(file, func(n ast.Node) bool {
			call, ok := n.(*ast.CallExpr)
			return ok && (slices.Contains([]string{"delete", "clear"}, l.builtin(call)) || l.calls(call, "maps.DeleteFunc")) && l.mayBeTable(call.Args[0])
		})
	}) {
		return true
	}
	return !l.isOwnMap(l.table) && (l.unknown || l.yields() || slices.ContainsFunc(l.foreign, l.mayDeleteIn))
}

// mayRemoveAhead reports whether a call may delete an entry but that of the
// round. If the loop is entered again, one round's key is ahead of another's.
func (l *mapLoop) mayRemoveAhead(call *ast.CallExpr) bool {
	recurs := slices.ContainsFunc(l.reached, func(code ast.Node) bool { return contains(code, l.stmt) })
	return l.mayBeTable(call.Args[0]) && (len(call.Args) == 1 || recurs || !l.isOwnKey(call.Args[1]))
}

// yields reports whether another goroutine can act on the map between two
// rounds. A lock that the round itself takes does not guard the loop's map.
func (l *mapLoop) yields() bool {
	locks := 0
	return slices.ContainsFunc(l.syncs, func(n ast.Node) bool {
		fn := l.staticCallee(n)
		if fn == nil {
			return true
		}
		switch fn.Name() {
		case "Lock", "RLock":
			locks++
		case "Unlock", "RUnlock":
			return locks == 0 || contains(l.stmt, n) && !l.isLockedBefore(n.(*ast.CallExpr))
		case "Add", "Done", "Go", "Get", "Put", "Load", "Store":
		default:
			return true
		}
		return false
	})
}

// isLockedBefore reports whether the round takes the lock that a call releases.
func (l *mapLoop) isLockedBefore(unlock *ast.CallExpr) bool {
	return slices.ContainsFunc(l.syncs, func(n ast.Node) bool {
		fn := l.staticCallee(n)
		return fn != nil && strings.HasSuffix(fn.Name(), "Lock") && contains(l.stmt, n) && n.Pos() < unlock.Pos() &&
			types.ExprString(l.operands(n.(*ast.CallExpr))[0]) == types.ExprString(l.operands(unlock)[0])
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
	return a == b && a != nil || !l.isOwnMap(x) && !l.isOwnMap(l.table)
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
	if row := model.FuncOrLogger(fn); row != nil && row.Op != model.Inert {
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

// sharesMaps reports whether the API of a package takes or gives maps of a type.
func sharesMaps(pkg *types.Package, m *types.Map) bool {
	passes := func(fn *types.Func) bool {
		sig := fn.Signature()
		operands := slices.Concat(slices.Collect(sig.Params().Variables()), slices.Collect(sig.Results().Variables()))
		return fn.Exported() && sig.TypeParams().Len() == 0 && slices.ContainsFunc(operands, func(v *types.Var) bool { return leadsTo(v.Type(), m, false) })
	}
	return slices.ContainsFunc(pkg.Scope().Names(), func(name string) bool {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Var:
			return obj.Exported() && leadsTo(obj.Type(), m, false)
		case *types.Func:
			return passes(obj)
		case *types.TypeName:
			named, ok := obj.Type().(*types.Named)
			return ok && obj.Exported() && slices.ContainsFunc(slices.Collect(named.Methods()), passes)
		}
		return false
	})
}
