package detkey

import (
	"fmt"
	"reflect"
	"time"
)

// inUTC returns t in UTC, or an error if RFC 3339 cannot express it there.
func inUTC(t time.Time) (time.Time, error) {
	t = t.UTC()
	if year := t.Year(); year < 0 || year > 9999 {
		return t, fmt.Errorf("RFC 3339 has no form for the year %d", year)
	}
	return t, nil
}

func (e *encoder) writeTimeValue(v reflect.Value) *fault {
	if !v.CanInterface() {
		return refuse("cannot read a time that is embedded under an unexported name")
	}
	t, _ := reflect.TypeAssert[time.Time](v)
	t, err := inUTC(t)
	if err != nil {
		return &fault{cause: err}
	}
	e.out = append(t.AppendFormat(append(e.out, '"'), time.RFC3339Nano), '"')
	return nil
}

// isTime reports whether t is time.Time or a type defined from it.
func isTime(t reflect.Type) bool { return t.Kind() == reflect.Struct && t.ConvertibleTo(timeType) }
