package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/proof/total"
	"github.com/detvet/detvet/internal/syntax"
)

// This file holds the goroutines whose timing cannot reach a result (H3). It takes for granted that there is no data race.
//
//	G1  One that has no effects.
//	G2  One that sets variables which nothing else touches until it has been waited for.
//	G3  One that is the only sender on a channel of which its function is the only receiver.
//	G4  Those that a loop starts and then waits for. They are rounds.
//	G5  Those that a loop starts, and that each send one value. The loop that receives them all has the rounds.

// spawn judges a go statement, or a call like wg.Go(fun).
func (s *scan) spawn(at ast.Node, fun ast.Expr, args []ast.Expr) {
	source := &Hazard{Influence: model.ByTiming, Text: "the timing of a goroutine", Place: s.place(at), Node: at}
	s.follows(source, func() *obstacle {
		stmt := at
		if _, ok := at.(*ast.CallExpr); ok {
			stmt = s.Parent(at)
		}
		lit, ok := ast.Unparen(fun).(*ast.FuncLit)
		if start, isGo := at.(*ast.GoStmt); s.covered[at] || !ok && isGo && s.isQuiet(start.Call) {
			return nil
		} else if !ok {
			return &obstacle{at, "it may have effects"}
		}
		if loop := s.Parent(s.Parent(stmt)); len(syntax.StatementsOf(loop)) > 0 && slices.Index(syntax.StatementsOf(loop), stmt.(ast.Stmt)) == len(syntax.StatementsOf(loop))-1 {
			return s.spawnLoop(loop, stmt, lit, args)
		}
		return s.loneGoroutine(stmt, lit)
	})
}

func (s *scan) loneGoroutine(stmt ast.Node, lit *ast.FuncLit) *obstacle {
	for n := range ast.Preorder(lit.Body) {
		if exit, ok := n.(*ast.ReturnStmt); ok && s.Func(n) == lit && len(exit.Results) > 0 && !s.info.Types[exit.Results[0]].IsNil() {
			return &obstacle{exit, "what is returned first wins"}
		}
	}
	var changes []change
	for c := range s.changes(lit) {
		switch {
		case c.kind == synchronizes, c.kind == callsHanded && s.unorderedUse(c, s.disorder()):
		case c.kind != readsUnseen && c.kind != panics && (c.kind != stores || !s.isOwned(c, lit)):
			changes = append(changes, c)
		}
	}
	for _, c := range changes {
		switch {
		case s.takesLocks(lit):
			return &obstacle{c.at, "it shares memory under a lock"}
		case c.kind == communicates && s.isOnlySender(s.Var(c.target), stmt, lit):
		case c.kind == stores && s.isAwaited(c, stmt, lit):
		case c.target != nil:
			return &obstacle{c.at, "it shares " + brief(c.target) + " with other code"}
		default:
			return &obstacle{c.at, describe(c.at) + " may have effects"}
		}
	}
	return nil
}

// groupOf returns the WaitGroup or the errgroup of which a node calls one of some methods, or nil.
func (s *scan) groupOf(n ast.Node, methods ...string) *types.Var {
	switch n := n.(type) {
	case *ast.ExprStmt:
		return s.groupOf(n.X, methods...)
	case *ast.DeferStmt:
		if slices.Contains(methods, "Done") {
			return s.groupOf(n.Call, "Done")
		}
	case *ast.AssignStmt:
		return s.groupOf(n.Rhs[0], methods...)
	case *ast.IfStmt:
		return s.groupOf(n.Init, methods...)
	case *ast.CallExpr:
		if x, ok := n.Fun.(*ast.SelectorExpr); ok && slices.Contains(methods, x.Sel.Name) {
			if t := s.info.TypeOf(x.X); model.IsNamed(t, "sync", "WaitGroup") || model.IsNamed(t, "golang.org/x/sync/errgroup", "Group") {
				return s.Var(x.X)
			}
		}
	}
	return nil
}

