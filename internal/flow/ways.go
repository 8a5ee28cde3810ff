package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// This file lists all that has become of the orders in a package.

// A Way is one path of an order, up to a sink or to an end.
type Way struct {
	Source  *Source
	History *History
	End     End // if it has no Flow

	Flow   *Flow
	Stands ast.Node // where it is reported, or would be; nil in generated code
	Ignore ast.Node // the code that a directive silences, or nil
}

// Ways returns at least one way for each source in the package, and those of other
// packages' sources that end here. It leaves out test files unless tests is set, and is complete only after [Trace].
func (r *Result) Ways(tests bool) []Way {
	r.Findings(tests)
	e := r.engine
	var ways []Way
	functions := slices.DeleteFunc(slices.Clone(e.order), func(fn *function) bool { return fn.test && !tests })
	starts := startsOf(functions)
	for _, fn := range functions {
		for _, h := range slices.Concat(fn.hits, fn.withheld) {
			flow, at, ignore := e.place(h, fn, starts)
			way := Way{Source: h.m.src, History: h.m.history, Flow: &flow, Stands: at}
			if ignore != nil {
				way.Ignore = at
			}
			ways = append(ways, way)
		}
		for _, end := range fn.ends {
			ways = append(ways, Way{Source: end.src, History: end.history, End: end.End})
		}
		if e.hasUnseenCallers(fn) {
			for _, m := range fn.handed {
				ways = append(ways, Way{Source: m.src, History: m.history, End: End{Site{Node: fn.name()}, Escaped}})
			}
		}
		ways = append(ways, e.lastResorts(fn)...)
	}
	return ways
}

// hasUnseenCallers reports whether code that the engine does not follow may get a function's results.
func (e *engine) hasUnseenCallers(fn *function) bool {
	switch {
	case fn.obj == nil, fn.dynamic, fn.obj.Exported() && fn.obj.Signature().Recv() != nil:
		return true
	case fn.obj.Exported() && e.isImportable(): // the rest of the user's module is analysed too
		return e.module == "" || e.pass.Module.Version != "" || !strings.Contains("/"+e.pkg.Path()+"/", "/internal/")
	}
	return !fn.called
}

// lastResorts returns a way for each source in a function, which counts if it has no other.
func (e *engine) lastResorts(fn *function) (ways []Way) {
	if !fn.suspect && fn.runs == 0 {
		return nil
	}
	for n := range ast.Preorder(fn.node) {
		sources := e.sourcesAt[n]
		end := End{Site{Node: n}, Unused}
		if loop, ok := n.(*ast.RangeStmt); ok && len(sources) == 0 && is[*types.Map](e.info.TypeOf(loop.X)) {
			sources, end.Kind = []*Source{e.sourceAt(MapOrder, loop, loop.X)}, Unread
		}
		for _, src := range sources {
			switch {
			case fn.summary.opaque || src.dropped:
				end = End{Site{Node: fn.name()}, AtBound}
			case src.merged:
				end.Kind = Faded
			}
			ways = append(ways, Way{Source: src, End: end})
		}
	}
	return ways
}

// A Gap is a place where a bound has made the engine drop a known order, or give up on a function.
type Gap struct {
	At     ast.Node
	Source *Source // nil for a whole function
}

// gaps returns the gaps in some functions, other than those of orders which are reported anyway.
func (e *engine) gaps(functions []*function, leaks []Leak) (gaps []Gap) {
	reported, listed := map[Site]bool{}, map[ast.Node]bool{}
	for _, leak := range leaks {
		for _, flow := range leak.Flows {
			reported[flow.Source.Site] = reported[flow.Source.Site] || flow.Counts(flow.Owner.DefaultSinks())
		}
	}
	for _, fn := range functions {
		add := func(at ast.Node, src *Source) {
			if at == nil || at.Pos() < fn.node.Pos() || fn.node.End() < at.End() {
				at = fn.name()
			}
			if !listed[at] && !fn.generated && e.directives.IgnoreAt(at.Pos()) == nil {
				listed[at], gaps = true, append(gaps, Gap{at, src})
			}
		}
		if fn.summary.opaque && fn.suspect {
			add(nil, nil)
		}
		for _, end := range fn.ends {
			if src := end.src; end.Kind == AtBound && end.history.IsSure() && !reported[src.Site] && src.Kind < CallerOrder &&
				(src.Node == nil || e.directives.IgnoreAt(src.Node.Pos()) == nil) {
				add(end.Node, src)
				reported[src.Site] = true // once is enough
			}
		}
	}
	return gaps
}
