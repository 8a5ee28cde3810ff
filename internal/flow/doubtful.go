package flow

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// This file lists what may be a leak, for someone who is hunting a bug.

// Doubtful returns the leaks that only a doubt holds back, and the orders that are lost as a sequence
// and never sorted. That takes tracing, so the package is analysed a second time.
func (r *Result) Doubtful(tests bool) (found leak.Doubtful) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	traced := r.traced()
	sure, e := traced.Findings(tests), traced.engine
	functions := slices.DeleteFunc(slices.Clone(e.Order), func(fn *program.Function) bool { return !tests && (fn.Test || fn.IsTestHelper()) })

	// Each source is reported once, and each place.
	told, taken := map[leak.Site]bool{}, map[ast.Node]bool{}
	for _, l := range sure.Leaks {
		for _, flow := range l.Flows {
			if flow.Counts(flow.Owner.DefaultSinks()) {
				told[flow.Source.Site], taken[l.At] = true, true
			}
		}
	}
	isNew := func(src *leak.Source, at ast.Node) bool {
		if told[src.Site] || taken[at] {
			return false
		}
		told[src.Site], taken[at] = true, true
		return true
	}
	for _, l := range e.withheld(functions) {
		if isNew(l.Flows[0].Source, l.At) {
			found.Withheld = append(found.Withheld, l)
		}
	}
	for _, s := range e.strays(functions) {
		if isNew(s.Source, s.At) {
			found.Strays = append(found.Strays, s)
		}
	}
	return found
}

// withheld returns a leak for each hit that has a doubt, those at the worst sinks first.
func (e *engine) withheld(functions []*program.Function) (leaks []leak.Leak) {
	for _, fn := range functions {
		for _, h := range slices.Concat(fn.Withheld, fn.Hits) {
			flow, at, ignore := e.place(h, fn, nil)
			if flow.Doubt = h.M.History.FirstDoubt(); flow.Doubt == 0 && isRemark(h) {
				flow.Doubt, flow.Sink.Class = guess.Diagnostic, model.Write
			}
			if at != nil && ignore == nil && flow.Doubt != 0 && !h.M.History.IsSilenced() && flow.Told == 0 {
				leaks = append(leaks, leak.Leak{Owner: flow.Owner, At: at, Flows: []leak.Flow{flow}})
			}
		}
	}
	leaks = slices.DeleteFunc(leaks, func(l leak.Leak) bool { return !l.Flows[0].Counts(l.Owner.DefaultSinks()) })
	slices.SortStableFunc(leaks, func(a, b leak.Leak) int { return cmp.Compare(a.Flows[0].Sink.Class, b.Flows[0].Sink.Class) })
	return leaks
}

// isRemark reports whether a hit is at output that is only taken for a log, or is a list in the text of an error.
func isRemark(h policy.Hit) bool {
	isError := h.Sink.Name == "fmt.Errorf" || h.Sink.Name == "errors.New"
	return h.Sink.Class == model.Log && (h.Sink.Demoted == guess.Diagnostic || isError && h.M.How == leak.Joined && h.M.Gather != nil && h.Sink.Node != nil)
}

// strays returns the ends of the sequences that no function sorts.
func (e *engine) strays(functions []*program.Function) (strays []leak.Stray) {
	sorted := map[leak.Site]bool{}
	for _, fn := range functions {
		for _, end := range fn.Ends {
			sorted[end.Src.Site] = sorted[end.Src.Site] || end.Kind == leak.Sorted
		}
	}
	for _, fn := range functions {
		ends := slices.Clip(fn.Ends)
		for _, m := range fn.Handed {
			if e.hasUnseenCallers(fn) {
				ends = append(ends, heap.Trail{End: leak.End{Site: leak.Site{Node: fn.Name()}, Kind: leak.Escaped}, Src: m.Src, Call: m.Call, History: m.History, IsSequence: m.IsSequence()})
			}
		}
		for _, end := range ends {
			doubt := end.History.FirstDoubt()
			isLost := end.IsSequence && end.Kind <= leak.Shared && (doubt == 0 || doubt == guess.Far)
			isChosenFrom := end.IsChoice && end.Kind == leak.Varies && (doubt == 0 || doubt == guess.OneMatch)
			if !isLost && !isChosenFrom || end.History.IsSilenced() || sorted[end.Src.Site] || end.Src.Kind >= leak.CallerOrder || fn.Generated {
				continue
			}
			if e.hasStrayed(end.Src) {
				continue
			}
			stray := leak.Stray{Owner: leak.MapIter, At: end.Src.Node, Source: end.Src, End: end.End}
			if end.Src.Kind == leak.Goroutines {
				stray.Owner = leak.FanIn
			}
			if !e.CanStandFor(stray.At, fn) {
				stray.At = end.Call
			}
			if e.CanStandFor(stray.At, fn) && e.ignoreFor(stray.At, leak.Flow{Source: end.Src, Call: end.Call}) == nil && !end.Src.IsStream() {
				strays = append(strays, stray)
			}
		}
	}
	return strays
}

// hasStrayed reports whether a source is in another package of the module that has unseen callers, and so is listed there.
func (e *engine) hasStrayed(src *leak.Source) bool {
	path := src.Remote.Package + "/"
	return src.Node == nil && e.Module != "" && strings.HasPrefix(path, e.Module+"/") && !strings.Contains("/"+path, "/internal/")
}
