package proof

import (
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/proof/total"
	"github.com/detvet/detvet/internal/syntax"
)

// A round is the body of a loop whose turns come in no fixed order.
type round struct {
	*scan
	loop    ast.Node       // what is declared in it belongs to one round
	body    *ast.BlockStmt // all that a round runs
	literal *ast.FuncLit   // the goroutine or the callback that holds its statements, or nil

	entries []*types.Var // each has the same value as the first, in one round
	ids     []total.Key  // the parts of that value which together differ from round to round, if any are known to
	ranged  ast.Expr     // or nil

	// Of goroutines: the statement that starts one, the one by which it sends its result, and the receive that is the entry.
	starts, sends, received ast.Node

	exempt map[ast.Node]bool // the code whose changes are accounted for
	skip   map[ast.Node]bool // the expressions whose reads are
	stores []store
}

func (s *scan) newRound(loop ast.Node, body *ast.BlockStmt) *round {
	return &round{scan: s, loop: loop, body: body, exempt: map[ast.Node]bool{}, skip: map[ast.Node]bool{}}
}

// enter names the round's entry, unless the variable changes.
func (r *round) enter(entry ast.Expr, ids ...total.Key) {
	if v := r.Var(entry); v != nil && r.IsFixed(v) {
		r.entries, r.ids = append(r.entries, v), ids
	}
}

func (s *scan) mapLoop(loop *ast.RangeStmt) *obstacle {
	if s.hasOneEntry(loop) {
		return nil
	}
	r := s.newRound(loop, loop.Body)
	if r.enter(loop.Key, total.Whole); s.hasDistinctValues(loop.X) {
		r.enter(loop.Value, total.Whole)
	}
	return r.proveRange(loop)
}

// listLoop proves a range over a shuffled list or iterator.
func (s *scan) listLoop(loop *ast.RangeStmt, ids []total.Key) *obstacle {
	r := s.newRound(loop, loop.Body)
	switch {
	case syntax.YieldOf(s.info.TypeOf(loop.X)) != nil:
		r.enter(loop.Key, ids...)
	case !isBlank(loop.Key):
		return &obstacle{loop.Key, "an element's position is used"}
	default:
		r.enter(loop.Value, ids...)
	}
	if o := r.proveRange(loop); o != nil || !hasSharedIDs(s.info.TypeOf(loop.X), ids) {
		return o
	}
	for _, st := range r.stores {
		if field := st.cell.variable; st.cell.private == nil && (field == nil && syntax.Is[*types.Struct](st.cell.holder) || field != nil && slices.Contains(ids, total.Whole.Field(field.Name()))) {
			return &obstacle{st.at, "a round may change what tells the elements apart"}
		}
	}
	return nil
}

// hasSharedIDs reports whether what tells the elements of a list apart can be changed through a copy of one.
func hasSharedIDs(list types.Type, ids []total.Key) bool {
	return syntax.Is[*types.Pointer](code.Elem(list)) && slices.ContainsFunc(ids, func(id total.Key) bool { return id != total.Whole })
}

// predicateLoop proves a call of maps.DeleteFunc or maps.EqualFunc. The function may only compute, and not read a map that shrinks.
func (s *scan) predicateLoop(c site) *obstacle {
	test := c.given(c.count() - 1)[0]
	if test.e == nil || !s.hasNoEffects(test, use{Unordered: s.disorder()}) {
		return &obstacle{test.or(c.at), test.name() + " may have effects, which come in that order"}
	}
	if s.noteFragile(); c.fn.Name() != "DeleteFunc" {
		return nil
	}
	if named, _ := s.calleeOf(test.e); named.fn != nil && len(named.operands) == 0 && !s.summaryOf(named.fn).ReadsGlobals {
		return nil
	} else if _, isLiteral := ast.Unparen(test.e).(*ast.FuncLit); !isLiteral {
		return &obstacle{test.e, test.name() + " may read the map while it shrinks"}
	}
	for read := range s.readsOf(s.cellOf(change{target: c.operands[0].e, through: true}, c.at), test.e, nil) {
		return &obstacle{read, "a round reads " + brief(read) + ", which earlier rounds may have changed"}
	}
	return nil
}

