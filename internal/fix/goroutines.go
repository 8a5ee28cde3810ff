package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/leak"
)

// arrival sorts results that are gathered as goroutines finish. That obeys the
// law only if they could have come in any order: each goroutine gives at most
// one, and none waits for another or changes what another reads.
func arrival(pass *analysis.Pass, flows []leak.Flow) Fix {
	f := flows[0]
	switch {
	case slices.ContainsFunc(flows, func(f leak.Flow) bool { return f.Tie != nil }):
		return refusal("the ordering leaves ties, so store each result at its own index before they are ordered")
	case slices.ContainsFunc(flows, leak.Flow.Selects):
		return refusal("timing decides what is kept, so store each result at its own index before any is dropped")
	}
	unproved := refusal("a sort afterwards could give an order that no run has, so store each result at its own index")
	e, spawn := newEditor(pass, f.Gather), newEditor(pass, f.Source.Node)
	if e == nil || spawn == nil || e.declaration() != spawn.declaration() ||
		slices.ContainsFunc(flows, func(o leak.Flow) bool { return o.Gather != f.Gather || o.How != leak.Joined }) {
		return unproved
	}
	c, ok := e.onlyAppend(e.path[1])
	if !ok || c.add != e.path[1] || !isExact(c.elem) {
		return unproved
	}
	// The statement around the append that stands beside the list's declaration.
	i := slices.IndexFunc(e.path, func(n ast.Node) bool { return declares(n, c.list) }) - 1
	if i < 0 {
		return unproved
	}
	block, at := e.statements(i)
	if at < 0 || e.mentions(block[at], c.list) != 2 {
		return unproved
	}
	last, gives := at, ast.Stmt(c.add)
	if contains(block[at], f.Source.Node) {
		last = at + 1 + slices.IndexFunc(block[at+1:], func(s ast.Stmt) bool { return e.waitsFor(s, f.Source.Node) })
		ok = last > at && !slices.ContainsFunc(block[at+1:last], func(s ast.Stmt) bool { return holds(s, isJump) })
	} else {
		gives, ok = e.onlySend(block[at], c)
		ok = ok && spawn.areAllReceivedBy(block[at])
	}
	if !ok || !e.startsEmpty(c.list, i, last) || !spawn.areIndependent(gives, c.list) {
		return unproved
	}
	return e.sortAfter(block[last], c)
}

func isJump(n ast.Node) bool {
	switch n.(type) {
	case *ast.BranchStmt, *ast.ReturnStmt:
		return true
	}
	return false
}

// waitsFor reports whether s starts by waiting for the group of a goroutine.
func (e *editor) waitsFor(s ast.Stmt, goroutine ast.Node) bool {
	if branch, ok := s.(*ast.IfStmt); ok && branch.Init != nil {
		s = branch.Init
	}
	var x ast.Expr
	switch s := s.(type) {
	case *ast.ExprStmt:
		x = s.X
	case *ast.AssignStmt:
		x = s.Rhs[0]
	}
	fn := e.staticCallee(x)
	if fn == nil || fn.Name() != "Wait" || !isSync(fn) {
		return false
	}
	group := types.ExprString(e.operands(ast.Unparen(x).(*ast.CallExpr))[0])
	return holds(goroutine, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		fn := e.staticCallee(n)
		return ok && fn != nil && isSync(fn) && (fn.Name() == "Done" || fn.Name() == "Go") && types.ExprString(e.operands(call)[0]) == group
	})
}

// areAllReceivedBy reports whether a loop takes one result from each goroutine
// that starts at the editor's node, and does not ask which round it is in.
func (e *editor) areAllReceivedBy(loop ast.Stmt) bool {
	if r, ok := loop.(*ast.RangeStmt); ok {
		if _, isChan := e.underlying(r.X).(*types.Chan); isChan {
			return true
		}
	}
	starts := slices.DeleteFunc(slices.Clone(e.path), func(n ast.Node) bool { return !isLoop(n) || contains(n, loop) })
	return len(starts) == 1 && e.roundsOf(loop) != "" && e.roundsOf(loop) == e.roundsOf(starts[0]) && !holds(loopBody(loop), func(n ast.Node) bool {
		name, _ := n.(*ast.Ident)
		v, ok := e.info.Uses[name].(*types.Var)
		return ok && declares(loop, v) && !declares(loopBody(loop), v)
	})
}

