package flow

import (
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/syntax"
)

// exportFacts hands the summaries of exported functions to the packages that import this one.
func (e *engine) exportFacts() {
	var owners []types.Object
	facts := map[types.Object]program.Summaries{}
	exported := map[*types.Func]bool{}
	add := func(owner types.Object, fn *types.Func, s summary.Summary) {
		if facts[owner] == nil {
			owners = append(owners, owner)
		}
		facts[owner] = facts[owner].With(fn.Name(), e.Format.Encode(&s))
	}
	export := func(fn *types.Func, s summary.Summary) {
		t := e.Target(fn)
		owner, ok := program.Holder(fn)
		if s.Role = t.Role; !ok || s.IsEmpty() || t.Row != nil && len(s.Role) == 0 {
			return
		}
		exported[fn] = true
		add(owner, fn, s)
	}
	for _, fn := range e.Order {
		if fn.Obj != nil && fn.Obj.Exported() && !fn.Test && e.IsImportable() {
			s := fn.Summary.WithoutGlobals()
			s.Keys, s.MakesError = e.comparatorKeys(fn), e.MakesError(e.Target(fn.Obj))
			export(fn.Obj, s)
		}
	}
	for _, fn := range e.Bodiless {
		export(fn, summary.Summary{Bodiless: e.Format.Tracing})
	}
	for _, d := range e.Directives.Roles {
		if !exported[d.Func] && d.Func.Pkg() == e.Pkg { // it has no body, or is in a test file
			export(d.Func, summary.Summary{})
		}
	}
	for method := range e.interfaceMethods {
		if sole := e.SoleImplementation(e.Target(method)); sole != nil && !exported[method] && sole.Row == nil {
			export(method, sole.Local.Summary.WithoutGlobals())
		}
	}
	for owner, method := range e.borrowedMethods {
		if role := e.Target(method.Origin()).Role; len(role) > 0 {
			add(owner, method, summary.Summary{Role: role})
		}
	}
	if len(e.ForeignRoles.Claims) > 0 {
		e.Pass.ExportPackageFact(&e.ForeignRoles)
	}
	for _, owner := range owners {
		if owner == nil {
			e.Pass.ExportPackageFact(program.NewSummariesFact(facts[owner]))
		} else {
			e.Pass.ExportObjectFact(owner, program.NewSummariesFact(facts[owner]))
		}
	}
}

// interfaceMethods yields the exported methods of the interfaces that the rest of a user's module can call.
func (e *engine) interfaceMethods(yield func(*types.Func) bool) {
	if !e.IsUsers() || !e.IsImportable() {
		return
	}
	for _, name := range e.Pkg.Scope().Names() {
		owner, ok := e.Pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || owner.IsAlias() || !types.IsInterface(owner.Type()) {
			continue
		}
		for method := range owner.Type().Underlying().(*types.Interface).ExplicitMethods() {
			if first, _ := program.Holder(method); first == owner && method.Exported() && !yield(method) {
				return
			}
		}
	}
}

// borrowedMethods yields the methods that an interface type of this package has
// from the one that defines it. Importers see those as the new type's own.
//
//	type Cache Store
func (e *engine) borrowedMethods(yield func(types.Object, *types.Func) bool) {
	for _, name := range e.Pkg.Scope().Names() {
		owner, ok := e.Pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || owner.IsAlias() || !types.IsInterface(owner.Type()) {
			continue
		}
		for method := range owner.Type().Underlying().(*types.Interface).ExplicitMethods() {
			if first, _ := program.Holder(method.Origin()); first != owner && !yield(owner, method) {
				return
			}
		}
	}
}

// comparatorKeys returns what a function compares, if it is a comparator that can be read.
func (e *engine) comparatorKeys(fn *program.Function) []comparator.Key {
	sig := fn.Obj.Signature()
	n := len(syntax.OperandTypes(sig))
	if !comparator.IsComparator(sig) {
		return nil
	}
	reader, syntax := comparator.Reader{Info: e.Info, Source: e.DeclaredSource}, comparator.FuncOf(fn.Node)
	var ordering comparator.Ordering
	switch {
	case n == 3 && fn.Obj.Name() == "Less":
		ordering = reader.Indexes(syntax, nil)
	case n == 2:
		ordering = reader.Elements(syntax)
	}
	return ordering.Exported()
}
