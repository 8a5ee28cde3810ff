package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

func TestExcludeGlobs(t *testing.T) {
	dir := testtool.Module(t, leakyFile("a.go", "A")+leakyFile("a_gen.go", "Gen")+leakyFile("p/b.go", "B")+leakyFile("p/q/c_gen.go", "C"))
	for _, c := range []struct{ in, args, want string }{
		{".", "-exclude p", "a.go:3 a_gen.go:3"},
		{".", "-exclude ./p/", "a.go:3 a_gen.go:3"},
		{".", "-exclude *_gen.go", "a.go:3 p/b.go:3 p/q/c_gen.go:3"},
		{".", "-exclude **/*_gen.go", "a.go:3 p/b.go:3"},
		{".", "-exclude p/*.go -exclude a.go", "a_gen.go:3 p/q/c_gen.go:3"},
		{".", "-exclude TOP/p/q", "a.go:3 a_gen.go:3 p/b.go:3"},
		{"p", "-exclude ../p/q", "b.go:3"},
		{"p", "-exclude * ../...", "a.go:3 a_gen.go:3"},
		{"p", "-exclude **/*_gen.go ../...", "a.go:3 b.go:3"},
	} {
		t.Run(c.args, func(t *testing.T) {
			args := strings.Fields(c.args)
			args[1] = strings.Replace(args[1], "TOP", dir, 1)
			out := runReport(t, filepath.Join(dir, c.in), args...).Expect(t, 1, "; excluded ")
			if out.ExpectPlaces(t, dir, strings.Fields(c.want)...); out.Stderr != "" {
				t.Errorf("got a warning:\n%s", out)
			}
		})
	}
	runReport(t, dir, "-exclude=**").Expect(t, 0, "0 findings in 0 packages; excluded 3 packages")
	runReport(t, dir, "-exclude=**/*_gen.go", "-format=json").Expect(t, 1, "\"excluded\": {\n    \"findings\": 1,\n    \"packages\": 1\n")
	for _, command := range []string{"report", "fix"} {
		for glob, want := range map[string]string{"p/[": "syntax error in pattern", "a**b": "** is in the middle", "": "is empty", "./p/...": `"./p" excludes the folder`} {
			testtool.Run(t, dir, detvet, command, "-exclude", glob).Expect(t, 2, "-exclude", want)
		}
	}
	runReport(t, dir, "-exclude=c_gen.go").Expect(t, 1, "4 findings", `-exclude "c_gen.go" matches no file`)
	if out := runReport(t, dir, "-exclude=p", "."); out.Stderr != "" {
		t.Errorf("the glob matches files, if not of these packages:\n%s", out)
	}
}

func TestExcludedCodeStillGivesFacts(t *testing.T) {
	dir := testtool.Module(t, "-- keys/keys.go --\n"+unsortedKeys+"-- join.go --\n"+joinsKeys)
	runReport(t, dir, "-exclude=keys").Expect(t, 1, "keys/keys.go").ExpectPlaces(t, dir, "join.go:6")
}

func TestExcludeABrokenPackage(t *testing.T) {
	dir := testtool.Module(t, leakyFile("a.go", "A")+"-- bad/types/a.go --\npackage a\nvar _ = missing\n-- bad/types/b.go --\npackage a\n"+
		"-- bad/syntax/a.go --\npackag a\n-- bad/imports/a.go --\npackage a\nimport _ \"example.com/m/gone\"\n")
	runReport(t, dir, "-exclude=bad").Expect(t, 1, "1 finding in 1 package; excluded 3 packages")
	runReport(t, dir, "-exclude=bad/**/a.go").Expect(t, 2, "not analysed: example.com/m/bad/types")
	runFix(t, dir, "-exclude=bad").Expect(t, 0, "applied 1 fix", "excluded 3 packages")

	testtool.Write(t, dir, "-- a.go --\npackage a\nimport _ \"example.com/m/bad/types\"\n")
	runReport(t, dir, "-exclude=bad").Expect(t, 2, "undefined: missing", "not analysed: example.com/m\n")
}

func TestFixLeavesExcludedFiles(t *testing.T) {
	dir := testtool.Module(t, leakyFile("a.go", "A")+leakyFile("b.go", "B")+leakyFile("p/c.go", "C"))
	before := testtool.Read(t, dir, "b.go") + testtool.Read(t, dir, "p/c.go")
	runFix(t, dir, "-exclude=b.go", "-exclude=p").Expect(t, 0, "fixed a.go", "applied 1 fix to 1 file; 0 findings left; excluded 1 finding and 1 package")
	if after := testtool.Read(t, dir, "b.go") + testtool.Read(t, dir, "p/c.go"); after != before {
		t.Errorf("an excluded file was edited:\n%s", after)
	}
}

func TestExcludeWithABaseline(t *testing.T) {
	dir := testtool.Module(t, leakyFile("a.go", "A", "Repaired")+leakyFile("b.go", "B")+leakyFile("p/c.go", "C"))
	file := filepath.Join(t.TempDir(), "baseline")
	excluding := func(args ...string) testtool.Output {
		return runReport(t, dir, append([]string{"-exclude=b.go", "-exclude=p"}, args...)...)
	}
	excluding("-write-baseline", file).Expect(t, 0, "wrote 2 findings", "excluded 1 finding and 1 package; kept 0 entries")
	runReport(t, dir, "-baseline", file).Expect(t, 1).ExpectPlaces(t, dir, "b.go:3", "p/c.go:3")

	runReport(t, dir, "-write-baseline", file).Expect(t, 0, "wrote 4 findings")
	testtool.Write(t, dir, leakyFile("a.go", "A"))
	excluding("-baseline", file).Expect(t, 0, "1 in the baseline; 1 baseline entry no longer matches; excluded")
	excluding("-baseline", file, "-format=json").Expect(t, 0, `"stale": 1,`, `"excluded": 2`)
	excluding("-write-baseline", file).Expect(t, 0, "wrote 1 finding", "kept 2 entries for excluded code")
	runReport(t, dir, "-baseline", file).Expect(t, 0, "0 new findings in 2 packages; 3 in the baseline\n")
}

func TestExcludeWithSince(t *testing.T) {
	dir := committedModule(t, leakyFile("a.go", "Old")+leakyFile("third/a.go", "Adopted")+"-- third/bad/a.go --\npackag a\n")
	gitIn(t, dir, "mv", "third/a.go", "adopted.go")
	testtool.Write(t, dir, leakyFile("third/new.go", "New"))
	expectOnlyNew(t, dir, "adopted.go:3", "-exclude=third")
	expectOnlyNew(t, dir, "adopted.go:3", "-exclude", filepath.Join(dir, "third"))
}
