package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// noteSoleMap records the variable or the field that is allowed only one entry by a test that fails the function:
//
//	if len(c.Backends) > 1 && c.Default == "" { return errors.New("…") }
func (e *engine) noteSoleMap(cond ast.Expr) {
	switch test, ok := cond.(*ast.BinaryExpr); {
	case !ok || test.Op == token.EQL:
	case test.Op == token.LAND || test.Op == token.LOR:
		e.noteSoleMap(test.X)
		e.noteSoleMap(test.Y)
	case idiom.TestsForOne(test) != nil:
		e.SoleMaps[e.Info.Uses[idiom.TestsForOne(test)]] = true
	}
}

// noteStore records an assignment to a package-level variable, or to one of its elements.
func (e *engine) noteStore(lhs ast.Expr) {
	if index, ok := lhs.(*ast.IndexExpr); ok {
		lhs = index.X
	}
	if name, ok := lhs.(*ast.Ident); ok {
		if v, ok := e.Info.Uses[name].(*types.Var); ok && v.Kind() == types.PackageVar {
			e.StoredInto[v] = true
		}
	}
}

// maxMethods bounds the methods of one name that a call through an interface is taken to reach.
const maxMethods = 48

// survey finds, from syntax alone, the functions in which a leak may start or
// into which a callee may bring one. Only those can have findings. The others
// are analysed if and when a summary of them is needed.
func (e *engine) survey(functions []*program.Function) {
	callers := map[*program.Function][]*program.Function{}
	methods := map[string][]*program.Function{}
	for _, fn := range e.Order {
		if fn.Obj != nil && fn.Obj.Signature().Recv() != nil {
			methods[fn.Obj.Name()] = append(methods[fn.Obj.Name()], fn)
		}
	}
	var queue []*program.Function
	dynamic := map[string][]*program.Function{} // the callers of each method or field whose target is not known
	for _, fn := range functions {
		if fn.Skipped {
			continue
		}
		edge := func(callee *program.Function) {
			if list := callers[callee]; len(list) == 0 || list[len(list)-1] != fn {
				callers[callee] = append(list, fn)
			}
			fn.Suspect = fn.Suspect || callee.Suspect
		}
		refer := func(x ast.Expr, call *ast.CallExpr) {
			obj, ok := e.Info.Uses[syntax.NameIn(x)].(*types.Func)
			if !ok {
				return
			}
			t := e.Target(obj.Origin())
			fn.Suspect = fn.Suspect || e.mayBeSource(t, call)
			fn.Sorts = fn.Sorts || t.IsSort()
			if t.Local != nil {
				t.Local.Called = t.Local.Called || t.Local != fn
				edge(t.Local)
			} else if t.Abstract {
				for _, method := range methods[obj.Name()][:min(len(methods[obj.Name()]), maxMethods)] {
					method.Dynamic = true
					edge(method)
				}
			}
		}
		ast.Inspect(fn.Node, func(n ast.Node) bool {
			var values []ast.Expr
			switch n := n.(type) {
			case nil, *ast.CommentGroup:
				return false
			case *ast.RangeStmt:
				fn.Suspect = fn.Suspect || syntax.Is[*types.Map](e.Info.TypeOf(n.X))
			case *ast.IfStmt:
				if e.EndsInError(n.Body) {
					e.noteSoleMap(n.Cond)
				}
			case *ast.IncDecStmt:
				if field, ok := n.X.(*ast.SelectorExpr); ok {
					e.Cursors[e.Info.Uses[field.Sel]] = true
				}
			case *ast.GoStmt:
				fn.Suspect = true
			case *ast.CallExpr:
				refer(n.Fun, n)
				values = n.Args
				if field, ok := n.Fun.(*ast.SelectorExpr); ok && len(dynamic[field.Sel.Name]) < maxMethods && e.isDynamic(field) {
					dynamic[field.Sel.Name] = append(dynamic[field.Sel.Name], fn)
				}
			case *ast.CompositeLit:
				e.surveyLiteral(n, fn.Test)
			case *ast.AssignStmt:
				values = n.Rhs
				e.noteStore(n.Lhs[0])
				if field, ok := n.Lhs[0].(*ast.SelectorExpr); ok && len(n.Lhs) == 1 && !fn.Test {
					e.Wire(e.Info.Uses[field.Sel], n.Rhs[0])
				}
			case *ast.ValueSpec:
				values = n.Values
			}
			fn.Size++
			for _, x := range values {
				refer(x, nil)
			}
			return true
		})
		if fn.Suspect {
			queue = append(queue, fn)
		}
	}
	for name, callee := range e.wiredCallees(dynamic) {
		for _, caller := range dynamic[name] {
			if callee.Local != nil {
				callers[callee.Local] = append(callers[callee.Local], caller)
			} else if !caller.Suspect && e.mayBeSource(callee, nil) {
				caller.Suspect, queue = true, append(queue, caller)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, caller := range callers[queue[i]] {
			if !caller.Suspect {
				caller.Suspect, queue = true, append(queue, caller)
			}
		}
	}
}

// isDynamic reports whether x.name is a field, or a method of an interface.
func (e *engine) isDynamic(x *ast.SelectorExpr) bool {
	switch obj := e.Info.Uses[x.Sel].(type) {
	case *types.Var:
		return obj.IsField()
	case *types.Func:
		return e.Target(obj.Origin()).Abstract
	}
	return false
}

// surveyLiteral notes what a literal stores in the fields of a struct, or hands to templates.
func (e *engine) surveyLiteral(lit *ast.CompositeLit, inTest bool) {
	t := e.Info.TypeOf(lit)
	s, isStruct := syntax.Core(t).(*types.Struct)
	if inTest || !isStruct && !model.IsNamed(t, "text/template", "FuncMap") {
		return
	}
	for i, value := range lit.Elts {
		pair, isKeyed := value.(*ast.KeyValueExpr)
		switch {
		case isStruct && isKeyed:
			e.Wire(e.Info.Uses[syntax.NameIn(pair.Key)], pair.Value)
		case isStruct && i < s.NumFields():
			e.Wire(s.Field(i), value)
		case isKeyed:
			e.TemplateFuncs[pair.Value] = true
			if fn, ok := e.Info.Uses[syntax.NameIn(pair.Value)].(*types.Func); ok && e.Functions[fn.Origin()] != nil {
				e.TemplateFuncs[e.Functions[fn.Origin()].Node] = true
			}
		}
	}
}

// wiredCallees yields what a call through a field may reach, by the name that is called.
func (e *engine) wiredCallees(called map[string][]*program.Function) iter.Seq2[string, *program.Target] {
	return func(yield func(string, *program.Target) bool) {
		for _, field := range slices.SortedFunc(maps.Keys(e.Wired), func(a, b *types.Var) int { return cmp.Or(cmp.Compare(a.Pos(), b.Pos()), cmp.Compare(a.Id(), b.Id())) }) {
			for _, fn := range e.Wired[field].Funcs {
				if !yield(field.Name(), e.Target(fn.Origin())) {
					return
				}
			}
			for _, t := range e.Wired[field].Types {
				for method := range field.Type().Underlying().(*types.Interface).Methods() {
					if fn := model.Method(t, method.Name()); fn != nil && called[fn.Name()] != nil && !yield(fn.Name(), e.Target(fn.Origin())) {
						return
					}
				}
			}
		}
	}
}

// mayBeSource reports whether a call may yield a concrete mark, whatever its operands bear.
func (e *engine) mayBeSource(t *program.Target, call *ast.CallExpr) bool {
	row := t.Row
	if t.Role.IsSource() {
		return true
	}
	if row == nil {
		// A callee that prints or encodes its operand finds sources in the operand's type.
		if s := t.Imported; s != nil && s.Concrete {
			return true
		}
		return call != nil && syntax.TakesAny(t.Fn.Signature()) && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			return !syntax.IsScalar(e.Info.TypeOf(arg))
		})
	}
	switch row.Op {
	case model.Keys, model.Values, model.Entries, model.Each, model.Spawn, model.LocalTime, model.Civil, model.Seeded, model.SortByLess:
		return true
	case model.Shuffle:
		return true
	case model.Now:
		return e.Tracing
	case model.InZone, model.Sort:
		return row.With != 0
	case model.Derive, model.Emit, model.Print, model.Consume:
		if row.Class == model.Log || row.Format == model.Raw && row.Trait == model.NoTrait {
			return false
		}
		return row.Trait != model.NoTrait || call == nil || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			t := e.Info.TypeOf(arg)
			return t != nil && !syntax.IsScalar(t) && (syntax.Is[*types.Interface](t) && !syntax.IsError(t) && !model.HasMethod(t, "Write") ||
				e.TypeFacts(t, heap.Reading{Format: model.FmtGo}, true).PrintsAddress && !model.HasMethod(t, "Write"))
		})
	}
	return false
}
