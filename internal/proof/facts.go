package proof

import (
	"encoding/json"
	"go/types"

	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A summariesFact carries the summaries of a package's functions and variables, or of a type's
// methods. One that it leaves out is empty: it has no hazards and no effects.
type summariesFact struct{ program.SummariesFact }

func holder(obj types.Object) types.Object {
	if fn, ok := obj.(*types.Func); ok {
		owner, _ := program.Holder(fn)
		return owner
	}
	return nil
}

func (p *prover) exportFacts() {
	p.propagate()
	var owners []types.Object
	facts := map[types.Object]program.Summaries{}
	for _, u := range p.order {
		if u.runs == 0 || !p.isExported(u) {
			continue
		}
		s := u.summary
		if s.reach = u.reached; p.isUsers || u.sorts {
			s.Blind, s.Sorts = p.listOperands(u)
		}
		data, err := json.Marshal(s)
		if err != nil {
			panic(err)
		} else if string(data) == "{}" {
			continue
		}
		owner := holder(u.obj)
		if owner != nil && facts[owner] == nil {
			owners = append(owners, owner)
		}
		facts[owner] = facts[owner].With(u.obj.Name(), data)
	}
	p.pass.ExportPackageFact(&summariesFact{*program.NewSummariesFact(facts[nil])})
	for _, owner := range owners {
		p.pass.ExportObjectFact(owner, &summariesFact{*program.NewSummariesFact(facts[owner])})
	}
	if p.marks.Any {
		p.pass.ExportPackageFact(&p.marks)
	}
}

// outerSummary returns the summary of a library's function, or of a function or a variable of another package.
// It returns nil for one whose code is here, and for a method of an interface that has no conduct.
func (p *prover) outerSummary(obj types.Object) *summary {
	s, ok := p.summaries[obj]
	if !ok {
		s = p.findSummary(obj)
		p.summaries[obj] = s
	}
	return s
}

func (p *prover) findSummary(obj types.Object) *summary {
	fn, isFunc := obj.(*types.Func)
	switch c := p.conduct(obj); {
	case c != nil && isFunc:
		return librarySummary(fn, c)
	case c != nil:
		return &summary{conduct: c}
	case obj.Pkg() == p.pass.Pkg || isFunc && isAbstract(fn):
		return nil
	}
	var fact summariesFact
	path, owner := obj.Pkg().Path(), holder(obj)
	isKnown := !model.IsStandard(path) || p.isInModule(path)
	if owner != nil {
		p.pass.ImportObjectFact(owner, &fact)
	} else {
		isKnown = p.pass.ImportPackageFact(obj.Pkg(), &fact)
	}
	s := new(summary)
	if data := fact.Summaries().Find(obj.Name()); data != nil {
		isKnown = json.Unmarshal(data, s) == nil
	}
	if !isKnown && isFunc { // H1
		return librarySummary(fn, &model.Conduct{Does: model.Acts, Depends: model.ByUnknownCode})
	}
	return s
}

// nameOf returns the name by which a message calls a function or a variable.
func (p *prover) nameOf(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok {
		return syntax.DisplayName(fn)
	}
	return obj.Pkg().Name() + "." + obj.Name()
}
