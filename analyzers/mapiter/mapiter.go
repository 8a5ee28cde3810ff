package mapiter

import (
	_ "embed"

	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/leak"
)

//go:embed doc.go
var doc string

// Analyzer reports map order that reaches a hash, an encoder, a writer, returned text or a comparison.
var Analyzer = finding.NewAnalyzer(finding.Spec{
	Name:    "mapiter",
	Doc:     doc,
	Owner:   leak.MapIter,
	Problem: finding.Finding.Leaks,
})
