package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const unorderedKeys = "the keys have no order of their own, so sort them by something unique first"

// A mapRange is a range statement over a map, or over maps.Keys, Values or All of one.
type mapRange struct {
	stmt       *ast.RangeStmt
	table      ast.Expr // the map
	mapType    *types.Map
	key, value ast.Expr // nil if left out or blank
}

func (e *editor) mapRangeOf(stmt *ast.RangeStmt) (r mapRange, ok bool) {
	named := func(x ast.Expr) ast.Expr {
		if name, ok := x.(*ast.Ident); ok && name.Name == "_" {
			return nil
		}
		return x
	}
	r = mapRange{stmt: stmt, table: stmt.X, key: named(stmt.Key), value: named(stmt.Value)}
	if call, ok := stmt.X.(*ast.CallExpr); ok && e.calls(call, "maps.Keys", "maps.Values", "maps.All") {
		r.table = call.Args[0]
		if e.calls(call, "maps.Values") {
			r.key, r.value = nil, r.key
		}
	}
	r.mapType = mapOf(e.info.TypeOf(r.table))
	return r, r.mapType != nil && (r.key != nil || r.value != nil)
}

// A mapLoop is a mapRange that is being rewritten, with the effects of its body.
type mapLoop struct {
	*editor
	mapRange
	effects
	private  map[*types.Var]bool
	prologue []string // the statements that go before the loop
}

// rangeOverSortedKeys turns a range over a map into one over its sorted keys.
// Sorted is one of the orders that Go allows, if each entry is read when its
// round comes, and skipped if it is gone by then.
func rangeOverSortedKeys(pass *analysis.Pass, stmt *ast.RangeStmt) Fix {
	e := newEditor(pass, stmt)
	if e == nil {
		return refusal(notEditable)
	}
	r, ok := e.mapRangeOf(stmt)
	if !ok {
		return refusal("the entries cannot be looked up by key here, so collect them, sort them, and range over those")
	}
	l := &mapLoop{editor: e, mapRange: r, effects: e.effectsOf(stmt.Body), private: map[*types.Var]bool{}}
	if r.value != nil && stmt.Tok == token.ASSIGN {
		l.assigned = append(l.assigned, r.value)
	}
	if l.addsEntries() {
		return refusal("the loop adds to its own map, so decide whether new entries get a round, and range over a sorted list of keys")
	}
	return l.rewrite()
}

func (l *mapLoop) rewrite() Fix {
	checks := l.mayDelete()
	looksUp := checks || l.value != nil
	keyType := l.mapType.Key()
	parts := l.partsOf(keyType, "")
	switch {
	case isExact(keyType), isOrdered(keyType) && !looksUp, parts != nil && l.atLeast("go1.23"):
	case isOrdered(keyType):
		return refusal("a key that is NaN cannot be looked up again, so collect the entries, sort them, and range over those")
	default:
		return refusal(unorderedKeys)
	}

	table := l.text(l.table)
	hoists := (looksUp || !l.atLeast("go1.23")) && !l.isSteady(l.table)
	tableName, keysName := l.hoistedNames()
	if hoists {
		l.prologue = append(l.prologue, l.checked(tableName)+" := "+table)
		table = tableName
	}
	if parts == nil && l.atLeast("go1.23") {
		l.sortInHeader(table, hoists)
	} else {
		l.sortInPrologue(l.checked(keysName), table, parts)
	}
	if l.prologue != nil {
		l.insertBefore(0, l.prologue...)
	}

	key := l.rewriteVariables()
	if strings.HasPrefix(table, "*") {
		table = "(" + table + ")"
	}
	if lines := l.lookUp(key, table+"["+key+"]", checks); lines != nil {
		newline := l.newline(l.stmt.Pos()) + "\t"
		l.addLine(l.stmt.Body.Lbrace+1, newline, strings.Join(lines, newline))
	}
	return l.done("range over sorted keys")
}

// sortInHeader ranges over slices.Sorted(maps.Keys(table)).
func (l *mapLoop) sortInHeader(table string, hoists bool) {
	x, pos := l.stmt.X, l.stmt.Pos()
	open := l.std("slices", "Sorted", pos) + "(" + l.std("maps", "Keys", pos) + "("
	if hoists {
		l.move(x, l.table, open+table+"))")
		return
	}
	l.overwrite(x.Pos(), l.table.Pos(), open)
	l.overwrite(l.table.End(), x.End(), "))")
}

