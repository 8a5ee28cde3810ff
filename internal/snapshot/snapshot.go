// Package snapshot makes a copy of an earlier commit, in which the go command
// works as it would in a checkout of that commit.
//
// What the repository takes from outside, through a replace directive, a go.work
// or a symbolic link, has no history. The copy uses it as it is now.
package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/detvet/detvet/internal/git"
)

// A Snapshot is the files of a commit in a temporary folder.
type Snapshot struct {
	// Missing has the folders of the submodules that could not be copied, as paths in the work tree.
	Missing []string

	repository *git.Repository
	temp       string   // holds root, and a go.work if the commit has none
	root       string   // stands for repository.Root
	files      *os.Root // of root, so that nothing is written through a link that leads out of it
}

// Take copies a commit. Call Remove when done.
func Take(ctx context.Context, repository *git.Repository, commit git.Commit) (*Snapshot, error) {
	temp, err := makeTemp(repository.Root)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{repository: repository, temp: temp, root: filepath.Join(temp, "tree")}
	if err := s.fill(ctx, commit); err != nil {
		s.Remove()
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) fill(ctx context.Context, commit git.Commit) (err error) {
	if err := os.Mkdir(s.root, 0o700); err != nil {
		return err
	}
	if s.files, err = os.OpenRoot(s.root); err != nil {
		return err
	}
	missing, err := s.repository.Export(ctx, commit, s.files)
	for _, path := range missing {
		s.Missing = append(s.Missing, filepath.Join(s.repository.Root, path))
	}
	return err
}

// makeTemp makes a folder that has the same name on each run for a checkout, if that name
// is free. The go command keys its cache on the path, so a random one would never find anything.
func makeTemp(checkout string) (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if parent, err = filepath.EvalSymlinks(parent); err != nil {
		return "", err
	}
	for n := 0; ; n++ {
		dir := filepath.Join(parent, fmt.Sprintf("detvet-since-%.6x-%d", sha256.Sum256([]byte(checkout)), n))
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// Remove deletes the copy.
func (s *Snapshot) Remove() {
	if s.files != nil {
		_ = s.files.Close()
	}
	_ = os.RemoveAll(s.temp)
}

// Path returns what stands for an absolute path: the one in the copy, or the same if it is outside the repository.
func (s *Snapshot) Path(path string) string {
	if rel, ok := below(s.repository.Root, path); ok {
		return filepath.Join(s.root, rel)
	}
	if rel, ok := below(resolve(s.repository.Root), resolve(path)); ok {
		return filepath.Join(s.root, rel)
	}
	return path
}

// Original is the reverse of Path.
func (s *Snapshot) Original(path string) string {
	if rel, ok := below(s.root, path); ok {
		return filepath.Join(s.repository.Root, rel)
	}
	return path
}

// Lacks reports whether a path in the work tree is in one of the Missing submodules.
func (s *Snapshot) Lacks(path string) bool {
	return slices.ContainsFunc(s.Missing, func(dir string) bool { return contains(dir, path) })
}

// retarget returns the path by which a file in the copy reaches what target has
// named from dir in the work tree. It is target itself if that still holds.
func (s *Snapshot) retarget(dir, target string) string {
	if filepath.IsAbs(target) {
		return s.Path(target)
	}
	want := s.Path(filepath.Join(dir, target))
	if filepath.Join(s.Path(dir), target) == want {
		return target
	}
	return want
}

// below returns the way from dir to a path, if that is dir or in it.
func below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

func contains(dir, path string) bool {
	_, ok := below(dir, path)
	return ok
}

// resolve follows the symbolic links in a path, as far as it exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
