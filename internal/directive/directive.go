// Package directive reads the //detvet: comments of a package.
package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

// A Role is what directives declare about a function. Roles are bits.
type Role uint8

// The roles.
const (
	Sink      Role = 1 << iota // its arguments must be stable
	Unordered                  // its result is shuffled
	Sorts                      // it leaves its argument and its result in one order
)

var roles = map[string]Role{"sink": Sink, "unordered": Unordered, "sorts": Sorts}

// An Ignore silences the findings in a span of source.
type Ignore struct {
	Comment  *ast.Comment
	from, to token.Pos
}

// A Problem is a directive that does nothing.
type Problem struct {
	Comment *ast.Comment
	Message string
}

// A Set holds the directives of a package.
type Set struct {
	Ignores  []*Ignore
	Roles    []Declared
	Problems []Problem
}

// Declared is the role that one directive gives to a function or an interface method.
type Declared struct {
	Func *types.Func
	Role Role
}

// IgnoreAt returns the narrowest ignore that covers pos, or nil.
func (s *Set) IgnoreAt(pos token.Pos) *Ignore {
	var best *Ignore
	for _, ig := range s.Ignores {
		if ig.from <= pos && pos < ig.to && (best == nil || ig.to-ig.from < best.to-best.from) {
			best = ig
		}
	}
	return best
}

// pattern matches a directive as people type it: with blanks, in any case, or
// after another tool's directive in the same comment.
var pattern = regexp.MustCompile(`(?is)^(?:/\*|//|//\s*(?:nolint|lint:|#nosec).*?(?://|\s))\s*detvet\s*:(\s*)([\w-]*)(.*?)(?:\*/)?$`)

// Parse reads the directives in files.
func Parse(fset *token.FileSet, files []*ast.File, info *types.Info) *Set {
	s := new(Set)
	for _, file := range files {
		var places *layout
		for _, group := range file.Comments {
			for _, c := range group.List {
				word, rest, ok := split(c.Text)
				if !ok {
					continue
				}
				if places == nil {
					places = newLayout(fset, file, info)
				}
				if problem := s.add(places, group, c, word, rest); problem != "" {
					s.Problems = append(s.Problems, Problem{c, problem})
				}
			}
		}
	}
	return s
}

// split returns the word of a directive and the text after it.
func split(comment string) (word, rest string, ok bool) {
	if !mentionsDetvet(comment) {
		return "", "", false
	}
	match := pattern.FindStringSubmatch(comment)
	if match == nil {
		return "", "", false
	}
	word, rest = strings.ToLower(match[2]), match[3]
	if match[1] != "" && word != "ignore" && roles[word] == 0 {
		return "", "", false // prose: "detvet: a linter"
	}
	if strings.HasPrefix(comment, "//\t") && strings.HasPrefix(strings.TrimSpace(comment[2:]), "//") {
		return "", "", false // an example in a doc comment
	}
	// A further comment on the line is not a reason, but a URL may be part of one.
	for _, next := range []string{" //", "\t//"} {
		rest, _, _ = strings.Cut(rest, next)
	}
	return word, strings.Trim(rest, " \t\r\n:-,"), true
}

// mentionsDetvet spares most comments the regular expression.
func mentionsDetvet(comment string) bool {
	for {
		i := strings.IndexByte(comment, ':')
		if i < 0 {
			return false
		}
		before := strings.TrimRight(comment[:i], " \t")
		if strings.EqualFold(before[max(0, len(before)-len("detvet")):], "detvet") {
			return true
		}
		comment = comment[i+1:]
	}
}

// add records one directive, or returns why it can do nothing.
func (s *Set) add(places *layout, group *ast.CommentGroup, c *ast.Comment, word, rest string) string {
	if word == "ignore" {
		if rest == "" {
			return "//detvet:ignore needs a reason, as in //detvet:ignore the reader sorts these"
		}
		from, to := places.span(group, c)
		if !from.IsValid() {
			return "//detvet:ignore covers no code here; put it at the end of the finding's line, on the line above, or in the function's doc comment"
		}
		s.Ignores = append(s.Ignores, &Ignore{c, from, to})
		return ""
	}
	role := roles[word]
	if role == 0 {
		return fmt.Sprintf("unknown directive %q; the directives are ignore, sink, unordered and sorts", "//detvet:"+word)
	}
	fn := places.documented[group]
	if fn == nil {
		return fmt.Sprintf("//detvet:%s does nothing here; put it in the doc comment of a function or an interface method", word)
	}
	sig := fn.Signature()
	hasOperand := sig.Params().Len() > 0 || sig.Recv() != nil
	switch {
	case role == Sink && !hasOperand:
		return fmt.Sprintf("//detvet:sink does nothing on %s, which takes no arguments", fn.Name())
	case role == Unordered && sig.Results().Len() == 0:
		return fmt.Sprintf("//detvet:unordered does nothing on %s, which has no result", fn.Name())
	case role == Sorts && !hasOperand && sig.Results().Len() == 0:
		return fmt.Sprintf("//detvet:sorts does nothing on %s, which has no arguments and no result", fn.Name())
	}
	for _, d := range s.Roles {
		if d.Func == fn && d.Role|role == Unordered|Sorts {
			return fmt.Sprintf("//detvet:unordered and //detvet:sorts contradict each other on %s", fn.Name())
		}
	}
	s.Roles = append(s.Roles, Declared{fn, role})
	return ""
}
