package analyzers_test

import (
	"fmt"
	"go/ast"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/testtool"
)

var cases = filepath.Join(testtool.Root(), "testdata", "cases")

// Each analyzer runs alone here. A panic in the engine is a diagnostic, and so a failure.
func TestCases(t *testing.T) {
	for _, a := range analyzers.All {
		t.Run(a.Name, func(t *testing.T) { analysistest.Run(t, cases, a, "./"+a.Name) })
	}
}

// TestCases runs each analyzer on its own folder only.
func TestCleanCasesAreCleanForEveryAnalyzer(t *testing.T) {
	graph, err := checker.Analyze(analyzers.All, load(t, cases), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, action := range graph.Roots {
		for _, file := range action.Package.Syntax {
			for _, decl := range file.Decls {
				fn, ok := decl.(*ast.FuncDecl)
				for _, d := range action.Diagnostics {
					if ok && strings.HasPrefix(fn.Name.Name, "Clean") && fn.Pos() <= d.Pos && d.Pos < fn.End() {
						t.Errorf("%s: %s reports: %s", fn.Name, action.Analyzer, d.Message)
					}
				}
			}
		}
	}
}

func TestHelpShowsWrongAndRightCode(t *testing.T) {
	for _, a := range analyzers.All {
		if !strings.HasPrefix(a.Doc, "report ") || !strings.Contains(a.Doc, "// wrong") || !strings.Contains(a.Doc, "// right") {
			t.Errorf("the help of %s is:\n%s", a.Name, a.Doc)
		}
		if _, err := os.Stat(filepath.Join(testtool.Root(), "docs", filepath.Base(a.URL))); err != nil {
			t.Error(err)
		}
	}
}

// The functions named Leaky… must vary from process to process, and those named Clean… must not.
func TestLabelsAreTrue(t *testing.T) {
	dir := testtool.Copy(t, "testdata/cases")
	var imports, calls strings.Builder
	for _, a := range analyzers.All {
		files, _ := filepath.Glob(filepath.Join(dir, a.Name, "*.go"))
		before := calls.Len()
		for _, file := range files {
			for _, match := range regexp.MustCompile(`(?m)^func ((?:Leaky|Clean)\w+)\(`).FindAllStringSubmatch(testtool.Read(t, file), -1) {
				fmt.Fprintf(&calls, "fmt.Printf(\"%s.%s %%q\\n\", fmt.Sprint(%[1]s.%[2]s()))\n", a.Name, match[1])
			}
		}
		if calls.Len() > before {
			fmt.Fprintf(&imports, "import %q\n", "example.com/cases/"+a.Name)
		}
	}
	driver, err := format.Source(fmt.Appendf(nil, "package main\nimport (\"fmt\"; _ \"time/tzdata\")\n%s\nfunc main() {\n%s}", &imports, &calls))
	if err != nil {
		t.Fatal(err)
	}
	testtool.Write(t, dir, "-- main.go --\n"+string(driver))
	testtool.Run(t, dir, "go", "build", "-o", "driver.exe", ".").Expect(t, 0)

	first, varies := map[string]string{}, map[string]bool{}
	for run := range 60 {
		zone := []string{"UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago"}[run%3]
		for line := range strings.Lines(testtool.Run(t, dir, "TZ="+zone, filepath.Join(dir, "driver.exe")).Expect(t, 0).Stdout) {
			name, result, _ := strings.Cut(line, " ")
			if run == 0 {
				first[name] = result
			}
			varies[name] = varies[name] || result != first[name]
		}
	}
	for name, varied := range varies {
		if varied != strings.Contains(name, ".Leaky") {
			t.Errorf("%s: its result varies: %v", name, varied)
		}
	}
}
