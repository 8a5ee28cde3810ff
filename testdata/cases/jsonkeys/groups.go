package jsonkeys

import (
	"encoding/json"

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
