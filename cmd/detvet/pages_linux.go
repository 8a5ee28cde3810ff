package main

import (
	"runtime"
	"syscall"
)

// preferHugePages asks the kernel to back the start of the heap with huge pages. A process that
// never collects touches each page once, and a fifth of its time would go to page faults.
// The advice stays with the addresses, which the collection gives back to the allocator.
func preferHugePages() {
	_ = syscall.Madvise(make([]byte, 64<<20), syscall.MADV_HUGEPAGE) // a kernel may refuse, and all works as before
	runtime.GC()
}
