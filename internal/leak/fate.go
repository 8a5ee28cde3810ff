package leak

import "cmp"

// A Place is a position that means the same in any package and any checkout.
type Place struct {
	Package      string
	File         string // its base name
	Line, Column int
}

// Compare orders places by package, file, line and column.
func (p Place) Compare(o Place) int {
	return cmp.Or(cmp.Compare(p.Package, o.Package), cmp.Compare(p.File, o.File), cmp.Compare(p.Line, o.Line), cmp.Compare(p.Column, o.Column))
}

// A Step is a place, and what happens to an order there.
type Step struct {
	Place
	Message   string
	IsPassage bool `json:",omitempty"` // it only goes into a call, or comes out of one
}

// A Fate tells, in words, one way that an order takes. The analysis of each
// package gives the fates that end in it, wherever they start.
type Fate struct {
	Outcome Outcome
	Steps   []Step // the first is the source
	Why     string `json:",omitempty"` // a short name for what withholds or loses it
	Advice  string `json:",omitempty"`

	// Of one that is reported:
	Analyzer string `json:",omitempty"`
	Stands   Place  `json:",omitzero"`
}

// A Detail is what a diagnostic has no room for.
type Detail struct {
	Analyzer string
	Stands   Place   // the diagnostic's position
	Sources  []Place // where its orders start; the first is the one that it names
	Severity Severity
	Mentions string `json:",omitempty"` // a part of the message, where several diagnostics may have one position
}

// AnotherStart is the message of a related place that is the source of a further order in a finding.
const AnotherStart = "another order starts here"
