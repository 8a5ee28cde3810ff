// Package code answers questions about the variables and the syntax of one declaration.
// All answers come from the syntax and the types alone, and err on the side of "may".
package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/detvet/detvet/internal/syntax"
)

// A Decl is a function, or the initializer of package-level variables. Its
// indexes are made when they are first needed, which for most is never.
type Decl struct {
	Info *types.Info
	Node ast.Node

	values   map[*types.Var][]ast.Expr // nil stands for one that is not known
	parents  map[ast.Node]ast.Node
	mentions map[*types.Var][]*ast.Ident
	hasGoto  bool
	searched int // the cost of the searches that did without the last three
}

// Var returns the variable that e names, or nil.
func (d *Decl) Var(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := d.Info.ObjectOf(e).(*types.Var)
		return v
	case *ast.SelectorExpr:
		if v, ok := d.Info.Uses[e.Sel].(*types.Var); ok && !v.IsField() {
			return v
		}
	}
	return nil
}

// Field returns the field that e selects, or nil.
func (d *Decl) Field(e ast.Expr) *types.Var {
	if x, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if v, ok := d.Info.Uses[x.Sel].(*types.Var); ok && v.IsField() {
			return v.Origin()
		}
	}
	return nil
}

// IsGlobal reports whether v is a package-level variable.
func IsGlobal(v *types.Var) bool { return v != nil && v.Kind() == types.PackageVar }

// IsIn reports whether v is a local variable that is declared in n.
func IsIn(v *types.Var, n ast.Node) bool {
	return v != nil && !IsGlobal(v) && n.Pos() <= v.Pos() && v.Pos() < n.End()
}

// Contains reports whether inner is outer or a part of it.
func Contains(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// Values returns all that is assigned to a local variable, other than its zero value or its
// argument. Nil stands for what is not known: the variable is ranged into, or its address is taken.
// For v, err := f(), the value of v is the call.
func (d *Decl) Values(v *types.Var) []ast.Expr {
	if d.values == nil {
		d.values = map[*types.Var][]ast.Expr{}
		ast.Inspect(d.Node, d.noteValues)
	}
	return d.values[v]
}

func (d *Decl) noteValues(n ast.Node) bool {
	note := func(lhs ast.Expr, value ast.Expr) {
		if name, ok := ast.Unparen(lhs).(*ast.Ident); ok {
			v := d.Var(name)
			d.values[v] = append(d.values[v], value)
		}
	}
	valueAt := func(i, count int, values []ast.Expr) ast.Expr {
		if len(values) == count || i == 0 && syntax.IsCall(values[0]) {
			return values[i]
		}
		return nil
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, lhs := range n.Lhs {
			if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
				note(lhs, valueAt(i, len(n.Lhs), n.Rhs))
			} else {
				note(lhs, nil)
			}
		}
	case *ast.ValueSpec:
		for i := 0; len(n.Values) > 0 && i < len(n.Names); i++ {
			note(n.Names[i], valueAt(i, len(n.Names), n.Values))
		}
	case *ast.RangeStmt:
		note(n.Key, nil)
		note(n.Value, nil)
	case *ast.TypeSwitchStmt:
		for _, clause := range n.Body.List {
			if v, ok := d.Info.Implicits[clause].(*types.Var); ok {
				d.values[v] = append(d.values[v], nil)
			}
		}
	case *ast.IncDecStmt:
		note(n.X, nil)
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			note(n.X, nil)
		}
	}
	return true
}

// Resolve returns what a local variable is declared with, if it never changes. Otherwise it returns e.
func (d *Decl) Resolve(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	for range maxCopies {
		v := d.Var(e)
		if v == nil || v.Kind() != types.LocalVar || !d.IsFixed(v) || len(d.Values(v)) != 1 || d.Values(v)[0] == nil {
			break
		}
		e = ast.Unparen(d.Values(v)[0])
	}
	return e
}

// maxCopies bounds a chain like a := x; b := a; c := b.
const maxCopies = 8

// IsFixed reports whether a local variable, with its fields and the elements of its arrays, keeps the value that it is declared with.
func (d *Decl) IsFixed(v *types.Var) bool {
	for _, name := range d.Mentions(v) {
		if d.IsAddressed(name) || d.IsAssigned(d.widest(name)) {
			return false
		}
	}
	return IsIn(v, d.Node)
}