// groupThatCounts returns the group whose Wait waits for all that a goroutine does, or nil.
func (s *scan) groupThatCounts(stmt ast.Node, lit *ast.FuncLit) *types.Var {
	if group := s.groupOf(stmt, "Go"); group != nil || len(lit.Body.List) == 0 {
		return group
	}
	first, last := lit.Body.List[0], syntax.LastOf(lit.Body)
	if _, ok := first.(*ast.DeferStmt); ok && s.groupOf(first, "Done") != nil {
		last = first
	} else if slices.ContainsFunc(slices.Collect(ast.Preorder(lit.Body)), isDefer) { // that runs after Done
		return nil
	}
	group := s.groupOf(last, "Done")
	if group == nil || !slices.ContainsFunc(s.Mentions(group), func(name *ast.Ident) bool {
		return name.Pos() < stmt.Pos() && s.groupOf(s.Parent(s.Parent(name)), "Add") != nil
	}) {
		return nil
	}
	return group
}

func isDefer(n ast.Node) bool {
	_, ok := n.(*ast.DeferStmt)
	return ok
}

// isAwaited applies G2 to a store.
func (s *scan) isAwaited(c change, stmt ast.Node, lit *ast.FuncLit) bool {
	v, hops := s.reachOf(c)
	group := s.groupThatCounts(stmt, lit)
	_, after := s.Siblings(stmt)
	i := slices.IndexFunc(after, func(next ast.Stmt) bool { return s.groupOf(next, "Wait") == group })
	return group != nil && i >= 0 && hops < 2 && s.isPrivate(v, hops, stmt) && v.Kind() == types.LocalVar &&
		!slices.ContainsFunc(s.Mentions(v), func(name *ast.Ident) bool { return stmt.End() <= name.Pos() && name.Pos() < after[i].Pos() })
}

// channelUses returns the sends, the receives and the closes of a channel that is made here, if nothing else is done with it.
func (s *scan) channelUses(v *types.Var) (sends, receives, closes []ast.Node, ok bool) {
	if v == nil || v.Kind() != types.LocalVar || len(s.Values(v)) != 1 || s.Builtin(s.Values(v)[0]) != "make" {
		return nil, nil, nil, false
	}
	for _, name := range s.Mentions(v) {
		e, parent := s.Up(name)
		send, isSend := parent.(*ast.SendStmt)
		receive, isUnary := parent.(*ast.UnaryExpr)
		switch {
		case isSend && send.Chan == e:
			sends = append(sends, parent)
		case isUnary && receive.Op == token.ARROW, syntax.RangedBy(parent) == e:
			receives = append(receives, parent)
		case s.Builtin(parent) == "close":
			closes = append(closes, parent)
		default:
			return nil, nil, nil, false
		}
	}
	return sends, receives, closes, true
}

// isOnlySender applies G3 to a channel.
func (s *scan) isOnlySender(v *types.Var, stmt ast.Node, lit *ast.FuncLit) bool {
	sends, receives, closes, ok := s.channelUses(v)
	return ok && s.Horizon(v, stmt) == stmt.End() &&
		!slices.ContainsFunc(slices.Concat(sends, closes), func(n ast.Node) bool { return !code.Contains(lit, n) }) &&
		!slices.ContainsFunc(receives, func(n ast.Node) bool { return s.Func(n) != s.Func(stmt) })
}

