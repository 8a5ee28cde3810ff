package jsonkeys

import (
	"encoding/json"
	"log"

	"example.com/cases/in"
)

type sample struct {
	Series string
	Step   int
}

func samples(steps int) (all []sample) {
	for name := range in.Counts() {
		for step := range steps {
			all = append(all, sample{name, step})
		}
	}
	return all
}

func bySeries(all []sample) map[string][]sample {
	groups := map[string][]sample{}
	for _, s := range all {
		groups[s.Series[:1]] = append(groups[s.Series[:1]], s)
	}
	return groups
}

func CleanBlocksRestored() ([]byte, error) { return json.Marshal(bySeries(samples(3))["d"]) }

func firstSamples() (all []sample) {
	for name := range in.Counts() {
		all = append(all, sample{"a", len(name)})
	}
	return all
}

func LeakySinglesGrouped() ([]byte, error) {
	return json.Marshal(bySeries(firstSamples())) // want `map order`
}

func describe(v []sample) string {
	b, _ := json.Marshal(v)
	return string(b)
}

func CleanEncodedForALog() int {
	log.Printf("samples: %s", describe(firstSamples()))
	return 0
}

func LeakyEncodedAndKept() in.Result {
	return in.Result{Text: describe(firstSamples())} // want `map order`
}

func CleanSizesOfCachedValues() ([]byte, error) {
	cache, sizes := map[string][]int{}, map[string]int{}
	for name, n := range in.Counts() {
		if cache[name] == nil {
			cache[name] = make([]int, n)
		}
		sizes[name] = len(cache[name])
	}
	return json.Marshal(sizes)
}

func LeakySizesOfTheCache() ([]byte, error) {
	cache, sizes := map[string][]int{}, map[string]int{}
	for name, n := range in.Counts() { // want `decides the numbers`
		cache[name] = make([]int, n)
		sizes[name] = len(cache)
	}
	return json.Marshal(sizes)
}
