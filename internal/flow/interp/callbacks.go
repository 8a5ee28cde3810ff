package interp

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file handles calls of a function's inputs. The function notes each in its summary, and
// names the outcome by a step from the input. A caller that knows the target makes the call,
// and fills in those steps.

// maxCallbackDepth is the depth of p.hooks[i], the furthest input that is called back.
const maxCallbackDepth = 4

// noteCallbacks records a call of each input that fn may be, or of a method of it, and returns them.
func (f *frame) noteCallbacks(fn *heap.Value, method string, args []heap.Operand) []summary.Callback {
	first := len(f.callbacks)
	for _, l := range fn.From {
		if l.Param == 0 || l.Depth > maxCallbackDepth || l.Depth > shallowStore && l.Step != heap.StepElem {
			continue
		}
		cb := summary.Callback{Fn: l, Method: method, Args: f.exportArguments(args)}
		if turns := fn.Marks.Only((*heap.Mark).IsEntry); len(turns) > 0 {
			cb.Turns = f.exportArguments([]heap.Operand{{V: heap.Scalar(turns)}})[0].Marks
		}
		for i, arg := range args {
			if f.isOwnObject(arg) {
				cb.Changes |= model.Only(i)
			}
		}
		f.callbacks = append(f.callbacks, cb)
	}
	return f.callbacks[first:]
}

// isOwnObject reports whether an argument points to a struct that this function has made, and that is the same in each round.
func (f *frame) isOwnObject(arg heap.Operand) bool {
	pointer, ok := syntax.Core(arg.Typ).(*types.Pointer)
	if !ok || !syntax.Is[*types.Struct](pointer.Elem()) || len(arg.V.Marks) > 0 {
		return false
	}
	targets := arg.V.Targets()
	return len(targets) == 1 && !targets[0].IsInput() && !slices.ContainsFunc(f.Loops, func(l *heap.Loop) bool { return l.InRound(targets[0]) })
}

// awaitChanges adds to the function's own objects whatever some callbacks leave in them.
func (f *frame) awaitChanges(callbacks []summary.Callback, args []heap.Operand) {
	for _, cb := range callbacks {
		for i, arg := range args {
			if !cb.Changes.Has(i) || f.Mem == nil {
				continue
			}
			if changed := cb.Fn.Child(heap.ChangedStep(cb.Method, i)); changed != nil {
				changed.Typ = heap.TypeAt(arg.Typ, heap.StepDeref)
				object := arg.V.Targets()[0]
				f.Put(object, heap.Join(f.Get(object), changed.Initial()))
			}
		}
	}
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
	// What the callee reads afterwards is older than the rounds.
	args := make([]heap.Operand, len(cb.Args))
	for i := range args {
		if i < c.Sig.Params().Len() && (!c.Sig.Variadic() || c.Spread) {
			args[i].Typ = c.Sig.Params().At(i).Type()
		}
		if cb.Changes.Has(i) {
			args[i].V = heap.Join(a.Blank(), a.value(cb.Args[i]))
		}
	}
	yielded := a.Blank()
	a.round = a.NewLoop(a.at)
	a.round.OverMap, a.round.Sole = len(cb.Args) == 2, heap.SoleEntry // it may well try them until one works
	a.round.IsOfList, a.round.Steps = cb.Fn.Step == heap.StepElem, cb.Steps
	result := a.Blank().Targets()[0]
	a.repeat(a.round, func() {
		a.resolved, a.objects = a.resolved[:0], nil
		c, operands := c, slices.Concat(recv, args)
		if turns := a.marks(cb.Turns); c.V != nil {
			c.V = c.V.Plus(turns)
		} else {
			operands[0].V = operands[0].V.Plus(turns)
		}
		for i, arg := range cb.Args {
			if !cb.Changes.Has(i) {
				operands[len(recv)+i].V = a.value(arg)
			}
		}
		switch results, _ := a.invoke(c, operands, a.at); {
		case len(results) > 0 && cb.Steps:
			a.collect(yielded, []heap.Operand{{V: results[0]}}, a.at)
		case len(results) > 0:
			a.Put(result, results[0])
		}
	})
	a.round, a.objects = nil, nil
	if a.returned == nil {
		a.returned = map[returnOf]heap.Operand{}
	}
	returned := heap.Operand{V: a.Load(result)}
	if cb.Steps {
		returned.V = yielded
	} else if c.Sig.Results().Len() > 0 {
		returned.Typ = c.Sig.Results().At(0).Type()
	}
	a.returned[returnOf{cb.Fn, heap.ResultStep(cb.Method)}] = returned
	for i, arg := range args {
		if cb.Changes.Has(i) {
			a.returned[returnOf{cb.Fn, heap.ChangedStep(cb.Method, i)}] = heap.Operand{V: a.Deref(arg.V), Typ: heap.TypeAt(arg.Typ, heap.StepDeref)}
		}
	}
}
