package detkey_test

import (
	"encoding/json"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/detvet/detvet/detkey"
)

// Accepted JSON is valid, keeps its meaning, and is its own canonical form.
func FuzzRawJSON(f *testing.F) {
	for _, text := range invalidJSON {
		f.Add(text)
	}
	f.Add(`{"b":[1.50,-0,1e21,true,null],"\ud83d\ude00":{"\n":"\u00e9"},"a":"\/"}`)
	f.Add(`[{"a":1,"a":2},"\ud800",9007199254740993]`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := detkey.Marshal(raw(text))
		if err != nil {
			if message := err.Error(); json.Valid([]byte(text)) && (strings.Contains(message, "invalid JSON, at") || strings.HasSuffix(message, "not a JSON number")) {
				t.Fatalf("%q is valid: %v", text, err)
			}
			return
		}
		var before, after any
		if err := json.Unmarshal([]byte(text), &before); err != nil || !utf8.ValidString(text) {
			t.Fatalf("%q is accepted as %s, and is not valid: %v", text, got, err)
		}
		if err := json.Unmarshal(got, &after); err != nil || !reflect.DeepEqual(before, after) {
			t.Fatalf("%q has become %s: %v", text, got, err)
		}
		expect(t, raw(got), string(got))
		expect(t, before, string(got))
	})
}

// A number is accepted exactly if that loses nothing, by the arithmetic of math/big.
func FuzzNumber(f *testing.F) {
	for _, row := range appendixB {
		f.Add(row.want, int64(row.bits))
	}
	f.Add("0.10000000000000001", int64(1<<53+2))
	f.Add("-120.0E-1", int64(1e18))
	f.Fuzz(func(t *testing.T, text string, n int64) {
		digits := strconv.FormatInt(n, 10)
		nearest, accuracy := new(big.Float).SetInt64(n).Float64()
		if accuracy == big.Exact && strconv.FormatFloat(nearest, 'f', -1, 64) == digits {
			expect(t, n, digits)
		} else {
			expectRefusal(t, n, "value", digits)
		}

		x, err := strconv.ParseFloat(text, 64)
		_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
		if err != nil || !json.Valid([]byte(text)) || len(exponent) > 5 || len(text) > 500 { // big.Rat would be slow
			return
		}
		if x == 0 {
			x = 0 // not -0
		}
		shortest, _ := json.Marshal(x)
		given, _ := new(big.Rat).SetString(text)
		written, _ := new(big.Rat).SetString(string(shortest))
		if given.Cmp(written) == 0 {
			expect(t, json.Number(text), string(shortest))
		} else {
			expectRefusal(t, json.Number(text), "Number", "would be written as")
		}
	})
}

// A set has one form for every order and repetition, and keeps just its distinct elements.
func FuzzSet(f *testing.F) {
	f.Add("b,a,,a,a b,\",\n,😀,ｚ", uint8(3))
	f.Add("a,\xff", uint8(0))
	f.Add("id/a-long-name-2,id/a-long-name-10,id/b,id/a-long-name-2", uint8(1))
	f.Fuzz(func(t *testing.T, text string, cut uint8) {
		words := strings.Split(text, ",")
		got, err := detkey.Marshal(set(words))
		if (err == nil) != utf8.ValidString(text) {
			t.Fatalf("%q gives the error %v", words, err)
		}
		if err != nil {
			return
		}
		expect(t, set(slices.Concat(words[int(cut)%len(words):], words)), string(got))
		expect(t, set(words), setBySorting(t, words))
	})
}
