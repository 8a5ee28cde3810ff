package main

import (
	"flag"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

var distribution = flag.Bool("distribution", false, "compare a run on std and cmd with the labelled list, which takes minutes")

func TestDistribution(t *testing.T) {
	if !*distribution {
		t.Skip("needs -distribution")
	}
	release := runtime.Version() + "-" + runtime.GOOS + "-" + runtime.GOARCH
	var want []string
	for line := range strings.Lines(testtool.Read(t, testtool.Root(), "testdata", "distribution", release+".tsv")) {
		if place, _, _ := strings.Cut(line, "\t"); line[0] != '#' {
			want = append(want, place)
		}
	}
	slices.Sort(want)
	src := filepath.Join(strings.TrimSpace(testtool.Run(t, ".", "go", "env", "GOROOT").Stdout), "src")
	// Without -a, Go 1.26 has no findings for a package that an earlier run met as a dependency.
	vet(t, src, "-a", "std", "cmd").Expect(t, 1).ExpectPlaces(t, src, want...)
}
