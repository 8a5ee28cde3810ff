package pin

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Order is a value of DETVET_SEED. Of its rules, the last that fits a loop
// holds, and the first fits all. It is written like this:
//
//	7                   seed 7 for all loops
//	7+                  a restless seed
//	inserted            small maps in the order of insertion
//	0,1@9f3a61c2        seed 1 at one site, and seed 0 at the others
//	0,1@0-7fffffff      seed 1 at the sites in a span
//	0,1@9f3a61c2/0-4b   seed 1 at one site, where the path to it is in a span
//
// The pinned runtime reads it in _std/runtime/seed.go.
type Order []Rule

// A Rule gives some loops a seed.
type Rule struct {
	Seed         Seed
	Sites, Paths Span
}

// A Seed selects an order. An odd number gives the reverse of the number before it.
type Seed struct {
	Number uint64
	// Restless gives each site another order each time that its loop starts.
	// Otherwise all loops over equal maps agree, which Go does not promise.
	Restless bool
	// Inserted, in place of a number, gives a map of up to eight entries the order
	// of insertion. Go gives it that order most often, so tests come to expect it.
	Inserted bool
}

func (s Seed) String() string {
	switch {
	case s.Inserted:
		return insertedSeed
	case s.Restless:
		return strconv.FormatUint(s.Number, 10) + "+"
	}
	return strconv.FormatUint(s.Number, 10)
}

const insertedSeed = "inserted"

// An ID is the hash of a site or of a path. It is never 0.
type ID uint32

// A Span is the IDs from one to another, with both.
type Span struct{ From, To ID }

// All is the span of all IDs.
var All = Span{0, math.MaxUint32}

// Everywhere returns the rule that gives all loops the seed.
func (s Seed) Everywhere() Rule { return Rule{s, All, All} }

// At returns the rule that gives one site the seed.
func (s Seed) At(site ID) Rule { return Rule{s, Span{site, site}, All} }

func (o Order) String() string {
	words := make([]string, len(o))
	for i, r := range o {
		words[i] = r.Seed.String()
		if r.Sites != All {
			words[i] += "@" + r.Sites.String()
		}
		if r.Paths != All {
			words[i] += "/" + r.Paths.String()
		}
	}
	return strings.Join(words, ",")
}

func (s Span) String() string {
	if s.From == s.To {
		return fmt.Sprintf("%x", s.From)
	}
	return fmt.Sprintf("%x-%x", s.From, s.To)
}

const spanSyntax = `[0-9a-f]{1,8}(?:-[0-9a-f]{1,8})?`

var ruleSyntax = regexp.MustCompile(`^(?:([0-9]+)\+?|` + insertedSeed + `)(@` + spanSyntax + `(?:/` + spanSyntax + `)?)?$`)

// checkOrder returns an error unless text is an Order.
func checkOrder(text string) error {
	for i, word := range strings.Split(text, ",") {
		if match := ruleSyntax.FindStringSubmatch(word); match != nil && (i > 0 || match[2] == "") {
			if _, err := strconv.ParseUint(match[1], 10, 64); err == nil || match[1] == "" {
				continue
			}
		}
		return fmt.Errorf("%q is neither a whole number from 0 up nor a seed that detvet locate has printed", text)
	}
	return nil
}

// Shortest returns the order without the rules that change nothing.
func (o Order) Shortest() Order {
	short := Order{o[0]}
	for _, r := range o[1:] {
		short = slices.DeleteFunc(short, func(old Rule) bool { return old.Sites == r.Sites && r.Paths == All })
		overlaps := func(old Rule) bool { return old.Sites.From <= r.Sites.To && r.Sites.From <= old.Sites.To }
		if len(short) == 0 || r.Seed != short[0].Seed || slices.ContainsFunc(short[1:], overlaps) {
			short = append(short, r)
		}
	}
	return short
}
