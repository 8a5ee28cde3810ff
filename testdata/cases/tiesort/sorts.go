package tiesort

import (
	"cmp"
	"container/heap"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func byCount(a, b lib.Entry) int { return b.Count - a.Count }

func LeakyTop() []lib.Entry {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, byCount) // want `sorting by Count leaves ties in map order, so \[:3\] keeps different entries on each run; the order starts in another package, so range over sorted keys at lib.go:\d+$`
	return list[:3]
}

func CleanTieBreak() []lib.Entry {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, func(a, b lib.Entry) int { return cmp.Or(byCount(a, b), cmp.Compare(a.Word, b.Word)) })
	return list[:3]
}

func LeakyComparatorElsewhere() []lib.Entry {
	list := lib.Entries(in.Counts())
	slices.SortStableFunc(list, lib.ByCount) // want `sorting by Count leaves ties in map order, so \[:min\(n, len\(list\)\)\] keeps different entries on each run`
	return lib.First(list, 3)
}

func LeakyThroughSortHelper() string {
	list := lib.Entries(in.Counts())
	lib.SortBy(list, func(a, b lib.Entry) int { return a.Count - b.Count }) // want `takes a different entry`
	return list[len(list)-1].Word
}

func CleanThroughSortHelper() string {
	list := lib.Entries(in.Counts())
	lib.SortBy(list, func(a, b lib.Entry) int { return cmp.Compare(a.Word, b.Word) })
	return list[len(list)-1].Word
}

func CleanOnlyTheKeyIsUsed() string {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, lib.ByCount)
	text := strconv.Itoa(list[0].Count)
	for _, e := range list {
		text += strconv.Itoa(e.Count)
	}
	return text
}

func LeakyWrittenOut() in.Result {
	list := lib.Entries(in.Counts())
	sort.Slice(list, func(i, j int) bool { return list[i].Count < list[j].Count }) // want `which reaches the hash`
	return in.Hash(fmt.Sprint(list))
}

func CleanStableAfterSorted() []string {
	counts := in.Counts()
	names := slices.Sorted(maps.Keys(counts))
	sort.SliceStable(names, func(i, j int) bool { return counts[names[i]] < counts[names[j]] })
	return names[:2]
}

func LeakySortedAfterCut() []string {
	names := lib.Keys(in.Counts())
	sort.Slice(names, func(i, j int) bool { return len(names[i]) < len(names[j]) }) // want `sorting by length`
	names = names[:2]
	sort.Strings(names)
	return names
}

func CleanSortedBeforeCut() []string {
	names := lib.Keys(in.Counts())
	sort.Slice(names, func(i, j int) bool { return len(names[i]) < len(names[j]) })
	sort.Strings(names)
	return names[:2]
}

func LeakyCountedLoop() []string {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, lib.ByCount) // want `sorting by Count leaves ties in map order, so the loop .* keeps different entries on each run`
	var top []string
	for i := 0; i < 3 && i < len(list); i++ {
		top = append(top, list[i].Word)
	}
	slices.Sort(top)
	return top
}

func CleanWholeLoop() []string {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, lib.ByCount)
	var all []string
	for i := 0; i < len(list); i++ {
		all = append(all, list[i].Word)
	}
	slices.Sort(all)
	return all
}

func LeakyRest() map[string]int {
	counts := in.Counts()
	list := lib.Entries(counts)
	slices.SortFunc(list, lib.ByCount) // want `sorting by Count leaves ties in map order, so \[3:\] keeps different entries on each run`
	for _, e := range list[3:] {
		delete(counts, e.Word)
	}
	return counts
}

func LeakyFirstOfEach() []lib.Entry {
	list := lib.Entries(in.Counts())
	slices.SortFunc(list, lib.ByCount) // want `sorting by Count leaves ties in map order, so the loop .* keeps different entries on each run`
	var kept []lib.Entry
	previous := -1
	for _, e := range list {
		if e.Count != previous {
			kept = append(kept, e)
		}
		previous = e.Count
	}
	return kept
}

func LeakyMin() lib.Entry {
	return slices.MinFunc(lib.Entries(in.Counts()), lib.ByCount) // want `a different entry wins`
}

func CleanMinKeyOnly() int {
	return slices.MinFunc(lib.Entries(in.Counts()), lib.ByCount).Count
}

func LeakyBestSoFar() lib.Entry {
	var best lib.Entry
	for k, n := range in.Counts() {
		if n <= best.Count { // want `choosing by n`
			continue
		}
		best = lib.Entry{Word: k, Count: n}
	}
	return best
}

func CleanBestWithTieBreak() string {
	best, most := "", 0
	for k, n := range in.Counts() {
		if n > most {
			best, most = k, n
		} else if n == most && k < best {
			best = k
		}
	}
	return best
}

type queue []lib.Entry

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].Count < q[j].Count }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(lib.Entry)) }
func (q *queue) Pop() any          { last := (*q)[len(*q)-1]; *q = (*q)[:len(*q)-1]; return last }

func LeakyHeapOfTheBest() []lib.Entry {
	q := &queue{}
	for k, n := range in.Counts() {
		heap.Push(q, lib.Entry{Word: k, Count: n}) // want `ordering a heap by Count`
		if q.Len() > 3 {
			heap.Pop(q)
		}
	}
	return *q
}

func LeakyHeapFirst() string {
	q := queue(lib.Entries(in.Counts()))
	heap.Init(&q) // want `ordering a heap by Count leaves ties in map order, so heap\.Pop takes a different entry on each run`
	return heap.Pop(&q).(lib.Entry).Word
}

type strictQueue struct{ queue }

func (q strictQueue) Less(i, j int) bool { return q.queue[i].Word < q.queue[j].Word }

func CleanHeap() string {
	q := &strictQueue{}
	for k, n := range in.Counts() {
		heap.Push(q, lib.Entry{Word: k, Count: n})
	}
	return heap.Pop(q).(lib.Entry).Word
}

type ranking struct{ entries []lib.Entry }

func (r ranking) Len() int           { return len(r.entries) }
func (r ranking) Less(i, j int) bool { return r.entries[i].Count > r.entries[j].Count }
func (r ranking) Swap(i, j int)      { r.entries[i], r.entries[j] = r.entries[j], r.entries[i] }

func LeakyLessOfStruct() string {
	r := ranking{lib.Entries(in.Counts())}
	sort.Stable(r) // want `sorting by Count leaves ties in map order, so \[0\] takes a different entry on each run`
	return r.entries[0].Word
}

func podium(list []lib.Entry) []lib.Entry {
	slices.SortFunc(list, lib.ByCount) // want `the caller's order or the Go release`
	return list[:3]
}

func stablePodium(list []lib.Entry) []lib.Entry {
	slices.SortStableFunc(list, lib.ByCount)
	return list[:3]
}
