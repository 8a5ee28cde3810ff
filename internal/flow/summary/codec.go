package summary

import (
	"encoding/binary"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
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
	locs      []*heap.Loc
	sources   []*leak.Source
	ties      []*heap.Tie
	histories []*leak.History
	literals  []*Literal
}

// A Format says for which package summaries are written and read.
type Format struct {
	Fset    *token.FileSet
	Package string
	Module  string
	Tracing bool // positions are exact
}

func (f Format) Encode(s *Summary) []byte {
	c := &codec{Format: f}
	c.summary(s)
	return c.data
}

func (f Format) Decode(data []byte) *Summary {
	c := &codec{Format: f, reading: true, data: data}
	s := new(Summary)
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

func (c *codec) summary(s *Summary) {
	from := c.Module
	c.string(&from)
	c.foreign = from != c.Module
	c.flags(&s.Exits, &s.Opaque, &s.Concrete, &s.Sure, &s.Partial, &s.MakesError, &s.Bodiless)
	list(c, &s.Role, func(claim *directive.Claim) {
		number(c, &claim.Effect)
		number(c, &claim.Index)
	})
	list(c, &s.Results, c.value)
	list(c, &s.Stores, func(st *Store) {
		c.loc(&st.At)
		c.value(&st.V)
		c.marks(&st.Via)
	})
	list(c, &s.Effects, func(e *Effect) {
		present := e.To != nil
		if c.flags(&present); present {
			c.value(&e.To)
		}
		c.marks(&e.Data)
		c.sink(&e.Sink)
	})
	if c.foreign { // on so long a way, a text has mostly been parsed
		for i, e := range s.Effects {
			if e.To == nil && e.Sink.Depth == policy.MaxForeignSinkDepth {
				s.Effects[i].Data = e.Data.Doubted(leak.Doubt{Reason: guess.Far})
			}
		}
	}
	list(c, &s.Callbacks, func(cb *Callback) {
		c.loc(&cb.Fn)
		c.string(&cb.Method)
		list(c, &cb.Args, c.value)
		c.marks(&cb.Turns)
		number(c, &cb.Changes)
		c.flags(&cb.Steps)
	})
	list(c, &s.Sorts, func(s *SortedInput) {
		c.loc(&s.At)
		number(c, &s.Guess)
	})
	list(c, &s.Ends, func(e *heap.Trail) {
		c.site(&e.Site)
		number(c, &e.Kind)
		c.history(&e.History)
		c.loc(&e.Input)
		number(c, &e.Take)
	})
	list(c, &s.Resets, c.loc)
	list(c, &s.Keys, c.key)
}

func (c *codec) path(p *keypath.Path) {
	list(c, p, func(s *keypath.Step) {
		number(c, &s.Kind)
		c.string(&s.Name)
		c.flags(&s.Readable)
	})
}

func (c *codec) step(s *heap.Step) {
	number(c, &s.Kind)
	c.string(&s.Name)
}

func (c *codec) key(k *comparator.Key) {
	c.path(&k.Path)
	number(c, &k.Kind)
}

// loc codes an input or a detached cell. A package-level variable becomes an
// operand that no call has.
func (c *codec) loc(p **heap.Loc) {
	const noOperand = 1 << 10
	once(c, &c.locs, p, func() {
		l := fresh(c, p)
		param := l.Param
		if l.Global != nil {
			param = noOperand
		}
		number(c, &param)
		if param == 0 {
			c.value(&l.First)
			return
		}
		c.loc(&l.Parent)
		c.step(&l.Step)
		if c.reading {
			l.Param, l.Cell = param, l
			if l.Parent != nil {
				l.Depth = l.Parent.Depth + 1
				if l.Step != heap.StepDeref {
					l.Cell = l.Parent.Cell
				}
			}
		}
	})
}

func (c *codec) value(p **heap.Value) {
	empty := !c.reading && (*p).IsEmpty()
	if c.flags(&empty); empty {
		if c.reading {
			*p = heap.Stable
		}
		return
	}
	v := fresh(c, p)
	c.marks(&v.Marks)
	list(c, &v.From, c.loc)
	list(c, &v.Refs, c.loc)
	list(c, &v.Funcs, c.function)
	list(c, &v.Fields, func(f *heap.Field) {
		c.step(&f.Step)
		if c.value(&f.V); c.foreign && f.V != heap.Stable { // a library's text counts only as a result of its own
			f.V.Marks = f.V.Marks.DismissedIf(leak.Doubt{Reason: guess.OtherModule}, func(m *heap.Mark) bool { return m.Src != nil && m.State == heap.Varying })
		}
	})
}

func (c *codec) function(p **heap.Closure) {
	fn := fresh(c, p)
	literal, _ := fn.Does.(*Literal)
	once(c, &c.literals, &literal, func() {
		l := fresh(c, &literal)
		c.string(&l.Name)
		number(c, &l.Captures)
		c.summary(&l.Summary)
	})
	if c.reading {
		fn.Does = literal
	}
}

func (c *codec) marks(p *heap.Marks) {
	list(c, p, func(p **heap.Mark) {
		m := fresh(c, p)
		number(c, &m.State)
		number(c, &m.Take)
		number(c, &m.How)
		number(c, &m.Hops)
		number(c, &m.Ops)
		number(c, &m.Flags)
		c.path(&m.Part)
		number(c, &m.Via)
		number(c, &m.Age)
		c.history(&m.History)
		switch {
		case m.State == heap.Tagged:
			number(c, &m.Trait)
		case m.Symbolic():
			c.loc(&m.Input)
		default:
			c.source(&m.Src)
			number(c, &m.Depth)
			number(c, &m.Muted)
			if number(c, &m.Told); c.foreign && m.State != heap.Member {
				m.Told, m.Flags = 0, m.Flags|heap.Foreign
			}
		}
		switch {
		case m.State == heap.Added:
			c.loc(&m.Slot)
		case m.Take == heap.TakeAll:
			read := fresh(c, &m.Read)
			number(c, &read.Format)
			number(c, &read.Maps)
			c.string(&read.Name)
			c.flags(&read.TagsOnly)
		case m.State != heap.Derived:
			c.tie(&m.Tie)
			optional(c, &m.Cut, c.site)
		}
	})
	if c.foreign {
		*p = p.DismissedIf(leak.Doubt{Reason: guess.OtherModule}, func(m *heap.Mark) bool { return !policy.IsRepairable(m) })
	}
}

func (c *codec) history(p **leak.History) {
	once(c, &c.histories, p, func() {
		events := (*p).Events()
		list(c, &events, func(e *leak.Event) {
			c.site(&e.Site)
			number(c, &e.Kind)
			number(c, &e.Reason)
		})
		for i := 0; c.reading && i < len(events); i++ {
			*p = (*p).With(events[i])
		}
	})
}

func (c *codec) site(s *leak.Site) {
	var text string
	var p leak.Place
	if !c.reading {
		text, p = s.Text(), s.Place(c.Fset, c.Package)
	}
	c.string(&text)
	c.string(&p.File)
	number(c, &p.Line)
	c.string(&p.Package)
	if c.Tracing {
		number(c, &p.Column)
	}
	if c.reading {
		*s = leak.Site{Code: text, Remote: p}
	}
}

func (c *codec) source(p **leak.Source) {
	once(c, &c.sources, p, func() {
		s := fresh(c, p)
		if !c.reading && s.Label == "" && s.Expr != nil {
			s.Label = types.ExprString(s.Expr)
		}
		c.site(&s.Site)
		number(c, &s.Kind)
		c.string(&s.Label)
		c.string(&s.Detail)
		c.flags(&s.JSON, &s.IsBatch)
	})
}

func (c *codec) tie(p **heap.Tie) {
	once(c, &c.ties, p, func() {
		t := fresh(c, p)
		c.site(&t.Site)
		number(c, &t.Kind)
		c.flags(&t.Stable, &t.Ordering.Opaque, &t.Ordering.OneSided, &t.Ordering.Partial, &t.IsByKey)
		c.string(&t.By)
		list(c, &t.Keys, c.path)
		list(c, &t.Ordering.Keys, c.key)
		c.loc(&t.Delegate)
	})
}

func (c *codec) sink(s *leak.Sink) {
	c.site(&s.Site)
	number(c, &s.Class)
	c.history(&s.Calls)
	number(c, &s.Demoted)
	number(c, &s.To)
	c.flags(&s.InTurn)
	number(c, &s.Distance)
	number(c, &s.Depth)
	c.string(&s.Name)
	number(c, &s.Needs.Operand)
	c.flags(&s.JSON, &s.Key, &s.Declared, &s.Tagged, &s.IsPrinted, &s.IsStream, &s.Direct, &s.Needs.Off)
}
