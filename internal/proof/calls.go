package proof

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// An operand is a receiver or an argument.
type operand struct {
	e         ast.Expr // nil if it is not known
	t         types.Type
	addressed bool // the callee gets &e
	isSpread  bool // e is a list of such operands
}

func (s *scan) operandOf(e ast.Expr) operand { return operand{e: e, t: s.info.TypeOf(e)} }

// A site is a call, or a place where a function becomes a value. There its arguments are not known.
type site struct {
	at       ast.Node
	fn       *types.Func // nil for a call of a function value
	sig      *types.Signature
	typeArgs *types.TypeList
	operands []operand
	isCall   bool
}

// calleeOf returns the function that an expression names, with its receiver, and what else the expression evaluates.
func (s *scan) calleeOf(fun ast.Expr) (c site, rest ast.Expr) {
	name := syntax.NameIn(fun)
	fn, ok := s.info.Uses[name].(*types.Func)
	if !ok {
		return c, fun
	}
	c.fn, c.sig = fn.Origin(), fn.Signature()
	if c.fn.Signature().TypeParams() != nil {
		instance := s.info.Instances[name]
		if c.typeArgs = instance.TypeArgs; instance.Type != nil {
			c.sig = instance.Type.(*types.Signature)
		}
	}
	if recv := fn.Signature().Recv(); recv != nil {
		if named := model.Named(recv.Type()); named != nil {
			c.typeArgs = named.TypeArgs()
		}
		if x, ok := ast.Unparen(fun).(*ast.SelectorExpr); ok && s.info.Selections[x] != nil && s.info.Selections[x].Kind() == types.MethodVal {
			c.operands, rest = []operand{receiver(s.operandOf(x.X), fn, s.info.Selections[x].Index())}, x.X
		}
	}
	return c, rest
}

// receiver returns what a method gets when it is called on x.
func receiver(x operand, fn *types.Func, index []int) operand {
	t, isPointer := fn.Signature().Recv().Type(), x.addressed || syntax.Is[*types.Pointer](x.t)
	switch {
	case len(index) == 1 && types.IsInterface(x.t):
		return x
	case code.EmbedsPointer(x.t, index), !code.HasPointerReceiver(fn) && (isPointer || len(index) > 1):
		return operand{t: t}
	}
	return operand{e: x.e, t: t, addressed: x.addressed || code.HasPointerReceiver(fn) && !isPointer}
}

// siteOf returns a call's function and operands. For a conversion or a built-in function, it has no signature.
func (s *scan) siteOf(call *ast.CallExpr) (c site, rest ast.Expr) {
	c, rest = s.calleeOf(call.Fun)
	c.at, c.isCall = call, true
	if c.fn == nil {
		if tv := s.info.Types[call.Fun]; !tv.IsType() && !tv.IsBuiltin() {
			c.sig, _ = syntax.Core(tv.Type).(*types.Signature)
		}
	}
	for _, arg := range call.Args {
		o := s.operandOf(arg)
		if tuple, ok := o.t.(*types.Tuple); ok {
			for v := range tuple.Variables() {
				c.operands = append(c.operands, operand{t: v.Type()})
			}
		} else {
			c.operands = append(c.operands, o)
		}
	}
	if call.Ellipsis.IsValid() {
		last := &c.operands[len(c.operands)-1]
		last.t, last.isSpread = code.Elem(last.t), true
	}
	return c, rest
}

// count returns the number of operands that the function declares.
func (c site) count() int {
	if c.fn != nil && c.fn.Signature().Recv() != nil {
		return c.sig.Params().Len() + 1
	}
	return c.sig.Params().Len()
}

// position returns the declared operand that operand i is, or is one of.
func (c site) position(i int) int { return min(i, c.count()-1) }

// declared returns the type that the function declares for operand i.
func (c site) declared(i int) types.Type {
	params := c.sig.Params()
	switch i -= c.count() - params.Len(); {
	case i < 0:
		return c.fn.Signature().Recv().Type()
	case c.sig.Variadic() && i >= params.Len()-1:
		return code.Elem(params.At(params.Len() - 1).Type())
	case i < params.Len():
		return params.At(i).Type()
	}
	return nil
}

// given returns the operands that stand for a declared one.
func (c site) given(position int) []operand {
	switch {
	case position >= len(c.operands) && !c.isCall:
		return []operand{{t: c.declared(position)}}
	case position >= len(c.operands):
		return nil
	case c.sig.Variadic() && position == c.count()-1:
		return c.operands[position:]
	}
	return c.operands[position : position+1]
}

