package flow

import (
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// A value is what the engine knows about a Go value. Values are immutable.
//
// Numbers, strings and bytes have only marks. A struct has fields. A pointer,
// slice, map, channel or iterator is a header that points to cells of memory;
// the cell of a container has the marks of its order, and one field that
// stands for all of its elements.
type value struct {
	marks marks
	// from holds the locations whose first content this is a copy of. That
	// gives it the fields and the pointees that are not spelled out here.
	from   []*loc
	refs   []*loc
	fields []field // sorted by step
	funcs  []*closure
	typ    types.Type // the dynamic type, in an interface
}

type field struct {
	step step
	v    *value
}

// Bounds on one value.
const (
	maxTargets = 4
	maxFields  = 128  // constant keys of a map that are kept apart
	maxParts   = 2048 // fields, at any depth
)

var (
	stable    = &value{}
	manyTypes = types.Typ[types.Invalid]
)

func scalar(ms marks) *value {
	if len(ms) == 0 {
		return stable
	}
	return &value{marks: ms}
}

func (v *value) isEmpty() bool {
	return len(v.marks)+len(v.from)+len(v.refs)+len(v.fields)+len(v.funcs) == 0
}

// isBlank reports whether nothing is known about v or what it points to.
func (v *value) isBlank() bool {
	return len(v.marks)+len(v.refs)+len(v.fields)+len(v.funcs) == 0 &&
		!slices.ContainsFunc(v.from, func(l *loc) bool { return l.isInput() || l.dirty })
}

func (v *value) withMarks(ms marks) *value {
	if len(ms) == len(v.marks) && (len(ms) == 0 || &ms[0] == &v.marks[0]) {
		return v
	}
	c := *v
	c.marks = ms
	return &c
}

func (v *value) plus(ms marks) *value { return v.withMarks(v.marks.union(ms)) }

func (v *value) withType(t types.Type) *value {
	if v.typ == t {
		return v
	}
	c := *v
	c.typ = t
	return &c
}

// dynamicType returns the one type that v has in an interface, or nil.
func (v *value) dynamicType() types.Type {
	if v.typ == manyTypes {
		return nil
	}
	return v.typ
}

func (v *value) search(step step) (int, bool) {
	return slices.BinarySearchFunc(v.fields, step, field.compare)
}

// explicit returns a field that is spelled out, or nil.
func (v *value) explicit(step step) *value {
	if i, ok := v.search(step); ok {
		return v.fields[i].v
	}
	return nil
}

// raw returns a field as it is stored.
func (v *value) raw(step step) *value {
	if fv := v.explicit(step); fv != nil {
		return fv
	}
	if step.isConstant() {
		if fv := v.explicit(stepElem); fv != nil {
			return fv
		}
	}
	out := stable
	for _, l := range v.from {
		if kid := l.child(step); kid != nil {
			out = join(out, kid.initial())
		}
	}
	return out
}

// field returns a field or an element, which inherits the marks of the whole.
func (v *value) field(step step) *value {
	fv := v.raw(step)
	if step == stepElem {
		for _, f := range v.fields {
			if f.step.isConstant() {
				fv = join(fv, f.v)
			}
		}
	}
	if len(v.marks) == 0 {
		return fv
	}
	return fv.plus(v.marks.inherited(step))
}

// inherited returns the marks that a part, or a pointee, gets from the whole.
func (ms marks) inherited(step step) marks {
	return ms.each(func(m *mark) *mark {
		switch {
		case m.isOrder(), m.take == takeMembers, m.state == member, m.state == tagged, m.state == sent:
			return nil
		case step == stepDeref && m.state == varying && m.how == Picked && m.tie == nil && m.src != nil:
			// Any entry will do to get at what they all point to.
			if m.flags&followed != 0 {
				return m.doubted(Doubt{Reason: guess.AnyEntry})
			}
			return m.flagged(followed)
		case step == stepDeref:
			return m
		case m.state == filling && m.flags&ofElement == 0 && !step.isField(): // an element is not what fills up
			return m.flagged(ofElement)
		case step.isField():
			return m.then(keypath.Select(step.name))
		case m.state == varying && m.how.selects() && len(m.part) == 0:
			return m.with(func(c *mark) { c.part = keypath.WholeKey })
		}
		return m.then(keypath.Elem)
	})
}

func (v *value) withField(step step, fv *value) *value {
	i, ok := v.search(step)
	c := *v
	switch {
	case ok && v.fields[i].v == fv:
		return v
	case ok:
		c.fields = slices.Clone(v.fields)
		c.fields[i].v = fv
	case len(v.fields) >= maxFields && step.isConstant(): // it joins the other elements
		return v.withField(stepElem, join(v.raw(stepElem), fv))
	default:
		c.fields = slices.Insert(slices.Clip(v.fields), i, field{step, fv})
	}
	return &c
}

// mapFields replaces each field that is spelled out.
func (v *value) mapFields(change func(step step, fv *value) *value) *value {
	out := v
	for i, f := range v.fields {
		if c := change(f.step, f.v); c != f.v {
			if out == v {
				out = &value{v.marks, v.from, v.refs, slices.Clone(v.fields), v.funcs, v.typ}
			}
			out.fields[i].v = c
		}
	}
	return out
}

// mapMarks changes the marks of v and of its fields, but not of its pointees.
func (v *value) mapMarks(change func(*mark) *mark) *value {
	return v.withMarks(v.marks.each(change)).mapFields(func(_ step, fv *value) *value { return fv.mapMarks(change) })
}

// targets returns the places that a header points to.
func (v *value) targets() []*loc {
	targets := v.refs
	for _, l := range v.from {
		if cell := l.child(stepDeref); cell != nil {
			targets = append(slices.Clip(targets), cell)
		}
	}
	return targets
}

// symbols returns a symbolic mark for each input that v is a copy of.
func (v *value) symbols(t take) marks {
	var ms marks
	for _, l := range v.from {
		if l.isInput() {
			ms = ms.union(l.symbolSet(t))
		}
	}
	return ms
}

// content returns the marks of a number, a string or a header.
func (v *value) content() marks {
	return v.marks.only(func(m *mark) bool { return !m.isOrder() }).union(v.symbols(takeContent))
}

// order returns the marks that a sort of a container would cure.
func (v *value) order() marks {
	return v.marks.only((*mark).isOrder).union(v.symbols(takeOrder))
}

// join returns a value that may be either a or b.
func join(a, b *value) *value {
	switch {
	case a == b || b == stable:
		return a
	case a == stable:
		return b
	}
	c := value{
		marks: a.marks.union(b.marks),
		from:  joinLocs(a.from, b.from),
		refs:  joinLocs(a.refs, b.refs),
		funcs: a.funcs,
		typ:   a.typ,
	}
	for _, fn := range b.funcs {
		if len(c.funcs) < maxTargets && !slices.Contains(c.funcs, fn) {
			c.funcs = append(slices.Clip(c.funcs), fn)
		}
	}
	if a.typ != b.typ && (a.typ == nil || b.typ == nil || !types.Identical(a.typ, b.typ)) {
		c.typ = manyTypes
	}
	unchanged := c.typ == a.typ && slices.Equal(c.marks, a.marks) && slices.Equal(c.from, a.from) &&
		slices.Equal(c.refs, a.refs) && len(c.funcs) == len(a.funcs)
	if len(a.fields)+len(b.fields) > 0 {
		c.fields = joinFields(a, b)
		unchanged = unchanged && slices.Equal(c.fields, a.fields)
	}
	if unchanged {
		return a
	}
	out := c
	return &out
}

func joinFields(a, b *value) []field {
	fields := make([]field, 0, max(len(a.fields), len(b.fields)))
	x, y := a.fields, b.fields
	for len(x)+len(y) > 0 {
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].compare(y[0].step) < 0:
			fields = append(fields, field{x[0].step, join(x[0].v, b.raw(x[0].step))})
			x = x[1:]
		case len(x) == 0 || y[0].compare(x[0].step) < 0:
			fields = append(fields, field{y[0].step, join(a.raw(y[0].step), y[0].v)})
			y = y[1:]
		default:
			fields = append(fields, field{x[0].step, join(x[0].v, y[0].v)})
			x, y = x[1:], y[1:]
		}
	}
	return fields
}

// joinLocs keeps the inputs, the first locations and the latest: the first are the oldest,
// and the latest result of append holds all that the ones before it did.
func joinLocs(a, b []*loc) []*loc {
	if len(a) == 0 {
		return b
	}
	for _, l := range b {
		switch {
		case slices.Contains(a, l):
		case len(a) < maxTargets:
			a = append(slices.Clip(a), l)
		case l.isInput() && len(a) < maxMarks:
			a = append(slices.Clip(a), l)
		case l.isInput():
			l.loseDetail(true)
		case l.made > a[len(a)-1].made && a[len(a)-1].isInput() && len(a) < maxMarks:
			a = append(slices.Clip(a), l)
		case l.made > a[len(a)-1].made:
			a = append(slices.Clip(a[:len(a)-1]), l)
		}
	}
	return a
}
