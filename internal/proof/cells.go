package proof

import (
	"go/ast"
	"go/types"
	"iter"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file says which code may read some memory (R2). What only one local variable
// leads to is told by that variable. Anything else may have aliases, and is told by its type.

// A cell is the memory that a store changes.
type cell struct {
	private  *types.Var // the only way to it, or nil
	variable *types.Var // a variable or a field; nil for the elements of a container, or what a pointer points to
	holder   types.Type // the struct that has the field, the container, or the type of the variable
}

func (c cell) is(o cell) bool {
	return c.private == o.private && (c.variable == o.variable || c.isField(o.variable)) && code.MayShare(c.holder, o.holder)
}

// isField reports whether the cell is a field with the name of v. A pointer can be converted to another struct with the same fields.
func (c cell) isField(v *types.Var) bool {
	return c.variable != nil && v != nil && c.variable.IsField() && v.IsField() && c.variable.Name() == v.Name()
}

// content returns the type of the memory that a pointer or a slice may lead into, or nil for a map.
func (c cell) content() types.Type {
	switch {
	case c.variable != nil:
		return c.variable.Type()
	case syntax.Is[*types.Map](c.holder):
		return nil
	case syntax.Is[*types.Slice](c.holder):
		return types.NewArray(code.Elem(c.holder), 1)
	}
	return c.holder
}

// cellOf returns the memory that a store changes, as it is seen while a node runs.
func (s *scan) cellOf(c change, during ast.Node) (result cell) {
	target := ast.Unparen(c.target)
	switch result.holder = s.info.TypeOf(target); e := target.(type) {
	case *ast.SelectorExpr:
		if selection := s.info.Selections[e]; selection != nil && !c.through {
			result.variable, result.holder = s.Field(e), ownerOf(selection)
		}
	case *ast.IndexExpr:
		if !c.through {
			result.holder = s.info.TypeOf(e.X)
		}
	}
	if v := s.Var(target); v != nil && !c.through {
		result.variable = v
	}
	if c.through && syntax.Is[*types.Pointer](result.holder) {
		result.holder = code.Elem(result.holder)
	}
	if root, hops := s.reachOf(c); hops < 2 && s.isPrivate(root, hops, during) {
		result.private = root
	}
	return result
}

// ownerOf returns the struct that declares a selected field.
func ownerOf(selection *types.Selection) types.Type {
	t := selection.Recv()
	for i, index := range selection.Index() {
		if syntax.Is[*types.Pointer](t) {
			t = code.Elem(t)
		}
		if record, ok := syntax.Core(t).(*types.Struct); ok && i < len(selection.Index())-1 {
			t = record.Field(index).Type()
		}
	}
	return t
}

// isPrivate reports whether nothing but a local variable leads to it, or with one hop to the object that it holds, up to the end of a node.
func (s *scan) isPrivate(v *types.Var, hops int, during ast.Node) bool {
	if !code.IsIn(v, s.Node) || hops == 1 && !s.isFresh(v) {
		return false
	}
	horizon := s.Horizon(v, during)
	return !slices.ContainsFunc(s.Mentions(v), func(name *ast.Ident) bool {
		literal := s.Func(name)
		isCaptured := !code.IsIn(v, literal) && !code.Contains(literal, during) && !code.Contains(during, literal)
		return name.Pos() < horizon && (isCaptured || s.letsOut(name, hops))
	})
}

// letsOut reports whether a use of a variable makes an alias of it or, with one hop, of the object that it holds.
func (s *scan) letsOut(name *ast.Ident, hops int) bool {
	e, parent := s.Up(name)
	if s.isLentToLibrary(e, parent) {
		return false
	} else if s.IsAddressed(name) {
		return true
	} else if hops == 0 {
		return false
	}
	switch parent := parent.(type) {
	case *ast.IndexExpr:
		return parent.X != e || s.IsAddressed(parent)
	case *ast.SelectorExpr:
		return s.Field(parent) == nil || s.IsAddressed(parent)
	case *ast.RangeStmt, *ast.ReturnStmt, *ast.BinaryExpr:
		return false
	case *ast.CallExpr:
		name := s.Builtin(parent)
		return name == "" || s.runsLater(parent) || name == "panic" || name == "new" || name == "append" && (parent.Args[0] != e || !s.isSelfAppend(parent))
	}
	return !s.IsAssigned(e)
}

// runsLater reports whether a call is that of a defer or go statement, which keeps its operands until then.
func (s *scan) runsLater(call *ast.CallExpr) bool {
	switch s.Parent(call).(type) {
	case *ast.DeferStmt, *ast.GoStmt:
		return true
	}
	return false
}

// isLentToLibrary reports whether e, or its address, goes to a call that keeps no hold of it.
func (s *scan) isLentToLibrary(e ast.Expr, parent ast.Node) bool {
	switch outer := parent.(type) {
	case *ast.UnaryExpr:
		_, parent = s.Up(outer)
	case *ast.SelectorExpr:
		if call, ok := s.Parent(outer).(*ast.CallExpr); ok && call.Fun == outer && s.Field(outer) == nil {
			parent = call
		}
	}
	call, ok := parent.(*ast.CallExpr)
	if !ok || s.runsLater(call) {
		return false
	}
	c, _ := s.siteOf(call)
	sum := s.summaryOf(c.fn)
	if sum == nil || sum.Unknown || sum.conduct == nil && sum.Combines == 0 {
		return false
	}
	canKeep := sum.Writes != 0 && sum.Writes.First() != c.positionOf(e) && c.positionOf(e) >= 0 && !syntax.IsScalar(s.info.TypeOf(e))
	return !canKeep && (s.isDiscarded(call) || !isShared(s.info.TypeOf(call)) || sum.Fresh && model.IsText(s.info.TypeOf(call)))
}

// readsOf yields the expressions in some code that may read a cell, and the calls that may. It leaves out what skip holds.
func (s *scan) readsOf(c cell, root ast.Node, skip map[ast.Node]bool) iter.Seq[ast.Expr] {
	return func(yield func(ast.Expr) bool) {
		more := true
		ast.Inspect(root, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if call, isCall := n.(*ast.CallExpr); !more || isCall && s.isLogCall(call) && s.isDiscarded(call) && s.isQuiet(call) {
				return false
			}
			if ok && !skip[n] && s.mayRead(e, c, skip) {
				more = yield(e)
				return false
			}
			return true
		})
	}
}

