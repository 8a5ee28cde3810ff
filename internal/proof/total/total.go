// Package total proves that a comparator is a lexicographic order, and says by which keys.
//
// It does not match the shape of the code. It runs the comparator on two imaginary elements,
// for every way in which their keys can stand to each other, and checks the table of results:
//
//	a.n < b.n || a.n == b.n && a.name < b.name   // by n, then by name
//	a.n < b.n || a.name < b.name                 // no order at all
//
// Any code that it cannot run fails the proof. The caller must know that the code has no effects.
package total

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
)

// A Key is the text of an expression in which [Whole] stands for the element, such as "·.Name" or "len(·)".
type Key string

// Whole is the key that is the element itself.
const Whole Key = "·"

// Field returns the key of a field of k.
func (k Key) Field(name string) Key { return k + "." + Key(name) }

// An Order is the keys that a comparator goes by, the most significant first.
type Order []Key

// Decides reports whether two elements that are tied have the same value at a key, whose type is t.
func (o Order) Decides(key Key, t types.Type) bool {
	if s, ok := t.Underlying().(*types.Struct); ok {
		return !slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !o.Decides(key.Field(f.Name()), f.Type()) })
	}
	return slices.Contains(o, key) && (code.IsExact(t) || model.HasInfo(t, types.IsBoolean) || model.IsText(t))
}

// A Reader reads the comparators of one package.
type Reader struct {
	Info *types.Info
	// Func returns the code of the function that an expression names, or nil.
	Func func(ast.Expr) *Func
	// IsList reports whether an expression is the list that is being sorted.
	IsList func(ast.Expr) bool
}

// A Func is the code of a function.
type Func struct {
	Params []*types.Var // with the receiver first
	Body   *ast.BlockStmt
}

// Elements returns the order of a function that compares two elements.
func (r *Reader) Elements(comparator ast.Expr) (Order, bool) {
	return r.prove(true, func(e *evaluation) value {
		return e.callFunc(comparator, []value{{side: left, key: Whole}, {side: right, key: Whole}})
	})
}

// Indexes returns the order of a function whose last two parameters are positions in the list.
func (r *Reader) Indexes(less *Func) (Order, bool) {
	return r.prove(true, func(e *evaluation) value {
		operands := make([]value, max(len(less.Params)-2, 0))
		return e.run(less, append(operands, value{side: left, isIndex: true}, value{side: right, isIndex: true}))
	})
}

// Contest returns the order by which a condition lets some values take the place of the best so far.
// The key of candidates[i] and best[i] is Candidate(i).
func (r *Reader) Contest(cond ast.Expr, candidates, best []ast.Expr) (Order, bool) {
	return r.prove(false, func(e *evaluation) value {
		e.sides = [2][]ast.Expr{candidates, best}
		return e.expr(cond)
	})
}

// Candidate returns the key of a value in a contest.
func Candidate(i int) Key { return Whole.Field(string(rune('a' + i))) }

// maxKeys bounds the keys of one comparator, whose table has 4 rows for each row that one key fewer would give.
const maxKeys = 7

// prove makes the table of results, and reads an order from it. Unless it must be strict, tied elements may count as less.
func (r *Reader) prove(strict bool, run func(*evaluation) value) (order Order, ok bool) {
	e := &evaluation{Reader: r}
	var results []int // -1 if the left one comes first, 1 if it does not, 0 if the comparator calls them tied
	for known := 0; len(results) < 1<<(2*known); {
		e.row, e.vars, e.steps = len(results), map[*types.Var]value{}, 0
		result := run(e)
		if e.failed || result.side != neither || !result.isKnown || len(e.keys) > maxKeys {
			return nil, false
		}
		if result.isBool {
			result.sign = 1 - 2*result.sign
		}
		if results = append(results, result.sign); len(e.keys) > known {
			known, results = len(e.keys), nil
		}
	}
	var rows []int
	for row := range results {
		rows = append(rows, row)
	}
	for {
		i := slices.IndexFunc(e.keys, func(k Key) bool { return !slices.Contains(order, k) && decides(slices.Index(e.keys, k), rows, results) })
		if i < 0 {
			break
		}
		order = append(order, e.keys[i])
		rows = slices.DeleteFunc(rows, func(row int) bool { return standing(row, i) != 0 })
	}
	isLess := func(row int) bool { return results[row] < 0 }
	return order, !slices.ContainsFunc(rows, isLess) || !strict && len(order) == len(e.keys)
}

// bit returns the value, 0 or 1, that a row gives to a key of one side.
func bit(row, key int, s side) int { return row >> (2*key + int(s-left)) & 1 }

// standing compares a key of the two sides.
func standing(row, key int) int { return bit(row, key, left) - bit(row, key, right) }

// decides reports whether the result follows a key in all the rows in which that differs.
func decides(key int, rows, results []int) bool {
	direction := 0
	for _, row := range rows {
		if s := standing(row, key); s != 0 {
			if direction == 0 {
				direction = s * results[row]
			}
			if direction == 0 || s*results[row] != direction {
				return false
			}
		}
	}
	return true
}

func holds(op token.Token, sign int) bool {
	switch op {
	case token.EQL:
		return sign == 0
	case token.NEQ:
		return sign != 0
	case token.LSS:
		return sign < 0
	case token.LEQ:
		return sign <= 0
	case token.GTR:
		return sign > 0
	}
	return sign >= 0
}
