package maps

import "internal/runtime/atomic"

// Pinning counts its own allocations, and testing.AllocsPerRun leaves them out.
// Otherwise a test of allocations would fail under some seeds, and a harmless
// loop would get the blame.
var detvetMallocs atomic.Uint64

// DetvetMallocs returns how many objects pinning has allocated.
func DetvetMallocs() uint64 { return detvetMallocs.Load() }

//go:noinline
func detvetCountMallocs(n int64) { detvetMallocs.Add(n) }

// DetvetMake returns a slice that is always on the heap, and counts it.
//
//go:noinline
func DetvetMake[T any](length int) []T {
	if length > 0 {
		detvetCountMallocs(1)
	}
	return make([]T, length)
}
