package fix

import (
	"go/types"
	"slices"
)

// every reports whether t, or each type that a type parameter allows, is a
// basic type with one of the properties.
func every(t types.Type, info types.BasicInfo) bool {
	if t == nil {
		return false
	}
	if _, isParam := types.Unalias(t).(*types.TypeParam); !isParam && types.IsInterface(t) {
		return false
	}
	return allows(t, info)
}

func allows(t types.Type, info types.BasicInfo) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&info != 0
	case *types.Union:
		for term := range u.Terms() {
			if !allows(term.Type(), info) {
				return false
			}
		}
		return true
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if allows(embedded, info) {
				return true
			}
		}
	}
	return false
}

// isOrdered reports whether values of t can be sorted.
func isOrdered(t types.Type) bool { return every(t, types.IsOrdered) }

// isExact reports whether t is ordered, and its values that tie are the same.
// Floating-point numbers have two zeros, and NaN, which cannot be looked up again.
func isExact(t types.Type) bool { return every(t, types.IsInteger|types.IsString) }

// mapOf returns the map type that t is, or that a type parameter stands for, or nil.
func mapOf(t types.Type) *types.Map {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		iface := param.Underlying().(*types.Interface)
		if iface.NumEmbeddeds() != 1 {
			return nil
		}
		t = iface.EmbeddedType(0)
		if union, ok := t.(*types.Union); ok && union.Len() == 1 {
			t = union.Term(0).Type()
		}
	}
	if t == nil {
		return nil
	}
	m, _ := t.Underlying().(*types.Map)
	return m
}

// mayBeSameMap reports whether a value of type t can be a map of type m, in some instance of generic code.
func mayBeSameMap(t types.Type, m *types.Map) bool {
	other := mapOf(t)
	if other == nil {
		_, isParam := types.Unalias(t).(*types.TypeParam)
		return isParam
	}
	fits := func(a, b types.Type) bool { return types.Identical(a, b) || isGeneric(a) || isGeneric(b) }
	return fits(other.Key(), m.Key()) && fits(other.Elem(), m.Elem())
}

// isGeneric reports whether t may be written with a type parameter.
func isGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return false
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), isGeneric)
	case *types.Map:
		return isGeneric(t.Key()) || isGeneric(t.Elem())
	case interface{ Elem() types.Type }:
		return isGeneric(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return isGeneric(f.Type()) })
	case *types.Interface:
		return !t.Empty()
	}
	return true
}

// leadsTo reports whether a map of type m can be reached from a value of type t.
// An interface or a function counts if hidden is set.
func leadsTo(t types.Type, m *types.Map, hidden bool) bool {
	seen := map[types.Type]bool{}
	for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if t == nil || seen[t] {
			continue
		}
		if seen[t] = true; mayBeSameMap(t, m) || len(seen) > 10*maxReached {
			return true
		}
		switch u := t.Underlying().(type) {
		case *types.Interface, *types.Signature:
			if hidden {
				return true
			}
		case *types.Struct:
			for field := range u.Fields() {
				queue = append(queue, field.Type())
			}
		case *types.Map:
			queue = append(queue, u.Key(), u.Elem())
		case interface{ Elem() types.Type }:
			queue = append(queue, u.Elem())
		}
	}
	return false
}
