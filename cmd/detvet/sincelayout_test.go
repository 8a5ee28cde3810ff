package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// These tests are about the ways in which a copy of a commit could build differently from a checkout.

func goModFile(dir, module string, lines ...string) string {
	return "-- " + dir + "/go.mod --\nmodule " + module + "\n\ngo 1.26\n" + strings.Join(lines, "\n") + "\n"
}

const requiresKeys = "require example.com/m/keys v0.0.0"

// keysModule and appModule return two modules. The second has a finding in old.go, and one in join.go if the first does not sort.
func keysModule(dir, code string) string {
	return goModFile(dir, "example.com/m/keys") + "-- " + dir + "/keys.go --\n" + code
}

func appModule(dir string, goMod ...string) string {
	return goModFile(dir, "example.com/app", goMod...) + "-- " + dir + "/join.go --\n" + joinsKeys + leakyFile(dir+"/old.go", "Old")
}

// expectOnlyNew checks that the old commit was analysed without an error, and what is new.
func expectOnlyNew(t *testing.T, dir string, want string, args ...string) {
	t.Helper()
	out := reportSince(t, dir, "HEAD", args...).Expect(t, 1, "1 already at")
	if out.ExpectPlaces(t, dir, want); out.Stderr != "" {
		t.Errorf("got a warning:\n%s", out)
	}
}

func TestSinceWithADependencyInTheRepository(t *testing.T) {
	const workspace = "go 1.26\n\nuse (\n\t./app\n\t./keys\n)\n"
	for name, files := range map[string]string{
		"relative replace":     appModule("repo/app", requiresKeys, "replace example.com/m/keys => ../keys"),
		"replace out and back": appModule("repo/app", requiresKeys, "replace example.com/m/keys => ../../repo/keys"),
		"absolute replace":     appModule("repo/app", requiresKeys, `replace example.com/m/keys => "TOP/repo/keys"`),
		"committed go.work":    appModule("repo/app") + "-- repo/go.work --\n" + workspace,
		"ignored go.work":      appModule("repo/app") + "-- repo/.gitignore --\ngo.work\nfresh\n-- repo/go.work --\n" + workspace + "use ./fresh\n" + goModFile("repo/fresh", "fresh"),
		"go.work above":        appModule("repo/app") + "-- go.work --\n" + strings.ReplaceAll(workspace, "./", "./repo/"),
	} {
		t.Run(name, func(t *testing.T) {
			top := t.TempDir()
			testtool.Write(t, top, strings.ReplaceAll(files, "TOP", filepath.ToSlash(top))+keysModule("repo/keys", sortedKeys))
			commitFiles(t, filepath.Join(top, "repo"), "")
			testtool.Write(t, top, keysModule("repo/keys", unsortedKeys))
			expectOnlyNew(t, filepath.Join(top, "repo", "app"), "join.go:6")
		})
	}
}

