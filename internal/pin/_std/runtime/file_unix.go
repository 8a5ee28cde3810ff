//go:build unix

package runtime

import "unsafe"

func detvetWriteFile(name, text string) {
	if fd := create(unsafe.StringData(name+"\x00"), 0o644); fd >= 0 {
		write1(uintptr(fd), unsafe.Pointer(unsafe.StringData(text)), int32(len(text)))
		closefd(fd)
	}
}
