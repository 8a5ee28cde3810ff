package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

func needShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
}

func needCgo(t *testing.T) {
	if testtool.Run(t, ".", "go", "env", "CGO_ENABLED").Stdout != "1\n" {
		t.Skip("cgo is off")
	}
}

func TestPinOrders(t *testing.T) {
	dir := testtool.Copy(t, "cmd/detvet/testdata/orders")
	for _, flag := range []string{"-race=false", "-race"} {
		t.Run(flag, func(t *testing.T) {
			seeds := []string{"0", "1", "6", "7+"}
			if flag == "-race" {
				needCgo(t)
				seeds = []string{"3+"}
			}
			program := filepath.Join(dir, "orders.exe")
			testtool.Run(t, dir, detvet, "pin", "--", "go", "build", flag, "-o", program, "main.go").Expect(t, 0)
			lines := func(seed string) []string {
				out := testtool.Run(t, dir, "DETVET_SEED="+seed, program)
				if out.Code != 0 {
					t.Fatalf("seed %q: %.2000s", seed, out.Stderr)
				}
				return strings.Split(strings.TrimSpace(out.Stdout), "\n")
			}
			seen := map[string]string{}
			for _, seed := range seeds {
				first, second := lines(seed), lines(seed)
				for i, line := range first {
					if line != second[i] {
						t.Errorf("seed %s gave two orders:\n%.200s\n%.200s", seed, line, second[i])
					}
					if other, ok := seen[line]; ok {
						t.Errorf("seeds %s and %s gave one order: %.200s", other, seed, line)
					}
					seen[line] = seed
				}
			}
			if !slices.Equal(lines("inserted"), lines("inserted")) {
				t.Error("the seed inserted gave two orders")
			}
			if flag != "-race" && slices.Equal(lines(""), lines("")) {
				t.Error("with no seed, the order must vary as usual")
			}
			testtool.Run(t, dir, "DETVET_SEED=x", program).Expect(t, 2, "DETVET_SEED=x is neither")
		})
	}
}

const printsOrder = `
-- main.go --
package main

import "fmt"

func main() {
	m := map[int]bool{}
	for i := range 30 {
		m[i] = true
	}
	for k := range m {
		fmt.Print(k, " ")
	}
	fmt.Println(word)
}
-- word.go --
package main

const word = "on disk"
-- main_test.go --
package main

import "testing"

func TestMainPrints(t *testing.T) { main() }
-- other/word.txt --
package main

const word = "overlaid"
-- other/tagged.txt --
//go:build tagged

package main

func init() { println("tagged") }
-- my overlay.json --
{"Replace": {"word.go": "other/word.txt", "tagged.go": "other/tagged.txt"}}
`

func TestPinCommands(t *testing.T) {
	needShell(t)
	dir := testtool.Module(t, printsOrder)
	order, _, _ := strings.Cut(testtool.Run(t, dir, detvet, "pin", "-seed=5", "--", "go", "run", ".").Expect(t, 0, "on disk").Stdout, "on disk")
	for name, c := range map[string]struct {
		words []string
		want  string
	}{
		"from the environment": {[]string{"DETVET_SEED=5", detvet, "pin", "go", "run", "."}, "on disk"},
		"set in a script":      {[]string{detvet, "pin", "sh", "-c", "DETVET_SEED=5 go run ."}, "on disk"},
		"nested":               {[]string{detvet, "pin", "-seed=2", detvet, "pin", "-seed=5", "go", "run", "."}, "on disk"},
		"overlay in GOFLAGS":   {[]string{"GOFLAGS='-overlay=my overlay.json' -tags=tagged", detvet, "pin", "-seed=5", "sh", "-c", "go run . 2>&1 | sort"}, "overlaid\ntagged"},
		"overlay as argument":  {[]string{detvet, "pin", "-seed=5", "go", "run", "-overlay", "my overlay.json", ".", "-overlay=mine"}, "overlaid"},
	} {
		t.Run(name, func(t *testing.T) { testtool.Run(t, dir, c.words...).Expect(t, 0, order+c.want) })
	}
	testtool.Run(t, t.TempDir(), detvet, "pin", "-seed=5", "go", "-C", dir, "run", "-overlay=my overlay.json", ".").Expect(t, 0, order+"overlaid")

	testtool.Run(t, dir, detvet, "pin", "-seed=4", "go", "test", "-v", ".").Expect(t, 0)
	testtool.Run(t, dir, detvet, "pin", "-seed=5", "go", "test", "-v", ".").Expect(t, 0, order)
	testtool.Run(t, dir, detvet, "pin", "sh", "-c", "exit 7").Expect(t, 7)
}

