package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// A field that one method leaves shuffled is shuffled when another reads it,
// though the package never calls one after the other. The same goes for a
// package-level variable. This file joins the two ends.

// A leftover is a field or a variable that an entry point leaves with an order.
type leftover struct {
	owner *types.TypeName // nil for a package-level variable
	field *types.Var
	v     *value
	why   Doubt // it may be sorted before it is read
}

// noteSortedName records that a field or a variable is sorted in place somewhere.
// It may be so between any two calls, and then nothing is known about it.
func (f *frame) noteSortedName(l *loc) {
	if !l.isInput() {
		return
	}
	for ; l.parent != nil; l = l.parent {
		if l.step.isField() {
			if s, ok := core(l.parent.inputType()).(*types.Struct); ok && fieldIndex(s, l.step) >= 0 {
				f.sortedInPlace[s.Field(fieldIndex(s, l.step)).Origin()] = f.fn.name()
			}
			return
		}
	}
	if l.global != nil {
		f.sortedInPlace[l.global] = f.fn.name()
	}
}

// leftovers returns the orders that a summary leaves in fields and variables of this package.
func (f *frame) leftovers(s *summary) []leftover {
	var found []leftover
	var visit func(v *value, t types.Type)
	visit = func(v *value, t types.Type) {
		for _, l := range v.refs {
			if !l.isInput() {
				visit(l.first, typeAt(t, stepDeref))
			}
		}
		for _, field := range v.fields {
			found = f.appendLeftover(found, t, field.step, field.v)
			visit(field.v, typeAt(t, field.step))
		}
	}
	for i, v := range s.results {
		visit(v, f.fn.obj.Signature().Results().At(i).Type())
	}
	for _, st := range s.stores {
		visit(st.v, st.at.inputType())
		v, at := st.v, st.at
		for ; at.parent != nil && !at.step.isField(); at = at.parent {
			if at.step == stepDeref {
				v = &value{refs: []*loc{{first: v}}}
			} else {
				v = &value{fields: []field{{at.step, v}}}
			}
		}
		if at.parent != nil {
			found = f.appendLeftover(found, at.parent.inputType(), at.step, v)
		} else if v = concreteOnly(v); at.global != nil && v != stable {
			found = append(found, leftover{field: at.global, v: v})
		}
	}
	return found
}

func (f *frame) appendLeftover(found []leftover, owner types.Type, step step, v *value) []leftover {
	s, isStruct := core(owner).(*types.Struct)
	if !isStruct || model.Named(owner) == nil || model.Named(owner).Obj().Pkg() != f.pkg || fieldIndex(s, step) < 0 {
		return found
	}
	if v = concreteOnly(v); v != stable {
		found = append(found, leftover{owner: model.Named(owner).Obj(), field: s.Field(fieldIndex(s, step)), v: v})
	}
	return found
}

// concreteOnly returns the part of a summary's value that does not depend on inputs.
func concreteOnly(v *value) *value {
	out := &value{marks: v.marks.each((*mark).asLeftover)}
	for _, l := range v.refs {
		if l.isInput() {
			continue
		}
		if content := concreteOnly(l.first); content != stable {
			out.refs = append(out.refs, &loc{first: content})
		}
	}
	for _, f := range v.fields {
		if fv := concreteOnly(f.v); fv != stable {
			out.fields = append(out.fields, field{f.step, fv})
		}
	}
	if out.isEmpty() {
		return stable
	}
	return out
}

// asLeftover returns a mark as another call finds it, or nil.
func (m *mark) asLeftover() *mark {
	switch {
	case m.src == nil || m.symbolic() || m.src.Kind == CallerOrder || m.src.Kind == Address:
		return nil
	case m.src.isStream():
		return m.doubted(Doubt{Reason: guess.Events})
	case m.depth >= maxDepthCounted-1, m.isFrail() && (m.flags&stored == 0 || m.hops >= maxFrailHops):
		return m.doubted(Doubt{guess.Far, m.call})
	}
	return m
}

