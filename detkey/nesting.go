package detkey

import (
	"math/bits"
	"reflect"
)

// maxDepth bounds both the open arrays and objects and the length of the trail,
// and with them the stack.
const maxDepth = 10_000

func tooDeep() *fault { return refuse("more than %d levels of nesting", maxDepth) }

// open starts an array or an object.
func (e *encoder) open(bracket byte) *fault {
	if e.depth == maxDepth {
		return tooDeep()
	}
	e.depth++
	e.out = append(e.out, bracket)
	return nil
}

// endItem follows each element of an array and each member of an object.
func (e *encoder) endItem() { e.out = append(e.out, ',') }

// close ends an array or an object. The bracket replaces the comma of the last item.
func (e *encoder) close(bracket byte) {
	e.depth--
	if last := len(e.out) - 1; e.out[last] == ',' {
		e.out = e.out[:last]
	}
	e.out = append(e.out, bracket)
}

// A visit identifies a pointer, slice or map. The address is not enough: a
// struct shares it with its first field, and a slice with its prefixes.
type visit struct {
	address uintptr
	length  int
	typ     reflect.Type
}

// enter adds the pointer, slice or map v to the trail.
//
// A walk that meets a cycle goes round it for ever, so it is enough to compare
// with one earlier visit, at the last power of two (Brent's method).
func (e *encoder) enter(v reflect.Value) *fault {
	here := visit{address: v.Pointer(), typ: v.Type()}
	if v.Kind() == reflect.Slice {
		here.length = v.Len()
	}
	n := len(e.trail)
	e.trail = append(e.trail, here)
	if n == maxDepth || n > 0 && e.trail[1<<(bits.Len(uint(n))-1)-1] == here {
		return e.leave(endless(e.trail))
	}
	return nil
}

// leave undoes enter, and passes on f, which is the outcome of the visit.
func (e *encoder) leave(f *fault) *fault {
	e.trail = e.trail[:len(e.trail)-1]
	if f != nil && f.cycleAt > 0 && f.cycleAt == len(e.trail) {
		f.steps = nil
	}
	return f
}

// endless says why a trail cannot go on.
func endless(trail []visit) *fault {
	seen := make(map[visit]bool, len(trail))
	for i, v := range trail {
		if seen[v] {
			f := refuse("a cycle: the value contains itself")
			f.cycleAt = i
			return f
		}
		seen[v] = true
	}
	return tooDeep()
}
