package flow

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/keypath"
)

// A closure is a function value. A literal is interpreted at each call, in the
// frame that made it, where it finds the variables that it captures.
type closure struct {
	lit      *ast.FuncLit
	fn       *types.Func // or a declared function,
	recv     *operand    // with its receiver if it is a method value
	collects *value      // or a yield function, which appends to this sequence

	made   *memory
	calls  int
	result *value // what it returns to callers outside the frame
}

// A callback is a call of a function that is an input.
type callback struct {
	fn   *loc
	args []*value
}

// Bounds on interpreting literals. Past them, a call counts as one that cannot be resolved.
const (
	maxInlineDepth = 8
	maxPlainCalls  = 4 // of one literal, outside loops and with nothing to follow
)

func (f *frame) closure(c *closure) *value {
	if c.lit != nil {
		c.made = f.mem.fork()
		f.closures = append(f.closures, c)
	} else if c.fn != nil {
		f.traceFuncValue(c.fn)
	}
	return &value{funcs: []*closure{c}}
}

// captured returns the entries that the literals in v read from the variables around them.
func (f *frame) captured(v *value) (entries marks) {
	if v == nil || len(v.funcs) == 0 || !f.inUnorderedLoop() {
		return nil
	}
	for _, c := range v.funcs {
		if c.lit == nil {
			continue
		}
		for n := range ast.Preorder(c.lit.Body) {
			name, _ := n.(*ast.Ident)
			if obj, ok := f.info.Uses[name].(*types.Var); ok && obj.Pos() < c.lit.Pos() && f.vars[obj] != nil {
				deps := f.dependence(f.mem.get(f.vars[obj]))
				f.traceRunning(deps, c.lit)
				entries = entries.union(deps.only((*mark).isEntry))
			}
		}
	}
	return entries.then(keypath.Call("func"))
}

func (f *frame) signature(c *closure) *types.Signature {
	switch {
	case c.lit != nil:
		sig, _ := f.info.TypeOf(c.lit).(*types.Signature)
		return sig
	case c.fn != nil:
		return c.fn.Signature()
	}
	return nil
}

// callValue interprets a call of a function value.
func (f *frame) callValue(c callee, operands []operand, at ast.Node) (results []*value, exits bool) {
	if len(c.v.funcs) == 0 {
		return f.callUnknown(c, operands, at), false
	}
	if len(c.v.funcs) == 1 {
		return f.callClosure(c.v.funcs[0], c, operands, at)
	}
	start := f.mem
	var end *memory
	results = repeated(stable, c)
	for _, fn := range c.v.funcs {
		f.mem = start.fork()
		values, _ := f.callClosure(fn, c, slices.Clone(operands), at)
		for i, v := range values[:min(len(values), len(results))] {
			if v != nil {
				results[i] = join(results[i], v)
			}
		}
		end = f.merge(end, f.mem)
	}
	f.mem = end
	return results, false
}

// callUnknown calls a function value whose code is not in this frame.
func (f *frame) callUnknown(c callee, operands []operand, at ast.Node) []*value {
	if yieldOf(c.sig) != nil && len(operands) == 1 { // seq(yield)
		content := f.deref(c.v)
		operands[0].typ = c.sig.Params().At(0).Type()
		f.iterate(content, content.order(), operands[0], at)
		return nil
	}
	for _, l := range c.v.from {
		if l.param != 0 && l.depth <= 2 {
			f.callbacks = append(f.callbacks, callback{l, f.exportArguments(operands)})
		}
	}
	f.traceUnresolved(c, operands, at)
	results := f.unresolved(c, operands, at)
	if len(results) > 0 {
		results[0] = join(c.v.raw(stepResult), results[0])
	}
	return results
}

