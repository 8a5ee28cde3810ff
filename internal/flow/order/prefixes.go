package order

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file knows the longest match. Of the entries that are prefixes of one
// text, no two are as long as each other, so their lengths leave no ties.

// NoteNesting records the part of an entry in a test like HasPrefix(path, key).
// A function that is not known is taken to be such a test.
func (r *Rules) NoteNesting(c Callee, operands []heap.Operand) {
	if c.Fn != nil && model.IsSearch(c.Fn) {
		if !isAffixTest(c.Fn.Name()) {
			return
		}
		operands = operands[1:]
	}
	isContainsMethod := c.Fn != nil && c.Fn.Name() == "Contains" && c.Fn.Signature().Recv() != nil
	for _, l := range r.Loops {
		if isContainsMethod && operands[0].V.Marks.Has(heap.Entry, l) {
			l.Ranking.Opaque = true // the networks that hold one address nest too
		}
		for _, o := range operands {
			if entries := o.V.Marks.EntriesOf(l).Surest(); entries.AreOnePart() && o.Typ != nil && syntax.IsScalar(o.Typ) && len(l.Nested) < MaxGuards {
				l.Nested = append(l.Nested, entries[0].Part)
			}
		}
	}
}

func isAffixTest(name string) bool {
	return strings.HasSuffix(name, "Prefix") || strings.HasSuffix(name, "Suffix")
}

func affixTest(name string) func(text, part string) bool {
	if strings.HasSuffix(name, "Suffix") {
		return strings.HasSuffix
	}
	return strings.HasPrefix
}

// PrefixGuards returns the guards of a predicate that is seen to ask whether the key is a prefix of a text.
func (r *Rules) PrefixGuards(c Callee, operands []heap.Operand) []heap.Guard {
	l := r.Loops[len(r.Loops)-1]
	i := slices.IndexFunc(operands, func(o heap.Operand) bool { return o.V.Marks.Has(heap.Entry, l) })
	if i < 0 || !heap.IsOwn(operands[i].V.Marks.EntriesOf(l)[0].Part) || i == 0 && operands[1].V.Marks.Has(heap.Entry, l) {
		return nil
	}
	source := r.calleeSource(c)
	if source == nil && c.Fn != nil && i == 1 && isAffixTest(c.Fn.Name()) ||
		source != nil && i < len(source.Params()) && source.Params()[i] != nil && r.isPrefixIn(source.Body, source.Params()[i]) {
		if s, ok := l.Node.(*ast.RangeStmt); ok && source == nil && l.Sole&heap.SoleMatch != 0 && r.HasNestedKeys(s.X, affixTest(c.Fn.Name())) {
			l.Sole &^= heap.SoleMatch // its author has not seen to it after all
		}
		return []heap.Guard{{Kind: heap.PrefixEntry, Loop: l}}
	}
	return nil
}

// isPrefixIn reports whether a body has HasPrefix(text, name) or text[:len(name)].
func (r *Rules) isPrefixIn(body *ast.BlockStmt, name *ast.Ident) (found bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		r.Spend(1)
		switch n := n.(type) {
		case *ast.CallExpr:
			_, isFunc := r.Info.Uses[syntax.NameIn(n.Fun)].(*types.Func)
			found = found || isFunc && len(n.Args) == 2 && isAffixTest(comparator.NameOf(n.Fun)) && syntax.Mentions(n.Args[1], name)
		case *ast.SliceExpr:
			found = found || n.Low == nil && syntax.SameExpr(name, syntax.LenOf(n.High))
		}
		return !found
	})
	return found
}

// isByLength reports whether the length of a text is one of a tie's keys.
func isByLength(t *heap.Tie) bool {
	return slices.ContainsFunc(t.Keys, func(key keypath.Path) bool { return key.Last() == keypath.Length })
}

// isLongestMatch reports whether one of some keys is the length of a part that nests, in bytes or in segments.
func isLongestMatch(l *heap.Loop, keys []keypath.Path) bool {
	return slices.ContainsFunc(keys, func(key keypath.Path) bool {
		part, measure := key.Before(keypath.Lossy), key.Last()
		return (measure == keypath.Length || measure == keypath.Fold("Count")) && !part.Has(keypath.Lossy) &&
			slices.ContainsFunc(l.Nested, func(nested keypath.Path) bool { return nested.Within(part) })
	})
}

// MeetsLongestFirst reports whether a test with these marks asks for a part that
// nests, of entries that have been sorted by its length.
func MeetsLongestFirst(l *heap.Loop, test heap.Marks) bool {
	return test.EntriesOf(l).Any(func(m *heap.Mark) bool {
		return m.Tie != nil && isLongestMatch(l, m.Tie.Keys)
	})
}