// spawnLoop applies G4 or G5 to a loop whose last statement starts a goroutine.
func (s *scan) spawnLoop(loop, stmt ast.Node, lit *ast.FuncLit, args []ast.Expr) *obstacle {
	r := s.newRound(loop, s.Parent(stmt).(*ast.BlockStmt))
	r.literal, r.ranged = lit, syntax.RangedBy(loop)
	if counted, ok := loop.(*ast.RangeStmt); !ok {
		r.enterCounter(loop.(*ast.ForStmt))
	} else if counted.Tok == token.ASSIGN || r.sharesVariables(counted.Key, counted.Value) {
		return &obstacle{loop, "the goroutines share the loop's variables"}
	} else if t := s.info.TypeOf(counted.X); !syntax.Is[*types.Signature](t) && !syntax.Is[*types.Chan](t) {
		r.enter(counted.Key, total.Whole)
	}
	for i, param := range operandsOf(s.info.TypeOf(lit).(*types.Signature)) {
		if i < len(args) && slices.Contains(r.entries, s.Var(args[i])) && s.IsFixed(param) {
			r.entries = append(r.entries, param)
		}
	}
	send, _ := syntax.LastOf(lit.Body).(*ast.SendStmt)
	for n := range ast.Preorder(r.body) {
		if n != stmt && r.isSemaphore(n) {
			r.exempt[n] = true
		}
	}
	r.starts = stmt
	if send != nil {
		r.sends = send
	}
	if o := r.prove(); o != nil {
		return o
	}
	if o := r.readInHeader(); o != nil {
		return o
	}
	group := s.groupThatCounts(stmt, lit)
	_, after := s.Siblings(loop)
	switch {
	case send != nil && s.takesLocks(lit):
		return &obstacle{lit, "it shares memory under a lock"}
	case send != nil && len(r.stores) == 0:
		return r.receivesAll(send, group, after)
	case send != nil || len(r.stores) > 0 && (group == nil || len(after) == 0 || s.groupOf(after[0], "Wait") != group):
		return &obstacle{loop, "the statement after the loop does not wait for all of them"}
	}
	return nil
}

// readInHeader says how the condition of a loop may read what its goroutines change, or returns nil.
func (r *round) readInHeader() *obstacle {
	loop, ok := r.loop.(*ast.ForStmt)
	for i := 0; ok && i < len(r.stores); i++ {
		for read := range r.readsOf(r.stores[i].cell, loop, r.skip) {
			if read.Pos() < loop.Body.Pos() {
				return &obstacle{read, "the loop reads " + brief(read) + " while they run"}
			}
		}
	}
	return nil
}

// takesLocks reports whether a goroutine has a lock or an atomic operation, by which it may read what others change meanwhile.
func (s *scan) takesLocks(lit *ast.FuncLit) bool {
	for c := range s.changes(lit) {
		if c.kind == synchronizes && s.groupOf(c.at, "Done") == nil {
			return true
		}
	}
	return false
}

// enterCounter takes i for the entry of for i := 0; i < n; i++.
func (r *round) enterCounter(loop *ast.ForStmt) {
	step, ok := loop.Post.(*ast.IncDecStmt)
	if !ok || !code.IsIn(r.Var(step.X), loop) || r.sharesVariables(step.X) {
		return
	}
	if !slices.ContainsFunc(r.Mentions(r.Var(step.X)), func(name *ast.Ident) bool { return name != step.X && (r.IsAssigned(name) || r.IsAddressed(name)) }) {
		r.entries, r.ids = []*types.Var{r.Var(step.X)}, []total.Key{total.Whole}
	}
}

// isSemaphore matches a statement that sends or receives on a local channel which carries nothing.
func (s *scan) isSemaphore(n ast.Node) bool {
	var channel ast.Expr
	switch n := n.(type) {
	case *ast.SendStmt:
		channel = n.Chan
	case *ast.ExprStmt:
		if receive, ok := n.X.(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
			channel = receive.X
		}
	}
	if _, _, closes, ok := s.channelUses(s.Var(channel)); !ok || len(closes) > 0 {
		return false
	}
	return isEmptyStruct(code.Elem(s.info.TypeOf(channel)))
}

