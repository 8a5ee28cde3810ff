package mapiter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/cases/in"
)

// The engine cannot tell what these tables hold.
var (
	renderers = []func(io.Writer, string){func(w io.Writer, s string) { io.WriteString(w, s) }}
	retriers  = []func(func() []string) []string{func(try func() []string) []string { return try() }}
	encoders  = map[reflect.Kind]func(reflect.Value) string{reflect.Slice: func(v reflect.Value) string { return fmt.Sprint(v) }}
)

func LeakyUnknownCallIsGivenAWriter() in.Result {
	return in.Capture(func(w io.Writer) {
		for name := range in.Counts() { // want `reaches the output of`
			renderers[0](w, name)
		}
	})
}

func CleanUnknownCallIsGivenAWriterOfItsOwn() map[string]string {
	pages := map[string]string{}
	for name := range in.Counts() {
		var page bytes.Buffer
		renderers[0](&page, name)
		pages[name] = page.String()
	}
	return pages
}

func LeakyResultOfAHook() in.Result {
	return in.Hash(retriers[0](func() []string { return slices.Collect(maps.Keys(in.Counts())) })...) // want `reaches the hash`
}

func CleanResultOfAHookIsSorted() in.Result {
	names := retriers[0](func() []string { return slices.Collect(maps.Keys(in.Counts())) })
	slices.Sort(names)
	return in.Hash(names...)
}

func encodeAny(x any) string {
	v := reflect.ValueOf(x)
	return encoders[v.Kind()](v)
}

func LeakyReflectiveEncoder() in.Result {
	return in.Hash(encodeAny(slices.Collect(maps.Keys(in.Counts())))) // want `reaches the hash`
}

func CleanReflectiveEncoder() in.Result { return in.Hash(encodeAny(in.Names())) }

type bell struct{ ring, count func(name string) }

func (b *bell) ringAll() {
	for name := range in.Counts() { // want `reaches the output of`
		b.ring(name)
	}
}

func (b *bell) countAll() {
	for name := range in.Counts() {
		b.count(name)
	}
}

func newBell(w io.Writer, total *int) *bell {
	return &bell{ring: func(name string) { fmt.Fprint(w, name) }, count: func(name string) { *total += len(name) }}
}

func LeakyLiteralInAField() in.Result {
	return in.Capture(func(w io.Writer) { newBell(w, nil).ringAll() })
}

func CleanLiteralInAField() (total int) {
	newBell(nil, &total).countAll()
	return total
}

type zoo struct{ pens map[string]int }

func (z *zoo) eitherPen(name string) string {
	for pen := range z.pens { // want `decides which entry`
		if pen == name || pen == strings.ToLower(name) {
			return pen
		}
	}
	return ""
}

func LeakyEitherOfTwoNames() in.Result { return in.Hash((&zoo{in.Counts()}).eitherPen("Jay")) }

func (z *zoo) penByNameOrSize(name string, size int) string {
	for pen, n := range z.pens {
		if pen == name || n == size {
			return pen
		}
	}
	return ""
}

func CleanLookupByOneOfTwoParts() in.Result {
	return in.Hash((&zoo{in.Counts()}).penByNameOrSize("ant", -1))
}

func LeakyKeptUnlessCovered() in.Result {
	var kept []string
	for name := range in.Counts() { // want `decides which entries`
		if !slices.ContainsFunc(kept, func(k string) bool { return strings.Contains(k, name[:1]) }) {
			kept = append(kept, name)
		}
	}
	slices.Sort(kept)
	return in.Hash(kept...)
}

func CleanKeptUnlessEqual() in.Result {
	var kept []string
	for name := range in.Counts() {
		if !slices.ContainsFunc(kept, func(k string) bool { return k == name }) {
			kept = append(kept, name)
		}
	}
	slices.Sort(kept)
	return in.Hash(kept...)
}

func refuse(w http.ResponseWriter, problems map[string]int) {
	http.Error(w, strings.Join(slices.Collect(maps.Keys(problems)), ", "), http.StatusBadRequest) // want `reaches the output of http.Error`
}

func LeakyReplyToAClient() in.Result {
	w := httptest.NewRecorder()
	refuse(w, in.Counts())
	return in.Result{Text: w.Body.String()}
}

func CleanWalkOfASyntaxTree() in.Result {
	var names []string
	sum, _ := parser.ParseExpr("a + b*c")
	ast.Inspect(sum, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			names = append(names, name.Name)
		}
		return true
	})
	return in.Hash(names...)
}

type parsedLine struct{ Words []string }

func parseLine(text string) *parsedLine {
	line := new(parsedLine)
	for range text {
		line.Words = append(line.Words, "letter")
	}
	line.Words = append(line.Words, "end")
	return line
}

func LeakyParsedFromEachEntry() in.Result {
	var words []string
	for name := range in.Counts() { // want `reaches the hash`
		words = append(words, parseLine(name).Words...)
	}
	return in.Hash(words...)
}

func LeakyDecodedFromEachEntry() in.Result {
	var words []string
	for name := range in.Counts() { // want `reaches the hash`
		var word string
		json.Unmarshal([]byte(strconv.Quote(name)), &word)
		words = append(words, word)
	}
	return in.Hash(words...)
}

func CleanParsedFromAConstant() in.Result {
	var words []string
	for range in.Counts() {
		words = append(words, parseLine("ant").Words...)
	}
	return in.Hash(words...)
}
