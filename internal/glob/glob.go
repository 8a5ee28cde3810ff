// Package glob matches paths with patterns such as out/**/*.txt.
//
// The syntax is that of [path.Match], with ** for any number of folders. A
// pattern that matches a folder also matches all that is in it. On Windows a
// backslash is a separator, and elsewhere it escapes the next character.
package glob

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// anyDepth is the element of a pattern that stands for any number of folders.
const anyDepth = "**"

// A Pattern is a glob that is known to be well formed.
type Pattern struct {
	text     string
	root     string   // "/" or "C:/", or empty if the pattern is relative
	elements []string // the last is always anyDepth
}

// Parse reads a pattern.
func Parse(text string) (Pattern, error) {
	if text == "" {
		return Pattern{}, errors.New("the pattern is empty")
	}
	root, names := split(text)
	var elements []string
	for _, name := range names {
		if _, err := path.Match(name, ""); err != nil {
			return Pattern{}, fmt.Errorf("%w, at %q", err, name)
		}
		more, err := separate(name)
		if err != nil {
			return Pattern{}, err
		}
		elements = append(elements, more...)
	}
	elements = slices.CompactFunc(append(elements, anyDepth), func(a, b string) bool { return a == anyDepth && b == anyDepth })
	return Pattern{text, root, elements}, nil
}

// split divides a path or a pattern into its root and its names.
func split(text string) (root string, names []string) {
	volume := filepath.VolumeName(text)
	root, rest := filepath.ToSlash(volume), filepath.ToSlash(text[len(volume):])
	if strings.HasPrefix(rest, "/") {
		root += "/"
	}
	return root, slices.DeleteFunc(strings.Split(rest, "/"), func(name string) bool { return name == "" || name == "." })
}

// separate makes each ** an element of its own: **.txt is **/*.txt.
func separate(name string) ([]string, error) {
	i := indexAnyDepth(name)
	switch {
	case i < 0:
		return []string{name}, nil
	case strings.Trim(name, "*") == "":
		return []string{anyDepth}, nil
	case i == 0:
		rest, err := separate(name[1:])
		return append([]string{anyDepth}, rest...), err
	case strings.Trim(name[i:], "*") == "":
		return []string{name[:i+1], anyDepth}, nil
	}
	return nil, fmt.Errorf("** is in the middle of %q; write * for part of a name, or /**/ for any number of folders", name)
}

// indexAnyDepth returns the index of the first ** that is neither escaped nor in brackets, or -1.
func indexAnyDepth(name string) int {
	inBrackets := false
	for i := 0; i < len(name); i++ {
		switch c := name[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inBrackets = c == '['
		case !inBrackets && strings.HasPrefix(name[i:], anyDepth):
			return i
		}
	}
	return -1
}

// String returns the pattern as it was written.
func (p Pattern) String() string { return p.text }

// Match reports whether the pattern matches a path, or a folder above it. It
// reads no files, so a relative pattern matches only relative paths.
func (p Pattern) Match(file string) bool {
	root, names := split(file)
	if !strings.EqualFold(root, p.root) {
		return false
	}
	// matched[n] says whether the elements so far match the first n names.
	matched := make([]bool, len(names)+1)
	matched[0] = true
	for _, element := range p.elements {
		next := make([]bool, len(matched))
		for n := range next {
			if element == anyDepth {
				next[n] = matched[n] || n > 0 && next[n-1]
			} else {
				next[n] = n > 0 && matched[n-1] && matchName(element, names[n-1])
			}
		}
		matched = next
	}
	return matched[len(names)]
}

func matchName(element, name string) bool {
	ok, _ := path.Match(element, name) // Parse has checked the syntax
	return ok
}