// readLeftovers replays the summaries of functions on what entry points leave behind.
func (e *engine) readLeftovers(functions []*function) {
	var all []leftover
	for _, fn := range e.order {
		// What a helper leaves is not the last word: its callers' leftovers are.
		if fn.obj == nil || fn.obj.Exported() || !fn.called {
			all = append(all, fn.leftovers...)
		}
	}
	if len(all) == 0 {
		return
	}
	names := map[string]bool{}
	for _, left := range all {
		names[left.field.Name()] = true
	}
	for _, fn := range functions {
		if hasName(fn.node, names) {
			e.complete(fn)
		}
	}
	byOwner := map[*types.TypeName][]leftover{}
	for _, sure := range []bool{true, false} {
		for _, left := range all {
			if at := e.sortedInPlace[left.field.Origin()]; at != nil {
				left.why = Doubt{guess.SortedElsewhere, at}
			}
			if sure == (left.why.IsFact() && hasSureMark(left.v)) && len(byOwner[left.owner]) < maxFields {
				byOwner[left.owner] = append(byOwner[left.owner], left)
			}
		}
	}
	for _, fn := range functions {
		if fn.obj == nil || fn.summary.opaque {
			continue
		}
		var fields []leftover
		if recv := fn.obj.Signature().Recv(); recv != nil && model.Named(recv.Type()) != nil {
			fields = byOwner[model.Named(recv.Type()).Obj()]
		}
		if len(fields) > 0 || len(byOwner[nil]) > 0 && fn.runs > 0 {
			e.complete(fn)
			e.protect(fn, func() {
				for _, h := range Replay(e.Package, fn, fields, byOwner[nil]) {
					if h.leftover = true; h.m.isSure() {
						fn.hits = append(fn.hits, h)
					} else {
						fn.withheld = append(fn.withheld, h)
					}
				}
			})
		}
	}
}

// Replay applies a function's summary to a receiver and to variables that hold leftovers, and returns the leaks.
func Replay(p *Package, fn *function, fields, globals []leftover) []hit {
	f := newFrame(p, fn)
	decl, sig := f.fn.node.(*ast.FuncDecl), f.fn.obj.Signature()
	a := &application{frame: f, summary: emptySummary, at: decl.Name}
	var own []*Source
	hold := func(left leftover) *value {
		v := a.value(left.v)
		return f.walk(v, nil, func(v *value) *value {
			return v.withMarks(v.marks.each(func(m *mark) *mark {
				own = append(own, m.src)
				return m.with(func(c *mark) { c.call = originalCall(left.v, m.src) }).doubted(left.why)
			}))
		})
	}
	for _, left := range globals {
		cell := f.variable(left.field)
		f.put(cell, join(f.get(cell), hold(left)))
	}
	recv := f.blank()
	for _, left := range fields {
		step := fieldStep(left.field.Name())
		recv = recv.withField(step, join(recv.raw(step), hold(left)))
	}
	var operands []operand
	for i, t := range operandTypes(sig) {
		f.params = append(f.params, f.newCell())
		v := f.zero(t)
		if i == 0 && len(fields) > 0 {
			if v = recv; is[*types.Pointer](t) {
				v = f.alloc(recv)
			}
		}
		operands = append(operands, operand{v: v, typ: t})
	}
	results := f.apply(f.fn.summary, callee{fn: f.fn.obj, sig: sig}, operands, decl.Name)
	f.returns(decl, sig, results)
	hits := slices.DeleteFunc(slices.Concat(f.hits, f.withheld), func(h hit) bool {
		return !slices.Contains(own, h.m.src) || h.m.call == ast.Node(decl.Name)
	})
	for i, h := range hits {
		if h.m.isChoice() && h.m.how == Picked { // any element of a field will do to get at what they share
			hits[i].m = h.m.doubted(Doubt{guess.AnyEntry, decl.Name})
		}
	}
	return hits
}

// hasSureMark reports whether a summary's value has a mark with no doubt.
func hasSureMark(v *value) bool {
	return v.marks.any((*mark).isSure) ||
		slices.ContainsFunc(v.refs, func(l *loc) bool { return hasSureMark(l.first) }) ||
		slices.ContainsFunc(v.fields, func(f field) bool { return hasSureMark(f.v) })
}

// originalCall returns the call that brought a source into the function that left it.
func originalCall(v *value, src *Source) ast.Node {
	for _, m := range v.marks {
		if m.src == src {
			return m.call
		}
	}
	for _, l := range v.refs {
		if call := originalCall(l.first, src); call != nil {
			return call
		}
	}
	for _, f := range v.fields {
		if call := originalCall(f.v, src); call != nil {
			return call
		}
	}
	return nil
}
