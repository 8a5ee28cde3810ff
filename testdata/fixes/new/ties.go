package main

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

type entry struct {
	word  string
	count int
}

func entries(m map[string]int) (list []entry) {
	for word, count := range m {
		list = append(list, entry{word, count})
	}
	return list
}

func threeWay(m map[string]int) {
	list := entries(m)
	slices.SortFunc(list, func(a, b entry) int { return cmp.Compare(b.count, a.count) })
	fmt.Println(list[:2])
}

// The comparator is left as it is, however irregular.
func oneSided(m map[string]int) {
	var list []entry
	for word, count := range m {
		list = append(list, entry{word, count})
	}
	sort.Slice(list, func(i, j int) bool {
		if list[i].count > list[j].count {
			return true
		}
		return false
	})
	fmt.Println(list[:2])
}
