package interp

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

func (f *frame) slice(e *ast.SliceExpr) *heap.Value {
	for _, bound := range []ast.Expr{e.Low, e.High} {
		if _, ok := bound.(*ast.CallExpr); ok && syntax.LenOf(bound) == nil {
			f.Eval(bound)
		}
	}
	t := f.Info.TypeOf(e)
	high, isConstant := f.IntValue(e.High)
	if isConstant && high == 0 {
		f.Eval(e.X)
		return f.Zero(t)
	}
	if syntax.IsScalar(t) {
		x := f.Eval(e.X)
		if syntax.Is[*types.Pointer](f.Info.TypeOf(e.X)) {
			x = f.Deref(x)
		}
		switch {
		case e.High == nil && e.Low == nil:
			return x
		case e.High == nil || high > 4 || f.IsEnd(e.High) && !isConstant || !model.HasInfo(t, types.IsString):
			return heap.Scalar(x.Content().Then(keypath.Call("slice")))
		}
		return heap.Scalar(x.Content().Then(keypath.Fold("prefix")))
	}
	var header *heap.Value
	if syntax.Is[*types.Array](f.Info.TypeOf(e.X)) {
		header = f.Address(f.Locate(e.X))
	} else {
		header = f.Eval(e.X)
	}
	if longer := syntax.LenOf(e.High); e.Low == nil && longer != nil && syntax.IsPath(longer) && !syntax.SameExpr(longer, e.X) {
		if other := f.Eval(longer); order.WasAppendedTo(header, other) && types.Identical(f.Info.TypeOf(longer), t) {
			return other
		}
	}
	if e.Low == nil && syntax.IsLastIndex(e.High, e.X) {
		f.TakeBack(header, e)
	}
	content := f.Contents(header)
	order := content.Order()
	if len(order) == 0 || e.High == nil && e.Low == nil {
		return header
	}
	order = f.OfSeveral(order)
	kept := f.Cut(order.Only(func(m *heap.Mark) bool { return f.IsCutBy(e, m) }), leak.Limited, nil, e)
	if len(kept) == 0 {
		return header.Plus(f.Cut(order.Only(heap.IsShuffled).Doubted(leak.Doubt{Reason: guess.TakesTheRest, At: e}), leak.Limited, nil, e))
	}
	if !kept.Any((*heap.Mark).IsSure) && order.Any((*heap.Mark).IsSure) {
		return header.Plus(kept)
	}
	return f.Sibling(header, f.Reorder(content, kept))
}
