package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

type explanation struct {
	Outcome, Why, Advice string
	Steps                []struct {
		File, Message string
		Line          int
	}
}

func (e explanation) places() (places []string) {
	for _, s := range e.Steps {
		places = append(places, fmt.Sprintf("%s:%d", s.File, s.Line))
	}
	return slices.Compact(places)
}

type overview struct {
	Outcomes       map[string]int
	Withheld, Lost []explanation
}

func explained[T explanation | overview](t *testing.T, dir string, args ...string) (result T) {
	t.Helper()
	out := testtool.Run(t, dir, append([]string{detvet, "explain", "-json"}, args...)...).Expect(t, 0)
	if err := json.Unmarshal([]byte(out.Stdout), &result); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return result
}

const explainedModule = `
-- internal/keys/keys.go --
package keys

import ("maps"; "slices")

func Hashed(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }
func Sorted(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }
func Hooked(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }
func Logged(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }
func Stored(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }
func Quiet(m map[string]int) []string { return slices.Collect(maps.Keys(m)) } //detvet:ignore shown only
func Total(m map[string]int) (n int) { for _, v := range m { n += v }; return n }
-- sum/sum.go --
package sum

import ("crypto/sha256"; "strings")

func Of(list []string) [32]byte { return sha256.Sum256([]byte(strings.Join(list, ","))) }
-- app.go --
package app

import ("log"; "slices"; "example.com/m/internal/keys"; "example.com/m/sum")

func Run(m map[string]int, hook func([]string), store interface{ Put([]string) }) {
	list := keys.Hashed(m)
	sum.Of(list)
	list = keys.Sorted(m)
	slices.Sort(list)
	sum.Of(list)
	list = keys.Hooked(m)
	hook(list)
	sum.Of(list)
	log.Print(keys.Logged(m))
	store.Put(keys.Stored(m))
	sum.Of(keys.Quiet(m))
}
-- app_test.go --
package app

func text(m map[string]int) { for k := range m { println(k) } }
-- other.go --
//go:build never

package app
`

func TestExplainFollowsAnOrderAcrossPackages(t *testing.T) {
	dir := testtool.Module(t, explainedModule)
	const keys = "internal/keys/keys.go:"
	for _, c := range []struct{ line, outcome, why, way string }{
		{keys + "5", "reported", "", "app.go:6 app.go:7 sum/sum.go:5"},
		{keys + "6", "harmless", "", "app.go:8 app.go:9"},
		{keys + "7", "withheld", "unknown-call", "app.go:11 app.go:12 app.go:13 sum/sum.go:5"},
		{keys + "8", "withheld", "flag", "app.go:14"},
		{keys + "9", "lost", "unresolved-call", "app.go:15"},
		{keys + "10", "withheld", "ignore", "app.go:16 sum/sum.go:5"},
		{keys + "11", "harmless", "", ""},
		{"app_test.go:3", "withheld", "flag", ""},
	} {
		e := explained[explanation](t, dir, c.line)
		if want := strings.Fields(c.line + " " + c.way); e.Outcome != c.outcome || e.Why != c.why || !slices.Equal(e.places(), want) || (e.Advice == "") != (c.outcome == "harmless") {
			t.Errorf("%s: got %+v, want %s (%s) by %v", c.line, e, c.outcome, c.why, want)
		}
	}
	if e := explained[explanation](t, filepath.Join(dir, "sum"), "../app.go:6:10:"); e.Outcome != "reported" || e.Steps[len(e.Steps)-1].File != "sum.go" || e.Steps[0].File != "../"+keys[:len(keys)-1] {
		t.Errorf("for a finding's position, from another folder: %+v", e)
	}
	if e := explained[explanation](t, dir, "-mapiter.sinks=log", keys+"8"); e.Outcome != "reported" {
		t.Errorf("with -mapiter.sinks=log: %+v", e)
	}
	if e := explained[explanation](t, dir, "-mapiter=false", keys+"5"); e.Outcome != "withheld" {
		t.Errorf("with -mapiter=false: %+v", e)
	}
	testtool.Run(t, dir, detvet, "explain", keys+"7").Expect(t, 0, "withheld: ", "app.go:12: hook(list)", "may sort it", "//detvet:sorts")

	want := map[string]int{"reported": 1, "withheld": 3, "lost": 1, "harmless": 2}
	if o := explained[overview](t, dir, "./internal/keys"); !maps.Equal(o.Outcomes, want) || len(o.Withheld) != 3 || len(o.Lost) != 1 {
		t.Errorf("got %+v, want %v", o, want)
	}
	if o := explained[overview](t, dir, "./sum"); len(o.Outcomes) != 4 {
		t.Errorf("a package with no source has the counts %v", o.Outcomes)
	}
	testtool.Run(t, dir, detvet, "explain").Expect(t, 0, keys+"9: lost (unresolved-call), ends at app.go:15", "7 sources: 1 reported, 3 withheld, 1 lost, 2 harmless")
}

