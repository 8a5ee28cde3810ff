package dettest

import (
	"reflect"
	"time"
)

// A visit names a pointer, a slice or a map that has been seen.
type visit struct {
	address uintptr
	t       reflect.Type
	length  int
}

// field returns a field of an addressable struct, settable even if it is not exported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// shallowCopy returns a settable copy of v.
func shallowCopy(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	return out
}

// deepCopy returns a settable copy of v that shares no data with it. It keeps cycles.
func deepCopy(v reflect.Value) reflect.Value { return copier{}.copy(v) }

type copier map[visit]reflect.Value

func (c copier) copy(v reflect.Value) reflect.Value {
	out := shallowCopy(v)
	t := v.Type()
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[*time.Location](), t.Implements(reflect.TypeFor[reflect.Type]()), t.PkgPath() == "unique":
		// These are compared by address.
	case kind == reflect.Struct:
		for i := range t.NumField() {
			field(out, i).Set(c.copy(field(out, i)))
		}
	case kind == reflect.Array:
		for i := range t.Len() {
			out.Index(i).Set(c.copy(out.Index(i)))
		}
	case kind == reflect.Interface && !v.IsNil():
		out.Set(c.copy(v.Elem()))
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && !v.IsNil():
		out.Set(c.copyReference(v))
	}
	return out
}

func (c copier) copyReference(v reflect.Value) reflect.Value {
	t := v.Type()
	at := visit{address: v.Pointer(), t: t}
	if t.Kind() == reflect.Slice {
		at.length = v.Len()
	}
	if out, ok := c[at]; ok {
		return out
	}
	switch t.Kind() {
	case reflect.Pointer:
		c[at] = reflect.New(t.Elem())
		c[at].Elem().Set(c.copy(v.Elem()))
	case reflect.Slice:
		c[at] = reflect.MakeSlice(t, v.Len(), v.Len())
		if reflect.Copy(c[at], v); !isText(t) {
			for i := range v.Len() {
				c[at].Index(i).Set(c.copy(v.Index(i)))
			}
		}
	case reflect.Map:
		c[at] = reflect.MakeMap(t)
		for key, elem := range v.Seq2() {
			c[at].SetMapIndex(c.copy(key), c.copy(elem))
		}
	}
	return c[at]
}
