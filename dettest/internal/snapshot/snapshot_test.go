package snapshot_test

import (
	"bytes"
	"container/list"
	"encoding/gob"
	"math"
	"math/big"
	"math/rand"
	"net/netip"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/quick"
	"time"
	"unique"

	"github.com/detvet/detvet/dettest/internal/snapshot"
)

// carry moves a value as it would move to a process that has only the samples.
func carry[T any](value T, samples ...T) (T, error) {
	var wire bytes.Buffer
	var received *snapshot.Snapshot
	sent, err := snapshot.Take(value)
	if err == nil {
		err = gob.NewEncoder(&wire).Encode(sent)
	}
	if err == nil {
		err = gob.NewDecoder(&wire).Decode(&received)
	}
	if err != nil {
		return value, err
	}
	return snapshot.Restore[T](received, snapshot.NewCatalog(samples))
}

func mustCarry[T any](t *testing.T, value T) T {
	t.Helper()
	got, err := carry(value, value)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestRandomValuesArriveEqual(t *testing.T) {
	type record struct {
		Text  string
		Bytes []byte
		Grid  [2][2]*int16
		Table map[[2]bool][]*struct{ C complex64 }
		Deep  **map[string]float32
	}
	same := func(r record) bool { return reflect.DeepEqual(mustCarry(t, r), r) }
	if err := quick.Check(same, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestAwkwardValuesArriveEqual(t *testing.T) {
	type hidden struct {
		a, _ int
		f    func()
		mu   sync.Mutex
	}
	type names []string
	type pointer *int
	for _, value := range []any{
		nil, []int(nil), []int{}, map[int]int(nil), map[int]int{}, (*int)(nil), addressOf(0), addressOf((*int)(nil)), []any{nil}, "\xff", names{""}, pointer(addressOf(1)),
		&hidden{a: 1, f: nil, mu: sync.Mutex{}}, struct{}{}, &struct{}{}, make([]struct{}, 3), [0]int{}, &[0]int{}, uintptr(1), big.NewInt(-5),
		time.Now(), time.Unix(1, 0).In(time.FixedZone("x", 60)), netip.MustParseAddr("fe80::1%eth0"), netip.Prefix{},
	} {
		if got := mustCarry(t, value); !reflect.DeepEqual(got, value) {
			t.Errorf("%#v arrives as %#v", value, got)
		}
	}
	if got := mustCarry(t, [2]*time.Location{time.UTC, time.Local}); got[0] != time.UTC || got[1] != time.Local {
		t.Errorf("UTC and Local arrive as copies")
	}
	for _, bits := range []uint32{0x7f800001, 0x80000000} { // a signalling NaN, and -0
		if got := math.Float32bits(mustCarry(t, math.Float32frombits(bits))); got != bits {
			t.Errorf("the float %x arrives as %x", bits, got)
		}
	}
	if got := mustCarry(t, map[float64]int{math.NaN(): 1, -math.NaN(): 2}); len(got) != 2 {
		t.Errorf("two NaN keys arrive as %v", got)
	}
}

func TestSharedMemoryStaysShared(t *testing.T) {
	type views struct {
		left, right []int
		one, apart  *int
		table       map[*int]any
	}
	line := []int{1, 2, 3, 4}
	value := views{line[:3], line[2:], &line[2], addressOf(3), map[*int]any{}}
	value.table[value.one] = value.table
	got := mustCarry(t, value)
	*got.one = 9
	if got.left[2] != 9 || got.right[0] != 9 || got.right[1] != 4 || *got.apart != 3 || line[2] != 3 {
		t.Errorf("after a write through one: %v %v %d, and the original is %v", got.left, got.right, *got.apart, line)
	}
	if reflect.ValueOf(got.table[got.one]).Pointer() != reflect.ValueOf(got.table).Pointer() {
		t.Error("the map does not hold itself under the shared pointer")
	}

	long := list.New() // its last element points into the List
	for i := range 10_000 {
		long.PushBack(i)
	}
	if got := mustCarry(t, long); got.Back().Next() != nil || got.Back().Value != 9999 {
		t.Errorf("the list ends with %v", got.Back().Value)
	}
}

func TestRefusals(t *testing.T) {
	var table sync.Map
	table.Store(1, 1)
	for want, value := range map[string]any{
		"the value is a func()": func() {},
		"[1].c is a chan int":   []struct{ c chan int }{{}, {make(chan int)}},
		"unsafe.Pointer":        &table,
		"*os.File":              os.Stdin,
		"*reflect.rtype":        reflect.TypeFor[int](),
		"unique.Handle[int]":    unique.Make(1),
	} {
		if _, err := snapshot.Take(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTypesInInterfaces(t *testing.T) {
	var plain any = map[string][]*[1]any{"a": {{uint8(1)}}}
	if got, err := carry(plain); err != nil || !reflect.DeepEqual(got, plain) {
		t.Errorf("with no sample, got %v and %v", got, err)
	}
	type id int
	var first any = id(1)
	{
		type id int
		if _, err := carry[any](first, id(1)); err == nil {
			t.Error("another type of the same name is taken for it")
		}
		if got, err := carry[any](first, id(1), first); err != nil || got != first {
			t.Errorf("got %#v and %v", got, err)
		}
	}
}

func addressOf[T any](v T) *T { return &v }
