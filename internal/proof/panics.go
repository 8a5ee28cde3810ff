package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file holds R5. The other rules take for granted that no round panics. If one
// does and the panic is recovered, it shows which round came first, and how far the loop got.

// noteFragile records that the order which is being followed would show after a panic.
func (s *scan) noteFragile() {
	if s.source != nil && s.next.Fragile.Text == "" && s.ignoreAt(s.source.Node) == nil {
		s.next.Fragile, s.fragileAt = s.disorder(), s.source.Node
	}
}

// inheritPanics takes over what a callee's summary says about panics.
func (s *scan) inheritPanics(c site, callee *summary) {
	if callee.Fragile.Text != "" && s.fragileAt == nil && s.ignoreAt(c.at) == nil {
		s.next.Fragile, s.fragileAt = callee.Fragile, c.at
	}
	if callee.Recovers { // it can stop a panic of the function that defers it, or of the code that it is given
		_, isDeferred := s.Parent(c.at).(*ast.DeferStmt)
		s.next.Recovers = s.next.Recovers || isDeferred || slices.ContainsFunc(callee.Uses, func(u use) bool { return u.Kind == calls })
	}
}

// checkRecovery makes a hazard of a fragile order below a function that recovers.
func (s *scan) checkRecovery() {
	if loop := s.next.Fragile; s.next.Recovers && s.fragileAt != nil {
		text := loop.Text + " may matter: a panic on the way is recovered, and may show how far the order had got"
		s.add(&Hazard{Influence: loop.Influence, Text: text, Place: loop.Place, Node: s.fragileAt})
	}
}

// mayPanic reports whether some code has an operation that can panic.
func (s *scan) mayPanic(root ast.Node) bool {
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.StarExpr, *ast.SliceExpr, *ast.TypeAssertExpr, *ast.SendStmt:
			return true
		case *ast.IndexExpr:
			if !syntax.Is[*types.Map](s.info.TypeOf(n.X)) {
				return true
			}
		case *ast.SelectorExpr:
			if selection := s.info.Selections[n]; selection != nil && selection.Indirect() {
				return true
			}
		case *ast.BinaryExpr:
			if (n.Op == token.QUO || n.Op == token.REM) && s.info.Types[n.Y].Value == nil && model.HasInfo(s.info.TypeOf(n), types.IsInteger) {
				return true
			}
		case *ast.AssignStmt:
			if n.Tok == token.QUO_ASSIGN || n.Tok == token.REM_ASSIGN {
				return true
			}
		case *ast.CallExpr:
			if name := s.Builtin(n); name == "panic" || name == "" && s.Converted(n) == nil && !s.isLogCall(n) {
				return true
			}
		}
	}
	return false
}
