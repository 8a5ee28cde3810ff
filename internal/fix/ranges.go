package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// rangeOverSortedKeys turns a range over a map into one over its sorted keys.
func rangeOverSortedKeys(pass *analysis.Pass, loop *ast.RangeStmt) *Fix {
	e := newEditor(pass, loop)
	if e == nil || loop.Key == nil {
		return nil
	}
	mapType := mapOf(e.info.TypeOf(loop.X))
	keyName, ok := loop.Key.(*ast.Ident)
	if mapType == nil || !ok || !isExact(mapType.Key()) || e.mayChangeMap(loop.Body, loop.X, keyName) {
		return nil
	}
	value := ""
	if loop.Value != nil && e.text(loop.Value) != "_" {
		value = e.text(loop.Value)
		if !e.canDeclareValue(loop) {
			return nil
		}
	}
	key, assign, define := keyName.Name, loop.Tok.String(), loop.Tok.String()
	if key == "_" {
		key, define = e.fresh(loop, loop.Pos(), "key", "k", "mapKey"), ":="
	} else if loop.Tok == token.ASSIGN && !types.Identical(e.info.TypeOf(keyName), mapType.Key()) {
		return nil
	}

	// What comes before the loop goes before its label too.
	start, newline, prologue := loop.Pos(), e.newline(loop.Pos()), ""
	for _, n := range e.path[1:] {
		label, ok := n.(*ast.LabeledStmt)
		if !ok {
			break
		}
		start = label.Pos()
	}
	modern := e.atLeast("go1.23")
	table := e.text(loop.X)
	if (value != "" || !modern) && !e.isSteady(loop.X, loop, key) {
		name := e.hoisted(loop, "entries")
		prologue, table = name+" := "+table+newline, name
	}
	sorted := ""
	if modern {
		sorted = fmt.Sprintf("%s(%s(%s))", e.std("slices", "Sorted", loop.Pos()), e.std("maps", "Keys", loop.Pos()), table)
	} else {
		sorted = e.hoisted(loop, "keys")
		e.need(loop.Pos(), "make", "len", "append")
		k := e.fresh(loop.X, loop.Pos(), key, "k", "key")
		prologue += strings.Join([]string{
			fmt.Sprintf("%s := make([]%s, 0, len(%s))", sorted, e.typeName(mapType.Key(), loop.Pos()), table),
			fmt.Sprintf("for %s := range %s {", k, table),
			fmt.Sprintf("\t%s = append(%[1]s, %s)", sorted, k),
			"}",
			e.sortCall(sorted, mapType.Key(), loop.Pos()),
			"",
		}, newline)
	}
	if prologue != "" {
		// A goto may not jump over a declaration, and must not skip this one.
		e.failed = e.failed || holds(e.declaration(), func(n ast.Node) bool {
			branch, ok := n.(*ast.BranchStmt)
			return ok && branch.Tok == token.GOTO
		})
		e.insert(start, prologue)
	}
	e.overwrite(loop.Key.Pos(), loop.X.End(), fmt.Sprintf("_, %s %s range %s", key, define, sorted))
	if value != "" {
		if strings.HasPrefix(table, "*") {
			table = "(" + table + ")"
		}
		e.addLine(loop.Body.Lbrace+1, newline+"\t", fmt.Sprintf("%s %s %s[%s]", value, assign, table, key))
	}
	return e.done("range over sorted keys")
}

func mapOf(t types.Type) *types.Map {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		iface := param.Underlying().(*types.Interface)
		if iface.NumEmbeddeds() != 1 {
			return nil
		}
		if t = iface.EmbeddedType(0); t != nil {
			if union, ok := t.(*types.Union); ok && union.Len() == 1 {
				t = union.Term(0).Type()
			}
		}
	}
	if t == nil {
		return nil
	}
	m, _ := t.Underlying().(*types.Map)
	return m
}

// canDeclareValue reports whether the loop's value can move into its body.
func (e *editor) canDeclareValue(loop *ast.RangeStmt) bool {
	name, ok := loop.Value.(*ast.Ident)
	if !ok || loop.Tok == token.ASSIGN {
		return ok
	}
	if scope := e.info.Scopes[loop.Body]; scope == nil || scope.Lookup(name.Name) != nil {
		return false
	}
	// Before Go 1.22 the rounds share one variable.
	return e.atLeast("go1.22") || !holds(loop.Body, func(n ast.Node) bool {
		_, isLiteral := n.(*ast.FuncLit)
		address, isUnary := n.(*ast.UnaryExpr)
		if isUnary {
			_, isComposite := address.X.(*ast.CompositeLit)
			isUnary = address.Op == token.AND && !isComposite
		}
		return (isLiteral || isUnary) && e.mentions(n, e.info.Defs[name]) > 0
	})
}

// hoisted returns a name to declare before a loop. It differs from that of any
// other loop's fix, since they may share a scope.
func (e *editor) hoisted(loop *ast.RangeStmt, name string) string {
	earlier := 0
	ast.Inspect(e.declaration(), func(n ast.Node) bool {
		if other, ok := n.(*ast.RangeStmt); ok && other.Pos() < loop.Pos() && mapOf(e.info.TypeOf(other.X)) != nil {
			earlier++
		}
		return true
	})
	suffix := ""
	if earlier > 0 {
		suffix = strconv.Itoa(earlier + 1)
	}
	return e.fresh(e.declaration(), loop.Pos(), name+suffix, "map"+strings.ToUpper(name[:1])+name[1:]+suffix)
}

// isSteady reports whether x can be evaluated in each round of the loop, with
// no effect and the same result.
func (e *editor) isSteady(x ast.Expr, loop *ast.RangeStmt, key string) bool {
	switch x := x.(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		assignedByLoop := loop.Tok == token.ASSIGN && loop.Value != nil && e.text(loop.Value) == x.Name
		return x.Name != key && !assignedByLoop && !e.mayAssign(loop.Body, e.info.Uses[x])
	case *ast.SelectorExpr:
		return e.isSteady(x.X, loop, key) && !e.mayAssign(loop.Body, e.info.Uses[x.Sel])
	case *ast.IndexExpr:
		return e.isSteady(x.X, loop, key) && e.isSteady(x.Index, loop, key) && !e.mayChangeMap(loop.Body, x.X, nil)
	case *ast.StarExpr:
		return e.isSteady(x.X, loop, key)
	case *ast.ParenExpr:
		return e.isSteady(x.X, loop, key)
	}
	return false
}