// callbackLoop proves a call like m.Range(func(k, v any) bool { … }).
func (s *scan) callbackLoop(call *ast.CallExpr, callback ast.Expr) *obstacle {
	lit, ok := ast.Unparen(callback).(*ast.FuncLit)
	if !ok {
		return &obstacle{callback, "the callback is not written here"}
	}
	r := s.newRound(call, lit.Body)
	r.literal = lit
	if params := lit.Type.Params.List; len(params) > 0 && len(params[0].Names) > 0 {
		r.enter(params[0].Names[0], total.Whole)
	}
	return r.prove()
}

func (r *round) proveRange(loop *ast.RangeStmt) *obstacle {
	r.ranged = loop.X
	switch {
	case loop.Tok == token.ASSIGN && !(isBlank(loop.Key) && isBlank(loop.Value)):
		return &obstacle{loop, "the last entry stays in the loop's variables"}
	case r.sharesVariables(loop.Key, loop.Value):
		return &obstacle{loop, "the rounds share the loop's variables, before Go 1.22"}
	case r.onlyYields(loop):
		return r.follow(r.Func(loop).(*ast.FuncLit), r.ids)
	case isBlank(loop.Key) && isBlank(loop.Value) && r.leavesMapAlone(), r.isForOneEntry():
		return nil
	}
	return r.prove()
}

// sharesVariables reports whether a round keeps hold of a variable that the next one sets.
func (r *round) sharesVariables(names ...ast.Expr) bool {
	if v := r.info.FileVersions[r.unit.file]; v == "" || version.Compare(v, "go1.22") >= 0 {
		return false
	}
	return slices.ContainsFunc(names, func(name ast.Expr) bool {
		return r.Var(name) != nil && slices.ContainsFunc(r.Mentions(r.Var(name)), func(use *ast.Ident) bool {
			return r.letsOut(use, 0) || r.Func(use) != r.Func(r.loop)
		})
	})
}

// onlyYields matches the loop of func(yield func(K) bool) { for k := range m { if !yield(k) { return } } }.
func (r *round) onlyYields(loop *ast.RangeStmt) bool {
	lit, ok := r.Func(loop).(*ast.FuncLit)
	if !ok || syntax.YieldOf(r.info.TypeOf(lit)) == nil || len(lit.Body.List) != 1 || lit.Body.List[0] != loop || len(loop.Body.List) != 1 {
		return false
	}
	test, ok := loop.Body.List[0].(*ast.IfStmt)
	if !ok || test.Init != nil || test.Else != nil || len(test.Body.List) != 1 || !syntax.LeavesLoop(test.Body) {
		return false
	}
	not, _ := test.Cond.(*ast.UnaryExpr)
	call, ok := ast.Unparen(syntax.Bare(test.Cond)).(*ast.CallExpr)
	if !ok || not == nil || not.Op != token.NOT || !code.IsIn(r.Var(call.Fun), lit.Type) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !r.isQuiet(arg) }) {
		return false
	}
	for _, arg := range call.Args { // anything else may be changed by the rounds of the loop that takes the values
		if root, hops := r.Path(r.unconverted(arg)); r.info.Types[arg].Value == nil && (hops > 0 || !code.IsIn(root, loop)) {
			return false
		}
	}
	if len(call.Args) == 0 || !slices.Contains(r.entries, r.Var(call.Args[0])) {
		r.ids = nil
	}
	return true
}

// hasOneEntry reports whether a loop comes right after a test that leaves its map one entry at most, and leaves the map alone.
func (s *scan) hasOneEntry(loop *ast.RangeStmt) bool {
	before, _ := s.Siblings(loop)
	before = slices.DeleteFunc(slices.Clone(before), func(stmt ast.Stmt) bool {
		_, isDecl := stmt.(*ast.DeclStmt)
		return isDecl && s.isQuiet(stmt)
	})
	isShort := false
	if len(before) == 0 {
		test, ok := s.Parent(s.Parent(loop)).(*ast.IfStmt)
		isShort = ok && test.Body == s.Parent(loop) && s.isShortIf(test.Cond, true, loop.X)
	} else if test, ok := before[len(before)-1].(*ast.IfStmt); ok && test.Else == nil {
		isShort = s.isShortIf(test.Cond, false, loop.X) && s.endsAbruptly(test.Body.List)
	}
	r := s.newRound(loop, loop.Body)
	return isShort && (r.leaves(loop.Body.List) || r.leavesMapAlone())
}

