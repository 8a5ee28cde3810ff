package jsonkeys

import (
	_ "embed"
	"fmt"

	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/leak"
)

//go:embed doc.go
var doc string

// Analyzer reports JSON whose order comes from a map, and encoders that write maps unsorted.
var Analyzer = finding.NewAnalyzer(finding.Spec{
	Name:    "jsonkeys",
	Doc:     doc,
	Owner:   leak.JSONKeys,
	Problem: problem,
})

func problem(f finding.Finding) string {
	if f.Source.Kind != leak.Encoder {
		return f.Leaks()
	}
	maps := "maps"
	if subject := f.Source.Subject(); subject != "" {
		maps = "the maps in " + finding.Short(subject)
	}
	return fmt.Sprintf("%s%s writes %s in map order, which reaches %s", f.Source.Detail, f.Elsewhere(f.Source.Site), maps, f.Target())
}
