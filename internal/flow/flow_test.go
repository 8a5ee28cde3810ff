package flow

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/leak"
)

// newPass type-checks a package that has no imports.
func newPass(t testing.TB, source string) *analysis.Pass {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p\n"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
	}
	pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	pass := &analysis.Pass{
		Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info,
		AllObjectFacts:    func() []analysis.ObjectFact { return nil },
		AllPackageFacts:   func() []analysis.PackageFact { return nil },
		ExportObjectFact:  func(types.Object, analysis.Fact) {},
		ExportPackageFact: func(analysis.Fact) {},
	}
	directives, _ := Directives.Run(pass)
	pass.ResultOf = map[*analysis.Analyzer]any{Directives: directives}
	return pass
}

func findingsOf(pass *analysis.Pass) leak.Findings {
	copied := *pass
	pass = &copied
	result, _ := run(pass)
	pass.AllObjectFacts, pass.AllPackageFacts = nil, nil // a driver need not answer once the pass has ended
	return result.(*Result).Findings(false)
}

const (
	keysSource = "func keys(m map[string]int) (list []string) { for k := range m { list = append(list, k) }; return }\n"
	joinSource = "func join(list []string) (text string) { for _, s := range list { text += s }; return }\n"
)

func TestPanicNamesTheFunctionAndSparesTheRest(t *testing.T) {
	pass := newPass(t, keysSource+joinSource+"func Bad(m map[string]int) { for range m { var x int; _ = x } }\nfunc Good(m map[string]int) string { return join(keys(m)) }")
	ast.Inspect(pass.Files[0], func(n ast.Node) bool {
		if decl, ok := n.(*ast.GenDecl); ok {
			decl.Specs[0] = &ast.TypeSpec{Name: ast.NewIdent("x"), Type: ast.NewIdent("int")} // in a var declaration
		}
		return true
	})
	if found := findingsOf(pass); len(found.Failures) != 1 || found.Failures[0].Func != "p.Bad" || len(found.Leaks) != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestFactsNeedOnlyWhatExportedFunctionsCall(t *testing.T) {
	result, _ := run(newPass(t, keysSource+joinSource+"func Keys(m map[string]int) []string { return keys(m) }\nfunc hidden(m map[string]int) string { return join(keys(m)) }"))
	r := result.(*Result)
	interpreted := func() (names []string) {
		for _, fn := range r.engine.Order {
			if fn.Runs > 0 {
				names = append(names, fn.Obj.Name())
			}
		}
		return names
	}
	if got := interpreted(); !slices.Equal(got, []string{"keys", "Keys"}) {
		t.Errorf("for the facts: %v", got)
	}
	r.Findings(false)
	if got := interpreted(); !slices.Equal(got, []string{"keys", "join", "Keys", "hidden"}) {
		t.Errorf("for the findings: %v", got)
	}
}

// repeat joins n copies of a text, in which # is the copy's number and @ the next.
func repeat(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(text))
	}
	return b.String()
}

const start = "func F(m map[string]int, c bool) string {\n"

// Each shape leaks, and grows in one direction.
var shapes = []struct {
	name   string
	size   int
	source func(n int) string
}{
	{"functions", 200, func(n int) string {
		return repeat(n, "func F#(m map[string]int) int { return len(keys(m)) }\n") + start + "return join(keys(m)) }"
	}},
	{"statements", 200, func(n int) string {
		return start + "l0 := keys(m)\n" + repeat(n, "l@ := l#\nif c { l@ = append(l#, \"x\") }\n") + fmt.Sprintf("return join(l%d) }", n)
	}},
	{"call depth", 1000, func(n int) string {
		return start + "return join(f0(keys(m))) }\n" + repeat(n, "func f#(l []string) []string { return f@(l) }\n") + fmt.Sprintf("func f%d(l []string) []string { return l }", n)
	}},
	{"recursive cycle", 100, func(n int) string {
		return start + "return join(f0(keys(m))) }\n" + repeat(n, "func f#(l []string) []string { if len(l) > 9 { return l }; return f@(l) }\n") + fmt.Sprintf("func f%d(l []string) []string { return f0(l) }", n)
	}},
	{"cycle that appends", 1000, func(n int) string {
		return start + "return join(f0(nil, m)) }\n" + repeat(n, "func f#(l []string, m map[string]int) []string { for k := range m { l = append(l, k) }; if len(l) > 9 { return l }; return f@(l, m) }\n") +
			fmt.Sprintf("func f%d(l []string, m map[string]int) []string { return f0(l, m) }", n)
	}},
	{"nested loops", 20, func(n int) string {
		return start + "text, n := \"\", 0\nfor k := range m { text += k\n" + repeat(n, "for _, v := range m { n += v\n") + repeat(n+1, "}") + "\nreturn text }"
	}},
	{"fields", 100, func(n int) string {
		return "type T struct {" + repeat(n, "f# []string\n") + "}\n" + start + "var t T\nt.f0 = keys(m)\n" + repeat(n-1, "t.f@ = append(t.f#, \"x\")\n") + "return join(t.f9) }"
	}},
}

