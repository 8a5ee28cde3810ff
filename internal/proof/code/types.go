package code

import (
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// IsExact reports whether two values of type t that are equal cannot be told apart, and have one
// order. That holds for integers and strings, and not for floats, which have 0 and -0.
func IsExact(t types.Type) bool { return IsAlways(t, types.IsInteger|types.IsString) }

// IsAlways reports whether t, or each type that a type parameter may be, is a basic type with one of some properties.
func IsAlways(t types.Type, info types.BasicInfo) bool {
	if t == nil {
		return false
	}
	if union, ok := t.(*types.Union); ok {
		return !slices.ContainsFunc(slices.Collect(union.Terms()), func(term *types.Term) bool { return !IsAlways(term.Type(), info) })
	}
	if constraint, ok := t.Underlying().(*types.Interface); ok {
		return slices.ContainsFunc(slices.Collect(constraint.EmbeddedTypes()), func(t types.Type) bool { return IsAlways(t, info) })
	}
	return model.HasInfo(t, info)
}

// Elem returns the type of the elements of a slice, an array, a map, a channel or an iterator, or what a pointer points to, or nil.
func Elem(t types.Type) types.Type {
	if container, ok := syntax.Core(t).(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	if yield := syntax.YieldOf(t); yield != nil && yield.Params().Len() > 0 {
		return yield.Params().At(0).Type()
	}
	return nil
}

// Ranged returns the type of the first or the second variable of a range over a t, or nil if that is a basic one.
func Ranged(t types.Type, i int) types.Type {
	if yield := syntax.YieldOf(t); yield != nil && i < yield.Params().Len() {
		return yield.Params().At(i).Type()
	}
	switch core := syntax.Core(t).(type) {
	case *types.Map:
		return []types.Type{core.Key(), core.Elem()}[i]
	case *types.Chan:
		return core.Elem()
	case *types.Pointer:
		return Ranged(core.Elem(), i)
	}
	return []types.Type{nil, Elem(t)}[i]
}

// IsAlike reports whether a value of one type can be converted to the other, and then shares its memory.
func IsAlike(a, b types.Type) bool {
	return a != nil && b != nil && types.IdenticalIgnoreTags(syntax.Core(a), syntax.Core(b))
}

// MayShare is like [IsAlike], but a type parameter inside a map, a slice or a pointer may stand for any type.
func MayShare(a, b types.Type) bool {
	var mayBeSame func(a, b types.Type, depth int) bool
	mayBeSame = func(a, b types.Type, depth int) bool {
		if depth > 0 && (syntax.IsTypeParam(a) || syntax.IsTypeParam(b)) || depth > 0 && types.Identical(a, b) {
			return true
		} else if depth > 0 && (model.Named(a) != nil || model.Named(b) != nil) {
			return false
		}
		switch x := syntax.Core(a).(type) {
		case *types.Map:
			y, ok := syntax.Core(b).(*types.Map)
			return ok && mayBeSame(x.Key(), y.Key(), depth+1) && mayBeSame(x.Elem(), y.Elem(), depth+1)
		case *types.Slice:
			return syntax.Is[*types.Slice](b) && mayBeSame(x.Elem(), Elem(b), depth+1)
		case *types.Pointer:
			return syntax.Is[*types.Pointer](b) && mayBeSame(x.Elem(), Elem(b), depth+1)
		}
		return false
	}
	return IsAlike(a, b) || mayBeSame(a, b, 0)
}

// HasPart reports whether a test holds for t, or for the type of a field or an array's element at any depth in it.
func HasPart(t types.Type, test func(types.Type) bool) bool {
	var seen map[types.Type]bool // a struct with two fields of one type, in each of 30 levels, has a billion parts
	var visit func(t types.Type, depth int) bool
	visit = func(t types.Type, depth int) bool {
		if depth > 2 {
			if seen[t] {
				return false
			} else if seen == nil {
				seen = map[types.Type]bool{}
			}
			seen[t] = true
		}
		switch core := syntax.Core(t).(type) {
		case *types.Array:
			return test(t) || visit(core.Elem(), depth+1)
		case *types.Struct:
			for field := range core.Fields() {
				if visit(field.Type(), depth+1) {
					return true
				}
			}
		}
		return test(t)
	}
	return visit(t, 0)
}

// MayPointInto reports whether t is a pointer or a slice that may lead to a part of a value of another type.
func MayPointInto(t, whole types.Type) bool {
	if syntax.Is[*types.Pointer](t) {
		return Holds(whole, Elem(t))
	}
	return syntax.Is[*types.Slice](t) && HasPart(whole, func(part types.Type) bool { return syntax.Is[*types.Array](part) && IsAlike(Elem(part), Elem(t)) })
}

// Holds reports whether a value of type t is a part, or has one among its fields and the elements of its arrays.
func Holds(t, part types.Type) bool {
	return HasPart(t, func(t types.Type) bool { return MayShare(t, part) })
}

// Reaches reports whether code that is given a t may get from there to the memory of a target, or into some content. A copy does not count.
func Reaches(t, target, content types.Type) bool {
	seen, steps := map[types.Type]bool{}, 0
	var visit func(t types.Type, isShared bool) bool
	visit = func(t types.Type, isShared bool) bool {
		if steps++; steps > maxTypes*maxTypes {
			return true
		} else if t == nil || model.IsNamed(t, "time", "Time") {
			return false
		}
		switch core := syntax.Core(t).(type) {
		case *types.Basic:
			return isShared && IsAlike(t, target) || core.Kind() == types.UnsafePointer
		case *types.Array:
			return isShared && IsAlike(t, target) || visit(core.Elem(), isShared)
		case *types.Struct:
			return isShared && IsAlike(t, target) || slices.ContainsFunc(slices.Collect(core.Fields()), func(f *types.Var) bool { return visit(f.Type(), isShared) })
		case interface{ Elem() types.Type }:
			if seen[t] {
				return false
			}
			seen[t] = true
			table, isMap := core.(*types.Map)
			return len(seen) > maxTypes || MayShare(t, target) || MayPointInto(t, content) || visit(core.Elem(), true) || isMap && visit(table.Key(), true)
		}
		return !IsAlways(t, types.IsOrdered) // an interface or a function
	}
	return visit(t, false)
}

// maxTypes bounds a walk over the parts of a type.
const maxTypes = 500
