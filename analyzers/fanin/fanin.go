package fanin

import (
	_ "embed"

	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

//go:embed doc.go
var doc string

// Analyzer reports results that are gathered in the order in which goroutines finish and then reach a sink.
var Analyzer = finding.NewAnalyzer(finding.Spec{
	Name:    "fanin",
	Doc:     doc,
	Owner:   leak.FanIn,
	Problem: problem,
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
