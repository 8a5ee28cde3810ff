package interp

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

func (f *frame) operand(e ast.Expr) heap.Operand {
	return heap.Operand{V: f.Eval(e), E: e, Typ: f.Info.TypeOf(e)}
}

// Eval returns the value of an expression. It never ends the path.
func (f *frame) Eval(e ast.Expr) *heap.Value {
	v := f.valueOf(e)
	if f.Tracing {
		f.traceContent(v.Marks, e)
	}
	return v
}

func (f *frame) valueOf(e ast.Expr) *heap.Value {
	f.Spend(1)
	switch e := e.(type) {
	case *ast.Ident:
		return f.object(f.Info.Uses[e])
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			f.noteText(e.Value)
		}
	case *ast.ParenExpr:
		return f.Eval(e.X)
	case *ast.FuncLit:
		return f.closure(&heap.Closure{Lit: e})
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.IndexExpr:
		return f.index(e)
	case *ast.IndexListExpr:
		return f.Eval(e.X)
	case *ast.SliceExpr:
		return f.slice(e)
	case *ast.StarExpr:
		return f.Deref(f.Eval(e.X))
	case *ast.TypeAssertExpr:
		return f.assert(f.Eval(e.X), f.Info.TypeOf(e.Type))
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.binary(e)
	case *ast.CallExpr:
		if results, _ := f.call(e); len(results) > 0 {
			return results[0]
		}
	}
	return heap.Stable
}

// evalAs evaluates an expression for a place of type t.
func (f *frame) evalAs(e ast.Expr, t types.Type) *heap.Value {
	v := f.Eval(e)
	if t != nil && types.IsInterface(t) {
		return f.box(v, f.Info.TypeOf(e), t)
	}
	return v
}

// box notes the dynamic type of a value that goes into an interface.
func (f *frame) box(v *heap.Value, from, to types.Type) *heap.Value {
	switch {
	case syntax.IsError(to):
		f.EndValue(leak.InError, f.StatementAt, v)
		return heap.Stable // an error's text is a log
	case from == nil || to == nil || !types.IsInterface(to):
		return v
	}
	if _, ok := from.(*types.Basic); ok {
		return v
	}
	if t := f.WriterTrait(from); t != model.NoTrait {
		v = v.Plus(heap.Marks{heap.Tag(t)})
	}
	if types.IsInterface(from) && !model.IsSet(from) {
		return v
	}
	return v.WithType(from)
}

func (f *frame) assert(v *heap.Value, t types.Type) *heap.Value {
	if t == nil || types.IsInterface(t) {
		return v
	}
	if dynamic := v.DynamicType(); dynamic != nil && syntax.IsScalar(dynamic) != syntax.IsScalar(t) {
		return f.Zero(t)
	}
	return narrowedTo(v, t).WithType(nil)
}

// narrowedTo returns v as a value of type t. It may have come out of an
// interface, and a string or a number has neither an order nor a zone.
func narrowedTo(v *heap.Value, t types.Type) *heap.Value {
	if !v.Marks.Any(heap.IsShuffled) || !syntax.Is[*types.Basic](t) {
		return v
	}
	return v.WithMarks(v.Marks.Only(func(m *heap.Mark) bool { return !heap.IsShuffled(m) }))
}

// evalList evaluates the right side of an assignment to n places.
func (f *frame) evalList(list []ast.Expr, n int, typeOf func(int) types.Type) []*heap.Value {
	values := make([]*heap.Value, n)
	if len(list) == n {
		for i, e := range list {
			values[i] = f.evalAs(e, typeOf(i))
		}
		return values
	}
	for i := range values {
		values[i] = heap.Stable
	}
	switch e := ast.Unparen(list[0]).(type) {
	case *ast.CallExpr:
		results, _ := f.call(e)
		if tuple, ok := f.Info.TypeOf(e).(*types.Tuple); ok {
			for i, v := range results[:min(n, len(results))] {
				values[i] = f.box(v, tuple.At(i).Type(), typeOf(i))
			}
		}
	default: // v, ok
		values[0] = f.Eval(e)
		values[1] = heap.Scalar(values[0].Content().OfRound())
	}
	return values
}

func (f *frame) object(obj types.Object) *heap.Value {
	switch obj := obj.(type) {
	case *types.Var:
		if obj.Kind() == types.PackageVar {
			return f.globalValue(obj)
		}
		return f.Mem.Get(f.Variable(obj))
	case *types.Func:
		return f.closure(&heap.Closure{Fn: obj})
	case *types.Const:
		if obj.Val().Kind() == constant.String {
			f.noteText(constant.StringVal(obj.Val()))
		}
	}
	return heap.Stable
}

func (f *frame) selector(e *ast.SelectorExpr) *heap.Value {
	sel := f.Info.Selections[e]
	if sel == nil {
		return f.object(f.Info.Uses[e.Sel])
	}
	switch sel.Kind() {
	case types.MethodVal:
		recv := f.receiver(e, sel)
		return f.closure(&heap.Closure{Fn: sel.Obj().(*types.Func), Recv: &recv})
	case types.MethodExpr:
		if len(sel.Index()) > 1 {
			return heap.Stable
		}
		return f.closure(&heap.Closure{Fn: sel.Obj().(*types.Func)})
	}
	v, t := f.follow(f.Eval(e.X), sel.Recv(), sel.Index())
	if syntax.IsError(t) {
		return heap.Stable
	}
	return v
}

