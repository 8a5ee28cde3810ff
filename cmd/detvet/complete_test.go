package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// These tests are about runs that could look clean although code went unchecked.

func TestReportUnderAnyGOFLAGS(t *testing.T) {
	source := "package a\n" + leak("Text")
	dir := testtool.Module(t, "-- a.go --\n"+source)
	want := runReport(t, dir).Expect(t, 1, "a.go:3")
	for _, flags := range []string{
		"-json", "--json=true", "-fix", "-fix -diff", "-c=2", "-n", "-x -v", "-work", "-cover",
		"-vettool=missing", "-toolexec=missing", "-pgo=missing", "-buildvcs=true", "-buildmode=plugin",
		"-f={{.Name}}", "-m", "-find", "-deps", "-test", "-u", "-w", "-changed",
		"'-ldflags=-s -w'  -json\t-mod=mod",
	} {
		settings := "GOENV=" + filepath.Join(t.TempDir(), "env")
		if got := testtool.Run(t, dir, settings, "GOFLAGS="+flags, detvet, "report"); got != want {
			t.Errorf("GOFLAGS=%s gives exit code %d and:\n%s", flags, got.Code, got)
		}
	}
	if testtool.Read(t, dir, "a.go") != source {
		t.Error("report has edited the source")
	}
	testtool.Run(t, dir, "GOFLAGS='-json", detvet, "report").Expect(t, 2, "GOFLAGS")
	testtool.Run(t, dir, "GOFLAGS=-tags extra", detvet, "report").Expect(t, 2, `GOFLAGS: "extra" is not a flag`)
	testtool.Run(t, dir, "GOFLAGS=-mod=mod", "GO111MODULE=off", detvet, "report").Expect(t, 1, "a.go:3")
	testtool.Run(t, dir, "GOCACHE=off", detvet, "report").Expect(t, 2, "GOCACHE")
}

func TestReportUnderStoredGOFLAGS(t *testing.T) {
	const settings = "GOFLAGS=-json -u -tags=extra\n"
	dir := testtool.Module(t, "-- env --\n"+settings+"-- a.go --\npackage a\n-- b.go --\n//go:build extra\n\npackage a\n"+leak("Text"))
	command := []string{"GOFLAGS=", "GOENV=" + filepath.Join(dir, "env"), detvet, "report"}
	testtool.Run(t, dir, command...).Expect(t, 1, "b.go:5")
	testtool.Run(t, dir, append(command, "-tags=other")...).Expect(t, 0)
	if got := testtool.Read(t, dir, "env"); got != settings {
		t.Errorf("the settings are now %q", got)
	}
}

func TestReportThroughAnOverlay(t *testing.T) {
	dir := testtool.Module(t, "-- a.go --\npackage a\n-- gone.go --\npackage a\n"+leak("Gone")+"-- unsaved.txt --\npackage a\n"+leak("Text")+
		"-- my overlay.json --\n"+`{"Replace": {"a.go": "unsaved.txt", "gone.go": ""}}`)
	testtool.Run(t, dir, "GOFLAGS='-overlay=my overlay.json'", detvet, "report").Expect(t, 1, "4 | text += k").ExpectPlaces(t, dir, "a.go:3")
	testtool.Run(t, dir, "GOFLAGS=-overlay=a.go", detvet, "report").Expect(t, 2, "-overlay: a.go: invalid character")
}

func TestSecondCheckoutWithTrimpath(t *testing.T) {
	const trim = "GOFLAGS=-trimpath"
	archive := "-- a/a.go --\npackage a\n" + leak("Text") + "-- a/b.go --\npackage a\n\n//line ../grammar/b.y:1\n" + leak("Other")
	first, second := testtool.Module(t, archive), testtool.Module(t, archive)
	for _, dir := range []string{first, second} {
		testtool.Run(t, dir, trim, detvet, "report").ExpectPlaces(t, dir, "a/a.go:3", "grammar/b.y:2")
		vet(t, dir, trim, "./...").ExpectPlaces(t, dir, "a/a.go:3", "grammar/b.y:2")
	}
	testtool.Run(t, second, trim, detvet, "fix")
	if !strings.Contains(testtool.Read(t, first, "a/a.go"), leak("Text")) || strings.Contains(testtool.Read(t, second, "a/a.go"), leak("Text")) {
		t.Error("the fix has not gone to the second checkout alone")
	}
}

