package flow

import "strings"

// A step leads from a value to one of its parts, or from a pointer to its target.
type step struct {
	kind stepKind
	name string // of a field, or the constant key of a map
}

type stepKind uint8

const (
	toResult stepKind = 1 + iota
	toTarget
	toConstant
	toField
	toElems
	toKeys
	toWriter
)

// The steps that have no name.
var (
	stepDeref  = step{kind: toTarget}
	stepElem   = step{kind: toElems}  // all the elements of a container, as one
	stepKey    = step{kind: toKeys}   // all its keys
	stepWriter = step{kind: toWriter} // what a bufio.Writer or an encoder forwards to
	stepResult = step{kind: toResult} // what a function value returns
)

// fieldStep returns the step to a field of a struct.
func fieldStep(name string) step { return step{toField, name} }

// constantStep returns the step to the element that a map has under a constant key.
func constantStep(key string) step { return step{toConstant, key} }

func (s step) isField() bool    { return s.kind == toField }
func (s step) isConstant() bool { return s.kind == toConstant }

// isEntries reports whether a step leads to all the elements or keys of a container.
func (s step) isEntries() bool { return s.kind == toElems || s.kind == toKeys }

// compare orders the fields of a value.
func (f field) compare(s step) int {
	if f.step.kind != s.kind {
		return int(f.step.kind) - int(s.kind)
	}
	return strings.Compare(f.step.name, s.name)
}
