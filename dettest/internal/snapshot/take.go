package snapshot

import (
	"bytes"
	"fmt"
	"math"
	"math/cmplx"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/detvet/detvet/dettest/internal/parts"
)

// Take describes value. An error names the first part of it that no other process can have.
func Take[T any](value T) (*Snapshot, error) {
	t := take(value)
	if t.err != nil {
		return nil, t.err
	}
	if err := t.layOut(); err != nil {
		return nil, err
	}
	return t.Snapshot, nil
}

type taker struct {
	*Snapshot
	types   []reflect.Type // those of Snapshot.Types
	sources []source       // those of Snapshot.Regions
	regions map[parts.Reference]int
	err     error
}

// A source is the map or the slice that a region describes. A pointer is a slice of one.
type source struct {
	v         reflect.Value
	path      *path
	isPointer bool
}

// A path is the way to a part of the value.
type path struct {
	above *path
	step  string
}

func (p *path) String() string {
	var steps []string
	for ; p != nil; p = p.above {
		steps = append(steps, p.step)
	}
	slices.Reverse(steps)
	if text := strings.TrimPrefix(strings.Join(steps, ""), "."); text != "" {
		return text
	}
	return "the value"
}

// take goes on after an error, so as to meet every type.
func take[T any](value T) *taker {
	t := &taker{Snapshot: &Snapshot{}, regions: map[parts.Reference]int{}}
	t.region(reflect.ValueOf(&value), nil)
	for i := 0; i < len(t.sources); i++ { // a queue, as a linked list may be too long for the stack
		content := t.content(t.sources[i])
		t.Regions[i].Content = content
	}
	return t
}

// region returns the number of the region that a pointer, a slice or a map leads to.
func (t *taker) region(v reflect.Value, at *path) int {
	if i, ok := t.regions[parts.ReferenceOf(v)]; ok {
		return i
	}
	t.regions[parts.ReferenceOf(v)] = len(t.Regions)
	from := source{v, at, v.Kind() == reflect.Pointer}
	if from.isPointer {
		from.v = reflect.SliceAt(v.Type().Elem(), v.UnsafePointer(), 1)
	}
	r := region{Len: from.v.Len(), IsMap: v.Kind() == reflect.Map}
	if r.IsMap {
		r.Type = t.typeNumber(v.Type())
	} else {
		r.Type = t.typeNumber(v.Type().Elem())
	}
	t.Regions, t.sources = append(t.Regions, r), append(t.sources, from)
	return len(t.Regions) - 1
}

func (t *taker) content(from source) (n node) {
	switch {
	case from.isPointer && !isScalar(from.v.Type().Elem()): // its path has no index
		return node{Parts: []node{t.node(from.v.Index(0), from.path)}}
	case from.v.Kind() == reflect.Slice:
		return t.elements(from.v, from.path)
	}
	for _, entry := range parts.Entries(from.v) {
		at := &path{from.path, "[" + parts.Format(entry.Key, 40) + "]"}
		n.Parts = append(n.Parts, t.node(entry.Key, at), t.node(entry.Elem, at))
	}
	return n
}

func (t *taker) elements(list reflect.Value, at *path) (n node) {
	if isScalar(list.Type().Elem()) {
		for i := range list.Len() {
			t.size.magnitude += magnitude(list.Index(i))
		}
		t.size.parts += list.Len()
		return node{Bytes: bytes.Clone(memory(list))}
	}
	for i := range list.Len() {
		n.Parts = append(n.Parts, t.node(list.Index(i), &path{at, fmt.Sprintf("[%d]", i)}))
	}
	return n
}

// node describes an addressable value.
func (t *taker) node(v reflect.Value, at *path) (n node) {
	t.size.parts++
	typ := v.Type()
	switch kind := typ.Kind(); {
	case isScalar(typ):
		t.size.magnitude += magnitude(v)
		n.Bytes = bytes.Clone(memory(v))
	case kind == reflect.String:
		return t.elements(reflect.ValueOf([]byte(v.String())), at)
	case kind == reflect.Array:
		return t.elements(v.Slice(0, v.Len()), at)
	case typ == addressType: // it holds a handle
		n.Bytes, _ = v.Interface().(netip.Addr).MarshalBinary()
	case kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer, parts.IsOpaque(typ), parts.IsHandle(typ):
		if !v.IsZero() && t.err == nil {
			t.err = fmt.Errorf("%s is a %v, which has no meaning in another process", at, typ)
		}
	case kind == reflect.Struct:
		for i := range typ.NumField() {
			n.Parts = append(n.Parts, t.node(parts.Field(v, i), &path{at, "." + typ.Field(i).Name}))
		}
	case v.IsNil():
	case kind == reflect.Interface:
		n.Type = t.typeNumber(v.Elem().Type())
		n.Parts = []node{t.node(parts.Settable(v.Elem()), at)}
	case typ == locationType && v.Interface() == time.UTC:
		n.Zone = utc
	case typ == locationType && v.Interface() == time.Local:
		n.Zone = local
	default:
		n.Region = t.region(v, at)
	}
	return n
}

func magnitude(scalar reflect.Value) (m float64) {
	switch {
	case scalar.CanInt():
		m = math.Abs(float64(scalar.Int()))
	case scalar.CanUint():
		m = float64(scalar.Uint())
	case scalar.CanFloat():
		m = math.Abs(scalar.Float())
	case scalar.CanComplex():
		m = cmplx.Abs(scalar.Complex())
	case scalar.Bool():
		m = 1
	}
	if math.IsNaN(m) {
		return math.Inf(1)
	}
	return m
}
