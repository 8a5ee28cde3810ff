package interp

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/sinks"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A libraryCall is a call of a function that has a row in the model.
type libraryCall struct {
	*model.Row
	callee   order.Callee
	name     string
	operands []heap.Operand
	at       ast.Node
}

// operand returns operand i, or a stable one if the call has too few.
func (c *libraryCall) operand(i int) heap.Operand {
	if i < len(c.operands) {
		return c.operands[i]
	}
	return heap.Operand{V: heap.Stable}
}

func (c *libraryCall) resultType() types.Type {
	if c.callee.Sig.Results().Len() == 0 {
		return nil
	}
	return c.callee.Sig.Results().At(0).Type()
}

func (c *libraryCall) sink(class model.Class) leak.Sink {
	sink := leak.Sink{Site: leak.Site{Node: c.at}, Class: class, Name: c.name, JSON: c.Format == model.JSON, To: c.To, InTurn: c.InTurn}
	if c.Guessed {
		sink.Demoted = guess.NamedLikeALog
	}
	return sink
}

// boxed leads to what an atomic.Value or an atomic.Pointer holds.
var boxed = heap.FieldStep("v")

// library interprets a row.
func (f *frame) library(c *libraryCall) []*heap.Value {
	if c.Field != "" && c.Op != model.Hold {
		c.operands = f.fieldsOf(c)
	}
	first := c.operand(0)
	if (c.Op == model.Inert || c.Op == model.Measure || c.Op == model.Permute) && !c.Exact {
		f.EndOperands(leak.Unresolved, c.at, c.operands)
	}
	var v *heap.Value
	switch c.Op {
	case model.Inert:
		f.decodesInto(c.operands)
		return nil
	case model.Measure:
		return f.measure(c)
	case model.Derive:
		return repeated(f.derive(c, f.data(c)), c.callee)
	case model.Same:
		v = first.V
	case model.Split:
		v = f.split(c)
	case model.Gofmt:
		v = heap.Scalar(gofmt(f.data(c), c.at))
		f.Reach(v.Marks, c.sink(c.Class))
	case model.Compute, model.Number:
		v = f.compute(c)

	case model.Keys, model.Values, model.Entries:
		v = f.entries(c)
	case model.Each:
		f.iterate(f.entriesOf(first), f.MapOrder(first.V, first.E, c.at), c.operand(c.With), c.at)
	case model.Visit:
		f.EndValue(leak.Unresolved, c.at, first.V)
		f.iterate(f.Blank().Plus(f.Dependence(first.V)), nil, c.operand(c.With), c.at)
	case model.Current:
		v = f.current(first.V)
	case model.Shuffle:
		return f.listed(c)
	case model.Pull:
		v = f.closure(&heap.Closure{Pulls: f.Sibling(f.Blank(), f.Deref(f.sequence(first, c.at)))})
	case model.Link, model.Relink, model.End, model.Neighbor, model.Unlink:
		v = f.linked(c)
	case model.Copy, model.Indexed, model.Gather:
		v = f.copyOf(c)
	case model.Append:
		v = f.AppendTo(first.V, nil, f.sequence(c.operand(1), c.at), c.at)
	case model.Insert:
		v = f.insert(c)

	case model.Sort, model.Sorted, model.SortByLess, model.Extreme, model.Compact, model.Push, model.Pop:
		v = f.sorting(c)
	case model.Permute: // the order now varies on purpose
		for _, swap := range c.operand(c.With).V.Funcs {
			f.callBlind(swap, nil, c.at)
		}

	case model.Emit, model.Print:
		f.emit(c)
	case model.Consume:
		v = f.consume(c)
	case model.Deliver, model.Attribute:
		return f.handOver(c)
	case model.Compose:
		v = f.compose(c)
	case model.Wrap:
		v = f.wrap(c)
	case model.Aim:
		v = f.aim(c)
	case model.Hold:
		v = f.hold(c)
	case model.Enter:
		f.enter(c)
	case model.Keep:
		f.Store(heap.Pointee(first.V, nil).Child(boxed, nil), c.operand(1).V, c.at)
	case model.Kept:
		v = f.Deref(first.V).Part(boxed)
	case model.Reset:
		if len(c.operands) == 2 && f.IsShortOfItsEnd(c.operands[1].E) {
			break
		}
		if f.Reset(first.V); c.Data != 0 {
			f.aim(c)
		}
		v = first.V
	case model.Fill:
		f.Fill(c.operand(c.With), f.data(c).Then(keypath.Call("bytes")), c.at)
	case model.Option, model.Configure:
		v = f.option(c)

	case model.Spawn:
		f.spawn(c.at, func() { f.callOperand(c.operand(c.With), c.at) })
	case model.Run:
		f.callOperand(c.operand(c.With), c.at, first)
	case model.Now:
		v = f.now(c)
	case model.LocalTime, model.InZone, model.Instant, model.Civil, model.Calendar, model.Seeded:
		v = f.drift(c)
	}
	return []*heap.Value{v}
}

