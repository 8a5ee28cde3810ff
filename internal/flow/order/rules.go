package order

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// A Callee is a declared function or method, or else a function value.
type Callee struct {
	Fn     *types.Func
	V      *heap.Value
	Sig    *types.Signature // at this call, with type arguments filled in
	Spread bool             // the last operand is followed by ...
}

// Drifting returns the mark of a text that a source has made to vary.
func (r *Rules) Drifting(kind leak.SourceKind, at ast.Node, subject ast.Expr, detail string) *heap.Mark {
	src := r.Source(kind, at, subject)
	if src.Detail == "" {
		src.Detail = detail
	}
	return &heap.Mark{State: heap.Varying, How: leak.Joined, Src: src}
}

// HasHadItsShare reports whether the function has had more work than its size
// warrants. It then stops following its inputs, but still follows known orders.
func (r *Rules) HasHadItsShare() bool {
	if r.Fn.CycleHead != nil { // it is interpreted several times
		return r.Work > 400+6*r.Fn.Size
	}
	return r.Work > 3000+6*r.Fn.Size
}

// Rules decide what becomes of orders in the loops and the sorts of one function.
type Rules struct {
	idiom.Reader
	heap.Heap
	Interpreter Evaluator

	Vars      map[*types.Var]*heap.Loc
	Params    []*heap.Loc // the inputs, receiver first
	Act       *Activation
	Loops     []*heap.Loop
	Sorted    []SortedCell
	Sorts     []summary.SortedInput
	Addresses map[*heap.Loc]heap.Marks     // for input cells: the inputs that chose where they were written
	ranged    map[*leak.Source][]*heap.Loc // when tracing: the maps that orders are of
	HasCuts   bool                         // some value may be a cut
	InImports bool                         // the last constant text opened an import block
}

// An Evaluator is all that the rules ask of the interpreter.
type Evaluator interface {
	// Eval returns the value of an expression.
	Eval(ast.Expr) *heap.Value
	// Locate returns the place that an expression names.
	Locate(ast.Expr) heap.Place
}

// An Activation is a running function body.
type Activation struct {
	Syntax  *comparator.Func
	Sig     *types.Signature
	Results []*heap.Loc
	Start   int32 // its first tick
}

// MayFail reports whether the function's last result is an error.
func (a *Activation) MayFail() bool {
	results := a.Sig.Results()
	return results.Len() > 0 && syntax.IsError(results.At(results.Len()-1).Type())
}

// A Jump is a path that has left by break, continue, goto or return, and has
// not yet arrived.
type Jump struct {
	Tok    token.Token
	Label  types.Object
	Mem    *heap.Memory
	At     ast.Node
	Failed bool     // returns an error
	Limit  ast.Node // returns because a count has been reached
}

// Variable returns the cell of a local or package-level variable.
func (r *Rules) Variable(obj *types.Var) *heap.Loc {
	l := r.Vars[obj]
	if l == nil {
		l = &heap.Loc{}
		l.Cell = l
		if obj.Parent() == r.Pkg.Scope() {
			l.Global = obj
		}
		r.Vars[obj] = l
	}
	return l
}

// Source returns the one Source of a kind at a node.
func (r *Rules) Source(kind leak.SourceKind, at ast.Node, subject ast.Expr) *leak.Source {
	r.HasOrder = true
	return r.SourceAt(kind, at, subject)
}

func (r *Rules) NamedSource(kind leak.SourceKind, at ast.Node, name string) *leak.Source {
	s := r.Source(kind, at, nil)
	s.Label = name
	return s
}
