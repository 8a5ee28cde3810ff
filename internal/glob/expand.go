package glob

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A File is anything but a folder.
type File struct {
	Path string
	// Info is about what a link points to. It is about the link itself only if that leads nowhere.
	Info fs.FileInfo
}

// Expand returns the files that the pattern matches, sorted by path. It follows
// symbolic links, and stays out of the folders in skip. A folder that it cannot
// read is an error, since a match may be in it.
func (p Pattern) Expand(ctx context.Context, skip ...fs.FileInfo) ([]File, error) {
	s := &search{ctx: ctx, elements: p.elements, skip: skip, visited: map[step]bool{}, followed: map[step]bool{}, found: map[string]File{}}
	if err := s.visit(step{filepath.FromSlash(p.root), 0}, nil); err != nil {
		return nil, err
	}
	return slices.SortedFunc(maps.Values(s.found), func(a, b File) int { return strings.Compare(a.Path, b.Path) }), nil
}

// A search is one expansion of a pattern.
type search struct {
	ctx      context.Context
	elements []string
	skip     []fs.FileInfo
	visited  map[step]bool
	followed map[step]bool // the links to folders, by where they really are
	found    map[string]File
}

// A step is a path that has matched the elements before next.
type step struct {
	path string // empty for the working directory
	next int
}

// visit goes on from a step. The folders that the current ** has gone through are in above.
func (s *search) visit(at step, above []fs.FileInfo) error {
	if err := s.ctx.Err(); err != nil || s.visited[at] {
		return err
	}
	s.visited[at] = true
	info, isLink, err := stat(cmp.Or(at.path, "."))
	if info == nil {
		return err
	}
	isLast := at.next == len(s.elements)-1
	if !info.IsDir() {
		if isLast {
			s.found[at.path] = File{at.path, info}
		}
		return nil
	}
	isSame := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
	if slices.ContainsFunc(s.skip, isSame) || slices.ContainsFunc(above, isSame) {
		return nil
	}
	if isLink && len(above) > 0 {
		if first, err := s.follow(at); !first {
			return err
		}
	}

	element := s.elements[at.next]
	if !strings.ContainsAny(element, `*?[\`) {
		return s.visit(step{child(at.path, element), at.next + 1}, nil)
	}
	if element == anyDepth && !isLast {
		if err := s.visit(step{at.path, at.next + 1}, nil); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(cmp.Or(at.path, "."))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if path := child(at.path, entry.Name()); element == anyDepth {
			err = s.visit(step{path, at.next}, append(above, info))
		} else if matchName(element, entry.Name()) {
			err = s.visit(step{path, at.next + 1}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// follow reports whether a ** meets this link for the first time. Among folders
// that link to each other, there are too many paths to take them all.
func (s *search) follow(link step) (first bool, err error) {
	dir, name := filepath.Split(link.path)
	if dir, err = filepath.EvalSymlinks(cmp.Or(dir, ".")); err != nil {
		return false, err
	}
	link.path = filepath.Join(dir, name)
	first = !s.followed[link]
	s.followed[link] = true
	return first, nil
}

// stat describes what is at path, as File.Info does. It returns nil if nothing is.
func stat(path string) (info fs.FileInfo, isLink bool, err error) {
	info, err = os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 { // a junction on Windows is irregular
		return info, false, err
	}
	target, err := os.Stat(path)
	switch {
	case err == nil:
		return target, true, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, true, err
	}
	return info, true, nil
}

// child is filepath.Join without the cleaning, which would take link/.. for the folder that the link is in.
func child(dir, name string) string {
	if dir == filepath.VolumeName(dir) || os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}
