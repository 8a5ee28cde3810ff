package gocmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
	return &Go{g.flags, merged}
}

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

func readOverlay(file string) (Overlay, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var parsed overlayFile
	if err := json.Unmarshal(data, &parsed); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	overlay := Overlay{}
	for _, name := range slices.Sorted(maps.Keys(parsed.Replace)) {
		path, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		overlay[path] = nil
		if replacement := parsed.Replace[name]; replacement != "" {
			if overlay[path], err = os.ReadFile(replacement); err != nil {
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
