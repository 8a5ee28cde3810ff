package repair

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/detvet/detvet/internal/atomicfile"
	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/vet"
)

// A checkout holds the Go files of the named packages, by absolute path.
type checkout map[string]*file

type file struct {
	pkg      *gocmd.Package
	original []byte
	locked   string // why the file must not be edited, if so
}

// readCheckout must come before the analysis, so that write notices any change
// to a file since the analysis took offsets from it.
func readCheckout(driver *vet.Driver) (checkout, error) {
	files := checkout{}
	for _, p := range driver.Packages {
		for _, path := range p.Files() {
			f := &file{pkg: p, locked: whyLocked(driver, p, path)}
			if f.locked == "" {
				var err error
				if f.original, err = os.ReadFile(path); err != nil {
					return nil, err
				}
			}
			files[path] = f
		}
	}
	return files, nil
}

func whyLocked(driver *vet.Driver, p *gocmd.Package, path string) string {
	switch {
	case driver.Excludes(path):
		return "the fix edits an excluded file"
	case len(p.Problems()) > 0:
		return "the package does not build"
	case p.Goroot || !p.InMainModule():
		return "the package is not in a main module"
	case driver.Go.Overlays(path):
		return "an overlay replaces the file"
	case isLinked(p.Module.Dir, path):
		return "the file is reached through a symbolic link"
	}
	return ""
}

// isLinked reports whether a symbolic link lies on the way from a module's root
// to a file. What it points to may belong to another package or checkout.
func isLinked(root, path string) bool {
	for ; len(path) > len(root); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// text returns a file's content after some changes, or nil if it is not in the checkout.
func (c checkout) text(path string, changed gocmd.Overlay) []byte {
	if text, ok := changed[path]; ok || c[path] == nil {
		return text
	}
	return c[path].original
}

// write saves the changed files, unless someone else has changed one of them.
// It does not stop for an interrupt, which main only turns into a cancelled context.
func (c checkout) write(changed gocmd.Overlay) error {
	paths := slices.Sorted(maps.Keys(changed))
	for _, path := range paths {
		if now, err := os.ReadFile(path); err != nil {
			return fmt.Errorf("%w; no file was written", err)
		} else if !bytes.Equal(now, c[path].original) {
			return fmt.Errorf("%s has changed since it was analysed; no file was written", path)
		}
	}
	for i, path := range paths {
		if err := atomicfile.Write(path, changed[path]); err != nil {
			return fmt.Errorf("cannot write %s: %w; %s", path, err, c.restore(paths[:i]))
		}
	}
	return nil
}

// restore gives files their original content, and says how that went.
func (c checkout) restore(paths []string) string {
	var kept []string
	for _, path := range paths {
		if atomicfile.Write(path, c[path].original) != nil {
			kept = append(kept, path)
		}
	}
	if len(kept) > 0 {
		return fmt.Sprintf("these files keep their fixes: %q", kept)
	}
	return "no file is changed"
}
