package mapiter

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"encoding/xml"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
)

type skippedByOthers struct {
	Names []string `json:"-" xml:"-"`
}

func LeakyGobHeedsNoTag() in.Result {
	var b bytes.Buffer
	gob.NewEncoder(&b).Encode(skippedByOthers{slices.Collect(maps.Keys(in.Counts()))}) // want `reaches the hash`
	return in.Hash(b.String())
}

func CleanXMLHeedsItsTag() in.Result {
	data, _ := xml.Marshal(skippedByOthers{slices.Collect(maps.Keys(in.Counts()))})
	return in.Hash(string(data))
}

type sortedForGob struct{ Names []string }

func (s sortedForGob) GobEncode() ([]byte, error) {
	return []byte(strings.Join(slices.Sorted(slices.Values(s.Names)), ",")), nil
}

func CleanGobCallsItsMethod() in.Result {
	var b bytes.Buffer
	gob.NewEncoder(&b).Encode(sortedForGob{slices.Collect(maps.Keys(in.Counts()))})
	return in.Hash(b.String())
}

func LeakyXMLCallsNoGobMethod() in.Result {
	data, _ := xml.Marshal(sortedForGob{slices.Collect(maps.Keys(in.Counts()))}) // want `reaches the hash`
	return in.Hash(string(data))
}

type sortedByPointer struct{ Names []string }

func (s *sortedByPointer) MarshalText() ([]byte, error) {
	return []byte(strings.Join(slices.Sorted(slices.Values(s.Names)), ",")), nil
}

func LeakyMethodOfAPointerOnACopy() in.Result {
	data, _ := xml.Marshal(sortedByPointer{slices.Collect(maps.Keys(in.Counts()))}) // want `reaches the hash`
	return in.Hash(string(data))
}

func CleanMethodOfAPointerOnAnElement() in.Result {
	data, _ := xml.Marshal([]sortedByPointer{{slices.Collect(maps.Keys(in.Counts()))}})
	return in.Hash(string(data))
}

func LeakyWriterAimedByReset() in.Result {
	var b bytes.Buffer
	w := bufio.NewWriter(io.Discard)
	w.Reset(&b)
	for k := range in.Counts() { // want `reaches the hash`
		w.WriteString(k)
	}
	w.Flush()
	return in.Hash(b.String())
}

func CleanWriterAimedAwayByReset() in.Result {
	var b bytes.Buffer
	w := bufio.NewWriter(&b)
	w.Reset(io.Discard)
	for k := range in.Counts() {
		w.WriteString(k)
	}
	w.Flush()
	return in.Hash(b.String())
}

func LeakyPrintedSyntaxTree() in.Result {
	return in.Capture(func(w io.Writer) {
		call := &ast.CallExpr{Fun: ast.NewIdent("use")}
		for k := range in.Counts() { // want `reaches the code that format.Node generates`
			call.Args = append(call.Args, ast.NewIdent(k))
		}
		format.Node(w, token.NewFileSet(), call)
	})
}

func CleanSyntaxTreeForEachEntry() in.Result {
	texts := map[string]string{}
	for k := range in.Counts() {
		var b strings.Builder
		format.Node(&b, token.NewFileSet(), ast.NewIdent(k))
		texts[k] = b.String()
	}
	return in.Hash(fmt.Sprint(texts))
}
