package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/leak"
)

// documentsLeft returns the orders that a function leaves in fields with a json tag, in its results or behind its
// operands. Such a field is there to be encoded, though the way to the encoder is often too long to follow.
// These are leaks only if the package neither sorts them nor takes them to another sink, which is known later.
func (f *frame) documentsLeft(decl *ast.FuncDecl, sig *types.Signature, results []*heap.Value) []policy.Hit {
	if !f.HasOrder {
		return nil
	}
	before := f.checkpoint()
	defer f.goBackTo(&before)
	defer func(mem *heap.Memory) { f.Mem = mem }(f.Mem)
	f.Mem, f.Hits, f.Withheld = f.Mem.Fork(), nil, nil
	check := func(v *heap.Value, t types.Type) {
		if f.LeadsToOrder(v) {
			f.LeavesPackage(heap.Operand{V: v, Typ: t}, decl.Name)
		}
	}
	for i, v := range results {
		check(v, sig.Results().At(i).Type())
	}
	for _, param := range f.Params {
		if param.Dirty {
			check(param.Initial(), param.Typ)
		}
	}
	return slices.DeleteFunc(f.Hits, func(h policy.Hit) bool { return h.M.How != leak.Joined || h.M.Told != 0 })
}
