package flow

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/detvet/detvet/internal/guess"
)

// An exporter copies values out of a frame, for its summary.
type exporter struct {
	*frame
	copies   map[*loc]*loc // nil while a cell is being copied
	left     int
	concrete bool // has kept a concrete mark
	sure     bool // and one with no doubt
	entries  bool // keeps entry marks, for the arguments of a callback
}

func (f *frame) newExporter() *exporter { return &exporter{frame: f, left: f.room(fewValues, 4)} }

func (f *frame) exportArguments(operands []operand) []*value {
	x := f.newExporter()
	x.entries = true
	args := make([]*value, len(operands))
	for i, o := range operands {
		args[i] = x.root(o.v)
	}
	return args
}

func (x *exporter) root(v *value) *value {
	x.left = x.room(fewValues, 4)
	return x.value(v, 0)
}

func (x *exporter) value(v *value, depth int) *value {
	if v.isBlank() && v.typ == nil {
		return stable
	}
	isFull := x.left <= 0 || (x.left <= fewValues/2 && depth > 0 || depth >= shortPath) && v.isPlainCopy() || x.fn.cycleHead != nil && depth >= shortPath
	if depth > maxDepth || x.left <= -maxParts || isFull && !x.leadsToOrder(v) {
		x.endValue(AtBound, x.fn.name(), v)
		return stable
	}
	x.spend(1)
	x.left--
	out := &value{marks: x.marks(x.fewSymbols(v.marks, x.symbolsAt(depth))), typ: v.typ}
	var cells []*loc
	for _, l := range v.refs {
		if l.isInput() {
			out.refs = append(out.refs, l)
		} else {
			cells = append(cells, l)
		}
	}
	fields := v
	for _, l := range v.from {
		if l.isInput() {
			if l.parent == nil || len(out.from) < max(maxTargets, x.symbolsAt(depth)/3) {
				out.from = append(out.from, l)
			} else {
				l.loseDetail(true)
			}
			continue
		}
		for _, kid := range l.kids {
			if kid.dirty && kid.step == stepDeref {
				cells = append(cells, kid)
			} else if kid.dirty && fields.explicit(kid.step) == nil {
				fields = fields.withField(kid.step, v.raw(kid.step))
			}
		}
	}
	x.left -= (len(out.marks) + len(out.from)) / 4
	if cell := x.cell(cells, depth); cell != nil {
		out.refs = append(out.refs, cell)
	}
	for _, f := range fields.fields {
		// An empty field matters if it hides that of an input.
		if fv := x.value(f.v, depth+1); !fv.isEmpty() || fv.typ != nil || len(out.from) > 0 {
			out.fields = append(out.fields, field{f.step, fv})
		}
	}
	for _, fn := range v.funcs {
		if fn.result != nil && !fn.result.isEmpty() {
			out = out.withField(stepResult, fn.result)
		}
	}
	if out.isEmpty() && out.typ == nil {
		return stable
	}
	return out
}

// cell returns one detached cell for the objects that a header may point to, or nil.
func (x *exporter) cell(cells []*loc, depth int) *loc {
	if len(cells) == 0 {
		return nil
	}
	key := cells[len(cells)-1]
	if detached, ok := x.copies[key]; ok {
		return detached
	}
	if x.copies == nil {
		x.copies = map[*loc]*loc{}
	}
	x.copies[key] = nil
	content := stable
	for _, l := range cells {
		content = join(content, x.load(l))
	}
	if content = x.value(content, depth+1); !content.isEmpty() {
		x.copies[key] = &loc{first: content}
	}
	return x.copies[key]
}

// leadsToOrder reports whether v, or something that it points to, has a known order with no doubt.
func (f *frame) leadsToOrder(v *value) bool {
	return f.hasOrder && f.leadsTo(v, func(m *mark) bool { return m.src != nil && m.isSure() })
}

// symbolsAt returns how many inputs a value may name that is so deep in a result or a store.
func (x *exporter) symbolsAt(depth int) int {
	switch {
	case x.left <= 0:
		return 2
	case depth == 0:
		return x.room(fewMarks, 6)
	}
	return fewMarks
}

