package interp

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// Bounds on interpreting literals. Past them, a call counts as one that cannot be resolved.
const (
	maxInlineDepth = 8
	maxPlainCalls  = 4 // of one literal, outside loops and with nothing to follow
)

func (f *frame) closure(c *heap.Closure) *heap.Value {
	if c.Lit != nil {
		c.Made = f.Mem.Fork()
		f.closures = append(f.closures, c)
	} else if c.Fn != nil {
		f.traceFuncValue(c.Fn)
	}
	return &heap.Value{Funcs: []*heap.Closure{c}}
}

// captured returns the entries that the literals in v read from the variables around them.
func (f *frame) captured(v *heap.Value) (entries heap.Marks) {
	if v == nil || len(v.Funcs) == 0 || !f.InUnorderedLoop() {
		return nil
	}
	for _, c := range v.Funcs {
		if c.Lit == nil {
			continue
		}
		for n := range ast.Preorder(c.Lit.Body) {
			name, _ := n.(*ast.Ident)
			if obj, ok := f.Info.Uses[name].(*types.Var); ok && obj.Pos() < c.Lit.Pos() && f.Vars[obj] != nil {
				deps := f.Dependence(f.Mem.Get(f.Vars[obj]))
				f.TraceRunning(deps, c.Lit)
				entries = entries.Union(deps.Only((*heap.Mark).IsEntry))
			}
		}
	}
	return entries.Then(keypath.Call("func"))
}

func (f *frame) signature(c *heap.Closure) *types.Signature {
	switch {
	case c.Lit != nil:
		sig, _ := f.Info.TypeOf(c.Lit).(*types.Signature)
		return sig
	case c.Fn != nil:
		return c.Fn.Signature()
	}
	return nil
}

// callValue interprets a call of a function value.
func (f *frame) callValue(c order.Callee, operands []heap.Operand, at ast.Node) (results []*heap.Value, exits bool) {
	switch len(c.V.Funcs) {
	case 0:
		if results, ok := f.callWired(c, operands, at); ok {
			return results, false
		}
		return f.callUnknown(c, operands, at), false
	case 1:
		return f.callClosure(c.V.Funcs[0], c, operands, at)
	}
	call := func(i int) []*heap.Value {
		results, _ := f.callClosure(c.V.Funcs[i], c, slices.Clone(operands), at)
		return results
	}
	if !f.isEachOfAList(at) {
		return f.callEither(c, len(c.V.Funcs), call), false
	}
	if s, ok := f.StatementAt.(*ast.AssignStmt); !ok || s.Rhs[0] != at || len(operands) != 1 || !syntax.SameExpr(s.Lhs[0], operands[0].E) {
		return callInTurn(c, len(c.V.Funcs), call), false
	}
	for i := range c.V.Funcs { // list = step(list)
		if results = call(i); len(results) > 0 && results[0] != nil {
			operands[0].V = results[0]
		}
	}
	return results, false
}

// isEachOfAList reports whether a call is of the element that a loop over a list has come to: for _, stage := range stages { stage(p) }.
func (f *frame) isEachOfAList(at ast.Node) bool {
	call, ok := at.(*ast.CallExpr)
	if !ok || len(f.Loops) == 0 {
		return false
	}
	l := f.Loops[len(f.Loops)-1]
	s, ok := l.Node.(*ast.RangeStmt)
	return ok && !l.OverMap && syntax.SameExpr(s.Value, call.Fun) || len(f.calling) > 0 && f.calling[len(f.calling)-1].round == l && l.IsOfList
}

// callUnknown calls a function value whose code is not in this frame.
func (f *frame) callUnknown(c order.Callee, operands []heap.Operand, at ast.Node) []*heap.Value {
	if syntax.YieldOf(c.Sig) != nil && len(operands) == 1 { // seq(yield)
		content := f.Deref(c.V)
		operands[0].Typ = c.Sig.Params().At(0).Type()
		f.iterate(content, content.Order(), operands[0], at)
		return nil
	}
	callbacks := f.noteCallbacks(c.V, "", operands)
	f.traceUnresolved(c, operands, at)
	results := f.unresolved(c, operands, at)
	if f.awaitChanges(callbacks, operands); len(results) > 0 {
		results[0] = heap.Join(c.V.Raw(heap.StepResult), results[0])
	}
	return results
}

func (f *frame) callClosure(fn *heap.Closure, c order.Callee, operands []heap.Operand, at ast.Node) ([]*heap.Value, bool) {
	switch {
	case fn.Collects != nil:
		f.collect(fn.Collects, operands, at)
		return nil, false
	case fn.Pulls != nil:
		return f.pullNext(fn.Pulls, c, at), false
	case fn.Lit == nil && fn.Fn == nil:
		return f.callReturned(fn.Does.(*summary.Literal), c, operands, at), false
	case fn.Fn != nil:
		if fn.Recv != nil {
			operands = append([]heap.Operand{*fn.Recv}, operands...)
		}
		c.Fn, c.V = fn.Fn.Origin(), nil
		if len(operands) < len(syntax.OperandTypes(c.Fn.Signature()))-1 {
			return nil, false
		}
		return f.callFunc(c, operands, at)
	}
	sig := f.signature(fn)
	fn.Calls++
	if sig == nil || !f.canInline(fn) {
		kind := leak.AtBound
		if f.isRunning(fn.Lit) {
			kind = leak.Faded
		}
		f.EndOperands(kind, at, operands)
		if kind == leak.AtBound && f.Work < heap.MaxWork/8 || f.Tracing {
			f.endCaptured(kind, fn.Lit)
		}
		return f.computed(c, f.dependenceOf(operands), at), false
	}
	if f.isRunning(fn.Lit) { // the outer call goes on with its own variables
		f.Spend(len(f.Vars) / 4)
		defer maps.Copy(f.Vars, maps.Clone(f.Vars))
	}
	operands = f.pack(c, sig, operands, at)
	values := make([]*heap.Value, sig.Params().Len())
	for i := range values {
		if values[i] = heap.Stable; i < len(operands) {
			values[i] = operands[i].V
		}
	}
	start := f.Mem.Fork()
	f.inlined = append(f.inlined, fn.Lit)
	results := f.run(comparator.FuncOf(fn.Lit), sig, values)
	f.inlined = f.inlined[:len(f.inlined)-1]
	if f.Mem == nil {
		f.Mem = start
		return results, true
	}
	return f.steered(results, c, operands), false
}

