package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file holds the ways to change a place that commute (R1).

// An operation gives the same result in any order, if nothing else changes its place.
type operation uint8

const (
	noOperation operation = iota
	adds                  // n += v, n--, on integers
	multiplies
	ors
	ands
	xors
	raises   // n = max(n, v)
	lowers   // n = min(n, v)
	sets     // to one constant
	marks    // to true, or to an empty struct
	deletes  // an entry
	owns     // out[k] = v, where k is another in each round
	memoizes // out[x] = f(x), perhaps only if it is missing
	wins     // if v > best { best = v }
	sorts    // a list, in place
	gathers  // list = append(list, v)
	groups   // lists[k] = append(lists[k], v)
)

// A store is a change that outlives its round.
type store struct {
	change
	cell    cell
	op      operation
	operand ast.Node // that all stores of the cell must agree on: the constant, the key or the contest
	element ast.Expr // the only one that it gathers, or nil
}

var operators = map[token.Token]operation{
	token.ADD: adds, token.SUB: adds, token.MUL: multiplies, token.OR: ors, token.AND: ands, token.AND_NOT: ands, token.XOR: xors, token.LOR: ors, token.LAND: ands,
}

// findStores lists the round's stores, and says why one of its changes does not commute.
func (r *round) findStores() *obstacle {
	for c := range r.changes(r.body) {
		switch {
		case c.at == r.sends, c.kind == anything && (c.at == r.starts || r.Parent(c.at) == r.starts && r.isSpawn(c.at)):
		case r.isExempt(c.at), c.kind == synchronizes, c.kind == panics, c.kind == readsUnseen, c.kind == anything && r.quits(c.at):
		case c.kind == callsHanded && r.unorderedUse(c, r.disorder()):
		case c.kind == outputs, c.kind == callsHanded && strings.HasPrefix(c.use.Method, "Write"):
			return &obstacle{c.at, "each round writes output"}
		case c.kind == communicates:
			return &obstacle{c.at, "each round uses the channel " + brief(c.target)}
		case c.kind != stores:
			return &obstacle{c.at, describe(c.at) + " may have effects, which come in that order"}
		case r.isOwned(c, r.loop), r.isScratch(c), r.isInOwnEntry(c):
		default:
			if o := r.addStore(c); o != nil {
				return o
			}
		}
	}
	return nil
}

// isSpawn reports whether a node is a call like wg.Go(f).
func (r *round) isSpawn(n ast.Node) bool { return r.groupOf(n, "Go") != nil }

func describe(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		return brief(call.Fun)
	}
	return "a statement"
}

func (r *round) isExempt(n ast.Node) bool {
	for outer := range r.Around(n) {
		if r.exempt[outer] {
			return true
		}
	}
	return r.exempt[n]
}

// quits reports whether a call is like log.Fatal. No store outlives that.
func (r *round) quits(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	c, _ := r.siteOf(call)
	sum := r.summaryOf(c.fn)
	return sum != nil && sum.conduct != nil && sum.conduct.Does == model.Quits
}

// isScratch reports whether a store is to a hash or a buffer that each round resets first, and that only the rounds use.
func (r *round) isScratch(c change) bool {
	v := r.Var(c.target)
	if v == nil || v.Kind() != types.LocalVar || model.WriterTrait(v.Type()) == model.NoTrait || r.literal != nil || !r.isFresh(v) && c.through {
		return false
	}
	uses := r.Mentions(v)
	reset, ok := r.Parent(uses[0]).(*ast.SelectorExpr)
	return ok && reset.Sel.Name == "Reset" && r.Parent(r.Parent(r.Parent(reset))) == r.body && syntax.IsCallStatement(r.Parent(r.Parent(reset))) &&
		code.Contains(r.body, uses[len(uses)-1]) && !r.HasGoto() && !slices.ContainsFunc(uses, func(name *ast.Ident) bool {
		method, _ := r.Parent(name).(*ast.SelectorExpr)
		return !r.isLentToLibrary(r.Up(name)) || method != nil && (method.Sel.Name == "Cap" || strings.HasPrefix(method.Sel.Name, "Available"))
	})
}

