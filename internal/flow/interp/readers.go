package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file finds the orders that a function leaves for readers which are out of sight. Each is a
// leak only if the package neither sorts it nor takes it to another sink, which is known later.

// leftForReaders returns the orders that a function leaves in fields with a json or yaml tag, and in the lists that it publishes.
func (f *frame) leftForReaders(decl *ast.FuncDecl, sig *types.Signature, results []*heap.Value) []policy.Hit {
	if !f.HasOrder {
		return nil
	}
	before, mem := f.checkpoint(), f.Mem
	defer func() {
		withheld := f.Withheld
		f.goBackTo(&before)
		if f.Mem = mem; f.Tracing {
			f.Withheld = append(f.Withheld, withheld...)
		}
	}()
	f.Mem, f.Hits, f.Withheld = f.Mem.Fork(), nil, nil

	// A tagged field is there to be encoded, though the way to the encoder is often too long to follow.
	checkTags := func(v *heap.Value, t types.Type) {
		if f.LeadsToOrder(v) && model.ReplyOf(t) == nil {
			f.LeavesPackage(heap.Operand{V: v, Typ: t}, decl.Name)
			f.ReachTagged(heap.Operand{V: v, Typ: t}, model.YAML, decl.Name)
		}
	}
	for i, v := range results {
		checkTags(v, sig.Results().At(i).Type())
	}
	for _, v := range f.replies {
		checkTags(v, v.Typ)
	}
	for _, param := range f.Params {
		if param.Dirty {
			checkTags(param.Initial(), param.Typ)
		}
	}
	for i := range f.Hits {
		f.Hits[i].Sink.IsKept = true
	}
	for i, v := range results {
		if t := sig.Results().At(i).Type(); isExported(decl, sig) && !syntax.IsScalar(t) && !syntax.Is[*types.Map](t) && f.LeadsToOrder(v) && f.WriterTrait(t) == model.NoTrait {
			f.Reach(f.textsIn(v), leak.Sink{Site: leak.Site{Node: decl.Name}, Class: model.Text, Name: decl.Name.Name})
		}
	}
	if isExported(decl, sig) && f.IsPublic() && !isGeneral(sig) && len(f.Target(f.Fn.Obj).Role) == 0 {
		for i, v := range results {
			t := sig.Results().At(i).Type()
			if model.ReplyOf(t) != nil { // its row says whether the order counts
				continue
			}
			f.publishes(v, t, decl.Name)
			if pointer, ok := syntax.Core(t).(*types.Pointer); ok {
				v, t = f.Deref(v), pointer.Elem()
			}
			for _, field := range v.Fields {
				if field.Step.IsField() && ast.IsExported(field.Step.Name) {
					f.publishes(field.V, heap.TypeAt(t, field.Step), decl.Name)
				}
			}
		}
	}
	return slices.DeleteFunc(f.Hits, func(h policy.Hit) bool { return h.M.How != leak.Joined && !h.Sink.IsList || h.M.Told != 0 })
}

// textsIn returns the marks of the texts in a value that this package has joined in map order, and that no caller can sort.
func (f *frame) textsIn(v *heap.Value) heap.Marks {
	return f.MarksIn(v, func(l *heap.Loc) bool { return !l.IsInput() }, func(m *heap.Mark) bool {
		return m.State == heap.Varying && m.How == leak.Joined && m.Src != nil && m.Src.Kind == leak.MapOrder && m.Src.Node != nil && m.Gather != nil
	})
}

// isGeneral reports whether a function is a tool for any data, like a parallel map. Its callers know what they give it.
func isGeneral(sig *types.Signature) bool {
	return sig.TypeParams() != nil || sig.RecvTypeParams() != nil ||
		slices.ContainsFunc(slices.Collect(sig.Params().Variables()), func(param *types.Var) bool { return syntax.Is[*types.Signature](param.Type()) })
}

// publishes checks a result, or a field of one, that other modules can get. Callers expect no order of a function
// that only lists a map. One that builds the elements, ranks them or joins them with a list gives no such hint.
func (f *frame) publishes(v *heap.Value, t types.Type, name *ast.Ident) {
	elem := heap.TypeAt(t, heap.StepElem)
	if !syntax.Is[*types.Slice](t) || syntax.IsScalar(t) || syntax.IsError(elem) {
		return
	}
	order := f.OfSeveral(f.Contents(v).Order())
	keepsAnOrder := order.Any(func(m *heap.Mark) bool {
		return m.State == heap.Shuffled && m.Symbolic() && m.IsSure() && m.Input.InputType() != nil && syntax.Is[*types.Slice](m.Input.InputType())
	})
	order = order.Each(func(m *heap.Mark) *heap.Mark {
		switch {
		case m.State != heap.Shuffled || m.Src == nil || m.Src.Node == nil || m.Src.Kind > leak.Goroutines || m.Src.IsStream():
			return nil
		case m.Tie != nil && policy.IgnoresCase(m.Tie):
			return nil
		case m.Tie == nil && m.Src.Kind != leak.Goroutines && !keepsAnOrder && m.Flags&heap.Built == 0:
			return nil
		}
		return m.Vary(leak.Joined)
	})
	order = order.Union(f.Contents(v).Marks.Only(func(m *heap.Mark) bool {
		return m.How == leak.Limited && m.Src != nil && m.Src.Node != nil && m.Tie == nil
	}))
	f.Reach(order, leak.Sink{Site: leak.Site{Node: name}, Class: model.Text, Name: name.Name, IsList: true, JSON: model.IsDocument(elem)})
}
