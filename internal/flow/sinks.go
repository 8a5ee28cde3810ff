package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
)

// A hit is a concrete order that has reached a sink.
type hit struct {
	m    *mark
	sink Sink
}

// An effect is a sink that a function's inputs reach, or a write to an input.
type effect struct {
	to   *value // the writer, if it outlives the call
	data marks
	sink Sink
}

// reach sends data to a sink that does not care in which round it gets it.
func (f *frame) reach(data marks, sink Sink) {
	f.record(nil, data.only(func(m *mark) bool { return m.take != takeRound && m.take != takeSize }), sink)
}

// record reports the concrete marks in data, and keeps the rest for the summary.
func (f *frame) record(to *value, data marks, sink Sink) {
	// A writer that is an input may turn out to be a hash.
	forCaller := to != nil && slices.ContainsFunc(slices.Concat(to.from, to.refs), (*loc).isInput)
	data = data.only(func(m *mark) bool {
		switch {
		case m.state != varying && m.state != derived || m.hidden():
			return false
		case m.symbolic():
			return sink.Class != model.Cut || m.isCut()
		}
		f.report(m, sink)
		return forCaller
	})
	if len(data) > 0 {
		f.effects = append(f.effects, effect{to, data, sink})
	}
}

func (f *frame) report(m *mark, sink Sink) {
	if !sink.harmedBy(m) {
		return
	}
	if m.tie != nil && m.how.selects() && sink.Class != model.Cut && sink.Class != model.Log {
		cut := sink
		cut.Class = model.Cut
		f.report(m, cut)
	}
	f.spend(len(f.hits) / 16)
	if slices.ContainsFunc(f.hits, func(h hit) bool { return h.sink.Class == sink.Class && h.sink.JSON == sink.JSON && h.m.same(m) }) {
		return
	}
	f.hits = append(f.hits, hit{m, sink})
}

// harmedBy reports whether a concrete mark is a leak at this sink.
func (s Sink) harmedBy(m *mark) bool {
	kind := m.src.Kind
	switch {
	case m.isFrail() && m.hops+s.distance > maxFrailHops, m.how == Shifted:
		return false
	case m.flags&foreign != 0 && s.Node == nil && s.stream && s.Class != model.Hash && m.flags&sortable == 0:
		return false // how another module writes its own data
	case s.Class == model.Compare && m.how != Joined && m.how != Mixed && (m.how < Limited || m.part != ""):
		return false // one element is compared, not the sequence
	case s.Class == model.Cut && kind != CallerOrder:
		return m.tie != nil && m.how.selects()
	case s.Key:
		// The other sources are the same throughout one process.
		return m.how == Joined && (kind == Encoder || kind.isOrder() && kind != CallerOrder)
	case kind == CallerOrder:
		return m.how.selects() && m.cut != nil
	case m.how == Rounded: // seldom enough to show in print
		return s.Class == model.Hash
	case kind == Encoder: // the reader builds a map again, but people read and diff JSON
		return s.Class == model.Hash || s.Class == model.Compare || m.src.JSON && (s.stream || s.Class == model.Text || s.Class == model.Write)
	}
	return true
}

// use notes that a value matters, which makes a cut after ties a leak.
func (f *frame) use(v *value, at ast.Node) {
	if !f.hasCuts && len(f.loops) == 0 {
		return
	}
	var cuts marks
	for _, m := range v.marks {
		if m.state == entry && m.tie != nil && m.live() && !m.hidden() && m.loop.tie != m.tie {
			if limit := f.limit(m.loop); limit != nil {
				cuts = cuts.add(f.selection(m, Limited, m.part, limit))
			}
		}
	}
	if f.hasCuts {
		cuts = cuts.union(f.marksIn(v, nil, (*mark).isCut))
	}
	f.record(nil, cuts, Sink{Site: Site{Node: at}, Class: model.Cut})
}

// keyText reports text that was joined in some order and is used as a map's key.
func (f *frame) keyText(key operand, at ast.Node) {
	if key.v.isBlank() || hasInfo(key.typ, types.IsNumeric|types.IsBoolean) {
		return
	}
	var ms marks
	if isScalar(key.typ) {
		ms = key.v.content()
	} else if is[*types.Struct](key.typ) {
		for _, field := range key.v.fields {
			ms = ms.union(field.v.marks)
		}
	}
	f.reach(ms.only(func(m *mark) bool { return m.state == derived || m.how == Joined }), Sink{Site: Site{Node: at}, Class: model.Hash, Key: true})
}

