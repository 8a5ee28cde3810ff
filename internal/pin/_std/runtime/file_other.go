//go:build !unix

package runtime

// Here the runtime cannot create a file, so events wait for package syscall.
var (
	detvetWriter  func(name, text string)
	detvetWaiting [][2]string
)

func detvetWriteFile(name, text string) {
	if detvetWriter != nil {
		detvetWriter(name, text)
	} else if getg().goid == 1 { // the goroutine that initialises packages
		detvetWaiting = append(detvetWaiting, [2]string{name, text})
	}
}

// DetvetWriteWith is for package syscall.
func DetvetWriteWith(write func(name, text string)) {
	detvetWriter = write
	for _, file := range detvetWaiting {
		write(file[0], file[1])
	}
	detvetWaiting = nil
}
