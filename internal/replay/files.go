package replay

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/detvet/detvet/internal/glob"
)

// A watch is one -file flag, and what the runs have done to its files. With
// -file, runs do not overlap, so it needs no lock.
type watch struct {
	pattern glob.Pattern
	files   map[string]sighting // the regular files that it has matched, by path
}

// A sighting is a file as a run has left it.
type sighting struct {
	info      fs.FileInfo
	rewritten bool // since the run after which it was first seen
}

func (w *watch) see(file glob.File) {
	last, ok := w.files[file.Path]
	changed := ok && (!os.SameFile(last.info, file.Info) || !last.info.ModTime().Equal(file.Info.ModTime()))
	w.files[file.Path] = sighting{file.Info, last.rewritten || changed}
}

// addFiles copies the files that the patterns match, before the next run changes them.
func (s *Session) addFiles(ctx context.Context, r *Result) error {
	copies, err := os.Stat(s.dir)
	if err != nil {
		return err
	}
	added := map[string]bool{}
	for _, w := range s.watches {
		files, err := w.pattern.Expand(ctx, copies)
		if err != nil {
			return fmt.Errorf("-file %s: %w", w.pattern, err)
		}
		for _, file := range files {
			if file.Info.Mode().IsRegular() {
				w.see(file)
			}
			if added[file.Path] {
				continue
			}
			added[file.Path] = true
			if err := r.addFile(file); err != nil {
				return fmt.Errorf("-file %s: %w", w.pattern, err)
			}
		}
	}
	slices.SortFunc(r.parts[1:], func(a, b *part) int { return strings.Compare(a.name, b.name) })
	return nil
}

// addFile copies one file. What is not a regular file is described in a line of text.
func (r *Result) addFile(file glob.File) error {
	path := r.dir + "." + strconv.Itoa(len(r.parts))
	var err error
	switch mode := file.Info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		var target string
		if target, err = os.Readlink(file.Path); err == nil {
			err = copyTo(path, strings.NewReader("broken link: "+target))
		}
	case mode&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0: // a read might never end
		err = copyTo(path, strings.NewReader("special file: "+mode.Type().String()))
	default:
		var from *os.File
		if from, err = os.Open(file.Path); err == nil {
			err = errors.Join(copyTo(path, from), from.Close())
		}
	}
	if err != nil {
		return err
	}
	if file.Path == stdoutName || file.Path == stderrName { // parts are told apart by name
		return r.addPart("./"+file.Path, path)
	}
	return r.addPart(file.Path, path)
}

// CheckMatches returns an error if a pattern has given nothing to compare.
func (s *Session) CheckMatches() error {
	for _, w := range s.watches {
		if len(w.files) > 0 {
			continue
		}
		hint := ""
		if strings.Contains(w.pattern.String(), "{") {
			hint = "; braces are not expanded, so repeat -file for each choice"
		}
		return fmt.Errorf("-file %s matched no file in any run%s", w.pattern, hint)
	}
	return nil
}

// StaleFiles returns the files that were only compared with themselves, as far
// as their times tell. That is no error: many generators leave a file alone if
// it already has the right content.
func (s *Session) StaleFiles() []string {
	var paths []string
	for _, w := range s.watches {
		for path, seen := range w.files {
			if !seen.rewritten {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
