package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
)

// maxMethods bounds the methods of one name that a call through an interface is taken to reach.
const maxMethods = 48

// survey finds, from syntax alone, the functions in which a leak may start or
// into which a callee may bring one. Only those can have findings. The others
// are analysed if and when a summary of them is needed.
func (e *engine) survey(functions []*function) {
	callers := map[*function][]*function{}
	methods := map[string][]*function{}
	for _, fn := range e.order {
		if fn.obj != nil && fn.obj.Signature().Recv() != nil {
			methods[fn.obj.Name()] = append(methods[fn.obj.Name()], fn)
		}
	}
	var queue []*function
	for _, fn := range functions {
		edge := func(callee *function) {
			if list := callers[callee]; len(list) == 0 || list[len(list)-1] != fn {
				callers[callee] = append(list, fn)
			}
			fn.suspect = fn.suspect || callee.suspect
		}
		refer := func(x ast.Expr, call *ast.CallExpr) {
			obj, ok := e.info.Uses[nameIn(x)].(*types.Func)
			if !ok {
				return
			}
			t := e.target(obj.Origin())
			fn.suspect = fn.suspect || e.mayBeSource(t, call)
			fn.sorts = fn.sorts || t.isSort()
			if t.local != nil {
				t.local.called = t.local.called || t.local != fn
				edge(t.local)
			} else if t.abstract {
				for _, method := range methods[obj.Name()][:min(len(methods[obj.Name()]), maxMethods)] {
					method.dynamic = true
					edge(method)
				}
			}
		}
		ast.Inspect(fn.node, func(n ast.Node) bool {
			var values []ast.Expr
			switch n := n.(type) {
			case nil, *ast.CommentGroup:
				return false
			case *ast.RangeStmt:
				fn.suspect = fn.suspect || is[*types.Map](e.info.TypeOf(n.X))
			case *ast.IfStmt:
				if e.endsInError(n.Body) {
					e.noteSoleMap(n.Cond)
				}
			case *ast.IncDecStmt:
				if field, ok := n.X.(*ast.SelectorExpr); ok {
					e.cursors[e.info.Uses[field.Sel]] = true
				}
			case *ast.GoStmt:
				fn.suspect = true
			case *ast.CallExpr:
				refer(n.Fun, n)
				values = n.Args
			case *ast.AssignStmt:
				values = n.Rhs
			case *ast.ValueSpec:
				values = n.Values
			}
			fn.size++
			for _, x := range values {
				refer(x, nil)
			}
			return true
		})
		if fn.suspect {
			queue = append(queue, fn)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, caller := range callers[queue[i]] {
			if !caller.suspect {
				caller.suspect, queue = true, append(queue, caller)
			}
		}
	}
}

// mayBeSource reports whether a call may yield a concrete mark, whatever its operands bear.
func (e *engine) mayBeSource(t *target, call *ast.CallExpr) bool {
	row := t.row
	if t.role.IsSource() {
		return true
	}
	if row == nil {
		// A callee that prints or encodes its operand finds sources in the operand's type.
		if s := t.imported; s != nil && s.concrete {
			return true
		}
		return call != nil && takesAny(t.fn.Signature()) && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			return !isScalar(e.info.TypeOf(arg))
		})
	}
	switch row.Op {
	case model.Keys, model.Values, model.Entries, model.Each, model.Spawn, model.LocalTime, model.Civil, model.Seeded, model.SortByLess:
		return true
	case model.InZone, model.Sort:
		return row.With != 0
	case model.Derive, model.Emit, model.Print, model.Consume:
		if row.Class == model.Log || row.Format == model.Raw && row.Trait == model.NoTrait {
			return false
		}
		return row.Trait != model.NoTrait || call == nil || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			t := e.info.TypeOf(arg)
			return t != nil && !isScalar(t) && (is[*types.Interface](t) && !isError(t) && !model.HasMethod(t, "Write") ||
				e.typeFacts(t, reading{format: model.FmtGo}, true).printsAddress && !model.HasMethod(t, "Write"))
		})
	}
	return false
}

// takesAny reports whether a function has a parameter that accepts any type.
func takesAny(sig *types.Signature) bool {
	for param := range sig.Params().Variables() {
		t := param.Type()
		if slice, ok := t.(*types.Slice); ok {
			t = slice.Elem()
		}
		if iface, ok := t.Underlying().(*types.Interface); ok && (iface.Empty() || model.HasMethod(t, "ProtoReflect")) {
			return true
		}
	}
	return false
}
