package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"github.com/detvet/detvet/internal/model"
)

// An Ignore silences the findings in a span of source, or only those of some classes.
type Ignore struct {
	Comment  *ast.Comment
	from, to token.Pos
	classes  model.Classes
	vouches  bool // in a proof
}

// IgnoreAt returns the narrowest ignore that silences every class of sink at pos, or nil.
func (s *Set) IgnoreAt(pos token.Pos) *Ignore {
	return s.narrowest(pos, func(ig *Ignore) bool { return ig.classes == model.AllClasses })
}

// IgnoreOf returns the narrowest ignore that silences one class of sink at pos, or nil.
func (s *Set) IgnoreOf(class model.Class, pos token.Pos) *Ignore {
	return s.narrowest(pos, func(ig *Ignore) bool { return ig.classes.Has(class) })
}

// VoucherAt returns the narrowest ignore that vouches for pos in a proof, or nil.
func (s *Set) VoucherAt(pos token.Pos) *Ignore {
	return s.narrowest(pos, func(ig *Ignore) bool { return ig.vouches })
}

// Muted returns all the classes that are silenced at pos, and the ignores that do so.
func (s *Set) Muted(pos token.Pos) (classes model.Classes, by []*Ignore) {
	for _, ig := range s.Ignores {
		if ig.covers(pos) && ig.classes != 0 {
			classes, by = classes|ig.classes, append(by, ig)
		}
	}
	return classes, by
}

func (ig *Ignore) covers(pos token.Pos) bool { return ig.from <= pos && pos < ig.to }

func (s *Set) narrowest(pos token.Pos, counts func(*Ignore) bool) (best *Ignore) {
	for _, ig := range s.Ignores {
		if ig.covers(pos) && counts(ig) && (best == nil || ig.to-ig.from < best.to-best.from) {
			best = ig
		}
	}
	return best
}

func (s *Set) addIgnore(places *layout, group *ast.CommentGroup, c *ast.Comment, p phrase) {
	ig := &Ignore{Comment: c, classes: model.AllClasses, vouches: true}
	if ig.from, ig.to = places.span(group, c); p.word == fileWord {
		ig.from, ig.to = places.file.Pos(0), places.file.Pos(places.file.Size())
	}
	switch reason, err := ig.readClasses(p.text); {
	case err != nil:
		s.report(c, fmt.Sprintf("//detvet:%s silences nothing: %v, and %s is for proofs", p.word, err, markWord))
	case strings.Trim(reason, " \t\r\n:-,") == "":
		s.report(c, fmt.Sprintf("//detvet:%s needs a reason, as in //detvet:%[1]s the reader sorts these", p.word))
	case !ig.from.IsValid():
		s.report(c, "//detvet:ignore covers no code here; put it at the end of the finding's line, on the line above, or in the function's doc comment, or write //detvet:ignore-file")
	default:
		s.Ignores = append(s.Ignores, ig)
	}
}

// readClasses reads the list in a text like "=write,text REASON", if there is one, and returns the rest.
func (ig *Ignore) readClasses(text string) (reason string, err error) {
	list, hasList := strings.CutPrefix(text, "=")
	end := strings.IndexFunc(list+" ", unicode.IsSpace)
	if !hasList || end == 0 {
		return text, nil
	}
	for end < len(list) && list[end-1] == ',' { // a blank after a comma
		rest := strings.TrimLeftFunc(list[end:], unicode.IsSpace)
		end = len(list) - len(rest) + strings.IndexFunc(rest+" ", unicode.IsSpace)
	}
	names := strings.FieldsFunc(strings.ToLower(list[:end]), func(r rune) bool { return r == ',' || r == ':' || unicode.IsSpace(r) })
	ig.classes, ig.vouches = 0, slices.Contains(names, markWord)
	if names = slices.DeleteFunc(names, func(name string) bool { return name == markWord }); len(names) > 0 || !ig.vouches {
		err = ig.classes.Set(strings.Join(names, ","))
	}
	return list[end:], err
}
