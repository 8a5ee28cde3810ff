package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/model"
)

// breakTies makes a comparator go on to the map's key, or to the fields that
// it does not compare.
func breakTies(pass *analysis.Pass, tie *flow.Tie) *Fix {
	if tie.Comparator == nil || tie.Elem == nil {
		return nil
	}
	e := newEditor(pass, tie.Comparator.Node)
	if e == nil || !e.onlySorts(tie.Comparator) {
		return nil
	}
	ret, _ := e.onTie(tie.Comparator.Body.List)
	selectors := e.tieBreakers(tie)
	if ret == nil || len(ret.Results) != 1 || len(selectors) == 0 {
		return nil
	}
	a, b := e.elements(tie, ret.Pos())
	pairs := make([][2]string, len(selectors))
	for i, selector := range selectors {
		pairs[i] = [2]string{a + selector, b + selector}
	}
	if every(e.info.TypeOf(ret.Results[0]), types.IsBoolean) {
		e.extendLess(ret, pairs)
	} else {
		e.extendCompare(ret, pairs)
	}
	// A comparator on one line has become one of several.
	if body := tie.Comparator.Body; !e.endsLine(body.Lbrace+1) && e.addsLines() {
		e.replace(body.Lbrace+1, body.List[0].Pos(), e.newline(body.Pos())+"\t")
		e.overwrite(body.List[len(body.List)-1].End(), body.Rbrace, e.newline(body.Pos()))
	}
	if selectors[0] == "" {
		return e.done("break ties by the element itself")
	}
	return e.done("break ties by " + strings.ReplaceAll(strings.Join(selectors, ",")[1:], ",.", " and "))
}

func (e *editor) addsLines() bool {
	return slices.ContainsFunc(e.fix.Edits, func(edit analysis.TextEdit) bool {
		return edit.Pos > e.path[0].Pos() && strings.Contains(string(edit.NewText), "\n")
	})
}

// onlySorts reports whether a comparator serves only to order. One that also
// searches or tests for equality must keep its ties.
func (e *editor) onlySorts(fn *comparator.Func) bool {
	var obj types.Object
	switch parent := e.path[1].(type) {
	case *ast.CallExpr:
		return true
	case *ast.AssignStmt:
		obj = e.objectOf(parent.Lhs[0])
	case *ast.File:
		decl := fn.Node.(*ast.FuncDecl)
		if obj = e.info.Defs[decl.Name]; decl.Name.Name == "Less" && decl.Recv != nil {
			return true
		}
	}
	if obj == nil || obj.Exported() {
		return false
	}
	uses := 0
	for _, file := range e.pass.Files {
		uses += e.mentions(file, obj)
		ast.Inspect(file, func(n ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 2 && e.objectOf(call.Args[1]) == obj {
				if callee := typeutil.StaticCallee(e.info, call); callee != nil {
					if row := model.Func(callee); row != nil && (row.Op == model.Sort || row.Op == model.Sorted || row.Op == model.Extreme) {
						uses--
					}
				}
			}
			return true
		})
	}
	return uses == 0
}

// tieBreakers returns the selectors, such as ".Name", that tell elements apart.
func (e *editor) tieBreakers(tie *flow.Tie) []string {
	if isExact(tie.Elem) {
		return []string{""}
	}
	var all, identity []string
	complete := true
	for _, field := range tie.Ordering.Remaining(tie.Elem) {
		usable := isExact(field.Type()) && (field.Exported() || field.Pkg() == e.pass.Pkg)
		switch {
		case !usable:
			complete = false
		case field.Name() == tie.KeyField:
			return []string{"." + field.Name()}
		case comparator.IsIdentity(field.Name()):
			identity = append(identity, "."+field.Name())
		default:
			all = append(all, "."+field.Name())
		}
	}
	const most = 4 // more would not read as a person's code
	if all = append(identity, all...); complete && len(all) <= most {
		return all
	}
	return nil
}

