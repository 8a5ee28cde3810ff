package comparator

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A Func is the syntax of a function: a literal or a declaration.
type Func struct {
	Node ast.Node
	Recv *ast.FieldList
	Type *ast.FuncType
	Body *ast.BlockStmt
}

// FuncOf returns the Func of an *ast.FuncLit or an *ast.FuncDecl with a body, or nil.
func FuncOf(n ast.Node) *Func {
	switch n := n.(type) {
	case *ast.FuncLit:
		return &Func{n, nil, n.Type, n.Body}
	case *ast.FuncDecl:
		if n.Body != nil {
			return &Func{n, n.Recv, n.Type, n.Body}
		}
	}
	return nil
}

// Params returns the names of the receiver and the parameters, with nil for
// those that have none.
func (f *Func) Params() []*ast.Ident {
	var names []*ast.Ident
	for _, list := range []*ast.FieldList{f.Recv, f.Type.Params} {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			if field.Names == nil {
				names = append(names, nil)
			}
			names = append(names, field.Names...)
		}
	}
	return names
}

// A Reader reads the comparators of one package.
type Reader struct {
	Info *types.Info
	// Source returns the code of a function or a function variable, or nil.
	Source func(types.Object) *Func
}

// Elements reads a function whose last two parameters are the elements.
func (r Reader) Elements(fn *Func) Ordering { return r.read(fn, false, nil) }

// Indexes reads a function whose last two parameters are indexes into list.
// For a Less method list is nil, and they are indexes into the receiver.
func (r Reader) Indexes(fn *Func, list ast.Expr) Ordering { return r.read(fn, true, list) }

// Key reads a function that returns the sort key of its last parameter.
func (r Reader) Key(fn *Func) Ordering {
	params := fn.Params()
	exit, ok := syntax.LastOf(fn.Body).(*ast.ReturnStmt)
	if len(params) == 0 || len(fn.Body.List) != 1 || !ok || len(exit.Results) != 1 || mixes(exit.Results[0]) {
		return Ordering{Opaque: true}
	}
	c := &reading{Reader: r, terms: map[types.Object]term{}, budget: maxNodes}
	c.bind(params[len(params)-1], term{side: 1})
	_, isComputed := ast.Unparen(exit.Results[0]).(*ast.BinaryExpr)
	if key := c.expr(exit.Results[0]); key.side != 0 && !isComputed {
		c.add(key.path, exit.Results[0])
	}
	return c.Ordering
}

// Bounds on reading one comparator.
const (
	maxHelperDepth = 4
	maxNodes       = 5000
)

// A term is an expression that depends on just one of the two elements.
type term struct {
	side    int // 1 or 2; 0 if the expression depends on neither
	path    keypath.Path
	isIndex bool
	tuple   []ast.Expr // its elements, if it is a literal; the side is that of the first
}

type reading struct {
	Reader
	Ordering
	list   string
	recv   types.Object
	terms  map[types.Object]term
	depth  int
	budget int
}

func (r Reader) read(fn *Func, byIndex bool, list ast.Expr) Ordering {
	params := fn.Params()
	if len(params) < 2 {
		return Ordering{Opaque: true}
	}
	c := &reading{Reader: r, terms: map[types.Object]term{}, budget: maxNodes}
	if list != nil {
		c.list = types.ExprString(ast.Unparen(list))
	} else if fn.Recv != nil && params[0] != nil {
		c.recv = r.Info.Defs[params[0]]
	}
	for i, name := range params[len(params)-2:] {
		c.bind(name, term{side: i + 1, isIndex: byIndex})
	}
	c.body(fn.Body)
	c.Partial = !c.Opaque && len(c.Keys) == 2 && asksBoth(fn.Body)
	if c.OneSided = isOneSided(fn.Body); len(c.Keys) != 1 || len(c.Keys[0].Path) != 1 || c.Opaque {
		c.KeyFunc = nil
	}
	return c.Ordering
}

