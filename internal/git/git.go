// Package git reads the history of a repository through the git command.
// It changes neither the work tree nor the index, and runs no hook or filter.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Repository is a checkout.
type Repository struct {
	Root string // the top of the work tree
}

// Open returns the repository that a folder is in. If a symbolic link leads to
// the repository, Root goes through it too, as the paths of the go command do.
func Open(ctx context.Context, dir string) (*Repository, error) {
	top, err := (&Repository{dir}).output(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("cannot find the git repository of %s: %w", dir, err)
	}
	want, err := os.Stat(top)
	if err != nil {
		return nil, err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, want) {
			return &Repository{dir}, nil
		}
	}
	return &Repository{filepath.Clean(top)}, nil
}

// Tracks reports whether the index has a file, which is named from Root.
func (r *Repository) Tracks(ctx context.Context, file string) (bool, error) {
	out, err := r.output(ctx, "ls-files", "--", ":(literal)"+filepath.ToSlash(file))
	return out != "", err
}

// hookVariables are set by git for a hook, and hold only for the folder that the hook starts in.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}

// command returns "git args", and the buffer that takes its messages.
func (r *Repository) command(ctx context.Context, args ...string) (*exec.Cmd, *bytes.Buffer) {
	// To read the index, git would start a file system monitor.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor="}, args...)...)
	stderr := new(bytes.Buffer)
	cmd.Dir, cmd.Stderr = r.Root, stderr
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hookVariables, name)
	})
	return cmd, stderr
}

// output returns what a command prints, without the last line break.
func (r *Repository) output(ctx context.Context, args ...string) (string, error) {
	cmd, stderr := r.command(ctx, args...)
	out, err := cmd.Output()
	if err != nil {
		return "", failure(args[0], err, stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

func failure(verb string, err error, stderr *bytes.Buffer) error {
	if message := strings.TrimSpace(stderr.String()); message != "" {
		return fmt.Errorf("git %s: %w\n%s", verb, err, message)
	}
	return fmt.Errorf("git %s: %w", verb, err)
}
