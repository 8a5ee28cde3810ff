package proof

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file says which functions are marked.

// A marksFact says what a package and all that it imports have marked. Each package hands on all that it gets.
type marksFact struct {
	Any   bool     // there is some mark
	Names []string // "path.Type.Method" for the methods of interfaces, and the functions of other modules; sorted
}

func (*marksFact) AFact() {}

func (f *marksFact) String() string { return fmt.Sprintf("%d marks", len(f.Names)) }

func fullName(fn *types.Func) string { return fn.Pkg().Path() + "." + model.Name(fn) }

func (p *prover) readMarks() {
	m := &p.marks
	m.Any = len(p.directives.Deterministic) > 0 || p.directives.IsDeterministic || len(Settings.Takes) > 0 && p.isUsers
	for _, imported := range p.pass.Pkg.Imports() {
		var fact marksFact
		if p.pass.ImportPackageFact(imported, &fact) {
			m.Any, m.Names = true, append(m.Names, fact.Names...)
		}
	}
	for _, fn := range p.directives.Deterministic {
		if isAbstract(fn) || fn.Pkg() != p.pass.Pkg {
			m.Names = append(m.Names, fullName(fn))
		}
	}
	slices.Sort(m.Names)
	m.Names = slices.Compact(m.Names)
	if p.isUsers && len(m.Names) > 0 {
		p.findImplementations()
	}
}

func (p *prover) isMarkedByName(fn *types.Func) bool {
	if len(p.marks.Names) == 0 || fn.Pkg() == nil {
		return false
	}
	_, ok := slices.BinarySearch(p.marks.Names, fullName(fn.Origin()))
	return ok
}

// isMarkedMethod reports whether the implementations of an interface's method must be deterministic.
func (p *prover) isMarkedMethod(method *types.Func) bool {
	return p.isMarkedByName(method) || p.takes(method.Signature())
}

// isMarked reports whether a unit must be deterministic. A dependency's marks are for its authors; its callers get its hazards.
func (p *prover) isMarked(u *unit) bool {
	fn, ok := u.obj.(*types.Func)
	if !ok || !p.marks.Any || !p.isUsers {
		return false
	}
	return slices.Contains(p.directives.Deterministic, fn) ||
		p.isChecked(u) && (p.directives.IsDeterministic || p.implements[fn] || p.takes(fn.Signature()))
}

// isChecked reports whether the marks that are not on one function hold for a unit.
func (p *prover) isChecked(u *unit) bool {
	return (!u.isTest || Settings.Tests) && !p.isGenerated(u.node)
}

// findImplementations marks the methods of this package that implement a marked one (C4).
func (p *prover) findImplementations() {
	p.implements = map[*types.Func]bool{}
	seen := map[*types.Package]bool{}
	var visit func(pkg *types.Package)
	visit = func(pkg *types.Package) {
		if seen[pkg] {
			return
		}
		seen[pkg] = true
		for _, name := range p.marks.Names {
			rest, ok := strings.CutPrefix(name, pkg.Path()+".")
			owner, method, _ := strings.Cut(rest, ".")
			if t, isType := pkg.Scope().Lookup(owner).(*types.TypeName); ok && isType && types.IsInterface(t.Type()) {
				p.markImplementations(t.Type(), method)
			}
		}
		for _, imported := range pkg.Imports() {
			visit(imported)
		}
	}
	visit(p.pass.Pkg)
}

func (p *prover) markImplementations(t types.Type, method string) {
	iface := t.Underlying().(*types.Interface)
	if !slices.Contains(p.markedInterfaces, iface) {
		p.markedInterfaces = append(p.markedInterfaces, iface)
	}
	for _, u := range p.order {
		sig := u.signature()
		if sig == nil || sig.Recv() == nil || u.obj.Name() != method || model.Named(sig.Recv().Type()) == nil {
			continue
		}
		// What is generic is compared by the names of its methods.
		recv := types.NewPointer(model.Named(sig.Recv().Type()))
		isGeneric := sig.RecvTypeParams().Len() > 0 || model.Named(t) != nil && model.Named(t).TypeParams().Len() > 0
		if !isGeneric && types.Implements(recv, iface) || isGeneric && !slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool {
			found, _, _ := types.LookupFieldOrMethod(recv, true, m.Pkg(), m.Name())
			return found == nil
		}) {
			p.implements[u.obj.(*types.Func)] = true
		}
	}
}

