package detkey_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

// appendixB is the table of numbers in RFC 8785, by their IEEE 754 bits.
var appendixB = []struct {
	bits uint64
	want string
}{
	{0x0000000000000000, "0"},
	{0x8000000000000000, "0"},
	{0x0000000000000001, "5e-324"},
	{0x8000000000000001, "-5e-324"},
	{0x7fefffffffffffff, "1.7976931348623157e+308"},
	{0xffefffffffffffff, "-1.7976931348623157e+308"},
	{0x4340000000000000, "9007199254740992"},
	{0xc340000000000000, "-9007199254740992"},
	{0x4430000000000000, "295147905179352830000"},
	{0x7fffffffffffffff, ""}, // NaN
	{0x7ff0000000000000, ""}, // infinity
	{0x44b52d02c7e14af5, "9.999999999999997e+22"},
	{0x44b52d02c7e14af6, "1e+23"},
	{0x44b52d02c7e14af7, "1.0000000000000001e+23"},
	{0x444b1ae4d6e2ef4e, "999999999999999700000"},
	{0x444b1ae4d6e2ef4f, "999999999999999900000"},
	{0x444b1ae4d6e2ef50, "1e+21"},
	{0x3eb0c6f7a0b5ed8c, "9.999999999999997e-7"},
	{0x3eb0c6f7a0b5ed8d, "0.000001"},
	{0x41b3de4355555553, "333333333.3333332"},
	{0x41b3de4355555554, "333333333.33333325"},
	{0x41b3de4355555555, "333333333.3333333"},
	{0x41b3de4355555556, "333333333.3333334"},
	{0x41b3de4355555557, "333333333.33333343"},
	{0xbecbf647612f3696, "-0.0000033333333333333333"},
	{0x43143ff3c1cb0959, "1424953923781206.2"},
}

func TestRFCNumbers(t *testing.T) {
	for _, row := range appendixB {
		x := math.Float64frombits(row.bits)
		if row.want == "" {
			expectRefusal(t, x, "value", "JSON has no form")
			continue
		}
		expect(t, x, row.want)
		expect(t, json.Number(row.want), row.want)
		expect(t, raw(row.want), row.want)
	}
}

// The example of sections 3.2.2 to 3.2.4.
func TestRFCPrimitives(t *testing.T) {
	const (
		input = `{
			"numbers": [333333333.33333329, 1E30, 4.50, 2e-3, 0.000000000000000000000000001],
			"string": "\u20ac$\u000F\u000aA'\u0042\u0022\u005c\\\"\/",
			"literals": [null, true, false]
		}`
		want = `{"literals":[null,true,false],"numbers":[333333333.3333333,1e+30,4.5,0.002,1e-27],"string":"€$\u000f\nA'B\"\\\\\"/"}`
	)
	var parsed any
	if err := json.Unmarshal([]byte(input), &parsed); err != nil {
		t.Fatal(err)
	}
	expect(t, parsed, want)

	// Given as text, the first number is still to be rounded.
	expectRefusal(t, []raw{raw(input)}, `value[0]["numbers"][0]`, "would be written as 333333333.3333333")
	expect(t, raw(strings.Replace(input, ".33333329", ".3333333", 1)), want)
}

// The keys of the example in section 3.2.3, each with its place in the order.
func TestRFCSorting(t *testing.T) {
	const (
		input = `{"\u20ac":5, "\r":1, "\ufb33":7, "1":2, "\ud83d\ude00":6, "\u0080":3, "\u00f6":4}`
		want  = "{\"\\r\":1,\"1\":2,\"\u0080\":3,\"\u00f6\":4,\"\u20ac\":5,\"\U0001f600\":6,\"\ufb33\":7}"
	)
	for _, target := range []any{new(raw), new(map[string]any), new(map[string]int)} {
		if err := json.Unmarshal([]byte(input), target); err != nil {
			t.Fatal(err)
		}
		expect(t, target, want)
	}
}
