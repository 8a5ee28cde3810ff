// Package exclude is the flag -exclude, which leaves paths out of a report or a repair.
package exclude

import (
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
	patterns []glob.Pattern
	dir      string // where relative patterns start
	original func(path string) string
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
	pattern, err := glob.Parse(text)
	if err != nil {
		return err
	}
	s.patterns = append(s.patterns, pattern)
	s.dir, err = os.Getwd()
	return err
}

// ForCopy returns the same set for a copy of the files. Original maps a path in the copy back.
func (s Set) ForCopy(original func(path string) string) Set {
	s.original = original
	return s
}

// Has reports whether an absolute path is excluded.
func (s Set) Has(path string) bool {
	return slices.ContainsFunc(s.patterns, func(p glob.Pattern) bool { return s.matches(p, path) })
}

func (s Set) matches(pattern glob.Pattern, path string) bool {
	if s.original != nil {
		path = s.original(path)
	}
	relative, err := filepath.Rel(s.dir, path)
	if err != nil {
		return pattern.Match(path)
	}
	// A path that leaves the working directory is for the patterns that say so, or * would match its "..".
	leaves := !filepath.IsLocal(relative)
	if text := filepath.Clean(pattern.String()); leaves && !strings.HasPrefix(text, "..") && !strings.HasPrefix(text, "**") {
		return pattern.Match(path)
	}
	return pattern.Match(path) || pattern.Match(relative)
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
	for _, pattern := range s.patterns {
		isUsed := slices.ContainsFunc(packages, func(p *gocmd.Package) bool {
			return slices.ContainsFunc(p.Files(), func(file string) bool { return s.matches(pattern, file) })
		})
		if isUsed {
			continue
		}
		if files, err := pattern.Expand(ctx); err == nil && len(files) == 0 {
			warnings = append(warnings, fmt.Sprintf("-exclude %q matches no file; a glob starts at the working directory, and **/ stands for any folders", pattern))
		}
	}
	return warnings
}
