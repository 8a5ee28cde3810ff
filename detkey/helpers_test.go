package detkey_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/detvet/detvet/detkey"
)

type raw = json.RawMessage

// noon is 12:00 UTC, seen from a zone where it is the next day.
var noon = time.Date(2024, 3, 1, 1, 0, 0, 0, time.FixedZone("", 13*60*60))

const noonJSON = `"2024-02-29T12:00:00Z"`

func expect(t *testing.T, v any, want string) {
	t.Helper()
	got, err := detkey.Marshal(v)
	if err != nil || string(got) != want {
		t.Errorf("Marshal of a %T:\n got %s, %v\nwant %s", v, got, err, want)
	}
	if sum, err := detkey.Sum(v); err != nil || sum != sha256.Sum256([]byte(want)) {
		t.Errorf("Sum of a %T is %x, %v, which is not the SHA-256 of %s", v, sum, err, want)
	}
}

// expectRefusal checks that the error starts with the path and holds the reason.
func expectRefusal(t *testing.T, v any, path, reason string) {
	t.Helper()
	got, err := detkey.Marshal(v)
	if got != nil || err == nil || !strings.HasPrefix(err.Error(), "detkey: "+path+": ") || !strings.Contains(err.Error(), reason) {
		t.Errorf("Marshal of a %T:\n got %.200s, %v\nwant an error at %s with %q", v, got, err, path, reason)
		return
	}
	if sum, sumErr := detkey.Sum(v); sum != [32]byte{} || sumErr == nil || sumErr.Error() != err.Error() {
		t.Errorf("Sum of a %T gives %x, %v, and Marshal gives %v", v, sum, sumErr, err)
	}
}

// tagged returns a struct whose one field F holds v. It can have a tag that vet would reject.
func tagged(tag reflect.StructTag, v any) any {
	s := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeOf(v), Tag: tag}})).Elem()
	s.Field(0).Set(reflect.ValueOf(v))
	return s.Interface()
}

func set(v any) any { return tagged(`detkey:"set"`, v) }

type (
	// byPointer has a marshaler only where it has an address.
	byPointer struct{ N int }
	// textByPointer likewise, for MarshalText.
	textByPointer struct{ N int }
	// both has the two marshalers.
	both struct{}
	// label is written as its text, and fails if that starts with "!".
	label struct {
		Text  string
		Extra int
	}
	// shout is a string with a MarshalText, which a map key does not use.
	shout string
	// level is a byte with a MarshalText.
	level uint8
)

var errLabel = errors.New("bad label")

func (p *byPointer) MarshalJSON() ([]byte, error) {
	if p == nil {
		return []byte(`"nil receiver"`), nil
	}
	return []byte(` {"z": 1.0, "a": "\u0041"} `), nil
}
func (*textByPointer) MarshalText() ([]byte, error) { return []byte("<text>"), nil }
func (both) MarshalJSON() ([]byte, error)           { return []byte(`"json"`), nil }
func (both) MarshalText() ([]byte, error)           { return []byte("text"), nil }
func (s shout) MarshalText() ([]byte, error)        { return []byte(strings.ToUpper(string(s))), nil }
func (l level) MarshalText() ([]byte, error)        { return []byte{'L', '0' + byte(l)}, nil }

func (l label) MarshalText() ([]byte, error) {
	if strings.HasPrefix(l.Text, "!") {
		return nil, errors.Join(errors.New(l.Text), errLabel)
	}
	return []byte(l.Text), nil
}

func addressOf[T any](v T) *T { return &v }
