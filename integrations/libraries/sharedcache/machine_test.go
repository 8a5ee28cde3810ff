//go:build unix

// Package sharedcache tests detvet with a real GOCACHEPROG, go-cacher, in its disk mode.
package sharedcache

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

var detvet string

func TestMain(m *testing.M) { testtool.Main(m, "cmd/detvet", &detvet) }

// newCache returns the setting of GOCACHEPROG for an empty cache.
func newCache(t testing.TB) string {
	t.Helper()
	cacher := strings.TrimSpace(testtool.Run(t, ".", "go", "tool", "-n", "go-cacher").Expect(t, 0).Stdout)
	return "GOCACHEPROG='" + cacher + "' -cache-dir '" + t.TempDir() + "'"
}

// A machine has a checkout, a GOCACHE and a copy of detvet of its own. It shares only the GOCACHEPROG's store.
type machine struct {
	checkout string
	detvet   string
	bin      string
	goCache  string
	shared   []string // the variables that all machines set alike
}

func newMachine(t testing.TB, checkout string, shared ...string) *machine {
	t.Helper()
	m := &machine{checkout: checkout, bin: t.TempDir(), goCache: t.TempDir(), shared: shared}
	m.detvet = m.install(t, "detvet", testtool.Read(t, detvet))
	return m
}

func (m *machine) install(t testing.TB, name, program string) string {
	t.Helper()
	path := filepath.Join(m.bin, name)
	if err := os.WriteFile(path, []byte(program), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

func (m *machine) run(t testing.TB, words ...string) testtool.Output {
	t.Helper()
	return testtool.Run(t, m.checkout, slices.Concat([]string{"GOCACHE=" + m.goCache}, m.shared, words)...)
}

// detvet drops a -toolexec in GOFLAGS, so a stand-in for the go command adds one.
// It logs each package that the vet tool is started on, and leaves the cache keys as they are.
const (
	goScript = `#!/bin/sh
if [ "$1" = vet ]; then
	shift
	exec "$REAL_GO" vet -toolexec=logvet "$@"
fi
exec "$REAL_GO" "$@"
`
	logScript = `#!/bin/sh
case "$*" in *vet.cfg) echo "$TOOLEXEC_IMPORTPATH" >>"$VET_LOG" ;; esac
exec "$@"
`
)

// count runs a command, and also returns the sorted packages that the vet tool was started on.
func (m *machine) count(t testing.TB, words ...string) (testtool.Output, []string) {
	t.Helper()
	realGo, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	m.install(t, "go", goScript)
	m.install(t, "logvet", logScript)
	log := filepath.Join(t.TempDir(), "log")
	// env looks for the command on the new PATH.
	out := m.run(t, append([]string{"env", "PATH=" + m.bin + ":" + os.Getenv("PATH"), "REAL_GO=" + realGo, "VET_LOG=" + log}, words...)...)
	lines, err := os.ReadFile(log)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return out, slices.Sorted(strings.FieldsSeq(string(lines)))
}

// expectAnalysed runs a command that has findings, and fails the test unless it has analysed exactly these packages.
func (m *machine) expectAnalysed(t testing.TB, want []string, words ...string) testtool.Output {
	t.Helper()
	out, got := m.count(t, words...)
	out.Expect(t, 1)
	if !slices.Equal(got, want) {
		t.Errorf("%v has analysed %v, want %v", words, got, want)
	}
	return out
}
