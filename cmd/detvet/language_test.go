package main

import (
	"go/build"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

const dependency = `package dep

func Keys(m map[string]int) (keys []string) {
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}
`

const dependent = `package a

import "example.com/dep"

func First(m map[string]int) string { return dep.Keys(m)[0] }
`

func TestAllOfGo(t *testing.T) {
	for _, c := range []struct {
		name, files string
		args        []string
		want        string
	}{
		{"go 1.16", "-- go.mod --\nmodule m\n\ngo 1.16\n-- a.go --\npackage a\n" + leak("Text"), nil, "a.go:3"},
		{"build tags", "-- a.go --\n//go:build extra\n\npackage a\n" + leak("Text"), []string{"-tags=extra"}, "a.go:5"},
		{"GOOS", "-- a_windows.go --\npackage a\n" + leak("Text"), []string{"GOOS=windows"}, "a_windows.go:3"},
		{"line directive", "-- a.go --\npackage a\n//line grammar.y:40\n" + leak("Text"), nil, "grammar.y:41"},
		{"cgo", "-- a.go --\npackage a\n// int one(void) { return 1; }\nimport \"C\"\nvar One = C.one()\n" + leak("Text"), nil, "a.go:6"},
		{"external test", "-- a.go --\npackage a\n-- a_test.go --\npackage a_test\n" + leak("Text"), []string{"-mapiter.tests"}, "a_test.go:3"},
		{"dot import", "-- a.go --\npackage a\nimport (\"maps\"; . \"slices\")\nfunc First(m map[string]int) string { return Collect(maps.Keys(m))[0] }\n", nil, "a.go:3"},
		{"generic alias", "-- a.go --\npackage a\ntype set[T comparable] = map[T]int\n" + strings.Replace(leak("Text"), "map[string]int", "set[string]", 1), nil, "a.go:4"},
		{"goto backwards", "-- a.go --\npackage a\nfunc Text(m map[string]int) (text string) {\nagain:\nfor k := range m { text += k }\nif len(text) < 9 { goto again }\nreturn\n}\n", nil, "a.go:4"},
		{"vendor", "-- go.mod --\nmodule m\n\ngo 1.26\n\nrequire example.com/dep v1.0.0\n-- vendor/modules.txt --\n# example.com/dep v1.0.0\n## explicit\nexample.com/dep\n" +
			"-- vendor/example.com/dep/dep.go --\n" + dependency + "-- a.go --\n" + dependent, []string{"-mod=vendor"}, "a.go:5"},
		{"workspace", "-- go.work --\ngo 1.26\n\nuse (\n.\n./dep\n)\n-- dep/go.mod --\nmodule example.com/dep\n\ngo 1.26\n-- dep/dep.go --\n" + dependency + "-- a.go --\n" + dependent, nil, "a.go:5"},
		{"go 1.27 promoted field", `-- go.mod --
module m

go 1.27
-- a.go --
package a
import ("maps"; "slices")
type base struct{ keys, sorted []string }
type box struct{ base }
func First(m map[string]int) string { return box{keys: slices.Collect(maps.Keys(m))}.keys[0] }
func Least(m map[string]int) string { return box{keys: slices.Collect(maps.Keys(m)), sorted: slices.Sorted(maps.Keys(m))}.sorted[0] }
`, nil, "a.go:5"},
		{"go 1.27 generic method", `-- go.mod --
module m

go 1.27
-- set/set.go --
package set
type Set[K comparable] map[K]bool
func (s Set[K]) Map[T any](f func(K) T) (out []T) { for k := range s { out = append(out, f(k)) }; return out }
func (s Set[K]) Zeros[T any]() []T { return make([]T, len(s)) }
-- a.go --
package a
import ("m/set"; "strconv")
func First(s set.Set[int]) string { return s.Map[string](strconv.Itoa)[0] }
func Zero(s set.Set[int]) string { return s.Zeros[string]()[0] }
`, nil, "a.go:3"},
		{"json v2", `-- a.go --
package a
import "encoding/json/v2"
func Loose(m map[string]int) ([]byte, error) { return json.Marshal(m) }
func Sorted(m map[string]int) ([]byte, error) { return json.Marshal(m, json.Deterministic(true)) }
func Unknown(m map[string]int, o json.Options) ([]byte, error) { return json.Marshal(m, o) }
`, []string{"GOEXPERIMENT=jsonv2"}, "a.go:3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := exec.LookPath("gcc"); err != nil && c.name == "cgo" {
				t.Skip("no C compiler")
			}
			if strings.HasPrefix(c.name, "go 1.27") && !slices.Contains(build.Default.ReleaseTags, "go1.27") {
				t.Skip("needs Go 1.27")
			}
			dir := testtool.Module(t, c.files)
			vet(t, dir, append(c.args, ".")...).Expect(t, 1).ExpectPlaces(t, dir, c.want)
		})
	}
}
