package heap

import (
	"go/types"
)

// A Place is the left side of an assignment.
type Place struct {
	Locs []*Loc
	Typ  types.Type
	// Via holds the marks of the pointers and indexes that lead here. They say
	// whether each round of a loop has a place of its own.
	Via      Marks
	IsBeyond bool   // it lies beyond the bounds on a path
	Weak     bool   // it is one of many elements, and the others keep their values
	Replayed bool   // a callee stores here
	Bulk     bool   // it is an unknown part of a slice
	InText   bool   // it is some of the bytes of a text
	Cursor   Marks  // of the offset of those, if earlier rounds have moved it
	Key      *Value // for a map's element
	KeyType  types.Type
}

func (p Place) Child(step Step, t types.Type) Place {
	out := Place{Typ: t, Via: p.Via, Weak: p.Weak}
	for _, l := range p.Locs {
		if kid := l.Child(step); kid != nil {
			out.Locs = append(out.Locs, kid)
		}
	}
	out.IsBeyond = len(out.Locs) == 0 && (p.IsBeyond || len(p.Locs) > 0)
	return out
}

// Pointee returns the place that a header points to.
func Pointee(header *Value, t types.Type) Place {
	return Place{Locs: header.Targets(), Typ: t, Via: header.Marks.Inherited(StepDeref)}
}

func (h *Heap) Read(p Place) *Value {
	v := Stable
	for _, l := range p.Locs {
		v = Join(v, h.Load(l))
	}
	return v.Plus(p.Via.Only(func(m *Mark) bool { return m.State != Running }))
}

func (h *Heap) Address(p Place) *Value {
	if len(p.Locs) > MaxTargets {
		p.Locs = p.Locs[:MaxTargets]
	}
	return &Value{Refs: p.Locs, Marks: p.Via.Each(Uncounted)} // &rows[i] does not show i
}
