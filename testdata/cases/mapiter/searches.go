package mapiter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/cases/in"
)

type pen struct {
	label string
	notes []string
}

func pens(labels ...string) (list []*pen) {
	for _, label := range labels {
		list = append(list, &pen{label: label})
	}
	return list
}

func penOf(list []*pen, label string) *pen {
	for _, p := range list {
		if p.label == label {
			return p
		}
	}
	return nil
}

func hashPens(list []*pen) in.Result {
	var all []string
	for _, p := range list {
		all = append(all, p.notes...)
	}
	return in.Hash(all...)
}

func CleanListFoundByTheKey() in.Result {
	list := pens(in.Names()...)
	for k, n := range in.Counts() {
		for _, p := range list {
			if p.label == k {
				p.notes = append(p.notes, strconv.Itoa(n))
			}
		}
		for i := range list {
			if list[i].label != k {
				continue
			}
			list[i].notes = append(list[i].notes, k)
		}
		for i, p := range list {
			if k == p.label {
				list[i].notes = append(list[i].notes, k)
			}
		}
	}
	return hashPens(list)
}

func CleanStructFoundByTheKey() in.Result {
	list := make([]pen, 0)
	for _, name := range in.Names() {
		list = append(list, pen{label: name})
	}
	for k, n := range in.Counts() {
		for i := 0; i < len(list); i++ {
			if list[i].label == k {
				list[i].notes = append(list[i].notes, strconv.Itoa(n))
			}
		}
	}
	return in.Hash(fmt.Sprint(list))
}

func LeakyStructFoundByTheValue() in.Result {
	list := []pen{{label: "1"}, {label: "5"}}
	for k, n := range in.Counts() { // want `reaches the hash`
		for i := range list {
			if list[i].label == strconv.Itoa(n) {
				list[i].notes = append(list[i].notes, k)
			}
		}
	}
	return in.Hash(fmt.Sprint(list))
}

func CleanListFoundByAHelper() in.Result {
	list := pens(in.Names()...)
	for k, n := range in.Counts() {
		p := penOf(list, k)
		p.notes = append(p.notes, strconv.Itoa(n))
	}
	return hashPens(list)
}

func LeakyListFoundByTheValue() in.Result {
	list := pens("1", "2", "3", "5")
	for k, n := range in.Counts() { // want `reaches the hash`
		p := penOf(list, strconv.Itoa(n))
		p.notes = append(p.notes, k)
	}
	return hashPens(list)
}

func LeakyListFoundByAConstant() in.Result {
	list := pens("all")
	for k := range in.Counts() { // want `reaches the hash`
		p := penOf(list, "all")
		p.notes = append(p.notes, k)
	}
	return hashPens(list)
}

func LeakyListOfWhatWasFound() in.Result {
	list := pens(in.Names()...)
	var labels []string
	for k := range in.Counts() { // want `reaches the hash`
		for _, p := range list {
			if p.label == k {
				labels = append(labels, p.label)
			}
		}
	}
	return in.Hash(labels...)
}

func CleanGroupsOfEquals() in.Result {
	groups := map[int][]int{}
	for _, n := range in.Counts() {
		groups[n] = append(groups[n], n)
	}
	return in.Hash(fmt.Sprint(groups))
}

func CleanParallelListOfOne() in.Result {
	var names, sizes []string
	for k, n := range in.Counts() {
		names = append(names, k)
		sizes = append(sizes, strconv.Itoa(n))
	}
	if len(names) != 1 {
		return in.Result{}
	}
	return in.Hash(sizes...)
}

func LeakyLongerListBesideOneOfOne() in.Result {
	var capitals, names []string
	for k := range in.Counts() { // want `reaches the hash`
		names = append(names, k)
		if k[0] >= 'a' {
			continue
		}
		capitals = append(capitals, k)
	}
	if len(capitals) != 1 {
		return in.Result{}
	}
	return in.Hash(names...)
}

func hashIfAsked(m map[string]int, asked bool) in.Result {
	keys := slices.Collect(maps.Keys(m))
	if asked {
		slices.Sort(keys)
	}
	if asked {
		return in.Hash(keys...)
	}
	return in.Result{}
}

func CleanSortAndUseUnderOneFlag() in.Result { return hashIfAsked(in.Counts(), true) }

func hashUnlessAsked(m map[string]int, asked bool) in.Result {
	keys := slices.Collect(maps.Keys(m)) // want `reaches the hash`
	if asked {
		slices.Sort(keys)
	}
	if !asked {
		return in.Hash(keys...)
	}
	return in.Result{}
}

func LeakySortAndUseUnderOppositeFlags() in.Result { return hashUnlessAsked(in.Counts(), false) }
