package generator

import (
	"cmp"
	"flag"
	"fmt"
	"go/format"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

var (
	count  = flag.Int("programs", 400, "the number of programs")
	seed   = flag.Uint64("seed", 1, "chooses the programs")
	only   = flag.Int("case", -1, "the number of one program to judge alone, and to print with its findings and its fix")
	tool   = flag.String("tool", "", "the absolute path of a detvet to test in place of this checkout's")
	detvet string
)

func TestMain(m *testing.M) { testtool.Main(m, "cmd/detvet", &detvet) }

// batchSize bounds the size of a package, and so the compiler's memory.
const batchSize = 500

// librarySource matches a call in which an order starts. Its outcome is that of its worst caller, so it says nothing about one program.
var librarySource = regexp.MustCompile(`lib\.(Keys|Flags|Titled|Columns|Each|All|Gather)\(`)

// A tally counts the outcomes in one family of programs.
type tally struct {
	programs, leaks, caught, alarms int
	fixed, badFixes, partial        int
	mapLeaks, mapLeaksRepaired      int // of the leaks caught, those with no goroutines
}

func (c tally) String() string {
	return fmt.Sprintf("%d programs: caught %d of %d leaks, %d false alarms in %d stable programs; %d fixed, %d bad fixes, of which %d leave a second source; repaired %d of %d caught leaks of map order",
		c.programs, c.caught, c.leaks, c.alarms, c.programs-c.leaks, c.fixed, c.badFixes, c.partial, c.mapLeaksRepaired, c.mapLeaks)
}

func TestExecutionAgrees(t *testing.T) {
	if *only >= 0 {
		showProgram(t, formatted(t, New(*seed, *only)))
		return
	}
	programs := make([]Program, *count)
	for i := range programs {
		programs[i] = formatted(t, New(*seed, i))
	}
	var plain, fragile tally
	tallies := map[Family]*tally{Plain: &plain, Fragile: &fragile}
	for batch := range slices.Chunk(programs, batchSize) {
		dir := testtool.Copy(t, module)
		findings, suspects, trials := vetAndFix(t, dir, batch)
		for i, ruling := range judge(t, dir, trials) {
			p := batch[i]
			reported := strings.Contains(findings, string(os.PathSeparator)+p.Name+".go:")
			tallies[p.Family].add(t, p, reported, ruling)
			if ruling.leaks && !reported && !librarySource.MatchString(p.Source) && !strings.Contains(suspects, "/"+p.Name+".go:") {
				t.Errorf("%s varies, and all its orders are called harmless: %s", p.Name, strings.Join(p.Pieces, ", "))
			}
			report := t.Errorf
			if isPartial(p, ruling) {
				report = t.Logf
			}
			if ruling.verdict.isBad() {
				report("bad fix in %s (%s): %v: %s", p.Name, strings.Join(p.Pieces, ", "), ruling.verdict, ruling.evidence)
			}
		}
	}
	if t.Failed() {
		t.Logf("to see CaseN and its fix: go test ./internal/generator -run ExecutionAgrees -v -seed %d -case N", *seed)
	}
	t.Logf("plain: %v", plain)
	t.Logf("fragile: %v", fragile)
	if plain.caught*100 < plain.leaks*95 || plain.alarms*100 >= plain.programs-plain.leaks {
		t.Error("in plain programs, want at least 95% of the leaks caught, and under 1% false alarms")
	}
	if fragile.partial*100 > fragile.fixed*3 || plain.partial > 0 {
		t.Error("want a second source left varying by no fix in plain programs, and by at most 3% in fragile ones")
	}
	// To offer no fix at all would obey the law too.
	if plain.mapLeaksRepaired*2 < plain.mapLeaks || fragile.mapLeaksRepaired*3 < fragile.mapLeaks {
		t.Error("want half of the caught leaks of map order repaired in plain programs, and a third in fragile ones")
	}
}

// isPartial reports whether a fixed program that has several sources still
// varies. A fix cannot cover a source that the analyzers miss, so these bad
// fixes are bounded, while one of any other kind fails the test.
func isPartial(p Program, r ruling) bool { return r.verdict == stillVaries && p.Sources > 1 }

// formatted keeps -fix, which formats what it writes, from changing more than its edits.
func formatted(t *testing.T, p Program) Program {
	t.Helper()
	source, err := format.Source([]byte(p.Source))
	if err != nil {
		t.Fatalf("%v\n%s", err, p.Source)
	}
	p.Source = string(source)
	return p
}

// showProgram prints all that is known of one program, and fails if its fix is bad.
func showProgram(t *testing.T, p Program) {
	t.Helper()
	dir := testtool.Copy(t, module)
	findings, _, trials := vetAndFix(t, dir, []Program{p})
	r := judge(t, dir, trials)[0]
	t.Logf("\n--- before\n%s--- findings\n%s--- after\n%s--- the original varies: %t; verdict: %v", p.Source, findings, trials[0].fixed, r.leaks, r.verdict)
	if r.verdict.isBad() {
		t.Errorf("bad fix: %s", r.evidence)
	}
}

// vetAndFix returns the findings in the programs, their withheld and lost orders, and what one pass of -fix makes of each.
func vetAndFix(t *testing.T, dir string, programs []Program) (findings, suspects string, trials []trial) {
	t.Helper()
	for _, p := range programs {
		testtool.Write(t, dir, fmt.Sprintf("-- cases/%s.go --\n%s", p.Name, p.Source))
	}
	vettool := "-vettool=" + cmp.Or(*tool, detvet)
	findings = testtool.Run(t, dir, "go", "vet", vettool, "./cases").String()
	if strings.Contains(findings, "internal error") {
		t.Fatal(findings)
	}
	suspects = testtool.Run(t, dir, detvet, "explain", "./cases").Expect(t, 2, " harmless\n").Stdout // the driver does not compile yet
	testtool.Run(t, dir, "go", "vet", vettool, "-fix", "./cases").Expect(t, 0)
	for _, p := range programs {
		trials = append(trials, trial{p.Name, p.Source, testtool.Read(t, dir, "cases", p.Name+".go")})
	}
	return findings, suspects, trials
}

// add counts a program, and logs it if detvet and the runs disagree.
func (c *tally) add(t *testing.T, p Program, reported bool, r ruling) {
	t.Helper()
	c.programs++
	switch {
	case r.leaks && reported:
		c.leaks++
		c.caught++
		if !p.Concurrent {
			c.mapLeaks++
			if r.verdict == lawful {
				c.mapLeaksRepaired++
			}
		}
	case r.leaks:
		c.leaks++
		t.Logf("missed %s: %s", p.Name, strings.Join(p.Pieces, ", "))
	case reported:
		c.alarms++
		t.Logf("false alarm in %s: %s", p.Name, strings.Join(p.Pieces, ", "))
	}
	if r.verdict != notFixed {
		c.fixed++
	}
	if r.verdict.isBad() {
		c.badFixes++
	}
	if isPartial(p, r) {
		c.partial++
	}
}
