// Package finding turns the engine's leaks into diagnostics. It holds what the
// analyzers have in common: flags, the parts of a message, and related places.
package finding

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/fix"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof"
)

// A Spec says what sets one analyzer apart.
type Spec struct {
	Name  string
	Doc   string // the source of its doc.go
	Owner leak.Owner
	// Problem says what goes wrong.
	Problem func(Finding) string
}

// A Finding is the flow by which a leak is reported.
type Finding struct {
	leak.Flow
	Pass *analysis.Pass
	Leak leak.Leak

	worst    leak.Flow      // the one that reaches the worst sink
	others   []*leak.Source // of the other flows
	severity leak.Severity
}

// specs holds the Spec of each analyzer, by name.
var specs = map[string]Spec{}

// NewAnalyzer returns an analyzer that reports the leaks of one owner. Call it only while the program starts.
func NewAnalyzer(spec Spec) *analysis.Analyzer {
	specs[spec.Name] = spec
	a := &analysis.Analyzer{
		Name:     spec.Name,
		Doc:      Help(spec.Doc),
		URL:      DocsURL + spec.Name + ".md",
		Requires: []*analysis.Analyzer{flow.Analyzer, proof.Analyzer, fix.Listers},
	}
	sinks := spec.Owner.DefaultSinks()
	a.Flags.Var(&sinks, "sinks", "the `classes` of sink to report, separated by commas: hash, cut, encode, compare, write, text, log")
	a.Flags.Bool("tests", false, "report in _test.go files and test helpers too")
	a.Flags.Bool("doubtful", false, "also report what may be a leak, and say why that is unsure")
	a.Run = func(pass *analysis.Pass) (any, error) {
		for _, g := range spec.grade(pass, a) {
			pass.Report(g.Diagnostic)
		}
		return nil, nil
	}
	return a
}

// grade returns what an analyzer reports in a package, given its flags.
func (spec Spec) grade(pass *analysis.Pass, a *analysis.Analyzer) (graded []Graded) {
	chosen, sinks := choose(pass, a, spec.Owner), *a.Flags.Lookup("sinks").Value.(*model.Classes)
	for _, failure := range chosen.all.Failures {
		graded = append(graded, Graded{Severity: leak.Warning, Diagnostic: analysis.Diagnostic{
			Pos:      failure.Node.Pos(),
			Category: "internal",
			Message:  fmt.Sprintf("internal error: %s was not analysed, please report this: %s", failure.Func, OneLine(failure.Cause)),
		}})
	}
	fixer := sync.OnceValue(func() *fix.Fixer { return fix.NewFixer(pass, chosen.all.Leaks) })
	for _, f := range chosen.findings {
		g := Graded{Severity: f.severity, IsDoubtful: f.Doubt != 0}
		if doubt := f.Doubt.Entry(); g.IsDoubtful {
			g.Diagnostic = spec.diagnostic(f, fix.Fix{Advice: fmt.Sprintf("unsure (%s), as %s", doubt.Name, doubt.Reason)})
		} else {
			g.Diagnostic = spec.diagnostic(f, fixer().Fix(f.Leak, sinks))
		}
		graded = append(graded, g)
	}
	for _, stray := range chosen.strays {
		graded = append(graded, Graded{Diagnostic: strayDiagnostic(pass, stray), Severity: leak.Note, IsDoubtful: true})
	}
	return graded
}

// DocsURL is where the pages of the manual are.
const DocsURL = "https://github.com/detvet/detvet/blob/main/docs/"

// diagnostic describes a leak by its most telling flow, and names the worst sink that it reaches.
func (spec Spec) diagnostic(f Finding, repair fix.Fix) analysis.Diagnostic {
	worst := f
	worst.Flow = f.worst
	d := analysis.Diagnostic{Category: worst.Sink.Class.String(), Related: f.related()}
	d.Pos, d.End = span(f.Leak.At)
	problem, advice := spec.Problem(f), OneLine(repair.Advice)
	if worst.Sink.Class != f.Sink.Class || worst.Sink.To != f.Sink.To {
		problem += ", and also reaches " + worst.Target()
	}
	d.Message = OneLine(problem) + "; " + advice
	d.SuggestedFixes = suggest(repair)
	return d
}

func suggest(repair fix.Fix) []analysis.SuggestedFix {
	if len(repair.Edits) == 0 {
		return nil
	}
	advice := OneLine(repair.Advice)
	return []analysis.SuggestedFix{{Message: strings.ToUpper(advice[:1]) + advice[1:], TextEdits: repair.Edits}}
}

func strayDiagnostic(pass *analysis.Pass, stray leak.Stray) analysis.Diagnostic {
	f, end := Finding{Flow: leak.Flow{Source: stray.Source}, Pass: pass, Leak: leak.Leak{At: stray.At}}, ends[stray.End.Kind]
	d := analysis.Diagnostic{
		Category: "lost",
		Message:  OneLine(fmt.Sprintf("%s is never sorted, and may matter; unsure (%s), as %s %s", f.Order(), end.name, end.message, f.Where(stray.End.Site))),
	}
	d.Pos, d.End = span(stray.At)
	if n := stray.End.Node; n != nil && n != stray.At {
		pos, last := span(n)
		d.Related = []analysis.RelatedInformation{{Pos: pos, End: last, Message: end.message}}
	}
	return d
}

// Help returns the text that follows "# Analyzer NAME" and "NAME: " in the source of a doc.go.
func Help(source string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(source, "\r\n", "\n")) {
		if comment, ok := strings.CutPrefix(line, "//"); ok {
			text.WriteString(strings.TrimPrefix(comment, " "))
		}
	}
	_, section, _ := strings.Cut(text.String(), "# Analyzer ")
	_, help, _ := strings.Cut(section, ": ")
	return strings.TrimSpace(help)
}

// span returns the part of a node that an editor should underline.
func span(n ast.Node) (pos, end token.Pos) {
	switch n := n.(type) {
	case *ast.RangeStmt:
		return n.Pos(), n.X.End()
	case *ast.ForStmt:
		return n.Pos(), n.Body.Lbrace
	case *ast.GoStmt:
		return n.Pos(), n.Pos() + token.Pos(len("go"))
	case *ast.CallExpr:
		for _, arg := range n.Args {
			if _, ok := arg.(*ast.FuncLit); ok {
				return n.Pos(), n.Fun.End()
			}
		}
	}
	return n.Pos(), n.End()
}
