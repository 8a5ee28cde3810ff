package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/detvet/detvet/internal/gocmd"
)

// Go returns the go command that does in the copy what present does in dir. Call it once.
func (s *Snapshot) Go(ctx context.Context, present *gocmd.Go, dir string) (*gocmd.Go, error) {
	env := present.Env()
	if env.GOMOD == "" {
		return nil, errors.New("modules are off, so imports would be found in the GOPATH of today")
	}
	if rel, ok := below(s.root, s.Path(dir)); ok && !exists(s.Path(dir)) { // it is newer than the commit
		if err := s.files.MkdirAll(rel, 0o777); err != nil {
			return nil, err
		}
	}
	workspace, err := s.workspace(ctx, env.GOWORK, dir)
	if err != nil {
		return nil, err
	}
	main := workspace
	if workspace == "off" {
		if main = s.nearest(dir, "go.mod"); main == "" {
			return nil, fmt.Errorf("the repository had no go.mod in %s or above it", dir)
		}
	}

	past := present.In(s.Path(dir), "GOWORK="+workspace)
	modfile := present.Flag("modfile")
	if modfile != "" {
		if !filepath.IsAbs(modfile) {
			modfile = filepath.Join(dir, modfile)
		}
		modfile = s.Path(modfile)
		past = past.WithFlag("-modfile=" + modfile)
	}
	mode := present.Flag("mod")
	vendored := (mode == "" || mode == "vendor") && exists(filepath.Join(filepath.Dir(main), "vendor", "modules.txt"))
	return past, s.relink(modfile, vendored)
}

// workspace returns the GOWORK for the copy, given the present one.
func (s *Snapshot) workspace(ctx context.Context, present, dir string) (string, error) {
	if present == "off" {
		return present, nil
	}
	rel, isInside := below(s.root, s.Path(present))
	if isInside && exists(s.Path(present)) {
		return s.Path(present), nil
	}
	if committed := s.nearest(dir, "go.work"); committed != "" && os.Getenv("GOWORK") == "" {
		return committed, nil
	}
	if present == "" {
		return "off", nil
	}
	if isInside {
		if isNew, err := s.repository.Tracks(ctx, rel); isNew || err != nil {
			return "off", err
		}
	}
	return s.borrowWorkspace(present) // it is the user's own setting, and no part of any commit
}

// nearest returns the file of this name in the copy of dir or of a folder above it, if there is one.
func (s *Snapshot) nearest(dir, name string) string {
	for dir = s.Path(dir); contains(s.root, dir); dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	return ""
}

// AddEmbedded adds an empty file for each one that these packages of the work tree embed and the copy
// lacks. A build step often makes them, and no package loads without. Their content means nothing to an analysis.
func (s *Snapshot) AddEmbedded(packages []*gocmd.Package) {
	for _, p := range packages {
		dir, ok := below(s.root, s.Path(p.Dir))
		if !ok || !exists(s.Path(p.Dir)) {
			continue
		}
		for _, name := range p.EmbedFiles {
			if path := filepath.Join(dir, name); !strings.HasSuffix(name, ".go") && !exists(filepath.Join(s.root, path)) {
				// If the commit needs the file, the go command will say that it is missing.
				_ = s.files.MkdirAll(filepath.Dir(path), 0o777)
				_ = s.files.WriteFile(path, nil, 0o666)
			}
		}
	}
}

// CheckSealed fails if the go command of the copy takes one of these packages, or of their
// dependencies, from the work tree. A change to that package would pass for an old one.
func (s *Snapshot) CheckSealed(ctx context.Context, past *gocmd.Go, patterns []string) error {
	for _, batch := range gocmd.Batches(patterns) {
		packages, _, err := past.List(ctx, append([]string{"-deps"}, batch...))
		if err != nil {
			return err
		}
		for _, p := range packages {
			// CI systems keep the module cache and the temporary folder inside the checkout.
			if p.Dir != "" && !p.Goroot && !contains(s.root, p.Dir) && !contains(past.Env().GOMODCACHE, p.Dir) && s.Path(p.Dir) != p.Dir {
				return fmt.Errorf("a module outside the repository leads back to the present %s", p.Dir)
			}
		}
	}
	return nil
}
