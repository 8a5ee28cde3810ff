package dettest_test

import (
	"container/list"
	"fmt"
	"net/netip"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unique"

	"github.com/detvet/detvet/dettest"
)

type pair[T any] struct{ A, B T }

func sensitive[T any](t *testing.T, value T, key func(T) string, opts []dettest.Option, want ...string) {
	t.Helper()
	expect(t, func(t testing.TB) {
		dettest.Sensitive(t, value, func(v T) []byte { return []byte(key(v)) }, opts...)
	}, want...)
}

// checkShared puts one value in two fields. A key must read both.
func checkShared[T any](t *testing.T, shared T, key func(T) string) {
	t.Helper()
	value := pair[T]{shared, shared}
	onlyA := func(p pair[T]) string { return key(p.A) }
	both := func(p pair[T]) string { return fmt.Sprintf("%q %q", key(p.A), key(p.B)) }
	sensitive(t, value, both, nil)
	sensitive(t, value, onlyA, nil, "changing B")
	sensitive(t, value, func(p pair[T]) string { return key(p.B) }, nil, "changing A")
	sensitive(t, value, onlyA, []dettest.Option{dettest.Ignore("B")})
	sensitive(t, value, both, []dettest.Option{dettest.Ignore("B")}, "must not matter")
}

type ring struct {
	N    int
	Next *ring
}

func TestSensitiveTellsSharedFieldsApart(t *testing.T) {
	checkShared(t, addressOf(1), func(p *int) string { return fmt.Sprint(*p) })
	checkShared(t, []int{1, 2}, func(s []int) string { return fmt.Sprint(s) })
	checkShared(t, map[string]int{"a": 1}, func(m map[string]int) string { return fmt.Sprint(m) })
	checkShared[any](t, addressOf(1), func(p any) string { return fmt.Sprint(*p.(*int)) })
	checkShared(t, &pair[*int]{addressOf(1), addressOf(2)}, func(p *pair[*int]) string { return fmt.Sprint(*p.A, *p.B) })
	r := &ring{N: 1}
	r.Next = &ring{2, r}
	checkShared(t, r, func(r *ring) string { return fmt.Sprint(r.N, r.Next.N, r.Next.Next == r) })

	p := addressOf(1)
	sensitive(t, []*int{p, p}, func(s []*int) string { return fmt.Sprint(*s[0]) }, nil, "changing [1]")
	sensitive(t, map[int]*int{1: p, 5: p}, func(m map[int]*int) string { return fmt.Sprint(*m[1], *m[5]*0) }, nil, "changing [5] from 1 to 2 does not")
	inner := &pair[*int]{p, p}
	sensitive(t, pair[*pair[*int]]{inner, inner}, func(v pair[*pair[*int]]) string { return fmt.Sprint(*v.A.A, *v.A.B, *v.B.A) }, nil, "changing B.B")
	text := addressOf("x")
	sensitive(t, pair[*string]{text, text}, func(v pair[*string]) string { return *v.A + *v.B }, nil, "between A and B")
}

func TestSensitiveKeepsPointersThatAreIdentities(t *testing.T) {
	type graph struct {
		Nodes   []*int
		Weights map[*int]int
	}
	a, b := addressOf(1), addressOf(2)
	sensitive(t, graph{[]*int{a, b}, map[*int]int{a: 3, b: 4}}, func(g graph) (key string) {
		for _, n := range g.Nodes {
			key += fmt.Sprintln(*n, g.Weights[n])
		}
		return key
	}, nil)
}

func TestSensitiveCopiesACycleThroughAnInnerStruct(t *testing.T) {
	queue := list.New()
	queue.PushBack(1)
	sensitive(t, pair[*list.List]{queue, queue}, func(p pair[*list.List]) string {
		if next := p.A.Front().Next(); next != nil {
			t.Fatalf("a list of one goes on with %v", next.Value)
		}
		return ""
	}, []dettest.Option{dettest.Skip("A", "B")})
}

func TestSensitiveEndsOnCountlessPaths(t *testing.T) {
	type fork struct{ Left, Right *fork }
	var top *fork
	for range 30 {
		top = &fork{top, top}
	}
	sensitive(t, top, func(*fork) string { return "" }, nil, "too many paths")
}

func TestSensitiveChangesNothingButItsCopy(t *testing.T) {
	type globals struct {
		Zone    *time.Location
		Type    reflect.Type
		Name    unique.Handle[string]
		Address netip.Addr
		Table   *sync.Map
		Current *atomic.Pointer[int]
	}
	key := func(g globals) string {
		elem, _ := g.Table.Load("k")
		count, _ := elem.(*int)
		if count == nil {
			count = addressOf(-1)
		}
		return fmt.Sprintf("%q %q %q %q %d %d", g.Zone, g.Type, g.Name.Value(), g.Address, *count, *g.Current.Load())
	}
	value := globals{time.UTC, reflect.TypeFor[int](), unique.Make("n"), netip.MustParseAddr("192.0.2.1"), new(sync.Map), new(atomic.Pointer[int])}
	value.Table.Store("k", addressOf(1))
	value.Current.Store(addressOf(2))
	before := key(value)

	// A change that is undone afterwards shows only while the key function runs.
	sensitive(t, value, func(g globals) string {
		if now := key(value); now != before {
			t.Fatalf("the caller's value has changed from %s to %s", before, now)
		}
		defer g.Table.Clear()
		defer func() { *g.Current.Load() = 9 }()
		return key(g)
	}, nil)
	sensitive(t, value, func(globals) string { return "" }, nil,
		"changing Zone from UTC", "changing Type from int", `changing Name from "n"`, "changing Address", `changing Table["k"]`, "changing Current")
}

func TestSensitiveLeavesOpaqueValuesAlone(t *testing.T) {
	value := struct {
		File  *os.File
		Value reflect.Value
	}{os.Stdin, reflect.ValueOf(1)}
	sensitive(t, pair[any]{value, 1}, func(p pair[any]) string { return fmt.Sprint(p.B) }, nil, "A.File, a *os.File, cannot", "A.Value, a reflect.Value, cannot")
}

func TestValuesThatHoldThemselves(t *testing.T) {
	table, slice, pointer := map[string]any{}, make([]any, 1), new(any)
	table["self"], slice[0], *pointer = table, slice, pointer
	type holder struct{ m map[string]any }
	for name, cyclic := range map[string]any{"map": table, "slice": slice, "pointer": pointer, "field": holder{table}, "key": map[*holder]int{{table}: 1}} {
		t.Run(name, func(t *testing.T) {
			items := []any{cyclic, 1}
			expect(t, func(t testing.TB) {
				dettest.OrderInvariant(t, items, func(items []any) []byte { return fmt.Appendf(nil, "%T", items[0]) })
			}, "depends on the order", "<cycle>")
			expect(t, func(t testing.TB) {
				dettest.OrderInvariant(t, items, func(items []any) []byte { return fmt.Append(nil, len(items)) })
			})
			sensitive(t, pair[[]any]{items, items}, func(p pair[[]any]) string {
				if p.A[1] != 1 {
					panic(cyclic)
				}
				return fmt.Sprint(len(p.A) + len(p.B))
			}, nil, "panicked", "<cycle>")
		})
	}
	// One map in two places is no cycle.
	expect(t, func(t testing.TB) {
		dettest.OrderInvariant(t, []pair[map[string]int]{{two, two}, {}}, func(items []pair[map[string]int]) []byte { return fmt.Append(nil, items) })
	}, `{A:map[string]int{"a":1, "b":2}, B:map[string]int{"a":1, "b":2}}`)
}

func addressOf[T any](v T) *T { return &v }
