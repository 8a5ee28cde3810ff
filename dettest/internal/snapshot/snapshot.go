// Package snapshot carries a Go value to another process of the same program.
//
// Encoders such as gob and JSON drop unexported fields, or turn an empty slice
// into nil. A snapshot keeps those, the bits of every float, the types in
// interfaces, cycles, and which pointers and slices lead to the same memory.
// What it cannot keep is an error, with two exceptions: addresses are new, and
// the capacity of a slice is its length.
//
// The exported fields are there for encoding/gob, which moves a Snapshot.
package snapshot

import (
	"cmp"
	"net/netip"
	"reflect"
	"time"
	"unsafe"
)

// A Snapshot describes one value and all that it leads to.
type Snapshot struct {
	Types   []typeName
	Regions []region // the first is the value itself
	Blocks  []block

	size size
}

// A region is what one pointer, slice or map leads to.
type region struct {
	Type          int // of the elements, or of the map
	IsMap         bool
	Len           int
	Block, Offset int  // where the elements lie; the offset is in bytes
	Content       node // the elements, or keys and elements in turn
}

// A block is one allocation. Regions that overlap lie in the same block.
type block struct{ Type, Len int }

// A node is a value whose type the reader knows. The zero node is the zero value.
type node struct {
	Bytes  []byte // of a number, a string, an address or a list of numbers
	Parts  []node // fields, elements, or the one value in an interface
	Type   int    // of the value in an interface
	Region int    // of a pointer, a slice or a map; never the first
	Zone   zone
}

// A zone is one of the two locations that package time knows by their address.
type zone int

const (
	noZone zone = iota
	utc
	local
)

var (
	locationType = reflect.TypeFor[*time.Location]()
	addressType  = reflect.TypeFor[netip.Addr]()
)

type size struct {
	parts     int     // values, and bytes of text
	magnitude float64 // the sum of the numbers and bytes, without their signs
}

// Compare orders snapshots that were taken in this process: first the one with
// fewer parts, and then the one whose numbers are nearer to zero.
func Compare(a, b *Snapshot) int {
	return cmp.Or(cmp.Compare(a.size.parts, b.size.parts), cmp.Compare(a.size.magnitude, b.size.magnitude))
}

// isScalar reports whether t is a boolean or a number, whose bytes mean the same in any process.
func isScalar(t reflect.Type) bool { return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Complex128 }

// memory returns the bytes of an addressable scalar, or of a slice of scalars.
func memory(v reflect.Value) []byte {
	if v.Kind() == reflect.Slice {
		return unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
	}
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}
