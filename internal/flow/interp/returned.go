package interp

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/leak"
)

// This file lets a caller run a function value that a callee has returned:
//
//	func WithEnv(env []string) Option { return func(s *spec) { s.env = env } }
//
// The value gets a summary of its own. Its inputs are the operands of the function
// that has made it, followed by its own parameters. The value holds those operands
// as fields, so the rules for loops and memory see them like any other.

// maxReturned bounds the function values in one function's results that get a summary.
const maxReturned = 8

// summarizeReturned gives a summary to the function values that results lead to.
func (f *frame) summarizeReturned(results []*heap.Value) {
	var found []*heap.Closure
	for _, result := range results {
		f.Walk(result, func(l *heap.Loc) bool { return !l.IsInput() && len(f.closures) > 0 }, func(v *heap.Value) *heap.Value {
			for _, fn := range v.Funcs {
				if fn.Does == nil && f.signature(fn) != nil && len(found) < maxReturned && !slices.Contains(found, fn) {
					found = append(found, fn)
				}
			}
			return v
		})
	}
	for i, fn := range found {
		if f.HasOrder || !f.HasHadItsShare() {
			name := fmt.Sprintf("%s.%d", leak.Site{Node: f.Fn.Node}.Where(f.Pass.Fset), i)
			fn.Does = &summary.Literal{Summary: *f.summarizeValue(fn), Name: name, Captures: len(f.Params)}
		}
	}
}

// summarizeValue calls a function value with symbols, in the memory that the function leaves.
func (f *frame) summarizeValue(fn *heap.Closure) *summary.Summary {
	exit, params, effects, callbacks, sorts, resets := f.Mem, f.Params, f.Effects, f.callbacks, f.Sorts, f.Resets
	f.Mem, f.Effects, f.callbacks, f.Sorts, f.Resets = exit.Fork(), nil, nil, nil, nil
	f.Mem.Guards = nil

	sig, at := f.signature(fn), ast.Node(f.Fn.Name())
	if fn.Lit != nil {
		at = fn.Lit
	}
	var operands []heap.Operand
	for param := range sig.Params().Variables() {
		operands = append(operands, heap.Operand{V: f.input(param.Type()), Typ: param.Type()})
	}
	results, _ := f.invoke(order.Callee{V: &heap.Value{Funcs: []*heap.Closure{fn}}, Sig: sig, Spread: sig.Variadic()}, slices.Clone(operands), at)
	s := f.summarize(results, exit)
	if s.Exits = false; fn.Lit != nil && comparator.IsComparator(sig) {
		s.Keys = f.Comparators().Elements(comparator.FuncOf(fn.Lit)).Exported()
	}
	if fn.Lit != nil { // not every call of it will be seen
		f.leaveToOthers(fn, results)
		for _, o := range operands {
			f.EndMarks(leak.Escaped, at, f.MarksIn(o.V, nil, heap.IsConcrete))
		}
	}

	// For the same reason, what it does with the function's own inputs counts as done.
	isOwn := func(l *heap.Loc) bool { return l == nil || int(l.Param) <= len(params) }
	for _, e := range f.Effects {
		if e.Data = e.Data.Only(func(m *heap.Mark) bool { return m.Symbolic() && isOwn(m.Input) }); len(e.Data) > 0 && fn.Lit != nil {
			effects = append(effects, e)
		}
	}
	f.Mem, f.Params, f.Effects, f.callbacks, f.Sorts, f.Resets = exit, params, effects, callbacks, sorts, resets
	return s
}

// function returns a summary's value with one more function value in it, if a call of that does anything.
func (x *exporter) function(out *heap.Value, fn *heap.Closure) *heap.Value {
	literal, _ := fn.Does.(*summary.Literal)
	if literal == nil || literal.IsEmpty() || x.isNested {
		return out
	}
	x.concrete, x.sure = x.concrete || literal.Concrete, x.sure || literal.Sure
	if x.signature(fn) != nil { // it is made here, and was not handed on
		for i, param := range x.Params[:literal.Captures] {
			out = out.WithField(literal.Captured(i), param.Initial())
		}
	}
	return out.WithFuncs([]*heap.Closure{{Does: literal}})
}

// callReturned interprets a call of a function value that has a summary.
func (f *frame) callReturned(literal *summary.Literal, c order.Callee, operands []heap.Operand, at ast.Node) []*heap.Value {
	captured := make([]heap.Operand, literal.Captures)
	for i := range captured {
		captured[i].V = c.V.Part(literal.Captured(i))
	}
	return f.apply(&literal.Summary, c, append(captured, f.pack(c, c.Sig, operands, at)...), at)
}
