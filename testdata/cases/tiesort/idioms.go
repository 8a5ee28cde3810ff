package tiesort

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func LeakyBudget() []string {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, lib.ByCount) // want `sorting by Count leaves ties in map order, so the loop .* keeps different entries on each run`
	var taken []string
	budget := 10
	for _, e := range list {
		if budget < e.Count {
			break
		}
		budget -= e.Count
		taken = append(taken, e.Word)
	}
	slices.Sort(taken)
	return taken
}

func LeakyClampedCount() []string {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, lib.ByCount) // want `sorting by Count leaves ties in map order, so the loop .* keeps different entries on each run`
	n := 3
	if len(list) < n {
		n = len(list)
	}
	var top []string
	for i := 0; i < n; i++ {
		top = append(top, list[i].Word)
	}
	slices.Sort(top)
	return top
}

type job struct {
	name  string
	steps int
}

func (j *job) Cost() int { return j.steps * 2 }

func CleanOnlyTheKeyMethodIsUsed() int {
	var jobs []*job
	for name, steps := range in.Counts() {
		jobs = append(jobs, &job{name, steps})
	}
	slices.SortFunc(jobs, func(a, b *job) int { return a.Cost() - b.Cost() })
	return jobs[0].Cost()
}

type id string

func (i id) Bytes() []byte { return []byte(i) }

func CleanBytesAreNoSize() id {
	var ids []id
	for k := range in.Counts() {
		ids = append(ids, id(k))
	}
	slices.SortFunc(ids, func(a, b id) int { return bytes.Compare(a.Bytes(), b.Bytes()) })
	return ids[0]
}

type cursor struct{ current lib.Entry }

func (c *cursor) visit(m map[string]int) {
	list := lib.Entries(m)
	slices.SortFunc(list, lib.ByCount)
	for _, e := range list {
		c.current = e
	}
}

type Offer struct{ Type, From string }

func Preferred(offers []Offer, supported map[string]int) string {
	slices.SortFunc(offers, func(a, b Offer) int { return supported[a.Type] - supported[b.Type] })
	return offers[0].Type
}

func Popular(offers []Offer, votes map[string]int) string {
	slices.SortFunc(offers, func(a, b Offer) int { return votes[a.Type] - votes[b.Type] }) // want `sorting by votes leaves ties in an unspecified order, so \[0\] takes a different entry as the caller's order or the Go release changes`
	return offers[0].From
}

type Dialect struct{ Compare func(a, b []byte) int }

func sortedWith(compare func(a, b []byte) int) (names []string) {
	for name := range in.Counts() {
		names = append(names, name)
	}
	sort.Slice(names, func(i, j int) bool { return compare([]byte(names[i]), []byte(names[j])) < 0 })
	return names
}

// The caller's comparator is not known.
func Listing(d *Dialect) string { return fmt.Sprint(sortedWith(d.Compare)) }

type setting struct{ Algorithm, Level int }

type usage struct {
	setting setting
	bytes   int
}

func usages() (all []usage) {
	for s, n := range map[setting]int{{1, 1}: 5, {1, 2}: 6, {2, 1}: 7, {2, 2}: 8} {
		all = append(all, usage{s, n})
	}
	return all
}

func CleanAllFieldsOfTheKey() string {
	all := usages()
	slices.SortFunc(all, func(a, b usage) int {
		return cmp.Or(a.setting.Algorithm-b.setting.Algorithm, a.setting.Level-b.setting.Level)
	})
	return fmt.Sprint(all)
}

func LeakyOneFieldOfTheKey() string {
	all := usages()
	slices.SortFunc(all, func(a, b usage) int { return a.setting.Level - b.setting.Level }) // want `sorting by Level`
	return fmt.Sprint(all)
}

func longestFirst() (names []string) {
	for name := range in.Counts() {
		names = append(names, name)
	}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names
}

func CleanFirstSuffixOfTheLongest() string {
	for _, name := range longestFirst() {
		if strings.HasSuffix("elephant", name) {
			return name
		}
	}
	return ""
}

func LeakyFirstSubstringOfTheLongest() string {
	names := slices.Collect(maps.Keys(in.Counts()))
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) }) // want `sorting by length`
	for _, name := range names {
		if strings.Contains("cat and dog", name) {
			return name
		}
	}
	return ""
}

func CleanDeepestZone() string {
	zones := slices.Collect(maps.Keys(map[string]bool{"org": true, "a.org": true, "b.org": true}))
	sort.Slice(zones, func(i, j int) bool { return strings.Count(zones[i], ".") > strings.Count(zones[j], ".") })
	for _, zone := range zones {
		if strings.HasSuffix("www.a.org", "."+zone) {
			return zone
		}
	}
	return ""
}

type chore struct {
	name  string
	every int
}

func (c chore) nextTime(now int) int { return now + c.every }

func choresByTime() []chore {
	var list []chore
	for name, n := range in.Counts() {
		list = append(list, chore{name, n})
	}
	return list
}

func CleanOnlySortKeyWithArguments() int {
	list := choresByTime()
	sort.Slice(list, func(i, j int) bool { return list[i].nextTime(0) < list[j].nextTime(0) })
	return list[0].nextTime(0)
}

