package dettest

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"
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
	case t.PkgPath() == "sync": // a lock holds no data
	case kind == reflect.Struct:
		for i := range t.NumField() {
			if name := t.Field(i).Name; name != "_" {
				s.visit(node{field(n.v, i), n.commit, n.path + "." + name, n.label + "." + name}, want)
			}
		}
	case kind == reflect.Pointer && n.v.IsNil():
		s.fillIn(n, reflect.New(t.Elem()), want)
	case kind == reflect.Pointer:
		if at := (visit{n.v.Pointer(), t, 0}); !s.seen[at] {
			s.seen[at] = true
			s.visit(node{n.v.Elem(), n.commit, n.path, n.label}, want)
		}
	case kind == reflect.Slice || kind == reflect.Array:
		s.visitList(n, option, want)
	case kind == reflect.Map:
		s.visitMap(n, want)
	case kind == reflect.Interface && !n.v.IsNil():
		inner := shallowCopy(n.v.Elem())
		s.visit(node{inner, func() { n.set(inner) }, n.path, n.label}, want)
	case kind == reflect.Interface && t.NumMethod() == 0:
		s.try(n, reflect.ValueOf("x"), want)
	case option == nil:
		s.problem("%s, a %v, cannot be changed; give it another value, or name it with dettest.Skip", n, t)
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

func (s *probe) visitList(n node, option *Option, want []byte) {
	length := n.v.Len()
	if n.v.Kind() == reflect.Slice {
		if option == nil && len(s.filling) == 0 {
			s.lists = append(s.lists, n)
		}
		at := visit{n.v.Pointer(), n.v.Type(), length}
		if length == 0 {
			s.fillIn(n, reflect.MakeSlice(n.v.Type(), 1, 1), want)
			return
		} else if s.seen[at] {
			return
		}
		s.seen[at] = true
	}
	for i := range length {
		if i < maxElements || i == length-1 {
			s.visit(node{n.v.Index(i), n.commit, n.path, fmt.Sprintf("%s[%d]", n.label, i)}, want)
		}
	}
}

func (s *probe) visitMap(n node, want []byte) {
	t := n.v.Type()
	if n.v.Len() == 0 {
		filled := reflect.MakeMap(t)
		filled.SetMapIndex(reflect.Zero(t.Key()), reflect.Zero(t.Elem()))
		s.fillIn(n, filled, want)
		return
	}
	at := visit{n.v.Pointer(), t, 0}
	if s.seen[at] {
		return
	}
	s.seen[at] = true
	table, keys := shallowCopy(n.v), n.v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for i, original := range keys {
		if i >= maxElements && i < len(keys)-1 {
			continue
		}
		label := fmt.Sprintf("%s[%s]", n.label, show(original))
		if !table.MapIndex(original).IsValid() {
			s.problem("%s cannot be changed, as its key is NaN", label)
			continue
		}
		key, elem := shallowCopy(original), shallowCopy(table.MapIndex(original))
		// A changed key may be that of another entry, which must come back afterwards.
		current, displaced := shallowCopy(original), reflect.Value{}
		commit := func() {
			table.SetMapIndex(current, displaced)
			current.Set(key)
			displaced = table.MapIndex(key)
			table.SetMapIndex(key, elem)
			n.commit()
		}
		s.visit(node{key, commit, n.path, "the key of " + node{label: label}.String()}, want)
		s.visit(node{elem, commit, n.path, label}, want)
	}
}

// changed returns another value of v's type, if that has no parts to change instead.
func changed(v reflect.Value) (reflect.Value, bool) {
	out := reflect.New(v.Type()).Elem()
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		out.Set(reflect.ValueOf(v.Interface().(time.Time).AddDate(1, 1, 1).Add(time.Hour + time.Minute + time.Second)))
	case v.Type() == reflect.TypeFor[big.Int]():
		out.Addr().Interface().(*big.Int).Add(v.Addr().Interface().(*big.Int), big.NewInt(1))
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
