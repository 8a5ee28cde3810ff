package parts

import (
	"fmt"
	"math/big"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Format prints v much as Go source would, cut after limit characters. Unlike
// package fmt it follows pointers, and it ends on a value that holds itself.
func Format(v reflect.Value, limit int) string {
	if !v.IsValid() {
		return "nil"
	}
	p := printer{limit: 4 * limit} // in bytes
	p.print(Settable(v), false)
	if text := []rune(p.String()); len(text) > limit {
		return string(text[:limit]) + "…"
	}
	return p.String()
}

type printer struct {
	strings.Builder
	limit    int
	skipMaps bool        // for sorting keys, which must not sort the maps behind them in turn
	open     []Reference // those that lead to the value being printed
}

func (p *printer) full() bool { return p.Len() > p.limit }

// print prints a settable value. In an interface, nothing around it says what its type is.
func (p *printer) print(v reflect.Value, inInterface bool) {
	if p.full() {
		return
	}
	t := v.Type()
	switch kind := t.Kind(); kind {
	case reflect.Interface:
		if v.IsNil() {
			p.WriteString("nil")
		} else {
			p.print(Settable(v.Elem()), true)
		}
		return
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if v.IsNil() {
			fmt.Fprintf(p, "(%v)(nil)", t)
			return
		}
		if slices.Contains(p.open, ReferenceOf(v)) {
			p.WriteString("<cycle>")
			return
		}
		p.open = append(p.open, ReferenceOf(v))
		defer func() { p.open = p.open[:len(p.open)-1] }()
	}

	// The String method of any other type with parts might not end on a cycle.
	switch x := v.Interface().(type) {
	case time.Time, *time.Location, netip.Addr, netip.Prefix, netip.AddrPort:
		fmt.Fprint(p, x)
		return
	case big.Int:
		p.WriteString(x.String())
		return
	case []byte:
		fmt.Fprintf(p, "[]byte(%.*q)", p.limit, x)
		return
	case reflect.Type:
		if IsOpaque(t) {
			p.WriteString(x.String())
			return
		}
	}
	switch kind := t.Kind(); {
	case IsOpaque(t), kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer, kind == reflect.Map && p.skipMaps:
		fmt.Fprintf(p, "<%v>", t)
	case kind == reflect.Pointer:
		p.WriteString("&")
		p.print(v.Elem(), false)
	case kind == reflect.Struct:
		p.list(t, t.NumField(), func(i int) {
			p.WriteString(t.Field(i).Name + ":")
			p.print(Field(v, i), false)
		})
	case kind == reflect.Slice, kind == reflect.Array:
		p.list(t, v.Len(), func(i int) { p.print(v.Index(i), false) })
	case kind == reflect.Map:
		entries := Entries(v)
		p.list(t, len(entries), func(i int) {
			p.print(entries[i].Key, false)
			p.WriteString(":")
			p.print(entries[i].Elem, false)
		})
	case inInterface && !slices.Contains([]string{"bool", "int", "string"}, t.String()):
		fmt.Fprintf(p, "%v(", t)
		p.print(v, false)
		p.WriteString(")")
	case kind == reflect.String:
		fmt.Fprintf(p, "%.*q", p.limit, v)
	default:
		fmt.Fprint(p, v)
	}
}

func (p *printer) list(t reflect.Type, length int, item func(i int)) {
	fmt.Fprintf(p, "%v{", t)
	for i := 0; i < length && !p.full(); i++ {
		if i > 0 {
			p.WriteString(", ")
		}
		item(i)
	}
	p.WriteString("}")
}
