package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
)

// This file tracks the settings that decide what an encoder or a writer does.

// encoderTrait returns what a call does with maps, given its options.
func (f *frame) encoderTrait(c *libraryCall) model.Trait {
	if c.Always {
		return c.Trait
	}
	var tags marks
	unknown := false
	for i, o := range c.operands {
		if c.Op != model.Option && c.Data.Has(i) || isScalar(o.typ) || o.typ != nil && model.HasMethod(o.typ, "Write") {
			continue
		}
		tags = tags.union(f.marksIn(o.v, nil, func(m *mark) bool { return m.state == tagged }))
		unknown = unknown || slices.ContainsFunc(o.v.from, func(l *loc) bool { return l.isInput() || l.made == 0 })
	}
	if t := tags.trait(model.SortsSlices, model.SortsMaps, model.SortsSomeMaps, model.ShufflesMaps); t != model.NoTrait {
		return t
	}
	if unknown && c.Trait == model.ShufflesMaps {
		return model.SortsMaps
	}
	return c.Trait
}

func (f *frame) option(c *libraryCall) *value {
	if n := len(c.operands); n > 0 && f.isZero(c.operands[n-1].e) {
		return nil
	}
	if c.Op == model.Option {
		return scalar(marks{}.add(tag(f.encoderTrait(c))))
	}
	for _, cell := range c.operand(0).v.targets() {
		f.put(cell, f.get(cell).plus(marks{tag(c.Trait)}))
	}
	return c.operand(0).v
}

// optionField tags the value of a field like MarshalOptions.Deterministic.
func (f *frame) optionField(owner types.Type, name string, e ast.Expr, v *value) *value {
	if named := model.Named(owner); named != nil && named.Obj().Pkg() != f.pkg && model.HasInfo(f.info.TypeOf(e), types.IsBoolean|types.IsInteger) {
		if t := model.TraitOf(named.Obj().Pkg(), named.Obj().Name()+"."+name); t != model.NoTrait && !f.isZero(e) {
			return v.plus(marks{tag(t)})
		}
	}
	return v
}

// globalValue returns the value of a package-level variable.
func (f *frame) globalValue(obj *types.Var) *value {
	v := f.mem.get(f.variable(obj))
	if isError(obj.Type()) {
		return stable
	}
	if obj.Pkg() != f.pkg {
		return v.plus(marks{}.add(tag(model.TraitOf(obj.Pkg(), obj.Name()))))
	}
	if spec := f.initializers[obj]; spec != nil && model.Named(obj.Type()) != nil && model.Named(obj.Type()).Obj().Pkg() != f.pkg { // var json = jsoniter.ConfigFastest
		f.analyze(spec)
		return v.plus(f.globalTags[obj])
	}
	return v
}
