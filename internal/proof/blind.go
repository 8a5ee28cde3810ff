package proof

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file finds the calls to which the order of a list makes no difference (L1), and those that sort it (L2).

// listOperandsOf returns the lists whose order does not matter to a function, and those that it sorts.
func (s *scan) listOperandsOf(fn *types.Func, sum *summary) (blind, sorted model.Operands) {
	if u := s.units[fn]; u != nil && sum.conduct == nil && !u.running {
		return s.listOperands(u)
	}
	return sum.Blind, sum.Sorts
}

func (p *prover) listOperands(u *unit) (blind, sorted model.Operands) {
	decl, ok := u.node.(*ast.FuncDecl)
	if u.hasLists || !ok || decl.Body == nil || u.isEarly || u.fails {
		return u.blind, u.sorted
	}
	u.hasLists = true
	for i, v := range operandsOf(u.signature()) {
		if i >= maxOperands || !syntax.Is[*types.Slice](v.Type()) || model.IsText(v.Type()) || len(u.decl.Mentions(v)) == 0 {
			continue
		}
		try := func(mustSort bool) bool {
			s := p.newScan(u)
			s.isTrial = true
			t := s.newTracker(u.decl.Mentions(v)[0], decl.Name, nil)
			t.mustSort = mustSort
			return t.cell.private != nil && t.walk(s.graphOf(decl).Blocks[0], 0) == nil
		}
		if try(false) {
			if u.blind |= model.Only(i); try(true) {
				u.sorted |= model.Only(i)
			}
		}
	}
	return u.blind, u.sorted
}

// isSortedByCallee reports whether a call is like c.normalize(), which sorts the tracked field of its only operand.
func (t *tracker) isSortedByCallee(call *ast.CallExpr) bool {
	c, _ := t.siteOf(call)
	field, isField := ast.Unparen(t.place).(*ast.SelectorExpr)
	u := t.units[c.fn]
	if !isField || c.fn == nil || u == nil || t.depth >= maxDepth || len(c.operands) != 1 || c.operands[0].e == nil || !t.Same(syntax.Bare(c.operands[0].e), field.X) {
		return false
	}
	decl, param := u.node.(*ast.FuncDecl), operandsOf(u.signature())[0]
	t.summaryOf(c.fn)
	if u.running || u.isEarly || decl.Body == nil || !syntax.Is[*types.Pointer](param.Type()) || len(u.decl.Values(param)) > 0 {
		return false
	}
	for _, name := range u.decl.Mentions(param) {
		if own, ok := u.decl.Parent(name).(*ast.SelectorExpr); ok && t.Field(own) == t.Field(field) {
			s := t.newScan(u)
			s.isTrial, s.depth = true, t.depth+1
			inner := s.newTracker(own, decl.Name, t.ids)
			inner.mustSort = true
			return inner.walk(s.graphOf(decl).Blocks[0], 0) == nil
		}
	}
	return false
}

// isEncodedBlindly reports whether an expression is the struct that holds the tracked field, or a call that is given it, and goes to an encoder which skips or sorts that field.
func (t *tracker) isEncodedBlindly(read ast.Expr) bool {
	field, ok := ast.Unparen(t.place).(*ast.SelectorExpr)
	return ok && t.cell.private != nil && t.Same(read, field.X) && t.encoderIgnores(read, t.Field(field))
}

// isInUnreadField reports whether a list is a field of a struct literal that goes to such an encoder.
func (s *scan) isInUnreadField(list ast.Expr) bool {
	element := list
	if pair, ok := s.Parent(list).(*ast.KeyValueExpr); ok {
		element = pair
	}
	lit := s.Parent(element).(*ast.CompositeLit)
	record, ok := syntax.Core(s.info.TypeOf(lit)).(*types.Struct)
	if !ok {
		return false
	}
	field := record.Field(slices.Index(lit.Elts, element))
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		field, _ = s.info.Uses[syntax.NameIn(pair.Key)].(*types.Var)
	}
	if places := s.placesOf(s.Up(lit)); len(places) == 1 && s.Var(places[0]) != nil && s.Var(places[0]).Kind() == types.LocalVar {
		return !slices.ContainsFunc(s.Mentions(s.Var(places[0])), func(name *ast.Ident) bool { return !s.encoderIgnores(name, field) })
	}
	return s.encoderIgnores(lit, field)
}

// encoderIgnores reports whether a struct, or its address, is the operand of a library's encoder that does not show the order of one field.
func (s *scan) encoderIgnores(e ast.Expr, field *types.Var) bool {
	t := s.info.TypeOf(e)
	e, parent := s.Up(e)
	if address, ok := parent.(*ast.UnaryExpr); ok {
		e, parent = s.Up(address)
	}
	call, ok := parent.(*ast.CallExpr)
	if !ok {
		return false
	}
	c, _ := s.siteOf(call)
	sum := s.summaryOf(c.fn)
	if sum == nil || sum.conduct == nil {
		return false
	}
	if syntax.Is[*types.Pointer](t) {
		t = code.Elem(t)
	}
	record, ok := syntax.Core(t).(*types.Struct)
	return ok && slices.ContainsFunc(sum.Uses, func(u use) bool {
		i := slices.IndexFunc(slices.Collect(record.Fields()), func(f *types.Var) bool { return f.Origin() == field.Origin() })
		return u.Operand == c.positionOf(e) && u.Kind == encodes && u.Format != model.Template && u.Format.OwnMethod(t) == nil && i >= 0 &&
			(!u.Format.Reads(record, i) || u.Format.SortsField(record, i))
	})
}
