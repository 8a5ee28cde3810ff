package idiom

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/syntax"
)

// A shape holds facts about a function's syntax that do not depend on the path.
type shape struct {
	// positions are the variables that count, also goroutines, or that a search has set.
	positions    map[types.Object]bool
	bounds       map[types.Object]bool              // are given a constant, a parameter or a minimum somewhere
	literals     map[types.Object]*literal          // the variables that start as one
	built        map[types.Object]*ast.CompositeLit // the last literal that a variable is set to
	answers      map[types.Object]*ast.CallExpr     // the latest call whose ok or err a variable has been set to
	Answered     map[*ast.Ident]*ast.CallExpr       // that call, at each use of the variable
	Recovered    map[types.Object]bool              // the variables that are set to recover()
	changed      map[types.Object]bool              // the parameters that are assigned, or whose address is taken
	Filled       map[types.Object]bool              // the maps that are stored into under computed keys
	testedForOne map[types.Object]token.Pos         // where a count or a length is last compared with 1
	LastUses     map[types.Object]token.Pos         // where each local variable is last named
	lengths      map[types.Object]ast.Expr          // x, for n := len(x)
	grownIn      map[types.Object]*ast.BlockStmt    // the one block that appends to a list, or nil if several do
	conditions   map[types.Object]int               // how many if statements test just this flag
	tails        []*ast.SliceExpr                   // s[i:]
	Rejoined     map[*ast.SliceExpr]bool            // the two parts of append(s[:i], s[i+1:]...)
	shifted      []ast.Expr                         // the lists that are inserted into
	indexes      []*ast.IndexExpr
	columns      map[*ast.IndexExpr]*ast.Ident // F, for s[i].F where that is a list or a map
	Ranges       []*ast.RangeStmt
	receives     []*ast.UnaryExpr
}

// A literal is the first value of a variable, and how often that is named afterwards.
type literal struct {
	value *ast.CompositeLit
	uses  int
}

func (r *Reader) Shape() *shape {
	if r.cachedShape == nil {
		r.cachedShape = newShape(r.Info, r.Fn.Node)
	}
	return r.cachedShape
}

