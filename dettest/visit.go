package dettest

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/detvet/detvet/dettest/internal/parts"
)

// visit tries changes to a node and to all that is below it. want is the key as things stand.
func (s *probe) visit(n node, want []byte) {
	option := s.optionFor(n)
	if option != nil && option.skip {
		return
	}
	t := n.v.Type()
	if v, ok := changed(n.v); ok {
		s.try(n, v, want)
		if isText(t) && option == nil && len(s.filling) == 0 {
			s.texts = append(s.texts, n)
		}
		return
	}
	switch kind := t.Kind(); {
	case parts.IsOpaque(t):
		s.unchangeable(n)
	case t == reflect.TypeFor[sync.Map]():
		s.visitSyncMap(n, want)
	case t.PkgPath() == "sync": // a lock holds no data
	case parts.IsHandle(t):
		s.visitHandle(n, want)
	case isAtomicPointer(t):
		s.visit(n.part(atomicPointer(n.v), "", ""), want)
	case kind == reflect.Struct:
		for i := range t.NumField() {
			if name := t.Field(i).Name; name != "_" {
				s.visit(n.part(parts.Field(n.v, i), "."+name, "."+name), want)
			}
		}
	case kind == reflect.Pointer && n.v.IsNil():
		s.fillIn(n, reflect.New(t.Elem()), want)
	case kind == reflect.Pointer:
		s.follow(n, want, func(n node) { s.visit(n.part(n.v.Elem(), "", ""), want) })
	case kind == reflect.Array:
		s.visitElements(n, want)
	case kind == reflect.Slice:
		if option == nil && len(s.filling) == 0 {
			s.lists = append(s.lists, n)
		}
		if n.v.Len() == 0 {
			s.fillIn(n, reflect.MakeSlice(t, 1, 1), want)
		} else {
			s.follow(n, want, func(n node) { s.visitElements(n, want) })
		}
	case kind == reflect.Map && n.v.Len() == 0:
		filled := reflect.MakeMap(t)
		filled.SetMapIndex(reflect.Zero(t.Key()), reflect.Zero(t.Elem()))
		s.fillIn(n, filled, want)
	case kind == reflect.Map:
		s.follow(n, want, func(n node) { s.visitEntries(n, want) })
	case kind == reflect.Interface && !n.v.IsNil():
		inner := n.part(parts.Settable(n.v.Elem()), "", "")
		inner.commit = func() { n.set(inner.v) }
		s.visit(inner, want)
	case kind == reflect.Interface && t.NumMethod() == 0:
		s.try(n, reflect.ValueOf("x"), want)
	default:
		s.unchangeable(n)
	}
}

func (s *probe) unchangeable(n node) {
	if s.optionFor(n) == nil {
		s.problem("%s, a %v, cannot be changed; give it another value, or name it with dettest.Skip", n, n.v.Type())
	}
}

// fillIn gives an empty node one zero element, and visits that.
func (s *probe) fillIn(n node, filled reflect.Value, want []byte) {
	if slices.Contains(s.filling, n.v.Type()) {
		return // a recursive type, whose fields are being visited further up
	}
	s.filling = append(s.filling, n.v.Type())
	with(n, filled, func() {
		key, err := s.tryKey()
		switch {
		case err != nil:
			s.problem("%s is empty, and when it was filled in, %v", n, err)
		case s.optionFor(n) != nil && !bytes.Equal(key, want):
			s.problem("filling in %s changes the key, but it must not matter", n)
		default:
			s.visit(n, key)
		}
	})
	s.filling = s.filling[:len(s.filling)-1]
}

// maxElements bounds the elements of one list or map that are visited: the first ones, and the last.
const maxElements = 64

func (s *probe) visitElements(n node, want []byte) {
	for i := range n.v.Len() {
		if i < maxElements || i == n.v.Len()-1 {
			s.visit(n.part(n.v.Index(i), "", fmt.Sprintf("[%d]", i)), want)
		}
	}
}