func TestSinceWithADependencyOutsideTheRepository(t *testing.T) {
	replaces := appModule("repo", requiresKeys, "replace example.com/m/keys => ../keys")
	for name, prepare := range map[string]func(t *testing.T, top string){
		"replace": func(t *testing.T, top string) { testtool.Write(t, top, replaces) },
		"go.work": func(t *testing.T, top string) {
			testtool.Write(t, top, appModule("repo")+"-- repo/go.work --\ngo 1.26\n\nuse .\nuse ../keys\n")
		},
		"vendor": func(t *testing.T, top string) {
			testtool.Write(t, top, replaces)
			testtool.Run(t, filepath.Join(top, "repo"), "go", "mod", "vendor").Expect(t, 0)
		},
		"modfile": func(t *testing.T, top string) {
			testtool.Write(t, top, strings.Replace(replaces, "go.mod", "other.mod", 1)+goModFile("repo", "example.com/app"))
			t.Setenv("GOFLAGS", "-modfile=other.mod")
		},
		"symbolic link": func(t *testing.T, top string) {
			testtool.Write(t, top, appModule("repo", requiresKeys, "replace example.com/m/keys => ./linked"))
			if err := os.Symlink(filepath.Join("..", "keys"), filepath.Join(top, "repo", "linked")); err != nil {
				t.Skip(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			top := t.TempDir()
			testtool.Write(t, top, keysModule("keys", sortedKeys))
			prepare(t, top)
			dir := commitFiles(t, filepath.Join(top, "repo"), "")
			testtool.Write(t, dir, leakyFile("new.go", "New"))
			expectOnlyNew(t, dir, "new.go:3")
		})
	}
}

func TestSinceDoesNotTakeThePresentForThePast(t *testing.T) {
	top := t.TempDir()
	testtool.Write(t, top, appModule("repo/app", requiresKeys)+keysModule("repo/keys", sortedKeys)+
		goModFile("other", "other", "replace example.com/m/keys => ../repo/keys")+"-- go.work --\ngo 1.26\n\nuse ./repo/app\nuse ./other\n")
	commitFiles(t, filepath.Join(top, "repo"), "")
	testtool.Write(t, top, keysModule("repo/keys", unsortedKeys))
	reportSince(t, filepath.Join(top, "repo", "app"), "HEAD").Expect(t, 1, "join.go:6", "may be old", "leads back to the present")
}

func TestSinceWithASubmodule(t *testing.T) {
	library := commitFiles(t, t.TempDir(), "-- keys.go --\n"+sortedKeys+strings.Replace(leakyFile("old.go", "Old"), "package a", "package keys", 1))
	dir := committedModule(t, "-- join.go --\n"+joinsKeys)
	gitIn(t, dir, "submodule", "add", library, "keys")
	commitFiles(t, dir, "")
	commitFiles(t, filepath.Join(dir, "keys"), "-- keys.go --\n"+unsortedKeys)
	expectOnlyNew(t, dir, "join.go:6")

	if err := os.Remove(filepath.Join(dir, "keys", ".git")); err != nil {
		t.Fatal(err)
	}
	reportSince(t, dir, "HEAD").Expect(t, 1, "2 of the new may be old", "the submodule keys is not checked out")
}

func TestSinceCopiesWhatAnArchiveWouldLack(t *testing.T) {
	dir := committedModule(t, "-- .gitattributes --\n*.go export-ignore\n-- .gitignore --\ndist\n-- dist/app.js --\n"+
		"-- embed.go --\npackage a\n\nimport _ \"embed\"\n\n//go:embed dist/app.js\nvar script string\n"+
		"-- a \"b\" ü.go --\n//go:build extra\n\npackage a\n"+leak("Old"))
	testtool.Write(t, dir, leakyFile("new.go", "New"))
	expectOnlyNew(t, dir, "new.go:3", "-tags=extra")
}

func TestSinceThroughALinkToTheRepository(t *testing.T) {
	dir, link := committedModule(t, leakyFile("old.go", "Old")), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(dir, link); err != nil {
		t.Skip(err)
	}
	testtool.Write(t, dir, leakyFile("new.go", "New"))
	expectOnlyNew(t, link, "new.go:3")
}

func TestSinceBeforeTheModuleExisted(t *testing.T) {
	dir := commitFiles(t, t.TempDir(), leakyFile("legacy/a.go", "Old"))
	testtool.Write(t, dir, goModFile("legacy", "legacy")+goModFile("fresh", "fresh")+leakyFile("fresh/a.go", "New"))
	reportSince(t, filepath.Join(dir, "legacy"), "HEAD").Expect(t, 1, "may be old", "had no go.mod")
	if out := reportSince(t, filepath.Join(dir, "fresh"), "HEAD").Expect(t, 1, "1 new finding"); out.Stderr != "" {
		t.Errorf("all of a new module is new:\n%s", out)
	}
}
