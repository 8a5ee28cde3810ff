package leak

import (
	"cmp"
	"go/ast"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// A Setting is the value that a boolean operand must have. The zero setting asks for nothing.
type Setting struct {
	Operand int // counted from 1
	Off     bool
}

// A Sink is where a leak ends.
type Sink struct {
	Site
	Class     model.Class
	Name      string   // of the function that is called, or that returns
	Via       ast.Node // the call that leads to it, if it is in a callee
	JSON      bool
	Key       bool     // a map's key, or an operand of ==
	Tagged    bool     // a field with a json tag
	IsKept    bool     // such a field, which is not seen to leave the package
	IsList    bool     // a list that an exported function returns
	IsPrinted bool     // to standard output
	Declared  bool     // by //detvet:sink
	Calls     *History // all the calls that lead to it, when tracing
	To        model.Destination
	InTurn    bool // the order of the calls counts too
	// Demoted is why output is taken to be a log, if that is a guess.
	Demoted guess.Doubt

	Needs    Setting // of the function that leads to it
	Distance uint8   // the calls on the way to it that do more than pass their arguments on
	Depth    uint8   // all the calls on the way to it, up to maxForeignSinkDepth
	IsStream bool    // the data leaves the program here
	Aside    bool    // it is printed only in some case
	Direct   bool    // the call is of the writer's own method
}

// Call returns the sink, or the call that leads to it from the function that is being analysed.
func (s Sink) Call() ast.Node { return cmp.Or(s.Via, s.Node) }

// AsLog returns the sink as one of class log, for a reason.
func (s Sink) AsLog(why guess.Doubt) Sink {
	s.Class, s.Demoted = model.Log, why
	return s
}
