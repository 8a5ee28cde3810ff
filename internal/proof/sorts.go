package proof

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/proof/total"
	"github.com/detvet/detvet/internal/syntax"
)

// This file proves that a sort leaves no ties that can be told apart (L2).

// sortIn returns the list that a call sorts in place, or nil, and whether that leaves it in one order.
func (s *scan) sortIn(call *ast.CallExpr, ids []total.Key) (list ast.Expr, isTotal bool) {
	c, _ := s.siteOf(call)
	sum := s.summaryOf(c.fn)
	if sum == nil || len(c.operands) == 0 {
		return nil, false
	}
	switch row := model.Func(c.fn); {
	case sum.conduct == nil:
		// With a second list among the operands, the function might read this one first.
		if _, sorted := s.listOperandsOf(c.fn, sum); sorted.Has(0) && len(c.operands) == 1 && (!c.sig.Variadic() || call.Ellipsis.IsValid()) {
			return s.unconverted(c.operands[0].e), true
		}
	case row == nil || c.operands[0].e == nil || c.fn.Pkg().Name() == "heap":
	case row.Op == model.Sort:
		list = s.unconverted(c.operands[0].e)
		return list, s.isTotal(call, list, ids)
	case row.Op == model.SortByLess:
		sorter := ast.Unparen(c.operands[0].e)
		if reverse, ok := sorter.(*ast.CallExpr); ok && s.isLibrary(reverse, "sort", "Reverse") {
			sorter = reverse.Args[0]
		}
		return s.unconverted(sorter), s.isTotalByLess(s.info.TypeOf(sorter), ids)
	}
	return nil, false
}

func (s *scan) unconverted(e ast.Expr) ast.Expr {
	if x := s.Converted(ast.Unparen(e)); x != nil && code.IsAlike(s.info.TypeOf(e), s.info.TypeOf(x)) {
		return s.unconverted(x)
	}
	return e
}

// isTotal reports whether the order of a call like slices.Sort(list) or slices.SortFunc(list, f) has no ties.
func (s *scan) isTotal(call *ast.CallExpr, list ast.Expr, ids []total.Key) bool {
	elem := code.Elem(s.info.TypeOf(list))
	if len(call.Args) < 2 {
		return elem != nil && tellsApart(total.Order{total.Whole}, elem, ids)
	}
	comparator, reader := s.Resolve(call.Args[1]), s.comparators(list)
	if maker, ok := comparator.(*ast.CallExpr); !s.isQuiet(comparator) || ok && slices.ContainsFunc(maker.Args, func(arg ast.Expr) bool { return syntax.Mentions(arg, list) }) {
		return false
	}
	var order total.Order
	var ok bool
	if s.isLibrary(call, "sort", "Slice", "SliceStable") {
		if less := reader.Func(comparator); less != nil {
			order, ok = reader.Indexes(less)
		}
	} else {
		order, ok = reader.Elements(comparator)
	}
	return ok && elem != nil && tellsApart(order, elem, ids)
}

// isTotalByLess reports whether a slice type has the usual Len and Swap, and a Less with no ties.
func (s *scan) isTotalByLess(t types.Type, ids []total.Key) bool {
	if model.IsNamed(t, "sort", "StringSlice") || model.IsNamed(t, "sort", "IntSlice") {
		return true
	}
	methods := map[string]*total.Func{}
	for _, name := range []string{"Len", "Swap", "Less"} {
		fn := model.Method(t, name)
		if fn == nil || s.units[fn.Origin()] == nil || !syntax.Is[*types.Slice](fn.Signature().Recv().Type()) {
			return false
		}
		methods[name] = &total.Func{Params: operandsOf(fn.Origin().Signature()), Body: s.units[fn.Origin()].node.(*ast.FuncDecl).Body}
		if sum := s.summaryOf(fn.Origin()); methods[name].Body == nil || name == "Less" && !sum.isPure() {
			return false
		}
	}
	if !isSpelled(methods["Len"], "len($0)") || !isSpelled(methods["Swap"], "$0[$1] $0[$2] $0[$2] $0[$1]") && !isSpelled(methods["Swap"], "$0[$2] $0[$1] $0[$1] $0[$2]") {
		return false
	}
	reader := s.comparators(nil)
	reader.IsList = func(e ast.Expr) bool { return s.Var(e) == methods["Less"].Params[0] }
	order, ok := reader.Indexes(methods["Less"])
	return ok && tellsApart(order, code.Elem(t), ids)
}

// isSpelled reports whether a function is one return or assignment of some expressions, in which $0 is its first operand.
func isSpelled(fn *total.Func, want string) bool {
	var exprs []ast.Expr
	switch stmt := syntax.LastOf(fn.Body).(type) {
	case *ast.ReturnStmt:
		exprs = stmt.Results
	case *ast.AssignStmt:
		exprs = slices.Concat(stmt.Lhs, stmt.Rhs)
	}
	for i, param := range fn.Params {
		want = strings.ReplaceAll(want, "$"+string(rune('0'+i)), param.Name())
	}
	return len(fn.Body.List) == 1 && slices.EqualFunc(exprs, strings.Fields(want), func(e ast.Expr, text string) bool { return types.ExprString(e) == text })
}

// tellsApart reports whether elements that an order calls tied are the same in all respects.
func tellsApart(order total.Order, elem types.Type, ids []total.Key) bool {
	return order.Decides(total.Whole, elem) || len(ids) > 0 && !slices.ContainsFunc(ids, func(id total.Key) bool {
		t := elem
		for _, name := range strings.Split(string(id), ".")[1:] {
			var pkg *types.Package
			if record, ok := syntax.Core(t).(*types.Struct); ok {
				pkg = record.Field(0).Pkg()
			} else if named := model.Named(t); named != nil {
				pkg = named.Obj().Pkg()
			}
			field, _, _ := types.LookupFieldOrMethod(t, true, pkg, name)
			if field == nil {
				return true
			}
			t = field.Type()
		}
		isOrdered := code.IsAlways(t, types.IsOrdered) && slices.Contains(order, id) // a map has only one of 0 and -0
		return !isOrdered && !order.Decides(id, t)
	})
}

// comparators returns a reader for the comparators of a list, which may be nil.
func (s *scan) comparators(list ast.Expr) *total.Reader {
	return &total.Reader{
		Info:   s.info,
		IsList: func(e ast.Expr) bool { return list != nil && s.Same(e, list) },
		Func: func(e ast.Expr) *total.Func {
			if e = ast.Unparen(e); code.Contains(s.Node, e) {
				e = s.Resolve(e)
			}
			if maker, ok := e.(*ast.CallExpr); ok { // func by(rank map[string]int) func(a, b string) int { return func… }
				c, _ := s.siteOf(maker)
				e, _ = s.soleResult(c.fn).(*ast.FuncLit)
			}
			if lit, ok := e.(*ast.FuncLit); ok {
				if lit == nil || code.Contains(s.Node, lit) && !s.isQuiet(lit) {
					return nil
				}
				return &total.Func{Params: operandsOf(s.info.TypeOf(lit).(*types.Signature)), Body: lit.Body}
			}
			if c, _ := s.calleeOf(e); c.fn != nil && s.units[c.fn] != nil && s.summaryOf(c.fn).isPure() && s.units[c.fn].node.(*ast.FuncDecl).Body != nil {
				return &total.Func{Params: operandsOf(c.fn.Signature()), Body: s.units[c.fn].node.(*ast.FuncDecl).Body}
			}
			return nil
		},
	}
}
