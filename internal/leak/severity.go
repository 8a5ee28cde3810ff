package leak

import (
	"fmt"
	"slices"
)

// A Severity says how much harm a leak is likely to do. The worst is the least.
type Severity uint8

// The severities.
const (
	Error   Severity = iota // it changes an identity or a decision
	Warning                 // it changes something that is kept or diffed
	Note                    // it changes what a person glances at, or bytes that are read back into a map
)

var severityNames = []string{"error", "warning", "note"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText returns the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, string(text))
	if i < 0 {
		return fmt.Errorf("unknown severity %q; the severities are error, warning and note", text)
	}
	*s = Severity(i)
	return nil
}
