package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// This file follows data into writers: buffers, hashes, logs and streams.

var stdout, stderr = scalar(marks{tag(model.Stdout)}), scalar(marks{tag(model.Stderr)})

func (f *frame) log(data marks, sink Sink) { f.write(operand{v: stderr}, data, sink) }

// emit interprets a function that writes.
func (f *frame) emit(c *libraryCall) {
	to := c.operand(c.With)
	sink := c.sink(c.Class)
	if c.Op == model.Print {
		to = operand{v: stdout}
	} else if f.isLogWriter(to) {
		to, sink.Demoted = operand{v: stderr}, guess.NamedLikeALog
	}
	sink.aside = f.branches > 0
	if c.Class == 0 {
		sink.Class = model.Write
	}
	data := f.data(c).union(f.branchOfWrite(c.at))
	if len(data) > 0 && sink.Class == model.Write && f.hasLogLevel(c, to) {
		sink = sink.asLog(guess.NamedLikeALog)
	}
	if c.With == 0 && c.callee.fn.Signature().Recv() != nil {
		sink.direct = true
	}
	f.write(to, data, sink)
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
		f.noteReset(cell)
	}
}

func (f *frame) noteReset(cell *loc) {
	f.spend(len(f.resets) / 16)
	if !slices.Contains(f.resets, cell) {
		f.resets = append(f.resets, cell)
	}
	for _, l := range f.loops {
		if !slices.Contains(l.resets, cell) {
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
	// A file that a callee has opened is known only by what it has wrapped it in.
	if inner := to.v.explicit(stepWriter); inner != nil && (!isFile(inner) || len(inner.targets()) > 0) {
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
	if sink.stream = true; sink.Class == model.Write {
		if why := f.whyDiagnostic(to.v, sink); why != 0 {
			sink = sink.asLog(why)
		}
	}

	var remarks marks // progress, and last words
	data = data.each(func(m *mark) *mark {
		if m.state != entry {
			return m
		}
		if m.hidden() || !f.isShared(to.v, m.loop) {
			return nil
		}
		c := m.vary(Joined)
		if why, ok := f.onlyOne(m.loop); ok {
			return c.dismissed(why)
		}
		isProgress := (m.src != nil && m.src.Kind == Goroutines || m.loop.concurrent) && m.loop.isArrival(f.info)
		if sink.Class == model.Write && isProgress || sink.Class != model.Hash && f.isLastRound(m.loop) {
			remarks = remarks.add(c)
			return nil
		}
		return c
	})
	if len(remarks) > 0 {
		f.reach(remarks, sink.asLog(guess.Diagnostic))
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

// isFile reports whether a writer is a file on some path. Standard output then only stands in for it:
//
//	if path != "-" { out, err = os.Create(path) }
func isFile(writer *value) bool { return writer.marks.trait(model.File) != model.NoTrait }

// isShared reports whether all the rounds of l write to the same writer, one after another.
func (f *frame) isShared(writer *value, l *loop) bool {
	if writer.marks.has(entry, l) {
		return false
	}
	if writer.marks.trait(model.Stdout, model.Stderr) != model.NoTrait {
		return !isFile(writer) || !slices.ContainsFunc(writer.targets(), l.inRound)
	}
	return slices.ContainsFunc(writer.targets(), func(cell *loc) bool {
		return l.outlives(cell) && !slices.Contains(l.resets, cell)
	})
}

// outerWriter returns the writer as a caller must see it, or nil if each call has its own.
func (f *frame) outerWriter(writer *value, trait model.Trait) *value {
	switch {
	case trait == model.Stderr:
		return stderr
	case trait == model.Stdout && isFile(writer):
		return nil
	case trait == model.Stdout:
		return stdout
	case slices.ContainsFunc(writer.targets(), func(cell *loc) bool { return slices.Contains(f.resets, cell) }):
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
	f.store(p, scalar(f.contents(buffer).content().through(opJoin).union(data.then(keypath.Call("text")))), at)
}

// writeThrough calls the Write method of a writer whose type is known, and
// reports whether that says where the data goes.
func (f *frame) writeThrough(to operand, data marks, sink Sink) bool {
	if sink.direct || to.typ == nil || types.IsInterface(to.typ) || f.formatting >= maxFormatting {
		return false
	}
	fn, recv := f.caller.method(to, nil, "Write")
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
	data = data.dismissedIf(Doubt{guess.OtherModule, sink.call()}, sink.isForeignWrite)
	f.caller.callMethod(fn, []operand{recv, {v: scalar(data)}}, sink.Node)
	if sink.Class == model.Encode {
		f.reach(data, sink)
	}
	return true
}
