package idiom

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file says which of a function's callers get to one of its sinks.

// SettingOf returns the setting under which cond has an outcome.
func (r *Reader) SettingOf(cond ast.Expr, outcome bool) leak.Setting {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return r.SettingOf(e.X, !outcome)
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND && outcome || e.Op == token.LOR && !outcome {
			r.Charge(1)
			if s := r.SettingOf(e.Y, outcome); s.Operand != 0 {
				return s
			}
			return r.SettingOf(e.X, outcome)
		}
	case *ast.Ident:
		if r.Fn.Obj == nil || !r.IsParam(e) || r.Shape().changed[r.Info.Uses[e]] {
			break
		}
		params := r.Fn.Obj.Signature().Params()
		for i := range params.Len() {
			if params.At(i) == r.Info.Uses[e] {
				return leak.Setting{Operand: len(syntax.OperandTypes(r.Fn.Obj.Signature())) - params.Len() + i + 1, Off: !outcome}
			}
		}
	}
	return leak.Setting{}
}

// SettingFor returns a setting without which the function does not get to a sink:
//
//	if !sign { return }
//	if sign { … }
func (r *Reader) SettingFor(sink leak.Sink) leak.Setting {
	if sink.Needs.Operand != 0 || !r.takesFlag() {
		return sink.Needs
	}
	path := r.pathTo(sink)
	for i := 1; i < len(path); i++ {
		var s leak.Setting
		switch parent := path[i-1].(type) {
		case *ast.IfStmt:
			if path[i] == parent.Body || path[i] == parent.Else {
				s = r.SettingOf(parent.Cond, path[i] == parent.Body)
			}
		case *ast.BlockStmt:
			s = r.settingAfter(parent.List, path[i])
		}
		if s.Operand != 0 {
			return s
		}
	}
	return leak.Setting{}
}

// settingAfter returns a setting that the early returns before a statement call for.
func (r *Reader) settingAfter(list []ast.Stmt, stmt ast.Node) leak.Setting {
	for _, earlier := range list {
		if r.Charge(1); earlier == stmt {
			break
		}
		if exit, ok := earlier.(*ast.IfStmt); ok && syntax.EndsInReturn(exit.Body) {
			if s := r.SettingOf(exit.Cond, false); s.Operand != 0 {
				return s
			}
		}
	}
	return leak.Setting{}
}

func (r *Reader) takesFlag() bool {
	if r.Fn.Obj != nil {
		for param := range r.Fn.Obj.Signature().Params().Variables() {
			if model.HasInfo(param.Type(), types.IsBoolean) {
				return true
			}
		}
	}
	return false
}

// IsForSomeKinds reports whether a sink is under a test of a reflect.Kind. A
// comparison that takes values apart like that has its own way with lists.
func (r *Reader) IsForSomeKinds(sink leak.Sink) (found bool) {
	for _, n := range r.pathTo(sink) {
		var test ast.Expr
		switch n := n.(type) {
		case *ast.IfStmt:
			test = n.Cond
		case *ast.SwitchStmt:
			test = n.Tag
		}
		if test == nil {
			continue
		}
		ast.Inspect(test, func(n ast.Node) bool {
			r.Charge(1)
			e, ok := n.(ast.Expr)
			found = found || ok && model.IsNamed(r.Info.TypeOf(e), "reflect", "Kind")
			return !found
		})
	}
	return found
}

// maxPlacedSinks bounds the sinks of a function whose conditions are looked at.
const maxPlacedSinks = 64

// pathTo returns the nodes of the function that enclose a sink or the call that leads to it, from the outside in.
func (r *Reader) pathTo(sink leak.Sink) (path []ast.Node) {
	at := sink.Call()
	if r.placed++; at == nil || r.placed > maxPlacedSinks {
		return nil
	}
	ast.Inspect(r.Fn.Node, func(n ast.Node) bool {
		r.Charge(1)
		encloses := n != nil && n.Pos() <= at.Pos() && at.End() <= n.End()
		if encloses {
			path = append(path, n)
		}
		return encloses
	})
	return path
}
