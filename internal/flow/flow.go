// Package flow is detvet's engine. It follows values that differ from run to
// run, from their sources to the sinks where that does harm.
//
// It interprets the typed syntax of each function over abstract values
// (value.go, states.go) and an abstract memory (memory.go). The rules are in
// loops.go, store.go and conditions.go for loops, in calls.go and library.go for
// calls, and in sinks.go and writers.go. What a function does to its inputs becomes a summary
// (summary.go), which its callers replay (apply.go) and which reaches other
// packages as a fact (facts.go). docs/architecture.md tells the whole story.
package flow

import (
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
)

// Analyzer reports nothing. Its result, a *Result, holds the leaks of a package.
var Analyzer = &analysis.Analyzer{
	Name:       "detflow",
	Doc:        "follow values that differ from run to run, for detvet's analyzers",
	Run:        run,
	ResultType: reflect.TypeFor[*Result](),
	FactTypes:  []analysis.Fact{new(summariesFact)},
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
	e := newEngine(pass, tracing)
	functions := e.surveyFiles(false)
	e.analyzeExported(functions)
	e.exportFacts()

	r := &Result{Directives: e.directives, engine: e}
	r.code = sync.OnceValue(func() Findings {
		e.analyzeSuspects(functions)
		return e.findings(slices.DeleteFunc(slices.Clone(functions), (*function).isTestHelper))
	})
	r.tests = sync.OnceValue(func() Findings {
		helpers := slices.DeleteFunc(functions, func(fn *function) bool { return !fn.isTestHelper() })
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
	code       func() Findings
	tests      func() Findings // only after code
}

// InGenerated reports whether pos is in a generated file.
func (r *Result) InGenerated(pos token.Pos) bool {
	return r.engine.files[r.engine.pass.Fset.File(pos)].generated
}

// Findings returns what was found outside tests and their helpers or, if tests is set, everywhere.
func (r *Result) Findings(tests bool) Findings {
	code := r.code()
	if !tests {
		return code
	}
	more := r.tests()
	return Findings{
		Leaks:    slices.Concat(code.Leaks, more.Leaks),
		Failures: slices.Concat(code.Failures, more.Failures),
		Gaps:     slices.Concat(code.Gaps, more.Gaps),
		Used:     slices.Concat(code.Used, more.Used),
	}
}

// Findings are sorted by position, and leave out what directives silence.
type Findings struct {
	Leaks    []Leak
	Failures []Failure
	Gaps     []Gap
	Used     []*directive.Ignore // the directives that have silenced something
}

// A Failure is a function on which the engine has panicked.
type Failure struct {
	Node        ast.Node
	Func, Cause string
}

// An Owner is the analyzer that reports a leak. Where several fit, the first does.
type Owner uint8

// The owners.
const (
	FanIn Owner = iota
	KeyDrift
	TieSort
	JSONKeys
	MapIter
)

func (o Owner) String() string {
	return [...]string{FanIn: "fanin", KeyDrift: "keydrift", TieSort: "tiesort", JSONKeys: "jsonkeys", MapIter: "mapiter"}[o]
}

// DefaultSinks returns the classes at which an owner reports unless told otherwise.
func (o Owner) DefaultSinks() model.Classes {
	if o == KeyDrift {
		return model.Classes(model.Hash)
	}
	return model.DefaultClasses
}

// A Leak is one finding: all the flows that one change would repair.
type Leak struct {
	Owner Owner
	At    ast.Node // where that change goes
	Flows []Flow   // the most telling first
}

// A Flow is the way from a source to one sink.
type Flow struct {
	Owner  Owner
	Source *Source
	Gather ast.Node // where entries are put one after another, or nil
	Call   ast.Node // the call that brings the order to the function of the sink, or nil
	Tie    *Tie     // or nil
	How    How
	Cut    *Site // where elements are dropped, or nil
	Sink   Sink
	In     ast.Node // the declaration in which the two meet

	told model.Classes
}

// Counts reports whether the flow is a finding for a user who has chosen these sinks.
func (f Flow) Counts(sinks model.Classes) bool {
	if f.Source.Kind == Seed && sinks.Has(model.Hash) { // the sum is the hash
		sinks |= model.Classes(model.Write | model.Encode)
	}
	// A callee's finding covers its callers, unless they take the order to a worse sink.
	return sinks.Has(f.Sink.Class) && f.told&sinks&f.Sink.Class.OrWorse() == 0
}

// Selects reports whether the order decides which elements are kept, so that no later sort helps.
func (f Flow) Selects() bool { return f.How.selects() }
