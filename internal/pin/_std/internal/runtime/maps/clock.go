package maps

import "internal/runtime/atomic"

var detvetClock atomic.Uint64

// DetvetTick returns a number greater than all before it, to date the entries
// of a sync.Map. The race detector does not take it for synchronisation.
//
//go:noinline
func DetvetTick() uint64 {
	if !DetvetOn {
		return 0
	}
	return detvetClock.Add(1)
}

// DetvetRankByTick ranks an entry by what DetvetTick gave it.
func DetvetRankByTick(tick uint64, index int) DetvetRank { return DetvetRank{hash: tick, Index: index} }