// compareText reports text that was joined in some order and is compared with ==.
func (f *frame) compareText(x, y operand, at ast.Node) {
	ms := x.v.marks.union(y.v.marks).only(func(m *mark) bool { return m.state == varying && m.how == Joined || m.take == takeAll })
	if len(ms) > 0 && x.typ != nil && model.IsText(x.typ) && !is[*types.Slice](x.typ) && f.info.Types[x.e].Value == nil && f.info.Types[y.e].Value == nil {
		f.reach(ms, Sink{Site: Site{Node: at}, Class: model.Compare, Name: "==", Key: true})
	}
}

// consume interprets a function that is a sink and has no writer.
func (f *frame) consume(c *libraryCall) *value {
	if c.Class == model.Log {
		f.log(f.data(c), c.sink(model.Log))
		return nil
	}
	data := f.data(c)
	if c.Class == model.Compare {
		f.reach(f.compared(c, data), c.sink(c.Class))
	} else {
		f.reach(data, c.sink(c.Class))
	}
	return f.derive(c, data)
}

// compared returns the marks that can change the outcome of a comparison: none
// against an empty value, and not those that both sides have.
func (f *frame) compared(c *libraryCall, data marks) marks {
	if len(data) == 0 || slices.ContainsFunc(c.operands, func(o operand) bool { return f.isEmptyLiteral(o.e) }) {
		return nil
	}
	x, y := c.operand(0), c.operand(1)
	left, right := f.flatten(x.v, x.typ, rawReading, c.at), f.flatten(y.v, y.typ, rawReading, c.at)
	overlaps := func(ms marks, m *mark) bool {
		return ms.any(func(o *mark) bool {
			return o.same(m) || o.symbolic() && m.symbolic() && (leadsTo(o.input, m.input) || leadsTo(m.input, o.input))
		})
	}
	return data.only(func(m *mark) bool { return !overlaps(left, m) || !overlaps(right, m) })
}

func leadsTo(from, to *loc) bool {
	for to != nil && to != from {
		to = to.parent
	}
	return to != nil
}

func (f *frame) isEmptyLiteral(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return f.isEmptyLiteral(e.X)
	case *ast.CompositeLit:
		return len(e.Elts) == 0
	}
	return f.info.Types[e].IsNil()
}

var stdout, stderr = scalar(marks{tag(model.Stdout)}), scalar(marks{tag(model.Stderr)})

func (f *frame) log(data marks, sink Sink) { f.write(operand{v: stderr}, data, sink) }

// emit interprets a function that writes.
func (f *frame) emit(c *libraryCall) {
	to := c.operand(c.With)
	if c.Op == model.Print {
		to = operand{v: stdout}
	}
	sink := c.sink(c.Class)
	if c.Class == 0 {
		sink.Class = model.Write
	}
	if c.With == 0 && c.callee.fn.Signature().Recv() != nil {
		sink.direct = true
	}
	f.write(to, f.data(c).union(f.branchOfWrite(c.at)), sink)
}

// branchOfWrite returns the entry that has chosen a write, if the other outcome
// of the same test writes too. One constant, written in some rounds, has no order.
func (f *frame) branchOfWrite(at ast.Node) marks {
	if len(f.loops) == 0 {
		return nil
	}
	l := f.loops[len(f.loops)-1]
	g := f.guard(onEntry, l)
	if g == nil {
		return nil
	}
	if l.writes == nil {
		l.writes = map[ast.Node]branchWrite{}
	}
	first, ok := l.writes[g.node]
	if !ok || first.at == at {
		l.writes[g.node] = branchWrite{at, g}
	} else if first.guard != g {
		return g.marks
	}
	return nil
}

type branchWrite struct {
	at    ast.Node
	guard *guard
}

// wrap returns a writer that forwards to others.
func (f *frame) wrap(c *libraryCall) *value {
	v := f.blank().plus(marks{}.add(tag(c.Trait)))
	for i, o := range c.operands {
		if !c.Data.Has(i) {
			v = v.plus(o.v.marks.only(func(m *mark) bool { return m.state == tagged }))
		} else if o.typ != nil && model.HasMethod(o.typ, "Write") {
			inner := o.v
			if old := v.explicit(stepWriter); old != nil {
				inner = join(old, inner)
			}
			v = v.withField(stepWriter, inner)
		}
	}
	return v
}

