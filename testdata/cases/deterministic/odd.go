package deterministic

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// The rules must not trip over code of an odd shape.

func pair() (string, string) { return "a", "b" }

func lists(a, b string) ([]string, []string) { return []string{a}, []string{b} }

type prefix string

func (p prefix) with(s string) string { return string(p) + s }

//detvet:deterministic
func Odd(m map[string]int) (best string, out map[string]int) {
	for k := range m { // want `may matter`
		if strings.HasPrefix(pair()) && len(k) > len(best) {
			best = k
		}
	}
	for k, v := range m { // want `may matter`
		out[prefix.with("a", k)] = v
	}
	_ = slices.SortedFunc(maps.Keys(m), func(a, b string) int { return slices.Compare(lists(a, b)) }) // want `may matter`
	_ = slices.SortedFunc(maps.Keys(m), func(a, b string) int { return cmp.Or[int]() })               // want `may matter`
	var list []string
	for range func() int {
		for k := range m { // want `may matter`
			list = append(list, k)
		}
		return 1
	}() {
	}
	results := make(chan int)
	for range list {
		go func() { results <- 1 }() // want `may matter`
	}
	for range <-results {
	}
	return best, out
}
