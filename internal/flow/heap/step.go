package heap

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/detvet/detvet/internal/syntax"
)

// A Step leads from a value to one of its parts, or from a pointer to its target.
type Step struct {
	Kind stepKind
	Name string // of a field, or the constant key of a map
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
	toCaptured
	toChanged
	toAsserted
)

// The steps that have no name.
var (
	StepDeref  = Step{Kind: toTarget}
	StepElem   = Step{Kind: toElems}  // all the elements of a container, as one
	StepKey    = Step{Kind: toKeys}   // all its keys
	StepWriter = Step{Kind: toWriter} // what a bufio.Writer or an encoder forwards to
	StepResult = Step{Kind: toResult} // what a function value returns
)

// ResultStep returns the step to what a method of an interface returns, or a function value if method is "".
func ResultStep(method string) Step { return Step{toResult, method} }

// CapturedStep returns the step from a function value to something that it has captured.
func CapturedStep(name string) Step { return Step{toCaptured, name} }

// ChangedStep returns the step to what a call of a method, or of a function value if method is "", leaves behind a pointer that it is given.
func ChangedStep(method string, argument int) Step {
	return Step{toChanged, method + "/" + strconv.Itoa(argument)}
}

// IsOfCall reports whether a step leads to something that only a call of the value shows.
func (s Step) IsOfCall() bool {
	return s.Kind == toResult || s.Kind == toCaptured || s.Kind == toChanged
}

// AssertedStep returns the step from an interface to its value, if that has the type t.
func AssertedStep(t types.Type) Step {
	return Step{toAsserted, types.TypeString(types.Unalias(t), nil)}
}

// IsAssertion reports whether a step is an AssertedStep.
func (s Step) IsAssertion() bool { return s.Kind == toAsserted }

// FieldStep returns the step to a field of a struct.
func FieldStep(name string) Step { return Step{toField, name} }

// ConstantStep returns the step to the element that a map has under a constant key.
func ConstantStep(key string) Step { return Step{toConstant, key} }

func (s Step) IsField() bool { return s.Kind == toField }

func (s Step) IsConstant() bool { return s.Kind == toConstant }

// IsEntries reports whether a step leads to all the elements or keys of a container.
func (s Step) IsEntries() bool { return s.Kind == toElems || s.Kind == toKeys }

// compare orders the fields of a value.
func (f Field) compare(s Step) int {
	if f.Step.Kind != s.Kind {
		return int(f.Step.Kind) - int(s.Kind)
	}
	return strings.Compare(f.Step.Name, s.Name)
}

// TypeAt returns the type that a step leads to from a t, or nil. The cell of
// a slice, a map or a channel has the type of its header.
func TypeAt(t types.Type, step Step) types.Type {
	switch u := syntax.Core(t).(type) {
	case *types.Pointer:
		if step == StepDeref {
			return u.Elem()
		}
	case *types.Struct:
		if i := FieldIndex(u, step); i >= 0 {
			return u.Field(i).Type()
		}
	case interface{ Elem() types.Type }:
		switch m, isMap := u.(*types.Map); {
		case step == StepDeref:
			return t
		case step != StepKey:
			return u.Elem()
		case isMap:
			return m.Key()
		}
	}
	return nil
}

func FieldIndex(s *types.Struct, step Step) int {
	for i := range s.NumFields() {
		if FieldStep(s.Field(i).Name()) == step {
			return i
		}
	}
	return -1
}
