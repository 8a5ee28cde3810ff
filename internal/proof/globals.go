package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file holds the rules for package-level variables (H5).

func (s *scan) global(obj types.Object, at ast.Expr) {
	if named := model.Named(obj.Type()); !syntax.IsError(obj.Type()) && (named == nil || !model.IsDescribed(named.Obj().Pkg())) {
		s.next.ReadsGlobals = true
	}
	if sum := s.outerSummary(obj); sum != nil {
		s.inherit(obj, sum, at)
	} else if u := s.units[obj]; u != nil {
		s.summaryFor(s.unit, u)
		s.edge(u, at)
	}
}

// writersAtInit returns the init functions and the initializers that may change a variable, by themselves or by what they call.
func (p *prover) writersAtInit(v *types.Var) (writers []*unit) {
	if p.initWriters == nil {
		p.initWriters, p.aliases = map[*types.Var][]*unit{}, map[*types.Var][]*types.Var{}
		for _, u := range p.order {
			if _, isVar := u.node.(*ast.ValueSpec); !u.isTest && (isVar || u.obj.Name() == "init" && u.signature().Recv() == nil) {
				p.noteChanges(u)
			}
		}
	}
	names := []*types.Var{v}
	for i := 0; i < len(names); i++ {
		writers = append(writers, p.initWriters[names[i]]...)
		names = append(names, slices.DeleteFunc(slices.Clone(p.aliases[names[i]]), func(alias *types.Var) bool { return slices.Contains(names, alias) })...)
	}
	return slices.DeleteFunc(writers, func(u *unit) bool { return u.obj == v })
}

// noteChanges finds the variables that an init function or an initializer may change. One that only takes an address makes an alias.
func (p *prover) noteChanges(start *unit) {
	seen := map[*unit]bool{start: true}
	for queue := []*unit{start}; len(queue) > 0; queue = queue[1:] {
		ast.PreorderStack(queue[0].node, nil, func(n ast.Node, stack []ast.Node) bool {
			name, isName := n.(*ast.Ident)
			_, isLiteral := n.(*ast.FuncLit)
			if !isName && !isLiteral {
				return true
			}
			runs := queue[0].signature() != nil || slices.ContainsFunc(stack, func(n ast.Node) bool {
				call, ok := n.(*ast.CallExpr)
				return ok && !p.info.Types[call.Fun].IsType()
			})
			if isLiteral {
				return runs
			}
			switch obj := p.info.Uses[name].(type) {
			case *types.Func:
				if u := p.units[obj.Origin()]; runs && u != nil && !seen[u] {
					seen[u], queue = true, append(queue, u)
				}
			case *types.Var:
				if !code.IsGlobal(obj) || !p.mayChange(name, stack) {
					break
				} else if writers := p.initWriters[obj]; !runs {
					p.aliases[obj] = append(p.aliases[obj], start.obj.(*types.Var))
				} else if len(writers) == 0 || writers[len(writers)-1] != start {
					p.initWriters[obj] = append(writers, start)
				}
			}
			return true
		})
	}
}

// isClosed reports whether a package-level variable only ever holds the code of its initializer, or the user vouches for it.
func (s *scan) isClosed(v *types.Var) bool {
	if sum := s.outerSummary(v); sum != nil {
		return sum.conduct == nil && len(sum.Opens) == 0
	}
	return s.units[v] != nil && (!s.isOpen(v) || s.ignoreAt(s.units[v].node) != nil)
}

// isOpen reports whether code other than its initializer may decide what a variable of this package holds.
func (p *prover) isOpen(v *types.Var) bool {
	if v.Exported() && p.pass.Pkg.Name() != "main" {
		return true
	}
	if p.written == nil {
		p.written = map[*types.Var]bool{}
		for _, u := range p.order {
			ast.PreorderStack(u.node, nil, func(n ast.Node, stack []ast.Node) bool {
				if name, ok := n.(*ast.Ident); ok {
					if v, ok := p.pass.Pkg.Scope().Lookup(name.Name).(*types.Var); ok && !p.written[v] && p.info.Uses[name] == v {
						p.written[v] = p.mayChange(name, stack)
					}
				}
				return !u.isTest
			})
		}
	}
	return p.written[v]
}

// mayChange reports whether the use of a variable stores to it, or lets other code get at what it points to.
func (p *prover) mayChange(e ast.Expr, stack []ast.Node) bool {
	for _, parent := range slices.Backward(stack) {
		t := p.info.TypeOf(e)
		switch parent := parent.(type) {
		case *ast.ParenExpr, *ast.StarExpr:
			e = parent.(ast.Expr)
			continue
		case *ast.SelectorExpr:
			if method, ok := p.info.Uses[parent.Sel].(*types.Func); ok {
				c := model.ConductOf(method)
				return (c == nil || c.Does != model.Computes) && (code.HasPointerReceiver(method) || isShared(t))
			}
			e = parent
			continue
		case *ast.IndexExpr:
			if parent.X != e {
				return false
			}
			e = parent
			continue
		case *ast.SliceExpr:
			return parent.X == e && !model.HasInfo(t, types.IsString)
		case *ast.UnaryExpr:
			return parent.Op == token.AND
		case *ast.IncDecStmt:
			return true
		case *ast.BinaryExpr:
			return false
		case *ast.RangeStmt:
			return parent.X != e || isShared(code.Elem(t))
		case *ast.CallExpr:
			fn := p.info.Uses[syntax.NameIn(parent.Fun)]
			if fn == types.Universe.Lookup("len") || fn != nil && fn.Pkg() != nil && model.ConductOf(fn) != nil && model.ConductOf(fn).Does == model.Computes && !model.HasMethod(t, "Write") {
				return false
			}
		}
		return syntax.IsAssigned(e, parent) || isShared(t)
	}
	return true
}

// isShared reports whether a copy of a t lets its holder change the original. Code itself cannot be changed.
func isShared(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 0 {
		t = tuple.At(0).Type()
	}
	return code.HasPart(t, func(part types.Type) bool {
		switch syntax.Core(part).(type) {
		case nil, *types.Basic, *types.Signature, *types.Tuple, *types.Array, *types.Struct:
			return false
		}
		return !syntax.IsError(part)
	})
}

// constantValue returns the initializer of a package-level variable that nothing else changes, or nil.
func (p *prover) constantValue(v *types.Var) ast.Expr {
	if u := p.units[v]; u != nil && code.IsGlobal(v) {
		if spec := u.node.(*ast.ValueSpec); len(spec.Values) == 1 && spec.Names[0].Name == v.Name() && !p.isOpen(v) {
			return ast.Unparen(spec.Values[0])
		}
	}
	return nil
}
