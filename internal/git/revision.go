package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// A Commit is the full hash of one.
type Commit string

// Short returns the start of the hash, for messages.
func (c Commit) Short() string { return string(c[:min(len(c), 10)]) }

const howToDeepen = "get the history with 'git fetch --unshallow', or with 'fetch-depth: 0' for actions/checkout"

// Base returns the newest commit that a revision and the work tree both descend
// from. That is the revision itself if it is an ancestor of HEAD.
func (r *Repository) Base(ctx context.Context, revision string) (Commit, error) {
	switch {
	case revision == "":
		return "", errors.New("the revision is empty")
	case strings.HasPrefix(revision, "-"):
		return "", fmt.Errorf("%q is not a revision: it starts with a dash", revision)
	}
	shallow, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	isShallow := shallow == "true"
	commit, ok := r.resolve(ctx, revision)
	if !ok {
		return "", r.unknown(ctx, revision, isShallow)
	}
	head, ok := r.resolve(ctx, "HEAD")
	if !ok {
		return "", errors.New("the current branch has no commit yet")
	}
	tips := []string{string(commit), string(head)}
	if merged, ok := r.resolve(ctx, "MERGE_HEAD"); ok { // the work tree has its changes already
		tips = append(tips, string(merged))
	}

	base, err := r.output(ctx, append([]string{"merge-base"}, tips...)...)
	var exit *exec.ExitError
	if err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) { // 1 says that there is none
		return "", err
	}
	if isShallow && Commit(base) != commit && (base == "" || r.isCutOff(ctx, tips, base)) {
		return "", fmt.Errorf("this shallow clone does not reach back to where HEAD and %q part; %s", revision, howToDeepen)
	}
	if base == "" {
		return "", fmt.Errorf("HEAD and %q have no commit in common", revision)
	}
	return Commit(base), nil
}

// resolve returns the commit that a revision names, if the repository has it.
func (r *Repository) resolve(ctx context.Context, revision string) (Commit, bool) {
	// In one step, the suffix would become a part of the text in ":/text".
	object, err := r.output(ctx, "rev-parse", "--verify", "--quiet", revision)
	if err != nil || strings.HasPrefix(object, "^") {
		return "", false
	}
	commit, err := r.output(ctx, "rev-parse", "--verify", "--quiet", object+"^{commit}")
	return Commit(commit), err == nil
}

// isCutOff reports whether some history of the tips ends before it has joined that of
// base. A newer common commit may then lie in the part that a shallow clone lacks.
func (r *Repository) isCutOff(ctx context.Context, tips []string, base string) bool {
	args := append([]string{"rev-list", "--max-parents=0", "^" + base}, tips...)
	ends, err := r.output(ctx, append(args, "--")...)
	return err != nil || ends != ""
}

// unknown returns the error for a revision that names no commit.
func (r *Repository) unknown(ctx context.Context, revision string, isShallow bool) error {
	text := fmt.Sprintf("unknown revision %q", revision)
	if _, ok := r.resolve(ctx, "origin/"+revision); ok {
		return fmt.Errorf("%s; there is %q", text, "origin/"+revision)
	}
	switch {
	case strings.Contains(revision, ".."):
		return fmt.Errorf("%s; name one commit, not a range", text)
	case isShallow:
		return fmt.Errorf("%s; this clone is shallow and may lack it: %s\n"+
			"a clone of one branch needs \"git remote set-branches origin '*'\" first, to get the others", text, howToDeepen)
	}
	return fmt.Errorf("%s; name a commit, a tag or a branch that this repository has", text)
}
