package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// call interprets a call, a conversion or a builtin, and reports whether it never returns.
func (f *frame) call(e *ast.CallExpr) (results []*heap.Value, exits bool) {
	c, operands, ok := f.prepare(e)
	if ok {
		return f.invoke(c, operands, e)
	}
	tv := f.Info.Types[e.Fun]
	switch {
	case tv.IsType() && len(e.Args) == 1:
		return []*heap.Value{f.convert(f.operand(e.Args[0]), tv.Type, e)}, false
	case tv.IsBuiltin():
		v, exits := f.builtin(e)
		return []*heap.Value{v}, exits
	}
	return nil, false
}

func (f *frame) convert(x heap.Operand, to types.Type, at ast.Node) *heap.Value {
	switch {
	case types.IsInterface(to):
		return f.box(x.V, x.Typ, to)
	case syntax.IsScalar(to) && !syntax.IsScalar(x.Typ):
		return f.coerce(x.V, to, at)
	case x.V.IsEmpty():
		return f.Zero(to)
	}
	return x.V.WithType(nil)
}

// prepare evaluates the function and the operands of a call, receiver first.
func (f *frame) prepare(e *ast.CallExpr) (c order.Callee, operands []heap.Operand, ok bool) {
	tv := f.Info.Types[e.Fun]
	c.Sig, ok = syntax.Core(tv.Type).(*types.Signature)
	if !ok || tv.IsType() || tv.IsBuiltin() {
		return c, nil, false
	}
	c.Spread = e.Ellipsis.IsValid()
	operands = make([]heap.Operand, 0, len(e.Args)+1)

	fun := ast.Unparen(e.Fun)
	switch instance := fun.(type) {
	case *ast.IndexListExpr:
		fun = instance.X
	case *ast.IndexExpr:
		if syntax.Is[*types.Signature](f.Info.TypeOf(instance.X)) {
			fun = instance.X
		}
	}
	switch fun := fun.(type) {
	case *ast.Ident:
		c.Fn, _ = f.Info.Uses[fun].(*types.Func)
	case *ast.SelectorExpr:
		if sel := f.Info.Selections[fun]; sel == nil {
			c.Fn, _ = f.Info.Uses[fun.Sel].(*types.Func)
		} else if sel.Kind() == types.MethodVal {
			c.Fn = sel.Obj().(*types.Func)
			operands = append(operands, f.receiver(fun, sel))
		}
	}
	params := c.Sig.Params()
	if c.Fn == nil {
		c.V = f.Eval(fun)
	} else {
		c.Fn = c.Fn.Origin()
		params = c.Fn.Signature().Params() // a type parameter is boxed like an interface
	}

	paramType := func(i int) types.Type {
		if last := params.Len() - 1; c.Sig.Variadic() && i >= last && !c.Spread {
			return heap.TypeAt(params.At(last).Type(), heap.StepElem)
		} else if i <= last {
			return params.At(i).Type()
		}
		return nil
	}
	if len(e.Args) == 1 {
		if tuple, ok := f.Info.TypeOf(e.Args[0]).(*types.Tuple); ok { // f(g())
			for i, v := range f.evalList(e.Args, tuple.Len(), paramType) {
				operands = append(operands, heap.Operand{V: v, Typ: tuple.At(i).Type()})
			}
			return c, operands, true
		}
	}
	for i, arg := range e.Args {
		o := f.operand(arg)
		o.V = f.box(o.V, o.Typ, paramType(i))
		operands = append(operands, o)
	}
	return c, operands, true
}

// invoke interprets a call whose operands are known.
func (f *frame) invoke(c order.Callee, operands []heap.Operand, at ast.Node) (results []*heap.Value, exits bool) {
	f.Spend(2)
	if c.Fn == nil {
		results, exits = f.callValue(c, operands, at)
	} else {
		results, exits = f.callFunc(c, operands, at)
	}
	out := results
	if n := c.Sig.Results().Len(); len(results) != n {
		out = make([]*heap.Value, n)
		copy(out, results)
	}
	for i, v := range out {
		if v == nil {
			v = heap.Stable
		}
		t := c.Sig.Results().At(i).Type()
		if out[i] = f.coerce(v, t, at); syntax.Is[*types.Slice](t) && f.Mem != nil && f.IsOfSmall(operands) {
			f.Cure(out[i], leak.Doubt{Reason: guess.CheckedForOne, At: at})
		}
		if f.Tracing {
			f.traceResult(out[i], at)
		}
	}
	return out, exits
}

