package proof

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/proof/total"
	"github.com/detvet/detvet/internal/syntax"
)

// This file proves that a value is another one in each round.

// isKey reports whether no two rounds give an expression the same value.
func (r *round) isKey(e ast.Expr) bool {
	return len(r.ids) == 1 && r.isOneToOne(e, func(e ast.Expr) bool { return r.partOfEntry(e) == r.ids[0] }, r.varies)
}

// partOfEntry returns the part of the round's entry that an expression is, or "".
func (r *round) partOfEntry(e ast.Expr) total.Key {
	if slices.Contains(r.entries, r.Var(e)) {
		return total.Whole
	}
	if x, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && r.Field(x) != nil && syntax.Is[*types.Struct](r.info.TypeOf(x.X)) {
		if outer := r.partOfEntry(x.X); outer != "" {
			return outer.Field(x.Sel.Name)
		}
	}
	return ""
}

// isOneToOne reports whether an expression differs whenever a part of it does, as long as all else stays the same.
func (s *scan) isOneToOne(e ast.Expr, isPart func(ast.Expr) bool, varies func(ast.Node) bool) bool {
	if isPart(e) {
		return true
	}
	again := func(e ast.Expr) bool { return s.isOneToOne(e, isPart, varies) }
	if v := s.Var(e); v != nil && varies(e) && s.IsFixed(v) && len(s.Values(v)) == 1 && s.Values(v)[0] != nil {
		return again(s.Values(v)[0])
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return (e.Op == token.ADD || e.Op == token.SUB) && code.IsExact(s.info.TypeOf(e)) && (!varies(e.Y) && again(e.X) || !varies(e.X) && again(e.Y))
	case *ast.CompositeLit:
		return syntax.Is[*types.Struct](s.info.TypeOf(e)) && slices.ContainsFunc(e.Elts, func(element ast.Expr) bool { return again(valueOf(element)) })
	case *ast.CallExpr:
		if x := s.Converted(e); x != nil {
			return (code.IsAlike(s.info.TypeOf(e), s.info.TypeOf(x)) || types.IsInterface(s.info.TypeOf(e)) && !syntax.IsTypeParam(s.info.TypeOf(e))) && again(x)
		}
		i := slices.IndexFunc(e.Args, func(arg ast.Expr) bool { return varies(arg) })
		return i >= 0 && !varies(e.Fun) && !slices.ContainsFunc(e.Args[i+1:], func(arg ast.Expr) bool { return varies(arg) }) && again(e.Args[i]) && s.keepsApart(e, i)
	}
	return false
}

// keepsApart reports whether a call gives another result for each value of one argument.
func (s *scan) keepsApart(call *ast.CallExpr, arg int) bool {
	c, _ := s.siteOf(call)
	if s.isLibrary(call, "fmt", "Sprintf") && !call.Ellipsis.IsValid() && s.info.Types[call.Args[0]].Value != nil {
		t, isPlain := s.info.TypeOf(call.Args[arg]).(*types.Basic) // so it has no String method
		format := constant.StringVal(s.info.Types[call.Args[0]].Value)
		return isPlain && code.IsExact(t) && strings.Count(format, "%") == len(call.Args)-1 &&
			strings.Count(format, "%s")+strings.Count(format, "%d")+strings.Count(format, "%v") == len(call.Args)-1
	}
	if c.fn == nil || c.fn.Pkg() == nil || c.sig.Variadic() || len(call.Args) != c.sig.Params().Len() {
		return false
	}
	if c.fn.Pkg().Path() == "strconv" {
		return arg == 0 && slices.Contains([]string{"Itoa", "FormatInt", "FormatUint", "Quote"}, c.fn.Name())
	}
	result := s.soleResult(c.fn)
	if result == nil || s.depth >= maxDepth || !model.HasInfo(c.sig.Params().At(arg).Type(), types.IsString|types.IsInteger) {
		return false
	}
	param, inner := c.fn.Signature().Params().At(arg), s.newScan(s.units[c.fn])
	inner.depth = s.depth + 1
	return inner.isOneToOne(result, func(e ast.Expr) bool { return inner.Var(e) == param }, func(n ast.Node) bool {
		return slices.ContainsFunc(inner.Mentions(param), func(name *ast.Ident) bool { return code.Contains(n, name) })
	})
}