// IsAssigned reports whether a statement stores to e.
func (d *Decl) IsAssigned(e ast.Expr) bool {
	e, parent := d.Up(e)
	switch parent := parent.(type) {
	case *ast.IncDecStmt:
		return true
	case *ast.RangeStmt:
		return parent.X != e
	}
	return syntax.IsAssigned(e, parent)
}

// widest returns the largest expression around e that names a part of the same variable: x.a[i].b.
func (d *Decl) widest(e ast.Expr) ast.Expr {
	for {
		inner, parent := d.Up(e)
		switch parent := parent.(type) {
		case *ast.SelectorExpr:
			if d.Field(parent) != nil && syntax.Is[*types.Struct](d.Info.TypeOf(inner)) {
				e = parent
				continue
			}
		case *ast.IndexExpr:
			if parent.X == inner && syntax.Is[*types.Array](d.Info.TypeOf(inner)) {
				e = parent
				continue
			}
		}
		return inner
	}
}

// IsAddressed reports whether the address of e, or of a part of it, is taken here.
func (d *Decl) IsAddressed(e ast.Expr) bool {
	e, parent := d.Up(d.widest(e))
	switch parent := parent.(type) {
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.SliceExpr:
		return parent.X == e && syntax.Is[*types.Array](d.Info.TypeOf(e))
	case *ast.SelectorExpr:
		method, ok := d.Info.Uses[parent.Sel].(*types.Func)
		return ok && parent.X == e && HasPointerReceiver(method) && !syntax.Is[*types.Pointer](d.Info.TypeOf(e))
	}
	return false
}

// HasPointerReceiver reports whether fn is a method of a pointer.
func HasPointerReceiver(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && !types.IsInterface(recv.Type()) && syntax.Is[*types.Pointer](recv.Type())
}

func (d *Decl) index() {
	if d.parents != nil {
		return
	}
	d.parents, d.mentions = map[ast.Node]ast.Node{}, map[*types.Var][]*ast.Ident{}
	ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			d.parents[n] = stack[len(stack)-1]
		}
		switch n := n.(type) {
		case *ast.Ident:
			if v, ok := d.Info.Uses[n].(*types.Var); ok {
				d.mentions[v.Origin()] = append(d.mentions[v.Origin()], n)
			}
		case *ast.BranchStmt:
			d.hasGoto = d.hasGoto || n.Tok == token.GOTO
		}
		return true
	})
}

// Mentions returns the uses of a variable or a field, in the order of the source.
func (d *Decl) Mentions(v *types.Var) (names []*ast.Ident) {
	if v == nil || v.IsField() || d.isIndexed(4) {
		d.index()
		return d.mentions[v]
	}
	ast.Inspect(d.Node, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok && name.Name == v.Name() && d.Info.Uses[name] == v {
			names = append(names, name)
		}
		return true
	})
	return names
}

// Parent returns the node around n, or nil.
func (d *Decl) Parent(n ast.Node) (parent ast.Node) {
	if n == nil || d.isIndexed(1) {
		return d.parents[n]
	}
	ast.PreorderStack(d.Node, nil, func(inner ast.Node, stack []ast.Node) bool {
		if inner == n && len(stack) > 0 {
			parent = stack[len(stack)-1]
		}
		return parent == nil && Contains(inner, n)
	})
	return parent
}

// indexCost is about what the index costs, in walks from the declaration down to one node.
const indexCost = 64

// isIndexed makes the index once the searches without it have cost as much. Most declarations never get that far.
func (d *Decl) isIndexed(searchCost int) bool {
	if d.searched += searchCost; d.searched > indexCost {
		d.index()
	}
	return d.parents != nil
}

// Up returns e with the parentheses around it, and the node around that.
func (d *Decl) Up(e ast.Expr) (ast.Expr, ast.Node) {
	for {
		parent := d.Parent(e)
		paren, ok := parent.(*ast.ParenExpr)
		if !ok {
			return e, parent
		}
		e = paren
	}
}

// Around yields the nodes around n, from the inside out.
func (d *Decl) Around(n ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for n := d.Parent(n); n != nil && yield(n); n = d.Parent(n) {
		}
	}
}

