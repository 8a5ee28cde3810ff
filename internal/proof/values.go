package proof

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file holds the rules for code in values: who is charged with it (C1), and when a call of it is covered (C2).

func (s *scan) compositeLit(lit *ast.CompositeLit) {
	t := syntax.Core(s.info.TypeOf(lit))
	if pointer, ok := t.(*types.Pointer); ok {
		t = syntax.Core(pointer.Elem())
	}
	record, isStruct := t.(*types.Struct)
	for i, value := range lit.Elts {
		to := code.Elem(t)
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			if value = pair.Value; isStruct {
				to = s.info.TypeOf(pair.Key)
			} else if table, ok := t.(*types.Map); ok {
				s.convertAll([]ast.Expr{pair.Key}, 1, func(int) types.Type { return table.Key() })
				s.walk(pair.Key)
			}
		} else if isStruct && i < record.NumFields() {
			to = record.Field(i).Type()
		}
		if to != nil && types.IsInterface(to) {
			s.convert(s.operandOf(value), to)
		}
		s.walk(value)
	}
}

// convertAll deals with the assignment of some values, or of one call's results, to count places.
func (s *scan) convertAll(values []ast.Expr, count int, to func(int) types.Type) {
	for i := 0; len(values) > 0 && i < count; i++ {
		if t := to(i); t == nil || !types.IsInterface(t) {
			continue
		} else if len(values) == count {
			s.convert(s.operandOf(values[i]), t)
		} else if tuple, ok := s.info.TypeOf(values[0]).(*types.Tuple); ok {
			s.convertAt(operand{t: tuple.At(i).Type()}, t, values[0])
		}
	}
}

// convertKeys deals with the keys in m[key] = value.
func (s *scan) convertKeys(places []ast.Expr) {
	for _, place := range places {
		if index, ok := place.(*ast.IndexExpr); ok {
			if table, ok := syntax.Core(s.info.TypeOf(index.X)).(*types.Map); ok {
				s.convertAll([]ast.Expr{index.Index}, 1, func(int) types.Type { return table.Key() })
			}
		}
	}
}

func (s *scan) convert(o operand, to types.Type) { s.convertAt(o, to, o.e) }

// convertAt charges the methods that can be called once an operand is in an interface.
func (s *scan) convertAt(o operand, to types.Type, at ast.Node) {
	if to == nil || o.t == nil || o.t == to || !types.IsInterface(to) || syntax.IsTypeParam(to) {
		return
	}
	if _, ok := o.t.(*types.Basic); ok || isMessage(to) {
		return
	}
	at = o.or(at)
	if s.isUsers && s.marks.Any {
		s.obligeImplementation(o, to, at)
	}
	if !types.IsInterface(o.t) {
		s.chargeMethods(o, to, at)
		s.chargeOptional(o.t, at)
		return
	}
	for method := range to.Underlying().(*types.Interface).Methods() { // a call of it would no longer be seen as the library's
		if own := s.methodOf(o.t, method.Name()); own != nil && own != method && isInfluenced(own) && !isInfluenced(method) {
			s.inherit(own, s.outerSummary(own.Origin()), at)
		}
	}
}

func isInfluenced(method *types.Func) bool {
	c := model.ConductOf(method)
	return c != nil && c.Depends != model.NoInfluence
}

// optionalMethods are those that the standard library looks for in a value, whatever interface it is in. Encoders look for more.
var optionalMethods = strings.Fields("Error Is As Unwrap Format Scan WriteTo ReadFrom WriteString ReadFile ReadDir Stat Glob Sum Sum32 Sum64")

// chargeOptional charges the methods of a type that a library may find by itself.
func (s *scan) chargeOptional(t types.Type, at ast.Node) {
	s.chargeAll(s.optionalSites(t), at)
	s.chargeAll(s.readingOf(t, marshalers).methods, at)
	if syntax.Is[*types.Pointer](t) {
		s.chargeAll(s.readingOf(t, use{Kind: decodes}).methods, at)
	}
}

func (p *prover) optionalSites(t types.Type) []site {
	named := model.Named(t)
	if named == nil {
		return nil
	}
	sites, ok := p.optional[named]
	if !ok {
		for _, name := range optionalMethods {
			c, ok := methodSite(operand{t: t}, nil, name, nil)
			if ok && !isAbstract(c.fn) && (!model.IsDescribed(c.fn.Pkg()) || name == "Sum64") && (name != "Format" || c.sig.Params().Len() == 2) {
				sites = append(sites, c)
			}
		}
		p.optional[named] = sites
	}
	return sites
}

