package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// gitIn runs git without the user's settings, and returns what it prints.
func gitIn(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "git",
		"-c", "user.name=Gopher", "-c", "user.email=gopher@example.com", "-c", "protocol.file.allow=always", "-c", "maintenance.auto=false",
	}
	return strings.TrimSpace(testtool.Run(t, dir, append(command, args...)...).Expect(t, 0).Stdout)
}

// commitFiles writes an archive to dir and commits all that is there, in a new repository if there is none.
func commitFiles(t *testing.T, dir, archive string) string {
	t.Helper()
	testtool.Write(t, dir, archive)
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		gitIn(t, dir, "init", "-b", "main")
	}
	gitIn(t, dir, "add", "-A")
	gitIn(t, dir, "commit", "--allow-empty", "-m", "Change the code")
	return dir
}

func committedModule(t *testing.T, archive string) string {
	t.Helper()
	return commitFiles(t, testtool.Module(t, archive), "")
}

// leakyFile returns a file for an archive. Its findings are at the lines 3, 9, 15 and so on.
func leakyFile(name string, functions ...string) string {
	text := "-- " + name + " --\npackage a\n"
	for _, function := range functions {
		text += leak(function)
	}
	return text
}

// treeState returns the content of each file below dir, and when it and each folder were last written.
func treeState(t *testing.T, dir string) map[string]string {
	state := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if state[path] = info.ModTime().String(); info.Mode().IsRegular() {
			state[path] += testtool.Read(t, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// reportSince runs report -since, and checks that it changes nothing in dir and leaves no temporary file.
func reportSince(t *testing.T, dir, revision string, args ...string) testtool.Output {
	t.Helper()
	before, temp := treeState(t, dir), t.TempDir()
	out := testtool.Run(t, dir, append([]string{"TMPDIR=" + temp, detvet, "report", "-since", revision}, args...)...)
	if !maps.Equal(before, treeState(t, dir)) {
		t.Errorf("the run has written in %s", dir)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("the run has left %v", left)
	}
	if strings.Contains(out.String(), temp) {
		t.Errorf("the output names the copy, which is gone:\n%s", out)
	}
	return out
}

const (
	sortedKeys = `package keys

import "sort"

func Of(m map[string]int) (keys []string) {
	for k := range m {
		keys = append(keys, k)
	}
	sort.Strings(keys)
	return keys
}
`
	joinsKeys = `package a

import "example.com/m/keys"

func Join(m map[string]int) (text string) {
	for _, k := range keys.Of(m) {
		text += k
	}
	return text
}
`
)

var unsortedKeys = strings.NewReplacer("import \"sort\"\n", "", "\tsort.Strings(keys)\n", "").Replace(sortedKeys)

func TestSinceShowsOnlyNewFindings(t *testing.T) {
	dir := committedModule(t, leakyFile("a.go", "Old"))
	commit := gitIn(t, dir, "rev-parse", "HEAD")
	reportSince(t, dir, "HEAD").Expect(t, 0, "0 new findings in 1 package; 1 already at "+commit[:10])

	commitFiles(t, dir, leakyFile("committed.go", "Committed"))
	testtool.Write(t, dir, leakyFile("staged.go", "Staged"))
	gitIn(t, dir, "add", "-A")
	testtool.Write(t, dir, leakyFile("a.go", "Edited", "Old")+leakyFile("untracked/u.go", "Old"))
	reportSince(t, dir, "HEAD~").Expect(t, 1, "4 new findings").ExpectPlaces(t, dir, "a.go:3", "committed.go:3", "staged.go:3", "untracked/u.go:3")
	reportSince(t, dir, "HEAD", "-fail-on=error").Expect(t, 0, "3 new findings")

	for _, patterns := range [][]string{{"./untracked"}, {"example.com/m/untracked"}, {filepath.Join(dir, "untracked", "u.go")}} {
		if out := reportSince(t, dir, "HEAD", patterns...).Expect(t, 1, "1 new finding"); out.Stderr != "" {
			t.Errorf("%s: a package that did not exist is no failure:\n%s", patterns, out)
		}
	}
	reportSince(t, filepath.Join(dir, "untracked"), "HEAD").Expect(t, 1).ExpectPlaces(t, dir, "u.go:3")
	reportSince(t, dir, "HEAD", "a.go", "staged.go").Expect(t, 1).ExpectPlaces(t, dir, "a.go:3", "staged.go:3")
	reportSince(t, dir, "HEAD", filepath.Join(dir, "...")).Expect(t, 1).ExpectPlaces(t, dir, "a.go:3", "staged.go:3", "untracked/u.go:3")
}

func TestSinceSeesADeletedSortElsewhere(t *testing.T) {
	dir := committedModule(t, "-- keys/keys.go --\n"+sortedKeys+"-- app/join.go --\n"+joinsKeys+leakyFile("app/old.go", "Old"))
	testtool.Write(t, dir, "-- keys/keys.go --\n"+unsortedKeys)
	reportSince(t, dir, "HEAD").Expect(t, 1).ExpectPlaces(t, dir, "app/join.go:6")
	reportSince(t, filepath.Join(dir, "app"), "HEAD").Expect(t, 1).ExpectPlaces(t, dir, "join.go:6")
}

func TestSinceFollowsMovedCode(t *testing.T) {
	const quiet = "func Quiet(m map[string]int) string { return \"\" }\n"
	for _, c := range []struct {
		name, after string // in place of p/a.go, which has Old and Quiet
		want        []string
	}{
		{"another file and line", "-- p/z.go --\npackage a\n\n// Moved.\n" + leak("Old"), nil},
		{"another name", leakyFile("p/a.go", "Renamed"), nil},
		{"another package", leakyFile("q/a.go", "Old"), nil},
		{"another module path", "-- go.mod --\nmodule example.com/m/v2\n\ngo 1.26\n" + leakyFile("p/a.go", "Old"), nil},
		{"a copy", leakyFile("p/a.go", "Copy", "Old"), []string{"p/a.go:3"}},
		{"two copies, and the original gone", leakyFile("p/a.go", "One", "Two"), []string{"p/a.go:9"}},
		{"another name and body", strings.Replace(leakyFile("p/a.go", "Renamed"), "+= k", "+= k + k", 1), []string{"p/a.go:3"}},
		{"into a function that was clean", leakyFile("p/a.go", "Quiet"), []string{"p/a.go:3"}},
		{"out of a function that stays", leakyFile("p/a.go", "Other") + strings.Replace(quiet, "Quiet", "Old", 1), []string{"p/a.go:3"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := committedModule(t, leakyFile("p/a.go", "Old")+quiet)
			gitIn(t, dir, "rm", "p/a.go")
			testtool.Write(t, dir, c.after)
			reportSince(t, dir, "HEAD").Expect(t, min(len(c.want), 1)).ExpectPlaces(t, dir, c.want...)
		})
	}
}

func TestSinceABranchStartsWhereHeadLeftIt(t *testing.T) {
	dir := committedModule(t, leakyFile("old.go", "Old"))
	gitIn(t, dir, "branch", "topic")
	// Since then, main has repaired one leak, and added one that the branch adds too.
	commitFiles(t, dir, "-- old.go --\npackage a\n"+leakyFile("both.go", "Both")+leakyFile("main.go", "Main"))
	gitIn(t, dir, "switch", "topic")
	commitFiles(t, dir, leakyFile("both.go", "Both")+leakyFile("topic.go", "Topic"))
	reportSince(t, dir, "main").Expect(t, 1).ExpectPlaces(t, dir, "both.go:3", "topic.go:3")

	gitIn(t, dir, "merge", "--no-commit", "main")
	reportSince(t, dir, "main").Expect(t, 1).ExpectPlaces(t, dir, "topic.go:3")
}

func TestSinceInEachFormatAndWithABaseline(t *testing.T) {
	dir := committedModule(t, leakyFile("old.go", "Old", "Both"))
	commit, file := gitIn(t, dir, "rev-parse", "HEAD"), filepath.Join(t.TempDir(), "baseline")
	testtool.Write(t, dir, leakyFile("old.go", "Both")+leakyFile("listed.go", "Listed"))
	runReport(t, dir, "-write-baseline", file).Expect(t, 0)
	testtool.Write(t, dir, leakyFile("old.go", "Old", "Both")+leakyFile("new.go", "New"))

	for _, format := range []string{"text", "json", "github", "sarif"} {
		out := reportSince(t, dir, "main", "-baseline", file, "-format", format)
		out.Expect(t, 1, "new.go", "1 new finding in 1 package; 2 in the baseline; 1 already at "+commit[:10]+"\n")
		if strings.Contains(out.String(), "old.go") || strings.Contains(out.String(), "listed.go") {
			t.Errorf("%s shows a known finding:\n%s", format, out)
		}
	}
	if got, want := sinceInJSON(t, reportSince(t, dir, "main", "-format=json")), (sinceJSON{Revision: "main", Commit: commit, Matched: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	reportSince(t, dir, "main", "-write-baseline", file).Expect(t, 2, "-since or -write-baseline")
}

type sinceJSON struct {
	Revision, Commit, Error string
	Matched, Undecided      int
}

func sinceInJSON(t *testing.T, out testtool.Output) sinceJSON {
	t.Helper()
	var document struct{ Since sinceJSON }
	if err := json.Unmarshal([]byte(out.Stdout), &document); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return document.Since
}

func TestSinceACommitThatDoesNotBuild(t *testing.T) {
	for name, broken := range map[string]string{
		"undefined: missing": "var _ = missing\n",
		"example.com/m/gone": "import _ \"example.com/m/gone\"\n",
		"expected":           "import (\n",
	} {
		dir := committedModule(t, leakyFile("good/a.go", "Old")+leakyFile("bad/a.go", "Old")+"-- bad/b.go --\npackage a\n"+broken)
		gitIn(t, dir, "rm", "bad/b.go")
		testtool.Write(t, dir, leakyFile("fresh/a.go", "New"))
		reportSince(t, dir, "HEAD").Expect(t, 1, "2 new findings", "1 of the new may be old", "could be analysed at", "not analysed: example.com/m/bad").
			Expect(t, 1, "bad/a.go:3", "fresh/a.go:3")
		if got := sinceInJSON(t, reportSince(t, dir, "HEAD", "-format=json")); got.Undecided != 1 || got.Matched != 1 || !strings.Contains(got.Error, name) {
			t.Errorf("%s: got %+v", name, got)
		}

		testtool.Write(t, dir, "-- bad/a.go --\npackage a\n")
		if out := reportSince(t, dir, "HEAD").Expect(t, 1, "1 new finding"); out.Stderr != "" {
			t.Errorf("the broken package has no bearing on a finding:\n%s", out)
		}
	}

	dir := committedModule(t, "-- go.mod --\nnonsense\n"+leakyFile("a.go", "Old"))
	testtool.Write(t, dir, "-- go.mod --\nmodule m\n\ngo 1.26\n")
	reportSince(t, dir, "HEAD").Expect(t, 1, "a.go:3", "may be old", "unknown directive: nonsense")
}

func TestSinceRefusesBadRevisions(t *testing.T) {
	dir := testtool.Module(t, leakyFile("a.go", "Old"))
	testtool.Run(t, dir, "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir), detvet, "report", "-since=HEAD").Expect(t, 2, "cannot find the git repository")
	commitFiles(t, dir, "")
	gitIn(t, dir, "update-ref", "refs/remotes/origin/release", "HEAD")
	unrelated := gitIn(t, dir, "commit-tree", "-m", "Start again", "HEAD^{tree}")
	for revision, want := range map[string]string{
		"nowhere":               `unknown revision "nowhere"`,
		"":                      "the revision is empty",
		"--output=x":            "starts with a dash",
		"main..HEAD":            "not a range",
		"^main":                 "unknown revision",
		"HEAD:a.go":             "unknown revision",
		"HEAD~5":                "unknown revision",
		"\x1b[31m":              `unknown revision "\x1b[31m"`,
		"release":               `there is "origin/release"`,
		strings.Repeat("a", 40): "unknown revision",
		unrelated:               "no commit in common",
	} {
		reportSince(t, dir, revision).Expect(t, 2, want)
	}
	gitIn(t, dir, "tag", "-a", "-m", "Release", "v1")
	for _, revision := range []string{"v1", ":/Change the"} {
		reportSince(t, dir, revision).Expect(t, 0, "1 already at")
	}
}

func TestSinceInAShallowClone(t *testing.T) {
	origin := committedModule(t, leakyFile("old.go", "Old"))
	gitIn(t, origin, "branch", "topic")
	commitFiles(t, origin, "-- README --\n")
	gitIn(t, origin, "switch", "topic")
	commitFiles(t, origin, leakyFile("new.go", "New"))

	dir := t.TempDir()
	gitIn(t, dir, "clone", "--depth=1", "--no-local", origin, ".")
	reportSince(t, dir, "HEAD").Expect(t, 0, "2 already at")
	reportSince(t, dir, "HEAD~").Expect(t, 2, "shallow", "git fetch --unshallow")
	reportSince(t, dir, "origin/main").Expect(t, 2, "shallow", "git remote set-branches origin '*'")
	gitIn(t, dir, "remote", "set-branches", "origin", "*")
	gitIn(t, dir, "fetch", "--depth=1")
	reportSince(t, dir, "origin/main").Expect(t, 2, "shallow clone does not reach back", "git fetch --unshallow")
	gitIn(t, dir, "fetch", "--unshallow")
	reportSince(t, dir, "origin/main").Expect(t, 1).ExpectPlaces(t, dir, "new.go:3")
}

func TestSinceInAHookOfALinkedWorkTree(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "linked")
	gitIn(t, committedModule(t, leakyFile("sub/old.go", "Old")), "worktree", "add", dir)
	testtool.Write(t, dir, leakyFile("sub/new.go", "New"))
	gitDir := gitIn(t, dir, "rev-parse", "--absolute-git-dir")
	hook := []string{"GIT_DIR=" + gitDir, "GIT_INDEX_FILE=" + filepath.Join(gitDir, "index")}
	testtool.Run(t, filepath.Join(dir, "sub"), slices.Concat(hook, []string{detvet, "report", "-since=HEAD"})...).Expect(t, 1).ExpectPlaces(t, dir, "new.go:3")
}

func TestSinceSeesASecondLeakIntoAnOldFinding(t *testing.T) {
	const all = `
-- keys/all.go --
package keys

func All(m map[string]int) (keys []string) {
	for k := range m {
		keys = append(keys, k)
	}
	return append(keys, Of(m)...)
}
`
	dir := committedModule(t, all+"-- keys/keys.go --\n"+sortedKeys+"-- join.go --\n"+strings.Replace(joinsKeys, "keys.Of", "keys.All", 1))
	reportSince(t, dir, "HEAD").Expect(t, 0, "1 already at")
	testtool.Write(t, dir, "-- keys/keys.go --\n"+unsortedKeys)
	reportSince(t, dir, "HEAD").Expect(t, 1, "keys/keys.go").ExpectPlaces(t, dir, "join.go:6")
}
