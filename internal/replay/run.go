package replay

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Result is all that one run has produced.
type Result struct {
	run    int
	dir    string  // the start of the names of its files
	status string  // "exit status 1"
	parts  []*part // standard output, then the others by name

	Failed      bool
	TimedOut    bool     // then it has no parts
	FailedTests []string // sorted: "example.com/m.TestA", or a package that failed outside its tests
	RanNoTests  bool     // go test has found none to run, in any package
}

// A part is a standard stream, or one file.
type part struct {
	name   string
	path   string // of a copy
	sum    [sha256.Size]byte
	sketch *sketch
}

const (
	stdoutName = "standard output"
	stderrName = "standard error"
)

// Equal reports whether two runs have produced the same.
func (r *Result) Equal(o *Result) bool {
	return r.status == o.status && slices.EqualFunc(r.parts, o.parts, func(a, b *part) bool { return a.name == b.name && a.sum == b.sum })
}

func (r *Result) part(name string) *part {
	if name == stdoutName {
		return r.parts[0]
	}
	files := r.parts[1:]
	if i, ok := slices.BinarySearchFunc(files, name, func(p *part, name string) int { return strings.Compare(p.name, name) }); ok {
		return files[i]
	}
	return nil
}

// Discard frees the disk space of the copies. What it misses goes with the session's folder.
func (r *Result) Discard() {
	_ = os.Remove(r.dir + ".stderr")
	for _, p := range r.parts {
		_ = os.Remove(p.path)
	}
}

func (r *Result) sketch() (err error) {
	for _, p := range r.parts {
		if p.sketch == nil && err == nil {
			p.sketch, err = sketchFile(p.path)
		}
	}
	return err
}

var errTimeout = errors.New("timeout")

// Run runs the command, with more variables in its environment. Each run needs
// its own number. Its output goes to files, so memory does not grow with it.
func (s *Session) Run(ctx context.Context, number int, variables []string) (*Result, error) {
	r := &Result{run: number, dir: filepath.Join(s.dir, strconv.Itoa(number))}
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.timeout, errTimeout)
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
	cmd.Env = slices.Concat(os.Environ(), s.Env, variables)
	isolate(cmd)
	cmd.Cancel = func() error { return killAll(cmd) }

	stdout, err := os.Create(r.dir + ".stdout")
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	cmd.Stdout = stdout
	stderr, err := os.Create(r.dir + ".stderr")
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	cmd.Stderr = stderr
	if s.Stdin != "" {
		stdin, err := os.Open(s.Stdin)
		if err != nil {
			return nil, err
		}
		defer stdin.Close()
		cmd.Stdin = stdin
	}

	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the command: %w", err)
	}
	err = cmd.Wait()
	_ = killAll(cmd) // what it has left running, if anything
	switch {
	case context.Cause(ctx) == errTimeout:
		r.status, r.Failed, r.TimedOut = fmt.Sprint("timed out after ", s.timeout), true, true
		return r, nil
	case ctx.Err() != nil || cmd.ProcessState == nil:
		return nil, errors.Join(ctx.Err(), err)
	}
	r.status, r.Failed = cmd.ProcessState.String(), !cmd.ProcessState.Success()
	// Windows cannot replace a file that is open.
	if err := errors.Join(stdout.Close(), s.steadyTests(r, stdout.Name()), r.addPart(stdoutName, stdout.Name())); err != nil {
		return nil, err
	}
	if s.stderr {
		if err := r.addPart(stderrName, stderr.Name()); err != nil {
			return nil, err
		}
	}
	return r, s.addFiles(ctx, r)
}

func (r *Result) addPart(name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	h := sha256.New()
	if _, err := io.Copy(h, file); err != nil {
		return err
	}
	r.parts = append(r.parts, &part{name: name, path: path, sum: [sha256.Size]byte(h.Sum(nil))})
	return nil
}
