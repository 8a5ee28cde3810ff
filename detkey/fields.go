package detkey

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// A field is one member of the object that a struct becomes.
type field struct {
	place
	name   string
	tagged bool                     // the name comes from the json tag
	label  string                   // the name in quotes, and a colon
	omit   func(reflect.Value) bool // nil if the field is always written
	write  writer
}

// A place locates a field, perhaps within embedded structs.
type place struct {
	index    []int
	selector string // as in "Base.ID"
}

func (p place) child(f reflect.StructField) place {
	selector := f.Name
	if p.selector != "" {
		selector = p.selector + "." + f.Name
	}
	return place{slices.Concat(p.index, f.Index), selector}
}

// A badField is the reason for which no value of a struct type has a key.
type badField struct {
	selector string
	cause    error
}

// fieldsOf returns the fields that are written for the struct type t, in canonical order.
//
// Of several fields with one name the least deeply embedded wins, and then the
// one whose name is in its tag. On a tie encoding/json drops them all, so two
// different values would get one key.
func fieldsOf(t reflect.Type) ([]field, *badField) {
	all, bad := candidatesOf(t)
	if bad != nil {
		return nil, bad
	}
	slices.SortStableFunc(all, func(a, b field) int {
		return cmp.Or(compareNames(a.name, b.name), cmp.Compare(a.rank(), b.rank()))
	})
	var winners []field
	for _, f := range all {
		if len(winners) == 0 || winners[len(winners)-1].name != f.name {
			winners = append(winners, f)
		} else if winner := winners[len(winners)-1]; winner.rank() == f.rank() {
			return nil, &badField{f.selector, fmt.Errorf("duplicate key %q: %s has the same name", f.name, winner.selector)}
		}
	}
	return winners, nil
}

// rank orders the fields of one name. The lowest wins.
func (f field) rank() int {
	if f.tagged {
		return 2 * len(f.index)
	}
	return 2*len(f.index) + 1
}

// candidatesOf lists the fields of t and of the structs that it embeds, level by level.
func candidatesOf(t reflect.Type) ([]field, *badField) {
	type embedded struct {
		place
		typ reflect.Type
	}
	type sighting struct{ depth, count int }

	var all []field
	seen := map[reflect.Type]sighting{}
	for queue := []embedded{{typ: t}}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		// A type loses to itself at a lesser depth, and two at one depth are enough for a tie.
		before := seen[parent.typ]
		if before.count == 2 || before.count == 1 && before.depth < len(parent.index) {
			continue
		}
		seen[parent.typ] = sighting{len(parent.index), before.count + 1}

		for _, f := range declaredFields(parent.typ) {
			at := parent.child(f)
			tags, err := tagsOf(f)
			switch {
			case err != nil:
				return nil, &badField{at.selector, err}
			case !counts(f):
			case !embedsStruct(f) || tags.name != "":
				all = append(all, newField(f, at, tags))
			case isTime(pointee(f.Type)):
				return nil, &badField{at.selector, errors.New("the embedded time would be left out; give it a field name")}
			default:
				queue = append(queue, embedded{at, pointee(f.Type)})
			}
		}
	}
	return all, nil
}

func newField(f reflect.StructField, at place, tags tags) field {
	name := cmp.Or(tags.name, f.Name)
	var write writer
	if tags.set {
		write = setWriter(f.Type)
	} else if tags.quoted {
		write = quotedWriter(f.Type)
	}
	if write == nil {
		write = planFor(f.Type).write
	}
	return field{
		place:  at,
		name:   name,
		tagged: tags.name != "",
		label:  `"` + name + `":`, // no valid name needs an escape
		omit:   omitterFor(f, tags),
		write:  write,
	}
}

// counts reports whether encoding/json looks at f at all.
func counts(f reflect.StructField) bool {
	return (f.IsExported() || embedsStruct(f)) && f.Tag.Get("json") != "-"
}

func embedsStruct(f reflect.StructField) bool {
	return f.Anonymous && pointee(f.Type).Kind() == reflect.Struct
}

// pointee returns T for *T, and any other type as it is.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// declaredFields returns a struct's own fields. Go 1.25 lacks [reflect.Type.Fields].
func declaredFields(t reflect.Type) []reflect.StructField {
	fields := make([]reflect.StructField, t.NumField())
	for i := range fields {
		fields[i] = t.Field(i)
	}
	return fields
}
