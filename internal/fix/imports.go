package fix

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// std returns how code at pos refers to a member of a standard package, and
// adds an import if it must.
func (e *editor) std(path, member string, pos token.Pos) string {
	for _, spec := range e.file.Imports {
		name := e.info.PkgNameOf(spec)
		if name == nil || name.Imported().Path() != path {
			continue
		}
		if name.Name() == "." && e.lookup(member, pos) == name.Imported().Scope().Lookup(member) {
			return member
		}
		if e.lookup(name.Name(), pos) == name {
			return name.Name() + "." + member
		}
	}
	e.refuseIf(e.pass.Pkg.Path() == path, cannotSpell)
	name := path
	for e.lookup(name, pos) != nil || e.lookup(name, e.file.Name.End()) != nil || e.isDeclaredUnseen(name) {
		name = "std" + name
	}
	spec := strconv.Quote(path)
	if name != path {
		spec = name + " " + spec
	}
	e.imports[path] = spec
	return name + "." + member
}

// isDeclaredUnseen reports whether a file for another platform declares a name
// in the package, which an import may then not have.
func (e *editor) isDeclaredUnseen(name string) bool {
	return slices.ContainsFunc(e.pass.IgnoredFiles, func(path string) bool {
		source, err := e.pass.ReadFile(path)
		if err != nil || !strings.HasSuffix(path, ".go") || !bytes.Contains(source, []byte(name)) {
			return false
		}
		file, _ := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		return file != nil && file.Name.Name == e.file.Name.Name && slices.ContainsFunc(file.Decls, func(d ast.Decl) bool {
			if fn, ok := d.(*ast.FuncDecl); ok {
				return fn.Recv == nil && fn.Name.Name == name
			}
			return holds(d, func(n ast.Node) bool {
				values, isValue := n.(*ast.ValueSpec)
				typ, isType := n.(*ast.TypeSpec)
				return isType && typ.Name.Name == name || isValue && slices.ContainsFunc(values.Names, func(id *ast.Ident) bool { return id.Name == name })
			})
		})
	})
}

// addImport adds one line to the first import block.
//
// Several fixes may add imports to one file, and drivers merge only edits that
// are identical. So each import is an edit of its own, and the edits that make
// a block replace some text, which keeps them on either side of those lines.
func (e *editor) addImport(path, spec string) {
	var decl *ast.GenDecl
	for _, d := range e.file.Decls {
		if d, ok := d.(*ast.GenDecl); ok && d.Tok == token.IMPORT && len(d.Specs) > 0 && decl == nil {
			decl = d
		}
	}
	switch {
	case decl == nil:
		end := e.lineEnd(e.file.Name.End())
		last, size := utf8.DecodeLastRune(e.source[:e.tokens.Offset(end)])
		e.refuseIf(!e.endsLine(e.file.Name.End()), cannotPlace)
		e.replace(end-token.Pos(size), end, string(last)+"\n\nimport (")
		e.insert(end, "\n\t"+spec)
		e.closeBlock(end)
		return
	case !decl.Lparen.IsValid():
		e.overwrite(decl.Pos(), decl.Specs[0].Pos(), "import (\n\t")
		e.refuseIf(!e.endsLine(decl.End()), cannotPlace)
		defer e.closeBlock(e.lineEnd(decl.End()))
	}
	var before *ast.ImportSpec // the last standard import that sorts first
	for _, s := range decl.Specs {
		other, _ := strconv.Unquote(s.(*ast.ImportSpec).Path.Value)
		if !isStandard(other) || other > path {
			break
		}
		before = s.(*ast.ImportSpec)
	}
	switch first := decl.Specs[0].(*ast.ImportSpec); {
	case before != nil && e.endsLine(before.End()):
		e.insert(e.lineEnd(before.End()), "\n\t"+spec)
	case before == nil && decl.Lparen.IsValid() && e.endsLine(decl.Lparen+1) && !isStandard(strings.Trim(first.Path.Value, "\"`")):
		// The standard packages get a group of their own.
		end := e.lineEnd(decl.Lparen)
		e.insert(end, "\n\t"+spec)
		e.replace(end, end+token.Pos(bytes.IndexByte(e.source[e.tokens.Offset(end):], '\n')+1), "\n\n")
	case first.Doc != nil:
		e.insert(first.Doc.Pos(), spec+"\n\t")
	default:
		e.insert(first.Pos(), spec+"\n\t")
	}
}

// closeBlock replaces the line break at pos by the end of an import block.
func (e *editor) closeBlock(pos token.Pos) {
	rest := string(e.source[e.tokens.Offset(pos):])
	size := strings.IndexByte(rest, '\n') + 1
	e.refuseIf(size == 0, cannotPlace)
	e.replace(pos, pos+token.Pos(size), "\n)\n")
}

func isStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}

// typeName returns how code at pos spells a type, and refuses the fix if that is not simple.
func (e *editor) typeName(t types.Type, pos token.Pos) string {
	var obj types.Object
	switch t := t.(type) {
	case *types.Pointer:
		return "*" + e.typeName(t.Elem(), pos)
	case *types.Slice:
		return "[]" + e.typeName(t.Elem(), pos)
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), e.typeName(t.Elem(), pos))
	case *types.Basic:
		obj = types.Universe.Lookup(t.Name())
	case *types.TypeParam:
		obj = t.Obj()
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		if t.TypeArgs().Len() == 0 {
			obj = t.Obj()
		}
	}
	if obj != nil && e.lookup(obj.Name(), pos) == obj {
		return obj.Name()
	}
	for _, spec := range e.file.Imports {
		if name := e.info.PkgNameOf(spec); obj != nil && obj.Exported() && name != nil && name.Imported() == obj.Pkg() && e.lookup(name.Name(), pos) == name {
			return name.Name() + "." + obj.Name()
		}
	}
	e.refuse("a fix has no short name for the type here, so give the entries a fixed order by hand")
	return ""
}