// isInOwnEntry reports whether a store is to an object that the round has just made and put at its own key:
//
//	out[k] = map[string]int{}
//	out[k][name] = n
func (r *round) isInOwnEntry(c change) bool {
	holder := c.target
	if !c.through {
		switch e := ast.Unparen(holder).(type) {
		case *ast.IndexExpr:
			holder = e.X
		case *ast.SelectorExpr:
			if field := r.info.Selections[e]; field != nil && !code.EmbedsPointer(field.Recv(), field.Index()) {
				holder = e.X
			}
		}
	}
	entry, ok := ast.Unparen(holder).(*ast.IndexExpr)
	if !ok || !r.isKey(entry.Index) || holder == c.target && !c.through {
		return false
	}
	isMade := false
	for _, st := range r.stores {
		if assign, ok := st.at.(*ast.AssignStmt); ok && st.op == owns && r.Same(st.target, entry) {
			isMade = isMade || r.Parent(assign) == r.body
			if len(assign.Rhs) != 1 || !r.isNew(assign.Rhs[0], nil) {
				return false
			}
		}
	}
	return isMade && r.staysNew(entry)
}

// staysNew reports whether the round stores nothing but new objects in an entry.
func (r *round) staysNew(entry ast.Expr) bool {
	for n := range ast.Preorder(r.body) {
		if assign, ok := n.(*ast.AssignStmt); ok && slices.ContainsFunc(assign.Lhs, func(lhs ast.Expr) bool { return r.Same(lhs, entry) }) {
			if len(assign.Rhs) != 1 || !r.isNew(assign.Rhs[0], nil) {
				return false
			}
		}
	}
	return true
}

func (r *round) addStore(c change) *obstacle {
	if call, ok := c.at.(*ast.CallExpr); ok && r.Builtin(call) == "append" && r.isSelfAppend(call) {
		if v := r.Var(c.target); !code.IsIn(v, r.loop) && (code.IsGlobal(v) || r.keepsArgument(v)) {
			return nil // the assignment is the store
		}
	}
	st := store{change: c, cell: r.cellOf(c, r.loop)}
	if inner := r.Func(c.at); inner == r.Func(r.loop) || inner == r.literal {
		r.classify(&st)
	}
	_, isPointee := ast.Unparen(c.target).(*ast.StarExpr)
	switch {
	case st.op == noOperation || isPointee && st.cell.private == nil:
		return &obstacle{c.at, "a round changes " + brief(c.target) + " in a way that may depend on the order"}
	case r.mayChangeRanged(st):
		return &obstacle{c.at, "a round may change what the loop ranges over"}
	}
	for _, other := range r.stores {
		if other.cell.is(st.cell) && (other.op != st.op || !r.agree(other.operand, st.operand) || st.op >= gathers && !r.Same(other.target, st.target)) {
			return &obstacle{c.at, brief(c.target) + " is changed in two ways that do not commute"}
		}
	}
	r.stores = append(r.stores, st)
	r.skipTarget(c.target, st)
	return nil
}

func (r *round) agree(a, b ast.Node) bool {
	x, isExpr := a.(ast.Expr)
	y, _ := b.(ast.Expr)
	if !isExpr || y == nil {
		return a == b
	}
	if first, second := r.info.Types[x].Value, r.info.Types[y].Value; first != nil && second != nil {
		return first.ExactString() == second.ExactString()
	}
	return r.Same(x, y)
}

// skipTarget accounts for a use of a store's place, as the store's own. At the round's own key, any use is.
func (r *round) skipTarget(e ast.Expr, st store) {
	e = ast.Unparen(e)
	r.skip[e] = true
	if address, ok := r.Parent(e).(*ast.UnaryExpr); ok {
		r.skip[address] = true
	}
	if index, ok := e.(*ast.IndexExpr); ok && !st.through {
		r.skip[ast.Unparen(index.X)] = true
	}
	if st.op != owns {
		return
	}
	for n := range ast.Preorder(r.body) {
		if index, ok := n.(*ast.IndexExpr); ok && r.Same(index.Index, st.operand.(ast.Expr)) && code.IsAlike(r.info.TypeOf(index.X), st.cell.holder) &&
			(syntax.Is[*types.Map](st.cell.holder) || r.Same(index, st.target)) { // another slice may be a shifted view
			r.skip[ast.Unparen(index.X)] = true
		}
	}
}

// mayChangeRanged reports whether a store may change which entries later rounds get.
func (r *round) mayChangeRanged(st store) bool {
	if r.ranged == nil {
		return false
	}
	t := r.info.TypeOf(r.ranged)
	if st.cell.variable != nil { // a later entry may be copied before or after the store
		return st.cell.private == nil && st.cell.variable.IsField() && !syntax.Is[*types.Map](t) && code.Holds(code.Elem(t), st.cell.holder)
	}
	root, _ := r.Path(r.ranged)
	mayBeIt := code.MayShare(t, st.cell.holder) && !(r.Var(r.ranged) != nil && r.isPrivate(root, 1, r.loop) && !st.isOf(r, root)) ||
		syntax.YieldOf(t) != nil && syntax.Is[*types.Map](st.cell.holder)
	if st.cell.private != nil {
		mayBeIt = st.cell.private == root
	}
	if !mayBeIt {
		return false
	}
	key, _ := st.operand.(ast.Expr)
	isOwnEntry := st.op == owns && len(r.entries) > 0 && r.Var(key) == r.entries[0] && (r.literal != nil || !syntax.Is[*types.Slice](t))
	return !isOwnEntry || slices.ContainsFunc(r.stores, func(o store) bool { // to delete an entry and add it again may bring it round twice
		return r.Builtin(o.at) == "delete" && r.Builtin(st.at) != "delete" && r.Same(o.target, r.ranged)
	})
}

