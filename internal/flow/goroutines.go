package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
)

// spawn interprets the start of a goroutine, which run interprets.
//
// The goroutines that a loop starts are the rounds of another loop, whose
// order is that in which they finish. The variables of the round that starts
// one are its entry.
func (f *frame) spawn(at ast.Node, run func()) {
	if len(f.loops) == 0 || waitsInRound(f.loops[len(f.loops)-1].node) {
		outer := f.goroutine
		f.goroutine = at
		run()
		if f.goroutine = outer; len(f.loops) == 0 && f.drains(at) {
			f.consumers = append(f.consumers, func() {
				f.goroutine = at
				run()
				f.goroutine = nil
			})
		}
		return
	}
	parent := f.loops[len(f.loops)-1]
	l := f.newLoop(at)
	l.start, l.concurrent, l.order = parent.start, true, marks{{state: shuffled, src: f.source(Goroutines, at, rangedBy(parent.node))}}
	l.order[0].src.isBatch = !f.serves(parent.node)
	first, _ := slices.BinarySearchFunc(f.locals, parent.start, func(v *loc, start int32) int { return int(v.born - start) })
	locals, guards := f.locals[first:], f.mem.guards
	var counter place
	if e := counterOf(parent); e != nil {
		counter = f.locate(e)
	}
	count := f.read(counter)
	f.repeat(l, func() {
		// Whatever order the goroutines start in, they finish in another.
		f.assume([]guard{{kind: oneEntry, loop: parent}}, false)
		l.entries(l.order, keypath.WholeKey)
		for _, local := range locals {
			if v := f.mem.get(local); len(v.funcs) == 0 && !slices.ContainsFunc(v.targets(), l.outlives) || v.marks.has(entry, parent) || f.isElement(parent, local) {
				f.put(local, v.plus(l.entries(l.order, partOf(v, parent))))
			}
		}
		for _, cell := range counter.locs {
			f.put(cell, f.get(cell).plus(l.entries(l.order, keypath.WholeKey)))
		}
		run()
	})
	for _, cell := range counter.locs { // it is the entry only inside the goroutine
		f.put(cell, count)
	}
	f.mem.guards = guards
}

// rangedBy returns x for a loop over x, or nil.
func rangedBy(loop ast.Node) ast.Expr {
	if s, ok := loop.(*ast.RangeStmt); ok {
		return s.X
	}
	return nil
}

// serves reports whether a loop goes on for as long as work arrives.
func (f *frame) serves(loop ast.Node) bool {
	switch s := loop.(type) {
	case *ast.ForStmt:
		return s.Cond == nil
	case *ast.RangeStmt:
		return is[*types.Chan](f.info.TypeOf(s.X))
	}
	return false
}

// drains reports whether a goroutine is a literal that ranges over a channel.
func (f *frame) drains(spawn ast.Node) bool {
	call, _ := spawn.(*ast.CallExpr)
	if s, ok := spawn.(*ast.GoStmt); ok {
		call = s.Call
	}
	return call != nil && slices.ContainsFunc(append([]ast.Expr{call.Fun}, call.Args...), func(e ast.Expr) bool {
		lit, ok := e.(*ast.FuncLit)
		return ok && slices.ContainsFunc(lit.Body.List, func(s ast.Stmt) bool {
			loop, ok := s.(*ast.RangeStmt)
			return ok && is[*types.Chan](f.info.TypeOf(loop.X))
		})
	})
}

// closed runs again the goroutines that were started to drain a channel,
// now that all has been sent to it.
func (f *frame) closed() {
	if len(f.loops) > 0 || f.goroutine != nil {
		return
	}
	consumers := f.consumers
	f.consumers = nil
	for _, run := range consumers {
		run()
	}
}

func counterOf(l *loop) ast.Expr {
	if s, ok := l.node.(*ast.ForStmt); ok {
		return stepped(s.Post)
	}
	return nil
}

// isElement reports whether a variable is declared by a range clause, or as
// what the loop's counter selects: w := workers[i].
func (f *frame) isElement(l *loop, local *loc) bool {
	declares := func(e ast.Expr) bool {
		name, _ := e.(*ast.Ident)
		obj, _ := f.info.Defs[name].(*types.Var)
		return obj != nil && f.vars[obj] == local
	}
	counter := counterOf(l)
	if s, ok := l.node.(*ast.RangeStmt); ok {
		if counter = s.Key; declares(s.Key) || declares(s.Value) {
			return true
		}
	}
	return counter != nil && slices.ContainsFunc(statementsOf(l.node), func(s ast.Stmt) bool {
		assign, ok := s.(*ast.AssignStmt)
		return ok && slices.ContainsFunc(assign.Lhs, declares) && slices.ContainsFunc(assign.Rhs, func(e ast.Expr) bool {
			if address, ok := e.(*ast.UnaryExpr); ok {
				e = address.X
			}
			index, ok := e.(*ast.IndexExpr)
			return ok && sameExpr(index.Index, counter)
		})
	})
}

