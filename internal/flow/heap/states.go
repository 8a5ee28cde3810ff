package heap

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// HasOriginOf reports whether m comes from the same source as o, or from a part of the same input.
func (m *Mark) HasOriginOf(o *Mark) bool {
	if m.Src != nil {
		return m.Src == o.Src && (o.IsSure() || !m.IsSure())
	}
	return o.Input != nil && LeadsTo(o.Input, m.Input)
}

// A Reading is a way to turn a value into text.
type Reading struct {
	TagsOnly bool // only the fields that have a json tag count
	Format   model.Format
	Maps     model.Trait
	Name     string // of the function that reads
}

var (
	RawReading = Reading{}
	LogReading = Reading{Format: model.FmtOther}
)

func (r *Reading) same(o *Reading) bool {
	return r != nil && o != nil && r.Format == o.Format && r.Maps == o.Maps && r.TagsOnly == o.TagsOnly
}

// A Tie is a Tie as the engine holds it.
type Tie struct {
	leak.Tie
	Delegate *Loc // the input that is the comparator, if one is
	IsByKey  bool // that input gives the sort key of one element
}

// A state is what a mark says about the value that bears it. A value with no
// marks is stable.
type state uint8

const (
	// Shuffled: the same members in varying order, or the same instant in a
	// varying zone. With a tie, the value is tied. A sort, or UTC, cures it.
	Shuffled state = iota
	// Varying: the content differs, and nothing cures it.
	Varying
	// Derived: computed from an input, and so as stable as that is.
	Derived
	// Added: what a function appends to the input that this slice began as.
	Added
	// Member: filled from a map's key or value, which decides whether a sort by it ties.
	Member
	// Tagged: has a model.Trait.
	Tagged
	// Sent: a channel that a goroutine sends to.
	Sent

	// The other states belong to one loop, which settles them when it ends.

	// Entry: depends on which element this round has.
	Entry
	// Grown: a slice that each round appends its entry to. It ends shuffled.
	Grown
	// Folded: has taken in entries in a way that commutes. It ends stable.
	Folded
	// Running: a counter, or something else that earlier rounds have changed.
	Running
	// Filling: a map or a slice that earlier rounds have added to.
	Filling
)

// A take says which marks of an input a symbolic mark stands for.
type take uint8

const (
	takeNone    take = iota // the mark is concrete
	TakeOrder               // its order
	TakeContent             // all but its order
	TakeMembers             // the same, for a container, whose elements inherit these anyway
	TakeRound               // only how it depends on the caller's loops, at any depth
	TakeSize                // how its length depends on them
	TakeAll                 // everything that a format reads of it
)

// Ops is the set of operations that a running value has been through. One
// kind commutes from round to round; h*31 + c does not.
type Ops uint8

const (
	OpAdd Ops = 1 << iota
	OpMul
	OpXor
	OpOr
	OpShift
	OpFloat
	OpJoin
)

type flags uint32

const (
	Shared     flags = 1 << iota // an address that several entries can lead to
	InJSON                       // has been encoded as JSON
	ImportLine                   // joined inside an import block, which gofmt sorts
	ByChoice                     // sorted if a caller asks for it
	Counts                       // running: a count, which differs in every round
	Sortable                     // it was still an order when it came out of its call
	Foreign                      // made inside another module
	followed                     // reached through a pointer that was picked
	Stored                       // has come out of a call as a side effect
	Gofmted                      // symbolic: the input goes through gofmt
	Arriving                     // an entry that a callback is given as goroutines finish
	Prefixes                     // the order is of prefixes of one text
	Contested                    // the code shows that several entries compete for the place which this one has taken
	OfWhole                      // which entries a map has varies, and no entry does
	Built                        // the order is of something that was made of each entry, and not of the entries themselves
	InBlocks                     // the order is of runs of elements, which an inner loop has appended
	Regrouped                    // symbolic: the elements have been dealt to groups
	Popped                       // symbolic: the last element has been taken off
	LookedFor                    // the order is of the entries that pass a test which one is likely to pass
	ofElement                    // filling: of an element, and not of the container that fills up
	Unproved                     // folded: the operation is only guessed to commute
	Heaped                       // the least element is first, and the others are still shuffled
	Probed                       // symbolic: the value has been changed until the input no longer had it
	AtCursor                     // picked by a position that each call moves on, so a loop of calls gets them all
	Thinned                      // the order is of the entries that a dedupe has chosen
)

// A Mark is one fact about a value. Marks are immutable.
//
// A concrete mark names the source of an order. A symbolic mark names an input
// of the function instead, and says what becomes of the order of whatever a
// caller passes there.
type Mark struct {
	State state
	How   leak.How
	Take  take
	Ops   Ops
	Trait model.Trait
	Depth uint8         // the calls that it has come out of, up to maxDepthCounted
	Hops  uint8         // the calls that it has come through while it was frail
	Age   uint8         // the calls that it has come through while it was doubted
	Told  model.Classes // the sinks at which a callee has reported it
	Muted model.Classes // those at which a directive in a callee silences it
	// Via is, in a symbolic mark that is no order, the kind of step that leads
	// from the input to the value and says most about it. In a member, it is Index if a table was asked.
	Via    keypath.Kind
	Flags  flags
	Teller token.Pos // the callee that has reported it, if that is in this package

	Src   *leak.Source
	Input *Loc
	Read  *Reading // for takeAll
	Tie   *Tie
	Loop  *Loop
	Slot  *Loc // for running: where it is kept between rounds; for added: the input

	Part keypath.Path // which part of the entry this is

	Cut    *leak.Site // where only some elements were kept
	Gather ast.Node   // where entries were put one after another
	Call   ast.Node   // the call that brought it into this function

	History *leak.History // its doubts
}

