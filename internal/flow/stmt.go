package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/keypath"
)

func (f *frame) block(list []ast.Stmt) {
	f.statements(list, 0)
	if f.labels != nil {
		f.followBackwardJumps(list, func(from int) { f.statements(list, from) })
	}
}

func (f *frame) statements(list []ast.Stmt, from int) {
	outer, tail := f.ending, tailOf(list)
	for i := from; i < len(list); i++ {
		if f.ending = nil; i >= tail && i < len(list)-1 {
			f.ending = list[len(list)-1]
		}
		f.stmt(list[i], nil)
	}
	f.ending = outer
}

// tailOf returns the index from which a list goes straight on to its last statement.
func tailOf(list []ast.Stmt) int {
	for i := len(list) - 1; i > 0; i-- {
		switch list[i-1].(type) {
		case *ast.ExprStmt, *ast.AssignStmt, *ast.RangeStmt:
		default:
			return i
		}
	}
	return 0
}

func (f *frame) stmt(s ast.Stmt, label types.Object) {
	if labeled, ok := s.(*ast.LabeledStmt); ok {
		label := f.info.Defs[labeled.Label]
		f.land(0, token.GOTO, label)
		if f.labels == nil {
			f.labels = map[types.Object]arrival{}
		}
		f.labels[label] = arrival{f.mem.fork(), f.tick + 1}
		f.stmt(labeled.Stmt, label)
		return
	}
	if f.mem == nil || s == nil {
		return
	}
	f.spend(1)
	f.statementAt = s
	switch s := s.(type) {
	case *ast.BlockStmt:
		f.block(s.List)
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
			if _, exits := f.call(call); exits {
				f.mem = nil
			}
		} else {
			f.eval(s.X)
		}
	case *ast.AssignStmt:
		f.assignStmt(s)
	case *ast.IncDecStmt:
		p := f.locate(s.X)
		f.step(p, f.read(p).content().then(keypath.Call("")).through(opAdd), s)
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
			for _, spec := range decl.Specs {
				f.varSpec(spec.(*ast.ValueSpec))
			}
		}
	case *ast.IfStmt:
		f.ifStmt(s)
	case *ast.SwitchStmt:
		f.switchStmt(s, label)
	case *ast.TypeSwitchStmt:
		f.typeSwitch(s, label)
	case *ast.SelectStmt:
		f.clauses(s.Body, label, true, func(clause ast.Stmt) []ast.Stmt {
			f.stmt(clause.(*ast.CommClause).Comm, nil)
			return clause.(*ast.CommClause).Body
		})
	case *ast.ForStmt:
		f.forStmt(s, label)
	case *ast.RangeStmt:
		f.rangeStmt(s, label)
	case *ast.BranchStmt:
		f.branchStmt(s)
	case *ast.ReturnStmt:
		f.returnStmt(s)
	case *ast.SendStmt:
		f.send(f.eval(s.Chan), f.evalAs(s.Value, typeAt(f.info.TypeOf(s.Chan), stepElem)), s)
	case *ast.GoStmt:
		f.spawn(s, func() { f.call(s.Call) })
	case *ast.DeferStmt:
		f.deferStmt(s)
	}
}

func (f *frame) deferStmt(s *ast.DeferStmt) {
	c, operands, ok := f.prepare(s.Call)
	switch {
	case !ok:
	case f.inOwnLoop() && f.dependenceOf(operands).union(f.captured(c.v)).any((*mark).isEntry):
		f.invoke(c, operands, s.Call) // a loop's deferred calls run in its order, reversed
	default:
		f.defers = append(f.defers, deferred{c, operands, s.Call})
	}
}

// inOwnLoop reports whether the innermost loop is inside the running function.
func (f *frame) inOwnLoop() bool {
	return len(f.loops) > 0 && f.loops[len(f.loops)-1].start > f.act.start
}

// land merges the jumps since the first'th that arrive here into the current path.
func (f *frame) land(first int, tok token.Token, label types.Object) {
	kept := f.jumps[:first]
	f.spend((len(f.jumps) - first) / 8)
	for _, j := range f.jumps[first:] {
		if j.tok == tok && j.mem != nil && (j.label == nil || j.label == label) {
			f.mem = f.merge(f.mem, j.mem)
			if first > 0 || tok != token.GOTO {
				continue
			}
			j.mem = nil // enclosing statements count on the places of the jumps before theirs
		}
		kept = append(kept, j)
	}
	f.jumps = kept
}

