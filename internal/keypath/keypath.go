// Package keypath says how a value is computed from an element of a collection.
//
// In a loop over a map, strings.ToLower(v.Name) has the path
//
//	Value, Field Name, Lossy ToLower
//
// Paths tell whether two entries can agree on something: on a sort key, which
// makes them tie, or on an index, which makes them share a place in a table.
package keypath

import (
	"slices"
	"strings"
)

// A Kind is a kind of step.
type Kind uint8

// The kinds of step. Of Func, Lossy and Index, the later says more about a value.
const (
	Field Kind = 1 + iota // x.Name
	Func                  // f(x), which is taken to keep different values apart
	Lossy                 // f(x), which gives one result for many: len, ToLower
	Index                 // table[x]; with no name, an element of x

	// A path from a loop's entry starts with one of these roots. A sort key's has none.
	Key      // a map's key, or the whole element of a sequence
	Value    // a map's value
	ID       // a map's value that is likely to be unique
	Position // the index that slices.All yields
)

// A Step is one operation. Its name is that of the field, the function or the table.
type Step struct {
	Name string
	Kind Kind
	// Readable is set for a function of the user's own, whose name only labels the step.
	Readable bool
}

// A Path is a sequence of steps. Paths are immutable.
type Path []Step

// Steps that rules look for.
var (
	Elem   = Step{Kind: Index}
	Length = Step{Kind: Lossy, Name: "len"}
	Truth  = Step{Kind: Lossy, Name: "bool"} // the outcome of a test
)

// The paths that are only a root.
var (
	WholeKey      = Path{{Kind: Key}}
	WholeValue    = Path{{Kind: Value}}
	WholeID       = Path{{Kind: ID}}
	WholePosition = Path{{Kind: Position}}
)

// Select returns the step to a field.
func Select(field string) Step { return Step{Kind: Field, Name: field} }

// Call returns the step through a function that keeps different values apart.
func Call(function string) Step { return Step{Kind: Func, Name: function} }

// Fold returns the step through a function that gives one result for many values.
func Fold(function string) Step { return Step{Kind: Lossy, Name: function} }

// Lookup returns the step from an index to what it selects in a table.
func Lookup(table string) Step { return Step{Kind: Index, Name: table} }

// Then returns the path with more steps at its end.
func (p Path) Then(steps ...Step) Path {
	return append(append(make(Path, 0, len(p)+len(steps)), p...), steps...)
}

// Equal reports whether two paths have the same steps.
func (p Path) Equal(q Path) bool { return slices.Equal(p, q) }

// Within reports whether p is outer, or goes on from it.
func (p Path) Within(outer Path) bool { return len(p) >= len(outer) && p[:len(outer)].Equal(outer) }

// StartsWith reports whether the first step is of a kind.
func (p Path) StartsWith(kind Kind) bool { return len(p) > 0 && p[0].Kind == kind }

// Is reports whether the path is one root and no more.
func (p Path) Is(root Kind) bool { return len(p) == 1 && p[0].Kind == root }

// Has reports whether any step is of one of the kinds.
func (p Path) Has(kinds ...Kind) bool { return p.LastIndex(kinds...) >= 0 }

// LastIndex returns the place of the last step of one of the kinds, or -1.
func (p Path) LastIndex(kinds ...Kind) int {
	for i, step := range slices.Backward(p) {
		if slices.Contains(kinds, step.Kind) {
			return i
		}
	}
	return -1
}

// Before returns the path up to its last step of one of the kinds, or all of it.
func (p Path) Before(kinds ...Kind) Path {
	if i := p.LastIndex(kinds...); i >= 0 {
		return p[:i]
	}
	return p
}

// Last returns the last step, or the zero Step.
func (p Path) Last() Step {
	if len(p) == 0 {
		return Step{}
	}
	return p[len(p)-1]
}

// LastNamed returns the last step that has a name, or the zero Step.
func (p Path) LastNamed() Step {
	for _, step := range slices.Backward(p) {
		if step.Name != "" {
			return step
		}
	}
	return Step{}
}

// String spells the path as Go code that starts from x.
func (p Path) String() string {
	text := "x"
	for _, step := range p {
		switch {
		case step.Kind >= Key:
			text = strings.Fields("key value id index")[step.Kind-Key]
		case step.Kind == Field:
			text += "." + step.Name
		case step == Elem:
			text += "[…]"
		case step.Kind == Index:
			text = step.Name + "[" + text + "]"
		default:
			text = step.Name + "(" + text + ")"
		}
	}
	return text
}
