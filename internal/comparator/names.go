package comparator

import (
	"go/types"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/model"
)

// kindByName returns what the last name on a path suggests of a value of type t.
// That of a function which can be read says nothing: a number that the program
// computes is taken for a measure.
func kindByName(path keypath.Path, t types.Type) Kind {
	last := path.LastNamed()
	switch noun := guess.NounOf(last.Name); {
	case last.Readable && last.Kind == keypath.Func && model.HasInfo(t, types.IsNumeric):
		return Measure
	case last.Readable:
		return Plain
	case guess.IsPlural(last.Name) && model.HasInfo(t, types.IsNumeric) && last.Kind != keypath.Index: // a Line is a place, and Lines are a count
		return Measure
	case noun == guess.Identity:
		return Identity
	case noun == guess.Measure:
		return Measure
	}
	return Plain
}

// NewKey returns the key at path, whose type is t.
func NewKey(path keypath.Path, t types.Type) Key {
	key := Key{Path: path, Kind: kindByName(path, t)}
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
