// Package parts splits detvet's analyzers into the ones that gopls runs.
//
// gopls has one severity for each analyzer, but lets analyzers share a name. So mapiter
// becomes three that are all named mapiter, and the one switch of that name rules them all.
package parts

import (
	"fmt"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/leak"
)

// A Severity is that of a finding.
type Severity = leak.Severity

// The severities.
const (
	Error   = leak.Error
	Warning = leak.Warning
	Note    = leak.Note
)

// A Part is an analyzer whose findings all have one severity.
type Part struct {
	Analyzer *analysis.Analyzer
	Severity Severity
	IsOptIn  bool // it is off until the user switches it on
}

// New sets the analyzers' flags, and returns their parts. Call it once.
func New(flags string) ([]Part, error) {
	if err := setFlags(flags); err != nil {
		return nil, err
	}
	// An analyzer cannot learn which others are switched on, and that may differ from folder
	// to folder. So none leaves a leak to the prover, which might never report it.
	finding.IsProving.Store(false)

	var parts []Part
	for _, a := range analyzers.All {
		parts = append(parts, split(a, false, func(pass *analysis.Pass) (any, error) { return finding.Grade(pass, a) })...)
	}
	doubtful := &analysis.Analyzer{
		Name: "doubtful",
		Doc:  "report what may be a leak, and say why that is unsure",
		URL:  finding.DocsURL + "doubts.md",
	}
	for _, a := range analyzers.All {
		doubtful.Requires = append(doubtful.Requires, a.Requires...)
	}
	return append(parts, split(doubtful, true, gradeDoubtful)...), nil
}

func gradeDoubtful(pass *analysis.Pass) (any, error) {
	var graded []finding.Graded
	for _, a := range analyzers.All {
		graded = append(graded, finding.GradeDoubtful(pass, a)...)
	}
	return graded, nil
}

// split returns a part of an analyzer for each severity. They share one call of grade, which returns a []finding.Graded.
func split(a *analysis.Analyzer, isOptIn bool, grade func(*analysis.Pass) (any, error)) []Part {
	grader := &analysis.Analyzer{
		Name:       "detgrade_" + a.Name,
		Doc:        fmt.Sprintf("give each finding of %s its severity", a.Name),
		Requires:   a.Requires,
		Run:        grade,
		ResultType: reflect.TypeFor[[]finding.Graded](),
	}
	part := func(severity Severity, run func(*analysis.Pass) (any, error)) Part {
		return Part{&analysis.Analyzer{Name: a.Name, Doc: a.Doc, URL: a.URL, Requires: []*analysis.Analyzer{grader}, Run: run}, severity, isOptIn}
	}
	return []Part{part(Error, reportErrors), part(Warning, reportWarnings), part(Note, reportNotes)}
}

// gopls tells analyzers of one name apart by the line of their Run function, so these must stay three functions.

func reportErrors(pass *analysis.Pass) (any, error)   { return report(pass, Error) }
func reportWarnings(pass *analysis.Pass) (any, error) { return report(pass, Warning) }
func reportNotes(pass *analysis.Pass) (any, error)    { return report(pass, Note) }

func report(pass *analysis.Pass, severity Severity) (any, error) {
	grader := pass.Analyzer.Requires[0]
	for _, g := range pass.ResultOf[grader].([]finding.Graded) {
		if g.Severity == severity {
			pass.Report(g.Diagnostic)
		}
	}
	return nil, nil
}