func (f *frame) CallMethod(fn *types.Func, operands []heap.Operand, at ast.Node) []*heap.Value {
	results, _ := f.invoke(order.Callee{Fn: fn, Sig: fn.Signature()}, operands, at)
	return results
}

// coerce gives a result the form that values of its type have.
func (f *frame) coerce(v *heap.Value, t types.Type, at ast.Node) *heap.Value {
	switch v = narrowedTo(v, t); {
	case syntax.IsError(t):
		return heap.Stable
	case v.IsEmpty():
		return f.Zero(t)
	case model.HasInfo(t, types.IsBoolean):
		return heap.Scalar(f.Dependence(v))
	case !syntax.IsScalar(t):
		if len(v.From)+len(v.Refs) == 0 {
			return heap.Join(f.Blank(), v).WithType(v.Typ)
		}
	case len(v.Refs)+len(v.Fields) > 0 || v.Marks.Any((*heap.Mark).IsOrder):
		return heap.Scalar(f.Flatten(v, nil, heap.RawReading, at))
	}
	return v
}

func (f *frame) callFunc(c order.Callee, operands []heap.Operand, at ast.Node) ([]*heap.Value, bool) {
	target := f.Target(c.Fn)
	if len(operands) > 0 && (f.HasCuts || len(f.Loops) > 0) && operands[0].V.Marks.Any(func(m *heap.Mark) bool { return m.Tie != nil }) {
		operands = slices.Clone(operands)
		operands[0].V = order.WithoutSortKey(operands[0].V, c.Fn.Name())
	}
	if len(target.Role) > 0 {
		return f.callDeclared(target.Role, c, operands, at)
	}
	return f.dispatch(c, target, operands, at)
}

func (f *frame) dispatch(c order.Callee, target *program.Target, operands []heap.Operand, at ast.Node) ([]*heap.Value, bool) {
	row := target.Row
	if target.HashRow != nil && len(operands) > 0 &&
		(f.WriterTrait(operands[0].Typ) == model.Hasher || operands[0].V.Marks.Trait(model.Hasher) != 0) {
		row = target.HashRow
	}
	if row != nil {
		return f.library(&libraryCall{row, c, target.Name, operands, at}), row.Exits
	}
	if target.Abstract && len(operands) > 0 {
		recv := operands[0].V
		if t := recv.DynamicType(); t != nil && (syntax.IsScalar(t) || !slices.ContainsFunc(recv.From, (*heap.Loc).IsInput) || len(recv.From) == 1) {
			if results, exits, ok := f.callAs(t, c, operands, at); ok {
				return results, exits
			}
		}
		if results, ok := f.callWired(c, operands, at); ok {
			return results, false
		}
		return f.callAbstract(c, operands, at), false
	}
	if f.HasHadItsShare() && !target.Abstract && !f.matters(target, operands) {
		f.skipped = true
		f.traceFuncValue(c.Fn)
		f.EndOperands(leak.AtBound, at, operands)
		return nil, false
	}
	if s := f.SummaryOf(target, f.Fn); s != nil && !s.Opaque {
		if f.Tracing && (s.Bodiless || target.Local == nil && c.Fn.Pkg() == f.Pkg) {
			f.EndOperands(leak.Unresolved, at, operands)
		}
		f.traceRendering(c, operands, at)
		return f.apply(s, c, f.pack(c, c.Fn.Signature(), operands, at), at), s.Exits
	} else if s != nil {
		f.EndOperands(leak.AtBound, at, operands)
	}
	f.traceUnresolved(c, operands, at)
	return f.unresolved(c, operands, at), false
}

// matters reports whether a call may make or meet a concrete order.
func (f *frame) matters(t *program.Target, operands []heap.Operand) bool {
	if t.Imported != nil || t.Local != nil && t.Local.Suspect {
		if s := f.SummaryOf(t, f.Fn); s.Sure || s.Exits || len(s.Effects) > 0 && f.Fn.Suspect && syntax.TakesAny(t.Fn.Signature()) {
			return true
		}
	}
	return slices.ContainsFunc(operands, func(o heap.Operand) bool {
		return len(o.V.Funcs) > 0 || f.HasOrder && f.LeadsToOrder(o.V)
	})
}

