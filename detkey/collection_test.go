package detkey_test

import (
	"encoding"
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/detvet/detvet/detkey"
)

func TestNilAndEmpty(t *testing.T) {
	expect(t, nil, `null`)
	expect(t, []any{(*int)(nil), []int(nil), map[string]any(nil), []byte(nil), raw(nil)}, `[null,null,null,null,null]`)
	expect(t, []any{[]int{}, map[string]any{}, []byte{}, struct{}{}, [0]int{}}, `[[],{},"",{},[]]`)
	for _, none := range [][]int{nil, {}} {
		expect(t, set(none), `{"F":[]}`)
		expect(t, tagged(`json:",omitempty" detkey:"set"`, none), `{}`)
		expect(t, tagged(`json:",omitzero" detkey:"set"`, none), `{}`)
	}
	expect(t, tagged(`json:",omitzero" detkey:"set"`, []int{0}), `{"F":[0]}`)
}

func TestBytes(t *testing.T) {
	type octet byte
	expect(t, []any{[]byte{0xfb, 0xff}, []octet{1}, [2]byte{1, 2}, []level{1}}, `["+/8=","AQ==",[1,2],["L1"]]`)
}

func TestSets(t *testing.T) {
	numbers := []int{9, 10, -1, 9, 1}
	expect(t, set(numbers), `{"F":[-1,1,10,9]}`)
	expect(t, numbers, `[9,10,-1,9,1]`) // the input is as it was
	expect(t, set([]any{1.0, raw("1.0"), "1", nil, 1, true}), `{"F":["1",1,null,true]}`)
	expect(t, set([]string{"a", "a b", "\U0001f600", "\ufb33"}), "{\"F\":[\"a b\",\"a\",\"\ufb33\",\"\U0001f600\"]}")
	expect(t, set([]time.Time{noon, noon.UTC()}), `{"F":[`+noonJSON+`]}`)
	expect(t, set([][]int{{2, 1}, {1, 2}}), `{"F":[[1,2],[2,1]]}`)
	expect(t, set([]any{set([]int{2, 1}), set([]int{1, 2, 2})}), `{"F":[{"F":[1,2]}]}`)
	expect(t, set([]textByPointer{{1}, {2}}), `{"F":["<text>"]}`)
	expectRefusal(t, set([]float64{2, 2, math.NaN()}), "value.F[2]", "NaN")
}

// setBySorting is the rule for sets in its plainest form.
func setBySorting[T any](t *testing.T, elements []T) string {
	var texts []string
	for _, element := range elements {
		text, err := detkey.Marshal(element)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	slices.Sort(texts)
	return `{"F":[` + strings.Join(slices.Compact(texts), ",") + `]}`
}

func TestSetsOfManySizes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{1, 2, 3, 15, 16, 17, 255, 256, 257, 3000} {
		numbers, words := make([]int64, size), make([]string, size)
		for i := range size {
			numbers[i] = 1e15 >> random.IntN(50) / (1 + random.Int64N(9))
			words[i] = "shared/" + strconv.FormatInt(numbers[i], 2)
		}
		expect(t, set(numbers), setBySorting(t, numbers))
		expect(t, set(words), setBySorting(t, words))
	}
}

func TestMapKeys(t *testing.T) {
	expect(t, map[int64]int{9: 1, 10: 2, math.MinInt64: 3}, `{"-9223372036854775808":3,"10":2,"9":1}`)
	expect(t, map[uint8]int{1: 1}, `{"1":1}`)
	expect(t, map[shout]shout{"a": "b"}, `{"a":"B"}`)
	expect(t, map[level]int{1: 1}, `{"L1":1}`)
	expect(t, map[netip.Addr]int{netip.IPv6Loopback(): 1}, `{"::1":1}`)
	expect(t, map[*label]int{nil: 1, {Text: "a"}: 2}, `{"":1,"a":2}`)
	expect(t, map[encoding.TextMarshaler]int{both{}: 1}, `{"text":1}`)
	expectRefusal(t, map[label]int{{"a", 1}: 1, {"a", 2}: 2}, "value", `duplicate key "a"`)
	expectRefusal(t, map[string]string{"a\xff": ""}, `value["a\xff"]`, "the key has invalid UTF-8")
	expectRefusal(t, map[float64]int{}, "value", "no form for the keys")
}
