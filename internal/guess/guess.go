// Package guess is the catalogue of detvet's guesses, and the words that they rest on.
//
// A guess is a reason to think that an order does no harm, which the code does
// not prove: a name, a habit of programmers, or a distance. The engine never
// forgets an order because of one. It attaches a [Doubt] to the order, and
// follows it further. A leak that has a doubt is withheld.
//
// To add a doubt, add a constant and its entry in catalogue.go. A test checks
// that the entry's example is withheld for that reason.
package guess

// A Rule is a question that detvet can only guess the answer to. Each doubt is a case of one.
type Rule uint8

// The rules.
const (
	Cardinality Rule = iota
	Selectivity
	MaybeSorted
	Audience
	Route
	Repairable
	Vocabulary
)

var rules = [...]struct{ name, question string }{
	Cardinality: {"cardinality", "Does this map hold at most one entry here?"},
	Selectivity: {"selectivity", "Can at most one entry pass this test, or share this key?"},
	MaybeSorted: {"maybe sorted", "Might something that detvet cannot read have sorted it?"},
	Audience:    {"audience", "Is the reader a program, a user, or someone who is debugging?"},
	Route:       {"route", "How much of the way from the source to the sink is assumed?"},
	Repairable:  {"repairable", "Is it in code that the user can change?"},
	Vocabulary:  {"vocabulary", "What do these names suggest?"},
}

func (r Rule) String() string { return rules[r].name }

// Question returns what the rule decides.
func (r Rule) Question() string { return rules[r].question }

// A Doubt names one guess. The zero Doubt stands for none: the code proves the point.
type Doubt uint8

// An Entry describes a doubt.
type Entry struct {
	Name    string
	Rule    Rule
	Reason  string // why the leak may be none
	Advice  string // what a user can check or do
	Example string // declarations with a leak that the doubt holds back
}

// Entry returns the description of a doubt.
func (d Doubt) Entry() Entry { return catalogue[d] }

func (d Doubt) String() string { return catalogue[d].Name }

// All returns every doubt, in the order of their rules.
func All() []Doubt {
	var all []Doubt
	for d := range Doubt(len(catalogue)) {
		all = append(all, d)
	}
	return all[1:]
}
