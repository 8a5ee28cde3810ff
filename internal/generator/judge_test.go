package generator

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// A verdict says whether a fix obeys the law, or how it breaks it.
type verdict int

const (
	notFixed verdict = iota
	lawful
	doesNotBuild
	stillVaries
	changesMeaning
)

func (v verdict) String() string {
	return [...]string{"not fixed", "lawful", "does not build", "still varies", "changes the meaning"}[v]
}

func (v verdict) isBad() bool { return v != notFixed && v != lawful }

// A trial is the file of one function, before and after a fix. The two are
// equal if no fix was applied.
type trial struct{ name, original, fixed string }

// A ruling is what running a trial has shown.
type ruling struct {
	leaks    bool // the original varies
	verdict  verdict
	evidence string
}

// A sample and an observation are those of testdata/module/driver.go.
type sample struct {
	First  string
	Varies bool
	Other  string
}

type observation struct {
	Original, Fixed sample
	FixedSmall      sample
	Reproduced      bool
}

const module = "internal/generator/testdata/module"

// judge builds the originals and the fixed programs into one binary, in a copy
// of the module at dir, and runs them. Whether a program varies shows best on a
// large input. What it can give is asked of a small one, which has few orders.
func judge(t *testing.T, dir string, trials []trial) []ruling {
	t.Helper()
	buildErrors := buildDriver(t, dir, trials)
	// Two processes, since some orders stay the same within one.
	first, second := observe(t, dir), observe(t, dir)
	rulings := make([]ruling, len(trials))
	for i, trial := range trials {
		seen := first[i].merge(second[i])
		r := ruling{leaks: seen.Original.Varies}
		switch {
		case trial.fixed == trial.original:
			r.verdict = notFixed
		case buildErrors[trial.name] != "":
			r.verdict, r.evidence = doesNotBuild, buildErrors[trial.name]
		case seen.FixedSmall.Varies:
			r.verdict, r.evidence = stillVaries, fmt.Sprintf("it gives %q and %q", seen.FixedSmall.First, seen.FixedSmall.Other)
		case seen.Fixed.Varies:
			r.verdict, r.evidence = stillVaries, fmt.Sprintf("it gives %q and %q", seen.Fixed.First, seen.Fixed.Other)
		case !seen.Reproduced:
			r.verdict, r.evidence = changesMeaning, fmt.Sprintf("the original never gave %q", seen.FixedSmall.First)
		case !seen.Original.Varies && seen.Fixed != seen.Original:
			r.verdict, r.evidence = changesMeaning, fmt.Sprintf("it gives %q, and the original always %q", seen.Fixed.First, seen.Original.First)
		default:
			r.verdict = lawful
		}
		rulings[i] = r
	}
	return rulings
}

func (s sample) merge(other sample) sample {
	switch {
	case s.Varies || s == other:
		return s
	case other.Varies:
		return other
	}
	return sample{s.First, true, other.First}
}

func (o observation) merge(other observation) observation {
	return observation{o.Original.merge(other.Original), o.Fixed.merge(other.Fixed), o.FixedSmall.merge(other.FixedSmall), o.Reproduced || other.Reproduced}
}

func observe(t *testing.T, dir string) (seen []observation) {
	t.Helper()
	output := testtool.Run(t, dir, filepath.Join(dir, "driver.exe")).Expect(t, 0)
	if err := json.Unmarshal([]byte(output.Stdout), &seen); err != nil {
		t.Fatal(err)
	}
	return seen
}

const programList = `-- fixed/doc.go --
package cases
-- programs.go --
package main

import original "example.com/cases/original"
%s

var programs = []program{
%s}
`

var errorInFixedFile = regexp.MustCompile(`(?m)^fixed[/\\](\w+)\.go:\d+.*`)

// buildDriver leaves out the fixed programs that do not build, and returns
// their errors by name.
func buildDriver(t *testing.T, dir string, trials []trial) map[string]string {
	t.Helper()
	for _, trial := range trials {
		testtool.Write(t, dir, fmt.Sprintf("-- original/%s.go --\n%s", trial.name, trial.original))
		if trial.fixed != trial.original {
			testtool.Write(t, dir, fmt.Sprintf("-- fixed/%s.go --\n%s", trial.name, trial.fixed))
		}
	}
	buildErrors := map[string]string{}
	for {
		var list strings.Builder
		fixedImport := ""
		for _, trial := range trials {
			fixed := "nil"
			if trial.fixed != trial.original && buildErrors[trial.name] == "" {
				fixed, fixedImport = "fixed."+trial.name, `import fixed "example.com/cases/fixed"`
			}
			fmt.Fprintf(&list, "{original.%s, %s},\n", trial.name, fixed)
		}
		testtool.Write(t, dir, fmt.Sprintf(programList, fixedImport, &list))
		// -e lists every error; -N and -l make the build quick.
		build := testtool.Run(t, dir, "go", "build", "-gcflags=example.com/cases/...=-e -N -l", "-o", "driver.exe", ".")
		found := errorInFixedFile.FindAllStringSubmatch(build.Stderr, -1)
		if len(found) == 0 {
			build.Expect(t, 0)
			return buildErrors
		}
		for _, match := range found {
			line, name := match[0], match[1]
			if buildErrors[name] == "" {
				if err := os.Remove(filepath.Join(dir, "fixed", name+".go")); err != nil {
					t.Fatal(err)
				}
			}
			buildErrors[name] += line + "\n"
		}
	}
}
