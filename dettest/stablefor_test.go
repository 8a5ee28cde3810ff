package dettest_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/quick"
	"time"

	"github.com/detvet/detvet/dettest"
	"github.com/detvet/detvet/internal/testtool"
)

func stableFor[T any](t *testing.T, inputs []T, f func(T) []byte, want ...string) {
	t.Helper()
	expect(t, func(t testing.TB) { dettest.StableFor(t, inputs, f) }, want...)
}

func inChild() bool { return os.Getenv("DETTEST_CALL") != "" }

// draws gives the test the same inputs in every run, and each fresh process others.
func draws(count int) *quick.Config {
	seed := 1
	if inChild() {
		seed = os.Getpid() + 1
	}
	return &quick.Config{MaxCount: count, Rand: rand.New(rand.NewSource(int64(seed)))}
}

func drawMaps(t testing.TB, count int) (inputs []map[string]int) {
	if err := quick.Check(func(m map[string]int) bool { inputs = append(inputs, m); return true }, draws(count)); err != nil {
		t.Fatal(err)
	}
	return inputs
}

func sortedKey(m map[string]int) []byte { return fmt.Append(nil, m) }

//detvet:ignore the leak that StableFor must find
func unsortedKey(m map[string]int) []byte { return fmt.Append(nil, slices.Collect(maps.Keys(m))) }

func TestStableForWithQuick(t *testing.T) {
	inputs := drawMaps(t, 50)
	stableFor(t, inputs, sortedKey)
	stableFor(t, append(inputs, two), unsortedKey, "in one process", `inputs[50]: map[string]int{"a":1, "b":2}`)
}

func TestInsideAProperty(t *testing.T) {
	check := func(helper func(testing.TB, string), want ...string) {
		if err := quick.Check(func(s string) bool {
			expect(t, func(t testing.TB) { helper(t, s) }, want...)
			return true
		}, draws(2)); err != nil {
			t.Error(err)
		}
	}
	key := func(s string) []byte { return []byte(s) }
	check(func(t testing.TB, s string) { dettest.StableFor(t, []string{s}, key) })
	check(func(t testing.TB, s string) { dettest.Stable(t, func() []byte { return key(s) }) }, "drawn at random", "dettest.StableFor")
	check(func(t testing.TB, s string) { dettest.StableFor(t, []int{0}, func(int) []byte { return key(s) }) }, "only the input is handed over")
}

func TestStableForShowsTheSmallestInput(t *testing.T) {
	calls := 0
	// The larger an input, the sooner it shows its fault.
	stableFor(t, []int{900, 1, -70, 5, 0}, func(n int) []byte {
		calls++
		switch n {
		case 900:
			return fmt.Append(nil, calls)
		case -70:
			return fmt.Append(nil, os.Getpid())
		case 5:
			return fmt.Append(nil, time.Unix(0, 0))
		}
		return nil
	}, "with TZ=Pacific/", "inputs[3]: 5\n", "reproduce with: TZ=Pacific/")
	stableFor(t, []string{"ccc", "bb", "a"}, func(s string) []byte { return []byte{"ab"[len(s)]} }, "panicked", "out of range", `inputs[1]: "bb"`)
}

type secret struct {
	list   []int
	number float64
	boxed  any
	next   *secret
}

func TestStableForHandsOverTheWholeInput(t *testing.T) {
	describe := func(s *secret) []byte {
		return fmt.Appendf(nil, "%#v %x %#v %v", s.list, math.Float64bits(s.number), s.boxed, s.next == s)
	}
	inputs := []*secret{{list: []int{}, number: math.Float64frombits(0x7ff8000000000bad), boxed: map[string]any{"n": int8(1)}}, {boxed: ring{N: 1}}}
	inputs[0].next = inputs[0]
	if inChild() {
		inputs = []*secret{{boxed: ring{}}}
	}
	stableFor(t, inputs, describe)
	// The fresh process must see the very input, for only that one shows the fault.
	stableFor(t, inputs, func(s *secret) []byte {
		return fmt.Append(describe(s), inChild() && s.list != nil && s.next == s && math.IsNaN(s.number))
	}, "in a fresh process\n", "list:[]int{}, number:NaN", "next:<cycle>")
}

