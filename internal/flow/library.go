package flow

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// A libraryCall is a call of a function that has a row in the model.
type libraryCall struct {
	*model.Row
	callee   callee
	name     string
	operands []operand
	at       ast.Node
}

// operand returns operand i, or a stable one if the call has too few.
func (c *libraryCall) operand(i int) operand {
	if i < len(c.operands) {
		return c.operands[i]
	}
	return operand{v: stable}
}

func (c *libraryCall) resultType() types.Type {
	if c.callee.sig.Results().Len() == 0 {
		return nil
	}
	return c.callee.sig.Results().At(0).Type()
}

func (c *libraryCall) sink(class model.Class) Sink {
	sink := Sink{Site: Site{Node: c.at}, Class: class, Name: c.name, JSON: c.Format == model.JSON}
	if c.Guessed {
		sink.Demoted = guess.NamedLikeALog
	}
	return sink
}

// library interprets a row.
func (f *frame) library(c *libraryCall) []*value {
	first := c.operand(0)
	if (c.Op == model.Inert || c.Op == model.Measure || c.Op == model.Permute) && !c.Exact {
		f.endOperands(Unresolved, c.at, c.operands)
	}
	var v *value
	switch c.Op {
	case model.Inert:
		return nil
	case model.Measure:
		return f.measure(c)
	case model.Derive:
		return repeated(f.derive(c, f.data(c)), c.callee)
	case model.Same:
		v = first.v
	case model.Split:
		v = f.split(c)
	case model.Gofmt:
		v = scalar(gofmt(f.data(c), c.at))

	case model.Keys, model.Values, model.Entries:
		v = f.entries(c)
	case model.Each:
		f.iterate(f.entriesOf(first), f.mapOrder(first.v, first.e, c.at), c.operand(c.With), c.at)
	case model.Current:
		v = f.current(first.v)
	case model.Copy, model.Indexed, model.Gather:
		v = f.copyOf(c)
	case model.Append:
		v = f.appendTo(first.v, nil, f.sequence(c.operand(1), c.at), c.at)
	case model.Insert:
		v = f.insert(c)

	case model.Sort, model.Sorted, model.SortByLess, model.Extreme, model.Compact, model.Push, model.Pop:
		v = f.sorting(c)
	case model.Permute: // the order now varies on purpose
		for _, swap := range c.operand(c.With).v.funcs {
			f.callBlind(swap, nil, c.at)
		}

	case model.Emit, model.Print:
		f.emit(c)
	case model.Consume:
		v = f.consume(c)
	case model.Wrap:
		v = f.wrap(c)
	case model.Reset:
		f.reset(first.v)
	case model.Fill:
		f.fill(c.operand(c.With), f.data(c).then(keypath.Call("bytes")), c.at)
	case model.Option, model.Configure:
		v = f.option(c)

	case model.Spawn:
		f.spawn(c.at, func() {
			if fn := c.operand(c.With); is[*types.Signature](fn.typ) {
				f.invoke(callee{v: fn.v, sig: core(fn.typ).(*types.Signature)}, nil, c.at)
			}
		})
	case model.LocalTime, model.InZone, model.Instant, model.Civil, model.Calendar, model.Seeded:
		v = f.drift(c)
	}
	return []*value{v}
}

func (f *frame) measure(c *libraryCall) []*value {
	var deps marks
	for _, o := range c.operands {
		if c.callee.fn.Name() == "Len" {
			deps = deps.union(f.size(f.deref(o.v)))
		} else {
			deps = deps.union(f.dependence(o.v))
		}
		for _, fn := range o.v.funcs {
			if c.callee.fn.Pkg().Name() == "sort" {
				fn.calls++
			}
		}
	}
	results := f.computed(c.callee, deps, c.at)
	if c.Trait != model.NoTrait {
		results[0] = results[0].plus(marks{tag(c.Trait)})
	}
	return results
}

func (f *frame) derive(c *libraryCall, ms marks) *value {
	if len(ms) == 0 {
		return stable
	}
	if c.Joins {
		ms = ms.through(opJoin)
	}
	if c.Lossy {
		return scalar(ms.then(keypath.Fold(c.callee.fn.Name())))
	}
	return scalar(ms.then(keypath.Call(c.callee.fn.Name())))
}

// data returns the marks of all that a call reads.
func (f *frame) data(c *libraryCall) marks {
	read := reading{format: c.Format, name: c.name}
	if c.Trait != model.NoTrait {
		read.maps = f.encoderTrait(c)
	}
	var verbs []model.Verb
	var ms marks
	format := -1 // the index of a format string
	for i, o := range c.operands {
		switch {
		case !c.Data.Has(i):
			continue
		case c.Format != model.Printf:
		case format < 0 && model.HasInfo(o.typ, types.IsString):
			format, read.format = i, model.FmtOther
			if text := f.info.Types[o.e].Value; text != nil && text.Kind() == constant.String && !c.callee.spread {
				verbs = model.Verbs(constant.StringVal(text), len(c.operands)-i-1)
			}
		case format < 0:
			read.format = model.Raw
		case verbs == nil:
		case verbs[i-format-1].Hidden:
			continue
		case verbs[i-format-1].Address:
			ms = ms.union(f.dependence(o.v)).add(f.drifting(Address, c.at, o.e, ""))
			continue
		default:
			read.format = verbs[i-format-1].Format
		}
		if o.v == stable {
			continue
		}
		r := flattener{frame: f, reading: read, at: c.at, subject: o.e}
		if c.callee.spread && i == len(c.operands)-1 {
			r.depth = -2 // the elements are the operands
		}
		ms = ms.union(r.run(f.asSequence(o.v, o.typ, c.at), o.typ))
	}
	if read.maps == model.PerBuild {
		ms = ms.add(&mark{state: varying, how: Joined, src: f.namedSource(Build, c.at, c.name)})
	}
	if c.Format == model.JSON {
		ms = ms.flagged(inJSON)
	}
	return ms
}

