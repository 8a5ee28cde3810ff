package interp

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file says what code that cannot be read is taken to do, going by what it is given.

// unresolved interprets a call of unknown code. It may sort its arguments, and call the functions among them.
// Its results are stable, unless it hands on what such a function returns or encodes a reflect.Value.
func (f *frame) unresolved(c order.Callee, operands []heap.Operand, at ast.Node) []*heap.Value {
	deps := f.dependenceOf(operands)
	if c.V != nil {
		deps = deps.Union(c.V.Marks.OfRound())
	}
	results := f.computed(c, deps, at)
	encoded := f.reflected(operands, at)
	if len(encoded) > 0 && len(results) > 0 && model.IsText(c.Sig.Results().At(0).Type()) {
		results[0] = results[0].Plus(encoded)
	}
	isMethod := c.Fn != nil && c.Fn.Signature().Recv() != nil
	for i, o := range operands {
		f.Use(o.V, at)
		if (i > 0 || !isMethod) && (len(encoded) > 0 || f.InUnorderedLoop()) && isOnlyAWriter(o.Typ) {
			f.Write(o, encoded.Union(deps.Only((*heap.Mark).IsEntry)), leak.Sink{Site: leak.Site{Node: at}, Class: model.Write, Name: "a call that is given a writer"})
		}
		if syntax.IsSortInterface(o.Typ) && (i > 0 || !isMethod || c.Fn.Name() == "Swap") {
			f.SortAll(o.V, nil, leak.Doubt{Reason: guess.UnknownCall, At: at})
		} else if i > 0 || !isMethod {
			f.CureAll(o.V, o.Typ, leak.Doubt{Reason: guess.UnknownCall, At: at})
		}
		for _, fn := range o.V.Funcs {
			returned := f.callBlind(fn, deps, at)
			for _, v := range returned {
				f.EndValue(leak.Unresolved, at, v)
			}
			if len(returned) > 0 && types.Identical(f.signature(fn).Results(), c.Sig.Results()) { // answer := retry(func() any { … })
				joinResults(results, returned)
			}
		}
	}
	f.decodesInto(operands)
	return results
}

// decodesInto makes a round's variable whose address a call is given depend on the entries that it is given too: json.Unmarshal(data, &v).
func (f *frame) decodesInto(operands []heap.Operand) {
	if len(operands) < 2 || !f.InUnorderedLoop() {
		return
	}
	last := operands[len(operands)-1]
	if address, ok := last.E.(*ast.UnaryExpr); !ok || address.Op != token.AND || len(last.V.Refs) != 1 {
		return
	}
	variable := last.V.Refs[0]
	entries := f.dependenceOf(operands[:len(operands)-1]).Only(func(m *heap.Mark) bool { return m.IsEntry() && m.Live() && m.Loop.InRound(variable) })
	if len(entries) > 0 {
		f.Put(variable, f.Get(variable).Plus(entries.Then(keypath.Call("decoded"))))
	}
}

// isOnlyAWriter reports whether there is little to do with a t but to write to it.
func isOnlyAWriter(t types.Type) bool {
	return model.IsNamed(t, "io", "Writer") || model.IsNamed(t, "hash", "Hash") || model.IsNamed(t, "bufio", "Writer") || model.IsNamed(t, "strings", "Builder")
}

// reflected returns the marks of an encoding of the operands that are a reflect.Value. An encoder
// that picks a function for each type, from a table, calls it in this way.
func (f *frame) reflected(operands []heap.Operand, at ast.Node) (ms heap.Marks) {
	for _, o := range operands {
		if !o.V.IsBlank() && model.IsNamed(o.Typ, "reflect", "Value") {
			ms = ms.Union(f.Flatten(o.V, nil, heap.Reading{Format: model.Exported}, at))
		}
	}
	return ms
}
