package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// This file lists what a piece of code changes.

// A change is one effect of a statement or a call.
type change struct {
	kind    changeKind
	at      ast.Node
	target  ast.Expr // of a store, or the function or the channel
	through bool     // the store is to what target points to
	use     use      // of a parameter
}

type changeKind uint8

const (
	stores       changeKind = iota
	outputs                 // to a stream
	anything                // it may change anything
	synchronizes            // by a lock or an atomic operation
	panics
	communicates // on a channel
	callsHanded  // it has the effects of one of the unit's parameters
	readsUnseen  // it reads variables that its operands do not lead to
)

// changes yields the changes that running some code may make, with those of the literals in it.
func (s *scan) changes(root ast.Node) iter.Seq[change] {
	return func(yield func(change) bool) {
		l := &lister{scan: s, root: root, yield: yield}
		ast.Inspect(root, l.visit)
	}
}

type lister struct {
	*scan
	root   ast.Node
	yield  func(change) bool
	done   bool
	nested int
}

func (l *lister) emit(c change) { l.done = l.done || !l.yield(c) }

func (l *lister) visit(n ast.Node) bool {
	store := func(place ast.Expr) {
		if name, ok := place.(*ast.Ident); place != nil && (!ok || name.Name != "_" && l.info.Defs[name] == nil) {
			l.emit(change{at: n, target: place})
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		for _, lhs := range n.Lhs {
			store(lhs)
		}
	case *ast.IncDecStmt:
		store(n.X)
	case *ast.RangeStmt:
		store(n.Key)
		store(n.Value)
		switch syntax.Core(l.info.TypeOf(n.X)).(type) {
		case *types.Chan:
			l.emit(change{kind: communicates, at: n, target: n.X})
		case *types.Signature:
			l.use(l.operandOf(n.X), use{}, n)
		}
	case *ast.SendStmt:
		l.emit(change{kind: communicates, at: n, target: n.Chan})
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			l.emit(change{kind: communicates, at: n, target: n.X})
		}
	case *ast.GoStmt:
		l.emit(change{kind: anything, at: n})
	case *ast.CallExpr:
		switch c, _ := l.siteOf(n); {
		case c.sig == nil:
			l.builtin(n)
		case c.fn == nil:
			l.use(l.operandOf(n.Fun), use{}, n)
		default:
			l.call(c)
		}
	}
	return !l.done
}

func (l *lister) builtin(call *ast.CallExpr) {
	switch l.Builtin(call) {
	case "append":
		// A list in a field is taken to have its spare capacity to itself.
		if l.Var(call.Args[0]) != nil || !l.isSelfAppend(call) {
			l.storeThrough(l.operandOf(call.Args[0]), call)
		}
	case "copy", "delete", "clear":
		l.storeThrough(l.operandOf(call.Args[0]), call)
	case "close":
		l.emit(change{kind: communicates, at: call, target: call.Args[0]})
	case "panic", "recover":
		l.emit(change{kind: panics, at: call})
	}
}

// isSelfAppend matches the call in x = append(x, …).
func (s *scan) isSelfAppend(call *ast.CallExpr) bool {
	places := s.placesOf(s.Up(call))
	return len(places) == 1 && s.Same(places[0], call.Args[0])
}

// storeThrough emits a change to what an operand points to.
func (l *lister) storeThrough(o operand, at ast.Node) {
	if o.e == nil {
		l.emit(change{kind: anything, at: at})
		return
	}
	e, through := ast.Unparen(o.e), !o.addressed
	for through {
		if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
			e, through = ast.Unparen(address.X), false
		} else if part, ok := e.(*ast.SliceExpr); ok {
			e, through = ast.Unparen(part.X), !syntax.Is[*types.Array](l.info.TypeOf(part.X))
		} else if x := l.Converted(e); x != nil && !syntax.Is[*types.Basic](l.info.TypeOf(x)) {
			e = ast.Unparen(x)
		} else {
			break
		}
	}
	if _, isLiteral := e.(*ast.CompositeLit); !isLiteral && !(through && l.isNew(e, nil)) {
		l.emit(change{at: at, target: e, through: through})
	}
}

