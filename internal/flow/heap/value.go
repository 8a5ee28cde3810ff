package heap

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
)

// A Closure is a function value. A literal is interpreted at each call, in the
// frame that made it, where it finds the variables that it captures.
type Closure struct {
	Lit      *ast.FuncLit
	Fn       *types.Func // or a declared function,
	Recv     *Operand    // with its receiver if it is a method value
	Collects *Value      // or a yield function, which appends to this sequence
	Pulls    *Value      // or what iter.Pull returns, which takes from this sequence
	Does     Behaviour   // all that is known of one that a callee has returned

	Made   *Memory
	Calls  int
	Result *Value // what it returns to callers outside the frame
}

func (c *Closure) isSame(o *Closure) bool { return c == o || c.Does != nil && c.Does == o.Does }

// A Behaviour says what a call of a function value does. Package summary has the one implementation.
type Behaviour interface {
	// Compares returns its keys, if it is a comparator.
	Compares() []comparator.Key
}

// An Operand is an evaluated expression. Its syntax may be nil.
type Operand struct {
	V   *Value
	E   ast.Expr
	Typ types.Type
}

// A Value is what the engine knows about a Go value. Values are immutable.
//
// Numbers, strings and bytes have only marks. A struct has fields. A pointer,
// slice, map, channel or iterator is a header that points to cells of memory;
// the cell of a container has the marks of its order, and one field that
// stands for all of its elements.
type Value struct {
	Marks Marks
	// From holds the locations whose first content this is a copy of. That
	// gives it the fields and the pointees that are not spelled out here.
	From   []*Loc
	Refs   []*Loc
	Fields []Field // sorted by step
	Funcs  []*Closure
	Typ    types.Type // the dynamic type, in an interface
}

type Field struct {
	Step Step
	V    *Value
}

// Bounds on one value.
const (
	MaxTargets = 4
	MaxFuncs   = 8
	MaxFields  = 128  // constant keys of a map that are kept apart
	MaxParts   = 2048 // fields, at any depth
)

var (
	Stable    = &Value{}
	manyTypes = types.Typ[types.Invalid]
)

func Scalar(ms Marks) *Value {
	if len(ms) == 0 {
		return Stable
	}
	return &Value{Marks: ms}
}

func (v *Value) IsEmpty() bool {
	return len(v.Marks)+len(v.From)+len(v.Refs)+len(v.Fields)+len(v.Funcs) == 0
}

// IsBlank reports whether nothing is known about v or what it points to.
func (v *Value) IsBlank() bool {
	return len(v.Marks)+len(v.Refs)+len(v.Fields)+len(v.Funcs) == 0 &&
		!slices.ContainsFunc(v.From, func(l *Loc) bool { return l.IsInput() || l.Dirty })
}

func (v *Value) WithMarks(ms Marks) *Value {
	if len(ms) == len(v.Marks) && (len(ms) == 0 || &ms[0] == &v.Marks[0]) {
		return v
	}
	c := *v
	c.Marks = ms
	return &c
}

func (v *Value) Plus(ms Marks) *Value { return v.WithMarks(v.Marks.Union(ms)) }

func (v *Value) WithType(t types.Type) *Value {
	if v.Typ == t {
		return v
	}
	c := *v
	c.Typ = t
	return &c
}

// WithFuncs returns a value that may also be one of some functions.
func (v *Value) WithFuncs(funcs []*Closure) *Value {
	c := *v
	c.Funcs = joinFuncs(v.Funcs, funcs)
	return &c
}

// DynamicType returns the one type that v has in an interface, or nil.
func (v *Value) DynamicType() types.Type {
	if v.Typ == manyTypes {
		return nil
	}
	return v.Typ
}

func (v *Value) search(step Step) (int, bool) {
	return slices.BinarySearchFunc(v.Fields, step, Field.compare)
}

// Explicit returns a field that is spelled out, or nil.
func (v *Value) Explicit(step Step) *Value {
	if i, ok := v.search(step); ok {
		return v.Fields[i].V
	}
	return nil
}

