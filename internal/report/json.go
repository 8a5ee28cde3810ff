package report

import (
	"io"

	"github.com/detvet/detvet/internal/git"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

type jsonReport struct {
	Version    int           `json:"version"`
	Findings   []jsonFinding `json:"findings"`
	Incomplete []jsonPlace   `json:"incomplete,omitempty"`
	Packages   int           `json:"packages"`
	Baseline   *jsonBaseline `json:"baseline,omitempty"`
	Since      *jsonSince    `json:"since,omitempty"`
	Excluded   *jsonExcluded `json:"excluded,omitempty"`
	Error      string        `json:"error,omitempty"`
}

type jsonBaseline struct {
	Matched  int `json:"matched"`
	Stale    int `json:"stale"`
	Excluded int `json:"excluded,omitempty"`
}

type jsonSince struct {
	Revision  string     `json:"revision"`
	Commit    git.Commit `json:"commit"`
	Matched   int        `json:"matched"`
	Undecided int        `json:"undecided"`
	Error     string     `json:"error,omitempty"`
}

type jsonExcluded struct {
	Findings int `json:"findings"`
	Packages int `json:"packages"`
}

type jsonPlace struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

type jsonFinding struct {
	Analyzer string        `json:"analyzer"`
	Category string        `json:"category"`
	Severity leak.Severity `json:"severity"`
	jsonPlace
	Package     string      `json:"package"`
	Function    string      `json:"function"`
	Fingerprint string      `json:"fingerprint"`
	Related     []jsonPlace `json:"related,omitempty"`
	Fix         string      `json:"fix,omitempty"`
}

func (r *report) writeJSON(w io.Writer) error {
	dir := workingDirectory()
	place := func(s vet.Span) jsonPlace {
		return jsonPlace{terminal.Path(dir, s.Start.File), s.Start.Line, s.Start.Column, s.Message}
	}
	out := jsonReport{Version: 1, Findings: []jsonFinding{}, Packages: len(r.packages), Error: r.failure}
	if b := r.baseline; b != nil {
		out.Baseline = &jsonBaseline{b.matched, b.stale, b.excluded}
	}
	if c := r.since; c != nil {
		out.Since = &jsonSince{c.revision, c.commit, c.matched, c.undecided, c.failure}
	}
	if r.hasExcluded() {
		out.Excluded = &jsonExcluded{len(r.excluded), len(r.excludedPackages)}
	}
	for _, gap := range r.gaps {
		out.Incomplete = append(out.Incomplete, place(gap))
	}
	for _, f := range r.findings {
		item := jsonFinding{
			Analyzer: f.Analyzer, Category: f.Category, Severity: f.Severity, jsonPlace: place(f.Span),
			Package: f.Package, Function: f.entry.Function, Fingerprint: f.fingerprint,
		}
		for _, s := range f.Related {
			item.Related = append(item.Related, place(s))
		}
		if len(f.Fixes) > 0 {
			item.Fix = f.Fixes[0].Message
		}
		out.Findings = append(out.Findings, item)
	}
	return terminal.WriteJSON(w, out)
}
