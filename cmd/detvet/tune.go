package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// smallHeap is the memory that a process may use before it collects garbage.
	smallHeap = 112 << 20
	// mediumHeap is the most that it may use between collections, as long as the live heap leaves room.
	mediumHeap = 128 << 20
	// mediumRoom is the multiple of the live heap that it may use, between those two.
	mediumRoom = 3
	// largeGrowth is the percentage by which a heap that needs more may grow.
	largeGrowth = 40
	// hugeHeap is the live heap of a package so large that go vet is likely to have nothing else left to run.
	hugeHeap = 160 << 20
	// heapPerSourceByte is about the live heap that a byte of Go source takes, once it has its types.
	heapPerSourceByte = 32
)

// tuneForVet sets up the runtime for one package. go vet starts a process for
// each, as many at a time as there are cores, so a second thread only competes.
// Most end before they have used smallHeap, and need no garbage collection. The
// others decide the peak memory, and collect more often than usual.
func tuneForVet(files []string) {
	runtime.MemProfileRate = 0 // it is on only because the driver links the profiler for its other mode
	limit := int64(smallHeap)
	if need := heapPerSourceByte * sizeOf(files); need > hugeHeap {
		limit = need * (100 + largeGrowth) / 100 // collections on the way there would free little
	} else if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		preferHugePages()
		debug.SetMemoryLimit(limit)
		runtime.AddCleanup(new([64]byte), watchHeap, struct{}{})
	}
}

func sizeOf(files []string) (size int64) {
	for _, file := range files {
		if info, err := os.Stat(file); err == nil { // the driver reports one that is missing
			size += info.Size()
		}
	}
	return size
}

// watchHeap raises the limit with the live heap, and lifts it once that comes near mediumHeap.
// A huge heap gets the usual settings back. It runs after each collection.
func watchHeap(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	switch live := int64(sample[0].Value.Uint64()); {
	case live < mediumHeap*100/(100+2*largeGrowth):
		debug.SetMemoryLimit(min(max(mediumRoom*live, smallHeap), mediumHeap))
	case live < hugeHeap:
		debug.SetGCPercent(largeGrowth)
		debug.SetMemoryLimit(math.MaxInt64)
	default:
		debug.SetGCPercent(100)
		debug.SetMemoryLimit(math.MaxInt64)
		if os.Getenv("GOMAXPROCS") == "" {
			runtime.SetDefaultGOMAXPROCS()
		}
		return
	}
	runtime.AddCleanup(new([64]byte), watchHeap, struct{}{})
}
