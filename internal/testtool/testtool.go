// Package testtool builds and runs programs for the end-to-end tests.
package testtool

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Root returns the top of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}

// Main builds the main package in dir, stores the program's path in *program,
// and runs the tests. It is for TestMain.
func Main(m *testing.M, dir string, program *string) {
	temp, err := os.MkdirTemp("", "detvet-test")
	if err != nil {
		panic(err)
	}
	*program = filepath.Join(temp, filepath.Base(dir))
	if runtime.GOOS == "windows" {
		*program += ".exe"
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", *program, ".")
	build.Dir, build.Stderr = filepath.Join(Root(), dir), os.Stderr
	code := 1
	if build.Run() == nil {
		code = m.Run()
	}
	_ = os.RemoveAll(temp)
	os.Exit(code)
}

// Module writes a txtar archive to a new folder. It adds a go.mod if there is none.
func Module(t testing.TB, archive string) string {
	t.Helper()
	dir := tempDir(t)
	Write(t, dir, "-- go.mod --\nmodule example.com/m\n\ngo 1.26\n"+strings.TrimLeft(archive, "\n"))
	return dir
}

func tempDir(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Write writes the files of a txtar archive to dir.
func Write(t testing.TB, dir, archive string) {
	t.Helper()
	for _, f := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, f.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, f.Data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns a file's text.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Copy copies a folder of the repository to a new one.
func Copy(t testing.TB, from string) string {
	t.Helper()
	dir := tempDir(t)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(Root(), from))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// An Output is what a command has done.
type Output struct {
	Stdout, Stderr string
	Code           int
}

func (o Output) String() string { return o.Stdout + o.Stderr }

var assignment = regexp.MustCompile(`^[A-Z_0-9]+=`)

// Run runs a command in dir. Leading words like NAME=value go into its environment.
func Run(t testing.TB, dir string, words ...string) Output {
	t.Helper()
	i := slices.IndexFunc(words, func(w string) bool { return !assignment.MatchString(w) })
	cmd := exec.Command(words[i], words[i+1:]...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), words[:i]...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Expect fails the test unless the command has this exit code and has printed each of the texts.
func (o Output) Expect(t testing.TB, code int, texts ...string) Output {
	t.Helper()
	if o.Code != code {
		t.Fatalf("exit code %d, want %d:\n%s", o.Code, code, o)
	}
	for _, text := range texts {
		if !strings.Contains(o.String(), text) {
			t.Fatalf("the output lacks %q:\n%s", text, o)
		}
	}
	return o
}

// A finding has a space after its position, and a related place a tab after that.
var findingLine = regexp.MustCompile(`(?m)^(?:\./)?(\S+?\.\w+:\d+)(?::[\d:-]+)?: [^\t]`)

// Places returns the sorted "file:line" of the findings in the output, from dir.
func (o Output) Places(dir string) []string {
	var places []string
	for _, match := range findingLine.FindAllStringSubmatch(o.String(), -1) {
		places = append(places, filepath.ToSlash(strings.TrimPrefix(match[1], dir+string(filepath.Separator))))
	}
	slices.Sort(places)
	return places
}

// Wanted returns the sorted "file:line" of each pattern in a "// want" comment below dir.
func Wanted(t testing.TB, dir string) []string {
	t.Helper()
	var places []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			for i, line := range strings.Split(Read(t, dir, path), "\n") {
				if _, wanted, ok := strings.Cut(line, "// want"); ok {
					below := 0
					_, _ = fmt.Sscanf(wanted, " +%d", &below) // as in analysistest
					for range max(1, strings.Count(wanted, "`")/2) {
						places = append(places, fmt.Sprintf("%s:%d", path, i+1+below))
					}
				}
			}
		}
		return err
	})
	if err != nil || len(places) == 0 {
		t.Fatalf("no want comments below %s: %v", dir, err)
	}
	slices.Sort(places)
	return places
}

// ExpectPlaces fails the test unless the findings are at exactly these places.
func (o Output) ExpectPlaces(t testing.TB, dir string, want ...string) {
	t.Helper()
	if got := o.Places(dir); !slices.Equal(got, want) {
		only := func(a, b []string) []string {
			return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) })
		}
		t.Errorf("%d findings, want %d; unexpected %v, missing %v:\n%.3000s", len(got), len(want), only(got, want), only(want, got), o)
	}
}