// TypeNames is a list like "go.temporal.io/sdk/workflow.Context,sdk.Context". It implements flag.Value.
type TypeNames []string

func (n *TypeNames) String() string { return strings.Join(*n, ",") }

// Set replaces the list.
func (n *TypeNames) Set(list string) error {
	var names TypeNames
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if pkg, typeName := splitName(name); pkg == "" || !token.IsIdentifier(typeName) {
			return fmt.Errorf("%q is no type's name; write a package and a name, as in workflow.Context or go.temporal.io/sdk/workflow.Context", name)
		}
		names = append(names, name)
	}
	*n = names
	return nil
}

func splitName(name string) (pkg, typeName string) {
	i := strings.LastIndexByte(name, '.')
	return strings.TrimPrefix(name[:max(i, 0)], "*"), name[i+1:]
}

// takes reports whether a function has a parameter of one of the types in Settings.Takes, or a pointer to one.
func (p *prover) takes(sig *types.Signature) bool { return p.takenName(sig) != "" }

func (p *prover) takenName(sig *types.Signature) string {
	if len(Settings.Takes) == 0 {
		return ""
	}
	if p.takenTypes == nil {
		p.findTakenTypes()
	}
	for param := range sig.Params().Variables() {
		if named := model.Named(param.Type()); named != nil && p.takenTypes[named.Obj()] != "" {
			return p.takenTypes[named.Obj()]
		}
	}
	return ""
}

// findTakenTypes looks the names up. A package may be given by its path, by the end of that, or by the name that a file imports it as.
func (p *prover) findTakenTypes() {
	p.takenTypes = map[*types.TypeName]string{}
	try := func(pkg *types.Package, localName string) {
		for _, name := range Settings.Takes {
			path, typeName := splitName(name)
			if t, ok := pkg.Scope().Lookup(typeName).(*types.TypeName); ok && (path == localName || strings.HasSuffix("/"+pkg.Path(), "/"+path)) && model.Named(t.Type()) != nil {
				p.takenTypes[model.Named(t.Type()).Obj()] = name
			}
		}
	}
	seen := map[*types.Package]bool{}
	for queue := []*types.Package{p.pass.Pkg}; len(queue) > 0; queue = queue[1:] {
		if pkg := queue[0]; !seen[pkg] {
			seen[pkg], queue = true, append(queue, pkg.Imports()...)
			try(pkg, pkg.Name())
		}
	}
	for _, file := range p.pass.Files {
		for _, spec := range file.Imports {
			if name := p.info.PkgNameOf(spec); name != nil {
				try(name.Imported(), name.Name())
			}
		}
	}
}

// codeOperands returns the parameters that are functions or interfaces.
func codeOperands(sig *types.Signature) (operands model.Operands) {
	for i, v := range operandsOf(sig) {
		if t := parameterType(sig, v); i < maxOperands && v != sig.Recv() && (syntax.Is[*types.Signature](t) || types.IsInterface(t)) {
			operands |= model.Only(i)
		}
	}
	return operands
}

// parameterType returns the type of one argument for a parameter.
func parameterType(sig *types.Signature, v *types.Var) types.Type {
	if list, ok := v.Type().(*types.Slice); ok && sig.Variadic() && v == sig.Params().At(sig.Params().Len()-1) {
		return list.Elem()
	}
	return v.Type()
}

// ignoreAt returns the directive that vouches for a node, or nil.
func (p *prover) ignoreAt(n ast.Node) *directive.Ignore { return p.directives.VoucherAt(n.Pos()) }
