package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// An operand is an evaluated expression. Its syntax may be nil.
type operand struct {
	v   *value
	e   ast.Expr
	typ types.Type
}

func (f *frame) operand(e ast.Expr) operand { return operand{f.eval(e), e, f.info.TypeOf(e)} }

// eval returns the value of an expression. It never ends the path.
func (f *frame) eval(e ast.Expr) *value {
	v := f.valueOf(e)
	if f.tracing {
		f.traceContent(v.marks, e)
	}
	return v
}

func (f *frame) valueOf(e ast.Expr) *value {
	f.spend(1)
	switch e := e.(type) {
	case *ast.Ident:
		return f.object(f.info.Uses[e])
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			f.noteText(e.Value)
		}
	case *ast.ParenExpr:
		return f.eval(e.X)
	case *ast.FuncLit:
		return f.closure(&closure{lit: e})
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.IndexExpr:
		return f.index(e)
	case *ast.IndexListExpr:
		return f.eval(e.X)
	case *ast.SliceExpr:
		return f.slice(e)
	case *ast.StarExpr:
		return f.deref(f.eval(e.X))
	case *ast.TypeAssertExpr:
		return f.assert(f.eval(e.X), f.info.TypeOf(e.Type))
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.binary(e)
	case *ast.CallExpr:
		if results, _ := f.call(e); len(results) > 0 {
			return results[0]
		}
	}
	return stable
}

// evalAs evaluates an expression for a place of type t.
func (f *frame) evalAs(e ast.Expr, t types.Type) *value {
	v := f.eval(e)
	if t != nil && types.IsInterface(t) {
		return f.box(v, f.info.TypeOf(e), t)
	}
	return v
}

// box notes the dynamic type of a value that goes into an interface.
func (f *frame) box(v *value, from, to types.Type) *value {
	switch {
	case isError(to):
		f.endValue(InError, f.statementAt, v)
		return stable // an error's text is a log
	case from == nil || to == nil || !types.IsInterface(to):
		return v
	}
	if _, ok := from.(*types.Basic); ok {
		return v
	}
	if t := f.writerTrait(from); t != model.NoTrait {
		v = v.plus(marks{tag(t)})
	}
	if types.IsInterface(from) && !model.IsSet(from) {
		return v
	}
	return v.withType(from)
}

func (f *frame) assert(v *value, t types.Type) *value {
	if t == nil || types.IsInterface(t) {
		return v
	}
	if dynamic := v.dynamicType(); dynamic != nil && isScalar(dynamic) != isScalar(t) {
		return f.zero(t)
	}
	return narrowedTo(v, t).withType(nil)
}

// narrowedTo returns v as a value of type t. It may have come out of an
// interface, and a string or a number has neither an order nor a zone.
func narrowedTo(v *value, t types.Type) *value {
	if !v.marks.any(isShuffled) || !is[*types.Basic](t) {
		return v
	}
	return v.withMarks(v.marks.only(func(m *mark) bool { return !isShuffled(m) }))
}

// evalList evaluates the right side of an assignment to n places.
func (f *frame) evalList(list []ast.Expr, n int, typeOf func(int) types.Type) []*value {
	values := make([]*value, n)
	if len(list) == n {
		for i, e := range list {
			values[i] = f.evalAs(e, typeOf(i))
		}
		return values
	}
	for i := range values {
		values[i] = stable
	}
	switch e := ast.Unparen(list[0]).(type) {
	case *ast.CallExpr:
		results, _ := f.call(e)
		if tuple, ok := f.info.TypeOf(e).(*types.Tuple); ok {
			for i, v := range results[:min(n, len(results))] {
				values[i] = f.box(v, tuple.At(i).Type(), typeOf(i))
			}
		}
	default: // v, ok
		values[0] = f.eval(e)
		values[1] = scalar(values[0].content().ofRound())
	}
	return values
}

func (f *frame) object(obj types.Object) *value {
	switch obj := obj.(type) {
	case *types.Var:
		if obj.Kind() == types.PackageVar {
			return f.globalValue(obj)
		}
		return f.mem.get(f.variable(obj))
	case *types.Func:
		return f.closure(&closure{fn: obj})
	case *types.Const:
		if obj.Val().Kind() == constant.String {
			f.noteText(constant.StringVal(obj.Val()))
		}
	}
	return stable
}

func (f *frame) selector(e *ast.SelectorExpr) *value {
	sel := f.info.Selections[e]
	if sel == nil {
		return f.object(f.info.Uses[e.Sel])
	}
	switch sel.Kind() {
	case types.MethodVal:
		recv := f.receiver(e, sel)
		return f.closure(&closure{fn: sel.Obj().(*types.Func), recv: &recv})
	case types.MethodExpr:
		if len(sel.Index()) > 1 {
			return stable
		}
		return f.closure(&closure{fn: sel.Obj().(*types.Func)})
	}
	v, t := f.follow(f.eval(e.X), sel.Recv(), sel.Index())
	if isError(t) {
		return stable
	}
	return v
}

