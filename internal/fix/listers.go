package fix

import (
	"go/ast"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// Listers finds the functions that do nothing but return the list of a
// collector, so that their callers may sort it, also in other packages.
var Listers = &analysis.Analyzer{
	Name:       "detlisters",
	Doc:        "find functions that only list a map's entries, for detvet's fixes",
	Run:        findListers,
	ResultType: reflect.TypeFor[listers](),
	FactTypes:  []analysis.Fact{new(listerFact)},
}

type listers map[types.Object]bool

type listerFact struct{}

func (*listerFact) AFact() {}

func (*listerFact) String() string { return "lister" }

func findListers(pass *analysis.Pass) (any, error) {
	for _, file := range pass.Files {
		for _, d := range file.Decls {
			if decl, ok := d.(*ast.FuncDecl); ok && pass.TypesInfo.Defs[decl.Name] != nil && onlyLists(pass, file, decl) {
				pass.ExportObjectFact(pass.TypesInfo.Defs[decl.Name], new(listerFact))
			}
		}
	}
	found := listers{}
	for _, fact := range pass.AllObjectFacts() {
		found[fact.Object] = true
	}
	return found, nil
}

// onlyLists reports whether a function declares a list, fills it in a collector, and returns it.
func onlyLists(pass *analysis.Pass, file *ast.File, decl *ast.FuncDecl) bool {
	if decl.Body == nil || len(decl.Body.List) < 2 || len(decl.Body.List) > 4 || decl.Type.Results.NumFields() != 1 {
		return false
	}
	last := len(decl.Body.List) - 1
	loop, isLoop := decl.Body.List[last-1].(*ast.RangeStmt)
	end, isReturn := decl.Body.List[last].(*ast.ReturnStmt)
	if !isLoop || !isReturn {
		return false
	}
	e := &editor{pass: pass, info: pass.TypesInfo, file: file, path: []ast.Node{loop, decl.Body, decl, file}}
	c, ok := e.collectorAt(0)
	if !ok || holds(&ast.BlockStmt{List: decl.Body.List[:last-1]}, isJump) {
		return false
	}
	return len(end.Results) == 0 && c.list.Kind() == types.ResultVar || len(end.Results) == 1 && e.objectOf(end.Results[0]) == c.list
}

func (e *editor) isLister(fn *types.Func) bool {
	return fn != nil && e.pass.ResultOf[Listers].(listers)[fn.Origin()]
}
