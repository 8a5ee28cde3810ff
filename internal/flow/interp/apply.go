package interp

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// An application replays a summary at one call.
type application struct {
	*frame
	callee   order.Callee
	summary  *summary.Summary
	operands []heap.Operand
	at       ast.Node

	resolved []resolvedInput
	objects  map[*heap.Loc]*heap.Value
	returned map[returnOf]heap.Operand // by the callbacks
	round    *heap.Loop                // of the callback that is being called

	// Of the store whose value is being made:
	via        heap.Marks
	storesIn   []*heap.Loc
	storeDepth uint8
	handsOn    bool // it is into an object that the caller was given itself
}

// A resolvedInput is an input of the callee, and the caller's value of it.
type resolvedInput struct {
	input *heap.Loc
	heap.Operand
}

// shallowStore is the depth of p.field, which is as sure a way out of a call as a result.
const shallowStore = 2

func (f *frame) apply(s *summary.Summary, c order.Callee, operands []heap.Operand, at ast.Node) []*heap.Value {
	for _, o := range operands {
		if f.Use(o.V, at); s.Partial && syntax.Is[*types.Slice](o.Typ) {
			f.Cure(o.V, leak.Doubt{Reason: guess.UnknownCall, At: at})
		}
	}
	a := &application{frame: f, callee: c, summary: s, operands: operands, at: at, resolved: f.spare[:0]}
	f.spare = nil
	defer func() { f.spare = a.resolved }()
	a.replayEnds()
	for _, sorted := range s.Sorts {
		if list := a.resolve(sorted.At); syntax.IsScalar(list.Typ) && sorted.At.Parent == nil {
			f.SortBytes(list, at)
		} else {
			f.SortAll(list.V, nil, leak.Doubt{Reason: sorted.Guess, At: at})
		}
	}
	for _, cb := range s.Callbacks {
		a.callBack(cb)
	}
	if len(s.Sorts)+len(s.Callbacks) > 0 {
		a.resolved = a.resolved[:0]
	}

	// All that the summary says is in terms of memory before the call.
	results := make([]*heap.Value, len(s.Results))
	for i, v := range s.Results {
		results[i] = a.value(v).Plus(a.soughtBy(v))
	}
	for _, l := range s.Resets {
		for _, cell := range a.place(l).Locs {
			f.NoteReset(cell)
		}
	}
	effects := make([]summary.Effect, len(s.Effects))
	for i, e := range s.Effects {
		needs, ok := a.grants(e.Sink.Needs)
		if !ok {
			continue
		}
		effects[i] = summary.Effect{To: nil, Data: a.marks(e.Data), Sink: e.Sink}
		effects[i].Sink.Needs = needs
		effects[i].Sink.Depth = min(e.Sink.Depth+1, policy.MaxForeignSinkDepth)
		if f.Tracing {
			effects[i].Sink.Calls = (*leak.History)(nil).With(leak.Event{Site: leak.Site{Node: at}, Kind: leak.Passed}).Then(e.Sink.Calls)
		}
		if effects[i].Sink.Via = at; e.To != nil && len(effects[i].Data) > 0 {
			effects[i].To = a.value(e.To)
		}
	}
	places, values := make([]heap.Place, len(s.Stores)), make([]*heap.Value, len(s.Stores))
	for i, st := range s.Stores {
		places[i], a.via = a.place(st.At), a.marks(st.Via)
		places[i].Via, places[i].Replayed = places[i].Via.Union(a.via), true
		if a.storeDepth = st.At.Depth; st.At.Global != nil {
			a.storeDepth = shallowStore + 1
		}
		a.handsOn, a.storesIn = a.isOwnParam(st.At), places[i].Locs
		if values[i] = a.value(st.V); st.At.Depth > 2*shallowStore { // a callee's own numbering
			values[i] = f.Walk(values[i], nil, func(v *heap.Value) *heap.Value { return v.WithMarks(v.Marks.Each(heap.Uncounted)) })
		}
	}
	a.via, a.storesIn, a.storeDepth, a.handsOn = nil, nil, 0, false

	for i, st := range s.Stores {
		switch p := places[i]; {
		case st.V.Marks.Any(func(m *heap.Mark) bool { return m.State == heap.Added }) && syntax.Is[*types.Chan](p.Typ):
			f.deliver(&heap.Value{Refs: p.Locs}, values[i])
		case st.V.Marks.Any(func(m *heap.Mark) bool { return m.State == heap.Derived && m.Input == st.At && m.Ops&heap.OpAdd != 0 }):
			f.Step(p, values[i].Content(), at)
		default:
			if st.At.Cell == st.At && len(st.V.From) == 0 && st.V.Explicit(heap.StepElem) != nil {
				for _, cell := range p.Locs {
					f.NoteSorted(cell, f.Get(cell), values[i].Order())
				}
			}
			f.Store(p, values[i], at)
		}
	}
	for _, e := range effects {
		switch {
		case len(e.Data) == 0:
		case e.Sink.InTurn:
			f.ReachInTurn(e.Data, e.Sink)
		case e.To == nil && e.Sink.Class == model.Encode && e.Sink.To != model.ClusterObject && f.IsUnread(at):
			f.Reach(e.Data.Doubted(leak.Doubt{Reason: guess.OnlyLogged, At: at}), e.Sink)
		case e.To == nil:
			f.Reach(e.Data, e.Sink)
		default:
			f.Write(heap.Operand{V: e.To}, e.Data, e.Sink)
		}
	}
	if len(results) == 0 {
		results = repeated(heap.Stable, c)
	}
	return f.steered(results, c, operands)
}

