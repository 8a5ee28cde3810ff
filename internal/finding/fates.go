package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// This file puts the ways of orders into words, for detvet explain.

// Fates returns the fate that counts for each order which starts in a package or passes through it.
// The analyzers are asked for their flags.
func Fates(pass *analysis.Pass, analyzers []*analysis.Analyzer, tests bool) []leak.Fate {
	tests = tests || slices.ContainsFunc(analyzers, func(a *analysis.Analyzer) bool { return isOn(a, "tests") })
	// An order from another module is explained at the call that brings it in.
	type key struct {
		source, entry leak.Place
		kind          leak.SourceKind
	}
	var best []*narration
	index := map[key]int{}
	for _, way := range pass.ResultOf[flow.Analyzer].(*flow.Result).Ways(tests) {
		n := &narration{Way: way, pass: pass}
		if !n.tell(analyzers) {
			continue
		}
		k := key{source: n.fate.Steps[0].Place, kind: way.Source.Kind}
		if i := slices.IndexFunc(n.fate.Steps, func(s leak.Step) bool { return s.Package == pass.Pkg.Path() }); i >= 0 {
			k.entry = n.fate.Steps[i].Place
		}
		if i, ok := index[k]; !ok {
			index[k], best = len(best), append(best, n)
		} else if slices.Compare(n.rank(), best[i].rank()) < 0 {
			best[i] = n
		}
	}
	var fates []leak.Fate
	for _, n := range best {
		fates = append(fates, n.fate)
	}
	return fates
}

// Gaps returns the places where a bound has made the engine drop a known order.
func Gaps(pass *analysis.Pass) (steps []leak.Step) {
	for _, gap := range pass.ResultOf[flow.Analyzer].(*flow.Result).Findings(false).Gaps {
		message := "this function is too large to be analysed"
		if src := gap.Source; src != nil {
			message = fmt.Sprintf("%s (%s) is not followed past here, as the code is too large or too deep", sourceName(src), src.Where(pass.Fset))
		}
		steps = append(steps, leak.Step{Place: leak.Site{Node: gap.At}.Place(pass.Fset, pass.Pkg.Path()), Message: OneLine(message)})
	}
	return steps
}

// A narration is a way that is being put into words.
type narration struct {
	leak.Way
	pass *analysis.Pass
	fate leak.Fate
}

// rank orders the ways of one source. The one that says most comes first.
func (n *narration) rank() []int {
	if n.Flow == nil {
		return []int{int(n.fate.Outcome), int(n.End.Kind), len(n.fate.Steps)}
	}
	return []int{int(n.fate.Outcome), int(n.Flow.Sink.Class), len(n.fate.Steps)}
}

// add adds a step at a site. One with no place of its own stays at the step before.
func (n *narration) add(site leak.Site, step leak.Step) {
	step.Place, step.Message = site.Place(n.pass.Fset, n.pass.Pkg.Path()), OneLine(step.Message)
	if steps := n.fate.Steps; step.Line == 0 && len(steps) > 0 {
		step.Place = steps[len(steps)-1].Place
	}
	if !slices.Contains(n.fate.Steps, step) {
		n.fate.Steps = append(n.fate.Steps, step)
	}
}

func (n *narration) step(site leak.Site, message string) { n.add(site, leak.Step{Message: message}) }

// tell fills in the fate. It reports false for a way that a callee's finding covers.
func (n *narration) tell(analyzers []*analysis.Analyzer) bool {
	n.step(n.Source.Site, sourceName(n.Source)+" starts here")
	if n.Flow == nil {
		n.events(n.History)
		end := ends[n.End.Kind]
		n.step(n.End.Site, end.message)
		if n.fate.Outcome = leak.Harmless; n.End.Kind.IsLoss() {
			n.fate.Outcome = leak.Lost
		}
		n.fate.Why, n.fate.Advice = end.name, end.advice
		return true
	}
	f := n.Flow
	n.fate.Outcome = leak.Reported
	n.events(n.History)
	if f.Tie != nil && f.Tie.By != "" {
		n.step(f.Tie.Site, "ordering by "+f.Tie.By+" leaves ties")
	}
	if f.Cut != nil {
		n.step(*f.Cut, "only some entries are kept")
	}
	n.events(f.Sink.Calls)
	n.step(f.Sink.Site, "it reaches "+sinkName(f.Sink))

	sinks := *analyzerOf(f.Owner, analyzers).Flags.Lookup("sinks").Value.(*model.Classes)
	switch {
	case n.fate.Outcome == leak.Withheld:
	case n.Stands == nil:
		n.doubt(leak.Site{}, guess.Generated)
	case n.Ignore != nil:
		n.silence(leak.Site{Node: n.Ignore})
	case f.Muted.Has(f.Sink.Class):
		n.silence(leak.Site{})
	case f.Counts(sinks):
		n.fate.Analyzer, n.fate.Stands = f.Owner.String(), leak.Site{Node: n.Stands}.Place(n.pass.Fset, n.pass.Pkg.Path())
	case sinks.Has(f.Sink.Class):
		return false
	case f.Sink.Class == model.Log && f.Sink.Demoted != 0:
		n.doubt(leak.Site{}, f.Sink.Demoted)
	default:
		n.step(leak.Site{}, fmt.Sprintf("held back, as %s is not asked to report sinks of the class %s", f.Owner, f.Sink.Class))
		sinks |= model.Classes(f.Sink.Class)
		n.withhold("flag", fmt.Sprintf("To see it, pass -%s.sinks=%s.", f.Owner, &sinks))
	}
	return true
}

