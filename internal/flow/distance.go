package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
)

// This file says how far an order is followed. In a large program, some path
// leads from nearly anything to nearly anything, so what rests on a guess counts
// only nearby.

const (
	// maxDistance bounds the calls through which a sink is seen when the data or
	// the writer is found in fields on the way.
	maxDistance = 2
	// maxFrailHops bounds the calls that a frail mark comes through.
	maxFrailHops = 2

	// maxFreeDepth bounds the calls that a stored mark comes out of for free, if each only hands its own parameter on.
	maxFreeDepth = 2
	// maxDepthCounted is as far as the calls that a mark has come out of are counted.
	maxDepthCounted = 4

	// A source or a sink that is so many calls deep in another module is dropped.
	maxForeignDepth     = 2
	maxForeignSinkDepth = 5
)

// What one call on the way adds to its cost. A way is far from farCost on.
const (
	farCost = 12

	plainCall  = 3       // it hands on the order of goroutines, or a text that may become a map's key
	fieldCall  = 4       // it leaves the data in a field, or finds it there
	choiceCall = 6       // it hands on which entry was picked, or another module's text; or it leads to a comparison
	keyCall    = farCost // it finds in a field what becomes a map's key: mostly a word that was parsed from the text
)

// routeCost says how much of the way from a source to a sink is assumed. A call
// that only passes a list or a text on is free.
func routeCost(m *mark, sink Sink) int {
	price := fieldCall
	if m.isChoice() || m.isForeignText() {
		price = choiceCall
	}
	cost := 0
	if m.isFrail() {
		cost = price * int(m.hops)
	}
	if m.depth > 0 && m.call != nil {
		cost = max(cost, fieldCall)
	}
	switch {
	case sink.Key:
		price = keyCall
	case sink.Class == model.Compare:
		price = choiceCall
	}
	cost += price * int(sink.distance)

	switch {
	case sink.Key && sink.depth > 0:
		return max(cost, plainCall*int(m.depth+sink.depth))
	case m.src.Kind == Goroutines:
		return max(cost, plainCall*int(m.depth))
	}
	return cost
}

// isFrail reports whether the mark rests on a guess that gets worse with each
// call it comes through: that a pick has a choice, that a callee's result
// depends on an operand, or that what one call has stored is what another reads.
func (m *mark) isFrail() bool {
	return m.flags&stored != 0 || m.take == takeRound && m.state == derived || m.isChoice() || m.isForeignText()
}

func (m *mark) isForeignText() bool { return m.state == varying && m.flags&foreign != 0 }

// isChoice reports whether the mark is of which entry was kept, or which number it got.
func (m *mark) isChoice() bool {
	return m.state == varying && m.tie == nil && (m.how.selects() || m.how == Numbered)
}

// isAtHand reports whether an order is of an open map, or of one that the
// receiver holds. A choice from any other map counts only where it is made.
func (f *frame) isAtHand(m *mark) bool {
	return f.isOpen(marks{m}) || f.isOfReceiver(m.src)
}

// isOfReceiver reports whether a source is the receiver, or one of its fields.
func (f *frame) isOfReceiver(src *Source) bool {
	x := src.subject
	if field, ok := x.(*ast.SelectorExpr); ok {
		x = field.X
	}
	name, _ := x.(*ast.Ident)
	v, _ := f.info.Uses[name].(*types.Var)
	return v != nil && v.Kind() == types.RecvVar
}

// passesOn reports whether an effect concerns only parameters, or what they point to.
func passesOn(e effect) bool {
	isField := func(l *loc) bool {
		for ; l != nil; l = l.parent {
			if l.global != nil || l.parent != nil && l.step.isField() {
				return true
			}
		}
		return false
	}
	return !e.data.any(func(m *mark) bool { return isField(m.input) }) &&
		(e.to == nil || !slices.ContainsFunc(slices.Concat(e.to.from, e.to.refs), isField))
}

// isRepairable reports whether the user of another module can do something about
// a mark. They cannot undo a choice or a numbering. And what comes from deep in
// a library is seldom on the path that their arguments take. Nor can they break
// the ties of a sort that only ignores case, which few lists have.
func isRepairable(m *mark) bool {
	if m.tie != nil && m.tie.ignoresCase() {
		return false
	}
	return m.src == nil || m.state == member || !m.src.isStream() && m.depth < maxForeignDepth && (m.state != varying || m.how == Joined && m.depth == 0)
}

// isForeignWrite reports whether another module is writing its own data, which its user cannot repair.
func (s Sink) isForeignWrite(m *mark) bool {
	return s.Node == nil && m.flags&(foreign|sortable) == foreign
}

// isOfOtherModule reports whether t is a named type from outside the module, or a pointer to one.
func (e *Package) isOfOtherModule(t types.Type) bool {
	named := model.Named(t)
	if named == nil || named.Obj().Pkg() == nil || e.module == "" {
		return false
	}
	return !e.isInModule(named.Obj().Pkg())
}

func (e *Package) isInModule(pkg *types.Package) bool {
	return pkg != nil && e.module != "" && strings.HasPrefix(pkg.Path()+"/", e.module+"/")
}
