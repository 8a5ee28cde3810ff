// Package in holds the inputs and the sinks that the cases share.
package in

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Counts has ties in its values and in the lengths of its keys.
func Counts() map[string]int {
	return map[string]int{"ant": 5, "bee": 5, "cat": 5, "dog": 5, "eel": 1, "fox": 1, "gnat": 1, "hare": 2, "ibis": 2, "jay": 5, "Jay": 3, "kiwi": 3}
}

// Names returns the keys of Counts, sorted.
func Names() []string { return slices.Sorted(maps.Keys(Counts())) }

// Slow returns its argument after a random delay.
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

// Capture returns what f writes.
func Capture(f func(io.Writer)) Result {
	var b strings.Builder
	writers[0](f, &b)
	return Result{b.String()}
}

// Going through a table hides the buffer, so that f sees a plain io.Writer.
var writers = []func(func(io.Writer), io.Writer){func(f func(io.Writer), w io.Writer) { f(w) }}

var kept [][]byte

// NewInt returns a pointer whose address differs from process to process.
func NewInt() *int {
	for range rand.N(2000) {
		kept = append(kept, make([]byte, 8))
	}
	return new(int)
}