// callOperand calls a function that a library has been given.
func (f *frame) callOperand(fn heap.Operand, at ast.Node, operands ...heap.Operand) {
	if sig, ok := syntax.Core(fn.Typ).(*types.Signature); ok {
		f.invoke(order.Callee{V: fn.V, Sig: sig}, operands[:min(len(operands), sig.Params().Len())], at)
	}
}

// aim makes the writer at operand 0 forward to another.
func (f *frame) aim(c *libraryCall) *heap.Value {
	v, writer := f.wrap(c), c.operand(0)
	if syntax.IsPath(writer.E) {
		f.Store(f.Locate(writer.E), v, c.at)
	}
	return v
}

func (f *frame) measure(c *libraryCall) []*heap.Value {
	var deps heap.Marks
	for _, o := range c.operands {
		if c.callee.Fn.Name() == "Len" {
			deps = deps.Union(f.Size(f.Deref(o.V)))
		} else {
			deps = deps.Union(f.Dependence(o.V))
		}
		deps = deps.Union(f.captured(o.V))
		for _, fn := range o.V.Funcs {
			if c.callee.Fn.Pkg().Name() == "sort" {
				fn.Calls++
			}
		}
	}
	results := f.computed(c.callee, deps, c.at)
	if c.Locates {
		list := f.Deref(c.operand(0).V)
		results[0] = results[0].Plus(f.Size(list)).Plus(list.Order().Only(heap.IsShuffled).Each(func(m *heap.Mark) *heap.Mark { return m.Vary(leak.Numbered) }))
	}
	if c.Trait != model.NoTrait {
		results[0] = results[0].Plus(heap.Marks{heap.Tag(c.Trait)})
	}
	return results
}

func (f *frame) derive(c *libraryCall, ms heap.Marks) *heap.Value {
	if len(ms) == 0 {
		return heap.Stable
	}
	if c.Overlaps {
		var text heap.Marks // an order in the text is none of the patterns'
		if syntax.IsScalar(c.resultType()) {
			text = c.operand(0).V.Content()
		}
		ms = text.Union(f.OfOpenMaps(ms.Only(func(m *heap.Mark) bool { return !text.Covers(m) }), leak.Doubt{Reason: guess.Commutes, At: c.at}))
	}
	if c.Overlaps && !c.Joins { // one pass, in which only a pattern that starts another competes with it
		ms = ms.DismissedIf(leak.Doubt{Reason: guess.Commutes, At: c.at}, func(m *heap.Mark) bool { return m.Src != nil && f.EndsKeysInADelimiter(m.Src.Node) })
	}
	if c.Joins {
		ms = ms.Through(heap.OpJoin)
	}
	if c.Lossy {
		return heap.Scalar(ms.Then(keypath.Fold(c.callee.Fn.Name())))
	}
	return heap.Scalar(ms.Then(keypath.Call(c.callee.Fn.Name())))
}

