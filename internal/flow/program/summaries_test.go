package program

import (
	"bytes"
	"fmt"
	"testing"
)

// A fact passes through packages that do not read it, before it comes to one that does.
func TestSummariesSurviveTheirJourney(t *testing.T) {
	for _, count := range []int{0, 1, 5000} {
		var list Summaries
		summaryOf := func(i int) []byte { return fmt.Appendf(nil, "\x00summary %d", i) }
		for i := range count {
			list = list.With(fmt.Sprint("F", i), summaryOf(i))
		}
		fact := NewSummariesFact(list)
		for range 3 {
			data, err := fact.GobEncode()
			if err != nil {
				t.Fatal(err)
			}
			if count > 1 && len(data) > len(list)/2 {
				t.Errorf("%d bytes of summaries travel as %d", len(list), len(data))
			}
			fact = new(SummariesFact)
			if err := fact.GobDecode(data); err != nil {
				t.Fatal(err)
			}
			clear(data) // gob uses its buffer again
		}
		if !bytes.Equal(fact.Summaries(), list) {
			t.Fatalf("%d summaries have changed on the way", count)
		}
		if got := fact.Summaries().Find(fmt.Sprint("F", count-1)); count > 0 && !bytes.Equal(got, summaryOf(count-1)) {
			t.Errorf("the last of %d summaries is %q", count, got)
		}
		if got := fact.Summaries().Find("F"); got != nil {
			t.Errorf("a function that has no summary has %q", got)
		}
	}
}
