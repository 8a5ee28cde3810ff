package proof

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file checks the code that is handed to what is marked, also by code that is not (C3, C4).

// An obligation is a value whose code must be deterministic.
type obligation struct {
	value operand
	as    types.Type // a function type, or an interface with the methods that count
	uses  []use      // what else is done with it
	at    ast.Node   // if the value has no expression
	role  string     // why, in words that follow its name
}

// demand records the operands that a marked function is given. One of the unit's own parameters is left to its callers.
func (s *scan) demand(c site, callee *summary) {
	for position := range c.count() {
		if !callee.Demands.Has(position) || !s.isUsers {
			continue
		}
		for _, o := range c.given(position) {
			if own := s.handed(o.e); own >= 0 && codeOperands(s.unit.signature()).Has(own) {
				s.next.Demands |= model.Only(own)
				continue
			}
			uses := slices.DeleteFunc(slices.Clone(callee.Uses), func(u use) bool { return u.Operand != position })
			isCalled := slices.ContainsFunc(uses, func(u use) bool { return u.Kind == calls })
			if o.e != nil || isCalled && s.charged == nil { // or else the function becomes a value, and may be given anything
				s.found.obligations = append(s.found.obligations, obligation{value: o, as: c.declared(position), uses: uses, at: c.at, role: "is handed to " + s.nameOf(c.fn) + ", so it"})
			}
		}
	}
	for i := 0; callee.ChecksTypes && s.isUsers && i < c.typeArgs.Len(); i++ {
		if t := c.typeArgs.At(i); !syntax.IsTypeParam(t) {
			constraint := typeParamsOf(c.fn).At(i).Constraint().Underlying().(*types.Interface)
			methods := types.NewInterfaceType(slices.Collect(constraint.Methods()), nil).Complete()
			s.found.obligations = append(s.found.obligations, obligation{value: operand{t: t}, as: methods, at: c.at, role: "is handed to " + s.nameOf(c.fn) + ", so it"})
		}
	}
}

// obligeImplementation records that an operand is converted to an interface which has marked methods, or from which an assertion can lead to one.
func (s *scan) obligeImplementation(o operand, iface types.Type, at ast.Node) {
	methods := slices.Collect(iface.Underlying().(*types.Interface).Methods())
	for _, marked := range s.markedInterfaces {
		if !types.IsInterface(o.t) && !types.Identical(marked, iface.Underlying()) && types.Implements(o.t, marked) {
			methods = slices.AppendSeq(methods, marked.Methods())
		}
	}
	for _, method := range methods {
		if own := s.methodOf(o.t, method.Name()); s.isMarkedMethod(method) && (own == nil || !s.isCovered(own)) {
			only := types.NewInterfaceType([]*types.Func{method}, nil).Complete()
			s.found.obligations = append(s.found.obligations, obligation{value: o, as: only, at: at, role: "implements " + s.nameOf(method) + ", so it"})
		}
	}
}

// discharge scans the code of an obligation as a unit of its own, and returns that as a root.
func (p *prover) discharge(host *unit, ob obligation) root {
	o := ob.value
	u := &unit{node: o.or(ob.at), decl: host.decl, file: host.file, isTest: host.isTest, runs: 1}
	r := root{unit: u, name: o.name(), role: ob.role}
	s := p.newScan(u)
	isValue := syntax.Is[*types.Signature](o.t) || types.IsInterface(o.t)
	if isValue && o.e != nil { // a variable stands for what it is declared with
		if value := s.Resolve(o.e); value != ast.Unparen(o.e) && !syntax.Is[*types.Tuple](s.info.TypeOf(value)) {
			o = s.operandOf(value)
			u.node, isValue = value, syntax.Is[*types.Signature](o.t) || types.IsInterface(o.t)
		}
	}
	if _, ok := u.node.(*ast.FuncLit); ok {
		r.name = "a function literal in " + host.name() + ","
		if ob.role == "" {
			r.name = "a function literal in " + host.name()
		} else {
			r.role = "which " + ob.role[:len(ob.role)-len(" so it")]
		}
	}
	r.inputs = []types.Type{o.t}
	if isValue && o.e != nil {
		s.walk(o.e)
		r.inputs = s.freeVariables(o.e)
	}
	switch as := syntax.Core(ob.as).(type) {
	case *types.Signature:
		s.use(o, use{}, u.node)
		r.inputs = slices.AppendSeq(r.inputs, parameterTypes(as))
	case *types.Interface:
		for method := range as.Methods() {
			s.use(o, use{Method: method.Name()}, u.node)
			r.inputs = slices.AppendSeq(r.inputs, parameterTypes(method.Signature()))
		}
		if !types.IsInterface(o.t) && !isMessage(as) {
			s.chargeMethods(o, as, u.node)
		}
	}
	for _, how := range ob.uses {
		if how.Kind != calls || how.isUnordered() {
			s.use(o, how, u.node)
		}
	}
	s.checkRecovery()
	u.findings = s.found
	p.refresh()
	return r
}

func parameterTypes(sig *types.Signature) func(func(types.Type) bool) {
	return func(yield func(types.Type) bool) {
		for param := range sig.Params().Variables() {
			if !yield(param.Type()) {
				return
			}
		}
	}
}

// freeVariables returns the types of the local variables that an expression gets from around it.
func (s *scan) freeVariables(e ast.Expr) (free []types.Type) {
	for n := range ast.Preorder(e) {
		if name, ok := n.(*ast.Ident); ok {
			if v, ok := s.info.Uses[name].(*types.Var); ok && !v.IsField() && !code.IsGlobal(v) && !code.IsIn(v, e) {
				free = append(free, v.Type())
			}
		}
	}
	return free
}
