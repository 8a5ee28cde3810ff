package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// The modes of the entries of a tree that are not plain files.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// An entry is a file, a symbolic link or a submodule in a commit.
type entry struct{ mode, object, path string }

// Export writes the files of a commit to an empty folder, with those of its submodules.
// It returns the paths of the submodules whose commit is not at hand, and which it has left out.
//
// Each file is as it was committed. git archive would obey export-ignore and
// export-subst, and git checkout would need an index and run filters.
func (r *Repository) Export(ctx context.Context, commit Commit, root *os.Root) (missing []string, err error) {
	return r.export(ctx, commit, root, "")
}

func (r *Repository) export(ctx context.Context, commit Commit, root *os.Root, prefix string) (missing []string, err error) {
	listing, err := r.output(ctx, "ls-tree", "-r", "-z", "--full-tree", string(commit))
	if err != nil {
		return nil, err
	}
	var blobs []entry
	for line := range strings.FieldsFuncSeq(listing, func(c rune) bool { return c == 0 }) {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		if len(fields) != 3 {
			return nil, fmt.Errorf("cannot read the output of git ls-tree: %q", line)
		}
		e := entry{mode: fields[0], object: fields[2], path: filepath.Join(prefix, name)}
		if e.mode != submoduleMode {
			blobs = append(blobs, e)
			continue
		}
		submodule := &Repository{filepath.Join(r.Root, name)}
		if !submodule.has(ctx, e.object) {
			missing = append(missing, e.path)
			continue
		}
		more, err := submodule.export(ctx, Commit(e.object), root, e.path)
		if err != nil {
			return nil, err
		}
		missing = append(missing, more...)
	}
	return missing, r.writeBlobs(ctx, blobs, root)
}

// has reports whether a submodule is checked out, and has a commit.
func (r *Repository) has(ctx context.Context, commit string) bool {
	if _, err := os.Stat(filepath.Join(r.Root, ".git")); err != nil {
		return false // git would answer for the repository above
	}
	_, ok := r.resolve(ctx, commit)
	return ok
}

func (r *Repository) writeBlobs(ctx context.Context, blobs []entry, root *os.Root) error {
	var names strings.Builder
	for _, e := range blobs {
		fmt.Fprintln(&names, e.object)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd, stderr := r.command(ctx, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(names.String())
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	batch := bufio.NewReader(stdout)
	for _, e := range blobs {
		if err := e.write(batch, root); err != nil {
			cancel()
			_ = cmd.Wait() // for the rest of its messages
			return failure("cat-file", fmt.Errorf("%s: %w", e.path, err), stderr)
		}
	}
	if err := cmd.Wait(); err != nil {
		return failure("cat-file", err, stderr)
	}
	return nil
}

// write makes the entry from the next object in the output of git cat-file --batch.
func (e entry) write(batch *bufio.Reader, root *os.Root) error {
	header, err := batch.ReadString('\n')
	if err != nil {
		return err
	}
	var size int64
	if _, err := fmt.Sscanf(header, e.object+" blob %d", &size); err != nil {
		return errors.New("the repository lacks its content")
	}
	if err := root.MkdirAll(filepath.Dir(e.path), 0o777); err != nil {
		return err
	}
	if e.mode == linkMode {
		err = writeLink(root, e.path, batch, size)
	} else {
		err = writeFile(root, e.path, batch, size)
	}
	if err != nil {
		return err
	}
	_, err = batch.Discard(len("\n"))
	return err
}

func writeFile(root *os.Root, path string, content io.Reader, size int64) error {
	file, err := root.Create(path)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, content, size)
	return errors.Join(err, file.Close())
}

func writeLink(root *os.Root, path string, content io.Reader, size int64) error {
	var target strings.Builder
	if _, err := io.CopyN(&target, content, size); err != nil {
		return err
	}
	if root.Symlink(filepath.FromSlash(target.String()), path) == nil {
		return nil
	}
	return root.WriteFile(path, []byte(target.String()), 0o666) // as git does where links cannot be made
}
