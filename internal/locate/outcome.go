package locate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/pin"
	"github.com/detvet/detvet/internal/replay"
	"github.com/detvet/detvet/internal/terminal"
)

// An outcome is what the command prints.
type outcome struct {
	Verdict verdict `json:"verdict"`
	Sites   []site  `json:"sites"`
	Runs    int     `json:"runs"`
	Orders  int     `json:"orders"` // those tried on all loops at once
	Loops   int     `json:"loops"`  // the sites that have met a map of two or more entries
	// Unplaced is a difference between orders that no set of sites accounts for.
	Unplaced *effect            `json:"unplaced,omitempty"`
	Diff     *replay.Difference `json:"diff,omitempty"` // between two runs under one order
	Replay   *replay.Outcome    `json:"replay,omitempty"`
	Stale    []string           `json:"stale,omitempty"`
	Error    string             `json:"error,omitempty"`
}

// A site is one loop of a cause.
type site struct {
	pin.Frame
	Source  string      `json:"source,omitempty"`
	Callers []pin.Frame `json:"callers,omitempty"`
	Feeders []pin.Frame `json:"feeders,omitempty"`
	Cause   int         `json:"cause"` // from 1; loops that matter only together share it
	effect
}

// An effect is the difference that a cause makes.
type effect struct {
	Tests  []string           `json:"tests,omitempty"`
	Diff   *replay.Difference `json:"diff"`
	Seeds  [2]string          `json:"seeds"` // for the "-" side and for the "+" side
	Repeat [2]string          `json:"repeat"`
}

// addCauses describes what a search has found. The command and stdin are as the user typed them.
func (o *outcome) addCauses(s *search, command []string, stdin string, sources *sources) error {
	input := ""
	if stdin != "" && stdin != "-" {
		input = " < " + terminal.Command(stdin)
	}
	var groups [][]site
	for _, c := range s.causes {
		diff, err := replay.Compare(c.results[0], c.results[1])
		if err != nil {
			return err
		}
		e := effect{Tests: c.tests, Diff: diff}
		for i, order := range c.orders {
			e.Seeds[i] = order.Shortest().String()
			e.Repeat[i] = terminal.Command(append([]string{"detvet", "pin", "-seed", e.Seeds[i], "--"}, command...)...) + input
		}
		if len(c.rules) == 0 {
			o.Unplaced = &e
			continue
		}
		var group []site
		for i, rule := range c.rules {
			logged := s.sites[rule.Sites.From]
			at := site{Frame: sources.place(logged.Frame), effect: e}
			at.Source = sources.text(at.Frame)
			for _, caller := range logged.Paths[c.paths[i]] {
				at.Callers = append(at.Callers, sources.place(caller))
			}
			for _, id := range c.feeders {
				at.Feeders = append(at.Feeders, sources.place(s.sites[id].Frame))
			}
			group = append(group, at)
		}
		slices.SortStableFunc(group, byPlace)
		groups = append(groups, group)
	}
	slices.SortStableFunc(groups, func(a, b []site) int { return slices.CompareFunc(a, b, byPlace) })
	for i, group := range groups {
		for _, at := range group {
			at.Cause = i + 1
			o.Sites = append(o.Sites, at)
		}
	}
	return nil
}

func byPlace(a, b site) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) }

// replayRuns gives each of replay's environments two runs.
const replayRuns = 14

// addReplay says how the result varies under the order that was unsteady.
func (o *outcome) addReplay(ctx context.Context, options *replay.Options, u *unsteady, progress terminal.Progress) (err error) {
	if o.Diff, err = replay.Compare(u.results[0], u.results[1]); err != nil {
		return err
	}
	options.Runs, options.Env = min(options.Runs, replayRuns), append(options.Env, pin.Environ(u.order, "")...)
	replayed, err := replay.Replay(ctx, options, progress)
	if ctx.Err() != nil {
		return err
	}
	// Replay may have missed a rare result, or met a timeout. The two runs still stand.
	if o.Runs += replayed.Runs; err == nil && replayed.Diff != nil {
		o.Replay = &replayed
	}
	return nil
}

func (o outcome) text() string {
	loops := terminal.Count(o.Loops, "loop", "loops")
	switch {
	case o.Verdict == stable:
		return fmt.Sprintf("stable: the same result under %d orders; %s over maps ran\n", o.Orders, loops) + replay.StaleWarning(o.Stale)
	case o.Verdict == other && o.Replay != nil:
		return "other: the result varies under one map order, so the cause is elsewhere\nwith that order pinned, replay says:\n" + o.Replay.Text()
	case o.Verdict == other:
		return "other: the result varies under one map order, so the cause is elsewhere\n" + o.Diff.Text("")
	}
	var b strings.Builder
	fmt.Fprintf(&b, "map: the result depends on map order (%s ran; %d orders, %d runs)\n", loops, o.Orders, o.Runs)
	for i, at := range o.Sites {
		if i > 0 && o.Sites[i-1].Cause == at.Cause {
			b.WriteString("only together with\n")
		} else {
			b.WriteString("\n")
		}
		fmt.Fprintf(&b, "%s:%d: %s\n", terminal.Safe(at.File), at.Line, terminal.Safe(at.Source))
		fmt.Fprintf(&b, "  in %s\n", terminal.Safe(at.Function))
		for _, f := range slices.Compact(slices.Clone(at.Callers)) { // a recursive call is shown once
			fmt.Fprintf(&b, "  called at %s:%d in %s\n", terminal.Safe(f.File), f.Line, terminal.Safe(f.Function))
		}
		for _, f := range at.Feeders {
			fmt.Fprintf(&b, "  its keys are inserted in the order of the loop at %s:%d\n", terminal.Safe(f.File), f.Line)
		}
		if i+1 == len(o.Sites) || o.Sites[i+1].Cause != at.Cause {
			b.WriteString(at.effect.text())
		}
	}
	if o.Unplaced != nil {
		b.WriteString("\nno loop could be named for this difference; the program may be built in another folder each time\n" + o.Unplaced.text())
	}
	return b.String()
}

func (e effect) text() string {
	text := e.Diff.Text("")
	if len(e.Tests) > 0 {
		text = ""
		for _, name := range e.Tests {
			text += "breaks " + terminal.Safe(name) + "\n"
		}
	}
	text += "to repeat:\n"
	for i, sign := range []string{"-", "+"} {
		if len(e.Tests) > 0 {
			sign = []string{"without:", "with:   "}[i]
		}
		text += "  " + sign + " " + e.Repeat[i] + "\n"
	}
	return text
}
