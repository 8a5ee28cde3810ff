package dettest

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

const envUpdate = "DETTEST_UPDATE"

// Golden checks that got is what the file testdata/NAME.golden holds, byte for
// byte. A missing file is a failure. With DETTEST_UPDATE=1 in the environment,
// it writes the file instead.
func Golden(t testing.TB, name string, got []byte) {
	t.Helper()
	if inFreshProcess() {
		return
	}
	if !filepath.IsLocal(name) {
		t.Errorf("dettest.Golden: the name %q is not a path inside testdata", name)
		return
	}
	update := false
	if value := os.Getenv(envUpdate); value != "" {
		var err error
		if update, err = strconv.ParseBool(value); err != nil {
			t.Errorf("dettest.Golden: %s is %q; set it to 1 to update, or leave it out", envUpdate, value)
			return
		}
	}
	path := filepath.Join("testdata", name+".golden")
	command := envUpdate + "=1 " + rerun(t)
	want, err := os.ReadFile(path)
	switch {
	case err == nil && bytes.Equal(got, want):
	case update:
		if err := writeAtomically(path, got); err != nil {
			t.Errorf("dettest.Golden: %v", err)
		} else {
			t.Logf("dettest.Golden: wrote %s", path)
		}
	case errors.Is(err, fs.ErrNotExist):
		t.Errorf("dettest.Golden: %s is missing; write it with: %s", path, command)
	case err != nil:
		t.Errorf("dettest.Golden: %v", err)
	default:
		t.Errorf("dettest.Golden: the result (+) is not what %s holds (-)\n%s\n%sif keys that are already stored may change, accept it with: %s",
			path, contrast(want, got), editingHint(want, got), command)
	}
}

// editingHint names a difference that an editor or git is likely to have made.
func editingHint(file, got []byte) string {
	switch {
	case bytes.Equal(bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")), got):
		return "the file has CRLF line endings; add \"*.golden -text\" to .gitattributes\n"
	case bytes.Equal(bytes.TrimPrefix(file, []byte("\ufeff")), got):
		return "the file starts with a byte order mark, which an editor may have added\n"
	case bytes.Equal(bytes.TrimRight(file, "\r\n"), bytes.TrimRight(got, "\r\n")):
		return "only the line break at the end differs, which an editor may have changed\n"
	}
	return ""
}

func writeAtomically(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".dettest-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(0o644), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
