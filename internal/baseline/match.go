package baseline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/detvet/detvet/internal/model"
)

// A Record is one line of a baseline: a finding, and the worst sink that it reaches.
type Record struct {
	Entry
	Sink model.Class // or anySink
}

// anySink is the class of a record from format 1, or of a finding that has no sink.
const anySink model.Class = 0

// NewRecord returns the record of a finding. Its category may be a class of sink.
func NewRecord(e Entry, category string) Record {
	sink, _ := parseSink(category)
	return Record{e, sink}
}

func parseSink(name string) (model.Class, bool) {
	var set model.Classes
	if strings.Contains(name, ",") || set.Set(name) != nil {
		return anySink, name == "-"
	}
	return model.Class(set), true
}

// String returns the record's line in the file.
func (r Record) String() string {
	sink := cmp.Or(r.Sink.String(), "-")
	return strings.Join([]string{r.Package, r.Function, r.Analyzer, sink, strconv.Quote(r.Code)}, " ")
}

// mildness is greater for a less harmful sink. Text that is returned and text
// that is written are as bad as each other, since a refactoring turns one into the other.
func (r Record) mildness() model.Class {
	if r.Sink == model.Text {
		return model.Write
	}
	return r.Sink
}

// Match pairs each finding with at most one accepted record, which has the same
// entry and a sink that is at least as harmful. It reports which of the findings
// have one, and returns the accepted records that are left over.
func Match(accepted, findings []Record) (known []bool, stale []Record) {
	// The mildest come first, so that a finding leaves the worse ones to those that need them.
	accepted = slices.SortedStableFunc(slices.Values(accepted), func(a, b Record) int { return cmp.Compare(b.mildness(), a.mildness()) })
	free := map[Entry][]Record{}
	for _, r := range accepted {
		free[r.Entry] = append(free[r.Entry], r)
	}

	// Equal sinks are paired first, so that of two loops that are spelled
	// alike, the one that has changed is reported.
	known = make([]bool, len(findings))
	for _, equalOnly := range []bool{true, false} {
		for i, f := range findings {
			j := slices.IndexFunc(free[f.Entry], func(r Record) bool {
				return r.mildness() == f.mildness() || !equalOnly && r.mildness() < f.mildness()
			})
			if j >= 0 && !known[i] {
				known[i], free[f.Entry] = true, slices.Delete(free[f.Entry], j, j+1)
			}
		}
	}
	for _, r := range accepted {
		stale = append(stale, free[r.Entry]...)
		delete(free, r.Entry)
	}
	return known, stale
}
