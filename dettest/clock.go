package dettest

import (
	"flag"
	"syscall"
	"testing"
	"time"
)

var startTime = realTime()

// realTime reads the system's clock. In a bubble of testing/synctest, time.Now
// starts in the year 2000 and moves only when every goroutine waits.
func realTime() time.Time {
	var now syscall.Timeval
	if err := syscall.Gettimeofday(&now); err != nil {
		return time.Now()
	}
	return time.Unix(0, now.Nano())
}

// inBubble reports whether this goroutine is in a bubble of testing/synctest.
// Only there does time.Now lack a monotonic reading, which Round(0) strips.
func inBubble() bool {
	now := time.Now()
	return now == now.Round(0)
}

// stopwatch returns a function that tells how much real time has passed.
func stopwatch() func() time.Duration {
	start := realTime()
	return func() time.Duration { return realTime().Sub(start) }
}

// timeLeft returns the real time until go test gives up, if it ever does.
func timeLeft(tb testing.TB) (time.Duration, bool) {
	t, ok := tb.(*testing.T)
	if !ok {
		return 0, false
	}
	if inBubble() { // where Deadline panics
		timeout := flag.Lookup("test.timeout").Value.(flag.Getter).Get().(time.Duration)
		return timeout - realTime().Sub(startTime), timeout > 0
	}
	deadline, ok := t.Deadline()
	return time.Until(deadline), ok
}
