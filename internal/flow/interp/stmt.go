package interp

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/idiom"
	"github.com/detvet/detvet/internal/flow/order"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/syntax"
)

func (f *frame) block(list []ast.Stmt) {
	f.statements(list, 0)
	if f.labels != nil {
		f.followBackwardJumps(list, func(from int) { f.statements(list, from) })
	}
}

func (f *frame) statements(list []ast.Stmt, from int) {
	outer, tail := f.Ending, syntax.TailOf(list)
	for i := from; i < len(list); i++ {
		if f.Ending = nil; i >= tail && i < len(list)-1 {
			f.Ending = list[len(list)-1]
		}
		f.stmt(list[i], nil)
	}
	f.Ending = outer
}

func (f *frame) stmt(s ast.Stmt, label types.Object) {
	if labeled, ok := s.(*ast.LabeledStmt); ok {
		label := f.Info.Defs[labeled.Label]
		f.land(0, token.GOTO, label)
		if f.labels == nil {
			f.labels = map[types.Object]arrival{}
		}
		f.labels[label] = arrival{f.Mem.Fork(), f.Tick + 1}
		f.stmt(labeled.Stmt, label)
		return
	}
	if f.Mem == nil || s == nil {
		return
	}
	f.Spend(1)
	f.StatementAt = s
	switch s := s.(type) {
	case *ast.BlockStmt:
		f.block(s.List)
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
			if _, exits := f.call(call); exits {
				f.Mem = nil
			}
		} else {
			f.Eval(s.X)
		}
	case *ast.AssignStmt:
		f.assignStmt(s)
	case *ast.IncDecStmt:
		p := f.Locate(s.X)
		f.Step(p, f.Read(p).Content().Then(keypath.Call("")).Through(heap.OpAdd), s)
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
		f.send(f.Eval(s.Chan), f.evalAs(s.Value, heap.TypeAt(f.Info.TypeOf(s.Chan), heap.StepElem)), s)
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
	case f.inOwnLoop() && f.dependenceOf(operands).Union(f.captured(c.V)).Any((*heap.Mark).IsEntry):
		f.invoke(c, operands, s.Call) // a loop's deferred calls run in its order, reversed
	default:
		f.defers = append(f.defers, deferred{c, operands, s.Call})
	}
}

// inOwnLoop reports whether the innermost loop is inside the running function.
func (f *frame) inOwnLoop() bool {
	return len(f.Loops) > 0 && f.Loops[len(f.Loops)-1].Start > f.Act.Start
}

// land merges the jumps since the first'th that arrive here into the current path.
func (f *frame) land(first int, tok token.Token, label types.Object) {
	kept := f.jumps[:first]
	f.Spend((len(f.jumps) - first) / 8)
	for _, j := range f.jumps[first:] {
		if j.Tok == tok && j.Mem != nil && (j.Label == nil || j.Label == label) {
			f.Mem = f.Merge(f.Mem, j.Mem)
			if first > 0 || tok != token.GOTO {
				continue
			}
			j.Mem = nil // enclosing statements count on the places of the jumps before theirs
		}
		kept = append(kept, j)
	}
	f.jumps = kept
}

func (f *frame) leave(j order.Jump) {
	j.Mem, f.Mem = f.Mem, nil
	f.jumps = append(f.jumps, j)
}

func (f *frame) branchStmt(s *ast.BranchStmt) {
	j := order.Jump{Tok: s.Tok}
	if s.Label != nil {
		j.Label = f.Info.Uses[s.Label]
	}
	if g := f.ReachedLimit(); g != nil && s.Tok == token.BREAK {
		g.Loop.Stop = g.Node
	}
	f.leave(j)
}

func (f *frame) returnStmt(s *ast.ReturnStmt) {
	results := f.Act.Sig.Results()
	if len(s.Results) > 0 {
		values := f.evalList(s.Results, results.Len(), func(i int) types.Type { return results.At(i).Type() })
		for i, v := range values {
			t := results.At(i).Type()
			if syntax.Is[*types.Slice](t) && f.IsSmall(v.Targets()) { // see dropOrder
				v = f.Sibling(v, f.Contents(v))
			}
			if f.HasOrder && len(f.inlined) == 0 && v.DynamicType() != nil && len(f.replies) < heap.MaxFields {
				f.replies = append(f.replies, v)
			}
			f.Store(heap.Place{Locs: f.Act.Results[i : i+1], Typ: t}, f.asSequence(v, t, s), s)
		}
	}
	j := order.Jump{Tok: token.RETURN, At: s, Failed: f.fails(s)}
	if g := f.ReachedLimit(); g != nil {
		j.Limit = g.Node
	}
	f.leave(j)
}

// fails reports whether a return statement gives an error, or gives up after one.
func (f *frame) fails(s *ast.ReturnStmt) bool {
	if !f.Act.MayFail() {
		// What has been gathered is handed back as it is, right where the error is met.
		g := f.Mem.Guards
		return g != nil && g.Kind == heap.ErrorSet && !g.Fallback && f.inOwnLoop() && len(s.Results) == 1 && syntax.IsPath(s.Results[0])
	}
	if len(s.Results) == f.Act.Sig.Results().Len() {
		last := s.Results[len(s.Results)-1]
		if comparator.NameOf(last) == "nil" {
			return false
		} else if f.IsNewError(last) {
			return true
		}
	}
	return f.Guard(heap.ErrorSet, nil) != nil
}

func (f *frame) varSpec(spec *ast.ValueSpec) {
	typeOf := func(i int) types.Type { return f.Info.TypeOf(spec.Names[i]) }
	var values []*heap.Value
	if len(spec.Values) > 0 {
		values = f.evalList(spec.Values, len(spec.Names), typeOf)
	}
	for i, name := range spec.Names {
		v := heap.Stable
		if values != nil {
			v = values[i]
		}
		f.declare(name, v)
	}
}

func (f *frame) assignStmt(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		p := f.Locate(s.Lhs[0])
		op := s.Tok - token.ADD_ASSIGN + token.ADD
		f.Step(p, f.arithmetic(op, f.Read(p), f.Eval(s.Rhs[0]), p.Typ), s)
		return
	}
	values := f.evalList(s.Rhs, len(s.Lhs), func(i int) types.Type { return f.Info.TypeOf(s.Lhs[i]) })
	if list := idiom.Rearranged(s); list != nil {
		f.SortByHand(f.operand(list))
		return
	}
	for i, lhs := range s.Lhs {
		if len(s.Lhs) == len(s.Rhs) && s.Tok == token.ASSIGN && syntax.IsStep(lhs, s.Rhs[i]) {
			f.Step(f.Locate(lhs), values[i].Content(), s)
		} else if len(s.Lhs) == len(s.Rhs) {
			f.assign(lhs, f.Keyed(lhs, s.Rhs[i], values[i]), s)
		} else {
			f.assign(lhs, values[i], s)
		}
	}
}

// assign stores v in, or declares, the left side of an assignment.
func (f *frame) assign(lhs ast.Expr, v *heap.Value, at ast.Node) {
	if name, ok := lhs.(*ast.Ident); ok {
		if name.Name == "_" {
			return
		}
		if obj, ok := f.Info.Defs[name].(*types.Var); ok {
			f.newVariable(obj, v)
			return
		}
	}
	if sel, ok := lhs.(*ast.SelectorExpr); ok {
		if s, ok := at.(*ast.AssignStmt); ok && len(s.Rhs) == 1 {
			v = f.optionField(f.Info.TypeOf(sel.X), sel.Sel.Name, s.Rhs[0], v)
		}
	}
	f.Store(f.Locate(lhs), v, at)
}
