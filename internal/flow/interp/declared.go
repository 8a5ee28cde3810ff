package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// callDeclared interprets a call of a function that has directives.
func (f *frame) callDeclared(role directive.Role, c order.Callee, operands []heap.Operand, at ast.Node) ([]*heap.Value, bool) {
	target := f.Target(c.Fn)
	f.sortDeclared(role, c, operands, at)
	for i, o := range operands {
		if role.Has(directive.Sink, operandIndex(c.Fn, i)) {
			f.Reach(f.Flatten(f.asSequence(o.V, o.Typ, at), o.Typ, heap.RawReading, at), leak.Sink{Site: leak.Site{Node: at}, Class: model.Hash, Name: target.Name, Declared: true})
		}
	}
	results, exits := f.dispatch(c, target, slices.Clone(operands), at)
	if f.Mem != nil {
		f.sortDeclared(role, c, operands, at) // and what the callee has added
	}
	results = append(results, make([]*heap.Value, max(0, c.Sig.Results().Len()-len(results)))...)
	for i := range c.Sig.Results().Len() {
		t := c.Sig.Results().At(i).Type()
		if results[i] == nil {
			results[i] = heap.Stable
		}
		v := f.coerce(results[i], t, at)
		switch {
		case role.Has(directive.SortsResult, i) && syntax.IsScalar(t):
			v = heap.Scalar(v.Content().Only(func(m *heap.Mark) bool { return m.State != heap.Varying && m.State != heap.Derived }).Union(f.Dependence(v)))
		case role.Has(directive.SortsResult, i):
			f.SortAll(v, t, leak.Doubt{})
		case role.Has(directive.Unordered, i):
			v = f.shuffle(v, t, &heap.Mark{State: heap.Shuffled, Src: f.NamedSource(leak.Declared, at, target.Name)})
		}
		results[i] = v
	}
	return results, exits
}

// operandIndex returns which operand of fn receives the i'th operand of a call.
// They differ for the arguments of a variadic parameter.
func operandIndex(fn *types.Func, i int) int {
	return min(i, len(syntax.OperandTypes(fn.Signature()))-1)
}

// sortDeclared sorts the operands that //detvet:sorts is about.
func (f *frame) sortDeclared(role directive.Role, c order.Callee, operands []heap.Operand, at ast.Node) {
	for i, o := range operands {
		switch {
		case !role.Has(directive.SortsOperand, operandIndex(c.Fn, i)):
		case syntax.IsScalar(o.Typ) && syntax.Is[*types.Slice](o.Typ):
			f.SortBytes(o, at)
		default:
			f.SortAll(o.V, o.Typ, leak.Doubt{})
		}
	}
}

// CanAct reports whether callDeclared can give an effect to a value of type t.
func CanAct(effect directive.Effect, t types.Type) bool {
	if syntax.IsTypeParam(t) {
		return true // each call has its own type
	}
	s, isStruct := syntax.Core(t).(*types.Struct)
	if syntax.IsError(t) || isStruct && s.NumFields() == 0 || syntax.Is[*types.Signature](t) && syntax.YieldOf(t) == nil {
		return false
	}
	switch effect {
	case directive.Sink:
		return !syntax.Is[*types.Chan](t)
	case directive.SortsOperand:
		return !syntax.IsScalar(t) || syntax.Is[*types.Slice](t) // the callee has only a copy of a string or a number
	case directive.Unordered:
		return canShuffle(t)
	}
	return !model.HasInfo(t, types.IsBoolean) // no result of this type is taken to vary
}

// canShuffle reports whether shuffle finds an order to change in a value of type t.
func canShuffle(t types.Type) bool {
	switch u := syntax.Core(t).(type) {
	case *types.Pointer:
		return syntax.IsTypeParam(u.Elem()) || syntax.Is[*types.Struct](u.Elem()) && canShuffle(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return isListField(field) || syntax.IsTypeParam(field.Type()) })
	case *types.Slice, *types.Chan, *types.Signature:
		return true
	}
	return model.HasInfo(t, types.IsString)
}

func isListField(field *types.Var) bool {
	return syntax.Is[*types.Slice](field.Type()) && !syntax.IsScalar(field.Type())
}

// shuffle gives a result an order: its own, or that of the slices in its fields.
func (f *frame) shuffle(v *heap.Value, t types.Type, order *heap.Mark) *heap.Value {
	switch u := syntax.Core(t).(type) {
	case *types.Pointer:
		if syntax.Is[*types.Struct](u.Elem()) {
			return f.Alloc(f.shuffle(f.Deref(v), u.Elem(), order))
		}
	case *types.Struct:
		for field := range u.Fields() {
			if isListField(field) {
				step := heap.FieldStep(field.Name())
				v = v.WithField(step, f.shuffle(v.Raw(step), field.Type(), order))
			}
		}
	case *types.Slice, *types.Chan, *types.Signature, *types.Basic:
		if model.IsText(t) {
			return v.Plus(heap.Marks{order.Vary(leak.Joined)})
		} else if !syntax.IsScalar(t) {
			return f.Alloc(heap.Join(f.Blank(), f.Reorder(f.Deref(v), heap.Marks{order})))
		}
	}
	return v
}
