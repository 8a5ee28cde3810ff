package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// A hit is a concrete order that has reached a sink.
type hit struct {
	m        *mark
	sink     Sink
	leftover bool // the order was left in a field or a variable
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

// report has the judge decide on a concrete mark that has reached a sink.
func (f *frame) report(m *mark, sink Sink) {
	m, isLeak := judge(m, sink)
	if !isLeak {
		return
	}
	if m.tie != nil && m.how.selects() && sink.Class != model.Cut && sink.Class != model.Log {
		cut := sink
		cut.Class = model.Cut
		f.report(m, cut)
	}
	if m.teller == f.fn.node {
		m = m.with(func(c *mark) { c.told = 0 }) // by this very function, which is recursive
	}
	hits := &f.hits
	if !m.isSure() {
		hits = &f.withheld
	}
	f.spend(len(*hits) / 16)
	if !slices.ContainsFunc(*hits, func(h hit) bool { return h.sink.Class == sink.Class && h.sink.JSON == sink.JSON && h.m.covers(m) }) {
		*hits = append(*hits, hit{m: m, sink: sink})
	}
}

// use notes that a value matters, which makes a cut after ties a leak. To be
// turned into text is no use, as the text may be that of an error.
func (f *frame) use(v *value, at ast.Node) {
	if !f.hasCuts && len(f.loops) == 0 || f.formatting > 0 {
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
	if key.v.isBlank() || model.HasInfo(key.typ, types.IsNumeric|types.IsBoolean) {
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
	} else if c.Class == model.Encode && len(data) > 0 && f.isUnread(c.at) {
		f.reach(data.doubted(Doubt{guess.OnlyLogged, c.at}), c.sink(c.Class))
	} else {
		f.reach(data, c.sink(c.Class))
	}
	return f.derive(c, data)
}

// compared returns the marks that can change the outcome of a comparison: none
// against a value that has no order to differ in, and not those that both sides have.
func (f *frame) compared(c *libraryCall, data marks) marks {
	if len(data) == 0 || slices.ContainsFunc(c.operands, func(o operand) bool { return f.isTinyLiteral(o.e) }) {
		return nil
	}
	x, y := c.operand(0), c.operand(1)
	left, right := f.flatten(x.v, x.typ, rawReading, c.at), f.flatten(y.v, y.typ, rawReading, c.at)
	overlaps := func(ms marks, m *mark) bool {
		return ms.any(func(o *mark) bool {
			return o.same(m) || (o.isSure() || !m.isSure()) && o.symbolic() && m.symbolic() && (leadsTo(o.input, m.input) || leadsTo(m.input, o.input))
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

// isTinyLiteral reports whether e is empty, a list of one string or number, or a constant's bytes.
func (f *frame) isTinyLiteral(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if call, ok := f.initialValue(e).(*ast.CallExpr); ok && f.isConstantText(call) {
			return true
		}
	case *ast.UnaryExpr:
		return f.isTinyLiteral(e.X)
	case *ast.CompositeLit:
		list, isList := core(f.info.TypeOf(e)).(*types.Slice)
		return len(e.Elts) == 0 || len(e.Elts) == 1 && isList && is[*types.Basic](list.Elem())
	case *ast.CallExpr: // new(T)
		return len(e.Args) == 1 && f.info.Types[e.Args[0]].IsType() || f.isConstantText(e)
	}
	return f.info.Types[e].IsNil()
}

// isConstantText matches []byte("null").
func (f *frame) isConstantText(e *ast.CallExpr) bool {
	return f.info.Types[e.Fun].IsType() && f.hasConstant(e.Args)
}

// leavesPackage reports the orders in the fields of a value that have a json tag.
func (f *frame) leavesPackage(o operand, at ast.Node) {
	if !f.hasOrder || isScalar(o.typ) {
		return
	}
	r := flattener{frame: f, reading: reading{format: model.JSON}, at: at, tagsOnly: true}
	theirs := f.isOfOtherModule(o.typ) // a library's object, in the order in which the library has filled it
	ms := r.run(o.v, o.typ).only(func(m *mark) bool {
		return !m.symbolic() && m.src != nil && m.src.Kind.isOrder()
	}).dismissedIf(Doubt{guess.OtherModule, at}, func(m *mark) bool { return theirs && m.flags&foreign != 0 })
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
	for i, v := range results {
		switch t := sig.Results().At(i).Type(); {
		case model.IsText(t) && (isAPI || sig.Recv() != nil && (model.ReturnsText(name) || name == "Error")):
			sink.JSON = sink.JSON || model.IsNamed(t, "encoding/json", "RawMessage")
			f.reach(v.marks.only(isConcrete).dismissedIf(Doubt{guess.AnyEntry, decl.Name}, f.isOwnPick), sink)
		case isAPI:
			f.leavesPackage(operand{v: v, typ: t}, decl.Name)
		}
	}
	first := len(f.params) - sig.Params().Len()
	for i, param := range f.params[first:] {
		t := sig.Params().At(i).Type()
		if f.writerTrait(t) == model.Buffer && (decl.Name.IsExported() || !f.fn.called) {
			f.reach(f.deref(param.initial()).marks.only(isConcrete), Sink{Site: Site{Node: decl.Name}, Class: model.Write, Name: name})
		} else if isAPI && is[*types.Pointer](t) {
			f.leavesPackage(operand{v: param.initial(), typ: t}, decl.Name)
		}
	}
}
