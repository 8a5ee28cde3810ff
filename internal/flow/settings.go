package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/model"
)

// This file says which of a function's callers get to one of its sinks.

// A setting is the value that a boolean operand must have. The zero setting asks for nothing.
type setting struct {
	operand int // counted from 1
	off     bool
}

// settingOf returns the setting under which cond has an outcome.
func (f *frame) settingOf(cond ast.Expr, outcome bool) setting {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return f.settingOf(e.X, !outcome)
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND && outcome || e.Op == token.LOR && !outcome {
			f.spend(1)
			if s := f.settingOf(e.Y, outcome); s.operand != 0 {
				return s
			}
			return f.settingOf(e.X, outcome)
		}
	case *ast.Ident:
		if f.fn.obj == nil || !f.isParam(e) || f.shape().changed[f.info.Uses[e]] {
			break
		}
		params := f.fn.obj.Signature().Params()
		for i := range params.Len() {
			if params.At(i) == f.info.Uses[e] {
				return setting{len(operandTypes(f.fn.obj.Signature())) - params.Len() + i + 1, !outcome}
			}
		}
	}
	return setting{}
}

// settingFor returns a setting without which the function does not get to a sink:
//
//	if !sign { return }
//	if sign { … }
func (f *frame) settingFor(sink Sink) setting {
	if sink.needs.operand != 0 || !f.takesFlag() {
		return sink.needs
	}
	path := f.pathTo(sink)
	for i := 1; i < len(path); i++ {
		var s setting
		switch parent := path[i-1].(type) {
		case *ast.IfStmt:
			if path[i] == parent.Body || path[i] == parent.Else {
				s = f.settingOf(parent.Cond, path[i] == parent.Body)
			}
		case *ast.BlockStmt:
			s = f.settingAfter(parent.List, path[i])
		}
		if s.operand != 0 {
			return s
		}
	}
	return setting{}
}

// settingAfter returns a setting that the early returns before a statement call for.
func (f *frame) settingAfter(list []ast.Stmt, stmt ast.Node) setting {
	for _, earlier := range list {
		if f.spend(1); earlier == stmt {
			break
		}
		if exit, ok := earlier.(*ast.IfStmt); ok && endsInReturn(exit.Body) {
			if s := f.settingOf(exit.Cond, false); s.operand != 0 {
				return s
			}
		}
	}
	return setting{}
}

// grants reports whether a call may have a setting, and what that asks of the function's own callers.
func (a *application) grants(s setting) (own setting, ok bool) {
	if s.operand == 0 || s.operand > len(a.operands) || a.operands[s.operand-1].e == nil {
		return setting{}, true
	}
	arg := a.operands[s.operand-1].e
	if c := a.info.Types[arg].Value; c != nil && c.Kind() == constant.Bool {
		return setting{}, constant.BoolVal(c) != s.off
	}
	return a.settingOf(arg, !s.off), true
}

func (f *frame) takesFlag() bool {
	if f.fn.obj != nil {
		for param := range f.fn.obj.Signature().Params().Variables() {
			if model.HasInfo(param.Type(), types.IsBoolean) {
				return true
			}
		}
	}
	return false
}

// isForSomeKinds reports whether a sink is under a test of a reflect.Kind. A
// comparison that takes values apart like that has its own way with lists.
func (f *frame) isForSomeKinds(sink Sink) (found bool) {
	for _, n := range f.pathTo(sink) {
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
			f.spend(1)
			e, ok := n.(ast.Expr)
			found = found || ok && model.IsNamed(f.info.TypeOf(e), "reflect", "Kind")
			return !found
		})
	}
	return found
}

// maxPlacedSinks bounds the sinks of a function whose conditions are looked at.
const maxPlacedSinks = 64

// pathTo returns the nodes of the function that enclose a sink or the call that leads to it, from the outside in.
func (f *frame) pathTo(sink Sink) (path []ast.Node) {
	at := sink.call()
	if f.placed++; at == nil || f.placed > maxPlacedSinks {
		return nil
	}
	ast.Inspect(f.fn.node, func(n ast.Node) bool {
		f.spend(1)
		encloses := n != nil && n.Pos() <= at.Pos() && at.End() <= n.End()
		if encloses {
			path = append(path, n)
		}
		return encloses
	})
	return path
}
