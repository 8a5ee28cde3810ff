// Package model holds tables of what library functions do with order: which
// are sources, which sort, which are sinks and which pass their input on.
// A row wins over what the engine would infer from the library's source.
package model

import (
	"go/token"
	"math/bits"
	"slices"

	"github.com/detvet/detvet/internal/guess"
)

// An Op is what a function does.
type Op uint8

// The operations. Operands are counted from 0, and a method's receiver is the
// first of them.
const (
	Inert      Op = iota // nothing that matters
	Derive               // the result is computed from Data
	Measure              // the result is the same for any order of Data
	Same                 // the result is operand 0
	Split                // undoes a join: the pieces are shuffled, and a sort cures them
	Gofmt                // Derive, with import blocks sorted; the result reaches a sink of Class
	Keys                 // the keys of the map at operand 0, in map order
	Values               // its values
	Entries              // its keys and values
	Each                 // calls operand With for each entry, in map order
	Visit                // calls operand With for each part of operand 0, in a fixed order
	Current              // the entry at which the iterator at operand 0 stands
	Shuffle              // the lists in the result, or in what operand With points to, are in map order
	Pull                 // returns a function that gives the elements of operand 0, one at each call
	Copy                 // a new sequence with the elements of Data, in their order
	Indexed              // Copy, as pairs of index and element
	Append               // operand 0 with the sequence at operand 1 appended
	Insert               // operand 0 with the elements from operand 2 on put in at an index
	Gather               // a map that holds the entries of operand 0
	Sort                 // sorts operand 0 in place, by operand With if there is one
	Sorted               // returns a sorted copy
	SortByLess           // sorts operand 0 by its Less method
	Extreme              // the least or greatest element by operand With
	Compact              // keeps one element of each run that is equal, or that operand With calls so
	Push                 // adds operand 1 to the heap at operand 0
	Pop                  // takes the least element off the heap
	Permute              // swaps elements at random, by calling operand With
	Emit                 // writes Data to operand With
	Print                // writes Data to standard output
	Consume              // Data reaches a sink of Class; the result is computed from it
	Deliver              // calls operand With, if there is one; then Data reaches a sink, and the results owe it nothing
	Attribute            // Deliver, for the Terraform attribute that operand With names, or for a struct of them
	Reply                // of a type: a value that a function returns reaches a sink of Class, or none at all
	Compose              // adds Data to the code that the receiver builds, or to new code, and returns that
	Wrap                 // returns a writer or an encoder that forwards to Data
	Aim                  // makes the writer at operand 0 forward to Data, and returns it
	Keep                 // stores operand 1 in the box at operand 0
	Kept                 // returns what the box at operand 0 holds
	Hold                 // returns a new object whose Field holds Data
	Enter                // stores operand With somewhere in the map at operand 0
	Link                 // adds operand 1 to an end of the linked list at operand 0; with Doubt, to some place in it
	Relink               // moves an element of the linked list at operand 0 to a place that was searched for
	End                  // returns the element at an end of the linked list at operand 0
	Neighbor             // returns the element next to operand 0
	Unlink               // returns the value of the element at operand 1
	Compute              // stores Data, combined by Operator, in the number at operand 0, and returns that
	Number               // returns a new number that is computed from Data
	Reset                // empties the writer or the list at operand 0; a writer then forwards to Data
	Fill                 // stores what is computed from Data in the bytes at operand With
	Spawn                // runs operand With in a new goroutine
	Run                  // runs operand With
	Option               // returns a value with Trait, unless its argument is false
	Configure            // gives the receiver Trait, unless its argument is false
	Now                  // reads the clock
	LocalTime            // returns a time in the machine's zone
	InZone               // returns operand 0 in the zone at operand With, or in UTC
	Instant              // the result does not depend on the zone of a time
	Civil                // builds a time from a date in the zone at operand With
	Calendar             // moves a time by days or months, whose lengths depend on its zone
	Seeded               // the result depends on a seed that is new in each process
)

// Operands is a set of operand indexes.
type Operands uint32

// From returns the operands from i on.
func From(i int) Operands { return ^Operands(0) << i }

// Only returns operand i alone.
func Only(i int) Operands { return 1 << i }

// First returns the least operand in the set.
func (o Operands) First() int { return bits.TrailingZeros32(uint32(o)) }

// Has reports whether operand i is in the set.
func (o Operands) Has(i int) bool { return o&(1<<min(i, 31)) != 0 }

// A Format says which parts of a value a function reads.
type Format uint8