func TestStableForGivesEachCallItsOwnInput(t *testing.T) {
	stableFor(t, [][]int{{1, 2}}, func(list []int) []byte { list[0]++; return fmt.Append(nil, list) })
}

func TestStableForNamesWhatItCannotHandOver(t *testing.T) {
	type job struct{ Steps map[string]func() }
	size := func(j job) []byte { return fmt.Append(nil, len(j.Steps)) }
	stableFor(t, []job{{map[string]func(){"a": nil}}}, size)
	stableFor(t, []job{{}, {map[string]func(){"a": func() {}}}}, size, `inputs[1] cannot be handed over: Steps["a"] is a func()`)
	stableFor(t, nil, size, "no inputs")
	stableFor(t, []error{io.EOF}, func(err error) []byte { return fmt.Append(nil, errors.Is(err, io.EOF)) }, "may also be an address")

	boxed := []any{ring{}}
	if inChild() {
		boxed = nil
	}
	stableFor(t, boxed, func(any) []byte { return nil }, "no value of the type dettest_test.ring")
}

func FuzzStableFor(f *testing.F) {
	f.Add("b a")
	f.Fuzz(func(t *testing.T, tags string) {
		dettest.StableFor(t, []Build{{Tags: strings.Fields(tags)}}, Key)
	})
}

func TestStableForUnderTheFuzzer(t *testing.T) {
	dir := testtool.Module(t, fmt.Sprintf(`-- go.mod --
module fuzzed
go 1.26.0
require github.com/detvet/detvet v0.0.0
replace github.com/detvet/detvet => %q
-- a_test.go --
package fuzzed

import (
	"fmt"
	"os"
	"testing"

	"github.com/detvet/detvet/dettest"
)

func echo(n int) []byte { return fmt.Append(nil, n) }

func FuzzSound(f *testing.F) {
	f.Add(0)
	f.Fuzz(func(t *testing.T, n int) {
		t.Run("sub", func(t *testing.T) { dettest.StableFor(t, []int{n}, echo) })
	})
}

func FuzzSoundOnlyForItsSeed(f *testing.F) {
	f.Add(0)
	f.Fuzz(func(t *testing.T, n int) {
		dettest.StableFor(t, []int{n}, func(n int) []byte { return echo(n * os.Getpid()) })
	})
}

func FuzzWithNoSeed(f *testing.F) {
	f.Fuzz(func(t *testing.T, n int) { dettest.StableFor(t, []int{n}, echo) })
}
`, testtool.Root()))
	fuzz := func(name, runs string) testtool.Output {
		return testtool.Run(t, dir, "go", "test", "-mod=mod", "-run=^$", "-fuzz=^"+name+"$", "-fuzztime="+runs, "-fuzzminimizetime=1x", "-parallel=1")
	}
	fuzz("FuzzSound", "4x").Expect(t, 0)
	fuzz("FuzzSoundOnlyForItsSeed", "50x").Expect(t, 1, "differs in a fresh process", "Failing input written")
	testtool.Run(t, dir, "go", "test", "-run=FuzzSoundOnlyForItsSeed").Expect(t, 1, "differs in a fresh process")
	fuzz("FuzzWithNoSeed", "4x").Expect(t, 1, "F.Add")
}

// BenchmarkStableFor gives the time for 50 inputs, and its ratio to that of Stable for one.
func BenchmarkStableFor(b *testing.B) {
	inputs := drawMaps(b, 50)
	var one, fifty time.Duration
	for b.Loop() {
		start := time.Now()
		dettest.StableFor(b, inputs, sortedKey)
		fifty += time.Since(start)
		start = time.Now()
		dettest.Stable(b, func() []byte { return sortedKey(two) })
		one += time.Since(start)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(fifty.Seconds()/float64(b.N), "s/50-inputs")
	b.ReportMetric(float64(fifty)/float64(one), "x-Stable")
}
