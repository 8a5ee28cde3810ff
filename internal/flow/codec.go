package flow

import (
	"encoding/binary"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
)

// A codec writes a summary, or reads one. One set of methods does both, so that
// the two cannot disagree. The format is private to one build of the tool.
//
// Positions become a file's base name and a line, so the bytes do not depend
// on where the code is. Types and package-level variables are left out.
type codec struct {
	Format
	reading bool
	data    []byte
	foreign bool // the summary comes from another module, whose findings the user does not see

	strings   []string
	locs      []*loc
	sources   []*Source
	ties      []*sortTie
	histories []*History
}

// A Format says for which package summaries are written and read.
type Format struct {
	Fset    *token.FileSet
	Package string
	Module  string
	Tracing bool // positions are exact
}

func (f Format) encode(s *summary) []byte {
	c := &codec{Format: f}
	c.summary(s)
	return c.data
}

func (f Format) decode(data []byte) *summary {
	c := &codec{Format: f, reading: true, data: data}
	s := new(summary)
	c.summary(s)
	return s
}

func number[T ~uint8 | ~uint16 | ~uint32 | ~int | ~int32](c *codec, p *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*p))
		return
	}
	n, size := binary.Uvarint(c.data)
	*p, c.data = T(n), c.data[size:]
}

func (c *codec) flags(bits ...*bool) {
	n := 0
	for i, bit := range bits {
		if *bit {
			n |= 1 << i
		}
	}
	number(c, &n)
	for i, bit := range bits {
		if c.reading {
			*bit = n&(1<<i) != 0
		}
	}
}

// once codes the zero value, a reference to an earlier item, or a new item.
func once[T comparable](c *codec, table *[]T, p *T, code func()) {
	var zero T
	index := 0
	if !c.reading && *p != zero {
		index = slices.Index(*table, *p) + 2
	}
	number(c, &index)
	switch {
	case index == 1:
		code()
		*table = append(*table, *p)
	case index > 1 && c.reading:
		*p = (*table)[index-2]
	}
}

func list[S ~[]T, T any](c *codec, p *S, item func(*T)) {
	n := len(*p)
	number(c, &n)
	if c.reading && n > 0 {
		*p = make(S, n)
	}
	for i := range *p {
		item(&(*p)[i])
	}
}

// fresh returns what p points to when writing, and sets it to a new T when reading.
func fresh[T any](c *codec, p **T) *T {
	if c.reading {
		*p = new(T)
	}
	return *p
}

func optional[T any](c *codec, p **T, code func(*T)) {
	present := *p != nil
	if c.flags(&present); present {
		code(fresh(c, p))
	}
}

func (c *codec) string(p *string) {
	once(c, &c.strings, p, func() {
		n := len(*p)
		if number(c, &n); c.reading {
			*p, c.data = string(c.data[:n]), c.data[n:]
		} else {
			c.data = append(c.data, *p...)
		}
	})
}

func (c *codec) summary(s *summary) {
	from := c.Module
	c.string(&from)
	c.foreign = from != c.Module
	c.flags(&s.exits, &s.opaque, &s.concrete, &s.sure, &s.partial, &s.makesError, &s.bodiless)
	list(c, &s.role, func(claim *directive.Claim) {
		number(c, &claim.Effect)
		number(c, &claim.Index)
	})
	list(c, &s.results, c.value)
	list(c, &s.stores, func(st *store) {
		c.loc(&st.at)
		c.value(&st.v)
		c.marks(&st.via)
	})
	list(c, &s.effects, func(e *effect) {
		present := e.to != nil
		if c.flags(&present); present {
			c.value(&e.to)
		}
		c.marks(&e.data)
		c.sink(&e.sink)
	})
	if c.foreign { // on so long a way, a text has mostly been parsed
		for i, e := range s.effects {
			if e.to == nil && e.sink.depth == maxForeignSinkDepth {
				s.effects[i].data = e.data.doubted(Doubt{Reason: guess.Far})
			}
		}
	}
	list(c, &s.callbacks, func(cb *callback) {
		c.loc(&cb.fn)
		list(c, &cb.args, c.value)
	})
	list(c, &s.sorts, func(s *sortedInput) {
		c.loc(&s.at)
		number(c, &s.guess)
	})
	list(c, &s.ends, func(e *end) {
		c.site(&e.Site)
		number(c, &e.Kind)
		c.history(&e.history)
		c.loc(&e.input)
		number(c, &e.take)
	})
	list(c, &s.resets, c.loc)
	list(c, &s.keys, c.key)
}

func (c *codec) path(p *keypath.Path) {
	list(c, p, func(s *keypath.Step) {
		number(c, &s.Kind)
		c.string(&s.Name)
		c.flags(&s.Readable)
	})
}

func (c *codec) step(s *step) {
	number(c, &s.kind)
	c.string(&s.name)
}

