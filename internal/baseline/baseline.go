// Package baseline reads and writes the file that lists the findings which a
// project has accepted for now. docs/report.md describes the format.
package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	header  = "detvet baseline"
	version = 1
)

// An Entry names a finding by what stays the same when code is moved or formatted.
type Entry struct {
	Package  string
	Function string // "-" outside functions
	Analyzer string
	Code     string // the tokens at the finding
}

// String returns the entry's line in the file.
func (e Entry) String() string {
	return fmt.Sprintf("%s %s %s %s", e.Package, e.Function, e.Analyzer, strconv.Quote(e.Code))
}

// Read returns the entries of a baseline file.
func Read(path string) ([]Entry, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	entries, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return entries, nil
}

var errDamaged = errors.New("damaged")

func parse(data []byte) ([]Entry, error) {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		return nil, errors.New("the file is in UTF-16; save it as UTF-8")
	}
	var entries []Entry
	sawHeader := false
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff"))
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case slices.Contains([]string{"<<<<<<<", "=======", ">>>>>>>", "|||||||"}, line[:min(7, len(line))]):
			return nil, fmt.Errorf("%w: line %d is a merge conflict marker; keep the lines of both sides, or write the baseline again", errDamaged, i+1)
		case !sawHeader || strings.HasPrefix(line, header+" ") && !strings.Contains(line, `"`):
			if err := checkHeader(line); err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
			sawHeader = true
		default:
			entry, err := parseEntry(line)
			if err != nil {
				return nil, fmt.Errorf("%w: line %d: %w", errDamaged, i+1, err)
			}
			entries = append(entries, entry)
		}
	}
	if !sawHeader {
		return nil, fmt.Errorf("%w: the file is empty; make one with -write-baseline", errDamaged)
	}
	return entries, nil
}

func checkHeader(line string) error {
	number, ok := strings.CutPrefix(strings.Join(strings.Fields(line), " "), header+" ")
	n, err := strconv.Atoi(number)
	switch {
	case !ok || err != nil || n < 1:
		return fmt.Errorf("this is not a baseline: it does not start with %q", header+" "+strconv.Itoa(version))
	case n > version:
		return fmt.Errorf("format version %d is newer than this detvet reads (%d); upgrade detvet", n, version)
	}
	return nil
}

func parseEntry(line string) (Entry, error) {
	var e Entry
	for _, field := range []*string{&e.Package, &e.Function, &e.Analyzer} {
		end := strings.IndexFunc(line, unicode.IsSpace)
		if end < 0 || line[0] == '"' {
			return e, errors.New("want a package, a function, an analyzer and quoted code")
		}
		*field, line = line[:end], strings.TrimSpace(line[end:])
	}
	var err error
	if e.Code, err = strconv.Unquote(line); err != nil {
		return e, errors.New("the code at the end is not one quoted string")
	}
	return e, nil
}

// Write replaces a baseline file, in one step. It does not replace a file of
// another kind, or of a newer format.
func Write(path string, entries []Entry) error {
	if err := write(path, entries); err != nil {
		return fmt.Errorf("cannot write the baseline %s: %w", path, err)
	}
	return nil
}

func write(path string, entries []Entry) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return errors.New("it is not a regular file")
		}
		old, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if _, err := parse(old); err != nil && !errors.Is(err, errDamaged) {
			return fmt.Errorf("%w; it was left as it is", err)
		}
		mode = info.Mode().Perm()
	}

	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = e.String() + "\n"
	}
	slices.Sort(lines)
	temp, err := os.CreateTemp(filepath.Dir(path), ".detvet-baseline-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = fmt.Fprintf(temp, "%s %d\n%s", header, version, strings.Join(lines, ""))
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
