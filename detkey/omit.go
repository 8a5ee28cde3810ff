package detkey

import "reflect"

type zeroReporter interface{ IsZero() bool }

var zeroReporterType = reflect.TypeFor[zeroReporter]()

// omitterFor returns the test for leaving f out, or nil if it is always written.
func omitterFor(f reflect.StructField, tags tags) func(reflect.Value) bool {
	switch {
	case tags.omitEmpty && tags.omitZero:
		isZero := zeroTest(f, tags)
		return func(v reflect.Value) bool { return isEmpty(v) || isZero(v) }
	case tags.omitEmpty:
		return isEmpty
	case tags.omitZero:
		return zeroTest(f, tags)
	}
	return nil
}

// isEmpty is the test of omitempty.
func isEmpty(v reflect.Value) bool {
	switch k := v.Kind(); k {
	case reflect.String, reflect.Slice, reflect.Array, reflect.Map:
		return v.Len() == 0
	case reflect.Bool, reflect.Pointer, reflect.Interface:
		return v.IsZero()
	default:
		return (isSigned(k) || isUnsigned(k) || isFloat(k)) && v.IsZero()
	}
}

// zeroTest returns the test of omitzero for f.
func zeroTest(f reflect.StructField, tags tags) func(reflect.Value) bool {
	test := reflect.Value.IsZero
	switch {
	case !f.IsExported(): // an embedded struct, whose methods reflection cannot call
	case f.Type.Implements(zeroReporterType):
		test = reportsZero
	case reflect.PointerTo(f.Type).Implements(zeroReporterType):
		test = addressReportsZero
	}
	if tags.set { // nil and empty are one set, so both are left out or neither is
		omitsEmpty := test(reflect.Zero(f.Type))
		return func(v reflect.Value) bool {
			if v.Len() == 0 {
				return omitsEmpty
			}
			return test(v)
		}
	}
	return test
}

func reportsZero(v reflect.Value) bool {
	if isNil(v) || v.Kind() == reflect.Interface && isNil(v.Elem()) {
		return true
	}
	return v.Interface().(zeroReporter).IsZero()
}

// addressReportsZero calls an IsZero with a pointer receiver. Unlike a
// marshaler, that is also called for a value with no address, on a copy.
func addressReportsZero(v reflect.Value) bool {
	if !v.CanAddr() {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	return reportsZero(v.Addr())
}
