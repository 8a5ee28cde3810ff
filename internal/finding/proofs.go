package finding

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/fix"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof"
	"github.com/detvet/detvet/internal/proof/code"
)

// IsProving says whether the analyzer that reports failed proofs runs. If so, the others leave the leaks of
// marked code to it, so that each is one finding. A host that turns it off must clear this.
var IsProving atomic.Bool

// NewProver returns the analyzer that reports failed proofs.
func NewProver(doc string) *analysis.Analyzer {
	IsProving.Store(true)
	a := &analysis.Analyzer{
		Name:     leak.Prover,
		Doc:      Help(doc),
		URL:      DocsURL + leak.Prover + ".md",
		Requires: []*analysis.Analyzer{flow.Analyzer, proof.Analyzer, fix.Listers},
		Run: func(pass *analysis.Pass) (any, error) {
			for _, f := range failures(pass) {
				pass.Report(failureDiagnostic(pass, f))
			}
			return nil, nil
		},
	}
	a.Flags.Var(&proof.Settings.Takes, "takes", "mark all functions that have a parameter of one of these `types`, such as workflow.Context,sdk.Context")
	a.Flags.BoolVar(&proof.Settings.Tests, "tests", false, "let the marks on packages, interfaces and types hold in _test.go files too")
	return a
}

func failures(pass *analysis.Pass) []proof.Failure {
	return pass.ResultOf[proof.Analyzer].(*proof.Result).Failures
}

// TakenTypes returns the names in -deterministic.takes that have marked a function of the package.
func TakenTypes(pass *analysis.Pass) []string {
	return pass.ResultOf[proof.Analyzer].(*proof.Result).Taken
}

// isAbout reports whether a failed proof is about one of the sources of a leak, and marked code reaches the leak.
func isAbout(pass *analysis.Pass, f proof.Failure, l leak.Leak) bool {
	return slices.ContainsFunc(l.Flows, func(flow leak.Flow) bool {
		source := flow.Source.Place(pass.Fset, pass.Pkg.Path())
		source.Column = f.Place.Column // another package does not know it
		isNear := flow.Source.Node != nil && code.Contains(flow.Source.Node, f.Node) && (flow.Source.Kind == leak.Goroutines || flow.Source.Kind == leak.Address)
		isTie := flow.Tie != nil && f.Obstacle != nil && flow.Tie.Node != nil && flow.Tie.Node.Pos() == f.Obstacle.Pos()
		isHandedIn := code.Contains(l.At, f.Node)
		return (source == f.Place || isNear || isTie) && (l.At == flow.Source.Node || isHandedIn || pass.ResultOf[proof.Analyzer].(*proof.Result).Covers(l.At))
	})
}

// isLeftToProver reports whether a leak is reported as a failed proof.
func isLeftToProver(pass *analysis.Pass, l leak.Leak) bool {
	return IsProving.Load() && slices.ContainsFunc(failures(pass), func(f proof.Failure) bool { return isAbout(pass, f, l) })
}

var influences = [...]struct{ category, advice string }{
	model.ByOrder:       {"order", "range over sorted keys, or sort with no ties"},
	model.ByTiming:      {"timing", "give each goroutine its own slot and wait for all, or do the work in turn"},
	model.ByClock:       {"clock", "take the time as an argument"},
	model.ByChance:      {"random", "take the value, or a seeded generator, as an argument"},
	model.ByEnvironment: {"environment", "take the value as an argument"},
	model.ByHost:        {"host", "do that outside, and take the result as an argument"},
	model.ByProcess:     {"process", "take the value as an argument"},
	model.ByZone:        {"zone", "name the zone, as with UTC()"},
	model.ByAddress:     {"address", "use what it points to, or encode the value with detkey"},
	model.ByBuild:       {"build", "choose a canonical encoding, such as detkey's"},
	model.ByUnknownCode: {"unresolved", "if it is deterministic, say why with //detvet:ignore"},
}

func failureDiagnostic(pass *analysis.Pass, f proof.Failure) analysis.Diagnostic {
	d := analysis.Diagnostic{Category: influences[f.Influence].category}
	d.Pos, d.End = span(f.At)
	relate := func(n ast.Node, message string) {
		if pos, end := span(n); n != f.At {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: pos, End: end, Message: OneLine(message)})
		}
	}
	var chain []string
	for _, call := range f.Calls {
		chain = append(chain, call.Callee)
		relate(call.At, "this leads to "+call.Callee)
	}
	relate(f.Node, f.Text)
	if f.Obstacle != nil {
		relate(f.Obstacle, f.Explanation)
	}
	if chain = append(chain, f.Chain...); len(chain) > maxChain {
		chain = slices.Replace(chain, maxChain/2, len(chain)-maxChain/2, "…")
	}

	d.Message = f.Subject + " must be deterministic, but " + f.Text
	if at := (leak.Site{Node: f.At}).Place(pass.Fset, pass.Pkg.Path()); at != f.Place {
		d.Message += fmt.Sprintf(" (%s:%d)", f.Place.File, f.Place.Line)
	}
	if len(chain) > 0 {
		d.Message += ", by way of " + strings.Join(chain, " → ")
	}
	repair := repairOf(pass, f)
	d.Message = OneLine(d.Message + "; " + repair.Advice)
	d.SuggestedFixes = suggest(repair)
	return d
}

// maxChain bounds the calls that a message names. The related places have all those in the package.
const maxChain = 10

// repairOf returns the fix that the engine has for the leak, or else that for a loop over a map.
func repairOf(pass *analysis.Pass, f proof.Failure) fix.Fix {
	if f.IsMethodCall() {
		return fix.Fix{Advice: "mark the interface's method with //detvet:deterministic (on var _ = pkg.Interface.Method, if it is not yours), or take the value as a parameter"}
	} else if f.Target != "" {
		return fix.Fix{Advice: "take the function as a parameter, or if it is deterministic, say why with //detvet:ignore"}
	}
	leaks := pass.ResultOf[flow.Analyzer].(*flow.Result).Findings(false).Leaks
	for _, l := range leaks {
		if l.Flows[0].Counts(model.DefaultClasses) && isAbout(pass, f, l) {
			return fix.NewFixer(pass, leaks).Fix(l, model.DefaultClasses)
		}
	}
	if loop, ok := f.At.(*ast.RangeStmt); ok && f.At == f.Node && f.Influence == model.ByOrder {
		source := &leak.Source{Site: leak.Site{Node: loop}, Expr: loop.X}
		l := leak.Leak{At: loop, Flows: []leak.Flow{{Owner: leak.MapIter, Source: source, How: leak.Picked, Sink: leak.Sink{Class: model.Hash}, In: f.In}}}
		return fix.NewFixer(pass, []leak.Leak{l}).Fix(l, model.DefaultClasses)
	}
	if f.Influence == model.ByOrder && f.Obstacle == nil && len(f.Chain) == 0 { // the loop is a library's
		return fix.Fix{Advice: "call something else, or if the order cannot matter here, say why with //detvet:ignore"}
	}
	return fix.Fix{Advice: influences[f.Influence].advice}
}
