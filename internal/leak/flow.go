package leak

import (
	"go/ast"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

func (f Flow) Rank() []int {
	rank := []int{1, int(f.Owner), int(f.Source.Kind), int(f.Sink.Class)}
	if f.Counts(f.Owner.DefaultSinks()) {
		rank[0] = 0
	}
	return rank
}

// Findings are sorted by position, and leave out what directives silence.
type Findings struct {
	Leaks    []Leak
	Failures []Failure
	Gaps     []Gap
	Used     []*directive.Ignore // the directives that have silenced something
}

// A Failure is a function on which the engine has panicked.
type Failure struct {
	Node        ast.Node
	Func, Cause string
}

// An Owner is the analyzer that reports a leak. Where several fit, the first does.
type Owner uint8

// The owners.
const (
	FanIn Owner = iota
	KeyDrift
	TieSort
	JSONKeys
	MapIter
)

func (o Owner) String() string {
	return [...]string{FanIn: "fanin", KeyDrift: "keydrift", TieSort: "tiesort", JSONKeys: "jsonkeys", MapIter: "mapiter"}[o]
}

// DefaultSinks returns the classes at which an owner reports unless told otherwise.
func (o Owner) DefaultSinks() model.Classes {
	if o == KeyDrift {
		return model.Classes(model.Hash)
	}
	return model.DefaultClasses
}

// A Leak is one finding: all the flows that one change would repair.
type Leak struct {
	Owner Owner
	At    ast.Node // where that change goes
	Flows []Flow   // the most telling first
}

// A Flow is the way from a source to one sink.
type Flow struct {
	Owner  Owner
	Source *Source
	Gather ast.Node    // where entries are put one after another, or nil
	Call   ast.Node    // the call that brings the order to the function of the sink, or nil
	Doubt  guess.Doubt // the first that withholds it, or 0
	Tie    *Tie        // or nil
	How    How
	Cut    *Site // where elements are dropped, or nil
	Sink   Sink
	In     ast.Node // the declaration in which the two meet

	Told  model.Classes // the sinks at which a callee has reported it
	Muted model.Classes // those at which a directive in a callee silences it
}

// Counts reports whether the flow is a finding for a user who has chosen these sinks.
func (f Flow) Counts(sinks model.Classes) bool {
	if f.Source.Kind == Seed && sinks.Has(model.Hash) { // the sum is the hash
		sinks |= model.Classes(model.Write | model.Encode)
	}
	// A callee's finding covers its callers, unless they take the order to a worse sink.
	return (sinks &^ f.Muted).Has(f.Sink.Class) && f.Told&sinks&f.Sink.Class.OrWorse() == 0
}

// Selects reports whether the order decides which elements are kept, so that no later sort helps.
func (f Flow) Selects() bool { return f.How.Selects() }

// A Way is one path of an order, up to a sink or to an end.
type Way struct {
	Source  *Source
	History *History
	End     End // if it has no Flow

	Flow   *Flow
	Stands ast.Node // where it is reported, or would be; nil in generated code
	Ignore ast.Node // the code that a directive silences, or nil
}

// A Gap is a place where a bound has made the engine drop a known order, or give up on a function.
type Gap struct {
	At     ast.Node
	Source *Source // nil for a whole function
}

// A Stray is an order that is lost as a sequence, and that nothing has sorted.
type Stray struct {
	Owner  Owner
	At     ast.Node // where it is reported
	Source *Source
	End    End
}

// Doubtful holds what may be a leak, other than at the places of the sure ones.
type Doubtful struct {
	Withheld []Leak
	Strays   []Stray
}

// Prover is the name of the analyzer that reports failed proofs. It owns no leaks, but takes over those of marked code.
const Prover = "deterministic"
