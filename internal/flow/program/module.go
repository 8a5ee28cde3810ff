package program

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A Module is the module that a package belongs to.
type Module struct {
	Path         string // "" if it is not known, and for the standard library
	IsDependency bool   // it is not being worked on
}

// ModuleOf returns the module of the package that a pass analyses.
// Bazel's nogo names none, so there it is worked out from the names of the files.
func ModuleOf(pass *analysis.Pass) Module {
	if m := pass.Module; m != nil {
		return Module{Path: m.Path, IsDependency: m.Path != "" && m.Version != ""}
	}
	var generated Module
	for _, file := range pass.Files {
		tokens := pass.Fset.File(file.FileStart)
		if tokens == nil || filepath.IsAbs(tokens.Name()) { // only Bazel gives relative names
			continue
		}
		name := filepath.ToSlash(tokens.Name())
		module := bazelModule(pass.Pkg.Path(), name)
		if !strings.HasPrefix(name, bazelOut+"/") {
			return module
		}
		generated = module // its folder may be of a rule's making, so a source file is the better guide
	}
	return generated
}

// bazelOut is the folder of the files that Bazel's rules generate.
const bazelOut = "bazel-out"

// bazelModule returns the module of a package, given the name of one of its files in a Bazel build.
// The module's path is what is left of the package's once the folders that they share are taken off its end.
//
//	example.com/app/store  store/a.go                     example.com/app
//	example.com/app/store  go/store/a.go                  example.com/app
//	example.com/app/store  bazel-out/k8/bin/store/a.go    example.com/app
//	example.com/lib/sets   external/REPOSITORY/sets/a.go  example.com/lib, a dependency
func bazelModule(pkgPath, file string) Module {
	var module Module
	folders := strings.Split(path.Dir(file), "/")
	if len(folders) >= 3 && folders[0] == bazelOut {
		folders = folders[3:]
	}
	// It is ../REPOSITORY with --experimental_sibling_repository_layout.
	if len(folders) >= 2 && (folders[0] == "external" || folders[0] == "..") {
		module.IsDependency, folders = true, folders[2:]
	} else if i := slices.Index(folders, "vendor"); i >= 0 && strings.Join(folders[i+1:], "/") == pkgPath {
		return Module{Path: pkgPath, IsDependency: true} // nothing shows where a vendored module starts
	}

	elements := strings.Split(pkgPath, "/")
	last := len(elements) - 1
	if len(folders) > 0 && elements[last] == folders[len(folders)-1]+"_test" { // an external test
		elements[last] = folders[len(folders)-1]
	}
	for len(elements) > 1 && len(folders) > 0 && elements[len(elements)-1] == folders[len(folders)-1] {
		elements, folders = elements[:len(elements)-1], folders[:len(folders)-1]
	}
	module.Path = strings.Join(elements, "/")
	return module
}
