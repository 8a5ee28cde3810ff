package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/gopls/internal/protocol"
)

var gopls string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "gopls")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	gopls = filepath.Join(dir, "gopls.exe")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", gopls, ".").CombinedOutput(); err != nil {
		panic(string(out))
	}
	// The servers share a file cache, as a user's do, but leave none behind.
	if err := os.Setenv("GOPLSCACHE", dir); err != nil {
		panic(err)
	}
	m.Run()
}

var files = map[string]string{
	"go.mod": "module example.com/m\n\ngo 1.26\n",
	"a.go": `package a

func Text(m map[string]string) (text string) {
	for k, v := range m {
		text += k + v
	}
	return text
}
`,
	"lib/lib.go": `package lib

func Names(m map[string]int) (names []string) {
	for name := range m {
		names = append(names, name)
	}
	return names
}
`,
	"b.go": `package a

import "example.com/m/lib"

func All(m map[string]int) (text string) {
	for _, name := range lib.Names(m) {
		text += name
	}
	return text
}
`,
}

// A mistake that another analyzer reports shows that analysis has run.
const canary = "\nfunc _(x int) { x = x }\n"

func (e *editor) expectNoLeak(name, text string) {
	e.t.Helper()
	e.change(name, text+canary)
	if list := e.await(name, from("assign")); from("mapiter")(list) {
		e.t.Errorf("a leak is reported in:\n%s", text)
	}
}

func TestEditing(t *testing.T) {
	e := start(t, module(t, files), options{})
	e.open("a.go")
	found := e.await("a.go", from("mapiter"))
	if d := found[0]; d.Range.Start.Line != 3 || !strings.Contains(d.Message, "map order of m") || len(d.RelatedInformation) == 0 {
		t.Fatalf("got %+v", d)
	}

	actions, err := e.server.CodeAction(t.Context(), &protocol.CodeActionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: e.uri("a.go")},
		Range:        found[0].Range,
		Context:      protocol.CodeActionContext{Diagnostics: found, Only: []protocol.CodeActionKind{protocol.QuickFix}},
	})
	must(t, err)
	i := slices.IndexFunc(actions, func(a protocol.CodeAction) bool { return a.Title == "Range over sorted keys" })
	if i < 0 {
		t.Fatalf("no quick fix among %+v", actions)
	}
	edits := protocol.AsTextEdits(actions[i].Edit.DocumentChanges[0].TextDocumentEdit.Edits)
	fixed, _, err := protocol.ApplyEdits(protocol.NewMapper(e.uri("a.go"), []byte(files["a.go"])), edits)
	must(t, err)
	if want := "import (\n\t\"maps\"\n\t\"slices\"\n)\n\nfunc Text(m map[string]string) (text string) {\n\tfor _, k := range slices.Sorted(maps.Keys(m)) {\n\t\tv := m[k]\n"; !strings.Contains(string(fixed), want) {
		t.Errorf("the quick fix gives:\n%s", fixed)
	}
	e.expectNoLeak("a.go", string(fixed))

	// Type the file again. The server must outlive every half of it.
	for n := len("package a\n"); n < len(files["a.go"]); n += 5 {
		e.change("a.go", files["a.go"][:n])
	}
	e.change("a.go", strings.Replace(files["a.go"], "k + v", "k +", 1))
	e.await("a.go", from("syntax"))
	e.change("a.go", files["a.go"])
	e.await("a.go", from("mapiter"))

	e.expectNoLeak("a.go", strings.Replace(files["a.go"], "text += k + v", "_, _ = k, v", 1))
}

func TestAcrossPackages(t *testing.T) {
	e := start(t, module(t, files), options{})
	e.open("b.go")
	if d := e.await("b.go", from("mapiter"))[0]; !strings.Contains(d.Message, "(lib.go:4)") {
		t.Errorf("got %q", d.Message)
	}
}

func TestSwitchedOff(t *testing.T) {
	e := start(t, module(t, files), options{Analyses: map[string]bool{"mapiter": false}})
	e.open("a.go")
	e.expectNoLeak("a.go", files["a.go"])
}
