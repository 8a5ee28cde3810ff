package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/testtool"
)

const gradedModule = `
-- a.go --
package a

import "example.com/m/flow"

func keys(m map[string]int) (text string) { for k := range m { text += k }; return }
func Text(m map[string]int) (text string) { for k := range m { text += k }; return }
func (s Set) String() (text string) { for k := range s { text += k }; return }
func Listed(m map[string]int) (l []string) { for k := range m { l = append(l, k) }; return }

//detvet:deterministic
func Marked(m map[string]int) (text string) { for k := range m { text += k }; return }

//detvet:ignor

func Step(ctx flow.Context) int { return flow.Hook() }

//detvet:deterministic
func (m *Machine) Run() int { return m.runner.Run(flow.Context{}) }

func Equal(m map[string]int, want string) bool { return keys(m) == want }

type Machine struct{ runner flow.Runner }
type Set map[string]bool
-- flow/flow.go --
package flow

type Context struct{}

type Runner interface{ Run(Context) int }

var Hook func() int
`

// expectIssues runs detvet with a configuration, and compares its issues with a list of "line analyzer [severity]".
func expectIssues(t *testing.T, dir, cache, config string, want ...string) (texts []string) {
	t.Helper()
	testtool.Write(t, dir, "-- .golangci.yml --\n"+config)
	out := testtool.Run(t, dir, "GOLANGCI_LINT_CACHE="+cache, linter, "run", "--enable-only=detvet", "--output.json.path=stdout", "--show-stats=false").Expect(t, 1)
	var report struct {
		Issues []struct {
			Text, Severity string
			Pos            struct{ Line int }
		}
	}
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	var got []string
	for _, issue := range report.Issues {
		analyzer, _, _ := strings.Cut(issue.Text, ":")
		got, texts = append(got, strings.TrimSpace(fmt.Sprint(issue.Pos.Line, " ", analyzer, " ", issue.Severity))), append(texts, issue.Text)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q, want %q, with:\n%s", got, want, config)
	}
	return texts
}

// All runs share the cache, so none may get the results of another.
func TestProofsAndDoubts(t *testing.T) {
	dir, cache, shipped := testtool.Module(t, gradedModule), t.TempDir(), testtool.Read(t, ".golangci.yml")
	expect := func(old, new string, more ...string) []string {
		t.Helper()
		always := []string{"5 mapiter", "6 mapiter", "7 mapiter", "13 directives"}
		return expectIssues(t, dir, cache, strings.Replace(shipped, old, new, 1), append(always, more...)...)
	}
	for _, text := range expect("", "", "11 deterministic", "18 deterministic") {
		if strings.HasSuffix(text, "]") {
			t.Errorf("nobody has asked for a severity in %q", text)
		}
	}
	expect(", deterministic]", "]", "11 mapiter")
	expect("doubtful: false", "doubtful: true", "8 mapiter", "11 deterministic", "18 deterministic")
	// Line 18 passes only if the facts of the package flow were made under this setting.
	expect("takes: []", "takes: [flow.Context]", "11 deterministic", "15 deterministic")
	lint(t, dir, cache, []string{"takes: []", "takes: [Context]"}).Expect(t, 3, "is no type's name")
}

func TestSeverityAsInTheManual(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(testtool.Read(t, testtool.Root(), "docs", "golangci-lint.md"), -1)
	if len(blocks) != 2 {
		t.Fatalf("the manual has %d blocks of YAML, and 2 are tested", len(blocks))
	}
	dir, cache, config := testtool.Module(t, gradedModule), t.TempDir(), blocks[0][1]
	errors := []string{"5 mapiter error", "11 deterministic error", "18 deterministic error"}
	expectIssues(t, dir, cache, config, append(errors, "6 mapiter warning", "7 mapiter note", "13 directives warning")...)
	expectIssues(t, dir, cache, strings.Replace(config, "  settings:", blocks[1][1]+"  settings:", 1), errors...)
}

func TestShippedSettingsListEveryAnalyzer(t *testing.T) {
	var names []string
	for _, a := range analyzers.All {
		names = append(names, a.Name)
	}
	if want := "analyzers: [" + strings.Join(names, ", ") + "]"; !strings.Contains(testtool.Read(t, ".golangci.yml"), want) {
		t.Errorf(".golangci.yml lacks %q", want)
	}
}
