package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// located is the JSON of detvet locate.
type located struct {
	Verdict, Error string
	Runs, Loops    int
	Sites          []struct {
		place
		Source        string
		Cause         int
		Callers       []place
		Feeders       []place
		Tests         []string
		Seeds, Repeat [2]string
	}
}

type place struct {
	File string
	Line int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// runLocate runs detvet locate. Leading words like NAME=value go into its environment.
func runLocate(t *testing.T, dir string, args ...string) (l located) {
	t.Helper()
	i := slices.IndexFunc(args, func(arg string) bool { return arg[0] < 'A' || arg[0] > 'Z' })
	out := testtool.Run(t, dir, slices.Concat(args[:i], []string{detvet, "locate", "-json"}, args[i:])...)
	if err := json.Unmarshal([]byte(out.Stdout), &l); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	out.Expect(t, map[string]int{"stable": 0, "map": 1, "other": 1, "error": 2}[l.Verdict])
	return l
}

// expect fails the test unless the verdict is "map" for exactly these places.
func (l located) expect(t *testing.T, want ...string) located {
	t.Helper()
	var got []string
	for _, site := range l.Sites {
		got = append(got, site.String())
	}
	if l.Verdict != "map" || !slices.Equal(got, want) {
		t.Fatalf("got %s %v %s, want map %v", l.Verdict, got, l.Error, want)
	}
	return l
}

// marked returns the places in a file whose comments match a pattern.
func marked(t *testing.T, dir, file, pattern string) (places []string) {
	comment := regexp.MustCompile("// " + pattern)
	for i, line := range strings.Split(testtool.Read(t, dir, file), "\n") {
		if comment.MatchString(line) {
			places = append(places, place{file, i + 1}.String())
		}
	}
	return places
}

// buildPinned builds a program once, so that each run takes milliseconds.
func buildPinned(t *testing.T, dir string) string {
	program := filepath.Join(dir, "pinned.exe")
	testtool.Run(t, dir, detvet, "pin", "go", "build", "-o", program, "main.go").Expect(t, 0)
	return program
}

func TestLocateScenarios(t *testing.T) {
	dir := testtool.Copy(t, "cmd/detvet/testdata/loops")
	program := buildPinned(t, dir)
	t.Setenv("USUAL", testtool.Run(t, dir, "DETVET_SEED=0", program, "usual").Stderr)
	if err := os.WriteFile(filepath.Join(dir, "in.txt"), []byte("abc"), 0o666); err != nil {
		t.Fatal(err)
	}
	blamed := func(t *testing.T, name string, flags ...string) located {
		t.Helper()
		return runLocate(t, dir, append(flags, "--", program, name)...).expect(t, marked(t, dir, "main.go", `blame: .*\b`+name+`\b`)...)
	}
	for name, flags := range map[string][]string{
		"twice": nil, "middle": nil, "inserted": nil, "growing": nil, "hidden": nil, "goroutines": {"-parallel=2"},
		"stderr": {"-stderr"}, "file": {"-file=out.txt"}, "stdin": {"-stdin=in.txt"}, "hang": {"-timeout=2s"},
	} {
		t.Run(name, func(t *testing.T) { blamed(t, name, flags...) })
	}
	t.Run("independent and joint causes", func(t *testing.T) {
		for name, causes := range map[string]int{"three": 3, "together": 1, "agree": 2} {
			if sites := blamed(t, name).Sites; sites[len(sites)-1].Cause != causes {
				t.Errorf("%s: got %+v, want %d causes", name, sites, causes)
			}
		}
		testtool.Run(t, dir, detvet, "locate", program, "together").Expect(t, 1, "only together with\n", "- false\n  + true\n")
	})
	t.Run("the caller that matters", func(t *testing.T) {
		site := blamed(t, "helper").Sites[0]
		if want := marked(t, dir, "main.go", "the caller that matters"); fmt.Sprint(site.Callers) != fmt.Sprint(want) {
			t.Errorf("got callers %v, want %v", site.Callers, want)
		}
	})
	t.Run("pointer keys", func(t *testing.T) {
		if site := blamed(t, "pointers").Sites[0]; len(site.Feeders) != 1 {
			t.Errorf("the loop that fills the map is not mentioned: %+v", site)
		}
	})
	t.Run("stable", func(t *testing.T) {
		testtool.Run(t, dir, detvet, "locate", program, "nothing").Expect(t, 0, "stable: the same result under 40 orders; 2 loops")
		testtool.Run(t, dir, detvet, "locate", program, "stderr").Expect(t, 0, "stable")
	})
	t.Run("other", func(t *testing.T) {
		testtool.Run(t, dir, detvet, "locate", program, "clock").Expect(t, 1, "other: ", "content: ")
		// A coin fits the runs of a search about once in 1000 times.
		wrong := 0
		for range 10 {
			if runLocate(t, dir, program, "coin").Verdict != "other" {
				wrong++
			}
		}
		if wrong > 2 {
			t.Errorf("%d of 10 verdicts on a coin are not other", wrong)
		}
	})
	t.Run("errors", func(t *testing.T) {
		for want, args := range map[string][]string{
			"no such table":         {program, "fail"},
			"no pinned program ran": {detvet, "version"},
			"cannot start":          {"./no such command"},
			"matched no file":       {"-file=nothing", program, "nothing"},
			"no command given":      {"-n=3"},
		} {
			if l := runLocate(t, dir, args...); l.Verdict != "error" || !strings.Contains(l.Error, want) {
				t.Errorf("got %+v, want the error %q", l, want)
			}
		}
	})
}

func TestLocateAmongManyLoops(t *testing.T) {
	const loops = 200
	source := "-- main.go --\npackage main\n\nimport \"os\"\n\nfunc main() {\n\tm := map[string]int{\"a\": 1, \"b\": 2}\n"
	for i := range loops {
		source += fmt.Sprintf("\tfor k := range m { if os.Args[1] == \"%d\" { os.Stdout.WriteString(k) } } // loop %[1]d.\n", i)
	}
	dir := testtool.Module(t, source+"}\n")
	program := buildPinned(t, dir)
	for _, leak := range []string{"0", "77", "199"} {
		l := runLocate(t, dir, program, leak).expect(t, marked(t, dir, "main.go", "loop "+leak+`\.`)...)
		if most := 2*math.Log2(loops) + 6; l.Loops != loops || float64(l.Runs) > most {
			t.Errorf("%d runs for %d loops, want at most %.0f for %d", l.Runs, l.Loops, most, loops)
		}
	}
}

const flakyTests = `
-- list/list.go --
package list

func Join(m map[string]int) (text string) {
	for k := range m { // blame
		text += k
	}
	return text
}

func Sum(m map[string]int) (sum int) {
	for _, n := range m {
		sum += n
	}
	return sum
}
-- list/list_test.go --
package list

import (
	"testing"
	"time"
)

var m = map[string]int{"a": 1, "b": 2}

func TestAB(t *testing.T) {
	if Join(m) != "ab" {
		t.Error(time.Now())
	}
}

func TestSame(t *testing.T) {
	if Join(m) != Join(m) {
		t.Error("differs")
	}
}

func TestSum(t *testing.T) {
	time.Sleep(time.Duration(time.Now().UnixNano()%30) * time.Millisecond)
	if Sum(m) != 3 {
		t.Error("wrong sum")
	}
}

func TestFirst(t *testing.T) {
	for k := range m { // blame
		if k != "b" {
			t.Error(k)
		}
		break
	}
}
`

func TestLocateGoTest(t *testing.T) {
	needShell(t)
	dir := testtool.Module(t, flakyTests)
	want := slices.Concat(marked(t, dir, "list/list.go", "blame"), marked(t, dir, "list/list_test.go", "blame"))
	l := runLocate(t, dir, "go", "test", "-vet=off", "./...").expect(t, want...)
	const pkg = "example.com/m/list."
	for i, tests := range [][]string{{pkg + "TestAB", pkg + "TestSame"}, {pkg + "TestFirst"}} {
		if !slices.Equal(l.Sites[i].Tests, tests) {
			t.Errorf("%s breaks %v, want %v", l.Sites[i], l.Sites[i].Tests, tests)
		}
	}
	path := "PATH=" + filepath.Dir(detvet) + string(os.PathListSeparator) + os.Getenv("PATH")
	testtool.Run(t, dir, path, "sh", "-c", l.Sites[1].Repeat[0]).Expect(t, 0)
	testtool.Run(t, dir, path, "sh", "-c", l.Sites[1].Repeat[1]).Expect(t, 1, "--- FAIL: TestFirst")

	for _, command := range []string{"go test -vet=off -v -run Sum ./...", "go test -vet=off -json -run Sum ./..."} {
		testtool.Run(t, dir, detvet, "locate", "-n=3", "sh", "-c", command).Expect(t, 0, "stable", "1 loop ")
	}
}

// Such a test passes in many ordinary runs, and under hardly any numbered seed.
func TestLocateTestThatExpectsInsertionOrder(t *testing.T) {
	dir := testtool.Module(t, flakyTests+`
-- list/long_test.go --
package list

import "testing"

func TestLong(t *testing.T) {
	if Join(map[string]int{"s": 1, "e": 2, "c": 3, "o": 4, "n": 5, "d": 6}) != "second" {
		t.Fail()
	}
}
`)
	program := filepath.Join(dir, "list.exe")
	testtool.Run(t, dir, detvet, "pin", "go", "test", "-vet=off", "-c", "-o", program, "./list").Expect(t, 0)
	for pattern, tests := range map[string][]string{"Long|Sum": {"TestLong"}, "Long|AB": {"TestAB", "TestLong"}} {
		command := []string{program, "-test.run=" + pattern}
		site := runLocate(t, dir, command...).expect(t, marked(t, dir, "list/list.go", "blame")...).Sites[0]
		if !slices.Equal(site.Tests, tests) {
			t.Errorf("%s: the loop breaks %v, want %v", pattern, site.Tests, tests)
		}
		for code, seed := range site.Seeds {
			testtool.Run(t, dir, append([]string{detvet, "pin", "-seed", seed}, command...)...).Expect(t, code)
		}
	}
}

func TestReplayGoTest(t *testing.T) {
	dir := testtool.Module(t, flakyTests+`
-- count/count_test.go --
package count

import (
	"os"
	"testing"
)

// The test cache does not know of a folder outside the module.
func TestOnlyOnce(t *testing.T) {
	if err := os.Mkdir(os.Getenv("MARK"), 0o777); err != nil {
		t.Fail()
	}
}
`)
	testtool.Run(t, dir, detvet, "replay", "-n=4", "go", "test", "-vet=off", "-v", "-run=Sum", "./list").Expect(t, 0, "stable")
	testtool.Run(t, dir, "MARK="+filepath.Join(t.TempDir(), "mark"), detvet, "replay", "-n=2", "go", "test", "-vet=off", "./count").Expect(t, 1, "--- FAIL: TestOnlyOnce\n")
}

func TestReplayPointsToLocate(t *testing.T) {
	dir := testtool.Module(t, "-- main.go --\npackage main\n\nfunc main() {\n\tm := map[int]bool{}\n\tfor i := range 99 {\n\t\tm[i] = true\n\t}\n\tfor k := range m {\n\t\tprintln(k)\n\t}\n}\n")
	testtool.Run(t, dir, detvet, "replay", "-n=3", "go", "run", ".").Expect(t, 0, "stable")
	testtool.Run(t, dir, detvet, "replay", "-n=3", "-stderr", "go", "run", ".").Expect(t, 1, "order: ", "standard error, run 1", "detvet locate")
}

// These programs import little, as some of the flags make Go build all of it again.
func TestLocateBuildModes(t *testing.T) {
	needShell(t)
	dir := testtool.Module(t, `
-- go.mod --
module dotless

go 1.26
-- gen/main.go --
package main

import "dotless/gen/names"

func main() { names.Print(map[string]bool{"a": true, "b": true}) }
-- gen/names/names.go --
package names

import "maps"

func Print(m map[string]bool) {
	for k := range maps.Keys(m) { // blame
		println(k)
	}
}
-- moved.txt --
package names

func Print(m map[string]bool) {
	for overlaid := range m {
		println(overlaid)
	}
}
-- overlay.json --
{"Replace": {"gen/names/names.go": "moved.txt"}}
-- generate.go --
package dotless

//go:generate go run ./gen
-- callback/call.c --
#include "_cgo_export.h"

void call(void) { back(); }
-- callback/main.go --
package main

// void call(void);
import "C"

//export back
func back() {
	for k := range map[string]bool{"a": true, "b": true} { // blame
		println(k)
	}
}

func main() { C.call() }
`)
	want := marked(t, dir, "gen/names/names.go", "blame")[0]
	t.Run("go generate", func(t *testing.T) { runLocate(t, dir, "-stderr", "go", "generate").expect(t, want) })
	t.Run("from another folder", func(t *testing.T) {
		runLocate(t, filepath.Join(dir, "callback"), "-stderr", "go", "-C", "../gen", "run", ".").expect(t, "../"+want)
	})
	t.Run("trimpath", func(t *testing.T) {
		runLocate(t, dir, "GOFLAGS=-trimpath", "-stderr", "sh", "-c", "cd gen && go run .").expect(t, want)
	})
	t.Run("overlay", func(t *testing.T) {
		l := runLocate(t, dir, "-stderr", "go", "run", "-overlay=overlay.json", "./gen").expect(t, "gen/names/names.go:4")
		if l.Sites[0].Source != "for overlaid := range m {" {
			t.Errorf("the source is not the overlay's: %s", l.Sites[0].Source)
		}
	})
	t.Run("race", func(t *testing.T) {
		needCgo(t)
		runLocate(t, dir, "GORACE=atexit_sleep_ms=0", "-stderr", "go", "run", "-race", "./gen").expect(t, want)
	})
	t.Run("cgo", func(t *testing.T) {
		needCgo(t)
		runLocate(t, dir, "-stderr", "go", "run", "./callback").expect(t, marked(t, dir, "callback/main.go", "blame")...)
	})
}

func TestLocateInTheManual(t *testing.T) {
	const command = "locate -- go run ./testdata/cachekey"
	_, shown, _ := strings.Cut(testtool.Read(t, testtool.Root(), "docs", "locate.md"), command+"\n")
	shown, _, _ = strings.Cut(shown, "```")
	// The ID of a site depends on the checkout's folder.
	id := regexp.MustCompile(`@[0-9a-f]+`)
	got := testtool.Run(t, testtool.Root(), append([]string{detvet}, strings.Fields(command)...)...).Expect(t, 1).Stdout
	if id.ReplaceAllString(got, "") != id.ReplaceAllString(shown, "") {
		t.Errorf("the manual shows\n%s\nbut the output is\n%s", shown, got)
	}
}

func TestLocateWithNoTestToRun(t *testing.T) {
	dir := testtool.Module(t, "-- a_test.go --\npackage a\n\nimport \"testing\"\n\nfunc TestRender(*testing.T) {}\n")
	testtool.Run(t, dir, detvet, "locate", "-n", "2", "--", "go", "test", "-run", "TestRendr").Expect(t, 2, "no tests to run")
	testtool.Run(t, dir, detvet, "locate", "-n", "2", "--", "go", "test", "-run", "TestRender").Expect(t, 0, "stable")
}
