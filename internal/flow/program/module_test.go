package program

import (
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
)

func TestModuleOf(t *testing.T) {
	app, lib := Module{Path: "example.com/app"}, Module{Path: "example.com/lib", IsDependency: true}
	for _, c := range []struct {
		pkg, files string
		named      *analysis.Module
		want       Module
	}{
		{"example.com/app/store", "a.go", &analysis.Module{Path: "example.com/app"}, app},
		{"example.com/lib/sets", "a.go", &analysis.Module{Path: "example.com/lib", Version: "v1.0.0"}, lib},
		{"net/url", "url.go", &analysis.Module{}, Module{}},
		{"example.com/app/store", filepath.Join(t.TempDir(), "store", "a.go"), nil, Module{}},

		{"example.com/app", "a.go", nil, app},
		{"example.com/app/store/disk", "store/disk/a.go", nil, app},
		{"example.com/app/store", "go/store/a.go", nil, app},
		{"example.com/app/store_test", "store/a_test.go", nil, app},
		{"example.com/app/store", "bazel-out/k8/bin/store/a.go", nil, app},
		{"example.com/app/store", "bazel-out/k8/bin/store/store_/a.cgo1.go store/b.go", nil, app},
		{"app/store", "app/store/a.go", nil, Module{Path: "app"}},
		{"example.com/lib", "external/gazelle++go_deps+com_example_lib/a.go", nil, lib},
		{"example.com/lib/sets", "external/com_example_lib/sets/a.go", nil, lib},
		{"example.com/lib/sets", "../com_example_lib/sets/a.go", nil, lib},
		{"example.com/lib/sets", "bazel-out/k8/bin/external/com_example_lib/sets/a.go", nil, lib},
		{"example.com/lib", "vendor/example.com/lib/a.go", nil, lib},
	} {
		pass := &analysis.Pass{Fset: token.NewFileSet(), Pkg: types.NewPackage(c.pkg, "p"), Module: c.named}
		for name := range strings.FieldsSeq(c.files) {
			file, err := parser.ParseFile(pass.Fset, name, "package p", 0)
			if err != nil {
				t.Fatal(err)
			}
			pass.Files = append(pass.Files, file)
		}
		if got := ModuleOf(pass); got != c.want {
			t.Errorf("%s in %s: got %+v, want %+v", c.pkg, c.files, got, c.want)
		}
	}
}