// receivesAll applies G5: it finds the loop that takes each value that the rounds send, and proves that.
func (r *round) receivesAll(send *ast.SendStmt, group *types.Var, after []ast.Stmt) *obstacle {
	refusal := &obstacle{send, "the values on " + brief(send.Chan) + " come in the order in which the goroutines finish"}
	channel := r.Var(send.Chan)
	sends, receives, closes, ok := r.channelUses(channel)
	if !ok || len(sends) != 1 || len(receives) != 1 || r.Horizon(channel, r.loop) != r.loop.End() {
		return refusal
	}
	i := slices.IndexFunc(after, func(next ast.Stmt) bool { return code.Contains(next, receives[0]) })
	if i < 0 {
		return refusal
	}
	loop, ok := after[i].(*ast.RangeStmt)
	if !ok || receives[0] != loop && !code.Contains(loop.Body, receives[0]) {
		return refusal
	}
	collector := r.newRound(loop, loop.Body)
	var ids []total.Key
	if key := r.keyIn(send.Value); key != "" {
		ids = []total.Key{key}
	}
	if receives[0] == loop {
		if len(closes) != 1 || group == nil || !slices.ContainsFunc(after[:i], func(next ast.Stmt) bool { return r.closesAfter(next, group, closes[0], after) }) {
			return refusal
		}
		collector.enter(loop.Key, ids...)
		return collector.prove()
	}
	// It must receive once in each of as many rounds as there are goroutines.
	first, v := loop.Body.List[0], r.Var(r.ranged)
	if test, ok := first.(*ast.IfStmt); ok && test.Init != nil {
		first = test.Init
	}
	assign, ok := first.(*ast.AssignStmt)
	if !ok || !code.Contains(assign, receives[0]) || r.Func(receives[0]) != r.Func(loop) || len(closes) > 0 || !isBlank(loop.Key) || !isBlank(loop.Value) ||
		v == nil || v != r.Var(loop.X) || !r.IsFixed(v) || syntax.Is[*types.Map](v.Type()) || syntax.Is[*types.Chan](v.Type()) || syntax.Is[*types.Signature](v.Type()) ||
		syntax.MayJump(r.body) || r.skipsRounds() {
		return refusal
	}
	collector.exempt[receives[0]], collector.received = true, receives[0]
	if assign.Tok == token.DEFINE && assign.Rhs[0] == receives[0] {
		collector.enter(assign.Lhs[0], ids...)
	}
	return collector.prove()
}

func (r *round) skipsRounds() bool {
	for n := range ast.Preorder(r.body) {
		if _, ok := n.(*ast.BranchStmt); ok {
			return true
		}
	}
	return false
}

// closesAfter matches go func() { wg.Wait(); close(c) }(), or close(c) right after wg.Wait().
func (r *round) closesAfter(stmt ast.Stmt, group *types.Var, closing ast.Node, list []ast.Stmt) bool {
	if start, ok := stmt.(*ast.GoStmt); ok {
		lit, ok := start.Call.Fun.(*ast.FuncLit)
		if !ok || len(lit.Body.List) != 2 || !r.closesAfter(lit.Body.List[1], group, closing, lit.Body.List) {
			return false
		}
		r.cover(start)
		return true
	}
	i := slices.Index(list, stmt)
	return r.Parent(closing) == stmt && i > 0 && r.groupOf(list[i-1], "Wait") == group
}

// receive makes a hazard of a receive from a channel that other code has too. On any other, the goroutines that send are judged.
func (s *scan) receive(at ast.Node, channel ast.Expr) {
	if _, _, _, isLocal := s.channelUses(s.Var(channel)); isLocal || s.covered[at] {
		return
	}
	if call, ok := ast.Unparen(channel).(*ast.CallExpr); ok {
		if c, _ := s.siteOf(call); c.fn != nil && s.conduct(c.fn) != nil && s.conduct(c.fn).Depends != model.NoInfluence {
			return // that call is the hazard
		}
	}
	s.hazard(model.ByTiming, at, "what comes from "+brief(channel)+" depends on the timing of its senders")
}

func (s *scan) selectStmt(n *ast.SelectStmt) {
	if len(n.Body.List) < 2 {
		return
	}
	matters := false
	for _, clause := range n.Body.List {
		clause := clause.(*ast.CommClause)
		matters = matters || clause.Comm != nil && !s.isSignal(clause.Comm) || slices.ContainsFunc(clause.Body, func(stmt ast.Stmt) bool { return !s.onlyLogs(stmt) })
		if clause.Comm != nil {
			for inner := range ast.Preorder(clause.Comm) {
				s.cover(inner)
			}
		}
	}
	if matters {
		s.hazard(model.ByTiming, n, "select takes whichever case is ready")
	}
}

// isSignal matches <-ctx.Done() and <-time.After(d), which take no value from anyone.
func (s *scan) isSignal(comm ast.Stmt) bool {
	stmt, ok := comm.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := syntax.Bare(stmt.X).(*ast.CallExpr)
	return ok && (s.isLibrary(call, "context", "Context.Done") || s.isLibrary(call, "time", "After"))
}
