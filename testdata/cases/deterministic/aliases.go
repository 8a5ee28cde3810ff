package deterministic

import (
	"cmp"
	"fmt"
	"log"
	"math/big"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// In each case, a round or a later statement reads what the rounds change, under another name.

func letters() map[string]int { return map[string]int{"a": 1, "b": 2, "c": 3, "d": 4} }

func numbers() map[int]int { return map[int]int{1: 1, 2: 2, 3: 3, 4: 4} }

//detvet:deterministic
func LeakyElemPointer() map[string]int {
	xs := make([]int, 2)
	p := &xs[0]
	out := map[string]int{}
	for k, v := range letters() { // want `LeakyElemPointer must be`
		xs[0] += v
		out[k] = *p
	}
	return out
}

type slot struct{ n int }

//detvet:deterministic
func LeakyElemFieldPointer() int {
	xs := make([]slot, 5)
	head := &xs[1]
	for k, v := range numbers() { // want `LeakyElemFieldPointer must be`
		xs[k] = slot{head.n + v}
	}
	return xs[2].n
}

//detvet:deterministic
func LeakyArraySlice() map[string]int {
	var arr [2]int
	view := arr[:]
	out := map[string]int{}
	for k, v := range letters() { // want `LeakyArraySlice must be`
		arr[0] += v
		out[k] = view[0]
	}
	return out
}

type acct struct{ n int }

//detvet:deterministic
func LeakyAppendSnapshot() int {
	xs := make([]acct, 1)
	out := map[string][]acct{}
	for k, v := range letters() { // want `LeakyAppendSnapshot must be`
		xs[0].n += v
		out[k] = append([]acct(nil), xs...)
	}
	return out["a"][0].n
}

type sa struct{ n int }

type sb struct{ n int }

//detvet:deterministic
func LeakyStructConvert() map[string]int {
	a := &sa{}
	b := (*sb)(a)
	out := map[string]int{}
	for k, v := range letters() { // want `LeakyStructConvert must be`
		a.n += v
		out[k] = b.n
	}
	return out
}

//detvet:deterministic
func LeakyOverlapSlices() []int {
	xs := []int{1, 2, 3, 4, 5, 6}
	next := xs[1:]
	for k := range numbers() { // want `LeakyOverlapSlices must be`
		xs[k] = next[k]
	}
	return xs
}

type multi struct{ n int }

func (m *multi) Error() string { return strconv.Itoa(m.n) }

//detvet:deterministic
func LeakyErrorAlias() map[string]string {
	m := &multi{}
	var err error = m
	out := map[string]string{}
	for k, v := range letters() { // want `LeakyErrorAlias must be`
		m.n += v
		out[k] = err.Error()
	}
	return out
}

type missing struct{ keys []string }

func (m *missing) Error() string { return strings.Join(m.keys, ",") }

//detvet:deterministic
func LeakyErrorList() string {
	m := &missing{}
	var err error = m
	for k := range letters() { // want `LeakyErrorList must be`
		m.keys = append(m.keys, k)
	}
	wrapped := fmt.Errorf("load: %w", err)
	sort.Strings(m.keys)
	return wrapped.Error()
}

type base struct{ last string }

type wrap struct{ *base }

//detvet:deterministic
func LeakyEmbeddedOwnEntry() string {
	b := &base{}
	out := map[string]*wrap{}
	for k := range letters() { // want `LeakyEmbeddedOwnEntry must be`
		out[k] = &wrap{b}
		out[k].last = k
	}
	return b.last
}

//detvet:deterministic
func LeakyBigCopy() string {
	x := big.NewInt(1000)
	for _, v := range letters() { // want `LeakyBigCopy must be`
		y := *x
		y.SetInt64(int64(v))
	}
	return x.String()
}

type item struct {
	id   int
	name string
}

//detvet:deterministic
func LeakyPtrRankMap() string {
	var l []*item
	for k, v := range map[int]string{1: "a", 2: "b"} { // want `LeakyPtrRankMap must be`
		l = append(l, &item{k, v})
	}
	for _, it := range l {
		it.id = 0
	}
	slices.SortFunc(l, func(a, b *item) int { return a.id - b.id })
	return l[0].name
}

type book struct{ names []string }

func (b *book) pos(s string) int { return slices.Index(b.names, s) }

//detvet:deterministic
func LeakySortReadsSelf() []string {
	b := &book{}
	for k := range letters() { // want `LeakySortReadsSelf must be`
		b.names = append(b.names, k)
	}
	slices.SortFunc(b.names, func(x, y string) int { return cmp.Or(cmp.Compare(b.pos(x), b.pos(y)), cmp.Compare(x, y)) })
	return b.names
}

func ranks[K, J comparable](in map[K]int, out map[K]int, seen map[J]int) {
	for k := range in { // want `LeakyGenericAlias must be`
		out[k] = len(seen)
	}
}

//detvet:deterministic
func LeakyGenericAlias() map[string]int {
	out := map[string]int{}
	ranks(letters(), out, out)
	return out
}

func deref(p *int) int { return *p }

//detvet:deterministic
func LeakyFieldPtrCall() map[string]int {
	xs := []int{0}
	p := &xs[0]
	out := map[string]int{}
	for k, v := range letters() { // want `LeakyFieldPtrCall must be`
		xs[0] += v
		out[k] = deref(p)
	}
	return out
}

type stats struct{ hist [2]int }

//detvet:deterministic
func LeakyNestedField() map[string]int {
	s := &stats{}
	h := s.hist[:]
	out := map[string]int{}
	for k, v := range letters() { // want `LeakyNestedField must be`
		h[0] += v
		out[k] = s.hist[0]
	}
	return out
}

type ctr struct{ n int }

func (c *ctr) add(v int) { c.n += v }

//detvet:deterministic
func LeakyCombineThenField() map[string]int {
	c := &ctr{}
	p := &c.n
	out := map[string]int{}
	for k, v := range letters() { // want `LeakyCombineThenField must be`
		c.add(v)
		out[k] = *p
	}
	return out
}

type counter struct{ n int }

func (c *counter) inc() { c.n++ }

type server struct {
	counter
	name string
}

//detvet:deterministic
func LeakyCombineEmbedded() map[string]int {
	s := &server{}
	ids := map[string]int{}
	for k := range letters() { // want `LeakyCombineEmbedded must be`
		s.counter.inc()
		ids[k] = s.n
	}
	return ids
}

//detvet:deterministic
func LeakyLogArgCopy() bool {
	dst := make([]string, 4)
	var keys []string
	for k := range letters() { // want `LeakyLogArgCopy must be`
		keys = append(keys, k)
	}
	log.Println("copied", copy(dst, keys))
	return slices.IsSorted(dst)
}

func keysInto(dst []string) {
	keys := make([]string, 4)
	defer copy(dst, keys)
	i := 0
	for k := range letters() { // want `LeakyDeferCopy must be`
		keys[i] = k
		i++
	}
}

//detvet:deterministic
func LeakyDeferCopy() []string { dst := make([]string, 4); keysInto(dst); return dst }
