package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/model"
)

// A guard is a condition that holds on a path.
type guard struct {
	kind    guardKind
	loop    *loop
	node    ast.Node
	part    string // unseenEntry: what is looked up
	absent  bool   // unseenEntry: it is known not to have been seen
	aliases bool   // likelyOneEntry: case "url", "urls"
	marks   marks  // onEntry
	cells   []*loc // small
	tick    int32

	next  *guard
	depth int
}

type guardKind uint8

const (
	onEntry        guardKind = iota // any test of the entry
	oneEntry                        // k == x: at most one round gets here
	likelyOneEntry                  // v.Name == x
	unseenEntry                     // !seen[x]
	betterEntry                     // count > most
	withinLimit                     // len(out) < n
	merging                         // a[i] < b[j]: a merge of sorted lists
	small                           // len(m) <= 1
	verbose                         // if debug: what is printed here is a log
	errorSet                        // err != nil
)

// maxGuards bounds the conditions that are looked at; the latest count.
const maxGuards = 32

// guard returns the latest guard of a kind that holds for l, or nil.
func (f *frame) guard(kind guardKind, l *loop) *guard {
	for g, n := f.mem.guards, 0; g != nil && n < maxGuards; g, n = g.next, n+1 {
		if g.kind == kind && g.loop == l {
			return g
		}
	}
	return nil
}

func (f *frame) isSmall(cells []*loc) bool {
	for g, n := f.mem.guards, 0; g != nil && n < maxGuards; g, n = g.next, n+1 {
		if g.kind == small && len(cells) > 0 && slices.Contains(g.cells, cells[0]) {
			return true
		}
	}
	return false
}

func commonGuards(a, b *guard) *guard {
	for a != b {
		if a == nil || b == nil {
			return nil
		}
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.next
	}
	return a
}

// assume adds guards to the path. If the path goes on to leave the loop, a
// match that is likely to be the only one is the only one that is acted on.
func (f *frame) assume(guards []guard, leaves bool) {
	for _, g := range guards {
		if g.kind == likelyOneEntry && leaves && g.loop == f.loops[len(f.loops)-1] {
			g.kind = oneEntry
		}
		if g.kind == small {
			for _, cell := range g.cells {
				if content := f.get(cell); content.marks.any((*mark).isOrder) || cell.isInput() && g.part == stepElem {
					f.put(cell, f.reorder(content, nil))
				}
			}
		}
		g.tick, g.next = f.tick, f.mem.guards
		if g.next != nil {
			g.depth = g.next.depth + 1
		}
		f.mem.guards = &g
	}
}

func without(guards []guard, kind guardKind) []guard {
	return slices.DeleteFunc(slices.Clone(guards), func(g guard) bool { return g.kind == kind })
}

// asksVerbosity matches if debug, if p.trace && x, if verbose > 1, and their negations.
func (f *frame) asksVerbosity(cond ast.Expr) (asks, negated bool) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		asks, negated = f.asksVerbosity(e.X)
		return asks, !negated
	case *ast.BinaryExpr:
		if e.Op == token.LAND {
			if asks, negated = f.asksVerbosity(e.Y); asks && !negated {
				return true, false
			}
		}
		if asks, negated = f.asksVerbosity(e.X); e.Op == token.LOR || e.Op == token.LAND {
			return asks && negated == (e.Op == token.LOR), negated
		}
		return asks, negated != (e.Op == token.LSS || e.Op == token.LEQ || e.Op == token.EQL)
	case *ast.StarExpr:
		return f.asksVerbosity(e.X)
	case *ast.SelectorExpr:
		if model.IsVerbosity(comparator.NameOf(e.X)) { // Debug.Escape
			return true, false
		}
	}
	return model.IsVerbosity(comparator.NameOf(cond)) && hasInfo(f.info.TypeOf(cond), types.IsBoolean|types.IsInteger), false
}

// isOption reports whether a condition is up to the caller: a flag, or a size that is not tiny.
func (f *frame) isOption(cond ast.Expr) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return f.isOption(e.X)
	case *ast.SelectorExpr:
		return f.isParam(e.X)
	case *ast.BinaryExpr:
		n, isNumber := f.intValue(e.Y)
		return f.info.Types[e.Y].Value != nil && f.isOption(e.X) || lenOf(e.X) != nil && isNumber && n > 2
	}
	return f.isParam(cond)
}

