package deterministic

import (
	"bytes"
	"iter"
	"maps"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Each case looks like one that a rule proves harmless, and differs from it in one point.

func spin() int {
	n := 0
	for i := range 100000 {
		n += i * i % 7
	}
	return n
}

//detvet:deterministic
func LeakyDeleteFuncCollect() []string {
	var gone []string
	maps.DeleteFunc(letters(), func(k string, v int) bool { gone = append(gone, k); return true }) // want `LeakyDeleteFuncCollect must be`
	return gone
}

//detvet:deterministic
func LeakyDeleteFuncLen() map[string]int {
	m := letters()
	maps.DeleteFunc(m, func(string, int) bool { return len(m) > 2 }) // want `LeakyDeleteFuncLen must be`
	return m
}

//detvet:deterministic
func LeakyEqualFuncState() string {
	first := ""
	m := map[int]string{1: "a", 2: "b"}
	_ = maps.EqualFunc(m, m, func(a, b string) bool { first = a; return false }) // want `LeakyEqualFuncState must be`
	return first
}

func mustSmall(k string, v int) int {
	if v > 1 {
		panic("bad " + k)
	}
	return v
}

//detvet:deterministic
func LeakyHelperPanic() (msg string) {
	defer func() { msg, _ = recover().(string) }()
	n := 0
	for k, v := range letters() { // want `LeakyHelperPanic must be`
		n += mustSmall(k, v)
	}
	return strconv.Itoa(n)
}

//detvet:deterministic
func LeakyRuntimePanicPartial() (n int) {
	defer func() { recover() }()
	for _, v := range letters() { // want `LeakyRuntimePanicPartial must be`
		n += 12 / (v - 3)
	}
	return n
}

//detvet:deterministic
func LeakyPanicSkipsSort() (keys []string) {
	defer func() { recover() }()
	for k := range letters() { // want `LeakyPanicSkipsSort must be`
		keys = append(keys, k)
	}
	if len(keys) > 2 {
		panic("many")
	}
	sort.Strings(keys)
	return keys
}

func total(m map[string]int, f func(string) int) (n int) {
	for k := range m {
		n += f(k)
	}
	return n
}

//detvet:deterministic
func LeakyHandedPanics() (msg string) {
	defer func() { msg, _ = recover().(string) }()
	total(letters(), func(k string) int { panic(k) }) // want `LeakyHandedPanics must be`
	return ""
}

func convKeys[T ~int8 | ~uint8](m map[int]string) map[T]string {
	out := map[T]string{}
	for k, v := range m { // want `LeakyGenericConvert must be`
		out[T(k)] = v
	}
	return out
}

//detvet:deterministic
func LeakyGenericConvert() string { return convKeys[uint8](map[int]string{1: "a", 257: "b"})[1] }

//detvet:deterministic
func RefusedNamedResultRange() int {
	var m sync.Map
	for i := range 8 {
		m.Store(i, i)
	}
	n := 0
	m.Range(func(k, v any) (more bool) { n += v.(int); more = v.(int) != 3; return }) // want `RefusedNamedResultRange must be`
	return n
}

type meter struct{ level, area int }

func (m *meter) raise(v int) { m.level += v }

func (m *meter) tick() { m.area += m.level }

//detvet:deterministic
func LeakyTwoCombiners() int {
	m := &meter{}
	for _, v := range letters() { // want `LeakyTwoCombiners must be`
		m.raise(v)
		m.tick()
	}
	return m.area
}

//detvet:deterministic
func LeakyScratchCap() map[string]int {
	var buf bytes.Buffer
	out := map[string]int{}
	for k, v := range letters() { // want `LeakyScratchCap must be`
		buf.Reset()
		buf.WriteString(strings.Repeat(k, v*100))
		out[k] = buf.Cap()
	}
	return out
}

//detvet:deterministic
func LeakyContestVarying() int {
	best := 0
	for k, v := range numbers() { // want `LeakyContestVarying must be`
		w := k%2*2 - 1
		if v*w > best*w || v*w == best*w && v > best {
			best = v
		}
	}
	return best
}

//detvet:deterministic
func LeakyOneEntryMoving() int {
	off := 0
	for k := range numbers() { // want `LeakyOneEntryMoving must be`
		if k-off == 1 {
			off++
		}
	}
	return off
}

type ledger struct {
	m     map[string]int
	total int
}

func (l *ledger) all() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for k, v := range l.m { // want `LeakyLazyField must be`
			if !yield(k, v+l.total) {
				return
			}
		}
	}
}

//detvet:deterministic
func LeakyLazyField() int {
	l := &ledger{m: letters()}
	for _, v := range l.all() {
		l.total += v
	}
	return l.total
}

//detvet:deterministic
func RefusedDeferWait() int {
	var wg sync.WaitGroup
	var mu sync.Mutex
	n := 0
	for range 300 {
		wg.Go(func() { mu.Lock(); n++; mu.Unlock() }) // want `RefusedDeferWait must be`
	}
	defer wg.Wait()
	mu.Lock()
	defer mu.Unlock()
	return n
}

//detvet:deterministic
func RefusedSpawnCondAtomic() int64 {
	var wg sync.WaitGroup
	var n atomic.Int64
	for i := 0; i < 5000 && n.Load() < 5; i++ {
		wg.Go(func() { n.Add(1) }) // want `RefusedSpawnCondAtomic must be`
	}
	wg.Wait()
	return n.Load()
}

//detvet:deterministic
func RefusedSendersReadTotal() int {
	var mu sync.Mutex
	total := 1
	xs := make([]int, 500)
	ch := make(chan int)
	for range xs {
		go func() { mu.Lock(); v := total; mu.Unlock(); ch <- v }() // want `RefusedSendersReadTotal must be`
	}
	for range xs {
		v := <-ch
		mu.Lock()
		total += v
		mu.Unlock()
	}
	return total
}

//detvet:deterministic
func RefusedDoneBeforeDefer() int64 {
	var wg sync.WaitGroup
	var n atomic.Int64
	for range 50 {
		wg.Add(1)
		go func() { defer n.Add(1); defer spin(); wg.Done() }() // want `RefusedDoneBeforeDefer must be`
	}
	wg.Wait()
	return n.Load()
}

//detvet:deterministic
func LeakyOneEntryCont() int {
	m := map[int]int{0: 0}
	if len(m) != 1 {
		return -1
	}
	for k := range m { // want `LeakyOneEntryCont must be`
		if k == 0 {
			for i := 1; i < 7; i++ {
				m[i] = i
			}
			continue
		}
		return k
	}
	return 0
}

//detvet:deterministic
func LeakyOwnKeyShadow() map[int]int {
	out := map[int]int{}
	for k := range numbers() { // want `LeakyOwnKeyShadow must be`
		out[k+1] = k
		{
			k := k + 1
			out[k+1] = -k
		}
	}
	return out
}

//detvet:deterministic
func LeakySkipShadow() map[string]int {
	out := map[string]int{}
	deps := map[string][]string{"a": {"b"}, "b": {"a"}}
	for name, ds := range deps { // want `LeakySkipShadow must be`
		n := 1
		for _, name := range ds {
			n += out["pkg/"+name]
		}
		out["pkg/"+name] = n
	}
	return out
}
