package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// An application replays a summary at one call.
type application struct {
	*frame
	callee   callee
	summary  *summary
	operands []operand
	at       ast.Node

	resolved []resolvedInput
	objects  map[*loc]*value
	returned map[*loc]*value // by the callbacks
	round    *loop           // of the callback that is being called

	// Of the store whose value is being made:
	via        marks
	storeDepth uint8
	handsOn    bool // it is into an object that the caller was given itself
}

// A resolvedInput is an input of the callee, and the caller's value of it.
type resolvedInput struct {
	input *loc
	operand
}

// shallowStore is the depth of p.field, which is as sure a way out of a call as a result.
const shallowStore = 2

func (f *frame) apply(s *summary, c callee, operands []operand, at ast.Node) []*value {
	for _, o := range operands {
		if f.use(o.v, at); s.partial && is[*types.Slice](o.typ) {
			f.cure(o.v, Doubt{guess.UnknownCall, at})
		}
	}
	a := &application{frame: f, callee: c, summary: s, operands: operands, at: at, resolved: f.spare[:0]}
	f.spare = nil
	defer func() { f.spare = a.resolved }()
	a.replayEnds()
	for _, sorted := range s.sorts {
		if list := a.resolve(sorted.at); isScalar(list.typ) && sorted.at.parent == nil {
			f.sortBytes(list, at)
		} else {
			f.sortAll(list.v, nil, Doubt{sorted.guess, at})
		}
	}
	for _, cb := range s.callbacks {
		a.callBack(cb)
	}
	if len(s.sorts)+len(s.callbacks) > 0 {
		a.resolved = a.resolved[:0]
	}

	// All that the summary says is in terms of memory before the call.
	results := make([]*value, len(s.results))
	for i, v := range s.results {
		results[i] = a.value(v).plus(a.soughtBy(v))
	}
	for _, l := range s.resets {
		for _, cell := range a.place(l).locs {
			f.noteReset(cell)
		}
	}
	effects := make([]effect, len(s.effects))
	for i, e := range s.effects {
		needs, ok := a.grants(e.sink.needs)
		if !ok {
			continue
		}
		effects[i] = effect{nil, a.marks(e.data), e.sink}
		effects[i].sink.needs = needs
		effects[i].sink.depth = min(e.sink.depth+1, maxForeignSinkDepth)
		if f.tracing {
			effects[i].sink.Calls = (*History)(nil).With(Event{Site: Site{Node: at}, Kind: Passed}).Then(e.sink.Calls)
		}
		if effects[i].sink.Via = at; e.to != nil && len(effects[i].data) > 0 {
			effects[i].to = a.value(e.to)
		}
	}
	places, values := make([]place, len(s.stores)), make([]*value, len(s.stores))
	for i, st := range s.stores {
		places[i], a.via = a.place(st.at), a.marks(st.via)
		places[i].via, places[i].replayed = places[i].via.union(a.via), true
		if a.storeDepth = st.at.depth; st.at.global != nil {
			a.storeDepth = shallowStore + 1
		}
		a.handsOn = a.isOwnParam(st.at)
		if values[i] = a.value(st.v); st.at.depth > 2*shallowStore { // a callee's own numbering
			values[i] = f.walk(values[i], nil, func(v *value) *value { return v.withMarks(v.marks.each(uncounted)) })
		}
	}
	a.via, a.storeDepth, a.handsOn = nil, 0, false

	for i, st := range s.stores {
		switch p := places[i]; {
		case st.v.marks.any(func(m *mark) bool { return m.state == added }) && is[*types.Chan](p.typ):
			f.deliver(&value{refs: p.locs}, values[i])
		case st.v.marks.any(func(m *mark) bool { return m.state == derived && m.input == st.at && m.ops&opAdd != 0 }):
			f.step(p, values[i].content(), at)
		default:
			if st.at.cell == st.at && len(st.v.from) == 0 && st.v.explicit(stepElem) != nil {
				for _, cell := range p.locs {
					f.noteSorted(cell, f.get(cell), values[i].order())
				}
			}
			f.store(p, values[i], at)
		}
	}
	for _, e := range effects {
		switch {
		case len(e.data) == 0:
		case e.to == nil && e.sink.Class == model.Encode && f.isUnread(at):
			f.reach(e.data.doubted(Doubt{guess.OnlyLogged, at}), e.sink)
		case e.to == nil:
			f.reach(e.data, e.sink)
		default:
			f.write(operand{v: e.to}, e.data, e.sink)
		}
	}
	if len(results) == 0 {
		results = repeated(stable, c)
	}
	return f.steered(results, c, operands)
}

// isOwnParam reports whether an input of the callee is reached from an operand that is one of the caller's parameters.
func (a *application) isOwnParam(l *loc) bool {
	if l.param == 0 || int(l.param) > len(a.operands) {
		return false
	}
	from := a.operands[l.param-1].v.from
	return len(from) == 1 && from[0].param != 0 && from[0].parent == nil
}

