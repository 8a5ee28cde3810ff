package detkey_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/detvet/detvet/detkey"
)

func TestPaths(t *testing.T) {
	type Item struct {
		Price float64 `json:"price"`
	}
	type Order struct{ Items []Item }
	order := Order{[]Item{{}, {}, {math.NaN()}}}
	expectRefusal(t, order, "Order.Items[2].Price", "NaN")
	expectRefusal(t, &order, "Order.Items[2].Price", "NaN")
	expectRefusal(t, map[string]any{"a": []any{order}}, `value["a"][0].Items[2].Price`, "NaN")
	for _, v := range []any{func() {}, make(chan int), 1i} {
		expectRefusal(t, []any{v}, "value[0]", "JSON has no form")
	}
}

func TestSeveralFaultsGiveOneError(t *testing.T) {
	values, typed, badKeys, failingKeys, twins := map[string]any{}, map[int]float64{}, map[string]string{}, map[label]int{}, map[label]float64{}
	for i := range 20 {
		name := fmt.Sprint(i)
		values[name], typed[i], badKeys[name+"\xff"] = math.NaN(), math.NaN(), ""
		failingKeys[label{Text: "!" + name}] = 0
		twins[label{name, 1}], twins[label{name, 2}] = math.NaN(), math.Inf(1)
	}
	for range 50 {
		expectRefusal(t, values, `value["0"]`, "NaN")
		expectRefusal(t, typed, `value["0"]`, "NaN")
		expectRefusal(t, badKeys, `value["0\xff"]`, "invalid UTF-8")
		expectRefusal(t, failingKeys, "value", "MarshalText: !0")
		expectRefusal(t, twins, "value", `duplicate key "0"`)
	}
}

type Node struct {
	Next  *Node  `json:",omitempty"`
	Peers []Node `json:",omitempty" detkey:"set"`
}

func chain(n int) (nodes []Node) {
	nodes = make([]Node, n)
	for i := range n - 1 {
		nodes[i].Next = &nodes[i+1]
	}
	return nodes
}

func TestCycles(t *testing.T) {
	for length := 1; length < 12; length++ {
		for back := range length {
			nodes := chain(length)
			nodes[length-1].Next = &nodes[back]
			expectRefusal(t, &nodes[0], "Node"+strings.Repeat(".Next", length), "a cycle")
		}
	}
	m, list, peers := map[string]any{}, []any{nil}, []Node{{}}
	var self any
	m["m"], list[0], peers[0].Peers, self = m, list, peers, &self
	expectRefusal(t, m, `value["m"]`, "a cycle")
	expectRefusal(t, list, "value[0]", "a cycle")
	expectRefusal(t, peers[0], "Node.Peers[0].Peers", "a cycle")
	expectRefusal(t, self, "value", "a cycle")
}

func TestSharingIsNoCycle(t *testing.T) {
	shared := &Node{}
	expect(t, []*Node{shared, shared}, `[{},{}]`)
	list := []any{1, nil}
	list[1] = list[:1]
	expect(t, list, `[1,[1]]`)
	outer := &struct {
		First int
		Same  *int
	}{}
	outer.Same = &outer.First
	expect(t, outer, `{"First":0,"Same":0}`)
}

func TestDepth(t *testing.T) {
	const limit = 10_000
	wrap := func(n int, around func(any) any) (v any) {
		for range n {
			v = around(v)
		}
		return v
	}
	for i, nest := range []func(n int) any{
		func(n int) any { return &chain(n)[0] },
		func(n int) any { return raw(strings.Repeat("[", n) + strings.Repeat("]", n)) },
		func(n int) any { return raw(strings.Repeat(`{"a":`, n) + "1" + strings.Repeat("}", n)) },
		func(n int) any { return wrap(n, func(v any) any { return []any{v} }) },
		func(n int) any { return wrap(n, func(v any) any { return map[string]any{"a": v} }) },
		func(n int) any { return wrap(n, func(v any) any { return struct{ V any }{v} }) },
		func(n int) any { return wrap(n, func(v any) any { return &v }) },
	} {
		if _, err := detkey.Marshal(nest(limit)); err != nil {
			t.Errorf("shape %d at the limit: %v", i, err)
		}
		for _, n := range []int{limit + 1, 10 * limit} {
			_, err := detkey.Marshal(nest(n))
			if err == nil || !strings.Contains(err.Error(), "levels of nesting") || len(err.Error()) > 300 {
				t.Errorf("shape %d, %d deep: %.400v", i, n, err)
			}
		}
	}
}
