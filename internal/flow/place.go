package flow

import (
	"go/ast"
	"go/types"

	"github.com/detvet/detvet/internal/keypath"
)

// A place is the left side of an assignment.
type place struct {
	locs []*loc
	typ  types.Type
	// via holds the marks of the pointers and indexes that lead here. They say
	// whether each round of a loop has a place of its own.
	via      marks
	isBeyond bool   // it lies beyond the bounds on a path
	weak     bool   // it is one of many elements, and the others keep their values
	replayed bool   // a callee stores here
	bulk     bool   // it is an unknown part of a slice
	inText   bool   // it is some of the bytes of a text
	cursor   marks  // of the offset of those, if earlier rounds have moved it
	key      *value // for a map's element
	keyType  types.Type
}

func (p place) child(step step, t types.Type) place {
	out := place{typ: t, via: p.via, weak: p.weak}
	for _, l := range p.locs {
		if kid := l.child(step); kid != nil {
			out.locs = append(out.locs, kid)
		}
	}
	out.isBeyond = len(out.locs) == 0 && (p.isBeyond || len(p.locs) > 0)
	return out
}

// pointee returns the place that a header points to.
func pointee(header *value, t types.Type) place {
	return place{locs: header.targets(), typ: t, via: header.marks.inherited(stepDeref)}
}

func (f *frame) read(p place) *value {
	v := stable
	for _, l := range p.locs {
		v = join(v, f.load(l))
	}
	return v.plus(p.via.only(func(m *mark) bool { return m.state != running }))
}

func (f *frame) address(p place) *value {
	if len(p.locs) > maxTargets {
		p.locs = p.locs[:maxTargets]
	}
	return &value{refs: p.locs, marks: p.via.each(uncounted)} // &rows[i] does not show i
}

// locate returns the place that an expression names. One that is not
// addressable gets a cell of its own.
func (f *frame) locate(e ast.Expr) place {
	f.spend(1)
	t := f.info.TypeOf(e)
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if obj, ok := f.info.Uses[e].(*types.Var); ok {
			return place{locs: []*loc{f.variable(obj)}, typ: t}
		}
		return place{typ: t}
	case *ast.StarExpr:
		return pointee(f.eval(e.X), t)
	case *ast.SelectorExpr:
		sel := f.info.Selections[e]
		if sel == nil {
			return f.locate(e.Sel)
		}
		if sel.Kind() == types.FieldVal {
			return f.locateField(e.X, sel.Recv(), sel.Index())
		}
	case *ast.IndexExpr:
		return f.locateElement(e, t)
	case *ast.SliceExpr:
		if isScalar(t) { // copy(buf[n:], …)
			return f.locateText(e.X, e.Low)
		}
	}
	cell := f.newCell()
	f.put(cell, f.eval(e))
	return place{locs: []*loc{cell}, typ: t}
}

func (f *frame) locateField(x ast.Expr, t types.Type, path []int) place {
	var p place
	if pointer, ok := core(t).(*types.Pointer); ok && len(path) > 0 {
		p = pointee(f.eval(x), pointer.Elem())
	} else {
		p = f.locate(x)
	}
	for _, i := range path {
		if pointer, ok := core(p.typ).(*types.Pointer); ok {
			isBeyond := p.isBeyond
			p = pointee(f.read(p), pointer.Elem())
			p.isBeyond = isBeyond
		}
		s, ok := core(p.typ).(*types.Struct)
		if !ok {
			return place{}
		}
		p = p.child(fieldStep(s.Field(i).Name()), s.Field(i).Type())
	}
	return p
}

func (f *frame) locateElement(e *ast.IndexExpr, elem types.Type) place {
	t := f.info.TypeOf(e.X)
	if isScalar(t) {
		return f.locateText(e.X, e.Index)
	}
	var container place
	if is[*types.Array](t) {
		container = f.locate(e.X)
	} else {
		container = pointee(f.eval(e.X), t)
	}
	step := stepElem
	var index, key *value
	if is[*types.Map](t) {
		key = f.mapKey(e, t)
		index, step = key, f.keyStep(e.Index)
		f.traceChange(container.locs, e.Index, end{End: End{Site{Node: e}, ChangesMap}})
	} else if index = f.eval(e.Index); isLastIndex(e.Index, e.X) {
		index = f.lastAppended(container, index)
	}
	p := container.child(step, elem)
	p.key, p.keyType = key, typeAt(t, stepKey)
	p.via = p.via.union(f.selecting(index, e)).union(index.marks.only(func(m *mark) bool { return m.state == running }))
	p.weak = step == stepElem && !f.rewrites(container, e.Index)
	return p
}

// lastAppended returns the index of a slice's last element. If rounds append to
// the slice, that is the place of this round's entry, and no counter.
func (f *frame) lastAppended(slice place, index *value) *value {
	grew := f.read(slice).marks.only(func(m *mark) bool { return m.state == grown && m.live() })
	if len(grew) == 0 {
		return index
	}
	return scalar(grew.each(func(m *mark) *mark { return m.as(entry) }))
}

// locateText returns the place of the bytes that x[index] is part of.
func (f *frame) locateText(x, index ast.Expr) place {
	var p place
	if pointer, ok := core(f.info.TypeOf(x)).(*types.Pointer); ok {
		p = pointee(f.eval(x), pointer.Elem())
	} else {
		p = f.locate(x)
	}
	if p.inText = true; index != nil {
		offset := f.eval(index).content().ofRound()
		p.via = p.via.union(offset.only(func(m *mark) bool { return m.state == entry || m.symbolic() }).indexing(keypath.Elem))
		p.cursor = offset.only(func(m *mark) bool { return m.state == running })
	}
	return p
}

// noteRead records that this round reads an element of a container.
func (f *frame) noteRead(header *value) {
	if len(f.loops) > 0 {
		for _, l := range header.targets() {
			l.readAt = f.tick
		}
	}
}

// rewrites reports whether a loop replaces each element by what it makes of it:
//
//	for k, list := range groups { groups[k] = sorted(list) }
func (f *frame) rewrites(container place, index ast.Expr) bool {
	if len(f.loops) == 0 || len(container.locs) == 0 || f.info.Types[index].Value != nil {
		return false
	}
	return container.locs[0].readAt >= f.loops[len(f.loops)-1].start
}
