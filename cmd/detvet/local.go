package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// reportLocal makes the package report its findings if it is in a main module,
// even when it is wanted only as a dependency.
//
// Go 1.26 caches both kinds of run under one key. A package that was first seen
// as a dependency would otherwise have no findings when it is asked for.
func (u *unit) reportLocal() error {
	if u.err != nil || !u.VetxOnly || !u.inMainModule() {
		return u.err
	}
	u.VetxOnly = false
	data, err := json.Marshal(u.Config)
	if err != nil {
		return err
	}
	return os.WriteFile(u.file, data, 0o666)
}

// inMainModule reports whether the package is in a module that has no version.
func (u *unit) inMainModule() bool {
	if m := u.Module; m != nil { // from Go 1.27 on
		return m.Path != "" && m.Version == ""
	}
	return u.ModulePath != "" && u.ModuleVersion == ""
}

// reportLocalOnce is reportLocal for a user of go vet, which prints all that it
// gets. It leaves out the two kinds of dependency that repeat another unit's
// findings. Neither is ever asked for, so neither needs findings in the cache:
//
//   - a package without its own tests, since go vet asks for it with them;
//   - a package that is built again for a test, on top of such tests.
func (u *unit) reportLocalOnce(reporters []*analysis.Analyzer) error {
	isDependency := u.VetxOnly
	for _, a := range reporters {
		run := a.Run
		a.Requires = append(slices.Clip(a.Requires), onTests)
		a.Run = func(pass *analysis.Pass) (any, error) {
			if isDependency && pass.ResultOf[onTests].(bool) {
				return nil, nil
			}
			return run(pass)
		}
	}
	if isDependency && u.inMainModule() && u.hasOwnTests() {
		return nil
	}
	return u.reportLocal()
}

// hasOwnTests reports whether the build has test files in the package itself, and not in p_test.
func (u *unit) hasOwnTests() bool {
	entries, _ := os.ReadDir(u.Dir) // in doubt, the package reports
	return len(u.GoFiles) > 0 && slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name, path := entry.Name(), filepath.Join(u.Dir, entry.Name())
		return strings.HasSuffix(name, "_test.go") && name[0] != '_' && name[0] != '.' &&
			!slices.Contains(u.IgnoredFiles, path) && packageName(path) == packageName(u.GoFiles[0])
	})
}

func packageName(path string) string {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
	if err != nil {
		return ""
	}
	return file.Name.Name
}

// onTests finds out whether a package has test files, or depends on one that has.
var onTests = &analysis.Analyzer{
	Name:       "ontests",
	Doc:        "find the packages that are built on top of test files",
	FactTypes:  []analysis.Fact{new(onTestsFact)},
	ResultType: reflect.TypeFor[bool](),
	Run: func(pass *analysis.Pass) (any, error) {
		isTest := func(f *ast.File) bool { return strings.HasSuffix(pass.Fset.File(f.Pos()).Name(), "_test.go") }
		hasFact := func(p *types.Package) bool { return pass.ImportPackageFact(p, new(onTestsFact)) }
		found := slices.ContainsFunc(pass.Files, isTest) || slices.ContainsFunc(pass.Pkg.Imports(), hasFact)
		if found {
			pass.ExportPackageFact(new(onTestsFact))
		}
		return found, nil
	},
}

type onTestsFact struct{}

func (*onTestsFact) AFact() {}
