package comparator

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/detvet/detvet/internal/keypath"
)

func TestVerdicts(t *testing.T) {
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "source", nil), Error: func(error) {}}
	for body, want := range map[string]Verdict{
		"return a.Count - b.Count":                                       Ties,
		"return cmp.Compare(len(a.Name), len(b.Name))":                   Ties,
		"return a.At.Compare(b.At)":                                      Ties,
		"if a.Done && !b.Done { return 1 }; return 0":                    Ties,
		"x, y := a.Count*2, b.Count*2; return x - y":                     Ties,
		"return -byCount(a, b)":                                          Ties,
		"return cmp.Compare(a.Value, b.Value)":                           Ties,
		"return cmp.Or(cmp.Compare(a.Team, b.Team), byCount(a, b))":      Ties,
		"return cmp.Or(byCount(a, b), cmp.Compare(a.Word, b.Word))":      NoTies,
		"return cmp.Or(byCount(a, b), cmp.Compare(a.Name, b.Name))":      Unknown,
		"return cmp.Compare(a.Team, b.Team)":                             Unknown,
		"return a.CountID - b.CountID":                                   Unknown,
		"return a.Count - b.CountID":                                     Unknown,
		"for range 2 { }; return a.Count - b.Count":                      Unknown,
		"if a.Count == b.Count { return other(a, b) }; return a.Count-1": Unknown,
	} {
		file, err := parser.ParseFile(fset, "", `package p
import ("cmp"; "time")
type T struct { Name, Team, Word, Value string; Count, CountID int; Done bool; At time.Time }
func other(a, b T) int
func byCount(a, b T) int { return cmp.Compare(a.Count, b.Count) }
func f(a, b T) int { `+body+` }`, 0)
		if err != nil {
			t.Fatal(err)
		}
		info := &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		}
		pkg, _ := config.Check("p", fset, []*ast.File{file}, info) // other has no body
		reader := Reader{info, func(obj types.Object) *Func {
			if obj != nil && obj.Name() == "byCount" {
				return FuncOf(file.Decls[3])
			}
			return nil
		}}
		roles := map[string]Role{"x.Word": MapKey, "x.Value": MapValue}
		ordering := reader.Elements(FuncOf(file.Decls[4]))
		if got := ordering.Judge(pkg.Scope().Lookup("T").Type(), func(path keypath.Path) Role { return roles[path.String()] }); got != want {
			t.Errorf("%s: got %v from %+v, want %v", body, got, ordering, want)
		}
	}
}
