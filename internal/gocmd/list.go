package gocmd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Package is a part of what "go help list" describes.
type Package struct {
	ImportPath, Dir string
	Module          *Module // nil in the standard library and without modules
	Goroot          bool

	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles, InvalidGoFiles []string
	EmbedFiles                                                   []string

	Error      *PackageError
	DepsErrors []*PackageError
}

// packageFields are those of a Package. Without EmbedFiles, go list would not look for errors in //go:embed.
const packageFields = "ImportPath,Dir,Module,Goroot,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,InvalidGoFiles,EmbedFiles,Error,DepsErrors"

// A Module is the module of a package.
type Module struct {
	Dir  string
	Main bool
}

// A PackageError says why a package cannot be loaded or compiled.
type PackageError struct{ Pos, Err string }

// InMainModule reports whether the package is in a module that the user works on.
func (p *Package) InMainModule() bool { return p.Module != nil && p.Module.Main }

// IsFileList reports whether the package is made of files that were named one by one.
func (p *Package) IsFileList() bool { return p.ImportPath == "command-line-arguments" }

// Files returns the paths of the Go files that the build selects, with those of the tests.
func (p *Package) Files() []string {
	files := slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles, p.InvalidGoFiles)
	for i, name := range files {
		files[i] = filepath.Join(p.Dir, name)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Problems returns the errors of the package and of what it imports.
func (p *Package) Problems() []string {
	var problems []string
	for _, e := range slices.Concat([]*PackageError{p.Error}, p.DepsErrors) {
		switch {
		case e == nil:
		case strings.HasPrefix(e.Err, "# "): // the compiler's output, which names the package
			problems = append(problems, strings.TrimSpace(e.Err))
		default:
			problems = append(problems, cmp.Or(e.Pos, p.ImportPath)+": "+strings.TrimSpace(e.Err))
		}
	}
	return problems
}

// List returns the packages that the patterns name, broken ones too, and a
// message for each pattern that matches none.
func (g *Go) List(ctx context.Context, patterns []string) (packages []*Package, unmatched []string, err error) {
	packages, stderr, err := g.list(ctx, patterns)
	for line := range strings.Lines(stderr) {
		if line = strings.TrimSpace(line); strings.HasSuffix(line, " matched no packages") {
			unmatched = append(unmatched, strings.TrimPrefix(line, "go: warning: "))
		}
	}
	if len(packages) == 1 && packages[0].IsFileList() && packages[0].Dir != "" {
		// go list gives no module for a list of files, but it does for their folder.
		folder, _, err := g.list(ctx, []string{"-find", packages[0].Dir})
		if err == nil && len(folder) == 1 {
			packages[0].Module = folder[0].Module
		}
	}
	return packages, unmatched, err
}

// Compile compiles packages and their tests, and returns the errors by import
// path. Those of a test count for the package that it tests.
func (g *Go) Compile(ctx context.Context, patterns []string) (map[string][]string, error) {
	problems := map[string][]string{}
	for _, batch := range Batches(patterns) {
		packages, _, err := g.list(ctx, append([]string{"-test", "-export"}, batch...))
		if err != nil {
			return nil, err
		}
		for _, p := range packages {
			path := p.ImportPath
			if _, test, ok := strings.Cut(path, " ["); ok { // "p_test [p.test]"
				path = strings.TrimSuffix(test, ".test]")
			} else if !slices.Contains(batch, path) { // the test's main package
				path = strings.TrimSuffix(path, ".test")
			}
			for _, problem := range p.Problems() {
				if !slices.Contains(problems[path], problem) {
					problems[path] = append(problems[path], problem)
				}
			}
		}
	}
	return problems, nil
}

func (g *Go) list(ctx context.Context, args []string) (packages []*Package, stderr string, err error) {
	cmd, done, err := g.Command(ctx, "list", append([]string{"-e", "-json=" + packageFields}, args...)...)
	if err != nil {
		return nil, "", err
	}
	defer done()
	stdout, stderr, err := output(ctx, cmd)
	if err != nil {
		return nil, "", err
	}
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		p := new(Package)
		if err := decoder.Decode(p); err != nil {
			return nil, "", fmt.Errorf("cannot read the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, stderr, nil
}
