package heap

import (
	"go/ast"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
)

// Owns reports whether a mark comes of the loop's own order, for which there are other rules.
func (l *Loop) Owns(m *Mark) bool {
	return m.Loop == l || m.State == Varying && l.Orders.Any(func(o *Mark) bool { return o.Src == m.Src && o.Input == m.Input })
}

// Carries holds the marks that each cell has been seen to gain. A bound may take
// one away again, and a loop would then gain it in every pass.
type Carries struct {
	byCell map[*Loc]Marks
	Since  int32 // the cells that were made from this tick on count as one
}

// Add reports whether the cell has not gained such a mark before.
func (c *Carries) Add(cell *Loc, m *Mark) bool {
	if cell.Made >= c.Since {
		cell = nil
	}
	if c.byCell[cell].Any(m.HasOriginOf) {
		return false
	}
	if c.byCell == nil {
		c.byCell = map[*Loc]Marks{}
	}
	c.byCell[cell] = append(c.byCell[cell], m)
	return true
}

// A Loop is something that runs in rounds: a for statement, a callback, or the
// goroutines that a loop starts.
//
// The engine interprets one round, in which what comes from the round's
// element has entry marks. If those reach something that outlives the round,
// it interprets the round again, knowing this time what earlier rounds have
// left there. Then it settles what the marks have come to.
type Loop struct {
	Node  ast.Node
	Start int32 // cells born before this tick outlive a round

	OverMap     bool
	Sole        Sole
	Concurrent  bool
	Order       Marks // of concurrent rounds
	IsOfList    bool  // it calls each function of a list back
	Steps       bool  // it calls a cursor back for each element
	Receives    bool  // its elements come from a channel
	Muted       bool  // nested too deep to be followed
	Unordered   bool  // has handed out entry marks
	Again       bool  // the round is being interpreted for the second time
	Completes   bool  // the first time, some path led to the next round
	Leaves      bool  // no path leads to the next round
	Trial       bool  // the pass that is running may not be the last
	Rough       bool  // an inner loop has skipped a pass that it needs
	Done        bool
	Carries     Carries
	Orders      Marks  // of what it ranges over
	Object, Map []*Loc // of a loop over a map of pointers: what this round's points to, and the map
	Element     []*Loc // of a loop over lists: the one that this round has, which the next does not see

	// What interpreting the round finds out.
	Stop    ast.Node                 // where it stops after some rounds
	Sorts   Operand                  // the slice that an inner loop rearranges
	Resets  []*Loc                   // writers that each round empties
	Writes  map[ast.Node]BranchWrite // the first write under each test
	Changes map[*Loc]Change          // when tracing: how the pass has first changed each place
	Stores  map[*Loc]int             // assignments to each table

	Indexed      ast.Expr // when tracing: the first list whose elements it takes by position
	IndexedOrder Marks
	Deletes      bool // when tracing: from some map
	Appends      bool // to an older slice, and only the second round shows whether that grows
	Undecided    bool // it keeps a match, and only the second round shows whether it ranks them

	Ranking   comparator.Ordering // what a best-so-far test compares
	Nested    []keypath.Path      // parts of the entry that are tested as prefixes of one thing
	Best      []*Loc              // what is assigned under that test, or folded
	Tie       *Tie                // the ties that it may leave
	Ties      bool                // and whether it does
	WhyNoTies leak.Doubt          // if it does not
}

func (l *Loop) Outlives(at *Loc) bool { return at.Born < l.Start }

func (l *Loop) InRound(at *Loc) bool { return at.Born >= l.Start }

// Entries returns the marks for one part of an element of a sequence with the given order.
func (l *Loop) Entries(order Marks, part keypath.Path) Marks {
	l.Orders = l.Orders.Union(order.Only(IsShuffled))
	if l.Muted {
		return nil
	}
	return order.Each(func(m *Mark) *Mark {
		if m.State != Shuffled {
			return nil
		}
		l.Unordered = true
		return m.With(func(c *Mark) { c.State, c.Loop, c.Part = Entry, l, part })
	})
}

// Counter returns the value of a variable that counts the rounds.
func (l *Loop) Counter() *Value {
	if l.Muted {
		return Stable
	}
	return Scalar(Marks{{State: Running, Loop: l, Flags: Counts}})
}

// A Sole is a set of reasons why the entry that a loop keeps is no choice.
type Sole uint8

const (
	SoleMatch Sole = 1 << iota // one entry passes the loop's tests
	SoleEntry                  // the one that is kept with no test is the one that is meant
	Checked                    // the code checks that there is one, or that all agree
	Drained                    // the loop is run again until it has taken them all
)

type BranchWrite struct {
	At    ast.Node
	Guard *Guard
}

// A Change is a kind of store. Those of one kind may commute, and two kinds do not.
type Change struct {
	Ops     Ops          // of a fold
	Step    keypath.Step // of a fold with no operator, such as max
	At      ast.Node     // any other statement is a kind of its own
	Removes bool         // entries from a map
}
