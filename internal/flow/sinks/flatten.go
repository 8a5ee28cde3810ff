package sinks

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A Flattener collects the marks of the text that a reading makes of a value.
type Flattener struct {
	*Watcher
	heap.Reading
	At      ast.Node
	Subject ast.Expr

	root     *heap.Value
	out      heap.Marks
	inReader bool // the value is being read as a stream
	isSet    bool // it is a list that the format sorts
	indirect bool // it has been reached through a pointer, a slice or a map
	Depth    int
	left     int
	read     []readCell
}

// A readCell is a cell that a flattener has been to, and all that decides what it finds there.
type readCell struct {
	cell                    *heap.Loc
	typ                     types.Type
	counts, inReader, isSet bool
}

// maxFlatten bounds the parts of one value that are read.
const maxFlatten = heap.MaxParts

func (w *Watcher) Flatten(v *heap.Value, t types.Type, read heap.Reading, at ast.Node) heap.Marks {
	r := Flattener{Watcher: w, Reading: read, At: at}
	return r.Run(v, t)
}

func (r *Flattener) Run(v *heap.Value, t types.Type) heap.Marks {
	if v.Typ == nil && syntax.IsScalar(t) && len(v.Refs)+len(v.Fields) == 0 && (r.Format == model.Raw || model.Named(t) == nil) {
		return v.Content()
	}
	r.left, r.root = maxFlatten, v
	r.visit(v, t, !r.TagsOnly)
	return r.out
}

func (r *Flattener) visit(v *heap.Value, t types.Type, counts bool) {
	if r.left--; r.left < 0 {
		if r.left == -1 {
			r.EndValue(leak.AtBound, r.At, r.root)
		}
		return
	}
	r.Spend(1)
	if dynamic := v.DynamicType(); dynamic != nil {
		t = dynamic
		r.typeSources(t)
	}
	if v.IsBlank() || syntax.IsError(t) || syntax.Is[*types.Chan](t) || r.Format >= model.JSON && holdsFuncs(t) {
		return
	}
	if t != nil && r.ownText(v, t) {
		return
	}
	if r.Depth > 0 && r.Format.PrintsAddresses() && syntax.Is[*types.Pointer](t) {
		r.out = r.out.Union(v.Marks.OfRound()) // only its address is printed
		return
	}
	if counts {
		r.add(v.Marks)
	}
	if r.Format == model.Raw && !r.inReader && r.IsReader(t) {
		r.inReader = true
		defer func() { r.inReader = false }()
	}

	var steps []heap.Step
	for _, field := range v.Fields {
		steps = append(steps, field.Step)
	}
	for _, l := range v.From {
		for _, kid := range l.Kids {
			if kid.Dirty && !slices.Contains(steps, kid.Step) {
				steps = append(steps, kid.Step)
			}
		}
	}
	if counts {
		steps = r.inputs(v, t, steps)
	} else if r.Depth == 0 && len(steps) == 0 { // a caller knows which of its fields have tags
		r.inputs(v, t, nil)
	}
	for _, l := range v.Refs {
		r.pointee(l, t, counts)
	}
	for _, step := range steps {
		if step != heap.StepDeref {
			r.part(v, t, step, counts)
			continue
		}
		for _, l := range v.From {
			if cell := l.Child(heap.StepDeref); cell != nil {
				r.pointee(cell, t, counts)
			}
		}
	}
}

// holdsFuncs reports whether t is a container of functions, which no encoder writes.
func holdsFuncs(t types.Type) bool {
	elem := heap.TypeAt(t, heap.StepElem)
	return syntax.Is[*types.Signature](elem) || model.IsNamed(elem, "text/template", "FuncMap")
}

func (r *Flattener) add(ms heap.Marks) {
	for _, m := range ms {
		switch {
		case m.State == heap.Member || m.State == heap.Tagged || m.State == heap.Sent || m.State == heap.Added || m.Hidden() && m.State != heap.Entry:
		case m.IsOrder() && (r.isSet || r.Maps == model.SortsSlices || m.Call == nil && len(r.OfSeveral(heap.Marks{m})) == 0):
		case m.State == heap.Shuffled && r.InImports:
			r.out = r.out.Add(m.Vary(leak.Joined).Flagged(heap.ImportLine))
		case m.IsOrder():
			r.out = r.out.Add(m.Vary(leak.Joined))
		default:
			r.out = r.out.Add(m)
		}
	}
}

// inputs adds the symbols for what v is a copy of. If parts of it have been
// changed, it returns the steps to all of its parts instead.
func (r *Flattener) inputs(v *heap.Value, t types.Type, changed []heap.Step) []heap.Step {
	if !slices.ContainsFunc(v.From, (*heap.Loc).IsInput) {
		return changed
	}
	if len(changed) == 0 && r.isSet {
		r.add(v.Symbols(heap.TakeMembers))
		return []heap.Step{heap.StepElem}
	} else if len(changed) == 0 {
		read := r.Reading
		read.TagsOnly = r.TagsOnly && r.Depth == 0
		for _, l := range v.From {
			if l.IsInput() {
				r.out = r.out.Add(&heap.Mark{State: heap.Derived, Take: heap.TakeAll, Input: l, Read: &read})
			}
		}
		return nil
	}
	var all []heap.Step
	if s, ok := syntax.Core(t).(*types.Struct); ok {
		for i := range s.NumFields() {
			all = append(all, heap.FieldStep(s.Field(i).Name()))
		}
	} else if slices.ContainsFunc(changed, func(step heap.Step) bool { return step.IsEntries() || step.IsConstant() }) {
		r.add(v.Symbols(heap.TakeOrder).Union(v.Symbols(heap.TakeMembers)))
		all = []heap.Step{heap.StepKey, heap.StepElem}
	}
	for _, step := range all {
		if !slices.Contains(changed, step) {
			changed = append(changed, step)
		}
	}
	return changed
}

