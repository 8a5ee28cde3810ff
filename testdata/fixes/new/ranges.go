package main

import "fmt" // one import, with a comment

func valueOnly(m map[string]int) {
	for _, v := range m { // stays here
		// and so does this
		fmt.Println(v)
	}
}

func assigned(m map[string]int) {
	var k string
	var v int
outer:
	for k, v = range m {
		if v == 0 {
			continue outer
		}
		fmt.Println(k, v)
	}
}

var calls int

func load() map[string]int {
	calls++
	return input()
}

func evaluatedOnce() {
	for k, v := range load() {
		fmt.Println(k, v)
	}
	for k, v := range load() {
		fmt.Println(k, v)
	}
	fmt.Println(calls)
}

func shadowed(maps map[string]int) {
	slices := 0
	for k := range maps {
		fmt.Println(k, slices)
	}
}

func setsOwnEntry(m map[string]int) {
	for k, v := range m {
		m[k] = v + 1
		fmt.Println(k)
	}
}

func collected(m map[string]int) {
	var names []string
	for k := range m {
		names = append(names, k)
	} // all of them
	fmt.Println(names)
}

func afterAHeader(m map[string]int) {
	args := []string{"zz"}
	for k := range m {
		args = append(args, k)
	}
	fmt.Println(args)
}

func generic[K ~string | ~int, V any](m map[K]V) {
	for k := range m {
		fmt.Println(k)
	}
}