// chargeMethods charges the methods by which an operand implements an interface.
func (s *scan) chargeMethods(o operand, iface types.Type, at ast.Node) {
	methods := slices.Collect(iface.Underlying().(*types.Interface).Methods())
	for _, method := range methods {
		if isInfluenced(method) {
			continue // a call of it is a hazard anyway
		}
		if c, ok := methodSite(operand{t: o.t}, method.Pkg(), method.Name(), at); ok {
			s.charge(c)
		}
	}
}

// maxDepth bounds the functions that one rule looks into.
const maxDepth = 4

// maxCharges bounds the methods that are charged for the sake of one, as a generic type may nest without end.
const maxCharges = 256

// A charged is a method of one instance of a type.
type charged struct {
	fn       *types.Func
	typeArgs *types.TypeList
}

func (s *scan) charge(c site) {
	if s.charged == nil {
		s.charged = map[charged]bool{}
		defer func() { s.charged = nil }()
	}
	switch key := (charged{c.fn, c.typeArgs}); {
	case s.charged[key]:
	case len(s.charged) == maxCharges:
		s.hazard(model.ByUnknownCode, c.at, "the type arguments of "+s.nameOf(c.fn)+" are nested too deeply")
	default:
		s.charged[key] = true
		s.call(c)
	}
}

func (s *scan) chargeAll(methods []site, at ast.Node) {
	for _, c := range methods {
		c.at = at
		s.charge(c)
	}
}

// chargeTypeArguments charges the methods that a generic function can call through its constraints.
func (s *scan) chargeTypeArguments(c site) {
	params := typeParamsOf(c.fn)
	for i := range min(params.Len(), c.typeArgs.Len()) {
		o, constraint := operand{t: c.typeArgs.At(i)}, params.At(i).Constraint()
		if iface, ok := constraint.Underlying().(*types.Interface); !ok || isMessage(constraint) {
			continue
		} else if iface.NumMethods() > 0 {
			s.convertAt(o, constraint, c.at)
		} else if s.outerSummary(c.fn) == nil || s.outerSummary(c.fn).conduct == nil {
			if s.isUsers && !syntax.IsTypeParam(o.t) {
				s.obligeImplementation(o, constraint, c.at)
			}
			s.chargeOptional(o.t, c.at)
			s.chargeAll(s.readingOf(o.t, use{Kind: decodes}).methods, c.at)
			if code.IsAlways(o.t, types.IsOrdered) { // the function may print it as if it had no methods
				s.chargeAll(s.readingOf(o.t, use{Kind: encodes, Format: model.Fmt}).methods, c.at)
			}
		}
	}
}

func typeParamsOf(fn *types.Func) *types.TypeParamList {
	return cmp.Or(fn.Signature().TypeParams(), fn.Signature().RecvTypeParams())
}

// A target is the kind of code that a call through a value can reach: a method's name, or a function's type.
type target string

const (
	anyTarget target = "*"
	anyFunc   target = "func" // one whose type depends on type parameters
)

func methodTarget(method *types.Func) target { return target("." + method.Name()) }

func funcTarget(t types.Type) target {
	sig, ok := syntax.Core(t).(*types.Signature)
	if !ok {
		return anyFunc
	}
	var text strings.Builder
	text.WriteString("func")
	for _, tuple := range []*types.Tuple{sig.Params(), sig.Results()} {
		text.WriteByte('(')
		for v := range tuple.Variables() {
			// One type has many spellings, so only a name or a kind is kept.
			switch t := types.Unalias(v.Type()); {
			case syntax.IsTypeParam(t):
				return anyFunc
			case model.Named(t) != nil:
				text.WriteString(model.Named(t).Obj().Name())
			case syntax.Is[*types.Basic](t):
				text.WriteString(types.Typ[t.(*types.Basic).Kind()].Name())
			case syntax.IsTypeParam(code.Elem(t)):
				return anyFunc
			}
			text.WriteByte(',')
		}
	}
	return target(text.String())
}

// meets reports whether two targets may be the same code.
func (t target) meets(other target) bool {
	isFunc := func(t target) bool { return strings.HasPrefix(string(t), string(anyFunc)) }
	return t == other || t == anyTarget || other == anyTarget || t == anyFunc && isFunc(other) || other == anyFunc && isFunc(t)
}

// through records a call through a value. A function whose type marks it is checked where it is written.
func (s *scan) through(t target, name string, funcType types.Type, at ast.Node) {
	if sig, ok := syntax.Core(funcType).(*types.Signature); ok && s.takes(sig) {
		return
	}
	if named := model.Named(funcType); named != nil && strings.HasPrefix(named.Obj().Name(), "Cancel") && model.IsDescribed(named.Obj().Pkg()) {
		return // it is a library's own code, as a context.CancelFunc is
	}
	if !s.isUsers && slices.ContainsFunc(s.found.hazards, func(h *Hazard) bool { return h.Target == t && h.ignore == nil }) {
		return
	}
	s.add(&Hazard{Influence: model.ByUnknownCode, Text: "the call of " + name + " cannot be resolved", Place: s.place(at), Target: t, Node: at})
}

