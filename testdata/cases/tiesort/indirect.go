package tiesort

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func LeakyReturnedComparator() []string {
	counts := in.Counts()
	names := slices.Collect(maps.Keys(counts))
	slices.SortFunc(names, lib.Heavier(counts)) // want `leaves ties`
	return names[:2]
}

func heavierThenByName(weights map[string]int) func(a, b string) int {
	return func(a, b string) int { return cmp.Or(weights[b]-weights[a], strings.Compare(a, b)) }
}

func CleanReturnedComparator() []string {
	counts := in.Counts()
	names := slices.Collect(maps.Keys(counts))
	slices.SortFunc(names, heavierThenByName(counts))
	return names[:2]
}

type herd struct {
	Species string
	Heads   int
}

func herds() (all []herd) {
	for species, heads := range in.Counts() {
		all = append(all, herd{species, heads})
	}
	return all
}

func orderBy[T any, K cmp.Ordered](list []T, key func(T) K) {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}

func LeakyKeyFunction() []herd {
	all := herds()
	orderBy(all, func(h herd) int { return h.Heads }) // want `sorting by Heads leaves ties`
	return all[:2]
}

func CleanKeyFunction() []herd {
	all := herds()
	orderBy(all, func(h herd) string { return h.Species })
	return all[:2]
}

type herdSorter struct {
	list []herd
	less func(a, b herd) bool
}

func (s herdSorter) Len() int           { return len(s.list) }
func (s herdSorter) Swap(i, j int)      { s.list[i], s.list[j] = s.list[j], s.list[i] }
func (s herdSorter) Less(i, j int) bool { return s.less(s.list[i], s.list[j]) }

func LeakyComparatorInAField() []herd {
	s := herdSorter{herds(), func(a, b herd) bool { return a.Heads < b.Heads }}
	if len(s.list) > 100 {
		s.less = func(a, b herd) bool { return a.Heads > b.Heads }
	}
	sort.Sort(s) // want `sorting by Heads leaves ties`
	return s.list[:2]
}

// The comparator that leaves ties may be one that is never chosen.
func CleanOneComparatorInAFieldHasNoTies() []herd {
	s := herdSorter{herds(), func(a, b herd) bool { return a.Species < b.Species }}
	if len(s.list) > 100 {
		s.less = func(a, b herd) bool { return a.Heads > b.Heads }
	}
	sort.Sort(s)
	return s.list[:2]
}

type passage struct {
	Text        string
	Line, Lines int
}

func passages() (all []passage) {
	for text := range in.Counts() {
		all = append(all, passage{text, slices.Index(in.Names(), text), strings.Count(text, "a")})
	}
	return all
}

func LeakyPluralCounts() []passage {
	all := passages()
	slices.SortFunc(all, func(a, b passage) int { return a.Lines - b.Lines }) // want `sorting by Lines leaves ties`
	return all[:2]
}

func CleanSingularLocates() []passage {
	all := passages()
	slices.SortFunc(all, func(a, b passage) int { return a.Line - b.Line })
	return all[:2]
}

func LeakyPublishedRanking() []herd {
	all := herds()
	slices.SortFunc(all, func(a, b herd) int { return a.Heads - b.Heads }) // want `reaches the list that LeakyPublishedRanking returns`
	return all
}

type placed struct {
	Species        string
	Heads, Decider int
}

func placings(places map[string]int) (all []placed) {
	for species, heads := range in.Counts() {
		all = append(all, placed{species, heads, places[species]})
	}
	return all
}

func CleanTieBreakFromATable() []placed {
	places := map[string]int{}
	for i, name := range in.Names() {
		places[name] = i
	}
	all := placings(places)
	slices.SortFunc(all, func(a, b placed) int { return cmp.Or(a.Heads-b.Heads, a.Decider-b.Decider) })
	return all[:2]
}

func LeakyOnlyKeyIsFromATable() []placed {
	all := placings(in.Counts())
	slices.SortFunc(all, func(a, b placed) int { return a.Decider - b.Decider }) // want `sorting by Decider leaves ties`
	return all[:2]
}

func byHeads(list []herd) {
	slices.SortFunc(list, func(a, b herd) int { return a.Heads - b.Heads })
}

// The list that one round has sorted is not the list of the next.
func leaders(regions map[string][]herd, bySize bool) map[string]herd {
	out := map[string]herd{}
	for region, list := range regions {
		switch {
		case bySize:
			byHeads(list)
		default:
			out[region] = list[0]
		}
	}
	return out
}

func CleanEachRoundSortsItsOwnList() int {
	return len(leaders(map[string][]herd{"north": {{"ant", 1}, {"bee", 1}}}, false))
}

func LeakyListOfKeysWithASlip() []herd {
	all := herds()
	slices.SortFunc(all, func(a, b herd) int { // want `sorting by Heads leaves ties`
		return slices.Compare([]string{fmt.Sprintf("%03d", a.Heads), a.Species}, []string{fmt.Sprintf("%03d", b.Heads), a.Species})
	})
	return all[:2]
}

func CleanListOfKeys() []herd {
	all := herds()
	slices.SortFunc(all, func(a, b herd) int {
		return slices.Compare([]string{fmt.Sprintf("%03d", a.Heads), a.Species}, []string{fmt.Sprintf("%03d", b.Heads), b.Species})
	})
	return all[:2]
}

func LeakyBothKeysAtOnce() []herd {
	all := herds()
	sort.Slice(all, func(i, j int) bool { return all[i].Heads <= all[j].Heads && all[i].Species < all[j].Species }) // want `sorting by both Heads and Species at once leaves ties`
	return all[:4]
}

func CleanOneKeyAndThenTheOther() []herd {
	all := herds()
	sort.Slice(all, func(i, j int) bool {
		return all[i].Heads < all[j].Heads || all[i].Heads == all[j].Heads && all[i].Species < all[j].Species
	})
	return all[:4]
}
