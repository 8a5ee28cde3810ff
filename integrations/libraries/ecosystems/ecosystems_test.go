// Package ecosystems tests the rows for frameworks against the real ones. The cases are a module
// of their own, in testdata, so that nothing compiles them. A line that must be reported ends in
//
//	// want `SEVERITY: MESSAGE`
//
// and one that a doubt must hold back in
//
//	// unsure `DOUBT`
package ecosystems

import (
	"fmt"
	"go/types"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof"
)

var details = &analysis.Analyzer{
	Name:       "details",
	Doc:        "give the severity of each finding",
	Requires:   []*analysis.Analyzer{flow.Analyzer, proof.Analyzer},
	ResultType: reflect.TypeFor[[]leak.Detail](),
	Run:        func(pass *analysis.Pass) (any, error) { return finding.Details(pass, analyzers.All), nil },
}

func line(file string, number int) string { return fmt.Sprintf("%s:%d", filepath.Base(file), number) }

// findings returns "severity: message" by line, followed by the code that a fix adds.
func findings(t *testing.T, pkgs []*packages.Package) map[string]string {
	if err := finding.SetDoubtful(analyzers.All, "true"); err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze(append([]*analysis.Analyzer{details}, analyzers.All...), pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for _, action := range graph.Roots {
		if action.Err != nil {
			t.Fatal(action.Err)
		}
		list, _ := action.Result.([]leak.Detail)
		for _, d := range list {
			found[line(d.Stands.File, d.Stands.Line)] += d.Severity.String() + ": "
		}
		for _, d := range action.Diagnostics {
			p := action.Package.Fset.Position(d.Pos)
			found[line(p.Filename, p.Line)] += d.Message
			for _, fix := range d.SuggestedFixes {
				for _, edit := range fix.TextEdits {
					found[line(p.Filename, p.Line)] += " " + strings.Join(strings.Fields(string(edit.NewText)), " ")
				}
			}
		}
	}
	return found
}

func TestFindings(t *testing.T) {
	pkgs := slices.DeleteFunc(slices.Clone(load(t)), hasProofs)
	found := findings(t, pkgs)
	label := regexp.MustCompile("^// (want|unsure) `(.*)`$")
	for _, pkg := range pkgs {
		for _, file := range pkg.Syntax {
			for _, group := range file.Comments {
				match := label.FindStringSubmatch(group.List[0].Text)
				if match == nil {
					continue
				}
				p := pkg.Fset.Position(group.Pos())
				at, pattern := line(p.Filename, p.Line), match[2]
				if match[1] == "unsure" {
					pattern = `unsure \(` + pattern + `\)`
				}
				if got := found[at]; !regexp.MustCompile(pattern).MatchString(got) || match[1] == "want" && strings.Contains(got, "unsure (") {
					t.Errorf("%s: got %q, want %s", at, got, pattern)
				}
				delete(found, at)
			}
		}
	}
	for at, message := range found {
		if !strings.Contains(message, "unsure (") {
			t.Errorf("%s: unexpected %s", at, message)
		}
	}
}

// ofOtherVersions are the names that have rows, and that the versions in go.mod lack.
var ofOtherVersions = strings.Fields(`StatusWriter.Update StatusWriter.Patch GBasicKVStore.Set GBasicKVStore.Delete GStore.Set GStore.Delete
	KVStore.Set KVStore.Delete ResponseBeginBlock ResponseDeliverTx ResponseEndBlock InitChainResponse FinalizeBlockResponse PrepareProposalResponse`)

func TestRowsFitTheFrameworks(t *testing.T) {
	matched := map[*model.Row][]string{} // the names that each row has been found for
	for pkg := range packages.Postorder(load(t)) {
		for _, name := range pkg.Types.Scope().Names() {
			obj := pkg.Types.Scope().Lookup(name)
			if row := model.ReplyOf(obj.Type()); row != nil {
				matched[row] = append(matched[row], name)
			}
			for _, fn := range functionsOf(obj) {
				row := model.Func(fn)
				if row == nil {
					continue
				}
				matched[row] = append(matched[row], model.Name(fn))
				sig := fn.Signature()
				operands := sig.Params().Len()
				if sig.Recv() != nil {
					operands++
				}
				if row.To != model.NoDestination && row.Op != model.Compose && (row.Data.First() >= operands || row.With >= operands) {
					t.Errorf("the row of %s names an operand that it lacks", fn.FullName())
				}
			}
		}
	}
	for _, table := range model.Ecosystems() {
		if strings.Contains(table.Paths, "fabric") { // not among the modules of the cases
			continue
		}
		for i, group := range table.Groups {
			for name := range strings.FieldsSeq(group.Names) {
				fits := func(real string) bool { ok, _ := filepath.Match(name, real); return ok }
				if !slices.ContainsFunc(matched[&table.Groups[i].Row], fits) && !slices.Contains(ofOtherVersions, name) {
					t.Errorf("%s has no %s", table.Paths, name)
				}
			}
		}
	}
}

// functionsOf returns an object if it is a function, and its methods if it is a type.
func functionsOf(obj types.Object) (list []*types.Func) {
	switch obj := obj.(type) {
	case *types.Func:
		return []*types.Func{obj}
	case *types.TypeName:
		if named, ok := obj.Type().(*types.Named); ok {
			list = slices.Collect(named.Methods())
		}
		if methods, ok := obj.Type().Underlying().(*types.Interface); ok {
			list = slices.AppendSeq(list, methods.ExplicitMethods())
		}
	}
	return list
}
