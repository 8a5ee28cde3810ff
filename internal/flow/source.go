package flow

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// A Site is a place in the code. One in another package has no Node.
type Site struct {
	Node  ast.Node
	text  string
	place leak.Place // if it has no Node
}

// Where returns the base name of the file, and the line.
func (s Site) Where(fset *token.FileSet) string {
	p := s.Place(fset, "")
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Text returns a short form of the code, such as "[:n]", or "" if it has none.
func (s Site) Text() string {
	switch n := s.Node.(type) {
	case *ast.SliceExpr:
		return types.ExprString(&ast.SliceExpr{X: ast.NewIdent(""), Low: n.Low, High: n.High})
	case *ast.IndexExpr:
		return "[" + types.ExprString(n.Index) + "]"
	case *ast.CallExpr:
		return types.ExprString(n.Fun)
	}
	return s.text
}

// Place returns the position of a site that the analysis of pkg has met.
func (s Site) Place(fset *token.FileSet, pkg string) leak.Place {
	if s.Node == nil {
		return s.place
	}
	position := fset.Position(s.Node.Pos())
	return leak.Place{Package: pkg, File: filepath.Base(position.Filename), Line: position.Line, Column: position.Column}
}

// A SourceKind says what differs from run to run.
type SourceKind uint8

// The kinds of source.
const (
	MapOrder    SourceKind = iota
	Declared               // the result of a function with //detvet:unordered
	Goroutines             // the order in which they finish
	CallerOrder            // an unstable sort of a parameter
	Encoder                // an encoder that writes maps in map order
	Zone                   // the machine's time zone
	Address                // a printed pointer
	Seed                   // a hash that is seeded in each process
	Build                  // an encoder whose output changes from build to build
)

func (k SourceKind) isOrder() bool { return k <= CallerOrder }

// A Source is where a leak starts.
type Source struct {
	Site
	Kind SourceKind
	// Detail is the name of an Encoder, or the path of fields to an Address.
	Detail string
	JSON   bool // the Encoder writes JSON

	subject ast.Expr
	name    string
	merged  bool // some value had so many sources that it no longer names this one
	dropped bool // and it had no doubt there
	isBatch bool // Goroutines: a loop starts them for work that is known beforehand
}

// isStream reports whether the order is that in which events happen.
func (s *Source) isStream() bool { return s.Kind == Goroutines && !s.isBatch }

// Subject returns the map, the value or the function that the source is about, or "".
func (s *Source) Subject() string {
	if s.name == "" && s.subject != nil {
		return types.ExprString(s.subject)
	}
	return s.name
}

// source returns the one Source of a kind at a node.
func (f *frame) source(kind SourceKind, at ast.Node, subject ast.Expr) *Source {
	f.hasOrder = true
	return f.sourceAt(kind, at, subject)
}

func (e *Package) sourceAt(kind SourceKind, at ast.Node, subject ast.Expr) *Source {
	for _, s := range e.sourcesAt[at] {
		if s.Kind == kind {
			return s
		}
	}
	s := &Source{Site: Site{Node: at}, Kind: kind, subject: subject}
	e.sourcesAt[at] = append(e.sourcesAt[at], s)
	return s
}

func (f *frame) namedSource(kind SourceKind, at ast.Node, name string) *Source {
	s := f.source(kind, at, nil)
	s.name = name
	return s
}

// How says how an order has turned into content.
type How uint8

// The ways. From Picked on, they keep some elements and drop others.
const (
	Joined   How = 1 + iota // put one after another
	Mixed                   // combined by arithmetic that does not commute
	Rounded                 // summed as floating-point numbers
	Numbered                // paired with a counter
	Shifted                 // a date was read as a local one, which moves the instant
	Picked                  // the first or the last one
	Limited                 // the first few
	Deduped                 // the first of each kind
)

func (h How) selects() bool { return h >= Picked }

// A TieKind says what leaves ties.
type TieKind uint8

// The kinds of tie.
const (
	SortTie    TieKind = iota
	ExtremeTie         // slices.MinFunc or MaxFunc
	HeapTie
	BestSoFar // a loop; the Site is its test
)

// A Tie is an ordering that leaves ties.
type Tie struct {
	Site
	Kind     TieKind
	Stable   bool
	Ordering comparator.Ordering
	By       string     // names the keys
	Elem     types.Type // set if the ordering is in this package

	keys []keypath.Path // the parts of an entry that tied elements agree on
}

// A sortTie is a Tie as the engine holds it.
type sortTie struct {
	Tie
	delegate *loc // the input that is the comparator, if one is
}

// A Sink is where a leak ends.
type Sink struct {
	Site
	Class    model.Class
	Name     string   // of the function that is called, or that returns
	Via      ast.Node // the call that leads to it, if it is in a callee
	JSON     bool
	Key      bool     // a map's key, or an operand of ==
	Tagged   bool     // a field with a json tag
	Declared bool     // by //detvet:sink
	Calls    *History // all the calls that lead to it, when tracing
	// Demoted is why output is taken to be a log, if that is a guess.
	Demoted guess.Doubt

	needs    setting // of the function that leads to it
	distance uint8   // the calls on the way to it that do more than pass their arguments on
	depth    uint8   // all the calls on the way to it, up to maxForeignSinkDepth
	stream   bool    // the data leaves the program here
	aside    bool    // it is printed only in some case
	direct   bool    // the call is of the writer's own method
}

// call returns the sink, or the call that leads to it from the function that is being analysed.
func (s Sink) call() ast.Node { return cmp.Or(s.Via, s.Node) }

// asLog returns the sink as one of class log, for a reason.
func (s Sink) asLog(why guess.Doubt) Sink {
	s.Class, s.Demoted = model.Log, why
	return s
}
