package locate

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/pin"
)

// sources finds the files that a program's frames name.
type sources struct {
	ctx     context.Context
	command []string
	wd, dir string // the working directory, and that of the user's go command
	env     gocmd.Env
	g       *gocmd.Go
	shown   map[string]string // by the name that the compiler has recorded
}

func newSources(ctx context.Context, command []string) (s *sources, err error) {
	line := gocmd.ParseLine(command)
	s = &sources{ctx: ctx, command: command, shown: map[string]string{}}
	if s.wd, err = os.Getwd(); err != nil {
		return nil, err
	}
	if s.dir, err = filepath.Abs(line.Dir); err != nil {
		return nil, err
	}
	if s.env, err = line.ReadEnv(ctx); err != nil {
		return nil, err
	}
	s.g, err = s.env.Go(line.Overlay...)
	return s, err
}

// place returns the frame with its file's path from the working directory.
func (s *sources) place(f pin.Frame) pin.Frame {
	if s.shown[f.File] == "" {
		file := f.File
		if !filepath.IsAbs(file) {
			file = s.untrim(file)
		}
		s.shown[f.File] = filepath.ToSlash(s.relative(file))
	}
	f.File = s.shown[f.File]
	return f
}

// relative leaves the path of a downloaded module or of Go's own source whole.
func (s *sources) relative(file string) string {
	for _, root := range []string{s.env.GOMODCACHE, s.env.GOROOT, s.env.GOCACHE} {
		if isBelow(root, file) && !isBelow(root, s.wd) {
			return file
		}
	}
	wd := s.wd
	if !isBelow(wd, file) {
		// ".." leads up from where a link ends, and the two may use different links.
		wd, file = realPath(wd), filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file))
	}
	if rel, err := filepath.Rel(wd, file); err == nil {
		return rel
	}
	return file
}

func isBelow(root, file string) bool {
	rel, err := filepath.Rel(root, file)
	return err == nil && filepath.IsLocal(rel)
}

func realPath(dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		return real
	}
	return dir
}

var moduleVersion = regexp.MustCompile(`@v[^/]+`)

// untrim returns the file for a name like "example.com/m@v1.0.0/p/a.go", which -trimpath has recorded.
func (s *sources) untrim(name string) string {
	pkg, base := path.Split(moduleVersion.ReplaceAllString(name, ""))
	if pkg = path.Clean(pkg); pkg == "." || pkg == "command-line-arguments" {
		for _, word := range s.command {
			if filepath.Base(word) == base && filepath.IsAbs(word) {
				return word
			} else if filepath.Base(word) == base {
				return filepath.Join(s.dir, word)
			}
		}
		return base
	}
	list := exec.CommandContext(s.ctx, "go", "list", "-e", "-find", "-json=false", "-deps=false", "-f={{.Dir}}", "--", pkg)
	list.Dir = s.dir
	if out, err := list.Output(); err == nil && filepath.IsAbs(strings.TrimSpace(string(out))) {
		return filepath.Join(strings.TrimSpace(string(out)), base)
	}
	// A script may have gone to another module below this folder.
	_ = filepath.WalkDir(s.dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "go.mod" {
			return s.ctx.Err()
		}
		data, _ := os.ReadFile(file)
		if rest, ok := strings.CutPrefix(pkg+"/"+base, modfile.ModulePath(data)+"/"); ok {
			if _, err := os.Stat(filepath.Join(filepath.Dir(file), rest)); err == nil {
				name = filepath.Join(filepath.Dir(file), rest)
				return fs.SkipAll
			}
		}
		return nil
	})
	return name
}

// text returns the source of a placed frame as the go command sees it, or nothing.
func (s *sources) text(f pin.Frame) string {
	file, err := filepath.Abs(f.File)
	if err != nil {
		return ""
	}
	data, _ := s.g.ReadFile(file)
	if lines := strings.Split(string(data), "\n"); 0 < f.Line && f.Line <= len(lines) {
		return strings.TrimSpace(lines[f.Line-1])
	}
	return ""
}
