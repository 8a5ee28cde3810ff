package vet

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/terminal"
)

// journalVariable names a file to which the tool adds the import path of each package that it starts on.
// Most of a first run goes into dependencies, about which go vet prints nothing. Unlike a flag,
// a variable is no part of the cache key, so runs with and without a terminal share their results.
const journalVariable = "DETVET_JOURNAL"

// noteStart is the tool's side of journalVariable. Progress is not worth an error.
func noteStart(importPath string) {
	if name := os.Getenv(journalVariable); name != "" {
		if file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0); err == nil {
			_, _ = file.WriteString(importPath + "\n")
			_ = file.Close()
		}
	}
}

// A meter knows how far an analysis has come.
type meter struct {
	journal string // empty if there is none

	mu       sync.Mutex
	finished map[string]bool // has a key for each of the named packages
}

// startMeter shows the progress of an analysis of these packages, until stop is called.
func startMeter(progress terminal.Progress, packages []*gocmd.Package) (m *meter, stop func()) {
	m = &meter{finished: map[string]bool{}}
	for _, p := range packages {
		m.finished[p.ImportPath] = false
	}
	if progress.IsShown() {
		if file, err := os.CreateTemp("", "detvet-journal-"); err == nil {
			m.journal = file.Name()
			_ = file.Close()
		}
	}
	stopShowing := progress.Follow(m.status)
	return m, func() {
		stopShowing()
		if m.journal != "" {
			_ = os.Remove(m.journal)
		}
	}
}

// finish records that the results of a package have arrived.
func (m *meter) finish(importPath string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, isNamed := m.finished[importPath]; isNamed {
		m.finished[importPath] = true
	}
}

// status returns a line such as "compiling and analysing: 0 of 12 packages, 87 dependencies (last: net/http)".
// The dependencies have no total, since the tool never hears of those that are cached.
func (m *meter) status() string {
	journal, _ := os.ReadFile(m.journal)
	m.mu.Lock()
	defer m.mu.Unlock()
	done := 0
	for _, isFinished := range m.finished {
		if isFinished {
			done++
		}
	}
	dependencies, latest := map[string]bool{}, ""
	for latest = range strings.FieldsSeq(string(journal)) {
		if _, isNamed := m.finished[strings.TrimSuffix(latest, "_test")]; !isNamed {
			dependencies[latest] = true
		}
	}
	text := fmt.Sprintf("compiling and analysing: %d of %s", done, terminal.Count(len(m.finished), "package", "packages"))
	if len(dependencies) > 0 {
		text += ", " + terminal.Count(len(dependencies), "dependency", "dependencies")
	}
	if latest != "" {
		text += " (last: " + latest + ")"
	}
	return text
}