// isCovered reports whether any call of an interface's method is accounted for, whatever implements it.
func (p *prover) isCovered(method *types.Func) bool {
	return p.outerSummary(method.Origin()) != nil || p.isMarkedMethod(method) || isMessage(method.Signature().Recv().Type())
}

// assertion notes that a value may have more code than it was charged with.
func (s *scan) assertion(x, to ast.Expr) {
	if to == nil || s.info.Types[to].IsNil() {
		return
	}
	s.asserted(s.info.TypeOf(x), s.info.TypeOf(to), to)
}

// asserted notes the code of a type that a value is found to have. The interface that it was in may be nil.
func (s *scan) asserted(from, to types.Type, at ast.Node) {
	if s.ignoreAt(at) != nil {
		return
	}
	s.next.Asserts = s.next.Asserts || syntax.IsTypeParam(to) || syntax.IsTypeParam(code.Elem(to))
	for _, t := range s.targetsIn(to) {
		if name, isMethod := strings.CutPrefix(string(t), "."); !isMethod || from == nil || s.methodOf(from, name) == nil {
			admitOpen(&s.found.opens, &t)
		}
	}
}

func (s *scan) typeSwitch(n *ast.TypeSwitchStmt) {
	var x ast.Expr
	for node := range ast.Preorder(n.Assign) {
		if assertion, ok := node.(*ast.TypeAssertExpr); ok && assertion.Type == nil {
			x = assertion.X
			break
		}
	}
	for _, clause := range n.Body.List {
		for _, to := range clause.(*ast.CaseClause).List {
			s.assertion(x, to)
		}
	}
}

func (s *scan) open(t types.Type) { s.found.opens = append(s.found.opens, s.targetsIn(t)...) }

// maxTypes bounds a walk over the parts of a type. A larger one may hold any code.
const maxTypes = 2000

// targetsIn returns the code that a value of type t may hold, hand out, or pass to a callback.
func (p *prover) targetsIn(t types.Type) []target {
	if _, ok := t.(*types.Basic); ok || t == nil {
		return nil
	}
	targets, ok := p.targets[t]
	if !ok {
		targets = p.targetsInAll(t)
		p.targets[t] = targets
	}
	return targets
}

func (p *prover) targetsInAll(roots ...types.Type) (targets []target) {
	seen, has := map[types.Type]bool{}, map[target]bool{}
	add := func(t target) {
		if !has[t] {
			has[t], targets = true, append(targets, t)
		}
	}
	var visit func(types.Type)
	visit = func(t types.Type) {
		if _, ok := t.(*types.Basic); ok || t == nil || seen[t] || has[anyTarget] {
			return
		}
		if seen[t] = true; len(seen) > maxTypes || !p.isUsers && len(targets) > maxTargets {
			add(anyTarget)
			return
		}
		if param, ok := types.Unalias(t).(*types.TypeParam); ok && !types.IsInterface(syntax.Core(param)) {
			visit(syntax.Core(param))
		}
		switch u := t.Underlying().(type) {
		case *types.Interface:
			for method := range u.Methods() {
				if sum := p.outerSummary(method.Origin()); sum == nil && !isMessage(t) {
					if visitAll(method.Signature(), visit); !p.isMarkedMethod(method) {
						add(methodTarget(method))
					}
				}
			}
		case *types.Signature:
			if visitAll(u, visit); !p.takes(u) {
				add(funcTarget(u))
			}
		case *types.Struct:
			for field := range u.Fields() {
				if field.Exported() || !model.IsDescribed(field.Pkg()) || p.isInModule(field.Pkg().Path()) {
					visit(field.Type())
				}
			}
			if named := model.Named(t); named != nil { // atomic.Pointer[T] hides its T
				for arg := range named.TypeArgs().Types() {
					visit(arg)
				}
			}
		case *types.Map:
			visit(u.Key())
			visit(u.Elem())
		case interface{ Elem() types.Type }:
			visit(u.Elem())
		}
	}
	for _, t := range roots {
		visit(t)
	}
	if has[anyTarget] {
		return []target{anyTarget}
	}
	return targets
}

func visitAll(sig *types.Signature, visit func(types.Type)) {
	for _, tuple := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range tuple.Variables() {
			visit(v.Type())
		}
	}
}
