package dettest

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A call is one call of Stable, StableFor or Resume, named so that another process can find it.
type call struct {
	t       testing.TB
	id      string
	place   string // the id without the name of the test
	anySeed bool   // see onAnySeed
}

// A site is a line from which one test makes calls.
type site struct {
	test, line string
	bubble     bool
}

// A tally counts the calls from a site in one run of its test. With -count there are several runs.
type tally struct {
	calls int
	run   io.Writer
}

var tallies = struct {
	sync.Mutex
	of map[site]tally
}{of: map[site]tally{}}

// newCall names the call that the caller's caller has made.
func newCall(t testing.TB) call {
	_, file, line, _ := runtime.Caller(2)
	at := site{t.Name(), fmt.Sprintf("%s:%d", filepath.Base(file), line), inBubble()}
	place := at.line
	if at.bubble {
		place += " in a bubble"
	}
	if _, isBenchmark := t.(*testing.B); !isBenchmark { // a fresh process runs one iteration
		place += fmt.Sprintf(" #%d", count(t, at))
	}
	return call{t: t, id: callID(at.test, place), place: place}
}

func callID(test, place string) string { return fmt.Sprintf("%q %s", test, place) }

// count returns the number of calls from a site, with this one.
func count(t testing.TB, at site) int {
	tallies.Lock()
	defer tallies.Unlock()
	now := tallies.of[at]
	if at.bubble {
		// A test may start many bubbles. Each has its own t, whose cleanups run when
		// the bubble ends. What they have in common is the test's output.
		if run := t.Output(); run != now.run {
			now = tally{run: run}
		}
	} else if now.calls == 0 {
		t.Cleanup(func() {
			tallies.Lock()
			defer tallies.Unlock()
			delete(tallies.of, at)
		})
	}
	now.calls++
	tallies.of[at] = now
	return now.calls
}

// onAnySeed lets any seed of a fuzz test stand in for an input that the fuzzer
// has made up, which no fresh process can run. That is sound only for a call that
// hands over its inputs. The fuzzer's test is FuzzKey, and a seed's is FuzzKey/seed#0.
func (c call) onAnySeed() call {
	if worker := flag.Lookup("test.fuzzworker"); worker != nil && worker.Value.String() == "true" {
		c.anySeed = true
	} else if levels := strings.Split(c.t.Name(), "/"); inFreshProcess() && os.Getenv(envAnySeed) != "" && len(levels) > 1 {
		c.id = callID(strings.Join(slices.Delete(levels, 1, 2), "/"), c.place)
	}
	return c
}

// pattern returns the argument of -run that selects just this test.
func pattern(t testing.TB) string {
	levels := strings.Split(t.Name(), "/")
	for i, name := range levels {
		levels[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	return strings.Join(levels, "/")
}

// rerun returns a shell command that runs just this test, from any folder of the module.
func rerun(t testing.TB) string {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	return "go test -count=1 -run " + quote(pattern(t)) + " " + quote(startDir)
}