// elements returns the expressions for the two elements at pos.
func (e *editor) elements(tie *flow.Tie, pos token.Pos) (a, b string) {
	params := tie.Comparator.Params()
	name := func(param *ast.Ident) string {
		if param == nil || param.Name == "_" || e.lookup(param.Name, pos) != e.info.Defs[param] || e.mayAssign(tie.Comparator.Body, e.info.Defs[param]) {
			e.failed = true
			return ""
		}
		return param.Name
	}
	first := params[len(params)-2]
	a, b = name(first), name(params[len(params)-1])
	if e.failed || !tie.ByIndex {
		e.failed = e.failed || !types.Identical(e.info.TypeOf(first), tie.Elem)
		return a, b
	}
	// Spell the list as the comparator does.
	list := ""
	holds(tie.Comparator.Body, func(n ast.Node) bool {
		if index, ok := n.(*ast.IndexExpr); ok && e.objectOf(index.Index) == e.info.Defs[first] && types.Identical(e.info.TypeOf(index), tie.Elem) {
			list = e.text(index.X)
			e.failed = e.failed || holds(index.X, func(n ast.Node) bool {
				name, _ := n.(*ast.Ident)
				v, ok := e.info.Uses[name].(*types.Var)
				return ok && !v.IsField() && e.lookup(v.Name(), pos) != v
			})
		}
		return list != ""
	})
	e.failed = e.failed || list == ""
	return list + "[" + a + "]", list + "[" + b + "]"
}

// onTie returns the return statement that two tied elements come to, and
// whether that is known. It is nil if they come to the end of the list.
func (e *editor) onTie(list []ast.Stmt) (ret *ast.ReturnStmt, known bool) {
	for _, s := range list {
		var next []ast.Stmt
		switch s := s.(type) {
		case *ast.ReturnStmt:
			return s, true
		case *ast.AssignStmt:
		case *ast.BlockStmt:
			next = s.List
		case *ast.IfStmt:
			taken, known := e.holdsOnTie(s.Cond)
			if !known {
				return nil, false
			} else if taken {
				next = s.Body.List
			} else if s.Else != nil {
				next = []ast.Stmt{s.Else}
			}
		case *ast.SwitchStmt:
			if next, known = e.caseOnTie(s); !known {
				return nil, false
			}
		default:
			return nil, false
		}
		if ret, known := e.onTie(next); ret != nil || !known {
			return ret, known
		}
	}
	return nil, true
}

func (e *editor) caseOnTie(s *ast.SwitchStmt) (body []ast.Stmt, known bool) {
	for _, clause := range s.Body.List {
		c := clause.(*ast.CaseClause)
		if c.List == nil {
			body = c.Body
		}
		for _, cond := range c.List {
			if taken, known := e.holdsOnTie(cond); taken || !known || s.Tag != nil {
				return c.Body, known && s.Tag == nil
			}
		}
	}
	return body, true
}

// holdsOnTie evaluates a condition for two elements whose keys are equal.
func (e *editor) holdsOnTie(cond ast.Expr) (holds, known bool) {
	switch c := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		holds, known = e.holdsOnTie(c.X)
		return !holds, known
	case *ast.CallExpr:
		name := comparator.NameOf(c.Fun)
		return name == "Equal", name == "Equal" || name == "Before" || name == "After"
	case *ast.BinaryExpr:
		if c.Op == token.LAND || c.Op == token.LOR {
			x, knownX := e.holdsOnTie(c.X)
			y, knownY := e.holdsOnTie(c.Y)
			return x && y || c.Op == token.LOR && (x || y), knownX && knownY
		}
		x, y := e.info.Types[c.X], e.info.Types[c.Y]
		known = x.Value == nil && y.Value == nil && !y.IsNil() || e.text(c.Y) == "0" && e.isDifference(c.X)
		return c.Op == token.EQL || c.Op == token.LEQ || c.Op == token.GEQ, known
	}
	return false, false
}

