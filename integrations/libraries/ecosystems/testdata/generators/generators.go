// Package generators writes Go code with protogen and jennifer.
package generators

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"
	"google.golang.org/protobuf/compiler/protogen"
)

func constants(g *protogen.GeneratedFile, values map[string]int) {
	for name, value := range values { // want `warning: .* reaches the code that g.P generates`
		g.P("const ", name, " = ", value)
	}
}

func sortedConstants(g *protogen.GeneratedFile, values map[string]int) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		g.P("const ", name, " = ", values[name])
	}
}

func aFileForEach(plugin *protogen.Plugin, packages map[string]protogen.GoImportPath) {
	for name, path := range packages {
		plugin.NewGeneratedFile(name+".go", path).P("package ", name)
	}
}

func imports(g *protogen.GeneratedFile, packages map[string]protogen.GoImportPath) {
	for _, path := range packages {
		g.Import(path)
	}
}

func declare(f *jen.File, name string) { f.Func().Id(name).Params().Block() }

func functions(names map[string]bool) error {
	f := jen.NewFile("p")
	for name := range names { // want `warning: .* reaches the code that f.Func\(\).Id generates`
		declare(f, name)
	}
	return f.Save("p.go")
}

func fields(f *jen.File, kinds map[string]string) {
	var list []jen.Code
	for name, kind := range kinds { // want `warning: .* reaches the code that .*Struct generates`
		list = append(list, jen.Id(name).Id(kind))
	}
	f.Type().Id("T").Struct(list...)
}

func values(f *jen.File, names map[string]bool) {
	f.Var().Id("names").Op("=").Index().String().ValuesFunc(func(g *jen.Group) {
		for name := range names { // want `warning: .* reaches the code that g.Lit generates`
			g.Lit(name)
		}
	})
}

// A Dict is written in the order of its keys.
func dict(f *jen.File, sizes map[string]int) {
	entries := jen.Dict{}
	for name, size := range sizes {
		entries[jen.Lit(name)] = jen.Lit(size)
	}
	f.Var().Id("sizes").Op("=").Map(jen.String()).Int().Values(entries)
	f.Var().Id("again").Op("=").Map(jen.String()).Int().Values(jen.DictFunc(func(d jen.Dict) {
		for name, size := range sizes {
			d[jen.Lit(name)] = jen.Lit(size)
		}
	}))
}

func filesAndAliases(f *jen.File, aliases map[string]string) {
	for path, name := range aliases {
		f.ImportAlias(path, name)
		own := jen.NewFile(name)
		own.Const().Id("Path").Op("=").Lit(path)
		_ = own.Save(name + ".go")
	}
}
