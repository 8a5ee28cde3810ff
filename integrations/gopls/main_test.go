package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/gopls/internal/protocol"
	"golang.org/x/tools/gopls/internal/util/fakenet"
	"golang.org/x/tools/internal/jsonrpc2"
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

// An editor talks to the built gopls over its standard input and output.
type editor struct {
	protocol.Client // the requests that gopls does not make of so plain an editor
	t               *testing.T
	server          protocol.Server
	dir             string
	version         int32
	published       chan *protocol.PublishDiagnosticsParams
}

func (e *editor) PublishDiagnostics(_ context.Context, p *protocol.PublishDiagnosticsParams) error {
	e.published <- p
	return nil
}

func (*editor) LogMessage(context.Context, *protocol.LogMessageParams) error   { return nil }
func (*editor) ShowMessage(context.Context, *protocol.ShowMessageParams) error { return nil }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type options struct {
	Analyses map[string]bool `json:"analyses,omitempty"`
}

func start(t *testing.T, o options) *editor {
	e := &editor{t: t, dir: t.TempDir(), published: make(chan *protocol.PublishDiagnosticsParams, 1000)}
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(e.dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(e.dir, name), []byte(text), 0o666))
	}
	server := exec.CommandContext(t.Context(), gopls)
	in, err := server.StdinPipe()
	must(t, err)
	out, err := server.StdoutPipe()
	must(t, err)
	server.Stderr = os.Stderr
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })

	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(fakenet.NewConn("stdio", out, in)))
	conn.Go(t.Context(), protocol.Handlers(protocol.ClientHandler(e, jsonrpc2.MethodNotFound)))
	e.server = protocol.ServerDispatcher(conn)
	params := new(protocol.ParamInitialize)
	params.RootURI, params.InitializationOptions = protocol.URIFromPath(e.dir), o
	params.Capabilities.TextDocument.PublishDiagnostics.RelatedInformation = true
	_, err = e.server.Initialize(t.Context(), params)
	must(t, err)
	must(t, e.server.Initialized(t.Context(), &protocol.InitializedParams{}))
	return e
}

func (e *editor) uri(name string) protocol.DocumentURI {
	return protocol.URIFromPath(filepath.Join(e.dir, name))
}

func (e *editor) open(name string) {
	e.version++
	must(e.t, e.server.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: e.uri(name), LanguageID: "go", Version: e.version, Text: files[name]},
	}))
}

// change replaces the buffer, and saves nothing.
func (e *editor) change(name, text string) {
	e.version++
	params := &protocol.DidChangeTextDocumentParams{ContentChanges: []protocol.TextDocumentContentChangeEvent{{Text: text}}}
	params.TextDocument.URI, params.TextDocument.Version = e.uri(name), e.version
	must(e.t, e.server.DidChange(e.t.Context(), params))
}

// await returns the first diagnostics of the current buffer that pass the test.
func (e *editor) await(name string, test func([]protocol.Diagnostic) bool) []protocol.Diagnostic {
	e.t.Helper()
	for timeout := time.After(3 * time.Minute); ; {
		select {
		case p := <-e.published:
			if p.URI == e.uri(name) && p.Version == e.version && test(p.Diagnostics) {
				return p.Diagnostics
			}
		case <-timeout:
			e.t.Fatalf("gopls did not publish the expected diagnostics for %s", name)
		}
	}
}

func from(source string) func([]protocol.Diagnostic) bool {
	return func(list []protocol.Diagnostic) bool {
		return slices.ContainsFunc(list, func(d protocol.Diagnostic) bool { return d.Source == source })
	}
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
	e := start(t, options{})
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
	e := start(t, options{})
	e.open("b.go")
	if d := e.await("b.go", from("mapiter"))[0]; !strings.Contains(d.Message, "(lib.go:4)") {
		t.Errorf("got %q", d.Message)
	}
}

func TestSwitchedOff(t *testing.T) {
	e := start(t, options{Analyses: map[string]bool{"mapiter": false}})
	e.open("a.go")
	e.expectNoLeak("a.go", files["a.go"])
}
