package flow

import (
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// judge decides on a concrete mark that has reached a sink. It reports whether
// that is a leak at all, and returns the mark with the doubt that this sink adds.
// A leak with no doubt is reported, and any other is withheld.
func judge(m *mark, sink Sink) (*mark, bool) {
	if !canHarm(m, sink) {
		return m, false
	}
	if m.isSure() {
		m = m.doubted(Doubt{doubtAt(m, sink), sink.call()})
	}
	return m, true
}

// canHarm holds the facts: it reports whether what varies can show at this sink.
func canHarm(m *mark, sink Sink) bool {
	kind := m.src.Kind
	switch {
	case m.how == Shifted: // only the instant varies, and it is not read
		return false
	case sink.Class == model.Cut && kind != CallerOrder:
		return m.isCut()
	case sink.Key: // the other sources are the same throughout one process
		return m.how == Joined && (kind == Encoder || kind.isOrder() && kind != CallerOrder)
	case kind == CallerOrder: // ties stand in another order, which shows when some are dropped
		return m.isCut() && (m.how != Picked || m.cut != nil && m.cut.Text() != "")
	}
	return true
}

// doubtAt holds the guesses: it returns why a leak at this sink may be none, or 0.
func doubtAt(m *mark, sink Sink) guess.Doubt {
	isOutput := sink.stream && sink.Class != model.Hash
	switch {
	case m.tie != nil && m.tie.delegate != nil:
		return guess.UnreadComparator
	case m.flags&(foreign|stored) == foreign|stored, isOutput && sink.isForeignWrite(m):
		return guess.OtherModule
	case isOutput && sink.Via != nil && m.src.isStream():
		return guess.Events
	case sink.Class == model.Compare && m.how != Joined && m.how != Mixed && (m.how < Limited || len(m.part) > 0):
		return guess.AnyEntry // one element is compared, not the sequence
	case sink.Tagged && m.isChoice() && m.how != Limited:
		return guess.AnyEntry // that the field is encoded is a guess too
	case routeCost(m, sink) >= farCost:
		return guess.Far
	case sink.Class == model.Cut || sink.Key || sink.Class == model.Hash:
		return 0
	case m.how == Rounded:
		return guess.Rounding
	case m.src.Kind == Encoder && sink.Class != model.Compare:
		if isRead := sink.stream || sink.Class == model.Text || sink.Class == model.Write; !m.src.JSON || !isRead { // people read and diff JSON
			return guess.ReadBack
		}
	}
	return 0
}
