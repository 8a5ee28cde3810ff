package fix

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/model"
)

// Zone puts a time that is made in the machine's zone into UTC.
func Zone(pass *analysis.Pass, leak flow.Leak, f flow.Flow) *Fix {
	call, ok := leak.At.(*ast.CallExpr)
	if !ok || slices.ContainsFunc(leak.Flows, func(o flow.Flow) bool { return o.Source.Kind != flow.Zone || o.Source != f.Source }) {
		return nil
	}
	e := newEditor(pass, call)
	if e == nil {
		return nil
	}
	// The name Local is in time.Date(…, time.Local), t.In(time.Local) and t.Local().
	for _, x := range append([]ast.Expr{call.Fun}, call.Args...) {
		if sel, ok := x.(*ast.SelectorExpr); ok && sel.Sel.Name == "Local" && f.Source.Node == call {
			if obj := e.info.Uses[sel.Sel]; obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "time" {
				e.replace(sel.Sel.Pos(), sel.Sel.End(), "UTC")
				return e.done("use UTC in place of Local")
			}
		}
	}
	// To convert what time.Date has built comes too late: the instant is already another.
	if t := e.info.TypeOf(call); f.Source.Subject() == "time.Date" || f.Source.Subject() == "time.ParseInLocation" || !model.IsNamed(t, "time", "Time") || t != model.Named(t) {
		return nil
	}
	e.insert(call.End(), ".UTC()")
	return e.done("add .UTC()")
}
