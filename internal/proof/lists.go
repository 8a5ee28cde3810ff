package proof

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/cfg"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/proof/total"
	"github.com/detvet/detvet/internal/syntax"
)

// This file follows a shuffled list to its cure (L1 to L3). Its ids are the
// parts of an element that together tell it from the others, if some are known to.

// followGathered follows the list of a store from the end of the loop.
func (r *round) followGathered(st store) *obstacle {
	if st.op < gathers || r.isLeftToOuterLoop(st) {
		return nil
	}
	if r.gatherers == nil {
		r.gatherers = map[ast.Node]ast.Node{}
	}
	r.gatherers[st.at] = r.loop
	if st.op == groups {
		return r.sortsGroups(st)
	}
	var ids []total.Key
	isOnly := !slices.ContainsFunc(r.stores, func(o store) bool { return o.at != st.at && o.cell.is(st.cell) })
	if st.element != nil && isOnly && r.startsEmpty(st.target) {
		ids = r.idsOf(st.element, st.at)
	}
	return r.track(st.target, r.loop, ids)
}

// isLeftToOuterLoop reports whether the proof of a loop around this one follows the list.
func (r *round) isLeftToOuterLoop(st store) bool {
	outer := r.gatherers[st.at]
	return outer != nil && outer != r.loop && code.Contains(outer, r.loop)
}

// startsEmpty reports whether a list surely has no elements when the loop starts.
func (r *round) startsEmpty(list ast.Expr) bool {
	root, _ := r.Path(list)
	if !code.IsIn(root, r.Func(r.loop)) || root.Kind() != types.LocalVar && root.Kind() != types.ResultVar || r.Horizon(root, r.loop) != r.loop.End() ||
		len(r.Mentions(root)) > 0 && r.Mentions(root)[0].Pos() < r.loop.Pos() {
		return false
	}
	values := r.Values(root)
	return len(values) == 0 || values[0] == nil && root.Kind() == types.ResultVar || values[0] != nil && (values[0].Pos() > r.loop.Pos() || r.hasNoElements(values[0])) ||
		r.isDeclaredBare(root)
}

// isDeclaredBare matches var x T.
func (s *scan) isDeclaredBare(v *types.Var) bool {
	for n := range ast.Preorder(s.Node) {
		if spec, ok := n.(*ast.ValueSpec); ok && code.IsIn(v, spec) {
			return len(spec.Values) == 0
		}
	}
	return false
}

// hasNoElements reports whether an expression is a new value in which no list has an element.
func (s *scan) hasNoElements(e ast.Expr) bool {
	if lit := syntax.LiteralIn(e); lit != nil {
		return (len(lit.Elts) == 0 || syntax.Is[*types.Struct](s.info.TypeOf(lit))) && !slices.ContainsFunc(lit.Elts, func(element ast.Expr) bool {
			t := s.info.TypeOf(valueOf(element))
			return !syntax.Is[*types.Basic](t) && !syntax.Is[*types.Map](t) && !s.hasNoElements(valueOf(element))
		})
	}
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	switch s.Builtin(ast.Unparen(e)) {
	case "new":
		return s.info.Types[call.Args[0]].IsType()
	case "make":
		return len(call.Args) > 1 && s.info.Types[call.Args[1]].Value != nil && constant.Sign(s.info.Types[call.Args[1]].Value) == 0
	}
	return s.info.Types[e].IsNil()
}

// sortsGroups says why the statement after the loop is not for _, list := range lists { slices.Sort(list) }, or returns nil.
func (r *round) sortsGroups(st store) *obstacle {
	lists := ast.Unparen(st.target).(*ast.IndexExpr).X
	if _, after := r.Siblings(r.loop); len(after) > 0 {
		if loop, ok := after[0].(*ast.RangeStmt); ok && r.Same(loop.X, lists) && len(loop.Body.List) == 1 && syntax.IsCallStatement(loop.Body.List[0]) {
			list, isTotal := r.sortIn(ast.Unparen(loop.Body.List[0].(*ast.ExprStmt).X).(*ast.CallExpr), nil)
			if isTotal && (r.Same(list, loop.Value) || r.Same(list, &ast.IndexExpr{X: lists, Index: loop.Key})) {
				return nil
			}
		}
	}
	return &obstacle{st.at, "the lists in " + brief(lists) + " are in that order, and the next statement does not sort each"}
}

