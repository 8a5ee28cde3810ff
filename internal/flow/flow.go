package flow

import (
	"go/token"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/interp"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/leak"
)

// Analyzer reports nothing. Its result, a *Result, holds the leaks of a package.
var Analyzer = &analysis.Analyzer{
	Name:       "detflow",
	Doc:        "follow values that differ from run to run, for detvet's analyzers",
	Run:        run,
	Requires:   []*analysis.Analyzer{Directives},
	ResultType: reflect.TypeFor[*Result](),
	FactTypes:  []analysis.Fact{new(program.SummariesFact), new(program.RolesFact)},
}

// Directives reports nothing. Its result is the *directive.Set of a package.
// The prover needs only that, and so can run beside [Analyzer].
var Directives = &analysis.Analyzer{
	Name:       "detdirectives",
	Doc:        "read the //detvet: comments, for detvet's analyzers",
	ResultType: reflect.TypeFor[*directive.Set](),
	Run: func(pass *analysis.Pass) (any, error) {
		return directive.Parse(pass.Fset, pass.Files, pass.TypesInfo, interp.CanAct), nil
	},
}

// Trace makes [Analyzer] record all that becomes of each order, for [Result.Ways].
// A program must call it before any analysis, and keep such facts apart from others.
func Trace() {
	Analyzer.Run = func(pass *analysis.Pass) (any, error) { return analyse(pass, true), nil }
}

func run(pass *analysis.Pass) (any, error) { return analyse(pass, false), nil }

// analyse does only what the facts need. The rest waits until findings are asked
// for, which they never are in a dependency, and seldom in test files.
func analyse(pass *analysis.Pass, tracing bool) *Result {
	facts := program.ImportFacts(pass)
	e := newEngine(pass, facts, tracing)
	e.analyzeExported()
	e.exportFacts()

	r := newResult(e)
	r.traced = sync.OnceValue(func() *Result {
		again := newEngine(pass, facts, tracing)
		again.Tracing = true
		return newResult(again)
	})
	return r
}

func newResult(e *engine) *Result {
	r := &Result{Directives: e.Directives, engine: e}
	r.code = sync.OnceValue(func() leak.Findings {
		e.analyzeSuspects(e.surveyed())
		return e.findings(slices.DeleteFunc(slices.Clone(e.surveyed()), (*program.Function).IsTestHelper))
	})
	r.tests = sync.OnceValue(func() leak.Findings {
		helpers := slices.DeleteFunc(slices.Clone(e.surveyed()), func(fn *program.Function) bool { return !fn.IsTestHelper() })
		tests := e.surveyFiles(true)
		e.analyzeSuspects(tests)
		return e.findings(append(helpers, tests...))
	})
	return r
}

// A Result holds what the engine has found in one package.
type Result struct {
	Directives *directive.Set
	engine     *engine
	code       func() leak.Findings
	tests      func() leak.Findings // only after code
	mutex      sync.Mutex           // of traced
	traced     func() *Result       // the package once more, with tracing
}

// InGenerated reports whether pos is in a generated file.
func (r *Result) InGenerated(pos token.Pos) bool {
	return r.engine.Files[r.engine.Pass.Fset.File(pos)].Generated
}

// Findings returns what was found outside tests and their helpers or, if tests is set, everywhere.
func (r *Result) Findings(tests bool) leak.Findings {
	code := r.code()
	if !tests {
		return code
	}
	more := r.tests()
	return leak.Findings{
		Leaks:    slices.Concat(code.Leaks, more.Leaks),
		Failures: slices.Concat(code.Failures, more.Failures),
		Gaps:     slices.Concat(code.Gaps, more.Gaps),
		Used:     slices.Concat(code.Used, more.Used),
	}
}
