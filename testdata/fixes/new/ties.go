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

func less(m map[string]int) {
	list := entries(m)
	sort.Slice(list, func(i, j int) bool { return list[i].count > list[j].count })
	fmt.Println(list[:2])
}

func earlyReturns(m map[string]int) {
	list := entries(m)
	slices.SortFunc(list, func(a, b entry) int {
		switch {
		case a.count > b.count:
			return -1
		case a.count < b.count:
			return 1
		}
		return 0
	})
	fmt.Println(list[:2])
}

func tieInTheMiddle(m map[string]int) {
	list := entries(m)
	sort.Slice(list, func(i, j int) bool {
		if list[i].count == list[j].count {
			return len(list[i].word) < len(list[j].word)
		}
		return list[i].count > list[j].count
	})
	fmt.Println(list[:2])
}

// byCount also searches, and so must keep its ties.
func byCount(a, b entry) int { return a.count - b.count }

func searched(m map[string]int) {
	var list []entry
	for word, count := range m {
		list = append(list, entry{word, count})
	}
	slices.SortFunc(list, byCount)
	_, found := slices.BinarySearchFunc(list, entry{count: 1}, byCount)
	fmt.Println(list[:2], found)
}
