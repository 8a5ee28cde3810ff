package detkey

import (
	"encoding/base64"
	"reflect"
)

func arrayWriter(t reflect.Type) writer {
	element := planFor(t.Elem())
	return func(e *encoder, v reflect.Value) *fault {
		if f := e.open('['); f != nil {
			return f
		}
		for i := range v.Len() {
			if f := element.write(e, v.Index(i)); f != nil {
				return f.atIndex(i)
			}
			e.endItem()
		}
		e.close(']')
		return nil
	}
}

func sliceWriter(t reflect.Type) writer {
	if isBase64(t) {
		return (*encoder).writeBase64
	}
	elements := arrayWriter(t)
	return func(e *encoder, v reflect.Value) *fault {
		if v.IsNil() {
			return e.writeNull()
		}
		if f := e.enter(v); f != nil {
			return f
		}
		return e.leave(elements(e, v))
	}
}

// isBase64 reports whether the slice type t is written as a string.
func isBase64(t reflect.Type) bool {
	return t.Elem().Kind() == reflect.Uint8 && !hasMarshaler(t.Elem())
}

func (e *encoder) writeBase64(v reflect.Value) *fault {
	if v.IsNil() {
		return e.writeNull()
	}
	e.out = append(base64.StdEncoding.AppendEncode(append(e.out, '"'), v.Bytes()), '"')
	return nil
}
