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

// A result is all that one run has produced.
type result struct {
	run    int
	dir    string // the start of the names of its files
	status string // "exit status 1"
	failed bool
	parts  []*part // standard output, then the files by name
}

// A part is standard output, or one file.
type part struct {
	name   string
	path   string // of a copy
	sum    [sha256.Size]byte
	sketch *sketch
}

const stdoutName = "standard output"

func (r *result) equal(o *result) bool {
	return r.status == o.status && slices.EqualFunc(r.parts, o.parts, func(a, b *part) bool { return a.name == b.name && a.sum == b.sum })
}

func (r *result) part(name string) *part {
	if name == stdoutName {
		return r.parts[0]
	}
	files := r.parts[1:]
	if i, ok := slices.BinarySearchFunc(files, name, func(p *part, name string) int { return strings.Compare(p.name, name) }); ok {
		return files[i]
	}
	return nil
}

// discard frees the disk space of the copies. What it misses goes with the session's folder.
func (r *result) discard() {
	_ = os.Remove(r.dir + ".stderr")
	for _, p := range r.parts {
		_ = os.Remove(p.path)
	}
}

func (r *result) sketch() (err error) {
	for _, p := range r.parts {
		if p.sketch == nil && err == nil {
			p.sketch, err = sketchFile(p.path)
		}
	}
	return err
}

var errTimeout = errors.New("timeout")

// runOnce runs the command. Its output goes to files, so memory does not grow with it.
func (s *session) runOnce(ctx context.Context, number int, set setting) (*result, error) {
	r := &result{run: number, dir: filepath.Join(s.dir, strconv.Itoa(number))}
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.timeout, errTimeout)
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
	cmd.Env = set.environ()
	isolate(cmd)
	cmd.Cancel = func() error { return killAll(cmd) }

	stdout, err := os.Create(r.dir + ".stdout")
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	cmd.Stdout = stdout
	if number == 1 || s.parallel > 1 { // shown only if all runs fail alike
		stderr, err := os.Create(r.dir + ".stderr")
		if err != nil {
			return nil, err
		}
		defer stderr.Close()
		cmd.Stderr = stderr
	}
	if s.stdin != "" {
		stdin, err := os.Open(s.stdin)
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
		return nil, fmt.Errorf("run %d timed out after %v", number, s.timeout)
	case ctx.Err() != nil || cmd.ProcessState == nil:
		return nil, errors.Join(ctx.Err(), err)
	}
	r.status, r.failed = cmd.ProcessState.String(), !cmd.ProcessState.Success()
	if err := r.addPart(stdoutName, stdout.Name()); err != nil {
		return nil, err
	}
	return r, s.addFiles(ctx, r)
}

func (r *result) addPart(name, path string) error {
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