func (c *reading) bind(name *ast.Ident, t term) {
	if name != nil {
		if obj := c.Info.ObjectOf(name); obj != nil {
			c.terms[obj] = t
		}
	}
}

func (c *reading) body(block *ast.BlockStmt) {
	ast.Inspect(block, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			c.assign(n)
			return false
		case *ast.ForStmt, *ast.RangeStmt, *ast.TypeSwitchStmt, *ast.ValueSpec:
			c.Opaque = true
		case ast.Expr:
			c.condition(n)
			return false
		}
		return !c.Opaque
	})
}

func (c *reading) assign(s *ast.AssignStmt) {
	terms := make([]term, len(s.Lhs))
	for i, rhs := range s.Rhs {
		terms[i] = c.expr(rhs)
	}
	for i, lhs := range s.Lhs {
		if name, ok := lhs.(*ast.Ident); ok && (s.Tok == token.DEFINE || terms[i].side != 0) {
			c.bind(name, terms[i])
		}
	}
}

// condition reads an expression whose value steers the result. A boolean that
// is tested by itself is a key: if a.Urgent && !b.Urgent.
func (c *reading) condition(e ast.Expr) {
	if t := c.expr(e); t.side != 0 && isField(t.path) && isBool(c.Info.TypeOf(e)) {
		c.add(t.path, e)
	}
}

func isField(path keypath.Path) bool { return len(path) > 0 && !path.Has(keypath.Lossy) }

func isBool(t types.Type) bool { return model.HasInfo(t, types.IsBoolean) }

func (c *reading) add(path keypath.Path, e ast.Expr) {
	t := c.Info.TypeOf(e)
	if t == nil {
		c.Opaque = true
	} else if !c.Compares(path) {
		key := NewKey(path, t)
		if key.Kind == Lookup && len(c.Keys) > 0 && model.IsText(t) { // a tie-break by labels[id]
			key.Kind = Plain
		}
		c.Keys = append(c.Keys, key)
	}
}

// compare notes that x and y, of which one is the expression e, are compared.
func (c *reading) compare(x, y term, e ast.Expr) {
	if !x.path.Equal(y.path) || x.isIndex || len(x.tuple) != len(y.tuple) || x.tuple != nil && x.path != nil {
		c.Opaque = true
		return
	}
	if x.tuple == nil {
		c.add(x.path, e)
	}
	for i, left := range x.tuple {
		if a, b := c.expr(left), c.expr(y.tuple[i]); a.side != b.side { // a slip may compare an element with itself
			c.compare(a, b, left)
		}
	}
}

func (t term) then(step keypath.Step) term {
	if t.side != 0 {
		t.path = t.path.Then(step)
	}
	return t
}

func (c *reading) expr(e ast.Expr) term {
	if c.budget--; c.budget < 0 {
		c.Opaque = true
		return term{}
	}
	switch e := e.(type) {
	case *ast.Ident:
		return c.terms[c.Info.Uses[e]]
	case *ast.BasicLit:
	case *ast.ParenExpr:
		return c.expr(e.X)
	case *ast.StarExpr:
		return c.expr(e.X)
	case *ast.TypeAssertExpr:
		return c.expr(e.X)
	case *ast.UnaryExpr:
		return c.expr(e.X)
	case *ast.SelectorExpr:
		return c.expr(e.X).then(keypath.Select(e.Sel.Name))
	case *ast.SliceExpr:
		if e.Low == nil && e.High == nil {
			return c.expr(e.X)
		}
		return c.expr(e.X).then(keypath.Call("slice"))
	case *ast.IndexExpr:
		return c.index(e)
	case *ast.BinaryExpr:
		return c.binary(e)
	case *ast.CallExpr:
		return c.call(e)
	case *ast.CompositeLit:
		return c.tuple(e)
	default:
		c.Opaque = true
	}
	return term{}
}