// positionOf returns the declared operand that an expression is given for, or -1.
func (c site) positionOf(e ast.Expr) int {
	i := slices.IndexFunc(c.operands, func(o operand) bool { return o.e != nil && ast.Unparen(o.e) == ast.Unparen(e) })
	if i < 0 || c.sig == nil {
		return -1
	}
	return c.position(i)
}

// summaryOf returns what a function does, or nil for a method of an interface that has no conduct.
func (s *scan) summaryOf(fn *types.Func) *summary {
	if fn == nil {
		return nil
	}
	if sum := s.outerSummary(fn); sum != nil || s.units[fn] == nil {
		return sum
	}
	return s.summaryFor(s.unit, s.units[fn])
}

func (s *scan) callExpr(call *ast.CallExpr) {
	c, rest := s.siteOf(call)
	sum := s.summaryOf(c.fn)
	switch {
	case c.sig == nil:
		s.builtinOrConversion(call, c.operands)
	case c.fn == nil:
		s.use(s.operandOf(call.Fun), use{}, call)
		fallthrough
	default:
		s.call(c)
	}
	if rest != nil {
		s.walk(rest)
	}
	for _, arg := range call.Args {
		if sum == nil || sum.conduct == nil || !sum.conduct.Remote || !syntax.Is[*types.Signature](s.info.TypeOf(arg)) {
			s.walk(arg)
		}
	}
}

func (s *scan) builtinOrConversion(call *ast.CallExpr, operands []operand) {
	if len(operands) == 0 {
		s.next.Recovers = s.next.Recovers || s.Builtin(call) == "recover"
		return
	}
	switch to := s.info.TypeOf(call); s.Builtin(call) {
	case "":
		s.convert(operands[0], to)
		if isBasic(to, types.Uintptr) && isBasic(operands[0].t, types.UnsafePointer) && !s.isPointerArithmetic(call) && !s.isOnlyLogged(call) {
			s.hazard(model.ByAddress, call, brief(call)+" gives an address")
		}
	case "append":
		for _, o := range operands[1:] {
			s.convert(o, code.Elem(to))
		}
	case "print", "println":
		s.found.logs = true
	case "panic":
		s.convert(operands[0], types.Universe.Lookup("any").Type())
	}
}

func isBasic(t types.Type, kind types.BasicKind) bool {
	basic, ok := syntax.Core(t).(*types.Basic)
	return ok && basic.Kind() == kind
}

// isPointerArithmetic matches the inner conversion of unsafe.Pointer(uintptr(p) + n).
func (s *scan) isPointerArithmetic(e ast.Expr) bool {
	for outer := range s.Around(e) {
		switch outer.(type) {
		case *ast.BinaryExpr, *ast.ParenExpr:
		default:
			return s.Converted(outer) != nil && isBasic(s.info.TypeOf(outer.(ast.Expr)), types.UnsafePointer)
		}
	}
	return false
}

// call charges a function, and what it does with its operands, to the unit.
func (s *scan) call(c site) {
	sum := s.summaryOf(c.fn)
	isLog := sum != nil && s.writesToStderr(c)
	s.found.logs = s.found.logs || isLog || sum != nil && sum.Logged != 0
	for i, o := range c.operands {
		isRead := sum != nil && sum.conduct != nil && slices.ContainsFunc(sum.Uses, func(u use) bool { return u.Operand == c.position(i) && u.Kind != calls })
		if !isLog && !isRead && (sum == nil || !sum.Logged.Has(c.position(i))) {
			s.convertAt(o, c.declared(i), c.at)
		}
	}
	if c.fn == nil {
		return
	}
	s.chargeTypeArguments(c)
	if isAbstract(c.fn) {
		s.use(c.given(0)[0], use{Method: c.fn.Name()}, c.at)
	}
	switch {
	case sum == nil || isLog:
		return
	case sum == s.outerSummary(c.fn):
		s.inherit(c.fn, sum, c.at)
	default:
		s.edge(s.units[c.fn], c.at)
	}
	s.next.ReadsGlobals = s.next.ReadsGlobals || sum.ReadsGlobals
	s.inheritPanics(c, sum)
	for i := 0; sum.Asserts && i < c.typeArgs.Len(); i++ {
		s.asserted(nil, c.typeArgs.At(i), c.at)
	}
	for _, u := range sum.Uses {
		s.useOperands(c, u)
	}
	if sum.Demands != 0 || sum.ChecksTypes {
		s.demand(c, sum)
	}
	if sum.conduct != nil {
		s.library(c, sum.conduct)
	} else if result := sum.Shuffled; result != nil {
		s.follows(result.Source.behind(s.nameOf(c.fn), c.at), func() *obstacle { return s.followResult(c, result) })
	}
}

