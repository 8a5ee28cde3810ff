package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// A callee is a declared function or method, or else a function value.
type callee struct {
	fn     *types.Func
	v      *value
	sig    *types.Signature // at this call, with type arguments filled in
	spread bool             // the last operand is followed by ...
}

// call interprets a call, a conversion or a builtin, and reports whether it never returns.
func (f *frame) call(e *ast.CallExpr) (results []*value, exits bool) {
	c, operands, ok := f.prepare(e)
	if ok {
		return f.invoke(c, operands, e)
	}
	tv := f.info.Types[e.Fun]
	switch {
	case tv.IsType() && len(e.Args) == 1:
		return []*value{f.convert(f.operand(e.Args[0]), tv.Type, e)}, false
	case tv.IsBuiltin():
		v, exits := f.builtin(e)
		return []*value{v}, exits
	}
	return nil, false
}

func (f *frame) convert(x operand, to types.Type, at ast.Node) *value {
	switch {
	case types.IsInterface(to):
		return f.box(x.v, x.typ, to)
	case isScalar(to) && !isScalar(x.typ):
		return f.coerce(x.v, to, at)
	case x.v.isEmpty():
		return f.zero(to)
	}
	return x.v.withType(nil)
}

// prepare evaluates the function and the operands of a call, receiver first.
func (f *frame) prepare(e *ast.CallExpr) (c callee, operands []operand, ok bool) {
	tv := f.info.Types[e.Fun]
	c.sig, ok = core(tv.Type).(*types.Signature)
	if !ok || tv.IsType() || tv.IsBuiltin() {
		return c, nil, false
	}
	c.spread = e.Ellipsis.IsValid()
	operands = make([]operand, 0, len(e.Args)+1)

	fun := ast.Unparen(e.Fun)
	switch instance := fun.(type) {
	case *ast.IndexListExpr:
		fun = instance.X
	case *ast.IndexExpr:
		if is[*types.Signature](f.info.TypeOf(instance.X)) {
			fun = instance.X
		}
	}
	switch fun := fun.(type) {
	case *ast.Ident:
		c.fn, _ = f.info.Uses[fun].(*types.Func)
	case *ast.SelectorExpr:
		if sel := f.info.Selections[fun]; sel == nil {
			c.fn, _ = f.info.Uses[fun.Sel].(*types.Func)
		} else if sel.Kind() == types.MethodVal {
			c.fn = sel.Obj().(*types.Func)
			operands = append(operands, f.receiver(fun, sel))
		}
	}
	params := c.sig.Params()
	if c.fn == nil {
		c.v = f.eval(fun)
	} else {
		c.fn = c.fn.Origin()
		params = c.fn.Signature().Params() // a type parameter is boxed like an interface
	}

	paramType := func(i int) types.Type {
		if last := params.Len() - 1; c.sig.Variadic() && i >= last && !c.spread {
			return typeAt(params.At(last).Type(), stepElem)
		} else if i <= last {
			return params.At(i).Type()
		}
		return nil
	}
	if len(e.Args) == 1 {
		if tuple, ok := f.info.TypeOf(e.Args[0]).(*types.Tuple); ok { // f(g())
			for i, v := range f.evalList(e.Args, tuple.Len(), paramType) {
				operands = append(operands, operand{v: v, typ: tuple.At(i).Type()})
			}
			return c, operands, true
		}
	}
	for i, arg := range e.Args {
		o := f.operand(arg)
		o.v = f.box(o.v, o.typ, paramType(i))
		operands = append(operands, o)
	}
	return c, operands, true
}

// invoke interprets a call whose operands are known.
func (f *frame) invoke(c callee, operands []operand, at ast.Node) (results []*value, exits bool) {
	f.spend(2)
	if c.fn == nil {
		results, exits = f.callValue(c, operands, at)
	} else {
		results, exits = f.callFunc(c, operands, at)
	}
	out := results
	if n := c.sig.Results().Len(); len(results) != n {
		out = make([]*value, n)
		copy(out, results)
	}
	for i, v := range out {
		if v == nil {
			v = stable
		}
		t := c.sig.Results().At(i).Type()
		if out[i] = f.coerce(v, t, at); is[*types.Slice](t) && f.mem != nil && f.isOfSmall(operands) {
			f.cure(out[i], Doubt{guess.CheckedForOne, at})
		}
		if f.tracing {
			f.traceResult(out[i], at)
		}
	}
	return out, exits
}

