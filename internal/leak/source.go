package leak

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
)

// A Site is a place in the code. One in another package has no Node.
type Site struct {
	Node   ast.Node
	Code   string
	Remote Place // if it has no Node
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
	return s.Code
}

// Place returns the position of a site that the analysis of pkg has met.
func (s Site) Place(fset *token.FileSet, pkg string) Place {
	if s.Node == nil {
		return s.Remote
	}
	position := fset.Position(s.Node.Pos())
	return Place{Package: pkg, File: filepath.Base(position.Filename), Line: position.Line, Column: position.Column}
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
	Clock                  // the present time
)

func (k SourceKind) IsOrder() bool { return k <= CallerOrder }

// A Source is where a leak starts.
type Source struct {
	Site
	Kind SourceKind
	// Detail is the name of an Encoder, the path of fields to an Address, or what to sort a library's Declared list by.
	Detail string
	JSON   bool // the Encoder writes JSON

	Expr    ast.Expr
	Label   string
	Merged  bool // some value had so many sources that it no longer names this one
	Dropped bool // and it had no doubt there
	IsBatch bool // Goroutines: a loop starts them for work that is known beforehand
}

// IsStream reports whether the order is that in which events happen.
func (s *Source) IsStream() bool { return s.Kind == Goroutines && !s.IsBatch }

// Subject returns the map, the value or the function that the source is about, or "".
func (s *Source) Subject() string {
	if s.Label == "" && s.Expr != nil {
		return types.ExprString(s.Expr)
	}
	return s.Label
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

func (h How) Selects() bool { return h >= Picked }
