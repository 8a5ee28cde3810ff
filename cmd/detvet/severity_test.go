package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

const rankedModule = `
-- go.mod --
module m

go 1.26

require example.com/dep v1.0.0

replace example.com/dep => ./dep
-- dep/go.mod --
module example.com/dep
-- dep/dep.go --
package dep

func Names(m map[string]int) (names []string) { for k := range m { names = append(names, k) }; return }
-- a.go --
package a

import ("encoding/json"; "fmt"; "maps"; "slices"; "example.com/dep")

func show(m map[string]int) { fmt.Println(slices.Collect(maps.Keys(m))) }
func first(m map[string]int) ([]byte, error) { return json.Marshal(dep.Names(m)) }
func other(m map[string]int) ([]byte, error) { return json.Marshal(slices.Collect(maps.Keys(m))) }
func second(m map[string]int) ([]byte, error) { return json.Marshal(dep.Names(m)) }
-- b.go --
//go:build hash

package a

import ("crypto/sha256"; "fmt"; "maps"; "slices")

func key(m map[string]int) [32]byte { return sha256.Sum256(fmt.Append(nil, slices.Collect(maps.Keys(m)))) }
`

func TestSeverity(t *testing.T) {
	dir := testtool.Module(t, rankedModule)
	var document struct {
		Findings []struct {
			Severity, File string
			Line           int
			Related        []struct {
				File string
				Line int
			}
		}
	}
	if err := json.Unmarshal([]byte(runReport(t, dir, "-tags=hash", "-format=json").Expect(t, 1).Stdout), &document); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range document.Findings {
		got = append(got, fmt.Sprintf("%s %s:%d", f.Severity, f.File, f.Line))
	}
	if want := []string{"error b.go:7", "warning a.go:6", "warning a.go:8", "warning a.go:7", "note a.go:5"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if start := document.Findings[1].Related[0]; start.File != "dep/dep.go" || start.Line != 3 {
		t.Errorf("a finding at a call starts at %v", start)
	}
	runReport(t, dir, "-tags=hash").Expect(t, 1, ": error: map order", ": note: map order", "and from the same source\na.go:8:", "3 | func Names(")
	runReport(t, dir, "-tags=hash", "-format=sarif").Expect(t, 1, `"level": "error"`, `"level": "warning"`, `"level": "note"`)
	runReport(t, dir, "-tags=hash", "-format=github").Expect(t, 1, "::error file=b.go", "::warning file=a.go", "::notice file=a.go")

	runReport(t, dir, "-fail-on=error").Expect(t, 0, "4 findings")
	runReport(t, dir, "-fail-on=warning").Expect(t, 1)
	runReport(t, dir, "-fail-on=error", "-tags=hash").Expect(t, 1)
	runReport(t, dir, "-fail-on=fatal").Expect(t, 2, "unknown severity")
}

func TestEverySourceOfAFindingIsRelated(t *testing.T) {
	dir := testtool.Module(t, `
-- go.mod --
module m

go 1.26
-- dep/dep.go --
package dep

func Names(groups map[string]map[string]int) (names []string) {
	for _, group := range groups {
		names = add(names, group)
	}
	return names
}

func add(names []string, group map[string]int) []string {
	for name := range group {
		names = append(names, name)
	}
	return names
}
-- a.go --
package a

import ("encoding/json"; "m/dep")

func list(m map[string]map[string]int) ([]byte, error) { return json.Marshal(dep.Names(m)) }
`)
	runReport(t, dir).Expect(t, 1, "4 | for _, group := range groups", "11 | for name := range group", "another order starts here", "1 finding")
}

func TestOneSourceDoesNotHideAnother(t *testing.T) {
	dir := testtool.Module(t, `
-- a.go --
package a

import ("crypto/sha256"; "fmt")

func gather(m map[string]int, jobs []string, run func(string) string) (all []string) {
	done := make(chan string)
	for _, job := range jobs { go func() { done <- run(job) }() }
	for range jobs { all = append(all, <-done) }
	for name := range m { all = append(all, name) }
	return all
}

func key(m map[string]int, jobs []string, run func(string) string) [32]byte {
	return sha256.Sum256(fmt.Append(nil, gather(m, jobs, run)))
}
`)
	runReport(t, dir, "-fanin=false").Expect(t, 1, "map order of m", "1 finding")
	runReport(t, dir, "-mapiter=false").Expect(t, 1, "the order in which goroutines finish", "1 finding")
}

func TestDoubtful(t *testing.T) {
	dir := testtool.Module(t, `
-- a.go --
package a

import ("crypto/sha256"; "fmt"; "maps"; "slices")

func Hooked(m map[string]int, hook func([]string)) { l := slices.Collect(maps.Keys(m)); hook(l); sha256.Sum256(fmt.Append(nil, l)) }
func Listed(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }
func Told(m map[string]int, to interface{ Tell(string) }) { for k := range m { to.Tell(k) } }
func Sure(m map[string]int) { fmt.Println(slices.Collect(maps.Keys(m))) }

func Sorted(m map[string]int) []string { return slices.Sorted(maps.Keys(m)) }
func Closed(m map[string]interface{ Close() }) { for _, c := range m { c.Close() } }
func Ignored(m map[string]int) []string { return slices.Collect(maps.Keys(m)) } //detvet:ignore a set
`)
	all := []string{"a.go:5", "a.go:6", "a.go:7", "a.go:8"}
	runReport(t, dir).ExpectPlaces(t, dir, "a.go:8")
	runReport(t, dir, "-doubtful").Expect(t, 1, "unsure (unknown-call), as the list goes", "unsure (unseen-callers)", "unsure (unresolved-call)").ExpectPlaces(t, dir, all...)
	runReport(t, dir, "-doubtful", "-fail-on=error").Expect(t, 0)
	runReport(t, dir, "-tiesort.doubtful").ExpectPlaces(t, dir, "a.go:8")
	vet(t, dir, "-doubtful", ".").ExpectPlaces(t, dir, all...)
	vet(t, dir, "-mapiter.doubtful", ".").ExpectPlaces(t, dir, all...)
	testtool.Run(t, dir, detvet, "-doubtful", ".").ExpectPlaces(t, dir, all...)
}

func TestDoubtfulErrorsChoicesAndCallers(t *testing.T) {
	dir := testtool.Module(t, `
-- go.mod --
module m

go 1.26
-- set/set.go --
package set

func Keys(m map[string]int) (keys []string) { for k := range m { keys = append(keys, k) }; return }
-- a.go --
package a

import ("fmt"; "m/set")

func HandedOn(m map[string]int) []string { return set.Keys(m) }

func Missing(m map[string]int) error {
	var names []string
	for k := range m { names = append(names, k) }
	return fmt.Errorf("missing %v", names)
}

func Invalid(m map[string]int) error {
	for k := range m { return fmt.Errorf("invalid %s", k) }
	return nil
}

func IsFirstLong(m map[string]int) bool {
	var names []string
	for k := range m { names = append(names, k) }
	return len(names[0]) > 3
}
`)
	runReport(t, dir).Expect(t, 0)
	runReport(t, dir, "-doubtful").Expect(t, 1, "unsure (diagnostic)", "unsure (content)").ExpectPlaces(t, dir, "a.go:20", "a.go:9", "set/set.go:3")
}
