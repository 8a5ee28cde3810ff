package summary

import (
	"iter"
	"math/bits"
	"slices"
	"strconv"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// A Callback is a call of a function that is an input.
type Callback struct {
	Fn     *heap.Loc
	Method string // of Fn, if that is an interface
	Args   []*heap.Value

	Turns   heap.Marks     // the entries that Fn is, if a loop calls each of a list
	Changes model.Operands // the arguments that point to objects which the function goes on to read
	Steps   bool           // a loop calls it for each element, as it.Key() after it.Next()
}

// A Literal is the summary of a function value that another function returns.
type Literal struct {
	Summary
	Name     string // tells it from the others that one value may be
	Captures int    // its first inputs are so many operands of the function that has made it
}

// Captured returns the step from the function value to one of those operands.
func (l *Literal) Captured(i int) heap.Step { return heap.CapturedStep(l.Name + "/" + strconv.Itoa(i)) }

// Compares implements [heap.Behaviour].
func (l *Literal) Compares() []comparator.Key { return l.Keys }

// An Effect is a sink that a function's inputs reach, or a write to an input.
type Effect struct {
	To   *heap.Value // the writer, if it outlives the call
	Data heap.Marks
	Sink leak.Sink
}

// A Summary is what a call of a function does, in terms of its inputs.
//
// Its values lead only to inputs and to detached cells, which stand for the
// objects that each call makes anew and hold their content in loc.first.
type Summary struct {
	Results    []*heap.Value
	Stores     []Store
	Effects    []Effect
	Callbacks  []Callback
	Sorts      []SortedInput
	Ends       []heap.Trail     // where it loses sight of its inputs
	Resets     []*heap.Loc      // the writers that it empties
	Keys       []comparator.Key // what it compares, if it is a comparator
	Role       directive.Role
	Exits      bool // never returns
	Concrete   bool // holds a source
	Sure       bool // and has no doubt about it
	Partial    bool // some calls in it were passed over, and may sort
	Opaque     bool // reached a bound
	Bodiless   bool // is not written in Go; set only when tracing
	MakesError bool // its result is an error that is never nil
}

// A Store is a change to memory that a caller can see.
type Store struct {
	At  *heap.Loc
	V   *heap.Value
	Via heap.Marks
}

// A SortedInput is sorted with all that it leads to: as bytes, as a sort.Interface or by a directive's word.
type SortedInput struct {
	At    *heap.Loc
	Guess guess.Doubt // why it may leave ties
}

func (s *Summary) IsEmpty() bool {
	return len(s.Stores)+len(s.Effects)+len(s.Callbacks)+len(s.Sorts)+len(s.Resets)+len(s.Keys)+len(s.Ends) == 0 && len(s.Role) == 0 && !s.Exits && !s.Opaque && !s.Partial && !s.MakesError && !s.Bodiless &&
		!slices.ContainsFunc(s.Results, func(v *heap.Value) bool { return !v.IsEmpty() })
}

// WithoutGlobals returns the part of a summary that other packages can use.
func (s *Summary) WithoutGlobals() Summary {
	out := *s
	out.Stores = slices.DeleteFunc(slices.Clone(s.Stores), func(st Store) bool { return st.At.Global != nil })
	out.Sorts = slices.DeleteFunc(slices.Clone(s.Sorts), func(s SortedInput) bool { return s.At.Global != nil })
	out.Ends = slices.DeleteFunc(slices.Clone(s.Ends), func(e heap.Trail) bool { return e.Input.Global != nil })
	out.Effects = nil
	for _, e := range s.Effects {
		if e.Data = e.Data.Only(func(m *heap.Mark) bool { return m.Input == nil || m.Input.Global == nil }); len(e.Data) > 0 {
			out.Effects = append(out.Effects, e)
		}
	}
	return out
}

// Reach counts the pairs of an output and something that gets there: an operand, or any known order.
// It grows as a recursive function nears its fixed point, whatever else changes in its summary.
func (s *Summary) Reach() int {
	count, seen := 0, map[*heap.Loc]uint64{}
	for _, v := range s.Results {
		count += bits.OnesCount64(origins(v, seen))
	}
	stored, sunk := map[int32]uint64{}, map[model.Class]uint64{}
	for _, st := range s.Stores {
		stored[st.At.Param] |= origins(st.V, seen)
	}
	for _, e := range s.Effects {
		sunk[e.Sink.Class] |= origins(heap.Scalar(e.Data), seen)
	}
	for _, set := range stored {
		count += bits.OnesCount64(set)
	}
	for _, set := range sunk {
		count += bits.OnesCount64(set)
	}
	return count
}

// origins returns a bit for each operand that a summary's value comes from, and bit 0 for a known order.
func origins(v *heap.Value, seen map[*heap.Loc]uint64) (set uint64) {
	add := func(l *heap.Loc) {
		if l.Param != 0 {
			set |= 1 << min(l.Param, 63)
		} else if !l.IsInput() {
			if _, ok := seen[l]; !ok {
				seen[l] = origins(l.First, seen)
			}
			set |= seen[l]
		}
	}
	for _, m := range v.Marks {
		switch {
		case !m.IsSure() || m.Take == heap.TakeRound || m.Take == heap.TakeSize:
		case m.Src != nil:
			set |= 1
		case m.Input != nil:
			add(m.Input)
		}
	}
	for _, l := range slices.Concat(v.From, v.Refs) {
		add(l)
	}
	for _, f := range v.Fields {
		set |= origins(f.V, seen)
	}
	return set
}

// Marks yields the marks in a summary's value and in the new objects that it refers to.
// Such values share objects, so a walk that read each more than once could take exponential time.
func Marks(v *heap.Value) iter.Seq[*heap.Mark] {
	return func(yield func(*heap.Mark) bool) {
		seen := map[*heap.Loc]bool{}
		var visit func(*heap.Value) bool
		visit = func(v *heap.Value) bool {
			for _, m := range v.Marks {
				if !yield(m) {
					return false
				}
			}
			for _, l := range v.Refs {
				if !l.IsInput() && !seen[l] {
					if seen[l] = true; !visit(l.First) {
						return false
					}
				}
			}
			return !slices.ContainsFunc(v.Fields, func(f heap.Field) bool { return !visit(f.V) })
		}
		visit(v)
	}
}
