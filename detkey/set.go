package detkey

import (
	"fmt"
	"reflect"
)

// checkSet says why a field of type t cannot be a set, or returns nil.
func checkSet(t reflect.Type) error {
	switch {
	case t.Kind() != reflect.Slice:
		return fmt.Errorf(`detkey:"set" needs a slice, not %s`, t)
	case hasMarshaler(t):
		return fmt.Errorf(`detkey:"set" cannot apply to %s, which has its own marshaler`, t)
	case isBase64(t):
		return fmt.Errorf(`detkey:"set" cannot apply to %s, which is written as base64`, t)
	}
	return nil
}

// setWriter returns the writer for a set of the slice type t. A nil set is the empty set.
func setWriter(t reflect.Type) writer {
	element := planFor(t.Elem())
	return func(e *encoder, v reflect.Value) *fault {
		if f := e.enter(v); f != nil {
			return f
		}
		return e.leave(e.writeSet(v, element))
	}
}

// A span locates an item in the output, from the start of the first item.
type span struct{ start, end int }

func (s span) of(items []byte) []byte { return items[s.start:s.end] }

// takeBack removes the output from start on, and returns it. The result is
// valid until the next call.
func (e *encoder) takeBack(start int) []byte {
	e.spare = append(e.spare[:0], e.out[start:]...)
	e.out = e.out[:start]
	return e.spare
}

func (e *encoder) writeSet(v reflect.Value, element *plan) *fault {
	if f := e.open('['); f != nil {
		return f
	}
	first, outer := len(e.out), len(e.spans)
	for i := range v.Len() {
		start := len(e.out)
		if f := element.write(e, v.Index(i)); f != nil {
			return f.atIndex(i)
		}
		e.spans = append(e.spans, span{start - first, len(e.out) - first})
	}
	items, spans := e.takeBack(first), e.spans[outer:]
	e.spans = e.spans[:outer]
	out := e.out // going through e, as endItem does, makes a large set about 3% slower
	for _, i := range e.sorter.distinct(items, spans) {
		out = append(append(out, spans[i].of(items)...), ',')
	}
	e.out = out
	e.close(']')
	return nil
}
