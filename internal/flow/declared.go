package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
)

// callDeclared interprets a call of a function that has directives.
func (f *frame) callDeclared(role directive.Role, c callee, operands []operand, at ast.Node) ([]*value, bool) {
	target := f.target(c.fn)
	f.sortDeclared(role, c, operands, at)
	for i, o := range operands {
		if role.Has(directive.Sink, operandIndex(c.fn, i)) {
			f.reach(f.flatten(f.asSequence(o.v, o.typ, at), o.typ, rawReading, at), Sink{Site: Site{Node: at}, Class: model.Hash, Name: target.name, Declared: true})
		}
	}
	results, exits := f.dispatch(c, target, slices.Clone(operands), at)
	if f.mem != nil {
		f.sortDeclared(role, c, operands, at) // and what the callee has added
	}
	results = append(results, make([]*value, max(0, c.sig.Results().Len()-len(results)))...)
	for i := range c.sig.Results().Len() {
		t := c.sig.Results().At(i).Type()
		if results[i] == nil {
			results[i] = stable
		}
		v := f.coerce(results[i], t, at)
		switch {
		case role.Has(directive.SortsResult, i) && isScalar(t):
			v = scalar(v.content().only(func(m *mark) bool { return m.state != varying && m.state != derived }).union(f.dependence(v)))
		case role.Has(directive.SortsResult, i):
			f.sortAll(v, t, Doubt{})
		case role.Has(directive.Unordered, i):
			v = f.shuffle(v, t, &mark{state: shuffled, src: f.namedSource(Declared, at, target.name)})
		}
		results[i] = v
	}
	return results, exits
}

// operandIndex returns which operand of fn receives the i'th operand of a call.
// They differ for the arguments of a variadic parameter.
func operandIndex(fn *types.Func, i int) int { return min(i, len(operandTypes(fn.Signature()))-1) }

// sortDeclared sorts the operands that //detvet:sorts is about.
func (f *frame) sortDeclared(role directive.Role, c callee, operands []operand, at ast.Node) {
	for i, o := range operands {
		switch {
		case !role.Has(directive.SortsOperand, operandIndex(c.fn, i)):
		case isScalar(o.typ) && is[*types.Slice](o.typ):
			f.sortBytes(o, at)
		default:
			f.sortAll(o.v, o.typ, Doubt{})
		}
	}
}

// canAct reports whether callDeclared can give an effect to a value of type t.
func canAct(effect directive.Effect, t types.Type) bool {
	if isTypeParam(t) {
		return true // each call has its own type
	}
	s, isStruct := core(t).(*types.Struct)
	if isError(t) || isStruct && s.NumFields() == 0 || is[*types.Signature](t) && yieldOf(t) == nil {
		return false
	}
	switch effect {
	case directive.Sink:
		return !is[*types.Chan](t)
	case directive.SortsOperand:
		return !isScalar(t) || is[*types.Slice](t) // the callee has only a copy of a string or a number
	case directive.Unordered:
		return canShuffle(t)
	}
	return !model.HasInfo(t, types.IsBoolean) // no result of this type is taken to vary
}

// canShuffle reports whether shuffle finds an order to change in a value of type t.
func canShuffle(t types.Type) bool {
	switch u := core(t).(type) {
	case *types.Pointer:
		return isTypeParam(u.Elem()) || is[*types.Struct](u.Elem()) && canShuffle(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return isListField(field) || isTypeParam(field.Type()) })
	case *types.Slice, *types.Chan, *types.Signature:
		return true
	}
	return model.HasInfo(t, types.IsString)
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func isListField(field *types.Var) bool {
	return is[*types.Slice](field.Type()) && !isScalar(field.Type())
}

// shuffle gives a result an order: its own, or that of the slices in its fields.
func (f *frame) shuffle(v *value, t types.Type, order *mark) *value {
	switch u := core(t).(type) {
	case *types.Pointer:
		if is[*types.Struct](u.Elem()) {
			return f.alloc(f.shuffle(f.deref(v), u.Elem(), order))
		}
	case *types.Struct:
		for field := range u.Fields() {
			if isListField(field) {
				step := fieldStep(field.Name())
				v = v.withField(step, f.shuffle(v.raw(step), field.Type(), order))
			}
		}
	case *types.Slice, *types.Chan, *types.Signature, *types.Basic:
		if model.IsText(t) {
			return v.plus(marks{order.vary(Joined)})
		} else if !isScalar(t) {
			return f.alloc(join(f.blank(), f.reorder(f.deref(v), marks{order})))
		}
	}
	return v
}
