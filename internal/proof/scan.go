package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/cfg"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// A scan goes over one unit, and finds its hazards and its summary.
type scan struct {
	*prover
	*code.Decl
	unit  *unit
	found findings
	next  summary

	results *types.Tuple // of the innermost function
	depth   int          // of the functions that a rule has looked into
	isTrial bool         // it only asks what a parameter's order would do

	covered   map[ast.Node]bool     // the goroutines and the receives that are dealt with
	gatherers map[ast.Node]ast.Node // for an append, the loop whose proof follows its list
	tracked   map[tracking]bool
	graphs    map[ast.Node]*cfg.CFG
	reading   map[ast.Node]bool // the literals that one call leads to, whose changes are listed once
	source    *Hazard           // the order that is being followed
	fragileAt ast.Node          // the loop of the summary's Fragile, or the call that leads to it
	charged   map[charged]bool  // for the sake of one conversion
}

func (p *prover) newScan(u *unit) *scan { return &scan{prover: p, Decl: u.decl, unit: u} }

func (s *scan) run() {
	switch node := s.unit.node.(type) {
	case *ast.FuncDecl:
		s.function(node)
	case *ast.ValueSpec:
		s.walk(node)
		s.checkRecovery()
		for _, writer := range s.writersAtInit(s.unit.obj.(*types.Var)) {
			s.summaryFor(s.unit, writer)
			s.edge(writer, s.unit.node)
		}
		if v := s.unit.obj.(*types.Var); !s.found.fails && len(s.targetsIn(v.Type())) > 0 && !s.isClosed(v) {
			s.open(v.Type())
		}
	}
}

func (s *scan) function(decl *ast.FuncDecl) {
	s.next.effects, s.next.Uses = s.unit.effects, slices.Clone(s.unit.Uses) // a recursive summary only grows
	if s.next.Demands = s.unit.Demands; s.isMarked(s.unit) {
		s.next.Demands = codeOperands(s.unit.signature())
		s.next.ChecksTypes = s.unit.signature().TypeParams().Len()+s.unit.signature().RecvTypeParams().Len() > 0
	}
	if decl.Body == nil || strings.HasPrefix(decl.Name.Name, "_Cfunc_") || strings.HasPrefix(decl.Name.Name, "_C2func_") {
		if s.next.Unknown = true; s.isUsers && !s.isMarked(s.unit) {
			s.hazard(model.ByUnknownCode, decl.Name, decl.Name.Name+" is not written in Go")
		}
		return
	}
	s.results = s.unit.signature().Results()
	s.walk(decl.Body)
	s.checkRecovery()
	if s.unit.Fragile.Text != "" { // the first stays, so that a cycle of calls settles
		s.next.Fragile = s.unit.Fragile
	}
	s.next.ReadsGlobals = s.next.ReadsGlobals || s.found.fails
	s.summarizeEffects(decl)
	if !s.unit.isEarly && !s.found.fails {
		s.next.Fresh, s.next.Combines, s.next.Logged = s.returnsFresh(decl), s.combination(decl), s.loggedOperands()
	}
}

func (s *scan) walk(n ast.Node) { ast.Inspect(n, s.visit) }

func (s *scan) visit(n ast.Node) bool {
	if s.found.fails {
		return false
	}
	switch n := n.(type) {
	case *ast.Ident:
		s.name(n, n)
	case *ast.SelectorExpr:
		if s.name(n.Sel, n) {
			s.walk(n.X)
		}
		return false
	case *ast.CallExpr:
		s.callExpr(n)
		return false
	case *ast.FuncLit:
		s.literal(n)
		return false
	case *ast.CompositeLit:
		s.compositeLit(n)
		return false
	case *ast.AssignStmt:
		if n.Tok == token.ASSIGN || n.Tok == token.DEFINE && len(n.Lhs) > 1 {
			s.convertAll(n.Rhs, len(n.Lhs), func(i int) types.Type { return s.info.TypeOf(n.Lhs[i]) })
		}
		s.convertKeys(n.Lhs)
	case *ast.ValueSpec:
		if n.Type != nil {
			s.convertAll(n.Values, len(n.Names), func(int) types.Type { return s.info.TypeOf(n.Type) })
		}
	case *ast.ReturnStmt:
		s.convertAll(n.Results, s.results.Len(), func(i int) types.Type { return s.results.At(i).Type() })
	case *ast.SendStmt:
		s.convert(s.operandOf(n.Value), code.Elem(s.info.TypeOf(n.Chan)))
	case *ast.TypeAssertExpr:
		s.assertion(n.X, n.Type)
	case *ast.TypeSwitchStmt:
		s.typeSwitch(n)
	case *ast.RangeStmt:
		s.rangeStmt(n)
	case *ast.GoStmt:
		s.spawn(n, n.Call.Fun, n.Call.Args)
	case *ast.SelectStmt:
		s.selectStmt(n)
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			s.receive(n, n.X)
		}
	case *ast.FuncType, *ast.StructType, *ast.InterfaceType, *ast.ArrayType, *ast.MapType, *ast.TypeSpec:
		return false
	}
	return true
}

