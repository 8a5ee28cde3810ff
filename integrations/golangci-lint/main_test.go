package main

import (
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

var linter string

func TestMain(m *testing.M) { testtool.Main(m, "integrations/golangci-lint", &linter) }

// lint runs detvet alone, with the shipped configuration after some replacements.
func lint(t *testing.T, dir, cache string, replacements []string, args ...string) testtool.Output {
	t.Helper()
	config := strings.NewReplacer(replacements...).Replace(testtool.Read(t, ".golangci.yml"))
	testtool.Write(t, dir, "-- .golangci.yml --\n"+config)
	return testtool.Run(t, dir, append([]string{"GOLANGCI_LINT_CACHE=" + cache, linter, "run", "--enable-only=detvet", "--output.text.print-issued-lines=false"}, args...)...)
}

// The cases cross packages, and have findings with related places.
func TestOneIssueForEachFindingAlsoFromTheCache(t *testing.T) {
	dir, cache := testtool.Copy(t, "testdata/cases"), t.TempDir()
	for range 2 {
		lint(t, dir, cache, nil).Expect(t, 1).ExpectPlaces(t, dir, testtool.Wanted(t, dir)...)
	}
}

const module = `
-- a.go --
package a

import "strconv"

func Text(m map[string]int) (text string) {
	for k, v := range m {
		text += k + strconv.Itoa(v)
	}
	return text
}

func Accepted(m map[string]int) (text string) {
	for k := range m { //nolint:detvet // shown only
		text += k
	}
	return text
}
-- a_test.go --
package a

func Helper(m map[string]int) (text string) {
	for k := range m {
		text += k
	}
	return text
}
`

func TestSettings(t *testing.T) {
	dir, cache := testtool.Module(t, module), t.TempDir()
	lint(t, dir, cache, nil).Expect(t, 1).ExpectPlaces(t, dir, "a.go:6")
	lint(t, dir, cache, []string{"tests: false", "tests: true"}).Expect(t, 1).ExpectPlaces(t, dir, "a.go:6", "a_test.go:4")
	lint(t, dir, cache, []string{", text]", "]"}).Expect(t, 0)
	lint(t, dir, cache, []string{"[mapiter, ", "["}).Expect(t, 0)
	lint(t, dir, cache, []string{"[hash, cut, encode, compare, write, text]", "{mapiter: [hash]}"}).Expect(t, 0)
	lint(t, dir, cache, []string{"tests:", "tetss:"}).Expect(t, 3, "tetss")
	lint(t, dir, cache, []string{"[hash,", "[hush,"}).Expect(t, 3, "hush", "the classes are")
	lint(t, dir, cache, []string{"[mapiter,", "[mapper,"}).Expect(t, 3, "mapper")
}

func TestFix(t *testing.T) {
	dir, cache := testtool.Module(t, module), t.TempDir()
	lint(t, dir, cache, nil, "--fix").Expect(t, 0)
	if text := testtool.Read(t, dir, "a.go"); strings.Count(text, "slices.Sorted(maps.Keys(m))") != 1 {
		t.Errorf("want one loop fixed:\n%s", text)
	}
	testtool.Run(t, dir, "go", "build", "./...").Expect(t, 0)
	lint(t, dir, cache, nil).Expect(t, 0)
}
