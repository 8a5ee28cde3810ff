package mapiter

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

// The cases of this file are about how far a guess is followed.

type catalog struct{ sizes map[string]int }

func (c *catalog) anyLarge() string {
	for name, n := range c.sizes { // want `decides which entry`
		if n > 2 {
			return name
		}
	}
	return ""
}

func LeakyPickFromReceiver() in.Result { return in.Hash((&catalog{in.Counts()}).anyLarge()) }

// A Chain has one engine, for a reason that its getter does not show.
type Chain struct{ Engines, Peers map[string]int }

func (c *Chain) Engine() string {
	for name := range c.Engines {
		return name
	}
	return ""
}

func CleanGetterOfSoleEntry() bool {
	return (&Chain{Engines: map[string]int{"pow": 1}}).Engine() == "pow"
}

func (c *Chain) Peer() string {
	for name := range c.Peers { // want `decides which entry reaches the hash`
		return name
	}
	return ""
}

func LeakyGetterHashed() in.Result { return in.Hash((&Chain{Peers: in.Counts()}).Peer()) }

func holderOfLock() string {
	for name, waits := range lockTable() {
		if waits < 1 {
			return name
		}
	}
	return ""
}

func lockTable() map[string]int { return map[string]int{"a": 0, "b": 1, "c": 2} }

func CleanPickFromFetchedMap() in.Result { return in.Hash(holderOfLock()) }

func someNames(n int) []string { return slices.Collect(maps.Keys(in.Counts()))[:n] } // want `decides which entries`

func LeakyCutOfFetchedMap() in.Result { return in.Hash(slices.Sorted(slices.Values(someNames(3)))...) }

func joinedNames() string { return strings.Join(slices.Collect(maps.Keys(in.Counts())), " ") } // want `a map's key`

func remember(seen map[string]bool, key string) { seen[key] = true }

func LeakyKeyThroughHelpers() map[string]bool {
	seen := map[string]bool{}
	remember(seen, joinedNames())
	return seen
}

func nameList() (text string) {
	for name := range in.Counts() {
		text += name + " "
	}
	return text
}

func namesPage() string { return "<p>" + nameList() + "</p>" }

func note(seen map[string]bool, text string) { remember(seen, text) }

func KeyFarFromItsSource(seen map[string]bool) { note(seen, namesPage()) }

type mail struct{ to []string }

type outbox struct{ next *mail }

func (m *mail) send(w io.Writer) { fmt.Fprintln(w, m.to) }

func deliver(w io.Writer, m *mail) { printAll(w, m.to) }

func printAll(w io.Writer, list []string) { fmt.Fprintln(w, list) }

func flush(w io.Writer, o *outbox) { deliver(w, o.next) }

func recipients(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }

func newMail(m map[string]int) *mail { return &mail{recipients(m)} }

func NearSourceFarSink(w io.Writer, m map[string]int) {
	flush(w, &outbox{&mail{slices.Collect(maps.Keys(m))}}) // want `reaches the output`
}

func FarSourceNearSink(w io.Writer, m map[string]int) {
	newMail(m).send(w) // want `reaches the output`
}

func FarSourceFarSink(w io.Writer, m map[string]int) { flush(w, &outbox{newMail(m)}) }

type report struct{ lines []string }

func (r *report) String() string { return strings.Join(r.lines, "\n") }

func (r *report) Fill(m map[string]int) { r.lines = recipients(m) } // want `the text that String returns`

type abstract struct{ lines []string }

func (d *abstract) String() string { return strings.Join(d.lines, "\n") }

func linesOf(m map[string]int) []string { return newMail(m).to }

func (d *abstract) Fill(m map[string]int) { d.lines = linesOf(m) }

func parseWords(text string) map[string]bool {
	words := map[string]bool{}
	for text != "" {
		word := text[:strings.Index(text, " ")+1]
		words[word], text = true, text[len(word):]
	}
	return words
}

func CleanKeysFoundByAParser() map[string]bool { return parseWords(nameList()) }

type Stack struct{ members []string }

func (s *Stack) Load(m map[string]int) { s.members = recipients(m) }

func (s *Stack) Namespace() string { return path.Dir(s.members[0]) }

type Preview struct{ members []string }

func (p *Preview) Load(m map[string]int) { p.members = recipients(m) } // want `decides which entries`

func (p *Preview) Head() string { return strings.Join(p.members[:3], " ") }

type secret struct{ data map[string]int }

func clusterOf(s *secret) string {
	for cluster := range s.data {
		return cluster
	}
	return ""
}

func CleanPickFromAParametersField() in.Result {
	return in.Hash(clusterOf(&secret{map[string]int{in.Slow("primary"): 1}}))
}

// No sort of a result undoes the choice that its package has made.
func LeakyPickInOtherPackage() in.Result {
	return in.Hash((&lib.Pool{Members: in.Counts()}).Any()) // want `decides which entry .*; the order starts in another package, so range over sorted keys at lib.go:\d+$`
}

func LeakyPickOfOtherPackagesList() in.Result {
	return in.Hash(lib.Entries(in.Counts())[0].Word) // want `decides which entry .*; the order starts in another package, so range over sorted keys at lib.go:\d+$`
}
