package flow

import (
	"bytes"
	"fmt"
	"go/ast"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/interp"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// An engine analyses the functions of one package, each before its callers.
type engine struct {
	*program.Package
	surveyed func() []*program.Function // those outside test files; the first call surveys them
	stale    []*program.Function        // have read a summary that has changed since
	depth    int
	failures []leak.Failure
}

const (
	// A recursive function gets a second run if a summary that it has read changes at all. Unless it
	// has had more than its share of work, it gets up to maxRuns while more inputs reach more outputs.
	maxRuns = 16
	// maxCallDepth bounds the functions that are being analysed at once. A deeper
	// callee waits for its own turn, and its callers are then analysed again.
	maxCallDepth = 200
)

func newEngine(pass *analysis.Pass, facts program.ImportedFacts, tracing bool) *engine {
	e := &engine{Package: program.NewPackage(pass, pass.ResultOf[Directives].(*directive.Set), facts, tracing)}
	e.Analyze = e.start
	e.surveyed = sync.OnceValue(func() []*program.Function { return e.surveyFiles(false) })
	return e
}

// surveyFiles surveys and returns the functions in test files, or those in the others.
func (e *engine) surveyFiles(tests bool) []*program.Function {
	functions := slices.DeleteFunc(slices.Clone(e.Order), func(fn *program.Function) bool { return fn.Test != tests })
	e.survey(functions)
	return functions
}

// analyzeExported analyses the functions whose summaries other packages may need.
// A package that has none, such as one that the model describes, is not even surveyed.
func (e *engine) analyzeExported() {
	for _, fn := range e.Order {
		if !fn.Test && fn.Obj != nil && fn.Obj.Exported() && e.IsImportable() && e.Target(fn.Obj).Row == nil {
			e.surveyed()
			e.complete(fn)
		}
	}
}

// analyzeSuspects analyses the functions that may have findings.
func (e *engine) analyzeSuspects(functions []*program.Function) {
	for _, fn := range functions {
		if fn.Suspect {
			e.complete(fn)
		}
	}
	e.readLeftovers(functions)
	e.acceptProvisional(functions)
}

// acceptProvisional makes a leak of each order that is left for unseen readers, unless the package reports it anyway or sorts it.
func (e *engine) acceptProvisional(functions []*program.Function) {
	type origin struct{ source, tie leak.Site }
	originOf := func(m *heap.Mark) origin {
		if m.Tie != nil {
			return origin{m.Src.Site, m.Tie.Site}
		}
		return origin{source: m.Src.Site}
	}
	reported := map[origin]bool{}
	for _, fn := range functions {
		for _, h := range fn.Hits {
			reported[originOf(h.M)] = reported[originOf(h.M)] || h.Sink.Class != model.Log
		}
	}
	for _, fn := range functions {
		for _, h := range fn.Provisional {
			if !reported[originOf(h.M)] && (!e.SortedSources[h.M.Src.Site] || h.M.Tie != nil && h.Sink.IsList) {
				reported[originOf(h.M)], fn.Hits = true, append(fn.Hits, h)
			}
		}
	}
}

// complete analyses a function, and again all that has read a summary too early.
func (e *engine) complete(fn *program.Function) {
	e.Analyze(fn)
	e.refresh()
}

// refresh interprets the stale functions until none is left.
func (e *engine) refresh() {
	for len(e.stale) > 0 {
		next := e.stale[0]
		e.stale, next.Queued = e.stale[1:], false
		e.interpret(next)
	}
}

// start interprets a function for the first time, at once or when it is its turn.
func (e *engine) start(fn *program.Function) {
	switch {
	case fn.Runs > 0 || fn.Queued:
	case e.depth < maxCallDepth:
		outer := e.stale
		e.stale = nil
		e.interpret(fn)
		// A cycle is finished before the callers of its head go on, so they need only one run.
		// Near maxCallDepth its callees would have to wait, so it waits too.
		if fn.Early && fn.Awaited() == nil && e.depth < maxCallDepth/2 {
			e.refresh()
		}
		e.stale = append(outer, e.stale...)
	default:
		e.stale, fn.Queued = append(e.stale, fn), true
	}
}

func (e *engine) interpret(fn *program.Function) {
	old := fn.Summary
	if fn.Runs++; fn.Runs == 1 {
		fn.Level = e.depth
	}
	fn.Running = true
	e.depth++
	if !e.protect(fn, func() { interp.Interpret(e.Package, fn) }) {
		fn.Summary, fn.Runs = &summary.Summary{Opaque: true}, maxRuns
		fn.Hits, fn.Withheld, fn.Provisional, fn.Ends, fn.Leftovers = nil, nil, nil, nil, nil
	}
	e.depth--
	fn.Running = false

	if !fn.Early && fn.Runs == 1 {
		return
	}
	reach := fn.Summary.Reach()
	gains := reach > fn.Reach
	fn.Reach = max(reach, fn.Reach)
	changes := sync.OnceValue(func() bool { return !bytes.Equal(e.Format.Encode(old), e.Format.Encode(fn.Summary)) })
	for _, reader := range fn.Readers {
		mayGain := gains && reader.Runs < maxRuns && !reader.Summary.Partial
		if !reader.Queued && (mayGain || reader.Runs < 2 && (gains || changes())) {
			e.stale, reader.Queued = append(e.stale, reader), true
		}
	}
}

// protect runs a part of the analysis of fn, and reports whether it got to the end.
func (e *engine) protect(fn *program.Function, run func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != heap.ErrBound {
			failure := leak.Failure{Node: fn.Node, Func: "a variable's initializer", Cause: fmt.Sprint(cause)}
			if fn.Obj != nil {
				failure.Node, failure.Func = fn.Node.(*ast.FuncDecl).Name, syntax.DisplayName(fn.Obj)
			}
			e.failures = append(e.failures, failure)
		}
	}()
	run()
	return true
}