func (st store) isOf(r *round, v *types.Var) bool {
	root, _ := r.Path(st.target)
	return root == v
}

func (r *round) classify(st *store) {
	if key := r.ownKey(st.change); key != nil {
		st.op, st.operand = owns, key
		return
	}
	switch at := st.at.(type) {
	case *ast.IncDecStmt:
		if code.IsAlways(r.info.TypeOf(at.X), types.IsInteger) {
			st.op = adds
		}
	case *ast.AssignStmt:
		r.classifyAssignment(st, at)
	case *ast.CallExpr:
		r.classifyCall(st, at)
	}
}

// ownKey returns the key or the index of a store, if that is another in each round.
func (r *round) ownKey(c change) ast.Expr {
	if call, ok := c.at.(*ast.CallExpr); ok && c.through {
		callee, _ := r.siteOf(call)
		sum := r.summaryOf(callee.fn)
		if (r.Builtin(call) == "delete" || sum != nil && sum.conduct != nil && sum.conduct.Keyed) && r.isKey(callee.operands[1].e) {
			return callee.operands[1].e
		}
	} else if index, ok := ast.Unparen(c.target).(*ast.IndexExpr); ok && !c.through && r.isKey(index.Index) {
		// Two slices may overlap, so the rounds must agree on which one it is.
		if syntax.Is[*types.Map](r.info.TypeOf(index.X)) || !r.varies(index.X) {
			return index.Index
		}
	}
	return nil
}

func (r *round) classifyCall(st *store, call *ast.CallExpr) {
	c, _ := r.siteOf(call)
	sum := r.summaryOf(c.fn)
	switch list, isTotal := r.sortIn(call, nil); {
	case r.Builtin(call) == "delete":
		st.op = deletes
	case list != nil && isTotal:
		st.op, st.operand = sorts, call
	case sum != nil && r.isDiscarded(call):
		st.op = sum.Combines
	}
}

func (r *round) classifyAssignment(st *store, assign *ast.AssignStmt) {
	t := r.info.TypeOf(st.target)
	if assign.Tok != token.ASSIGN {
		if code.IsAlways(t, types.IsInteger) {
			st.op = operators[assign.Tok-token.ADD_ASSIGN+token.ADD]
		}
		return
	}
	if len(assign.Lhs) != len(assign.Rhs) {
		return
	}
	isSelf := func(e ast.Expr) bool { return r.Same(e, st.target) }
	value := ast.Unparen(assign.Rhs[slices.Index(assign.Lhs, st.target)])
	var self ast.Expr
	switch value := value.(type) {
	case *ast.BinaryExpr:
		if code.IsAlways(t, types.IsInteger|types.IsBoolean) && isSelf(value.X) && r.isQuiet(value.Y) {
			st.op, self = operators[value.Op], value.X
		}
	case *ast.CallExpr:
		i := slices.IndexFunc(value.Args, isSelf)
		switch name := r.Builtin(value); {
		case i == 0 && name == "append":
			r.classifyAppend(st, assign, value)
			self = value.Args[0]
		case i >= 0 && code.IsExact(t) && (name == "max" || name == "min"):
			st.op, self = map[string]operation{"max": raises, "min": lowers}[name], value.Args[i]
		}
	}
	isEmpty := isEmptyStruct(r.info.TypeOf(value))
	switch constant := r.info.Types[value]; {
	case st.op != noOperation:
		r.skipTarget(self, *st)
	case r.contestAround(assign) != nil:
		st.op, st.operand = wins, r.contestAround(assign)
	case r.isFirstForKey(assign):
		st.op, st.operand = memoizes, assign
	case r.fillsNextSlot(st, assign):
	case !constant.IsNil() && constant.Value == nil && !isEmpty && r.isFunctionOfKey(st.target, value):
		st.op, st.operand = memoizes, assign
	case (isEmpty || r.isConstant(value, "true")) && !types.IsInterface(t):
		st.op = marks
	case constant.Value != nil && !types.IsInterface(t), constant.IsNil():
		st.op, st.operand = sets, value
	}
}

