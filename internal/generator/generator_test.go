package generator

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

var (
	count  = flag.Int("programs", 200, "the number of programs")
	seed   = flag.Uint64("seed", 1, "chooses the programs")
	detvet string
)

func TestMain(m *testing.M) { testtool.Main(m, "cmd/detvet", &detvet) }

const driver = `package main

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"example.com/cases/cases"
)

// main prints, for each program, "varies" or its one result.
func main() {
	programs := []func(io.Writer) string{%s}
	results := make([]string, len(programs))
	var wg sync.WaitGroup
	for i, program := range programs {
		wg.Go(func() {
			for run := range 100 {
				var b strings.Builder
				text := program(&b)
				if result := fmt.Sprintf("%%q", text+b.String()); run == 0 {
					results[i] = result
				} else if result != results[i] {
					results[i] = "varies"
					return
				}
			}
		})
		if i%%8 == 7 {
			wg.Wait()
		}
	}
	wg.Wait()
	fmt.Print(strings.Join(results, "\n"))
}
`

// execute runs the programs in several processes, since a sync.Map keeps one order in each.
func execute(t *testing.T, dir string) (results []string) {
	testtool.Run(t, dir, "go", "build", "-gcflags=example.com/cases/cases=-N -l", "-o", "driver.exe", ".").Expect(t, 0)
	for run := range 2 {
		for i, result := range strings.Split(testtool.Run(t, dir, filepath.Join(dir, "driver.exe")).Expect(t, 0).Stdout, "\n") {
			if run == 0 {
				results = append(results, result)
			} else if result != results[i] {
				results[i] = "varies"
			}
		}
	}
	return results
}

func TestExecutionAgrees(t *testing.T) {
	dir := testtool.Copy(t, "testdata/cases")
	programs := make([]Program, *count)
	var list strings.Builder
	for i := range programs {
		p := New(*seed, i)
		source, err := format.Source([]byte(p.Source))
		if err != nil {
			t.Fatalf("%v\n%s", err, p.Source)
		}
		p.Source = string(source)
		programs[i] = p
		testtool.Write(t, dir, fmt.Sprintf("-- cases/%s.go --\n%s", p.Name, source))
		fmt.Fprintf(&list, "cases.%s,\n", p.Name)
	}
	testtool.Write(t, dir, "-- main.go --\n"+fmt.Sprintf(driver, &list))
	before := execute(t, dir)
	findings := testtool.Run(t, dir, "go", "vet", "-vettool="+detvet, "./cases").String()
	if strings.Contains(findings, "internal error") {
		t.Fatal(findings)
	}
	testtool.Run(t, dir, "go", "vet", "-vettool="+detvet, "-fix", "./cases").Expect(t, 0)
	after := execute(t, dir)
	left := testtool.Run(t, dir, "go", "vet", "-vettool="+detvet, "./cases").String()

	var leaks, caught, alarms, fixed int
	for i, p := range programs {
		file := p.Name + ".go"
		reported := strings.Contains(findings, string(os.PathSeparator)+file+":")
		switch {
		case before[i] == "varies" && reported:
			leaks, caught = leaks+1, caught+1
		case before[i] == "varies":
			leaks++
			t.Logf("missed %s: %s", p.Name, strings.Join(p.Pieces, ", "))
		case reported:
			alarms++
			t.Logf("false alarm in %s: %s", p.Name, strings.Join(p.Pieces, ", "))
		}
		// A program may have a second leak that has no fix, and is still reported.
		if source := testtool.Read(t, dir, "cases", file); source != p.Source && !strings.Contains(left, string(os.PathSeparator)+file+":") {
			if fixed++; after[i] == "varies" || before[i] != "varies" && after[i] != before[i] {
				t.Errorf("bad fix in %s:\n%s", p.Name, source)
			}
		}
	}
	clean := len(programs) - leaks
	t.Logf("%d programs: caught %d of %d leaks, %d false alarms in %d stable programs, %d repaired", len(programs), caught, leaks, alarms, clean, fixed)
	if caught*100 < leaks*95 || alarms*100 >= clean {
		t.Error("want at least 95% of the leaks caught, and under 1% false alarms")
	}
}
