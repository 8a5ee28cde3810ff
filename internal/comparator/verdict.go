// Package comparator reads an ordering and says whether it leaves ties.
package comparator

import (
	"go/types"
	"slices"
	"strings"
)

// A Kind says what is known about a sort key from its form alone.
type Kind uint8

// The kinds of key.
const (
	Plain    Kind = iota // a field or the element itself
	Identity             // named like something unique: an ID, a name, a position
	Measure              // a length, a boolean, a time, a count, a folded or computed value
	Lookup               // an entry of a table that is indexed by the element
)

// A Key is one thing that an ordering compares.
type Key struct {
	// Path leads from the element to the key, in steps of ".field", "[table]",
	// "~function", and "!function" for one that loses information. It is empty
	// for the element itself.
	Path string
	Kind Kind
}

// Label returns a short name for the key, for use in a message.
func (k Key) Label() string {
	if strings.HasSuffix(k.Path, "!len") {
		return "length"
	}
	name := LastName(k.Path)
	if name == "" {
		return "value"
	}
	return name
}

// LastName returns the name in the last step of a path that has one.
func LastName(path string) string {
	for {
		i := strings.LastIndexAny(path, ".[~!")
		if i < 0 {
			return ""
		}
		if name := strings.TrimSuffix(path[i+1:], "]"); name != "" {
			return name
		}
		path = path[:i]
	}
}

// An Ordering is what a comparator compares, in the order in which it does.
type Ordering struct {
	Keys []Key
	// Opaque is set if the comparator also does something that was not understood.
	Opaque bool
	// Delegate is a function variable to which it hands both elements.
	Delegate *types.Var
	// Field is the receiver's field that holds the elements, for a Less method of a struct.
	Field string
}

// A Role is the part of a map entry that a field was filled from.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	MapKey
	MapValue
)

// A Verdict says whether an ordering leaves ties.
type Verdict uint8

// The verdicts. Unknown is treated as NoTies.
const (
	Unknown Verdict = iota
	NoTies
	Ties
)

// Judge returns the verdict on sorting elements of type elem, which may be
// nil. The role function is given a key's path.
func (o Ordering) Judge(elem types.Type, role func(path string) Role) Verdict {
	if o.Opaque || o.Delegate != nil || len(o.Keys) == 0 {
		return Unknown
	}
	for _, key := range o.Keys {
		if key.Path == "" || role(key.Path) == MapKey {
			return NoTies
		}
	}
	if elem != nil && isStruct(elem) {
		if len(o.Remaining(elem)) == 0 {
			return NoTies
		} else if o.coversStructIn(elem) {
			return Unknown
		}
	}
	if slices.ContainsFunc(o.Keys, func(k Key) bool { return k.Kind == Identity }) {
		return Unknown
	}
	last := o.Keys[len(o.Keys)-1]
	if last.Kind == Measure || last.Kind == Lookup || role(last.Path) == MapValue {
		return Ties
	}
	return Unknown
}

// coversStructIn reports whether the keys include all the fields of a struct within the element.
func (o Ordering) coversStructIn(elem types.Type) bool {
	for owner := range structOf(elem).Fields() {
		s := structOf(owner.Type())
		if s != nil && s.NumFields() > 1 && !slices.ContainsFunc(slices.Collect(s.Fields()), func(field *types.Var) bool {
			return !o.Compares("."+owner.Name()+"."+field.Name()) && !(owner.Embedded() && o.Compares("."+field.Name()))
		}) {
			return true
		}
	}
	return false
}

// Remaining returns the fields of a struct, or of a pointer to one, that the
// ordering does not compare.
func (o Ordering) Remaining(elem types.Type) []*types.Var {
	var fields []*types.Var
	if s := structOf(elem); s != nil {
		for field := range s.Fields() {
			if field.Name() != "_" && !o.Compares("."+field.Name()) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// Compares reports whether path is one of the keys.
func (o Ordering) Compares(path string) bool {
	return slices.ContainsFunc(o.Keys, func(k Key) bool { return k.Path == path })
}

// Within reports whether path is outer, or goes on from it.
func Within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || strings.ContainsRune(".[~!", rune(rest[0])))
}

func isStruct(t types.Type) bool { return structOf(t) != nil }

func structOf(t types.Type) *types.Struct {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	s, _ := t.Underlying().(*types.Struct)
	return s
}