// isOwnParam reports whether an input of the callee is reached from an operand that is one of the caller's parameters.
func (a *application) isOwnParam(l *heap.Loc) bool {
	if l.Param == 0 || int(l.Param) > len(a.operands) {
		return false
	}
	from := a.operands[l.Param-1].V.From
	return len(from) == 1 && from[0].Param != 0 && from[0].Parent == nil
}

// resolve returns the caller's value of one of the callee's inputs.
func (a *application) resolve(l *heap.Loc) heap.Operand {
	if l.Parent == nil {
		switch {
		case l.Global != nil:
			return heap.Operand{V: a.globalValue(l.Global), Typ: l.Global.Type()}
		case int(l.Param) <= len(a.operands):
			return a.operands[l.Param-1]
		}
		return heap.Operand{V: heap.Stable}
	}
	for i := range a.resolved {
		if a.resolved[i].input == l {
			return a.resolved[i].Operand
		}
	}
	a.Spend(1)
	parent := a.resolve(l.Parent)
	if t := parent.V.DynamicType(); t != nil {
		parent.Typ = t
	}
	o := heap.Operand{Typ: heap.TypeAt(parent.Typ, l.Step)}
	switch {
	case l.Step == heap.StepDeref:
		o.V = a.Deref(parent.V)
	case l.Step.IsOfCall() && a.returned[returnOf{l.Parent, l.Step}].V != nil:
		o = a.returned[returnOf{l.Parent, l.Step}]
	case l.Step.IsAssertion():
		if o = parent; parent.V.DynamicType() != nil && heap.AssertedStep(parent.Typ) != l.Step {
			o.V = heap.Stable
		}
	case l.Step == heap.StepElem && syntax.Is[*types.Chan](parent.Typ) && l.Parent.Parent != nil:
		o.V = a.received(a.resolve(l.Parent.Parent).V, parent.V)
	default:
		o.V = parent.V.Part(l.Step)
	}
	a.resolved = append(a.resolved, resolvedInput{l, o})
	return o
}

// place returns the caller's place for one of the callee's inputs.
func (a *application) place(l *heap.Loc) heap.Place {
	switch {
	case l.Parent == nil && l.Global != nil:
		return heap.Place{Locs: []*heap.Loc{a.Variable(l.Global)}, Typ: l.Global.Type()}
	case l.Parent == nil:
		return heap.Place{}
	case l.Step == heap.StepDeref:
		parent := a.resolve(l.Parent)
		if t := parent.V.DynamicType(); t != nil {
			parent.Typ = t
		}
		return heap.Pointee(parent.V, heap.TypeAt(parent.Typ, heap.StepDeref))
	}
	p := a.place(l.Parent)
	return p.Child(l.Step, heap.TypeAt(p.Typ, l.Step))
}