func LeakyMoreThanSortKeyWithArguments() string {
	list := choresByTime()
	sort.Slice(list, func(i, j int) bool { return list[i].nextTime(0) < list[j].nextTime(0) }) // want `leaves ties`
	return list[0].name
}

func CleanTieBreakByLevels() in.Result {
	type domain struct {
		size   int
		levels []string
		spare  bool
	}
	var list []domain
	for name, n := range in.Counts() {
		list = append(list, domain{size: n, levels: []string{"zone", name}})
	}
	slices.SortFunc(list, func(a, b domain) int { return cmp.Or(a.size-b.size, slices.Compare(a.levels, b.levels)) })
	return in.Hash(list[0].levels...)
}

func CleanTieBreakByLookedUpText() in.Result {
	counts, shown := in.Counts(), map[string]string{}
	for name := range counts {
		shown[name] = "the " + name
	}
	ids := slices.Collect(maps.Keys(counts))
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(shown[a], shown[b])) })
	return in.Hash(ids[0])
}

func LeakyOnlyByLookedUpText() in.Result {
	kinds := map[string]string{"ant": "insect", "bee": "insect", "gnat": "insect", "cat": "mammal"}
	ids := slices.Collect(maps.Keys(kinds))
	slices.SortFunc(ids, func(a, b string) int { return strings.Compare(kinds[a], kinds[b]) }) // want `leaves ties`
	return in.Hash(ids[0])
}

func atLeast(sorted []lib.Entry, count int) []lib.Entry {
	return sorted[:sort.Search(len(sorted), func(i int) bool { return sorted[i].Count < count })]
}

func CleanRestAfterThreshold() (rest []string) {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, lib.ByCount)
	taken := atLeast(list, 5)
	for _, e := range list[len(taken):] {
		rest = append(rest, e.Word)
	}
	slices.Sort(rest)
	return rest
}

func LeakyOneForEachSeat() (seated []string) {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, lib.ByCount) // want `keeps different entries`
	seats := []string{"left", "right"}
	for _, e := range list[:len(seats)] {
		seated = append(seated, e.Word)
	}
	slices.Sort(seated)
	return seated
}

func CleanClippedToItsMap() (words []string) {
	counts := in.Counts()
	var list []lib.Entry
	for word, count := range counts {
		list = append(list, lib.Entry{Word: word, Count: count})
	}
	slices.SortFunc(list, lib.ByCount)
	list = list[:len(counts)]
	for _, e := range list[:len(list):len(list)] {
		words = append(words, e.Word)
	}
	slices.Sort(words)
	return words
}

func CleanOneTakenOut() int { return len(withoutThe(lib.Entries(in.Counts()), 3)) }

func withoutThe(list []lib.Entry, i int) []lib.Entry {
	slices.SortFunc(list, lib.ByCount)
	return append(list[:i], list[i+1:]...)
}

func LeakyMiddleTakenOut() []lib.Entry { return extremes(lib.Entries(in.Counts()), 2, 10) }

func extremes(list []lib.Entry, i, j int) []lib.Entry {
	slices.SortFunc(list, lib.ByCount) // want `keeps different entries`
	return append(list[:i], list[j:]...)
}

type sheetRow struct {
	total   int
	columns []string
}

func CleanColumnsOfTheFirstRow() (header []string, cells int) {
	var rows []sheetRow
	for _, n := range in.Counts() {
		rows = append(rows, sheetRow{n, []string{"cpu", "disk"}})
	}
	sort.Slice(rows, func(i, j int) bool { return rows[i].total > rows[j].total })
	for _, row := range rows {
		cells += len(row.columns)
	}
	return rows[0].columns, cells
}

func LeakyListOfTheFirstRow() (names []string, total int) {
	var rows []sheetRow
	for name, n := range in.Counts() {
		rows = append(rows, sheetRow{n, []string{name}})
	}
	sort.Slice(rows, func(i, j int) bool { return rows[i].total > rows[j].total }) // want `takes a different entry`
	for _, row := range rows {
		total += row.total
	}
	return rows[0].columns, total
}

func CleanByTagByte() string {
	var tags [][]byte
	for tag := range map[byte]bool{'a': true, 'b': true, 'c': true} {
		tags = append(tags, []byte{tag})
	}
	sort.Slice(tags, func(i, j int) bool { return tags[i][0] < tags[j][0] })
	return string(tags[0])
}

func LeakyByInitial() string {
	words := slices.Collect(maps.Keys(map[string]bool{"ant": true, "ape": true, "asp": true, "bee": true}))
	sort.Slice(words, func(i, j int) bool { return words[i][0] < words[j][0] }) // want `leaves ties`
	return words[0]
}

type window struct{ start, end time.Time }

func MergesWindows(windows []window) []window {
	slices.SortFunc(windows, func(a, b window) int { return a.start.Compare(b.start) })
	merged := windows[:1]
	for _, w := range windows[1:] {
		if last := &merged[len(merged)-1]; w.start.After(last.end) {
			merged = append(merged, w)
		} else if w.end.After(last.end) {
			last.end = w.end
		}
	}
	return merged
}

func KeepsTheEarliestWindow(windows []window) []window {
	slices.SortFunc(windows, func(a, b window) int { return a.start.Compare(b.start) }) // want `leaves ties`
	return windows[:1]
}
