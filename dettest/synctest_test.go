package dettest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/detvet/detvet/dettest"
)

func TestEveryHelperInABubble(t *testing.T) {
	for name, example := range examples {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { runExample(t, example) })
		})
	}
}

func TestFailuresInABubble(t *testing.T) {
	pid := func() []byte { return fmt.Append(nil, os.Getpid()) }
	synctest.Test(t, func(t *testing.T) {
		expect(t, func(t testing.TB) { dettest.Stable(t, pid) }, "in a fresh process")
		stableFor(t, []int{1}, func(int) []byte { return pid() }, "in a fresh process")
		expect(t, func(tb testing.TB) {
			dettest.Resume(tb, func(string) {}, func(dir string) {
				if _, err := os.Stat(filepath.Join(dir, "key")); err != nil {
					t.Error("not stored")
				}
			})
		}, "not stored")
	})
}

func TestBubblesInALoop(t *testing.T) {
	for _, text := range []string{"a", "b"} {
		synctest.Test(t, func(t *testing.T) {
			dettest.Stable(t, func() []byte { return []byte(text) })
		})
	}
}

func TestFakeTimeDoesNotCutTheTries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		expect(t, func(t testing.TB) {
			dettest.Stable(t, func() []byte {
				time.Sleep(time.Hour)
				calls++
				return fmt.Append(nil, calls == 30)
			})
		}, "call 30")
	})
}

func TestABubbleWhoseClockReachesToday(t *testing.T) {
	today := time.Now()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(today))
		dettest.Stable(t, func() []byte { return nil })
	})
}
