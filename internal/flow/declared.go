package flow

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
)

// callDeclared interprets a call of a function that has directives.
func (f *frame) callDeclared(role directive.Role, c callee, operands []operand, at ast.Node) ([]*value, bool) {
	target := f.target(c.fn)
	arguments := operands
	if c.fn.Signature().Recv() != nil && c.fn.Signature().Params().Len() > 0 {
		arguments = operands[1:]
	}
	for _, o := range arguments {
		if role&directive.Sorts != 0 {
			f.sortAll(o.v, o.typ)
		}
		if role&directive.Sink != 0 {
			f.reach(f.flatten(f.asSequence(o.v, o.typ, at), o.typ, rawReading, at), Sink{Site: Site{Node: at}, Class: model.Hash, Name: target.name, Declared: true})
		}
	}
	results, exits := f.dispatch(c, target, operands, at)
	results = append(results, make([]*value, max(0, c.sig.Results().Len()-len(results)))...)
	for i := range c.sig.Results().Len() {
		t := c.sig.Results().At(i).Type()
		if results[i] == nil {
			results[i] = stable
		}
		v := f.coerce(results[i], t, at)
		switch {
		case role&directive.Sorts != 0 && isScalar(t):
			v = scalar(v.content().only(func(m *mark) bool { return m.state != varying && m.state != derived }).union(f.dependence(v)))
		case role&directive.Sorts != 0:
			f.sortAll(v, t)
		case role&directive.Unordered != 0:
			v = f.shuffle(v, t, &mark{state: shuffled, src: f.namedSource(Declared, at, target.name)})
		}
		results[i] = v
	}
	return results, exits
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
			if is[*types.Slice](field.Type()) && !isScalar(field.Type()) {
				v = v.withField(field.Name(), f.shuffle(v.raw(field.Name()), field.Type(), order))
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
