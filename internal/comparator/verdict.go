// Package comparator reads an ordering and says whether it leaves ties.
package comparator

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A Kind says what is known about a sort key from its form alone.
type Kind uint8

// The kinds of key.
const (
	Plain    Kind = iota // a field or the element itself
	Identity             // named like something unique: an ID, a name, a position
	Measure              // a length, a boolean, a time, a count, a folded or computed value
	Lookup               // an entry of a table that is indexed by the element
)

// A Key is one thing that an ordering compares.
type Key struct {
	Path keypath.Path // from the element to the key; empty for the element itself
	Kind Kind
}

// Label returns a short name for the key, for use in a message.
func (k Key) Label() string {
	if k.Path.Last() == keypath.Length {
		return "length"
	}
	name := k.Path.LastNamed().Name
	if name == "" {
		return "value"
	}
	return name
}

// An Ordering is what a comparator compares, in the order in which it does.
type Ordering struct {
	Keys []Key
	// Opaque is set if the comparator also does something that was not understood.
	Opaque bool
	// OneSided is set if it asks whether a is before b by some key, and never whether it is after.
	OneSided bool
	// Partial is set if it asks that a is before b by two keys at once, so that most pairs are in no order.
	Partial bool
	// Delegate is a function variable to which it hands both elements.
	Delegate *types.Var
	// KeyFunc is a function variable that gives the one key of an element.
	KeyFunc *types.Var
	// Field is the receiver's field that holds the elements, for a Less method of a struct.
	Field string
}

// Exported returns the keys, if they are all that code elsewhere needs to know.
func (o Ordering) Exported() []Key {
	if o.Opaque || o.Partial || o.Delegate != nil || o.KeyFunc != nil || o.Compares(nil) {
		return nil
	}
	return o.Keys
}

// IsComparator reports whether a function says something about the order of its last two operands, and has one other at most.
func IsComparator(sig *types.Signature) bool {
	operands := syntax.OperandTypes(sig)
	n := len(operands)
	return (n == 2 || n == 3) && sig.Results().Len() == 1 && types.Identical(operands[n-1], operands[n-2]) &&
		model.HasInfo(sig.Results().At(0).Type(), types.IsBoolean|types.IsInteger)
}

// A Role is the part of a map entry that a field was filled from.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	MapKey
	MapValue
	LookedUp // what a table has for the entry
)

// A Verdict says whether an ordering leaves ties.
type Verdict uint8

// The verdicts. Unknown is treated as NoTies.
const (
	Unknown Verdict = iota
	NoTies
	Ties
)

// Judge returns the verdict on sorting elements of type elem, which may be
// nil. The role function is given a key's path.
func (o Ordering) Judge(elem types.Type, role func(keypath.Path) Role) Verdict {
	if o.Partial {
		return Ties
	}
	verdict := o.judgeKeys(elem, role)
	if verdict == NoTies && o.OneSided { // it is no strict order, so the result depends on the input's
		return Unknown
	}
	return verdict
}

func (o Ordering) judgeKeys(elem types.Type, role func(keypath.Path) Role) Verdict {
	if o.Opaque || o.Delegate != nil || len(o.Keys) == 0 {
		return Unknown
	}
	for _, key := range o.Keys {
		if len(key.Path) == 0 || role(key.Path) == MapKey {
			return NoTies
		}
	}
	if elem != nil && isStruct(elem) {
		if o.comparesAll(structOf(elem)) {
			return NoTies
		} else if o.coversStructIn(elem) {
			return Unknown
		}
	}
	if slices.ContainsFunc(o.Keys, func(k Key) bool { return k.Kind == Identity }) {
		return Unknown
	}
	last := o.Keys[len(o.Keys)-1]
	isTieBreak := len(o.Keys) > 1 // which a table is likely to have been made for
	if last.Kind == Measure || last.Kind == Lookup || role(last.Path) == MapValue || role(last.Path) == LookedUp && !isTieBreak {
		return Ties
	}
	return Unknown
}

// coversStructIn reports whether the keys include all the fields of a struct within the element.
func (o Ordering) coversStructIn(elem types.Type) bool {
	for owner := range structOf(elem).Fields() {
		s := structOf(owner.Type())
		if s != nil && s.NumFields() > 1 && !slices.ContainsFunc(slices.Collect(s.Fields()), func(field *types.Var) bool {
			return !o.comparesField(owner, field) && !(owner.Embedded() && o.comparesField(field))
		}) {
			return true
		}
	}
	return false
}

// comparesAll reports whether the keys include every field of a struct.
func (o Ordering) comparesAll(s *types.Struct) bool {
	for field := range s.Fields() {
		if field.Name() != "_" && !o.comparesField(field) {
			return false
		}
	}
	return true
}

func (o Ordering) comparesField(fields ...*types.Var) bool {
	var path keypath.Path
	for _, field := range fields {
		path = path.Then(keypath.Select(field.Name()))
	}
	return o.Compares(path)
}

// Compares reports whether path is one of the keys.
func (o Ordering) Compares(path keypath.Path) bool {
	return slices.ContainsFunc(o.Keys, func(k Key) bool { return k.Path.Equal(path) })
}

func isStruct(t types.Type) bool { return structOf(t) != nil }

func structOf(t types.Type) *types.Struct {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	s, _ := t.Underlying().(*types.Struct)
	return s
}

// isOneSided reports whether a body leaves after a test like a.n < b.n, and compares the two nowhere else.
func isOneSided(body *ast.BlockStmt) bool {
	tests := map[[2]string]int{}
	operands := func(test *ast.BinaryExpr) [2]string {
		x, y := types.ExprString(test.X), types.ExprString(test.Y)
		return [2]string{min(x, y), max(x, y)}
	}
	for n := range ast.Preorder(body) {
		if test, ok := n.(*ast.BinaryExpr); ok && test.Op.Precedence() == token.EQL.Precedence() {
			tests[operands(test)]++
		}
	}
	return len(tests) > 1 && slices.ContainsFunc(body.List, func(s ast.Stmt) bool {
		branch, ok := s.(*ast.IfStmt)
		if !ok {
			return false
		}
		test, ok := branch.Cond.(*ast.BinaryExpr)
		return ok && (test.Op == token.LSS || test.Op == token.GTR) && tests[operands(test)] == 1
	})
}

// asksBoth matches a body that ends in return a.x < b.x && a.y < b.y, and has no branch.
func asksBoth(body *ast.BlockStmt) bool {
	isOrder := func(e ast.Expr) bool {
		test, ok := ast.Unparen(e).(*ast.BinaryExpr)
		return ok && syntax.Mirrored(test.Op) != test.Op
	}
	exit, ok := syntax.LastOf(body).(*ast.ReturnStmt)
	if !ok || len(exit.Results) != 1 || slices.ContainsFunc(body.List, func(s ast.Stmt) bool {
		_, isAssignment := s.(*ast.AssignStmt)
		return !isAssignment && s != ast.Stmt(exit)
	}) {
		return false
	}
	both, ok := ast.Unparen(exit.Results[0]).(*ast.BinaryExpr)
	return ok && both.Op == token.LAND && isOrder(both.X) && isOrder(both.Y)
}
