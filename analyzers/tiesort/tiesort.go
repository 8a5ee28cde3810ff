package tiesort

import (
	_ "embed"
	"fmt"

	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

//go:embed doc.go
var doc string

// Analyzer reports orderings that leave ties and are then cut short or written out.
var Analyzer = finding.NewAnalyzer(finding.Spec{
	Name:    "tiesort",
	Doc:     doc,
	Owner:   leak.TieSort,
	Problem: problem,
})

func problem(f finding.Finding) string {
	verb := "sorting"
	switch f.Tie.Kind {
	case leak.ExtremeTie, leak.BestSoFar:
		verb = "choosing"
	case leak.HeapTie:
		verb = "ordering a heap"
	}
	order, when := "map order", "on each run"
	switch f.Source.Kind {
	case leak.CallerOrder:
		order, when = "an unspecified order", "as the caller's order or the Go release changes"
	case leak.Declared:
		order = "the order of " + f.Source.Subject()
	}
	ties := fmt.Sprintf("%s by %s%s leaves ties in %s", verb, f.Tie.By, f.Elsewhere(f.Tie.Site), order)
	switch {
	case !f.Selects() && f.Sink.Class != model.Cut:
		return fmt.Sprintf("%s, which reaches %s", ties, f.Target())
	case f.Tie.Kind == leak.ExtremeTie || f.Tie.Kind == leak.BestSoFar:
		return fmt.Sprintf("%s, so a different entry wins %s", ties, when)
	case f.How == leak.Picked:
		return fmt.Sprintf("%s, so %s takes a different entry %s", ties, cutName(f), when)
	}
	return fmt.Sprintf("%s, so %s keeps different entries %s", ties, cutName(f), when)
}

func cutName(f finding.Finding) string {
	if f.Cut == nil {
		return "the loop over it"
	}
	if text := f.Cut.Text(); text != "" {
		return finding.Short(text)
	}
	return "the loop " + f.Where(*f.Cut)
}
