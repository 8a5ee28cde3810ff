package model

import (
	"go/types"
	"strconv"
	"strings"
)

// A Verb is how a format string prints one operand.
type Verb struct {
	Format  Format
	Hidden  bool // the operand's value is not printed: %T, or no verb
	Address bool // %p
}

// Verbs returns how a format string prints each of n operands.
func Verbs(format string, n int) []Verb {
	verbs := make([]Verb, n)
	for i := range verbs {
		verbs[i].Hidden = true
	}
	next := 0
	use := func(v Verb) {
		if 0 <= next && next < n && !v.Hidden && !verbs[next].Address {
			verbs[next] = v
		}
		next++
	}
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return verbs
		}
		sharp := false
	flags:
		for ; rest != ""; rest = rest[1:] {
			switch c := rest[0]; {
			case c == '#':
				sharp = true
			case c == '*':
				use(Verb{Format: FmtOther})
			case c == '[':
				end := strings.IndexByte(rest, ']')
				if end < 0 {
					return verbs
				}
				index, _ := strconv.Atoi(rest[1:end])
				next, rest = index-1, rest[end:]
			case !strings.ContainsRune("+- .0123456789", rune(c)):
				break flags
			}
		}
		if rest == "" {
			return verbs
		}
		switch c := rest[0]; {
		case c == '%':
		case c == 'T':
			use(Verb{Hidden: true})
		case c == 'p':
			use(Verb{Address: true})
		case c == 'v' && sharp:
			use(Verb{Format: FmtGo})
		case strings.IndexByte("vsqxX", c) >= 0:
			use(Verb{Format: Fmt})
		case c == 'd':
			use(Verb{Format: FmtNumber})
		default:
			use(Verb{Format: FmtOther})
		}
		format = rest[1:]
	}
}

// PrintsAddresses reports whether the format is known to print a nested pointer as an address.
func (f Format) PrintsAddresses() bool { return f == Fmt || f == FmtGo || f == FmtNumber }

// PrintedAddress reports whether fmt prints an address when it is given a t
// at the top level or, if nested, inside another value. It also returns the
// path of fields that leads to the address.
func (f Format) PrintedAddress(t types.Type, nested bool) (path string, ok bool) {
	if !f.PrintsAddresses() {
		return "", false
	}
	budget := maxTypes
	// fmt reaches a method only through exported fields.
	var visit func(t types.Type, nested, exported bool) (string, bool)
	visit = func(t types.Type, nested, exported bool) (string, bool) {
		if budget--; budget < 0 || exported && f.OwnMethod(t) != nil || IsNamed(t, "reflect", "Value") {
			return "", false
		}
		switch u := t.Underlying().(type) {
		case *types.Pointer:
			switch u.Elem().Underlying().(type) {
			case *types.Struct, *types.Array, *types.Slice, *types.Map:
				if !nested {
					return visit(u.Elem(), true, exported)
				}
			}
			return "", true
		case *types.Signature, *types.Chan:
			return "", true
		case *types.Basic:
			return "", u.Kind() == types.UnsafePointer
		case *types.Struct:
			for field := range u.Fields() {
				if path, ok := visit(field.Type(), true, exported && field.Exported()); ok {
					return "." + field.Name() + path, true
				}
			}
		case *types.Map:
			if path, ok := visit(u.Key(), true, exported); ok {
				return path, true
			}
			return visit(u.Elem(), true, exported)
		case interface{ Elem() types.Type }:
			return visit(u.Elem(), true, exported)
		}
		return "", false
	}
	return visit(t, nested, true)
}
