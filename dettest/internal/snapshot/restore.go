package snapshot

import (
	"fmt"
	"net/netip"
	"reflect"
	"time"
	"unsafe"

	"github.com/detvet/detvet/dettest/internal/parts"
)

// Restore builds a new copy of the value that s describes.
func Restore[T any](s *Snapshot, c Catalog) (value T, err error) {
	types, err := c.find(s.Types)
	if err != nil {
		return value, err
	}
	if got, want := types[s.Regions[0].Type], reflect.TypeFor[T](); got != want {
		return value, fmt.Errorf("the value has the type %v, not %v", got, want)
	}
	r := restorer{types: types, regions: allocate(s, types)}
	for i, region := range s.Regions {
		if region.IsMap {
			r.fillMap(r.regions[i], region.Content)
		} else {
			r.fillElements(r.regions[i], region.Content)
		}
	}
	reflect.ValueOf(&value).Elem().Set(r.regions[0].Index(0))
	return value, r.err
}

// allocate returns an empty map, or a slice of zero values, for each region.
func allocate(s *Snapshot, types []reflect.Type) []reflect.Value {
	blocks := make([]unsafe.Pointer, len(s.Blocks))
	for i, b := range s.Blocks {
		blocks[i] = reflect.MakeSlice(reflect.SliceOf(types[b.Type]), b.Len, b.Len).UnsafePointer()
	}
	regions := make([]reflect.Value, len(s.Regions))
	for i, r := range s.Regions {
		switch t := types[r.Type]; {
		case r.IsMap:
			regions[i] = reflect.MakeMap(t)
		case r.Len == 0 || t.Size() == 0: // in no block
			regions[i] = reflect.MakeSlice(reflect.SliceOf(t), r.Len, r.Len)
		default:
			regions[i] = reflect.SliceAt(t, unsafe.Add(blocks[r.Block], r.Offset), r.Len)
		}
	}
	return regions
}

type restorer struct {
	types   []reflect.Type
	regions []reflect.Value
	err     error
}

func (r *restorer) fillMap(m reflect.Value, n node) {
	for i := 0; i < len(n.Parts); i += 2 {
		m.SetMapIndex(r.build(m.Type().Key(), n.Parts[i]), r.build(m.Type().Elem(), n.Parts[i+1]))
	}
}

func (r *restorer) fillElements(list reflect.Value, n node) {
	if isScalar(list.Type().Elem()) {
		copy(memory(list), n.Bytes)
	}
	for i, part := range n.Parts {
		r.fill(list.Index(i), part)
	}
}

func (r *restorer) build(t reflect.Type, n node) reflect.Value {
	v := reflect.New(t).Elem()
	r.fill(v, n)
	return v
}

func (r *restorer) fill(v reflect.Value, n node) {
	t := v.Type()
	switch kind := t.Kind(); {
	case isScalar(t):
		copy(memory(v), n.Bytes)
	case kind == reflect.String:
		v.SetString(string(n.Bytes))
	case kind == reflect.Array:
		r.fillElements(v.Slice(0, v.Len()), n)
	case t == addressType:
		if err := v.Addr().Interface().(*netip.Addr).UnmarshalBinary(n.Bytes); err != nil {
			r.err = err
		}
	case kind == reflect.Struct:
		for i, part := range n.Parts {
			r.fill(parts.Field(v, i), part)
		}
	case kind == reflect.Interface && len(n.Parts) > 0:
		v.Set(r.build(r.types[n.Type], n.Parts[0]))
	case n.Zone == utc:
		v.Set(reflect.ValueOf(time.UTC))
	case n.Zone == local:
		v.Set(reflect.ValueOf(time.Local))
	case n.Region == 0: // nil
	case kind == reflect.Pointer:
		v.Set(r.regions[n.Region].Index(0).Addr())
	default:
		v.Set(r.regions[n.Region])
	}
}
