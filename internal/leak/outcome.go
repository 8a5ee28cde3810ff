// Package leak holds what the engine hands on: sources, sinks, the ways between
// them, and the doubts about those. It is plain data.
package leak

import (
	"fmt"
	"slices"
)

// An Outcome is what becomes of a source. If its ways differ, the least counts.
type Outcome uint8

// The outcomes.
const (
	Reported Outcome = iota // it reaches a sink
	Withheld                // it reaches a sink, but a doubt, a flag or a directive holds it back
	Lost                    // it reaches an unresolved call or a bound, or leaves the analysed code
	Harmless                // facts alone show that it cannot change a result
)

var outcomeNames = []string{"reported", "withheld", "lost", "harmless"}

func (o Outcome) String() string { return outcomeNames[o] }

// MarshalText returns the outcome's name.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads an outcome's name.
func (o *Outcome) UnmarshalText(text []byte) error {
	i := slices.Index(outcomeNames, string(text))
	if i < 0 {
		return fmt.Errorf("unknown outcome %q", text)
	}
	*o = Outcome(i)
	return nil
}