// MaxPart bounds the steps of a mark's part. A longer one stands for all that go on from it.
const MaxPart = 16

func (m *Mark) Symbolic() bool { return m.Take != takeNone }

func IsConcrete(m *Mark) bool { return !m.Symbolic() }

func IsShuffled(m *Mark) bool { return m.State == Shuffled }

// IsOrder reports whether a sort would remove the mark.
func (m *Mark) IsOrder() bool { return m.State == Shuffled || m.State == Grown || m.State == Added }

// IsSequence reports whether the value shows an order as it is: a list, or a text that was joined from one.
func (m *Mark) IsSequence() bool {
	return m.State == Shuffled || m.State == Grown || m.State == Varying && m.How == leak.Joined
}

// Live reports whether the mark belongs to a loop that is still running.
func (m *Mark) Live() bool { return m.Loop != nil && !m.Loop.Done }

func (m *Mark) IsEntry() bool { return m.State == Entry }

// IsMapKey reports whether the value was filled from a map's key.
func (m *Mark) IsMapKey() bool { return m.State == Member && m.Part.Is(keypath.Key) }

// IsEntryOf reports whether the mark makes a value depend on l's round.
func (m *Mark) IsEntryOf(l *Loop) bool {
	return m.Loop == l && (m.State == Entry || m.State == Grown)
}

// Hidden reports whether the value is part of a sort key, on which the tied
// elements agree.
func (m *Mark) Hidden() bool {
	return m.Tie != nil && len(m.Part) > 0 && slices.ContainsFunc(m.Tie.Keys, m.Part.Within)
}

// IsCut reports whether only some were kept of the elements that tie, or that pass a test which is made for several to pass.
func (m *Mark) IsCut() bool {
	// What a loop leaves of its last round is seldom meant as a choice.
	isMeant := m.Cut != nil || m.Tie != nil && m.Tie.Kind == leak.BestSoFar
	isRace := m.Tie != nil || m.Flags&(Prefixes|Contested) != 0 || m.Symbolic() && m.IsSure()
	return m.State == Varying && m.How.Selects() && isRace && isMeant && !m.Hidden()
}

// Covers reports whether o says nothing that m does not.
func (m *Mark) Covers(o *Mark) bool {
	return m == o || m.State == o.State && m.Input == o.Input && m.Src == o.Src && m.Loop == o.Loop &&
		m.Take == o.Take && m.How == o.How && m.Tie == o.Tie && m.Slot == o.Slot && m.Trait == o.Trait &&
		m.Flags == o.Flags && m.Muted&^o.Muted == 0 && m.Call == o.Call && (m.Read == o.Read || m.Read.same(o.Read)) &&
		(m.IsSure() || !o.IsSure()) && (m.State != Running || m.Ops&o.Ops == o.Ops) && m.Part.Equal(o.Part)
}

func (m *Mark) Same(o *Mark) bool { return m.Covers(o) && m.IsSure() == o.IsSure() }

// With returns a changed copy.
func (m *Mark) With(change func(*Mark)) *Mark {
	c := *m
	change(&c)
	return &c
}

func (m *Mark) As(s state) *Mark {
	c := *m
	c.State = s
	return &c
}

func (m *Mark) Flagged(f flags) *Mark {
	return m.With(func(c *Mark) { c.Flags |= f })
}

// Vary returns the mark of what comes of an order when it turns into content.
func (m *Mark) Vary(how leak.How) *Mark {
	c := *m
	if m.State == Grown {
		c.State, c.Part = Entry, keypath.WholeKey.Then(keypath.Call(""))
		return &c
	}
	c.State, c.How, c.Loop = Varying, how, nil
	c.Flags &^= Shared
	if !how.Selects() {
		c.Part = nil
	}
	return &c
}

// then returns the mark of a value that is one step further from the entry,
// or nil if the step loses the mark.
func (m *Mark) then(step keypath.Step) *Mark {
	switch {
	case m.State == Member || m.State == Tagged || m.State == Sent:
		return nil
	case m.Symbolic() && m.Take != TakeOrder:
		if step.Kind != keypath.Field && step.Kind > m.Via {
			return m.computed(step.Kind, m.Ops)
		}
	case (m.State == Entry || m.State == Varying && m.How.Selects() && (m.Tie != nil || m.Symbolic())) &&
		len(m.Part) > 0 && len(m.Part) < MaxPart:
		return m.With(func(c *Mark) { c.Part = c.Part.Then(step) })
	}
	return m
}

// IsOwn reports whether no two entries have the same such part.
func IsOwn(part keypath.Path) bool {
	return part.StartsWith(keypath.Key) && !part.Has(keypath.Field, keypath.Index, keypath.Lossy) || part.Is(keypath.ID)
}

// IsLikelyUnique reports whether two entries that agree on the part are likely
// to be the same thing.
func IsLikelyUnique(part keypath.Path) bool {
	if part.Has(keypath.Lossy) {
		return false
	}
	if i := part.LastIndex(keypath.Field, keypath.Index); i >= 0 {
		return part[i] == keypath.Elem || !part[i].Readable && guess.IsIdentity(part[i].Name) || i < len(part)-1
	}
	return !part.Is(keypath.Value)
}

// IsIdentityField reports whether the part is a field that is named like an ID.
func IsIdentityField(part keypath.Path) bool {
	return part.Last().Kind == keypath.Field && guess.IsIdentity(part.Last().Name)
}

// IsSurelyOwn is isOwn with no guess: the part is the key itself, or a text that has it.
func IsSurelyOwn(part keypath.Path) bool {
	return part.StartsWith(keypath.Key) && !slices.ContainsFunc(part[1:], func(s keypath.Step) bool { return s != keypath.Call("+") })
}
