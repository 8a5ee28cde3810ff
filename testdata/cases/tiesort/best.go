package tiesort

import (
	"fmt"
	"sort"
	"strings"

	"example.com/cases/in"
)

func CleanAllOfTheBest() string {
	most := 0
	var all []string
	for k, n := range in.Counts() {
		if n > most {
			most, all = n, []string{k}
		} else if n == most {
			all = append(all, k)
		}
	}
	sort.Strings(all)
	return fmt.Sprint(all)
}

func CleanStartsFromTheFirst() string {
	first, least := true, 0
	for _, n := range in.Counts() {
		if first {
			least, first = n, false
		} else if n < least {
			least = n
		}
	}
	return fmt.Sprint(least)
}

func LeakyBestOfEachGroup() string {
	best, most := map[int]string{}, map[int]int{}
	for k, n := range in.Counts() {
		if most[len(k)] < n { // want `choosing by n`
			most[len(k)], best[len(k)] = n, k
		}
	}
	return fmt.Sprint(best)
}

func CleanMostOfEachGroup() string {
	most := map[int]int{}
	for k, n := range in.Counts() {
		if most[len(k)] < n {
			most[len(k)] = n
		}
	}
	return fmt.Sprint(most)
}

func CleanLongestPrefix() string {
	best := ""
	for k := range in.Counts() {
		if strings.HasPrefix("hare/brained", k+"/") && len(k) > len(best) {
			best = k
		}
	}
	return best
}

func CleanLongestSuffix() string {
	size, count := 0, 0
	for k, n := range in.Counts() {
		if !strings.HasSuffix("elephant", k) {
			continue
		}
		if len(k) > size {
			size, count = len(k), n
		}
	}
	return fmt.Sprint(count)
}

func isUnder(zone, host string) bool { return strings.HasSuffix(host, "."+zone) }

func CleanClosestZone() string {
	best := ""
	for zone := range in.Counts() {
		if isUnder(zone, "www.kiwi") && len(zone) > len(best) {
			best = zone
		}
	}
	return best
}

func LeakyLongestSubstring() string {
	best := ""
	for k := range in.Counts() {
		if strings.Contains("a dog, a cat and a bee", k) && len(k) > len(best) { // want `choosing by length`
			best = k
		}
	}
	return best
}

func LeakyLongestCompletion() string {
	best, typed := "", ""
	for k := range in.Counts() {
		if strings.HasPrefix(k, typed) && len(k) > len(best) { // want `choosing by length`
			best = k
		}
	}
	return best
}

type stretch struct{ From, To int }

// A test of one field against another joins neighbours, and ranks nothing.
func CleanJoinsStretches() string {
	var all, joined []stretch
	for k, n := range in.Counts() {
		all = append(all, stretch{n * 10, n*10 + len(k)})
	}
	sort.Slice(all, func(i, j int) bool { return all[i].From < all[j].From })
	open := stretch{}
	for _, s := range all {
		if s.From > open.To {
			joined, open = append(joined, stretch{From: open.From}), s
		}
	}
	return fmt.Sprint(len(joined), open.From)
}

func startsWith(path, dir string) bool { return len(path) >= len(dir) && path[:len(dir)] == dir }

func isNear(a, b string) bool { return len(a)-len(b) < 2 }

func CleanPrefixesByLength() string {
	path := in.Slow("a/b/c")
	var dirs []string
	for dir := range map[string]bool{"a": true, "a/b": true, "x": true} {
		if !startsWith(path, dir) {
			continue
		}
		dirs = append(dirs, dir)
	}
	sort.Slice(dirs, func(i, j int) bool { return len(dirs[i]) > len(dirs[j]) })
	return dirs[0]
}

func LeakyExtensionsByLength() string {
	typed := in.Slow("")
	var words []string
	for word := range in.Counts() {
		if startsWith(word, typed) && isNear(typed, word) {
			words = append(words, word)
		}
	}
	sort.Slice(words, func(i, j int) bool { return len(words[i]) > len(words[j]) }) // want `leaves ties`
	return words[0]
}

// compareVersions keeps what it knows of its operands in branches only.
func compareVersions(a, b string) int {
	x, y := versionRank(a), versionRank(b)
	if x() < y() {
		return -1
	}
	return +1
}

var versionRank = func(v string) func() string { return func() string { return v } }

func CleanLatestByAComparison() string {
	latest := ""
	for v := range in.Counts() {
		if len(v) < 2 {
			continue
		}
		if latest == "" || compareVersions(latest, v) < 0 {
			latest = v
		}
	}
	return latest
}

type space struct {
	name  string
	score int
}

func spaces() map[string]*space {
	all := map[string]*space{}
	for name, n := range in.Counts() {
		all[name] = &space{name, n}
	}
	return all
}

func CleanPointerToTheBestKey() int {
	var best *int
	for _, s := range spaces() {
		if best == nil || s.score > *best {
			best = &s.score
		}
	}
	return *best
}

func LeakyPointerToMoreThanTheBestKey() string {
	most, name := 0, new(string)
	for _, s := range spaces() {
		if s.score > most { // want `leaves ties`
			most, name = s.score, &s.name
		}
	}
	return *name
}

func CleanNoWinnerOnATie() string {
	winner, most, tied := "", 0, false
	for name, n := range in.Counts() {
		if n > most {
			winner, most, tied = name, n, false
		} else if n == most {
			tied = true
		}
	}
	if tied {
		return "nobody"
	}
	return winner
}

func LeakyConvertedScore() string {
	most, name := uint32(0), ""
	for _, s := range spaces() {
		if uint32(s.score) > most { // want `choosing by score leaves ties`
			most, name = uint32(s.score), s.name
		}
	}
	return name
}
