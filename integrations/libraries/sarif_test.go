package libraries

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/testtool"
)

// The part of a SARIF run that the tests read.
type (
	sarifRun struct {
		Tool struct {
			Driver struct{ Rules []sarifRule }
		}
		Invocations []struct {
			ExecutionSuccessful        bool
			ToolExecutionNotifications []struct {
				Level   string
				Message sarifText
			}
		}
		Results []sarifResult
	}
	sarifRule struct {
		ID, HelpURI                             string
		ShortDescription, FullDescription, Help sarifText
	}
	sarifText   struct{ Text, Markdown string }
	sarifResult struct {
		RuleID, Level       string
		RuleIndex           int
		Message             sarifText
		Locations           []sarifLocation
		PartialFingerprints map[string]string
		CodeFlows           []struct {
			ThreadFlows []struct {
				Locations []struct{ Location sarifLocation }
			}
		}
		Fixes []struct {
			ArtifactChanges []struct {
				Replacements []struct{ InsertedContent sarifText }
			}
		}
	}
	sarifLocation struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine, StartColumn, EndLine, EndColumn int }
		}
	}
)

func (l sarifLocation) String() string {
	r := l.PhysicalLocation.Region
	return fmt.Sprintf("%s:%d:%d-%d:%d", l.PhysicalLocation.ArtifactLocation.URI, r.StartLine, r.StartColumn, r.EndLine, r.EndColumn)
}

var compiledSchema *jsonschema.Schema

// sarifSchema returns the schema that OASIS has published, which gosec's module ships.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	if compiledSchema != nil {
		return compiledSchema
	}
	var module struct{ Dir string }
	download := testtool.Run(t, t.TempDir(), "go", "mod", "download", "-json", "github.com/securego/gosec/v2@v2.30.0").Expect(t, 0)
	err := json.Unmarshal([]byte(download.Stdout), &module)
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if compiledSchema, err = compiler.Compile(filepath.Join(module.Dir, "report", "sarif", "testdata", "sarif-schema-2.1.0.json")); err != nil {
		t.Fatal(err)
	}
	return compiledSchema
}

// reportSARIF runs detvet in dir, and fails the test unless the output is valid against the schema.
func reportSARIF(t *testing.T, dir string, code int) sarifRun {
	t.Helper()
	out := testtool.Run(t, dir, detvet, "report", "-format=sarif").Expect(t, code).Stdout
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
	if err == nil {
		err = sarifSchema(t).Validate(document)
	}
	if err != nil {
		t.Fatal(err)
	}
	var log struct{ Runs []sarifRun }
	if err := json.Unmarshal([]byte(out), &log); err != nil || len(log.Runs) != 1 {
		t.Fatalf("%d runs, %v", len(log.Runs), err)
	}
	return log.Runs[0]
}

// leakOver returns a function of six lines, whose second has a finding.
func leakOver(signature, operand string) string {
	return "func " + signature + " (text string) {\n\tfor k := range " + operand + " {\n\t\ttext += k\n\t}\n\treturn text\n}\n"
}

var plainLeak = leakOver("Text(m map[string]int)", "m")

func TestSARIFHasARuleForEachAnalyzer(t *testing.T) {
	run := reportSARIF(t, testtool.Module(t, "-- a.go --\npackage a\n"), 0)
	rules := run.Tool.Driver.Rules
	if len(rules) != len(analyzers.All) || len(run.Results) != 0 {
		t.Fatalf("%d rules for %d analyzers, and %d results", len(rules), len(analyzers.All), len(run.Results))
	}
	placeholder := regexp.MustCompile(`\{\d+\}`)
	for i, rule := range rules {
		short, full := rule.ShortDescription.Text, rule.FullDescription.Text
		if rule.ID != analyzers.All[i].Name || rule.HelpURI == "" || rule.Help.Text != analyzers.All[i].Doc || !strings.Contains(rule.Help.Markdown, "// wrong") {
			t.Errorf("the rule of %s is %+v", analyzers.All[i].Name, rule)
		}
		if short == "" || len(full) <= len(short)+1 || len(full) > 1024 || !strings.HasSuffix(full, ".") || strings.ContainsAny(short+full, "{}\n") {
			t.Errorf("%s has the descriptions %q and %q", rule.ID, short, full)
		}
		if placeholder.MatchString(rule.Help.Text) {
			t.Errorf("the help of %s has what looks like a placeholder", rule.ID)
		}
	}
}

func TestSARIFHasWhatGitHubRequires(t *testing.T) {
	dir := testtool.Copy(t, "testdata/cases")
	testtool.Write(t, dir, "-- marked/a.go --\npackage marked\n\n//detvet:ignore\nvar _ = 1\n\n//detvet:deterministic\n"+plainLeak)
	run := reportSARIF(t, dir, 1)
	rules, found := run.Tool.Driver.Rules, map[string]bool{}
	for _, result := range run.Results {
		found[result.RuleID] = true
		if rules[result.RuleIndex].ID != result.RuleID || result.Message.Text == "" || len(result.Locations) != 1 ||
			result.PartialFingerprints["primaryLocationLineHash"] == "" {
			t.Errorf("got %+v", result)
		}
		locations := result.Locations
		for _, flow := range result.CodeFlows {
			for _, step := range flow.ThreadFlows[0].Locations {
				locations = append(locations, step.Location)
			}
		}
		for _, l := range locations {
			if r := l.PhysicalLocation.Region; r.StartColumn == 0 || r.EndLine < r.StartLine || r.EndLine == r.StartLine && r.EndColumn <= r.StartColumn {
				t.Errorf("%s has the region %s", result.Message.Text, l)
			}
		}
	}
	for _, rule := range rules {
		if !found[rule.ID] {
			t.Errorf("no result of %s was checked", rule.ID)
		}
	}
}