func (r *Flattener) pointee(l *heap.Loc, t types.Type, counts bool) {
	if r.Spend(len(r.read) / 32); slices.Contains(r.read, readCell{l, t, counts, r.inReader, r.isSet}) {
		return
	}
	r.read = append(r.read, readCell{l, t, counts, r.inReader, r.isSet})
	defer func(was bool) { r.indirect = was }(r.indirect)
	r.indirect = true
	r.Depth++
	r.visit(r.Load(l), heap.TypeAt(t, heap.StepDeref), counts)
	r.Depth--
}

func (r *Flattener) part(v *heap.Value, t types.Type, step heap.Step, counts bool) {
	if step == heap.StepWriter || step.IsOfCall() || r.inReader && !r.HoldsStream(heap.TypeAt(t, step)) {
		return
	}
	defer func(was bool) { r.isSet = was }(r.isSet)
	r.isSet = false
	if s, ok := syntax.Core(t).(*types.Struct); ok {
		i := heap.FieldIndex(s, step)
		if i < 0 || !r.Format.Reads(s, i) {
			return
		}
		counts, r.isSet = counts || r.Format.HasTag(s, i), r.Format.SortsField(s, i)
		if r.Format == model.Template && guess.SaysImports(step.Name) {
			defer r.doubtImports(r.out)
			r.out = nil
		}
	} else if step.IsField() && r.Format >= model.JSON && !ast.IsExported(step.Name) {
		return
	} else if step == heap.StepKey {
		r.encodedKeys(v.Raw(step))
	}
	r.Depth++
	r.visit(v.Raw(step), heap.TypeAt(t, step), counts)
	r.Depth--
}

// doubtImports doubts the order of the imports that have just been read, as generators run gofmt. Their aliases still count.
func (r *Flattener) doubtImports(before heap.Marks) {
	r.out = before.Union(r.out.DismissedIf(leak.Doubt{Reason: guess.ImportBlock, At: r.At}, func(m *heap.Mark) bool { return m.How == leak.Joined || m.Symbolic() }))
}

// ownText reads a value through its String or Marshal method, if the format calls one.
func (r *Flattener) ownText(v *heap.Value, t types.Type) bool {
	if types.IsInterface(t) {
		return false // a caller may know the type
	}
	if r.Format.WritesInUTC(t) {
		r.out = r.out.Union(r.Dependence(v))
		return true
	}
	method := r.OwnMethod(r.Format, t)
	if method == nil || r.Subject != nil && !r.indirect && r.Format.NeedsAddress(t, method) {
		return false
	}
	fn, recv := r.Caller.Method(heap.Operand{V: v, Typ: t}, nil, method.Name())
	if r.TagsOnly && (!r.LeadsToOrder(v) || model.HasMethod(t, "Error")) || fn == nil || r.formatting >= maxFormatting || fn.Signature().Params().Len() > 0 || r.Format == model.FmtOther && !r.HasOrder {
		r.out = r.out.Union(r.Dependence(v))
		return true
	}
	r.formatting++
	results := r.Caller.CallMethod(fn, []heap.Operand{recv}, r.At)
	r.formatting--
	if len(results) > 0 {
		r.add(results[0].Content())
	}
	return true
}

// typeSources adds the sources that come from the type alone: a map that an
// encoder does not sort, and an address that fmt prints.
func (r *Flattener) typeSources(t types.Type) {
	if r.TagsOnly || r.Format == model.Raw && r.Maps == model.NoTrait {
		return
	}
	facts := r.TypeFacts(t, r.Reading, r.Depth > 0)
	if facts.WritesMap && !r.leavesMapsOut(r.Subject) {
		m := r.Drifting(leak.Encoder, r.At, r.Subject, r.Name)
		m.Src.JSON = r.Format == model.JSON
		r.out = r.out.Add(m)
	}
	if facts.PrintsAddress {
		r.out = r.out.Add(r.Drifting(leak.Address, r.At, r.Subject, facts.AddressPath))
	}
}

// leavesMapsOut reports whether e is a struct literal that sets no field with a map in it.
func (r *Flattener) leavesMapsOut(e ast.Expr) bool {
	lit := r.Shape().LiteralOf(r.Info, e)
	if lit == nil || !syntax.Is[*types.Struct](r.Info.TypeOf(lit)) {
		return false
	}
	return !slices.ContainsFunc(lit.Elts, func(field ast.Expr) bool {
		if pair, ok := field.(*ast.KeyValueExpr); ok {
			field = pair.Value
		}
		t := r.Info.TypeOf(field)
		return !r.Info.Types[field].IsNil() && (types.IsInterface(t) || r.TypeFacts(t, r.Reading, true).WritesMap) && !r.leavesMapsOut(field)
	})
}

// maxFormatting bounds the String and Write methods that run inside each other.
const maxFormatting = 4
