package generator

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// The marked programs are a module of their own. A leak in their library then has a finding
// at each call, where in one module it would have one finding in all.
const markedModule = `-- marked/go.mod --
module example.com/marked

go 1.26

require example.com/cases v0.0.0

replace example.com/cases => ../
`

// TestProofsHold marks each program as deterministic. One that passes, as it is or once it is fixed, must never vary.
func TestProofsHold(t *testing.T) {
	programs := make([]Program, *count)
	for i := range programs {
		programs[i] = formatted(t, New(*seed, i))
		programs[i].Source = strings.Replace(programs[i].Source, "func Case", "//detvet:deterministic\nfunc Case", 1)
	}
	var stable, passed, fixed, passedOnceFixed int
	for batch := range slices.Chunk(programs, batchSize) {
		dir := testtool.Copy(t, module)
		testtool.Write(t, dir, markedModule)
		for _, p := range batch {
			testtool.Write(t, dir, fmt.Sprintf("-- marked/%s.go --\n%s", p.Name, p.Source))
		}
		passes := prove(t, dir)
		testtool.Run(t, dir+"/marked", "go", "vet", "-vettool="+cmp.Or(*tool, detvet), "-deterministic", "-fix", ".").Expect(t, 0)
		passesOnceFixed := prove(t, dir)
		var trials []trial
		for _, p := range batch {
			trials = append(trials, trial{p.Name, p.Source, testtool.Read(t, dir, "marked", p.Name+".go")})
		}
		var proved []string
		for i, r := range judge(t, dir, trials) {
			name, pieces := batch[i].Name, strings.Join(batch[i].Pieces, ", ")
			if !r.leaks {
				stable++
			}
			if r.verdict != notFixed {
				fixed++
			}
			switch {
			case passes(name) && r.leaks:
				t.Errorf("%s (%s) passes, and varies", name, pieces)
			case r.verdict.isBad() && (r.verdict != stillVaries || passesOnceFixed(name)):
				t.Errorf("bad fix in %s (%s): %v: %s", name, pieces, r.verdict, r.evidence)
			case passes(name):
				passed, proved = passed+1, append(proved, "original."+name)
			case passesOnceFixed(name) && r.verdict == lawful:
				passedOnceFixed, proved = passedOnceFixed+1, append(proved, "fixed."+name)
			}
		}
		expectNoLoopMatters(t, dir, proved)
	}
	t.Logf("%d programs: %d are stable, and %d of those pass; %d are fixed, and %d of those pass then", len(programs), stable, passed, fixed, passedOnceFixed)
	if passed*4 < stable { // to refuse all would be sound too
		t.Error("want a quarter of the stable programs to pass")
	}
}

// prove runs the prover on the marked programs, and returns a test for those that have no finding.
func prove(t *testing.T, dir string) (passes func(name string) bool) {
	t.Helper()
	findings := testtool.Run(t, dir+"/marked", "go", "vet", "-vettool="+cmp.Or(*tool, detvet), "-deterministic", ".").String()
	if strings.Contains(findings, "please report") || !strings.Contains(findings, "must be deterministic") {
		t.Fatal(findings)
	}
	findings = strings.ReplaceAll("\n"+findings, "\n."+string(os.PathSeparator), "\n")
	return func(name string) bool { return !strings.Contains(findings, "\n"+name+".go:") }
}

const provedProgram = `-- proved/main.go --
package main

import (
	"fmt"
	"io"
	"os"

	fixed "example.com/cases/fixed"
	"example.com/cases/in"
	original "example.com/cases/original"
)

func main() {
	in.Choose = func(n int) (all []int) {
		for i := range n {
			all = append(all, i)
		}
		return all
	}
	for _, f := range []func(io.Writer) string{%s} {
		fmt.Println(f(os.Stdout))
	}
}
`

// expectNoLoopMatters runs some functions under detvet locate, which gives each map orders that the runtime never would.
func expectNoLoopMatters(t *testing.T, dir string, functions []string) {
	t.Helper()
	testtool.Write(t, dir, fmt.Sprintf(provedProgram, strings.Join(functions, ", ")))
	testtool.Run(t, dir, detvet, "locate", "--", "go", "run", "-gcflags=example.com/cases/...=-N -l", "./proved").Expect(t, 0)
}
