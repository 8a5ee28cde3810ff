package interp

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/sinks"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A frame interprets one declared function, with the closures inside it.
type frame struct {
	sinks.Watcher

	locals    []*heap.Loc // the variables, in the order of their declarations
	jumps     []order.Jump
	defers    []deferred
	closures  []*heap.Closure
	callbacks []summary.Callback
	labels    map[types.Object]arrival       // how the path last came to each
	carries   heap.Carries                   // of the gotos that lead backwards
	inlined   []*ast.FuncLit                 // the literals that are running
	calling   []*application                 // those whose callbacks are running
	branches  int                            // the bodies of if statements and clauses that are running
	replies   []*heap.Value                  // what it returns in interfaces, whose types are lost where the paths meet
	consumers []func()                       // goroutines that wait for a channel to be closed
	wiredAt   ast.Node                       // the call through a field that is running
	goroutine ast.Node                       // the go statement that is running, if it is in no loop
	spare     []resolvedInput                // room for the next application
	told      map[*leak.Source]model.Classes // the sinks that each source has been reported at
	skipped   bool                           // has passed over a call to save work
	hasSorted bool                           // it has called a library's sort
	maySort   bool                           // it has a branch that sorts if the caller asks for that

	unresolvedAt ast.Node      // when tracing: the last call that could not be resolved
	borrowed     []*heap.Value // when tracing: what code that is not followed may have pointers to
}

// A journal is all that interpreting has added to a frame, other than memory.
// Its lists only grow, so it is a checkpoint to go back to.
type journal struct {
	jumps     []order.Jump
	defers    []deferred
	closures  []*heap.Closure
	callbacks []summary.Callback
	hits      []policy.Hit
	withheld  []policy.Hit
	effects   []summary.Effect
	ends      []heap.Trail
	sorted    []order.SortedCell
	sorts     []summary.SortedInput
}

func (f *frame) checkpoint() journal {
	return journal{f.jumps, f.defers, f.closures, f.callbacks, f.Hits, f.Withheld, f.Effects, f.Ends, f.Sorted, f.Sorts}
}

func (f *frame) goBackTo(j *journal) {
	f.jumps, f.defers, f.closures, f.callbacks = j.jumps, j.defers, j.closures, j.callbacks
	f.Hits, f.Withheld, f.Effects = j.hits, j.withheld, j.effects
	f.Ends, f.Sorted, f.Sorts = j.ends, j.sorted, j.sorts
}

type deferred struct {
	callee   order.Callee
	operands []heap.Operand
	call     *ast.CallExpr
}

func newFrame(p *program.Package, fn *program.Function) *frame {
	f := new(frame)
	f.Reader = idiom.Reader{Package: p, Fn: fn, Charge: f.Spend}
	f.Heap = heap.Heap{Mem: new(heap.Memory), Tracing: p.Tracing}
	f.Vars, f.Interpreter, f.Caller = map[*types.Var]*heap.Loc{}, f, f
	return f
}

// inputs returns symbolic operands for a function with this signature.
func (f *frame) inputs(sig *types.Signature) []*heap.Value {
	var values []*heap.Value
	for _, t := range syntax.OperandTypes(sig) {
		values = append(values, f.input(t))
	}
	return values
}

// input returns one more symbolic operand.
func (f *frame) input(t types.Type) *heap.Value {
	l := f.NewCell()
	f.Params = append(f.Params, l)
	l.Param, l.Typ = int32(len(f.Params)), t
	if syntax.IsError(t) || model.HasInfo(t, types.IsBoolean) {
		return heap.Stable
	}
	return l.Initial()
}

// run interprets a function body, and returns its results. It leaves f.mem nil
// if the body never returns.
func (f *frame) run(fn *comparator.Func, sig *types.Signature, operands []*heap.Value) []*heap.Value {
	outer, jumps, defers, sorted, guards := f.Act, len(f.jumps), len(f.defers), len(f.Sorted), f.Mem.Guards
	act := &order.Activation{Syntax: fn, Sig: sig, Start: f.Tick}
	f.Act = act
	for i, name := range fn.Params() {
		if name != nil && i < len(operands) {
			f.declare(name, operands[i])
		}
	}
	for result := range sig.Results().Variables() {
		act.Results = append(act.Results, f.newVariable(result, f.Zero(result.Type())))
	}

	f.block(fn.Body.List)

	// What a failed call leaves behind is seldom used, and often not yet sorted.
	var failed *heap.Memory
	f.SortedElsewhere(f.Mem, sorted)
	for _, j := range f.jumps[jumps:] {
		if j.Tok == token.RETURN && j.Failed {
			failed = j.Mem
		} else if j.Tok == token.RETURN {
			f.SortedElsewhere(j.Mem, sorted)
			f.Mem = f.Merge(f.Mem, j.Mem)
		}
	}
	f.jumps = f.jumps[:jumps]
	if f.Mem == nil {
		f.Mem = failed
	}
	for i := len(f.defers) - 1; i >= defers && f.Mem != nil; i-- {
		d := f.defers[i]
		f.invoke(d.callee, d.operands, d.call)
	}
	f.defers, f.Act = f.defers[:defers], outer

	results := make([]*heap.Value, len(act.Results))
	for i, l := range act.Results {
		results[i] = heap.Stable
		if f.Mem != nil {
			results[i] = f.Load(l)
		}
	}
	if f.Mem != nil {
		f.Mem.Guards = guards
	}
	return results
}

func (f *frame) declare(name *ast.Ident, v *heap.Value) {
	if obj, ok := f.Info.Defs[name].(*types.Var); ok {
		f.newVariable(obj, v)
	}
}

func (f *frame) newVariable(obj *types.Var, v *heap.Value) *heap.Loc {
	l := f.NewCell()
	if v == heap.Stable && !syntax.IsScalar(obj.Type()) && !syntax.IsError(obj.Type()) {
		v = l.Initial() // nil
	}
	if v == heap.Stable {
		l.First = heap.Stable
	} else {
		f.Put(l, f.Trimmed(v))
	}
	f.Vars[obj] = l
	f.locals = append(f.locals, l)
	return l
}
