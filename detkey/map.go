package detkey

import (
	"reflect"
	"slices"
	"strconv"
)

var (
	anyMapType    = reflect.TypeFor[map[string]any]()
	stringMapType = reflect.TypeFor[map[string]string]()
)

func mapWriter(t reflect.Type) writer {
	var members writer
	switch t {
	case anyMapType:
		members = stringKeysWriter((*encoder).writeAny)
	case stringMapType:
		members = stringKeysWriter((*encoder).writeString)
	default:
		name := namerFor(t.Key())
		if name == nil {
			return func(*encoder, reflect.Value) *fault { return refuse("JSON has no form for the keys of %s", t) }
		}
		members = namedKeysWriter(name, planFor(t.Elem()))
	}
	return func(e *encoder, v reflect.Value) *fault {
		if v.IsNil() {
			return e.writeNull()
		}
		if f := e.enter(v); f != nil {
			return f
		}
		return e.leave(members(e, v))
	}
}

// A member is a name of an object, with what belongs to it.
type member[V any] struct {
	name  string
	value V
}

// sortMembers puts members in canonical order, and refuses two with one name.
func sortMembers[V any](members []member[V]) *fault {
	slices.SortFunc(members, func(a, b member[V]) int { return compareNames(a.name, b.name) })
	for i := 1; i < len(members); i++ {
		if members[i].name == members[i-1].name {
			return refuse("duplicate key %q", members[i].name)
		}
	}
	return nil
}

// writeMembers writes an object. It looks at no value before the members are in
// order, so the first fault that it meets is the same on each run.
func writeMembers[V any](e *encoder, members []member[V], write func(*encoder, V) *fault) *fault {
	if f := sortMembers(members); f != nil {
		return f
	}
	if f := e.open('{'); f != nil {
		return f
	}
	for _, m := range members {
		if f := e.writeName(m.name); f != nil {
			return f.atKey(m.name)
		}
		if f := write(e, m.value); f != nil {
			return f.atKey(m.name)
		}
		e.endItem()
	}
	e.close('}')
	return nil
}

// stringKeysWriter returns a writer for map[string]V, which it reads without reflection.
func stringKeysWriter[V any](write func(*encoder, V) *fault) writer {
	return func(e *encoder, v reflect.Value) *fault {
		m := v.Interface().(map[string]V)
		members := make([]member[V], 0, len(m))
		for name, value := range m {
			members = append(members, member[V]{name, value})
		}
		return writeMembers(e, members, write)
	}
}

// namedKeysWriter returns a writer for any other map.
func namedKeysWriter(nameOf namer, value *plan) writer {
	write := func(e *encoder, v reflect.Value) *fault { return value.write(e, v) }
	return func(e *encoder, v reflect.Value) *fault {
		members := make([]member[reflect.Value], 0, v.Len())
		var failures []error
		//detvet:ignore writeMembers sorts the members, and the least of the failures is taken
		for entry := v.MapRange(); entry.Next(); {
			name, err := nameOf(entry.Key())
			if err != nil {
				failures = append(failures, err)
			}
			members = append(members, member[reflect.Value]{name, entry.Value()})
		}
		if len(failures) > 0 {
			// These keys have no names to sort by, so the text of the errors decides.
			least := slices.MinFunc(failures, func(a, b error) int { return compareNames(a.Error(), b.Error()) })
			return refuse("a key: %w", least)
		}
		return writeMembers(e, members, write)
	}
}

// A namer returns the name that a map key has in JSON.
type namer func(key reflect.Value) (string, error)

// namerFor returns the namer for keys of type t, or nil if they have no names.
func namerFor(t reflect.Type) namer {
	switch {
	case t.Kind() == reflect.String: // even if it has a MarshalText
		return func(key reflect.Value) (string, error) { return key.String(), nil }
	case t.Implements(marshalText.iface):
		return textName
	case isSigned(t.Kind()):
		return func(key reflect.Value) (string, error) { return strconv.FormatInt(key.Int(), 10), nil }
	case isUnsigned(t.Kind()):
		return func(key reflect.Value) (string, error) { return strconv.FormatUint(key.Uint(), 10), nil }
	}
	return nil
}

func textName(key reflect.Value) (string, error) {
	key, ok := marshalText.receiver(key)
	if !ok {
		return "", nil // encoding/json's name for a nil pointer
	}
	text, err := marshalText.output(key)
	return string(text), err
}
