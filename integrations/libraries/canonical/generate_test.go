package canonical

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strconv"
	"time"
)

// A generator draws types and values for which detkey adds no rule to
// encoding/json: there are no sets, times are in UTC, and nothing is refused.
type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

type (
	jsonByValue   struct{ S string }
	jsonByPointer struct{ N int8 }
	textByValue   int16
	textByPointer uint8
	zeroIfOdd     int8
	zeroByPointer struct{ B bool }
)

func (v jsonByValue) MarshalJSON() ([]byte, error) {
	return json.MarshalIndent(struct{ Z, A string }{v.S, "<>"}, "", " ")
}
func (p *jsonByPointer) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "[%d.0e1]", p.N), nil }
func (v textByValue) MarshalText() ([]byte, error)    { return fmt.Appendf(nil, "<%d>", int(v)), nil }
func (p *textByPointer) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "#%d", int(*p)), nil }
func (v zeroIfOdd) IsZero() bool                      { return v%2 != 0 }
func (p *zeroByPointer) IsZero() bool                 { return p.B }

func typesOf(values ...any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}

var (
	keyTypes  = typesOf("", "", 0, uint8(0), textByValue(0), netip.Addr{}, time.Time{})
	leafTypes = append(typesOf(
		false, "", "", 0, int8(0), int64(0), uint16(0), uint64(0), uintptr(0), float32(0), 0.0, []byte{},
		json.Number(""), json.RawMessage{}, time.Time{}, netip.Addr{}, map[string]any{}, map[string]string{},
		jsonByValue{}, jsonByPointer{}, textByValue(0), textByPointer(0), zeroIfOdd(0), zeroByPointer{},
	), reflect.TypeFor[any]())
)

func (g generator) typ(depth int) reflect.Type {
	if depth <= 0 {
		return pick(g, leafTypes...)
	}
	switch g.IntN(8) {
	case 0:
		return reflect.PointerTo(g.typ(depth - 1))
	case 1:
		return reflect.SliceOf(g.typ(depth - 1))
	case 2:
		return reflect.ArrayOf(g.IntN(3), g.typ(depth-1))
	case 3:
		return reflect.MapOf(pick(g, keyTypes...), g.typ(depth-1))
	case 4, 5:
		return g.structType(depth)
	}
	return g.typ(0)
}

// structType draws from few names, so that fields often hide each other.
func (g generator) structType(depth int) reflect.Type {
	var fields []reflect.StructField
	for _, i := range g.Perm(6)[:g.IntN(6)] {
		field := reflect.StructField{Name: string(rune('A' + i))}
		if depth > 0 && g.IntN(4) == 0 {
			field.Anonymous, field.Type = true, g.structType(depth-1)
			if g.IntN(2) == 0 {
				field.Type = reflect.PointerTo(field.Type)
			}
		} else {
			field.Type = g.typ(depth - 1)
		}
		if g.IntN(3) > 0 {
			field.Tag = reflect.StructTag(`json:"` + pick(g, "", "", "", "", "", "-", "A", "B", "a", "<b>", "é", "ｚ", "𝐳") +
				pick(g, "", ",", ",omitempty", ",omitzero", ",string", ",omitempty,omitzero", ",omitzero,string") + `"`)
		}
		fields = append(fields, field)
	}
	return reflect.StructOf(fields)
}

func (g generator) value(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	if g.IntN(6) == 0 {
		return v
	}
	switch p := v.Addr().Interface().(type) {
	case *time.Time:
		*p = time.Unix(g.Int64N(1<<35), pick(g, 0, 5e8, g.Int64N(1e9))).UTC()
	case *netip.Addr:
		*p = netip.AddrFrom4([4]byte{192, 0, 2, byte(g.Uint32())})
	case *json.Number:
		*p = json.Number(strconv.FormatFloat(g.float(), pick[byte](g, 'e', 'E', 'f', 'g'), -1, 64))
	case *json.RawMessage:
		*p, _ = json.MarshalIndent(struct{ Z, A any }{g.text(), []float64{g.float()}}, "", "\t")
	default:
		g.fill(v, depth)
	}
	return v
}

func (g generator) fill(v reflect.Value, depth int) {
	switch t := v.Type(); {
	case v.CanInt():
		v.SetInt(g.Int64N(1<<54) - 1<<53)
	case v.CanUint():
		v.SetUint(g.Uint64N(1 << 53))
	case v.CanFloat():
		if x := g.float(); !v.OverflowFloat(x) {
			v.SetFloat(x)
		}
	case t.Kind() == reflect.Bool:
		v.SetBool(true)
	case t.Kind() == reflect.String:
		v.SetString(g.text())
	case t.Kind() == reflect.Pointer:
		v.Set(g.value(t.Elem(), depth).Addr())
	case t.Kind() == reflect.Interface && depth > 0:
		v.Set(g.value(g.typ(depth-1), depth-1))
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			v.Field(i).Set(g.value(t.Field(i).Type, depth))
		}
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range g.IntN(5) {
			v.SetMapIndex(g.value(t.Key(), 0), g.value(t.Elem(), depth))
		}
	case t.Kind() == reflect.Slice:
		n := g.IntN(4)
		v.Set(reflect.MakeSlice(t, n, n))
		fallthrough
	case t.Kind() == reflect.Array:
		for i := range v.Len() {
			v.Index(i).Set(g.value(t.Elem(), depth))
		}
	}
}

func (g generator) float() float64 {
	x := pick(g, math.Float64frombits(g.Uint64()), g.NormFloat64()*math.Pow10(g.IntN(40)-15),
		math.Pow10(g.IntN(40)-15), float64(g.IntN(1000))/100, math.Copysign(0, -1))
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}

var alphabet = []rune("ab1 \"\\/<&\x00\b\n\x1f\x7f\u0080é\u2028\ud7ff\ue000\ufb33\ufffd\uffff\U00010000😀\U0010ffff")

func (g generator) text() string {
	runes := make([]rune, g.IntN(4))
	for i := range runes {
		runes[i] = pick(g, alphabet...)
	}
	return string(runes)
}