// Raw returns a field as it is stored.
func (v *Value) Raw(step Step) *Value {
	if fv := v.Explicit(step); fv != nil {
		return fv
	}
	if step.IsConstant() {
		if fv := v.Explicit(StepElem); fv != nil {
			return fv
		}
	}
	out := Stable
	for _, l := range v.From {
		if kid := l.Child(step); kid != nil {
			out = Join(out, kid.Initial())
		}
	}
	return out
}

// Part returns a field or an element, which inherits the marks of the whole.
func (v *Value) Part(step Step) *Value {
	fv := v.Raw(step)
	if step == StepElem {
		for _, f := range v.Fields {
			if f.Step.IsConstant() {
				fv = Join(fv, f.V)
			}
		}
	}
	if len(v.Marks) == 0 {
		return fv
	}
	return fv.Plus(v.Marks.Inherited(step))
}

// Inherited returns the marks that a part, or a pointee, gets from the whole.
func (ms Marks) Inherited(step Step) Marks {
	return ms.Each(func(m *Mark) *Mark {
		switch {
		case m.IsOrder(), m.Take == TakeMembers, m.State == Member, m.State == Tagged, m.State == Sent, m.Flags&OfWhole != 0 && step != StepDeref:
			return nil
		case step == StepDeref && m.State == Varying && m.How == leak.Picked && m.Tie == nil && m.Src != nil:
			// Any entry will do to get at what they all point to.
			if m.Flags&followed != 0 {
				return m.Doubted(leak.Doubt{Reason: guess.AnyEntry})
			}
			return m.Flagged(followed)
		case step == StepDeref:
			return m
		case m.State == Filling && m.Flags&ofElement == 0 && !step.IsField(): // an element is not what fills up
			return m.Flagged(ofElement)
		case step.IsField():
			return m.then(keypath.Select(step.Name))
		case m.State == Varying && m.How.Selects() && len(m.Part) == 0:
			return m.With(func(c *Mark) { c.Part = keypath.WholeKey })
		}
		return m.then(keypath.Elem)
	})
}

func (v *Value) WithField(step Step, fv *Value) *Value {
	i, ok := v.search(step)
	c := *v
	switch {
	case ok && v.Fields[i].V == fv:
		return v
	case ok:
		c.Fields = slices.Clone(v.Fields)
		c.Fields[i].V = fv
	case len(v.Fields) >= MaxFields && step.IsConstant(): // it joins the other elements
		return v.WithField(StepElem, Join(v.Raw(StepElem), fv))
	default:
		c.Fields = slices.Insert(slices.Clip(v.Fields), i, Field{step, fv})
	}
	return &c
}

// WithFields returns v with some fields replaced. They must be sorted by step, and the result may keep the slice.
func (v *Value) WithFields(fields []Field) *Value {
	if len(v.Fields) == 0 && len(fields) > 0 && len(fields) <= MaxFields {
		c := *v
		c.Fields = fields
		return &c
	}
	for _, f := range fields {
		v = v.WithField(f.Step, f.V)
	}
	return v
}

// MapFields replaces each field that is spelled out.
func (v *Value) MapFields(change func(step Step, fv *Value) *Value) *Value {
	out := v
	for i, f := range v.Fields {
		if c := change(f.Step, f.V); c != f.V {
			if out == v {
				out = &Value{v.Marks, v.From, v.Refs, slices.Clone(v.Fields), v.Funcs, v.Typ}
			}
			out.Fields[i].V = c
		}
	}
	return out
}

// MapMarks changes the marks of v and of its fields, but not of its pointees.
func (v *Value) MapMarks(change func(*Mark) *Mark) *Value {
	return v.WithMarks(v.Marks.Each(change)).MapFields(func(_ Step, fv *Value) *Value { return fv.MapMarks(change) })
}

