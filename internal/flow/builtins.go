package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// builtin interprets a call of a built-in function, and reports whether it never returns.
func (f *frame) builtin(e *ast.CallExpr) (*value, bool) {
	name, t := comparator.NameOf(e.Fun), f.info.TypeOf(e)
	if len(e.Args) == 0 {
		return stable, false
	}
	if name == "make" || f.info.Types[e.Args[0]].IsType() {
		if isScalar(t) {
			return stable, false
		}
		return f.blank(), false
	}
	args := make([]operand, len(e.Args))
	for i, arg := range e.Args {
		args[i] = f.operand(arg)
	}
	first := args[0]
	switch name {
	case "append":
		for i, arg := range args {
			args[i].v = arg.v.plus(f.captured(arg.v))
		}
		return f.append(args, t, e), false
	case "new":
		return f.alloc(first.v), false
	case "len":
		if isScalar(first.typ) || is[*types.Array](first.typ) {
			return scalar(f.size(first.v)), false
		}
		return scalar(f.size(f.deref(first.v))), false
	case "min", "max":
		var ms marks
		for _, arg := range args {
			ms = ms.union(arg.v.content())
		}
		return scalar(ms.then(keypath.Fold(name))), false
	case "copy":
		if len(args) == 2 {
			f.copy(first, args[1], e)
		}
	case "close":
		f.closed()
	case "clear":
		f.reset(first.v)
		f.traceChange(first.v.targets(), nil, end{End: End{Site{Node: e}, ChangesMap}})
	case "delete":
		f.use(args[len(args)-1].v, e)
		f.traceDelete(args[0], e)
	case "panic", "print", "println":
		for _, arg := range args {
			f.log(f.flatten(arg.v, arg.typ, logReading, e), Sink{Site: Site{Node: e}, Class: model.Log, Name: name})
		}
		return stable, name == "panic"
	}
	return stable, false
}

func (f *frame) append(args []operand, t types.Type, e *ast.CallExpr) *value {
	if isScalar(t) {
		var ms marks
		for _, arg := range args {
			ms = ms.union(arg.v.content())
		}
		return scalar(ms.then(keypath.Call("+")).through(opJoin))
	}
	list, item, more := args[0].v, stable, (*value)(nil)
	if e.Ellipsis.IsValid() && len(args) == 2 {
		more = args[1].v
		if _, ok := e.Args[0].(*ast.CompositeLit); ok && f.innermost(more.targets()) != nil && !more.marks.any((*mark).isEntry) {
			list, more = more, list // to put in front is to append, as far as order goes
		}
	} else {
		for _, arg := range args[1:] {
			item = join(item, f.box(arg.v, arg.typ, typeAt(t, stepElem)))
		}
	}
	header := f.appendTo(f.forThisRound(list, e), item, more, e)
	if len(f.contents(header).order()) > 0 && f.keepsSorted(e) {
		f.cure(header, Doubt{guess.SortedByHand, e})
	}
	return header
}

func (f *frame) copy(dst, src operand, at ast.Node) {
	if isScalar(dst.typ) {
		f.fill(dst, src.v.content().then(keypath.Call("copy")), at)
		return
	}
	cells := dst.v.targets()
	if from := src.v.targets(); len(from) > 0 && slices.Contains(cells, from[0]) {
		f.cure(dst.v, Doubt{guess.SortedByHand, at}) // makes room for an insertion in order
		return
	}
	content := f.deref(src.v)
	for _, cell := range cells {
		f.store(place{locs: []*loc{cell}, via: dst.v.marks, bulk: true}, content, at)
	}
}

// fill overwrites the bytes of dst.
func (f *frame) fill(dst operand, ms marks, at ast.Node) {
	e := ast.Unparen(dst.e)
	if s, ok := e.(*ast.SliceExpr); ok && isPath(s.X) || e != nil && isPath(e) {
		f.store(f.locate(e), scalar(ms), at)
	}
}
