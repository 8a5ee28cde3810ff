package dettest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// What a test tells a fresh process, through its environment.
const (
	envCall    = "DETTEST_CALL"     // the call that it is there for
	envStep    = "DETTEST_STEP"     // which function of Resume to run
	envDir     = "DETTEST_DIR"      // the folder for Resume
	envInputs  = "DETTEST_INPUTS"   // the file with the inputs of StableFor
	envAnySeed = "DETTEST_ANY_SEED" // set if any seed of a fuzz test may make the call
	envResult  = "DETTEST_RESULT"   // the file to write when it has made the call
)

// The process as it started, before any test changed its folder or environment.
var (
	startDir, _  = os.Getwd()
	startEnviron = os.Environ()
	wantedCall   = os.Getenv(envCall)
)

func inFreshProcess() bool { return wantedCall != "" }

// answer hands a result to the process that started this one, and ends the test.
func (c call) answer(result []byte) {
	if err := os.WriteFile(os.Getenv(envResult), result, 0o600); err != nil {
		c.t.Fatal(err)
	}
	if inBubble() {
		c.t.FailNow() // a skip would end only the bubble; the exit code is not read
	}
	c.t.SkipNow()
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

	args, ctx := c.arguments(), context.Background()
	if left, ok := timeLeft(c.t); ok { // leave time to report
		args = append(args, "-test.timeout="+max(left*8/10, time.Millisecond).String())
		if !inBubble() { // the flag does not cover TestMain, but a bubble has no timer on the real clock
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, left*9/10)
			defer cancel()
		}
	}
	// With a pipe, a process that the test leaves running would keep this one waiting.
	log, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	result := filepath.Join(dir, "result")
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = startDir, log, log
	cmd.Env = slices.Concat(startEnviron, env, []string{
		envCall + "=" + c.id,
		envResult + "=" + result,
		"GORACE=" + os.Getenv("GORACE") + " atexit_sleep_ms=0", // or each process lingers for a second
	})
	if c.anySeed {
		cmd.Env = append(cmd.Env, envAnySeed+"=1")
	}
	runErr := cmd.Run()
	if answer, err := os.ReadFile(result); err == nil {
		return answer, nil
	}
	output, err := os.ReadFile(log.Name())
	switch {
	case err != nil:
		return nil, err
	case runErr != nil:
		return nil, fmt.Errorf("a fresh process failed (%w):\n%s", runErr, output)
	case c.anySeed:
		return nil, fmt.Errorf("%w; it runs only the seeds of a fuzz test, so add one that gets here with F.Add:\n%s", errNotReached, output)
	}
	return nil, fmt.Errorf("%w; the test's name and the way to the call must be the same in every run:\n%s", errNotReached, output)
}

var errNotReached = errors.New("a fresh process did not reach this call")

// arguments returns those that make the test binary run just the test of this call, with the user's own flags.
func (c call) arguments() []string {
	args := []string{"-test.run=" + pattern(c.t)}
	if _, isBenchmark := c.t.(*testing.B); isBenchmark {
		args = []string{"-test.run=^$", "-test.bench=" + pattern(c.t), "-test.benchtime=1x"}
	} else if c.anySeed {
		args = []string{"-test.run=" + strings.Replace(pattern(c.t), "/", "//", 1)} // an empty level matches every seed
	}
	flag.Visit(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") || f.Name == "test.short" {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	return args
}