// follow selects a path of fields, through any pointers on the way.
func (f *frame) follow(v *heap.Value, t types.Type, path []int) (*heap.Value, types.Type) {
	for _, i := range path {
		if p, ok := syntax.Core(t).(*types.Pointer); ok {
			v, t = f.Deref(v), p.Elem()
		}
		s, ok := syntax.Core(t).(*types.Struct)
		if !ok {
			return heap.Stable, nil
		}
		v, t = v.Part(heap.FieldStep(s.Field(i).Name())), s.Field(i).Type()
	}
	return v, t
}

// receiver returns the operand that a method gets for x in x.m.
func (f *frame) receiver(e *ast.SelectorExpr, sel *types.Selection) heap.Operand {
	path := sel.Index()[:len(sel.Index())-1]
	_, wantsPointer := types.Unalias(sel.Obj().(*types.Func).Signature().Recv().Type()).(*types.Pointer)
	t := sel.Recv()
	for _, i := range path {
		if p, ok := syntax.Core(t).(*types.Pointer); ok {
			t = p.Elem()
		}
		if s, ok := syntax.Core(t).(*types.Struct); ok {
			t = s.Field(i).Type()
		}
	}
	pointer, isPointer := t.Underlying().(*types.Pointer)
	if wantsPointer && !isPointer {
		return heap.Operand{V: f.Address(f.locateField(e.X, sel.Recv(), path)), E: e.X, Typ: types.NewPointer(t)}
	}
	v, _ := f.follow(f.Eval(e.X), sel.Recv(), path)
	if isPointer && !wantsPointer {
		return heap.Operand{V: f.Deref(v), E: e.X, Typ: pointer.Elem()}
	}
	return heap.Operand{V: v, E: e.X, Typ: t}
}

func (f *frame) unary(e *ast.UnaryExpr) *heap.Value {
	switch e.Op {
	case token.AND:
		if lit, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
			return f.Alloc(f.composite(lit))
		}
		address := f.Address(f.Locate(e.X))
		if field, ok := e.X.(*ast.SelectorExpr); ok && len(address.Marks) > 0 {
			return address.WithMarks(address.Marks.Inherited(heap.FieldStep(field.Sel.Name)))
		}
		return address
	case token.ARROW:
		return f.receive(f.Eval(e.X), e)
	}
	return heap.Scalar(f.Eval(e.X).Content())
}

func (f *frame) binary(e *ast.BinaryExpr) *heap.Value {
	if e.Op.Precedence() <= token.EQL.Precedence() {
		x, y := f.operand(e.X), f.operand(e.Y)
		if e.Op == token.EQL || e.Op == token.NEQ {
			f.CompareText(x, y, e)
		}
		return heap.Scalar(x.V.Content().Union(y.V.Content()).OfRound().Then(keypath.Truth))
	}
	x, y := f.Eval(e.X), f.Eval(e.Y)
	if x == heap.Stable && y == heap.Stable {
		return heap.Stable
	}
	return heap.Scalar(f.arithmetic(e.Op, x, y, f.Info.TypeOf(e)))
}

// arithmetic returns the marks of x op y, whose type is t.
func (f *frame) arithmetic(op token.Token, x, y *heap.Value, t types.Type) heap.Marks {
	ms := x.Content().Union(y.Content())
	switch {
	case len(ms) == 0:
		return nil
	case model.HasInfo(t, types.IsString):
		return ms.Then(keypath.Call("+")).Through(heap.OpJoin)
	case model.HasInfo(t, types.IsFloat|types.IsComplex):
		return ms.Then(keypath.Call("+")).Through(heap.OpFloat)
	}
	switch op {
	case token.SUB:
		ms = x.Content().Union(y.Content().Through(heap.OpMul)) // total = n - total changes its sign in each round
		fallthrough
	case token.ADD:
		return ms.Then(keypath.Call("+")).Through(heap.OpAdd)
	case token.MUL:
		return ms.Then(keypath.Call("*")).Through(heap.OpMul)
	case token.XOR:
		return ms.Then(keypath.Call("^")).Through(heap.OpXor)
	case token.OR:
		return ms.Then(keypath.Call("|")).Through(heap.OpOr)
	case token.SHL:
		return ms.Then(keypath.Call("<<")).Through(heap.OpShift)
	case token.QUO:
		if len(y.Content()) == 0 { // not in a*b/gcd(a, b)
			ms = ms.Through(heap.OpShift)
		}
	}
	return ms.Then(keypath.Fold(op.String())) // a modulus or a mask keeps a sum commutative
}

