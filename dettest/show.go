package dettest

import (
	"reflect"

	"github.com/detvet/detvet/dettest/internal/parts"
)

// show prints a part of an input within a sentence.
func show(v reflect.Value) string { return parts.Format(v, 60) }

// abbreviate prints a whole input.
func abbreviate[T any](input T) string { return parts.Format(reflect.ValueOf(&input).Elem(), 400) }

func describePanic(cause any) string {
	switch cause := cause.(type) {
	case error:
		return cause.Error()
	case string:
		return cause
	}
	return abbreviate(cause)
}
