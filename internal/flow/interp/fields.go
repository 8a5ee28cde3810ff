package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A field that one method leaves shuffled is shuffled when another reads it,
// though the package never calls one after the other. The same goes for a
// package-level variable. This file joins the two ends.

// leftovers returns the orders that a summary leaves in fields and variables of this package.
func (f *frame) leftovers(s *summary.Summary) []program.Leftover {
	var found []program.Leftover
	var visit func(v *heap.Value, t types.Type)
	visit = func(v *heap.Value, t types.Type) {
		for _, l := range v.Refs {
			if !l.IsInput() {
				visit(l.First, heap.TypeAt(t, heap.StepDeref))
			}
		}
		for _, field := range v.Fields {
			found = f.appendLeftover(found, t, field.Step, field.V)
			visit(field.V, heap.TypeAt(t, field.Step))
		}
	}
	for i, v := range s.Results {
		visit(v, f.Fn.Obj.Signature().Results().At(i).Type())
	}
	for _, st := range s.Stores {
		visit(st.V, st.At.InputType())
		v, at := st.V, st.At
		for ; at.Parent != nil && (!at.Step.IsField() || at.Step == boxed); at = at.Parent {
			if at.Step == heap.StepDeref {
				v = &heap.Value{Refs: []*heap.Loc{{First: v}}}
			} else {
				v = &heap.Value{Fields: []heap.Field{{Step: at.Step, V: v}}}
			}
		}
		if at.Parent != nil {
			found = f.appendLeftover(found, at.Parent.InputType(), at.Step, v)
		} else if v = concreteOnly(v); at.Global != nil && v != heap.Stable {
			found = append(found, program.Leftover{Field: at.Global, V: v})
		}
	}
	return found
}

func (f *frame) appendLeftover(found []program.Leftover, owner types.Type, step heap.Step, v *heap.Value) []program.Leftover {
	s, isStruct := syntax.Core(owner).(*types.Struct)
	if !isStruct || model.Named(owner) == nil || model.Named(owner).Obj().Pkg() != f.Pkg || heap.FieldIndex(s, step) < 0 {
		return found
	}
	if v = concreteOnly(v); v != heap.Stable {
		found = append(found, program.Leftover{Owner: model.Named(owner).Obj(), Field: s.Field(heap.FieldIndex(s, step)), V: v})
	}
	return found
}

// concreteOnly returns the part of a summary's value that does not depend on inputs.
func concreteOnly(v *heap.Value) *heap.Value {
	out := &heap.Value{Marks: v.Marks.Each(asLeftover)}
	for _, l := range v.Refs {
		if l.IsInput() {
			continue
		}
		if content := concreteOnly(l.First); content != heap.Stable {
			out.Refs = append(out.Refs, &heap.Loc{First: content})
		}
	}
	for _, f := range v.Fields {
		if fv := concreteOnly(f.V); fv != heap.Stable {
			out.Fields = append(out.Fields, heap.Field{Step: f.Step, V: fv})
		}
	}
	if out.IsEmpty() {
		return heap.Stable
	}
	return out
}

// asLeftover returns a mark as another call finds it, or nil.
func asLeftover(m *heap.Mark) *heap.Mark {
	switch {
	case m.Src == nil || m.Symbolic() || m.Src.Kind == leak.CallerOrder || m.Src.Kind == leak.Address:
		return nil
	case m.Src.IsStream():
		return m.Doubted(leak.Doubt{Reason: guess.Events})
	case m.Depth >= policy.MaxDepthCounted-1, policy.IsFrail(m) && (m.Flags&heap.Stored == 0 || m.Hops >= policy.MaxFrailHops):
		return m.Doubted(leak.Doubt{Reason: guess.Far, At: m.Call})
	}
	return m
}

// Replay applies a function's summary to a receiver and to variables that hold leftovers, and returns the leaks.
func Replay(p *program.Package, fn *program.Function, fields, globals []program.Leftover) []policy.Hit {
	f := newFrame(p, fn)
	decl, sig := f.Fn.Node.(*ast.FuncDecl), f.Fn.Obj.Signature()
	a := &application{frame: f, summary: program.EmptySummary, at: decl.Name}
	var own []*leak.Source
	hold := func(left program.Leftover) *heap.Value {
		v := a.value(left.V)
		return f.Walk(v, nil, func(v *heap.Value) *heap.Value {
			return v.WithMarks(v.Marks.Each(func(m *heap.Mark) *heap.Mark {
				own = append(own, m.Src)
				return m.With(func(c *heap.Mark) { c.Call = originalCall(left.V, m.Src) }).Doubted(left.Why)
			}))
		})
	}
	for _, left := range globals {
		cell := f.Variable(left.Field)
		f.Put(cell, heap.Join(f.Get(cell), hold(left)))
	}
	recv := f.Blank()
	for _, left := range fields {
		step := heap.FieldStep(left.Field.Name())
		recv = recv.WithField(step, heap.Join(recv.Raw(step), hold(left)))
	}
	var operands []heap.Operand
	for i, t := range syntax.OperandTypes(sig) {
		f.Params = append(f.Params, f.NewCell())
		v := f.Zero(t)
		if i == 0 && len(fields) > 0 {
			if v = recv; syntax.Is[*types.Pointer](t) {
				v = f.Alloc(recv)
			}
		}
		operands = append(operands, heap.Operand{V: v, Typ: t})
	}
	results := f.apply(f.Fn.Summary, order.Callee{Fn: f.Fn.Obj, Sig: sig}, operands, decl.Name)
	f.returns(decl, sig, results)
	hits := slices.DeleteFunc(slices.Concat(f.Hits, f.Withheld), func(h policy.Hit) bool {
		return !slices.Contains(own, h.M.Src) || h.M.Call == ast.Node(decl.Name)
	})
	for i, h := range hits {
		if policy.IsChoice(h.M) && h.M.How == leak.Picked { // any element of a field will do to get at what they share
			hits[i].M = h.M.Doubted(leak.Doubt{Reason: guess.AnyEntry, At: decl.Name})
		}
	}
	return hits
}

// originalCall returns the call that brought a source into the function that left it.
func originalCall(v *heap.Value, src *leak.Source) ast.Node {
	for _, m := range v.Marks {
		if m.Src == src {
			return m.Call
		}
	}
	for _, l := range v.Refs {
		if call := originalCall(l.First, src); call != nil {
			return call
		}
	}
	for _, f := range v.Fields {
		if call := originalCall(f.V, src); call != nil {
			return call
		}
	}
	return nil
}
