package finding

import (
	"cmp"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// A choice is what one analyzer reports in a package, given its flags.
type choice struct {
	all      leak.Findings
	findings []Finding
	strays   []leak.Stray
}

func isOn(a *analysis.Analyzer, flag string) bool {
	f := a.Flags.Lookup(flag)
	return f != nil && f.Value.String() == "true"
}

func choose(pass *analysis.Pass, a *analysis.Analyzer, owner leak.Owner) choice {
	result, sinks := pass.ResultOf[flow.Analyzer].(*flow.Result), *a.Flags.Lookup("sinks").Value.(*model.Classes)
	c := choice{all: result.Findings(isOn(a, "tests"))}
	var doubtful leak.Doubtful
	if isOn(a, "doubtful") {
		doubtful = result.Doubtful(isOn(a, "tests"))
	}
	for _, l := range slices.Concat(c.all.Leaks, doubtful.Withheld) {
		counted := slices.DeleteFunc(slices.Clone(l.Flows), func(f leak.Flow) bool { return !f.Counts(sinks) })
		if l.Owner != owner || len(counted) == 0 || isLeftToProver(pass, l) {
			continue
		}
		f := Finding{Flow: counted[0], Pass: pass, Leak: l, severity: leak.Note}
		f.worst = slices.MinFunc(counted, func(a, b leak.Flow) int { return cmp.Compare(a.Sink.Class, b.Sink.Class) })
		for _, flow := range counted {
			if flow.Sink.To.IsState() && policy.Severity(f.worst) != leak.Error {
				f.worst = flow
			}
			f.severity = min(f.severity, policy.Severity(flow))
			isSame := func(s *leak.Source) bool { return s.Where(pass.Fset) == flow.Source.Where(pass.Fset) }
			if flow.Source.Kind != leak.CallerOrder && !isSame(f.Source) && !slices.ContainsFunc(f.others, isSame) {
				f.others = append(f.others, flow.Source)
			}
		}
		if f.Doubt != 0 { // it must not fail a build that fails on errors
			f.severity = max(f.severity, leak.Warning)
		}
		c.findings = append(c.findings, f)
	}
	c.strays = slices.DeleteFunc(doubtful.Strays, func(s leak.Stray) bool {
		return s.Owner != owner || isLeftToProver(pass, leak.Leak{At: s.At, Flows: []leak.Flow{{Source: s.Source}}})
	})
	return c
}

// Details returns what a diagnostic has no room for, for each finding of the analyzers.
func Details(pass *analysis.Pass, analyzers []*analysis.Analyzer) (details []leak.Detail) {
	for owner := range leak.MapIter + 1 {
		a := analyzerOf(owner, analyzers)
		add := func(at ast.Node, severity leak.Severity, sources ...*leak.Source) {
			d := leak.Detail{Analyzer: a.Name, Stands: leak.Site{Node: at}.Place(pass.Fset, pass.Pkg.Path()), Severity: severity}
			for _, source := range sources {
				d.Sources = append(d.Sources, source.Place(pass.Fset, pass.Pkg.Path()))
			}
			details = append(details, d)
		}
		chosen := choose(pass, a, owner)
		for _, f := range chosen.findings {
			add(f.Leak.At, f.severity, slices.Concat([]*leak.Source{f.Source}, f.others)...)
		}
		for _, stray := range chosen.strays {
			add(stray.At, leak.Note, stray.Source)
		}
	}
	for _, f := range failures(pass) {
		stands := leak.Site{Node: f.At}.Place(pass.Fset, pass.Pkg.Path())
		details = append(details, leak.Detail{Analyzer: leak.Prover, Stands: stands, Sources: []leak.Place{f.Place}, Severity: leak.Error, Mentions: OneLine(f.Text)})
	}
	return details
}

func analyzerOf(owner leak.Owner, analyzers []*analysis.Analyzer) *analysis.Analyzer {
	return analyzers[slices.IndexFunc(analyzers, func(a *analysis.Analyzer) bool { return a.Name == owner.String() })]
}

// SetDoubtful sets the flag "doubtful" of all the analyzers that have it.
func SetDoubtful(analyzers []*analysis.Analyzer, value string) error {
	for _, a := range analyzers {
		if f := a.Flags.Lookup("doubtful"); f != nil {
			if err := f.Value.Set(value); err != nil {
				return err
			}
		}
	}
	return nil
}
