package program

import (
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/model"
)

// Holder returns the object whose fact holds a method's summary, or nil for a
// function. That is the receiver's type or, if other packages cannot name that,
// the method itself. It reports whether there can be such a fact.
func Holder(fn *types.Func) (types.Object, bool) {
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

// ImportedFacts holds the facts of a package's dependencies. Findings are worked
// out after the pass has ended, when it may no longer be asked for a fact.
type ImportedFacts struct {
	methods   map[types.Object]*SummariesFact // by their holder
	functions map[*types.Package]*SummariesFact
	roles     []*RolesFact
}

// ImportFacts asks a pass that is running for all its facts.
func ImportFacts(pass *analysis.Pass) ImportedFacts {
	facts := ImportedFacts{methods: map[types.Object]*SummariesFact{}, functions: map[*types.Package]*SummariesFact{}}
	for _, f := range pass.AllObjectFacts() {
		facts.methods[f.Object], _ = f.Fact.(*SummariesFact)
	}
	for _, f := range pass.AllPackageFacts() {
		switch fact := f.Fact.(type) {
		case *SummariesFact:
			facts.functions[f.Package] = fact
		case *RolesFact:
			facts.roles = append(facts.roles, fact)
		}
	}
	return facts
}

// find returns the encoded summary of a function of another package, or nil.
func (facts ImportedFacts) find(fn *types.Func) []byte {
	fact := facts.functions[fn.Pkg()]
	if owner, _ := Holder(fn); owner != nil {
		fact = facts.methods[owner]
	}
	if fact == nil {
		return nil
	}
	return fact.Summaries().Find(fn.Name())
}
