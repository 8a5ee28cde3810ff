package directive

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"unicode"
)

// An Effect is what a directive declares about one operand or result.
type Effect uint8

// The effects. An operand is the receiver or a parameter.
const (
	Sink         Effect = iota // the operand must be stable
	SortsOperand               // the operand is left in one order
	SortsResult                // the result is in one order
	Unordered                  // the result is shuffled
)

// A Claim is an effect on one operand or result.
type Claim struct {
	Effect Effect
	Index  int // among the results, or among the operands with the receiver first
}

// A Role is all that directives declare about one function.
type Role []Claim

// Has reports whether the role has an effect on the operand or result at index.
func (r Role) Has(effect Effect, index int) bool { return slices.Contains(r, Claim{effect, index}) }

// IsSource reports whether any result is shuffled.
func (r Role) IsSource() bool {
	return slices.ContainsFunc(r, func(c Claim) bool { return c.Effect == Unordered })
}

// CanAct reports whether the engine can give an effect to a value of a type.
type CanAct func(Effect, types.Type) bool

// A roleWord is a directive that gives a role.
type roleWord struct {
	effects []Effect
	names   string // what may follow the word
	missing string // what a function lacks if there is nothing to name
	needs   string // the types that it acts on
}

var roleWords = map[string]*roleWord{
	"sink":      {[]Effect{Sink}, "parameter", "takes no arguments", "data, not an error, a channel, a callback or an empty struct"},
	"sorts":     {[]Effect{SortsOperand, SortsResult}, "parameter or result", "has no arguments and no result", "an argument that can be sorted in place, or a result that can show an order"},
	"unordered": {[]Effect{Unordered}, "result", "has no result", "a slice, a string, a channel, an iterator or a struct with a slice field"},
}

// A subject is an operand or a result that a directive can be about.
type subject struct {
	Claim
	v       *types.Var
	implied bool // by a directive that names nothing
}

func (w *roleWord) subjects(sig *types.Signature) []subject {
	var subjects []subject
	for _, effect := range w.effects {
		vars := slices.Collect(sig.Params().Variables())
		if effect == SortsResult || effect == Unordered {
			vars = slices.Collect(sig.Results().Variables())
		} else if sig.Recv() != nil {
			vars = slices.Insert(vars, 0, sig.Recv())
		}
		for i, v := range vars {
			subjects = append(subjects, subject{Claim{effect, i}, v, v != sig.Recv() || sig.Params().Len() == 0})
		}
	}
	return subjects
}

// readRole returns what one directive declares about fn, and what is wrong
// with it. A wrong name makes it hold as if it had none, so that a typing
// error does not hide a leak.
func readRole(fn *types.Func, word, text string, canAct CanAct) (role Role, problems []string) {
	w := roleWords[word]
	all := w.subjects(fn.Signature())
	if len(all) == 0 {
		return nil, []string{fmt.Sprintf("//detvet:%s does nothing on %s, which %s", word, fn.Name(), w.missing)}
	}
	acts := func(s subject) bool { return canAct(s.Effect, s.v.Type()) }

	names := namesIn(text)
	isBare := len(names) == 0
	for _, name := range names {
		i := slices.IndexFunc(all, func(s subject) bool { return s.v.Name() == name && name != "_" })
		if i < 0 {
			if !isBare { // the rest is likely to be prose
				problems = append(problems, fmt.Sprintf("//detvet:%s names %q, which is no %s of %s; %s", word, name, w.names, fn.Name(), choices(all)))
			}
			isBare = true
			continue
		}
		role = append(role, all[i].Claim)
		if !acts(all[i]) {
			problems = append(problems, fmt.Sprintf("//detvet:%s does nothing for %s, of type %s; it needs %s",
				word, name, types.TypeString(all[i].v.Type(), types.RelativeTo(fn.Pkg())), w.needs))
		}
	}
	if isBare {
		implied := slices.DeleteFunc(all, func(s subject) bool { return !s.implied })
		for _, s := range implied {
			role = append(role, s.Claim)
		}
		if len(problems) == 0 && !slices.ContainsFunc(implied, acts) {
			problems = append(problems, fmt.Sprintf("//detvet:%s does nothing for any %s of %s; it needs %s", word, w.names, fn.Name(), w.needs))
		}
	}
	return role, problems
}

// namesIn returns the words after a directive, up to a dash, another comment or the end of the line.
func namesIn(text string) []string {
	text, _, _ = strings.Cut(text, "\n")
	text, _, _ = strings.Cut(text, "//")
	if i := strings.IndexAny(text, "-–—"); i >= 0 {
		text = text[:i]
	}
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ':' })
}

// choices tells the user what to write in place of a wrong name.
func choices(subjects []subject) string {
	var names []string
	for _, s := range subjects {
		if name := s.v.Name(); name != "" && name != "_" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "declare that name in the signature, or put -- before a remark"
	}
	return "write " + strings.Join(names, " or ") + ", or put -- before a remark"
}

// contradicts reports whether a result is sorted in one role and shuffled in the other.
func (r Role) contradicts(other Role) bool {
	return slices.ContainsFunc(r, func(c Claim) bool {
		return c.Effect == Unordered && other.Has(SortsResult, c.Index) || c.Effect == SortsResult && other.Has(Unordered, c.Index)
	})
}