// either returns the guards that hold where those of a or those of b do.
func either(a, b []guard) []guard {
	isMatch := func(g guard) bool { return g.kind == oneEntry || g.kind == likelyOneEntry }
	var out []guard
	for _, g := range slices.Concat(a, b) {
		switch same := func(o guard) bool { return isMatch(o) && o.loop == g.loop }; {
		case len(out) >= maxGuards:
		case isMatch(g) && slices.ContainsFunc(a, same) && slices.ContainsFunc(b, same):
			if !slices.ContainsFunc(out, same) {
				out = append(out, guard{kind: likelyOneEntry, loop: g.loop, aliases: g.kind == oneEntry || g.aliases})
			}
		case g.kind == small:
			if slices.ContainsFunc(a, isSmallGuard) && slices.ContainsFunc(b, isSmallGuard) {
				out = append(out, g)
			}
		case !isMatch(g) && g.kind != errorSet && g.kind != withinLimit && g.kind != verbose:
			g.absent = false
			out = append(out, g)
		}
	}
	return out
}

func isSmallGuard(g guard) bool { return g.kind == small }

// test evaluates a condition, and returns the guards for each outcome.
func (f *frame) test(e ast.Expr) (yes, no []guard) {
	f.spend(1)
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			no, yes = f.test(e.X)
			return yes, no
		}
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			return f.comparison(e.Op, f.operand(e.X), f.operand(e.Y), e)
		}
		yes1, no1 := f.test(e.X)
		yes2, no2 := f.test(e.Y)
		if e.Op == token.LAND {
			return both(yes1, append(yes2, interval(e, yes1)...)), either(no1, no2)
		}
		return either(yes1, yes2), both(no1, no2)
	case *ast.CallExpr:
		if f.inUnorderedLoop() {
			return f.predicate(e)
		}
	}
	return f.truth(f.eval(e).marks, e)
}

// interval returns a guard for v.start <= x && x < v.end, which is likely to
// hold for one entry only.
func interval(e *ast.BinaryExpr, left []guard) []guard {
	x, ok1 := ast.Unparen(e.X).(*ast.BinaryExpr)
	y, ok2 := ast.Unparen(e.Y).(*ast.BinaryExpr)
	if len(left) == 0 || left[0].kind != onEntry || !ok1 || !ok2 || x.Op == token.EQL || x.Op == token.NEQ || y.Op == token.EQL || y.Op == token.NEQ {
		return nil
	}
	alike := func(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }
	if alike(x.Y, y.X) || alike(x.X, y.X) || alike(x.Y, y.Y) {
		return []guard{{kind: likelyOneEntry, loop: left[0].loop}}
	}
	return nil
}

func both(a, b []guard) []guard {
	all := slices.Concat(a, b)
	return all[:min(len(all), maxGuards)]
}

func (f *frame) inUnorderedLoop() bool {
	return slices.ContainsFunc(f.loops, func(l *loop) bool { return l.unordered })
}

// truth returns the guards for a boolean about which only its marks are known.
func (f *frame) truth(ms marks, e ast.Expr) (yes, no []guard) {
	for _, l := range f.loops {
		entries := ms.entriesOf(l)
		if len(entries) == 0 {
			continue
		}
		g := guard{kind: onEntry, loop: l, node: e, marks: entries.then("!bool")}
		switch {
		case ms.has(filling, l):
			g.kind, g.part = unseenEntry, lookedUp(entries)
		case ms.has(running, l):
			g.kind, l.ranking.Opaque = betterEntry, true
		}
		yes = append(yes, g)
		g.absent = true
		no = append(no, g)
	}
	return yes, no
}

// lookedUp returns the part of an entry that a membership test was given.
func lookedUp(entries marks) string {
	for _, m := range entries {
		part := strings.TrimSuffix(m.part, "!bool")
		if i := strings.LastIndexAny(part, "[~"); i > 0 {
			part = part[:i]
		}
		if len(entries) == 1 {
			return part
		}
	}
	return partKey // several parts together are likely to be unique
}

// predicate tests a call, which may be a comparison: a.Equal(b), less(a, best).
func (f *frame) predicate(e *ast.CallExpr) (yes, no []guard) {
	c, operands, ok := f.prepare(e)
	if !ok {
		return f.truth(f.eval(e).marks, e)
	}
	results, _ := f.invoke(c, operands, e)
	if len(operands) == 2 {
		switch name := comparator.NameOf(e.Fun); {
		case name == "Equal" || name == "EqualFold" || name == "Equals" || name == "Identical" || name == "DeepEqual":
			return f.relation(token.EQL, operands[0], operands[1], e)
		case model.IsNamed(operands[0].typ, "time", "Time"):
			return f.relation(token.LSS, operands[0], operands[1], e)
		}
		if f.rankBy(c, operands, e) {
			var guards []guard
			for _, l := range f.loops {
				if l.tie != nil && l.tie.Node == e {
					guards = append(guards, guard{kind: betterEntry, loop: l, node: e})
				}
			}
			return guards, guards
		}
	}
	var ms marks
	if len(results) > 0 {
		ms = results[0].marks
	}
	for _, o := range operands { // the result of less(a, b) depends on both
		ms = ms.union(o.v.marks.only(func(m *mark) bool { return m.state == running }))
	}
	return f.truth(ms, e)
}

