package detkey

import (
	"encoding/json"
	"reflect"
	"strconv"
	"sync"
	"time"
)

// A writer appends the canonical JSON of v to the output.
type writer func(e *encoder, v reflect.Value) *fault

// A plan holds the writer of one type. It makes the writer on first use, so a
// type can refer to itself.
type plan struct {
	typ    reflect.Type
	once   sync.Once
	writer writer
}

var plans sync.Map // reflect.Type to *plan

var (
	numberType = reflect.TypeFor[json.Number]()
	timeType   = reflect.TypeFor[time.Time]()
)

func planFor(t reflect.Type) *plan {
	p, ok := plans.Load(t)
	if !ok {
		p, _ = plans.LoadOrStore(t, &plan{typ: t})
	}
	return p.(*plan)
}

func (p *plan) write(e *encoder, v reflect.Value) *fault {
	p.once.Do(func() { p.writer = newWriter(p.typ) })
	return p.writer(e, v)
}

func newWriter(t reflect.Type) writer {
	switch t {
	case timeType:
		return (*encoder).writeTimeValue
	case reflect.PointerTo(timeType):
		return pointerWriter(planFor(timeType).write)
	}
	return withMarshalers(t, kindWriter(t))
}

// kindWriter returns the writer that t has when no marshaler applies.
func kindWriter(t reflect.Type) writer {
	switch k := t.Kind(); {
	case t == numberType:
		return func(e *encoder, v reflect.Value) *fault { return e.writeLiteral(numberText(v)) }
	case k == reflect.Bool:
		return func(e *encoder, v reflect.Value) *fault {
			e.out = strconv.AppendBool(e.out, v.Bool())
			return nil
		}
	case isSigned(k):
		return func(e *encoder, v reflect.Value) *fault { return e.writeInt(v.Int()) }
	case isUnsigned(k):
		return func(e *encoder, v reflect.Value) *fault { return e.writeUint(v.Uint()) }
	case isFloat(k):
		size := t.Bits()
		return func(e *encoder, v reflect.Value) *fault { return e.writeFloat(v.Float(), size) }
	case k == reflect.String:
		return func(e *encoder, v reflect.Value) *fault { return e.writeString(v.String()) }
	case k == reflect.Interface:
		return func(e *encoder, v reflect.Value) *fault { return e.writeAny(v.Interface()) }
	case k == reflect.Pointer:
		return pointerWriter(planFor(t.Elem()).write)
	case k == reflect.Struct:
		return structWriter(t)
	case k == reflect.Map:
		return mapWriter(t)
	case k == reflect.Slice:
		return sliceWriter(t)
	case k == reflect.Array:
		return arrayWriter(t)
	}
	return func(*encoder, reflect.Value) *fault { return refuse("JSON has no form for %s", t) }
}

func isSigned(k reflect.Kind) bool   { return reflect.Int <= k && k <= reflect.Int64 }
func isUnsigned(k reflect.Kind) bool { return reflect.Uint <= k && k <= reflect.Uintptr }
func isFloat(k reflect.Kind) bool    { return k == reflect.Float32 || k == reflect.Float64 }

func pointerWriter(target writer) writer {
	return func(e *encoder, v reflect.Value) *fault {
		if v.IsNil() {
			return e.writeNull()
		}
		if f := e.enter(v); f != nil {
			return f
		}
		return e.leave(target(e, v.Elem()))
	}
}

// writeAny writes v. The commonest types need no plan.
func (e *encoder) writeAny(v any) *fault {
	switch v := v.(type) {
	case nil:
		return e.writeNull()
	case string:
		return e.writeString(v)
	case float64:
		return e.writeFloat(v, 64)
	case int:
		return e.writeInt(int64(v))
	}
	return planFor(reflect.TypeOf(v)).write(e, reflect.ValueOf(v))
}

func (e *encoder) writeNull() *fault {
	e.out = append(e.out, "null"...)
	return nil
}
