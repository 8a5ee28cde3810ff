package total

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// A side is one of the two elements.
type side uint8

const (
	neither side = iota
	left
	right
)

// A value is something about one element, a known result, or something that is the same for all elements.
type value struct {
	side    side
	key     Key     // its text, unless it is the result of a comparison
	isIndex bool    // the element's position
	list    []value // of a literal

	isKnown bool
	isBool  bool
	sign    int // 1 for true
}

func truth(b bool) value {
	if b {
		return value{isKnown: true, isBool: true, sign: 1}
	}
	return value{isKnown: true, isBool: true}
}

func signed(sign int) value { return value{isKnown: true, sign: sign} }

// An evaluation runs a comparator on one row of the table.
type evaluation struct {
	*Reader
	keys   []Key // as they are met
	row    int
	vars   map[*types.Var]value
	sides  [2][]ast.Expr // of a contest
	steps  int
	failed bool
}

// maxSteps bounds the expressions in one run, and so any recursion.
const maxSteps = 1000

func (e *evaluation) fail() value {
	e.failed = true
	return value{}
}

func (e *evaluation) keyIndex(k Key) int {
	if !slices.Contains(e.keys, k) {
		e.keys = append(e.keys, k)
	}
	return slices.Index(e.keys, k)
}

// compare returns the sign of x against y, which must be the same key of the two elements.
func (e *evaluation) compare(x, y value) int {
	if x.key != y.key || x.side == neither || y.side == neither || x.side == y.side || x.isIndex || y.isIndex {
		return e.fail().sign
	}
	i := e.keyIndex(x.key)
	return bit(e.row, i, x.side) - bit(e.row, i, y.side)
}

func (e *evaluation) isTrue(x ast.Expr) bool { return e.asBool(e.expr(x)) }

func (e *evaluation) asBool(v value) bool {
	switch {
	case v.side != neither:
		return bit(e.row, e.keyIndex(v.key), v.side) == 1
	case !v.isBool:
		e.fail()
	}
	return v.sign == 1
}

func (e *evaluation) run(fn *Func, operands []value) value {
	if len(fn.Params) != len(operands) {
		return e.fail()
	}
	outer := e.vars
	defer func() { e.vars = outer }()
	e.vars = map[*types.Var]value{}
	for i, param := range fn.Params {
		e.vars[param] = operands[i]
	}
	if result, ok := e.block(fn.Body.List); ok {
		return result
	}
	return e.fail()
}

// block returns the result, if the statements return one.
func (e *evaluation) block(list []ast.Stmt) (value, bool) {
	for _, s := range list {
		if result, returns := e.stmt(s); returns || e.failed {
			return result, true
		}
	}
	return value{}, false
}

func (e *evaluation) stmt(s ast.Stmt) (result value, returns bool) {
	switch s := s.(type) {
	case nil:
		return value{}, false
	case *ast.BlockStmt:
		return e.block(s.List)
	case *ast.ReturnStmt:
		if len(s.Results) == 1 && model.HasInfo(e.Info.TypeOf(s.Results[0]), types.IsBoolean) {
			return truth(e.isTrue(s.Results[0])), true
		} else if len(s.Results) == 1 {
			return e.expr(s.Results[0]), true
		}
	case *ast.IfStmt:
		if e.stmt(s.Init); e.isTrue(s.Cond) {
			return e.block(s.Body.List)
		}
		return e.stmt(s.Else)
	case *ast.SwitchStmt:
		if e.stmt(s.Init); s.Tag == nil {
			return e.block(e.chosen(s))
		}
	case *ast.AssignStmt:
		if len(s.Lhs) == len(s.Rhs) && (s.Tok == token.DEFINE || s.Tok == token.ASSIGN) {
			values := e.list(s.Rhs)
			for i, lhs := range s.Lhs {
				name, _ := lhs.(*ast.Ident)
				v, ok := e.Info.ObjectOf(name).(*types.Var)
				e.vars[v], e.failed = values[i], e.failed || !ok
			}
			return value{}, false
		}
	}
	return e.fail(), true
}