func (a *application) value(v *heap.Value) *heap.Value {
	if v == heap.Stable {
		return v
	}
	a.Spend(1)
	out := heap.Stable
	for _, l := range v.From {
		out = heap.Join(out, a.resolve(l).V)
	}
	for _, l := range v.Refs {
		if l.IsInput() {
			out = heap.Join(out, a.Address(a.place(l)))
		} else {
			out = heap.Join(out, a.object(l))
		}
	}
	if len(v.Fields) > 0 && len(out.From) == 0 {
		out = heap.Join(a.Blank(), out)
	}
	fields := make([]heap.Field, len(v.Fields))
	for i, field := range v.Fields {
		fv := a.value(field.V)
		if fv.IsEmpty() {
			fv = a.Blank().WithType(fv.Typ)
		}
		fields[i] = heap.Field{Step: field.Step, V: fv}
	}
	out = out.WithFields(fields).Plus(a.marks(v.Marks))
	if len(v.Funcs) > 0 {
		out = out.WithFuncs(v.Funcs)
	}
	if v.Typ != nil {
		out = out.WithType(v.Typ)
	}
	if base := a.base(v); base != nil {
		var deps heap.Marks
		for _, m := range v.Marks {
			if m.State == heap.Added && m.Take == heap.TakeRound {
				deps = deps.Union(a.Dependence(a.resolve(m.Input).V).After(m))
			}
		}
		old := a.Contents(base)
		for _, l := range old.From {
			if l.IsInput() {
				out = out.Plus(heap.Marks{{State: heap.Added, Take: heap.TakeMembers, Input: l, Slot: l}})
			}
		}
		// What the content has inherited from the header stays on the header.
		out = out.WithMarks(out.Marks.Only(func(m *heap.Mark) bool { return m.State != heap.Entry }))
		if a.storeDepth > shallowStore+1 { // so far away, goroutines would race on it
			deps = deps.DismissedIf(leak.Doubt{Reason: guess.Far, At: a.at}, func(m *heap.Mark) bool { return m.Loop != nil && m.Loop.Concurrent })
		}
		out = a.Extended(base.Plus(a.via), out, deps, a.at)
	}
	return out
}

// base returns the caller's header of the input that a sequence was made by appending to, or nil.
func (a *application) base(content *heap.Value) *heap.Value {
	for _, m := range content.Marks {
		if m.State == heap.Added && m.Slot.Parent != nil {
			return a.resolve(m.Slot.Parent).V
		}
	}
	return nil
}

// object returns a header for a new object.
func (a *application) object(l *heap.Loc) *heap.Value {
	if header := a.objects[l]; header != nil {
		return header
	}
	var header *heap.Value
	if base := a.base(l.First); base != nil {
		header = a.Sibling(base, a.value(l.First))
	} else {
		header = a.Alloc(a.Trimmed(heap.Join(a.Blank(), a.value(l.First).WithType(nil))))
	}
	if a.objects == nil {
		a.objects = map[*heap.Loc]*heap.Value{}
	}
	a.objects[l] = header
	return header
}

// replayEnds ends the caller's orders where the callee loses sight of its inputs.
func (a *application) replayEnds() {
	defer func(work int) { a.Work = work }(a.Work)
	for _, e := range a.summary.Ends {
		like := heap.Trail{End: e.End}
		if !a.Tracing { // a gap is shown in the function that has the order
			like.Site = leak.Site{Node: a.at}
		}
		if a.Tracing {
			like.History = (*leak.History)(nil).With(leak.Event{Site: leak.Site{Node: a.at}, Kind: leak.Passed}).Then(e.History)
		}
		switch v := a.resolve(e.Input).V; e.Take {
		case heap.TakeOrder:
			a.EndAll(like, v.Order())
		case heap.TakeMembers:
			a.TraceChange(v.Targets(), nil, like)
		case heap.TakeRound:
			a.EndAll(like, a.Dependence(v))
		default:
			a.EndReachable(like, v)
		}
	}
}

// soughtBy returns the entries that have selected a result, if it is one of the
// objects in a list that the callee is given:
//
//	group := find(groups, key)
func (a *application) soughtBy(result *heap.Value) heap.Marks {
	isElement := func(l *heap.Loc) bool { return l.IsInput() && l.Step == heap.StepElem }
	if !a.InUnorderedLoop() || !slices.ContainsFunc(result.From, isElement) && !slices.ContainsFunc(result.Refs, isElement) ||
		result.Marks.Any(func(m *heap.Mark) bool { return m.Take == heap.TakeRound }) {
		return nil
	}
	var entries heap.Marks
	for _, o := range a.operands {
		if o.Typ != nil && syntax.IsScalar(o.Typ) {
			entries = entries.Union(o.V.Marks.Only((*heap.Mark).IsEntry))
		}
	}
	return entries.Indexing(a.stepThrough(a.callee, keypath.Index))
}

// grants reports whether a call may have a setting, and what that asks of the function's own callers.
func (a *application) grants(s leak.Setting) (own leak.Setting, ok bool) {
	if s.Operand == 0 || s.Operand > len(a.operands) || a.operands[s.Operand-1].E == nil {
		return leak.Setting{}, true
	}
	arg := a.operands[s.Operand-1].E
	if c := a.Info.Types[arg].Value; c != nil && c.Kind() == constant.Bool {
		return leak.Setting{}, constant.BoolVal(c) != s.Off
	}
	return a.SettingOf(arg, !s.Off), true
}
