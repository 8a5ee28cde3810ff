package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/detvet/detvet/internal/pin"
	"github.com/detvet/detvet/internal/testtool"
)

var project = flag.String("project", "", "the `folder` whose tests BenchmarkPinnedTests runs")

// BenchmarkPinnedTests gives the cost of pinning to the tests of a project.
func BenchmarkPinnedTests(b *testing.B) {
	if *project == "" {
		b.Skip("needs -project")
	}
	comparePinned(b, *project)
}

// BenchmarkPinnedLoops gives the cost of pinning at its worst, to a test that only ranges over a map.
func BenchmarkPinnedLoops(b *testing.B) {
	for _, size := range []int{4, 1000} {
		b.Run(fmt.Sprint(size, " entries"), func(b *testing.B) {
			comparePinned(b, testtool.Module(b, fmt.Sprintf(`
-- loop_test.go --
package loop

import "testing"

func TestLoop(t *testing.T) {
	m := map[int]int{}
	for i := range %d {
		m[i] = i
	}
	for range 20_000_000 / len(m) {
		delete(m, 0) // a map that has changed is sorted again
		m[0] = 0
		for range m {
		}
	}
}
`, size)))
		})
	}
}

// comparePinned reports the processor time of the test binaries for the
// packages below root, as a multiple of that of ordinary ones.
func comparePinned(b *testing.B, root string) {
	type suite struct{ dir, usual, pinned string }
	var suites []suite
	for line := range strings.Lines(testtool.Run(b, root, "go", "list", "-f={{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}", "./...").Expect(b, 0).Stdout) {
		s := suite{strings.TrimSpace(line), filepath.Join(b.TempDir(), "usual.exe"), filepath.Join(b.TempDir(), "pinned.exe")}
		testtool.Run(b, s.dir, "go", "test", "-vet=off", "-c", "-o", s.usual).Expect(b, 0)
		testtool.Run(b, s.dir, detvet, "pin", "go", "test", "-vet=off", "-c", "-o", s.pinned).Expect(b, 0)
		suites = append(suites, s)
	}
	run := func(dir, program string, variables ...string) (time.Duration, bool) {
		cmd := exec.Command(program)
		cmd.Dir = dir
		cmd.Env = slices.Concat(cmd.Environ(), variables)
		if err := cmd.Run(); cmd.ProcessState == nil {
			b.Fatal(err)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), cmd.ProcessState.Success()
	}
	for _, s := range suites {
		run(s.dir, s.usual) // a test may fill a cache, as by running go build
	}
	var usual, pinned, located time.Duration
	for b.Loop() {
		for _, s := range suites {
			plain, passes := run(s.dir, s.usual)
			seeded, passesSeeded := run(s.dir, s.pinned, "DETVET_SEED=1")
			// Under locate, each loop also finds out its site.
			logged, passesLogged := run(s.dir, s.pinned, pin.Environ(pin.Order{pin.Seed{Number: 2, Restless: true}.Everywhere()}, b.TempDir())...)
			if !passes || !passesSeeded || !passesLogged {
				b.Logf("%s is left out, as its tests have failed", s.dir)
				continue
			}
			usual, pinned, located = usual+plain, pinned+seeded, located+logged
		}
	}
	if usual == 0 {
		b.Fatalf("no package below %s has tests that pass", root)
	}
	b.ReportMetric(float64(pinned)/float64(usual), "x-pin")
	b.ReportMetric(float64(located)/float64(usual), "x-locate")
}