// The formats.
const (
	Raw       Format = iota // everything
	Fmt                     // as fmt's %v: methods that format win, and nested pointers are addresses
	FmtGo                   // as fmt's %#v
	FmtNumber               // as fmt's %d, which calls no String method
	FmtOther                // as fmt with a verb that is not known
	Printf                  // the first of Data is a format, which gives the Format of the rest
	JSON                    // the fields that encoding/json writes
	Exported                // exported fields
	Template                // exported fields, and String methods

	// Each of these has its own tags and methods. See encodings.
	JSONAsYAML
	YAML
	GoccyYAML
	TOML
	XML
	ASN1
	Gob
	BSON
	CBOR
	Msgpack
	RLP
	Hashstructure
	Tar
	Canonical // detkey's
)

// A Trait is what the engine must know about a writer or an option.
type Trait uint8

// The traits.
const (
	NoTrait       Trait = iota
	Stdout              // standard output
	Stderr              // a writer whose text is a log
	Discard             // a writer that drops its text
	File                // a file that has been opened
	Hasher              // implements hash.Hash
	Buffer              // keeps its text in memory
	SortsMaps           // an encoder that sorts map keys
	ShufflesMaps        // an encoder that writes maps in map order
	SortsSomeMaps       // sorts only maps from strings to strings, booleans or interfaces
	SortsSlices         // ignores the order of slices
	PerBuild            // an encoder whose output changes from build to build
	LocalZone           // the machine's time zone
	Clock               // a reading of the clock, which varies on purpose
	Uncached            // a Kubernetes client that asks the server
)

// A Row says what one function, variable or option field does.
type Row struct {
	Op       Op
	Data     Operands
	With     int // the comparator, callback, writer or zone; see Op
	Class    Class
	Format   Format
	Trait    Trait // for an encoder, what it does when no option says otherwise
	Stable   bool  // a sort that keeps the order of ties
	Joins    bool  // the result holds the operands one after another
	Lossy    bool  // different operands often give the same result
	Overlaps bool  // the order of patterns matters only if they can meet
	Locates  bool  // Measure: the result is a position in operand 0
	Exits    bool  // never returns
	Exact    bool  // Inert, Measure: this is all that the function does with its operands
	Always   bool  // an encoder that has no options

	To       Destination // what the data becomes at the sink
	InTurn   bool        // Deliver: the order of the calls counts too
	Doubt    guess.Doubt // why the sink or the source may be none
	Field    string      // Hold; for another Op, the only part of Data that is read
	Operator token.Token // Compute: the one of Go that does the same, if there is one

	Guessed bool // only the function's name says so
}

// A group gives one row to several names of a package. A name is "Func",
// "Var", "Type.Method" or "Type.Field", or "Type" for a Reply. It may
// end in "*", and "*.Method" is that method of any type.
type group[R any] struct {
	Names string // separated by spaces
	Row   R
}

// A table holds the rows of packages that have the same API.
type table[R any] struct {
	Paths  string // import paths without a major version, separated by spaces
	Groups []group[R]
}

// The groups and tables that say what functions do with order.
type (
	Group = group[Row]
	Table = table[Row]
)

// Tables returns all that detvet knows about libraries.
func Tables() []Table { return slices.Concat(stdlib, libraries, ecosystems) }

var (
	inert   = Row{Op: Inert}
	derive  = Row{Op: Derive, Data: From(0)}
	join    = Row{Op: Derive, Data: From(0), Joins: true}
	lossy   = Row{Op: Derive, Data: From(0), Lossy: true}
	measure = Row{Op: Measure, Data: From(0)}
	exact   = Row{Op: Measure, Data: From(0), Exact: true}
	idle    = Row{Op: Inert, Exact: true}
	logs    = Row{Op: Consume, Data: From(0), Class: Log, Format: FmtOther}
	fatal   = Row{Op: Consume, Data: From(0), Class: Log, Format: FmtOther, Exits: true}
	hashes  = Row{Op: Consume, Data: From(0), Class: Hash}
	equal   = Row{Op: Consume, Data: Only(0) | Only(1), Class: Compare}
	writes  = Row{Op: Emit, Data: From(1)}
	wraps   = Row{Op: Wrap, Data: Only(0)}
	copies  = Row{Op: Copy, Data: Only(0)}
)

// marshal is the row of a function that returns the encoding of an operand.
func marshal(operand int, format Format, maps Trait) Row {
	return Row{Op: Consume, Data: Only(operand), Class: Encode, Format: format, Trait: maps}
}

// encode is the row of a function that writes the encoding of an operand to operand 0.
func encode(operand int, format Format, maps Trait) Row {
	return Row{Op: Emit, Data: Only(operand), Class: Encode, Format: format, Trait: maps}
}

func option(t Trait) Row { return Row{Op: Option, Trait: t} }