// name deals with the use of a name other than to call it, and reports whether it may be a field or a method.
func (s *scan) name(name *ast.Ident, e ast.Expr) bool {
	switch obj := s.info.Uses[name].(type) {
	case *types.Var:
		if code.IsGlobal(obj) {
			s.global(obj, e)
		}
		return obj.IsField()
	case *types.Const:
		if obj.Pkg() != nil && obj.Pkg().Path() == "runtime" {
			s.global(obj, e)
		}
	case *types.Func: // C1
		site, _ := s.calleeOf(e)
		site.at = e
		s.call(site)
		return obj.Signature().Recv() != nil
	}
	return false
}

func (s *scan) literal(lit *ast.FuncLit) {
	sig, ok := s.info.TypeOf(lit).(*types.Signature)
	if !ok {
		return
	}
	if s.isUsers && s.takes(sig) {
		s.found.obligations = append(s.found.obligations, obligation{value: s.operandOf(lit), as: sig})
	}
	outer := s.results
	s.results = sig.Results()
	s.walk(lit.Body)
	s.results = outer
}

func (s *scan) rangeStmt(loop *ast.RangeStmt) {
	for i, place := range []ast.Expr{loop.Key, loop.Value} {
		if loop.Tok == token.ASSIGN && !isBlank(place) {
			s.convertAt(operand{t: code.Ranged(s.info.TypeOf(loop.X), i)}, s.info.TypeOf(place), place)
		}
	}
	switch t := s.info.TypeOf(loop.X); syntax.Core(t).(type) {
	case *types.Map:
		s.order(loop, "map order of "+brief(loop.X), func() *obstacle { return s.mapLoop(loop) })
	case *types.Chan:
		s.receive(loop, loop.X)
	case *types.Signature:
		s.use(s.operandOf(loop.X), use{}, loop.X)
	}
}

// order makes a hazard of an order that starts at a node, unless it is proved harmless (H2).
func (s *scan) order(at ast.Node, name string, prove func() *obstacle) {
	s.follows(&Hazard{Influence: model.ByOrder, Text: name, Place: s.place(at), Node: at}, prove)
}

func (s *scan) follows(source *Hazard, prove func() *obstacle) {
	s.source, s.tracked = source, nil
	if o := prove(); o != nil {
		h := *source
		h.Text, h.obstacle = h.Text+" may matter: "+o.why, o
		s.add(&h)
	}
}

func (s *scan) place(n ast.Node) leak.Place {
	return leak.Site{Node: n}.Place(s.pass.Fset, s.pass.Pkg.Path())
}

func (s *scan) hazard(influence model.Influence, at ast.Node, text string) {
	s.add(&Hazard{Influence: influence, Text: text, Place: s.place(at), Node: at})
}

func (s *scan) add(h *Hazard) {
	h.ignore = s.ignoreAt(h.Node)
	s.found.hazards = append(s.found.hazards, h)
	s.found.fails = s.found.fails || !s.isUsers && h.Target == "" && h.ignore == nil
}

func (s *scan) edge(to *unit, at ast.Node) {
	e := edge{to, at, s.ignoreAt(at)}
	s.found.edges = append(s.found.edges, e)
	s.found.fails = s.found.fails || to.fails && e.ignore == nil && !s.isLoggedCall(at)
}

// inherit takes over what a function or a variable of another package reaches.
func (s *scan) inherit(obj types.Object, from *summary, at ast.Node) {
	if from.conduct != nil && from.conduct.Depends != model.NoInfluence && !s.isLoggedCall(at) && !s.isOverruled(from.conduct, at) {
		s.hazard(from.conduct.Depends, at, s.nameOf(obj)+" "+verbs[from.conduct.Depends])
	}
	if len(from.Hazards) > 0 && !s.isLoggedCall(at) {
		for _, h := range from.Hazards {
			s.add(h.behind(s.nameOf(obj), at))
		}
	}
	if len(from.Opens) > 0 && s.ignoreAt(at) == nil {
		s.found.opens = append(s.found.opens, from.Opens...)
	}
}

func (s *scan) cover(n ast.Node) {
	if s.covered == nil {
		s.covered = map[ast.Node]bool{}
	}
	s.covered[n] = true
}
