package flow

import (
	"encoding/binary"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/model"
)

// A summariesFact carries summaries to the packages that import this one. There
// is one for the functions of a package, and one for the methods of each type.
// A fact for each function would cost the driver several times as much. Facts
// about a type travel on with it, to packages that import it indirectly.
type summariesFact struct{ data []byte }

func (*summariesFact) AFact() {}

func (f *summariesFact) String() string { return fmt.Sprintf("summaries of %d bytes", len(f.data)) }

func (f *summariesFact) GobEncode() ([]byte, error) { return f.data, nil }

func (f *summariesFact) GobDecode(data []byte) error {
	f.data = slices.Clone(data)
	return nil
}

func (f *summariesFact) add(name string, summary []byte) {
	for _, part := range [][]byte{[]byte(name), summary} {
		f.data = append(binary.AppendUvarint(f.data, uint64(len(part))), part...)
	}
}

// find returns the encoded summary of a function, or nil.
func (f *summariesFact) find(name string) []byte {
	data := f.data
	next := func() (part []byte) {
		n, size := binary.Uvarint(data)
		part, data = data[size:][:n], data[size:][n:]
		return part
	}
	for len(data) > 0 {
		if key, summary := next(), next(); string(key) == name {
			return summary
		}
	}
	return nil
}

// holder returns the object whose fact holds a method's summary, or nil for a
// function. That is the receiver's type or, if other packages cannot name that,
// the method itself. It reports whether there can be such a fact.
func holder(fn *types.Func) (types.Object, bool) {
	recv := fn.Signature().Recv()
	if recv == nil || fn.Pkg() == nil {
		return nil, fn.Pkg() != nil
	}
	named := model.Named(recv.Type())
	if named == nil || named.Obj().Pkg() == nil || named.Obj().Parent() != named.Obj().Pkg().Scope() {
		return fn, true
	}
	return named.Obj(), true
}

// importedFacts holds the facts of a package's dependencies. Findings are worked
// out after the pass has ended, when it may no longer be asked for a fact.
type importedFacts struct {
	methods   map[types.Object]*summariesFact // by their holder
	functions map[*types.Package]*summariesFact
}

func importFacts(pass *analysis.Pass) importedFacts {
	facts := importedFacts{map[types.Object]*summariesFact{}, map[*types.Package]*summariesFact{}}
	for _, f := range pass.AllObjectFacts() {
		facts.methods[f.Object], _ = f.Fact.(*summariesFact)
	}
	for _, f := range pass.AllPackageFacts() {
		facts.functions[f.Package], _ = f.Fact.(*summariesFact)
	}
	return facts
}

// find returns the encoded summary of a function of another package, or nil.
func (facts importedFacts) find(fn *types.Func) []byte {
	fact := facts.functions[fn.Pkg()]
	if owner, _ := holder(fn); owner != nil {
		fact = facts.methods[owner]
	}
	if fact == nil {
		return nil
	}
	return fact.find(fn.Name())
}

// exportFacts hands the summaries of exported functions to the packages that import this one.
func (e *engine) exportFacts() {
	var owners []types.Object
	facts := map[types.Object]*summariesFact{}
	exported := map[*types.Func]bool{}
	add := func(owner types.Object, fn *types.Func, s summary) {
		if facts[owner] == nil {
			facts[owner], owners = new(summariesFact), append(owners, owner)
		}
		facts[owner].add(fn.Name(), e.format.encode(&s))
	}
	export := func(fn *types.Func, s summary) {
		t := e.target(fn)
		owner, ok := holder(fn)
		if s.role = t.role; !ok || s.isEmpty() || t.row != nil && len(s.role) == 0 {
			return
		}
		exported[fn] = true
		add(owner, fn, s)
	}
	for _, fn := range e.order {
		if fn.obj != nil && fn.obj.Exported() && !fn.test && e.isImportable() {
			s := fn.summary.withoutGlobals()
			s.keys, s.makesError = e.comparatorKeys(fn), e.makesError(e.target(fn.obj))
			export(fn.obj, s)
		}
	}
	for _, fn := range e.bodiless {
		export(fn, summary{bodiless: e.format.Tracing})
	}
	for _, d := range e.directives.Roles {
		if !exported[d.Func] { // it has no body, or is in a test file
			export(d.Func, summary{})
		}
	}
	for owner, method := range e.borrowedMethods {
		if role := e.target(method.Origin()).role; len(role) > 0 {
			add(owner, method, summary{role: role})
		}
	}
	for _, owner := range owners {
		if owner == nil {
			e.pass.ExportPackageFact(facts[owner])
		} else {
			e.pass.ExportObjectFact(owner, facts[owner])
		}
	}
}

// borrowedMethods yields the methods that an interface type of this package has
// from the one that defines it. Importers see those as the new type's own.
//
//	type Cache Store
func (e *engine) borrowedMethods(yield func(types.Object, *types.Func) bool) {
	for _, name := range e.pkg.Scope().Names() {
		owner, ok := e.pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || owner.IsAlias() || !types.IsInterface(owner.Type()) {
			continue
		}
		for method := range owner.Type().Underlying().(*types.Interface).ExplicitMethods() {
			if first, _ := holder(method.Origin()); first != owner && !yield(owner, method) {
				return
			}
		}
	}
}

// comparatorKeys returns what a function compares, if it is a comparator that can be read.
func (e *engine) comparatorKeys(fn *function) []comparator.Key {
	sig := fn.obj.Signature()
	operands := operandTypes(sig)
	n := len(operands)
	if n < 2 || n > 3 || sig.Results().Len() != 1 || !types.Identical(operands[n-1], operands[n-2]) ||
		!model.HasInfo(sig.Results().At(0).Type(), types.IsBoolean|types.IsInteger) {
		return nil
	}
	reader, syntax := comparator.Reader{Info: e.info, Source: e.declaredSource}, comparator.FuncOf(fn.node)
	var ordering comparator.Ordering
	switch {
	case n == 3 && fn.obj.Name() == "Less":
		ordering = reader.Indexes(syntax, nil)
	case n == 2:
		ordering = reader.Elements(syntax)
	}
	if ordering.Opaque || ordering.Delegate != nil || ordering.Compares(nil) {
		return nil
	}
	return ordering.Keys
}
