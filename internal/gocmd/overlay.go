package gocmd

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/detvet/detvet/internal/atomicfile"
)

// An Overlay holds the content that the go command sees in place of files on
// disk, by absolute path. A nil content hides the file.
type Overlay map[string][]byte

// overlayFile is the JSON that the flag -overlay names.
type overlayFile struct{ Replace map[string]string }

// With returns a go command that sees these files too.
func (g *Go) With(files Overlay) *Go {
	merged := Overlay{}
	maps.Copy(merged, g.overlay)
	maps.Copy(merged, files)
	with := *g
	with.overlay = merged
	return &with
}

// Overlay returns all that the go command sees in place of files on disk.
func (g *Go) Overlay() Overlay { return g.overlay }

// Overlays reports whether the go command sees something else than the file on disk.
func (g *Go) Overlays(path string) bool {
	_, ok := g.overlay[path]
	return ok
}

// ReadFile returns a regular file as the go command sees it.
func (g *Go) ReadFile(path string) ([]byte, error) {
	if content := g.overlay[path]; content != nil {
		return content, nil
	} else if g.Overlays(path) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.ReadFile(path)
}

// readOverlay reads the overlay of a go command that works in dir.
func readOverlay(dir, file string) (Overlay, error) {
	in := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	data, err := os.ReadFile(in(file))
	if err != nil {
		return nil, err
	}
	var parsed overlayFile
	if err := json.Unmarshal(data, &parsed); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	overlay := Overlay{}
	for _, name := range slices.Sorted(maps.Keys(parsed.Replace)) {
		path, err := filepath.Abs(in(name))
		if err != nil {
			return nil, err
		}
		overlay[path] = nil
		if replacement := parsed.Replace[name]; replacement != "" {
			if overlay[path], err = os.ReadFile(in(replacement)); err != nil {
				return nil, err
			}
		}
	}
	return overlay, nil
}

// write stores the overlay in dir, and returns the file to name with -overlay.
// Each copy keeps its base name, since a vet tool sees only the copy's path.
func (o Overlay) write(dir string) (string, error) {
	replace := map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(o)) {
		if replace[path] = ""; o[path] == nil {
			continue
		}
		folder := filepath.Join(dir, strconv.Itoa(i))
		replace[path] = filepath.Join(folder, filepath.Base(path))
		if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(replace[path], o[path], 0o600)); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(overlayFile{replace})
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "overlay.json")
	return file, os.WriteFile(file, data, 0o600)
}

// Store is like write, for an overlay that must outlast this process. Its files
// are named by their content, so any number of processes may share dir.
func (o Overlay) Store(dir string) (string, error) {
	replace := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(o)) {
		if replace[path] = ""; o[path] == nil {
			continue
		}
		var err error
		if replace[path], err = store(dir, filepath.Base(path), o[path]); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(overlayFile{replace})
	if err != nil {
		return "", err
	}
	return store(dir, "overlay.json", data)
}

func store(dir, name string, content []byte) (string, error) {
	path := filepath.Join(dir, fmt.Sprintf("%.12x", sha256.Sum256(content)), name)
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, atomicfile.Write(path, content)
}