// soleResult returns x for a function of this package whose body is return x, or nil.
func (p *prover) soleResult(fn *types.Func) ast.Expr {
	if u := p.units[fn]; u != nil && fn != nil {
		if body := u.node.(*ast.FuncDecl).Body; body != nil && len(body.List) == 1 {
			if exit, ok := body.List[0].(*ast.ReturnStmt); ok && len(exit.Results) == 1 {
				return ast.Unparen(exit.Results[0])
			}
		}
	}
	return nil
}

// valueOf returns the value of an element of a composite literal.
func valueOf(element ast.Expr) ast.Expr {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		return pair.Value
	}
	return element
}

// keyIn returns the part of an element that differs from round to round, or "".
func (r *round) keyIn(element ast.Expr) total.Key {
	lit := syntax.LiteralIn(r.Resolve(element))
	if lit == nil || syntax.LiteralIn(element) == nil && !syntax.Is[*types.Struct](r.info.TypeOf(element)) { // a pointer may have been changed through
		if r.isKey(element) {
			return total.Whole
		}
		return ""
	}
	t := r.info.TypeOf(lit)
	if syntax.Is[*types.Pointer](t) {
		t = code.Elem(t)
	}
	record, ok := syntax.Core(t).(*types.Struct)
	for i := 0; ok && i < len(lit.Elts); i++ {
		name := record.Field(i).Name()
		if pair, ok := lit.Elts[i].(*ast.KeyValueExpr); ok {
			name = types.ExprString(pair.Key)
		}
		if r.isKey(valueOf(lit.Elts[i])) {
			return total.Whole.Field(name)
		}
	}
	return ""
}

// idsOf returns the parts that together tell apart the elements which one statement appends, or nil.
func (r *round) idsOf(element ast.Expr, at ast.Node) (ids []total.Key) {
	for outer := range r.Around(at) {
		if outer == r.body {
			break
		}
		switch outer := outer.(type) {
		case *ast.RangeStmt:
			inner := r.newRound(outer, outer.Body)
			if inner.enter(outer.Key, total.Whole); !syntax.Is[*types.Map](r.info.TypeOf(outer.X)) || inner.keyIn(element) == "" {
				return nil
			}
			ids = append(ids, inner.keyIn(element))
		case *ast.ForStmt:
			return nil
		}
	}
	if len(ids) == 0 && r.partOfEntry(element) == total.Whole {
		return r.ids
	}
	if key := r.keyIn(element); key != "" && !r.HasGoto() {
		return append(ids, key)
	}
	return nil
}

// isFunctionOfKey reports whether all rounds that store to one entry of a map store the same value, as it is computed from the key alone.
func (r *round) isFunctionOfKey(entry, value ast.Expr) bool {
	index, ok := ast.Unparen(entry).(*ast.IndexExpr)
	if !ok || r.varies(index.X) {
		return false
	}
	key := r.Var(index.Index)
	if key == nil || !r.IsFixed(key) || !code.IsExact(key.Type()) {
		return false
	}
	var isOfKey func(e ast.Expr, depth int) bool
	isOfKey = func(e ast.Expr, depth int) bool {
		for n := range ast.Preorder(e) {
			name, _ := n.(*ast.Ident)
			if v, _ := r.info.Uses[name].(*types.Var); n == r.received {
				return false
			} else if v != key && code.IsIn(v, r.loop) && !v.IsField() {
				if depth > maxDepth || !r.IsFixed(v) || !syntax.Is[*types.Basic](v.Type()) || len(r.Values(v)) != 1 || r.Values(v)[0] == nil || !isOfKey(r.Values(v)[0], depth+1) {
					return false
				}
			}
		}
		return true
	}
	return isOfKey(value, 0)
}