// roundsOf returns an expression for the number of a loop's rounds, or "".
func (e *editor) roundsOf(loop ast.Node) string {
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		if every(e.info.TypeOf(loop.X), types.IsInteger) {
			return e.text(loop.X)
		}
		return "len(" + e.text(loop.X) + ")"
	case *ast.ForStmt:
		if test, ok := loop.Cond.(*ast.BinaryExpr); ok && loop.Init != nil && loop.Post != nil && test.Op == token.LSS &&
			e.text(loop.Init) == e.text(test.X)+" := 0" && e.text(loop.Post) == e.text(test.X)+"++" {
			return e.text(test.Y)
		}
	}
	return ""
}

// onlySend returns the one statement that sends to a loop which only collects
// what it receives from a local channel.
func (e *editor) onlySend(loop ast.Stmt, c collector) (send ast.Stmt, ok bool) {
	body := loopBody(loop)
	if body == nil {
		return nil, false
	}
	var channel *types.Var
	var receive ast.Node
	holds(loop, func(n ast.Node) bool {
		if r, ok := n.(*ast.RangeStmt); ok && n == loop {
			if _, isChan := e.underlying(r.X).(*types.Chan); isChan {
				channel, receive = e.objectOf(r.X), r
			}
		} else if x, ok := n.(*ast.UnaryExpr); ok && x.Op == token.ARROW {
			channel, receive = e.objectOf(x.X), x
		}
		return receive != nil
	})
	if channel == nil || channel.Kind() != types.LocalVar || !e.onlyComputes(body, c.add, receive) {
		return nil, false
	}
	for u := range e.usesOf(channel) {
		value, _ := u.value()
		call, isCall := u.parent().(*ast.CallExpr)
		switch s, isSend := u.parent().(*ast.SendStmt); {
		case isSend && send == nil && s.Chan == u.x:
			send = s
		case u.parent() == receive, value != nil && e.builtin(value) == "make", isCall && e.builtin(call) == "close":
		default:
			return nil, false
		}
	}
	return send, send != nil
}

// areIndependent reports whether the goroutines that start at the editor's node
// each run gives at most once, and have no other way to affect each other.
func (e *editor) areIndependent(gives ast.Stmt, list *types.Var) bool {
	var worker *ast.FuncLit
	repeats := false
	ast.PreorderStack(e.path[0], nil, func(n ast.Node, stack []ast.Node) bool {
		if n == gives {
			for _, outer := range stack {
				literal, isLiteral := outer.(*ast.FuncLit)
				repeats = repeats || isLoop(outer) || isLiteral && worker != nil
				if isLiteral {
					worker = literal
				}
			}
		}
		return true
	})
	var loop ast.Node
	for _, n := range e.path {
		if isLoop(n) && !declares(n, list) {
			loop = n
		}
	}
	if worker == nil || repeats || loop == nil || holds(e.declaration(), func(n ast.Node) bool {
		fn := e.staticCallee(n)
		return fn != nil && fn.Name() == "SetLimit"
	}) {
		return false
	}
	all, own := e.effectsOf(loop), e.effectsOf(worker)
	isShared := func(x ast.Expr) bool {
		v := e.objectOf(x)
		return !isLocal(v) || v != list && declares(e.declaration(), v) && !declares(worker, v)
	}
	orders := func(n ast.Node) bool {
		fn := e.staticCallee(n)
		if fn == nil {
			return n != gives
		}
		isLock := strings.HasSuffix(strings.ToLower(fn.Name()), "lock") && contains(worker, n)
		return !isLock && (fn.Pkg().Path() == "sync/atomic" || !slices.Contains([]string{"Add", "Done", "Go"}, fn.Name()))
	}
	hasState := func(c foreignCall) bool { // a method may remember, as a reader or a generator of numbers does
		return !isSync(c.fn) && (!isLibrary(c.fn.Pkg()) || c.fn.Signature().Recv() != nil && isShared(c.operands[0]))
	}
	return !all.unknown && len(own.removals) == 0 && !slices.ContainsFunc(own.assigned, isShared) &&
		!slices.ContainsFunc(all.syncs, orders) && !slices.ContainsFunc(own.foreign, hasState)
}