// Targets returns the places that a header points to.
func (v *Value) Targets() []*Loc {
	targets := v.Refs
	for _, l := range v.From {
		if cell := l.Child(StepDeref); cell != nil {
			targets = append(slices.Clip(targets), cell)
		}
	}
	return targets
}

// Symbols returns a symbolic mark for each input that v is a copy of.
func (v *Value) Symbols(t take) Marks {
	var ms Marks
	for _, l := range v.From {
		if l.IsInput() {
			ms = ms.Union(l.symbolSet(t))
		}
	}
	return ms
}

// Content returns the marks of a number, a string or a header.
func (v *Value) Content() Marks {
	return v.Marks.Only(func(m *Mark) bool { return !m.IsOrder() }).Union(v.Symbols(TakeContent))
}

// Order returns the marks that a sort of a container would cure.
func (v *Value) Order() Marks {
	return v.Marks.Only((*Mark).IsOrder).Union(v.Symbols(TakeOrder))
}

// Join returns a value that may be either a or b.
func Join(a, b *Value) *Value {
	switch {
	case a == b || b == Stable:
		return a
	case a == Stable:
		return b
	}
	c := Value{
		Marks: a.Marks.Union(b.Marks),
		From:  joinLocs(a.From, b.From),
		Refs:  joinLocs(a.Refs, b.Refs),
		Funcs: joinFuncs(a.Funcs, b.Funcs),
		Typ:   a.Typ,
	}
	if a.Typ != b.Typ && (a.Typ == nil || b.Typ == nil || !types.Identical(a.Typ, b.Typ)) {
		c.Typ = manyTypes
	}
	unchanged := c.Typ == a.Typ && slices.Equal(c.Marks, a.Marks) && slices.Equal(c.From, a.From) &&
		slices.Equal(c.Refs, a.Refs) && len(c.Funcs) == len(a.Funcs)
	if len(a.Fields)+len(b.Fields) > 0 {
		c.Fields = joinFields(a, b)
		unchanged = unchanged && slices.Equal(c.Fields, a.Fields)
	}
	if unchanged {
		return a
	}
	out := c
	return &out
}

func joinFuncs(a, b []*Closure) []*Closure {
	for _, fn := range b {
		if len(a) < MaxFuncs && !slices.ContainsFunc(a, fn.isSame) {
			a = append(slices.Clip(a), fn)
		}
	}
	return a
}

func joinFields(a, b *Value) []Field {
	fields := make([]Field, 0, max(len(a.Fields), len(b.Fields)))
	x, y := a.Fields, b.Fields
	for len(x)+len(y) > 0 {
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].compare(y[0].Step) < 0:
			fields = append(fields, Field{x[0].Step, Join(x[0].V, b.Raw(x[0].Step))})
			x = x[1:]
		case len(x) == 0 || y[0].compare(x[0].Step) < 0:
			fields = append(fields, Field{y[0].Step, Join(a.Raw(y[0].Step), y[0].V)})
			y = y[1:]
		default:
			fields = append(fields, Field{x[0].Step, Join(x[0].V, y[0].V)})
			x, y = x[1:], y[1:]
		}
	}
	return fields
}

// joinLocs keeps the inputs, the first locations and the latest: the first are the oldest,
// and the latest result of append holds all that the ones before it did.
func joinLocs(a, b []*Loc) []*Loc {
	if len(a) == 0 {
		return b
	}
	for _, l := range b {
		switch {
		case slices.Contains(a, l):
		case len(a) < MaxTargets:
			a = append(slices.Clip(a), l)
		case l.IsInput() && len(a) < MaxMarks:
			a = append(slices.Clip(a), l)
		case l.IsInput():
			l.LoseDetail(true)
		case l.Made > a[len(a)-1].Made && a[len(a)-1].IsInput() && len(a) < MaxMarks:
			a = append(slices.Clip(a), l)
		case l.Made > a[len(a)-1].Made:
			a = append(slices.Clip(a[:len(a)-1]), l)
		}
	}
	return a
}