func newShape(info *types.Info, decl ast.Node) *shape {
	s := &shape{positions: map[types.Object]bool{}, bounds: map[types.Object]bool{}, literals: map[types.Object]*literal{},
		built: map[types.Object]*ast.CompositeLit{}, lengths: map[types.Object]ast.Expr{},
		Filled: map[types.Object]bool{}, testedForOne: map[types.Object]token.Pos{}, Rejoined: map[*ast.SliceExpr]bool{},
		grownIn: map[types.Object]*ast.BlockStmt{}, conditions: map[types.Object]int{},
		LastUses: map[types.Object]token.Pos{}, Recovered: map[types.Object]bool{}, changed: map[types.Object]bool{},
		columns: map[*ast.IndexExpr]*ast.Ident{}, answers: map[types.Object]*ast.CallExpr{}, Answered: map[*ast.Ident]*ast.CallExpr{}}
	note := func(e ast.Expr) {
		if name, ok := e.(*ast.Ident); ok && info.ObjectOf(name) != nil {
			s.positions[info.ObjectOf(name)] = true
		} else if sel, ok := e.(*ast.SelectorExpr); ok {
			s.positions[info.ObjectOf(sel.Sel)] = true
		}
	}
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if v, ok := info.Uses[n].(*types.Var); ok && v.Kind() == types.LocalVar {
				s.LastUses[v] = n.Pos()
			}
			if len(s.literals) > 0 && s.literals[info.Uses[n]] != nil {
				s.literals[info.Uses[n]].uses++
			}
			if len(s.answers) > 0 && s.answers[info.Uses[n]] != nil {
				s.Answered[n] = s.answers[info.Uses[n]]
			}
		case *ast.BlockStmt:
			s.noteGrowth(info, n)
		case *ast.IfStmt:
			if flag := info.Uses[syntax.NameIn(n.Cond)]; flag != nil {
				s.conditions[flag]++
			}
		case *ast.IncDecStmt:
			note(n.X)
			s.noteFilled(info, n.X)
		case *ast.BinaryExpr:
			if obj := info.Uses[TestsForOne(n)]; obj != nil {
				s.testedForOne[obj] = n.Pos()
			}
		case *ast.ForStmt:
			if bound, ok := n.Cond.(*ast.BinaryExpr); ok && startsGoroutines(n.Body) {
				note(bound.Y)
			}
		case *ast.RangeStmt:
			note(n.Key)
			if startsGoroutines(n.Body) {
				note(n.X)
			}
			s.Ranges = append(s.Ranges, n)
		case *ast.SelectorExpr:
			if index, ok := n.X.(*ast.IndexExpr); ok && (syntax.Is[*types.Slice](info.TypeOf(n)) || syntax.Is[*types.Map](info.TypeOf(n))) {
				s.columns[index] = n.Sel
			}
		case *ast.AssignStmt:
			s.noteCall(info, n)
			for i, lhs := range n.Lhs {
				s.noteFilled(info, lhs)
				s.noteChanged(info, lhs)
				if n.Tok != token.ASSIGN && n.Tok != token.DEFINE || s.IsPosition(info, n.Rhs[min(i, len(n.Rhs)-1)]) {
					note(lhs)
				} else if name, ok := lhs.(*ast.Ident); ok && len(n.Lhs) == len(n.Rhs) {
					s.noteValue(info, name, n.Rhs[i])
				}
			}
		case *ast.CallExpr:
			if list := shiftedBy(info, n); list != nil {
				s.shifted = append(s.shifted, list)
			}
			s.noteRemoval(n)
		case *ast.SliceExpr:
			if n.Low != nil && n.High == nil {
				s.tails = append(s.tails, n)
			}
		case *ast.IndexExpr:
			s.indexes = append(s.indexes, n)
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				s.receives = append(s.receives, n)
			} else if n.Op == token.AND {
				s.noteChanged(info, n.X)
			}
		}
		return true
	})
	return s
}

// SearchShape returns the shape, for a search of its lists.
func (r *Reader) SearchShape() *shape {
	s := r.Shape()
	r.Charge((len(s.indexes) + len(s.tails) + len(s.shifted) + len(s.receives) + len(s.Ranges)) / 16)
	return s
}

// IsPosition reports whether e is computed from a counter or by a search.
func (s *shape) IsPosition(info *types.Info, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return s.positions[info.Uses[e]]
	case *ast.SelectorExpr:
		return s.positions[info.Uses[e.Sel]]
	case *ast.ParenExpr:
		return s.IsPosition(info, e.X)
	case *ast.BinaryExpr:
		return s.IsPosition(info, e.Y) || s.IsPosition(info, e.X)
	case *ast.CallExpr:
		if name := comparator.NameOf(e.Fun); name == "min" || name == "max" || name == "Min" || info.Types[e.Fun].IsType() {
			return slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return s.IsPosition(info, arg) })
		}
		return syntax.LenOf(e) == nil && len(e.Args) > 0
	}
	return false
}

// HasTail reports whether the function also takes the rest of s[:n].
func (s *shape) HasTail(head *ast.SliceExpr) bool {
	return slices.ContainsFunc(s.tails, func(tail *ast.SliceExpr) bool {
		return syntax.SameExpr(tail.X, head.X) && types.ExprString(tail.Low) == types.ExprString(head.High)
	})
}

// ReceivesAgain reports whether the function receives from e's channel elsewhere too.
func (s *shape) ReceivesAgain(e *ast.UnaryExpr) bool {
	return slices.ContainsFunc(s.receives, func(o *ast.UnaryExpr) bool { return o != e && syntax.SameExpr(o.X, e.X) })
}

