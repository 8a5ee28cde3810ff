package proof

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file says what printers, encoders and decoders do with a value of a known type.

// A reading is what such a library meets in a type.
type reading struct {
	methods   []site
	hasMap    bool
	byAddress bool         // the keys of such a map are pointers, which fmt sorts by their addresses
	funcs     []types.Type // the fields that a template can call
	isOpen    bool         // it meets an interface, whose content is not known
	openPath  string       // the fields that lead to the first
}

type readingKey struct {
	t   types.Type
	how use
}

// marshalers reads a value as any encoder might.
var marshalers = use{Kind: encodes, Format: model.Exported}

func isPrinted(f model.Format) bool { return f >= model.Fmt && f <= model.Printf }

func (p *prover) readingOf(t types.Type, how use) *reading {
	key := readingKey{t, use{Kind: how.Kind, Format: how.Format}}
	if p.readings[key] != nil {
		return p.readings[key]
	}
	type part struct {
		t          types.Type
		isExported bool
	}
	r, seen := new(reading), map[part]bool{}
	p.readings[key] = r
	var visit func(t types.Type, path string, isExported bool)
	visit = func(t types.Type, path string, isExported bool) {
		if _, ok := t.(*types.Basic); ok || seen[part{t, isExported}] || code.IsAlways(t, types.IsOrdered) && syntax.IsTypeParam(t) {
			return
		}
		seen[part{t, isExported}] = true
		known := len(r.methods)
		if isExported && r.takeMethods(t, how) {
			return
		}
		for _, method := range r.methods[known:] {
			if how.Format == model.Template && method.sig.Results().Len() > 0 { // as in {{.Site.Year}}
				visit(method.sig.Results().At(0).Type(), path+"."+method.fn.Name(), true)
			}
		}
		if types.IsInterface(t) || model.IsNamed(t, "reflect", "Value") || len(seen) > maxTypes {
			if !r.isOpen {
				r.isOpen, r.openPath = true, path
			}
			return
		}
		switch u := t.Underlying().(type) {
		case *types.Struct:
			for i := range u.NumFields() {
				if field := u.Field(i); how.Kind == decodes && model.Exported.Reads(u, i) || how.Kind != decodes && how.Format.Reads(u, i) {
					if isPrinted(how.Format) {
						visit(field.Type(), path+"."+field.Name(), isExported && field.Exported())
					} else {
						visit(field.Type(), "", true)
					}
				}
			}
		case *types.Map:
			r.hasMap, r.byAddress = true, r.byAddress || syntax.Is[*types.Pointer](u.Key())
			visit(u.Key(), path, isExported)
			visit(u.Elem(), path, isExported)
		case *types.Signature:
			r.funcs = append(r.funcs, t)
		case *types.Chan:
		case interface{ Elem() types.Type }:
			visit(u.Elem(), path, isExported)
		}
	}
	visit(t, "", true)
	return r
}

// takeMethods adds the methods of a t that the library may call, and reports whether it then surely reads no further.
func (r *reading) takeMethods(t types.Type, how use) bool {
	add := func(name string) {
		if c, ok := methodSite(operand{t: t}, nil, name, nil); ok {
			r.methods = append(r.methods, c)
		}
	}
	if how.Kind == encodes && how.Format != model.Exported && how.Format != model.Template {
		method := how.Format.OwnMethod(t)
		if method != nil && (isPrinted(how.Format) || !types.IsInterface(t)) {
			add(method.Name())
		}
		return method != nil && !how.Format.NeedsAddress(t, method)
	}
	// The walk comes to embedded fields by itself.
	if named, ok := types.Unalias(t).(*types.Named); ok && !model.IsDescribed(named.Obj().Pkg()) {
		for method := range named.Methods() {
			name := method.Name()
			switch {
			case how.Kind == decodes && strings.HasPrefix(name, "Unmarshal") && name != "Unmarshal",
				how.Format == model.Template && method.Exported() && method.Signature().Results().Len() > 0,
				how.Kind == encodes && slices.Contains([]string{"MarshalJSON", "MarshalJSONTo", "MarshalText", "MarshalYAML", "MarshalXML", "MarshalTOML", "IsZero"}, name):
				add(name)
			}
		}
	}
	return false
}