// handed returns the position of the unit's own operand that e is, or -1.
func (s *scan) handed(e ast.Expr) int {
	name, ok := ast.Unparen(e).(*ast.Ident)
	sig := s.unit.signature()
	if !ok || sig == nil {
		return -1
	}
	v, _ := s.info.Uses[name].(*types.Var)
	if i := slices.Index(operandsOf(sig), v); v != nil && i >= 0 && i < maxOperands && len(s.Values(v)) == 0 {
		return i
	}
	return -1
}

// maxOperands is the number of operands that a set of them can tell apart.
const maxOperands = 31

func operandsOf(sig *types.Signature) []*types.Var {
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		return slices.Insert(params, 0, sig.Recv())
	}
	return params
}

// use calls, prints or decodes into an operand. If only the unit's caller knows what that is, it is left to the caller.
func (s *scan) use(o operand, u use, at ast.Node) {
	isFunc := u.Kind == calls && u.Method == ""
	if o.t == nil || isBasic(o.t, types.UntypedNil) {
		return
	}
	if isFunc || types.IsInterface(o.t) {
		if u.Operand = s.handed(o.e); u.Operand >= 0 {
			if !slices.Contains(s.next.Uses, u) {
				s.next.Uses = append(s.next.Uses, u)
			}
			return
		}
	}
	switch {
	case u.Kind != calls:
		s.reflect(o, u, at)
	case u.isUnordered() && !s.hasNoEffects(o, u):
		loop, text := u.Unordered, u.Unordered.Text+" may matter: it is the order of the calls of "+o.name()+", which may have effects"
		s.add(&Hazard{Influence: loop.Influence, Text: text, Place: loop.Place, Node: o.or(at)})
	case isFunc && !s.isCode(o.e):
		s.through(funcTarget(o.t), o.name(), o.t, at)
	case !isFunc && types.IsInterface(o.t):
		if method := s.methodOf(o.t, u.Method); method != nil && !s.isCovered(method) {
			s.through(methodTarget(method), o.method(u.Method), nil, at)
		}
	}
}

func (o operand) name() string {
	if o.e == nil {
		return "a value of type " + types.TypeString(o.t, (*types.Package).Name)
	} else if _, ok := o.e.(*ast.FuncLit); ok {
		return "the function literal"
	}
	return brief(o.e)
}

func (o operand) method(name string) string {
	if o.e == nil {
		return name + " on " + o.name()
	}
	return o.name() + "." + name
}

// or returns the operand's expression, or else another node.
func (o operand) or(n ast.Node) ast.Node {
	if o.e == nil {
		return n
	}
	return o.e
}

// isCode reports whether e is a function literal, names a function, or is a variable that only ever holds literals or its initializer.
func (s *scan) isCode(e ast.Expr) bool {
	_, isNamed := s.info.Uses[syntax.NameIn(e)].(*types.Func)
	return isNamed || len(s.literalsOf(e)) > 0 || code.IsGlobal(s.Var(e)) && s.isClosed(s.Var(e))
}

// literalsOf returns the literals that e may be, or nil if it may be anything else.
func (s *scan) literalsOf(e ast.Expr) (literals []*ast.FuncLit) {
	values := []ast.Expr{e}
	if v := s.Var(e); v != nil && v.Kind() == types.LocalVar && code.IsIn(v, s.unit.node) {
		values = s.Values(v)
	}
	for _, value := range values {
		lit, ok := ast.Unparen(value).(*ast.FuncLit)
		if !ok {
			return nil
		}
		literals = append(literals, lit)
	}
	return literals
}

// methodOf returns a type's method, or nil.
func (s *scan) methodOf(t types.Type, name string) *types.Func {
	if iface, ok := t.Underlying().(*types.Interface); ok {
		for method := range iface.Methods() {
			if method.Name() == name {
				return method
			}
		}
	}
	return nil
}

// methodSite returns the call of a method on an operand, with arguments that are not known.
func methodSite(o operand, pkg *types.Package, name string, at ast.Node) (site, bool) {
	if named := model.Named(o.t); pkg == nil && named != nil {
		pkg = named.Obj().Pkg()
	}
	obj, index, _ := types.LookupFieldOrMethod(o.t, true, pkg, name)
	fn, ok := obj.(*types.Func)
	if !ok {
		return site{}, false
	}
	c := site{at: at, fn: fn.Origin(), sig: fn.Signature(), operands: []operand{receiver(o, fn, index)}}
	if named := model.Named(fn.Signature().Recv().Type()); named != nil {
		c.typeArgs = named.TypeArgs()
	}
	return c, true
}
