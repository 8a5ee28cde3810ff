// Package parts reads and prints the parts of any Go value, exported or not.
package parts

import (
	"cmp"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A Reference identifies a pointer, a slice or a map. Two that are equal lead to the same data.
type Reference struct {
	address uintptr
	t       reflect.Type
	length  int
}

// ReferenceOf identifies v, which is a pointer, a slice or a map.
func ReferenceOf(v reflect.Value) Reference {
	r := Reference{address: v.Pointer(), t: v.Type()}
	if v.Kind() == reflect.Slice {
		r.length = v.Len()
	}
	return r
}

// Field returns a field of an addressable struct, settable even if it is not exported.
func Field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// Settable returns a shallow copy of v that can be set.
func Settable(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	return out
}

// An Entry holds settable copies of a key of a map and of its element.
type Entry struct {
	Key, Elem reflect.Value
	text      string
}

// Entries returns the entries of a map, sorted by how their keys print.
func Entries(m reflect.Value) []Entry {
	entries := make([]Entry, 0, m.Len())
	for key, elem := range m.Seq2() {
		p := printer{limit: 200, skipMaps: true}
		if key.Kind() == reflect.String {
			p.WriteString(key.String())
		} else {
			p.print(Settable(key), false)
		}
		entries = append(entries, Entry{Settable(key), Settable(elem), p.String()})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.text, b.text) })
	return entries
}

// IsOpaque reports whether t is, or points to, a struct that stands for something
// in the runtime or the operating system. A copy of its fields would not work.
func IsOpaque(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t {
	case reflect.TypeFor[os.File](), reflect.TypeFor[time.Timer](), reflect.TypeFor[time.Ticker]():
		return true
	}
	return t.Kind() == reflect.Struct && slices.Contains([]string{"reflect", "runtime", "weak", "internal/abi", "internal/poll"}, t.PkgPath())
}

// IsHandle reports whether t is a [unique.Handle], whose one field points to a value that the whole process shares.
func IsHandle(t reflect.Type) bool {
	return t.PkgPath() == "unique" && strings.HasPrefix(t.Name(), "Handle[")
}
