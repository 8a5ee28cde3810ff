package mapiter

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func LeakyMapped() in.Result {
	return in.Hash(lib.Map(lib.Keys(in.Counts()), strings.ToUpper)...) // want `map order of m .* reaches the hash in sha256\.Sum256`
}

func CleanOtherCaller() in.Result {
	_ = lib.Map(lib.Keys(in.Counts()), strings.ToUpper)
	return in.Hash(lib.Map(in.Names(), strings.ToUpper)...)
}

func LeakyCallback() in.Result {
	var keys []string
	lib.Each(in.Counts(), func(k string) { keys = append(keys, k) }) // want `map order of m .* reaches the hash in sha256\.Sum256`
	return in.Hash(keys...)
}

func CleanCallbackCounts() string {
	n := 0
	lib.Each(in.Counts(), func(k string) { n += len(k) })
	return strconv.Itoa(n)
}

func LeakyIterator() in.Result {
	var keys []string
	for k := range lib.All(in.Counts()) { // want `map order of m .* reaches the hash in sha256\.Sum256`
		keys = append(keys, k)
	}
	return in.Hash(keys...)
}

func CleanIteratorCollected() string {
	return fmt.Sprint(maps.Collect(lib.All(in.Counts())))
}

func LeakyMethodAppends() in.Result {
	var list lib.List
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		list.Add(k)
	}
	return in.Hash(list.Items()...)
}

func CleanMethodSorts() in.Result {
	var list lib.List
	for k := range in.Counts() {
		list.Add(k)
	}
	list.Sort()
	return in.Hash(list.Items()...)
}

func CleanMethodAccumulates() string {
	var stats lib.Stats
	for _, n := range in.Counts() {
		stats.Observe(n)
	}
	return fmt.Sprint(stats)
}

func with(list []string, s string) []string { return append(list, s) }

func LeakyHelperAppends() in.Result {
	var keys []string
	for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		keys = with(keys, k)
	}
	return in.Hash(keys...)
}

func CleanHelperAppends() in.Result {
	var keys []string
	for k := range in.Counts() {
		keys = with(keys, k)
	}
	sort.Strings(keys)
	return in.Hash(keys...)
}

func LeakyHelperWrites() in.Result {
	return in.Capture(func(w io.Writer) {
		buffered := bufio.NewWriter(w)
		defer buffered.Flush()
		for k := range in.Counts() { // want `reaches the output of fmt.Fprintln \(lib.go`
			lib.Line(buffered, k)
		}
	})
}

func CleanHelperWritesToItsOwn() string {
	out := map[string]string{}
	for k := range in.Counts() {
		var b bytes.Buffer
		lib.Line(&b, k)
		out[k] = b.String()
	}
	return fmt.Sprint(out)
}

var debug bool

func CleanLogs() in.Result {
	for k := range in.Counts() {
		lib.Line(io.Discard, k)
		if debug {
			fmt.Println(k)
		}
		if k == "" {
			log.Print(k)
			fmt.Fprintln(os.Stderr, k)
		}
	}
	return in.Result{}
}

func even(list []string, n int) []string {
	if n == 0 {
		return list
	}
	return odd(list, n-1)
}

func odd(list []string, n int) []string { return even(list, n-1) }

func LeakyRecursion() in.Result {
	return in.Hash(odd(lib.Keys(in.Counts()), 3)...) // want `map order of m .* reaches the hash in sha256\.Sum256`
}

type lister interface{ list() []string }

type table map[string]int

func (t table) list() []string { return lib.Keys(t) }

func LeakyKnownDynamicType() in.Result {
	var l lister = table(in.Counts())
	return in.Hash(l.list()...) // want `map order of m .* reaches the hash in sha256\.Sum256`
}

func getter(list []string) func() []string { return func() []string { return list } }

func LeakyReturnedClosure() in.Result {
	get := getter(lib.Keys(in.Counts())) // want `map order of m .* reaches the hash in sha256\.Sum256`
	return in.Hash(get()...)
}

type pair struct{ shuffled, sorted []string }

func LeakyField() in.Result {
	p := &pair{lib.Keys(in.Counts()), in.Names()} // want `map order of m .* reaches the hash in sha256\.Sum256`
	return in.Hash(p.shuffled...)
}

func CleanOtherField() in.Result {
	p := &pair{lib.Keys(in.Counts()), in.Names()}
	return in.Hash(p.sorted...)
}

func CleanOtherConstantKey() in.Result {
	lists := map[string][]string{"a": lib.Keys(in.Counts()), "b": in.Names()}
	return in.Hash(lists["b"]...)
}

func LeakyMapKey() int {
	memo := map[string]bool{}
	for range 5 {
		memo[strings.Join(lib.Keys(in.Counts()), ",")] = true // want `reaches a map's key`
	}
	for k := range memo {
		memo[k] = k < "e"
	}
	return len(slices.DeleteFunc(slices.Collect(maps.Values(memo)), func(b bool) bool { return b }))
}

func LeakyCompared() bool {
	return slices.Equal(lib.Keys(map[int]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 5}), []int{1, 2, 3, 4, 5}) // want `reaches the comparison`
}

func CleanComparedWithItself() bool {
	keys := lib.Keys(in.Counts())
	return reflect.DeepEqual(keys, slices.Clone(keys))
}

type Index struct{ names, kept []string }

func (x *Index) Load(m map[string]int) {
	for k := range m { // want `reaches the text that String returns`
		x.names = append(x.names, k)
	}
}

func (x *Index) Keep(m map[string]int) {
	for k := range m {
		x.kept = append(x.kept, k)
	}
}

func (x *Index) Finish() { sort.Strings(x.kept) }

func (x *Index) String() string { return strings.Join(x.names, ",") }

func (x *Index) Kept() string { return strings.Join(x.kept, ",") }

func LeakyReportedOnce() in.Result {
	var x Index
	func(l interface{ Load(map[string]int) }) { loaders[0](l) }(&x)
	return in.Hash(x.String())
}

var loaders = []func(interface{ Load(map[string]int) }){func(l interface{ Load(map[string]int) }) { l.Load(in.Counts()) }}