func TestOneBadPackageHidesNoOther(t *testing.T) {
	for cause, archive := range map[string]string{
		"no.such/one":    "-- x/x.go --\npackage x\nimport _ \"no.such/one\"\n",
		"no.such/two":    "-- x/x.go --\npackage x\n-- x/x_test.go --\npackage x\nimport _ \"no.such/two\"\n",
		"no.such/three":  "-- x/x_test.go --\npackage x_test\nimport _ \"example.com/m/y\"\n-- y/y.go --\npackage y\nimport _ \"no.such/three\"\n",
		"import cycle":   "-- x/x.go --\npackage x\nimport _ \"example.com/m/y\"\n-- y/y.go --\npackage y\nimport _ \"example.com/m/x\"\n",
		"found packages": "-- x/x.go --\npackage x\n-- x/y.go --\npackage y\n",
		"expected '}'":   "-- x/x.go --\npackage x\nfunc f() {\n",
		"undefined: z":   "-- x/x.go --\npackage x\nimport _ \"example.com/m/y\"\n-- y/y.go --\npackage y\nvar _ = z\n",
		"pattern none":   "-- x/x.go --\npackage x\nimport _ \"embed\"\n//go:embed none\nvar s string\n",
	} {
		dir := testtool.Module(t, "-- a/a.go --\npackage a\n"+leak("Text")+archive)
		testtool.Run(t, dir, "GOPROXY=off", detvet, "report", "./a", "./x").Expect(t, 2, "a/a.go:3", cause, "not analysed: example.com/m/x")
	}
}

func TestPatternThatMatchesNothing(t *testing.T) {
	dir := testtool.Module(t, "-- a/a.go --\npackage a\n-- docs/index.md --\n")
	runReport(t, dir, "./a", "./docs/...").Expect(t, 2, `"./docs/..." matched no packages`)
	runReport(t, dir, "./docs/...").Expect(t, 2, "no packages match ./docs/...")
}

// importsLeak is a module that imports a leak from another one.
var importsLeak = "-- go.mod --\nmodule m\n\ngo 1.26\n\nrequire example.com/dep v1.0.0\n\nreplace example.com/dep => ./dep\n" +
	"-- a.go --\npackage a\n\nimport _ \"example.com/dep\"\n" +
	"-- dep/go.mod --\nmodule example.com/dep\n\ngo 1.26\n-- dep/dep.go --\npackage dep\n" + leak("Text")

func TestReportOnAPackageCachedAsADependency(t *testing.T) {
	dir := testtool.Module(t, importsLeak)
	runReport(t, dir).Expect(t, 0)
	runReport(t, dir, "example.com/dep").Expect(t, 1).ExpectPlaces(t, dir, "dep/dep.go:3")
}

func TestWorseSinkIsANewFinding(t *testing.T) {
	const source = "-- a.go --\npackage a\n\nimport (\n\t\"crypto/sha256\"\n\t\"os\"\n)\n\nvar h, out = sha256.New(), os.Stdout\n\n" +
		"func Show(m map[string]int) {\n\tfor k := range m {\n\t\t%s.Write([]byte(k))\n\t}\n}\n"
	prints, hashes := testtool.Module(t, fmt.Sprintf(source, "out")), testtool.Module(t, fmt.Sprintf(source, "h"))
	file := filepath.Join(t.TempDir(), "baseline")
	runReport(t, prints, "-write-baseline", file).Expect(t, 0, "wrote 1 finding")
	runReport(t, hashes, "-baseline", file).Expect(t, 1, "1 new finding")
	runReport(t, hashes, "-write-baseline", file).Expect(t, 0, "wrote 1 finding")
	runReport(t, prints, "-baseline", file).Expect(t, 0, "1 in the baseline")

	if err := os.WriteFile(file, []byte("detvet baseline 1\nexample.com/m Show mapiter \"for k := range m\"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	runReport(t, hashes, "-baseline", file).Expect(t, 0, "1 in the baseline")
}
