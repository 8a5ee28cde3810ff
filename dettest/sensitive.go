package dettest

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/dettest/internal/parts"
)

// An Option tells [Sensitive] about some fields.
//
// A field is named by its path from the value, with no indexes or map keys:
// "Spec.Ports.Name". A path covers all that is below it.
type Option struct {
	paths []string
	skip  bool
}

// Ignore names fields that must not change the key. Sensitive checks that they do not.
func Ignore(paths ...string) Option { return Option{paths: paths} }

// Skip names fields that Sensitive leaves as they are, such as functions, which it cannot change.
func Skip(paths ...string) Option { return Option{paths: paths, skip: true} }

// Sensitive checks that a change to any one field of value, at any depth and
// exported or not, changes its key. So must moving a boundary between two
// strings or two lists: "ab","c" against "a","bc".
//
// It fills in nil pointers and empty slices and maps, to reach the fields behind
// them. A field that it cannot change is a failure, unless an option names it.
// Fields that hold the same pointer, slice or map are changed one at a time.
//
// It never changes value, or anything that value points to. Each call of key
// gets a deep copy of its own.
func Sensitive[T any](t testing.TB, value T, key func(T) []byte, opts ...Option) {
	t.Helper()
	c := newCopier(map[parts.Reference]bool{})
	root := c.copy(reflect.ValueOf(&value).Elem())
	s := &probe{options: opts, seen: map[parts.Reference]reflect.Value{}, shared: c.shared, detoursLeft: c.references() + extraDetours}
	s.key = func() []byte {
		var arg T
		reflect.ValueOf(&arg).Elem().Set(deepCopy(root))
		return bytes.Clone(key(arg))
	}
	want := s.key()
	for range minCalls {
		if again := s.key(); !bytes.Equal(again, want) {
			t.Errorf("dettest.Sensitive: the key differs between calls with the same value\n%s\nreproduce with: %s", contrast(want, again), rerun(t))
			return
		}
	}
	s.visit(node{v: root, commit: func() {}}, want)
	s.moveBoundaries()
	for _, o := range opts {
		for _, path := range o.paths {
			if !slices.Contains(s.used, path) {
				s.problem("the option for %q names no field", path)
			}
		}
	}
	if len(s.problems) > 0 {
		t.Errorf("dettest.Sensitive:\n  %s\nreproduce with: %s", strings.Join(s.problems, "\n  "), rerun(t))
	}
}

// A probe changes one value in place, bit by bit, and changes it back.
type probe struct {
	key      func() []byte
	options  []Option
	used     []string // the paths of options that have matched
	problems []string
	filling  []reflect.Type // the types that are being filled in
	texts    []node
	lists    []node

	seen        map[parts.Reference]reflect.Value // the values keep their addresses from being used again
	shared      map[parts.Reference]bool          // held in several places
	above       []reflect.Value                   // the references that lead to the node being visited
	detoursLeft int
}

// A node is a part of the value.
type node struct {
	v        reflect.Value // settable
	commit   func()        // carries a change to v into the maps and interfaces around it
	path     string        // without indexes
	label    string        // with them
	via      *detour       // the nearest one above it, or nil
	inMapKey bool          // where a pointer is an identity, which a copy would not have
}

// part returns the node for v, a part of n, whose path and label go on as given.
func (n node) part(v reflect.Value, path, label string) node {
	n.v, n.path, n.label = v, n.path+path, n.label+label
	return n
}

func (n node) set(v reflect.Value) {
	n.v.Set(v)
	n.commit()
}

func (n node) String() string {
	if n.label == "" {
		return "the value"
	}
	return strings.TrimPrefix(n.label, ".")
}

func (s *probe) problem(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.problems, text) {
		s.problems = append(s.problems, text)
	}
}

// optionFor returns the option that covers a node, or nil.
func (s *probe) optionFor(n node) (found *Option) {
	for i, o := range s.options {
		for _, path := range o.paths {
			if strings.HasPrefix(n.path+".", "."+strings.ReplaceAll(path, "[]", "")+".") {
				if found = &s.options[i]; !slices.Contains(s.used, path) {
					s.used = append(s.used, path)
				}
			}
		}
	}
	return found
}

// with runs f while a node has another value.
func with(n node, v reflect.Value, f func()) {
	change := func() {
		old := parts.Settable(n.v)
		n.set(v)
		defer n.set(old)
		f()
	}
	if n.via == nil {
		change()
	} else {
		with(n.via.at, n.via.private, change)
	}
}

// tryKey returns the key of the value as it is now, or why there is none.
func (s *probe) tryKey() (key []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the key function panicked: %s", describePanic(cause))
		}
	}()
	return s.key(), nil
}

// try gives a node another value, and checks what that does to the key.
func (s *probe) try(n node, v reflect.Value, want []byte) {
	change := fmt.Sprintf("changing %s from %s to %s", n, show(n.v), show(v))
	with(n, v, func() {
		switch got, err := s.tryKey(); {
		case err != nil:
			s.problem("after %s, %v", change, err)
		case s.optionFor(n) != nil && !bytes.Equal(got, want):
			s.problem("%s changes the key, but it must not matter", change)
		case s.optionFor(n) == nil && bytes.Equal(got, want):
			s.problem("%s does not change the key", change)
		}
	})
}

// maxAllPairs is the number of strings or lists up to which any two are taken
// to be neighbours in the key. Past it, only those that are so in the value are.
const maxAllPairs = 24

// moveBoundaries checks that it matters which of two neighbours something belongs to.
func (s *probe) moveBoundaries() {
	for _, nodes := range [][]node{s.texts, s.lists} {
		for i, a := range nodes {
			for j, b := range nodes {
				if i != j && (len(nodes) <= maxAllPairs || j == i+1) {
					s.moveBoundary(a, b)
				}
			}
		}
	}
}

func (s *probe) moveBoundary(a, b node) {
	var longA, longB reflect.Value
	if isText(a.v.Type()) {
		longA = reflect.ValueOf(textOf(a.v) + "x").Convert(a.v.Type())
		longB = reflect.ValueOf("x" + textOf(b.v)).Convert(b.v.Type())
	} else if a.v.Type() == b.v.Type() && !strings.HasPrefix(a.label, b.label+"[") && !strings.HasPrefix(b.label, a.label+"[") {
		item := reflect.MakeSlice(a.v.Type(), 1, 1)
		if v, ok := changed(item.Index(0)); ok {
			item.Index(0).Set(v)
		} else if a.v.Len() > 0 {
			item.Index(0).Set(a.v.Index(0))
		} else {
			return
		}
		longA = reflect.AppendSlice(a.v.Slice3(0, a.v.Len(), a.v.Len()), item)
		longB = reflect.AppendSlice(item, b.v)
	} else {
		return
	}
	var keys [2][]byte
	var errs [2]error
	with(a, longA, func() { keys[0], errs[0] = s.tryKey() })
	with(b, longB, func() { keys[1], errs[1] = s.tryKey() })
	// If the key is the same as before, a field does not count at all, which has been said.
	if errs == [2]error{} && bytes.Equal(keys[0], keys[1]) && !bytes.Equal(keys[0], s.key()) {
		s.problem("moving the boundary between %s and %s does not change the key: %s,%s against %s,%s", a, b, show(longA), show(b.v), show(a.v), show(longB))
	}
}