// sortInPrologue ranges over a variable that holds the sorted keys.
func (l *mapLoop) sortInPrologue(keys, table string, parts []part) {
	pos, keyType := l.stmt.Pos(), l.mapType.Key()
	l.move(l.stmt.X, l.table, keys)
	if parts != nil {
		l.prologue = append(l.prologue, fmt.Sprintf("%s := %s(%s(%s), %s)",
			keys, l.std("slices", "SortedFunc", pos), l.std("maps", "Keys", pos), table, l.comparator(keyType, parts, pos)))
		return
	}
	l.need(pos, "make", "len", "append")
	k := "k"
	if name, ok := l.key.(*ast.Ident); ok && name.Name != "append" {
		k = name.Name
	}
	l.prologue = append(l.prologue,
		fmt.Sprintf("%s := make([]%s, 0, len(%s))", keys, l.typeName(keyType, pos), table),
		fmt.Sprintf("for %s := range %s {", k, table),
		fmt.Sprintf("\t%s = append(%[1]s, %s)", keys, k),
		"}",
		l.sortCall(keys, keyType, pos))
}

// rewriteVariables makes the loop declare the key alone, and returns the key's name.
func (l *mapLoop) rewriteVariables() (key string) {
	if l.key != nil && l.stmt.Tok == token.DEFINE {
		key = l.text(l.key)
	} else {
		key = l.checked(l.keyName())
	}
	last := l.stmt.Key
	if l.stmt.Value != nil {
		last = l.stmt.Value
	}
	l.overwrite(l.stmt.Key.Pos(), last.End(), "_, "+key)
	if l.stmt.Tok == token.ASSIGN {
		l.replace(l.stmt.TokPos, l.stmt.TokPos+1, ":=")
	}
	return key
}

// lookUp returns the lines that start each round: they skip an entry that is
// gone, if checks is set, and give the loop's variables their values.
func (l *mapLoop) lookUp(key, entry string, checks bool) (lines []string) {
	ok := ""
	if checks {
		ok = l.checked(l.freeIn(l.stmt, flagNames...))
		lines = []string{fmt.Sprintf("if _, %s := %s; !%[1]s {", ok, entry), "\tcontinue", "}"}
	}
	if l.stmt.Tok == token.ASSIGN {
		var targets, values []string
		if l.key != nil {
			targets, values = append(targets, l.text(l.key)), append(values, key)
		}
		if l.value != nil {
			targets, values = append(targets, l.text(l.value)), append(values, entry)
		}
		return append(lines, strings.Join(targets, ", ")+" = "+strings.Join(values, ", "))
	}
	if l.value == nil {
		return lines
	}
	value := l.objectOf(l.value)
	if copied := l.onlyCopy(value); copied != nil {
		l.replace(copied.Pos(), copied.End(), entry)
		return lines
	}
	l.checkValueCanMove(value)
	if checks {
		return []string{fmt.Sprintf("%s, %s := %s", value.Name(), ok, entry), "if !" + ok + " {", "\tcontinue", "}"}
	}
	return []string{value.Name() + " := " + entry}
}

// onlyCopy returns the second v of a "v := v" at the start of the body, or nil.
func (l *mapLoop) onlyCopy(v *types.Var) ast.Expr {
	for _, s := range l.stmt.Body.List {
		copies, ok := s.(*ast.AssignStmt)
		if !ok || copies.Tok != token.DEFINE || !slices.EqualFunc(copies.Lhs, copies.Rhs, func(a, b ast.Expr) bool { return l.text(a) == l.text(b) }) {
			break
		}
		if i := slices.IndexFunc(copies.Rhs, func(x ast.Expr) bool { return l.objectOf(x) == v }); i >= 0 {
			return copies.Rhs[i]
		}
	}
	return nil
}

// checkValueCanMove refuses the fix unless the body can declare the loop's value.
func (l *mapLoop) checkValueCanMove(v *types.Var) {
	if scope := l.info.Scopes[l.stmt.Body]; scope == nil || scope.Lookup(v.Name()) != nil {
		l.refuse("the body declares " + v.Name() + " again, so rename that, and range over sorted keys")
	}
	if l.atLeast("go1.22") {
		return
	}
	for u := range l.usesOf(v) {
		if u.isCapturedFrom(v) || l.isAliased(u) {
			l.refuse("before Go 1.22 all rounds share " + v.Name() + ", so decide whether each should have its own, and range over sorted keys")
		}
	}
}

func isLoop(n ast.Node) bool { return loopBody(n) != nil }

func loopBody(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.ForStmt:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	}
	return nil
}
