package flow

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// This file finds the field of a map's value that repeats its key. A sort of the
// values by that field leaves no ties, whatever it is called:
//
//	days[e.Date] = &Day{Date: e.Date}
//	latest[e.Level] = e

// keyed returns the value of lhs = rhs, with the field marked that holds the key if lhs is a map's entry.
func (f *frame) keyed(lhs, rhs ast.Expr, v *value) *value {
	index, ok := lhs.(*ast.IndexExpr)
	if !ok || isScalar(f.info.TypeOf(rhs)) || !is[*types.Map](f.info.TypeOf(index.X)) {
		return v
	}
	name := f.fieldHolding(index.Index, rhs)
	if name == "" || guess.IsIdentity(name) { // which is taken to be unique anyway
		return v
	}
	asKey := func(owner *value) *value {
		field := owner.raw(fieldStep(name))
		ms := field.marks.only(func(m *mark) bool { return m.state != member })
		return owner.withField(fieldStep(name), field.withMarks(ms.add(&mark{state: member, part: keypath.WholeKey})))
	}
	if !is[*types.Pointer](f.info.TypeOf(rhs)) {
		return asKey(v)
	}
	for _, cell := range v.targets() {
		if len(f.loops) > 0 && f.loops[len(f.loops)-1].inRound(cell) { // an older object may stand for others too
			f.put(cell, asKey(f.get(cell)))
		}
	}
	return v
}

// fieldHolding returns the name of the field of owner that is, or was set to, key.
func (f *frame) fieldHolding(key, owner ast.Expr) string {
	if field, ok := key.(*ast.SelectorExpr); ok && sameExpr(field.X, bare(owner)) {
		return field.Sel.Name
	}
	lit := literalIn(owner)
	if name, ok := bare(owner).(*ast.Ident); ok {
		lit = f.shape().built[f.info.Uses[name]]
	}
	if lit == nil || !is[*types.Struct](f.info.TypeOf(lit)) {
		return ""
	}
	for i, element := range lit.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && sameExpr(key, pair.Value) {
			return comparator.NameOf(pair.Key)
		} else if sameExpr(key, element) {
			return core(f.info.TypeOf(lit)).(*types.Struct).Field(i).Name()
		}
	}
	return ""
}

// bare returns x for x, &x and *x.
func bare(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	}
	return e
}
