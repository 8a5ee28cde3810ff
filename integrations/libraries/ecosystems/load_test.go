package ecosystems

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
)

// To compile these frameworks takes many minutes. Their rows need only names and signatures,
// so most packages are type-checked without the bodies of their functions.

// withBodies matches the packages whose code detvet must read: the cases, and the helpers that have no rows.
var withBodies = regexp.MustCompile(`^example\.com/|/applyconfigurations/(core|apps|meta)/v1$|/terraform-plugin-framework/types|/workflow$|/compiler/protogen$|/cosmos-sdk/types$`)

// load returns the packages of the cases, with their types and those of all that they import.
func load(t *testing.T) []*packages.Package {
	t.Helper()
	roots, err := loadOnce()
	if err != nil {
		t.Fatal("cannot load the cases: ", err)
	}
	return roots
}

var loadOnce = sync.OnceValues(func() ([]*packages.Package, error) {
	roots, err := packages.Load(&packages.Config{
		Dir:  "testdata",
		Env:  append(os.Environ(), "CGO_ENABLED=0"),
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}, "./...")
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	for pkg := range packages.Postorder(roots) {
		if len(pkg.Errors) > 0 {
			return nil, pkg.Errors[0]
		}
		if err := check(pkg, fset); err != nil {
			return nil, err
		}
	}
	return roots, nil
})

type imports map[string]*packages.Package

func (all imports) Import(path string) (*types.Package, error) { return all[path].Types, nil }

// check gives a package its types, and its syntax if that is to be analysed.
func check(pkg *packages.Package, fset *token.FileSet) (err error) {
	pkg.Fset, pkg.TypesSizes, pkg.TypesInfo = fset, types.SizesFor("gc", "amd64"), new(types.Info)
	if pkg.PkgPath == "unsafe" {
		pkg.Types = types.Unsafe
		return nil
	}
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	config := types.Config{Importer: imports(pkg.Imports), Sizes: pkg.TypesSizes, IgnoreFuncBodies: !withBodies.MatchString(pkg.PkgPath)}
	if !config.IgnoreFuncBodies {
		pkg.Syntax, pkg.TypesInfo = files, &types.Info{
			Types:        map[ast.Expr]types.TypeAndValue{},
			Instances:    map[*ast.Ident]types.Instance{},
			Defs:         map[*ast.Ident]types.Object{},
			Uses:         map[*ast.Ident]types.Object{},
			Implicits:    map[ast.Node]types.Object{},
			Selections:   map[*ast.SelectorExpr]*types.Selection{},
			Scopes:       map[ast.Node]*types.Scope{},
			FileVersions: map[*ast.File]string{},
		}
	}
	pkg.Types, err = config.Check(pkg.PkgPath, fset, files, pkg.TypesInfo)
	return err
}
