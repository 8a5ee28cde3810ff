package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const file = "detvet baseline 1\np T.M mapiter \"for k := range m[\\\"a b\\\"]\"\n"

var entries = []Entry{{"p", "T.M", "mapiter", `for k := range m["a b"]`}}

func TestParse(t *testing.T) {
	for name, text := range map[string]string{
		"plain":            file,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"),
		"no last newline":  strings.TrimSpace(file),
		"comments, blanks": "# ours\n\n" + strings.Replace(file, " T.M ", "\tT.M  ", 1) + "\n",
		"header repeated":  file + "detvet baseline 1\n",
	} {
		if got, err := parse([]byte(text)); err != nil || !slices.Equal(got, entries) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for want, text := range map[string]string{
		"is empty":           "",
		"not a baseline":     "{}",
		"version 2 is newer": "detvet baseline 2\nanything",
		"line 2: the code":   file[:len(file)-5],
		"line 3: want a":     file + "p T\n",
		"merge conflict":     file + "<<<<<<< HEAD\n",
		"UTF-16":             "\xff\xfed\x00",
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWriteReplacesOnlyBaselines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline")
	for old, want := range map[string]string{
		"":                               file,
		"detvet baseline 1\n<<<<<<< x\n": file,
		"package main\n":                 "package main\n",
		"detvet baseline 2\n":            "detvet baseline 2\n",
	} {
		if err := os.WriteFile(path, []byte(old), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Write(path, entries)
		if got, _ := os.ReadFile(path); string(got) != want || (err == nil) != (want == file) {
			t.Errorf("over %q: got %q, %v", old, got, err)
		}
	}
}
