package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file chooses the names that fixes declare. Each is taken from the code,
// and none has a number. Fixes are made one by one and may be applied together,
// so each statement of a block leaves the names that earlier ones could take.

// flagNames are for the result that says whether an entry is still there.
var flagNames = []string{"ok", "found", "present", "exists", "stillThere"}

// checked returns a chosen name, and refuses the fix if there was none.
func (e *editor) checked(name string) string {
	if name == "" {
		e.refuse(cannotSpell)
	}
	return name
}

// namesIn returns the names that code declares or uses, but for selected fields and methods.
func (e *editor) namesIn(code ast.Node) map[string]bool {
	used := map[string]bool{"cmp": true, "maps": true, "slices": true, "sort": true}
	ast.PreorderStack(code, nil, func(n ast.Node, stack []ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			sel, isSelected := stack[len(stack)-1].(*ast.SelectorExpr)
			if v := e.objectOf(name); (!isSelected || sel.Sel != name) && (v == nil || !v.IsField()) {
				used[name.Name] = true
			}
		}
		return true
	})
	return used
}

// take returns the first name that is not in used, nor visible at pos, and adds it to used. It returns "" if there is none.
func (e *editor) take(used map[string]bool, pos token.Pos, names ...string) string {
	for _, name := range names {
		if token.IsIdentifier(name) && !used[name] && e.lookup(name, pos) == nil {
			used[name] = true
			return name
		}
	}
	return ""
}

// freeIn returns the first of the names that a statement can declare, or "".
func (e *editor) freeIn(s ast.Stmt, names ...string) string {
	return e.take(e.namesIn(s), s.Pos(), names...)
}

// keyName returns a name for the key of a loop that has none.
func (l *mapLoop) keyName() string {
	names := []string{"key", "k", join(l.noun(l.value), "key"), join(singular(l.noun(l.table)), "key"), "mapKey"}
	for _, n := range l.path[1:] {
		if outer, ok := n.(*ast.RangeStmt); ok {
			if r, ok := l.mapRangeOf(outer); ok && r.key == nil { // its fix may take the first
				return l.freeIn(l.stmt, append(names[2:4:4], "innerKey", "k")...)
			}
		}
	}
	return l.freeIn(l.stmt, names...)
}

// hoistedNames returns the names for the map and for its sorted keys, should they be declared before the loop.
func (l *mapLoop) hoistedNames() (table, keys string) {
	block, _ := l.statements(l.withLabels(0))
	used := l.namesIn(l.path[l.withLabels(0)+1])
	for _, name := range append([]string{"key", "k"}, flagNames...) { // which the fix of a loop around this one may declare
		used[name] = true
	}
	var loops []mapRange
	for _, s := range block {
		if stmt, ok := unlabeled(s).(*ast.RangeStmt); ok {
			if r, ok := l.mapRangeOf(stmt); ok {
				loops = append(loops, r)
			}
		}
	}
	for _, r := range loops {
		noun, pos := l.noun(r.table), r.stmt.Pos()
		if _, isName := r.table.(*ast.Ident); isName {
			noun = join("current", noun)
		}
		table = l.take(used, pos, noun, plural(l.noun(r.value)), join(noun, "map"), "entries", join(noun, "entries"), "table", "current")
		noun = l.noun(r.table)
		names := []string{plural(l.noun(r.key)), "keys", join(singular(noun), "keys")}
		if noun == "keys" {
			names[2] = "orderedKeys"
		}
		if len(loops) > 1 {
			names[1], names[2] = names[2], names[1]
		}
		keys = l.take(used, pos, append(names, join(noun, plural(l.noun(r.key))), "orderedKeys", join(noun, "order"), "order", "mapKeys")...)
		if r.stmt == l.stmt {
			break
		}
	}
	return table, keys
}

// listName returns a name for the sorted result of a call in the statement at path[i].
func (e *editor) listName(call *ast.CallExpr, i int) (name string) {
	block, _ := e.statements(e.withLabels(i))
	used := e.namesIn(e.path[e.withLabels(i)+1])
	for _, s := range block {
		ast.Inspect(s, func(n ast.Node) bool {
			if other, ok := n.(*ast.CallExpr); ok && other.Pos() <= call.Pos() && (e.isLibraryList(other) || e.isLister(e.staticCallee(other)) || e.calls(other, "maps.Values")) {
				of := ""
				if operands := e.operands(other); len(operands) > 0 {
					of = e.noun(operands[0])
				}
				what := "keys"
				if strings.Contains(e.staticCallee(other).Name(), "alues") {
					what = "values"
				}
				names := []string{join("sorted", of), join("sorted", what), join("sorted", join(of, what)), "sorted"}
				if e.calls(other, "maps.Values") { // which are not sorted themselves
					names = []string{join(of, "byKey"), "valuesByKey", "byKey"}
				}
				if taken := e.take(used, other.Pos(), names...); other == call {
					name = taken
				}
			}
			_, isBlock := n.(*ast.BlockStmt)
			return !isBlock
		})
	}
	return name
}

func unlabeled(s ast.Stmt) ast.Stmt {
	for {
		label, ok := s.(*ast.LabeledStmt)
		if !ok {
			return s
		}
		s = label.Stmt
	}
}

// noun returns a word for what x holds, such as "labels" for pod.GetLabels(), or "".
func (e *editor) noun(x ast.Expr) string {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		if len(x.Name) > 2 || x.Name == "id" {
			return lowerFirstWord(x.Name)
		}
	case *ast.SelectorExpr:
		return e.noun(x.Sel)
	case *ast.StarExpr:
		return e.noun(x.X)
	case *ast.CallExpr:
		// A function's name is a noun if it is a method's, or follows a verb.
		name := e.noun(x.Fun)
		for _, verb := range []string{"get", "load", "read", "list", "build", "make", "collect", "parse"} {
			if rest, ok := strings.CutPrefix(name, verb); ok && rest != "" && token.IsExported(rest) {
				return lowerFirstWord(rest)
			}
		}
		if _, isFunc := e.underlying(x.Fun).(*types.Signature); isFunc && len(e.operands(x)) == 1 && len(x.Args) == 0 && strings.HasSuffix(name, "s") {
			return name
		}
	}
	return ""
}

// lowerFirstWord turns Labels into labels, URLs into urls and HTTPHeaders into httpHeaders.
func lowerFirstWord(name string) string {
	runes := []rune(name)
	n := slices.IndexFunc(runes, func(r rune) bool { return !unicode.IsUpper(r) })
	switch {
	case n < 0:
		n = len(runes)
	case n > 1 && string(runes[n:]) != "s":
		n--
	}
	return strings.ToLower(string(runes[:n])) + string(runes[n:])
}

// join returns two words in camel case, or "" if one is missing.
func join(first, second string) string {
	if first == "" || second == "" {
		return ""
	}
	r, size := utf8.DecodeRuneInString(second)
	return first + string(unicode.ToUpper(r)) + second[size:]
}

// plural returns the plural of a noun where that takes only an s, or else "".
func plural(noun string) string {
	if noun == "" || strings.ContainsAny(noun[len(noun)-1:], "hsxyz0123456789") && noun != "key" && noun != "path" {
		return ""
	}
	return noun + "s"
}

// singular takes the s off a noun that is plainly a plural.
func singular(noun string) string {
	if stem, ok := strings.CutSuffix(noun, "s"); ok && !strings.ContainsAny(stem[max(len(stem)-1, 0):], "aeisu") {
		return stem
	}
	return noun
}
