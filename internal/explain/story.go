package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/vet"
)

// A story is the fate of an order, with its steps in the user's files.
type story struct {
	outcome     leak.Outcome
	source      leak.Step
	steps       []vet.Span
	stands      vet.Position // where it is reported
	why, advice string
}

func (s story) start() vet.Position { return s.steps[0].Start }

// tell returns the stories of an analysis, by position. Of those that start alike, the one that counts is first.
func tell(driver *vet.Driver, result *vet.Result) (stories []story) {
	type standing struct {
		vet.Position
		analyzer string
	}
	findings := map[standing]*vet.Finding{}
	for _, f := range result.Findings {
		findings[standing{f.Start, f.Analyzer}] = f
		findings[standing{Position: f.Start}] = f
	}
	for _, fate := range result.Fates {
		s := story{outcome: fate.Outcome, source: fate.Steps[0], steps: fold(driver, fate.Steps), why: fate.Why, advice: fate.Advice}
		if len(s.steps) == 0 {
			continue
		}
		if s.outcome == leak.Reported {
			s.stands, _ = driver.Position(fate.Stands)
			// Another analyzer may speak for all the orders that meet at one place.
			s.conclude(cmp.Or(findings[standing{s.stands, fate.Analyzer}], findings[standing{Position: s.stands}]), fate.Analyzer)
		}
		stories = append(stories, s)
	}
	slices.SortStableFunc(stories, func(a, b story) int {
		return cmp.Or(a.start().Compare(b.start()), a.source.Compare(b.source.Place), cmp.Compare(a.source.Message, b.source.Message),
			cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.vagueness(), b.vagueness()))
	})
	return stories
}

// vagueness puts a way that has been followed into another package before the one that only says that it leaves its own.
func (s story) vagueness() int { return -len(s.steps) }

// conclude ends the story of an order that reaches a sink with no doubt. If there is no finding, a flag has held it back.
func (s *story) conclude(f *vet.Finding, analyzer string) {
	if f != nil {
		s.advice = fmt.Sprintf("%s reports: %s", f.Analyzer, f.Message)
		return
	}
	s.outcome, s.why = leak.Withheld, "flag"
	s.steps = append(s.steps, vet.Span{Start: s.steps[len(s.steps)-1].Start, Message: "held back, as it is in a test or " + analyzer + " is switched off"})
	s.advice = fmt.Sprintf("To see it, run %s with -%[1]s.tests.", analyzer)
}

// fold returns the steps that are in the analysed packages. The others are told at the call that leads to them.
func fold(driver *vet.Driver, steps []leak.Step) (spans []vet.Span) {
	var early []string
	for _, step := range steps {
		position, ok := driver.Position(step.Place)
		elsewhere := fmt.Sprintf("%s (in %s, %s:%d)", step.Message, step.Package, step.File, step.Line)
		switch {
		case ok:
			for _, message := range append(early, step.Message) {
				spans = append(spans, vet.Span{Start: position, Message: message})
			}
			early = nil
		case step.IsPassage:
		case len(spans) == 0:
			early = append(early, elsewhere)
		default:
			spans = append(spans, vet.Span{Start: spans[len(spans)-1].Start, Message: elsewhere})
		}
	}
	return spans
}

// firstOfEach keeps the story that counts for each source.
func firstOfEach(stories []story) []story {
	return slices.CompactFunc(stories, func(a, b story) bool { return a.source == b.source })
}

// startingIn returns one story for each source in a driver's packages.
func startingIn(named *vet.Driver, stories []story) []story {
	return firstOfEach(slices.DeleteFunc(slices.Clone(stories), func(s story) bool {
		_, ok := named.Position(s.source.Place)
		return !ok
	}))
}

// atLine returns the stories that start at a line or, if none does, those that are reported there. The worst is first.
func atLine(stories []story, line vet.Position) (found []story) {
	for _, position := range []func(story) vet.Position{story.start, func(s story) vet.Position { return s.stands }} {
		if len(found) == 0 {
			found = slices.DeleteFunc(slices.Clone(stories), func(s story) bool { return position(s).File != line.File || position(s).Line != line.Line })
		}
	}
	found = firstOfEach(found)
	slices.SortStableFunc(found, func(a, b story) int { return cmp.Compare(a.outcome, b.outcome) })
	return found
}
