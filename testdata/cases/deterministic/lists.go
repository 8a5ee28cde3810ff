package deterministic

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

//detvet:deterministic
func CleanSorted() (names []string) {
	for name := range in.Counts() {
		names = append(names, name)
	}
	sort.Strings(names)
	return names
}

//detvet:deterministic
func LeakyReturned() []string {
	var names []string
	for name := range in.Counts() { // want `it is returned unsorted; sort names`
		names = append(names, name)
	}
	return names
}

//detvet:deterministic
func LeakySortedOnOnePath() string {
	names := slices.Collect(maps.Keys(in.Counts())) // want `names is used unsorted`
	if len(names) > 100 {
		slices.Sort(names)
	}
	return strings.Join(names, ",")
}

//detvet:deterministic
func LeakyReadBeforeSort() string {
	names := slices.Collect(maps.Keys(in.Counts())) // want `names is used unsorted`
	first := names[0]
	slices.Sort(names)
	return first
}

//detvet:deterministic
func CleanCounted() (int, bool) {
	names := lib.Keys(in.Counts())
	return len(names), slices.Contains(names, "fox")
}

//detvet:deterministic
func CleanSortedByCaller() []string {
	names := lib.Keys(in.Counts())
	slices.Sort(names)
	return names
}

//detvet:deterministic
func LeakyFromOtherPackage() string {
	return lib.Keys(in.Counts())[0] // want `\(lib.go:\d+\), by way of lib.Keys`
}

type tally struct {
	name  string
	count int
}

func tallies() (all []tally) {
	for name, n := range in.Counts() {
		all = append(all, tally{name, n})
	}
	return all
}

//detvet:deterministic
func CleanTieBreak() []tally {
	all := tallies()
	slices.SortFunc(all, func(a, b tally) int { return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.name, b.name)) })
	return all
}

//detvet:deterministic
func CleanSortedByKey() []tally {
	all := tallies()
	sort.Slice(all, func(i, j int) bool { return all[i].name < all[j].name })
	return all
}

//detvet:deterministic
func LeakyTies() []tally {
	all := tallies() // want `the sort of all may leave ties`
	sort.SliceStable(all, func(i, j int) bool { return all[i].count < all[j].count })
	return all
}

//detvet:deterministic
func LeakyFoldedTies() []string {
	return slices.SortedFunc(maps.Keys(in.Counts()), func(a, b string) int { // want `may leave ties`
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})
}

//detvet:deterministic
func CleanGroups() map[int][]string {
	groups := map[int][]string{}
	for name, n := range in.Counts() {
		groups[n] = append(groups[n], name)
	}
	for _, names := range groups {
		slices.Sort(names)
	}
	return groups
}

//detvet:deterministic
func LeakyGroups() map[int][]string {
	groups := map[int][]string{}
	for name, n := range in.Counts() { // want `the lists in groups are in that order`
		groups[n] = append(groups[n], name)
	}
	return groups
}
