// The probe prints the orders of several kinds of map, and panics if one
// of them breaks the rules of the language.
package main

import "sync"

func main() {
	var zero float64
	for _, size := range []int{5, 40, 3000} {
		words, pointers, mixed, floats := map[string]int{}, map[*int]int{}, map[any]int{}, map[float64]int{}
		var shared sync.Map
		for i := range size {
			words[string(rune('a'+i))], pointers[new(int)], mixed[new(int)], floats[zero/zero] = i, i, i, i
			shared.Store(new(int), i)
		}
		show(size, values(words))
		show(size, values(pointers))
		show(size, values(mixed))
		show(size, values(floats))
		var order []int
		for _, v := range shared.Range {
			order = append(order, v.(int))
		}
		show(size, order)
	}
}

func values[K comparable](m map[K]int) (order []int) {
	for _, v := range m {
		order = append(order, v)
	}
	return order
}

func show(size int, order []int) {
	seen, hash := make([]bool, size), uint32(0)
	for _, v := range order {
		if seen[v] {
			panic("an entry came twice")
		}
		seen[v], hash = true, hash*31+uint32(v)
	}
	if len(order) != size {
		panic("an entry is missing")
	}
	println(hash)
}
