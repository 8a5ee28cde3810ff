package main

import (
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

func TestIgnoreOfSomeClasses(t *testing.T) {
	dir := testtool.Module(t, `
-- list/list.go --
package list

func Keys(m map[string]int) (keys []string) {
	for k := range m { //detvet:ignore=write, text people read the list
		keys = append(keys, k)
	}
	return keys
}

//detvet:sink
func Hash(string) {}

func Hashed(m map[string]int) (keys []string) {
	for k := range m { //detvet:ignore=hash the sum is only logged
		keys = append(keys, k)
	}
	Hash(keys[0] + keys[1])
	return keys
}
-- a.go --
package a

import (
	"strings"

	"example.com/m/list"
)

func Shown(m map[string]int) string { return strings.Join(list.Keys(m), ",") }

func Key(m map[string]int) { list.Hash(strings.Join(list.Keys(m), ",")) }

func Lesser(m map[string]int) string { return strings.Join(list.Hashed(m), ",") }

func Both(m map[string]int) (text string) {
	for k := range m { //detvet:ignore=text shown only
		text += k
	}
	list.Hash(text)
	return text
}

func Typo(m map[string]int) (text string) {
	for k := range m { //detvet:ignore=txet shown only
		text += k
	}
	return text
}

//detvet:deterministic
func Marked(m map[string]int) (text string) {
	for k := range m { //detvet:ignore=text does not vouch in a proof
		text += k
	}
	return text
}

//detvet:deterministic
func Vouched(m map[string]int) (first int) {
	for _, n := range m { //detvet:ignore=deterministic all values are the same
		first = n
	}
	return first
}

func Unused(m map[string]int) {
	for k := range m { //detvet:ignore=encode nothing is encoded
		println(k)
	}
}
`)
	testtool.Run(t, dir, detvet, "report", "-directives.unused").Expect(t, 1, `unknown sink class "txet"`, "silences nothing; remove it").
		ExpectPlaces(t, dir, "a.go:11", "a.go:13", "a.go:16", "a.go:24", "a.go:24", "a.go:32", "a.go:47")
	testtool.Run(t, dir, detvet, "explain", "list/list.go:4").Expect(t, 0, "reported")
}

func TestIgnoreOfAFile(t *testing.T) {
	dir := testtool.Module(t, "-- all.go --\n//detvet:ignore-file debugging aids\n\npackage a\n"+leak("First")+leak("Second")+
		"-- some.go --\npackage a\n\n//detvet:ignore-file=hash no key is made here\n\n"+leak("Third")+
		"-- bare.go --\npackage a\n\n//detvet:ignore-file\n\n"+leak("Fourth")+
		"-- other.go --\npackage a\n"+leak("Fifth"))
	vet(t, dir, ".").Expect(t, 1, "//detvet:ignore-file needs a reason").ExpectPlaces(t, dir, "bare.go:3", "bare.go:6", "other.go:3", "some.go:6")
}
