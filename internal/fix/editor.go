package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"os"
	"slices"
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
	refusal string // the advice to give, if a part of the fix could not be made
}

// The refusals that any fix can meet.
const (
	notEditable = "the file is generated, so give the entries a fixed order in what it is made from"
	cannotSpell = "the names that a fix needs are taken or hidden here, so give the entries a fixed order by hand"
	cannotPlace = "a comment or the layout is in the way of a fix, so give the entries a fixed order by hand"
)

func (e *editor) refuse(advice string) { e.refusal = cmp.Or(e.refusal, advice) }

func (e *editor) refuseIf(condition bool, advice string) {
	if condition {
		e.refuse(advice)
	}
}

// newEditor returns nil if n is not in a file that may be edited.
func newEditor(pass *analysis.Pass, n ast.Node) *editor {
	if n == nil {
		return nil
	}
	file, decl := declarationAt(pass, n.Pos())
	if decl == nil || ast.IsGenerated(file) { // or is what cgo has made of the user's file
		return nil
	}
	e := &editor{imports: map[string]string{}, pass: pass, info: pass.TypesInfo, file: file, tokens: pass.Fset.File(n.Pos())}
	if e.tokens.Position(n.Pos()).Filename != e.tokens.Name() { // a //line comment names what it was made from
		return nil
	}
	readFile := pass.ReadFile
	if readFile == nil { // Bazel's nogo has none, and the file is an input of its action
		readFile = os.ReadFile
	}
	var err error
	if e.source, err = readFile(e.tokens.Name()); err != nil || len(e.source) != e.tokens.Size() {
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

// done returns the fix, or a refusal if a part of it could not be made.
func (e *editor) done(advice string) Fix {
	for _, path := range slices.Sorted(maps.Keys(e.imports)) {
		e.addImport(path, e.imports[path])
	}
	if e.refusal != "" {
		return refusal(e.refusal)
	}
	e.fix.Advice = advice
	return e.fix
}

func (e *editor) replace(pos, end token.Pos, text string) {
	if first, _, _ := bytes.Cut(e.source, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	e.fix.add(analysis.TextEdit{Pos: pos, End: end, NewText: []byte(text)})
}

func (e *editor) insert(pos token.Pos, text string) { e.replace(pos, pos, text) }

// overwrite replaces code, which must hold no comment.
func (e *editor) overwrite(pos, end token.Pos, text string) {
	e.refuseIf(e.hasComment(pos, end), cannotPlace)
	e.replace(pos, end, text)
}

// move replaces a node, of which the part kept is written elsewhere with its comments.
func (e *editor) move(n, kept ast.Node, text string) {
	e.refuseIf(e.hasComment(n.Pos(), kept.Pos()) || e.hasComment(kept.End(), n.End()), cannotPlace)
	e.replace(n.Pos(), n.End(), text)
}

func (e *editor) hasComment(pos, end token.Pos) bool {
	return slices.ContainsFunc(e.file.Comments, func(c *ast.CommentGroup) bool { return c.Pos() < end && pos < c.End() })
}

// insertBefore puts declarations before the statement at path[i], and before its labels.
func (e *editor) insertBefore(i int, lines ...string) {
	e.refuseIf(e.hasGoto(), "a goto may not jump over what a fix declares, so give the entries a fixed order by hand")
	newline := e.newline(e.path[i].Pos())
	e.insert(e.path[e.withLabels(i)].Pos(), strings.Join(lines, newline)+newline)
}

// withLabels returns the index in path of the statement at i, with the labels before it.
func (e *editor) withLabels(i int) int {
	for {
		if _, ok := e.path[i+1].(*ast.LabeledStmt); !ok {
			return i
		}
		i++
	}
}

func (e *editor) hasGoto() bool {
	return holds(e.declaration(), func(n ast.Node) bool {
		branch, ok := n.(*ast.BranchStmt)
		return ok && branch.Tok == token.GOTO
	})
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
	if own := e.file.GoVersion; own != "" && version.Compare(own, v) < 0 { // the type checker takes no build constraint below Go 1.21
		v = own
		if module := e.pass.Pkg.GoVersion(); version.Compare(module, "go1.21") >= 0 {
			v = "go1.21"
		}
	}
	return !version.IsValid(v) || version.Compare(v, release) >= 0
}

func (e *editor) lookup(name string, pos token.Pos) types.Object {
	scope := e.info.Scopes[e.file]
	if scope == nil {
		e.refuse(cannotSpell)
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
		e.refuseIf(e.lookup(name, pos) != types.Universe.Lookup(name), cannotSpell)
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
