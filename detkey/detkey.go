package detkey

import (
	"bytes"
	"crypto/sha256"
	"reflect"
	"sync"
)

// Marshal returns v as canonical JSON (RFC 8785), or an error that names the
// first part of v that has no one spelling. It is safe for concurrent use.
func Marshal(v any) ([]byte, error) {
	e, err := encode(v)
	if err != nil {
		return nil, err
	}
	out := bytes.Clone(e.out)
	encoders.Put(e)
	return out, nil
}

// Sum returns the SHA-256 of the bytes that [Marshal] returns for v.
func Sum(v any) ([32]byte, error) {
	e, err := encode(v)
	if err != nil {
		return [32]byte{}, err
	}
	sum := sha256.Sum256(e.out)
	encoders.Put(e)
	return sum, nil
}

// An encoder holds the state of one call.
type encoder struct {
	out    []byte
	spare  []byte // a copy of the part of out that is being put in order
	spans  []span // the elements of the sets that are open, outermost first
	sorter sorter
	depth  int     // how many arrays and objects are open
	trail  []visit // the pointers, slices and maps between the root and the current value
}

// encoders holds only those that finished their work, so nothing is open in them.
var encoders = sync.Pool{New: func() any { return new(encoder) }}

// encode returns an encoder whose output is v.
func encode(v any) (*encoder, error) {
	e := encoders.Get().(*encoder)
	e.out = e.out[:0]
	if f := e.writeAny(v); f != nil {
		return nil, f.from(reflect.TypeOf(v))
	}
	return e, nil
}