// data returns the marks of all that a call reads.
func (f *frame) data(c *libraryCall) heap.Marks {
	read := heap.Reading{Format: c.Format, Name: c.name}
	if c.Trait != model.NoTrait {
		read.Maps = f.encoderTrait(c)
	}
	var verbs []model.Verb
	var ms heap.Marks
	format := -1 // the index of a format string
	for i, o := range c.operands {
		switch {
		case !c.Data.Has(i):
			continue
		case c.Format != model.Printf:
		case format < 0 && model.HasInfo(o.Typ, types.IsString):
			format, read.Format = i, model.FmtOther
			if text := f.Info.Types[o.E].Value; text != nil && text.Kind() == constant.String && !c.callee.Spread {
				verbs = model.Verbs(constant.StringVal(text), len(c.operands)-i-1)
			}
		case format < 0:
			read.Format = model.Raw
		case verbs == nil:
		case verbs[i-format-1].Hidden:
			continue
		case verbs[i-format-1].Address:
			ms = ms.Union(f.Dependence(o.V)).Add(f.Drifting(leak.Address, c.at, o.E, ""))
			continue
		default:
			read.Format = verbs[i-format-1].Format
		}
		if o.V == heap.Stable {
			continue
		}
		r := sinks.Flattener{Watcher: &f.Watcher, Reading: read, At: c.at, Subject: o.E}
		if c.callee.Spread && i == len(c.operands)-1 {
			r.Depth = -2 // the elements are the operands
		}
		ms = ms.Union(r.Run(f.asSequence(o.V, o.Typ, c.at), o.Typ))
	}
	if read.Maps == model.PerBuild {
		ms = ms.Add(&heap.Mark{State: heap.Varying, How: leak.Joined, Src: f.NamedSource(leak.Build, c.at, c.name)})
	}
	if c.Format == model.JSON {
		ms = ms.Flagged(heap.InJSON)
	}
	return ms
}

// entriesOf returns the keys and values of a map, or of a library's type that hides one.
func (f *frame) entriesOf(m heap.Operand) *heap.Value {
	if syntax.Is[*types.Map](m.Typ) {
		return f.Deref(m.V)
	}
	return f.Blank().Plus(f.Dependence(m.V))
}

// entries returns a sequence in map order.
func (f *frame) entries(c *libraryCall) *heap.Value {
	m := c.operand(0)
	if c.callee.Sig.Variadic() && !c.callee.Spread && len(c.operands) > 1 {
		m.V = f.Blank() // lo.Keys(a, b)
	}
	table, order := f.entriesOf(m), f.MapOrder(m.V, m.E, c.at)
	if syntax.IsScalar(c.resultType()) {
		return heap.Scalar(order.Each(func(m *heap.Mark) *heap.Mark { return m.Vary(leak.Joined) }))
	}
	as := func(step heap.Step, part keypath.Path) *heap.Value {
		v := table.Part(step)
		return v.WithMarks(v.Marks.Only(func(m *heap.Mark) bool { return m.State != heap.Member }).Add(&heap.Mark{State: heap.Member, Part: part}))
	}
	content := f.Container(heap.Stable, as(heap.StepKey, keypath.WholeKey))
	switch c.Op {
	case model.Values:
		content = f.Container(heap.Stable, as(heap.StepElem, keypath.WholeValue))
	case model.Entries:
		content = f.Container(as(heap.StepKey, keypath.WholeKey), as(heap.StepElem, keypath.WholeValue))
	}
	return f.Alloc(content.Plus(order))
}

// current returns the element at which an iterator stands in a for loop.
func (f *frame) current(iterator *heap.Value) *heap.Value {
	content := f.Deref(iterator)
	if l := f.Innermost(iterator.Targets()); l != nil {
		return f.Blank().Plus(l.Entries(content.Order(), keypath.WholeKey))
	}
	return nil
}

