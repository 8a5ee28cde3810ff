// Package store is what a fix in another package cannot read.
package store

func Names(m map[string]int) (names []string) {
	for name := range m {
		names = append(names, name)
	}
	return names
}

func Flags(m map[string]int) (args []string) {
	for name := range m {
		args = append(args, "-e", name)
	}
	return args
}

func Drop(m map[string]int, name string) { delete(m, name) }

var handler func()

func OnEvent(f func()) { handler = f }

func Emit() { handler() }