// followResult follows the result of a call.
func (s *scan) followResult(c site, result *shuffled) *obstacle {
	call, ok := c.at.(*ast.CallExpr)
	if !ok || !c.isCall {
		return &obstacle{c.at, s.nameOf(c.fn) + " returns it to callers that are not known"}
	}
	if c.sig.Results().Len() == 1 {
		return s.follow(call, result.IDs)
	}
	e, parent := s.Up(call)
	if places := s.placesOf(e, parent); result.Result < len(places) {
		return s.track(places[result.Result], parent, result.IDs)
	} else if _, ok := parent.(*ast.ReturnStmt); ok {
		return s.returned(parent, result.Result, result.IDs)
	}
	return &obstacle{call, "the result is used unsorted"}
}

// follow follows the value of an expression that is a shuffled list or iterator.
func (s *scan) follow(e ast.Expr, ids []total.Key) *obstacle {
	name := brief(e)
	switch e, parent := s.Up(e); parent := parent.(type) {
	case *ast.ExprStmt:
		return nil
	case *ast.BinaryExpr:
		if !syntax.IsScalar(s.info.TypeOf(e)) && !types.IsInterface(s.info.TypeOf(e)) { // it is compared with nil
			return nil
		}
	case *ast.RangeStmt:
		if parent.X == e && !model.HasInfo(s.info.TypeOf(e), types.IsString) && !syntax.Is[*types.Chan](s.info.TypeOf(e)) {
			if s.isTracked(tracking{from: parent, hasIDs: ids != nil}) {
				return nil
			}
			return s.listLoop(parent, ids)
		}
	case *ast.AssignStmt, *ast.ValueSpec:
		if places := s.placesOf(e, parent); len(places) == 1 && !types.IsInterface(s.info.TypeOf(places[0])) {
			return s.track(places[0], parent, ids)
		}
	case *ast.KeyValueExpr, *ast.CompositeLit:
		if s.isInUnreadField(e) {
			return nil
		}
	case *ast.ReturnStmt:
		return s.returned(parent, slices.Index(parent.Results, e), ids)
	case *ast.CallExpr:
		if o, isKnown := s.followInto(parent, e, ids); isKnown {
			return o
		}
	}
	if s.isOnlyLogged(e) {
		return nil
	}
	return &obstacle{e, name + " is used unsorted"}
}

// followInto follows a list into a call, if the rules know the call.
func (s *scan) followInto(call *ast.CallExpr, list ast.Expr, ids []total.Key) (_ *obstacle, isKnown bool) {
	c, _ := s.siteOf(call)
	isFirst, isExact := len(call.Args) > 0 && call.Args[0] == list, code.IsExact(code.Elem(s.info.TypeOf(list)))
	switch name := s.Builtin(call); {
	case model.HasInfo(s.info.TypeOf(list), types.IsString):
		return nil, false
	case name == "len", isFirst && s.isLibrary(call, "slices", "Contains"), isExact && s.isLibrary(call, "slices", "Min", "Max"),
		ids != nil && s.isLibrary(call, "maps", "Collect", "Insert"):
		return nil, true
	case s.Converted(call) != nil && code.IsAlike(s.info.TypeOf(call), s.info.TypeOf(list)), s.isLibrary(call, "slices", "Clone", "Collect", "Values", "Clip"):
		return s.follow(call, ids), true
	case name == "append" && (isFirst || call.Ellipsis.IsValid()), s.isLibrary(call, "slices", "AppendSeq"), s.isLibrary(call, "slices", "Concat") && !call.Ellipsis.IsValid():
		if isFirst || len(call.Args) != 2 || !s.hasNoElements(call.Args[0]) {
			ids = nil
		}
		return s.follow(call, ids), true
	case s.isLibrary(call, "slices", "Sorted", "SortedFunc", "SortedStableFunc", "MinFunc", "MaxFunc"):
		if !s.isTotal(call, list, ids) {
			return &obstacle{call, "the order of " + brief(call.Fun) + " may leave ties"}, true
		}
		return nil, true
	}
	if sum := s.summaryOf(c.fn); sum != nil && c.positionOf(list) >= 0 && !(c.sig.Variadic() && c.positionOf(list) == c.count()-1 && !call.Ellipsis.IsValid()) {
		blind, _ := s.listOperandsOf(c.fn, sum)
		return nil, blind.Has(c.positionOf(list)) && (sum.isPure() || !hasSharedIDs(s.info.TypeOf(list), ids))
	}
	return nil, false
}

