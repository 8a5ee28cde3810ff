package tiesort

import (
	"cmp"
	"maps"
	"slices"

	"example.com/cases/in"
)

type bucket struct {
	size, total int
	first       string
}

func buckets() map[int]*bucket {
	bySize := map[int]*bucket{}
	for _, name := range in.Names() {
		b := bySize[len(name)]
		if b == nil {
			n := len(name)
			b = &bucket{size: n, first: name}
			bySize[n] = b
		}
		b.total = 1
	}
	return bySize
}

func CleanSortedByWhatGroupedThem() string {
	list := slices.Collect(maps.Values(buckets()))
	slices.SortFunc(list, func(a, b *bucket) int { return cmp.Compare(a.size, b.size) })
	return list[0].first
}

func LeakySortedByAnotherField() string {
	list := slices.Collect(maps.Values(buckets()))
	slices.SortFunc(list, func(a, b *bucket) int { return cmp.Compare(a.total, b.total) }) // want `leaves ties`
	return list[0].first
}

func CleanSortedByTheFieldThatIsTheKey() string {
	last := map[int]bucket{}
	for _, name := range in.Names() {
		b := bucket{len(name), 1, name}
		last[b.size] = b
	}
	var list []bucket
	for _, b := range last {
		list = append(list, b)
	}
	slices.SortFunc(list, func(a, b bucket) int { return cmp.Compare(a.size, b.size) })
	return list[0].first
}

type kind struct {
	length int
	common bool
}

type kindCount struct {
	kind
	first string
}

func kindCounts() []kindCount {
	firsts := map[kind]string{}
	for _, name := range in.Names() {
		firsts[kind{len(name), in.Counts()[name] > 2}] += name
	}
	var list []kindCount
	for k, first := range firsts {
		list = append(list, kindCount{k, first})
	}
	return list
}

func byCommon(a, b kindCount) int {
	if a.common == b.common {
		return 0
	} else if a.common {
		return -1
	}
	return 1
}

func CleanSortedByAllOfAnEmbeddedKey() string {
	list := kindCounts()
	slices.SortFunc(list, func(a, b kindCount) int { return cmp.Or(a.length-b.length, byCommon(a, b)) })
	return list[0].first
}

func LeakySortedByPartOfAnEmbeddedKey() string {
	list := kindCounts()
	slices.SortFunc(list, func(a, b kindCount) int { return a.length - b.length }) // want `leaves ties`
	return list[0].first
}
