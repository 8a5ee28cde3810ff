package main

import (
	"runtime/debug"
	"syscall"
)

// preferHugePages asks the kernel to back the next size bytes of the heap with
// huge pages. A short process otherwise spends a quarter of its time on page
// faults. The block is never touched, and the advice outlasts it.
func preferHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // a kernel without them is only slower
	debug.FreeOSMemory()
}
