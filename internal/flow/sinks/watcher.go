package sinks

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/summary"
)

// A Watcher follows the data of one function into sinks.
type Watcher struct {
	order.Rules
	Caller Caller

	Hits       []policy.Hit
	Withheld   []policy.Hit
	Effects    []summary.Effect
	Resets     []*heap.Loc       // writers that have been emptied
	formatting int               // String methods that are running for fmt
	Ending     ast.Stmt          // the end of the block, if nothing branches on the way there
	unread     map[ast.Node]bool // calls, once they are asked for
	keys       map[ast.Node]bool // the calls whose results are only keys of scratch maps
}

// A Caller is all that a watcher asks of the interpreter: to run a String or a Write method.
type Caller interface {
	// Method returns the method of a value's type, and the receiver to call it with.
	Method(x heap.Operand, pkg *types.Package, name string) (*types.Func, heap.Operand)
	// CallMethod interprets a call of a method, and returns its results.
	CallMethod(fn *types.Func, operands []heap.Operand, at ast.Node) []*heap.Value
}
