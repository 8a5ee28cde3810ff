package mapiter

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
)

// A Stable gives its callers lists, and no sink is in sight.
type Stable struct{ stalls map[string]int }

type Stall struct {
	Name string
	Size int
}

func (s *Stable) Stalls() (all []Stall) {
	for name, size := range s.stalls { // want `reaches the list that Stalls returns`
		all = append(all, Stall{name, size})
	}
	return all
}

func LeakyPublishedList() any { return (&Stable{in.Counts()}).Stalls() }

// Occupants only lists the keys, so nobody expects an order.
func (s *Stable) Occupants() (all []string) {
	for name := range s.stalls {
		all = append(all, name)
	}
	return all
}

func CleanPlainListing() int { return len((&Stable{in.Counts()}).Occupants()) }

// Signs is sorted by its caller, so this package knows that it has no order.
func (s *Stable) Signs() (all []string) {
	for name := range s.stalls {
		all = append(all, strings.ToUpper(name))
	}
	return all
}

func CleanPublishedListIsSorted() []string {
	signs := (&Stable{in.Counts()}).Signs()
	slices.Sort(signs)
	return signs
}

type Inventory struct {
	Stalls []Stall
	spare  []Stall
}

func (s *Stable) Inventory() *Inventory {
	inventory := new(Inventory)
	for name, size := range s.stalls { // want `reaches the list that Inventory returns`
		inventory.Stalls = append(inventory.Stalls, Stall{name, size})
	}
	for name, size := range s.stalls {
		inventory.spare = append(inventory.spare, Stall{name, size})
	}
	return inventory
}

func LeakyPublishedInAField() any { return (&Stable{in.Counts()}).Inventory().Stalls }

// A Barn keeps what its constructor has built, and a getter hands it out.
type Barn struct{ stalls []Stall }

func NewBarn() *Barn {
	b := new(Barn)
	for name, size := range in.Counts() { // want `reaches the list that AllStalls returns`
		b.stalls = append(b.stalls, Stall{name, 2 * size})
	}
	return b
}

func (b *Barn) AllStalls() []Stall { return b.stalls }

func LeakyPublishedByAGetter() any { return NewBarn().AllStalls() }

// WithGuests keeps the order of its argument, so the list is one whose order counts.
func (s *Stable) WithGuests(guests []string) []string {
	all := slices.Clone(guests)
	for name := range s.stalls { // want `reaches the list that WithGuests returns`
		all = append(all, name)
	}
	return all
}

func LeakyListingAfterAList() any { return (&Stable{in.Counts()}).WithGuests([]string{"owl"}) }

func (s *Stable) Doors() (all []Stall) {
	for _, name := range s.inmates() { // want `reaches the list that Doors returns`
		all = append(all, Stall{Name: "door of " + name})
	}
	return all
}

func (s *Stable) inmates() []string { return slices.Collect(maps.Keys(s.stalls)) }

func LeakyBuiltFromAListing() any { return (&Stable{in.Counts()}).Doors() }

func (s *Stable) Some(limit int) (some []string) {
	for name := range s.stalls { // want `decides which entries reach the list that Some returns`
		if len(some) >= limit {
			break
		}
		some = append(some, name)
	}
	return some
}

func LeakyPublishedUpToALimit() any { return (&Stable{in.Counts()}).Some(3) }

type stableConfig struct {
	Names []string `yaml:"names"`
}

func configOf(s *Stable) stableConfig {
	return stableConfig{slices.Collect(maps.Keys(s.stalls))} // want `reaches a field with a yaml tag`
}

func LeakyYAMLTag() any { return configOf(&Stable{in.Counts()}).Names }

type Page struct{ Title, Body string }

func (s *Stable) Pages() []Page {
	var body strings.Builder
	for name := range s.stalls { // want `reaches the text that Pages returns`
		body.WriteString(name)
	}
	return []Page{{"stalls", body.String()}}
}

func LeakyTextInAResult() any { return (&Stable{in.Counts()}).Pages() }

func LeakySeparatorIsTakenOff() in.Result {
	var b bytes.Buffer
	for name := range in.Counts() { // want `reaches the hash`
		b.WriteString(name + ", ")
		b.Truncate(b.Len() - 1)
	}
	return in.Hash(b.String())
}

func CleanBufferIsTruncatedToItsStart() in.Result {
	var b bytes.Buffer
	for name := range in.Counts() {
		b.WriteString(name)
		b.Truncate(0)
	}
	return in.Hash(b.String())
}