// reset empties a buffer, a hash or a container.
func (f *frame) reset(header *value) {
	for _, cell := range header.targets() {
		f.put(cell, f.blank())
		f.resets = append(f.resets, cell)
		for _, l := range f.loops {
			l.resets = append(l.resets, cell)
		}
	}
}

// write sends data to a writer.
func (f *frame) write(to operand, data marks, sink Sink) {
	if len(data) == 0 {
		return
	}
	data = data.only(func(m *mark) bool { return m.state != entry || m.live() && f.continues(to.v, m.loop) })
	if inner := to.v.explicit(stepWriter); inner != nil {
		sink.direct = false
		f.write(operand{v: inner.plus(to.v.marks.ofRound())}, data, sink)
		return
	}
	if t := to.v.dynamicType(); t != nil {
		to.typ = t
	}
	trait := to.v.marks.add(tag(f.writerTrait(to.typ))).trait(model.Hasher, model.Buffer, model.Stdout, model.Stderr, model.Discard)
	switch trait {
	case model.Discard:
		return
	case model.Stderr:
		sink.Class = model.Log
	case model.Buffer:
		f.fillBuffer(to.v, data, sink.Node)
		if sink.Class == model.Encode {
			f.reach(data, sink)
		}
		return
	case model.Hasher:
		sink.Class = model.Hash
		if !slices.ContainsFunc(to.v.targets(), (*loc).isInput) {
			f.fillBuffer(to.v, data, sink.Node)
		}
	case model.NoTrait:
		if f.writeThrough(to, data, sink) {
			return
		}
	}
	if sink.stream = true; sink.Class == model.Write && f.guard(verbose, nil) != nil {
		sink.Class = model.Log
	}

	var progress marks
	data = data.each(func(m *mark) *mark {
		if m.state != entry {
			return m
		}
		if m.hidden() || f.guard(oneEntry, m.loop) != nil || !f.isShared(to.v, m.loop) {
			return nil
		}
		c := m.vary(Joined)
		if trait != model.Hasher && (m.src != nil && m.src.Kind == Goroutines || m.loop.concurrent) && m.loop.isArrival(f.info) {
			progress = progress.add(c)
			return nil
		}
		return c
	})
	if len(progress) > 0 {
		logged := sink
		logged.Class = model.Log
		f.reach(progress, logged)
	}
	if writer := f.outerWriter(to.v, trait); writer != nil {
		f.record(writer, data, sink)
	} else {
		f.reach(data, sink)
	}
}

// isArrival reports whether a loop's rounds run as goroutines finish, so that
// what they print is progress.
func (l *loop) isArrival(info *types.Info) bool {
	if s, ok := l.node.(*ast.RangeStmt); ok && is[*types.Chan](info.TypeOf(s.X)) {
		return true
	}
	return l.concurrent || l.receives
}

// continues reports whether a writer keeps what one round of l writes for the next.
func (f *frame) continues(writer *value, l *loop) bool {
	return writer.marks.trait(model.Hasher, model.Buffer) != model.NoTrait || writer.explicit(stepWriter) == nil ||
		!slices.ContainsFunc(writer.targets(), func(cell *loc) bool { return slices.Contains(l.resets, cell) })
}

// isShared reports whether all the rounds of l write to the same writer, one after another.
func (f *frame) isShared(writer *value, l *loop) bool {
	if writer.marks.trait(model.Stdout, model.Stderr) != model.NoTrait {
		return true
	}
	return !writer.marks.has(entry, l) && slices.ContainsFunc(writer.targets(), func(cell *loc) bool {
		return l.outlives(cell) && !slices.Contains(l.resets, cell)
	})
}

// outerWriter returns the writer as a caller must see it, or nil if each call has its own.
func (f *frame) outerWriter(writer *value, trait model.Trait) *value {
	switch trait {
	case model.Stdout:
		return stdout
	case model.Stderr:
		return stderr
	}
	if slices.ContainsFunc(writer.targets(), func(cell *loc) bool { return slices.Contains(f.resets, cell) }) {
		return nil
	}
	local := func(l *loc) bool { return !l.isInput() }
	out := &value{
		marks: writer.marks.only(func(m *mark) bool { return m.state == derived }).add(tag(trait)),
		from:  slices.DeleteFunc(slices.Clone(writer.from), local),
		refs:  slices.DeleteFunc(slices.Clone(writer.refs), local),
	}
	if len(out.from)+len(out.refs) == 0 {
		return nil
	}
	return out
}

