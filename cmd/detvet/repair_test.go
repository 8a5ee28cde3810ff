package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// These tests run "detvet fix" with the real analyzers. Those in internal/repair
// script fixes that the real ones must never suggest.

func runFix(t *testing.T, dir string, args ...string) testtool.Output {
	t.Helper()
	return testtool.Run(t, dir, append([]string{detvet, "fix"}, args...)...)
}

// unfixable is a finding whose keys have no order to sort them by.
const unfixable = "func Pointers(m map[*int]string) (text string) {\n\tfor _, v := range m {\n\t\ttext += v\n\t}\n\treturn text\n}\n"

func TestFixCommand(t *testing.T) {
	dir := testtool.Module(t, "-- a.go --\npackage a\n\n"+leak("Text")+"\n"+leak("Other")+"-- sub/b.go --\npackage b\n\n"+leak("Text"))
	runFix(t, dir).Expect(t, 0, "fixed a.go:", "fixed sub/b.go:", "applied 3 fixes to 2 files; 0 findings left")
	runReport(t, dir).Expect(t, 0)
	runFix(t, dir).Expect(t, 0, "applied 0 fixes")

	testtool.Write(t, dir, "-- c.go --\npackage a\n\n"+unfixable+"\n"+leak("Third"))
	out := runFix(t, dir).Expect(t, 1, "\n\tnot fixed: ", "applied 1 fix to 1 file; 1 finding left")
	out.ExpectPlaces(t, dir, runReport(t, dir).Expect(t, 1).Places(dir)...)
}

func TestFixCommandFlags(t *testing.T) {
	dir := testtool.Module(t, "-- a.go --\npackage a\n-- b.go --\n//go:build extra\n\npackage a\n\n"+leak("Text")+
		"-- a_test.go --\npackage a\n\n"+leak("Helper")+"-- x_test.go --\npackage a_test\n\n"+leak("Helper")+
		"-- script/main.go --\n//go:build ignore\n\npackage main\n\n"+leak("Text"))
	runFix(t, dir).Expect(t, 0, "applied 0 fixes")
	runFix(t, dir, "-tags=extra", "-mapiter=false").Expect(t, 0, "applied 0 fixes")
	runFix(t, dir, "-tags=extra").Expect(t, 0, "fixed b.go:", "applied 1 fix ")
	runFix(t, dir, "-mapiter.tests").Expect(t, 0, "fixed a_test.go:", "fixed x_test.go:")
	runFix(t, dir, "script/main.go").Expect(t, 0, "fixed script/main.go:")
	runFix(t, dir, "-format=json").Expect(t, 2, "-format", "detvet help fix")
	runFix(t, dir, ".", "-diff").Expect(t, 2, "before the packages")
	runFix(t, dir, "./missing").Expect(t, 2, "missing")
}

