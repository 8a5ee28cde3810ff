package directive

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A layout says what the comments of one file stand beside.
type layout struct {
	file       *token.File
	firstCode  map[int]token.Pos // by line, for the lines of declarations that run code
	documented map[*ast.CommentGroup]*types.Func
	named      map[*ast.CommentGroup][]ast.Expr // the values of var _ = pkg.Func
	bodies     map[*ast.CommentGroup]*ast.FuncDecl
	interfaces map[*ast.CommentGroup]*types.Interface // of the doc comments of types
	info       *types.Info
}

func newLayout(fset *token.FileSet, file *ast.File, info *types.Info) *layout {
	l := &layout{
		file:       fset.File(file.FileStart),
		firstCode:  map[int]token.Pos{},
		documented: map[*ast.CommentGroup]*types.Func{},
		named:      map[*ast.CommentGroup][]ast.Expr{},
		bodies:     map[*ast.CommentGroup]*ast.FuncDecl{},
		interfaces: map[*ast.CommentGroup]*types.Interface{},
		info:       info,
	}
	for _, decl := range file.Decls {
		canLeak := runsCode(decl)
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n := n.(type) {
			case nil, *ast.CommentGroup:
				return false
			case *ast.FuncDecl:
				l.document(n.Doc, info.Defs[n.Name])
				l.bodies[n.Doc] = n
			case *ast.GenDecl:
				if n == decl {
					l.noteBlanks(n)
					l.noteInterfaces(n)
				}
			case *ast.InterfaceType:
				for _, method := range n.Methods.List {
					for _, name := range method.Names {
						l.document(method.Doc, info.Defs[name])
						l.document(method.Comment, info.Defs[name])
					}
				}
			}
			if canLeak {
				l.noteCode(n.Pos())
				l.noteCode(n.End() - 1)
			}
			return true
		})
	}
	return l
}

// runsCode reports whether a declaration can hold a finding.
func runsCode(decl ast.Decl) bool {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return decl.Body != nil
	case *ast.GenDecl:
		return decl.Tok == token.VAR && slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool { return len(spec.(*ast.ValueSpec).Values) > 0 })
	}
	return false
}

func (l *layout) document(group *ast.CommentGroup, obj types.Object) {
	if fn, ok := obj.(*types.Func); ok && group != nil {
		l.documented[group] = fn
	}
}

// noteBlanks records the variables named _ that comments stand beside. The doc comment of a group is about all of them.
func (l *layout) noteBlanks(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || decl.Tok != token.VAR || slices.ContainsFunc(spec.Names, func(name *ast.Ident) bool { return name.Name != "_" }) {
			continue
		}
		for _, group := range []*ast.CommentGroup{decl.Doc, spec.Doc, spec.Comment} {
			if group != nil {
				l.named[group] = append(l.named[group], spec.Values...)
			}
		}
	}
}

func (l *layout) noteInterfaces(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.TypeSpec)
		if !ok || l.info.Defs[spec.Name] == nil {
			continue
		}
		if iface, ok := l.info.Defs[spec.Name].Type().Underlying().(*types.Interface); ok && iface.NumMethods() > 0 {
			if l.interfaces[spec.Doc] = iface; !decl.Lparen.IsValid() {
				l.interfaces[decl.Doc] = iface
			}
		}
	}
}

// function returns the function or the method that an expression names, or nil.
func (l *layout) function(e ast.Expr) *types.Func {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr: // Map[int] stands for all instances
		return l.function(e.X)
	case *ast.IndexListExpr:
		return l.function(e.X)
	case *ast.SelectorExpr:
		return l.function(e.Sel)
	case *ast.Ident:
		if fn, ok := l.info.Uses[e].(*types.Func); ok && fn.Pkg() != nil {
			return fn.Origin()
		}
	}
	return nil
}

func (l *layout) noteCode(pos token.Pos) {
	line := l.line(pos)
	if first, ok := l.firstCode[line]; !ok || pos < first {
		l.firstCode[line] = pos
	}
}

// line ignores //line directives, which do not change what is next to what.
func (l *layout) line(pos token.Pos) int { return l.file.PositionFor(pos, false).Line }

// span returns the source that an ignore covers, or no position.
func (l *layout) span(group *ast.CommentGroup, c *ast.Comment) (from, to token.Pos) {
	if decl := l.bodies[group]; decl != nil && runsCode(decl) {
		return decl.Pos(), decl.End()
	}
	if l.documented[group] != nil {
		return token.NoPos, token.NoPos // a function with no body
	}
	// The reason may go on for some lines, and other directives may follow it.
	for _, line := range []int{l.line(c.Pos()), l.line(group.End()) + 1} {
		if _, ok := l.firstCode[line]; !ok {
			continue
		}
		if line == l.file.LineCount() {
			return l.file.LineStart(line), l.file.Pos(l.file.Size())
		}
		return l.file.LineStart(line), l.file.LineStart(line + 1)
	}
	return token.NoPos, token.NoPos
}
