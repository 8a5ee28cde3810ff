package nogo

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// A target is a package, as go list describes it.
type target struct {
	ImportPath, Dir, Export string
	GoFiles, Imports        []string
	Standard                bool
	Module                  struct {
		Path, Dir string
		Main      bool
	}
}

// A build is the run of nogo on one module, in a folder that is laid out like Bazel's execution root.
type build struct {
	driver
	root    string
	targets map[string]target // by import path

	findings []finding
	patches  []string // the files in which nogo has left its fixes
}

// Below the execution root.
const (
	sdk         = "external/go_sdk"
	packageList = sdk + "/packages.txt"
	outputs     = "bazel-out/host/bin"
	platform    = runtime.GOOS + "_" + runtime.GOARCH
)

// run analyses the module in dir, each package after those that it imports.
// As in Bazel, other modules are analysed only for their facts, and the standard library is not analysed.
func (d driver) run(t *testing.T, dir string) *build {
	t.Helper()
	b := &build{driver: d, root: t.TempDir(), targets: map[string]target{}}
	listing := testtool.Run(t, dir, "go", "list", "-deps", "-export", "-json", "./...").Expect(t, 0).Stdout
	var own []target
	var standard []string
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		var p target
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if b.targets[p.ImportPath] = p; p.Standard {
			standard = append(standard, p.ImportPath)
		} else {
			own = append(own, p)
		}
	}
	testtool.Write(t, b.root, "-- "+packageList+" --\n"+strings.Join(standard, "\n"))
	for _, p := range own {
		b.analyse(t, p)
	}
	slices.SortFunc(b.findings, finding.compare)
	return b
}

// analyse runs the actions RunNogo and ValidateNogo, as go/private/actions/compilepkg.bzl does.
func (b *build) analyse(t *testing.T, p target) {
	t.Helper()
	out := filepath.Join(outputs, p.folder(t), "nogo")
	if err := os.MkdirAll(filepath.Join(b.root, out), 0o777); err != nil {
		t.Fatal(err)
	}
	args := []string{
		b.builder, "nogo", "-nogo", b.nogo, "-sdk", sdk, "-goroot", sdk, "-installsuffix", platform, "-package_list", packageList,
		"-go_version", strings.TrimPrefix(runtime.Version(), "go"), "-importpath", p.ImportPath, "-p", p.ImportPath,
		"-out_facts", p.facts(t), "-out", out,
	}
	for _, name := range p.GoFiles {
		source := filepath.Join(p.folder(t), name)
		copyFile(t, filepath.Join(p.Dir, name), filepath.Join(b.root, source))
		args = append(args, "-src", source)
	}
	for _, path := range p.Imports { // it gets nothing of those that it imports indirectly
		if imported := b.targets[path]; imported.Standard {
			b.install(t, imported)
		} else {
			args = append(args, "-arc", path+"="+path+"="+imported.Export, "-facts", path+"="+path+"="+imported.facts(t))
		}
	}
	if !p.Module.Main {
		testtool.Run(t, b.root, append(args, "-facts_only")...).Expect(t, 0)
		return
	}
	testtool.Run(t, b.root, args...).Expect(t, 0)

	validation := testtool.Run(t, b.root, b.builder, "nogovalidation", out+".validated", out)
	found := nogoFindings(validation.Stderr)
	validation.Expect(t, min(len(found), 1))
	b.findings = append(b.findings, found...)
	if patch := filepath.Join(b.root, out, "nogo.patch"); exists(patch) {
		b.patches = append(b.patches, patch)
	}
}

// install puts the export data of a package of the standard library where the builder looks for it.
func (b *build) install(t *testing.T, p target) {
	t.Helper()
	if archive := filepath.Join(b.root, sdk, "pkg", platform, p.ImportPath+".a"); p.Export != "" && !exists(archive) {
		copyFile(t, p.Export, archive)
	}
}

// folder returns where Bazel has a package's source, from the execution root.
func (p target) folder(t *testing.T) string {
	t.Helper()
	folder, err := filepath.Rel(p.Module.Dir, p.Dir)
	if err != nil {
		t.Fatal(err)
	}
	if p.Module.Main {
		return folder
	}
	return filepath.Join("external", "gazelle++go_deps+"+strings.NewReplacer("/", "_", ".", "_").Replace(p.Module.Path), folder)
}

func (p target) facts(t *testing.T) string { return filepath.Join(outputs, p.folder(t), "nogo.facts") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
