package comparator

import (
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

var identityWords = strings.Fields(`id uid uuid guid name key path index idx pos position offset off addr address
	seq sequence serial nonce number num no line col column hash digest url uri filename file order ordinal pc string str
	version revision rev slot height ref symbol sym start begin end lo hi port ip fingerprint identifier label title email x y z`)

var measureWords = strings.Fields(`count cnt score size len length weight priority prio total sum freq frequency hit vote
	point amount cost price age load usage duration latency elapsed distance dist depth rate ratio percent pct byte
	time timestamp date mtime deadline expiry expire severity level rating quantity qty
	balance stake power degree width salary view like star`)

// IsIdentity reports whether a name suggests a value that is unique.
func IsIdentity(name string) bool { return nameKind(name) == Identity }

// nameKind judges a name by its last known word, which in English is the noun
// that the others qualify: a LineCount is a count, and a CountID is an ID.
func nameKind(name string) Kind {
	words := splitWords(name)
	if len(words) > 1 && (words[0] == "num" || words[0] == "n") {
		return Measure
	}
	for _, word := range slices.Backward(words) {
		for _, w := range []string{word, strings.TrimSuffix(word, "s")} {
			switch {
			case slices.Contains(identityWords, w):
				return Identity
			case slices.Contains(measureWords, w), w == "at": // CreatedAt
				return Measure
			}
		}
	}
	return Plain
}

func splitWords(name string) []string {
	var words []string
	start, previous := 0, ' '
	for i, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			if unicode.IsLetter(previous) {
				words = append(words, strings.ToLower(name[start:i]))
			}
			start = i
		} else if !unicode.IsLetter(previous) {
			start = i
		}
		previous = r
	}
	if unicode.IsLetter(previous) {
		words = append(words, strings.ToLower(name[start:]))
	}
	return words
}

// NewKey returns the key at path, whose type is t.
func NewKey(path keypath.Path, t types.Type) Key {
	key := Key{Path: path, Kind: nameKind(path.LastName())}
	basic, _ := t.Underlying().(*types.Basic)
	_, isList := t.Underlying().(*types.Slice)
	switch {
	case len(path) == 0:
	case path.Has(keypath.Lossy), basic != nil && basic.Info()&types.IsBoolean != 0,
		model.IsNamed(t, "time", "Time"), model.IsNamed(t, "time", "Duration"):
		key.Kind = Measure
	case key.Kind == Identity:
	case basic == nil && model.IsText(t), isList && key.Kind == Measure: // id.Bytes() is no size, nor are levels a level
		key.Kind = Plain
	case basic != nil && basic.Info()&types.IsFloat != 0:
		key.Kind = Measure
	case key.Kind == Plain && path.StartsWith(keypath.Field): // supported[a.Type] gives each type a place
	case path.Last().Kind == keypath.Index && path.Last() != keypath.Elem:
		key.Kind = Lookup
	}
	return key
}