func TestExplainRefusesBadInput(t *testing.T) {
	dir := testtool.Module(t, explainedModule)
	for args, message := range map[string]string{
		"internal/keys/keys.go:3":     "no order starts at internal/keys/keys.go:3; name a range over a map",
		"internal/keys/keys.go:999":   "the nearest is at line 11",
		"missing.go:1":                "missing.go",
		"other.go:3":                  "build constraints",
		"app.go:x":                    "want one FILE:LINE",
		"app.go:6 app.go:7":           "want one FILE:LINE",
		"app.go:99999999999999999999": "too large",
		"./missing":                   "missing",
	} {
		testtool.Run(t, dir, append([]string{detvet, "explain"}, strings.Fields(args)...)...).Expect(t, 2, message)
	}
}

// Tracing follows more than a plain analysis does, and must come to the same findings.
func TestTracingChangesNoFinding(t *testing.T) {
	dir := testtool.Copy(t, "testdata/cases")
	places := func(flags ...string) []string {
		out := vet(t, dir, append(flags, "-json", "-receipt=1", "./...")...).Expect(t, 0)
		return slices.Sorted(slices.Values(regexp.MustCompile(`"category": .*\s*"posn": .*`).FindAllString(out.String(), -1)))
	}
	if plain, traced := places(), places("-fates=false"); len(plain) < 300 || !slices.Equal(plain, traced) {
		t.Errorf("%d findings, and %d when tracing", len(plain), len(traced))
	}
}

func TestReportCountsWhatABoundDrops(t *testing.T) {
	path := strings.Repeat(".in", 45)
	dir := testtool.Module(t, "-- a.go --\npackage a\n\nimport (\"maps\"; \"slices\")\n\ntype T struct{"+strings.Repeat(" in struct{", 45)+" list []string "+strings.Repeat("}", 46)+
		"\n\nfunc Fill(t *T, m map[string]int) {\n\tt"+path+".list = slices.Collect(maps.Keys(m))\n}\n")
	testtool.Run(t, dir, detvet, "report").Expect(t, 0, "0 findings in 1 package; 1 place is too large to follow")
	testtool.Run(t, dir, detvet, "report", "-format=json").Expect(t, 0, `"incomplete": [`, `"file": "a.go"`, `"line": 8`, "map order of m (a.go:8)")
	if e := explained[explanation](t, dir, "a.go:8"); e.Outcome != "lost" || e.Why != "bound" {
		t.Errorf("got %+v", e)
	}
	if out := testtool.Run(t, testtool.Module(t, explainedModule), detvet, "report", "-format=json"); strings.Contains(out.String(), "incomplete") {
		t.Errorf("ordinary code has a gap:\n%s", out)
	}
}

func TestWhatVariesIsNotCalledHarmless(t *testing.T) {
	const loop, keys = "for k, v := range m { _, _ = k, v; %s }", "list = slices.Collect(maps.Keys(m)); %s"
	cases := []struct {
		form, code string
		isHarmless bool
	}{
		{loop, "n = n - v; n++", true},
		{loop, "n = v - n", false},
		{loop, "n = max(n, v)", true},
		{loop, "n = max(n, v); n--", false},
		{loop, "n = min(n, v*3); n = max(n, v*2)", false},
		{loop, "if v == 3 { n = 0 }; n++", false},
		{loop, "if v > 2 { n++ } else { n-- }", true},
		{loop, "if v > 2 { n++ } else if n > 0 { n-- }", false},
		{loop, "if v > n { n = v }", true},
		{loop, "if v > n { n = v % 3 }", false},
		{loop, `if k == "a" { n = v }`, true},
		{loop, `if k == "a" { n = v }; if k == "b" { n = v }`, false},
		{loop, "set[v] = true", true},
		{loop, "set[v] = true; delete(set, v+1)", false},
		{loop, "clear(set); set[v] = true", false},
		{loop, "delete(m, k); n++", true},
		{loop, `delete(m, k+"s"); n++`, false},
		{loop, "list = slices.Concat(list, []string{k})", false},
		{loop, "list = append(slices.Clone(list), k)", false},
		{loop, "chain = &link{k, chain}", false},
		{keys, "slices.Sort(list)", true},
		{keys, `for i := range list { if list[i] == "a" { n = i } }; list = nil`, false},
		{keys, "two := make([]string, 2); copy(two, list); slices.Sort(two); list = two", false},
		{keys, "all := make([]string, len(list)); copy(all, list); slices.Sort(all); list = all", true},
		{keys, strings.Repeat("func() {", 9) + "fmt.Println(list)" + strings.Repeat("}();", 9) + "list = nil", false},
	}
	source := "package a\nimport (\"fmt\"; \"maps\"; \"slices\")\ntype link struct{ name string; next *link }\n"
	for i, c := range cases {
		source += fmt.Sprintf("func F%d(m map[string]int) { n, set := 0, map[int]bool{}; var list []string; var chain *link; %s; fmt.Println(n, set, list, chain.name) }\n", i, fmt.Sprintf(c.form, c.code))
	}
	dir := filepath.Join(testtool.Module(t, "-- _m/go.mod --\nmodule m\ngo 1.26\n-- _m/a.go --\n"+source), "_m")
	suspects := testtool.Run(t, dir, detvet, "explain").Expect(t, 0).Stdout + testtool.Run(t, dir, detvet, "report").Stdout
	for i, c := range cases {
		if strings.Contains("\n"+suspects, fmt.Sprintf("\na.go:%d:", i+4)) == c.isHarmless {
			t.Errorf("%s: want harmless to be %t", c.code, c.isHarmless)
		}
	}
}
