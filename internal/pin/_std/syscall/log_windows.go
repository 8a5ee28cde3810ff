package syscall

import "runtime"

func init() {
	runtime.DetvetWriteWith(func(name, text string) {
		if fd, err := Open(name, O_WRONLY|O_CREAT|O_CLOEXEC, 0o644); err == nil {
			Write(fd, []byte(text))
			Close(fd)
		}
	})
}
