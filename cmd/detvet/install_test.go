package main

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

const modulePath = "github.com/detvet/detvet"

// moduleFiles returns, as a txtar archive, what a release needs to build.
func moduleFiles(t *testing.T) (names []string, archive string) {
	err := fs.WalkDir(os.DirFS(testtool.Root()), ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case d.IsDir() && (path == "integrations" || path == "testdata" || path == ".git"):
			return fs.SkipDir
		case path == "go.mod" || path == "go.sum" || strings.HasSuffix(path, ".txt") && !strings.Contains(path, "testdata") || strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			names, archive = append(names, path), archive+"-- "+path+" --\n"+testtool.Read(t, testtool.Root(), path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names, archive
}

func fileURL(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }

func TestInstall(t *testing.T) {
	if testing.Short() {
		t.Skip("builds detvet several times")
	}
	names, archive := moduleFiles(t)
	user := testtool.Module(t, "-- go.mod --\nmodule example.com/m\n\ngo 1.22\n-- a.go --\npackage a\n"+leak("Text"))
	works := func(t *testing.T, version string, program ...string) {
		testtool.Run(t, user, append(program, "version")...).Expect(t, 0, "detvet "+version)
		testtool.Run(t, user, append(program, "report")...).Expect(t, 1).ExpectPlaces(t, user, "a.go:3")
	}

	t.Run("git clone", func(t *testing.T) {
		origin, clone, bin := t.TempDir(), t.TempDir(), t.TempDir()
		testtool.Write(t, origin, archive)
		for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm release"} {
			testtool.Run(t, origin, append([]string{"git"}, strings.Fields(args)...)...).Expect(t, 0)
		}
		testtool.Run(t, clone, "git", "clone", "-q", fileURL(origin), ".").Expect(t, 0)
		testtool.Run(t, clone, "GOBIN="+bin, "go", "install", "./cmd/detvet").Expect(t, 0)
		works(t, "", filepath.Join(bin, "detvet"))
	})

	// The proxy has detvet. Its dependencies come from the module cache, which is a proxy too.
	proxy, bin := t.TempDir(), t.TempDir()
	versions := filepath.Join(proxy, modulePath, "@v")
	testtool.Write(t, versions, "-- list --\nv0.1.0\n-- v0.1.0.info --\n{\"Version\":\"v0.1.0\"}\n-- v0.1.0.mod --\n"+testtool.Read(t, testtool.Root(), "go.mod"))
	writeZip(t, filepath.Join(versions, "v0.1.0.zip"), names)
	testtool.Run(t, testtool.Root(), "go", "mod", "download").Expect(t, 0)
	cache := strings.TrimSpace(testtool.Run(t, ".", "go", "env", "GOMODCACHE").Stdout)
	t.Setenv("GOPROXY", fileURL(proxy)+","+fileURL(filepath.Join(cache, "cache", "download")))
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", "-modcacherw")

	t.Run("module proxy", func(t *testing.T) {
		testtool.Run(t, bin, "GOBIN="+bin, "go", "install", modulePath+"/cmd/detvet@v0.1.0").Expect(t, 0)
		works(t, "v0.1.0", filepath.Join(bin, "detvet"))
	})
	goLine := func(t *testing.T, want string) {
		testtool.Run(t, user, "go", "list", "-m", "-f", "go {{.GoVersion}};").Expect(t, 0, "go "+want+";")
	}
	t.Run("tool line in a file of its own", func(t *testing.T) {
		testtool.Run(t, user, "go", "mod", "init", "-modfile=tools.mod", "tools").Expect(t, 0)
		testtool.Run(t, user, "go", "get", "-modfile=tools.mod", "-tool", modulePath+"/cmd/detvet@v0.1.0").Expect(t, 0)
		works(t, "v0.1.0", "go", "tool", "-modfile=tools.mod", "detvet")
		goLine(t, "1.22")
	})
	t.Run("tool line", func(t *testing.T) {
		testtool.Run(t, user, "go", "get", "-tool", modulePath+"/cmd/detvet@v0.1.0").Expect(t, 0)
		works(t, "v0.1.0", "go", "tool", "detvet")
		goLine(t, "1.25.0") // as the manual says
	})
}

func writeZip(t *testing.T, path string, names []string) {
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	archive := zip.NewWriter(file)
	for _, name := range names {
		w, err := archive.Create(modulePath + "@v0.1.0/" + name)
		if err == nil {
			_, err = w.Write([]byte(testtool.Read(t, testtool.Root(), name)))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(archive.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}
