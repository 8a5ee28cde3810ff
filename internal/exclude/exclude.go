// Package exclude is the flag -exclude, which leaves paths out of a report or a repair.
package exclude

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/glob"
	"github.com/detvet/detvet/internal/gocmd"
)

// A Set holds the paths that some globs match. The zero Set is empty.
type Set struct {
	rules    []rule
	original func(path string) string
}

// A rule is one glob.
type rule struct {
	whole glob.Pattern
	dir   string       // the working directory, or the folder that a leading ".." leads to
	rest  glob.Pattern // what follows the ".."
}

// Flag adds -exclude to a subcommand's flags. Its globs start at the working directory.
func Flag(flags *flag.FlagSet) *Set {
	s := new(Set)
	flags.Func("exclude", "leave out the files and folders that `glob` matches, with ** for any folders; may be repeated", s.add)
	return s
}

func (s *Set) add(text string) error {
	if folder, ok := strings.CutSuffix(filepath.ToSlash(text), "/..."); ok {
		return fmt.Errorf("this is a package pattern, not a glob; %q excludes the folder and all below it", folder)
	}
	var r rule
	var err error
	if r.whole, err = glob.Parse(text); err != nil {
		return err
	}
	if r.dir, err = os.Getwd(); err != nil {
		return err
	}
	rest := filepath.ToSlash(filepath.Clean(text)) + "/"
	for strings.HasPrefix(rest, "../") {
		r.dir, rest = filepath.Dir(r.dir), rest[len("../"):]
	}
	if r.rest, err = glob.Parse(cmp.Or(rest, ".")); err != nil {
		return err
	}
	s.rules = append(s.rules, r)
	return nil
}

func (r rule) matches(path string) bool {
	if r.rest.Match(path) { // both are absolute
		return true
	}
	// Only ** reaches out of the folder. A * must not take ".." for a name.
	relative, err := filepath.Rel(r.dir, path)
	return err == nil && (filepath.IsLocal(relative) || strings.HasPrefix(r.whole.String(), "**")) && r.rest.Match(relative)
}

// ForCopy returns the same set for a copy of the files. Original maps a path in the copy back.
func (s Set) ForCopy(original func(path string) string) Set {
	s.original = original
	return s
}

// Has reports whether an absolute path is excluded.
func (s Set) Has(path string) bool {
	if s.original != nil {
		path = s.original(path)
	}
	return slices.ContainsFunc(s.rules, func(r rule) bool { return r.matches(path) })
}

// HasPackage reports whether all the Go files of a package are excluded.
func (s Set) HasPackage(p *gocmd.Package) bool {
	files := p.Files()
	if len(files) == 0 { // it is too broken to list them
		return p.Dir != "" && s.Has(p.Dir)
	}
	return !slices.ContainsFunc(files, func(file string) bool { return !s.Has(file) })
}

// Warnings returns a message for each glob that matches no file at all, and so may be mistyped.
// It searches the disk only for those that match nothing in these packages.
func (s Set) Warnings(ctx context.Context, packages []*gocmd.Package) (warnings []string) {
	for _, r := range s.rules {
		if slices.ContainsFunc(packages, func(p *gocmd.Package) bool { return slices.ContainsFunc(p.Files(), r.matches) }) {
			continue
		}
		if files, err := r.whole.Expand(ctx); err == nil && len(files) == 0 {
			warnings = append(warnings, fmt.Sprintf("-exclude %q matches no file; a glob starts at the working directory, and **/ stands for any folders", r.whole))
		}
	}
	return warnings
}
