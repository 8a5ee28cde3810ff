package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/detvet/detvet/internal/baseline"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/vet"
)

// A finding has names that outlast an edit of its file.
type finding struct {
	*vet.Finding
	entry       baseline.Entry
	fingerprint string
}

// identify names findings, which must be sorted by position.
func identify(found []*vet.Finding, sources sources) []*finding {
	var findings []*finding
	seen := map[baseline.Entry]int{}
	for _, f := range found {
		source := sources.get(f.Start.File)
		entry := baseline.Entry{Package: f.Package, Function: source.function(f.Start), Analyzer: f.Analyzer, Code: source.tokens(f.Start, f.End)}
		seen[entry]++
		findings = append(findings, &finding{f, entry, fmt.Sprintf("%.16x:%d", sha256.Sum256([]byte(entry.String())), seen[entry])})
	}
	return findings
}

// steps returns the way from the source to the sink.
func (f *finding) steps() []vet.Span {
	own := vet.Span{Start: f.Start, End: f.End, Message: "the finding is here"}
	if slices.ContainsFunc(f.Related, func(s vet.Span) bool { return s.Start == f.Start }) {
		return f.Related
	}
	return append([]vet.Span{own}, f.Related...)
}

// record returns the finding as a baseline would list it.
func (f *finding) record() baseline.Record { return baseline.NewRecord(f.entry, f.Category) }

// drop takes findings out of the report, and returns how many of them were still in it.
func (r *report) drop(findings []*finding) int {
	dropped := map[*finding]bool{}
	for _, f := range findings {
		dropped[f] = true
	}
	before := len(r.findings)
	r.findings = slices.DeleteFunc(r.findings, func(f *finding) bool { return dropped[f] })
	return before - len(r.findings)
}

// sort puts the worst findings first. Within a severity they keep the order of their positions, but follow the first that has their source.
func (r *report) sort() {
	first := map[leak.Place]int{}
	rank := map[*finding]int{}
	for i, f := range r.findings {
		if _, ok := first[f.source()]; !ok || f.source().Line == 0 {
			first[f.source()] = i
		}
		rank[f] = first[f.source()]
	}
	slices.SortStableFunc(r.findings, func(a, b *finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(rank[a], rank[b]))
	})
}

// source returns the line where the order starts. Another package does not know its column.
func (f *finding) source() leak.Place {
	if len(f.Sources) == 0 {
		return leak.Place{}
	}
	source := f.Sources[0]
	source.Column = 0
	return source
}
