package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// relink repairs the paths that the move to another folder has broken: relative
// ones that leave the repository, and absolute ones that lead into it.
//
// With vendored dependencies it leaves replace directives alone. The go command does
// not follow them then, but wants them spelled as in vendor/modules.txt.
func (s *Snapshot) relink(otherGoMod string, vendored bool) error {
	return filepath.WalkDir(s.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		dir := s.Original(filepath.Dir(path))
		switch {
		case entry.Type() == fs.ModeSymlink:
			return s.relinkSymlink(path, dir)
		case entry.Name() == "go.work":
			return s.relinkWorkspace(path, dir, vendored)
		case (entry.Name() == "go.mod" || path == otherGoMod) && !vendored:
			return s.relinkModule(path, dir)
		}
		return nil
	})
}

func (s *Snapshot) relinkSymlink(path, dir string) error {
	old, err := os.Readlink(path)
	if err != nil {
		return err
	}
	// Unlike the go command, the system takes ".." from where the folder really is.
	if target := s.retarget(resolve(dir), old); target != old {
		return errors.Join(os.Remove(path), os.Symlink(target, path))
	}
	return nil
}

func (s *Snapshot) relinkModule(path, dir string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(path, data, nil)
	if err != nil {
		return nil // it may be test data; if not, the go command will say what is wrong
	}
	retargetReplacements(file.Replace, func(target string) string { return s.retarget(dir, target) })
	return os.WriteFile(path, modfile.Format(file.Syntax), 0o666)
}

func (s *Snapshot) relinkWorkspace(path, dir string, vendored bool) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := modfile.ParseWork(path, data, nil)
	if err != nil {
		return nil // as for a go.mod
	}
	retarget := func(target string) string { return s.retarget(dir, target) }
	for _, use := range file.Use {
		setPath(use.Syntax, retarget(use.Path))
	}
	if !vendored {
		retargetReplacements(file.Replace, retarget)
	}
	return os.WriteFile(path, modfile.Format(file.Syntax), 0o666)
}

// borrowWorkspace writes a go.work that has the modules of a present one, as far as they existed, and returns its path.
func (s *Snapshot) borrowWorkspace(present string) (string, error) {
	data, err := os.ReadFile(present)
	if err != nil {
		return "", err
	}
	file, err := modfile.ParseWork(present, data, nil)
	if err != nil {
		return "", err
	}
	absolute := func(target string) string {
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(present), target)
		}
		return s.Path(target)
	}
	for _, use := range file.Use {
		if dir := absolute(use.Path); exists(filepath.Join(dir, "go.mod")) {
			setPath(use.Syntax, dir)
		} else if err := file.DropUse(use.Path); err != nil {
			return "", err
		}
	}
	retargetReplacements(file.Replace, absolute)
	file.Cleanup()
	path := filepath.Join(s.temp, "go.work")
	if sums, err := os.ReadFile(present + ".sum"); err == nil {
		if err := os.WriteFile(path+".sum", sums, 0o666); err != nil {
			return "", err
		}
	}
	return path, os.WriteFile(path, modfile.Format(file.Syntax), 0o666)
}

func retargetReplacements(replacements []*modfile.Replace, retarget func(string) string) {
	for _, r := range replacements {
		if r.New.Version == "" { // a folder, not another module
			setPath(r.Syntax, retarget(r.New.Path))
		}
	}
}

// setPath replaces the path that a use or replace directive ends with.
func setPath(directive *modfile.Line, path string) {
	directive.Token[len(directive.Token)-1] = modfile.AutoQuote(path)
}
