package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/model"
)

// The effects of some code are what it may do, itself or through the functions
// of this package that it mentions.
type effects struct {
	assigned []ast.Expr      // what gets a new value
	removals []*ast.CallExpr // calls of delete and clear
	foreign  []foreignCall
	syncs    []ast.Node // where another goroutine may act: channel operations, locks and waits
	reached  []ast.Node // the code itself, and the bodies of the functions
	unknown  bool       // code runs that cannot be read, such as a callback
}

// A foreignCall calls a function of another package.
type foreignCall struct {
	fn       *types.Func
	operands []ast.Expr // the receiver, if any, and the arguments
}

// isOpaque reports whether the function may do anything with what it can reach.
func (c foreignCall) isOpaque() bool {
	if isLibrary(c.fn.Pkg()) {
		return strings.HasSuffix(c.fn.Pkg().Path(), "/template") && strings.HasPrefix(c.fn.Name(), "Execute")
	}
	return model.FuncOrLogger(c.fn) == nil
}

// maxReached bounds the functions that are read. What lies past it is unknown code.
const maxReached = 200

// A reader gathers effects.
type reader struct {
	*editor
	effects
}

func (e *editor) effectsOf(code ast.Node) effects {
	r := reader{e, effects{reached: []ast.Node{code}}}
	for i := 0; i < len(r.reached) && i < maxReached; i++ {
		ast.PreorderStack(r.reached[i], nil, r.read)
	}
	r.unknown = r.unknown || len(r.reached) > maxReached
	return r.effects
}

func (r *reader) enqueue(bodies ...ast.Node) {
	for _, body := range bodies {
		if len(r.reached) <= maxReached && !slices.Contains(r.reached, body) {
			r.reached = append(r.reached, body)
		}
	}
}

func (r *reader) read(n ast.Node, stack []ast.Node) bool {
	r.assigned = append(r.assigned, r.targets(n)...)
	switch n := n.(type) {
	case *ast.SendStmt:
		r.syncs = append(r.syncs, n)
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			r.syncs = append(r.syncs, n)
		}
	case *ast.RangeStmt:
		switch r.underlying(n.X).(type) {
		case *types.Chan:
			r.syncs = append(r.syncs, n)
		case *types.Signature:
			fn := r.staticCallee(n.X)
			r.unknown = r.unknown || fn == nil || !isLibrary(fn.Pkg())
		}
	case *ast.CallExpr:
		r.call(n)
	case *ast.SelectorExpr:
		if s := r.info.Selections[n]; s != nil && s.Kind() != types.FieldVal && s.Obj().Pkg() != r.pass.Pkg {
			call, ok := stack[len(stack)-1].(*ast.CallExpr)
			r.unknown = r.unknown || !ok || call.Fun != n // a method value, called who knows where
		}
	case *ast.Ident:
		r.mention(r.info.Uses[n])
	}
	return true
}

// targets returns what a statement assigns to, without the variables that it declares.
func (e *editor) targets(n ast.Node) []ast.Expr {
	var all []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		all = slices.Clone(n.Lhs)
	case *ast.IncDecStmt:
		all = []ast.Expr{n.X}
	case *ast.RangeStmt:
		all = []ast.Expr{n.Key, n.Value}
	}
	return slices.DeleteFunc(all, func(x ast.Expr) bool {
		name, isName := x.(*ast.Ident)
		return x == nil || isName && e.info.Uses[name] == nil
	})
}

// mention takes a function that is named for one that runs.
func (r *reader) mention(obj types.Object) {
	switch obj := obj.(type) {
	case *types.Func:
		switch {
		case isAbstract(obj):
			r.enqueue(r.methodsNamed(obj.Name())...)
			r.unknown = r.unknown || !isPassive(obj)
		case obj.Pkg() == r.pass.Pkg:
			if decl := r.declarationOf(obj); decl != nil {
				r.enqueue(decl.Body)
			} else {
				r.unknown = true
			}
		}
	case *types.Var:
		if _, isFunc := obj.Type().Underlying().(*types.Signature); isFunc {
			literals := r.literalsOf(obj)
			r.enqueue(literals...)
			r.unknown = r.unknown || literals == nil
		}
	}
}