func (l *lister) call(c site) {
	sum := l.summaryOf(c.fn)
	if isAbstract(c.fn) && (sum == nil || sum.Outputs) {
		l.use(c.given(0)[0], use{Method: c.fn.Name()}, c.at)
	} else if sum == nil {
		l.emit(change{kind: anything, at: c.at})
	} else if !l.writesToStderr(c) {
		l.apply(c, sum)
	}
}

func (l *lister) apply(c site, sum *summary) {
	for kind, has := range []bool{outputs: sum.Outputs, anything: sum.Unknown, synchronizes: sum.Syncs, panics: sum.Panics, readsUnseen: sum.ReadsGlobals} {
		if has {
			l.emit(change{kind: changeKind(kind), at: c.at})
		}
	}
	if sum.Unknown || l.nested > maxDepth {
		l.emit(change{kind: anything, at: c.at})
		return
	}
	for position := range c.count() {
		for i := 0; sum.Writes.Has(position) && i < len(c.given(position)); i++ {
			l.storeThrough(c.given(position)[i], c.at)
		}
	}
	l.nested++
	for _, u := range sum.Uses {
		for _, o := range c.given(u.Operand) {
			l.use(o, u, c.at)
		}
	}
	l.nested--
}

// use emits the changes of calling, printing or decoding into an operand.
func (l *lister) use(o operand, u use, at ast.Node) {
	if o.t == nil || isBasic(o.t, types.UntypedNil) {
		return
	}
	isFunc := u.Kind == calls && u.Method == ""
	if (isFunc || types.IsInterface(o.t)) && !l.found.fails {
		if u.Operand = l.handed(o.e); u.Operand >= 0 {
			l.emit(change{kind: callsHanded, at: at, target: o.e, use: u})
			return
		}
	}
	switch {
	case u.Kind == decodes:
		if pointer, ok := ast.Unparen(o.e).(*ast.UnaryExpr); !ok || !l.isZeroAt(pointer.X) { // it fills the maps and the pointers that it finds
			l.emit(change{kind: anything, at: at})
		}
	case u.Kind == encodes:
		if u.Format == model.Printf {
			u.Format = model.Fmt
		}
		for _, c := range l.readingOf(o.t, u).methods {
			if c.at = at; !isAbstract(c.fn) || !l.isCovered(c.fn) {
				l.call(c)
			}
		}
	case isFunc:
		l.callValue(o.e, at)
	case !types.IsInterface(o.t):
		if c, ok := methodSite(o, nil, u.Method, at); ok {
			l.call(c)
		} else {
			l.emit(change{kind: anything, at: at})
		}
	case l.isNewHash(o.e):
		l.storeThrough(o, at)
	default:
		c, ok := methodSite(o, nil, u.Method, at)
		if ok && l.summaryOf(c.fn) != nil {
			l.apply(c, l.summaryOf(c.fn))
		} else {
			l.emit(change{kind: anything, at: at})
		}
	}
}

func (l *lister) callValue(fun ast.Expr, at ast.Node) {
	if c, _ := l.calleeOf(fun); c.fn != nil {
		c.at = at
		l.call(c)
		return
	}
	if call, ok := ast.Unparen(fun).(*ast.CallExpr); ok && l.isLibraryIterator(call) {
		return
	}
	literals := l.literalsOf(fun)
	if len(literals) == 0 {
		l.emit(change{kind: anything, at: at})
	}
	for _, lit := range literals {
		if code.Contains(l.root, lit) || l.reading[lit] {
			continue
		}
		isOutermost := l.reading == nil
		if isOutermost {
			l.reading = map[ast.Node]bool{}
		}
		l.reading[lit] = true
		l.emit(change{kind: readsUnseen, at: at})
		for c := range l.changes(lit) {
			if c.kind == stores && !l.isOwned(c, lit) {
				c.kind = anything
			}
			if c.at = at; c.kind != stores {
				l.emit(c)
			}
		}
		if isOutermost {
			l.reading = nil
		}
	}
}

