// Orders prints the order of many kinds of loop over a map, one in each line.
// It panics if one breaks the rules of the language.
package main

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"
	"weak"
)

type (
	label struct {
		name string
		_    int
		at   *int
	}
	wide  [40]int // too large to be stored in a slot
	named int
)

func (n named) String() string { return "" }

func main() {
	for _, n := range []int{8, 9, 100, 2500} {
		kind(n, "string", func(i int) string { return fmt.Sprint("key number ", i) })
		kind(n, "int32", func(i int) int32 { return int32(i) })
		kind(n, "int64", func(i int) int64 { return int64(i) })
		kind(n, "complex", func(i int) complex64 { return complex(float32(i), 1) })
		kind(n, "wide", func(i int) wide { return wide{39: i} })
		kind(n, "pointer", func(int) *int { return scattered() })
		kind(n, "channel", func(int) chan int { return make(chan int) })
		kind(n, "struct", func(i int) label { return label{name: fmt.Sprint(i % 3), at: scattered()} })
		kind(n, "any", func(i int) any { return []any{i, fmt.Sprint(i), scattered(), [1]*int{scattered()}}[i%4] })
		kind(n, "Stringer", func(i int) fmt.Stringer { return named(i) })
		kind(n, "NaN", func(int) float64 { return math.NaN() })
		changing(n, "int", func(i int) int { return i })
		changing(n, "pointer", func(int) *int { return scattered() })
		returning(n)
		nans(n)
		shared(n)
	}
	drain()
	costs()
}

// scattered returns addresses whose order differs from run to run.
func scattered() *int { return &make([]int, 1+rand.N(40))[0] }

func check(ok bool, what ...any) {
	if !ok {
		panic(fmt.Sprintln(what...))
	}
}

func fill[K comparable](m map[K]int, n int, key func(int) K) (keys []K) {
	for i := range n {
		keys = append(keys, key(i))
		m[keys[i]] = i
	}
	return keys
}

func kind[K comparable](n int, name string, key func(int) K) {
	m, sized := map[K]int{}, make(map[K]int, n)
	fill(m, n, key)
	fill(sized, n, key)
	var reflected, synced []int
	for it := reflect.ValueOf(m).MapRange(); it.Next(); {
		reflected = append(reflected, int(it.Value().Int()))
	}
	var s sync.Map
	for i := range n {
		s.Store(key(i), i)
	}
	for _, v := range s.Range {
		synced = append(synced, v.(int))
	}
	values := func(m map[K]int) []int { return slices.Collect(maps.Values(m)) }
	for way, order := range [][]int{values(m), values(sized), values(maps.Clone(m)), reflected, synced} {
		check(len(order) == n && len(slices.Compact(slices.Sorted(slices.Values(order)))) == n, name, n, way, order)
		fmt.Println(name, n, way, order)
	}
}

// changing deletes, updates, adds and clears in a loop, beside a model of the map.
func changing[K comparable](n int, name string, key func(int) K) {
	random := rand.New(rand.NewPCG(1, 2))
	var order []int
	for round := range 40 {
		m := map[K]int{}
		keys := fill(m, n-round%8, key)
		values, due, given := slices.Collect(upTo(len(keys))), len(keys), map[int]bool{}
		for k, v := range m {
			i := v % 1e6
			check(keys[i] == k && values[i] == v && !given[i], name, n, "gave", v, "for", values[i])
			given[i], order = true, append(order, i)
			switch j := random.IntN(len(keys)); {
			case round%10 == 9 && len(given) == 3:
				clear(m)
				values = slices.Repeat([]int{-1}, len(values))
			case j%3 == 0:
				delete(m, keys[j])
				values[j] = -1
			case j%3 == 1 && values[j] >= 0:
				values[j] += 1e6
				m[keys[j]] = values[j]
			default:
				for range round % 4 {
					keys, values = append(keys, key(len(keys))), append(values, len(keys))
					m[keys[len(keys)-1]] = len(keys) - 1
				}
			}
		}
		for i := range due {
			check(given[i] || values[i] < 0, name, n, "skipped", i)
		}
	}
	fmt.Println("changing", name, n, order)
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

// returning checks that a key which is deleted and stored again before its turn comes at most once.
func returning(n int) {
	m, given := map[*int]int{}, map[*int]bool{}
	keys := fill(m, n, func(int) *int { return scattered() })
	for k := range m {
		check(!given[k], "a key came twice", n)
		if given[k] = true; len(given) > 1 {
			continue
		}
		for _, other := range keys {
			if other != k {
				delete(m, other)
				m[other] = 0
			}
		}
	}
}

// nans checks that entries which no lookup finds outlast growth, and not clear.
func nans(n int) {
	for _, clearing := range []bool{false, true} {
		m, count := map[float64]int{}, 0
		fill(m, n, func(int) float64 { return math.NaN() })
		for k := range m {
			if k == k {
				continue
			}
			if count++; count == 1 {
				fill(m, 4*n, func(i int) float64 { return float64(i) })
			} else if clearing {
				clear(m)
			}
		}
		check(clearing && count == 2 || !clearing && count == n, "NaN", n, count)
	}
}

// shared ranges over one map from several goroutines, for the race detector.
func shared(n int) {
	m := map[*int]int{}
	fill(m, n, func(int) *int { return scattered() })
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() { check(len(slices.Collect(maps.Keys(m))) == n, "shared") })
	}
	wg.Wait()
}

// drain would not end in hours if each loop sorted the map anew.
func drain() {
	m := map[int]int{}
	fill(m, 100_000, func(i int) int { return i })
	for len(m) > 0 {
		for k := range m {
			delete(m, k)
			break
		}
	}
}

var kept *wide

func costs() {
	for _, n := range []int{8, 50} {
		m := map[*wide]int{}
		first := weak.Make(fill(m, n, func(int) *wide { return new(wide) })[0])
		var s sync.Map
		s.Store(1, 1)
		s.Store(2, 2)
		check(testing.AllocsPerRun(10, func() {
			for range m {
			}
			for range s.Range {
			}
			kept = new(wide)
		}) == 1, "AllocsPerRun must count the program's allocations and no others")
		delete(m, first.Value())
		runtime.GC()
		check(first.Value() == nil && len(m) == n-1, "a deleted key is kept alive")
	}
}