// returned leaves a list to the unit's callers, if it may (L3).
func (s *scan) returned(exit ast.Node, result int, ids []total.Key) *obstacle {
	old, u := s.next.Shuffled, s.unit
	if s.isTrial || u.signature() == nil || s.Func(exit) != u.node || u.isEarly || s.isMarked(u) || old != nil && old.Result != result || types.IsInterface(u.signature().Results().At(result).Type()) {
		return &obstacle{exit, "it is returned unsorted"}
	}
	if ignore := s.ignoreAt(s.source.Node); ignore != nil {
		return &obstacle{exit, "it is returned unsorted"} // which the directive vouches for
	}
	if old == nil {
		s.next.Shuffled = &shuffled{Result: result, IDs: ids, Source: s.source}
	} else if !slices.Equal(old.IDs, ids) {
		old.IDs = nil
	}
	return nil
}

// A tracking is a list in a place, from a node on.
type tracking struct {
	place  string
	from   ast.Node
	hasIDs bool
}

func (s *scan) isTracked(t tracking) bool {
	if s.tracked == nil {
		s.tracked = map[tracking]bool{}
	}
	was := s.tracked[t]
	s.tracked[t] = true
	return was
}

// A tracker follows the list in one variable or field along every path.
type tracker struct {
	*scan
	place    ast.Expr
	root     *types.Var
	cell     cell
	fn       ast.Node
	ids      []total.Key
	mustSort bool // it must be sorted where it is, before the function ends
	seen     map[*cfg.Block]bool
}

// track follows the list that a place holds after a statement.
func (s *scan) track(place ast.Expr, after ast.Node, ids []total.Key) *obstacle {
	if isBlank(place) || s.isTracked(tracking{types.ExprString(place), after, ids != nil}) {
		return nil
	}
	t := s.newTracker(place, after, ids)
	if t.root == nil || !s.isFieldPath(place) || t.cell.private == nil && s.Var(place) != nil && !code.IsGlobal(t.root) {
		return &obstacle{place, "it is kept in " + brief(place) + ", which other code may read before it is sorted"}
	}
	t.mustSort = t.cell.private == nil || !code.IsIn(t.root, t.fn) || t.root.Kind() == types.ResultVar && s.Var(place) == nil
	if t.mustSort || t.root.Kind() == types.ResultVar { // it outlives a panic
		s.noteFragile()
	}
	if graph := s.graphOf(t.fn); graph != nil {
		for _, block := range graph.Blocks {
			if block.Stmt == after && (block.Kind == cfg.KindRangeDone || block.Kind == cfg.KindForDone) {
				return t.walk(block, 0)
			}
			if i := slices.IndexFunc(block.Nodes, func(n ast.Node) bool { return code.Contains(n, after) }); i >= 0 && !s.isUsedLater(block.Nodes[i], after) {
				return t.walk(block, i+1)
			}
		}
	}
	return &obstacle{place, "it is kept unsorted in " + brief(place)}
}

// isUsedLater reports whether a call that is a loop is only a part of its statement.
func (s *scan) isUsedLater(stmt, loop ast.Node) bool {
	_, isCall := loop.(*ast.CallExpr)
	return isCall && (s.Parent(loop) != stmt || !syntax.IsCallStatement(stmt))
}

func (s *scan) newTracker(place ast.Expr, from ast.Node, ids []total.Key) *tracker {
	root, _ := s.Path(place)
	return &tracker{scan: s, place: place, root: root, cell: s.cellOf(change{target: place}, from), fn: s.Func(from), ids: ids, seen: map[*cfg.Block]bool{}}
}

// isFieldPath matches x and x.a.b.
func (s *scan) isFieldPath(e ast.Expr) bool {
	x, ok := ast.Unparen(e).(*ast.SelectorExpr)
	return s.Var(e) != nil || ok && s.isFieldPath(x.X)
}

func (s *scan) graphOf(fn ast.Node) *cfg.CFG {
	var body *ast.BlockStmt
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		body = fn.Body
	case *ast.FuncLit:
		body = fn.Body
	default:
		return nil
	}
	if s.graphs == nil {
		s.graphs = map[ast.Node]*cfg.CFG{}
	}
	if s.graphs[fn] == nil {
		s.graphs[fn] = cfg.New(body, func(call *ast.CallExpr) bool { return s.Builtin(call) != "panic" })
	}
	return s.graphs[fn]
}

func (t *tracker) walk(block *cfg.Block, from int) *obstacle {
	for _, n := range block.Nodes[from:] {
		if isOver, o := t.meet(n); isOver || o != nil {
			return o
		}
	}
	for i, next := range block.Succs {
		if len(block.Succs) == 2 && len(block.Nodes) > 0 && t.isShortAfter(block.Nodes[len(block.Nodes)-1], i == 0) || t.seen[next] {
			continue
		}
		t.seen[next] = true
		if o := t.walk(next, 0); o != nil {
			return o
		}
	}
	return nil
}