// statementsOf returns the body of a for statement, or nil.
func statementsOf(loop ast.Node) []ast.Stmt {
	switch s := loop.(type) {
	case *ast.ForStmt:
		return s.Body.List
	case *ast.RangeStmt:
		return s.Body.List
	}
	return nil
}

// partOf returns which part of l's entry a value is.
func partOf(v *value, l *loop) keypath.Path {
	if entries := v.marks.entriesOf(l); len(entries) > 0 {
		return entries[0].part
	}
	return keypath.WholeKey
}

// startsGoroutines reports whether one of a block's own statements does.
func startsGoroutines(body *ast.BlockStmt) bool {
	return slices.ContainsFunc(body.List, func(s ast.Stmt) bool {
		_, isGo := s.(*ast.GoStmt)
		call, isCall := s.(*ast.ExprStmt)
		return isGo || isCall && comparator.NameOf(call.X) == "Go"
	})
}

// waitsInRound reports whether each round of a loop waits for its goroutines.
func waitsInRound(loop ast.Node) bool {
	started := false
	for _, s := range statementsOf(loop) {
		var e ast.Expr
		switch s := s.(type) {
		case *ast.GoStmt:
			started = true
		case *ast.ExprStmt:
			e = s.X
		case *ast.AssignStmt:
			e = s.Rhs[0]
			if call, ok := e.(*ast.CallExpr); ok && comparator.NameOf(call.Fun) == "append" {
				e = call.Args[len(call.Args)-1]
			}
		case *ast.SelectStmt:
			if started && !slices.ContainsFunc(s.Body.List, isSendOrDefault) {
				return true
			}
		}
		if _, isReceive := e.(*ast.UnaryExpr); isReceive && started || comparator.NameOf(e) == "Wait" {
			return true
		}
	}
	return false
}

func isSendOrDefault(clause ast.Stmt) bool {
	comm := clause.(*ast.CommClause).Comm
	_, sends := comm.(*ast.SendStmt)
	return sends || comm == nil
}

func (f *frame) send(channel, v *value, at ast.Node) {
	f.use(v, at)
	f.traceSend(v, at)
	f.deliver(channel, f.appended(channel, stable, v, nil, nil))
}

// deliver replaces the content of a channel that has been sent to.
func (f *frame) deliver(channel, content *value) {
	if f.goroutine != nil {
		sender := f.source(Goroutines, f.goroutine, nil)
		f.endMarks(Shared, f.statementAt, marks{{state: shuffled, src: sender}}) // a caller may start others
		if content.marks.any(func(m *mark) bool { return m.state == sent && m.src != sender }) {
			content = content.plus(marks{{state: shuffled, src: sender}})
		} else {
			content = content.plus(marks{{state: sent, src: sender}})
		}
	}
	for _, cell := range channel.targets() {
		f.put(cell, f.trimmed(content))
	}
}

// received returns an element of a channel. What a worker takes from a channel
// that it shares with others is its entry.
func (f *frame) received(channel, content *value) *value {
	elem := content.field(stepElem)
	for _, l := range f.loops {
		if l.concurrent && slices.ContainsFunc(channel.targets(), l.outlives) {
			elem = elem.plus(l.entries(l.order, keypath.WholeKey))
		}
	}
	return elem
}

func (f *frame) receive(channel *value, e *ast.UnaryExpr) *value {
	if isError(typeAt(f.info.TypeOf(e.X), stepElem)) {
		return stable
	}
	content := f.deref(channel)
	elem, order := f.received(channel, content), content.order()
	if l := f.innermost(channel.targets()); l != nil && !l.concurrent {
		l.receives = true
		return elem.plus(l.entries(order, keypath.WholeKey))
	}
	if len(order) > 0 && f.searchShape().receivesAgain(e) { // <-c + <-c
		order = order.doubted(Doubt{guess.TakesTheRest, e})
	}
	return elem.plus(f.cut(order.only(isConcrete), Picked, keypath.WholeKey, e))
}