// follow selects a path of fields, through any pointers on the way.
func (f *frame) follow(v *value, t types.Type, path []int) (*value, types.Type) {
	for _, i := range path {
		if p, ok := core(t).(*types.Pointer); ok {
			v, t = f.deref(v), p.Elem()
		}
		s, ok := core(t).(*types.Struct)
		if !ok {
			return stable, nil
		}
		v, t = v.field(fieldStep(s.Field(i).Name())), s.Field(i).Type()
	}
	return v, t
}

// receiver returns the operand that a method gets for x in x.m.
func (f *frame) receiver(e *ast.SelectorExpr, sel *types.Selection) operand {
	path := sel.Index()[:len(sel.Index())-1]
	_, wantsPointer := types.Unalias(sel.Obj().(*types.Func).Signature().Recv().Type()).(*types.Pointer)
	t := sel.Recv()
	for _, i := range path {
		if p, ok := core(t).(*types.Pointer); ok {
			t = p.Elem()
		}
		if s, ok := core(t).(*types.Struct); ok {
			t = s.Field(i).Type()
		}
	}
	pointer, isPointer := t.Underlying().(*types.Pointer)
	if wantsPointer && !isPointer {
		return operand{f.address(f.locateField(e.X, sel.Recv(), path)), e.X, types.NewPointer(t)}
	}
	v, _ := f.follow(f.eval(e.X), sel.Recv(), path)
	if isPointer && !wantsPointer {
		return operand{f.deref(v), e.X, pointer.Elem()}
	}
	return operand{v, e.X, t}
}

func (f *frame) unary(e *ast.UnaryExpr) *value {
	switch e.Op {
	case token.AND:
		if lit, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
			return f.alloc(f.composite(lit))
		}
		address := f.address(f.locate(e.X))
		if field, ok := e.X.(*ast.SelectorExpr); ok && len(address.marks) > 0 {
			return address.withMarks(address.marks.inherited(fieldStep(field.Sel.Name)))
		}
		return address
	case token.ARROW:
		return f.receive(f.eval(e.X), e)
	}
	return scalar(f.eval(e.X).content())
}

func (f *frame) binary(e *ast.BinaryExpr) *value {
	if e.Op.Precedence() <= token.EQL.Precedence() {
		x, y := f.operand(e.X), f.operand(e.Y)
		if e.Op == token.EQL || e.Op == token.NEQ {
			f.compareText(x, y, e)
		}
		return scalar(x.v.content().union(y.v.content()).ofRound().then(keypath.Truth))
	}
	x, y := f.eval(e.X), f.eval(e.Y)
	if x == stable && y == stable {
		return stable
	}
	return scalar(f.arithmetic(e.Op, x, y, f.info.TypeOf(e)))
}

// arithmetic returns the marks of x op y, whose type is t.
func (f *frame) arithmetic(op token.Token, x, y *value, t types.Type) marks {
	ms := x.content().union(y.content())
	switch {
	case len(ms) == 0:
		return nil
	case model.HasInfo(t, types.IsString):
		return ms.then(keypath.Call("+")).through(opJoin)
	case model.HasInfo(t, types.IsFloat|types.IsComplex):
		return ms.then(keypath.Call("+")).through(opFloat)
	}
	switch op {
	case token.ADD, token.SUB:
		return ms.then(keypath.Call("+")).through(opAdd)
	case token.MUL:
		return ms.then(keypath.Call("*")).through(opMul)
	case token.XOR:
		return ms.then(keypath.Call("^")).through(opXor)
	case token.OR:
		return ms.then(keypath.Call("|")).through(opOr)
	case token.SHL:
		return ms.then(keypath.Call("<<")).through(opShift)
	case token.QUO:
		if len(y.content()) == 0 { // not in a*b/gcd(a, b)
			ms = ms.through(opShift)
		}
	}
	return ms.then(keypath.Fold(op.String())) // a modulus or a mask keeps a sum commutative
}

func (f *frame) composite(e *ast.CompositeLit) *value {
	t := f.info.TypeOf(e)
	if p, ok := core(t).(*types.Pointer); ok { // an element that leaves out &T
		return f.alloc(f.literal(e, p.Elem()))
	}
	return f.literal(e, t)
}