func (f *frame) leave(j jump) {
	j.mem, f.mem = f.mem, nil
	f.jumps = append(f.jumps, j)
}

func (f *frame) branchStmt(s *ast.BranchStmt) {
	j := jump{tok: s.Tok}
	if s.Label != nil {
		j.label = f.info.Uses[s.Label]
	}
	if g := f.reachedLimit(); g != nil && s.Tok == token.BREAK {
		g.loop.stop = g.node
	}
	f.leave(j)
}

func (f *frame) returnStmt(s *ast.ReturnStmt) {
	results := f.act.sig.Results()
	if len(s.Results) > 0 {
		values := f.evalList(s.Results, results.Len(), func(i int) types.Type { return results.At(i).Type() })
		for i, v := range values {
			t := results.At(i).Type()
			if is[*types.Slice](t) && f.isSmall(v.targets()) { // see dropOrder
				v = f.sibling(v, f.contents(v))
			}
			f.store(place{locs: f.act.results[i : i+1], typ: t}, f.asSequence(v, t, s), s)
		}
	}
	j := jump{tok: token.RETURN, at: s, failed: f.fails(s)}
	if g := f.reachedLimit(); g != nil {
		j.limit = g.node
	}
	f.leave(j)
}

// fails reports whether a return statement gives an error, or gives up after one.
func (f *frame) fails(s *ast.ReturnStmt) bool {
	if !f.act.mayFail() {
		// What has been gathered is handed back as it is, right where the error is met.
		g := f.mem.guards
		return g != nil && g.kind == errorSet && !g.fallback && f.inOwnLoop() && len(s.Results) == 1 && isPath(s.Results[0])
	}
	if len(s.Results) == f.act.sig.Results().Len() {
		last := s.Results[len(s.Results)-1]
		if comparator.NameOf(last) == "nil" {
			return false
		} else if f.isNewError(last) {
			return true
		}
	}
	return f.guard(errorSet, nil) != nil
}

func (f *frame) varSpec(spec *ast.ValueSpec) {
	typeOf := func(i int) types.Type { return f.info.TypeOf(spec.Names[i]) }
	var values []*value
	if len(spec.Values) > 0 {
		values = f.evalList(spec.Values, len(spec.Names), typeOf)
	}
	for i, name := range spec.Names {
		v := stable
		if values != nil {
			v = values[i]
		}
		f.declare(name, v)
	}
}

func (f *frame) assignStmt(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		p := f.locate(s.Lhs[0])
		op := s.Tok - token.ADD_ASSIGN + token.ADD
		f.step(p, f.arithmetic(op, f.read(p), f.eval(s.Rhs[0]), p.typ), s)
		return
	}
	values := f.evalList(s.Rhs, len(s.Lhs), func(i int) types.Type { return f.info.TypeOf(s.Lhs[i]) })
	if list := rearranged(s); list != nil {
		f.sortByHand(f.operand(list))
		return
	}
	for i, lhs := range s.Lhs {
		if len(s.Lhs) == len(s.Rhs) && s.Tok == token.ASSIGN && isStep(lhs, s.Rhs[i]) {
			f.step(f.locate(lhs), values[i].content(), s)
		} else if len(s.Lhs) == len(s.Rhs) {
			f.assign(lhs, f.keyed(lhs, s.Rhs[i], values[i]), s)
		} else {
			f.assign(lhs, values[i], s)
		}
	}
}

// assign stores v in, or declares, the left side of an assignment.
func (f *frame) assign(lhs ast.Expr, v *value, at ast.Node) {
	if name, ok := lhs.(*ast.Ident); ok {
		if name.Name == "_" {
			return
		}
		if obj, ok := f.info.Defs[name].(*types.Var); ok {
			f.newVariable(obj, v)
			return
		}
	}
	if sel, ok := lhs.(*ast.SelectorExpr); ok {
		if s, ok := at.(*ast.AssignStmt); ok && len(s.Rhs) == 1 {
			v = f.optionField(f.info.TypeOf(sel.X), sel.Sel.Name, s.Rhs[0], v)
		}
	}
	f.store(f.locate(lhs), v, at)
}

// isStep matches n = n + 1.
func isStep(lhs, rhs ast.Expr) bool {
	b, ok := rhs.(*ast.BinaryExpr)
	return ok && b.Op.Precedence() >= token.ADD.Precedence() && sameExpr(lhs, b.X)
}