func (f *frame) composite(e *ast.CompositeLit) *heap.Value {
	t := f.Info.TypeOf(e)
	if p, ok := syntax.Core(t).(*types.Pointer); ok { // an element that leaves out &T
		return f.Alloc(f.literal(e, p.Elem()))
	}
	return f.literal(e, t)
}

func (f *frame) literal(e *ast.CompositeLit, t types.Type) *heap.Value {
	if s, ok := syntax.Core(t).(*types.Struct); ok {
		return f.structLiteral(e, t, s)
	}
	content, keys, elems := heap.Stable, heap.Stable, heap.Stable
	keyType, elemType := heap.TypeAt(t, heap.StepKey), heap.TypeAt(t, heap.StepElem)
	for _, elt := range e.Elts {
		step := heap.StepElem
		if pair, ok := elt.(*ast.KeyValueExpr); ok {
			if elt = pair.Value; keyType != nil {
				keys, step = heap.Join(keys, f.evalAs(pair.Key, keyType)), f.keyStep(pair.Key)
			}
		}
		switch v := f.evalAs(elt, elemType); {
		case v.IsEmpty(), v.IsBlank() && syntax.NameIn(elt) == nil: // a variable may be filled in later
		case step != heap.StepElem && len(content.Fields) < heap.MaxFields:
			content = content.WithField(step, v)
		default:
			elems = heap.Join(elems, v)
		}
	}
	if syntax.IsScalar(t) {
		return heap.Scalar(elems.Content().Then(keypath.Call("")))
	}
	content = heap.Join(f.Container(keys, elems), content)
	if syntax.Is[*types.Array](t) {
		return content
	}
	return f.Alloc(content)
}

func (f *frame) structLiteral(e *ast.CompositeLit, t types.Type, s *types.Struct) *heap.Value {
	v := f.Blank()
	for i, elt := range e.Elts {
		var member *types.Var
		if pair, ok := elt.(*ast.KeyValueExpr); ok {
			if name, ok := pair.Key.(*ast.Ident); ok {
				member, _ = f.Info.Uses[name].(*types.Var)
			}
			elt = pair.Value
		} else if i < s.NumFields() {
			member = s.Field(i)
		}
		if member == nil {
			continue
		}
		fv := f.evalAs(elt, member.Type())
		if member.Pkg() != f.Pkg {
			fv = f.optionField(t, member.Name(), elt, fv)
		}
		if !fv.IsEmpty() {
			_, path, _ := types.LookupFieldOrMethod(s, false, member.Pkg(), member.Name())
			v = f.withPath(v, s, path, fv)
		}
	}
	return v
}

// withPath sets a field of a struct. From Go 1.27 on, a literal may name a promoted one.
func (f *frame) withPath(v *heap.Value, t types.Type, path []int, fv *heap.Value) *heap.Value {
	s, ok := syntax.Core(t).(*types.Struct)
	if !ok || len(path) == 0 {
		return v
	}
	member := s.Field(path[0])
	if len(path) > 1 {
		fv = f.withPath(v.Raw(heap.FieldStep(member.Name())), member.Type(), path[1:], fv)
	}
	return v.WithField(heap.FieldStep(member.Name()), fv)
}

// maxConstantKey bounds the length of a map's key that is kept apart, as it goes into facts.
const maxConstantKey = 96

// keyStep returns the step that a map index takes: one of its own for a
// constant string, so that m["a"] and m["b"] stay apart.
func (f *frame) keyStep(index ast.Expr) heap.Step {
	if c := f.Info.Types[index].Value; c != nil && c.Kind() == constant.String && len(constant.StringVal(c)) < maxConstantKey {
		return heap.ConstantStep(constant.StringVal(c))
	}
	return heap.StepElem
}

func (f *frame) index(e *ast.IndexExpr) *heap.Value {
	t := f.Info.TypeOf(e.X)
	x := f.Eval(e.X)
	switch {
	case syntax.Is[*types.Signature](t):
		return x // an instance of a generic function
	case syntax.IsScalar(t):
		return heap.Scalar(x.Content().Then(keypath.Fold("byte")).Union(f.Eval(e.Index).Content().OfRound().Indexing(keypath.Lookup(comparator.NameOf(e.X)))))
	case syntax.Is[*types.Array](t):
		return f.Element(x, nil, f.Eval(e.Index), e)
	case !syntax.Is[*types.Map](t):
		return f.Element(f.Deref(x), x, f.Eval(e.Index), e)
	}
	key := f.mapKey(e, t)
	f.NoteRead(x)
	return f.Deref(x).Part(f.keyStep(e.Index)).Plus(f.Selecting(key, e))
}

func (f *frame) mapKey(e *ast.IndexExpr, mapType types.Type) *heap.Value {
	key := f.operand(e.Index)
	f.KeyText(key, e)
	return f.box(key.V, key.Typ, heap.TypeAt(mapType, heap.StepKey))
}

// noteText tracks whether generated Go code is inside an import block.
func (f *frame) noteText(text string) {
	if i := strings.LastIndex(text, "import ("); i >= 0 {
		f.InImports, text = true, text[i:]
	}
	if f.InImports && strings.Contains(text, ")") {
		f.InImports = false
	}
}
