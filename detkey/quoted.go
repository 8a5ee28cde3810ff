package detkey

import (
	"math"
	"reflect"
	"strconv"
	"strings"
)

// quotedWriter returns the writer for a field of type t with the json option
// ",string", or nil if the option does nothing for that type.
//
// RFC 8785 leaves the contents of a string alone. So the text between the quotes
// is that of json.Marshal, which is what another service receives.
func quotedWriter(t reflect.Type) writer {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		if target := quotedScalarWriter(t.Elem()); target != nil {
			return withMarshalers(t, pointerWriter(target))
		}
	}
	return quotedScalarWriter(t)
}

func quotedScalarWriter(t reflect.Type) writer {
	switch k := t.Kind(); {
	case k == reflect.String && t != numberType:
		return withMarshalers(t, (*encoder).writeQuotedString)
	case t == numberType, k == reflect.Bool, isSigned(k), isUnsigned(k), isFloat(k):
		return withMarshalers(t, (*encoder).writeQuotedScalar)
	}
	return nil
}

// writeQuotedScalar writes a boolean or a number in quotes. There an integer
// need not fit in a double.
func (e *encoder) writeQuotedScalar(v reflect.Value) (f *fault) {
	e.out = append(e.out, '"')
	switch {
	case v.Kind() == reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case v.CanInt():
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case v.CanUint():
		e.out = strconv.AppendUint(e.out, v.Uint(), 10)
	case v.CanFloat():
		if v.Float() == 0 && math.Signbit(v.Float()) {
			e.out = append(e.out, '-')
		}
		f = e.writeFloat(v.Float(), v.Type().Bits())
	default:
		text := numberText(v)
		f = checkLiteral(text)
		e.out = append(e.out, text...)
	}
	e.out = append(e.out, '"')
	return f
}

// innerEscapes are those that json.Marshal writes and RFC 8785 does not.
var innerEscapes = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "\u2028", `\u2028`, "\u2029", `\u2029`)

// writeQuotedString writes a string that holds the JSON of the string v.
func (e *encoder) writeQuotedString(v reflect.Value) *fault {
	start := len(e.out)
	if f := e.writeString(v.String()); f != nil {
		return f
	}
	inner := innerEscapes.Replace(string(e.out[start:]))
	e.out = e.out[:start]
	return e.writeString(inner)
}
