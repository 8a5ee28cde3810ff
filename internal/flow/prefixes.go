package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// This file knows the longest match. Of the entries that are prefixes of one
// text, no two are as long as each other, so their lengths leave no ties.

// noteNesting records the part of an entry in a test like HasPrefix(path, key).
// A function that is not known is taken to be such a test.
func (f *frame) noteNesting(c callee, operands []operand) {
	if c.fn != nil && model.IsSearch(c.fn) {
		if !isAffixTest(c.fn.Name()) {
			return
		}
		operands = operands[1:]
	}
	isContainsMethod := c.fn != nil && c.fn.Name() == "Contains" && c.fn.Signature().Recv() != nil
	for _, l := range f.loops {
		if isContainsMethod && operands[0].v.marks.has(entry, l) {
			l.ranking.Opaque = true // the networks that hold one address nest too
		}
		for _, o := range operands {
			if entries := o.v.marks.entriesOf(l).surest(); entries.areOnePart() && o.typ != nil && isScalar(o.typ) && len(l.nested) < maxGuards {
				l.nested = append(l.nested, entries[0].part)
			}
		}
	}
}

func isAffixTest(name string) bool {
	return strings.HasSuffix(name, "Prefix") || strings.HasSuffix(name, "Suffix")
}

// prefixGuards returns the guards of a predicate that is seen to ask whether the key is a prefix of a text.
func (f *frame) prefixGuards(c callee, operands []operand) []guard {
	l := f.loops[len(f.loops)-1]
	i := slices.IndexFunc(operands, func(o operand) bool { return o.v.marks.has(entry, l) })
	if i < 0 || !isOwn(operands[i].v.marks.entriesOf(l)[0].part) || i == 0 && operands[1].v.marks.has(entry, l) {
		return nil
	}
	source := f.calleeSource(c)
	if source == nil && c.fn != nil && i == 1 && isAffixTest(c.fn.Name()) ||
		source != nil && i < len(source.Params()) && source.Params()[i] != nil && f.isPrefixIn(source.Body, source.Params()[i]) {
		return []guard{{kind: prefixEntry, loop: l}}
	}
	return nil
}

// isPrefixIn reports whether a body has HasPrefix(text, name) or text[:len(name)].
func (f *frame) isPrefixIn(body *ast.BlockStmt, name *ast.Ident) (found bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		f.spend(1)
		switch n := n.(type) {
		case *ast.CallExpr:
			_, isFunc := f.info.Uses[nameIn(n.Fun)].(*types.Func)
			found = found || isFunc && len(n.Args) == 2 && isAffixTest(comparator.NameOf(n.Fun)) && mentions(n.Args[1], name)
		case *ast.SliceExpr:
			found = found || n.Low == nil && sameExpr(name, lenOf(n.High))
		}
		return !found
	})
	return found
}

// isByLength reports whether the length of a text is one of a tie's keys.
func (t *sortTie) isByLength() bool {
	return slices.ContainsFunc(t.keys, func(key keypath.Path) bool { return key.Last() == keypath.Length })
}

// isLongestMatch reports whether a key is the length of a part that nests, in bytes or in segments.
func (l *loop) isLongestMatch(key keypath.Path) bool {
	part, measure := key.Before(keypath.Lossy), key.Last()
	return (measure == keypath.Length || measure == keypath.Fold("Count")) && !part.Has(keypath.Lossy) &&
		slices.ContainsFunc(l.nested, func(nested keypath.Path) bool { return nested.Within(part) })
}

// meetsLongestFirst reports whether a test with these marks asks for a part that
// nests, of entries that have been sorted by its length.
func (l *loop) meetsLongestFirst(test marks) bool {
	return test.entriesOf(l).any(func(m *mark) bool {
		return m.tie != nil && slices.ContainsFunc(m.tie.keys, l.isLongestMatch)
	})
}