// rankBy adds the keys of less(entry, best) to the ranking of the entry's loop.
func (f *frame) rankBy(c callee, operands []operand, e *ast.CallExpr) bool {
	fn := f.calleeSource(c)
	if fn == nil {
		return false
	}
	for _, l := range f.loops {
		x, y := operands[0].v.marks, operands[1].v.marks
		if x.has(running, l) {
			x, y = y, x
		}
		entries := x.entriesOf(l)
		if len(entries) != 1 || !y.has(running, l) {
			continue
		}
		ordering := f.comparators().Elements(fn)
		l.ranking.Opaque = l.ranking.Opaque || ordering.Opaque || len(ordering.Keys) == 0
		for _, key := range ordering.Keys {
			l.rank(comparator.Key{Path: entries[0].part + key.Path, Kind: key.Kind}, e)
		}
		return l.tie != nil && l.tie.Node == e
	}
	return false
}

func (l *loop) rank(key comparator.Key, at ast.Node) {
	if !l.ranking.Compares(key.Path) {
		l.ranking.Keys = append(l.ranking.Keys, key)
	}
	if l.tie == nil {
		l.tie = &Tie{Site: Site{Node: at}, Kind: BestSoFar}
	}
}

// comparison returns the guards for x op y.
func (f *frame) comparison(op token.Token, x, y operand, e ast.Expr) (yes, no []guard) {
	if op == token.EQL || op == token.NEQ {
		f.compareText(x, y, e)
	}
	if x.typ == errorType && comparator.NameOf(y.e) == "nil" {
		if op == token.NEQ {
			return []guard{{kind: errorSet}}, nil
		}
		return nil, []guard{{kind: errorSet}}
	}
	if f.inUnorderedLoop() {
		yes, no = f.relation(op, x, y, e)
	}
	if g, holds, ok := f.lengthTest(op, x.e, y.e); ok && holds {
		yes = append(yes, g)
	} else if ok {
		no = append(no, g)
	}
	return yes, no
}

// lengthTest matches len(x) op n, where one outcome leaves x at most one element.
func (f *frame) lengthTest(op token.Token, x, y ast.Expr) (g guard, outcome, ok bool) {
	list := lenOf(x)
	if list == nil {
		return guard{}, false, false
	}
	c := f.info.Types[y].Value
	if c == nil || isScalar(f.info.TypeOf(list)) || !isPath(list) {
		return guard{}, false, false
	}
	n, _ := constant.Int64Val(constant.ToInt(c))
	if op == token.LSS || op == token.GEQ {
		n--
	}
	if n > 1 {
		return guard{}, false, false
	}
	g = guard{kind: small, cells: f.eval(list).targets()}
	if is[*types.Slice](f.info.TypeOf(list)) {
		g.part = stepElem
	}
	return g, op == token.EQL || op == token.LSS || op == token.LEQ, true
}

// lenOf returns x for len(x), or nil.
func lenOf(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 1 {
		if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "len" {
			return call.Args[0]
		}
	}
	return nil
}

// isPath reports whether e can be evaluated again with no effect.
func isPath(e ast.Expr) bool { return sameExpr(e, e) }

// relation returns the guards that x op y gives each running loop.
func (f *frame) relation(op token.Token, x, y operand, e ast.Expr) (yes, no []guard) {
	for _, l := range f.loops {
		a, b := x, y
		if !a.v.marks.has(entry, l) {
			a, b = b, a
		}
		entries, other := a.v.marks.entriesOf(l), b.v.marks
		all := a.v.marks.union(other)
		isEquality := op == token.EQL || op == token.NEQ
		g := guard{kind: onEntry, loop: l, node: e, marks: entries.then("!bool")}
		switch {
		case len(entries) == 0:
			bound := y
			if !x.v.marks.has(running, l) {
				bound = x
			}
			if !all.has(running, l) || bound.v.marks.has(running, l) || !f.isCountBound(bound.e) {
				continue // i > 0 is about a separator
			}
			g.kind = withinLimit
		case isEquality && all.has(filling, l) && !other.has(filling, l): // groups[x] == nil
			g.kind, g.part = unseenEntry, lookedUp(entries)
		case isEquality && (other.has(running, l) || other.has(filling, l)): // x != previous
			g.kind, g.part = unseenEntry, entries[0].part
			l.checksAgreement = l.checksAgreement || other.has(running, l) && op == token.NEQ
		case all.has(running, l) || all.has(filling, l):
			g.kind = betterEntry
			f.rankByPart(l, a, entries, other.has(running, l) && !a.v.marks.has(running, l), e)
		case other.has(entry, l):
			if _, ok := ast.Unparen(x.e).(*ast.IndexExpr); ok && !isEquality {
				g.kind = merging
			}
		case isEquality:
			if match, ok := f.match(l, a, b, entries); ok {
				if op == token.EQL {
					yes, no = append(yes, match), append(no, g)
				} else {
					yes, no = append(yes, g), append(no, match)
				}
				continue
			}
		}
		opposite := g
		if g.kind == unseenEntry && comparator.NameOf(b.e) == "nil" {
			g.absent, opposite.absent = op == token.EQL, op == token.NEQ
		}
		yes, no = append(yes, g), append(no, opposite)
	}
	return yes, no
}

