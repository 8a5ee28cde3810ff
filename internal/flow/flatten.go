package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
)

// A reading is a way to turn a value into text.
type reading struct {
	format model.Format
	maps   model.Trait
	name   string // of the function that reads
}

var (
	rawReading = reading{}
	logReading = reading{format: model.FmtOther}
)

func (r *reading) same(o *reading) bool {
	return r != nil && o != nil && r.format == o.format && r.maps == o.maps
}

// A flattener collects the marks of the text that a reading makes of a value.
type flattener struct {
	*frame
	reading
	at      ast.Node
	subject ast.Expr
	// tagsOnly limits it to the fields that have a json tag.
	tagsOnly bool

	root     *value
	out      marks
	inReader bool // the value is being read as a stream
	depth    int
	left     int
	read     []readCell
}

// A readCell is a cell that a flattener has been to, and all that decides what it finds there.
type readCell struct {
	cell             *loc
	typ              types.Type
	counts, inReader bool
}

// maxFlatten bounds the parts of one value that are read.
const maxFlatten = maxParts

func (f *frame) flatten(v *value, t types.Type, read reading, at ast.Node) marks {
	r := flattener{frame: f, reading: read, at: at}
	return r.run(v, t)
}

func (r *flattener) run(v *value, t types.Type) marks {
	if v.typ == nil && isScalar(t) && len(v.refs)+len(v.fields) == 0 && (r.format == model.Raw || model.Named(t) == nil) {
		return v.content()
	}
	r.left, r.root = maxFlatten, v
	r.visit(v, t, !r.tagsOnly)
	return r.out
}

func (r *flattener) visit(v *value, t types.Type, counts bool) {
	if r.left--; r.left < 0 {
		if r.left == -1 {
			r.endValue(AtBound, r.at, r.root)
		}
		return
	}
	r.spend(1)
	if dynamic := v.dynamicType(); dynamic != nil {
		t = dynamic
		r.typeSources(t)
	}
	if v.isBlank() || isError(t) || is[*types.Chan](t) || r.format >= model.JSON && holdsFuncs(t) {
		return
	}
	if t != nil && r.ownText(v, t) {
		return
	}
	if r.depth > 0 && (r.format == model.Fmt || r.format == model.FmtGo) && is[*types.Pointer](t) {
		r.out = r.out.union(v.marks.ofRound()) // only its address is printed
		return
	}
	if counts {
		r.add(v.marks)
	}
	if r.format == model.Raw && !r.inReader && r.isReader(t) {
		r.inReader = true
		defer func() { r.inReader = false }()
	}

	var steps []step
	for _, field := range v.fields {
		steps = append(steps, field.step)
	}
	for _, l := range v.from {
		for _, kid := range l.kids {
			if kid.dirty && !slices.Contains(steps, kid.step) {
				steps = append(steps, kid.step)
			}
		}
	}
	if counts {
		steps = r.inputs(v, t, steps)
	}
	for _, l := range v.refs {
		r.pointee(l, t, counts)
	}
	for _, step := range steps {
		if step != stepDeref {
			r.part(v, t, step, counts)
			continue
		}
		for _, l := range v.from {
			if cell := l.child(stepDeref); cell != nil {
				r.pointee(cell, t, counts)
			}
		}
	}
}

// holdsFuncs reports whether t is a container of functions, which no encoder writes.
func holdsFuncs(t types.Type) bool {
	elem := typeAt(t, stepElem)
	return is[*types.Signature](elem) || model.IsNamed(elem, "text/template", "FuncMap")
}

func (r *flattener) add(ms marks) {
	for _, m := range ms {
		switch {
		case m.state == member || m.state == tagged || m.state == sent || m.state == added || m.hidden() && m.state != entry:
		case m.isOrder() && r.maps == model.SortsSlices:
		case m.state == shuffled && r.inImports:
			r.out = r.out.add(m.vary(Joined).flagged(importLine))
		case m.isOrder():
			r.out = r.out.add(m.vary(Joined))
		default:
			r.out = r.out.add(m)
		}
	}
}

// inputs adds the symbols for what v is a copy of. If parts of it have been
// changed, it returns the steps to all of its parts instead.
func (r *flattener) inputs(v *value, t types.Type, changed []step) []step {
	if !slices.ContainsFunc(v.from, (*loc).isInput) {
		return changed
	}
	if len(changed) == 0 {
		read := r.reading
		for _, l := range v.from {
			if l.isInput() {
				r.out = r.out.add(&mark{state: derived, take: takeAll, input: l, read: &read})
			}
		}
		return nil
	}
	var all []step
	if s, ok := core(t).(*types.Struct); ok {
		for i := range s.NumFields() {
			all = append(all, fieldStep(s.Field(i).Name()))
		}
	} else if slices.ContainsFunc(changed, func(step step) bool { return step.isEntries() || step.isConstant() }) {
		r.add(v.symbols(takeOrder).union(v.symbols(takeMembers)))
		all = []step{stepKey, stepElem}
	}
	for _, step := range all {
		if !slices.Contains(changed, step) {
			changed = append(changed, step)
		}
	}
	return changed
}

