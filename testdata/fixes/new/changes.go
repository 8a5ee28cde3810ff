package main

import (
	"fmt"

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

func readByOtherPackage(m map[string]int) {
	for k, v := range m {
		fmt.Println(text.Quote(k), v)
	}
}