// leavesMapAlone reports whether no round can add an entry to a map, or take one away.
func (r *round) leavesMapAlone() bool {
	for c := range r.changes(r.body) {
		if c.kind == anything || c.kind == communicates || c.kind == callsHanded && c.use.Kind == calls && !strings.HasPrefix(c.use.Method, "Write") {
			return false
		}
		if c.kind == stores && !r.isOwned(c, r.loop) {
			if changed := r.cellOf(c, r.loop); syntax.Is[*types.Map](changed.holder) && changed.variable == nil || changed.variable == nil && c.through && changed.private == nil && !syntax.Is[*types.Slice](changed.holder) && model.WriterTrait(changed.holder) == model.NoTrait {
				return false
			}
		}
	}
	return true
}

// isForOneEntry matches a body that is if k == x { … }, or starts with if k != x { continue } (R4).
func (r *round) isForOneEntry() bool {
	if len(r.body.List) == 0 {
		return false
	}
	test, ok := r.body.List[0].(*ast.IfStmt)
	if !ok || test.Init != nil || test.Else != nil || !r.isQuiet(test.Cond) {
		return false
	}
	op, joint, acts := token.EQL, token.LAND, test.Body.List
	if jump, ok := syntax.LastOf(test.Body).(*ast.BranchStmt); ok && len(acts) == 1 && jump.Tok == token.CONTINUE && jump.Label == nil {
		op, joint, acts = token.NEQ, token.LOR, r.body.List[1:]
	} else if len(r.body.List) > 1 {
		return false
	}
	return slices.ContainsFunc(split(test.Cond, joint), func(part ast.Expr) bool {
		compare, ok := part.(*ast.BinaryExpr)
		if !ok || compare.Op != op {
			return false
		}
		key, other := compare.X, compare.Y
		if r.varies(other) {
			key, other = other, key
		}
		isSteady := r.info.Types[other].Value != nil || r.Var(other) != nil && r.IsFixed(r.Var(other))
		return r.isKey(key) && !r.varies(other) && (r.leaves(acts) || isSteady && r.partOfEntry(key) != "" && r.leavesMapAlone())
	})
}

// leaves reports whether some statements of the round surely end the loop.
func (r *round) leaves(list []ast.Stmt) bool {
	for _, stmt := range list {
		for n := range ast.Preorder(stmt) {
			if jump, ok := n.(*ast.BranchStmt); ok && !r.isExit(jump) {
				return false
			}
		}
	}
	return r.endsAbruptly(list)
}

func (s *scan) endsAbruptly(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch last := list[len(list)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	case *ast.ExprStmt:
		return s.Builtin(last.X) == "panic"
	}
	return false
}

// split returns the operands of a && b && c, or of another operator.
func split(e ast.Expr, op token.Token) []ast.Expr {
	if both, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && both.Op == op {
		return append(split(both.X, op), split(both.Y, op)...)
	}
	return []ast.Expr{ast.Unparen(e)}
}

// varies reports whether some code mentions a variable of the round, other than its own and other than to log it.
func (r *round) varies(root ast.Node) (found bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			v, _ := r.info.Uses[name].(*types.Var)
			found = found || code.IsIn(v, r.loop) && !code.IsIn(v, root)
		}
		found = found || n != nil && n == r.received
		call, ok := n.(*ast.CallExpr)
		return !found && !(ok && r.isLogCall(call) && r.isDiscarded(call) && r.isQuiet(call))
	})
	return found
}

// prove applies R1 to R3, and follows the lists that the rounds have gathered.
func (r *round) prove() *obstacle {
	exits, o := r.exits()
	if o != nil {
		return o
	}
	if o := r.findStores(); o != nil {
		return o
	}
	for _, st := range r.stores {
		for _, exit := range exits {
			if o := r.seesPartialResult(exit, st); o != nil {
				return o
			}
		}
		for read := range r.readsOf(st.cell, r.body, r.skip) {
			return &obstacle{read, "a round reads " + brief(read) + ", which earlier rounds may have changed"}
		}
	}
	for _, st := range r.stores {
		if o := r.followGathered(st); o != nil {
			return o
		}
	}
	if r.mayPanic(r.body) {
		r.noteFragile()
	}
	return nil
}

