package deterministic

import (
	_ "embed"

	"github.com/detvet/detvet/internal/finding"
)

//go:embed doc.go
var doc string

// Analyzer reports all that may keep a marked function from being deterministic.
//
// In a program that imports it, the other analyzers leave the leaks of marked code to it.
var Analyzer = finding.NewProver(doc)
