package mapiter

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand"
	"os"
	"slices"
	"strings"

	"example.com/cases/in"
)

func emitFile(path, text string) {
	var out io.Writer = os.Stdout
	if path != "-" {
		out, _ = os.Create(path)
	}
	fmt.Fprintln(out, text)
}

func emitTo(file *os.File, text string) {
	out := os.Stdout
	if file != nil {
		out = file
	}
	fmt.Fprintln(out, text)
}

func FileForEachOrStdout(files map[string]string, all *os.File) {
	for path, text := range files {
		emitFile(path, text)
	}
	for path, text := range files {
		out := os.Stdout
		if path != "-" {
			out, _ = os.Create(path)
		}
		fmt.Fprintln(out, text)
	}
	for _, text := range files { // want `reaches the output`
		emitTo(all, text)
	}
}

func OneFileOrStdout(files map[string]string, path string) {
	out := os.Stdout
	if path != "-" {
		out, _ = os.Create(path)
	}
	for _, text := range files { // want `reaches the output`
		fmt.Fprintln(out, text)
	}
	emitFile(path, strings.Join(slices.Collect(maps.Keys(files)), ",")) // want `reaches the output`
}

func openOutput(path string) *bufio.Writer {
	out := os.Stdout
	if path != "-" {
		out, _ = os.Create(path)
	}
	return bufio.NewWriter(out)
}

func OpenedByAHelper(files map[string]string, path string) {
	for path, text := range files {
		fmt.Fprintln(openOutput(path), text)
	}
	all := openOutput(path)
	for _, text := range files { // want `reaches the output`
		fmt.Fprintln(all, text)
	}
}

func ShuffledOnPurpose(peers map[string]int) string {
	names := slices.Collect(maps.Keys(peers))
	rand.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return strings.Join(names, ",")
}

func LeakyShuffledWithASeed() string {
	names := slices.Collect(maps.Keys(in.Counts())) // want `reaches the text`
	rand.New(rand.NewSource(1)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return strings.Join(names, ",")
}

var nullLiteral = []byte("null")

func isNull(text []byte) bool {
	return bytes.Equal(text, nullLiteral) || bytes.Equal(text, []byte("{}"))
}

func ComparedWithALiteral(m map[string]int, previous []byte) bool {
	return isNull([]byte(strings.Join(slices.Collect(maps.Keys(m)), ","))) ||
		bytes.Equal(previous, []byte(strings.Join(slices.Collect(maps.Keys(m)), ","))) // want `reaches the comparison`
}

func LeakyStartedOrContinued() (text string) {
	for name := range in.Counts() { // want `map order of in.Counts\(\) reaches the text`
		if text == "" {
			text = name
		} else {
			text += "," + name
		}
	}
	return text
}
