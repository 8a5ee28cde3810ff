package model

import (
	"fmt"
	"strings"
)

// A Class is a kind of sink. Its name is the category of a finding.
type Class uint8

// The classes, from the most to the least harmful.
const (
	Hash Class = 1 << iota
	Cut
	Encode
	Compare
	Write
	Text
	Log
)

var classNames = [...]string{"hash", "cut", "encode", "compare", "write", "text", "log"}

func (c Class) String() string { return Classes(c).String() }

// Classes is a set of classes. It implements flag.Value.
type Classes uint8

const (
	// AllClasses holds every class.
	AllClasses = DefaultClasses | Classes(Log)
	// DefaultClasses holds the classes that most analyzers report unless told otherwise.
	DefaultClasses = Classes(Hash | Cut | Encode | Compare | Write | Text)
)

// OrWorse returns the classes that do at least as much harm as c. Text that is
// returned and text that is written are alike, since a refactoring turns one into the other.
func (c Class) OrWorse() Classes {
	if c == Write {
		c = Text
	}
	return Classes(c | (c - 1))
}

// Has reports whether c is in the set.
func (s Classes) Has(c Class) bool { return s&Classes(c) != 0 }

func (s Classes) String() string {
	var names []string
	for i, name := range classNames {
		if s.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// Set replaces the set with a comma-separated list of class names.
func (s *Classes) Set(list string) error {
	var set Classes
	for word := range strings.SplitSeq(list, ",") {
		word = strings.TrimSpace(word)
		if word == "" {
			continue
		}
		i := indexFold(classNames[:], word)
		if i < 0 {
			return fmt.Errorf("unknown sink class %q; the classes are %s", word, strings.Join(classNames[:], ", "))
		}
		set |= 1 << i
	}
	if set == 0 {
		return fmt.Errorf("no sink class given; the classes are %s", strings.Join(classNames[:], ", "))
	}
	*s = set
	return nil
}

func indexFold(words []string, word string) int {
	for i, w := range words {
		if strings.EqualFold(w, word) {
			return i
		}
	}
	return -1
}