// Func returns the innermost function literal around n, or else the declaration.
func (d *Decl) Func(n ast.Node) ast.Node {
	for outer := range d.Around(n) {
		if _, ok := outer.(*ast.FuncLit); ok {
			return outer
		}
	}
	return d.Node
}

// Siblings returns the statements before and after s in its block.
func (d *Decl) Siblings(s ast.Node) (before, after []ast.Stmt) {
	if label, ok := d.Parent(s).(*ast.LabeledStmt); ok {
		s = label
	}
	list := Statements(d.Parent(s))
	for i := range list {
		if list[i] == s {
			return list[:i], list[i+1:]
		}
	}
	return nil, nil
}

// Statements returns the statements of a block or a clause, or nil.
func Statements(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// Horizon returns the position from which on no code runs before the end of n, in the life of
// one local variable. That is the end of n, unless a loop, a literal or a goto can lead back to it.
func (d *Decl) Horizon(v *types.Var, n ast.Node) token.Pos {
	end := n.End()
	for outer := range d.Around(n) {
		switch outer := outer.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if list := syntax.StatementsOf(outer); len(list) == 0 || v.Pos() < list[0].Pos() {
				end = outer.End()
			}
		case *ast.FuncLit:
			if !IsIn(v, outer) {
				return d.Node.End()
			}
		}
	}
	if d.HasGoto() {
		return d.Node.End()
	}
	return end
}

// Path returns the variable from which e is reached, or nil, and the number of pointers,
// slices and maps on the way. A way through one that is not the variable itself counts as two.
func (d *Decl) Path(e ast.Expr) (root *types.Var, hops int) {
	through := func(x ast.Expr) (*types.Var, int) {
		if v := d.Var(x); v != nil {
			return v, 1
		}
		root, _ := d.Path(x)
		return root, 2
	}
	if v := d.Var(e); v != nil {
		return v, 0
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return through(e.X)
	case *ast.IndexExpr:
		if syntax.Is[*types.Array](d.Info.TypeOf(e.X)) {
			return d.Path(e.X)
		}
		return through(e.X)
	case *ast.SelectorExpr:
		switch selection := d.Info.Selections[e]; {
		case selection == nil:
		case EmbedsPointer(selection.Recv(), selection.Index()):
			root, _ = d.Path(e.X)
			return root, 2
		case syntax.Is[*types.Pointer](selection.Recv()):
			return through(e.X)
		default:
			return d.Path(e.X)
		}
	}
	return nil, 2
}

// EmbedsPointer reports whether the way to a promoted field or method of a t leads through a pointer or an interface.
func EmbedsPointer(t types.Type, index []int) bool {
	if pointer, ok := syntax.Core(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	for _, i := range index[:len(index)-1] {
		s, ok := syntax.Core(t).(*types.Struct)
		if !ok {
			return true
		}
		if t = s.Field(i).Type(); syntax.Is[*types.Pointer](t) || types.IsInterface(t) {
			return true
		}
	}
	return false
}

// Builtin returns the name of the built-in function that n calls, or "".
func (d *Decl) Builtin(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		if builtin, ok := d.Info.Uses[syntax.NameIn(call.Fun)].(*types.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

// Converted returns x for the conversion T(x), or nil.
func (d *Decl) Converted(n ast.Node) ast.Expr {
	if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 1 && d.Info.Types[call.Fun].IsType() {
		return call.Args[0]
	}
	return nil
}

// Same reports whether two expressions are the same variable, field or element, reached in the same way.
func (d *Decl) Same(a, b ast.Expr) bool { return Same(d.Info, a, b) }

// Same reports whether two expressions are spelled alike, and no name in one shadows that in the other.
func Same(info *types.Info, a, b ast.Expr) bool {
	objects := func(e ast.Expr) (list []types.Object) {
		for n := range ast.Preorder(e) {
			if name, ok := n.(*ast.Ident); ok {
				list = append(list, info.ObjectOf(name))
			}
		}
		return list
	}
	return syntax.SameExpr(a, b) && slices.Equal(objects(a), objects(b))
}

// HasGoto reports whether the declaration has a goto statement.
func (d *Decl) HasGoto() bool {
	d.index()
	return d.hasGoto
}
