package flow

import (
	"go/types"

	"github.com/detvet/detvet/internal/model"
)

// isScalar reports whether values of type t have only marks.
func isScalar(t types.Type) bool {
	if t == nil {
		return false
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind() != types.UntypedNil
	}
	return model.IsText(t)
}

// isError reports whether t is error, or an interface that extends it.
func isError(t types.Type) bool {
	if t == nil {
		return false
	}
	iface, ok := t.Underlying().(*types.Interface)
	for i := 0; ok && i < iface.NumMethods(); i++ {
		if method := iface.Method(i); method.Name() == "Error" {
			sig := method.Signature()
			return sig.Params().Len() == 0 && sig.Results().Len() == 1 && model.HasInfo(sig.Results().At(0).Type(), types.IsString)
		}
	}
	return false
}

// core returns the underlying type of t or, for a type parameter, that of the
// first type in its constraint.
func core(t types.Type) types.Type {
	for range 8 { // constraints may embed each other
		if t == nil {
			return nil
		}
		iface, ok := t.Underlying().(*types.Interface)
		if !ok {
			return t.Underlying()
		}
		if iface.IsMethodSet() || iface.NumEmbeddeds() == 0 {
			return iface
		}
		t = iface.EmbeddedType(0)
		if union, ok := t.(*types.Union); ok {
			t = union.Term(0).Type()
		}
	}
	return t.Underlying()
}

// typeAt returns the type that a step leads to from a t, or nil. The cell of
// a slice, a map or a channel has the type of its header.
func typeAt(t types.Type, step step) types.Type {
	switch u := core(t).(type) {
	case *types.Pointer:
		if step == stepDeref {
			return u.Elem()
		}
	case *types.Struct:
		if i := fieldIndex(u, step); i >= 0 {
			return u.Field(i).Type()
		}
	case interface{ Elem() types.Type }:
		switch m, isMap := u.(*types.Map); {
		case step == stepDeref:
			return t
		case step != stepKey:
			return u.Elem()
		case isMap:
			return m.Key()
		}
	}
	return nil
}

func fieldIndex(s *types.Struct, step step) int {
	for i := range s.NumFields() {
		if fieldStep(s.Field(i).Name()) == step {
			return i
		}
	}
	return -1
}

// is reports whether the core type of t is a T.
func is[T types.Type](t types.Type) bool {
	_, ok := core(t).(T)
	return ok
}

// yieldOf returns the signature of an iterator's yield function, or nil.
func yieldOf(t types.Type) *types.Signature {
	sig, ok := core(t).(*types.Signature)
	if !ok || sig.Params().Len() != 1 || sig.Results().Len() != 0 {
		return nil
	}
	yield, ok := core(sig.Params().At(0).Type()).(*types.Signature)
	if !ok || yield.Params().Len() > 2 || yield.Results().Len() != 1 || !model.HasInfo(yield.Results().At(0).Type(), types.IsBoolean) {
		return nil
	}
	return yield
}

func operandTypes(sig *types.Signature) []types.Type {
	ts := make([]types.Type, 0, 1+sig.Params().Len())
	if recv := sig.Recv(); recv != nil {
		ts = append(ts, recv.Type())
	}
	for param := range sig.Params().Variables() {
		ts = append(ts, param.Type())
	}
	return ts
}