func (f *frame) literal(e *ast.CompositeLit, t types.Type) *value {
	if s, ok := core(t).(*types.Struct); ok {
		return f.structLiteral(e, t, s)
	}
	content, keys, elems := stable, stable, stable
	keyType, elemType := typeAt(t, stepKey), typeAt(t, stepElem)
	for _, elt := range e.Elts {
		step := stepElem
		if pair, ok := elt.(*ast.KeyValueExpr); ok {
			if elt = pair.Value; keyType != nil {
				keys, step = join(keys, f.evalAs(pair.Key, keyType)), f.keyStep(pair.Key)
			}
		}
		switch v := f.evalAs(elt, elemType); {
		case v.isEmpty(), v.isBlank() && nameIn(elt) == nil: // a variable may be filled in later
		case step != stepElem && len(content.fields) < maxFields:
			content = content.withField(step, v)
		default:
			elems = join(elems, v)
		}
	}
	if isScalar(t) {
		return scalar(elems.content().then(keypath.Call("")))
	}
	content = join(f.container(keys, elems), content)
	if is[*types.Array](t) {
		return content
	}
	return f.alloc(content)
}

func (f *frame) structLiteral(e *ast.CompositeLit, t types.Type, s *types.Struct) *value {
	v := f.blank()
	for i, elt := range e.Elts {
		var member *types.Var
		if pair, ok := elt.(*ast.KeyValueExpr); ok {
			if name, ok := pair.Key.(*ast.Ident); ok {
				member, _ = f.info.Uses[name].(*types.Var)
			}
			elt = pair.Value
		} else if i < s.NumFields() {
			member = s.Field(i)
		}
		if member == nil {
			continue
		}
		fv := f.evalAs(elt, member.Type())
		if member.Pkg() != f.pkg {
			fv = f.optionField(t, member.Name(), elt, fv)
		}
		if !fv.isEmpty() {
			_, path, _ := types.LookupFieldOrMethod(s, false, member.Pkg(), member.Name())
			v = f.withPath(v, s, path, fv)
		}
	}
	return v
}

// withPath sets a field of a struct. From Go 1.27 on, a literal may name a promoted one.
func (f *frame) withPath(v *value, t types.Type, path []int, fv *value) *value {
	s, ok := core(t).(*types.Struct)
	if !ok || len(path) == 0 {
		return v
	}
	member := s.Field(path[0])
	if len(path) > 1 {
		fv = f.withPath(v.raw(fieldStep(member.Name())), member.Type(), path[1:], fv)
	}
	return v.withField(fieldStep(member.Name()), fv)
}

// maxConstantKey bounds the length of a map's key that is kept apart, as it goes into facts.
const maxConstantKey = 96

// keyStep returns the step that a map index takes: one of its own for a
// constant string, so that m["a"] and m["b"] stay apart.
func (f *frame) keyStep(index ast.Expr) step {
	if c := f.info.Types[index].Value; c != nil && c.Kind() == constant.String && len(constant.StringVal(c)) < maxConstantKey {
		return constantStep(constant.StringVal(c))
	}
	return stepElem
}

func (f *frame) index(e *ast.IndexExpr) *value {
	t := f.info.TypeOf(e.X)
	x := f.eval(e.X)
	switch {
	case is[*types.Signature](t):
		return x // an instance of a generic function
	case isScalar(t):
		return scalar(x.content().then(keypath.Fold("byte")).union(f.eval(e.Index).content().ofRound().indexing(keypath.Lookup(comparator.NameOf(e.X)))))
	case is[*types.Array](t):
		return f.element(x, nil, f.eval(e.Index), e)
	case !is[*types.Map](t):
		return f.element(f.deref(x), x, f.eval(e.Index), e)
	}
	key := f.mapKey(e, t)
	f.noteRead(x)
	return f.deref(x).field(f.keyStep(e.Index)).plus(f.selecting(key, e))
}

func (f *frame) mapKey(e *ast.IndexExpr, mapType types.Type) *value {
	key := f.operand(e.Index)
	f.keyText(key, e)
	return f.box(key.v, key.typ, typeAt(mapType, stepKey))
}

// selecting returns the marks of the place that index selects in e.X. A
// counter gives none: a table that is read by it may well be in the same order.
func (f *frame) selecting(index *value, e *ast.IndexExpr) marks {
	ms := index.content()
	if len(index.fields) > 0 {
		ms = ms.union(f.dependence(index))
	}
	if len(ms) == 0 {
		return nil
	}
	ms = ms.dismissedIf(Doubt{guess.FoundByIndex, e}, func(m *mark) bool { return m.src != nil && m.src.Kind == Seed }) // a hash table
	return ms.only(func(m *mark) bool { return m.state != running && m.state != folded && m.how != Numbered }).indexing(keypath.Lookup(comparator.NameOf(e.X)))
}

// noteText tracks whether generated Go code is inside an import block.
func (f *frame) noteText(text string) {
	if i := strings.LastIndex(text, "import ("); i >= 0 {
		f.inImports, text = true, text[i:]
	}
	if f.inImports && strings.Contains(text, ")") {
		f.inImports = false
	}
}
