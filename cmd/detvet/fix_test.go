package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

var update = flag.Bool("update", false, "write the .golden files of testdata/fixes")

func TestFixes(t *testing.T) {
	for _, module := range []string{"new", "old"} {
		for name, fix := range map[string][]string{
			"go vet": {"go", "vet", "-vettool=" + detvet, "-fix", "."},
			"detvet": {detvet, "-fix", "."},
		} {
			t.Run(module+"/"+name, func(t *testing.T) {
				from := filepath.Join("testdata", "fixes", module)
				dir := testtool.Copy(t, from)
				for range 2 { // the second time changes nothing
					testtool.Run(t, dir, fix...).Expect(t, 0)
					compareWithGolden(t, dir, filepath.Join(testtool.Root(), from))
				}
				left := vet(t, dir, ".")
				left.ExpectPlaces(t, dir, testtool.Wanted(t, dir)...)
				expectReasons(t, dir, left.String())
				if out := testtool.Run(t, dir, "gofmt", "-l", "."); out.String() != "" {
					t.Errorf("not formatted: %s", out)
				}
				testtool.Run(t, dir, "go", "build", "-o", "fixed.exe", ".").Expect(t, 0)
				testtool.Run(t, dir, detvet, "replay", "--", "./fixed.exe").Expect(t, 0, "stable")
			})
		}
	}
}

var wantedReason = regexp.MustCompile("// want `(.*)`")

// expectReasons checks that each finding without a fix says what its "// want" comment does.
func expectReasons(t *testing.T, dir, findings string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, file := range files {
		for i, line := range strings.Split(testtool.Read(t, file), "\n") {
			if want := wantedReason.FindStringSubmatch(line); want != nil {
				place := fmt.Sprintf("%s:%d:", filepath.Base(file), i+1)
				if !regexp.MustCompile(regexp.QuoteMeta(place) + ".*; .*" + regexp.QuoteMeta(want[1])).MatchString(findings) {
					t.Errorf("%s does not say %q in:\n%s", place, want[1], findings)
				}
			}
		}
	}
}

// compareWithGolden checks each file against its .golden file or, if it has none, against the original.
func compareWithGolden(t *testing.T, dir, originals string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(originals, "*.go"))
	for _, file := range files {
		got, want := testtool.Read(t, dir, filepath.Base(file)), testtool.Read(t, file)
		if *update && got != want {
			if err := os.WriteFile(file+".golden", []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if golden, err := os.ReadFile(file + ".golden"); err == nil {
			want = string(golden)
		}
		if got != want {
			t.Errorf("%s is now:\n%s", filepath.Base(file), got)
		}
	}
}

func TestDiffChangesNothing(t *testing.T) {
	source := "package a\n\n" + leak("Text")
	dir := testtool.Module(t, "-- a.go --\n"+source)
	for _, out := range []testtool.Output{vet(t, dir, "-fix", "-diff", "."), testtool.Run(t, dir, detvet, "-fix", "-diff", ".")} {
		if !strings.Contains(out.Stdout, "+\tfor _, k := range slices.Sorted(maps.Keys(m)) {") || testtool.Read(t, dir, "a.go") != source {
			t.Errorf("got:\n%s", out)
		}
	}
}

func TestFixInUntidyFiles(t *testing.T) {
	for name, source := range map[string]string{
		"CRLF":     strings.ReplaceAll("package a\n\nimport \"fmt\"\n\nvar _ = fmt.Sprint\n"+leak("Text"), "\n", "\r\n"),
		"BOM":      "\ufeffpackage a // é\n" + leak("Text"),
		"one line": "package a\nimport (\"fmt\")\nfunc Text(m map[string]int) (s string) { for k, v := range m { s += fmt.Sprint(k, v) }; return }\n",
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtool.Module(t, "-- a.go --\n"+source)
			vet(t, dir, "-fix", ".").Expect(t, 0)
			vet(t, dir, ".").Expect(t, 0)
		})
	}
}
