package directives

import (
	_ "embed"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/proof"
)

//go:embed doc.go
var doc string

// Analyzer reports directives that do nothing.
var Analyzer = &analysis.Analyzer{
	Name:     "directives",
	Doc:      finding.Help(doc),
	URL:      finding.DocsURL + "directives.md",
	Requires: []*analysis.Analyzer{flow.Analyzer, proof.Analyzer},
	Run:      run,
}

var unused bool

func init() {
	Analyzer.Flags.BoolVar(&unused, "unused", false, "report a //detvet:ignore that silences nothing")
}

func run(pass *analysis.Pass) (any, error) {
	result := pass.ResultOf[flow.Analyzer].(*flow.Result)
	report := func(c *ast.Comment, message string) {
		if !result.InGenerated(c.Pos()) {
			pass.Report(analysis.Diagnostic{Pos: c.Pos(), End: c.End(), Category: "directive", Message: finding.OneLine(message)})
		}
	}
	for _, problem := range result.Directives.Problems {
		report(problem.Comment, problem.Message)
	}
	if unused && len(result.Directives.Ignores) > 0 {
		used := slices.Concat(result.Findings(true).Used, pass.ResultOf[proof.Analyzer].(*proof.Result).Used)
		for _, ignore := range result.Directives.Ignores {
			if !slices.Contains(used, ignore) {
				report(ignore.Comment, "//detvet:ignore silences nothing; remove it, or move it to the line of the finding")
			}
		}
	}
	return nil, nil
}
