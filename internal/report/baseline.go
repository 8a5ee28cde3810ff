package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/baseline"
	"github.com/detvet/detvet/internal/terminal"
)

// A baselineCount says what has become of a baseline's entries.
type baselineCount struct {
	matched   int // the findings that it lists
	excluded  int // the entries for what -exclude leaves out
	stale     int // those that match nothing
	elsewhere int // those of them that are in packages which were not analysed
}

// subtractBaseline drops the findings that a baseline lists.
func (r *report) subtractBaseline(accepted []baseline.Record) {
	excluded, stale, known := r.matchBaseline(accepted)
	r.baseline = &baselineCount{matched: r.drop(known), excluded: len(excluded), stale: len(stale)}
	for _, record := range stale {
		if !hasPackageOf(r.packages, record) {
			r.baseline.elsewhere++
		}
	}
}

// matchBaseline returns the entries that are for excluded code, those that match nothing, and the findings that have one.
// An entry names no file, so it is known to be excluded only by its finding or by its package.
func (s *survey) matchBaseline(accepted []baseline.Record) (excluded, stale []baseline.Record, known []*finding) {
	known, rest := match(accepted, s.all, (*finding).record)
	_, unmatched := match(rest, s.excluded, (*finding).record)
	for _, record := range rest {
		i := slices.Index(unmatched, record)
		if i < 0 || hasPackageOf(s.excludedPackages, record) {
			excluded = append(excluded, record)
		} else {
			stale, unmatched = append(stale, record), slices.Delete(unmatched, i, i+1)
		}
	}
	return excluded, stale, known
}

// match is [baseline.Match] for findings, which record describes.
func match(accepted []baseline.Record, findings []*finding, record func(*finding) baseline.Record) (known []*finding, rest []baseline.Record) {
	isKnown, rest := baseline.Match(accepted, records(findings, record))
	for i, f := range findings {
		if isKnown[i] {
			known = append(known, f)
		}
	}
	return known, rest
}

func records(findings []*finding, record func(*finding) baseline.Record) []baseline.Record {
	var list []baseline.Record
	for _, f := range findings {
		list = append(list, record(f))
	}
	return list
}

func hasPackageOf(importPaths []string, record baseline.Record) bool {
	return slices.Contains(importPaths, record.Package) || slices.Contains(importPaths, strings.TrimSuffix(record.Package, "_test"))
}

// writeBaseline records the findings in a file. It adds no entry for excluded code, and keeps those that the file has.
func (r *report) writeBaseline(path string, stderr io.Writer) error {
	if r.failure != "" {
		return fmt.Errorf("the baseline was not written, as not all packages could be analysed:\n%s", r.failure)
	}
	var kept []baseline.Record
	if r.hasExcluded() {
		earlier, _ := baseline.Read(path) // Write replaces only a file that is damaged, and refuses any other
		kept, _, _ = r.matchBaseline(earlier)
	}
	if err := baseline.Write(path, append(records(r.all, (*finding).record), kept...)); err != nil {
		return err
	}
	text := fmt.Sprintf("wrote %s to %s", terminal.Count(len(r.all), "finding", "findings"), terminal.Safe(path))
	if r.hasExcluded() {
		text += fmt.Sprintf("; %s; kept %s for excluded code", r.excludedCount, terminal.Count(len(kept), "entry", "entries"))
	}
	fmt.Fprintln(stderr, text)
	return nil
}
