package interp

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file interprets calls through interfaces and function values whose target is not at hand.
// Four things may tell the target, in this order:
//
//  1. The value has a known type, or is a known function.
//  2. It is in a field, and the package stores a few types or functions there.
//  3. It is an input. The call is then a callback in the summary, which a caller resolves.
//  4. The interface is of this module, and its package has just one type that implements it.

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
		joinResults(results, call(i))
		end = f.Merge(end, f.Mem)
	}
	f.Mem = end
	f.SortedOnSomePaths(sorted, false)
	return results
}

// callInTurn interprets n calls that are made one after another, and returns what any of them does.
func callInTurn(c order.Callee, n int, call func(i int) []*heap.Value) []*heap.Value {
	results := repeated(heap.Stable, c)
	for i := range n {
		joinResults(results, call(i))
	}
	return results
}

func joinResults(results, more []*heap.Value) {
	for i, v := range more[:min(len(more), len(results))] {
		if v != nil {
			results[i] = heap.Join(results[i], v)
		}
	}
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
	if wiring == nil || wiring.IsMany() || (c.Fn == nil) != (len(wiring.Types) == 0) || f.wiredAt == at || f.HasHadItsShare() {
		return nil, false
	}
	defer func(outer ast.Node) { f.wiredAt = outer }(f.wiredAt)
	f.wiredAt = at
	f.traceUnresolved(c, operands, at)
	if c.Fn == nil {
		targets := f.wiredFuncs(wiring, operands)
		if len(targets) == 0 {
			return nil, false
		}
		return f.callEither(c, len(targets), func(i int) []*heap.Value {
			results, _ := f.callClosure(targets[i], c, slices.Clone(operands), at)
			return results
		}), true
	}
	return f.callEither(c, len(wiring.Types), func(i int) []*heap.Value {
		results, _, _ := f.callAs(wiring.Types[i], c, operands, at)
		return results
	}), true
}

// wiredFuncs returns the functions in a field. Nothing is known of a method's receiver, or of what a literal has
// captured. A literal has no summary, so it is run only where it meets an order.
func (f *frame) wiredFuncs(wiring *program.Wiring, operands []heap.Operand) (targets []*heap.Closure) {
	for _, fn := range wiring.Funcs {
		target := &heap.Closure{Fn: fn}
		if recv := fn.Signature().Recv(); recv != nil {
			object := f.NewCell()
			object.Born = 0 // it is older than any loop here
			target.Recv = &heap.Operand{V: object.Initial(), Typ: recv.Type()}
		}
		targets = append(targets, target)
	}
	if len(wiring.Lits) > 0 && !slices.ContainsFunc(operands, func(o heap.Operand) bool { return f.LeadsToOrder(o.V) }) {
		return nil
	}
	for _, lit := range wiring.Lits {
		targets = append(targets, &heap.Closure{Lit: lit})
	}
	return targets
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
	cursor := f.loopOfCursor(c, operands)
	var args []heap.Operand
	var callbacks []summary.Callback
	if (c.Fn.Pkg() == f.Pkg || f.IsInModule(c.Fn.Pkg())) && (returnsList || cursor != nil || slices.ContainsFunc(operands[1:], func(o heap.Operand) bool { return !o.V.IsBlank() || f.isOwnObject(o) })) {
		args = f.pack(c, c.Fn.Signature(), slices.Clone(operands), at)[1:]
		callbacks = f.noteCallbacks(recv, c.Fn.Name(), args)
	}
	f.traceUnresolved(c, operands, at)
	results, ok := f.callSole(c, operands, at)
	if !ok {
		results = f.unresolved(c, operands, at)
	}
	switch f.awaitChanges(callbacks, args); {
	case len(callbacks) == 0:
	case cursor != nil:
		for i := range callbacks {
			callbacks[i].Steps = true
		}
		all := f.Deref(recv.Raw(heap.ResultStep(c.Fn.Name())))
		results[0] = heap.Join(all.Part(heap.StepElem).Plus(cursor.Entries(all.Order(), keypath.WholeKey)), results[0])
	case returnsList:
		results[0] = heap.Join(recv.Raw(heap.ResultStep(c.Fn.Name())), results[0])
	}
	return results
}

// callSole interprets a call of an interface's one implementation. It reports whether there is one.
func (f *frame) callSole(c order.Callee, operands []heap.Operand, at ast.Node) (results []*heap.Value, ok bool) {
	target := f.Target(c.Fn)
	sole := f.SoleImplementation(target)
	if sole == nil || f.HasHadItsShare() && !f.matters(sole, operands) {
		return nil, false
	}
	s := f.SummaryOf(sole, f.Fn)
	if s.Opaque || s.Exits || s.IsEmpty() { // one that does nothing stands in for others
		return nil, false
	}
	results = f.computed(c, f.dependenceOf(operands), at)
	operands = slices.Clone(operands)
	operands[0] = heap.Operand{V: operands[0].V.WithType(nil), E: operands[0].E}
	joinResults(results, f.apply(s, c, f.pack(c, c.Fn.Signature(), operands, at), at))
	return results, true
}

// loopOfCursor returns the loop that moves a call's receiver on, if the call asks for the element at which it stands:
//
//	for it.Next() { use(it.Key()) }
func (f *frame) loopOfCursor(c order.Callee, operands []heap.Operand) *heap.Loop {
	if len(operands) != 1 || c.Fn == nil || c.Fn.Signature().Recv() == nil || c.Sig.Results().Len() == 0 ||
		model.HasInfo(c.Sig.Results().At(0).Type(), types.IsBoolean) || syntax.IsError(c.Sig.Results().At(0).Type()) {
		return nil
	}
	for _, l := range slices.Backward(f.Loops) {
		if s, ok := l.Node.(*ast.ForStmt); ok && idiom.Advances(s, operands[0].E) || l.Steps {
			return l
		}
	}
	return nil
}