// entriesOf returns the keys and values of a map, or of a library's type that hides one.
func (f *frame) entriesOf(m operand) *value {
	if is[*types.Map](m.typ) {
		return f.deref(m.v)
	}
	return f.blank().plus(f.dependence(m.v))
}

// entries returns a sequence in map order.
func (f *frame) entries(c *libraryCall) *value {
	m := c.operand(0)
	if c.callee.sig.Variadic() && !c.callee.spread && len(c.operands) > 1 {
		m.v = f.blank() // lo.Keys(a, b)
	}
	table, order := f.entriesOf(m), f.mapOrder(m.v, m.e, c.at)
	if isScalar(c.resultType()) {
		return scalar(order.each(func(m *mark) *mark { return m.vary(Joined) }))
	}
	as := func(step step, part keypath.Path) *value {
		v := table.field(step)
		return v.withMarks(v.marks.only(func(m *mark) bool { return m.state != member }).add(&mark{state: member, part: part}))
	}
	content := f.container(stable, as(stepKey, keypath.WholeKey))
	switch c.Op {
	case model.Values:
		content = f.container(stable, as(stepElem, keypath.WholeValue))
	case model.Entries:
		content = f.container(as(stepKey, keypath.WholeKey), as(stepElem, keypath.WholeValue))
	}
	return f.alloc(content.plus(order))
}

// current returns the element at which an iterator stands in a for loop.
func (f *frame) current(iterator *value) *value {
	content := f.deref(iterator)
	if l := f.innermost(iterator.targets()); l != nil {
		return f.blank().plus(l.entries(content.order(), keypath.WholeKey))
	}
	return nil
}

func (f *frame) sequence(o operand, at ast.Node) *value { return f.asSequence(o.v, o.typ, at) }

func (f *frame) copyOf(c *libraryCall) *value {
	if isScalar(c.resultType()) {
		return f.derive(c, f.data(c).through(opJoin))
	}
	content := stable
	for i, o := range c.operands {
		if i > 0 && !c.Data.Has(i) {
			continue
		}
		header := f.sequence(o, c.at)
		if c.callee.spread { // slices.Concat(lists...)
			lists := f.deref(header)
			header, content = lists.field(stepElem), scalar(lists.order())
		}
		content = join(content, f.deref(header))
	}
	switch c.Op {
	case model.Indexed:
		content = content.withField(stepKey, scalar(marks{{state: member, part: keypath.WholePosition}}))
	case model.Gather:
		content = f.reorder(content, nil).withField(stepKey, content.raw(stepKey))
	}
	return f.alloc(content)
}

// insert interprets slices.Insert. An index that is not an end was searched
// for, to keep the slice sorted.
func (f *frame) insert(c *libraryCall) *value {
	list, index := c.operand(0), c.operand(1)
	if isScalar(list.typ) || len(c.operands) < 3 {
		return list.v
	}
	item, sequence := c.operand(2).v, (*value)(nil)
	if c.callee.spread {
		item, sequence = nil, item
	}
	header := f.appendTo(list.v, item, sequence, c.at)
	if index.e != nil && f.info.Types[index.e].Value == nil && lenOf(index.e) == nil {
		f.cure(header, Doubt{guess.SortedByHand, c.at})
	}
	return header
}

// split returns the pieces of a text. Those of a text that was joined in some
// order have that order.
func (f *frame) split(c *libraryCall) *value {
	ms := f.data(c)
	var order marks
	pieces := ms.each(func(m *mark) *mark {
		switch {
		case m.state == derived:
			return m.asSymbol(takeRound)
		case m.state == varying && m.how == Joined && (m.symbolic() || m.src.Kind.isOrder()):
			order = order.add(m.with(func(c *mark) { c.state, c.how = shuffled, 0 }))
			return nil
		}
		return m
	})
	return f.alloc(f.container(stable, scalar(pieces.then(keypath.Fold("split")))).plus(order))
}

// gofmt dismisses the order of the lines of an import block.
func gofmt(ms marks, at ast.Node) marks {
	return ms.each(func(m *mark) *mark {
		switch {
		case m.flags&importLine != 0:
			return m.doubted(Doubt{guess.ImportBlock, at})
		case m.state == derived:
			return m.flagged(gofmted)
		}
		return m
	})
}