// resolve returns the caller's value of one of the callee's inputs.
func (a *application) resolve(l *loc) operand {
	if l.parent == nil {
		switch {
		case l.global != nil:
			return operand{v: a.globalValue(l.global), typ: l.global.Type()}
		case int(l.param) <= len(a.operands):
			return a.operands[l.param-1]
		}
		return operand{v: stable}
	}
	for i := range a.resolved {
		if a.resolved[i].input == l {
			return a.resolved[i].operand
		}
	}
	a.spend(1)
	parent := a.resolve(l.parent)
	if t := parent.v.dynamicType(); t != nil {
		parent.typ = t
	}
	o := operand{typ: typeAt(parent.typ, l.step)}
	switch {
	case l.step == stepDeref:
		o.v = a.deref(parent.v)
	case l.step == stepResult && a.returned[l.parent] != nil:
		o.v = a.returned[l.parent]
	case l.step == stepElem && is[*types.Chan](parent.typ) && l.parent.parent != nil:
		o.v = a.received(a.resolve(l.parent.parent).v, parent.v)
	default:
		o.v = parent.v.field(l.step)
	}
	a.resolved = append(a.resolved, resolvedInput{l, o})
	return o
}

// place returns the caller's place for one of the callee's inputs.
func (a *application) place(l *loc) place {
	switch {
	case l.parent == nil && l.global != nil:
		return place{locs: []*loc{a.variable(l.global)}, typ: l.global.Type()}
	case l.parent == nil:
		return place{}
	case l.step == stepDeref:
		parent := a.resolve(l.parent)
		if t := parent.v.dynamicType(); t != nil {
			parent.typ = t
		}
		return pointee(parent.v, typeAt(parent.typ, stepDeref))
	}
	p := a.place(l.parent)
	return p.child(l.step, typeAt(p.typ, l.step))
}

func (a *application) value(v *value) *value {
	if v == stable {
		return v
	}
	a.spend(1)
	out := stable
	for _, l := range v.from {
		out = join(out, a.resolve(l).v)
	}
	for _, l := range v.refs {
		if l.isInput() {
			out = join(out, a.address(a.place(l)))
		} else {
			out = join(out, a.object(l))
		}
	}
	if len(v.fields) > 0 && len(out.from) == 0 {
		out = join(a.blank(), out)
	}
	for _, field := range v.fields {
		fv := a.value(field.v)
		if fv.isEmpty() {
			fv = a.blank().withType(fv.typ)
		}
		out = out.withField(field.step, fv)
	}
	out = out.plus(a.marks(v.marks))
	if v.typ != nil {
		out = out.withType(v.typ)
	}
	if base := a.base(v); base != nil {
		var deps marks
		for _, m := range v.marks {
			if m.state == added && m.take == takeRound {
				deps = deps.union(a.dependence(a.resolve(m.input).v).after(m))
			}
		}
		old := a.contents(base)
		for _, l := range old.from {
			if l.isInput() {
				out = out.plus(marks{{state: added, take: takeMembers, input: l, slot: l}})
			}
		}
		// What the content has inherited from the header stays on the header.
		out = out.withMarks(out.marks.only(func(m *mark) bool { return m.state != entry }))
		if a.storeDepth > shallowStore+1 { // so far away, goroutines would race on it
			deps = deps.dismissedIf(Doubt{guess.Far, a.at}, func(m *mark) bool { return m.loop != nil && m.loop.concurrent })
		}
		out = a.extended(base.plus(a.via), out, deps, a.at)
	}
	return out
}

// base returns the caller's header of the input that a sequence was made by appending to, or nil.
func (a *application) base(content *value) *value {
	for _, m := range content.marks {
		if m.state == added && m.slot.parent != nil {
			return a.resolve(m.slot.parent).v
		}
	}
	return nil
}

// object returns a header for a new object.
func (a *application) object(l *loc) *value {
	if header := a.objects[l]; header != nil {
		return header
	}
	var header *value
	if base := a.base(l.first); base != nil {
		header = a.sibling(base, a.value(l.first))
	} else {
		header = a.alloc(a.trimmed(join(a.blank(), a.value(l.first).withType(nil))))
	}
	if a.objects == nil {
		a.objects = map[*loc]*value{}
	}
	a.objects[l] = header
	return header
}

// callBack calls a function that the caller has passed, in a loop if the callee does.
func (a *application) callBack(cb callback) {
	fn := a.resolve(cb.fn)
	sig, ok := core(fn.typ).(*types.Signature)
	if len(fn.v.funcs) > 0 && a.signature(fn.v.funcs[0]) != nil && !ok {
		sig, ok = a.signature(fn.v.funcs[0]), true
	} else if !ok && len(fn.v.funcs) > 0 {
		sig, ok = types.NewSignatureType(nil, nil, nil, nil, nil, false), true
	}
	if !ok || len(fn.v.funcs) == 0 && !slices.ContainsFunc(fn.v.from, (*loc).isInput) {
		return
	}
	a.round = a.newLoop(a.at)
	a.round.overMap, a.round.sole = len(cb.args) == 2, soleEntry // it may well try them until one works
	result := a.blank().targets()[0]
	a.repeat(a.round, func() {
		a.resolved, a.objects = a.resolved[:0], nil
		operands := make([]operand, len(cb.args))
		for i, arg := range cb.args {
			operands[i].v = a.value(arg)
			if i < sig.Params().Len() && !sig.Variadic() {
				operands[i].typ = sig.Params().At(i).Type()
			}
		}
		if results, _ := a.invoke(callee{v: fn.v, sig: sig}, operands, a.at); len(results) > 0 {
			a.put(result, results[0])
		}
	})
	a.round, a.objects = nil, nil
	if a.returned == nil {
		a.returned = map[*loc]*value{}
	}
	a.returned[cb.fn] = a.load(result)
}
