package dettest

import (
	"bytes"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"
)

const (
	maxExhaustive = 7 // items, which have 5040 orders
	shuffles      = 500
)

// OrderInvariant checks that key gives the same bytes for items in any order.
// It tries every order of up to 7 items, and seeded shuffles of more. Each call
// gets a slice of its own. A failure shows two short inputs with different keys.
func OrderInvariant[T any](t testing.TB, items []T, key func([]T) []byte) {
	t.Helper()
	if len(items) < 2 {
		t.Errorf("dettest.OrderInvariant: %d items have only one order; give at least 2", len(items))
		return
	}
	pick := func(order []int) []T {
		picked := make([]T, len(order))
		for i, index := range order {
			picked[i] = items[index]
		}
		return picked
	}
	keyOf := func(order []int) []byte { return bytes.Clone(key(pick(order))) }
	given := make([]int, len(items))
	for i := range given {
		given[i] = i
	}
	want := keyOf(given)
	for order := range orders(given) {
		if bytes.Equal(keyOf(order), want) {
			continue
		}
		for range minCalls {
			if again := keyOf(given); !bytes.Equal(again, want) {
				t.Errorf("dettest.OrderInvariant: the key differs between calls with the same order\n%s\nreproduce with: %s", contrast(want, again), rerun(t))
				return
			}
		}
		a, b := shrink(given, order, func(a, b []int) (differ bool) {
			defer func() { _ = recover() }() // key may not accept so short an input
			return !bytes.Equal(keyOf(a), keyOf(b))
		})
		t.Errorf("dettest.OrderInvariant: the key depends on the order\n  - items %v: %s\n  + items %v: %s\n%s\nreproduce with: %s",
			a, abbreviate(pick(a)), b, abbreviate(pick(b)), contrast(keyOf(a), keyOf(b)), rerun(t))
		return
	}
}

// orders yields other orders of the given one, in one slice that it reuses.
func orders(given []int) iter.Seq[[]int] {
	order := slices.Clone(given)
	return func(yield func([]int) bool) {
		if len(order) <= maxExhaustive {
			for nextPermutation(order) && yield(order) {
			}
			return
		}
		slices.Reverse(order)
		random := rand.New(rand.NewPCG(1, uint64(len(order))))
		for i := 0; i <= shuffles && yield(order); i++ {
			random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		}
	}
}

// nextPermutation steps to the next order in lexicographic order, if there is one.
func nextPermutation(order []int) bool {
	i := len(order) - 2
	for i >= 0 && order[i] > order[i+1] {
		i--
	}
	if i < 0 {
		return false
	}
	j := len(order) - 1
	for order[j] < order[i] {
		j--
	}
	order[i], order[j] = order[j], order[i]
	slices.Reverse(order[i+1:])
	return true
}

// shrink takes items out of two orders, in ever smaller runs, while their keys still differ.
func shrink(a, b []int, differ func(a, b []int) bool) (shortA, shortB []int) {
	for size := len(a) / 2; size > 0; {
		before := len(a)
		for at := 0; at+size <= len(a); {
			dropped := map[int]bool{}
			for _, index := range a[at : at+size] {
				dropped[index] = true
			}
			without := func(order []int) []int {
				return slices.DeleteFunc(slices.Clone(order), func(index int) bool { return dropped[index] })
			}
			if x, y := without(a), without(b); differ(x, y) {
				a, b = x, y
			} else {
				at += size
			}
		}
		if size > 1 || len(a) == before {
			size /= 2
		}
	}
	return a, b
}