func TestPinErrors(t *testing.T) {
	dir := testtool.Module(t, printsOrder)
	testtool.Run(t, dir, detvet, "pin").Expect(t, 2, "no command given")
	testtool.Run(t, dir, detvet, "pin", "-seed=-1", "go").Expect(t, 2, `"-1" is neither`)
	testtool.Run(t, dir, detvet, "pin", "-seed=1@ab", "go").Expect(t, 2, `"1@ab" is neither`)
	testtool.Run(t, dir, detvet, "pin", "-seed=inserted+", "go").Expect(t, 2, `"inserted+" is neither`)
	testtool.Run(t, dir, "DETVET_SEED=many", detvet, "pin", "go").Expect(t, 2, `DETVET_SEED: "many"`)
	testtool.Run(t, dir, detvet, "pin", "./no such command").Expect(t, 2, "cannot start")
	testtool.Run(t, dir, "GOFLAGS=-overlay=missing.json", detvet, "pin", "go").Expect(t, 2, "missing.json")
	testtool.Run(t, dir, "PATH="+dir, detvet, "pin", "make").Expect(t, 2, `"go": executable file not found`)
	testtool.Run(t, dir, detvet, "help", "pin").Expect(t, 0, "-seed N")
}

// An overlay of the user's stands in for a release whose runtime has changed.
func TestPinRefusesChangedRuntime(t *testing.T) {
	dir := testtool.Module(t, printsOrder)
	root := strings.TrimSpace(testtool.Run(t, dir, detvet, "pin", "go", "env", "GOROOT").Expect(t, 0).Stdout)
	table := filepath.Join(root, "src", "internal", "runtime", "maps", "table.go")
	const next = "func (it *Iter) Next() {"
	for want, changed := range map[string]string{
		"has nothing that matches": "func (iter *Iter) Next() { it := iter",
		// Every hook is found, but the runtime no longer passes one.
		"an entry": "func (it *Iter) Next() /**/ { it.key = nil }\n\n/*\n" + next + "\n*/\nfunc (it *Iter) step() {",
	} {
		if err := os.WriteFile(filepath.Join(dir, "table.txt"), []byte(strings.Replace(testtool.Read(t, table), next, changed, 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		testtool.Write(t, dir, "-- changed.json --\n{\"Replace\": {\""+filepath.ToSlash(table)+"\": \"table.txt\"}}")
		testtool.Run(t, dir, "GOFLAGS=-overlay=changed.json", detvet, "pin", "go", "run", ".").Expect(t, 2, "cannot pin map order in go", want)
	}
}

func TestPinBuildsForOtherSystems(t *testing.T) {
	dir := testtool.Module(t, "-- main.go --\npackage main\n\nimport _ \"syscall\"\n\nfunc main() {}\n")
	for _, target := range [][2]string{{"windows", "386"}, {"darwin", "arm64"}} {
		if target[0] != runtime.GOOS {
			testtool.Run(t, dir, "GOOS="+target[0], "GOARCH="+target[1], detvet, "pin", "go", "build", "-o", "out").Expect(t, 0)
		}
	}
}

// A generator that uses go/packages reads these files from disk.
func TestPinListsOnlyRealFiles(t *testing.T) {
	out := testtool.Run(t, ".", detvet, "pin", "go", "list", "-deps", "-f={{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}", "testing").Expect(t, 0, "table.go")
	for _, file := range strings.Split(out.Stdout, "\n") {
		if _, err := os.Stat(file); file != "" && err != nil {
			t.Error(err)
		}
	}
}
