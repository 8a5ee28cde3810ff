package flow

import (
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/testtool"
)

// local holds the fields that mean something only inside one package, and are left out of facts.
var local = strings.Fields(`
	Value.Typ Closure.Calls Mark.Teller Mark.Loop Mark.Gather Mark.Call
	Loc.Kids Loc.Global Loc.Typ Loc.Born Loc.Made Loc.Slot Loc.slot Loc.Dirty Loc.Loss Loc.OwnLoss Loc.visited Loc.ReadAt Loc.symbols Loc.Cell
	Source.Expr Source.Label Source.Merged Source.Dropped Sink.Via Sink.Aside Sink.IsKept Sink.IsList
	Trail.IsSequence Trail.IsChoice Trail.Call Tie.Elem Ordering.Delegate Ordering.KeyFunc Ordering.Field`)

// difference returns the first field in which a decoded summary is not what was encoded, or "".
func difference(fset *token.FileSet, a, b reflect.Value) string {
	if a.Kind() == reflect.Pointer || a.Kind() == reflect.Interface {
		if a.IsNil() || b.IsNil() {
			return unless(a.IsNil() == b.IsNil(), "nil")
		}
	}
	if a.CanInterface() {
		switch x := a.Interface().(type) {
		case leak.Site:
			y := b.Interface().(leak.Site)
			return unless(x.Where(fset) == y.Where(fset) && x.Text() == y.Text(), "Site")
		case *leak.History:
			return difference(fset, reflect.ValueOf(x.Events()), reflect.ValueOf(b.Interface().(*leak.History).Events()))
		case *heap.Loc:
			if y := b.Interface().(*heap.Loc); x.IsInput() {
				return unless(x.Step == y.Step && x.Depth == y.Depth && (x.Global != nil || x.Param == y.Param), "Loc") + difference(fset, reflect.ValueOf(x.Parent), reflect.ValueOf(y.Parent))
			}
		}
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return difference(fset, a.Elem(), b.Elem())
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if d := difference(fset, a.Index(i), b.Index(i)); d != "" {
				return d
			}
		}
		return unless(a.Len() == b.Len(), "length")
	case reflect.Struct:
		for i := range a.NumField() {
			if name := a.Type().Name() + "." + a.Type().Field(i).Name; !slices.Contains(local, name) {
				if d := difference(fset, a.Field(i), b.Field(i)); d != "" {
					return name + " " + d
				}
			}
		}
		return ""
	}
	return unless(a.Equal(b), "value")
}

func unless(same bool, what string) string {
	if same {
		return ""
	}
	return what
}

// A field that is added to a summary must be encoded, or else be listed in local.
func TestSummariesSurviveTheirEncoding(t *testing.T) {
	config := &packages.Config{Dir: filepath.Join(testtool.Root(), "testdata", "cases"), Mode: packages.LoadAllSyntax | packages.NeedModule}
	pkgs, err := packages.Load(config, "./...", "text/template", "go/doc")
	if err != nil {
		t.Fatal(err)
	}
	for _, tracing := range []bool{false, true} {
		analyzer := *Analyzer
		analyzer.Run = func(pass *analysis.Pass) (any, error) { return analyse(pass, tracing), nil }
		graph, err := checker.Analyze([]*analysis.Analyzer{&analyzer}, pkgs, nil)
		if err != nil {
			t.Fatal(err)
		}
		count := 0
		for _, action := range graph.Roots {
			result := action.Result.(*Result)
			result.Findings(false)
			for _, fn := range result.engine.Order {
				format := result.engine.Format
				decoded := format.Decode(format.Encode(fn.Summary))
				if d := difference(format.Fset, reflect.ValueOf(fn.Summary), reflect.ValueOf(decoded)); d != "" {
					t.Errorf("%s.%s, tracing %t: %s", format.Package, fn.Name(), tracing, d)
				}
				if !fn.Summary.IsEmpty() {
					count++
				}
			}
		}
		if count < 500 {
			t.Errorf("only %d summaries say anything", count)
		}
	}
}
