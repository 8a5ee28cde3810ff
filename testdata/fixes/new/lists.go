package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/new/store"
)

func sideBySide(m map[string]int) {
	var clauses []string
	var args []any
	for column, value := range m {
		clauses = append(clauses, column+" = ?")
		args = append(args, value)
	}
	fmt.Println(clauses, args)
}

func pairs(m map[string]int) {
	var args []string
	for name, value := range m {
		args = append(args, "-e", fmt.Sprint(name, "=", value))
	}
	fmt.Println(args)
}

func twoLoops(m map[string]int) {
	var names []string
	for name := range m {
		names = append(names, name)
	}
	var counts []int
	for _, count := range m {
		counts = append(counts, count)
	}
	fmt.Println(names, counts)
}

func nested(m map[string]int) {
	groups := map[string]map[string]int{"x": m, "y": {"z": 0}}
	for _, group := range groups {
		for _, count := range group {
			fmt.Println(count)
		}
	}
}

func structKeys(m map[string]int) {
	seen := map[entry]bool{}
	for word, count := range m {
		seen[entry{word, count}] = count > 1
	}
	for e, often := range seen {
		fmt.Println(e, often)
	}
}

func arrayKeys(m map[string]int) {
	sums := map[[2]byte]int{{1, 2}: 1, {0, 3}: 2, {2, 0}: len(m)}
	for sum, n := range sums {
		fmt.Println(sum, n)
	}
}

func floatKeys(m map[string]int) {
	for bound := range map[float64]int{0.5: 1, 1: 2, 2: len(m)} {
		fmt.Println(bound)
	}
}

func byWord(m map[string]int) map[string]entry {
	all := map[string]entry{}
	for word, count := range m {
		all[word] = entry{word, count}
	}
	return all
}

func valuesByKey(m map[string]int) {
	words := byWord(m)
	fmt.Println(slices.Collect(maps.Values(words)))
}

func valuesIntoSort(m map[string]int) {
	words := byWord(m)
	top := slices.SortedFunc(maps.Values(words), func(a, b entry) int { return b.count - a.count })
	fmt.Println(top[:2])
}

func entriesSequence(m map[string]int) {
	for word, count := range maps.All(m) {
		fmt.Println(word, count)
	}
}

func keysOf[K comparable, V any](m map[K]V) []K {
	keys := make([]K, len(m))
	i := 0
	for k := range m {
		keys[i] = k
		i++
	}
	return keys
}

func listedByHelper(words map[string]int) { // the helper's keys need not be ordered
	digest(strings.Join(keysOf(words), ","))
}

func listedInOtherPackage(m map[string]int) {
	names := store.Names(m)
	fmt.Println(names)
}

func valuesOfUnorderedKeys(m map[string]int) {
	var names []string
	for _, name := range map[*int]string{new(1): "a", new(2): "b", new(len(m)): "c"} {
		names = append(names, name)
	}
	fmt.Println(names)
}
