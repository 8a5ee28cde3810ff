// Package fix makes the source edits that repair leaks.
//
// Every fix obeys one law: afterwards the program does one of the things that
// it could do before, and always the same one. So a fix takes the order out
// where it starts (ranges.go). It sorts afterwards only a list whose elements
// could have come in any order (collected.go, goroutines.go, lists.go). Where
// the law cannot be shown to hold there are no edits, and the advice says why.
package fix

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// A Fix repairs one leak. One with no edits is a refusal.
type Fix struct {
	// Advice says in lower case what the edits do or, in a refusal, why there
	// are none and what to do.
	Advice string
	Edits  []analysis.TextEdit
}

func refusal(advice string) Fix { return Fix{Advice: advice} }

func (f Fix) isRefusal() bool { return len(f.Edits) == 0 }

func isSame(a, b analysis.TextEdit) bool {
	return a.Pos == b.Pos && a.End == b.End && string(a.NewText) == string(b.NewText)
}

// add appends the edits that the fix does not have yet.
func (f *Fix) add(edits ...analysis.TextEdit) {
	for _, edit := range edits {
		if !slices.ContainsFunc(f.Edits, func(o analysis.TextEdit) bool { return isSame(o, edit) }) {
			f.Edits = append(f.Edits, edit)
		}
	}
}

// overlaps reports whether one fix changes code that the other changes differently.
func (f Fix) overlaps(other Fix) bool {
	return slices.ContainsFunc(f.Edits, func(a analysis.TextEdit) bool {
		return slices.ContainsFunc(other.Edits, func(b analysis.TextEdit) bool { return a.Pos < b.End && b.Pos < a.End && !isSame(a, b) })
	})
}

// A Fixer makes the fixes of one package.
type Fixer struct {
	pass    *analysis.Pass
	flows   map[origin][]leak.Flow
	origins map[ast.Node][]origin // by the function whose output they reach
	made    map[origin]Fix
}

// An origin is a source, and the call that brings it to the function of a sink, if one does.
type origin struct {
	source *leak.Source
	call   ast.Node
}

func (o origin) pos() token.Pos {
	if n := cmp.Or(o.call, o.source.Node); n != nil {
		return n.Pos()
	}
	return token.NoPos
}

func originOf(f leak.Flow) origin { return origin{f.Source, f.Call} }

// NewFixer returns a Fixer for all the leaks of a package.
func NewFixer(pass *analysis.Pass, leaks []leak.Leak) *Fixer {
	x := &Fixer{pass: pass, flows: map[origin][]leak.Flow{}, origins: map[ast.Node][]origin{}, made: map[origin]Fix{}}
	for _, found := range leaks {
		for _, f := range found.Flows {
			x.flows[originOf(f)] = append(x.flows[originOf(f)], f)
			if varies(f) && !slices.Contains(x.origins[f.In], originOf(f)) {
				x.origins[f.In] = append(x.origins[f.In], originOf(f))
			}
		}
	}
	return x
}

// varies reports whether a flow is known to make a function's output differ between runs.
// A caller's order may be steady, a log is no output, and a printed time is meant to be local.
func varies(f leak.Flow) bool {
	return f.Source.Kind != leak.CallerOrder && f.Sink.Class != model.Log && (f.Source.Kind < leak.Zone || f.Sink.Class == model.Hash)
}

// maxJoined bounds the origins that one fix repairs. Past it, each is left to its
// own finding, as is one whose edits lie inside those of another.
const maxJoined = 12

// Fix returns the fix for the flows of a leak that reach the chosen sinks, of
// which there is at least one. A function's output is steady only when all of its
// sources are, so the fix repairs all of them or none.
func (x *Fixer) Fix(found leak.Leak, sinks model.Classes) Fix {
	var own, others []origin
	for _, f := range found.Flows {
		if f.Counts(sinks) {
			own, others = append(own, originOf(f)), append(others, x.origins[f.In]...)
		}
	}
	if i := slices.IndexFunc(own, func(o origin) bool { return o.source.Kind != leak.CallerOrder }); i > 0 {
		own = own[i:]
	}
	first := x.fixOf(own[0])
	if first.isRefusal() {
		return first
	}
	all := Fix{Advice: first.Advice}
	if at := own[0].source; at.Node != nil && at.Node != found.At && (found.At != own[0].call || !x.editsAround(first, found.At)) {
		all.Advice += " at " + at.Where(x.pass.Fset)
	}
	// Drivers merge the same edits of two fixes only if they come in the same order.
	joined := slices.DeleteFunc(slices.Concat(own, others), func(o origin) bool { return o.source.Kind == leak.CallerOrder })
	slices.SortStableFunc(joined, func(a, b origin) int { return cmp.Compare(a.pos(), b.pos()) })
	joined = slices.Compact(joined)
	for _, o := range joined {
		other := x.fixOf(o)
		if other.isRefusal() {
			return refusal("this function's output also varies with " + o.source.Where(x.pass.Fset) + ", so repair that first")
		}
		if o == own[0] || len(joined) <= maxJoined && !other.overlaps(first) && !other.overlaps(all) {
			all.add(other.Edits...)
		}
	}
	return all
}