// isPlainCopy reports whether v is made of nothing but inputs that are numbers or texts.
func (v *value) isPlainCopy() bool {
	return len(v.refs)+len(v.fields)+len(v.funcs) == 0 && !slices.ContainsFunc(v.from, func(l *loc) bool { return !isScalar(l.inputType()) }) &&
		!v.marks.any(func(m *mark) bool { return !m.isPlainSymbol() })
}

func (m *mark) isPlainSymbol() bool {
	return m.state == derived && (m.take == takeRound || m.take == takeSize || isScalar(m.input.inputType()))
}

// fewSymbols returns the marks with no more symbols than there is room for. Those of lists are kept first.
func (x *exporter) fewSymbols(ms marks, room int) marks {
	isList := func(m *mark) bool { return m.symbolic() && m.isSure() && !m.isPlainSymbol() }
	plain, doubted := room, maxDoubtedSymbols
	for _, m := range ms {
		if isList(m) && plain > 1 { // the first is often of the text that all the rest is appended to
			plain--
		}
	}
	return ms.only(func(m *mark) bool {
		left := &plain
		switch {
		case !m.symbolic():
			return true
		case (m.take == takeRound || m.take == takeSize) && m.input.depth > shortPath+1:
			left = new(0)
		case !m.isSure():
			left = &doubted
		case isList(m):
			left = &room
		}
		if *left--; *left < 0 {
			m.leaveOut(marks(nil).needs(m))
		}
		return *left >= 0
	})
}

func (x *exporter) marks(ms marks) marks {
	sources := 0
	return ms.each(func(m *mark) *mark {
		switch {
		case m.state == entry && x.entries && m.live():
			if why, ok := x.onlyOne(m.loop); ok {
				if m = m.dismissed(why); m == nil {
					return nil
				}
			}
			m = m.with(func(c *mark) {
				if c.loop = nil; m.loop.isArrival(x.info) {
					c.flags |= arriving
				}
			})
		case m.loop != nil, m.state == sent:
			return nil
		case m.flags&byChoice != 0, x.maySort && m.state == shuffled && m.src != nil:
			m = m.doubted(Doubt{guess.SortedOnRequest, x.fn.name()})
		case m.isFrail() && m.hops >= maxFrailHops && m.take == takeRound:
			x.endMarks(Faded, x.fn.name(), marks{m})
			return nil
		case m.isFrail() && m.hops >= maxFrailHops:
			m = m.doubted(Doubt{guess.Far, x.fn.name()})
		case m.isChoice() && m.how != Limited && m.src != nil && !x.isAtHand(m) && m.isSure():
			m = m.doubted(Doubt{guess.AnyEntry, x.fn.name()})
		}
		if !m.isSure() {
			if m.age >= maxAge {
				x.endMarks(Faded, x.fn.name(), marks{m})
				return nil
			}
			m = m.with(func(c *mark) { c.age++ })
		}
		if ignore := x.ignoreOf(m); ignore != nil && !x.tracing {
			return nil
		} else if ignore != nil {
			m = m.withHistory(m.history.With(Event{Site: Site{Node: ignore}, Kind: Silenced}))
		}
		if m.src != nil && m.isSure() {
			if sources++; sources > maxSources {
				m.leaveOut(true)
				return nil
			}
		}
		x.concrete, x.sure = x.concrete || m.src != nil, x.sure || m.src != nil && m.isSure()
		if told := x.told[m.src]; told&^m.told != 0 {
			return m.with(func(c *mark) { c.told, c.teller = c.told|told, cmp.Or(c.teller, x.fn.node) })
		}
		return m
	})
}

// ignoreOf returns the place of a mark at which a directive silences it, here and in callers, or nil.
func (f *frame) ignoreOf(m *mark) ast.Node {
	if len(f.directives.Ignores) == 0 {
		return nil
	}
	places := []ast.Node{m.call}
	if m.src != nil {
		places = append(places, m.src.Node)
	}
	if m.tie != nil {
		places = append(places, m.tie.Node)
	}
	for _, n := range places {
		if n == nil {
			continue
		}
		if ignore := f.directives.IgnoreAt(n.Pos()); ignore != nil {
			if m.isSure() {
				f.fn.ignores = append(f.fn.ignores, ignore)
			}
			return n
		}
	}
	return nil
}
