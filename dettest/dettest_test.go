package dettest_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/detvet/detvet/dettest"
)

// A recorder keeps the failures of a helper from failing the test.
type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }

// expect checks that a helper fails and says each of the texts or, given none, that it passes.
func expect(t *testing.T, helper func(testing.TB), texts ...string) {
	t.Helper()
	r := &recorder{TB: t}
	helper(r)
	if os.Getenv("DETTEST_CALL") != "" {
		return // a fresh process, on its way to a later call
	}
	if (r.failures == "") != (len(texts) == 0) || slices.ContainsFunc(texts, func(s string) bool { return !strings.Contains(r.failures, s) }) {
		t.Errorf("got failures %q, want %q", r.failures, texts)
	}
}

var two = map[string]int{"a": 1, "b": 2}

func TestStable(t *testing.T) {
	var reused []byte
	for name, c := range map[string]struct {
		f    func() []byte
		want []string
	}{
		"sorted (a+b)": {func() []byte { return fmt.Append(nil, slices.Sorted(maps.Keys(two)), time.Unix(0, 0).UTC()) }, nil},
		//detvet:ignore the leak that Stable must find
		"map order": {func() []byte { reused = fmt.Append(reused[:0], slices.Collect(maps.Keys(two))); return reused }, []string{"in one process", "[b a]", "-run '^TestStable$/^map_order$'"}},
		"process":   {func() []byte { return fmt.Append(nil, os.Getpid()) }, []string{"in a fresh process\n"}},
		"zone":      {func() []byte { return fmt.Append(nil, time.Unix(0, 0)) }, []string{"with TZ=Pacific/"}},
		"locale":    {func() []byte { return []byte(os.Getenv("LANG")) }, []string{"with LC_ALL="}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, func(t testing.TB) { dettest.Stable(t, c.f) }, c.want...)
		})
	}
}

func TestStableInALoopAfterChdir(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, text := range []string{"a", "b"} {
		dettest.Stable(t, func() []byte { return []byte(text) })
	}
}

func TestStableNamesAnUnreachableCall(t *testing.T) {
	t.Run(fmt.Sprint(os.Getpid()), func(t *testing.T) {
		expect(t, func(t testing.TB) { dettest.Stable(t, func() []byte { return nil }) }, "did not reach this call")
	})
}

func BenchmarkStable(b *testing.B) {
	for b.Loop() {
		dettest.Stable(b, func() []byte { return []byte("x") })
	}
}

func TestOrderInvariant(t *testing.T) {
	check := func(items []string, key func([]string) []byte, want ...string) {
		t.Helper()
		expect(t, func(t testing.TB) { dettest.OrderInvariant(t, items, key) }, want...)
	}
	byLength := func(list []string) []byte {
		slices.SortStableFunc(list, func(a, b string) int { return len(a) - len(b) })
		return fmt.Append(nil, list)
	}
	var many []string
	for i := range 50 {
		many = append(many, strings.Repeat("x", i+2))
	}
	check(many, byLength)
	check(append(many, "a", "b"), byLength, `[]string{"a", "b"}`, `[]string{"b", "a"}`)
	check(strings.Split("abcde", ""), func(list []string) []byte { return fmt.Append(nil, strings.Join(list, "") == "dbeac") }, `"d", "b", "e", "a", "c"`)
	check([]string{"a", "b"}, func([]string) []byte { return fmt.Append(nil, slices.Collect(maps.Keys(two)), time.Now()) }, "with the same order")
	check(nil, byLength, "at least 2")
}

type request struct {
	Method, Path string
	Labels       map[string][]int
	Limits       *struct{ CPU, Memory float64 }
	Extra        any
	At           time.Time
	Next         *request
	TraceID      string `json:"-"`
	secret       bool
}

