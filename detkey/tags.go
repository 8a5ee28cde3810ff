package detkey

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// tags is what the json and detkey tags of a field ask for.
type tags struct {
	name                             string
	omitEmpty, omitZero, quoted, set bool
}

func tagsOf(f reflect.StructField) (tags, error) {
	set, err := isSet(f)
	if err != nil || !counts(f) {
		return tags{}, err
	}
	words := strings.Split(f.Tag.Get("json"), ",")
	name, options := words[0], words[1:]
	if strings.ContainsFunc(name, isBarredFromNames) {
		// encoding/json would use the name of the Go field instead.
		return tags{}, fmt.Errorf("%q is not a valid name in a json tag", name)
	}
	return tags{
		name:      name,
		omitEmpty: slices.Contains(options, "omitempty"),
		omitZero:  slices.Contains(options, "omitzero"),
		quoted:    slices.Contains(options, "string"),
		set:       set,
	}, nil
}

func isBarredFromNames(r rune) bool {
	if ' ' <= r && r <= '~' {
		return strings.ContainsRune("\"'`\\", r)
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// isSet reads the detkey tag of f.
func isSet(f reflect.StructField) (bool, error) {
	value, ok := f.Tag.Lookup("detkey")
	switch {
	case !ok && mentionsDetkey(f.Tag):
		return false, fmt.Errorf("malformed tag `%s`", f.Tag)
	case !ok:
		return false, nil
	case value != "set":
		return false, fmt.Errorf("unknown tag detkey:%q", value)
	case !counts(f):
		return false, errors.New(`detkey:"set" cannot apply to a field that is not written`)
	}
	return true, checkSet(f.Type)
}

// mentionsDetkey reports whether "detkey" stands outside the quoted values of
// tag. Lookup passes over a slip such as `json:"a",detkey:"set"` without a word.
func mentionsDetkey(tag reflect.StructTag) bool {
	for i, part := range strings.Split(strings.ReplaceAll(string(tag), `\"`, ""), `"`) {
		if i%2 == 0 && slices.Contains(strings.FieldsFunc(part, isTagSeparator), "detkey") {
			return true
		}
	}
	return false
}

func isTagSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":,;=", r) }