func (r *reader) call(call *ast.CallExpr) {
	switch callee := typeutil.Callee(r.info, call).(type) {
	case *types.Builtin:
		if callee.Name() == "delete" || callee.Name() == "clear" {
			r.removals = append(r.removals, call)
		}
		if _, isSlice := r.underlying(firstOf(call.Args)).(*types.Slice); isSlice && (callee.Name() == "copy" || callee.Name() == "clear") {
			r.assigned = append(r.assigned, call.Args[0])
		}
	case *types.Func:
		if callee.Pkg() == r.pass.Pkg || callee.Pkg() == nil {
			return
		}
		if isSync(callee) {
			r.syncs = append(r.syncs, call)
		}
		r.foreign = append(r.foreign, foreignCall{callee, r.operands(call)})
		for _, arg := range call.Args {
			r.handOver(arg, callee)
		}
	case nil:
		_, isLiteral := ast.Unparen(call.Fun).(*ast.FuncLit)
		r.unknown = r.unknown || !isLiteral && !r.info.Types[call.Fun].IsType()
	}
}

// handOver reads the methods that another package may call on an argument.
func (r *reader) handOver(arg ast.Expr, to *types.Func) {
	switch ast.Unparen(arg).(type) {
	case *ast.CallExpr, *ast.IndexExpr, *ast.StarExpr, *ast.TypeAssertExpr:
		_, isFunc := r.underlying(arg).(*types.Signature)
		from := r.staticCallee(arg)
		r.unknown = r.unknown || isFunc && (from == nil || !isLibrary(from.Pkg()))
	}
	t := r.info.TypeOf(arg)
	if t == nil {
		return
	}
	row := model.FuncOrLogger(to)
	onlyFormats := to.Pkg().Path() == "fmt" || row != nil && (row.Op == model.Emit || row.Op == model.Consume)
	for _, selected := range typeutil.IntuitiveMethodSet(t, nil) {
		switch method := selected.Obj().(*types.Func); {
		case !method.Exported() || onlyFormats && !isFormatter(method.Name()):
		case isAbstract(method):
			r.enqueue(r.methodsNamed(method.Name())...)
		default:
			r.mention(method)
		}
	}
}

func firstOf(list []ast.Expr) ast.Expr {
	if len(list) == 0 {
		return nil
	}
	return list[0]
}

func isAbstract(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

func isFormatter(method string) bool {
	return strings.HasPrefix(method, "Marshal") || strings.HasPrefix(method, "Write") ||
		slices.Contains([]string{"String", "GoString", "Error", "Format"}, method)
}

// isPassive reports whether an interface's method is taken to leave its
// caller's data alone: it writes, logs, formats or describes.
func isPassive(method *types.Func) bool {
	return isFormatter(method.Name()) || model.FuncOrLogger(method) != nil ||
		method.Pkg() != nil && slices.Contains([]string{"context", "go/ast", "go/types", "hash", "io/fs", "reflect"}, method.Pkg().Path())
}

func isSync(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	path := fn.Pkg().Path()
	return path == "sync" || path == "sync/atomic" || strings.HasPrefix(path, "golang.org/x/sync/")
}

// libraryRoots are the first elements of the standard library's import paths.
var libraryRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed encoding
	errors expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime
	slices sort strconv strings structs sync syscall testing text time unicode unique unsafe weak`)

// isLibrary reports whether a package is in the standard library. A module's path need not have a dot either.
func isLibrary(pkg *types.Package) bool {
	if pkg == nil {
		return true
	}
	root, _, _ := strings.Cut(pkg.Path(), "/")
	return slices.Contains(libraryRoots, root)
}
