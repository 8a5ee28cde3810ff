package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file finds the values that only go to a log or a metric (H6).

// isLoggedCall reports whether a node is a variable, or a call with no effects, whose value is only logged.
func (s *scan) isLoggedCall(n ast.Node) bool {
	e, ok := n.(ast.Expr)
	return ok && code.Contains(s.unit.node, n) && s.isOnlyLogged(e) && s.isQuiet(e)
}

// isOnlyLogged reports whether nothing but a log depends on a value.
// Generated code in a dependency is most of what a run reads, and is not searched for logs.
func (s *scan) isOnlyLogged(e ast.Expr) bool {
	return (s.isUsers || !s.isGenerated(e)) && s.endsInLogs(e, map[*types.Var]bool{})
}

// endsInLogs reports whether nothing but a log depends on the value of an expression.
func (s *scan) endsInLogs(e ast.Expr, seen map[*types.Var]bool) bool {
	if e == s.unit.node {
		return false
	}
	switch parent := s.Parent(e).(type) {
	case *ast.BinaryExpr:
		return s.endsInLogs(parent, seen) && (parent.Op != token.LAND && parent.Op != token.LOR || s.isQuiet(parent.Y))
	case *ast.UnaryExpr:
		return parent.Op != token.ARROW && s.endsInLogs(parent, seen)
	case *ast.ParenExpr, *ast.StarExpr, *ast.KeyValueExpr, *ast.CompositeLit, *ast.IndexExpr, *ast.SliceExpr, *ast.SelectorExpr:
		return s.endsInLogs(parent.(ast.Expr), seen)
	case *ast.CallExpr:
		if x, ok := e.(*ast.SelectorExpr); ok && parent.Fun == e && s.info.Selections[x] != nil {
			e = x.X
		}
		if s.logsOperand(parent, e) {
			return s.isDiscarded(parent) || isInstrument(s.info.TypeOf(parent)) || s.endsInLogs(parent, seen)
		}
		return s.endsInLogs(parent, seen) && s.isQuiet(parent)
	case *ast.AssignStmt, *ast.ValueSpec:
		places := slices.DeleteFunc(slices.Clone(s.placesOf(e, parent)), isBlank)
		return len(places) > 0 && !slices.ContainsFunc(places, func(place ast.Expr) bool {
			return !s.allReads(place, seen, func(read ast.Expr) bool { return s.endsInLogs(read, seen) })
		})
	case *ast.IfStmt:
		return s.onlyLogs(parent.Body) && s.onlyLogs(parent.Else)
	}
	return false
}

// logsOperand reports whether a call does nothing with an operand but to log it.
func (s *scan) logsOperand(call *ast.CallExpr, e ast.Expr) bool {
	if name := s.Builtin(call); name != "" {
		return name == "print" || name == "println"
	}
	c, _ := s.siteOf(call)
	sum := s.summaryOf(c.fn)
	if sum == nil {
		return false
	}
	return s.writesToStderr(c) || sum.Logged == model.From(0) || c.positionOf(e) >= 0 && sum.Logged.Has(c.positionOf(e))
}

// isInstrument reports whether t is a logger, or a context, which a tracer hands back with its span in it.
func isInstrument(t types.Type) bool {
	return model.IsLogger(t) || model.IsNamed(t, "context", "Context")
}

// isDiscarded reports whether the results of a call are not used.
func (s *scan) isDiscarded(call *ast.CallExpr) bool {
	switch e, parent := s.Up(call); parent.(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		return true
	default:
		places := s.placesOf(e, parent)
		return len(places) > 0 && !slices.ContainsFunc(places, func(place ast.Expr) bool { return !isBlank(place) })
	}
}

// isBlank reports whether e is _, or missing.
func isBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return e == nil || ok && name.Name == "_"
}

// writesToStderr matches fmt.Fprintf(os.Stderr, …) and os.Stderr.WriteString(…).
func (s *scan) writesToStderr(c site) bool {
	if len(c.operands) == 0 || c.operands[0].e == nil || !model.IsNamed(c.operands[0].t, "os", "File") {
		return false
	}
	v, row := s.Var(c.operands[0].e), model.Func(c.fn)
	return code.IsGlobal(v) && model.TraitOf(v.Pkg(), v.Name()) == model.Stderr && row != nil && row.Op == model.Emit && row.With == 0
}

// isLogCall reports whether a call writes a log, and does nothing else.
func (s *scan) isLogCall(call *ast.CallExpr) bool {
	c, _ := s.siteOf(call)
	sum := s.summaryOf(c.fn)
	return sum != nil && (s.writesToStderr(c) || sum.conduct != nil && sum.conduct.Does == model.Logs)
}

// onlyLogs reports whether it makes no difference but to a log if a statement, which may be nil, runs.
func (s *scan) onlyLogs(stmt ast.Stmt) bool {
	if stmt == nil {
		return true
	}
	for n := range ast.Preorder(stmt) {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			return false
		}
	}
	return s.isQuiet(stmt)
}

// placesOf returns what an assignment or a declaration stores the value e in.
func (s *scan) placesOf(e ast.Expr, parent ast.Node) []ast.Expr {
	var places, values []ast.Expr
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		places, values = parent.Lhs, parent.Rhs
	case *ast.ValueSpec:
		for _, name := range parent.Names {
			places = append(places, name)
		}
		values = parent.Values
	}
	switch i := slices.Index(values, e); {
	case i < 0:
		return nil
	case len(places) == len(values):
		return places[i : i+1]
	}
	return places
}

// allReads reports whether a place is a local variable of which each read passes a test.
func (s *scan) allReads(place ast.Expr, seen map[*types.Var]bool, passes func(ast.Expr) bool) bool {
	v := s.Var(place)
	if !code.IsIn(v, s.unit.node) || v.Kind() == types.ResultVar {
		return false
	} else if seen[v] {
		return true
	}
	seen[v] = true
	return !slices.ContainsFunc(s.Mentions(v), func(name *ast.Ident) bool { return !s.IsAssigned(name) && (s.IsAddressed(name) || !passes(name)) })
}

// loggedOperands returns the parameters that the unit does nothing with but to log them.
func (s *scan) loggedOperands() (logged model.Operands) {
	if !s.found.logs || !s.isUsers {
		return 0
	}
	for i, v := range operandsOf(s.unit.signature()) {
		isShared := !syntax.IsScalar(v.Type()) && s.next.Unknown // it may be changed through a copy
		if i < maxOperands && !isShared && !slices.ContainsFunc(s.Mentions(v), func(name *ast.Ident) bool { return !s.isOnlyLogged(name) }) {
			logged |= model.Only(i)
		}
	}
	return logged
}