// chosen returns the statements that a switch with no tag runs.
func (e *evaluation) chosen(s *ast.SwitchStmt) (fallback []ast.Stmt) {
	for _, clause := range s.Body.List {
		switch clause := clause.(*ast.CaseClause); {
		case clause.List == nil:
			fallback = clause.Body
		case slices.ContainsFunc(clause.List, e.isTrue):
			return clause.Body
		}
	}
	return fallback
}

func (e *evaluation) list(exprs []ast.Expr) (values []value) {
	for _, x := range exprs {
		values = append(values, e.expr(x))
	}
	return values
}

func (e *evaluation) expr(x ast.Expr) value {
	if e.steps++; e.failed || e.steps > maxSteps || e.IsList(x) {
		return e.fail()
	}
	if c := e.Info.Types[x].Value; c != nil {
		v := value{}
		if c.Kind() == constant.Bool {
			v = truth(constant.BoolVal(c))
		} else if c.Kind() == constant.Int {
			v = signed(constant.Sign(c))
		}
		v.key = Key(c.ExactString())
		return v
	}
	for s, exprs := range e.sides {
		if i := slices.IndexFunc(exprs, func(o ast.Expr) bool { return code.Same(e.Info, o, x) }); i >= 0 {
			return value{side: left + side(s), key: Candidate(i)}
		}
	}
	switch x := x.(type) {
	case *ast.ParenExpr:
		return e.expr(x.X)
	case *ast.Ident:
		v, _ := e.Info.Uses[x].(*types.Var)
		if bound, ok := e.vars[v]; ok {
			return bound
		} else if v != nil {
			return value{key: Key(fmt.Sprint(x.Name, "@", v.Pos()))}
		}
		return value{key: Key(x.Name)}
	case *ast.SelectorExpr:
		return e.derive("%s."+x.Sel.Name, e.expr(x.X))
	case *ast.StarExpr:
		return e.derive("(*%s)", e.expr(x.X))
	case *ast.IndexExpr:
		index := e.expr(x.Index)
		if index.isIndex && e.IsList(x.X) {
			return value{side: index.side, key: Whole}
		}
		return e.derive("%s[%s]", e.expr(x.X), index)
	case *ast.CompositeLit:
		return value{list: e.list(x.Elts)}
	case *ast.UnaryExpr:
		return e.unary(x)
	case *ast.BinaryExpr:
		return e.binary(x)
	case *ast.CallExpr:
		return e.call(x)
	}
	return e.fail()
}

// derive returns a value that is computed from others, which may not be about both elements.
func (e *evaluation) derive(format string, from ...value) (v value) {
	var keys []any
	for _, part := range from {
		if part.key == "" || part.side != neither && v.side != neither && part.side != v.side {
			return e.fail()
		}
		v.side, keys = cmp.Or(v.side, part.side), append(keys, part.key)
	}
	v.key = Key(fmt.Sprintf(format, keys...))
	return v
}

func (e *evaluation) unary(x *ast.UnaryExpr) value {
	switch v := e.expr(x.X); {
	case x.Op == token.NOT:
		return truth(!e.asBool(v))
	case x.Op == token.SUB && v.isKnown:
		return signed(-v.sign)
	case x.Op == token.AND: // its fields are those of the element
		return v
	default:
		return e.derive(x.Op.String()+"(%s)", v)
	}
}