func (f *frame) sequence(o heap.Operand, at ast.Node) *heap.Value {
	return f.asSequence(o.V, o.Typ, at)
}

func (f *frame) copyOf(c *libraryCall) *heap.Value {
	if syntax.IsScalar(c.resultType()) {
		return f.derive(c, f.data(c).Through(heap.OpJoin))
	}
	if first := c.operand(0); c.Op == model.Copy && !c.callee.Spread && syntax.Is[*types.Slice](first.Typ) && syntax.Is[*types.Slice](c.resultType()) &&
		slices.ContainsFunc(f.Loops, func(l *heap.Loop) bool { return l.Unordered && slices.ContainsFunc(first.V.Targets(), l.Outlives) }) {
		return f.continued(c)
	}
	content := heap.Stable
	for i, o := range c.operands {
		if i > 0 && !c.Data.Has(i) {
			continue
		}
		header := f.sequence(o, c.at)
		if c.callee.Spread { // slices.Concat(lists...)
			lists := f.Deref(header)
			header, content = lists.Part(heap.StepElem), heap.Scalar(lists.Order())
		}
		content = heap.Join(content, f.Deref(header))
	}
	switch c.Op {
	case model.Indexed:
		content = content.WithField(heap.StepKey, heap.Scalar(heap.Marks{{State: heap.Member, Part: keypath.WholePosition}}))
	case model.Gather:
		content = f.Reorder(content, nil).WithField(heap.StepKey, content.Raw(heap.StepKey))
	}
	return f.Alloc(content)
}

// continued returns a copy of a list that is older than the round, which may go on in its place:
//
//	list = slices.Concat(list, more)
func (f *frame) continued(c *libraryCall) *heap.Value {
	header := c.operand(0).V
	header = f.Sibling(header, f.Contents(header))
	call, _ := c.at.(*ast.CallExpr)
	for i, o := range c.operands[1:] {
		if c.Data.Has(i+1) && call != nil {
			header = f.AppendTo(f.ForThisRound(header, call), nil, f.sequence(o, c.at), c.at)
		}
	}
	return header
}

// insert interprets slices.Insert. An index that is not an end was searched
// for, to keep the slice sorted.
func (f *frame) insert(c *libraryCall) *heap.Value {
	list, index := c.operand(0), c.operand(1)
	if syntax.IsScalar(list.Typ) || len(c.operands) < 3 {
		return list.V
	}
	item, sequence := c.operand(2).V, (*heap.Value)(nil)
	if c.callee.Spread {
		item, sequence = nil, item
	}
	header := f.AppendTo(list.V, item, sequence, c.at)
	if index.E != nil && f.Info.Types[index.E].Value == nil && syntax.LenOf(index.E) == nil {
		f.Cure(header, leak.Doubt{Reason: guess.SortedByHand, At: c.at})
	}
	return header
}

// split returns the pieces of a text. Those of a text that was joined in some
// order have that order.
func (f *frame) split(c *libraryCall) *heap.Value {
	ms := f.data(c)
	var order heap.Marks
	pieces := ms.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case m.State == heap.Derived:
			return m.AsSymbol(heap.TakeRound)
		case m.State == heap.Varying && m.How == leak.Joined && (m.Symbolic() || m.Src.Kind.IsOrder()):
			order = order.Add(m.With(func(c *heap.Mark) { c.State, c.How = heap.Shuffled, 0 }))
			return nil
		}
		return m
	})
	return f.Alloc(f.Container(heap.Stable, heap.Scalar(pieces.Then(keypath.Fold("split")))).Plus(order))
}

// gofmt dismisses the order of the lines of an import block.
func gofmt(ms heap.Marks, at ast.Node) heap.Marks {
	return ms.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case m.Flags&heap.ImportLine != 0:
			return m.Doubted(leak.Doubt{Reason: guess.ImportBlock, At: at})
		case m.State == heap.Derived:
			return m.Flagged(heap.Gofmted)
		}
		return m
	})
}
