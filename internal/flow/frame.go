package flow

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/model"
)

// Bounds on one function. Past either, the function gets no findings, and a
// call of it counts as one that cannot be resolved.
const (
	maxWork  = 1 << 21 // syntax nodes interpreted, and values and cells visited
	maxCells = 1 << 15 // variables and objects written
)

// hasHadItsShare reports whether the function has had more work than its size
// warrants. It then stops following its inputs, but still follows known orders.
func (f *frame) hasHadItsShare() bool {
	if f.fn.cycleHead != nil { // it is interpreted several times
		return f.work > 400+6*f.fn.size
	}
	return f.work > 3000+6*f.fn.size
}

var errBound = errors.New("bound reached")

// A Heap holds the objects of one function, and the memory of the path that is being interpreted.
type Heap struct {
	mem         *memory
	cells       []*loc // by slot
	tick        int32  // counts cells and loops, to tell which is older
	walks       int32
	work        int
	hasOrder    bool     // some value has a concrete source
	statementAt ast.Node // the statement that was begun last

	tracing bool // all that becomes of each order is recorded
	ends    []end
}

// A Reader recognises idioms in the syntax of one function.
type Reader struct {
	*Package
	fn     *function
	charge func(work int) // is told of the nodes that are visited

	cachedShape *shape
	placed      int // the sinks whose conditions have been looked at
}

// Rules decide what becomes of orders in the loops and the sorts of one function.
type Rules struct {
	Reader
	Heap
	interpreter Evaluator

	vars      map[*types.Var]*loc
	params    []*loc // the inputs, receiver first
	act       *activation
	loops     []*loop
	sorted    []sortedCell
	sorts     []sortedInput
	addresses map[*loc]marks     // for input cells: the inputs that chose where they were written
	ranged    map[*Source][]*loc // when tracing: the maps that orders are of
	hasCuts   bool               // some value may be a cut
	inImports bool               // the last constant text opened an import block
}

// An Evaluator is all that the rules ask of the interpreter.
type Evaluator interface {
	// eval returns the value of an expression.
	eval(ast.Expr) *value
	// locate returns the place that an expression names.
	locate(ast.Expr) place
}

// A Watcher follows the data of one function into sinks.
type Watcher struct {
	Rules
	caller Caller

	hits       []hit
	withheld   []hit
	effects    []effect
	resets     []*loc   // writers that have been emptied
	formatting int      // String methods that are running for fmt
	ending     ast.Stmt // the end of the block, if nothing branches on the way there
	unread     map[ast.Node]bool
}

// A Caller is all that a watcher asks of the interpreter: to run a String or a Write method.
type Caller interface {
	// method returns the method of a value's type, and the receiver to call it with.
	method(x operand, pkg *types.Package, name string) (*types.Func, operand)
	// callMethod interprets a call of a method, and returns its results.
	callMethod(fn *types.Func, operands []operand, at ast.Node) []*value
}

// A frame interprets one declared function, with the closures inside it.
type frame struct {
	Watcher

	locals    []*loc // the variables, in the order of their declarations
	jumps     []jump
	defers    []deferred
	closures  []*closure
	callbacks []callback
	labels    map[types.Object]arrival  // how the path last came to each
	carries   carries                   // of the gotos that lead backwards
	inlined   []*ast.FuncLit            // the literals that are running
	branches  int                       // the bodies of if statements and clauses that are running
	consumers []func()                  // goroutines that wait for a channel to be closed
	goroutine ast.Node                  // the go statement that is running, if it is in no loop
	spare     []resolvedInput           // room for the next application
	told      map[*Source]model.Classes // the sinks that each source has been reported at
	skipped   bool                      // has passed over a call to save work
	hasSorted bool                      // it has called a library's sort
	maySort   bool                      // it has a branch that sorts if the caller asks for that

	unresolvedAt ast.Node // when tracing: the last call that could not be resolved
	borrowed     []*value // when tracing: what code that is not followed may have pointers to
}

// A journal is all that interpreting has added to a frame, other than memory.
// Its lists only grow, so it is a checkpoint to go back to.
type journal struct {
	jumps     []jump
	defers    []deferred
	closures  []*closure
	callbacks []callback
	hits      []hit
	withheld  []hit
	effects   []effect
	ends      []end
	sorted    []sortedCell
	sorts     []sortedInput
}

func (f *frame) checkpoint() journal {
	return journal{f.jumps, f.defers, f.closures, f.callbacks, f.hits, f.withheld, f.effects, f.ends, f.sorted, f.sorts}
}

func (f *frame) goBackTo(j *journal) {
	f.jumps, f.defers, f.closures, f.callbacks = j.jumps, j.defers, j.closures, j.callbacks
	f.hits, f.withheld, f.effects = j.hits, j.withheld, j.effects
	f.ends, f.sorted, f.sorts = j.ends, j.sorted, j.sorts
}

