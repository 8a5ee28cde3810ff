package detkey_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// The files in testdata are the stored format. If this test fails, the code is
// wrong: users have these bytes in their caches. Add files, and never edit one.
func TestGolden(t *testing.T) {
	for _, c := range goldens {
		t.Run(c.name, func(t *testing.T) {
			want, err := os.ReadFile(filepath.Join("testdata", c.name+".golden"))
			if err != nil {
				t.Fatal(err)
			}
			expect(t, c.value, string(want))
		})
	}
	if files, _ := filepath.Glob("testdata/*.golden"); len(files) != len(goldens) {
		t.Errorf("%d golden files for %d values", len(files), len(goldens))
	}
}

var goldens = []struct {
	name  string
	value any
}{
	{"numbers", []any{
		0, negativeZero, int8(-128), int64(1 << 53), int64(1<<53 + 2), uint64(1e19),
		0.1, 1e-6, 1e-7, 1e20, 1e21, float64(1 << 60), 5e-324, math.MaxFloat64,
		float32(0.1), float32(1 << 30), float32(1e-6),
		json.Number(""), json.Number("4.50"), json.Number("1E30"), json.Number("-0"),
	}},
	{"strings", []any{"", "\x00\b\t\n\v\f\r\x1f", `"\/`, "<>&'", "\x7f\u2028\u2029\ufffd", "é", "e\u0301", "😀", []byte{0xfb, 0xff}}},
	{"keys", []any{
		map[string]int{"": 1, "A": 2, "a": 3, "a b": 4, "é": 5, "😀": 6, "ｚ": 7},
		map[int]int{-1: 1, 10: 2, 9: 3}, map[level]int{2: 1}, map[shout]int{"a": 1}, map[*label]int{nil: 1},
	}},
	{"struct", struct {
		Base
		*hidden
		ID      string
		Renamed bool      `json:"renamed"`
		Skipped int       `json:"-"`
		Empty   []int     `json:"empty,omitempty"`
		Zero    time.Time `json:"zero,omitzero"`
		Large   int64     `json:"large,string"`
		Minus   float64   `json:"minus,string"`
		Text    string    `json:"text,string"`
	}{Base{1, 2}, &hidden{3}, "id", true, 4, []int{}, time.Time{}, math.MaxInt64, negativeZero, "<a>"}},
	{"empty", []any{nil, (*int)(nil), []int(nil), []int{}, map[int]int(nil), map[int]int{}, []byte(nil), []byte{}, set([]int(nil)), set([]int{})}},
	{"sets", []any{
		set([]int{9, 10, 9, -1}), set([]string{"😀", "ｚ", "a", "a b"}),
		set([]Base{{2, 1}, {1, 2}, {2, 1}}), set([]any{true, nil, 1, 1.0, "1"}),
	}},
	{"times", []any{time.Time{}, noon, noon.Add(120 * time.Millisecond), noon.Add(1), Stamp{noon}, Day{noon}, map[time.Time]int{noon: 1}, time.Second}},
	{"marshalers", []any{byPointer{}, &byPointer{}, textByPointer{}, &textByPointer{}, both{}, raw(nil), raw(` {"b": [1.0, "\u00e9"], "a": {}} `)}},
}
