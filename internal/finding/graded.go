package finding

import (
	"flag"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/leak"
)

// This file serves the hosts that run the analyzers in their own process, and have a place for a severity.

// A Graded is a diagnostic with its severity.
type Graded struct {
	analysis.Diagnostic
	Severity   leak.Severity
	IsDoubtful bool
}

// Grade returns what one of detvet's analyzers would report. The pass must hold the results that it requires.
func Grade(pass *analysis.Pass, a *analysis.Analyzer) (graded []Graded, err error) {
	if spec, ok := specs[a.Name]; ok {
		return spec.grade(pass, a), nil
	}
	severity := leak.Warning // of a wrong directive
	if a.Name == leak.Prover {
		severity = leak.Error
	}
	inner := *pass
	inner.Report = func(d analysis.Diagnostic) { graded = append(graded, Graded{Diagnostic: d, Severity: severity}) }
	_, err = a.Run(&inner)
	return graded, err
}

// GradeDoubtful returns what the flag "doubtful" would add to the result of [Grade]. It leaves the flag as it is.
func GradeDoubtful(pass *analysis.Pass, a *analysis.Analyzer) (graded []Graded) {
	spec, ok := specs[a.Name]
	if !ok || isOn(a, "doubtful") {
		return nil
	}
	doubting := &analysis.Analyzer{Name: a.Name}
	doubting.Flags.Bool("doubtful", true, "")
	a.Flags.VisitAll(func(f *flag.Flag) {
		if f.Name != "doubtful" {
			doubting.Flags.Var(f.Value, f.Name, f.Usage)
		}
	})
	for _, g := range spec.grade(pass, doubting) {
		if g.IsDoubtful {
			graded = append(graded, g)
		}
	}
	return graded
}