// editsAround reports whether a fix changes the line on which n ends.
func (x *Fixer) editsAround(fix Fix, n ast.Node) bool {
	file := x.pass.Fset.File(n.Pos())
	return slices.ContainsFunc(fix.Edits, func(edit analysis.TextEdit) bool {
		return x.pass.Fset.File(edit.Pos) == file && file.Line(edit.Pos) == file.Line(n.End())
	})
}

func (x *Fixer) fixOf(o origin) Fix {
	fix, ok := x.made[o]
	if !ok {
		fix = repair(x.pass, x.flows[o])
		x.made[o] = fix
	}
	return fix
}

// repair returns the fix for the flows of one origin.
func repair(pass *analysis.Pass, flows []leak.Flow) Fix {
	f := flows[0]
	switch f.Source.Kind {
	case leak.MapOrder:
		return mapOrder(pass, flows)
	case leak.Goroutines:
		return arrival(pass, flows)
	case leak.Zone:
		return zone(pass, flows)
	case leak.Declared:
		if f.Source.Detail != "" {
			return refusal("a cache lists them in map order, so sort them by " + f.Source.Detail)
		}
		return refusal("only you know whether its elements belong together, so give them a fixed order before they are used")
	case leak.CallerOrder:
		return refusal("the order comes from the caller, so break ties by something unique")
	case leak.Encoder:
		if slices.ContainsFunc(flows, func(f leak.Flow) bool { return f.Sink.Class == model.Hash }) {
			return refusal("another encoder may write other bytes, so choose an option that sorts map keys, or make the key with detkey.Sum")
		}
		return refusal("another encoder may write other bytes, so choose an option or an encoder that sorts map keys")
	case leak.Seed:
		return refusal("another hash gives other sums, so choose one with no seed, such as FNV or SHA-256")
	case leak.Build:
		return refusal("another encoding gives other bytes, so choose the fields to hash, and make the key from them with detkey.Sum")
	}
	return refusal("any repair changes the text, so choose to print what it points to, or to encode the value as JSON")
}

// mapOrder repairs the source of a map's order or, if that cannot be done, sorts where it comes in.
func mapOrder(pass *analysis.Pass, flows []leak.Flow) Fix {
	f := flows[0]
	fix := refusal("the order starts in another package, so range over sorted keys at " + f.Source.Where(pass.Fset))
	if !slices.ContainsFunc(flows, func(f leak.Flow) bool { return f.How != leak.Joined }) {
		fix.Advice += ", or sort the result if no element belongs with another"
	}
	switch source := f.Source.Node.(type) {
	case *ast.RangeStmt:
		fix = sortLoop(pass, source, flows)
	case *ast.CallExpr:
		fix = sortEntries(pass, source, flows)
	}
	if call, ok := f.Call.(*ast.CallExpr); ok && fix.isRefusal() {
		if atCall := sortListed(pass, call, flows); !atCall.isRefusal() {
			return atCall
		}
	}
	return fix
}

// sortLoop repairs a range over a map. Other lists may be in the order of the
// keys, so a list of anything else is sorted afterwards only as a last resort.
func sortLoop(pass *analysis.Pass, loop *ast.RangeStmt, flows []leak.Flow) Fix {
	e := newEditor(pass, loop)
	if e == nil {
		return refusal(notEditable)
	}
	r, _ := e.mapRangeOf(loop)
	c, collects := e.collectorAt(0)
	collects = collects && isExact(c.elem)
	selects := slices.ContainsFunc(flows, leak.Flow.Selects)
	if isContest := flows[0].Sink.Class == model.Cut && flows[0].Tie == nil; isContest || e.takesFirstMatch(loop) || selects && (e.matchesPatterns(loop) || collects && e.matchesPatterns(flows[0].In)) {
		return refusal(severalMatch)
	}
	if collects && r.key != nil && e.objectOf(c.element) == e.objectOf(r.key) {
		return e.sortAfter(loop, c)
	}
	fix := rangeOverSortedKeys(pass, loop)
	if fix.isRefusal() && collects && !e.isListedTwice(r.table) {
		return e.sortAfter(loop, c)
	}
	return fix
}
