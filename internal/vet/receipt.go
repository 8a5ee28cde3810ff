package vet

import (
	"encoding/json"
	"go/token"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/detvet/detvet/internal/leak"
)

// ReceiptFlag is the flag by which a [Driver] asks the vet tool for receipts.
// Its value means nothing to the tool, but is a part of go vet's cache key.
const ReceiptFlag = "receipt"

// TraceFlag is the flag by which a [Driver] asks the vet tool for the fates of all orders.
// Its value says whether those in test files count.
// As a part of the cache key, it keeps the larger facts that this takes apart from the others.
const TraceFlag = "fates"

// A receipt is the proof that a package was analysed. The tool prints it before
// the findings, and go vet caches and replays the two together.
type receipt struct {
	ImportPath string
	Dir        string   // in the checkout where the tool ran, which may be another
	Files      []string // as the tool read them, so possibly copies
	Notes
}

// Notes are what the tool says about a package, other than findings.
type Notes struct {
	Details []leak.Detail `json:",omitempty"`
	Gaps    []leak.Step   `json:",omitempty"` // where a bound has dropped a known order
	Fates   []leak.Fate   `json:",omitempty"` // with TraceFlag
	Taken   []string      `json:",omitempty"` // the names in -deterministic.takes that have marked a function
}

// PrintReceipt is the tool's side of [ReceiptFlag]. It makes the first of the
// analyzers that runs print a receipt, unless only facts are wanted of the package.
func PrintReceipt(unit *unitchecker.Config, analyzers []*analysis.Analyzer, notes func(*analysis.Pass) Notes) {
	noteStart(unit.ImportPath)
	var once sync.Once
	printOnce := func(pass *analysis.Pass) (err error) {
		once.Do(func() {
			// By now, os.Stdout is the file that go vet caches.
			err = json.NewEncoder(os.Stdout).Encode(receipt{unit.ImportPath, unit.Dir, unit.GoFiles, notes(pass)})
		})
		return err
	}
	for _, a := range analyzers {
		run := a.Run
		a.Run = func(pass *analysis.Pass) (any, error) {
			if unit.VetxOnly {
				return run(pass)
			}
			if err := printOnce(pass); err != nil {
				return nil, err
			}
			report := pass.Report
			pass.Report = func(d analysis.Diagnostic) {
				ignoreLineDirectives(pass.Fset, d.SuggestedFixes)
				report(d)
			}
			return run(pass)
		}
	}
}

// ignoreLineDirectives makes edits name the file that they are in. After
// "//line b.go:1" in a.go, the JSON would give b.go with the offsets of a.go.
func ignoreLineDirectives(fset *token.FileSet, fixes []analysis.SuggestedFix) {
	for _, fix := range fixes {
		for i, edit := range fix.TextEdits {
			if file := fset.File(edit.Pos); file != nil && fset.Position(edit.Pos).Filename != file.Name() {
				plain := fset.AddFile(file.Name(), -1, file.Size())
				fix.TextEdits[i].Pos = plain.Pos(file.Offset(edit.Pos))
				fix.TextEdits[i].End = plain.Pos(file.Offset(max(edit.Pos, edit.End)))
			}
		}
	}
}

// locate returns the path, in the package's present directory, of a file that
// the tool has named. The tool may have read a copy in an overlay, and with
// -trimpath its output may come from the cache of another checkout.
func (r *receipt) locate(file, dir string) string {
	for _, read := range r.Files {
		if filepath.Dir(read) == filepath.Dir(file) {
			return filepath.Join(dir, filepath.Base(file))
		}
	}
	// A //line directive can name a file anywhere in the checkout. The two
	// checkouts start where the two directories stop having the same names.
	there, here := r.Dir, dir
	for there != here && filepath.Base(there) == filepath.Base(here) && there != filepath.Dir(there) {
		there, here = filepath.Dir(there), filepath.Dir(here)
	}
	if rel, err := filepath.Rel(there, file); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(here, rel)
	}
	return file
}
