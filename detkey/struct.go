package detkey

import "reflect"

func structWriter(t reflect.Type) writer {
	if isTime(t) {
		return func(*encoder, reflect.Value) *fault {
			return refuse("%s is a time without a marshaler, and would be written as {}", t)
		}
	}
	fields, bad := fieldsOf(t)
	if bad != nil {
		return func(*encoder, reflect.Value) *fault { return (&fault{cause: bad.cause}).inField(bad.selector) }
	}
	return func(e *encoder, v reflect.Value) *fault {
		if f := e.open('{'); f != nil {
			return f
		}
		for i := range fields {
			field := &fields[i]
			value, ok := fieldAt(v, field.index)
			if !ok || field.omit != nil && field.omit(value) {
				continue
			}
			e.out = append(e.out, field.label...)
			if f := field.write(e, value); f != nil {
				return f.inField(field.selector)
			}
			e.endItem()
		}
		e.close('}')
		return nil
	}
}

// fieldAt follows index from the struct v, or reports false at a nil pointer.
func fieldAt(v reflect.Value, index []int) (reflect.Value, bool) {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				return v, false
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v, true
}