func (s *scan) mayRead(e ast.Expr, c cell, skip map[ast.Node]bool) bool {
	if !s.info.Types[e].IsValue() && s.Var(e) == nil {
		return false
	}
	outer, parent := s.Up(e)
	selector, _ := parent.(*ast.SelectorExpr)
	if outer != e || selector != nil && selector.Sel == e {
		return false
	}
	if name, ok := e.(*ast.Ident); ok && (s.info.Defs[name] != nil || s.Var(e) != nil && s.Var(e).IsField()) {
		return false
	}
	if root, _ := s.Path(e); c.private != nil && root != c.private {
		return false
	}
	if c.variable != nil && (s.Var(e) == c.variable || s.Field(e) == c.variable) {
		return true
	}
	t := s.info.TypeOf(e)
	isField := c.variable != nil && c.variable.IsField()
	if c.private == nil && s.mayBeAlias(e, c) {
		return true
	}
	if selector != nil && s.Field(selector) != nil && (isField || !code.IsAlike(t, c.holder) && !code.IsAlike(code.Elem(t), c.holder)) {
		return false // only the field is read
	}
	if c.private != nil {
		return s.Var(e) == c.private || code.Holds(t, c.holder)
	}
	switch e := e.(type) {
	case *ast.StarExpr:
		if c.variable != nil && code.Holds(t, c.variable.Type()) {
			return true
		}
	case *ast.CallExpr:
		return s.callMayRead(e, c, skip)
	case *ast.CompositeLit, *ast.BinaryExpr, *ast.BasicLit:
		return false
	}
	if isField && s.copiesElements(e, parent) && code.Holds(code.Elem(t), c.holder) {
		return true
	}
	if c.variable != nil && !isField {
		return false
	}
	// The memory of a local variable or a new object is nobody else's.
	root, hops := s.Path(e)
	if code.IsIn(root, s.Node) && hops == 0 && (syntax.Is[*types.Struct](c.holder) && s.isPrivate(root, 0, e) || s.Var(e) != nil && isShared(t) && s.isPrivate(root, 1, e)) {
		return false
	}
	return code.Holds(t, c.holder) || selector != nil && code.IsAlike(code.Elem(t), c.holder)
}

// copiesElements reports whether the node around a list reads each of its elements whole.
func (s *scan) copiesElements(list ast.Expr, parent ast.Node) bool {
	call, _ := parent.(*ast.CallExpr)
	_, isRanged := parent.(*ast.RangeStmt)
	name := s.Builtin(parent)
	return isRanged || name == "copy" || name == "append" && (call.Args[0] != list || !s.isSelfAppend(call))
}

// mayBeAlias reports whether an expression may name a part of a cell's memory by another type: by a pointer
// into it, a slice of an array or the array of a slice, or a field of a struct that is embedded or converted.
func (s *scan) mayBeAlias(e ast.Expr, c cell) bool {
	t := s.info.TypeOf(e)
	root, hops := s.Path(e)
	if code.IsIn(root, s.Node) && (s.Var(e) != nil && isShared(t) && !syntax.Is[*types.Struct](t) && s.isPrivate(root, 1, e) || hops == 0 && !isShared(t) && s.isPrivate(root, 0, e)) {
		return false
	}
	if field, ok := e.(*ast.SelectorExpr); ok && s.Field(field) != nil {
		owner := ownerOf(s.info.Selections[field])
		if c.isField(s.Field(field)) && code.IsAlike(owner, c.holder) || len(s.info.Selections[field].Index()) > 1 && code.Holds(c.content(), owner) {
			return true
		}
	}
	if c.variable == nil && syntax.Is[*types.Slice](c.holder) && syntax.Is[*types.Array](t) {
		return code.MayShare(code.Elem(t), code.Elem(c.holder))
	}
	return !syntax.IsCall(e) && !code.MayShare(t, c.holder) && !code.MayShare(code.Elem(t), c.holder) && code.MayPointInto(t, c.content())
}

// callMayRead reports whether a call may read a cell that is not private.
func (s *scan) callMayRead(call *ast.CallExpr, c cell, skip map[ast.Node]bool) bool {
	callee, _ := s.siteOf(call)
	if callee.sig == nil {
		return code.Holds(s.info.TypeOf(call), c.holder) && c.variable == nil && !s.isNew(call, nil) && s.Builtin(call) != "append"
	}
	for ch := range s.changes(call) {
		if ch.at == call && (ch.kind == readsUnseen || ch.kind == callsHanded || ch.kind == anything) {
			return true
		}
	}
	return slices.ContainsFunc(callee.operands, func(o operand) bool {
		if _, isLiteral := ast.Unparen(o.e).(*ast.FuncLit); isLiteral || skip[ast.Unparen(o.e)] {
			return false
		}
		t := o.t
		if o.isSpread {
			t = types.NewSlice(t)
		}
		return code.Reaches(t, c.holder, c.content())
	}) || c.variable == nil && code.Holds(s.info.TypeOf(call), c.holder) && !s.isNew(call, nil)
}
