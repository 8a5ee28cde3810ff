package analyzers_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/testtool"
)

// Findings must rest on what code does. These tests change all else about the cases.

func load(t *testing.T, dir string) []*packages.Package {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadAllSyntax | packages.NeedModule}, "./...")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("cannot load the cases: ", err)
	}
	return pkgs
}

// findings returns the line, the analyzer and the class of each finding.
func findings(t *testing.T, pkgs []*packages.Package) (lines []string) {
	t.Helper()
	graph, err := checker.Analyze(analyzers.All, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			p := action.Package.Fset.Position(d.Pos)
			lines = append(lines, fmt.Sprintf("%s/%s:%d %s %s", action.Package.Name, filepath.Base(p.Filename), p.Line, action.Analyzer.Name, d.Category))
		}
	}
	slices.Sort(lines)
	return lines
}

var misleading = strings.Fields("sort sorted isSorted log logf debug trace warn newError fail equal isLeader primary id name count size quorum plain")

// A disguise gives functions misleading names, and takes comments out or puts them in. Lines stay where they are.
type disguise struct {
	random   *rand.Rand
	names    map[types.Object]string
	abstract map[string]bool // the methods of interfaces
}

func (d *disguise) nameOf(obj types.Object) string {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Pkg() == nil || !strings.HasPrefix(fn.Pkg().Path(), "example.com/cases/") || fn.Name() == "init" || fn.Name() == "_" ||
		fn.Signature().Recv() != nil && (fn.Exported() || d.abstract[fn.Name()]) { // it may implement an interface
		return ""
	}
	if d.names[fn.Origin()] == "" {
		name := fmt.Sprintf("%s_%d", misleading[d.random.IntN(len(misleading))], len(d.names))
		if fn.Exported() {
			name = strings.ToUpper(name[:1]) + name[1:]
		}
		d.names[fn.Origin()] = name
	}
	return d.names[fn.Origin()]
}

func (d *disguise) apply(t *testing.T, pkg *packages.Package, file *ast.File) {
	var edits []analysis.TextEdit
	tokens := pkg.Fset.File(file.Pos())
	text := testtool.Read(t, tokens.Name())
	for _, group := range file.Comments {
		for _, c := range group.List {
			if !strings.Contains(strings.ToLower(c.Text), "detvet") && !strings.Contains(c.Text, "generated") {
				edits = append(edits, analysis.TextEdit{Pos: c.Pos(), End: c.End(), NewText: []byte("//" + strings.Repeat("\n//", strings.Count(c.Text, "\n")))})
			}
		}
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.Ident:
			if name := d.nameOf(pkg.TypesInfo.ObjectOf(n)); name != "" {
				edits = append(edits, analysis.TextEdit{Pos: n.Pos(), End: n.End(), NewText: []byte(name)})
			}
		case *ast.BlockStmt:
			if d.random.IntN(4) == 0 {
				edits = append(edits, analysis.TextEdit{Pos: n.Rbrace, End: n.Rbrace, NewText: []byte("/*" + strings.Repeat(" sorted log", 500) + "*/")})
			}
		}
	}
	slices.SortFunc(edits, func(a, b analysis.TextEdit) int { return int(b.Pos - a.Pos) })
	for _, e := range edits {
		text = text[:tokens.Offset(e.Pos)] + string(e.NewText) + text[tokens.Offset(e.End):]
	}
	if err := os.WriteFile(tokens.Name(), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestCommentsAndNamesChangeNoFinding(t *testing.T) {
	want := findings(t, load(t, cases))
	for seed := range uint64(3) {
		dir := testtool.Copy(t, "testdata/cases")
		pkgs := load(t, dir)
		d := &disguise{rand.New(rand.NewPCG(seed, 0)), map[types.Object]string{}, map[string]bool{}}
		for _, pkg := range pkgs {
			for _, obj := range pkg.TypesInfo.Defs {
				if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
					d.abstract[fn.Name()] = true
				}
			}
		}
		for _, pkg := range pkgs {
			for _, file := range pkg.Syntax {
				d.apply(t, pkg, file)
			}
		}
		if got := findings(t, load(t, dir)); !slices.Equal(got, want) {
			only := func(a, b []string) []string {
				return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) })
			}
			t.Errorf("seed %d: gained %q, lost %q", seed, only(got, want), only(want, got))
		}
	}
}
