// Package fix makes the source edits that repair leaks. Each function returns
// nil unless it is sure that the code still builds and does the same things.
package fix

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/flow"
)

// A Fix repairs one leak.
type Fix struct {
	Advice string // what it does, in the imperative and in lower case
	Edits  []analysis.TextEdit
}

// Order repairs a leak of map order: it sorts what a loop collects, ranges
// over sorted keys, or sorts what a call returns.
func Order(pass *analysis.Pass, leak flow.Leak, _ flow.Flow) *Fix {
	var all *Fix
	var done []*flow.Source
	for _, f := range leak.Flows {
		if slices.Contains(done, f.Source) {
			continue
		}
		done = append(done, f.Source)
		flows := slices.DeleteFunc(slices.Clone(leak.Flows), func(o flow.Flow) bool { return o.Source != f.Source })
		one := order(pass, flows)
		switch {
		case one == nil:
			return nil
		case all == nil:
			all = one
		default:
			all.add(one.Edits)
		}
	}
	return all
}

// add appends the edits that the fix does not have yet.
func (f *Fix) add(edits []analysis.TextEdit) {
	for _, edit := range edits {
		if !slices.ContainsFunc(f.Edits, func(o analysis.TextEdit) bool {
			return o.Pos == edit.Pos && o.End == edit.End && string(o.NewText) == string(edit.NewText)
		}) {
			f.Edits = append(f.Edits, edit)
		}
	}
}

// order repairs the flows of one source.
func order(pass *analysis.Pass, flows []flow.Flow) *Fix {
	f := flows[0]
	if f.Source.Kind != flow.MapOrder && f.Source.Kind != flow.Declared {
		return nil
	}
	if fix := sortCollected(pass, f.Source.Node, flows); fix != nil {
		return fix
	}
	switch source := f.Source.Node.(type) {
	case *ast.RangeStmt:
		if fix := rangeOverSortedKeys(pass, source); fix != nil {
			return fix
		}
	case *ast.CallExpr:
		return sortResult(pass, source, true)
	}
	// The source is out of reach, so sort where it comes in, if that is soon enough.
	call, ok := f.Call.(*ast.CallExpr)
	if !ok || slices.ContainsFunc(flows, func(o flow.Flow) bool { return o.Call != f.Call || !o.Sortable || !o.Listed }) {
		return nil
	}
	return sortResult(pass, call, false)
}

// Ties repairs an ordering with ties: it adds a tie-break or, failing that,
// takes the order out of the input.
func Ties(pass *analysis.Pass, leak flow.Leak, f flow.Flow) *Fix {
	if fix := breakTies(pass, f.Tie); fix != nil {
		return fix
	}
	return Order(pass, leak, f)
}

// Arrival repairs results that are gathered as goroutines finish, by sorting them.
func Arrival(pass *analysis.Pass, leak flow.Leak, f flow.Flow) *Fix {
	if f.Tie != nil {
		return breakTies(pass, f.Tie)
	}
	return sortCollected(pass, f.Source.Node, leak.Flows)
}