// An activation is a running function body.
type activation struct {
	syntax  *comparator.Func
	sig     *types.Signature
	results []*loc
	start   int32 // its first tick
}

// mayFail reports whether the function's last result is an error.
func (a *activation) mayFail() bool {
	results := a.sig.Results()
	return results.Len() > 0 && isError(results.At(results.Len()-1).Type())
}

// A jump is a path that has left by break, continue, goto or return, and has
// not yet arrived.
type jump struct {
	tok    token.Token
	label  types.Object
	mem    *memory
	at     ast.Node
	failed bool     // returns an error
	limit  ast.Node // returns because a count has been reached
}

type deferred struct {
	callee   callee
	operands []operand
	call     *ast.CallExpr
}

func newFrame(p *Package, fn *function) *frame {
	f := new(frame)
	f.Reader = Reader{Package: p, fn: fn, charge: f.spend}
	f.Heap = Heap{mem: new(memory), tracing: p.format.Tracing}
	f.vars, f.interpreter, f.caller = map[*types.Var]*loc{}, f, f
	return f
}

func (f *frame) spend(n int) {
	if f.work += n; f.work > maxWork {
		panic(errBound)
	}
}

// inputs returns symbolic operands for a function with this signature.
func (f *frame) inputs(sig *types.Signature) []*value {
	var values []*value
	for i, t := range operandTypes(sig) {
		l := f.newCell()
		l.param, l.typ = int32(i+1), t
		f.params = append(f.params, l)
		if isError(t) || model.HasInfo(t, types.IsBoolean) {
			values = append(values, stable)
		} else {
			values = append(values, l.initial())
		}
	}
	return values
}

// run interprets a function body, and returns its results. It leaves f.mem nil
// if the body never returns.
func (f *frame) run(fn *comparator.Func, sig *types.Signature, operands []*value) []*value {
	outer, jumps, defers, sorted, guards := f.act, len(f.jumps), len(f.defers), len(f.sorted), f.mem.guards
	act := &activation{syntax: fn, sig: sig, start: f.tick}
	f.act = act
	for i, name := range fn.Params() {
		if name != nil && i < len(operands) {
			f.declare(name, operands[i])
		}
	}
	for result := range sig.Results().Variables() {
		act.results = append(act.results, f.newVariable(result, f.zero(result.Type())))
	}

	f.block(fn.Body.List)

	// What a failed call leaves behind is seldom used, and often not yet sorted.
	var failed *memory
	f.sortedElsewhere(f.mem, sorted)
	for _, j := range f.jumps[jumps:] {
		if j.tok == token.RETURN && j.failed {
			failed = j.mem
		} else if j.tok == token.RETURN {
			f.sortedElsewhere(j.mem, sorted)
			f.mem = f.merge(f.mem, j.mem)
		}
	}
	f.jumps = f.jumps[:jumps]
	if f.mem == nil {
		f.mem = failed
	}
	for i := len(f.defers) - 1; i >= defers && f.mem != nil; i-- {
		d := f.defers[i]
		f.invoke(d.callee, d.operands, d.call)
	}
	f.defers, f.act = f.defers[:defers], outer

	results := make([]*value, len(act.results))
	for i, l := range act.results {
		results[i] = stable
		if f.mem != nil {
			results[i] = f.load(l)
		}
	}
	if f.mem != nil {
		f.mem.guards = guards
	}
	return results
}

func (f *frame) declare(name *ast.Ident, v *value) {
	if obj, ok := f.info.Defs[name].(*types.Var); ok {
		f.newVariable(obj, v)
	}
}

func (f *frame) newVariable(obj *types.Var, v *value) *loc {
	l := f.newCell()
	if v == stable && !isScalar(obj.Type()) && !isError(obj.Type()) {
		v = l.initial() // nil
	}
	if v == stable {
		l.first = stable
	} else {
		f.put(l, f.trimmed(v))
	}
	f.vars[obj] = l
	f.locals = append(f.locals, l)
	return l
}

// variable returns the cell of a local or package-level variable.
func (f *frame) variable(obj *types.Var) *loc {
	l := f.vars[obj]
	if l == nil {
		l = &loc{}
		l.cell = l
		if obj.Parent() == f.pkg.Scope() {
			l.global = obj
		}
		f.vars[obj] = l
	}
	return l
}

// isParam reports whether e names a parameter of the running function.
func (f *frame) isParam(e ast.Expr) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	if !ok {
		return false
	}
	v, ok := f.info.Uses[name].(*types.Var)
	return ok && v.Kind() == types.ParamVar
}
