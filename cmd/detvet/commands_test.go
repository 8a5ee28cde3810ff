package main

import (
	"strings"
	"testing"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/testtool"
)

func TestOverviewIsOneScreen(t *testing.T) {
	help := testtool.Run(t, ".", detvet, "help").Expect(t, 0).Stdout
	lines := strings.Split(help, "\n")
	for _, line := range lines {
		if len(line) > 80 || len(lines) > 24 {
			t.Fatalf("the help does not fit 80 by 24:\n%s", help)
		}
	}
	for _, c := range commands {
		if !strings.Contains(help, "detvet "+c.name) {
			t.Errorf("the help has no example of %s", c.name)
		}
	}
	for _, a := range analyzers.All {
		if !strings.Contains(help, a.Name) {
			t.Errorf("the help does not name %s", a.Name)
		}
	}
	testtool.Run(t, ".", detvet).Expect(t, 1, help)
	testtool.Run(t, ".", detvet, "--help").Expect(t, 0, help)
}

func TestHelpTopicsAndVersion(t *testing.T) {
	flags := testtool.Run(t, ".", detvet, "help", "flags").Expect(t, 0, "-local", "-mapiter.sinks")
	if strings.Contains(flags.String(), "-receipt") {
		t.Errorf("the help lists a flag that is not for users:\n%s", flags)
	}
	testtool.Run(t, ".", detvet, "help", "fix").Expect(t, 0, "-diff", "-tags", "-mapiter.sinks")
	testtool.Run(t, ".", detvet, "help", "tiesort").Expect(t, 0, "// wrong", "// right")
	testtool.Run(t, ".", detvet, "help", "report").Expect(t, 0, "-write-baseline")
	testtool.Run(t, ".", detvet, "help", "replay").Expect(t, 0, "-parallel")
	testtool.Run(t, ".", detvet, "help", "tiesrot").Expect(t, 2, `the nearest is "tiesort"`)
	version := testtool.Run(t, ".", detvet, "version").Expect(t, 0, "detvet ")
	testtool.Run(t, ".", detvet, "--version").Expect(t, 0, version.Stdout)
}

func TestMistypedCommand(t *testing.T) {
	dir := testtool.Module(t, "-- go.mod --\nmodule reports\n\ngo 1.25\n-- a.go --\npackage a\n"+leak("Text"))
	for typed, meant := range map[string]string{"reprot": "report", "fxi": "fix", "Explain": "explain", "loc": "locate", "hlep": "help", "replya": "replay"} {
		testtool.Run(t, dir, detvet, typed, "./...").Expect(t, 2, `"`+typed+`"; the nearest is "`+meant+`"`)
	}
	// A word that names a package is no mistake.
	testtool.Run(t, dir, detvet, "reports").Expect(t, 3, "a.go:3")
	testtool.Run(t, dir, detvet, "cmp").Expect(t, 0)
}
