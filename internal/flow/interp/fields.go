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

// A leftoverSearch goes through one summary. Its values share cells, so each is read only once.
type leftoverSearch struct {
	pkg     *types.Package
	found   []program.Leftover
	visited map[*heap.Loc]bool
	cells   map[*heap.Loc]*heap.Loc // the copy of each that concreteOnly has made
}

// leftovers returns the orders that a summary leaves in fields and variables of this package.
func (f *frame) leftovers(s *summary.Summary) []program.Leftover {
	if !s.Concrete {
		return nil
	}
	search := &leftoverSearch{pkg: f.Pkg, visited: map[*heap.Loc]bool{}, cells: map[*heap.Loc]*heap.Loc{}}
	for i, v := range s.Results {
		search.visit(v, f.Fn.Obj.Signature().Results().At(i).Type())
	}
	for _, st := range s.Stores {
		search.visit(st.V, st.At.InputType())
		v, at := st.V, st.At
		for ; at.Parent != nil && (!at.Step.IsField() || at.Step == boxed); at = at.Parent {
			if at.Step == heap.StepDeref {
				v = &heap.Value{Refs: []*heap.Loc{{First: v}}}
			} else {
				v = &heap.Value{Fields: []heap.Field{{Step: at.Step, V: v}}}
			}
		}
		if at.Parent != nil {
			search.add(at.Parent.InputType(), at.Step, v)
		} else if v = search.concreteOnly(v); at.Global != nil && v != heap.Stable {
			search.found = append(search.found, program.Leftover{Field: at.Global, V: v})
		}
	}
	return search.found
}

func (s *leftoverSearch) visit(v *heap.Value, t types.Type) {
	for _, l := range v.Refs {
		if target := heap.TypeAt(t, heap.StepDeref); !l.IsInput() && target != nil && !s.visited[l] {
			s.visited[l] = true
			s.visit(l.First, target)
		}
	}
	for _, field := range v.Fields {
		s.add(t, field.Step, field.V)
		s.visit(field.V, heap.TypeAt(t, field.Step))
	}
}

// add records what is left in a field, if its struct is one of this package.
func (s *leftoverSearch) add(owner types.Type, step heap.Step, v *heap.Value) {
	fields, isStruct := syntax.Core(owner).(*types.Struct)
	named := model.Named(owner)
	if !isStruct || named == nil || named.Obj().Pkg() != s.pkg || heap.FieldIndex(fields, step) < 0 {
		return
	}
	if v = s.concreteOnly(v); v != heap.Stable {
		s.found = append(s.found, program.Leftover{Owner: named.Obj(), Field: fields.Field(heap.FieldIndex(fields, step)), V: v})
	}
}

// concreteOnly returns the part of a summary's value that does not depend on inputs.
func (s *leftoverSearch) concreteOnly(v *heap.Value) *heap.Value {
	out := &heap.Value{Marks: v.Marks.Each(asLeftover)}
	for _, l := range v.Refs {
		if l.IsInput() {
			continue
		}
		if s.cells[l] == nil {
			s.cells[l] = &heap.Loc{First: s.concreteOnly(l.First)}
		}
		if s.cells[l].First != heap.Stable {
			out.Refs = append(out.Refs, s.cells[l])
		}
	}
	for _, f := range v.Fields {
		if fv := s.concreteOnly(f.V); fv != heap.Stable {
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

// Replay applies a function's summary to a receiver and to variables that hold leftovers.
// It returns the leaks, and those that count unless the package does something else with their orders.
func Replay(p *program.Package, fn *program.Function, fields, globals []program.Leftover) (hits, provisional []policy.Hit) {
	f := newFrame(p, fn)
	decl, sig := f.Fn.Node.(*ast.FuncDecl), f.Fn.Obj.Signature()
	a := &application{frame: f, summary: program.EmptySummary, at: decl.Name}
	var own []*leak.Source
	hold := func(left program.Leftover) *heap.Value {
		v, calls := a.value(left.V), originalCalls(left.V)
		return f.Walk(v, nil, func(v *heap.Value) *heap.Value {
			return v.WithMarks(v.Marks.Each(func(m *heap.Mark) *heap.Mark {
				own = append(own, m.Src)
				return m.With(func(c *heap.Mark) { c.Call = calls[m.Src] }).Doubted(left.Why)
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
	isOther := func(h policy.Hit) bool { return !slices.Contains(own, h.M.Src) || h.M.Call == ast.Node(decl.Name) }
	provisional = slices.DeleteFunc(f.leftForReaders(decl, sig, results), func(h policy.Hit) bool { return isOther(h) || !h.Sink.IsList })
	hits = slices.DeleteFunc(slices.Concat(f.Hits, f.Withheld), isOther)
	for i, h := range hits {
		if policy.IsChoice(h.M) && h.M.How == leak.Picked { // any element of a field will do to get at what they share
			hits[i].M = h.M.Doubted(leak.Doubt{Reason: guess.AnyEntry, At: decl.Name})
		}
	}
	return hits, provisional
}

// originalCalls returns the call that brought each source into the function that left v.
func originalCalls(v *heap.Value) map[*leak.Source]ast.Node {
	calls := map[*leak.Source]ast.Node{}
	for m := range summary.Marks(v) {
		if calls[m.Src] == nil {
			calls[m.Src] = m.Call
		}
	}
	return calls
}