// Method returns the method of a value's type, and the receiver to call it with.
func (f *frame) Method(x heap.Operand, pkg *types.Package, name string) (*types.Func, heap.Operand) {
	obj, path, _ := types.LookupFieldOrMethod(x.Typ, true, pkg, name)
	fn, ok := obj.(*types.Func)
	if !ok {
		return nil, x
	}
	x.V = x.V.WithType(nil)
	_, wantsPointer := types.Unalias(fn.Signature().Recv().Type()).(*types.Pointer)
	for _, i := range path[:len(path)-1] {
		pointer, isPointer := syntax.Core(x.Typ).(*types.Pointer)
		if s, ok := syntax.Core(heap.TypeAt(x.Typ, heap.StepDeref)).(*types.Struct); ok && isPointer && syntax.Is[*types.Struct](s.Field(i).Type()) {
			x.V, x.Typ = f.Address(heap.Pointee(x.V, pointer.Elem()).Child(heap.FieldStep(s.Field(i).Name()), nil)), types.NewPointer(s.Field(i).Type())
		} else if x.V, x.Typ = f.follow(x.V, x.Typ, []int{i}); x.Typ == nil {
			return nil, x
		}
	}
	if pointer, isPointer := x.Typ.Underlying().(*types.Pointer); isPointer && !wantsPointer {
		x.V, x.Typ = f.Deref(x.V), pointer.Elem()
	} else if !isPointer && wantsPointer {
		x.V, x.Typ = f.Alloc(x.V), types.NewPointer(x.Typ)
	}
	return fn.Origin(), x
}

// pack returns one operand for each parameter of sig: it gathers variadic
// arguments in a slice, and runs iterators.
func (f *frame) pack(c order.Callee, sig *types.Signature, operands []heap.Operand, at ast.Node) []heap.Operand {
	for i, o := range operands {
		if len(o.V.Funcs) > 0 {
			operands[i].V = f.asSequence(o.V, o.Typ, at)
		}
	}
	last := sig.Params().Len() - 1
	if sig.Recv() != nil {
		last++
	}
	if !sig.Variadic() || c.Spread || last > len(operands) {
		return operands
	}
	// Arguments of several types are kept apart, so that each keeps its type.
	content := f.Blank()
	for i, o := range operands[last:] {
		switch {
		case o.V.Typ != nil && i < heap.MaxTargets:
			content = content.WithField(heap.ConstantStep(string(rune('0'+i))), o.V)
		case !o.V.IsEmpty():
			content = content.WithField(heap.StepElem, heap.Join(content.Raw(heap.StepElem), o.V))
		}
	}
	t := sig.Params().At(sig.Params().Len() - 1).Type()
	if syntax.IsScalar(t) {
		return append(operands[:last:last], heap.Operand{V: heap.Scalar(content.Part(heap.StepElem).Content()), Typ: t})
	}
	return append(operands[:last:last], heap.Operand{V: f.Alloc(content), Typ: t})
}

func (f *frame) dependenceOf(operands []heap.Operand) heap.Marks {
	var deps heap.Marks
	for _, o := range operands {
		deps = deps.Union(f.Dependence(o.V))
	}
	return deps
}

// computed returns results that are stable but for the given dependence.
func (f *frame) computed(c order.Callee, deps heap.Marks, at ast.Node) []*heap.Value {
	return repeated(heap.Scalar(deps.Then(f.stepThrough(c, keypath.Func))), c)
}

func repeated(v *heap.Value, c order.Callee) []*heap.Value {
	return slices.Repeat([]*heap.Value{v}, c.Sig.Results().Len())
}

// stepThrough returns the step from an operand of a call to its result.
func (f *frame) stepThrough(c order.Callee, kind keypath.Kind) keypath.Step {
	if c.Fn == nil {
		return keypath.Step{Kind: kind, Name: "func"}
	}
	return keypath.Step{Kind: kind, Name: c.Fn.Name(), Readable: f.Target(c.Fn).Readable}
}