func (r *flattener) pointee(l *loc, t types.Type, counts bool) {
	if r.spend(len(r.read) / 32); slices.Contains(r.read, readCell{l, t, counts, r.inReader}) {
		return
	}
	r.read = append(r.read, readCell{l, t, counts, r.inReader})
	r.depth++
	r.visit(r.load(l), typeAt(t, stepDeref), counts)
	r.depth--
}

func (r *flattener) part(v *value, t types.Type, step step, counts bool) {
	if step == stepWriter || step == stepResult || r.inReader && !r.holdsStream(typeAt(t, step)) {
		return
	}
	if s, ok := core(t).(*types.Struct); ok {
		i := fieldIndex(s, step)
		if i < 0 || !r.format.ReadsIn(r.name, s, i) {
			return
		}
		counts = counts || model.HasJSONTag(s, i)
	} else if step.isField() && r.format >= model.JSON && !ast.IsExported(step.name) {
		return
	}
	r.depth++
	r.visit(v.raw(step), typeAt(t, step), counts)
	r.depth--
}

// holdsStream reports whether a part of a reader may hold what it gives. The
// others, such as the header of a gzip.Reader, are about the stream.
func (e *Package) holdsStream(t types.Type) bool {
	return t != nil && (model.IsText(t) || e.isReader(t) || is[*types.Slice](t) && e.isReader(typeAt(t, stepElem)))
}

// ownText reads a value through its String or Marshal method, if the format calls one.
func (r *flattener) ownText(v *value, t types.Type) bool {
	if types.IsInterface(t) {
		return false // a caller may know the type
	}
	method := r.ownMethod(r.format, t)
	if method == nil {
		return false
	}
	fn, recv := r.caller.method(operand{v: v, typ: t}, nil, method.Name())
	if r.tagsOnly || fn == nil || r.formatting >= maxFormatting || fn.Signature().Params().Len() > 0 || r.format == model.FmtOther && !r.hasOrder {
		r.out = r.out.union(r.dependence(v))
		return true
	}
	r.formatting++
	results := r.caller.callMethod(fn, []operand{recv}, r.at)
	r.formatting--
	if len(results) > 0 {
		r.add(results[0].content())
	}
	return true
}

// typeSources adds the sources that come from the type alone: a map that an
// encoder does not sort, and an address that fmt prints.
func (r *flattener) typeSources(t types.Type) {
	if r.tagsOnly || r.format == model.Raw && r.maps == model.NoTrait {
		return
	}
	facts := r.typeFacts(t, r.reading, r.depth > 0)
	if facts.writesMap && !r.leavesMapsOut(r.subject) {
		m := r.drifting(Encoder, r.at, r.subject, r.name)
		m.src.JSON = r.format == model.JSON
		r.out = r.out.add(m)
	}
	if facts.printsAddress {
		r.out = r.out.add(r.drifting(Address, r.at, r.subject, facts.addressPath))
	}
}

// leavesMapsOut reports whether e is a struct literal that sets no field with a map in it.
func (r *flattener) leavesMapsOut(e ast.Expr) bool {
	lit := r.shape().literalOf(r.info, e)
	if lit == nil || !is[*types.Struct](r.info.TypeOf(lit)) {
		return false
	}
	return !slices.ContainsFunc(lit.Elts, func(field ast.Expr) bool {
		if pair, ok := field.(*ast.KeyValueExpr); ok {
			field = pair.Value
		}
		t := r.info.TypeOf(field)
		return !r.info.Types[field].IsNil() && (types.IsInterface(t) || r.typeFacts(t, r.reading, true).writesMap) && !r.leavesMapsOut(field)
	})
}

type typeQuery struct {
	t      types.Type
	format model.Format
	maps   model.Trait
	nested bool
}

type typeFacts struct {
	writesMap     bool
	printsAddress bool
	addressPath   string
}

func (e *Package) typeFacts(t types.Type, r reading, nested bool) typeFacts {
	query := typeQuery{t, r.format, r.maps, nested}
	facts, ok := e.typeCache[query]
	if !ok {
		facts.writesMap = r.maps != model.NoTrait && r.format.WritesMap(t, r.maps) || model.IsSet(t)
		facts.addressPath, facts.printsAddress = r.format.PrintedAddress(t, nested)
		e.typeCache[query] = facts
	}
	return facts
}

func (e *Package) ownMethod(format model.Format, t types.Type) *types.Func {
	if format == model.Raw {
		return nil
	}
	query := typeQuery{t: t, format: format}
	fn, ok := e.methodCache[query]
	if !ok {
		fn = format.OwnMethod(t)
		e.methodCache[query] = fn
	}
	return fn
}

func (e *Package) writerTrait(t types.Type) model.Trait {
	named := model.Named(t)
	if named == nil {
		return model.NoTrait
	}
	trait, ok := e.writerCache[named]
	if !ok {
		trait = model.WriterTrait(named)
		e.writerCache[named] = trait
	}
	return trait
}

func (e *Package) isReader(t types.Type) bool {
	named := model.Named(t)
	if named == nil {
		return false
	}
	query := typeQuery{t: named, format: model.Raw}
	fn, ok := e.methodCache[query]
	if !ok {
		fn = model.Method(named, "Read")
		e.methodCache[query] = fn
	}
	return fn != nil
}

// maxFormatting bounds the String and Write methods that run inside each other.
const maxFormatting = 4
