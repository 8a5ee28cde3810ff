package fanin

import (
	_ "embed"

	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/fix"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/model"
)

//go:embed doc.go
var doc string

// Analyzer reports results that are gathered in the order in which goroutines finish and then reach a sink.
var Analyzer = finding.NewAnalyzer(finding.Spec{
	Name:    "fanin",
	Doc:     doc,
	Owner:   flow.FanIn,
	Problem: problem,
	Advice:  advice,
	Fix:     func(f finding.Finding) *fix.Fix { return fix.Arrival(f.Pass, f.Leak, f.Flow) },
})

func problem(f finding.Finding) string {
	switch {
	case f.Sink.Class == model.Cut:
		return f.Order() + " decides which of the tied entries are kept " + f.Where(f.Sink.Site) + ", and no later sort can undo that"
	case f.Selects():
		return f.Leaks() + ", and no later sort can undo that"
	}
	return f.Leaks()
}

func advice(f finding.Finding) string {
	switch {
	case f.Tie != nil:
		return "ordering by " + f.Tie.By + " leaves ties, so break them or store each result at its own index"
	case f.Selects():
		return "gather all results, and sort them before any is dropped"
	}
	return "store each result at its own index, or sort the results"
}
