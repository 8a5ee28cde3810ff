package dettest

import (
	"bytes"
	"reflect"

	"github.com/detvet/detvet/dettest/internal/parts"
)

// extraDetours bounds the detours, beyond one for each reference in the value.
// Thirty nodes that each point twice to the next have a billion paths.
const extraDetours = 1000

// A detour gives one node a copy of its own of data that it shares, while something below it is changed.
//
//	v := Pair{A: p, B: p}
//	v.B.N++ // changes v.A.N too, so a key that reads only A would seem to cover B
type detour struct {
	at      node
	private reflect.Value
}

// through returns a node for private, which takes n's place whenever that node or one below it is changed.
func (n node) through(private reflect.Value) node {
	below := n
	below.v, below.commit, below.via = private, func() {}, &detour{n, private}
	return below
}

// follow calls visit for a pointer, a slice or a map that is not empty, unless it has been visited.
func (s *probe) follow(n node, want []byte, visit func(node)) {
	for _, above := range s.above {
		if parts.ReferenceOf(above) == parts.ReferenceOf(n.v) {
			return
		}
	}
	if s.shared[parts.ReferenceOf(n.v)] && !n.inMapKey {
		n = s.unshare(n, want)
	}
	at := parts.ReferenceOf(n.v)
	if _, seen := s.seen[at]; seen {
		return
	}
	target := parts.Settable(n.v)
	s.seen[at] = target
	s.above = append(s.above, target)
	visit(n)
	s.above = s.above[:len(s.above)-1]
}

// unshare returns a node that shares nothing but the cycles back to what is above it.
// It returns n if the key tells the copy from the original: then the address is what n contributes.
func (s *probe) unshare(n node, want []byte) node {
	if s.detoursLeft--; s.detoursLeft < 0 {
		if s.detoursLeft == -1 {
			s.problem("shared data is reached by too many paths to try each, such as %s; name some with dettest.Skip", n)
		}
		return n
	}
	c := newCopier(s.shared)
	for _, above := range s.above {
		c.copies[parts.ReferenceOf(above)] = above
	}
	private, same := c.copy(n.v), false
	with(n, private, func() {
		got, err := s.tryKey()
		same = err == nil && bytes.Equal(got, want)
	})
	if !same {
		return n
	}
	return n.through(private)
}