// canInline reports whether a literal is interpreted at this call. One that calls itself is
// entered once more in a loop over an order, which shows what its rounds do to each other.
func (f *frame) canInline(fn *heap.Closure) bool {
	if i := slices.Index(f.inlined, fn.Lit); i >= 0 && (slices.Contains(f.inlined[i+1:], fn.Lit) || !f.inOwnUnorderedLoop()) {
		return false
	}
	return len(f.inlined) < maxInlineDepth && (fn.Calls <= maxPlainCalls || f.Work <= heap.MaxWork/64 || (f.HasOrder || f.InUnorderedLoop()) && f.Work <= heap.MaxWork/8)
}

// inOwnUnorderedLoop reports whether the running function is in a loop of its own over a known order.
func (f *frame) inOwnUnorderedLoop() bool {
	return slices.ContainsFunc(f.Loops, func(l *heap.Loop) bool {
		return l.Start > f.Act.Start && l.Orders.Any(func(m *heap.Mark) bool { return m.Src != nil && m.IsSure() })
	})
}

func (f *frame) isRunning(lit *ast.FuncLit) bool { return slices.Contains(f.inlined, lit) }

// steered makes the results that owe nothing to a loop depend on its entries in the operands,
// since the callee may have chosen between constants, or have parsed an operand into a new object.
func (f *frame) steered(results []*heap.Value, c order.Callee, operands []heap.Operand) []*heap.Value {
	if !f.InUnorderedLoop() {
		return results
	}
	for i, v := range results {
		if i >= c.Sig.Results().Len() || syntax.IsError(c.Sig.Results().At(i).Type()) {
			continue
		}
		own, isScalar := v.Marks, syntax.IsScalar(c.Sig.Results().At(i).Type())
		if !isScalar {
			own = f.MarksIn(v, nil, (*heap.Mark).Live)
		}
		misses := func(l *heap.Loop) bool {
			return l.Unordered && !own.Any(func(m *heap.Mark) bool { return m.Loop == l }) && (isScalar || f.isNewData(v, c.Sig.Results().At(i).Type(), l))
		}
		if slices.ContainsFunc(f.Loops, misses) {
			deps := f.dependenceOf(operands)
			if c.V != nil { // one of a list of functions
				deps = deps.Union(c.V.Marks)
			}
			deps = deps.Only(func(m *heap.Mark) bool { return m.IsEntry() && m.Loop != nil && misses(m.Loop) })
			results[i] = v.Plus(deps.Then(f.stepThrough(c, keypath.Func)))
		}
	}
	return results
}

// isNewData reports whether a result is a struct or a list that this round has made.
func (f *frame) isNewData(v *heap.Value, t types.Type, l *heap.Loop) bool {
	if pointer, ok := syntax.Core(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return (syntax.Is[*types.Struct](t) || syntax.Is[*types.Slice](t)) && !slices.ContainsFunc(slices.Concat(v.From, v.Refs), l.Outlives)
}

// callBlind calls a literal with arguments about which only their dependence is known.
func (f *frame) callBlind(fn *heap.Closure, deps heap.Marks, at ast.Node) []*heap.Value {
	sig := f.signature(fn)
	if fn.Lit == nil || sig == nil {
		return nil
	}
	var operands []heap.Operand
	for param := range sig.Params().Variables() {
		operands = append(operands, heap.Operand{V: f.Zero(param.Type()).Plus(deps.Then(keypath.Call("arg"))), Typ: param.Type()})
	}
	results, _ := f.callClosure(fn, order.Callee{Sig: sig, Spread: true}, operands, at)
	return results
}

// runUncalled interprets the literals that only code elsewhere calls, such as
// handlers. They see their variables as the function leaves them.
func (f *frame) runUncalled() {
	exit, own := f.Mem, len(f.closures)
	for i := 0; i < len(f.closures); i++ {
		fn := f.closures[i]
		if fn.Calls > 0 {
			continue
		}
		f.Mem = fn.Made
		if exit != nil && i < own {
			f.Mem = exit.Fork()
		}
		f.Mem.Guards = nil
		results := f.callBlind(fn, nil, fn.Lit)
		if f.leaveToOthers(fn, results); len(results) > 0 {
			fn.Result = f.newExporter().value(results[0], 0)
		}
	}
	f.Mem = exit
}

// leaveToOthers checks what a literal returns to callers that are not seen.
func (f *frame) leaveToOthers(fn *heap.Closure, results []*heap.Value) {
	for _, v := range results {
		f.Use(v, fn.Lit)
		f.EndValue(leak.Escaped, fn.Lit, v)
	}
	if f.TemplateFuncs[fn.Lit] && len(results) > 0 {
		f.givesToTemplate(results[0], f.signature(fn).Results().At(0).Type(), fn.Lit.Type)
	}
	f.endCaptured(leak.Shared, fn.Lit)
}
