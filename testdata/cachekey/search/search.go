// Package search has a key that is right by construction. The manual uses it as an example.
package search

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/detvet/detvet/detkey"
)

type Request struct {
	Path    string            `json:"path"`
	Params  map[string]string `json:"params,omitempty"`
	Tags    []string          `json:"tags" detkey:"set"`
	Since   time.Time         `json:"since,omitzero"`
	TraceID string            `json:"-"`
}

//detvet:deterministic
func Key(r Request) ([]byte, error) {
	sum, err := detkey.Sum(map[string]any{"version": 1, "request": r})
	return sum[:], err
}

var ErrChanged = errors.New("the saved work is for another request")

// Open starts the work for a request in dir, or resumes it.
func Open(dir string, r Request) (resumed bool, err error) {
	key, err := Key(r)
	if err != nil {
		return false, err
	}
	file := filepath.Join(dir, "key")
	switch saved, err := os.ReadFile(file); {
	case errors.Is(err, fs.ErrNotExist):
		return false, os.WriteFile(file, key, 0o666)
	case err != nil:
		return false, err
	case !bytes.Equal(saved, key):
		return false, ErrChanged
	}
	return true, nil
}
