package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
)

// This file brings a loop, or a goto that leads backwards, to its fixed point.
// A round may leave an order where the next one reads it:
//
//	for len(level) > 0 {
//		print(level)
//		level = keysOf(next)
//	}
//
// The round is then interpreted again, from a memory that has both states.

// isHurried reports whether a loop that starts here gets one pass only. That is so
// deep inside a loop that will be interpreted again, and keeps the work of n nested
// loops at n² passes, where it would be 2ⁿ.
func (f *frame) isHurried() bool {
	return len(f.loops) > freeLoopDepth && slices.ContainsFunc(f.loops[freeLoopDepth:], func(l *loop) bool { return l.trial })
}

// leavesMore reports whether the round that has just run leaves something new for the next.
func (f *frame) leavesMore(l *loop, start *memory) bool {
	if f.mem == nil || l.concurrent || l.muted {
		return false
	}
	hasTime := !f.hasHadItsShare()
	ignore := func(m *mark) bool { return l.owns(m) || !hasTime && !m.isSure() }
	return len(f.gains(start, l.start, ignore, hasTime && f.readsBeforeItAssigns(l.node), &l.carries)) > 0
}

// endCarried notes the orders that a loop still hands on after its last pass.
func (f *frame) endCarried(l *loop, start *memory) {
	if f.mem != nil {
		f.endMarks(AtBound, l.node, f.gains(start, l.start, l.owns, true, &l.carries))
	}
}

// owns reports whether a mark comes of the loop's own order, for which there are other rules.
func (l *loop) owns(m *mark) bool {
	return m.loop == l || m.state == varying && l.orders.any(func(o *mark) bool { return o.src == m.src && o.input == m.input })
}

// gains returns the marks that cells from before a tick have now, and did not have in an earlier
// memory. Those that stand for inputs count only if withInputs is set.
func (f *frame) gains(earlier *memory, tick int32, isOwn func(*mark) bool, withInputs bool, known *carries) (gained marks) {
	if !f.hasOrder && !withInputs {
		return nil
	}
	now := f.mem
	origins := func(mem *memory, cell *loc) (ms marks) {
		f.mem = mem
		f.walk(mem.get(cell), nil, func(v *value) *value {
			ms = ms.union(v.marks.only(func(m *mark) bool {
				return m.state != member && m.state != sent && (m.src != nil || withInputs && (m.take == takeOrder || m.take == takeContent || m.take == takeAll)) && !isOwn(m)
			}))
			if withInputs {
				ms = ms.union(v.symbols(takeContent))
			}
			return v
		})
		f.mem = now
		return ms
	}
	f.differences(earlier, now, func(cell *loc, _, v *value) {
		if v == nil || cell.made >= tick {
			return
		}
		if after := origins(now, cell); len(after) > 0 {
			before := origins(earlier, cell)
			gained = gained.union(after.only(func(m *mark) bool { return !before.any(m.hasOriginOf) && known.add(cell, m) }))
		}
	})
	return gained
}

// carries holds the marks that each cell has been seen to gain. A bound may take
// one away again, and a loop would then gain it in every pass.
type carries struct {
	byCell map[*loc]marks
	since  int32 // the cells that were made from this tick on count as one
}

// add reports whether the cell has not gained such a mark before.
func (c *carries) add(cell *loc, m *mark) bool {
	if cell.made >= c.since {
		cell = nil
	}
	if c.byCell[cell].any(m.hasOriginOf) {
		return false
	}
	if c.byCell == nil {
		c.byCell = map[*loc]marks{}
	}
	c.byCell[cell] = append(c.byCell[cell], m)
	return true
}

// hasOriginOf reports whether m comes from the same source as o, or from a part of the same input.
func (m *mark) hasOriginOf(o *mark) bool {
	if m.src != nil {
		return m.src == o.src && (o.isSure() || !m.isSure())
	}
	return o.input != nil && leadsTo(o.input, m.input)
}

// widened returns the memory in which the next pass of a loop starts, and makes the loop ready for it.
func (f *frame) widened(l *loop, start *memory) *memory {
	end := f.mem
	f.differences(start, end, func(cell *loc, _, v *value) {
		if v != nil {
			end.set(cell, v.mapMarks(func(m *mark) *mark {
				if l.owns(m) {
					return nil
				}
				return m
			}))
		}
	})
	f.tick++
	l.start, l.stores, l.writes, l.constants, l.best = f.tick, nil, nil, nil, nil
	both := f.merge(start.fork(), end)
	both.guards = start.guards
	return both
}

// An arrival is the memory in which a path has come to a label, or nil, and the tick after that.
type arrival struct {
	mem  *memory
	tick int32
}

// followBackwardJumps interprets the end of a block again for each goto that leads back into it with something new.
func (f *frame) followBackwardJumps(list []ast.Stmt, run func(from int)) {
	for pass := 0; ; pass++ {
		var gained marks
		from := slices.IndexFunc(list, func(s ast.Stmt) bool {
			labeled, ok := s.(*ast.LabeledStmt)
			if ok {
				gained = f.waitingAt(f.info.Defs[labeled.Label])
			}
			return len(gained) > 0
		})
		if from < 0 {
			return
		} else if pass == maxPasses {
			f.endMarks(AtBound, list[from], gained)
			return
		}
		end := f.mem
		f.mem = f.labels[f.info.Defs[list[from].(*ast.LabeledStmt).Label]].mem.fork()
		run(from)
		f.mem = f.merge(end, f.mem)
	}
}

// waitingAt returns what the jumps that have not yet arrived at a label bring there that is new.
func (f *frame) waitingAt(label types.Object) (gained marks) {
	defer func(current *memory) { f.mem = current }(f.mem)
	for _, j := range f.jumps {
		if j.tok == token.GOTO && j.label == label && j.mem != nil && len(gained) == 0 {
			f.mem, f.carries.since = j.mem, cmp.Or(f.carries.since, f.labels[label].tick)
			gained = f.gains(cmp.Or(f.labels[label].mem, new(memory)), f.labels[label].tick, func(m *mark) bool { return m.loop != nil }, !f.hasHadItsShare(), &f.carries)
		}
	}
	return gained
}

// readsBeforeItAssigns reports whether a for statement reads a variable or a field, further
// on assigns to it, and so hands a value from round to round. A list that only grows does not count.
func (f *frame) readsBeforeItAssigns(loop ast.Node) (found bool) {
	var read []types.Object
	var assigned []ast.Expr
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, lhs := range n.Lhs {
				found = found || slices.Contains(read, f.info.Uses[nameIn(lhs)])
			}
			assigned = n.Lhs
			for _, rhs := range n.Rhs {
				ast.Inspect(rhs, visit)
			}
			assigned = nil
			return false
		case *ast.Ident:
			v, ok := f.info.Uses[n].(*types.Var)
			if ok && (v.IsField() || v.Pos() < loop.Pos()) && !model.HasInfo(v.Type(), types.IsNumeric|types.IsBoolean) && len(read) < maxMarks &&
				!slices.Contains(read, types.Object(v)) && !isError(v.Type()) &&
				!slices.ContainsFunc(assigned, func(lhs ast.Expr) bool { return f.info.Uses[nameIn(lhs)] == v }) {
				read = append(read, v)
			}
		}
		return !found
	}
	for _, s := range statementsOf(loop) {
		ast.Inspect(s, visit)
	}
	return found
}