func (f *frame) fillBuffer(buffer *value, data marks, at ast.Node) {
	p := pointee(buffer, nil)
	f.store(p, scalar(f.contents(buffer).content().through(opJoin).union(data.then("~text"))), at)
}

// writeThrough calls the Write method of a writer whose type is known, and
// reports whether that says where the data goes.
func (f *frame) writeThrough(to operand, data marks, sink Sink) bool {
	if sink.direct || to.typ == nil || types.IsInterface(to.typ) || f.formatting >= maxInlineDepth/2 {
		return false
	}
	fn, recv := f.method(to, nil, "Write")
	if fn == nil || fn.Signature().Params().Len() != 1 {
		return false
	}
	target := f.target(fn)
	f.formatting++
	defer func() { f.formatting-- }()
	if target.row != nil && target.row.Op == model.Emit { // embedded
		sink.direct = true
		f.write(recv, data, sink)
		return true
	}
	if f.functions[fn] == nil && target.row == nil {
		if s := f.summaryOf(target, f.fn); s == nil || len(s.effects)+len(s.stores) == 0 {
			return false
		}
	}
	f.invoke(callee{fn: fn, sig: fn.Signature()}, []operand{recv, {v: scalar(data)}}, sink.Node)
	if sink.Class == model.Encode {
		f.reach(data, sink)
	}
	return true
}

// leavesPackage reports the orders in the fields of a value that have a json tag.
func (f *frame) leavesPackage(o operand, at ast.Node) {
	if !f.hasOrder || isScalar(o.typ) {
		return
	}
	r := flattener{frame: f, reading: reading{format: model.JSON}, at: at, tagsOnly: true}
	ms := r.run(o.v, o.typ).only(func(m *mark) bool { return !m.symbolic() && m.src != nil && m.src.Kind.isOrder() })
	f.reach(ms, Sink{Site: Site{Node: at}, Class: model.Encode, JSON: true, Tagged: true})
}

// returns checks what a declared function hands back.
func (f *frame) returns(decl *ast.FuncDecl, sig *types.Signature, results []*value) {
	for _, v := range results {
		f.use(v, decl.Name)
	}
	for _, cell := range f.cells {
		if cell.isInput() && f.hasCuts {
			f.record(nil, f.marksIn(f.mem.get(cell), nil, func(m *mark) bool { return m.isCut() && !m.symbolic() }), Sink{Site: Site{Node: decl.Name}, Class: model.Cut})
		}
	}
	if !f.hasOrder {
		return
	}
	name := decl.Name.Name
	isAPI := decl.Name.IsExported()
	if recv := sig.Recv(); recv != nil {
		named := model.Named(recv.Type())
		isAPI = isAPI && named != nil && named.Obj().Exported()
	}
	sink := Sink{Site: Site{Node: decl.Name}, Class: model.Text, Name: name, JSON: strings.Contains(name, "JSON")}
	if name == "Error" && sig.Recv() != nil {
		sink.Class = model.Log
	}
	concrete := func(m *mark) bool { return !m.symbolic() }
	for i, v := range results {
		switch t := sig.Results().At(i).Type(); {
		case model.IsText(t) && (isAPI || sig.Recv() != nil && (model.ReturnsText(name) || name == "Error")):
			sink.JSON = sink.JSON || model.IsNamed(t, "encoding/json", "RawMessage")
			f.reach(v.marks.only(concrete), sink)
		case isAPI:
			f.leavesPackage(operand{v: v, typ: t}, decl.Name)
		}
	}
	first := len(f.params) - sig.Params().Len()
	for i, param := range f.params[first:] {
		t := sig.Params().At(i).Type()
		if f.writerTrait(t) == model.Buffer && (decl.Name.IsExported() || !f.fn.called) {
			f.reach(f.deref(param.initial()).marks.only(concrete), Sink{Site: Site{Node: decl.Name}, Class: model.Write, Name: name})
		} else if isAPI && is[*types.Pointer](t) {
			f.leavesPackage(operand{v: param.initial(), typ: t}, decl.Name)
		}
	}
}