// isExit reports whether a statement leaves the loop.
func (r *round) isExit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ReturnStmt:
		if r.literal != nil && r.Func(n) == r.literal { // it only ends the round, unless it says to stop
			if len(n.Results) == 0 {
				return r.literal.Type.Results != nil
			}
			return !r.info.Types[n.Results[0]].IsNil() && !r.saysGoOn(n.Results[0])
		}
		return r.Func(n) == r.Func(r.loop)
	case *ast.ExprStmt:
		return r.Builtin(n.X) == "panic"
	case *ast.BranchStmt:
		if n.Label != nil {
			label, _ := r.Parent(r.loop).(*ast.LabeledStmt)
			target := r.info.Uses[n.Label].Pos()
			return (target < r.body.Pos() || target > r.body.End()) && (n.Tok != token.CONTINUE || label == nil || label.Label.Name != n.Label.Name)
		}
		for outer := range r.Around(n) {
			switch outer.(type) {
			case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
				return n.Tok == token.BREAK && outer == r.loop
			}
		}
	}
	return false
}

// saysGoOn reports whether a callback's result asks for the next entry. Of the known libraries, only sync's and protobuf's take true for that.
func (r *round) saysGoOn(result ast.Expr) bool {
	call, ok := r.loop.(*ast.CallExpr)
	value := r.info.Types[result].Value
	return ok && value != nil && (value.String() == "true") == strings.HasPrefix(syntax.NameIn(call.Fun).Name, "Range")
}

// exits returns the statements that a round runs only on its way out of the loop. They must be the same for each (R3).
func (r *round) exits() (exits [][]ast.Stmt, _ *obstacle) {
	var first string
	for n := range ast.Preorder(r.body) {
		if later, ok := n.(*ast.DeferStmt); ok && r.Func(n) == r.Func(r.loop) && !r.isQuiet(later.Call) {
			return nil, &obstacle{n, "deferred calls run in that order"}
		}
		if !r.isExit(n) {
			continue
		}
		// The way out starts after the last statement that depends on the round, or that may go elsewhere.
		before, _ := r.Siblings(n)
		exit := []ast.Stmt{n.(ast.Stmt)}
		for _, stmt := range slices.Backward(before) {
			_, isCall := stmt.(*ast.ExprStmt)
			if assign, ok := stmt.(*ast.AssignStmt); !isCall && (!ok || assign.Tok == token.DEFINE) || r.varies(stmt) || r.literal != nil {
				break
			}
			exit = slices.Insert(exit, 0, stmt)
		}
		var text strings.Builder
		for _, stmt := range exit {
			if r.exempt[stmt] = true; !syntax.IsCallStatement(stmt) || !r.isQuiet(stmt) {
				_ = format.Node(&text, token.NewFileSet(), stmt)
			}
		}
		switch {
		case r.varies(n) && r.literal != nil:
			return nil, &obstacle{n, "what is returned first wins"}
		case r.varies(n):
			return nil, &obstacle{n, "the first entry that leaves the loop decides the result"}
		case first != "" && first != text.String():
			return nil, &obstacle{n, "the loop has several exits, and the order decides which is taken"}
		}
		first, exits = text.String(), append(exits, exit)
	}
	return exits, nil
}

// seesPartialResult says why it may show how many rounds have made a store before an exit, or returns nil.
func (r *round) seesPartialResult(exit []ast.Stmt, st store) *obstacle {
	last := exit[len(exit)-1]
	_, isJump := last.(*ast.BranchStmt)
	v := st.cell.private
	if isJump || r.literal != nil || v == nil || v.Kind() == types.ResultVar || !code.IsIn(v, r.Func(r.loop)) ||
		slices.ContainsFunc(r.Mentions(v), func(name *ast.Ident) bool { return exit[0].Pos() <= name.Pos() && name.Pos() < last.End() }) {
		return &obstacle{last, "the loop may stop early, when only some rounds have changed " + brief(st.target)}
	}
	return nil
}

// hasDistinctValues reports whether a map is a constant table in which no value repeats.
func (s *scan) hasDistinctValues(e ast.Expr) bool {
	table, ok := s.constantValue(s.Var(e)).(*ast.CompositeLit)
	seen := map[string]bool{}
	return ok && code.IsExact(code.Elem(s.info.TypeOf(e))) && !slices.ContainsFunc(table.Elts, func(element ast.Expr) bool {
		value := s.info.Types[element.(*ast.KeyValueExpr).Value].Value
		if value == nil || seen[value.ExactString()] {
			return true
		}
		seen[value.ExactString()] = true
		return false
	})
}
