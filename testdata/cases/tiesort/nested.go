package tiesort

import (
	"cmp"
	"container/heap"
	"fmt"
	"maps"
	"slices"

	"example.com/cases/in"
)

type grant struct{ team, member string }

func teams() map[string]map[string]int {
	return map[string]map[string]int{"red": in.Counts(), "green": in.Counts(), "blue": in.Counts()}
}

func LeakySortedByTheInnerKeyAlone() in.Result {
	var list []grant
	for team, members := range teams() {
		for member := range members {
			list = append(list, grant{team, member})
		}
	}
	slices.SortFunc(list, func(a, b grant) int { return cmp.Compare(a.member, b.member) }) // want `leaves ties`
	return in.Hash(fmt.Sprint(list))
}

func CleanSortedByBothKeys() in.Result {
	var list []grant
	for team, members := range teams() {
		for member := range members {
			list = append(list, grant{team, member})
		}
	}
	slices.SortFunc(list, func(a, b grant) int { return cmp.Or(cmp.Compare(a.member, b.member), cmp.Compare(a.team, b.team)) })
	return in.Hash(fmt.Sprint(list))
}

type wordHeap []string

func (h wordHeap) Len() int           { return len(h) }
func (h wordHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h wordHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *wordHeap) Push(x any)        { *h = append(*h, x.(string)) }
func (h *wordHeap) Pop() any          { panic("not needed") }

func CleanTopOfAHeap() in.Result {
	h := wordHeap(slices.Collect(maps.Keys(in.Counts())))
	heap.Init(&h)
	return in.Hash(h[0])
}
