package program

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A Wiring is what a package stores in a field that has an interface or a function type.
type Wiring struct {
	Types []types.Type
	Funcs []*types.Func
	Lits  []*ast.FuncLit
}

// maxWired bounds the targets of one call through a field.
const maxWired = 3

// IsMany reports whether so much is stored in the field that a call of it tells nothing.
func (w *Wiring) IsMany() bool { return w.size() > maxWired }

func (w *Wiring) size() int { return len(w.Types) + len(w.Funcs) + len(w.Lits) }

// Wire notes that a field is set to x, if that is a function or has a concrete type.
// Interfaces of other modules, such as io.Writer, have too many uses to be followed.
func (p *Package) Wire(field types.Object, x ast.Expr) {
	v, ok := field.(*types.Var)
	if !ok || !v.IsField() {
		return
	}
	w := *cmp.Or(p.Wired[v.Origin()], new(Wiring))
	switch v.Type().Underlying().(type) {
	case *types.Signature:
		if lit, ok := x.(*ast.FuncLit); ok {
			w.Lits = append(w.Lits, lit)
			break
		}
		fn, ok := p.Info.Uses[syntax.NameIn(x)].(*types.Func)
		if !ok || slices.Contains(w.Funcs, fn) || fn.Signature().Params().Len() != p.Info.TypeOf(x).Underlying().(*types.Signature).Params().Len() { // T.method
			return
		}
		w.Funcs = append(w.Funcs, fn)
	case *types.Interface:
		t, named := p.Info.TypeOf(x), model.Named(v.Type())
		if named == nil || named.Obj().Pkg() != p.Pkg && !p.IsInModule(named.Obj().Pkg()) || model.Named(t) == nil || types.IsInterface(t) ||
			slices.ContainsFunc(w.Types, func(old types.Type) bool { return types.Identical(old, t) }) {
			return
		}
		w.Types = append(w.Types, t)
	default:
		return
	}
	if w.size() <= maxWired+1 {
		first := w
		p.Wired[v.Origin()] = &first
	}
}
