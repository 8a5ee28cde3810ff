package dettest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// What a test tells a fresh process, through its environment.
const (
	envCall   = "DETTEST_CALL"   // the call that it is there for
	envStep   = "DETTEST_STEP"   // which function of Resume to run
	envDir    = "DETTEST_DIR"    // the folder for Resume
	envResult = "DETTEST_RESULT" // the file to write when it has made the call
)

// The process as it started, before any test changed its folder or environment.
var (
	startDir, _  = os.Getwd()
	startEnviron = os.Environ()
	wantedCall   = os.Getenv(envCall)
)

// A call is one call of Stable or Resume, named so that another process can find it.
type call struct {
	t  testing.TB
	id string
}

var calls = struct {
	sync.Mutex
	count map[string]int
}{count: map[string]int{}}

// newCall names the call that the caller's caller has made.
func newCall(t testing.TB) call {
	_, file, line, _ := runtime.Caller(2)
	site := fmt.Sprintf("%q %s:%d", t.Name(), filepath.Base(file), line)
	if _, isBenchmark := t.(*testing.B); isBenchmark {
		return call{t, site} // a fresh process runs one iteration
	}
	calls.Lock()
	defer calls.Unlock()
	if calls.count[site]++; calls.count[site] == 1 {
		t.Cleanup(func() { // for -count
			calls.Lock()
			defer calls.Unlock()
			delete(calls.count, site)
		})
	}
	return call{t, fmt.Sprintf("%s #%d", site, calls.count[site])}
}

func inFreshProcess() bool { return wantedCall != "" }

// answer hands a result to the process that started this one, and ends the test.
func (c call) answer(result []byte) {
	if err := os.WriteFile(os.Getenv(envResult), result, 0o600); err != nil {
		c.t.Fatal(err)
	}
	c.t.SkipNow()
}

// pattern returns the argument of -run that selects just this test.
func pattern(t testing.TB) string {
	levels := strings.Split(t.Name(), "/")
	for i, name := range levels {
		levels[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	return strings.Join(levels, "/")
}

// rerun returns a shell command that runs just this test.
func rerun(t testing.TB) string {
	return "go test -count=1 -run '" + strings.ReplaceAll(pattern(t), "'", `'\''`) + "'"
}

// fresh makes the call in a new process, and returns what that answers.
func (c call) fresh(env ...string) ([]byte, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "dettest")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	args := []string{"-test.run=" + pattern(c.t)}
	if _, isBenchmark := c.t.(*testing.B); isBenchmark {
		args = []string{"-test.run=^$", "-test.bench=" + pattern(c.t), "-test.benchtime=1x"}
	}
	flag.Visit(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") || f.Name == "test.short" {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	ctx := context.Background()
	if t, ok := c.t.(*testing.T); ok {
		if deadline, ok := t.Deadline(); ok { // leave time to report
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*9/10)
			defer cancel()
		}
	}
	result := filepath.Join(dir, "result")
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.WaitDelay = startDir, time.Second
	cmd.Env = slices.Concat(startEnviron, env, []string{
		envCall + "=" + c.id,
		envResult + "=" + result,
		"GORACE=" + os.Getenv("GORACE") + " atexit_sleep_ms=0", // or each process lingers for a second
	})
	output, runErr := cmd.CombinedOutput()
	answer, err := os.ReadFile(result)
	switch {
	case err == nil:
		return answer, nil
	case runErr == nil:
		return nil, fmt.Errorf("a fresh process did not reach this call; the test's name and the way to the call must be the same in every run:\n%s", output)
	}
	return nil, fmt.Errorf("a fresh process failed (%w):\n%s", runErr, output)
}
