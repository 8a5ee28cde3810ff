package keydrift

import (
	_ "embed"
	"fmt"

	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/leak"
)

//go:embed doc.go
var doc string

// Analyzer reports hashes that depend on the machine or the process.
var Analyzer = finding.NewAnalyzer(finding.Spec{
	Name:    "keydrift",
	Doc:     doc,
	Owner:   leak.KeyDrift,
	Problem: problem,
})

func problem(f finding.Finding) string {
	subject, where := finding.Short(f.Source.Subject()), f.Elsewhere(f.Source.Site)
	switch f.Source.Kind {
	case leak.Zone:
		return fmt.Sprintf("the machine's time zone, from %s%s, reaches %s", subject, where, f.Target())
	case leak.Clock:
		return fmt.Sprintf("the present time, from %s%s, reaches %s", subject, where, f.Target())
	case leak.Seed:
		return fmt.Sprintf("%s%s has a new seed in each process, and its sum reaches %s", subject, where, f.Target())
	case leak.Build:
		return fmt.Sprintf("the output of %s%s changes from build to build, and reaches %s", subject, where, f.Target())
	}
	if subject == "" {
		subject = "an argument"
	}
	return fmt.Sprintf("%s%s is printed as an address%s, which reaches %s", subject, f.Source.Detail, where, f.Target())
}
