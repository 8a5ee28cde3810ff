package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// These tests take their settings from the manual.

// block returns the first block of code under a heading, with the path of the built gopls.
func block(t *testing.T, heading string) string {
	t.Helper()
	match := regexp.MustCompile("(?s)\n## " + heading + "\r?\n.*?```\\w+\r?\n(.*?)```").FindStringSubmatch(read(t, "../../docs/editors.md"))
	if match == nil {
		t.Fatalf("the manual has no code under %q", heading)
	}
	return strings.ReplaceAll(match[1], "/path/to/detvet/integrations/gopls/gopls", filepath.ToSlash(gopls))
}

// Each of the manual's settings changes what is reported here.
var project = map[string]string{
	"go.mod":               "module example.com/m\n\ngo 1.26\n",
	"workflow/workflow.go": "package workflow\n\ntype Context struct{}\n",
	"a.go": `package a

import (
	"crypto/sha256"
	"time"

	"example.com/m/workflow"
)

func Key(m map[string]string) [32]byte {
	text := ""
	for k, v := range m {
		text += k + v
	}
	return sha256.Sum256([]byte(text))
}

func Day(n int64) [32]byte { return sha256.Sum256([]byte(time.Unix(n, 0).Format(time.DateOnly))) }

func Step(workflow.Context) int64 { return time.Now().Unix() }

func Names(m map[string]int) (names []string) {
	for name := range m {
		names = append(names, name)
	}
	return names
}
`,
}

func needNeovim(t *testing.T) {
	t.Helper()
	if err := exec.Command("nvim", "--headless", "--clean", "-c", "execute has('nvim-0.11') ? 'quit' : 'cquit'").Run(); err != nil {
		if os.Getenv("DETVET_NEED_HOSTS") == "1" {
			t.Fatalf("there is no nvim 0.11 or later on PATH: %v", err)
		}
		t.Skip("there is no nvim 0.11 or later on PATH; set DETVET_NEED_HOSTS=1 to make this a failure")
	}
}

// neovim opens a.go with no settings but these, runs a script from testdata, and returns what that prints.
func neovim(t *testing.T, dir, settings, script string) string {
	t.Helper()
	home := module(t, map[string]string{"init.lua": settings, script: read(t, "testdata", script)})
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	drive := fmt.Sprintf("lua local ok, err = pcall(dofile, %q); if not ok then io.stderr:write(err); vim.cmd.cquit() end", filepath.Join(home, script))
	cmd := exec.CommandContext(ctx, "nvim", "--headless", "--clean", "-n", "-u", filepath.Join(home, "init.lua"), "a.go", "-c", drive, "-c", "qall!")
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), "XDG_STATE_HOME="+home, "XDG_DATA_HOME="+home)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("nvim: %v\n%s%s", err, out, &stderr)
	}
	return string(out)
}

func TestNeovim(t *testing.T) {
	needNeovim(t)
	dir := module(t, project)
	const want = `before: mapiter ERROR
before: deterministic ERROR
before: doubtful INFO
after: deterministic ERROR
after: doubtful INFO
`
	if got := neovim(t, dir, block(t, "Neovim"), "quickfix.lua"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	if fixed := read(t, dir, "a.go"); !strings.Contains(fixed, "range slices.Sorted(maps.Keys(m))") {
		t.Errorf("the quick fix gives:\n%s", fixed)
	}
	goCommand(t, "build", "-C", dir, "./...")
}

func TestNeovimOnSave(t *testing.T) {
	needNeovim(t)
	bin := t.TempDir()
	goCommand(t, "build", "-C", "../..", "-buildvcs=false", "-o", bin, "./cmd/detvet")
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	got := neovim(t, module(t, project), block(t, "With the stock gopls"), "save.lua")
	if !regexp.MustCompile(`^a.go:12 e map order of m .*\na.go:18 e .*\[keydrift\]\n$`).MatchString(got) {
		t.Errorf("the quickfix list is:\n%s", got)
	}
}

// This does what VS Code's Go extension is to do with the settings. It does not run VS Code.
func TestSettingsForVSCode(t *testing.T) {
	var settings struct {
		Tools map[string]string `json:"go.alternateTools"`
		Env   map[string]string `json:"go.toolsEnvVars"`
		Gopls options           `json:"gopls"`
	}
	must(t, json.Unmarshal([]byte(block(t, "VS Code")), &settings))
	o := settings.Gopls
	o.program, o.env = settings.Tools["gopls"], []string{flagsVariable + "=" + settings.Env[flagsVariable]}
	e := start(t, module(t, project), o)
	e.open("a.go")
	list := e.await("a.go", from("mapiter"))
	if !from("deterministic")(list) || !from("doubtful")(list) || from("keydrift")(list) {
		t.Errorf("got %+v", list)
	}
}