func (e *evaluation) binary(x *ast.BinaryExpr) value {
	switch x.Op {
	case token.LAND:
		return truth(e.isTrue(x.X) && e.isTrue(x.Y))
	case token.LOR:
		return truth(e.isTrue(x.X) || e.isTrue(x.Y))
	}
	a, b, t := e.expr(x.X), e.expr(x.Y), e.Info.TypeOf(x.X)
	isTest, areOpposed := x.Op.Precedence() == token.EQL.Precedence(), a.side != neither && b.side != neither && a.side != b.side
	switch {
	case isTest && a.isKnown && b.isKnown && (a.isBool || a.key == "0" || b.key == "0"):
		return truth(holds(x.Op, a.sign-b.sign))
	case isTest && areOpposed && syntax.IsScalar(syntax.Core(t)):
		return truth(holds(x.Op, e.compare(a, b)))
	case x.Op == token.SUB && areOpposed && types.Identical(t, types.Typ[types.Int]):
		return signed(e.compare(a, b))
	}
	return e.derive("(%s"+strings.ReplaceAll(x.Op.String(), "%", "%%")+"%s)", a, b)
}

// tests are the library functions that compare two values and give a truth, and comparisons those that give a sign.
var (
	tests       = map[string]token.Token{"cmp.Less": token.LSS, "bytes.Equal": token.EQL, "time.Time.Before": token.LSS, "time.Time.After": token.GTR, "time.Time.Equal": token.EQL}
	comparisons = []string{"cmp.Compare", "strings.Compare", "bytes.Compare", "time.Time.Compare", "math/big.Int.Cmp"}
)

// compareLists runs slices.Compare on two lists of keys that are written out, if they are.
func (e *evaluation) compareLists(a, b value) value {
	if len(a.list) == 0 || len(a.list) != len(b.list) {
		return signed(e.compare(a, b))
	}
	for i := range a.list {
		if sign := e.compare(a.list[i], b.list[i]); sign != 0 {
			return signed(sign)
		}
	}
	return signed(0)
}

func (e *evaluation) call(x *ast.CallExpr) value {
	operands := e.list(x.Args)
	if method, ok := ast.Unparen(x.Fun).(*ast.SelectorExpr); ok && e.Info.Selections[method] != nil {
		receiver, selection := e.expr(method.X), e.Info.Selections[method]
		if selection.Kind() != types.MethodVal || len(selection.Index()) > 1 {
			receiver = e.derive("%s.(embedded)", receiver)
		}
		operands = slices.Insert(operands, 0, receiver)
	}
	if tv := e.Info.Types[x.Fun]; tv.IsType() && types.Identical(tv.Type.Underlying(), e.Info.TypeOf(x.Args[0]).Underlying()) {
		return operands[0]
	}
	return e.callFunc(x.Fun, operands)
}

func (e *evaluation) callFunc(fun ast.Expr, operands []value) value {
	name := types.ExprString(fun)
	switch obj := e.Info.Uses[syntax.NameIn(fun)].(type) {
	case *types.Func:
		if obj.Pkg() != nil {
			name = obj.Pkg().Path() + "." + model.Name(obj)
		}
	case *types.Var:
		name = fmt.Sprint(name, "@", obj.Pos())
	}
	isAbout := func(s side) bool { return slices.ContainsFunc(operands, func(v value) bool { return v.side == s }) }
	switch {
	case name == "cmp.Or" && len(operands) > 0 && !slices.ContainsFunc(operands, func(v value) bool { return !v.isKnown }):
		i := slices.IndexFunc(operands, func(v value) bool { return v.sign != 0 })
		return value{isKnown: true, isBool: operands[0].isBool, sign: operands[max(i, 0)].sign}
	case name == "slices.Compare" && len(operands) == 2:
		return e.compareLists(operands[0], operands[1])
	case !isAbout(left) || !isAbout(right):
		return e.derive(strings.ReplaceAll(name, "%", "%%")+"("+strings.Repeat("%s,", len(operands))+")", operands...)
	case tests[name] != token.ILLEGAL:
		return truth(holds(tests[name], e.compare(operands[0], operands[1])))
	case slices.Contains(comparisons, name):
		return signed(e.compare(operands[0], operands[1]))
	}
	if fn := e.Func(fun); fn != nil {
		return e.run(fn, operands)
	}
	return e.fail()
}