// tuple reads a list of keys, which a library is to compare with another: []string{a.Team, a.Name}.
func (c *reading) tuple(e *ast.CompositeLit) term {
	if _, isStruct := c.Info.TypeOf(e).Underlying().(*types.Struct); isStruct {
		c.Opaque = true
	}
	t := term{tuple: e.Elts}
	for _, element := range e.Elts {
		t.side = cmp.Or(t.side, c.expr(element).side)
	}
	return t
}

func (c *reading) index(e *ast.IndexExpr) term {
	table, index := c.expr(e.X), c.expr(e.Index)
	switch {
	case index.isIndex:
		if !c.isList(e.X) {
			c.Opaque = true
		}
		return term{side: index.side}
	case index.side != 0:
		return index.then(keypath.Lookup(NameOf(e.X)))
	case model.HasInfo(c.Info.TypeOf(e.X), types.IsString): // initials tie, but a byte of a []byte may be a unique tag
		return table.then(keypath.Fold("byte"))
	}
	return table.then(keypath.Elem)
}

// isList reports whether e is the slice that is being sorted.
func (c *reading) isList(e ast.Expr) bool {
	e = ast.Unparen(e)
	if c.list != "" {
		return types.ExprString(e) == c.list
	}
	if sel, ok := e.(*ast.SelectorExpr); ok && (c.Field == "" || c.Field == sel.Sel.Name) {
		c.Field, e = sel.Sel.Name, sel.X
	}
	if star, ok := e.(*ast.StarExpr); ok {
		e = star.X
	}
	name, ok := e.(*ast.Ident)
	return ok && c.recv != nil && c.Info.Uses[name] == c.recv
}

// NameOf returns the last identifier of a variable, a field or a call.
func NameOf(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return NameOf(e.X)
	case *ast.IndexExpr:
		return NameOf(e.X)
	case *ast.CallExpr:
		return NameOf(e.Fun)
	}
	return "_"
}

func (c *reading) binary(e *ast.BinaryExpr) term {
	if e.Op == token.LAND || e.Op == token.LOR {
		c.condition(e.X)
		c.condition(e.Y)
		return term{}
	}
	x, y := c.expr(e.X), c.expr(e.Y)
	if x.side != 0 && y.side != 0 && x.side != y.side {
		c.compare(x, y, e.X)
		return term{}
	}
	if x.side == 0 {
		x = y
	}
	if model.HasInfo(c.Info.TypeOf(e), types.IsString) {
		return x.then(keypath.Call("string"))
	}
	return x.then(keypath.Fold("value"))
}

// folds lists the functions that map different strings to the same one.
var folds = []string{"ToLower", "ToUpper", "ToTitle", "Title", "TrimSpace", "Ext", "Dir", "Base", "Abs", "RuneCountInString", "Count"}

func (c *reading) call(e *ast.CallExpr) term {
	operands := e.Args
	callee := typeutil.Callee(c.Info, e)
	if sel, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok {
		if s := c.Info.Selections[sel]; s != nil && s.Kind() == types.MethodVal {
			operands = append([]ast.Expr{sel.X}, operands...)
		}
	}
	terms := make([]term, len(operands))
	first, second := -1, -1
	for i, operand := range operands {
		switch terms[i] = c.expr(operand); {
		case terms[i].side == 0:
		case first < 0:
			first = i
		case second < 0 && terms[i].side != terms[first].side:
			second = i
		}
	}
	switch {
	case first < 0:
		return term{}
	case second >= 0:
		c.helper(callee, terms, first, second, operands[first])
		return term{}
	case c.Info.Types[e.Fun].IsType():
		return terms[first]
	case terms[first].isIndex:
		c.Opaque = true
		return term{}
	case c.padsNumber(callee, operands):
		return terms[first]
	}
	if result, ok := c.getter(callee, terms); ok {
		return result
	}
	if v, ok := callee.(*types.Var); ok && len(terms) == 1 && len(terms[0].path) == 0 {
		c.KeyFunc = v
	}
	return terms[first].then(c.callStep(e, callee, operands[first]))
}