func (t *tracker) isShortAfter(n ast.Node, outcome bool) bool {
	test, ok := t.Parent(n).(*ast.IfStmt)
	return ok && test.Cond == n && t.isShortIf(test.Cond, outcome, t.place)
}

// meet deals with one statement or condition, and reports whether the place no longer holds the shuffled list after it.
func (t *tracker) meet(n ast.Node) (isOver bool, _ *obstacle) {
	if stmt, ok := n.(*ast.ExprStmt); ok && syntax.IsCall(stmt.X) {
		if list, isTotal := t.sortIn(ast.Unparen(stmt.X).(*ast.CallExpr), t.ids); list != nil && t.Same(list, t.place) {
			if !isTotal {
				return true, &obstacle{n, "the sort of " + brief(list) + " may leave ties"}
			}
			return true, t.readInComparator(ast.Unparen(stmt.X).(*ast.CallExpr))
		} else if t.isSortedByCallee(ast.Unparen(stmt.X).(*ast.CallExpr)) {
			return true, nil
		}
	}
	for read := range t.readsOf(t.cell, n, nil) {
		switch {
		case t.Func(read) == t.fn && t.isEncodedBlindly(read):
		case !t.Same(read, t.place) || t.Func(read) != t.fn:
			return true, &obstacle{read, brief(t.place) + " may be read through " + brief(read) + " before it is sorted"}
		case t.IsAssigned(read):
			isOver = true
		default:
			if o := t.follow(read, t.ids); o != nil {
				return true, o
			}
		}
	}
	for inner := range ast.Preorder(n) {
		e, _ := inner.(ast.Expr)
		if name, ok := inner.(*ast.Ident); ok && t.info.Defs[name] == t.root && t.cell.private != nil {
			return true, nil
		} else if e != nil && !isOver && t.Parent(e) != nil && t.isPrefix(e) && (t.IsAssigned(e) || t.info.Defs[syntax.NameIn(e)] == t.root) {
			return true, &obstacle{e, brief(e) + " changes before " + brief(t.place) + " is sorted"}
		}
	}
	switch exit, isExit := n.(*ast.ReturnStmt); {
	case t.mustSort && (isExit || isOver && t.isTrial):
		return true, &obstacle{t.place, brief(t.place) + " is left unsorted"}
	case isExit && len(exit.Results) == 0 && t.root.Kind() == types.ResultVar:
		if t.Parent(exit) == nil || t.fn != t.unit.node {
			return true, &obstacle{t.place, "it is returned unsorted"}
		}
		return true, t.returned(exit, slices.Index(slices.Collect(t.unit.signature().Results().Variables()), t.root), t.ids)
	}
	return isOver, nil
}

// readInComparator says how the comparator of a sort may get at the list other than by its name, or returns nil.
func (t *tracker) readInComparator(sort *ast.CallExpr) *obstacle {
	for i := 1; i < len(sort.Args); i++ {
		for read := range t.readsOf(t.cell, sort.Args[i], nil) {
			if !t.Same(read, t.place) {
				return &obstacle{read, "the comparator may read " + brief(t.place) + " through " + brief(read)}
			}
		}
	}
	return nil
}

// isPrefix reports whether the place is e.a or e.a.b, and so on.
func (t *tracker) isPrefix(e ast.Expr) bool {
	for x, ok := ast.Unparen(t.place).(*ast.SelectorExpr); ok; x, ok = ast.Unparen(x.X).(*ast.SelectorExpr) {
		if t.Same(x.X, e) {
			return true
		}
	}
	return false
}

// isShortIf reports whether a list or a map has one element at most, if a condition has an outcome.
func (s *scan) isShortIf(cond ast.Expr, outcome bool, list ast.Expr) bool {
	test, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if !ok || test.Op.Precedence() != token.EQL.Precedence() {
		return false
	}
	x, op, y := test.X, test.Op, test.Y
	if tv := s.info.Types[x]; tv.Value != nil || tv.IsNil() {
		x, op, y = y, syntax.Mirrored(op), x
	}
	if s.info.Types[y].IsNil() {
		return s.Same(x, list) && (op == token.EQL) == outcome
	}
	limit := s.info.Types[y].Value
	if limit == nil || s.Builtin(ast.Unparen(x)) != "len" || !s.Same(syntax.LenOf(x), list) {
		return false
	}
	return !slices.ContainsFunc([]constant.Value{constant.MakeInt64(2), constant.MakeInt64(math.MaxInt64), limit}, func(length constant.Value) bool {
		return constant.Compare(length, token.GTR, constant.MakeInt64(1)) && constant.Compare(length, op, limit) == outcome
	})
}
