package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// This file lists all that has become of the orders in a package.

// Ways returns at least one way for each source in the package, and those of other
// packages' sources that end here. It leaves out test files unless tests is set, and is complete only after [Trace].
func (r *Result) Ways(tests bool) []leak.Way {
	r.Findings(tests)
	e := r.engine
	var ways []leak.Way
	functions := slices.DeleteFunc(slices.Clone(e.Order), func(fn *program.Function) bool { return fn.Test && !tests })
	starts := startsOf(functions)
	for _, fn := range functions {
		for _, h := range slices.Concat(fn.Hits, fn.Withheld) {
			flow, at, ignore := e.place(h, fn, starts)
			way := leak.Way{Source: h.M.Src, History: h.M.History, Flow: &flow, Stands: at}
			if ignore != nil {
				way.Ignore = at
			}
			ways = append(ways, way)
		}
		for _, end := range fn.Ends {
			ways = append(ways, leak.Way{Source: end.Src, History: end.History, End: end.End})
		}
		if e.hasUnseenCallers(fn) {
			for _, m := range fn.Handed {
				ways = append(ways, leak.Way{Source: m.Src, History: m.History, End: leak.End{Site: leak.Site{Node: fn.Name()}, Kind: leak.Escaped}})
			}
		}
		ways = append(ways, e.lastResorts(fn)...)
	}
	return ways
}

// hasUnseenCallers reports whether code that the engine does not follow may get a function's results.
func (e *engine) hasUnseenCallers(fn *program.Function) bool {
	switch {
	case fn.Obj == nil, fn.Dynamic, fn.Obj.Exported() && fn.Obj.Signature().Recv() != nil:
		return true
	case fn.Obj.Exported() && e.IsImportable(): // the rest of the user's module is analysed too
		return !e.IsUsers() || e.IsPublic()
	}
	return !fn.Called
}

// lastResorts returns a way for each source in a function, which counts if it has no other.
func (e *engine) lastResorts(fn *program.Function) (ways []leak.Way) {
	if !fn.Suspect && fn.Runs == 0 {
		return nil
	}
	for n := range ast.Preorder(fn.Node) {
		sources := e.SourcesAt[n]
		end := leak.End{Site: leak.Site{Node: n}, Kind: leak.Unused}
		if loop, ok := n.(*ast.RangeStmt); ok && len(sources) == 0 && syntax.Is[*types.Map](e.Info.TypeOf(loop.X)) {
			sources, end.Kind = []*leak.Source{e.SourceAt(leak.MapOrder, loop, loop.X)}, leak.Unread
		}
		for _, src := range sources {
			switch {
			case fn.Summary.Opaque || src.Dropped:
				end = leak.End{Site: leak.Site{Node: fn.Name()}, Kind: leak.AtBound}
			case src.Merged:
				end.Kind = leak.Faded
			}
			ways = append(ways, leak.Way{Source: src, End: end})
		}
	}
	return ways
}

// gaps returns the gaps in some functions, other than those of orders which are reported anyway.
func (e *engine) gaps(functions []*program.Function, leaks []leak.Leak) (gaps []leak.Gap) {
	reported, listed := map[leak.Site]bool{}, map[ast.Node]bool{}
	for _, found := range leaks {
		for _, flow := range found.Flows {
			reported[flow.Source.Site] = reported[flow.Source.Site] || flow.Counts(flow.Owner.DefaultSinks())
		}
	}
	for _, fn := range functions {
		add := func(at ast.Node, src *leak.Source) {
			if at == nil || at.Pos() < fn.Node.Pos() || fn.Node.End() < at.End() {
				at = fn.Name()
			}
			if !listed[at] && !fn.Generated && e.Directives.IgnoreAt(at.Pos()) == nil {
				listed[at], gaps = true, append(gaps, leak.Gap{At: at, Source: src})
			}
		}
		if fn.Summary.Opaque && fn.Suspect {
			add(nil, nil)
		}
		for _, end := range fn.Ends {
			if src := end.Src; end.Kind == leak.AtBound && end.History.IsSure() && !reported[src.Site] && src.Kind < leak.CallerOrder &&
				(src.Node == nil || e.Directives.IgnoreAt(src.Node.Pos()) == nil) {
				add(end.Node, src)
				reported[src.Site] = true // once is enough
			}
		}
	}
	return gaps
}