// isCountBound reports whether a counter that is compared with e is being limited.
func (f *frame) isCountBound(e ast.Expr) bool {
	if c := f.info.Types[e].Value; c != nil {
		n, exact := constant.Int64Val(constant.ToInt(c))
		return exact && n > 1
	}
	// i < len(s)-1 is about a separator too, and best == nil about the first round.
	b, isBinary := ast.Unparen(e).(*ast.BinaryExpr)
	return e != nil && hasInfo(f.info.TypeOf(e), types.IsInteger) && lenOf(e) == nil && !(isBinary && lenOf(b.X) != nil)
}

// match returns the guard for a part of the entry that equals something which
// is the same in every round.
func (f *frame) match(l *loop, a, b operand, entries marks) (guard, bool) {
	part := entries[0].part
	isKey := isOwn(part) && part != partID || a.v.marks.any(func(m *mark) bool { return m.state == member && m.part == partKey })
	isConstant := f.info.Types[b.e].Value != nil
	switch {
	case comparator.NameOf(b.e) == "nil":
	case isKey && (isConstant || l == f.loops[len(f.loops)-1]):
		return guard{kind: oneEntry, loop: l}, true
	case part == partValue && l.overParam: // nothing says that the values of any map are unique
	case isKey, isLikelyUnique(part), !isConstant && !strings.Contains(part, "!"): // a reverse lookup
		return guard{kind: likelyOneEntry, loop: l}, true
	}
	return guard{}, false
}

// rankByPart adds a key to the ranking of a best-so-far loop.
func (f *frame) rankByPart(l *loop, x operand, entries marks, understood bool, e ast.Expr) {
	if !understood || len(entries) != 1 || x.typ == nil || x.v.marks.any(func(m *mark) bool { return m.state == member && m.part == partKey }) {
		l.ranking.Opaque = true
		return
	}
	key := comparator.NewKey(entries[0].part[1:], x.typ)
	key.Path = entries[0].part
	if key.Path == partValue || key.Kind == comparator.Plain && x.v.marks.any(func(m *mark) bool { return m.state == member }) {
		key.Kind = comparator.Lookup
	}
	l.rank(key, e)
	l.tie.By = comparator.NameOf(x.e)
	if l.tie.By == "len" || l.tie.By == "_" {
		l.tie.By = key.Label()
	}
}

// leavesTies reports whether a best-so-far loop has a choice between equals.
func (l *loop) leavesTies() bool {
	isKey := func(path string) comparator.Role {
		if isOwn(path) {
			return comparator.MapKey
		}
		return comparator.NoRole
	}
	if l.tie == nil || l.ranking.Judge(nil, isKey) != comparator.Ties {
		return false
	}
	for _, key := range l.ranking.Keys {
		l.tie.keys = append(l.tie.keys, key.Path)
	}
	if l.tie.By == "" {
		l.tie.By = l.ranking.Keys[len(l.ranking.Keys)-1].Label()
	}
	return true
}

// reachedLimit returns the latest guard if it says that the innermost loop has reached a count or a budget.
func (f *frame) reachedLimit() *guard {
	g := f.mem.guards
	for g != nil && g.kind == small {
		g = g.next
	}
	if g != nil && (g.kind == withinLimit || g.kind == betterEntry) && len(f.loops) > 0 && g.loop == f.loops[len(f.loops)-1] {
		return g
	}
	return nil
}

// isSmallExpr reports whether the map that e names has one entry at most.
func (f *frame) isSmallExpr(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	if !ok {
		return false
	}
	obj, _ := f.info.Uses[name].(*types.Var)
	return f.vars[obj] != nil && f.isSmall(f.mem.get(f.vars[obj]).targets())
}