func (n *narration) events(history *leak.History) {
	for _, e := range history.Events() {
		switch call := Short(e.Text()); e.Kind {
		case leak.Gathered:
			n.step(e.Site, "entries are gathered in that order")
		case leak.Returned:
			n.add(e.Site, leak.Step{Message: "it comes out of " + cmp.Or(call, "this call"), IsPassage: true})
		case leak.Passed:
			n.add(e.Site, leak.Step{Message: "it goes into " + cmp.Or(call, "this call"), IsPassage: true})
		case leak.Silenced:
			n.silence(e.Site)
		case leak.Doubted:
			n.doubt(e.Site, e.Reason)
		}
	}
}

func (n *narration) doubt(at leak.Site, why guess.Doubt) {
	n.step(at, fmt.Sprintf("held back by the doubt %s: %s", why, why.Entry().Reason))
	n.withhold(why.String(), why.Entry().Advice)
}

func (n *narration) silence(at leak.Site) {
	n.step(at, "held back by //detvet:ignore")
	n.withhold("ignore", "If the directive's reason no longer holds, remove it.")
}

// withhold makes the outcome withheld. The first reason is the one that is named.
func (n *narration) withhold(why, advice string) {
	if n.fate.Outcome != leak.Withheld {
		n.fate.Outcome, n.fate.Why, n.fate.Advice = leak.Withheld, why, advice
	}
}

// sourceName names what differs from run to run.
func sourceName(s *leak.Source) string {
	subject := Short(s.Subject())
	switch s.Kind {
	case leak.Declared:
		return "the unspecified order of " + subject
	case leak.Goroutines:
		return "the order in which goroutines finish"
	case leak.CallerOrder:
		return "the order in which an unstable sort leaves ties"
	case leak.Encoder:
		return "the order in which " + cmp.Or(s.Detail, "an encoder") + " writes a map"
	case leak.Zone:
		return "the machine's time zone"
	case leak.Clock:
		return "the present time"
	case leak.Address:
		return "an address"
	case leak.Seed:
		return "the per-process seed of " + subject
	case leak.Build:
		return "the per-build output of " + subject
	}
	return strings.TrimSuffix("map order of "+subject, " of ")
}

const checkByRunning = "To check by running, use detvet locate."

var ends = [...]struct{ name, message, advice string }{
	leak.Unresolved: {"unresolved-call", "the trail ends at a call whose code detvet cannot read",
		"If the order matters there, sort first, or mark the function or the interface's method with //detvet:sink. " + checkByRunning},
	leak.AtBound: {"bound", "the trail ends here, as the code is too large or too deep",
		"Sort at the source, or split the function. " + checkByRunning},
	leak.Escaped: {"unseen-callers", "it is handed to callers that detvet may not see",
		"If a caller may rely on the order, sort before you return. If callers are meant to sort, say so with //detvet:unordered."},
	leak.Shared: {"shared-memory", "it is left in memory that other code can reach",
		"Check what reads that memory, or sort before you store. " + checkByRunning},
	leak.InError: {"error", "it decides which error there is, or what the error says",
		"If errors are compared or stored, range over the sorted keys."},
	leak.StopsEarly: {"stops-early", "the code may stop before it has dealt with every entry",
		"If it matters which entries come before the stop, range over the sorted keys."},
	leak.EarlierRounds: {"earlier-rounds", "what this round does may depend on the rounds before it",
		"If it does, range over the sorted keys. " + checkByRunning},
	leak.ChangesMap: {"changes-map", "the loop may change other entries of the map, so what a round finds depends on the order",
		"Range over the sorted keys, or collect the changes and make them after the loop."},
	leak.Paired: {"paired", "its elements are paired with those of another list, by their positions",
		"Check that both lists are in the same order, or sort them."},
	leak.Varies: {"content", "it has become the content of a value, which reaches no sink but may steer the program",
		"Check what this value decides. " + checkByRunning},
	leak.Faded: {"faded", "the trail ends here, as it is too faint to be followed further",
		checkByRunning},
	leak.Unread: {"not-interpreted", "detvet has found no path that leads here",
		checkByRunning},
	leak.Sorted:   {message: "a sort with no ties gives the entries one order"},
	leak.OneEntry: {message: "the map has one entry at most"},
	leak.Unused:   {message: "nothing that is kept or written depends on it"},
}
