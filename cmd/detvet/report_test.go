package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

func runReport(t *testing.T, dir string, args ...string) testtool.Output {
	t.Helper()
	return testtool.Run(t, dir, append([]string{detvet, "report"}, args...)...)
}

func TestReportFormats(t *testing.T) {
	const name = "sub/a, 100%.go"
	dir := testtool.Module(t, "-- "+name+" --\npackage a\n"+strings.Replace(leak("Text"), "m {", "m { // \x1b[31m", 1))
	text := runReport(t, dir).Expect(t, 1, name+":3:2: warning: map order of m", `3 | for k := range m { // \x1b[31m`, "4 | text += k", "1 finding in 1 package")
	if strings.Contains(text.String(), "\x1b") {
		t.Errorf("an escape character got through:\n%q", text)
	}
	runReport(t, dir, "-format=github").Expect(t, 1, "::warning file=sub/a%2C 100%25.go,line=3,col=2,title=detvet mapiter::map order")
	runReport(t, dir, "-format=sarif").Expect(t, 1, `"uri": "sub/a,%20100%25.go"`, "codeFlows", "replacements", "partialFingerprints")

	var document struct {
		Version  int
		Findings []struct {
			Analyzer, Category, File, Function string
			Line                               int
		}
	}
	if err := json.Unmarshal([]byte(runReport(t, dir, "-format=json").Expect(t, 1).Stdout), &document); err != nil {
		t.Fatal(err)
	}
	if f := document.Findings[0]; document.Version != 1 || f.Analyzer != "mapiter" || f.Category != "text" || f.File != name || f.Line != 3 || f.Function != "Text" {
		t.Errorf("got %+v", document)
	}
}

func TestReportFlags(t *testing.T) {
	dir := testtool.Module(t, "-- a.go --\npackage a\n-- b.go --\n//go:build extra\n\npackage a\n"+leak("Text"))
	runReport(t, dir).Expect(t, 0, "0 findings")
	runReport(t, dir, "-tags=extra").Expect(t, 1)
	runReport(t, dir, "-tags=extra", "-mapiter.sinks=hash").Expect(t, 0)
	runReport(t, dir, "-tags=extra", "-mapiter=false").Expect(t, 0)
	runReport(t, dir, "-mapiter.sinks=hush").Expect(t, 2, "unknown sink class")
	runReport(t, dir, "-format=xml").Expect(t, 2, "unknown format")
	runReport(t, dir, ".", "-tags=extra").Expect(t, 2, "before the packages")
	runReport(t, dir, "./missing").Expect(t, 2, "missing")
	runReport(t, t.TempDir()).Expect(t, 2)
}

func TestBaseline(t *testing.T) {
	dir := testtool.Module(t, "-- a.go --\npackage a\n"+leak("Text")+leak("Other"))
	file := filepath.Join(t.TempDir(), "baseline")
	runReport(t, dir, "-baseline", file).Expect(t, 2, "cannot read the baseline")
	runReport(t, dir, "-write-baseline", file).Expect(t, 0, "wrote 2 findings")
	const stored = "detvet baseline 2\nexample.com/m Other mapiter text \"for k := range m\"\nexample.com/m Text mapiter text \"for k := range m\"\n"
	if got := testtool.Read(t, file); got != stored {
		t.Fatalf("the baseline is:\n%s", got)
	}

	moved := testtool.Module(t, "-- z.go --\npackage a\n\n// Moved.\n"+leak("Other")+strings.ReplaceAll(leak("Text"), " := ", ":="))
	runReport(t, moved, "-baseline", file).Expect(t, 0, "0 new findings", "2 in the baseline")

	twice := strings.Replace(leak("Text"), "\treturn", "\tfor k := range m {\n\t\ttext += k\n\t}\n\treturn", 1)
	testtool.Write(t, dir, "-- a.go --\npackage a\n"+twice)
	runReport(t, dir, "-baseline", file).Expect(t, 1, "1 new finding", "1 baseline entry no longer matches").ExpectPlaces(t, dir, "a.go:6")

	testtool.Write(t, dir, "-- b.go --\npackage a\nvar broken int = \"\"\n")
	runReport(t, dir, "-write-baseline", file).Expect(t, 2, "was not written")
	if left, _ := os.ReadDir(filepath.Dir(file)); len(left) != 1 || testtool.Read(t, file) != stored {
		t.Errorf("a failed run has changed the baseline, or left files: %v", left)
	}
}

func TestReportDoesNotDependOnEarlierRuns(t *testing.T) {
	dir := testtool.Module(t, "-- go.mod --\nmodule m\n\ngo 1.26\n-- a/a.go --\npackage a\n"+leak("Text")+
		"-- b/b.go --\npackage b\n\nimport _ \"m/a\"\n")
	vet(t, dir, "./b").Expect(t, 0)
	testtool.Run(t, dir, detvet, "report", "./b").Expect(t, 0)
	testtool.Run(t, dir, detvet, "report", "./a").Expect(t, 1, "a.go:3")
	testtool.Run(t, dir, detvet, "report", "./b").Expect(t, 0)
}
