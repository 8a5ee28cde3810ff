package replay

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPatternsFindTheFileThatVaries(t *testing.T) {
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("out/a/b", 0o777))
	must(t, os.Mkdir("elsewhere", 0o777))
	must(t, os.WriteFile("out/a/same.txt", nil, 0o666))
	if err := os.Symlink("../elsewhere", "out/linked"); err != nil {
		t.Skip("cannot make links:", err)
	}
	for _, c := range []struct {
		pattern, program, file string
		want                   verdict
	}{
		{"out/**/*.txt", "count", "out/top.txt", content},
		{"out/**/*.txt", "count", "out/a/b/deep.txt", content},
		{"out/**/*.txt", "count", "out/linked/far.txt", content},
		{"out", "count", "out/linked/far.txt", content},
		{"out", "broken link", "out/link", content},
		{"standard*", "count", stdoutName, content},
		{"out/**/*.txt", "count", "out/a/b/other.log", stable},
		{"out/*/*.txt", "count", "out/a/b/deep.txt", stable},
	} {
		out, _ := replayed(t, t.Context(), []string{"-n=8", "-file", c.pattern}, c.program, c.file)
		if out.Verdict != c.want || c.want != stable && filepath.Clean(out.Diff.Part) != filepath.FromSlash(c.file) {
			t.Errorf("%+v: got %s%s", c, out.Text(), out.Error)
		}
		must(t, os.Remove(c.file))
	}

	must(t, os.Symlink("nothing", "broken"))
	if out, code := replayed(t, t.Context(), []string{"-n=2", "-file=broken"}, "echo"); code != exitFailed || !strings.Contains(out.Error, "matched no file") {
		t.Errorf("a broken link alone: got %+v", out)
	}
}

func TestOwnCopiesAreNotCompared(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Chdir(dir)
	if out, _ := replayed(t, t.Context(), []string{"-n=3", "-file=."}, "replace", "a"); out.Verdict != stable {
		t.Errorf("got %s%s", out.Text(), out.Error)
	}
}

func TestStaleFilesAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old", nil, 0o666))
	out, code := replayed(t, t.Context(), []string{"-n=3", "-file=*"}, "replace", "new")
	if code != exitStable || !slices.Equal(out.Stale, []string{"old"}) || !strings.Contains(out.Text(), "1 file, such as old,") {
		t.Errorf("got %+v", out)
	}
}
