package interp

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file interprets calls through interfaces and function values whose target is not at hand.
// Three things may tell the target, in this order:
//
//  1. The value has a known type, or is a known function.
//  2. It is in a field, and the package stores a few types or functions there.
//  3. It is an input. The call is then a callback in the summary, which a caller resolves.

// maxCallbackDepth is the depth of p.field, the furthest input whose methods are callbacks.
const maxCallbackDepth = 2

// fieldOfCall returns the field that holds the function or the receiver of a call, or nil.
func (f *frame) fieldOfCall(at ast.Node) *types.Var {
	call, ok := at.(*ast.CallExpr)
	if !ok {
		return nil
	}
	fun, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	switch sel := f.Info.Selections[fun]; {
	case sel == nil:
		return nil
	case sel.Kind() == types.FieldVal:
		return sel.Obj().(*types.Var).Origin()
	case len(sel.Index()) == 2: // the interface is embedded
		owner := sel.Recv()
		if s, ok := syntax.Core(cmp.Or(heap.TypeAt(owner, heap.StepDeref), owner)).(*types.Struct); ok {
			return s.Field(sel.Index()[0]).Origin()
		}
	}
	if field, ok := f.Info.Uses[syntax.NameIn(fun.X)].(*types.Var); ok && field.IsField() {
		return field.Origin()
	}
	return nil
}

// callEither interprets n calls of which one is made.
func (f *frame) callEither(c order.Callee, n int, call func(i int) []*heap.Value) []*heap.Value {
	sorted := len(f.Sorted)
	start, results := f.Mem, repeated(heap.Stable, c)
	var end *heap.Memory
	for i := range n {
		f.Mem = start.Fork()
		values := call(i)
		for j, v := range values[:min(len(values), len(results))] {
			if v != nil {
				results[j] = heap.Join(results[j], v)
			}
		}
		end = f.Merge(end, f.Mem)
	}
	f.Mem = end
	f.SortedOnSomePaths(sorted, false)
	return results
}

// callAs calls the method that an interface's receiver has if its type is t. It reports whether t has one.
func (f *frame) callAs(t types.Type, c order.Callee, operands []heap.Operand, at ast.Node) (results []*heap.Value, exits, ok bool) {
	fn, recv := f.Method(heap.Operand{V: operands[0].V, E: operands[0].E, Typ: t}, c.Fn.Pkg(), c.Fn.Name())
	if fn == nil || f.Target(fn).Abstract {
		return nil, false, false
	}
	c.Fn = fn
	results, exits = f.callFunc(c, append([]heap.Operand{recv}, operands[1:]...), at)
	return results, exits, true
}

// callWired interprets a call of what the package stores in a field. It reports whether that is known.
// Other code may store something else there, so the trail ends as well.
func (f *frame) callWired(c order.Callee, operands []heap.Operand, at ast.Node) ([]*heap.Value, bool) {
	wiring := f.Wired[f.fieldOfCall(at)]
	if wiring == nil || wiring.IsMany() || (c.Fn == nil) != (len(wiring.Funcs) > 0) || f.wiredAt == at || f.HasHadItsShare() {
		return nil, false
	}
	defer func(outer ast.Node) { f.wiredAt = outer }(f.wiredAt)
	f.wiredAt = at
	f.traceUnresolved(c, operands, at)
	if c.Fn == nil {
		return f.callEither(c, len(wiring.Funcs), func(i int) []*heap.Value {
			results, _ := f.callClosure(&heap.Closure{Fn: wiring.Funcs[i]}, c, slices.Clone(operands), at)
			return results
		}), true
	}
	return f.callEither(c, len(wiring.Types), func(i int) []*heap.Value {
		results, _, _ := f.callAs(wiring.Types[i], c, operands, at)
		return results
	}), true
}