func (r *round) classifyAppend(st *store, assign *ast.AssignStmt, call *ast.CallExpr) {
	if len(call.Args) == 2 && !call.Ellipsis.IsValid() {
		st.element = call.Args[1]
	}
	index, isEntry := ast.Unparen(st.target).(*ast.IndexExpr)
	switch {
	case isEntry && st.cell.private != nil && r.Var(index.X) != nil:
		st.op = groups
	case !isEntry && !r.varies(st.target):
		st.op = gathers
	}
	// if !slices.Contains(list, v) { list = append(list, v) } gathers a set.
	test, ok := r.Parent(r.Parent(assign)).(*ast.IfStmt)
	if !ok || len(test.Body.List) != 1 || test.Body.List[0] != assign || test.Else != nil || st.element == nil || !code.IsExact(r.info.TypeOf(st.element)) {
		return
	}
	if not, ok := test.Cond.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		if search, ok := not.X.(*ast.CallExpr); ok && r.isLibrary(search, "slices", "Contains") && r.Same(search.Args[0], st.target) && r.Same(search.Args[1], st.element) {
			r.skipTarget(search.Args[0], *st)
			st.operand = assign // no other append commutes with it
		}
	}
}

// isLibrary reports whether a call is of one of some functions of a package.
func (s *scan) isLibrary(call *ast.CallExpr, path string, names ...string) bool {
	c, _ := s.calleeOf(call.Fun)
	return c.fn != nil && c.fn.Pkg() != nil && (c.fn.Pkg().Path() == path || c.fn.Pkg().Path() == "golang.org/x/exp/"+path) && slices.Contains(names, model.Name(c.fn))
}

// fillsNextSlot matches list[i] = v; i++, which gathers like an append.
func (r *round) fillsNextSlot(st *store, assign *ast.AssignStmt) bool {
	slot, ok := ast.Unparen(st.target).(*ast.IndexExpr)
	_, after := r.Siblings(assign)
	if !ok || len(after) == 0 || len(assign.Lhs) != 1 || st.cell.private == nil || !syntax.Is[*types.Slice](r.info.TypeOf(slot.X)) || r.Var(slot.X) == nil {
		return false
	}
	step, ok := after[0].(*ast.IncDecStmt)
	counter := r.Var(slot.Index)
	if !ok || step.Tok != token.INC || counter == nil || r.Var(step.X) != counter || code.IsIn(counter, r.loop) ||
		len(slices.DeleteFunc(slices.Clone(r.Mentions(counter)), func(name *ast.Ident) bool { return !code.Contains(r.loop, name) })) != 2 {
		return false
	}
	r.skip[slot.Index], r.skip[slot.X] = true, true
	st.op, st.operand, st.target = gathers, assign, slot.X
	return true
}

// combination returns the one operation by which a function changes its one operand that it changes, if its calls commute.
func (s *scan) combination(decl *ast.FuncDecl) operation {
	const longest = 3 // statements; it is for methods like Add and Insert
	e := s.next.effects
	if e.Writes != model.Only(0) || e.Outputs || e.Unknown || len(s.next.Uses) > 0 || len(decl.Body.List) > longest {
		return noOperation
	}
	r := s.newRound(decl.Body, decl.Body)
	if r.findStores() != nil || len(r.stores) == 0 {
		return noOperation
	}
	for _, stmt := range decl.Body.List {
		if exit, ok := stmt.(*ast.ReturnStmt); ok && len(exit.Results) == 1 && s.handed(exit.Results[0]) == 0 {
			r.skip[exit.Results[0]] = true
		}
	}
	for _, name := range s.Mentions(operandsOf(s.unit.signature())[0]) { // what else it read, another method might change
		if !r.isAccountedFor(name) {
			return noOperation
		}
	}
	op := r.stores[0].op
	for _, st := range r.stores {
		for range r.readsOf(st.cell, decl.Body, r.skip) {
			return noOperation
		}
		if st.op != op || op != adds && op != marks && op != deletes {
			return noOperation
		}
	}
	return op
}

// isAccountedFor reports whether a name leads to the place of a store, or to a lock.
func (r *round) isAccountedFor(name ast.Expr) bool {
	for e := name; e != nil; e, _ = r.Parent(e).(*ast.SelectorExpr) {
		if t := r.info.TypeOf(e); r.skip[e] || model.IsNamed(t, "sync", "Mutex") || model.IsNamed(t, "sync", "RWMutex") {
			return true
		} else if _, ok := r.Parent(e).(*ast.SelectorExpr); !ok {
			break
		}
	}
	return false
}