func TestLargeInputKeepsItsFinding(t *testing.T) {
	for _, shape := range shapes {
		if found := findingsOf(newPass(t, keysSource+joinSource+shape.source(10*shape.size))); len(found.Leaks) == 0 || len(found.Failures) > 0 {
			t.Errorf("%s: %d leaks, failures %v", shape.name, len(found.Leaks), found.Failures)
		}
	}
}

func TestPastABoundOnlyThatFunctionIsQuiet(t *testing.T) {
	found := findingsOf(newPass(t, keysSource+joinSource+shapes[1].source(1<<15)+"\nfunc G(m map[string]int) string { return join(keys(m)) }"))
	if len(found.Leaks) != 1 || len(found.Gaps) != 1 || len(found.Failures) > 0 {
		t.Errorf("%d leaks, %d gaps, failures %v", len(found.Leaks), len(found.Gaps), found.Failures)
	}
}

func TestLiteralsThatCallEachOtherEnd(t *testing.T) {
	source := start + "l := keys(m)\nf0 := func() { l = append(l, \"\") }\n" + repeat(7, "f@ := func() {"+strings.Repeat("f#();", 20)+"}\n") + "f7(); return join(l) }"
	if found := findingsOf(newPass(t, keysSource+joinSource+source)); len(found.Leaks) != 1 || len(found.Failures) > 0 {
		t.Errorf("%d leaks, failures %v", len(found.Leaks), found.Failures)
	}
}

// Each callback leads to the function that calls it back.
func TestCallbacksThatLeadBackEnd(t *testing.T) {
	for name, source := range map[string]string{
		"method": `type Lister interface{ List(text string) []string }
			type Dir struct{ a, b, c Lister }
			func (d *Dir) List(text string) []string { d.b.List(text); d.c.List(text); return d.a.List(text) }
			func F(m map[string]int) string { d := &Dir{}; d.a, d.b, d.c = d, d, d; d.List(join(keys(m))); return join(keys(m)) }`,
		"function": `type Step func(next Step, list []string)
			func again(next Step, list []string) { next(next, list) }
			func F(m map[string]int) string { again(again, keys(m)); return join(keys(m)) }`,
	} {
		if found := findingsOf(newPass(t, keysSource+joinSource+source)); len(found.Leaks) != 1 || len(found.Failures) > 0 {
			t.Errorf("%s: %d leaks, failures %v", name, len(found.Leaks), found.Failures)
		}
	}
}

// There are 40⁸ paths to the last of nine objects.
func TestSharedObjectsAreReadOnce(t *testing.T) {
	source := "type N struct { l []string\n" + repeat(40, "p# *N\n") + "}\nfunc New(m map[string]int) *N { n0 := &N{l: keys(m)}\n" +
		repeat(8, "n@ := &N{l: keys(m), "+strings.ReplaceAll(repeat(40, "p#: %, "), "%", "n#")+"}\n") + "return n8 }\n" +
		"func (n *N) Text() string { return join(n.l) }"
	if found := findingsOf(newPass(t, keysSource+joinSource+source)); len(found.Leaks) == 0 || len(found.Failures) > 0 {
		t.Errorf("%d leaks, failures %v", len(found.Leaks), found.Failures)
	}
}

// BenchmarkTenTimes reports the cost of ten times the input, as a multiple.
func BenchmarkTenTimes(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			passes := []*analysis.Pass{newPass(b, keysSource+joinSource+shape.source(shape.size)), newPass(b, keysSource+joinSource+shape.source(10*shape.size))}
			var seconds, bytes [2]float64
			for b.Loop() {
				for i, pass := range passes {
					var before, after runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&before)
					start := time.Now()
					findingsOf(pass)
					seconds[i] += time.Since(start).Seconds()
					runtime.ReadMemStats(&after)
					bytes[i] += float64(after.TotalAlloc - before.TotalAlloc)
				}
			}
			b.ReportMetric(seconds[1]/seconds[0], "x-time")
			b.ReportMetric(bytes[1]/bytes[0], "x-memory")
		})
	}
}