func (f *frame) callClosure(fn *closure, c callee, operands []operand, at ast.Node) ([]*value, bool) {
	switch {
	case fn.collects != nil:
		f.collect(fn.collects, operands, at)
		return nil, false
	case fn.fn != nil:
		if fn.recv != nil {
			operands = append([]operand{*fn.recv}, operands...)
		}
		c.fn, c.v = fn.fn.Origin(), nil
		if len(operands) < len(operandTypes(c.fn.Signature()))-1 {
			return nil, false
		}
		return f.callFunc(c, operands, at)
	}
	sig := f.signature(fn)
	fn.calls++
	if sig == nil || !f.canInline(fn) {
		kind := AtBound
		if f.isRunning(fn.lit) {
			kind = Faded
		}
		f.endOperands(kind, at, operands)
		return f.computed(c, f.dependenceOf(operands), at), false
	}
	if f.isRunning(fn.lit) { // the outer call goes on with its own variables
		f.spend(len(f.vars) / 4)
		defer maps.Copy(f.vars, maps.Clone(f.vars))
	}
	operands = f.pack(c, sig, operands, at)
	values := make([]*value, sig.Params().Len())
	for i := range values {
		if values[i] = stable; i < len(operands) {
			values[i] = operands[i].v
		}
	}
	start := f.mem.fork()
	f.inlined = append(f.inlined, fn.lit)
	results := f.run(comparator.FuncOf(fn.lit), sig, values)
	f.inlined = f.inlined[:len(f.inlined)-1]
	if f.mem == nil {
		f.mem = start
		return results, true
	}
	return f.steered(results, c, operands), false
}

// canInline reports whether a literal is interpreted at this call. One that calls itself is
// entered once more in a loop over an order, which shows what its rounds do to each other.
func (f *frame) canInline(fn *closure) bool {
	if i := slices.Index(f.inlined, fn.lit); i >= 0 && (slices.Contains(f.inlined[i+1:], fn.lit) || !f.inOwnUnorderedLoop()) {
		return false
	}
	return len(f.inlined) < maxInlineDepth && (fn.calls <= maxPlainCalls || f.work <= maxWork/64 || (f.hasOrder || f.inUnorderedLoop()) && f.work <= maxWork/8)
}

// inOwnUnorderedLoop reports whether the running function is in a loop of its own over a known order.
func (f *frame) inOwnUnorderedLoop() bool {
	return slices.ContainsFunc(f.loops, func(l *loop) bool {
		return l.start > f.act.start && l.orders.any(func(m *mark) bool { return m.src != nil && m.isSure() })
	})
}

func (f *frame) isRunning(lit *ast.FuncLit) bool { return slices.Contains(f.inlined, lit) }

// steered makes the results that depend on nothing depend on the operands,
// since the callee may have chosen between constants.
func (f *frame) steered(results []*value, c callee, operands []operand) []*value {
	if !f.inUnorderedLoop() {
		return results
	}
	for i, v := range results {
		if i < c.sig.Results().Len() && isScalar(c.sig.Results().At(i).Type()) && !v.marks.any(func(m *mark) bool { return m.loop != nil }) {
			deps := f.dependenceOf(operands)
			if c.v != nil { // one of a list of functions
				deps = deps.union(c.v.marks)
			}
			results[i] = v.plus(deps.only((*mark).isEntry).then(f.stepThrough(c, keypath.Func)))
		}
	}
	return results
}

// callBlind calls a literal with arguments about which only their dependence is known.
func (f *frame) callBlind(fn *closure, deps marks, at ast.Node) []*value {
	sig := f.signature(fn)
	if fn.lit == nil || sig == nil {
		return nil
	}
	var operands []operand
	for param := range sig.Params().Variables() {
		operands = append(operands, operand{v: f.zero(param.Type()).plus(deps.then(keypath.Call("arg"))), typ: param.Type()})
	}
	results, _ := f.callClosure(fn, callee{sig: sig, spread: true}, operands, at)
	return results
}

// runUncalled interprets the literals that only code elsewhere calls, such as
// handlers. They see their variables as the function leaves them.
func (f *frame) runUncalled() {
	exit, own := f.mem, len(f.closures)
	for i := 0; i < len(f.closures); i++ {
		fn := f.closures[i]
		if fn.calls > 0 {
			continue
		}
		f.mem = fn.made
		if exit != nil && i < own {
			f.mem = exit.fork()
		}
		f.mem.guards = nil
		if results := f.callBlind(fn, nil, fn.lit); len(results) > 0 {
			for _, v := range results {
				f.use(v, fn.lit)
				f.endValue(Escaped, fn.lit, v)
			}
			fn.result = f.newExporter().value(results[0], 0)
		}
		f.traceCaptured(fn.lit)
	}
	f.mem = exit
}