// isLibraryIterator reports whether a call gives an iterator that does nothing but to yield, such as maps.Keys(m).
func (s *scan) isLibraryIterator(call *ast.CallExpr) bool {
	c, _ := s.siteOf(call)
	sum := s.summaryOf(c.fn)
	return sum != nil && syntax.YieldOf(s.info.TypeOf(call)) != nil && sum.isPure() && (sum.conduct != nil || sum.Shuffled != nil)
}

// isZeroAt reports whether e is a local variable that is declared with no value, and of which this is the only address that is taken.
func (s *scan) isZeroAt(e ast.Expr) bool {
	v := s.Var(e)
	return v != nil && v.Kind() == types.LocalVar && len(s.Values(v)) == 1 && s.Mentions(v)[0] == e
}

// isNewHash reports whether e is a local variable that only ever holds new hashes.
func (s *scan) isNewHash(e ast.Expr) bool {
	v := s.Var(e)
	return v != nil && model.WriterTrait(v.Type()) == model.Hasher && s.isFresh(v)
}

// isOwned reports whether a store is to a variable that is declared in a scope, or to a new object that such a variable holds.
func (s *scan) isOwned(c change, scope ast.Node) bool {
	root, hops := s.reachOf(c)
	return code.IsIn(root, scope) && (hops == 0 && !s.isCopyOfLibraryObject(c, root) || hops == 1 && s.isFresh(root))
}

// isCopyOfLibraryObject matches a call like y.SetInt64(1) after y := *x, which changes memory that x still has.
func (s *scan) isCopyOfLibraryObject(c change, v *types.Var) bool {
	t := s.info.TypeOf(c.target)
	if _, isCall := c.at.(*ast.CallExpr); !isCall || model.Named(t) == nil || !model.IsDescribed(model.Named(t).Obj().Pkg()) || !syntax.Is[*types.Struct](t) || !isShared(t) {
		return false
	}
	return v.Kind() == types.ParamVar || v.Kind() == types.RecvVar || slices.ContainsFunc(s.Values(v), func(value ast.Expr) bool { return value != nil && !s.isNew(value, v) })
}

// reachOf is [code.Decl.Path] for the memory that a store changes.
func (s *scan) reachOf(c change) (root *types.Var, hops int) {
	if root, hops = s.Path(c.target); !c.through {
		return root, hops
	} else if s.Var(c.target) != nil {
		return root, 1
	}
	return root, 2
}

// isFresh reports whether a local variable only ever holds nil or new objects.
func (s *scan) isFresh(v *types.Var) bool {
	if v.Kind() != types.LocalVar && v.Kind() != types.ResultVar {
		return false
	}
	return !slices.ContainsFunc(s.Values(v), func(value ast.Expr) bool { return !s.isNew(value, v) })
}

// isNew reports whether an expression is nil, a new object, or the one that a variable already has.
func (s *scan) isNew(e ast.Expr, self *types.Var) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return s.info.Types[e].IsNil() || self != nil && s.Var(e) == self
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND && syntax.LiteralIn(e) != nil
	case *ast.SliceExpr:
		return s.isNew(e.X, self)
	case *ast.CallExpr:
		if x := s.Converted(e); x != nil {
			return model.HasInfo(s.info.TypeOf(x), types.IsString) || s.isNew(x, self)
		}
		if name := s.Builtin(e); name != "" {
			return name == "make" || name == "new" || name == "append" && s.isNew(e.Args[0], self)
		}
		c, _ := s.siteOf(e)
		sum := s.summaryOf(c.fn)
		if sum != nil && sum.conduct != nil && sum.conduct.Does == model.Changes && syntax.Is[*types.Slice](s.info.TypeOf(e)) { // it is like append
			return sum.conduct.With < len(c.operands) && s.isNew(c.operands[sum.conduct.With].e, self)
		}
		return sum != nil && sum.Fresh
	}
	return false
}