func TestFixCommandDiff(t *testing.T) {
	plain := "package a\n\n" + leak("Text")
	files := map[string]string{
		"a.go":                 plain,
		"crlf/a.go":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"mark/a.go":            "\ufeff" + plain,
		"name/größe, 100%.go":  plain,
		"unterminated/last.go": strings.TrimSpace(plain),
	}
	patched, fixed := testtool.Module(t, ""), testtool.Module(t, "")
	for name, text := range files {
		for _, dir := range []string{patched, fixed} {
			testtool.Write(t, dir, "-- "+name+" --\n")
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	diff := runFix(t, patched, "-diff").Expect(t, 0, "would apply 5 fixes to 5 files")
	if fromBelow := runFix(t, filepath.Join(patched, "crlf"), "-diff", "../..."); fromBelow.Stdout != diff.Stdout {
		t.Errorf("from a folder below, the patch is:\n%s", fromBelow)
	}
	testtool.Write(t, patched, "-- fix.patch --\n"+diff.Stdout)
	testtool.Run(t, patched, "git", "-c", "core.autocrlf=false", "apply", "fix.patch").Expect(t, 0) // and so -diff has written nothing
	runFix(t, fixed).Expect(t, 0)
	for name, text := range files {
		if got, want := testtool.Read(t, patched, name), testtool.Read(t, fixed, name); got != want || got == text {
			t.Errorf("%s is patched to %q, and fixed to %q", name, got, want)
		}
	}
	want := testtool.Read(t, fixed, "a.go")
	if got := testtool.Read(t, fixed, "crlf/a.go"); got != strings.ReplaceAll(want, "\n", "\r\n") {
		t.Errorf("with CRLF: %q", got)
	}
	if got := testtool.Read(t, fixed, "mark/a.go"); got != "\ufeff"+want {
		t.Errorf("with a byte order mark: %q", got)
	}
}

func TestFixCommandTouchesOnlyNamedPackages(t *testing.T) {
	dir := testtool.Module(t, layers)
	runFix(t, dir, "./b").Expect(t, 0, "applied 1 fix to 1 file")
	runReport(t, dir).ExpectPlaces(t, dir, "a/a.go:4", "c/c.go:6")

	dir = testtool.Module(t, importsLeak)
	runFix(t, dir, "example.com/dep").Expect(t, 1, "dep/dep.go:3", "not fixed: the package is not in a main module", "applied 0 fixes")
	testtool.Run(t, dir, "go", "mod", "vendor").Expect(t, 0)
	runFix(t, dir, "example.com/dep").Expect(t, 1, "vendor/example.com/dep/dep.go:3", "applied 0 fixes")
}

func TestFixCommandThroughAnOverlay(t *testing.T) {
	const onDisk = "package a\n\nvar broken = missing\n"
	dir := testtool.Module(t, "-- a.go --\n"+onDisk+"-- unsaved.txt --\npackage a\n\n"+leak("Text")+"-- b.go --\npackage a\n\n"+leak("Other")+
		"-- overlay.json --\n"+`{"Replace": {"a.go": "unsaved.txt"}}`)
	testtool.Run(t, dir, "GOFLAGS=-overlay=overlay.json -json", detvet, "fix").Expect(t, 1, "fixed b.go:", "a.go:4:2: ", "not fixed: an overlay replaces the file")
	if testtool.Read(t, dir, "a.go") != onDisk || !strings.Contains(testtool.Read(t, dir, "unsaved.txt"), leak("Text")) {
		t.Error("a file of the overlay was edited")
	}
}

func TestFixCommandSkipsBrokenPackages(t *testing.T) {
	source := "package a\n\n" + leak("Text")
	dir := testtool.Module(t, "-- good/a.go --\n"+source+
		"-- imports/a.go --\n"+source+"-- imports/b.go --\npackage a\n\nimport _ \"no.such/pkg\"\n"+
		"-- tests/a.go --\n"+source+"-- tests/x_test.go --\npackage a_test\n\nvar _ = missing\n"+
		"-- body/a.go --\n"+source+"-- body/b.go --\npackage a\n\nfunc none()\n")
	testtool.Run(t, dir, "GOPROXY=off", detvet, "fix").Expect(t, 2, "fixed good/a.go:", "applied 1 fix to 1 file",
		"not fixed: the package or its tests do not build", "no.such/pkg", "undefined: missing", "missing function body")
	for _, name := range []string{"imports", "tests", "body"} {
		if got := testtool.Read(t, dir, name, "a.go"); got != source {
			t.Errorf("%s/a.go is now:\n%s", name, got)
		}
	}
}

func TestFixCommandKeepsModesAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes and symbolic links")
	}
	source := "package a\n\n" + leak("Linked")
	outside := t.TempDir()
	testtool.Write(t, outside, "-- a.go --\n"+source)
	dir := testtool.Module(t, "-- a.go --\npackage a\n\n"+leak("Text"))
	link := filepath.Join(t.TempDir(), "checkout")
	for _, err := range []error{
		os.Chmod(filepath.Join(dir, "a.go"), 0o751),
		os.Symlink(filepath.Join(outside, "a.go"), filepath.Join(dir, "link.go")),
		os.Symlink(outside, filepath.Join(dir, "folder")),
		os.Symlink(dir, link),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	runFix(t, link, ".", "./folder").Expect(t, 1, "fixed a.go:", "not fixed: the file is reached through a symbolic link", "2 findings left")
	if got := testtool.Read(t, outside, "a.go"); got != source {
		t.Errorf("a file outside the checkout is now:\n%s", got)
	}
	if info, err := os.Stat(filepath.Join(dir, "a.go")); err != nil || info.Mode() != 0o751 {
		t.Errorf("the mode has changed: %v, %v", info, err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 4 {
		t.Errorf("files were left behind: %v", entries)
	}
}
