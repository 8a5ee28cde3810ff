package interp

import (
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/model"
)

// This file lets an ignore directive hold for the callers of a function too.

// ignorablePlaces returns the places of a mark at which a directive may stand.
func (f *frame) ignorablePlaces(m *heap.Mark) []ast.Node {
	if len(f.Directives.Ignores) == 0 {
		return nil
	}
	places := []ast.Node{m.Call}
	if m.Src != nil {
		places = append(places, m.Src.Node)
	}
	if m.Tie != nil {
		places = append(places, m.Tie.Node)
	}
	return slices.DeleteFunc(places, func(n ast.Node) bool { return n == nil })
}

// ignoreOf returns the place of a mark at which a directive silences it for all sinks, or nil.
func (f *frame) ignoreOf(m *heap.Mark) ast.Node {
	for _, n := range f.ignorablePlaces(m) {
		if ignore := f.Directives.IgnoreAt(n.Pos()); ignore != nil {
			if m.IsSure() {
				f.Fn.Ignores = append(f.Fn.Ignores, ignore)
			}
			return n
		}
	}
	return nil
}

// mutedClasses returns the sinks for which a mark is silenced, here or in a callee, and the directives here that do so.
func (f *frame) mutedClasses(m *heap.Mark) (muted model.Classes, ignores []*directive.Ignore) {
	muted = m.Muted
	for _, n := range f.ignorablePlaces(m) {
		if classes, by := f.Directives.Muted(n.Pos()); m.Src != nil {
			muted, ignores = muted|classes, append(ignores, by...)
		}
	}
	return muted, ignores
}
