package nogo

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/testtool"
)

var modules = flag.String("modules", "", "also compare the findings in these `folders`, a list like PATH")

var detvet string

func TestMain(m *testing.M) { testtool.Main(m, "cmd/detvet", &detvet) }

func TestDefaultFlags(t *testing.T) {
	d := buildDriver(t, "{}")

	t.Run("cases", func(t *testing.T) {
		dir := testtool.Copy(t, "testdata/cases")
		expectSame(t, d.run(t, dir).findings, vetFindings(t, dir))
	})

	// Its findings depend on the summaries of the standard library, and on knowing the module of each package.
	t.Run("app", func(t *testing.T) {
		dir := copyApp(t)
		found := d.run(t, dir).findings
		expectSame(t, found, vetFindings(t, dir))
		if got, want := lines(found), testtool.Wanted(t, dir); !slices.Equal(got, want) {
			t.Errorf("findings at %v, want %v", got, want)
		}
	})

	t.Run("fixes", func(t *testing.T) {
		patched, fixed := testtool.Module(t, fixable), testtool.Module(t, fixable)
		patches := d.run(t, patched).patches
		if len(patches) != 1 {
			t.Fatalf("nogo has left %d patches, want 1", len(patches))
		}
		testtool.Run(t, patched, "git", "apply", patches[0]).Expect(t, 0)
		testtool.Run(t, fixed, "go", "vet", "-vettool="+detvet, "-fix", "./...").Expect(t, 0)
		testtool.Run(t, patched, "go", "fmt", "./...").Expect(t, 0)
		if got, want := testtool.Read(t, patched, "a.go"), testtool.Read(t, fixed, "a.go"); got != want {
			t.Errorf("the patch gives:\n%s\ngo vet -fix gives:\n%s", got, want)
		}
		if left := d.run(t, patched).findings; len(left) > 0 {
			t.Errorf("after the patch: %v", left)
		}
	})

	for _, dir := range filepath.SplitList(*modules) {
		t.Run(filepath.Base(dir), func(t *testing.T) { expectSame(t, d.run(t, dir).findings, vetFindings(t, dir)) })
	}
}

const fixable = `
-- a.go --
package a

import "strconv"

func Text(m map[string]int) (text string) {
	for k, v := range m {
		text += k + strconv.Itoa(v)
	}
	return text
}

func Names(m map[string]int) (text string) {
	for k := range m {
		text += k
	}
	return text
}
`

func TestFlagsOfTheManual(t *testing.T) {
	config := manualBlock(t, "json")
	d, flags := buildDriver(t, config), vetFlags(t, config)
	dir := copyApp(t)
	found, usual := d.run(t, dir).findings, vetFindings(t, dir)
	expectSame(t, found, vetFindings(t, dir, flags...))
	for _, analyzer := range []string{"mapiter", "deterministic"} {
		if !slices.ContainsFunc(found, func(f finding) bool { return f.Analyzer == analyzer && !slices.Contains(usual, f) }) {
			t.Errorf("the flag of %s has added no finding", analyzer)
		}
	}
}

func TestManualListsEachAnalyzer(t *testing.T) {
	page := testtool.Read(t, testtool.Root(), "docs", "bazel.md")
	for _, a := range analyzers.All {
		if label := `"@com_github_detvet_detvet//analyzers/` + a.Name + `"`; !strings.Contains(page, label) {
			t.Errorf("the nogo rule in the manual lacks %s", label)
		}
	}
}

// copyApp returns the folder of a new copy of a module that depends on another.
func copyApp(t *testing.T) string {
	return filepath.Join(testtool.Copy(t, "integrations/nogo/testdata"), "app")
}

// lines returns the sorted "file:line" of the findings.
func lines(found []finding) []string {
	var places []string
	for _, f := range found {
		places = append(places, f.Position[:strings.LastIndex(f.Position, ":")])
	}
	slices.Sort(places)
	return places
}

// manualBlock returns the first block of code in a language on the manual's page.
func manualBlock(t *testing.T, language string) string {
	match := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(testtool.Read(t, testtool.Root(), "docs", "bazel.md"))
	if match == nil {
		t.Fatalf("the manual has no block of %s", language)
	}
	return match[1]
}

// vetFlags returns the flags of go vet that say the same as a configuration of nogo.
func vetFlags(t *testing.T, config string) []string {
	var byAnalyzer map[string]struct {
		Flags map[string]string `json:"analyzer_flags"`
	}
	if err := json.Unmarshal([]byte(config), &byAnalyzer); err != nil {
		t.Fatal(err)
	}
	var flags []string
	for analyzer, settings := range byAnalyzer {
		for name, value := range settings.Flags {
			flags = append(flags, "-"+analyzer+"."+name+"="+value)
		}
	}
	slices.Sort(flags)
	return flags
}
