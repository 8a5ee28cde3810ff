package glob

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// enter makes the files in a new working directory. "a -> b" is a symbolic link.
func enter(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for _, file := range files {
		name, target, isLink := strings.Cut(file, " -> ")
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if !isLink {
			if err := os.WriteFile(name, nil, 0o666); err != nil {
				t.Fatal(err)
			}
		} else if err := os.Symlink(target, name); err != nil {
			t.Skip("cannot make links:", err)
		}
	}
}

func parse(t *testing.T, text string) Pattern {
	p, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func expand(t *testing.T, text string, skip ...fs.FileInfo) []string {
	files, err := parse(t, text).Expand(t.Context(), skip...)
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, filepath.ToSlash(file.Path))
	}
	return paths
}

func TestMatchAndExpandAgree(t *testing.T) {
	files := []string{"a.txt", "out/.b.txt", "out/c.json", "out/x/d.txt", "out/x/y/e.txt", "outer/{f,g}"}
	enter(t, files...)
	for pattern, want := range map[string]string{
		"out/**/*.txt":   "out/.b.txt out/x/d.txt out/x/y/e.txt",
		"out/**.txt":     "out/.b.txt out/x/d.txt out/x/y/e.txt",
		"out/*/*.txt":    "out/x/d.txt",
		"*.txt":          "a.txt",
		"./out//x/":      "out/x/d.txt out/x/y/e.txt",
		"**/y/**/**":     "out/x/y/e.txt",
		"**/?/**/e.txt":  "out/x/y/e.txt",
		"ou**/[d-e].txt": "out/x/d.txt out/x/y/e.txt",
		"out/[**c].json": "out/c.json",
		"outer/{f,g}":    "outer/{f,g}",
		"out/{x,y}":      "",
		"a.txt/b":        "",
		"**/*.go":        "",
		"**":             strings.Join(files, " "),
		".":              strings.Join(files, " "),
	} {
		if got := strings.Join(expand(t, pattern), " "); got != want {
			t.Errorf("%s expands to %q, want %q", pattern, got, want)
		}
		for _, file := range files {
			if got := parse(t, pattern).Match(filepath.FromSlash(file)); got != slices.Contains(strings.Fields(want), file) {
				t.Errorf("%s matches %s: %v", pattern, file, got)
			}
		}
	}
}

func TestAbsolutePattern(t *testing.T) {
	enter(t, "out/x/a.txt")
	file, _ := filepath.Abs("out/x/a.txt")
	pattern, _ := filepath.Abs("**/*.txt")
	if got := expand(t, pattern); !slices.Equal(got, []string{filepath.ToSlash(file)}) {
		t.Errorf("got %q", got)
	}
	if !parse(t, pattern).Match(file) || parse(t, "**").Match(file) {
		t.Error("an absolute path must match only an absolute pattern")
	}
}

func TestMalformedPatterns(t *testing.T) {
	for pattern, want := range map[string]string{"": "empty", "[": "syntax error", "out/x*[a": "syntax error", "a[/]b": "syntax error", "a**b": "middle"} {
		if _, err := Parse(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", pattern, err, want)
		}
	}
}

func TestLinks(t *testing.T) {
	enter(t, "real/sub/a.txt", "real/b.txt", "out/dir -> ../real/sub", "out/file.txt -> ../real/b.txt",
		"out/gone.txt -> nothing", "out/loop -> loop", "out/self -> .", "top -> out")
	for pattern, want := range map[string]string{
		"out/**/*.txt":     "out/dir/a.txt out/file.txt out/gone.txt",
		"top":              "top/dir/a.txt top/file.txt top/gone.txt top/loop",
		"out/dir/../*.txt": "out/dir/../b.txt",
		"out/self/dir":     "out/self/dir/a.txt",
	} {
		if runtime.GOOS == "windows" && strings.Contains(pattern, "..") {
			continue // Windows removes .. before it follows links
		}
		if got := strings.Join(expand(t, pattern), " "); got != want {
			t.Errorf("%s expands to %q, want %q", pattern, got, want)
		}
	}
	skip, _ := os.Stat("real/sub")
	if got := expand(t, "out/**/a.txt", skip); len(got) > 0 {
		t.Errorf("got %q from a folder to skip", got)
	}
}

func TestFoldersThatAllLinkToEachOther(t *testing.T) {
	const n = 6
	var files []string
	for i := range n {
		files = append(files, fmt.Sprintf("d%d/file%[1]d", i))
		for j := range n {
			files = append(files, fmt.Sprintf("d%d/to%d -> ../d%[2]d", i, j))
		}
	}
	enter(t, files...)
	paths, names := expand(t, "d0"), map[string]bool{}
	for _, path := range paths {
		names[filepath.Base(path)] = true
	}
	if len(names) != n || len(paths) > n*n {
		t.Errorf("got %d files by %d paths", len(names), len(paths))
	}
}

func TestUnreadableFolder(t *testing.T) {
	enter(t, "out/a.txt", "out/closed/b.txt")
	if err := os.Chmod("out/closed", 0); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod("out/closed", 0o777)
	if _, err := os.ReadDir("out/closed"); err == nil {
		t.Skip("this user can read every folder")
	}
	for _, pattern := range []string{"out", "out/**/*.txt", "out/*/b.txt"} {
		if _, err := parse(t, pattern).Expand(t.Context()); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
	if got := expand(t, "out/*.txt"); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}
