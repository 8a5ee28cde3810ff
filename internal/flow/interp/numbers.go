package interp

import (
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// compute interprets the arithmetic of math/big. A number is a pointer to a cell that is like an
// int or a float64, so the rules for those say whether a fold commutes:
//
//	sum.Add(sum.Mul(sum, base), n) // sum = sum*base + n
func (f *frame) compute(c *libraryCall) *heap.Value {
	number := func(o heap.Operand) *heap.Value {
		if syntax.Is[*types.Pointer](o.Typ) {
			return f.Deref(o.V)
		}
		return o.V
	}
	like := types.Typ[types.Int]
	if model.IsNamed(c.resultType(), "math/big", "Float") {
		like = types.Typ[types.Float64]
	}
	var ms heap.Marks
	if c.Operator != token.ILLEGAL {
		ms = f.arithmetic(c.Operator, number(c.operand(1)), number(c.operand(2)), like)
	} else {
		for i, o := range c.operands {
			if c.Data.Has(i) {
				ms = ms.Union(number(o).Content())
			}
		}
		ms = ms.Then(keypath.Call(c.callee.Fn.Name()))
	}
	if c.Op == model.Number {
		return f.Alloc(heap.Scalar(ms))
	}
	f.Store(heap.Pointee(c.operand(0).V, like), heap.Scalar(ms), c.at)
	return c.operand(0).V
}
