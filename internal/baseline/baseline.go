// Package baseline reads and writes the file that lists the findings which a
// project has accepted for now. docs/report.md describes the format.
package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/detvet/detvet/internal/atomicfile"
	"github.com/detvet/detvet/internal/model"
)

const (
	header  = "detvet baseline"
	version = 2
)

// An Entry names a finding by what stays the same when code is moved or formatted.
type Entry struct {
	Package  string
	Function string // "-" outside functions
	Analyzer string
	Code     string // the tokens at the finding
}

// String returns the entry's line in format 1. Fingerprints are made from it, so it must not change.
func (e Entry) String() string {
	return fmt.Sprintf("%s %s %s %s", e.Package, e.Function, e.Analyzer, strconv.Quote(e.Code))
}

// Read returns the records of a baseline file.
func Read(path string) ([]Record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	records, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return records, nil
}

var errDamaged = errors.New("damaged")

func parse(data []byte) ([]Record, error) {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		return nil, errors.New("the file is in UTF-16; save it as UTF-8")
	}
	var records []Record
	format := 0 // that of the last header
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff"))
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case slices.Contains([]string{"<<<<<<<", "=======", ">>>>>>>", "|||||||"}, line[:min(7, len(line))]):
			return nil, fmt.Errorf("%w: line %d is a merge conflict marker; keep the lines of both sides, or write the baseline again", errDamaged, i+1)
		case format == 0 || strings.HasPrefix(line, header+" ") && !strings.Contains(line, `"`):
			var err error
			if format, err = parseHeader(line); err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
		default:
			record, err := parseRecord(line, format)
			if err != nil {
				return nil, fmt.Errorf("%w: line %d: %w", errDamaged, i+1, err)
			}
			records = append(records, record)
		}
	}
	if format == 0 {
		return nil, fmt.Errorf("%w: the file is empty; make one with -write-baseline", errDamaged)
	}
	return records, nil
}

func parseHeader(line string) (format int, err error) {
	number, ok := strings.CutPrefix(strings.Join(strings.Fields(line), " "), header+" ")
	n, err := strconv.Atoi(number)
	switch {
	case !ok || err != nil || n < 1:
		return 0, fmt.Errorf("this is not a baseline: it does not start with %q", header+" "+strconv.Itoa(version))
	case n > version:
		return 0, fmt.Errorf("format version %d is newer than this detvet reads (%d); upgrade detvet", n, version)
	}
	return n, nil
}

func parseRecord(line string, format int) (Record, error) {
	var r Record
	sink := "-"
	fields, want := []*string{&r.Package, &r.Function, &r.Analyzer}, "a package, a function, an analyzer"
	if format >= 2 {
		fields, want = append(fields, &sink), want+", a class of sink"
	}
	for _, field := range fields {
		end := strings.IndexFunc(line, unicode.IsSpace)
		if end < 0 || line[0] == '"' {
			return r, fmt.Errorf("want %s and quoted code", want)
		}
		*field, line = line[:end], strings.TrimSpace(line[end:])
	}
	var ok bool
	if r.Sink, ok = parseSink(sink); !ok {
		return r, fmt.Errorf("unknown class of sink %q; want - or one of %s", sink, model.AllClasses)
	}
	var err error
	if r.Code, err = strconv.Unquote(line); err != nil {
		return r, errors.New("the code at the end is not one quoted string")
	}
	return r, nil
}

// Write replaces a baseline file, in one step. It does not replace a file of
// another kind, or of a newer format.
func Write(path string, records []Record) error {
	if err := write(path, records); err != nil {
		return fmt.Errorf("cannot write the baseline %s: %w", path, err)
	}
	return nil
}

func write(path string, records []Record) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		old, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if _, err := parse(old); err != nil && !errors.Is(err, errDamaged) {
			return fmt.Errorf("%w; it was left as it is", err)
		}
	}
	lines := make([]string, len(records))
	for i, r := range records {
		lines[i] = r.String() + "\n"
	}
	slices.Sort(lines)
	return atomicfile.Write(path, fmt.Appendf(nil, "%s %d\n%s", header, version, strings.Join(lines, "")))
}
