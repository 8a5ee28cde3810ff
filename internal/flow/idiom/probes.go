package idiom

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// Probe matches a loop that changes a name until something no longer has it. It returns the name, and what is asked for it:
//
//	for n := 2; taken[name]; n++ { name = base + strconv.Itoa(n) }
//	for { if !scope.has(name) { break }; name += "_" }
func (r *Reader) Probe(s *ast.ForStmt) (name *ast.Ident, registry ast.Expr) {
	const mostStatements = 4
	if len(s.Body.List) == 0 || len(s.Body.List) > mostStatements {
		return nil, nil
	}
	tests := []ast.Node{s.Cond}
	for _, stmt := range s.Body.List {
		switch stmt := stmt.(type) {
		case *ast.AssignStmt:
			if lhs, ok := stmt.Lhs[0].(*ast.Ident); ok && len(stmt.Lhs) == 1 && model.HasInfo(r.Info.TypeOf(lhs), types.IsString) {
				name = lhs
			} else {
				tests = append(tests, stmt.Rhs[0])
			}
		case *ast.IfStmt:
			if syntax.LeavesLoop(stmt.Body) {
				tests = append(tests, stmt.Init, stmt.Cond)
			}
		}
	}
	for _, test := range tests {
		if name == nil || test == nil {
			continue
		}
		for n := range ast.Preorder(test) {
			if asked := r.askedFor(n, name); asked != nil && syntax.IsPath(asked) {
				return name, asked
			}
		}
	}
	return nil, nil
}

// askedFor returns x for x[name], x.method(name, …) and f(x, name), or nil.
func (r *Reader) askedFor(n ast.Node, name *ast.Ident) ast.Expr {
	isName := func(e ast.Expr) bool { return syntax.SameExpr(name, e) }
	switch n := n.(type) {
	case *ast.IndexExpr:
		if isName(n.Index) {
			return n.X
		}
	case *ast.CallExpr:
		if method, ok := n.Fun.(*ast.SelectorExpr); ok && r.Info.Selections[method] != nil && slices.ContainsFunc(n.Args, isName) {
			return method.X
		} else if len(n.Args) == 2 && isName(n.Args[1]) && !syntax.IsScalar(r.Info.TypeOf(n.Args[0])) {
			return n.Args[0]
		}
	}
	return nil
}