// isDifference reports whether x is zero for tied elements: a.n - b.n, or a call that compares.
func (e *editor) isDifference(x ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		values := e.assigned(e.info.Uses[x])
		return len(values) > 0 && !slices.ContainsFunc(values, func(v ast.Expr) bool {
			_, isName := ast.Unparen(v).(*ast.Ident)
			return isName || !e.isDifference(v)
		})
	case *ast.BinaryExpr:
		return x.Op == token.SUB
	case *ast.CallExpr:
		return strings.Contains(comparator.NameOf(x.Fun), "Compare") || comparator.NameOf(x.Fun) == "Cmp"
	}
	return false
}

// statementBreak returns the line break between the statements that replace ret.
func (e *editor) statementBreak(ret *ast.ReturnStmt) string {
	newline := e.newline(ret.Pos())
	if before := e.between(ret.Pos()-token.Pos(min(len(newline), e.tokens.Offset(ret.Pos()))), ret.Pos()); before != newline {
		newline += "\t" // it follows a brace
	}
	return newline
}

// extendLess rewrites the return statement of a less function.
func (e *editor) extendLess(ret *ast.ReturnStmt, pairs [][2]string) {
	newline := e.statementBreak(ret)
	var lines []string
	guarded := func(differ, result string) { lines = append(lines, "if "+differ+" {", "\treturn "+result, "}") }
	switch result := ast.Unparen(ret.Results[0]).(type) {
	case *ast.BinaryExpr:
		e.failed = e.failed || result.Op != token.LSS && result.Op != token.GTR
		guarded(e.text(result.X)+" != "+e.text(result.Y), e.text(result))
	case *ast.CallExpr:
		sel, ok := result.Fun.(*ast.SelectorExpr)
		if !ok || len(result.Args) != 1 || !model.IsNamed(e.info.TypeOf(sel.X), "time", "Time") {
			e.failed = true
			return
		}
		guarded(fmt.Sprintf("!%s.Equal(%s)", e.text(sel.X), e.text(result.Args[0])), e.text(result))
	default:
		e.failed = e.failed || e.text(result) != "false"
	}
	for _, p := range pairs[:len(pairs)-1] {
		guarded(p[0]+" != "+p[1], p[0]+" < "+p[1])
	}
	last := pairs[len(pairs)-1]
	e.overwrite(ret.Pos(), ret.End(), strings.Join(append(lines, "return "+last[0]+" < "+last[1]), newline))
}

// extendCompare rewrites the return statement of a three-way comparator.
func (e *editor) extendCompare(ret *ast.ReturnStmt, pairs [][2]string) {
	result := ret.Results[0]
	e.failed = e.failed || !e.atLeast("go1.21")
	var terms []string
	for _, p := range pairs {
		terms = append(terms, fmt.Sprintf("%s(%s, %s)", e.std("cmp", "Compare", ret.Pos()), p[0], p[1]))
	}
	if call, ok := result.(*ast.CallExpr); ok && len(call.Args) > 0 && !call.Ellipsis.IsValid() {
		if fn := typeutil.StaticCallee(e.info, call); fn != nil && fn.FullName() == "cmp.Or" {
			if last := call.Args[len(call.Args)-1]; e.lineEnd(last.End()) < call.Rparen && e.source[e.tokens.Offset(last.End())] == ',' {
				newline := e.newline(last.Pos())
				e.insert(e.lineEnd(last.End()), newline+strings.Join(terms, ","+newline)+",")
			} else {
				e.insert(last.End(), ", "+strings.Join(terms, ", "))
			}
			return
		}
	}
	if e.text(result) != "0" {
		e.failed = e.failed || e.info.Types[result].Value != nil
		terms = slices.Insert(terms, 0, e.text(result))
	}
	if len(terms) > 1 && e.atLeast("go1.22") {
		terms = []string{e.std("cmp", "Or", ret.Pos()) + "(" + strings.Join(terms, ", ") + ")"}
	}
	var lines []string
	c := e.fresh(e.path[0], ret.Pos(), "c", "order")
	for _, term := range terms[:len(terms)-1] {
		lines = append(lines, fmt.Sprintf("if %s := %s; %[1]s != 0 {", c, term), "\treturn "+c, "}")
	}
	e.overwrite(ret.Pos(), ret.End(), strings.Join(append(lines, "return "+terms[len(terms)-1]), e.statementBreak(ret)))
}