func (s *probe) visitEntries(n node, want []byte) {
	table, entries := parts.Settable(n.v), parts.Entries(n.v)
	for i, entry := range entries {
		if i >= maxElements && i < len(entries)-1 {
			continue
		}
		elem := n.part(entry.Elem, "", "["+show(entry.Key)+"]")
		if !table.MapIndex(entry.Key).IsValid() {
			s.problem("%s cannot be changed, as its key is NaN", elem)
			continue
		}
		// A changed key may be that of another entry, which must come back afterwards.
		current, displaced := parts.Settable(entry.Key), reflect.Value{}
		elem.commit = func() {
			table.SetMapIndex(current, displaced)
			current.Set(entry.Key)
			displaced = table.MapIndex(entry.Key)
			table.SetMapIndex(entry.Key, entry.Elem)
			n.commit()
		}
		key := elem
		key.v, key.label, key.inMapKey = entry.Key, "the key of "+elem.String(), true
		s.visit(key, want)
		s.visit(elem, want)
	}
}

// visitSyncMap visits a sync.Map as a plain one. An empty one cannot be filled in, as its types are unknown.
func (s *probe) visitSyncMap(n node, want []byte) {
	m, entries := syncMap(n.v), map[any]any{}
	maps.Insert(entries, m.Range)
	plain := n.part(reflect.ValueOf(entries), "", "")
	plain.commit = func() {
		m.Clear()
		for key, elem := range entries {
			m.Store(key, elem)
		}
		n.commit()
	}
	s.visitEntries(plain, want)
}

// visitHandle visits a copy of the value of a unique.Handle, since the whole process shares the original.
func (s *probe) visitHandle(n node, want []byte) {
	pointer := n.part(parts.Field(n.v, 0), "", "")
	if pointer.v.IsNil() {
		s.unchangeable(n)
		return
	}
	private := pointer.through(newCopier(s.shared).copy(pointer.v))
	s.visit(private.part(private.v.Elem(), "", ""), want)
}

// changed returns another value of v's type, if that has no parts to change instead.
func changed(v reflect.Value) (reflect.Value, bool) {
	out := reflect.New(v.Type()).Elem()
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		out.Set(reflect.ValueOf(v.Interface().(time.Time).AddDate(1, 1, 1).Add(time.Hour + time.Minute + time.Second)))
	case v.Type() == reflect.TypeFor[big.Int]():
		out.Addr().Interface().(*big.Int).Add(v.Addr().Interface().(*big.Int), big.NewInt(1))
	case isLocation(v.Type()):
		zone := v.Convert(reflect.TypeFor[*time.Location]()).Interface().(*time.Location)
		_, offset := time.Unix(0, 0).In(cmp.Or(zone, time.UTC)).Zone()
		out.Set(reflect.ValueOf(time.FixedZone(zone.String()+"x", offset+3600+60)))
	case v.Type() == reflect.TypeFor[netip.Addr]():
		address := v.Interface().(netip.Addr)
		out.Set(reflect.ValueOf(cmp.Or(address.Next(), address.Prev(), netip.IPv4Unspecified())))
	case v.Type() == reflect.TypeFor[reflect.Type](), v.Type() == reflect.TypeOf(v.Type()):
		if v.IsNil() {
			out.Set(reflect.ValueOf(reflect.TypeFor[int]()))
		} else {
			out.Set(reflect.ValueOf(reflect.SliceOf(v.Interface().(reflect.Type))))
		}
	case isText(v.Type()):
		out.Set(reflect.ValueOf(textOf(v) + "x").Convert(v.Type()))
	case v.Kind() == reflect.Bool:
		out.SetBool(!v.Bool())
	case v.CanInt():
		out.SetInt(v.Int() + 1)
	case v.CanUint():
		out.SetUint(v.Uint() + 1)
	case v.CanFloat() && math.Abs(v.Float()) < 1e6:
		out.SetFloat(v.Float() + 1)
	case v.CanFloat(): // too large for that, or NaN
	case v.CanComplex():
		out.SetComplex(v.Complex() + 1)
	default:
		return out, false
	}
	return out, true
}

func isText(t reflect.Type) bool {
	return t.Kind() == reflect.String || t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]()
}

func textOf(v reflect.Value) string { return v.Convert(reflect.TypeFor[string]()).String() }
