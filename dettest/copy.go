package dettest

import (
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/detvet/detvet/dettest/internal/parts"
)

// deepCopy returns a settable copy of v. It keeps cycles, and what v shares within itself.
//
// The copy has in common with v only functions, channels, unsafe pointers, time
// zones, handles and opaque values. A probe must never write through those.
func deepCopy(v reflect.Value) reflect.Value { return newCopier(nil).copy(v) }

type copier struct {
	copies  map[parts.Reference]reflect.Value
	shared  map[parts.Reference]bool // if not nil, gets the copies that are held in several places
	repeats int                      // how often a reference was met again
}

func newCopier(shared map[parts.Reference]bool) *copier {
	return &copier{copies: map[parts.Reference]reflect.Value{}, shared: shared}
}

// references returns the number of places that were seen to hold a pointer, a slice or a map.
func (c *copier) references() int { return len(c.copies) + c.repeats }

func (c *copier) copy(v reflect.Value) reflect.Value {
	out := parts.Settable(v)
	c.deepen(out, reflect.Value{})
	return out
}

// deepen turns a shallow copy into a deep one. original is what out is a copy of, if a pointer can lead there.
func (c *copier) deepen(out, original reflect.Value) {
	t := out.Type()
	switch kind := t.Kind(); {
	case isLocation(t), parts.IsHandle(t), parts.IsOpaque(t):
		// These are compared by address.
	case t == reflect.TypeFor[sync.Map]():
		from := syncMap(parts.Settable(out))
		out.SetZero()
		for key, elem := range from.Range {
			entry := c.copy(reflect.ValueOf([2]any{key, elem})).Interface().([2]any)
			syncMap(out).Store(entry[0], entry[1])
		}
	case t == reflect.TypeFor[sync.Pool]():
		pool := out.Addr().Interface().(*sync.Pool)
		*pool = sync.Pool{New: pool.New}
	case isAtomicPointer(t):
		pointer := atomicPointer(out)
		pointer.Set(c.copy(pointer))
	case kind == reflect.Struct:
		c.deepenFields(out, original)
	case kind == reflect.Array:
		for i := range t.Len() {
			c.deepen(out.Index(i), reflect.Value{})
		}
	case kind == reflect.Interface && !out.IsNil():
		out.Set(c.copy(out.Elem()))
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && !out.IsNil():
		out.Set(c.copyReference(out))
	}
}

func (c *copier) deepenFields(out, original reflect.Value) {
	if !original.IsValid() {
		for i := range out.NumField() {
			c.deepen(parts.Field(out, i), original)
		}
		return
	}
	// A cycle may lead back to a struct that lies inside another, as the last element of a container/list does.
	if at := parts.ReferenceOf(original.Addr()); !c.copies[at].IsValid() {
		c.copies[at] = out.Addr()
		defer delete(c.copies, at)
	}
	for i := range out.NumField() {
		c.deepen(parts.Field(out, i), parts.Field(original, i))
	}
}

func (c *copier) copyReference(v reflect.Value) reflect.Value {
	t, at := v.Type(), parts.ReferenceOf(v)
	out, ok := c.copies[at]
	if ok {
		if c.repeats++; c.shared != nil {
			c.shared[parts.ReferenceOf(out)] = true
		}
		return out
	}
	switch t.Kind() {
	case reflect.Pointer:
		out = reflect.New(t.Elem()).Convert(t)
		c.copies[at] = out
		out.Elem().Set(v.Elem())
		c.deepen(out.Elem(), v.Elem())
	case reflect.Slice:
		out = reflect.MakeSlice(t, v.Len(), v.Len())
		c.copies[at] = out
		if reflect.Copy(out, v); !isText(t) {
			for i := range v.Len() {
				c.deepen(out.Index(i), v.Index(i))
			}
		}
	case reflect.Map:
		out = reflect.MakeMap(t)
		c.copies[at] = out
		for key, elem := range v.Seq2() {
			out.SetMapIndex(c.copy(key), c.copy(elem))
		}
	}
	return out
}

func isLocation(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem() == reflect.TypeFor[time.Location]()
}

func syncMap(v reflect.Value) *sync.Map { return v.Addr().Interface().(*sync.Map) }

func isAtomicPointer(t reflect.Type) bool {
	return t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[")
}

// atomicPointer returns the settable *T that an addressable atomic.Pointer[T] holds as an unsafe.Pointer.
func atomicPointer(v reflect.Value) reflect.Value {
	load, _ := reflect.PointerTo(v.Type()).MethodByName("Load")
	return reflect.NewAt(load.Type.Out(0), v.FieldByName("v").Addr().UnsafePointer()).Elem()
}
