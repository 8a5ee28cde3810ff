package deterministic

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
)

type namer interface{ name() string }

type fixedName struct{}

func (fixedName) name() string { return "fixed" }

type randomName struct{}

func (randomName) name() string {
	return strconv.Itoa(rand.Int()) // want `LeakyThroughInterface must be deterministic, but rand.Int is random, by way of randomName.name`
}

func greet(n namer) string { return "hello, " + n.name() }

//detvet:deterministic
func CleanThroughInterface() string { return greet(fixedName{}) }

//detvet:deterministic
func LeakyThroughInterface() string { return greet(randomName{}) }

type nonce struct{}

func (nonce) MarshalText() ([]byte, error) {
	return strconv.AppendInt(nil, rand.Int64(), 10), nil // want `LeakyMarshaler must be deterministic`
}

//detvet:deterministic
func LeakyMarshaler() ([]byte, error) { return json.Marshal(struct{ N nonce }{}) }

//detvet:deterministic
func CleanMarshalerSkipped() ([]byte, error) {
	return json.Marshal(struct {
		N nonce `json:"-"`
	}{})
}

type ticket int

func (ticket) String() string {
	return strconv.Itoa(rand.Int()) // want `LeakyStringer must be deterministic`
}

//detvet:deterministic
func LeakyStringer() string { return fmt.Sprint(ticket(1)) }

//detvet:deterministic
func CleanStringerSkipped() string { return fmt.Sprintf("%d", ticket(1)) }

// A call that cannot be resolved.

type service struct {
	names namer
	hook  func() int
	rules Rules
}

//detvet:deterministic
func (s *service) RefusedInterface() string {
	return s.names.name() // want `the call of s.names.name cannot be resolved; mark the interface's method`
}

//detvet:deterministic
func (s *service) RefusedField() int {
	return s.hook() // want `the call of s.hook cannot be resolved`
}

var Hook = func(float32) int { return 1 }

//detvet:deterministic
func RefusedExportedVariable() int {
	return Hook(1) // want `the call of Hook cannot be resolved`
}

var doubled = func(n int8) int8 { return 2 * n }

//detvet:deterministic
func CleanConstantVariable() int8 { return doubled(1) }

// A marked method of an interface is checked in its implementations.

type Rules interface {
	//detvet:deterministic
	Fee(amount int) int
	Describe() string
}

//detvet:deterministic
func (s *service) Charge(amount int) int { return amount + s.rules.Fee(amount) }

type flat struct{}

func (flat) Fee(int) int      { return 1 }
func (flat) Describe() string { return strconv.Itoa(rand.Int()) }

type lottery struct{}

func (lottery) Fee(amount int) int {
	return rand.N(amount) // want `lottery.Fee must be deterministic`
}
func (lottery) Describe() string { return "lottery" }

// unrelated has a method of that name, and does not implement Rules.
type unrelated struct{}

func (unrelated) Fee(amount int) int { return rand.N(amount) }

// What is handed in is checked where it is handed in.

//detvet:deterministic
func twice(f func() int) int { return f() + f() }

func passOn(f func() int) int { return twice(f) }

func CleanHandedIn() int { return twice(func() int { return 1 }) }

func LeakyHandedIn() int {
	return passOn(rand.Int) // want `rand.Int is handed to deterministic.passOn, so it must be deterministic`
}

//detvet:deterministic
func each(m map[string]int, f func(string) int) (sum int) {
	for name := range m {
		sum += f(name)
	}
	return sum
}

func CleanCallbackInAnyOrder() int {
	return each(map[string]int{"a": 1, "bb": 2}, func(name string) int { return len(name) })
}

func LeakyCallbackWithEffects() (names string) {
	each(map[string]int{"a": 1, "b": 2, "c": 3}, func(name string) int { // want `it is the order of the calls of`
		names += name
		return 0
	})
	return names
}

// A mark on an interface is one on each of its methods.
//
//detvet:deterministic
type Height interface {
	Revision() uint16
	Block() uint16
}

type header struct{ height Height }

//detvet:deterministic
func (h header) Sum() uint16 { return h.height.Revision() + h.height.Block() }

type guessed struct{}

func (guessed) Revision() uint16 { return 1 }
func (guessed) Block() uint16 {
	return uint16(rand.Int()) // want `guessed.Block must be deterministic`
}

var Format = strconv.Quote //detvet:ignore no importer sets it

//detvet:deterministic
func CleanVouchedVariable() string { return Format("x") }

type digest []byte

func (d digest) Format(f fmt.State, verb rune) {
	switch verb {
	case 'p':
		fmt.Fprintf(f, "%p", []byte(d))
	default:
		fmt.Fprintf(f, "%X", []byte(d))
	}
}

//detvet:deterministic
func CleanFormatMethod() string { return fmt.Sprint(digest{1}) }

//detvet:deterministic
func RefusedVerbP() string {
	return fmt.Sprintf("%p", digest{1}) // want `is printed as an address`
}
