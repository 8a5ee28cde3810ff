package mapiter

import (
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
)

type berth struct {
	title string
}

var berths = map[string]*berth{}

func berthOf(title string) *berth {
	b := berths[title]
	if b == nil {
		b = &berth{title: title}
		berths[title] = b
	}
	return b
}

func distinctBerths(counts map[string]int) (list []*berth) {
	seen := map[*berth]bool{}
	for k := range counts {
		if b := berthOf(k); !seen[b] {
			seen[b] = true
			list = append(list, b)
		}
	}
	return list
}

func titlesOf(list []*berth) (titles []string) {
	for _, b := range list {
		titles = append(titles, b.title)
	}
	return titles
}

func LeakyDistinctObjects() in.Result {
	return in.Hash(titlesOf(distinctBerths(in.Counts()))...) // want `reaches the hash`
}

func CleanDistinctObjectsSorted() in.Result {
	var list []*berth
	seen := map[*berth]bool{}
	for k := range in.Counts() {
		b := berthOf(k)
		if seen[b] {
			continue
		}
		seen[b] = true
		list = append(list, b)
	}
	titles := titlesOf(list)
	slices.Sort(titles)
	return in.Hash(titles...)
}

func LeakyFirstAtEachObjectSorted() in.Result {
	var titles []string
	docks := []*berth{{title: "even"}, {title: "odd"}}
	seen := map[*berth]bool{}
	for k, n := range in.Counts() { // want `decides which entries`
		if dock := docks[n%2]; !seen[dock] {
			seen[dock] = true
			titles = append(titles, k)
		}
	}
	slices.Sort(titles)
	return in.Hash(titles...)
}

func onePerCount() (names []string) {
	seen := map[int]bool{}
	for k, n := range in.Counts() {
		if !seen[n] {
			seen[n] = true
			names = append(names, k)
		}
	}
	return names
}

func shortlist() []string { return onePerCount() }

func shortlistText() string { return strings.Join(shortlist(), " ") } // want `decides which entries`

func LeakyDedupedListFromAfar() in.Result { return in.Hash(shortlistText()) }

func CleanLengthOfADedupedListFromAfar() in.Result {
	return in.Hash(strings.Repeat("x", len(shortlist())))
}

func LeakyDedupedListAtHand() in.Result {
	var names []string
	seen := map[int]bool{}
	for k, n := range in.Counts() { // want `decides which entries`
		if !seen[n] {
			seen[n] = true
			names = append(names, k)
		}
	}
	return in.Hash(names...)
}

func onePerCountAsText() (text string) {
	seen := map[int]bool{}
	for k, n := range in.Counts() { // want `decides which entries`
		if !seen[n] {
			seen[n] = true
			text += k + " "
		}
	}
	return text
}

func trimmedShortlist() string { return strings.TrimSpace(onePerCountAsText()) }

func quotedShortlist() string { return "'" + trimmedShortlist() + "'" }

func LeakyDedupedTextFromAfar() in.Result { return in.Hash(quotedShortlist()) }

func onePerLength(all []string) (names []string) {
	seen := map[int]bool{}
	for _, name := range all {
		if !seen[len(name)] {
			seen[len(name)] = true
			names = append(names, name)
		}
	}
	return names
}

func LeakyDedupedByAHelper() in.Result {
	return in.Hash(onePerLength(slices.Collect(maps.Keys(in.Counts())))...) // want `decides which entries`
}

func CleanSortedAndThenDeduped() in.Result { return in.Hash(onePerLength(in.Names())...) }

func onePerParity(counts map[string]int) (names []string) {
	seen := map[int]bool{}
	for k, n := range counts { // want `decides which entries`
		if !seen[n%2] {
			seen[n%2] = true
			names = append(names, k)
		}
	}
	return names
}

func LeakyDedupedInTheCallee() in.Result { return in.Hash(onePerParity(in.Counts())...) }
