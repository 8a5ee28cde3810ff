package main

import (
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

const declaredRoles = `
-- go.mod --
module m

go 1.26
-- lib/lib.go --
package lib

//detvet:sink key -- the value may vary
func Put(key, value []string) {}

//detvet:sink on
func Switch(on bool) {}

//detvet:sink more
func Tag(first []string, more ...[]string) {}

//detvet:sink kye // want
func Typo(key, value []string) {}

//detvet:sorts a
func Arrange(a, b []string) {}

//detvet:sorts
func ArrangeBytes(b []byte) {}

//detvet:unordered rest
func Split() (head, rest []string) { return }

//detvet:unordered //detvet:sink
func Both([]string) []string { return nil }

type Batch struct{ Names []string }

//detvet:sink b
func (b *Batch) Save(note []string) {}

//detvet:sink
func (b *Batch) Add(names []string) {}

//detvet:sorts
func (b *Batch) Fill() { _, b.Names = Split() }

type Store interface {
	Put(key, value []string) //detvet:sink key
}

type Defined Store

type Alias = interface {
	Put(key, value []string) //detvet:sink key
}

type Generic[T any] interface {
	Put(key, value T) //detvet:sink key
}

var Unnamed interface {
	Put(key, value []string) //detvet:sink key
}
-- lib/export_test.go --
package lib

//detvet:sink key
func PutForTest(key, value []string) {}
-- lib/lib_test.go --
package lib_test

import "m/lib"

func key()   { lib.PutForTest(lib.Both(nil), nil) }
func value() { lib.PutForTest(nil, lib.Both(nil)) }
-- other/other.go --
package other

import "m/lib"

type Defined lib.Store
-- a.go --
package a

import (
	"maps"
	"slices"

	"m/lib"
	"m/other"
)

func key()   { lib.Put(lib.Both(nil), nil) } // want
func value() { lib.Put(nil, lib.Both(nil)) }

func variadic() { lib.Tag(nil, nil, lib.Both(nil)) } // want
func fixed()    { lib.Tag(lib.Both(nil), nil) }

func flag(m map[string]bool) { lib.Switch(slices.Collect(maps.Values(m))[0]) } // want

func typo() { lib.Typo(nil, lib.Both(nil)) } // want
func both() { lib.Both(lib.Both(nil)) } // want

func sorted()   { a := lib.Both(nil); lib.Arrange(a, nil); lib.Put(a, nil) }
func unsorted() { b := lib.Both(nil); lib.Arrange(nil, b); lib.Put(b, nil) } // want
func filled()   { var b lib.Batch; b.Fill(); lib.Put(b.Names, nil) }

func sortedBytes(m map[byte]bool) {
	var b []byte
	for c := range m {
		b = append(b, c)
	}
	lib.ArrangeBytes(b)
	lib.Put([]string{string(b)}, nil)
}

func unsortedBytes(m map[byte]bool) {
	var b []byte
	for c := range m { // want
		b = append(b, c)
	}
	lib.Put([]string{string(b)}, nil)
}

func head() { head, _ := lib.Split(); lib.Put(head, nil) }
func rest() { _, rest := lib.Split(); lib.Put(rest, nil) } // want

func receiver()   { (&lib.Batch{Names: lib.Both(nil)}).Save(nil) } // want
func note()       { new(lib.Batch).Save(lib.Both(nil)) }
func notImplied() { (&lib.Batch{Names: lib.Both(nil)}).Add(nil) }

func method(s lib.Store)            { s.Put(lib.Both(nil), nil) } // want
func methodQuiet(s lib.Store)       { s.Put(nil, lib.Both(nil)) }
func methodValue(s lib.Store)       { put := s.Put; put(lib.Both(nil), nil) } // want
func methodExpr(s lib.Store)        { lib.Store.Put(s, lib.Both(nil), nil) } // want
func methodExprQuiet(s lib.Store)   { lib.Store.Put(s, nil, lib.Both(nil)) }
func embedded(s struct{ lib.Store }) { s.Put(lib.Both(nil), nil) } // want
func constraint[S lib.Store](s S)   { s.Put(lib.Both(nil), nil) } // want
func defined(s lib.Defined)         { s.Put(lib.Both(nil), nil) } // want
func elsewhere(s other.Defined)     { s.Put(lib.Both(nil), nil) } // want
func alias(s lib.Alias)             { s.Put(lib.Both(nil), nil) } // want
func generic(s lib.Generic[[]string]) { s.Put(lib.Both(nil), nil) } // want
func unnamed()                      { lib.Unnamed.Put(lib.Both(nil), nil) } // want
func deferred()                     { defer lib.Put(lib.Both(nil), nil) } // want
`

func TestRolesCrossPackages(t *testing.T) {
	dir := testtool.Module(t, declaredRoles)
	want := append(testtool.Wanted(t, dir), "lib/lib_test.go:5") // Wanted leaves out test files
	testtool.Run(t, dir, "go", "vet", "-vettool="+detvet, "-mapiter.tests", "./...").ExpectPlaces(t, dir, want...)
}