// reflect prints, encodes or decodes into an operand (H4).
func (s *scan) reflect(o operand, how use, at ast.Node) {
	if how.Format == model.Printf || how.Format == model.FmtOther {
		how.Format = model.Fmt
	}
	if elements := s.boxedIn(o.e); elements != nil {
		for _, element := range elements {
			if how.Kind == encodes && syntax.Is[*types.Pointer](s.info.TypeOf(element)) && isPrinted(how.Format) && how.Format.OwnMethod(s.info.TypeOf(element)) == nil {
				s.address(s.operandOf(element), at, " is printed as an address")
			}
			s.use(s.operandOf(element), how, at)
		}
		return
	}
	r := s.readingOf(o.t, how)
	if len(r.methods) > 0 && !s.isLoggedCall(at) {
		s.chargeAll(r.methods, o.or(at))
	}
	if how.Format == model.Template {
		for _, t := range r.funcs {
			s.through(funcTarget(t), "a function in "+o.name(), t, at)
		}
		if r.isOpen {
			s.hazard(model.ByUnknownCode, o.or(at), "a template may call any method of "+o.name()+r.openPath+", whose type is not known")
		}
	}
	if !isPrinted(how.Format) {
		return
	}
	if path, ok := how.Format.PrintedAddress(o.t, false); ok {
		s.address(o, at, path+" is printed as an address")
	} else if r.isOpen {
		s.address(o, at, r.openPath+" is printed, and its type is not known, so it may hold an address")
	} else if r.byAddress {
		s.address(o, at, " is printed in the order of the addresses that are its keys")
	}
}

// boxedIn returns the values of a literal like map[string]any{"n": n} or []any{n}, whose types are known. For any other expression it returns nil.
func (s *scan) boxedIn(e ast.Expr) (values []ast.Expr) {
	if t := s.info.TypeOf(e); t == nil || model.Named(t) != nil || code.Elem(t) == nil || !types.IsInterface(code.Elem(t)) {
		return nil
	}
	if v := s.Var(e); v != nil && code.IsIn(v, s.Node) && len(s.Mentions(v)) == 1 {
		e = s.Resolve(e)
	}
	lit, ok := ast.Unparen(e).(*ast.CompositeLit)
	if !ok {
		return nil
	}
	if table, isMap := syntax.Core(s.info.TypeOf(lit)).(*types.Map); isMap && !isBasic(table.Key(), types.String) {
		return nil
	}
	for _, element := range lit.Elts {
		values = append(values, valueOf(element))
	}
	return values
}

func (s *scan) address(o operand, call ast.Node, text string) {
	if !s.isLoggedCall(call) {
		s.hazard(model.ByAddress, o.or(call), o.name()+text)
	}
}

// encoder makes a hazard of an encoder that may be given a map, unless it is seen to sort.
func (s *scan) encoder(c site) {
	row, data := model.Func(c.fn), c.count()-c.sig.Params().Len()
	how := marshalers
	if row != nil {
		data, how.Format = row.Data.First(), row.Format
	}
	if slices.ContainsFunc(c.operands, func(o operand) bool { return s.sortsMaps(o.e, 0) }) || s.isLoggedCall(c.at) {
		return
	}
	for _, o := range c.given(data) {
		if isMessage(c.declared(data)) {
			how = marshalers
		}
		if r := s.readingOf(o.t, how); r.hasMap || r.isOpen && (!isMessage(c.declared(data)) || types.IsInterface(o.t)) {
			s.hazard(model.ByOrder, c.at, s.nameOf(c.fn)+" writes maps in map order, and "+o.name()+" may hold one")
		}
	}
}

// sortsMaps reports whether an expression is, or is made from, an option that has an encoder sort its maps.
func (s *scan) sortsMaps(e ast.Expr, depth int) bool {
	if e == nil || depth > maxDepth {
		return false
	}
	isTrue := func(e ast.Expr) bool { return s.isConstant(e, "true") }
	switch e := s.Resolve(e).(type) {
	case *ast.CompositeLit:
		named := model.Named(s.info.TypeOf(e))
		return named != nil && slices.ContainsFunc(e.Elts, func(element ast.Expr) bool {
			pair, ok := element.(*ast.KeyValueExpr)
			return ok && isTrue(pair.Value) && model.TraitOf(named.Obj().Pkg(), named.Obj().Name()+"."+types.ExprString(pair.Key)) == model.SortsMaps
		})
	case *ast.CallExpr:
		c, rest := s.siteOf(e)
		if c.fn == nil || model.Func(c.fn) == nil || model.Func(c.fn).Op != model.Option {
			return false
		}
		return model.Func(c.fn).Trait == model.SortsMaps && (len(e.Args) == 0 || isTrue(e.Args[0])) || s.sortsMaps(rest, depth+1)
	default:
		v := s.Var(e)
		if value := s.constantValue(v); value != nil {
			return s.sortsMaps(value, depth+1)
		}
		return code.IsGlobal(v) && model.TraitOf(v.Pkg(), v.Name()) == model.SortsMaps
	}
}
