package detkey

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
)

// A method is one of the two ways in which a type can marshal itself.
type method struct {
	name   string
	iface  reflect.Type
	call   func(receiver any) ([]byte, error)
	lookUp func(reflect.Type) (reflect.Method, bool) // by a constant name, or the linker would keep every method of the program
	write  func(e *encoder, output string) *fault
}

var marshalJSON = &method{
	name:   "MarshalJSON",
	iface:  reflect.TypeFor[json.Marshaler](),
	call:   func(receiver any) ([]byte, error) { return receiver.(json.Marshaler).MarshalJSON() },
	lookUp: func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalJSON") },
	write:  (*encoder).writeJSON,
}

var marshalText = &method{
	name:   "MarshalText",
	iface:  reflect.TypeFor[encoding.TextMarshaler](),
	call:   func(receiver any) ([]byte, error) { return receiver.(encoding.TextMarshaler).MarshalText() },
	lookUp: func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalText") },
	write:  (*encoder).writeString,
}

// hasMarshaler reports whether an addressable value of type t marshals itself.
func hasMarshaler(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(marshalJSON.iface) || p.Implements(marshalText.iface)
}

// withMarshalers returns a writer that tries MarshalJSON, MarshalText and fallback, in that order.
func withMarshalers(t reflect.Type, fallback writer) writer {
	return marshalJSON.before(t, marshalText.before(t, fallback))
}

// before returns a writer that uses m where a value of type t has it, and otherwise next.
func (m *method) before(t reflect.Type, next writer) writer {
	onValue, onAddress := t.Implements(m.iface), reflect.PointerTo(t).Implements(m.iface)
	if !onValue && !onAddress {
		return next
	}
	return func(e *encoder, v reflect.Value) *fault {
		switch {
		case onAddress && v.CanAddr():
			v = v.Addr()
		case !onValue:
			return next(e, v)
		}
		v, ok := m.receiver(v)
		if !ok {
			return e.writeNull()
		}
		output, err := m.output(v)
		if err != nil {
			return &fault{cause: err}
		}
		return m.write(e, string(output))
	}
}

// receiver returns the value on which to call m, or false if v counts as nil.
// As in encoding/json, a nil pointer inside an interface gets the call, unless
// the method has a value receiver and could only panic.
func (m *method) receiver(v reflect.Value) (_ reflect.Value, ok bool) {
	if isNil(v) {
		return v, false
	}
	if v.Kind() == reflect.Interface {
		v = v.Elem()
		return v, !isNil(v) || !v.Type().Elem().Implements(m.iface)
	}
	return v, true
}

// isNil reports whether v is a nil pointer or a nil interface.
func isNil(v reflect.Value) bool {
	return (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil()
}

// output calls m on v. If that yields a time, it returns the time in UTC.
func (m *method) output(v reflect.Value) ([]byte, error) {
	if !v.CanInterface() {
		return nil, fmt.Errorf("cannot call %s on an unexported embedded field", m.name)
	}
	times := m.timesOf(v.Type())
	if times.refusal != nil {
		return nil, times.refusal
	}
	if times.borrowed && times.allNil(v) {
		return nil, fmt.Errorf("%s is that of an embedded time, which is nil", m.name)
	}
	got := m.try(v.Interface())
	if t, ok := times.source(v, m, got, 0); ok {
		utc, err := inUTC(t)
		if err != nil {
			return nil, err
		}
		return m.call(utc)
	}
	if got.err != nil {
		return nil, fmt.Errorf("%s: %w", m.name, got.err)
	}
	return got.output, nil
}

// An outcome is what a call of a marshaler returned. Failures are compared too,
// as a time can fail in its own zone and still have a form in UTC.
type outcome struct {
	output []byte
	err    error
}

func (m *method) try(receiver any) outcome {
	output, err := m.call(receiver)
	return outcome{output, err}
}

func (a outcome) equal(b outcome) bool {
	if a.err != nil && b.err != nil {
		return a.err.Error() == b.err.Error()
	}
	return a.err == nil && b.err == nil && bytes.Equal(a.output, b.output)
}
