package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/detvet/detvet/internal/testtool"
)

func TestLocalReadsEitherFormOfModule(t *testing.T) {
	for module, reports := range map[string]bool{
		`"ModulePath": "m"`:                            true,
		`"Module": {"Path": "m"}`:                      true,
		`"ModulePath": "m", "ModuleVersion": "v1.0.0"`: false,
		`"Module": {"Path": "m", "Version": "v1.0.0"}`: false,
		`"Module": null`:                               false,
	} {
		file := filepath.Join(t.TempDir(), "vet.cfg")
		if err := os.WriteFile(file, []byte(`{"VetxOnly": true, `+module+`}`), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := readUnit(file).reportLocal(); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var config unitchecker.Config
		if err := json.Unmarshal(data, &config); err != nil {
			t.Fatal(err)
		}
		if config.VetxOnly == reports {
			t.Errorf("%s: VetxOnly = %v", module, config.VetxOnly)
		}
	}
}

// layers is a module in which go vet meets a twice, with and without its tests,
// and b and c twice too, since the external test of a imports them.
var layers = "-- a/a.go --\npackage a\n\n" + leak("Text") +
	"-- a/a_test.go --\npackage a\n" +
	"-- a/x_test.go --\npackage a_test\n\nimport _ \"example.com/m/c\"\n" +
	"-- b/b.go --\npackage b\n\nimport _ \"example.com/m/a\"\n\n" + leak("Text") +
	"-- c/c.go --\npackage c\n\nimport _ \"example.com/m/b\"\n\n" + leak("Text")

func TestLocalReportsOnce(t *testing.T) {
	dir := testtool.Module(t, layers)
	want := []string{"a/a.go:4", "b/b.go:6", "c/c.go:6"}
	vet(t, dir, "-local", "./c").Expect(t, 1, "c.go:6")
	vet(t, dir, "-local", "./...").ExpectPlaces(t, dir, want...)
	runReport(t, dir).ExpectPlaces(t, dir, want...)
	diff := vet(t, dir, "-local", "-fix", "-diff", "./...")
	if n := strings.Count(diff.Stdout, "\n+++ "); n != len(want) {
		t.Errorf("%d diffs, want one for each file:\n%s", n, diff)
	}
}

func TestLocalIsNotMisledByOtherTestFiles(t *testing.T) {
	dir := testtool.Module(t, "-- a/a.go --\npackage a\n"+leak("Text")+
		"-- a/x_test.go --\npackage a_test\n-- a/_old_test.go --\npackage a\n-- a/slow_test.go --\n//go:build slow\n\npackage a\n"+
		"-- b/b.go --\npackage b\n\nimport _ \"example.com/m/a\"\n")
	vet(t, dir, "-local", "./b").ExpectPlaces(t, dir, "a/a.go:3")
	vet(t, dir, "-local", "./a").ExpectPlaces(t, dir, "a/a.go:3")
}

func TestLocalFixLeavesDependencies(t *testing.T) {
	dir := testtool.Module(t, layers)
	before := testtool.Read(t, dir, "a/a.go") + testtool.Read(t, dir, "b/b.go")
	vet(t, dir, "-local", "-fix", "./c").Expect(t, 0)
	if after := testtool.Read(t, dir, "a/a.go") + testtool.Read(t, dir, "b/b.go"); after != before {
		t.Errorf("a dependency was edited:\n%s", after)
	}
	runReport(t, dir).ExpectPlaces(t, dir, "a/a.go:4", "b/b.go:6")
	vet(t, dir, "-local", "-fix", "./...").Expect(t, 0)
	runReport(t, dir).Expect(t, 0)
}
