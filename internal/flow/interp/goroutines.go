package interp

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/syntax"
)

// spawn interprets the start of a goroutine, which run interprets.
//
// The goroutines that a loop starts are the rounds of another loop, whose
// order is that in which they finish. The variables of the round that starts
// one are its entry.
func (f *frame) spawn(at ast.Node, run func()) {
	if len(f.Loops) == 0 || idiom.WaitsInRound(f.Loops[len(f.Loops)-1].Node) {
		outer := f.goroutine
		f.goroutine = at
		run()
		if f.goroutine = outer; len(f.Loops) == 0 && f.Drains(at) {
			f.consumers = append(f.consumers, func() {
				f.goroutine = at
				run()
				f.goroutine = nil
			})
		}
		return
	}
	parent := f.Loops[len(f.Loops)-1]
	l := f.NewLoop(at)
	l.Start, l.Concurrent, l.Order = parent.Start, true, heap.Marks{{State: heap.Shuffled, Src: f.Source(leak.Goroutines, at, syntax.RangedBy(parent.Node))}}
	l.Order[0].Src.IsBatch = !f.Serves(parent.Node)
	first, _ := slices.BinarySearchFunc(f.locals, parent.Start, func(v *heap.Loc, start int32) int { return int(v.Born - start) })
	locals, guards := f.locals[first:], f.Mem.Guards
	var counter heap.Place
	if e := counterOf(parent); e != nil {
		counter = f.Locate(e)
	}
	count := f.Read(counter)
	f.repeat(l, func() {
		// Whatever order the goroutines start in, they finish in another.
		f.Assume([]heap.Guard{{Kind: heap.OneEntry, Loop: parent}}, false)
		l.Entries(l.Order, keypath.WholeKey)
		for _, local := range locals {
			if v := f.Mem.Get(local); len(v.Funcs) == 0 && !slices.ContainsFunc(v.Targets(), l.Outlives) || v.Marks.Has(heap.Entry, parent) || f.isElement(parent, local) {
				f.Put(local, v.Plus(l.Entries(l.Order, partOf(v, parent))))
			}
		}
		for _, cell := range counter.Locs {
			f.Put(cell, f.Get(cell).Plus(l.Entries(l.Order, keypath.WholeKey)))
		}
		run()
	})
	for _, cell := range counter.Locs { // it is the entry only inside the goroutine
		f.Put(cell, count)
	}
	f.Mem.Guards = guards
}

// closed runs again the goroutines that were started to drain a channel,
// now that all has been sent to it.
func (f *frame) closed() {
	if len(f.Loops) > 0 || f.goroutine != nil {
		return
	}
	consumers := f.consumers
	f.consumers = nil
	for _, run := range consumers {
		run()
	}
}

func counterOf(l *heap.Loop) ast.Expr {
	if s, ok := l.Node.(*ast.ForStmt); ok {
		return syntax.Stepped(s.Post)
	}
	return nil
}

// isElement reports whether a variable is declared by a range clause, or as
// what the loop's counter selects: w := workers[i].
func (f *frame) isElement(l *heap.Loop, local *heap.Loc) bool {
	declares := func(e ast.Expr) bool {
		name, _ := e.(*ast.Ident)
		obj, _ := f.Info.Defs[name].(*types.Var)
		return obj != nil && f.Vars[obj] == local
	}
	counter := counterOf(l)
	if s, ok := l.Node.(*ast.RangeStmt); ok {
		if counter = s.Key; declares(s.Key) || declares(s.Value) {
			return true
		}
	}
	return counter != nil && slices.ContainsFunc(syntax.StatementsOf(l.Node), func(s ast.Stmt) bool {
		assign, ok := s.(*ast.AssignStmt)
		return ok && slices.ContainsFunc(assign.Lhs, declares) && slices.ContainsFunc(assign.Rhs, func(e ast.Expr) bool {
			if address, ok := e.(*ast.UnaryExpr); ok {
				e = address.X
			}
			index, ok := e.(*ast.IndexExpr)
			return ok && syntax.SameExpr(index.Index, counter)
		})
	})
}

// partOf returns which part of l's entry a value is.
func partOf(v *heap.Value, l *heap.Loop) keypath.Path {
	if entries := v.Marks.EntriesOf(l); len(entries) > 0 {
		return entries[0].Part
	}
	return keypath.WholeKey
}

func (f *frame) send(channel, v *heap.Value, at ast.Node) {
	f.Use(v, at)
	f.traceSend(v, at)
	f.deliver(channel, f.Appended(channel, heap.Stable, v, nil, nil))
}

// deliver replaces the content of a channel that has been sent to.
func (f *frame) deliver(channel, content *heap.Value) {
	if f.goroutine != nil {
		sender := f.Source(leak.Goroutines, f.goroutine, nil)
		f.EndMarks(leak.Shared, f.StatementAt, heap.Marks{{State: heap.Shuffled, Src: sender}}) // a caller may start others
		if content.Marks.Any(func(m *heap.Mark) bool { return m.State == heap.Sent && m.Src != sender }) {
			content = content.Plus(heap.Marks{{State: heap.Shuffled, Src: sender}})
		} else {
			content = content.Plus(heap.Marks{{State: heap.Sent, Src: sender}})
		}
	}
	for _, cell := range channel.Targets() {
		f.Put(cell, f.Trimmed(content))
	}
}

// received returns an element of a channel. What a worker takes from a channel
// that it shares with others is its entry.
func (f *frame) received(channel, content *heap.Value) *heap.Value {
	elem := content.Part(heap.StepElem)
	for _, l := range f.Loops {
		if l.Concurrent && slices.ContainsFunc(channel.Targets(), l.Outlives) {
			elem = elem.Plus(l.Entries(l.Order, keypath.WholeKey))
		}
	}
	return elem
}

func (f *frame) receive(channel *heap.Value, e *ast.UnaryExpr) *heap.Value {
	if syntax.IsError(heap.TypeAt(f.Info.TypeOf(e.X), heap.StepElem)) {
		return heap.Stable
	}
	content := f.Deref(channel)
	elem, order := f.received(channel, content), content.Order()
	if l := f.Innermost(channel.Targets()); l != nil && !l.Concurrent {
		l.Receives = true
		return elem.Plus(l.Entries(order, keypath.WholeKey))
	}
	if len(order) > 0 && f.SearchShape().ReceivesAgain(e) { // <-c + <-c
		order = order.Doubted(leak.Doubt{Reason: guess.TakesTheRest, At: e})
	}
	next := f.AtCursor(order.Only((*heap.Mark).Symbolic), leak.Doubt{Reason: guess.TakesTheRest, At: e})
	return elem.Plus(next).Plus(f.Cut(order.Only(heap.IsConcrete), leak.Picked, keypath.WholeKey, e))
}