func (f *frame) callMethod(fn *types.Func, operands []operand, at ast.Node) []*value {
	results, _ := f.invoke(callee{fn: fn, sig: fn.Signature()}, operands, at)
	return results
}

// coerce gives a result the form that values of its type have.
func (f *frame) coerce(v *value, t types.Type, at ast.Node) *value {
	switch v = narrowedTo(v, t); {
	case isError(t):
		return stable
	case v.isEmpty():
		return f.zero(t)
	case model.HasInfo(t, types.IsBoolean):
		return scalar(f.dependence(v))
	case !isScalar(t):
		if len(v.from)+len(v.refs) == 0 {
			return join(f.blank(), v).withType(v.typ)
		}
	case len(v.refs)+len(v.fields) > 0 || v.marks.any((*mark).isOrder):
		return scalar(f.flatten(v, nil, rawReading, at))
	}
	return v
}

func (f *frame) callFunc(c callee, operands []operand, at ast.Node) ([]*value, bool) {
	target := f.target(c.fn)
	if len(operands) > 0 && (f.hasCuts || len(f.loops) > 0) && operands[0].v.marks.any(func(m *mark) bool { return m.tie != nil }) {
		operands = slices.Clone(operands)
		operands[0].v = withoutSortKey(operands[0].v, c.fn.Name())
	}
	if len(target.role) > 0 {
		return f.callDeclared(target.role, c, operands, at)
	}
	return f.dispatch(c, target, operands, at)
}

func (f *frame) dispatch(c callee, target *target, operands []operand, at ast.Node) ([]*value, bool) {
	row := target.row
	if target.hashRow != nil && len(operands) > 0 &&
		(f.writerTrait(operands[0].typ) == model.Hasher || operands[0].v.marks.trait(model.Hasher) != 0) {
		row = target.hashRow
	}
	if row != nil {
		return f.library(&libraryCall{row, c, target.name, operands, at}), row.Exits
	}
	if target.abstract && len(operands) > 0 {
		recv := operands[0].v
		if t := recv.dynamicType(); t != nil && (isScalar(t) || !slices.ContainsFunc(recv.from, (*loc).isInput) || len(recv.from) == 1) {
			if fn, o := f.method(operand{recv, operands[0].e, t}, c.fn.Pkg(), c.fn.Name()); fn != nil && !f.target(fn).abstract {
				c.fn = fn
				return f.callFunc(c, append([]operand{o}, operands[1:]...), at)
			}
		}
	}
	if f.hasHadItsShare() && !target.abstract && !f.matters(target, operands) {
		f.skipped = true
		f.traceFuncValue(c.fn)
		f.endOperands(AtBound, at, operands)
		return nil, false
	}
	if s := f.summaryOf(target, f.fn); s != nil && !s.opaque {
		if f.tracing && (s.bodiless || target.local == nil && c.fn.Pkg() == f.pkg) {
			f.endOperands(Unresolved, at, operands)
		}
		return f.apply(s, c, f.pack(c, c.fn.Signature(), operands, at), at), s.exits
	} else if s != nil {
		f.endOperands(AtBound, at, operands)
	}
	if target.abstract && c.fn.Pkg() != f.pkg {
		for _, o := range operands[min(1, len(operands)):] {
			f.leavesPackage(o, at)
		}
	}
	f.traceUnresolved(c, operands, at)
	return f.unresolved(c, operands, at), false
}

// matters reports whether a call may make or meet a concrete order.
func (f *frame) matters(t *target, operands []operand) bool {
	if t.imported != nil || t.local != nil && t.local.suspect {
		if s := f.summaryOf(t, f.fn); s.sure || s.exits || len(s.effects) > 0 && f.fn.suspect && takesAny(t.fn.Signature()) {
			return true
		}
	}
	return slices.ContainsFunc(operands, func(o operand) bool {
		return len(o.v.funcs) > 0 || f.hasOrder && f.leadsToOrder(o.v)
	})
}

