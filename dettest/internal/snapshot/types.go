package snapshot

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/detvet/detvet/dettest/internal/parts"
)

// A typeName lets another process find a type, or build it from earlier ones in the same list.
type typeName struct {
	ID        typeID
	Kind      reflect.Kind // Invalid if it cannot be built
	Key, Elem int
	Len       int
}

// A typeID is the same in every process of one program. The text alone is not
// enough, as two functions may each declare a type of one name.
type typeID struct {
	Text     string
	Distance uintptr // from the description of int; the program may be loaded at any address
}

func idOf(t reflect.Type) typeID {
	return typeID{t.String(), reflect.ValueOf(t).Pointer() - reflect.ValueOf(reflect.TypeFor[int]()).Pointer()}
}

func (t *taker) typeNumber(typ reflect.Type) int {
	if i := slices.Index(t.types, typ); i >= 0 {
		return i
	}
	name := typeName{ID: idOf(typ)}
	if typ.Name() == "" {
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice:
			name.Kind, name.Elem = typ.Kind(), t.typeNumber(typ.Elem())
		case reflect.Array:
			name.Kind, name.Elem, name.Len = typ.Kind(), t.typeNumber(typ.Elem()), typ.Len()
		case reflect.Map:
			name.Kind, name.Key, name.Elem = typ.Kind(), t.typeNumber(typ.Key()), t.typeNumber(typ.Elem())
		}
	}
	t.types, t.Types = append(t.types, typ), append(t.Types, name)
	return len(t.types) - 1
}

// A Catalog holds the types that a process can restore. Go cannot look up a type by its name.
type Catalog struct{ types map[typeID]reflect.Type }

// common has a field of each type that every catalog holds.
type common struct {
	_ bool
	_ string
	_ int
	_ int8
	_ int16
	_ int32
	_ int64
	_ uint
	_ uint8
	_ uint16
	_ uint32
	_ uint64
	_ uintptr
	_ float32
	_ float64
	_ complex64
	_ complex128
	_ any
	_ error
	_ struct{}
	_ time.Time
	_ time.Duration
}

// NewCatalog holds the predeclared types, those that T is made of, and those in the interfaces of the samples.
func NewCatalog[T any](samples []T) Catalog {
	c := Catalog{map[typeID]reflect.Type{}}
	c.add(reflect.TypeFor[common]())
	for _, t := range take(samples).types {
		c.add(t)
	}
	return c
}

func (c Catalog) add(t reflect.Type) {
	if c.types[idOf(t)] != nil {
		return
	}
	c.types[idOf(t)] = t
	switch t.Kind() {
	case reflect.Map:
		c.add(t.Key())
		c.add(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		c.add(t.Elem())
	case reflect.Struct:
		for i := 0; i < t.NumField() && !parts.IsOpaque(t); i++ {
			c.add(t.Field(i).Type)
		}
	}
}

func (c Catalog) find(names []typeName) ([]reflect.Type, error) {
	types := make([]reflect.Type, len(names))
	for i, name := range names {
		switch known := c.types[name.ID]; {
		case known != nil:
			types[i] = known
		case name.Kind == reflect.Pointer:
			types[i] = reflect.PointerTo(types[name.Elem])
		case name.Kind == reflect.Slice:
			types[i] = reflect.SliceOf(types[name.Elem])
		case name.Kind == reflect.Array:
			types[i] = reflect.ArrayOf(name.Len, types[name.Elem])
		case name.Kind == reflect.Map:
			types[i] = reflect.MapOf(types[name.Key], types[name.Elem])
		default:
			return nil, fmt.Errorf("this process has met no value of the type %s", name.ID.Text)
		}
	}
	return types, nil
}