// VisitsRest reports whether the function, which takes s[0], goes on to the
// other elements: through s[1:], or s[i] with a counter.
func (s *shape) VisitsRest(info *types.Info, first *ast.IndexExpr) bool {
	return slices.ContainsFunc(s.tails, func(tail *ast.SliceExpr) bool { return syntax.SameExpr(tail.X, first.X) }) ||
		slices.ContainsFunc(s.indexes, func(o *ast.IndexExpr) bool { return syntax.SameExpr(o.X, first.X) && s.IsPosition(info, o.Index) })
}

func (s *shape) noteCall(info *types.Info, assign *ast.AssignStmt) {
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	if !ok || len(assign.Rhs) > 1 {
		return
	}
	several := len(assign.Lhs) > 1
	last, ok := assign.Lhs[len(assign.Lhs)-1].(*ast.Ident)
	if !ok || info.ObjectOf(last) == nil {
		return
	}
	if several || syntax.IsError(info.TypeOf(call)) {
		s.answers[info.ObjectOf(last)] = call
	} else if syntax.IsBuiltin(info, call, "recover") {
		s.Recovered[info.ObjectOf(last)] = true
	}
}

func (s *shape) noteChanged(info *types.Info, e ast.Expr) {
	name, _ := ast.Unparen(e).(*ast.Ident)
	if v, ok := info.Uses[name].(*types.Var); ok && v.Kind() == types.ParamVar {
		s.changed[v] = true
	}
}

func (s *shape) noteRemoval(call *ast.CallExpr) {
	if len(call.Args) != 2 || !call.Ellipsis.IsValid() || comparator.NameOf(call.Fun) != "append" {
		return
	}
	head, isHead := call.Args[0].(*ast.SliceExpr)
	tail, isTail := call.Args[1].(*ast.SliceExpr)
	if isHead && isTail && syntax.SameExpr(head.X, tail.X) && syntax.IsSuccessor(tail.Low, head.High) {
		s.Rejoined[head], s.Rejoined[tail] = true, true
	}
}

func (s *shape) noteFilled(info *types.Info, lhs ast.Expr) {
	if index, ok := lhs.(*ast.IndexExpr); ok && info.Types[index.Index].Value == nil {
		if name, ok := index.X.(*ast.Ident); ok {
			s.Filled[info.Uses[name]] = true
		}
	}
}

func (s *shape) noteValue(info *types.Info, name *ast.Ident, value ast.Expr) {
	if list := syntax.LenOf(value); list != nil && info.Defs[name] != nil {
		s.lengths[info.Defs[name]] = list
	} else {
		delete(s.lengths, info.Uses[name])
	}
	lit := syntax.LiteralIn(value)
	if lit != nil {
		s.built[info.ObjectOf(name)] = lit
	}
	if lit != nil && info.Defs[name] != nil {
		s.literals[info.Defs[name]] = &literal{value: lit}
	} else if c := info.Types[value].Value; s.isBound(info, value) && (c == nil || c.String() != "0") {
		s.bounds[info.ObjectOf(name)] = true
	}
}

// isBound reports whether e is a number that does not come from the data alone.
func (s *shape) isBound(info *types.Info, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if comparator.NameOf(e.Fun) == "min" {
			return true
		}
	case *ast.Ident:
		if v, ok := info.Uses[e].(*types.Var); ok {
			return (v.Kind() == types.ParamVar || s.bounds[v]) && !s.positions[v]
		}
	}
	return info.Types[e].Value != nil
}

// LiteralOf returns the literal that x is, or that a variable which is used only here was set to, or nil.
func (s *shape) LiteralOf(info *types.Info, x ast.Expr) *ast.CompositeLit {
	if address, ok := x.(*ast.UnaryExpr); ok && address.Op == token.AND {
		x = address.X
	}
	name, _ := x.(*ast.Ident)
	if first := s.literals[info.Uses[name]]; first != nil && first.uses == 1 {
		return first.value
	}
	return syntax.LiteralIn(x)
}
