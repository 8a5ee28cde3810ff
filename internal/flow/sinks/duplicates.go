package sinks

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file finds the hashes and keys that serve only to tell duplicates. If every round makes
// them in one order, equal things get equal keys, whichever order that is.

// findsDuplicates reports whether a mark at a hash or a map's key is such a one.
func (w *Watcher) findsDuplicates(m *heap.Mark, sink leak.Sink) bool {
	origin := cmp.Or(m.Call, m.Src.Node)
	if sink.Class != model.Hash || sink.Declared || len(w.Loops) == 0 || origin == nil || !m.Src.Kind.IsOrder() ||
		origin.Pos() < w.Fn.Node.Pos() || w.Loops[0].Node.Pos() < origin.End() {
		return false
	}
	switch at := sink.Call().(type) {
	case *ast.IndexExpr:
		return w.isScratch(at.X)
	case *ast.CallExpr:
		if w.keys == nil {
			w.keys = w.callsThatEndIn(w.isScratchKey)
		}
		if !sink.IsStream || sink.Via != nil {
			return w.keys[at]
		}
		return w.sumsAreKeys(w.Loops[0].Node)
	}
	return false
}

// sumsAreKeys reports whether a loop takes the sum of a hash.Hash, and uses each as nothing but such a key.
func (w *Watcher) sumsAreKeys(loop ast.Node) (found bool) {
	for n := range ast.Preorder(loop) {
		call, _ := n.(*ast.CallExpr)
		if w.Spend(1); call == nil {
			continue
		}
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && strings.HasPrefix(method.Sel.Name, "Sum") && w.WriterTrait(w.Info.TypeOf(method.X)) == model.Hasher {
			if found = w.keys[call]; !found {
				break
			}
		}
	}
	return found
}

// isScratchKey reports whether a path ends in the index of a scratch map.
func (w *Watcher) isScratchKey(path []ast.Node) bool {
	index, ok := path[len(path)-1].(*ast.IndexExpr)
	return ok && w.isScratch(index.X)
}

// isScratch reports whether x is a local map which the function only indexes and counts.
func (w *Watcher) isScratch(x ast.Expr) bool {
	v, ok := w.Info.Uses[syntax.NameIn(x)].(*types.Var)
	if !ok || v.Kind() != types.LocalVar || !syntax.Is[*types.Map](v.Type()) || w.Vars[v] == nil || slices.ContainsFunc(w.Get(w.Vars[v]).Targets(), (*heap.Loc).IsInput) {
		return false
	}
	ast.PreorderStack(w.Fn.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		if name, isName := n.(*ast.Ident); isName && w.Info.Uses[name] == v {
			parent, _ := stack[len(stack)-1].(ast.Expr)
			_, isIndexed := parent.(*ast.IndexExpr)
			ok = isIndexed || parent != nil && syntax.LenOf(parent) != nil
		}
		w.Spend(1)
		return ok
	})
	return ok
}
