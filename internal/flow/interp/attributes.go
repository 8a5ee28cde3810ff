package interp

import (
	"go/ast"
	"go/types"
	"reflect"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file reads what a Terraform provider puts into its state. The order of a slice counts
// if the schema declares a list. It has a doubt if that is a set, or is not in this package.

// attributes returns the marks of what a call stores in one attribute, or in all of them.
func (f *frame) attributes(c *libraryCall) heap.Marks {
	value := c.operand(c.Data.First())
	r := attributeReader{frame: f, at: c.at}
	return r.read(r.nameIn(c.operand(c.With).E), value.V, value.Typ, 0)
}

type attributeReader struct {
	*frame
	at ast.Node
}

// maxBlocks bounds the steps into nested blocks. All that lies deeper has the doubt.
const maxBlocks = 6

// nameIn returns the name in "zones", or the last one in path.Root("rule").AtName("zones"), or "".
func (r attributeReader) nameIn(e ast.Expr) string {
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) == 1 {
		e = call.Args[0]
	}
	return r.ConstantText(e)
}

// read returns the marks of the attribute that has this name and this value.
func (r attributeReader) read(name string, v *heap.Value, t types.Type, depth int) (ms heap.Marks) {
	if dynamic := v.DynamicType(); dynamic != nil {
		t = dynamic
	}
	if r.Spend(1); v.IsBlank() {
		return nil
	}
	maybeSet := leak.Doubt{Reason: guess.AnyOrder, At: r.at}
	switch u := syntax.Core(t).(type) {
	case *types.Basic:
		return v.Content()
	case *types.Pointer:
		if depth < maxBlocks {
			return r.read(name, r.Deref(v), u.Elem(), depth+1)
		}
	case *types.Slice:
		if syntax.IsScalar(t) || depth >= maxBlocks {
			break
		}
		content := r.Deref(v)
		order := r.OfSeveral(content.Order().Only(heap.IsShuffled)).Each(func(m *heap.Mark) *heap.Mark { return m.Vary(leak.Joined) })
		if len(order) > 0 && !r.Schema().IsList(name) {
			order = order.Doubted(maybeSet)
		}
		return order.Union(r.read("", content.Part(heap.StepElem), u.Elem(), depth+1))
	case *types.Map: // a block of the SDK
		content := r.Deref(v)
		for _, field := range content.Fields {
			if field.Step.IsConstant() && depth < maxBlocks {
				ms = ms.Union(r.read(field.Step.Name, field.V, u.Elem(), depth+1))
			}
		}
	case *types.Struct: // a block of the framework, or one of its values
		if model.HasMethod(t, "ToTerraformValue") {
			return r.Flatten(v, t, heap.RawReading, r.at)
		}
		for i := range u.NumFields() {
			if tag := reflect.StructTag(u.Tag(i)).Get("tfsdk"); tag != "-" && (tag != "" || u.Field(i).Embedded()) {
				ms = ms.Union(r.read(tag, v.Part(heap.FieldStep(u.Field(i).Name())), u.Field(i).Type(), depth))
			}
		}
		return ms
	}
	return ms.Union(r.Flatten(v, t, heap.RawReading, r.at).Doubted(maybeSet))
}
