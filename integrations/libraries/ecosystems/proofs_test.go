package ecosystems

import (
	"regexp"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/detvet/detvet/analyzers/deterministic"
)

func hasProofs(pkg *packages.Package) bool { return pkg.Name == "proofs" }

func TestRecipesOfTheManual(t *testing.T) {
	flags := &deterministic.Analyzer.Flags
	if err := flags.Set("takes", "workflow.Context,sdk.Context,context.Context"); err != nil {
		t.Fatal(err)
	}
	defer flags.Set("takes", "")
	pkg := load(t)[slices.IndexFunc(load(t), hasProofs)]
	graph, err := checker.Analyze([]*analysis.Analyzer{deterministic.Analyzer}, []*packages.Package{pkg}, nil)
	if err != nil || graph.Roots[0].Err != nil {
		t.Fatal(err, graph)
	}
	found := map[string]string{}
	for _, d := range graph.Roots[0].Diagnostics {
		p := pkg.Fset.Position(d.Pos)
		found[line(p.Filename, p.Line)] += d.Message
	}
	label := regexp.MustCompile("^// refused `(.*)`$")
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			if match := label.FindStringSubmatch(group.List[0].Text); match != nil {
				p := pkg.Fset.Position(group.Pos())
				at := line(p.Filename, p.Line)
				if !regexp.MustCompile(match[1]).MatchString(found[at]) {
					t.Errorf("%s: got %q, want %s", at, found[at], match[1])
				}
				delete(found, at)
			}
		}
	}
	for at, message := range found {
		t.Errorf("%s: unexpected %s", at, message)
	}
}
