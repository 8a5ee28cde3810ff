//go:build unix

package sharedcache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// project has a leak within a package, and one that only the facts of another package show.
// It imports one small package of the standard library, which an empty cache must build.
const project = `
-- names/names.go --
package names

func Of(m map[string]int) (names []string) {
	for name := range m {
		names = append(names, name)
	}
	return names
}
-- app/app.go --
package app

import "example.com/m/names"

func Join(m map[string]int) (text string) {
	for _, name := range names.Of(m) {
		text += name
	}
	return text
}
-- text/text.go --
package text

import _ "unicode/utf8"

func Keys(m map[string]int) (text string) {
	for key := range m {
		text += key
	}
	return text
}
`

const trimpath, noTrimpath = "GOFLAGS=-trimpath", "GOFLAGS=-trimpath=false"

var (
	packages = []string{"example.com/m/app", "example.com/m/names", "example.com/m/text", "unicode/utf8"}
	findings = []string{"app/app.go:6", "text/text.go:6"}
)

// twoMachines returns machines with the project at different paths, and one empty cache.
func twoMachines(t *testing.T, goflags string) (first, second *machine) {
	cache := newCache(t)
	return newMachine(t, testtool.Module(t, project), cache, goflags), newMachine(t, testtool.Module(t, project), cache, goflags)
}

func TestReportReusesTheAnalysisAndHasItsOwnPaths(t *testing.T) {
	t.Parallel()
	first, second := twoMachines(t, trimpath)
	first.expectAnalysed(t, packages, first.detvet, "report").ExpectPlaces(t, first.checkout, findings...)
	want := map[string]string{}
	for _, format := range []string{"text", "json", "github", "sarif"} {
		want[format] = first.run(t, first.detvet, "report", "-format="+format).Expect(t, 1, "app/app.go", "text/text.go").Stdout
	}

	// Paths start at the checkout, so the reports are equal only if none leads to the
	// first. With that one gone, the source lines can only come from the second.
	if err := os.RemoveAll(first.checkout); err != nil {
		t.Fatal(err)
	}
	for format := range want {
		got := second.expectAnalysed(t, nil, second.detvet, "report", "-format="+format).Stdout
		if got != want[format] || strings.Contains(got, first.checkout) {
			t.Errorf("the second %s report is:\n%s\nand the first:\n%s", format, got, want[format])
		}
	}
}

func TestAnEditedPackageUsesTheSharedFacts(t *testing.T) {
	t.Parallel()
	first, second := twoMachines(t, trimpath)
	first.expectAnalysed(t, packages, first.detvet, "report")
	testtool.Write(t, second.checkout, "-- app/app.go --\n// Package app is edited.\n"+testtool.Read(t, second.checkout, "app/app.go"))
	second.expectAnalysed(t, []string{"example.com/m/app"}, second.detvet, "report").
		ExpectPlaces(t, second.checkout, "app/app.go:7", "text/text.go:6")
}

func TestFixEditsItsOwnCheckout(t *testing.T) {
	t.Parallel()
	first, second := twoMachines(t, trimpath)
	first.expectAnalysed(t, packages, first.detvet, "report")
	before := sources(t, first.checkout)

	// The fix comes from the cache. Only the edited package, and what it now imports, is analysed.
	out, analysed := second.count(t, second.detvet, "fix", "./text")
	out.Expect(t, 0)
	own := slices.DeleteFunc(analysed, func(path string) bool { return !slices.Contains(packages, path) })
	if !slices.Equal(own, []string{"example.com/m/text"}) {
		t.Errorf("the fix has analysed %v, want only the edited package, once", own)
	}
	if got := testtool.Read(t, second.checkout, "text/text.go"); !strings.Contains(got, "slices.Sorted(maps.Keys(m))") {
		t.Errorf("the second checkout is not fixed:\n%s", got)
	}
	if after := sources(t, first.checkout); after != before {
		t.Errorf("the first checkout has changed:\n%s", after)
	}
	first.expectAnalysed(t, nil, first.detvet, "report").ExpectPlaces(t, first.checkout, findings...)
}

// sources returns the text of all Go files in a checkout of the project.
func sources(t *testing.T, checkout string) (text string) {
	files, err := filepath.Glob(filepath.Join(checkout, "*", "*.go"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no files in %s: %v", checkout, err)
	}
	for _, file := range files {
		text += testtool.Read(t, file)
	}
	return text
}

// Without -trimpath the folder is in the key of the project's packages, but not of the standard library's.
func TestWithoutTrimpath(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]func(*machine) []string{
		"report": func(m *machine) []string { return []string{m.detvet, "report"} },
		"go vet": func(m *machine) []string { return goVet(m) },
	} {
		t.Run(name, func(t *testing.T) {
			first, second := twoMachines(t, noTrimpath)
			first.expectAnalysed(t, packages, command(first)...)
			second.expectAnalysed(t, packages[:3], command(second)...).ExpectPlaces(t, second.checkout, findings...)

			samePath := newMachine(t, first.checkout, first.shared...)
			samePath.expectAnalysed(t, nil, command(samePath)...).ExpectPlaces(t, samePath.checkout, findings...)
		})
	}
}

func goVet(m *machine, flags ...string) []string {
	return slices.Concat([]string{"go", "vet", "-vettool=" + m.detvet}, flags, []string{"./..."})
}

// go vet prints cached paths as they are, so detvet gives each checkout keys of its own.
func TestGoVetKeepsCheckoutsApart(t *testing.T) {
	t.Parallel()
	first, second := twoMachines(t, trimpath)
	first.expectAnalysed(t, packages, goVet(first)...).ExpectPlaces(t, first.checkout, findings...)
	second.expectAnalysed(t, packages, goVet(second)...).ExpectPlaces(t, second.checkout, findings...)
	second.expectAnalysed(t, nil, goVet(second)...).ExpectPlaces(t, second.checkout, findings...)

	if inFirst, inSecond := goVetFix(t, first, second); inFirst || !inSecond {
		t.Errorf("the second go vet -fix has edited the first checkout: %t, and its own: %t", inFirst, inSecond)
	}
}

// goVetFix caches the fixes of the first checkout, undoes them, and reports where those of the second go.
func goVetFix(t *testing.T, first, second *machine, flags ...string) (inFirst, inSecond bool) {
	before := sources(t, first.checkout)
	first.run(t, goVet(first, append(flags, "-fix")...)...).Expect(t, 0)
	testtool.Write(t, first.checkout, project)
	second.run(t, goVet(second, append(flags, "-fix")...)...).Expect(t, 0)
	return sources(t, first.checkout) != before, sources(t, second.checkout) != before
}

// This is the gap that the manual warns of: the vet tool cannot see the flags of go vet.
func TestGoVetWithTrimpathOnTheCommandLine(t *testing.T) {
	t.Parallel()
	first, second := twoMachines(t, noTrimpath)
	first.expectAnalysed(t, packages, goVet(first, "-trimpath")...)
	second.expectAnalysed(t, nil, goVet(second, "-trimpath")...).Expect(t, 1, filepath.Join(filepath.Base(first.checkout), "text", "text.go"))
	if inFirst, inSecond := goVetFix(t, first, second, "-trimpath"); !inFirst || inSecond {
		t.Errorf("the second go vet -fix has edited the first checkout: %t, and its own: %t; correct docs/shared-cache.md", inFirst, inSecond)
	}
}