func TestSensitive(t *testing.T) {
	value := request{Method: "ab", Path: "c", Labels: map[string][]int{"a": {1}, "ax": nil}, Extra: struct{ N int }{1}}
	complete := func(r request) []byte {
		data, _ := json.Marshal(r)
		return fmt.Append(data, r.secret)
	}
	usual := []dettest.Option{dettest.Ignore("TraceID", "Next.TraceID", "Next.secret")}
	check := func(change func(*request), opts []dettest.Option, want ...string) {
		t.Helper()
		expect(t, func(t testing.TB) {
			dettest.Sensitive(t, value, func(r request) []byte { change(&r); return complete(r) }, opts...)
		}, want...)
	}
	check(func(*request) {}, usual)
	check(func(*request) {}, nil, "changing TraceID")
	check(func(r *request) { r.secret = false }, usual, "changing secret from false to true does not")
	check(func(r *request) { r.Extra = nil }, usual, "changing Extra.N")
	check(func(r *request) { clear(r.Labels["a"]) }, usual, `changing Labels["a"][0]`)
	check(func(r *request) {
		if r.Limits != nil {
			r.Limits.Memory = 0
		}
	}, usual, "changing Limits.Memory")
	check(func(r *request) { r.Method, r.Path = r.Method+r.Path, "" }, usual, `between Method and Path`, `"abx","c" against "ab","xc"`)
	check(func(r *request) { r.Path += r.TraceID }, usual, "must not matter")
	check(func(*request) {}, append(usual, dettest.Ignore("Typo")), `"Typo" names no field`)
	if value.Labels["a"][0] != 1 || len(value.Labels) != 2 {
		t.Errorf("the caller's value has changed: %+v", value)
	}
}

func TestSensitiveNamesWhatItCannotChange(t *testing.T) {
	type job struct {
		In, Out []string
		Run     func()
	}
	apart := func(j job) []byte { return fmt.Appendf(nil, "%q%q", j.In, j.Out) }
	together := func(j job) []byte { return fmt.Appendf(nil, "%q", append(j.In, j.Out...)) }
	expect(t, func(t testing.TB) { dettest.Sensitive(t, job{}, apart) }, "Run, a func(), cannot be changed")
	expect(t, func(t testing.TB) { dettest.Sensitive(t, job{}, apart, dettest.Skip("Run")) })
	expect(t, func(t testing.TB) { dettest.Sensitive(t, job{}, together, dettest.Skip("Run")) }, "between In and Out")
}

func TestGolden(t *testing.T) {
	check := func(name, got string, want ...string) {
		t.Helper()
		expect(t, func(t testing.TB) { dettest.Golden(t, name, []byte(got)) }, want...)
	}
	t.Chdir(t.TempDir())
	t.Setenv("DETTEST_UPDATE", "")
	check("keys/a", "1\r\n", "is missing", "DETTEST_UPDATE=1 go test")
	t.Setenv("DETTEST_UPDATE", "1")
	check("keys/a", "1\r\n")
	check("../a", "1", "not a path inside")
	t.Setenv("DETTEST_UPDATE", "0")
	check("keys/a", "1\r\n")
	check("keys/a", "2\r\n", `- "1\r\n"`, `+ "2\r\n"`)
	check("keys/a", "1\n", "CRLF")
	if data, _ := os.ReadFile("testdata/keys/a.golden"); string(data) != "1\r\n" {
		t.Errorf("the file holds %q, and not just the bytes", data)
	}
}

func TestResume(t *testing.T) {
	for name, c := range map[string]struct {
		key  string
		want []string
	}{
		"found again": {"key", nil},
		"lost":        {fmt.Sprint(os.Getpid()), []string{"in the second function", "not stored"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, func(tb testing.TB) {
				dettest.Resume(tb, func(dir string) {
					if err := os.WriteFile(filepath.Join(dir, c.key), nil, 0o666); err != nil {
						t.Fatal(err)
					}
				}, func(dir string) {
					if _, err := os.Stat(filepath.Join(dir, c.key)); err != nil {
						t.Error("not stored")
					}
				})
			}, c.want...)
		})
	}
}
