package main

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/tools/gopls/internal/protocol"
	"golang.org/x/tools/gopls/internal/util/fakenet"
	"golang.org/x/tools/internal/jsonrpc2"
)

// An editor talks to the built gopls over its standard input and output.
type editor struct {
	protocol.Client // the requests that gopls does not make of so plain an editor
	t               testing.TB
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

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// module writes files to a new folder.
func module(t testing.TB, files map[string]string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

// options holds gopls's settings, and how to start it.
type options struct {
	Analyses map[string]bool `json:"analyses,omitempty"`
	Delay    string          `json:"diagnosticsDelay,omitempty"`

	program string // the built gopls by default
	env     []string
}

func start(t testing.TB, dir string, o options) *editor {
	e := &editor{t: t, dir: dir, published: make(chan *protocol.PublishDiagnosticsParams, 1000)}
	server := exec.CommandContext(t.Context(), cmp.Or(o.program, gopls))
	server.Env = slices.Concat(os.Environ(), []string{flagsVariable + "="}, o.env)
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
		TextDocument: protocol.TextDocumentItem{URI: e.uri(name), LanguageID: "go", Version: e.version, Text: read(e.t, e.dir, name)},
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
