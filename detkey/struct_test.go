package detkey_test

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestNames(t *testing.T) {
	expect(t, struct {
		Renamed int `json:"z"`
		Plain   int
		Skipped int `json:"-"`
		hidden  int
		Wide    int `json:"ｚ"`
		Bold    int `json:"𝐳"`
		Marks   int `json:"<a b>"`
	}{1, 2, 3, 4, 5, 6, 7}, `{"<a b>":7,"Plain":2,"z":1,"𝐳":6,"ｚ":5}`)
	expect(t, tagged(`json:"-,"`, 1), `{"-":1}`)
	expect(t, tagged(`json:"detkey,inline" other:"detkey"`, 1), `{"detkey":1}`)
}

type (
	zeroIfOdd        int
	zeroIfOddPointer int
)

func (n zeroIfOdd) IsZero() bool         { return n%2 == 1 }
func (n *zeroIfOddPointer) IsZero() bool { return *n%2 == 1 }

func TestOmitting(t *testing.T) {
	for _, c := range []struct {
		value       any
		empty, zero bool
	}{
		{0, true, true}, {"", true, true}, {false, true, true}, {1, false, false},
		{[]int(nil), true, true}, {[]int{}, true, false}, {map[int]int{}, true, false},
		{[0]int{}, true, true}, {[1]int{}, false, true}, {struct{}{}, false, true},
		{(*int)(nil), true, true}, {addressOf(0), false, false},
		{zeroIfOdd(0), true, false}, {zeroIfOdd(1), false, true}, {(*zeroIfOdd)(nil), true, true},
		{zeroIfOddPointer(0), true, false}, {zeroIfOddPointer(1), false, true},
	} {
		check := func(tag reflect.StructTag, omitted bool) {
			want := `{}`
			if !omitted {
				text, _ := json.Marshal(c.value)
				want = `{"F":` + string(text) + `}`
			}
			expect(t, tagged(tag, c.value), want)
		}
		check(`json:",omitempty"`, c.empty)
		check(`json:",omitzero"`, c.zero)
		check(`json:",omitzero,omitempty"`, c.empty || c.zero)
	}
	expect(t, struct {
		F interface{ IsZero() bool } `json:",omitzero"`
	}{(*zeroIfOdd)(nil)}, `{}`)
}

func TestStringOption(t *testing.T) {
	quoted := func(v any) any { return tagged(`json:",string"`, v) }
	expect(t, quoted(int64(1<<63-1)), `{"F":"9223372036854775807"}`)
	expect(t, quoted(addressOf(uint8(7))), `{"F":"7"}`)
	expect(t, quoted((*int)(nil)), `{"F":null}`)
	expect(t, quoted(true), `{"F":"true"}`)
	expect(t, quoted(1e-7), `{"F":"1e-7"}`)
	expect(t, quoted(negativeZero), `{"F":"-0"}`)
	expect(t, quoted(json.Number("1.50")), `{"F":"1.50"}`)
	expect(t, quoted("a<\n"), `{"F":"\"a\\u003c\\n\""}`)
	expect(t, quoted([]int{1}), `{"F":[1]}`)
	expect(t, quoted(level(1)), `{"F":"L1"}`)
	expectRefusal(t, quoted("\xff"), "value.F", "invalid UTF-8")
	expectRefusal(t, quoted(json.Number(`"`)), "value.F", "not a JSON number")
}

type (
	Base   struct{ ID, Kind int }
	Other  struct{ ID int }
	Chosen struct {
		Key int `json:"ID"`
	}
	Left   struct{ Deep }
	Right  struct{ Deep }
	Deep   struct{ Other }
	hidden struct{ Shown int }
	Loop   struct {
		*Loop
		N int
	}
)

func TestEmbedding(t *testing.T) {
	expect(t, struct {
		Base
		Other
		ID string
	}{Base{1, 2}, Other{3}, "outer"}, `{"ID":"outer","Kind":2}`)
	expect(t, struct {
		Base
		Chosen
	}{Base{1, 2}, Chosen{3}}, `{"ID":3,"Kind":2}`)
	expect(t, struct {
		*Base
		*hidden
	}{nil, &hidden{1}}, `{"Shown":1}`)
	expect(t, struct {
		Other  `json:"o"`
		hidden `json:"h"`
		json.Number
	}{Other{1}, hidden{2}, "3"}, `{"Number":3,"h":{"Shown":2},"o":{"ID":1}}`)
	expect(t, Loop{&Loop{nil, 1}, 2}, `{"N":2}`)
}

func TestClashingFields(t *testing.T) {
	expectRefusal(t, struct {
		Base
		*Other
	}{}, "value.Other.ID", `duplicate key "ID": Base.ID has the same name`)
	expectRefusal(t, struct {
		Left
		Right
	}{}, "value.Right.Deep.Other.ID", "Left.Deep.Other.ID has the same name")
	twins := reflect.StructOf([]reflect.StructField{
		{Name: "A", Type: reflect.TypeFor[int](), Tag: `json:"n"`},
		{Name: "B", Type: reflect.TypeFor[int](), Tag: `json:"n,omitempty"`},
	})
	expectRefusal(t, reflect.Zero(twins).Interface(), "value.B", `duplicate key "n"`)
}

func TestBadTags(t *testing.T) {
	for _, c := range []struct {
		tag    reflect.StructTag
		value  any
		reason string
	}{
		{`detkey:"sorted"`, []int{}, `unknown tag detkey:"sorted"`},
		{`detkey:"set,"`, []int{}, "unknown tag"},
		{`detkey:""`, []int{}, "unknown tag"},
		{`json:",omitempty" detkey:"Set"`, []int{}, "unknown tag"},
		{`detkey:set`, []int{}, "malformed tag"},
		{`detkey: "set"`, []int{}, "malformed tag"},
		{`json:"a",detkey:"set"`, []int{}, "malformed tag"},
		{`json:"it's"`, 1, "not a valid name"},
		{`json:"-" detkey:"set"`, []int{}, "not written"},
		{`detkey:"set"`, "text", "needs a slice"},
		{`detkey:"set"`, [2]int{}, "needs a slice"},
		{`detkey:"set"`, &[]int{}, "needs a slice"},
		{`detkey:"set"`, map[int]bool{}, "needs a slice"},
		{`detkey:"set"`, []byte{}, "base64"},
		{`detkey:"set"`, raw("[]"), "its own marshaler"},
	} {
		expectRefusal(t, tagged(c.tag, c.value), "value.F", c.reason)
	}
	expectRefusal(t, struct {
		tags []int `detkey:"set"`
	}{}, "value.tags", "not written")
	expectRefusal(t, struct {
		Base `detkey:"set"`
	}{}, "value.Base", "needs a slice")
}
