package program

import (
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// HoldsStream reports whether a part of a reader may hold what it gives. The
// others, such as the header of a gzip.Reader, are about the stream.
func (p *Package) HoldsStream(t types.Type) bool {
	return t != nil && (model.IsText(t) || p.IsReader(t) || syntax.Is[*types.Slice](t) && p.IsReader(heap.TypeAt(t, heap.StepElem)))
}

type typeQuery struct {
	t      types.Type
	format model.Format
	maps   model.Trait
	nested bool
}

type typeFacts struct {
	WritesMap     bool
	PrintsAddress bool
	AddressPath   string
}

func (p *Package) TypeFacts(t types.Type, r heap.Reading, nested bool) typeFacts {
	query := typeQuery{t, r.Format, r.Maps, nested}
	facts, ok := p.typeCache[query]
	if !ok {
		facts.WritesMap = r.Maps != model.NoTrait && r.Format.WritesMap(t, r.Maps) || model.IsSet(t)
		facts.AddressPath, facts.PrintsAddress = r.Format.PrintedAddress(t, nested)
		p.typeCache[query] = facts
	}
	return facts
}

func (p *Package) OwnMethod(format model.Format, t types.Type) *types.Func {
	if format == model.Raw {
		return nil
	}
	query := typeQuery{t: t, format: format}
	fn, ok := p.methodCache[query]
	if !ok {
		fn = format.OwnMethod(t)
		p.methodCache[query] = fn
	}
	return fn
}

func (p *Package) WriterTrait(t types.Type) model.Trait {
	named := model.Named(t)
	if named == nil {
		return model.NoTrait
	}
	trait, ok := p.writerCache[named]
	if !ok {
		trait = model.WriterTrait(named)
		p.writerCache[named] = trait
	}
	return trait
}

// Schema returns the Terraform attributes that the package declares.
func (p *Package) Schema() model.Schema {
	if p.schema == nil {
		p.schema = model.ReadSchema(p.Pass.Files, p.Info)
	}
	return p.schema
}

func (p *Package) IsReader(t types.Type) bool {
	named := model.Named(t)
	if named == nil {
		return false
	}
	query := typeQuery{t: named, format: model.Raw}
	fn, ok := p.methodCache[query]
	if !ok {
		fn = model.Method(named, "Read")
		p.methodCache[query] = fn
	}
	return fn != nil
}
