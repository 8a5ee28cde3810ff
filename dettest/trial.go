package dettest

import (
	"bytes"
	"fmt"
	"os"
	"strings"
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

// A trial compares the results for some inputs, smallest first, with those of further calls.
type trial struct {
	want  [][]byte
	again func(input int) []byte                // the result in this process
	fresh func(env ...string) ([][]byte, error) // all results in another
	found *difference                           // that of the smallest input so far
}

// A difference is a result that is not the first one for its input.
type difference struct {
	input     int
	want, got []byte
	call      int      // which call in this process gave it, or 0 for a fresh process
	env       []string // of the fresh process
}

// run returns the difference of the smallest input that has one, or nil.
func (t *trial) run() (*difference, error) {
	elapsed := stopwatch()
	for call := 2; t.suspects() > 0 && call <= maxCalls; call++ {
		for i := 0; i < t.suspects(); i++ {
			t.compare(difference{input: i, got: t.again(i), call: call})
		}
		if elapsed() > slowCallBudget || call >= minCalls && elapsed() > callBudget {
			break
		}
	}
	var err error
	elapsed = stopwatch()
	for i := 0; err == nil && (i < minProcesses || i < maxProcesses && elapsed() < processBudget); i++ {
		err = t.compareFresh(nil)
	}
	for i := 0; err == nil && i < len(environments); i++ {
		err = t.compareFresh(environments[i])
	}
	if t.found != nil {
		return t.found, nil
	}
	return nil, err
}

// suspects returns the number of inputs that are smaller than any that has failed.
func (t *trial) suspects() int {
	if t.found != nil {
		return t.found.input
	}
	return len(t.want)
}

func (t *trial) compare(d difference) {
	if d.want = t.want[d.input]; !bytes.Equal(d.got, d.want) {
		t.found = &d
	}
}

func (t *trial) compareFresh(env []string) error {
	if t.suspects() == 0 {
		return nil
	}
	results, err := t.fresh(env...)
	for i := 0; err == nil && i < t.suspects(); i++ {
		t.compare(difference{input: i, got: results[i], env: env})
	}
	return err
}

// when says where the other result came from.
func (d *difference) when() string {
	switch {
	case d.call > 0:
		return fmt.Sprintf("between call 1 and call %d in one process", d.call)
	case d.env != nil:
		return "in a fresh process with " + d.env[0]
	}
	return "in a fresh process"
}

// inEnvironment returns a shell command that runs another as the fresh process was run.
func (d *difference) inEnvironment(command string) string {
	return strings.TrimSpace(strings.Join(d.env, " ") + " " + command)
}
