package detkey_test

import (
	"encoding/json"
	"math"
	"math/big"
	"strings"
	"testing"
)

var negativeZero = math.Copysign(0, -1)

func TestIntegers(t *testing.T) {
	expect(t, []int64{1 << 53, -1 << 53, 1<<53 + 2, 1e18}, `[9007199254740992,-9007199254740992,9007199254740994,1000000000000000000]`)
	expect(t, uint64(1e19), `10000000000000000000`)
	for _, n := range []any{
		int64(1<<53 + 1), int64(-1<<53 - 1), uint64(1<<53 + 1),
		int64(math.MaxInt64), uint64(math.MaxUint64), int64(1152921504606847000),
	} {
		expectRefusal(t, n, "value", "a double cannot hold the integer")
	}
	expectRefusal(t, int64(1<<60), "value", "would be written as 1152921504606847000")
	expectRefusal(t, int64(math.MinInt64), "value", "would be written as -9223372036854776000")
	expectRefusal(t, []*big.Int{big.NewInt(1<<53 + 1)}, "value[0]", "would be written as 9007199254740992")
}

func TestFloats(t *testing.T) {
	expect(t, []float32{0.1, 1e-6, 9.999999e-7, 1e21, 1 << 30, math.MaxFloat32, 1e-45, float32(negativeZero)},
		`[0.1,0.000001,9.999999e-7,1e+21,1073741800,3.4028235e+38,1e-45,0]`)
	expect(t, []float64{1e-7, 1e-10, 1e-100, 1e100}, `[1e-7,1e-10,1e-100,1e+100]`)
	expect(t, tagged(`json:",omitempty"`, negativeZero), `{}`)
	expect(t, tagged(`json:",omitzero"`, negativeZero), `{}`)
	expectRefusal(t, float32(math.Inf(-1)), "value", "-Inf")
}

func TestNumbersGivenAsText(t *testing.T) {
	for _, c := range [][2]string{
		{"1.0", "1"}, {"-0", "0"}, {"-0.0e5", "0"}, {"0e99999999999999999999", "0"}, {"100e-2", "1"}, {"0.1", "0.1"},
		{"0.000001", "0.000001"}, {"-0.0000001", "-1e-7"}, {"100", "100"}, {"1.10", "1.1"},
		{"12E+2", "1200"}, {"1000000000000000000000", "1e+21"}, {"1152921504606847000", "1152921504606847000"},
	} {
		expect(t, json.Number(c[0]), c[1])
		expect(t, raw(c[0]), c[1])
	}
	expect(t, json.Number(""), "0")
	for _, text := range []string{
		"9007199254740993", "1152921504606846976", "0.10000000000000001", "1e-400", "4e-324", "1e-99999999999999999999",
	} {
		expectRefusal(t, json.Number(text), "Number", "would be written as")
	}
	expectRefusal(t, json.Number("1e400"), "Number", "a double cannot hold")
	// strconv stops reading an exponent of this size, and takes the number for 1.
	expectRefusal(t, json.Number("0."+strings.Repeat("0", 9999)+"1e100001"), "Number", "the number 0.000")
	for _, text := range []string{"-", "+1", "01", "1.", ".5", "1e", "1e+", "0x10", "1_0", "NaN", "Inf", " 1", "1 "} {
		expectRefusal(t, json.Number(text), "Number", "not a JSON number")
	}
}
