package mapiter

import (
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
)

type pathStep struct{ keys, hints map[string]int }

func (s *pathStep) getKeys() map[string]int  { return s.keys }
func (s *pathStep) getHints() map[string]int { return s.hints }
func (s *pathStep) self() *pathStep          { return s }
func (s *pathStep) names() []string          { return slices.Collect(maps.Keys(s.keys)) }

func spellStep(s *pathStep) string {
	var b strings.Builder
	n := len(s.getKeys())
	switch n {
	case 0:
	case 1:
		for k := range s.getKeys() {
			b.WriteString(k)
		}
	default:
		b.WriteString(strings.Join(slices.Sorted(maps.Keys(s.getKeys())), ""))
	}
	if len(s.self().hints) <= 1 {
		for k := range s.self().hints {
			b.WriteString(k)
		}
	}
	return b.String()
}

func CleanOneEntryFromAGetter() in.Result {
	return in.Hash(spellStep(&pathStep{in.Counts(), in.Counts()}))
}

func CleanOneElementFromAGetter() in.Result {
	if s := (&pathStep{keys: in.Counts()}); len(s.names()) == 1 {
		return in.Hash(s.names()[0])
	}
	return in.Result{}
}

func LeakyOneEntryFromAnotherGetter() (text string) {
	s := &pathStep{keys: in.Counts()}
	if len(s.getHints()) <= 1 {
		for k := range s.getKeys() { // want `reaches the text`
			text += k
		}
	}
	return text
}

// A chart looks like a compressing writer, whose checksum is its own business.
type chart struct{ series map[string]int }

func (c *chart) Write(p []byte) (int, error) { return len(p), nil }
func (c *chart) Close() error                { return nil }
func (c *chart) count(name string)           { c.series[name]++ }

func (c *chart) plot(tags map[string]string) {
	name := ""
	for tag := range tags { // want `reaches a map's key`
		name += tag
	}
	c.count(name)
}
