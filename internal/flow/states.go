package flow

import (
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// A state is what a mark says about the value that bears it. A value with no
// marks is stable.
type state uint8

const (
	// shuffled: the same members in varying order, or the same instant in a
	// varying zone. With a tie, the value is tied. A sort, or UTC, cures it.
	shuffled state = iota
	// varying: the content differs, and nothing cures it.
	varying
	// derived: computed from an input, and so as stable as that is.
	derived
	// added: what a function appends to the input that this slice began as.
	added
	// member: filled from a map's key or value, which decides whether a sort by it ties.
	member
	// tagged: has a model.Trait.
	tagged
	// sent: a channel that a goroutine sends to.
	sent

	// The other states belong to one loop, which settles them when it ends.

	// entry: depends on which element this round has.
	entry
	// grown: a slice that each round appends its entry to. It ends shuffled.
	grown
	// folded: has taken in entries in a way that commutes. It ends stable.
	folded
	// running: a counter, or something else that earlier rounds have changed.
	running
	// filling: a map or a slice that earlier rounds have added to.
	filling
)

// A take says which marks of an input a symbolic mark stands for.
type take uint8

const (
	takeNone    take = iota // the mark is concrete
	takeOrder               // its order
	takeContent             // all but its order
	takeMembers             // the same, for a container, whose elements inherit these anyway
	takeRound               // only how it depends on the caller's loops, at any depth
	takeSize                // how its length depends on them
	takeAll                 // everything that a format reads of it
)

// ops is the set of operations that a running value has been through. One
// kind commutes from round to round; h*31 + c does not.
type ops uint8

const (
	opAdd ops = 1 << iota
	opMul
	opXor
	opOr
	opShift
	opFloat
	opJoin
)

type flags uint32

const (
	shared     flags = 1 << iota // an address that several entries can lead to
	inJSON                       // has been encoded as JSON
	importLine                   // joined inside an import block, which gofmt sorts
	byChoice                     // sorted if a caller asks for it
	counts                       // running: a count, which differs in every round
	sortable                     // it was still an order when it came out of its call
	foreign                      // made inside another module
	followed                     // reached through a pointer that was picked
	stored                       // has come out of a call as a side effect
	gofmted                      // symbolic: the input goes through gofmt
	arriving                     // an entry that a callback is given as goroutines finish
	prefixes                     // the order is of prefixes of one text
	inBlocks                     // the order is of runs of elements, which an inner loop has appended
	regrouped                    // symbolic: the elements have been dealt to groups
	popped                       // symbolic: the last element has been taken off
	lookedFor                    // the order is of the entries that pass a test which one is likely to pass
	ofElement                    // filling: of an element, and not of the container that fills up
	unproved                     // folded: the operation is only guessed to commute
	thinned                      // the order is of the entries that a dedupe has chosen
)

// A mark is one fact about a value. Marks are immutable.
//
// A concrete mark names the source of an order. A symbolic mark names an input
// of the function instead, and says what becomes of the order of whatever a
// caller passes there.
type mark struct {
	state  state
	how    How
	take   take
	ops    ops
	flags  flags
	trait  model.Trait
	depth  uint8         // the calls that it has come out of, up to maxDepthCounted
	hops   uint8         // the calls that it has come through while it was frail
	age    uint8         // the calls that it has come through while it was doubted
	told   model.Classes // the sinks at which a callee has reported it
	teller ast.Node      // that callee, if it is in this package

	src   *Source
	input *loc
	read  *reading // for takeAll
	tie   *sortTie
	loop  *loop
	slot  *loc // for running: where it is kept between rounds; for added: the input

	part keypath.Path // which part of the entry this is
	// via is, in a symbolic mark that is no order, the kind of step that leads
	// from the input to the value and says most about it.
	via keypath.Kind

	cut    *Site    // where only some elements were kept
	gather ast.Node // where entries were put one after another
	call   ast.Node // the call that brought it into this function

	history *History // its doubts
}

// maxPart bounds the steps of a mark's part. A longer one stands for all that go on from it.
const maxPart = 16

func (m *mark) symbolic() bool { return m.take != takeNone }

func isConcrete(m *mark) bool { return !m.symbolic() }

func isShuffled(m *mark) bool { return m.state == shuffled }

// isOrder reports whether a sort would remove the mark.
func (m *mark) isOrder() bool { return m.state == shuffled || m.state == grown || m.state == added }

// live reports whether the mark belongs to a loop that is still running.
func (m *mark) live() bool { return m.loop != nil && !m.loop.done }

func (m *mark) isEntry() bool { return m.state == entry }

// isMapKey reports whether the value was filled from a map's key.
func (m *mark) isMapKey() bool { return m.state == member && m.part.Is(keypath.Key) }

// isEntryOf reports whether the mark makes a value depend on l's round.
func (m *mark) isEntryOf(l *loop) bool {
	return m.loop == l && (m.state == entry || m.state == grown)
}

// hidden reports whether the value is part of a sort key, on which the tied
// elements agree.
func (m *mark) hidden() bool {
	return m.tie != nil && len(m.part) > 0 && slices.ContainsFunc(m.tie.keys, m.part.Within)
}

// isCut reports whether only some of the tied elements were kept, as far as is known.
func (m *mark) isCut() bool {
	// What a loop leaves of its last round is seldom meant as a choice.
	isMeant := m.cut != nil || m.tie != nil && m.tie.Kind == BestSoFar
	return m.state == varying && m.how.selects() && (m.tie != nil || m.symbolic() && m.isSure()) && isMeant && !m.hidden()
}

// covers reports whether o says nothing that m does not.
func (m *mark) covers(o *mark) bool {
	return m == o || m.state == o.state && m.input == o.input && m.src == o.src && m.loop == o.loop &&
		m.take == o.take && m.how == o.how && m.tie == o.tie && m.slot == o.slot && m.trait == o.trait &&
		m.flags == o.flags && m.call == o.call && (m.read == o.read || m.read.same(o.read)) &&
		(m.isSure() || !o.isSure()) && m.part.Equal(o.part)
}

func (m *mark) same(o *mark) bool { return m.covers(o) && m.isSure() == o.isSure() }

// with returns a changed copy.
func (m *mark) with(change func(*mark)) *mark {
	c := *m
	change(&c)
	return &c
}

func (m *mark) as(s state) *mark {
	c := *m
	c.state = s
	return &c
}

func (m *mark) flagged(f flags) *mark {
	return m.with(func(c *mark) { c.flags |= f })
}

// vary returns the mark of what comes of an order when it turns into content.
func (m *mark) vary(how How) *mark {
	c := *m
	if m.state == grown {
		c.state, c.part = entry, keypath.WholeKey.Then(keypath.Call(""))
		return &c
	}
	c.state, c.how, c.loop = varying, how, nil
	c.flags &^= shared
	if !how.selects() {
		c.part = nil
	}
	return &c
}

// then returns the mark of a value that is one step further from the entry,
// or nil if the step loses the mark.
func (m *mark) then(step keypath.Step) *mark {
	switch {
	case m.state == member || m.state == tagged || m.state == sent:
		return nil
	case m.symbolic() && m.take != takeOrder:
		if step.Kind != keypath.Field && step.Kind > m.via {
			return m.with(func(c *mark) { c.via = step.Kind })
		}
	case (m.state == entry || m.state == varying && m.how.selects() && (m.tie != nil || m.symbolic())) &&
		len(m.part) > 0 && len(m.part) < maxPart:
		return m.with(func(c *mark) { c.part = c.part.Then(step) })
	}
	return m
}

// isOwn reports whether no two entries have the same such part.
func isOwn(part keypath.Path) bool {
	return part.StartsWith(keypath.Key) && !part.Has(keypath.Field, keypath.Index, keypath.Lossy) || part.Is(keypath.ID)
}

// isLikelyUnique reports whether two entries that agree on the part are likely
// to be the same thing.
func isLikelyUnique(part keypath.Path) bool {
	if part.Has(keypath.Lossy) {
		return false
	}
	if i := part.LastIndex(keypath.Field, keypath.Index); i >= 0 {
		return part[i] == keypath.Elem || !part[i].Readable && guess.IsIdentity(part[i].Name) || i < len(part)-1
	}
	return !part.Is(keypath.Value)
}

// isIdentityField reports whether the part is a field that is named like an ID.
func isIdentityField(part keypath.Path) bool {
	return part.Last().Kind == keypath.Field && guess.IsIdentity(part.Last().Name)
}

// isSurelyOwn is isOwn with no guess: the part is the key itself, or a text that has it.
func isSurelyOwn(part keypath.Path) bool {
	return part.StartsWith(keypath.Key) && !slices.ContainsFunc(part[1:], func(s keypath.Step) bool { return s != keypath.Call("+") })
}