func (c *codec) key(k *comparator.Key) {
	c.path(&k.Path)
	number(c, &k.Kind)
}

// loc codes an input or a detached cell. A package-level variable becomes an
// operand that no call has.
func (c *codec) loc(p **loc) {
	const noOperand = 1 << 10
	once(c, &c.locs, p, func() {
		l := fresh(c, p)
		param := l.param
		if l.global != nil {
			param = noOperand
		}
		number(c, &param)
		if param == 0 {
			c.value(&l.first)
			return
		}
		c.loc(&l.parent)
		c.step(&l.step)
		if c.reading {
			l.param, l.cell = param, l
			if l.parent != nil {
				l.depth = l.parent.depth + 1
				if l.step != stepDeref {
					l.cell = l.parent.cell
				}
			}
		}
	})
}

func (c *codec) value(p **value) {
	empty := !c.reading && (*p).isEmpty()
	if c.flags(&empty); empty {
		if c.reading {
			*p = stable
		}
		return
	}
	v := fresh(c, p)
	c.marks(&v.marks)
	list(c, &v.from, c.loc)
	list(c, &v.refs, c.loc)
	list(c, &v.fields, func(f *field) {
		c.step(&f.step)
		if c.value(&f.v); c.foreign && f.v != stable { // a library's text counts only as a result of its own
			f.v.marks = f.v.marks.dismissedIf(Doubt{Reason: guess.OtherModule}, func(m *mark) bool { return m.src != nil && m.state == varying })
		}
	})
}

func (c *codec) marks(p *marks) {
	list(c, p, func(p **mark) {
		m := fresh(c, p)
		number(c, &m.state)
		number(c, &m.take)
		number(c, &m.how)
		number(c, &m.hops)
		number(c, &m.ops)
		number(c, &m.flags)
		c.path(&m.part)
		number(c, &m.via)
		number(c, &m.age)
		c.history(&m.history)
		switch {
		case m.state == tagged:
			number(c, &m.trait)
		case m.symbolic():
			c.loc(&m.input)
		default:
			c.source(&m.src)
			number(c, &m.depth)
			if number(c, &m.told); c.foreign && m.state != member {
				m.told, m.flags = 0, m.flags|foreign
			}
		}
		switch {
		case m.state == added:
			c.loc(&m.slot)
		case m.take == takeAll:
			read := fresh(c, &m.read)
			number(c, &read.format)
			number(c, &read.maps)
			c.string(&read.name)
		case m.state != derived:
			c.tie(&m.tie)
			optional(c, &m.cut, c.site)
		}
	})
	if c.foreign {
		*p = p.dismissedIf(Doubt{Reason: guess.OtherModule}, func(m *mark) bool { return !isRepairable(m) })
	}
}

func (c *codec) history(p **History) {
	once(c, &c.histories, p, func() {
		events := (*p).Events()
		list(c, &events, func(e *Event) {
			c.site(&e.Site)
			number(c, &e.Kind)
			number(c, &e.Reason)
		})
		for i := 0; c.reading && i < len(events); i++ {
			*p = (*p).With(events[i])
		}
	})
}

func (c *codec) site(s *Site) {
	var text string
	var p leak.Place
	if !c.reading {
		text, p = s.Text(), s.Place(c.Fset, c.Package)
	}
	c.string(&text)
	c.string(&p.File)
	number(c, &p.Line)
	if c.Tracing {
		c.string(&p.Package)
		number(c, &p.Column)
	}
	if c.reading {
		*s = Site{text: text, place: p}
	}
}

func (c *codec) source(p **Source) {
	once(c, &c.sources, p, func() {
		s := fresh(c, p)
		if !c.reading && s.name == "" && s.subject != nil {
			s.name = types.ExprString(s.subject)
		}
		c.site(&s.Site)
		number(c, &s.Kind)
		c.string(&s.name)
		c.string(&s.Detail)
		c.flags(&s.JSON, &s.isBatch)
	})
}

func (c *codec) tie(p **sortTie) {
	once(c, &c.ties, p, func() {
		t := fresh(c, p)
		c.site(&t.Site)
		number(c, &t.Kind)
		c.flags(&t.Stable, &t.Ordering.Opaque, &t.Ordering.OneSided)
		c.string(&t.By)
		list(c, &t.keys, c.path)
		list(c, &t.Ordering.Keys, c.key)
		c.loc(&t.delegate)
	})
}

func (c *codec) sink(s *Sink) {
	c.site(&s.Site)
	number(c, &s.Class)
	c.history(&s.Calls)
	number(c, &s.Demoted)
	number(c, &s.distance)
	number(c, &s.depth)
	c.string(&s.Name)
	number(c, &s.needs.operand)
	c.flags(&s.JSON, &s.Key, &s.Declared, &s.stream, &s.direct, &s.needs.off)
}
