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
	return c.private == o.private && c.variable == o.variable && code.IsAlike(c.holder, o.holder)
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
		return name == "" || name == "panic" || name == "new" || name == "append" && (parent.Args[0] != e || !s.isSelfAppend(parent))
	}
	return !s.IsAssigned(e)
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
	if !ok {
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
			if call, isCall := n.(*ast.CallExpr); !more || isCall && s.isLogCall(call) && s.isDiscarded(call) {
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
	if _, isRanged := parent.(*ast.RangeStmt); isField && isRanged && code.Holds(code.Elem(t), c.holder) {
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
		return code.Reaches(t, c.holder) || c.variable != nil && code.Reaches(t, types.NewPointer(c.variable.Type()))
	}) || c.variable == nil && code.Holds(s.info.TypeOf(call), c.holder) && !s.isNew(call, nil)
}
