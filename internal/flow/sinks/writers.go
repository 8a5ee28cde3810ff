package sinks

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// This file follows data into writers: buffers, hashes, logs and streams.

var Stdout, Stderr = heap.Scalar(heap.Marks{heap.Tag(model.Stdout)}), heap.Scalar(heap.Marks{heap.Tag(model.Stderr)})

func (w *Watcher) Log(data heap.Marks, sink leak.Sink) { w.Write(heap.Operand{V: Stderr}, data, sink) }

// BranchOfWrite returns the entry that has chosen a write, if the other outcome
// of the same test writes too. One constant, written in some rounds, has no order.
func (w *Watcher) BranchOfWrite(at ast.Node) heap.Marks {
	if len(w.Loops) == 0 {
		return nil
	}
	l := w.Loops[len(w.Loops)-1]
	g := w.Guard(heap.OnEntry, l)
	if g == nil {
		return nil
	}
	if l.Writes == nil {
		l.Writes = map[ast.Node]heap.BranchWrite{}
	}
	first, ok := l.Writes[g.Node]
	if !ok || first.At == at {
		l.Writes[g.Node] = heap.BranchWrite{At: at, Guard: g}
	} else if first.Guard != g {
		return g.Marks
	}
	return nil
}

// Reset empties a buffer, a hash or a container.
func (w *Watcher) Reset(header *heap.Value) {
	for _, cell := range header.Targets() {
		w.Put(cell, w.Blank())
		w.NoteReset(cell)
	}
}

func (w *Watcher) NoteReset(cell *heap.Loc) {
	w.Spend(len(w.Resets) / 16)
	if !slices.Contains(w.Resets, cell) {
		w.Resets = append(w.Resets, cell)
	}
	for _, l := range w.Loops {
		if !slices.Contains(l.Resets, cell) {
			l.Resets = append(l.Resets, cell)
		}
	}
}

// Write sends data to a writer.
func (w *Watcher) Write(to heap.Operand, data heap.Marks, sink leak.Sink) {
	if len(data) == 0 {
		return
	}
	data = data.Only(func(m *heap.Mark) bool { return m.State != heap.Entry || m.Live() && w.continues(to.V, m.Loop) })
	// A file that a callee has opened is known only by what it has wrapped it in.
	if inner := to.V.Explicit(heap.StepWriter); inner != nil && (!isFile(inner) || len(inner.Targets()) > 0) {
		sink.Direct = false
		w.Write(heap.Operand{V: inner.Plus(to.V.Marks.OfRound())}, data, sink)
		return
	}
	if t := to.V.DynamicType(); t != nil {
		to.Typ = t
	}
	trait := to.V.Marks.Add(heap.Tag(w.WriterTrait(to.Typ))).Trait(model.Hasher, model.Buffer, model.Stdout, model.Stderr, model.Discard)
	switch trait {
	case model.Discard:
		return
	case model.Stderr:
		sink.Class = model.Log
	case model.Buffer:
		w.fillBuffer(to.V, data, sink.Node)
		if sink.Class == model.Encode {
			w.Reach(data, sink)
		}
		return
	case model.Hasher:
		sink.Class = model.Hash
		if !slices.ContainsFunc(to.V.Targets(), (*heap.Loc).IsInput) {
			w.fillBuffer(to.V, data, sink.Node)
		}
	case model.NoTrait:
		if w.writeThrough(to, data, sink) {
			return
		}
	}
	sink.IsPrinted = trait == model.Stdout && !isFile(to.V)
	if sink.IsStream = true; sink.Class == model.Write {
		if why := w.whyDiagnostic(to.V, sink); why != 0 {
			sink = sink.AsLog(why)
		}
	}

	var remarks heap.Marks // progress, and last words
	data = data.Each(func(m *heap.Mark) *heap.Mark {
		if m.State != heap.Entry {
			return m
		}
		if m.Hidden() || !w.isShared(to.V, m.Loop) {
			return nil
		}
		c := m.Vary(leak.Joined)
		if why, ok := w.OnlyOne(m.Loop); ok {
			return c.Dismissed(why)
		}
		isProgress := (m.Src != nil && m.Src.Kind == leak.Goroutines || m.Loop.Concurrent) && IsArrival(m.Loop, w.Info)
		if sink.Class == model.Write && isProgress || sink.Class != model.Hash && w.isLastRound(m.Loop) {
			remarks = remarks.Add(c)
			return nil
		}
		return c
	})
	if len(remarks) > 0 {
		w.Reach(remarks, sink.AsLog(guess.Diagnostic))
	}
	if writer := w.outerWriter(to.V, trait); writer != nil {
		w.Record(writer, data, sink)
	} else {
		w.Reach(data, sink)
	}
}