func TestSARIFFingerprints(t *testing.T) {
	dir := testtool.Module(t, "-- a.go --\npackage a\n"+plainLeak+"\n//line missing.y:7\n"+leakOver("Other(m map[string]int)", "m"))
	var report struct {
		Findings []struct{ Fingerprint string }
	}
	if err := json.Unmarshal([]byte(testtool.Run(t, dir, detvet, "report", "-format=json").Stdout), &report); err != nil {
		t.Fatal(err)
	}
	results := reportSARIF(t, dir, 1).Results
	if len(results) != 2 || len(report.Findings) != 2 {
		t.Fatalf("got %+v and %+v", results, report)
	}
	// The first is what github/codeql-action computes for a.go:3. It has nothing for a file that is missing.
	for i, lineHash := range []string{"5ade5da1016e4d27:1", report.Findings[1].Fingerprint} {
		if got := results[i].PartialFingerprints; got["detvet/v1"] != report.Findings[i].Fingerprint || got["primaryLocationLineHash"] != lineHash {
			t.Errorf("%s has %v, want %s and %s", results[i].Locations[0], got, report.Findings[i].Fingerprint, lineHash)
		}
	}

	moved := strings.ReplaceAll("package a\n\n// Moved.\n"+strings.TrimPrefix(testtool.Read(t, dir, "a.go"), "package a\n"), "\n", "\r\n")
	if err := os.WriteFile(filepath.Join(dir, "a.go"), []byte(moved), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, want := reportSARIF(t, dir, 1).Results[0].PartialFingerprints, results[0].PartialFingerprints; !maps.Equal(got, want) {
		t.Errorf("after a move and with CRLF, %v has become %v", want, got)
	}
}

func TestSARIFKeepsCodeAsText(t *testing.T) {
	results := reportSARIF(t, testtool.Module(t, "-- a.go --\npackage a\n"+
		leakOver("Link(f []func(int) map[string]int)", "f[0](1)")+
		leakOver("Braces(m map[string]map[string]int)", `m["{0}"]`)+
		"func Fixed(m map[string]map[string]string) (text string) {\n\tfor k, v := range m[\"{1}\"] {\n\t\ttext += k + v\n\t}\n\treturn text\n}\n"), 1).Results
	for i, want := range []string{`of f\[0\](1) reaches`, `of m["{{0}}"] reaches`} {
		if got := results[i].Message.Text; !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
	// What a fix inserts is code, and no message.
	inserted := ""
	for _, r := range results[2].Fixes[0].ArtifactChanges[0].Replacements {
		inserted += r.InsertedContent.Text
	}
	if !strings.Contains(inserted, `m["{1}"]`) {
		t.Errorf("the fix inserts %s", inserted)
	}
}

func TestSARIFOfAFailedAnalysis(t *testing.T) {
	invocation := reportSARIF(t, testtool.Module(t, "-- a.go --\npackage a\nvar broken int = \"{0} [a](1)\"\n"), 2).Invocations[0]
	notes := invocation.ToolExecutionNotifications
	if invocation.ExecutionSuccessful || len(notes) != 1 || notes[0].Level != "error" || !strings.Contains(notes[0].Message.Text, `{{0}} \[a\](1)`) {
		t.Errorf("got %+v", invocation)
	}
}

func TestSARIFFollowsSymbolicLinks(t *testing.T) {
	dir := testtool.Module(t, "-- _real/a.go --\npackage a\n"+plainLeak)
	if err := os.Symlink(filepath.Join("_real", "a.go"), filepath.Join(dir, "link.go")); err != nil {
		t.Skip(err)
	}
	if got, want := reportSARIF(t, dir, 1).Results[0].Locations[0].String(), "_real/a.go:3:2-3:18"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSARIFKeepsTheWorstResults(t *testing.T) {
	// Each directive without a reason is a warning. The one error is in the last file.
	var archive strings.Builder
	for file := range 250 {
		fmt.Fprintf(&archive, "-- a%03d.go --\npackage a\n%s", file, strings.Repeat("\n//detvet:ignore\nvar _ = 1\n", 100))
	}
	run := reportSARIF(t, testtool.Module(t, archive.String()+"-- z.go --\npackage a\n\n//detvet:deterministic\n"+plainLeak), 1)
	if len(run.Results) != 25_000 || run.Results[0].Level != "error" {
		t.Fatalf("%d results, and the first is %+v", len(run.Results), run.Results[0])
	}
	var warnings []string
	for _, note := range run.Invocations[0].ToolExecutionNotifications {
		warnings = append(warnings, note.Level+": "+note.Message.Text)
	}
	want := []string{"warning: This file has only the worst 25000 of 25001 findings", "warning: GitHub shows only the worst 5000 of the 25000"}
	if !slices.EqualFunc(warnings, want, strings.HasPrefix) || !run.Invocations[0].ExecutionSuccessful {
		t.Errorf("got %+v", run.Invocations)
	}
}
