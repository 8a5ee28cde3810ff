package vet

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/detvet/detvet/internal/leak"
)

// A Finding is one diagnostic in the output of go vet -json.
type Finding struct {
	Span
	Category string `json:"category"`
	Related  []Span `json:"related"`
	Fixes    []Fix  `json:"suggested_fixes"`

	Package  string        `json:"-"` // the import path, with "_test" for an external test
	Analyzer string        `json:"-"`
	Severity leak.Severity `json:"-"`
	Sources  []leak.Place  `json:"-"` // where its orders start; the first is the one that it names
}

// A Span is a piece of source with a message about it.
type Span struct {
	Start   Position `json:"posn"`
	End     Position `json:"end"`
	Message string   `json:"message"`
}

// A Fix is a set of edits that must be applied together.
type Fix struct {
	Message string `json:"message"`
	Edits   []Edit `json:"edits"`
}

// An Edit replaces the bytes of a file from Start up to End.
type Edit struct {
	File  string `json:"filename"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	New   string `json:"new"`
}

// A Position has a column in bytes, or 0 after a //line directive that gives none.
type Position struct {
	File         string
	Line, Column int
}

// UnmarshalText reads "file:line:column" or "file:line".
func (p *Position) UnmarshalText(text []byte) error {
	p.File = string(text)
	for range 2 {
		i := strings.LastIndexByte(p.File, ':')
		n, err := strconv.Atoi(p.File[i+1:])
		if i < 0 || err != nil {
			break
		}
		p.File, p.Line, p.Column = p.File[:i], n, p.Line
	}
	return nil
}

// Compare orders positions by file, line and column.
func (p Position) Compare(o Position) int {
	return cmp.Or(cmp.Compare(p.File, o.File), cmp.Compare(p.Line, o.Line), cmp.Compare(p.Column, o.Column))
}

func (f *Finding) compare(o *Finding) int {
	return cmp.Or(f.Start.Compare(o.Start), cmp.Compare(f.Analyzer, o.Analyzer), cmp.Compare(f.Message, o.Message))
}

// renameFiles replaces each file name in the finding.
func (f *Finding) renameFiles(rename func(string) string) {
	f.Start.File, f.End.File = rename(f.Start.File), rename(f.End.File)
	for i := range f.Related {
		s := &f.Related[i]
		s.Start.File, s.End.File = rename(s.Start.File), rename(s.End.File)
	}
	for _, fix := range f.Fixes {
		for i := range fix.Edits {
			fix.Edits[i].File = rename(fix.Edits[i].File)
		}
	}
}
