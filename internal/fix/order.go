package fix

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
)

// This file spells the code that sorts.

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
	if !isExact(t) || list == "i" || list == "j" {
		e.refuse(cannotSpell)
	}
	return fmt.Sprintf("%s(%[2]s, func(i, j int) bool { return %[2]s[i] < %[2]s[j] })", e.std("sort", "Slice", pos), list)
}

// maxKeyFields bounds the comparator that a fix writes.
const maxKeyFields = 4

// A part is what a comparator reads of a key: a field, or all of an array.
type part struct {
	path    string // such as ".Name" or "[:]"
	isArray bool
}

// partsOf returns the parts that order all values of a struct or an array type, or nil.
func (e *editor) partsOf(t types.Type, path string) (parts []part) {
	switch u := t.Underlying().(type) {
	case *types.Array:
		if isExact(u.Elem()) {
			return []part{{path + "[:]", true}}
		}
	case *types.Struct:
		for field := range u.Fields() {
			inner := []part{{path: path + "." + field.Name()}}
			if !isExact(field.Type()) {
				inner = e.partsOf(field.Type(), inner[0].path)
			}
			parts = append(parts, inner...)
			if inner == nil || len(parts) > maxKeyFields || field.Name() == "_" || !field.Exported() && field.Pkg() != e.pass.Pkg {
				return nil
			}
		}
	}
	return parts
}

// comparator returns a function literal that compares values of t by their parts.
func (e *editor) comparator(t types.Type, parts []part, pos token.Pos) string {
	var terms []string
	for _, p := range parts {
		pkg := "cmp"
		if p.isArray {
			pkg = "slices"
		}
		terms = append(terms, fmt.Sprintf("%s(a%s, b%[2]s)", e.std(pkg, "Compare", pos), p.path))
	}
	result := terms[0]
	if len(terms) > 1 {
		result = fmt.Sprintf("%s(%s)", e.std("cmp", "Or", pos), strings.Join(terms, ", "))
	}
	e.need(pos, "int")
	return fmt.Sprintf("func(a, b %s) int {%s\treturn %s%[2]s}", e.typeName(t, pos), e.newline(pos), result)
}
