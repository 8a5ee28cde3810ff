// Package in holds the inputs of the generated programs.
package in

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Choose says which of n entries go into a map, and in what order. The driver
// sets it, so the analyzers see nothing random in the inputs.
var Choose func(n int) []int

// Refill copies the chosen entries of m to a new map. A small map only rotates
// the order in which it was filled, so without this most of the orders that the
// language allows would never occur.
//
//detvet:ignore the entries are the same in each run
func Refill(m map[string]int) map[string]int {
	keys := slices.Sorted(maps.Keys(m))
	refilled := map[string]int{}
	for _, i := range Choose(len(keys)) {
		refilled[keys[i]] = m[keys[i]]
	}
	return refilled
}

// Counts has ties in its values and in the lengths of its keys. So has the
// small input, Bee, ant, bear and bee, in which neither follows the keys' order.
func Counts() map[string]int {
	return Refill(map[string]int{"ant": 5, "bee": 5, "cat": 5, "dog": 5, "eel": 1, "fox": 1, "bear": 1, "hare": 2, "ibis": 2, "jay": 5, "Bee": 3, "kiwi": 3})
}

// Names returns the keys of Counts, sorted.
func Names() []string { return slices.Sorted(maps.Keys(Counts())) }

var rivals = map[string]string{"Bee": "bear", "ant": "bee", "bear": "ant", "bee": "Bee"}

// Rival returns a key of Counts other than name.
func Rival(name string) string {
	if rival, ok := rivals[name]; ok {
		return rival
	}
	return "ant"
}

// Slow returns its argument after a random delay.
//
//detvet:ignore only the delay is random
func Slow(s string) string {
	time.Sleep(rand.N(300 * time.Microsecond))
	return s
}

// A Result is not text, so to return one is no sink.
type Result struct{ Text string }

// Hash is a sink of class hash.
func Hash(parts ...string) Result {
	return Result{fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))}
}
