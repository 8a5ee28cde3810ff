// Package properties_test runs dettest with rapid. It is a package of its own
// because each fresh process runs TestMain, and that of the parent builds detvet.
package properties_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/detvet/detvet/dettest"
)

var labels = rapid.MapOf(rapid.String(), rapid.Float64())

func sortedKey(m map[string]float64) []byte { return fmt.Append(nil, m) }

func unsortedKey(m map[string]float64) []byte { return fmt.Append(nil, slices.Collect(maps.Keys(m))) }

func inChild() bool { return os.Getenv("DETTEST_CALL") != "" }

// examples gives the test the same inputs in every run, and each fresh process others.
func examples() (inputs []map[string]float64) {
	first := 0
	if inChild() {
		first = os.Getpid()
	}
	for i := range 50 {
		inputs = append(inputs, labels.Example(first+i))
	}
	return inputs
}

// A recorder keeps the failures of a helper from failing the test.
type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }

func TestExamplesOfAGenerator(t *testing.T) {
	dettest.StableFor(t, examples(), sortedKey)
}

func TestTheSmallestExampleIsShown(t *testing.T) {
	inputs, r := examples(), &recorder{TB: t}
	dettest.StableFor(r, inputs, unsortedKey)
	var index int
	_, shown, _ := strings.Cut(r.failures, "the smallest input that fails is ")
	if _, err := fmt.Sscanf(shown, "inputs[%d]", &index); err != nil || len(inputs[index]) != 2 {
		t.Errorf("want a failure for a map with two entries, got %q", r.failures)
	}
}

func TestDrawsOfACheck(t *testing.T) {
	var inputs []map[string]float64
	rapid.Check(t, func(t *rapid.T) { inputs = append(inputs, labels.Draw(t, "labels")) })
	dettest.StableFor(t, inputs, sortedKey)
}
