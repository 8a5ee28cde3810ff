package stdlib_test

import (
	"bytes"
	"flag"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/detvet/detvet/internal/fix"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/stdlib"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/testtool"
)

var update = flag.Bool("update", false, "write the folder summaries")

// patterns name the packages whose summaries are stored, with all that they import.
const patterns = "archive/... container/... database/... encoding/... expvar flag go/format go/types hash/... html/... " +
	"io/... log/slog net/http/httptest net/http/httputil net/mail os/exec text/..."

const (
	folder      = "summaries"
	releaseFile = "RELEASE" // names the Go release whose source was read
	advice      = "run go test ./internal/flow/stdlib -update"
)

// A package's summaries, by "Func" or "Type.Method".
type summaries map[string][]byte

func TestStoredSummariesAreThoseOfTheSource(t *testing.T) {
	if *update {
		write(t, infer(t))
		return
	}
	if release := strings.TrimSpace(testtool.Read(t, folder, releaseFile)); release != runtime.Version() {
		t.Skipf("the summaries are of %s; set GOTOOLCHAIN=%[1]s to check them, or %s", release, advice)
	}
	inferred := infer(t)
	for _, path := range slices.Sorted(maps.Keys(inferred)) {
		var wrong []string
		for _, name := range slices.Sorted(maps.Keys(inferred[path])) {
			if !bytes.Equal(stdlib.Summary(path, name), inferred[path][name]) {
				wrong = append(wrong, name)
			}
		}
		if len(wrong) > 0 {
			t.Errorf("%s: the stored summary is missing or out of date for %s; %s", path, strings.Join(wrong, ", "), advice)
		} else if stored := strings.Count(testtool.Read(t, folder, stdlib.FileName(path)), "\n"); stored != len(inferred[path]) {
			t.Errorf("%s: %d summaries are stored, want %d; %s", path, stored, len(inferred[path]), advice)
		}
	}
	if files, _ := filepath.Glob(filepath.Join(folder, "*.txt")); len(files) != len(inferred) {
		t.Errorf("%d packages are stored, want %d; %s", len(files), len(inferred), advice)
	}
}

// infer runs the engine on the source, and returns the summaries of each package that a user can import.
// The platform is fixed, so that each machine gets the same.
func infer(t *testing.T) map[string]summaries {
	config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0")}
	roots, err := packages.Load(config, strings.Fields(patterns)...)
	if err != nil || packages.PrintErrors(roots) > 0 {
		t.Fatalf("loading the standard library: %v", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{flow.Analyzer, fix.Listers}, roots, nil)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]summaries{}
	for action := range graph.All() {
		if action.Err != nil {
			t.Fatalf("%s: %v", action, action.Err)
		}
		path := action.Package.PkgPath
		if elements := strings.Split(path, "/"); elements[0] == "vendor" || slices.Contains(elements, "internal") {
			continue
		}
		if action.Analyzer == fix.Listers {
			expectNoFacts(t, action)
		} else if found := summariesOf(action); len(found) > 0 {
			all[path] = found
		}
	}
	return all
}

// expectNoFacts fails the test if an analyzer whose facts are not stored has one that a user's package could get.
func expectNoFacts(t *testing.T, action *checker.Action) {
	for _, fact := range action.AllObjectFacts() {
		if fact.Object.Pkg() == action.Package.Types && fact.Object.Exported() {
			t.Errorf("%s has a fact about %s, which nogo would lack", action.Analyzer, fact.Object)
		}
	}
}

// summariesOf returns the summaries in the facts about an action's own package.
func summariesOf(action *checker.Action) summaries {
	found, pkg := summaries{}, action.Package.Types
	var functions program.SummariesFact
	action.PackageFact(pkg, &functions)
	for name, summary := range functions.Summaries().All {
		found[string(name)] = summary
	}
	for _, fact := range action.AllObjectFacts() {
		methods, ok := fact.Fact.(*program.SummariesFact)
		if !ok || fact.Object.Pkg() != pkg {
			continue
		}
		for name, summary := range methods.Summaries().All {
			if method, ok := fact.Object.(*types.Func); ok {
				found[model.Name(method)] = summary
			} else {
				found[fact.Object.Name()+"."+string(name)] = summary
			}
		}
	}
	return found
}

func write(t *testing.T, all map[string]summaries) {
	var archive strings.Builder
	archive.WriteString("-- " + releaseFile + " --\n" + runtime.Version() + "\n")
	for _, path := range slices.Sorted(maps.Keys(all)) {
		archive.WriteString("-- " + stdlib.FileName(path) + " --\n")
		for _, name := range slices.Sorted(maps.Keys(all[path])) {
			archive.WriteString(stdlib.Line(name, all[path][name]))
		}
	}
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	testtool.Write(t, folder, archive.String())
}