// callAbstract interprets a call of an interface's method whose receiver may have any type.
func (f *frame) callAbstract(c order.Callee, operands []heap.Operand, at ast.Node) []*heap.Value {
	if c.Fn.Pkg() != f.Pkg {
		for _, o := range operands[1:] {
			f.LeavesPackage(o, at)
			f.InputsLeavePackage(o, at)
		}
	}
	recv, returnsList := operands[0].V, c.Sig.Results().Len() > 0 && syntax.Is[*types.Slice](c.Sig.Results().At(0).Type())
	isOwn := c.Fn.Pkg() == f.Pkg || f.IsInModule(c.Fn.Pkg())
	isCallback := false
	if isOwn && (returnsList || slices.ContainsFunc(operands[1:], func(o heap.Operand) bool { return !o.V.IsBlank() })) {
		for _, l := range recv.From {
			if l.Param != 0 && l.Depth <= maxCallbackDepth {
				isCallback = true
				f.callbacks = append(f.callbacks, summary.Callback{Fn: l, Method: c.Fn.Name(), Args: f.exportArguments(f.pack(c, c.Fn.Signature(), slices.Clone(operands), at)[1:])})
			}
		}
	}
	f.traceUnresolved(c, operands, at)
	results := f.unresolved(c, operands, at)
	if isCallback && returnsList {
		results[0] = heap.Join(recv.Raw(heap.ResultStep(c.Fn.Name())), results[0])
	}
	return results
}

// A returnOf names what one callback returns.
type returnOf struct {
	input *heap.Loc
	step  heap.Step
}

// calleeOf returns what a callback calls here, with its receiver if it is a method. It reports whether there is anything to call.
func (a *application) calleeOf(cb summary.Callback) (c order.Callee, recv []heap.Operand, ok bool) {
	fn := a.resolve(cb.Fn)
	isInput := slices.ContainsFunc(fn.V.From, (*heap.Loc).IsInput)
	if cb.Method != "" {
		fn.Typ = cmp.Or(fn.V.DynamicType(), fn.Typ)
		named := model.Named(fn.Typ)
		if named == nil || types.IsInterface(named) && !isInput {
			return c, nil, false
		}
		if c.Fn, fn = a.Method(fn, named.Obj().Pkg(), cb.Method); c.Fn == nil || c.Fn.Signature().Params().Len() != len(cb.Args) {
			return c, nil, false
		}
		c.Sig, c.Spread = c.Fn.Signature(), true // the arguments have been packed
		return c, []heap.Operand{fn}, true
	}
	c.V = fn.V
	if c.Sig, ok = syntax.Core(fn.Typ).(*types.Signature); !ok && len(fn.V.Funcs) > 0 {
		c.Sig, ok = cmp.Or(a.signature(fn.V.Funcs[0]), types.NewSignatureType(nil, nil, nil, nil, nil, false)), true
	}
	return c, nil, ok && (len(fn.V.Funcs) > 0 || isInput)
}

// Bounds on callbacks that lead to further callbacks, with no literal in between.
const (
	maxNestedCallbacks = 8
	maxReentries       = 2 // of one function: a wrapper may wrap its own kind, or itself
)

// isNestedTooDeep reports whether the callbacks that are running at this call leave no room for another.
func (a *application) isNestedTooDeep() bool {
	nested, same := 0, 0
	for _, outer := range slices.Backward(a.calling) {
		if outer.at != a.at {
			break
		}
		if nested++; outer.summary == a.summary {
			same++
		}
	}
	return nested >= maxNestedCallbacks || same > maxReentries
}

// callBack calls a function or a method of what the caller has passed, in a loop if the callee does.
func (a *application) callBack(cb summary.Callback) {
	c, recv, ok := a.calleeOf(cb)
	if !ok {
		return
	}
	if a.isNestedTooDeep() {
		for _, arg := range cb.Args {
			a.EndValue(leak.AtBound, a.at, a.value(arg))
		}
		a.objects = nil
		return
	}
	a.calling = append(a.calling, a)
	defer func() { a.calling = a.calling[:len(a.calling)-1] }()
	a.round = a.NewLoop(a.at)
	a.round.OverMap, a.round.Sole = len(cb.Args) == 2, heap.SoleEntry // it may well try them until one works
	result := a.Blank().Targets()[0]
	a.repeat(a.round, func() {
		a.resolved, a.objects = a.resolved[:0], nil
		operands := slices.Clone(recv)
		for i, arg := range cb.Args {
			o := heap.Operand{V: a.value(arg)}
			if i < c.Sig.Params().Len() && (!c.Sig.Variadic() || c.Spread) {
				o.Typ = c.Sig.Params().At(i).Type()
			}
			operands = append(operands, o)
		}
		if results, _ := a.invoke(c, operands, a.at); len(results) > 0 {
			a.Put(result, results[0])
		}
	})
	a.round, a.objects = nil, nil
	if a.returned == nil {
		a.returned = map[returnOf]*heap.Value{}
	}
	a.returned[returnOf{cb.Fn, heap.ResultStep(cb.Method)}] = a.Load(result)
}