// isQuiet reports whether some code changes nothing that outlives it, other than logs, and has no panic.
func (s *scan) isQuiet(n ast.Node) bool {
	for c := range s.changes(n) {
		if c.kind != readsUnseen && c.kind != synchronizes && (c.kind != stores || !s.isOwned(c, n)) && (c.kind != callsHanded || c.use.Kind != encodes) {
			return false
		}
	}
	return true
}

// hasNoEffects reports whether the calls of an operand, or of its method, can come in any order.
func (s *scan) hasNoEffects(o operand, u use) bool {
	isPure := true
	l := &lister{scan: s, root: &ast.BadExpr{}, yield: func(c change) bool {
		if c.kind == callsHanded {
			isPure = s.unorderedUse(c, u.Unordered)
		} else {
			isPure = c.kind == readsUnseen || c.kind == panics
		}
		return isPure
	}}
	l.use(o, u, o.e)
	return isPure
}

// unorderedUse leaves it to the unit's caller to show that a parameter has no effects.
// It reports false for a writer, and for code that gives no data, as that is called for its effects.
func (s *scan) unorderedUse(c change, loop disorder) bool {
	if c.use.Kind != calls {
		return true
	}
	sig, _ := syntax.Core(s.info.TypeOf(c.target)).(*types.Signature)
	if method := s.methodOf(s.info.TypeOf(c.target), c.use.Method); method != nil && model.WriterConduct(method) == nil {
		sig = method.Signature()
	}
	if s.isTrial || sig == nil || sig.Results().Len() == 0 || syntax.IsError(sig.Results().At(0).Type()) {
		return false
	}
	if c.use.Unordered = loop; !slices.Contains(s.next.Uses, c.use) {
		s.next.Uses = append(s.next.Uses, c.use)
	}
	return true
}

// disorder returns the order that is being followed.
func (s *scan) disorder() disorder {
	if s.source == nil {
		return disorder{}
	}
	return disorder{s.source.Influence, s.source.Text, s.source.Place}
}

func (s *scan) summarizeEffects(decl *ast.FuncDecl) {
	e, operands := &s.next.effects, operandsOf(s.unit.signature())
	for c := range s.changes(decl.Body) {
		switch c.kind {
		case stores:
			root, hops := s.reachOf(c)
			if i := slices.Index(operands, root); i >= 0 && i < maxOperands && hops == 1 && s.keepsArgument(root) {
				e.Writes |= model.Only(i)
			} else {
				e.Unknown = e.Unknown || !s.isOwned(c, decl)
			}
		case outputs:
			e.Outputs = true
		case synchronizes:
			e.Syncs = true
		case panics:
			e.Panics = true
		case anything, communicates:
			e.Unknown = true
		}
		if e.Unknown {
			*e = effects{Unknown: true}
			return
		}
	}
}

// keepsArgument reports whether a parameter holds nothing but its argument and new objects.
func (s *scan) keepsArgument(v *types.Var) bool {
	return !slices.ContainsFunc(s.Values(v), func(value ast.Expr) bool { return !s.isNew(value, v) })
}

// returnsFresh reports whether a function's first result is always nil or a new object.
func (s *scan) returnsFresh(decl *ast.FuncDecl) bool {
	results := s.unit.signature().Results()
	if results.Len() == 0 || !s.next.isPure() || !isShared(results.At(0).Type()) || types.IsInterface(results.At(0).Type()) {
		return false
	}
	isFresh := results.At(0).Name() == "" || s.isFresh(results.At(0))
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		if exit, ok := n.(*ast.ReturnStmt); ok && len(exit.Results) > 0 {
			v := s.Var(exit.Results[0])
			isFresh = isFresh && (s.isNew(exit.Results[0], nil) || v != nil && s.isFresh(v))
		}
		_, isLiteral := n.(*ast.FuncLit)
		return isFresh && !isLiteral
	})
	return isFresh
}
