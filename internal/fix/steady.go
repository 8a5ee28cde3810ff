package fix

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
)

// A range evaluates its operand once. This file decides whether a fix may evaluate it in each round.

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
	return l.runsUnseenCode() || slices.ContainsFunc(l.foreign, l.mayStoreIn) || slices.ContainsFunc(l.assigned, func(x ast.Expr) bool {
		_, isPointer := l.underlying(x).(*types.Pointer) // the variables on the way are checked by name
		return !(isPointer && isLocal(l.objectOf(x))) && leadsTo(l.info.TypeOf(x), l.mapType, false)
	})
}

// mayStoreIn reports whether a known function may overwrite a value that holds such a map.
func (l *mapLoop) mayStoreIn(c foreignCall) bool {
	if !onlyReads(c.fn) || c.fn.Pkg().Path() == "reflect" && strings.HasPrefix(c.fn.Name(), "Set") {
		return true
	}
	if row := model.FuncOrLogger(c.fn); row != nil && (row.Op == model.Emit || row.Op == model.Print || row.Op == model.Consume) {
		return false
	}
	return slices.ContainsFunc(c.operands, func(x ast.Expr) bool {
		_, isSlice := l.underlying(x).(*types.Slice)
		return isSlice && leadsTo(l.info.TypeOf(x), l.mapType, false)
	})
}
