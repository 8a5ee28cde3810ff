package policy

import (
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// This file says how far an order is followed. In a large program, some path
// leads from nearly anything to nearly anything, so what rests on a guess counts
// only nearby.

const (
	// MaxDistance bounds the calls through which a sink is seen when the data or
	// the writer is found in fields on the way.
	MaxDistance = 2
	// MaxFrailHops bounds the calls that a frail mark comes through.
	MaxFrailHops = 2

	// MaxFreeDepth bounds the calls that a stored mark comes out of for free, if each only hands its own parameter on.
	MaxFreeDepth = 2
	// MaxDepthCounted is as far as the calls that a mark has come out of are counted.
	MaxDepthCounted = 4

	// A source or a sink that is so many calls deep in another module gets a doubt.
	maxForeignDepth     = 2
	MaxForeignSinkDepth = 5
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
func routeCost(m *heap.Mark, sink leak.Sink) int {
	price := fieldCall
	if IsChoice(m) || IsForeignText(m) {
		price = choiceCall
	}
	cost := 0
	if IsFrail(m) {
		cost = price * int(m.Hops)
	}
	if m.Depth > 0 && m.Call != nil {
		cost = max(cost, fieldCall)
	}
	switch {
	case sink.Key:
		price = keyCall
	case sink.Class == model.Compare:
		price = choiceCall
	}
	cost += price * int(sink.Distance)

	switch {
	case sink.Key && sink.Depth > 0:
		return max(cost, plainCall*int(m.Depth+sink.Depth))
	case m.Src.Kind == leak.Goroutines:
		return max(cost, plainCall*int(m.Depth))
	}
	return cost
}

// IsFrail reports whether the mark rests on a guess that gets worse with each
// call it comes through: that a pick has a choice, that a callee's result
// depends on an operand, or that what one call has stored is what another reads.
func IsFrail(m *heap.Mark) bool {
	return m.Flags&heap.Stored != 0 || m.Take == heap.TakeRound && m.State == heap.Derived || IsChoice(m) || IsForeignText(m)
}

func IsForeignText(m *heap.Mark) bool { return m.State == heap.Varying && m.Flags&heap.Foreign != 0 }

// IsChoice reports whether the mark is of which entry was kept, where
// only a guess says that there were several. Of keys that are prefixes of a text, or that are seen to compete, several may well be.
func IsChoice(m *heap.Mark) bool {
	return m.State == heap.Varying && m.Tie == nil && m.Flags&(heap.Prefixes|heap.Contested) == 0 && m.How.Selects()
}

// IsRepairable reports whether the user of another module can do something about
// a mark. They cannot undo a choice or a numbering. And what comes from deep in
// a library is seldom on the path that their arguments take. Nor can they break
// the ties of a sort that only ignores case, which few lists have.
func IsRepairable(m *heap.Mark) bool {
	if m.Tie != nil && IgnoresCase(m.Tie) {
		return false
	}
	return m.Src == nil || m.State == heap.Member || !m.Src.IsStream() && m.Depth < maxForeignDepth && (m.State != heap.Varying || m.How == leak.Joined && m.Depth == 0)
}

// IsForeignWrite reports whether another module is writing its own data, which its user cannot repair.
func IsForeignWrite(s leak.Sink, m *heap.Mark) bool {
	return s.Node == nil && m.Flags&(heap.Foreign|heap.Sortable) == heap.Foreign
}

// IgnoresCase reports whether the last key is a text in one case.
func IgnoresCase(t *heap.Tie) bool {
	keys := t.Ordering.Keys
	return len(keys) > 0 && slices.Contains([]string{"ToLower", "ToUpper"}, keys[len(keys)-1].Label())
}