// padsNumber reports whether a call formats one number and nothing else, as a list of texts needs: fmt.Sprintf("%09d", a.Score).
func (c *reading) padsNumber(callee types.Object, operands []ast.Expr) bool {
	return callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "fmt" && callee.Name() == "Sprintf" &&
		len(operands) == 2 && model.HasInfo(c.Info.TypeOf(operands[1]), types.IsInteger)
}

// getter reads a function that only returns a part of an element: func (u User) Age() int { return u.age }.
func (c *reading) getter(callee types.Object, terms []term) (term, bool) {
	fn := c.Source(callee)
	if fn == nil || len(fn.Body.List) != 1 || len(fn.Params()) != len(terms) || c.depth >= maxHelperDepth {
		return term{}, false
	}
	exit, ok := fn.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(exit.Results) != 1 {
		return term{}, false
	}
	if _, isComputed := ast.Unparen(exit.Results[0]).(*ast.BinaryExpr); isComputed {
		return term{}, false
	}
	inner := *c
	inner.depth++
	for i, name := range fn.Params() {
		inner.bind(name, terms[i])
	}
	result := inner.expr(exit.Results[0])
	c.budget = inner.budget
	return result, result.side != 0 && !inner.Opaque && !mixes(exit.Results[0])
}

// mixes reports whether an expression calls a function of several values, which one path cannot describe.
func mixes(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && len(call.Args) > 1 {
			return true
		}
	}
	return false
}

// parses reports whether a function reads a number from a text, which keeps different texts apart.
func (c *reading) parses(fn *Func) bool {
	for n := range ast.Preorder(fn.Body) {
		if call, ok := n.(*ast.CallExpr); ok {
			if callee := typeutil.StaticCallee(c.Info, call); callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "strconv" {
				return true
			}
		}
	}
	return false
}

// callStep returns the step for a function of one element.
func (c *reading) callStep(e *ast.CallExpr, callee types.Object, operand ast.Expr) keypath.Step {
	name := NameOf(e.Fun)
	fn, _ := callee.(*types.Func)
	isMethod := fn != nil && fn.Signature().Recv() != nil
	switch source := c.Source(callee); {
	case source != nil && c.parses(source):
		return keypath.Call("parsed value")
	case source != nil:
		return keypath.Step{Kind: keypath.Func, Name: name, Readable: true}
	case name == "len" || !isMethod && slices.Contains(folds, name):
		return keypath.Fold(name)
	case model.IsNamed(c.Info.TypeOf(operand), "time", "Time"):
		return keypath.Fold("time")
	}
	return keypath.Call(name)
}

// helper reads a call that is given both elements.
func (c *reading) helper(callee types.Object, terms []term, first, second int, e ast.Expr) {
	x, y := terms[first], terms[second]
	if fn := c.Source(callee); fn != nil && c.depth < maxHelperDepth && len(fn.Params()) == len(terms) && x.tuple == nil {
		for i, name := range fn.Params() {
			c.bind(name, terms[i])
		}
		if x.isIndex && fn.Recv != nil && fn.Params()[0] != nil {
			c.list, c.recv = "", c.Info.Defs[fn.Params()[0]]
		}
		c.depth++
		c.body(fn.Body)
		c.depth--
		return
	}
	switch callee := callee.(type) {
	case *types.Var:
		if len(x.path)+len(y.path) == 0 && !x.isIndex && len(c.Keys) == 0 {
			c.Delegate = callee
			return
		}
	case *types.Func:
		if callee.Name() == "EqualFold" {
			x, y = x.then(keypath.Fold("ToLower")), y.then(keypath.Fold("ToLower"))
		}
		if callee.Pkg() != nil && slices.Contains([]string{"cmp", "strings", "bytes", "slices", "time", "math/big"}, callee.Pkg().Path()) {
			c.compare(x, y, e)
			return
		}
	}
	c.Opaque = true
}
