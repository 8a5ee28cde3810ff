package syntax

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/detvet/detvet/internal/model"
)

// DisplayName returns the name by which a message calls a function.
func DisplayName(fn *types.Func) string {
	name := model.Name(fn)
	if fn.Pkg() == nil || strings.Contains(name, ".") && !ast.IsExported(name) {
		return name
	}
	return fn.Pkg().Name() + "." + name
}

func IsTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// IsSortInterface reports whether t has the methods by which package sort moves elements.
func IsSortInterface(t types.Type) bool {
	return t != nil && !IsScalar(t) && model.HasMethod(t, "Swap") && model.HasMethod(t, "Less")
}

// TakesAny reports whether a function has a parameter that accepts any type.
func TakesAny(sig *types.Signature) bool {
	for param := range sig.Params().Variables() {
		t := param.Type()
		if slice, ok := t.(*types.Slice); ok {
			t = slice.Elem()
		}
		if iface, ok := t.Underlying().(*types.Interface); ok && (iface.Empty() || model.HasMethod(t, "ProtoReflect")) {
			return true
		}
	}
	return false
}

// IsScalar reports whether values of type t have only marks.
func IsScalar(t types.Type) bool {
	if t == nil {
		return false
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind() != types.UntypedNil
	}
	return model.IsText(t)
}

// IsError reports whether t is error, or an interface that extends it.
func IsError(t types.Type) bool {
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

// Core returns the underlying type of t or, for a type parameter, that of the
// first type in its constraint.
func Core(t types.Type) types.Type {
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

// Is reports whether the core type of t is a T.
func Is[T types.Type](t types.Type) bool {
	_, ok := Core(t).(T)
	return ok
}

// YieldOf returns the signature of an iterator's yield function, or nil.
func YieldOf(t types.Type) *types.Signature {
	sig, ok := Core(t).(*types.Signature)
	if !ok || sig.Params().Len() != 1 || sig.Results().Len() != 0 {
		return nil
	}
	yield, ok := Core(sig.Params().At(0).Type()).(*types.Signature)
	if !ok || yield.Params().Len() > 2 || yield.Results().Len() != 1 || !model.HasInfo(yield.Results().At(0).Type(), types.IsBoolean) {
		return nil
	}
	return yield
}

func OperandTypes(sig *types.Signature) []types.Type {
	ts := make([]types.Type, 0, 1+sig.Params().Len())
	if recv := sig.Recv(); recv != nil {
		ts = append(ts, recv.Type())
	}
	for param := range sig.Params().Variables() {
		ts = append(ts, param.Type())
	}
	return ts
}
