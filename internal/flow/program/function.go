package program

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

type fileKind struct{ Test, Generated bool }

// A Function is a declared function, or the initializer of package-level variables.
type Function struct {
	fileKind
	Node ast.Node    // *ast.FuncDecl or *ast.ValueSpec
	Obj  *types.Func // nil for an initializer

	Skipped bool // it is long, generated and of a dependency, and is not interpreted
	Suspect bool // a leak may start in it or in a callee
	Called  bool // by another function of the package
	Dynamic bool // it may be called through an interface or a function value
	Size    int  // the nodes of its syntax
	Sorts   bool // it calls a library's sort

	Summary   *summary.Summary
	Readers   []*Function
	Runs      int
	Reach     int // the most that one of its summaries has had
	Running   bool
	Queued    bool
	Level     int       // engine.depth at its first run
	CycleHead *Function // the first to be analysed of a cycle that it is in, or nil
	Early     bool      // its summary was read before it was complete

	makesError  *bool // nil until it is asked
	Hits        []policy.Hit
	Withheld    []policy.Hit
	Provisional []policy.Hit // leaks, unless the package does something else with their orders
	Handed      heap.Marks   // when tracing: the orders that its callers get
	Ends        []heap.Trail // of concrete marks
	Leftovers   []Leftover
	Ignores     []*directive.Ignore // that have kept something out of its summary
}

var EmptySummary = new(summary.Summary)

// Name returns the identifier that a function, or the first of its variables, is declared by.
func (fn *Function) Name() *ast.Ident {
	if spec, ok := fn.Node.(*ast.ValueSpec); ok {
		return spec.Names[0]
	}
	return fn.Node.(*ast.FuncDecl).Name
}

// IsTestHelper reports whether a function takes a *testing.T or the like.
func (fn *Function) IsTestHelper() bool {
	if fn.Obj == nil {
		return false
	}
	for param := range fn.Obj.Signature().Params().Variables() {
		if t := param.Type(); model.IsNamed(t, "testing", "T") || model.IsNamed(t, "testing", "B") || model.IsNamed(t, "testing", "TB") {
			return true
		}
	}
	return false
}

// Awaited returns the function that is being analysed and that fn's summary depends on, or nil.
func (fn *Function) Awaited() *Function {
	for fn != nil && !fn.Running {
		if fn.CycleHead == fn {
			return nil
		}
		fn = fn.CycleHead
	}
	return fn
}

// A Leftover is a field or a variable that an entry point leaves with an order.
type Leftover struct {
	Owner *types.TypeName // nil for a package-level variable
	Field *types.Var
	V     *heap.Value
	Why   leak.Doubt // it may be sorted before it is read
}
