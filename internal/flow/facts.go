package flow

import (
	"encoding/binary"
	"fmt"
	"go/types"
	"slices"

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

// holder returns the type whose fact holds a method's summary, or nil for a
// function. It reports whether other packages can find that fact.
func holder(fn *types.Func) (*types.TypeName, bool) {
	recv := fn.Signature().Recv()
	if recv == nil {
		return nil, fn.Pkg() != nil
	}
	named := model.Named(recv.Type())
	if named == nil || named.Obj().Pkg() != fn.Pkg() || fn.Pkg() == nil || named.Obj().Parent() != fn.Pkg().Scope() {
		return nil, false
	}
	return named.Obj(), true
}

// importSummary returns the summary of a function of another package, or nil.
func (e *engine) importSummary(fn *types.Func) *summary {
	var fact summariesFact
	if owner, ok := holder(fn); owner != nil {
		e.pass.ImportObjectFact(owner, &fact)
	} else if ok {
		e.pass.ImportPackageFact(fn.Pkg(), &fact)
	}
	if data := fact.find(fn.Name()); data != nil {
		return decodeSummary(data, e.module)
	}
	return nil
}

// exportFacts hands the summaries of exported functions to the packages that import this one.
func (e *engine) exportFacts() {
	var owners []*types.TypeName
	facts := map[*types.TypeName]*summariesFact{}
	export := func(fn *types.Func, s summary) {
		t := e.target(fn)
		owner, ok := holder(fn)
		if s.role = t.role; !ok || s.isEmpty() || t.row != nil && s.role == 0 {
			return
		}
		if facts[owner] == nil {
			facts[owner], owners = new(summariesFact), append(owners, owner)
		}
		facts[owner].add(fn.Name(), encodeSummary(&s, e.pass.Fset, e.module))
	}
	for _, fn := range e.order {
		if fn.obj != nil && fn.obj.Exported() && !fn.test && e.isImportable() {
			s := fn.summary.withoutGlobals()
			s.keys = e.comparatorKeys(fn)
			export(fn.obj, s)
		}
	}
	for _, d := range e.directives.Roles {
		if e.functions[d.Func] == nil {
			export(d.Func, summary{})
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

// comparatorKeys returns what a function compares, if it is a comparator that can be read.
func (e *engine) comparatorKeys(fn *function) []comparator.Key {
	sig := fn.obj.Signature()
	operands := operandTypes(sig)
	n := len(operands)
	if n < 2 || n > 3 || sig.Results().Len() != 1 || !types.Identical(operands[n-1], operands[n-2]) ||
		!model.HasInfo(sig.Results().At(0).Type(), types.IsBoolean|types.IsInteger) {
		return nil
	}
	reader, syntax := e.newFrame(fn).comparators(), comparator.FuncOf(fn.node)
	var ordering comparator.Ordering
	switch {
	case n == 3 && fn.obj.Name() == "Less":
		ordering = reader.Indexes(syntax, nil)
	case n == 2:
		ordering = reader.Elements(syntax)
	}
	if ordering.Opaque || ordering.Delegate != nil || ordering.Compares("") {
		return nil
	}
	return ordering.Keys
}
