package dettest

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// With two entries, a map gives its usual order 7 times in 8, so it takes 35
// tries to see the other with 99% certainty. A slow function gets fewer tries.
const (
	minCalls, maxCalls         = 40, 200
	minProcesses, maxProcesses = 2, 36
	callBudget                 = 250 * time.Millisecond
	slowCallBudget             = 5 * time.Second
	processBudget              = 750 * time.Millisecond
)

// At any time of day, one of these zones has another date than UTC.
var zoneOffsets = map[string]int{"Pacific/Kiritimati": 14 * 3600, "Pacific/Pago_Pago": -11 * 3600}

var environments = [][]string{
	{"TZ=Pacific/Kiritimati"},
	{"TZ=Pacific/Pago_Pago"},
	{"LC_ALL=tr_TR.UTF-8", "LANG=tr_TR.UTF-8"},
	{"LC_ALL=C", "LANG=C"},
}

func init() {
	// TZ has no effect on Windows, or without a zone database.
	if offset, ok := zoneOffsets[os.Getenv("TZ")]; ok && inFreshProcess() {
		if _, actual := time.Now().Zone(); actual != offset {
			time.Local = time.FixedZone(os.Getenv("TZ"), offset)
		}
	}
}

// Stable checks that f returns the same bytes on many calls, in fresh
// processes, and under other time zones and locales.
func Stable(t testing.TB, f func() []byte) {
	t.Helper()
	c := newCall(t)
	want := bytes.Clone(f())
	if inFreshProcess() {
		if c.id == wantedCall {
			c.answer(want)
		}
		return
	}
	fail := func(when, prefix string, got []byte) {
		t.Helper()
		t.Errorf("dettest.Stable: the result differs %s\n%s\nreproduce with: %s%s", when, contrast(want, got), prefix, rerun(t))
	}

	start := time.Now()
	for i := 1; i < maxCalls && (time.Since(start) < callBudget || i < minCalls && time.Since(start) < slowCallBudget || i < 2); i++ {
		if got := f(); !bytes.Equal(got, want) {
			fail(fmt.Sprintf("between call 1 and call %d in one process", i+1), "", got)
			return
		}
	}

	differs := func(when, prefix string, env ...string) bool {
		t.Helper()
		got, err := c.fresh(env...)
		if err != nil {
			t.Errorf("dettest.Stable: %v", err)
		} else if !bytes.Equal(got, want) {
			fail(when, prefix, got)
		}
		return err != nil || !bytes.Equal(got, want)
	}
	start = time.Now()
	for i := 0; i < minProcesses || i < maxProcesses && time.Since(start) < processBudget; i++ {
		if differs("in a fresh process", "") {
			return
		}
	}
	for _, env := range environments {
		if differs("in a fresh process with "+env[0], strings.Join(env, " ")+" ", env...) {
			return
		}
	}
}
