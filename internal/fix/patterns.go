package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
)

const severalMatch = "several entries can match, so decide which should win, such as the longest, and try them in that order"

// matchesPatterns reports whether a loop in code looks for its entries in a text
// or a network, as a router does. The first match in sorted order is then the
// shortest, which is seldom what is meant.
func (e *editor) matchesPatterns(code ast.Node) bool {
	return holds(code, func(n ast.Node) bool {
		loop, ok := n.(*ast.RangeStmt)
		return ok && holds(loop.Body, func(n ast.Node) bool {
			call, ok := n.(*ast.CallExpr)
			return ok && e.isEntryOf(loop, e.patternOf(call, maxPatternDepth))
		})
	})
}

// takesFirstMatch reports whether a loop is left as soon as one of its entries is found in a text.
func (e *editor) takesFirstMatch(loop *ast.RangeStmt) bool {
	return slices.ContainsFunc(loop.Body.List, func(s ast.Stmt) bool {
		test, ok := s.(*ast.IfStmt)
		if !ok || len(test.Body.List) == 0 {
			return false
		}
		last := test.Body.List[len(test.Body.List)-1]
		if branch, ok := last.(*ast.BranchStmt); !isJump(last) || ok && branch.Tok == token.CONTINUE {
			return false
		}
		return holds(test, func(n ast.Node) bool {
			call, ok := n.(*ast.CallExpr)
			return ok && call.End() <= test.Body.Pos() && e.isEntryOf(loop, e.patternOf(call, maxPatternDepth))
		})
	})
}

const maxPatternDepth = 2

// patternOf returns the operand that a call looks for, or nil. It reads this
// package's functions to a depth.
func (e *editor) patternOf(call *ast.CallExpr, depth int) ast.Expr {
	fn, operands := e.staticCallee(call), e.operands(call)
	if fn == nil || fn.Pkg() == nil {
		return nil
	}
	i := model.Pattern(fn)
	switch path, decl := fn.Pkg().Path(), e.declarationOf(fn); {
	case (path == "net" || path == "net/netip") && fn.Name() == "Contains":
		i = 0
	case e.calls(call, "strings.CutPrefix", "strings.CutSuffix", "bytes.CutPrefix", "bytes.CutSuffix"):
		i = 1
	case decl != nil && depth > 0:
		inputs := slices.Collect(fn.Origin().Signature().Params().Variables())
		if recv := fn.Origin().Signature().Recv(); recv != nil {
			inputs = slices.Insert(inputs, 0, recv)
		}
		holds(decl.Body, func(n ast.Node) bool {
			if inner, ok := n.(*ast.CallExpr); ok {
				if pattern := e.patternOf(inner, depth-1); pattern != nil {
					i = slices.IndexFunc(inputs, func(v *types.Var) bool { return e.mentions(pattern, v) > 0 })
				}
			}
			return i >= 0
		})
	}
	if i < 0 || i >= len(operands) {
		return nil
	}
	return operands[i]
}

// isEntryOf reports whether x uses a variable of a loop's round.
func (e *editor) isEntryOf(loop *ast.RangeStmt, x ast.Expr) bool {
	return x != nil && holds(x, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		if !ok {
			return false
		}
		v := e.objectOf(name)
		return v != nil && (declares(loop, v) || v == e.objectOf(loop.Key) || v == e.objectOf(loop.Value))
	})
}
