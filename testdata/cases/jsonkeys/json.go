package jsonkeys

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func encode(v any) in.Result { data, _ := json.Marshal(v); return in.Result{Text: string(data)} }

func LeakyArray() in.Result {
	return encode(lib.Keys(in.Counts())) // want `reaches the JSON from json.Marshal`
}

func CleanMap() in.Result {
	return encode(in.Counts())
}

type document struct {
	Parts  map[string][]*part
	Hidden []string `json:"-"`
	cache  []string
}

type part struct{ Names []string }

func LeakyDeep() in.Result {
	p := &part{}
	doc := document{Parts: map[string][]*part{"a": {p}}}
	p.Names = lib.Keys(in.Counts()) // want `map order of m .* reaches the JSON from json\.Marshal`
	return encode(&doc)
}

func CleanSkippedFields() in.Result {
	return encode(document{Hidden: lib.Keys(in.Counts()), cache: lib.Keys(in.Counts())})
}

type sortedList []string

func (l sortedList) MarshalJSON() ([]byte, error) {
	return json.Marshal(slices.Sorted(slices.Values(l)))
}

func CleanOwnMethod() in.Result {
	return encode(struct{ List sortedList }{lib.Keys(in.Counts())})
}

type object map[string]int

func (o object) MarshalJSON() ([]byte, error) {
	b := []byte("{")
	for k, n := range o { // want `the text that MarshalJSON returns`
		b = fmt.Appendf(b, "%q:%d,", k, n)
	}
	return append(b[:len(b)-1], '}'), nil
}

func LeakyByHand() in.Result {
	return encode(object(in.Counts()))
}

func LeakyLines() in.Result {
	return in.Capture(func(w io.Writer) {
		for k := range in.Counts() { // want `map order of in\.Counts\(\) reaches the JSON from json\.NewEncoder\(w\)\.Encode`
			json.NewEncoder(w).Encode(k)
		}
	})
}

func CleanEachToItself() in.Result {
	out := map[string]json.RawMessage{}
	for k := range in.Counts() {
		out[k], _ = json.Marshal([]string{k})
	}
	return encode(out)
}

type Spec struct {
	Args  []string `json:"args"`
	Notes []string
}

func LeakyTaggedField() Spec {
	return Spec{Args: lib.Keys(in.Counts())} // want `a field with a json tag`
}

func Untagged() Spec { return Spec{Notes: lib.Keys(in.Counts())} }

func LeakyGobHashed() in.Result {
	var b bytes.Buffer
	gob.NewEncoder(&b).Encode(in.Counts()) // want `writes the maps in in.Counts\(\) in map order`
	return in.Hash(b.String())
}

func CleanGobReadBack() in.Result {
	var b bytes.Buffer
	var back map[string]int
	gob.NewEncoder(&b).Encode(in.Counts())
	gob.NewDecoder(&b).Decode(&back)
	return encode(back)
}

func CleanGobWithoutMaps() in.Result {
	var b bytes.Buffer
	gob.NewEncoder(&b).Encode(in.Names())
	return in.Hash(b.String())
}

type Target struct {
	Secret string `json:"secret"`
}

// The caller of AnySecret is likely to pass one entry, and may not encode the result.
func AnySecret(secrets map[string]int) (t Target) {
	for name := range secrets {
		t.Secret = name
	}
	return t
}

func LeakyFirstFewInATaggedField() Spec {
	return Spec{Args: lib.Keys(in.Counts())[:2]} // want `decides which entries`
}

func specOf(counts map[string]int) (s Spec) {
	for name := range counts { // want `a field with a json tag`
		s.Args = append(s.Args, name)
	}
	return s
}

func LeakyOneOfManyExits() Spec { return specOf(in.Counts()) }
func SecondExit() Spec          { return specOf(in.Counts()) }
func ThirdExit() Spec           { return specOf(in.Counts()) }
func FourthExit() Spec          { return specOf(in.Counts()) }
