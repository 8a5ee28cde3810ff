package program

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/stdlib"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A Target is what the engine knows about a function that is called.
type Target struct {
	Fn       *types.Func
	Name     string
	Row      *model.Row
	HashRow  *model.Row // the row if the receiver turns out to be a hash
	Role     directive.Role
	Abstract bool // an interface's method
	Readable bool // its code is the user's own, so its name says nothing
	Local    *Function
	Imported *summary.Summary
}

func (p *Package) Target(fn *types.Func) *Target {
	t := p.targets[fn]
	if t != nil {
		return t
	}
	t = &Target{Fn: fn, Name: syntax.DisplayName(fn), Row: model.Func(fn), Local: p.Functions[fn]}
	p.targets[fn] = t
	if recv := fn.Signature().Recv(); recv != nil {
		t.Abstract, t.HashRow = types.IsInterface(recv.Type()), model.HashMethod(fn.Name())
	}
	if t.Readable = t.Local != nil || !t.Abstract && fn.Pkg() != p.Pkg && p.IsInModule(fn.Pkg()); t.Row == nil && !t.Readable {
		t.Row = model.ByName(fn)
	}
	if fn.Pkg() == p.Pkg {
		t.Name = model.Name(fn)
	} else if data := p.encodedSummary(fn); data != nil {
		t.Imported = p.Format.Decode(data)
		t.Role = t.Imported.Role
	}
	t.Role = p.ForeignRoles.addTo(t.Role, fn)
	return t
}

// encodedSummary returns the summary of a function of another package, or nil. A host may have
// no facts about the standard library, as Bazel's nogo has none. The stored summaries then stand in.
func (p *Package) encodedSummary(fn *types.Func) []byte {
	if data := p.facts.find(fn); data != nil {
		return data
	}
	// They are made from the standard library, so they have no part in its own analysis. And they are not traced.
	if fn.Pkg() == nil || !p.isStandard(fn.Pkg()) || p.isStandard(p.Pkg) || p.Format.Tracing {
		return nil
	}
	return stdlib.Summary(fn.Pkg().Path(), model.Name(fn))
}

// isStandard reports whether a package is of the standard library, and not of a module that is named like a part of it.
func (p *Package) isStandard(pkg *types.Package) bool {
	return model.IsStandard(pkg.Path()) && !p.IsInModule(pkg)
}

// SummaryOf returns what a call does, or nil for an interface's method.
func (p *Package) SummaryOf(t *Target, reader *Function) *summary.Summary {
	switch fn := t.Local; {
	case t.Abstract:
		return nil
	case t.Imported != nil:
		return t.Imported
	case fn == nil:
		return EmptySummary
	default:
		p.Analyze(fn)
		if n := len(fn.Readers); n == 0 || fn.Readers[n-1] != reader {
			fn.Readers = append(fn.Readers, reader)
		}
		if head := fn.Awaited(); head != nil && reader.Runs == 1 && (reader.CycleHead == nil || head.Level < reader.CycleHead.Level) {
			reader.CycleHead = head
		}
		fn.Early = fn.Early || fn.Running || fn.Runs == 0
		return fn.Summary
	}
}

func (t *Target) IsSort() bool {
	return t.Row != nil && (t.Row.Op == model.Sort || t.Row.Op == model.Sorted || t.Row.Op == model.SortByLess)
}

// DeclaredSource returns the code of a function, or of the literal that a package-level variable is declared with, or nil.
func (p *Package) DeclaredSource(obj types.Object) *comparator.Func {
	switch obj := obj.(type) {
	case *types.Func:
		if fn := p.Functions[obj.Origin()]; fn != nil {
			return comparator.FuncOf(fn.Node)
		}
	case *types.Var:
		if init := p.Initializers[obj]; init != nil {
			if spec := init.Node.(*ast.ValueSpec); len(spec.Values) == 1 {
				return comparator.FuncOf(spec.Values[0])
			}
		}
	}
	return nil
}
