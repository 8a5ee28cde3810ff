package policy

import (
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// WithoutEchoes drops the order of a deduplicated list where its choice is known too.
func WithoutEchoes(hits []Hit) []Hit {
	chosen := map[Route]bool{}
	for _, h := range hits {
		if h.M.How == leak.Deduped && h.M.Flags&heap.Thinned == 0 {
			chosen[h.Route()] = true
		}
	}
	return slices.DeleteFunc(hits, func(h Hit) bool { return h.M.Flags&heap.Thinned != 0 && chosen[h.Route()] })
}

// A Route is the two ends of a leak.
type Route struct {
	from *leak.Source
	to   leak.Site
}

func (h Hit) Route() Route {
	if h.Sink.Class == model.Cut && h.M.Tie != nil { // any use of what is left is the same harm
		return Route{h.M.Src, h.M.Tie.Site}
	}
	if h.Sink.Tagged || h.Sink.Class == model.Cut { // by whichever function it leaves the package
		return Route{from: h.M.Src}
	}
	return Route{h.M.Src, h.Sink.Site}
}

// Judge decides on a concrete mark that has reached a sink. It reports whether
// that is a leak at all, and returns the mark with the doubt that this sink adds.
// A leak with no doubt is reported, and any other is withheld.
func Judge(m *heap.Mark, sink leak.Sink) (*heap.Mark, bool) {
	if !canHarm(m, sink) {
		return m, false
	}
	if m.IsSure() {
		m = m.Doubted(leak.Doubt{Reason: doubtAt(m, sink), At: sink.Call()})
	}
	return m, true
}

// canHarm holds the facts: it reports whether what varies can show at this sink.
func canHarm(m *heap.Mark, sink leak.Sink) bool {
	kind := m.Src.Kind
	switch {
	case m.How == leak.Shifted: // only the instant varies, and it is not read
		return false
	case sink.Class == model.Cut && kind != leak.CallerOrder:
		return m.IsCut()
	case sink.Key: // the other sources are the same throughout one process
		return m.How == leak.Joined && (kind == leak.Encoder || kind.IsOrder() && kind != leak.CallerOrder)
	case kind == leak.CallerOrder: // ties stand in another order, which shows when some are dropped
		return m.IsCut() && (m.How != leak.Picked || m.Cut != nil && m.Cut.Text() != "")
	}
	return true
}

// doubtAt holds the guesses: it returns why a leak at this sink may be none, or 0.
func doubtAt(m *heap.Mark, sink leak.Sink) guess.Doubt {
	isOutput := sink.IsStream && sink.Class != model.Hash
	switch {
	case m.Tie != nil && m.Tie.Delegate != nil:
		return guess.UnreadComparator
	case m.Flags&(heap.Foreign|heap.Stored) == heap.Foreign|heap.Stored, isOutput && IsForeignWrite(sink, m):
		return guess.OtherModule
	case isOutput && sink.Via != nil && m.Src.IsStream():
		return guess.Events
	case sink.Class == model.Compare && m.How != leak.Joined && m.How != leak.Mixed && (m.How < leak.Limited || len(m.Part) > 0):
		return guess.AnyEntry // one element is compared, not the sequence
	case sink.Tagged && IsChoice(m) && m.How != leak.Limited:
		return guess.AnyEntry // that the field is encoded is a guess too
	case routeCost(m, sink) >= farCost:
		return guess.Far
	case sink.Class == model.Cut || sink.Key || sink.Class == model.Hash:
		return 0
	case m.How == leak.Rounded && sink.Class != model.Encode: // an encoder writes all the digits
		return guess.Rounding
	case m.Src.Kind == leak.Encoder && sink.Class != model.Compare:
		if isRead := sink.IsStream || sink.Class == model.Text || sink.Class == model.Write; !m.Src.JSON || !isRead { // people read and diff JSON
			return guess.ReadBack
		}
	}
	return 0
}

// A Hit is a concrete order that has reached a sink.
type Hit struct {
	M        *heap.Mark
	Sink     leak.Sink
	Leftover bool // the order was left in a field or a variable
}
