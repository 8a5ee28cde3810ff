package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const file = "detvet baseline 2\np T.M mapiter hash \"for k := range m[\\\"a b\\\"]\"\n"

var entry = Entry{"p", "T.M", "mapiter", `for k := range m["a b"]`}

var records = []Record{NewRecord(entry, "hash")}

func TestParse(t *testing.T) {
	for name, text := range map[string]string{
		"plain":            file,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"),
		"no last newline":  strings.TrimSpace(file),
		"comments, blanks": "# ours\n\n" + strings.Replace(file, " T.M ", "\tT.M  ", 1) + "\n",
		"header repeated":  file + "detvet baseline 1\n",
	} {
		if got, err := parse([]byte(text)); err != nil || !slices.Equal(got, records) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for want, text := range map[string]string{
		"is empty":             "",
		"not a baseline":       "{}",
		"version 3 is newer":   "detvet baseline 3\nanything",
		"line 2: the code":     file[:len(file)-5],
		"line 3: want a":       file + "p T\n",
		`class of sink "hush"`: strings.Replace(file, "hash", "hush", 1),
		`class of sink "all"`:  strings.Replace(file, "hash", "all", 1),
		"a class of sink and":  strings.Replace(file, "hash", "", 1),
		"merge conflict":       file + "<<<<<<< HEAD\n",
		"UTF-16":               "\xff\xfed\x00",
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
		"detvet baseline 3\n":            "detvet baseline 3\n",
	} {
		if err := os.WriteFile(path, []byte(old), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Write(path, records)
		if got, _ := os.ReadFile(path); string(got) != want || (err == nil) != (want == file) {
			t.Errorf("over %q: got %q, %v", old, got, err)
		}
	}
}

func TestMatch(t *testing.T) {
	list := func(categories string) (records []Record) {
		for category := range strings.FieldsSeq(categories) {
			records = append(records, NewRecord(entry, category))
		}
		return records
	}
	for _, c := range []struct{ accepted, found, fresh, stale string }{
		{"write", "hash", "hash", "write"},
		{"hash", "write", "", ""},
		{"text", "write", "", ""},
		{"write", "text", "", ""},
		{"log", "text", "text", "log"},
		{"encode", "cut", "cut", "encode"},
		{"-", "hash", "", ""},
		{"-", "directive", "", ""},
		{"text", "text text", "text", ""},
		{"hash text", "log cut", "", ""},
		{"hash text", "cut hash", "cut", "text"},
	} {
		found := list(c.found)
		known, stale := Match(list(c.accepted), found)
		var fresh []Record
		for i, f := range found {
			if !known[i] {
				fresh = append(fresh, f)
			}
		}
		if !slices.Equal(fresh, list(c.fresh)) || !slices.Equal(stale, list(c.stale)) {
			t.Errorf("%+v: new %v, stale %v", c, fresh, stale)
		}
	}
}
