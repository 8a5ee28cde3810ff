package fanin

import (
	"slices"

	"example.com/cases/in"
)

type inbox struct{ letters chan string }

func (b *inbox) request(name string) { go func() { b.letters <- in.Slow(name) }() }

func (b *inbox) await() string { return <-b.letters }

func LeakyChannelBehindMethods() in.Result {
	b := &inbox{make(chan string)}
	for _, name := range in.Names() {
		b.request(name) // want `the order in which goroutines finish`
	}
	var all []string
	for range in.Names() {
		all = append(all, b.await())
	}
	return in.Hash(all...)
}

func CleanChannelBehindMethodsSorted() in.Result {
	b := &inbox{make(chan string)}
	for _, name := range in.Names() {
		b.request(name)
	}
	var all []string
	for range in.Names() {
		all = append(all, b.await())
	}
	slices.Sort(all)
	return in.Hash(all...)
}

func CleanEachRequestIsAwaited() in.Result {
	b := &inbox{make(chan string)}
	var all []string
	for _, name := range in.Names() {
		b.request(name)
		all = append(all, b.await())
	}
	return in.Hash(all...)
}
