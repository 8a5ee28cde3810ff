package interp

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file tracks the settings that decide what an encoder or a writer does.

// encoderTrait returns what a call does with maps, given its options.
func (f *frame) encoderTrait(c *libraryCall) model.Trait {
	if c.Always {
		return c.Trait
	}
	var tags heap.Marks
	unknown := false
	for i, o := range c.operands {
		if c.Op != model.Option && c.Data.Has(i) || syntax.IsScalar(o.Typ) || o.Typ != nil && model.HasMethod(o.Typ, "Write") {
			continue
		}
		tags = tags.Union(f.MarksIn(o.V, nil, func(m *heap.Mark) bool { return m.State == heap.Tagged }))
		unknown = unknown || slices.ContainsFunc(o.V.From, func(l *heap.Loc) bool { return l.IsInput() || l.Made == 0 })
	}
	if t := tags.Trait(model.SortsSlices, model.SortsMaps, model.SortsSomeMaps, model.ShufflesMaps); t != model.NoTrait {
		return t
	}
	if unknown && c.Trait == model.ShufflesMaps {
		return model.SortsMaps
	}
	return c.Trait
}

func (f *frame) option(c *libraryCall) *heap.Value {
	if n := len(c.operands); n > 0 && f.IsZero(c.operands[n-1].E) {
		return nil
	}
	if c.Op == model.Option {
		return heap.Scalar(heap.Marks{}.Add(heap.Tag(f.encoderTrait(c))))
	}
	for _, cell := range c.operand(0).V.Targets() {
		f.Put(cell, f.Get(cell).Plus(heap.Marks{heap.Tag(c.Trait)}))
	}
	return c.operand(0).V
}

// optionField tags the value of a field like MarshalOptions.Deterministic.
func (f *frame) optionField(owner types.Type, name string, e ast.Expr, v *heap.Value) *heap.Value {
	if named := model.Named(owner); named != nil && named.Obj().Pkg() != f.Pkg && model.HasInfo(f.Info.TypeOf(e), types.IsBoolean|types.IsInteger) {
		if t := model.TraitOf(named.Obj().Pkg(), named.Obj().Name()+"."+name); t != model.NoTrait && !f.IsZero(e) {
			if value, ok := f.Info.Uses[syntax.NameIn(e)].(*types.Const); ok { // Sort: cbor.SortFastShuffle
				t = cmp.Or(model.TraitOf(value.Pkg(), value.Name()), t)
			}
			return v.Plus(heap.Marks{heap.Tag(t)})
		}
	}
	return v
}

// globalValue returns the value of a package-level variable.
func (f *frame) globalValue(obj *types.Var) *heap.Value {
	v := f.Mem.Get(f.Variable(obj))
	if syntax.IsError(obj.Type()) {
		return heap.Stable
	}
	if obj.Pkg() != f.Pkg {
		return v.Plus(heap.Marks{}.Add(heap.Tag(model.TraitOf(obj.Pkg(), obj.Name()))))
	}
	if spec := f.Initializers[obj]; spec != nil && model.Named(obj.Type()) != nil && model.Named(obj.Type()).Obj().Pkg() != f.Pkg { // var json = jsoniter.ConfigFastest
		f.Analyze(spec)
		return v.Plus(f.GlobalTags[obj])
	}
	return v
}