// IsArrival reports whether a loop's rounds run as goroutines finish, so that
// what they print is progress.
func IsArrival(l *heap.Loop, info *types.Info) bool {
	if s, ok := l.Node.(*ast.RangeStmt); ok && syntax.Is[*types.Chan](info.TypeOf(s.X)) {
		return true
	}
	return l.Concurrent || l.Receives
}

// continues reports whether a writer keeps what one round of l writes for the next.
func (w *Watcher) continues(writer *heap.Value, l *heap.Loop) bool {
	return writer.Marks.Trait(model.Hasher, model.Buffer) != model.NoTrait || writer.Explicit(heap.StepWriter) == nil ||
		!slices.ContainsFunc(writer.Targets(), func(cell *heap.Loc) bool { return slices.Contains(l.Resets, cell) })
}

// isFile reports whether a writer is a file on some path. Standard output then only stands in for it:
//
//	if path != "-" { out, err = os.Create(path) }
func isFile(writer *heap.Value) bool { return writer.Marks.Trait(model.File) != model.NoTrait }

// isShared reports whether all the rounds of l write to the same writer, one after another.
func (w *Watcher) isShared(writer *heap.Value, l *heap.Loop) bool {
	if writer.Marks.Has(heap.Entry, l) {
		return false
	}
	if writer.Marks.Trait(model.Stdout, model.Stderr) != model.NoTrait {
		return !isFile(writer) || !slices.ContainsFunc(writer.Targets(), l.InRound)
	}
	return slices.ContainsFunc(writer.Targets(), func(cell *heap.Loc) bool {
		return l.Outlives(cell) && !slices.Contains(l.Resets, cell)
	})
}

// outerWriter returns the writer as a caller must see it, or nil if each call has its own.
func (w *Watcher) outerWriter(writer *heap.Value, trait model.Trait) *heap.Value {
	switch {
	case trait == model.Stderr:
		return Stderr
	case trait == model.Stdout && isFile(writer):
		return nil
	case trait == model.Stdout:
		return Stdout
	case slices.ContainsFunc(writer.Targets(), func(cell *heap.Loc) bool { return slices.Contains(w.Resets, cell) }):
		return nil
	}
	local := func(l *heap.Loc) bool { return !l.IsInput() }
	out := &heap.Value{
		Marks: writer.Marks.Only(func(m *heap.Mark) bool { return m.State == heap.Derived }).Add(heap.Tag(trait)),
		From:  slices.DeleteFunc(slices.Clone(writer.From), local),
		Refs:  slices.DeleteFunc(slices.Clone(writer.Refs), local),
	}
	if len(out.From)+len(out.Refs) == 0 {
		return nil
	}
	return out
}

func (w *Watcher) fillBuffer(buffer *heap.Value, data heap.Marks, at ast.Node) {
	p := heap.Pointee(buffer, nil)
	w.Store(p, heap.Scalar(w.Contents(buffer).Content().Through(heap.OpJoin).Union(data.Then(keypath.Call("text")))), at)
}

// writeThrough calls the Write method of a writer whose type is known, and
// reports whether that says where the data goes.
func (w *Watcher) writeThrough(to heap.Operand, data heap.Marks, sink leak.Sink) bool {
	if sink.Direct || to.Typ == nil || types.IsInterface(to.Typ) || w.formatting >= maxFormatting {
		return false
	}
	fn, recv := w.Caller.Method(to, nil, "Write")
	if fn == nil || fn.Signature().Params().Len() != 1 {
		return false
	}
	target := w.Target(fn)
	w.formatting++
	defer func() { w.formatting-- }()
	if target.Row != nil && target.Row.Op == model.Emit { // embedded
		sink.Direct = true
		w.Write(recv, data, sink)
		return true
	}
	if w.Functions[fn] == nil && target.Row == nil {
		if s := w.SummaryOf(target, w.Fn); s == nil || len(s.Effects)+len(s.Stores) == 0 {
			return false
		}
	}
	data = data.DismissedIf(leak.Doubt{Reason: guess.OtherModule, At: sink.Call()}, func(m *heap.Mark) bool { return policy.IsForeignWrite(sink, m) })
	w.Caller.CallMethod(fn, []heap.Operand{recv, {V: heap.Scalar(data)}}, sink.Node)
	if sink.Class == model.Encode {
		w.Reach(data, sink)
	}
	return true
}