// method returns the method of a value's type, and the receiver to call it with.
func (f *frame) method(x operand, pkg *types.Package, name string) (*types.Func, operand) {
	obj, path, _ := types.LookupFieldOrMethod(x.typ, true, pkg, name)
	fn, ok := obj.(*types.Func)
	if !ok {
		return nil, x
	}
	x.v = x.v.withType(nil)
	_, wantsPointer := types.Unalias(fn.Signature().Recv().Type()).(*types.Pointer)
	for _, i := range path[:len(path)-1] {
		pointer, isPointer := core(x.typ).(*types.Pointer)
		if s, ok := core(typeAt(x.typ, stepDeref)).(*types.Struct); ok && isPointer && is[*types.Struct](s.Field(i).Type()) {
			x.v, x.typ = f.address(pointee(x.v, pointer.Elem()).child(fieldStep(s.Field(i).Name()), nil)), types.NewPointer(s.Field(i).Type())
		} else if x.v, x.typ = f.follow(x.v, x.typ, []int{i}); x.typ == nil {
			return nil, x
		}
	}
	if pointer, isPointer := x.typ.Underlying().(*types.Pointer); isPointer && !wantsPointer {
		x.v, x.typ = f.deref(x.v), pointer.Elem()
	} else if !isPointer && wantsPointer {
		x.v, x.typ = f.alloc(x.v), types.NewPointer(x.typ)
	}
	return fn.Origin(), x
}

// pack returns one operand for each parameter of sig: it gathers variadic
// arguments in a slice, and runs iterators.
func (f *frame) pack(c callee, sig *types.Signature, operands []operand, at ast.Node) []operand {
	for i, o := range operands {
		if len(o.v.funcs) > 0 {
			operands[i].v = f.asSequence(o.v, o.typ, at)
		}
	}
	last := sig.Params().Len() - 1
	if sig.Recv() != nil {
		last++
	}
	if !sig.Variadic() || c.spread || last > len(operands) {
		return operands
	}
	// Arguments of several types are kept apart, so that each keeps its type.
	content := f.blank()
	for i, o := range operands[last:] {
		switch {
		case o.v.typ != nil && i < maxTargets:
			content = content.withField(constantStep(string(rune('0'+i))), o.v)
		case !o.v.isEmpty():
			content = content.withField(stepElem, join(content.raw(stepElem), o.v))
		}
	}
	t := sig.Params().At(sig.Params().Len() - 1).Type()
	if isScalar(t) {
		return append(operands[:last:last], operand{v: scalar(content.field(stepElem).content()), typ: t})
	}
	return append(operands[:last:last], operand{v: f.alloc(content), typ: t})
}

// unresolved interprets a call of unknown code. Its results are stable, and it
// may sort its arguments and call the functions among them.
func (f *frame) unresolved(c callee, operands []operand, at ast.Node) []*value {
	deps := f.dependenceOf(operands)
	if c.v != nil {
		deps = deps.union(c.v.marks.ofRound())
	}
	isMethod := c.fn != nil && c.fn.Signature().Recv() != nil
	for i, o := range operands {
		f.use(o.v, at)
		if isSortInterface(o.typ) && (i > 0 || !isMethod || c.fn.Name() == "Swap") {
			f.sortAll(o.v, nil, Doubt{guess.UnknownCall, at})
		} else if i > 0 || !isMethod {
			f.cureAll(o.v, o.typ, Doubt{guess.UnknownCall, at})
		}
		for _, fn := range o.v.funcs {
			for _, v := range f.callBlind(fn, deps, at) {
				f.endValue(Unresolved, at, v)
			}
		}
	}
	return f.computed(c, deps, at)
}

func (f *frame) dependenceOf(operands []operand) marks {
	var deps marks
	for _, o := range operands {
		deps = deps.union(f.dependence(o.v))
	}
	return deps
}

// computed returns results that are stable but for the given dependence.
func (f *frame) computed(c callee, deps marks, at ast.Node) []*value {
	return repeated(scalar(deps.then(f.stepThrough(c, keypath.Func))), c)
}

func repeated(v *value, c callee) []*value {
	return slices.Repeat([]*value{v}, c.sig.Results().Len())
}

// stepThrough returns the step from an operand of a call to its result.
func (f *frame) stepThrough(c callee, kind keypath.Kind) keypath.Step {
	if c.fn == nil {
		return keypath.Step{Kind: kind, Name: "func"}
	}
	return keypath.Step{Kind: kind, Name: c.fn.Name(), Readable: f.target(c.fn).readable}
}

// displayName returns the name by which a message calls a function.
func displayName(fn *types.Func) string {
	name := model.Name(fn)
	if fn.Pkg() == nil || strings.Contains(name, ".") && !ast.IsExported(name) {
		return name
	}
	return fn.Pkg().Name() + "." + name
}
