// Package directive reads the //detvet: comments of a package.
package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A Problem is a directive, or a part of one, that does nothing.
type Problem struct {
	Comment *ast.Comment
	Message string
}

// A Set holds the directives of a package.
type Set struct {
	Ignores  []*Ignore
	Roles    []*Declared
	Problems []Problem

	Deterministic   []*types.Func // marked by //detvet:deterministic; some may be of other packages
	IsDeterministic bool          // the package clause is marked
}

// Declared is the role of a function or an interface method, which may be one of another package.
type Declared struct {
	Func *types.Func
	Role Role
}

// Parse reads the directives in files.
func Parse(fset *token.FileSet, files []*ast.File, info *types.Info, canAct CanAct) *Set {
	s := new(Set)
	for _, file := range files {
		var places *layout
		for _, group := range file.Comments {
			for _, c := range group.List {
				phrases, problem := phrasesIn(c.Text)
				if problem != "" {
					s.report(c, problem)
				}
				for _, p := range phrases {
					if places == nil {
						places = newLayout(fset, file, info)
					}
					switch values := places.named[group]; {
					case p.word == "ignore", p.word == fileWord:
						s.addIgnore(places, group, c, p)
					case p.word == markWord && group == file.Doc:
						s.IsDeterministic = true
					case p.word == markWord && places.interfaces[group] != nil:
						s.Deterministic = slices.AppendSeq(s.Deterministic, places.interfaces[group].ExplicitMethods())
					case len(values) > 0 && isWord(p.word):
						s.addNamedRoles(places, values, c, p, canAct)
					default:
						s.addRole(places.documented[group], c, p, canAct)
					}
				}
			}
		}
	}
	return s
}

func (s *Set) report(c *ast.Comment, message string) {
	s.Problems = append(s.Problems, Problem{c, message})
}

// addNamedRoles records a directive about functions that are declared elsewhere. The compiler checks their names:
//
//	//detvet:sink key
//	var _ = cache.Store.Put
func (s *Set) addNamedRoles(places *layout, values []ast.Expr, c *ast.Comment, p phrase, canAct CanAct) {
	for _, value := range values {
		if fn := places.function(value); fn != nil {
			s.addRole(fn, c, p, canAct)
		} else {
			s.report(c, fmt.Sprintf("//detvet:%s does nothing for %s, which is no function or method; write pkg.Func, pkg.Interface.Method or (*pkg.Type).Method",
				p.word, types.ExprString(value)))
		}
	}
}

// addRole records a directive about fn, which is nil if the comment stands beside no function.
func (s *Set) addRole(fn *types.Func, c *ast.Comment, p phrase, canAct CanAct) {
	switch {
	case !isWord(p.word):
		s.report(c, fmt.Sprintf("unknown directive %q; the directives are ignore, ignore-file, sink, unordered, sorts and deterministic", "//detvet:"+p.word))
		return
	case fn == nil && p.word == markWord:
		s.report(c, "//detvet:deterministic does nothing here; put it in the doc comment of a function, an interface, its method or the package, or on var _ = pkg.Func")
		return
	case fn == nil:
		s.report(c, fmt.Sprintf("//detvet:%s does nothing here; put it in the doc comment of a function or an interface method, or on var _ = pkg.Func", p.word))
		return
	case fn.Name() == "_":
		s.report(c, fmt.Sprintf("//detvet:%s does nothing on a function named _, which cannot be called", p.word))
		return
	case p.word == markWord:
		s.Deterministic = append(s.Deterministic, fn)
		return
	}
	role, problems := readRole(fn, p.word, p.text, canAct)
	for _, problem := range problems {
		s.report(c, problem)
	}
	switch i := slices.IndexFunc(s.Roles, func(d *Declared) bool { return d.Func == fn }); {
	case i < 0:
		s.Roles = append(s.Roles, &Declared{fn, role})
	case role.contradicts(s.Roles[i].Role):
		s.report(c, fmt.Sprintf("//detvet:unordered and //detvet:sorts contradict each other on %s", fn.Name()))
	default:
		s.Roles[i].Role = append(s.Roles[i].Role, role...)
	}
}
