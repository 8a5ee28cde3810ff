package fix

import (
	"fmt"
	"go/token"
	"go/types"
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

// isExact reports whether t is ordered and has no NaN, which cannot be looked up again.
func isExact(t types.Type) bool { return every(t, types.IsInteger|types.IsString) }

// sortCall returns a statement that sorts a slice in place.
func (e *editor) sortCall(list string, t types.Type, pos token.Pos) string {
	switch {
	case e.atLeast("go1.21"):
		return fmt.Sprintf("%s(%s)", e.std("slices", "Sort", pos), list)
	case types.Identical(t, types.Typ[types.String]):
		return fmt.Sprintf("%s(%s)", e.std("sort", "Strings", pos), list)
	case types.Identical(t, types.Typ[types.Int]):
		return fmt.Sprintf("%s(%s)", e.std("sort", "Ints", pos), list)
	}
	e.need(pos, "int", "bool")
	e.failed = e.failed || !isExact(t) || list == "i" || list == "j"
	return fmt.Sprintf("%s(%[2]s, func(i, j int) bool { return %[2]s[i] < %[2]s[j] })", e.std("sort", "Slice", pos), list)
}
