package detkey_test

import (
	"encoding"
	"encoding/json"
	"errors"
	"testing"

	"github.com/detvet/detvet/detkey"
)

func TestPointerReceiversNeedAnAddress(t *testing.T) {
	type pair struct {
		J byPointer
		T textByPointer
	}
	const called, notCalled = `{"J":{"a":"A","z":1},"T":"<text>"}`, `{"J":{"N":0},"T":{"N":0}}`
	expect(t, &pair{}, called)
	expect(t, []pair{{}}, `[`+called+`]`)
	expect(t, pair{}, notCalled)
	expect(t, [1]pair{}, `[`+notCalled+`]`)
	expect(t, &map[int]pair{1: {}}, `{"1":`+notCalled+`}`)
}

func TestChoiceOfMarshaler(t *testing.T) {
	expect(t, both{}, `"json"`)
	expect(t, []encoding.TextMarshaler{both{}, nil}, `["text",null]`)
	expect(t, (*byPointer)(nil), `null`)
	expect(t, []json.Marshaler{(*byPointer)(nil), (*both)(nil)}, `["nil receiver",null]`)
}

func TestMarshalerErrorsAreWrapped(t *testing.T) {
	for _, v := range []any{label{Text: "!"}, map[label]int{{Text: "!"}: 1}} {
		if _, err := detkey.Marshal(v); !errors.Is(err, errLabel) {
			t.Errorf("the error for a %T is %v, which does not wrap the marshaler's", v, err)
		}
	}
}

var invalidJSON = []string{
	``, ` `, `{`, `[1,]`, `[,1]`, `[1 2]`, `{"a":1,}`, `{,}`, `{"a" 1}`, `{a:1}`, `1 2`, `nul`, `nullx`, "1\x00",
	`"a`, `"\`, `"\x"`, `"\u12"`, `"\u+123"`, "\"\n\"", "\ufeff1",
}

func TestMarshalerOutputIsChecked(t *testing.T) {
	for _, text := range invalidJSON {
		if got, err := detkey.Marshal(raw(text)); err == nil {
			t.Errorf("%q is accepted as %s", text, got)
		}
	}
	for _, text := range []string{`"\ud800"`, `"\udc00\ud800"`, `"\ud800\u0041"`, `"\ud800x"`, `{"\udfff":1}`} {
		expectRefusal(t, []raw{raw(text)}, "value[0]", "lone surrogate")
	}
	expectRefusal(t, []raw{raw(`{"k":[{"a":1,"b":2,"\u0061":1}]}`)}, `value[0]["k"][0]`, `duplicate key "a"`)
	expectRefusal(t, []raw{raw("\"\xed\xa0\x80\"")}, "value[0]", "invalid UTF-8")
	expectRefusal(t, label{Text: "\xc3"}, "label", "invalid UTF-8")
	expect(t, raw(`"\ufffd\u2028\u003c\u007f\b\/"`), "\"\ufffd\u2028<\x7f\\b/\"")
}

// nested calls Marshal from within Marshal.
type nested struct{ inner any }

func (n nested) MarshalJSON() ([]byte, error) { return detkey.Marshal(n.inner) }

type panics struct{}

func (panics) MarshalJSON() ([]byte, error) { panic("in the marshaler") }

func TestCallsDoNotDisturbEachOther(t *testing.T) {
	first, _ := detkey.Marshal("first")
	func() {
		defer func() {
			if recover() == nil {
				t.Error("a marshaler's panic is lost")
			}
		}()
		detkey.Marshal([]any{[]any{panics{}}})
	}()
	expect(t, []any{1, nested{set([]int{3, 2})}, 4}, `[1,{"F":[2,3]},4]`)
	if string(first) != `"first"` {
		t.Errorf("an earlier result has become %s", first)
	}
}
