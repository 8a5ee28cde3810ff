package program

import (
	"go/types"

	"github.com/detvet/detvet/internal/model"
)

// SoleImplementation returns the method that a call through an interface reaches, if the interface
// is of this module and its package has just one type that implements it. If not, it returns nil.
// For an interface of another package, that has only the summary, from a fact.
func (p *Package) SoleImplementation(t *Target) *Target {
	if t.Fn.Pkg() != p.Pkg {
		if t.Imported != nil && len(t.Imported.Role) == 0 && p.IsInModule(t.Fn.Pkg()) {
			return &Target{Fn: t.Fn, Name: t.Name, Imported: t.Imported}
		}
		return nil
	}
	named := model.Named(t.Fn.Signature().Recv().Type())
	if named == nil || !p.IsUsers() {
		return nil
	}
	sole, ok := p.implementations[named]
	if !ok {
		sole = p.soleType(named)
		p.implementations[named] = sole
	}
	if sole == nil {
		return nil
	}
	// A method that is promoted from a field would need another receiver.
	if method, path, _ := types.LookupFieldOrMethod(sole, true, p.Pkg, t.Fn.Name()); len(path) == 1 && p.Functions[method.(*types.Func)] != nil {
		return p.Target(method.(*types.Func))
	}
	return nil
}

// soleType returns the one type outside tests and generated files that implements an interface, or nil.
func (p *Package) soleType(named *types.Named) (sole *types.Named) {
	iface, ok := named.Underlying().(*types.Interface)
	if !ok || iface.NumMethods() == 0 || named.TypeParams() != nil {
		return nil
	}
	if p.methods == nil {
		p.methods = map[string][]*Function{}
		for _, fn := range p.Order {
			if fn.Obj != nil && fn.Obj.Signature().Recv() != nil && !fn.Test {
				p.methods[fn.Obj.Name()] = append(p.methods[fn.Obj.Name()], fn)
			}
		}
	}
	for method := range iface.Methods() {
		if len(p.methods[method.Name()]) > maxCandidates {
			return nil
		}
		for _, fn := range p.methods[method.Name()] {
			t := model.Named(fn.Obj.Signature().Recv().Type())
			if t == nil || t == sole || t.TypeParams() != nil || !types.Implements(types.NewPointer(t), iface) {
				continue
			}
			if sole != nil || fn.Generated {
				return nil
			}
			sole = t
		}
	}
	return sole
}

// maxCandidates bounds the methods of one name whose types are tried.
const maxCandidates = 16
