package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// An editor builds the edits of one fix, around one node.
type editor struct {
	pass    *analysis.Pass
	info    *types.Info
	file    *ast.File
	tokens  *token.File
	source  []byte
	path    []ast.Node        // from the node out to the file
	imports map[string]string // the specs to add, by path
	fix     Fix
	failed  bool
}

// newEditor returns nil if n is not in a file that may be edited.
func newEditor(pass *analysis.Pass, n ast.Node) *editor {
	if n == nil || pass.ReadFile == nil {
		return nil
	}
	file, decl := declarationAt(pass, n.Pos())
	if decl == nil || ast.IsGenerated(file) { // or is what cgo has made of the user's file
		return nil
	}
	e := &editor{imports: map[string]string{}, pass: pass, info: pass.TypesInfo, file: file, tokens: pass.Fset.File(n.Pos())}
	var err error
	if e.source, err = pass.ReadFile(e.tokens.Name()); err != nil || len(e.source) != e.tokens.Size() {
		return nil
	}
	ast.PreorderStack(decl, []ast.Node{file}, func(inner ast.Node, stack []ast.Node) bool {
		if inner == n {
			e.path = append(slices.Clone(stack), n)
			slices.Reverse(e.path)
		}
		return e.path == nil && contains(inner, n)
	})
	if e.path == nil {
		return nil
	}
	return e
}

// declarationAt returns the top-level declaration of the package that holds pos, or nil.
func declarationAt(pass *analysis.Pass, pos token.Pos) (*ast.File, ast.Decl) {
	for _, file := range pass.Files {
		i, _ := slices.BinarySearchFunc(file.Decls, pos, func(d ast.Decl, pos token.Pos) int { return cmp.Compare(d.End()-1, pos) })
		if i < len(file.Decls) && file.Decls[i].Pos() <= pos {
			return file, file.Decls[i]
		}
	}
	return nil, nil
}

// done returns the fix, or nil if a part of it could not be made.
func (e *editor) done(advice string) *Fix {
	for _, path := range slices.Sorted(maps.Keys(e.imports)) {
		e.addImport(path, e.imports[path])
	}
	if e.failed {
		return nil
	}
	e.fix.Advice = advice
	return &e.fix
}

func (e *editor) replace(pos, end token.Pos, text string) {
	if first, _, _ := bytes.Cut(e.source, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	e.fix.add([]analysis.TextEdit{{Pos: pos, End: end, NewText: []byte(text)}})
}

func (e *editor) insert(pos token.Pos, text string) { e.replace(pos, pos, text) }

// overwrite replaces code, which must hold no comment.
func (e *editor) overwrite(pos, end token.Pos, text string) {
	e.failed = e.failed || slices.ContainsFunc(e.file.Comments, func(c *ast.CommentGroup) bool { return c.Pos() < end && pos < c.End() })
	e.replace(pos, end, text)
}

func (e *editor) between(pos, end token.Pos) string {
	return string(e.source[e.tokens.Offset(pos):e.tokens.Offset(end)])
}

func (e *editor) text(n ast.Node) string { return e.between(n.Pos(), n.End()) }

// lineEnd returns the position of the line break after pos, or of the end of the file.
func (e *editor) lineEnd(pos token.Pos) token.Pos {
	rest := e.source[e.tokens.Offset(pos):]
	if i := bytes.IndexAny(rest, "\r\n"); i >= 0 {
		return pos + token.Pos(i)
	}
	return pos + token.Pos(len(rest))
}

// newline returns a line break and the indentation of pos's line.
func (e *editor) newline(pos token.Pos) string {
	line := e.source[bytes.LastIndexByte(e.source[:e.tokens.Offset(pos)], '\n')+1:]
	return "\n" + string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// endsLine reports whether only a // comment follows pos on its line.
func (e *editor) endsLine(pos token.Pos) bool {
	rest := strings.TrimSpace(e.between(pos, e.lineEnd(pos)))
	return rest == "" || strings.HasPrefix(rest, "//")
}

// addLine puts a statement on a line of its own after pos.
func (e *editor) addLine(pos token.Pos, newline, statement string) {
	switch {
	case e.endsLine(pos):
		e.insert(e.lineEnd(pos), newline+statement)
	case e.source[e.tokens.Offset(pos)] == ';':
		e.insert(pos, newline+statement)
	default:
		e.insert(pos, newline+statement+newline)
	}
}

// atLeast reports whether the file may use what a Go release has added.
func (e *editor) atLeast(release string) bool {
	v := e.info.FileVersions[e.file]
	if v == "" {
		v = e.pass.Pkg.GoVersion()
	}
	return !version.IsValid(v) || version.Compare(v, release) >= 0
}

func (e *editor) lookup(name string, pos token.Pos) types.Object {
	scope := e.info.Scopes[e.file]
	if scope == nil {
		e.failed = true
		return nil
	}
	if inner := scope.Innermost(pos); inner != nil {
		scope = inner
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

// need makes the fix fail if one of the predeclared names is shadowed at pos.
func (e *editor) need(pos token.Pos, names ...string) {
	for _, name := range names {
		e.failed = e.failed || e.lookup(name, pos) != types.Universe.Lookup(name)
	}
}

// fresh returns the first of the names that is not in use in within, nor visible at pos.
func (e *editor) fresh(within ast.Node, pos token.Pos, names ...string) string {
	used := map[string]bool{}
	ast.Inspect(within, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			used[name.Name] = true
		}
		return true
	})
	for i := 0; ; i++ {
		name := names[min(i, len(names)-1)]
		if i >= len(names) {
			name += "_" + strconv.Itoa(i-len(names)+2)
		}
		if !used[name] && e.lookup(name, pos) == nil {
			return name
		}
	}
}

// declaration returns the top-level declaration around the node.
func (e *editor) declaration() ast.Node { return e.path[max(0, len(e.path)-2)] }

// statements returns the list that holds path[i], and its index there.
func (e *editor) statements(i int) ([]ast.Stmt, int) {
	var list []ast.Stmt
	switch parent := e.path[min(i+1, len(e.path)-1)].(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	return list, slices.IndexFunc(list, func(s ast.Stmt) bool { return s == e.path[i] })
}

// mentions counts the uses of a variable in n.
func (e *editor) mentions(n ast.Node, obj types.Object) (count int) {
	ast.Inspect(n, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok && e.info.Uses[name] == obj {
			count++
		}
		return true
	})
	return count
}

func contains(outer, inner ast.Node) bool {
	return inner != nil && outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// holds reports whether some node in root passes the test.
func holds(root ast.Node, test func(ast.Node) bool) (found bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		found = found || n != nil && test(n)
		return !found
	})
	return found
}
