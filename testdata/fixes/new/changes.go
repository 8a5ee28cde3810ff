package main

import (
	"fmt"
	"sync"

	"example.com/new/store"
	"example.com/new/text"
)

// A loop skips a key only if something can delete it before its round.

func deletesAhead(m map[string]int) {
	for k, v := range m {
		delete(m, "c")
		fmt.Println(k, v)
	}
}

func deletesOwnKey(m map[string]int) {
	for k, v := range m {
		delete(m, k)
		fmt.Println(k, v)
	}
}

type batch struct{ Items map[string]int }

func (b *batch) drop() { delete(b.Items, "d") }

func (b *batch) reset() { *b = batch{} }

func deletesInCallee(m map[string]int) {
	b := &batch{m}
	for k := range b.Items {
		b.drop()
		fmt.Println(k)
	}
}

func replacedInLoop(m map[string]int) {
	b := &batch{m}
	for k, v := range b.Items {
		b.reset()
		fmt.Println(k, v)
	}
}

var hook = func(string) {}

func callsBack(m map[string]int) {
	for k, ok := range m {
		hook(k)
		fmt.Println(k, ok)
	}
}

func callsBackOnPrivateMap(m map[string]int) {
	sizes := map[string]int{"a": 1, "b": 2, "c": len(m)}
	for k, v := range sizes {
		hook(k)
		fmt.Println(k, v)
	}
}

func deletesFromOtherMap(m map[string]int) {
	pending := map[string]int{"a": 1}
	for k, v := range m {
		delete(pending, "a")
		fmt.Println(k, v)
	}
}

func deletedByOtherPackage(m map[string]int) {
	for k, v := range m {
		store.Drop(m, "e")
		fmt.Println(k, v)
	}
}

func quoted(sizes map[string]uint) { // this package deletes from no map of that type
	for k, v := range sizes {
		fmt.Println(text.Quote(k), v)
	}
}

func drains(m map[string]int) {
	for k, v := range m {
		delete(m, k) // which is ahead of the round of a caller
		fmt.Println(k, v)
		drains(m)
	}
}

var sessions = map[string]bool{"a": true, "b": true, "c": true}

func deletedByHandler(map[string]int) {
	store.OnEvent(func() { delete(sessions, "b") })
	for id, open := range sessions {
		fmt.Println(id, open)
		store.Emit()
	}
}

func replacedBetweenRounds(m map[string]int) {
	all := func(yield func() bool) {
		for k, v := range m {
			if fmt.Println(k, v); !yield() {
				return
			}
		}
	}
	for range all {
		m = nil
	}
}

var mu sync.Mutex

func locksInRound(sizes map[string]uint) {
	for k, v := range sizes {
		mu.Lock()
		fmt.Println(k, v)
		mu.Unlock()
	}
}

func unlocksInRound(sizes map[string]uint) {
	mu.Lock()
	defer mu.Unlock()
	for k, v := range sizes {
		mu.Unlock()
		fmt.Println(k, v)
		mu.Lock()
	}
}

func literalWithCallback(map[string]int) {
	for name, size := range map[string]int{"a": 1, "b": 2, "c": 3} {
		hook(name)
		fmt.Println(name, size)
	}
}
