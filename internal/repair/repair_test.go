package repair

import (
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
	"github.com/detvet/detvet/internal/vet"
)

var scripted string

func TestMain(m *testing.M) { testtool.Main(m, "internal/repair/testdata/scripted", &scripted) }

func TestScriptedFixes(t *testing.T) {
	for _, c := range []struct {
		name, code, script, others string
		want                       string // the code afterwards
		exit                       int
		output                     []string
	}{
		{
			name: "one bad fix among good ones", code: "var a, b, c, d = 1, 2, 3, 4",
			script: `/*fix "1" "5"*/ /*fix "2" "6"*/ /*fix "3" "nothing" "d =" "e ="*/ /*fix "4" "8"*/`,
			want:   "var a, b, c, d = 5, 6, 3, 8", exit: 1,
			output: []string{"\tnot fixed: the fix does not build: undefined: nothing\n", "applied 3 fixes to 1 file; 1 finding left"},
		},
		{
			name: "breaks a test", code: "var Old = 1", script: `/*fix "Old" "New"*/`, others: "-- a_test.go --\npackage a\n\nvar _ = Old\n",
			want: "var Old = 1", exit: 1, output: []string{"does not build: undefined: Old"},
		},
		{
			name: "breaks an external test", code: "var Old = 1", script: `/*fix "Old" "New"*/`,
			others: "-- x_test.go --\npackage a_test\n\nimport a \"example.com/m\"\n\nvar _ = a.Old\n",
			want:   "var Old = 1", exit: 1, output: []string{"does not build: undefined: a.Old"},
		},
		{
			name: "breaks another package", code: "var Old = 1", script: `/*fix "Old" "New"*/`,
			others: "-- b/b.go --\npackage b\n\nimport a \"example.com/m\"\n\nvar _ = a.Old\n",
			want:   "var Old = 1", exit: 2, output: []string{"was undone", "undefined: a.Old"},
		},
		{
			name: "only the compiler objects", code: "func f() { print() }", script: `/*fix " { print() }" ""*/`,
			want: "func f() { print() }", exit: 1, output: []string{"does not build: missing function body"},
		},
		{
			name: "syntax error", code: "var a = 1", script: `/*fix "1" "1)"*/`,
			want: "var a = 1", exit: 1, output: []string{"does not build: syntax error"},
		},
		{
			name: "good alone but not together", code: "var a, b = 1, 2", script: `/*fix "a," "c,"*/ /*fix "b =" "c ="*/`,
			want: "var c, b = 1, 2", exit: 1, output: []string{"c redeclared"},
		},
		{
			name: "identical edits", code: "var a, b = 1, 2", script: `/*fix "^var" "const n = 0;" "1" "n"*/ /*fix "^var" "const n = 0;" "2" "n"*/`,
			want: "const n = 0;var a, b = n, n", output: []string{"applied 2 fixes"},
		},
		{
			name: "insertions at one offset", code: "var a = 1", script: `/*fix "^1" "2+"*/ /*fix "^1" "3+"*/`,
			want: "var a = 2+3+1",
		},
		{
			name: "an overlap waits, with all of its fix", code: "var a, b = 1, 2", script: `/*fix "1" "(1)"*/ /*fix "2" "2+3" "1" "-1"*/`,
			want: "var a, b = (-1), 2+3", output: []string{"applied 2 fixes"},
		},
		{
			name: "a fix that leads to another", code: "var a = 1", script: `/*fix "1" "2 \x2f*fix \"2\" \"3\"*\x2f"*/`,
			want: "var a = 3", output: []string{"applied 2 fixes to 1 file; 0 findings left"},
		},
		{
			name: "a fix that does not help", code: "var a = 1", script: `/*stay "1" "1+1"*/`,
			want: "var a = 1", exit: 1, output: []string{"not fixed: a finding remains after the fix", "applied 0 fixes"},
		},
		{
			name: "a fix that does not help, beside one that does", code: "var a, b = 1, 2", script: `/*stay "1" "1+1"*/ /*fix "2" "3"*/`,
			want: "var a, b = 1, 3", exit: 1, output: []string{"applied 1 fix "},
		},
		{
			name: "no fix", code: "var a = 1", script: `/*say "m[\"; \x1b\"] leaks; keys have no order, so sort by hand"*/`,
			want: "var a = 1", exit: 1, output: []string{`a.go:5:1: m["; \x1b"] leaks [scripted]` + "\n\tnot fixed: keys have no order, so sort by hand\n"},
		},
		{
			name: "a line directive names another file", code: "var a = 1", script: "//line b.go:1\n" + `/*fix "1" "2"*/`,
			others: "-- b.go --\npackage a\n\n// This file is long enough to take the edits of the other one.\n",
			want:   "var a = 2", output: []string{"applied 1 fix to 1 file; 0 findings left"},
		},
		{
			name: "saved meanwhile", code: "var a = 1", script: `/*fix "1" "2"*/ /*save*/`,
			want: "var a = 1", exit: 2, output: []string{"a.go has changed since it was analysed; no file was written"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			// With two blanks in its first line, the file is not formatted afterwards.
			dir := testtool.Module(t, "-- a.go --\npackage  a\n\n"+c.code+"\n\n"+c.script+"\n"+c.others)
			testtool.Run(t, dir, scripted, "fix").Expect(t, c.exit, c.output...)
			if got := strings.TrimSpace(strings.Split(testtool.Read(t, dir, "a.go"), "\n")[2]); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestApplyKeepsTheStyleOfAFile(t *testing.T) {
	for text, want := range map[string]string{
		"package a\n\nvar a = 1\n":          "package a\n\nvar a = 2 +\n\t3\n",
		"package a\r\n\r\nvar a = 1\r\n":    "package a\r\n\r\nvar a = 2 +\r\n\t3\r\n",
		"\ufeffpackage a\n\nvar a = 1\n":    "\ufeffpackage a\n\nvar a = 2 +\n\t3\n",
		"package a\nvar  a = 1\n":           "package a\nvar  a = 2+\n3\n",
		"package a\n\nvar a = 1\r\n//end\n": "package a\n\nvar a = 2+\r\n3\r\n//end\n",
		"package a\r\n\r\nvar a = 1":        "package a\r\n\r\nvar a = 2+\r\n3",
	} {
		at := strings.Index(text, "1")
		if got, ok := apply([]byte(text), []vet.Edit{{Start: at, End: at + 1, New: "2+\n3"}}); !ok || string(got) != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if got, ok := apply([]byte("package a\n"), []vet.Edit{{Start: 5, End: 50}}); ok {
		t.Errorf("an edit beyond the end gives %q", got)
	}
}

func TestMovedLine(t *testing.T) {
	before, after := []byte("a\nb\nc\nd\ne\n"), []byte("a\nnew\nnew\nb\nC\nC\nd\ne\n")
	for line, want := range map[int]int{1: 1, 2: 4, 3: 5, 4: 7, 5: 8} {
		if got := movedLine(line, before, after); got != want {
			t.Errorf("line %d moves to %d, want %d", line, got, want)
		}
	}
}

func TestFixOfAFindingElsewhereLeavesAnExcludedFile(t *testing.T) {
	// The finding is reported in b.go, and its edit is in a.go.
	const code = "package a\n\nvar a = 1\n\n//line b.go:1\n" + `/*fix "1" "2"*/` + "\n"
	dir := testtool.Module(t, "-- a.go --\n"+code+"-- b.go --\npackage a\n")
	testtool.Run(t, dir, scripted, "fix", "-exclude=a.go").Expect(t, 1, "b.go:1", "not fixed: the fix edits an excluded file")
	if got := testtool.Read(t, dir, "a.go"); got != code {
		t.Errorf("the excluded file was edited:\n%s", got)
	}
}
