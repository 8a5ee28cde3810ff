package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/gopls/internal/protocol"
)

var graded = map[string]string{
	"go.mod": "module example.com/m\n\ngo 1.26\n",
	"a.go": `package a

import "example.com/m/flow"

func Equal(m map[string]int, want string) bool { return keys(m) == want }
func Text(m map[string]int) (text string) { for k := range m { text += k }; return }
func (s Set) String() (text string) { for k := range s { text += k }; return }
func Listed(m map[string]int) (l []string) { for k := range m { l = append(l, k) }; return }

//detvet:deterministic
func Marked(m map[string]int) (text string) { for k := range m { text += k }; return }

//detvet:ignor

func Step(ctx flow.Context) int { return flow.Hook() }
type Machine struct{ runner flow.Runner }

//detvet:deterministic
func (m *Machine) Run() int { return m.runner.Run(flow.Context{}) }

func keys(m map[string]int) (text string) { for k := range m { text += k }; return }

type Set map[string]bool
` + canary,
	"flow/flow.go": `package flow

type Context struct{}

type Runner interface{ Run(Context) int }

var Hook func() int
`,
}

// expect opens a.go, and compares detvet's diagnostics with a list of "line source severity".
func (e *editor) expect(want ...string) {
	e.t.Helper()
	e.open("a.go")
	var got []string
	for _, d := range e.await("a.go", from("assign")) {
		if d.CodeDescription != nil && strings.Contains(d.CodeDescription.Href, "/detvet/") {
			got = append(got, fmt.Sprint(d.Range.Start.Line+1, " ", d.Source, " ", severityNames[d.Severity]))
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		e.t.Errorf("got %q, want %q", got, want)
	}
}

var severityNames = map[protocol.DiagnosticSeverity]string{
	protocol.SeverityError: "error", protocol.SeverityWarning: "warning", protocol.SeverityInformation: "information",
}

// All runs share the folder and the file cache, so none may get the results of another.
func TestSettings(t *testing.T) {
	leaks := []string{"6 mapiter warning", "7 mapiter information", "11 mapiter warning", "21 mapiter error"}
	proofs := []string{"11 deterministic error", "19 deterministic error"}
	directives := []string{"13 directives warning"}
	usual := slices.Concat(leaks, proofs, directives)

	dir := module(t, graded)
	for _, test := range []struct {
		name     string
		analyses map[string]bool
		flags    string
		want     []string
	}{
		{"defaults", nil, "", usual},
		{"one switch for all severities", map[string]bool{"mapiter": false}, "", slices.Concat(proofs, directives)},
		{"no leak is lost with the prover", map[string]bool{"deterministic": false}, "", slices.Concat(leaks, directives)},
		{"doubtful", map[string]bool{"doubtful": true}, "", slices.Concat(usual, []string{"8 doubtful information"})},
		{"doubtful by flag and by switch", map[string]bool{"doubtful": true}, "-doubtful", slices.Concat(usual, []string{"8 mapiter information"})},
		{"sinks", nil, "-mapiter.sinks=compare", slices.Concat(proofs, directives, []string{"21 mapiter error"})},
		// Line 19 passes only if the facts of the package flow were made under this flag.
		{"takes", nil, "-deterministic.takes=flow.Context", slices.Concat(leaks, directives, []string{"11 deterministic error", "15 deterministic error"})},
		{"defaults again", nil, "", usual},
	} {
		t.Run(test.name, func(t *testing.T) {
			start(t, dir, options{Analyses: test.analyses, env: []string{flagsVariable + "=" + test.flags}}).expect(test.want...)
		})
	}
}

func TestWrongFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"-mapiter.snks=hash":           "not defined: -mapiter.snks",
		"-mapiter.sinks=hush":          "the classes are",
		"-deterministic.takes=Context": "is no type's name",
		"-deterministic=false":         "gopls's setting analyses",
		"doubtful":                     `"doubtful" is not a flag`,
	} {
		cmd := exec.Command(gopls, "version")
		cmd.Env = append(os.Environ(), flagsVariable+"="+flags)
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), flagsVariable) || !strings.Contains(string(out), want) {
			t.Errorf("%s: got %v and %q, want a failure with %q", flags, err, out, want)
		}
	}
}

func TestCheckPrintsNotes(t *testing.T) {
	cmd := exec.Command(gopls, "check", "a.go")
	cmd.Dir = module(t, graded)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "map order of s ") {
		t.Errorf("got %v and:\n%s", err, out)
	}
}
