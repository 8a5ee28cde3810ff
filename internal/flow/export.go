package flow

import (
	"cmp"
	"go/ast"

	"github.com/detvet/detvet/internal/guess"
)

// An exporter copies values out of a frame, for its summary.
type exporter struct {
	*frame
	copies   map[*loc]*loc // nil while a cell is being copied
	left     int
	concrete bool // has kept a concrete mark
	entries  bool // keeps entry marks, for the arguments of a callback
}

func (f *frame) newExporter() *exporter { return &exporter{frame: f, left: maxExportSize} }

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
	x.left = maxExportSize
	return x.value(v, 0)
}

func (x *exporter) value(v *value, depth int) *value {
	if v.isBlank() && v.typ == nil || depth > maxExportDepth || x.left <= 0 {
		return stable
	}
	x.spend(1)
	x.left--
	out := &value{marks: x.marks(v.marks), typ: v.typ}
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
			out.from = append(out.from, l)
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

func (x *exporter) marks(ms marks) marks {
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
			return nil
		case m.isFrail() && m.hops >= maxFrailHops:
			m = m.doubted(Doubt{guess.Far, x.fn.name()})
		case m.isChoice() && m.how != Limited && m.src != nil && !x.isAtHand(m) && m.isSure():
			m = m.doubted(Doubt{guess.AnyEntry, x.fn.name()})
		}
		if !m.isSure() {
			if m.age >= maxAge {
				return nil
			}
			m = m.with(func(c *mark) { c.age++ })
		}
		if x.isIgnored(m) {
			return nil
		}
		x.concrete = x.concrete || m.src != nil
		if told := x.told[m.src]; told&^m.told != 0 {
			return m.with(func(c *mark) { c.told, c.teller = c.told|told, cmp.Or(c.teller, x.fn) })
		}
		return m
	})
}

// isIgnored reports whether a directive silences a mark, here and in callers.
func (f *frame) isIgnored(m *mark) bool {
	if len(f.directives.Ignores) == 0 {
		return false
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
			return true
		}
	}
	return false
}
