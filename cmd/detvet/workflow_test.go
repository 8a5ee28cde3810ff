package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// TestGitHubWorkflow runs the workflow's commands on the merge commit that GitHub checks out for a pull request.
func TestGitHubWorkflow(t *testing.T) {
	needShell(t)
	workflow := testtool.Read(t, testtool.Root(), "integrations", "github-actions", "detvet.yml")
	commands := regexp.MustCompile(`(?m)^ +run: (.*)$`).FindAllStringSubmatch(workflow, -1)
	variable := regexp.MustCompile(`(?m)^ +(\w+): \$\{\{ github\.base_ref \}\}$`).FindStringSubmatch(workflow)
	if len(commands) != 2 || variable == nil || !strings.Contains(workflow, "fetch-depth: 0") {
		t.Fatalf("want two commands, the base branch in a variable, and the whole history:\n%s", workflow)
	}
	annotate, writeSARIF := commands[0][1], commands[1][1]
	if strings.Contains(annotate+writeSARIF, "${{") {
		t.Error("event data must reach a command through env")
	}

	const base = "release/$1;x" // a shell must take it as text
	origin := committedModule(t, leakyFile("old.go", "Old"))
	gitIn(t, origin, "branch", "topic")
	gitIn(t, origin, "branch", "-m", base)
	commitFiles(t, origin, leakyFile("base.go", "Base"))
	gitIn(t, origin, "switch", "topic")

	var dir string
	push := func(archive string) {
		commitFiles(t, origin, archive)
		dir = t.TempDir()
		gitIn(t, dir, "clone", origin, ".")
		gitIn(t, dir, "switch", "--detach", "origin/"+base)
		gitIn(t, dir, "merge", "--no-ff", "-m", "Merge", "origin/topic")
	}
	step := func(command string) testtool.Output {
		command = strings.Replace(command, "go tool detvet", `"$DETVET"`, 1)
		return testtool.Run(t, dir, "DETVET="+detvet, variable[1]+"="+base, "sh", "-e", "-c", command)
	}

	push("-- clean.go --\npackage a\n")
	step(annotate).Expect(t, 0, "0 new findings", "2 already at")

	push(leakyFile("new.go", "New"))
	if out := step(annotate).Expect(t, 1, "::warning file=new.go,line=3,"); strings.Count(out.Stdout, "\n") != 1 {
		t.Errorf("want one annotation:\n%s", out)
	}
	step(writeSARIF).Expect(t, 0, "3 findings")
	if sarif := testtool.Read(t, filepath.Join(dir, "detvet.sarif")); !strings.Contains(sarif, "old.go") || !strings.Contains(sarif, "new.go") {
		t.Errorf("code scanning must get all findings:\n%s", sarif)
	}

	push("-- clean.go --\npackage a\nvar _ = missing\n")
	step(annotate).Expect(t, 2, "undefined: missing")
	step(writeSARIF).Expect(t, 1, "undefined: missing")
}
