package precommit

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

const (
	clean = "package a\n"
	// A warning, as the order is in returned text.
	text = clean + "func Text(m map[string]int) (s string) { for k := range m { s += k }; return }\n"
	// An error, as the order decides a comparison.
	comparison = clean + "func Is(m map[string]int, want string) bool { s := \"\"; for k := range m { s += k }; return s == want }\n"
)

// TestManual makes commits under each of the settings in the manual.
func TestManual(t *testing.T) {
	if _, err := exec.LookPath("pre-commit"); err != nil {
		if os.Getenv("DETVET_NEED_HOSTS") == "1" {
			t.Fatal(err)
		}
		t.Skip("pre-commit is not on PATH; set DETVET_NEED_HOSTS=1 to make this a failure")
	}
	isolate(t)
	blocks := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(testtool.Read(t, testtool.Root(), "docs", "pre-commit.md"), -1)
	if len(blocks) != 3 {
		t.Fatalf("the manual has %d blocks of YAML, and 3 are tested", len(blocks))
	}
	checkout, commit := snapshot(t)
	config := strings.NewReplacer("/path/to/detvet", checkout, "COMMIT", commit).Replace(blocks[0][1])
	beforeHook, _, _ := strings.Cut(config, "      - id:")

	t.Run("plain", func(t *testing.T) {
		p := newProject(t, config, ".")
		if out := p.commit("a.go", clean).Expect(t, 0, "Passed"); strings.Contains(out.String(), "WARNING") {
			t.Errorf("pre-commit warns:\n%s", out)
		}
		p.commit("a.go", text).Expect(t, 1, "a.go:2:", "map order of m")
		p.run("git", "rev-list", "--count", "HEAD").Expect(t, 0, "1")

		p.write("a.go", clean+"// Repaired.\n")
		p.run("git", "commit", "-m", "The repair is not staged").Expect(t, 1, "map order of m")
		p.write("untracked.go", text)
		p.commit("a.go", clean+"// Repaired.\n").Expect(t, 1, "untracked.go:2:")
		p.run("SKIP=detvet", "git", "commit", "-m", "Skip").Expect(t, 0, "Skipped")
		p.commit("untracked.go", clean+"var _ int = missing\n").Expect(t, 1, "not analysed")
		p.commit("untracked.go", clean).Expect(t, 0, "Passed")
	})
	t.Run("flags", func(t *testing.T) {
		p := newProject(t, beforeHook+blocks[1][1], ".")
		p.write("a.go", comparison)
		p.run(installed(t), "report", "-write-baseline", ".detvet-baseline").Expect(t, 0)
		p.run("git", "add", ".").Expect(t, 0)
		p.commit("b.go", text).Expect(t, 0, "Passed")
		p.commit("c.go", strings.Replace(comparison, "Is", "IsToo", 1)).Expect(t, 1, "c.go:2:", "error: map order of m")
	})
	t.Run("folder", func(t *testing.T) {
		p := newProject(t, beforeHook+blocks[2][1], "server")
		p.commit("server/a.go", clean).Expect(t, 0, "Passed")
		p.commit("server/a.go", text).Expect(t, 1, "a.go:2:", "map order of m")
	})
	t.Run("autoupdate", func(t *testing.T) {
		p := newProject(t, config, ".")
		testtool.Run(t, checkout, "git", "commit", "--allow-empty", "-m", "Newer").Expect(t, 0)
		p.run("pre-commit", "autoupdate", "--bleeding-edge").Expect(t, 0)
		if updated := testtool.Read(t, p.dir, ".pre-commit-config.yaml"); !strings.Contains(updated, head(t, checkout)) {
			t.Errorf("the newest commit is not in:\n%s", updated)
		}
	})
}

// isolate keeps git and pre-commit away from the user's settings and store.
func isolate(t *testing.T) {
	for _, entry := range os.Environ() {
		// In a hook, these name the repository that is being committed to.
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || name == "SKIP" {
			t.Setenv(name, "") // so that it is restored
			_ = os.Unsetenv(name)
		}
	}
	home := t.TempDir()
	testtool.Write(t, home, "-- gitconfig --\n[user]\nname = Test\nemail = test@example.com\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("PRE_COMMIT_HOME", home)
	// pre-commit builds in a GOPATH of its own, and would download and compile each dependency again.
	t.Setenv("GOMODCACHE", strings.TrimSpace(testtool.Run(t, ".", "go", "env", "GOMODCACHE").Expect(t, 0).Stdout))
}

// snapshot commits the working tree to a new repository, since pre-commit sees only what is committed.
func snapshot(t *testing.T) (dir, commit string) {
	dir = t.TempDir()
	testtool.Run(t, dir, "git", "init").Expect(t, 0)
	testtool.Run(t, testtool.Root(), "git", "--git-dir", filepath.Join(dir, ".git"), "--work-tree", ".", "add", ".").Expect(t, 0)
	testtool.Run(t, dir, "git", "commit", "-m", "detvet").Expect(t, 0)
	return dir, head(t, dir)
}

func head(t *testing.T, dir string) string {
	return strings.TrimSpace(testtool.Run(t, dir, "git", "rev-parse", "HEAD").Expect(t, 0).Stdout)
}

// installed returns the detvet that pre-commit has built.
func installed(t *testing.T) string {
	found, _ := filepath.Glob(filepath.Join(os.Getenv("PRE_COMMIT_HOME"), "*", "golangenv-*", "bin", "detvet*"))
	if len(found) != 1 {
		t.Fatalf("pre-commit has built %q, want one detvet", found)
	}
	return found[0]
}

// A project is a repository that has the hook installed.
type project struct {
	t   *testing.T
	dir string
}

func newProject(t *testing.T, config, moduleDir string) project {
	p := project{t, t.TempDir()}
	p.write(".pre-commit-config.yaml", config)
	p.write(moduleDir+"/go.mod", "module example.com/m\n\ngo 1.25\n")
	p.run("git", "init").Expect(t, 0)
	p.run("git", "add", ".").Expect(t, 0)
	p.run("pre-commit", "install", "--install-hooks").Expect(t, 0)
	return p
}

func (p project) run(words ...string) testtool.Output { return testtool.Run(p.t, p.dir, words...) }

func (p project) write(name, text string) { testtool.Write(p.t, p.dir, "-- "+name+" --\n"+text) }

// commit writes and stages one file, and tries to commit.
func (p project) commit(name, text string) testtool.Output {
	p.write(name, text)
	p.run("git", "add", name).Expect(p.t, 0)
	return p.run("git", "commit", "-m", "Change "+name)
}
