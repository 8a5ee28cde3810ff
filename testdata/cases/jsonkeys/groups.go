package jsonkeys

import (
	"encoding/json"
	"slices"

	"example.com/cases/in"
)

type tally struct {
	Head      struct{ Total int }
	Count, ID int
	Most      int
}

func CleanTotalsBehindPointers() ([]byte, error) {
	all := map[int]*tally{}
	for name, n := range in.Counts() {
		t, found := all[len(name)]
		if !found {
			t = &tally{}
			all[len(name)] = t
		}
		t.Head.Total += n
		t.Count++
		t.Most = max(t.Most, n)
	}
	return json.Marshal(all)
}

func CleanTotalsThroughTheTable() ([]byte, error) {
	all := map[int]*tally{}
	for name, n := range in.Counts() {
		if all[len(name)] == nil {
			all[len(name)] = &tally{}
		}
		all[len(name)].Count += n
	}
	return json.Marshal(all)
}

func CleanTotalsStoredAfterwards() ([]byte, error) {
	all := map[int]*tally{}
	for name := range in.Counts() {
		t := all[len(name)]
		if t == nil {
			t = new(tally)
		}
		t.Count++
		all[len(name)] = t
	}
	return json.Marshal(all)
}

func CleanTotalsMadeBeforehand() ([]byte, error) {
	all := map[int]*tally{}
	for size := range 9 {
		all[size] = &tally{ID: size}
	}
	for name, n := range in.Counts() {
		all[len(name)].Count += n
	}
	return json.Marshal(all)
}

func LeakyGroupsNumberedAsTheyCome() ([]byte, error) {
	all, next := map[int]*tally{}, 0
	for name := range in.Counts() { // want `decides the numbers`
		t, found := all[len(name)]
		if !found {
			t = &tally{ID: next}
			next++
			all[len(name)] = t
		}
		t.Count++
	}
	return json.Marshal(all)
}

func CleanTotalsInAList() ([]byte, error) {
	var all []tally
	index := map[int]int{}
	for name, n := range in.Counts() {
		i, found := index[len(name)]
		if !found {
			i = len(all)
			index[len(name)], all = i, append(all, tally{ID: len(name)})
		}
		all[i].Count += n
	}
	slices.SortFunc(all, func(a, b tally) int { return a.ID - b.ID })
	return json.Marshal(all)
}

func LeakyNumberedWithinGroups() ([]byte, error) {
	sizes, places := map[int]int{}, map[string]int{}
	for name := range in.Counts() { // want `decides the numbers`
		places[name] = sizes[len(name)]
		sizes[len(name)]++
	}
	return json.Marshal(places)
}

func tallies() map[string]*tally {
	all := map[string]*tally{}
	for i, name := range in.Names() {
		all[name] = &tally{ID: i, Most: i % 2}
	}
	return all
}

func LeakyFirstOfEachGroup() ([]byte, error) {
	first := map[int]*tally{}
	for _, t := range tallies() { // want `decides which entry`
		if _, ok := first[t.Most]; !ok {
			first[t.Most] = t
		}
	}
	return json.Marshal(first)
}

func CleanFirstOfEachID() ([]byte, error) {
	first := map[int]*tally{}
	for _, t := range tallies() {
		if _, ok := first[t.ID]; !ok {
			first[t.ID] = t
		}
	}
	return json.Marshal(first)
}

func LeakyDealtRoundRobin() ([]byte, error) {
	shards, i := make([][]string, 3), 0
	for name := range in.Counts() { // want `reaches the JSON`
		shards[i%3] = append(shards[i%3], name)
		i++
	}
	for _, shard := range shards {
		slices.Sort(shard)
	}
	return json.Marshal(shards)
}

func CleanDealtByName() ([]byte, error) {
	shards := make([][]string, 3)
	for name := range in.Counts() {
		shards[len(name)%3] = append(shards[len(name)%3], name)
	}
	for _, shard := range shards {
		slices.Sort(shard)
	}
	return json.Marshal(shards)
}

func LeakyCompactedBeforeTheSort() ([]byte, error) {
	var counts []int
	for _, n := range in.Counts() { // want `decides which entries`
		counts = append(counts, n)
	}
	counts = slices.Compact(counts)
	slices.Sort(counts)
	return json.Marshal(counts)
}

func CleanKeysHaveNoRepeats() ([]byte, error) {
	var names []string
	for name := range in.Counts() {
		names = append(names, name)
	}
	names = slices.Compact(names)
	slices.Sort(names)
	return json.Marshal(names)
}

func LeakyMovingAverage() ([]byte, error) {
	average := 0
	for _, n := range in.Counts() { // want `map order`
		average = (average + n*100) / 2
	}
	return json.Marshal(average)
}

func CleanSumOfHalves() ([]byte, error) {
	sum := 0
	for _, n := range in.Counts() {
		sum += n / 2
	}
	return json.Marshal(sum / 3)
}
