package fix

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// zone puts a time that is made in the machine's zone into UTC, if the hash is
// all that it is for. Anything else that reads it may need the local zone.
func zone(pass *analysis.Pass, flows []leak.Flow) Fix {
	f := flows[0]
	at := f.Call
	if at == nil {
		at = f.Source.Node
	}
	elsewhere := refusal("the zone may matter to other uses of this time, so convert it to UTC only where it is hashed")
	call, ok := at.(*ast.CallExpr)
	e := newEditor(pass, at)
	if !ok || e == nil {
		return elsewhere
	}
	if slices.ContainsFunc(flows, func(f leak.Flow) bool { return f.How == leak.Shifted }) ||
		f.Source.Subject() == "time.Date" || f.Source.Subject() == "time.ParseInLocation" {
		return refusal("the zone decides which instant the date is, so choose the zone that it is meant in")
	}
	t := trail{editor: e, seen: map[*types.Var]bool{}}
	for _, f := range flows {
		if f.Sink.Class != model.Hash {
			continue
		}
		t.sinks = append(t.sinks, f.Sink.Node, f.Sink.Via)
		if slices.ContainsFunc(flows, func(o leak.Flow) bool { return isShownToo(f.Sink, o.Sink) }) {
			return elsewhere
		}
	}
	if holds(e.declaration(), func(n ast.Node) bool { return e.calls(n, "io.MultiWriter", "io.TeeReader") }) {
		return elsewhere
	}
	stack := slices.Clone(e.path[1:])
	slices.Reverse(stack)
	if result := e.info.TypeOf(call); !model.IsNamed(result, "time", "Time") || result != model.Named(result) || !t.endsInSink(use{call, stack}) {
		return elsewhere
	}
	// The name Local is in t.In(time.Local) and t.Local().
	for _, x := range append([]ast.Expr{call.Fun}, call.Args...) {
		if sel, ok := x.(*ast.SelectorExpr); ok && sel.Sel.Name == "Local" && f.Source.Node == call {
			if obj := e.info.Uses[sel.Sel]; obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "time" {
				e.replace(sel.Sel.Pos(), sel.Sel.End(), "UTC")
				return e.done("use UTC in place of Local")
			}
		}
	}
	e.insert(call.End(), ".UTC()")
	return e.done("add .UTC()")
}

// isShownToo reports whether the callee that hashes a value may also write it, and not only its sum.
func isShownToo(hash, other leak.Sink) bool {
	return (other.Class == model.Write || other.Class == model.Log) && hash.Via != nil && other.Via == hash.Via &&
		(other.Node == nil || !contains(other.Node, hash.Node))
}

// A trail follows a value through the local variables of one function.
type trail struct {
	*editor
	sinks []ast.Node
	seen  map[*types.Var]bool
}

// endsInSink reports whether a value, and all that is computed from it, goes only to the sinks.
func (t trail) endsInSink(u use) bool {
	for _, n := range slices.Backward(u.stack) {
		if slices.Contains(t.sinks, n) {
			return true
		}
		switch n := n.(type) {
		case *ast.CallExpr:
			fn := t.staticCallee(n)
			if fn == nil {
				if t.builtin(n) != "append" && !t.info.Types[n.Fun].IsType() {
					return false
				}
				continue
			}
			switch row := model.FuncOrLogger(fn); {
			case row != nil && row.Op == model.Instant:
				return true
			case row != nil && row.Op == model.Emit:
				writer := t.operands(n)[row.With]
				if address, ok := writer.(*ast.UnaryExpr); ok {
					writer = address.X
				}
				return t.isBuffer(writer) && t.onlyFeedsSink(writer)
			case !onlyConverts(fn):
				return false
			}
		case *ast.AssignStmt:
			return slices.Contains(n.Lhs, u.x) || !slices.ContainsFunc(n.Lhs, func(x ast.Expr) bool { return !t.onlyFeedsSink(x) })
		case *ast.ValueSpec:
			return u.isZeroed() || !slices.ContainsFunc(n.Names, func(x *ast.Ident) bool { return !t.onlyFeedsSink(x) })
		case ast.Stmt:
			return false
		}
	}
	return false
}

// onlyConverts reports whether a function does nothing with its operands but compute its result.
func onlyConverts(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	path := fn.Pkg().Path()
	return slices.Contains([]string{"time", "strings", "strconv", "bytes", "path"}, path) ||
		path == "fmt" && (strings.HasPrefix(fn.Name(), "Sprint") || strings.HasPrefix(fn.Name(), "Append")) ||
		strings.HasPrefix(path, "encoding/") && (strings.HasPrefix(fn.Name(), "Marshal") || fn.Name() == "EncodeToString")
}

func (t trail) isBuffer(x ast.Expr) bool {
	typ := t.info.TypeOf(x)
	return (model.IsNamed(typ, "strings", "Builder") || model.IsNamed(typ, "bytes", "Buffer")) && typ == model.Named(typ)
}

// onlyFeedsSink reports whether x is blank, an error, or a local variable whose every use ends in a sink.
func (t trail) onlyFeedsSink(x ast.Expr) bool {
	v := t.objectOf(x)
	if types.ExprString(x) == "_" || t.seen[v] || v != nil && v.Type() == types.Universe.Lookup("error").Type() {
		return true
	}
	if v == nil || v.Kind() != types.LocalVar {
		return false
	}
	t.seen[v] = true
	for u := range t.usesOf(v) {
		if !t.endsInSink(u) {
			return false
		}
	}
	return true
}
