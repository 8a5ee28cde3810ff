package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/vet"
)

// The expected values are what github/codeql-action computes for these texts.
func TestGitHubLineHashes(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"",
			"c129715d7a2bc9a3:1"},
		{"package a\n\nvar x = 1\n",
			"a1270354709c9ce1:1 4f7276778167e04e:1 836af93fb4e2d8dc:1 c129715d7a2bc9a3:1"},
		{"package a\r\n\r\n\tvar x=1\r\n",
			"a1270354709c9ce1:1 4f7276778167e04e:1 836af93fb4e2d8dc:1 c129715d7a2bc9a3:1"},
		{"a\rb\r \nc",
			"4850bf53658d4e53:1 b0367d257df6d03c:1 1c206f60a702cfe8:1 188ff2f224477a1e:1"},
		{"\ufeffpackage é // 😀\nvar 世 int",
			"a36b5dfc174c121e:1 73b5d452301c30ad:1"},
		{strings.Repeat("x := compute(first, second, third, fourth, fifth, sixth)\n", 4),
			"c904594a83909216:1 c904594a83909216:2 c904594a83909216:3 4966ad269a02ccfa:1 c129715d7a2bc9a3:1"},
	} {
		if got := strings.Join(gitHubLineHashes(test.text), " "); got != test.want {
			t.Errorf("%q gives\n%s, want\n%s", test.text, got, test.want)
		}
	}
}

func TestSARIFMessage(t *testing.T) {
	for text, want := range map[string]string{
		`m[key] and "a\n"`:        `m[key] and "a\n"`,
		`[]int{0} and T{{1}}`:     `[]int{{0}} and T{{{{1}}}}`,
		`m[i](x) of a[j]`:         `m\[i\](x) of a\[j\]`,
		`[see](https://a.test)`:   `\[see\](https://a.test)`,
		`\[i\](1)`:                `\\\[i\\\](1)`,
		`m["\\"]`:                 `m\["\\\\"\]`,
		`f[struct{}](struct{}{})`: `f\[struct{{}}\](struct{{}}{{}})`,
	} {
		if got := sarifMessage(text).Text; got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestSARIFRuleDescription(t *testing.T) {
	for doc, want := range map[string]string{
		"report x": "Report x.",
		"report x\n\nIt is\nbad:\n\n\tx()\n\nWrite:\n\n\ty()\n\nSo is z.": "Report x. It is bad. So is z.",
		"report x\n\nIt is bad. This one fails:\n\n\tx()":                 "Report x. It is bad.",
	} {
		if got := newSARIFRule(&analysis.Analyzer{Doc: doc}).FullDescription.Text; got != want {
			t.Errorf("%q gives %q, want %q", doc, got, want)
		}
	}

	long := &analysis.Analyzer{Doc: strings.Repeat("é", 2000)}
	rule := newSARIFRule(long)
	for _, text := range []string{rule.ShortDescription.Text, rule.FullDescription.Text} {
		if utf8.RuneCountInString(text) > 1024 || !utf8.ValidString(text) || !strings.HasSuffix(text, "é…") {
			t.Errorf("a long description is %q", text)
		}
	}
	if rule.Help.Text != long.Doc {
		t.Error("the help is cut")
	}
}

func TestLongCodeFlowKeepsItsEnds(t *testing.T) {
	for steps, note := range map[int]string{
		1_000:  "",
		1_001:  "step 502 (1 step before this one is left out)",
		12_000: "step 11501 (11000 steps before this one are left out)",
	} {
		f := &finding{Finding: new(vet.Finding)}
		for i := 1; i <= steps; i++ {
			f.Related = append(f.Related, vet.Span{Start: vet.Position{File: "a.go", Line: i}, Message: fmt.Sprint("step ", i)})
		}
		f.Start = f.Related[0].Start
		s := newSARIFWriter(sources{read: os.ReadFile, files: map[string]*source{}})
		got := s.result(f).CodeFlows[0].ThreadFlows[0].Locations
		if len(got) != 1_000 {
			t.Fatalf("%d steps give %d", steps, len(got))
		}
		first, middle, last := got[0].Location.Message.Text, got[500].Location.Message.Text, got[999].Location.Message.Text
		if first != "step 1" || middle != cmp.Or(note, "step 501") || last != fmt.Sprint("step ", steps) {
			t.Errorf("%d steps give %q, %q and %q", steps, first, middle, last)
		}
	}
}

func TestSARIFLimitsOnResults(t *testing.T) {
	run := sarifRun{Invocations: []sarifInvocation{{Notifications: []sarifNotification{{"error", sarifText{"broken"}}}}}}
	for i := range 200 {
		run.Results = append(run.Results, sarifResult{Message: sarifText{fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i)}))}})
	}
	for _, test := range []struct {
		limits      sarifLimits
		least, most int
		warning     string // with the number of results that are kept
	}{
		{sarifLimits{results: 200, shownResults: 200, gzipBytes: 1e6}, 200, 200, ""},
		{sarifLimits{results: 199, shownResults: 200, gzipBytes: 1e6}, 199, 199, "only the worst %d of 200 findings"},
		{sarifLimits{results: 200, shownResults: 199, gzipBytes: 1e6}, 200, 200, "only the worst 199 of the %d results"},
		{sarifLimits{results: 200, shownResults: 200, gzipBytes: 5000}, 50, 150, "only the worst %d of 200 findings"},
	} {
		data, warnings, err := test.limits.encode(run)
		if err != nil {
			t.Fatal(err)
		}
		var log sarifLog
		if err := json.Unmarshal(data, &log); err != nil {
			t.Fatal(err)
		}
		if size, err := gzipSize(data); err != nil || size > test.limits.gzipBytes {
			t.Errorf("%+v: %d compressed bytes, %v", test.limits, size, err)
		}
		results, notes := log.Runs[0].Results, log.Runs[0].Invocations[0].Notifications
		if n := len(results); n < test.least || n > test.most || !reflect.DeepEqual(results, run.Results[:n]) {
			t.Errorf("%+v: %d results, want the first %d to %d", test.limits, n, test.least, test.most)
		}
		warned := len(notes) == 2 && strings.Contains(notes[1].Message.Text, fmt.Sprintf(test.warning, len(results)))
		if notes[0].Message.Text != "broken" || test.warning == "" && len(notes) != 1 || test.warning != "" && !warned {
			t.Errorf("%+v: the notifications are %v", test.limits, notes)
		}
		if len(warnings) != len(notes)-1 || warned && warnings[0] != notes[1].Message.Text {
			t.Errorf("%+v: the warnings for standard error are %q", test.limits, warnings)
		}
	}
}
