package repair

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

// writeDiff writes a patch for git apply. Its paths start at the working
// directory, or as far above it as they must, because git refuses "..".
func writeDiff(w io.Writer, files checkout, changed gocmd.Overlay) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(changed))
	for _, path := range paths {
		for filepath.IsAbs(terminal.Path(root, path)) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	var text strings.Builder
	for _, path := range paths {
		name := terminal.Path(root, path)
		if strings.Contains(name, " ") {
			name += "\t" // marks the end of the name
		}
		before := string(files[path].original)
		diff, err := udiff.ToUnified("a/"+name, "b/"+name, before, udiff.Lines(before, string(changed[path])), udiff.DefaultContextLines)
		if err != nil {
			return err
		}
		text.WriteString(diff)
	}
	out := text.String()
	if terminal.Is(w) {
		out = terminal.SafeLines(out)
	}
	_, err = io.WriteString(w, out)
	return err
}

// writeSummary lists the fixes, and the findings that are left with their reasons.
func writeSummary(w io.Writer, final *state, dryRun, complete bool) error {
	dir, _ := os.Getwd() // without it, paths stay absolute
	out := bufio.NewWriter(w)
	verb := "fixed"
	if dryRun {
		verb = "would fix"
	}
	// These have no line, since each round of fixes moves the lines.
	applied := slices.SortedStableFunc(slices.Values(final.applied), func(a, b *vet.Finding) int {
		return cmp.Compare(a.Start.File, b.Start.File)
	})
	for _, f := range applied {
		fmt.Fprintln(out, terminal.Safe(fmt.Sprintf("%s %s: %s [%s]", verb, terminal.Path(dir, f.Start.File), f.Fixes[0].Message, f.Analyzer)))
	}
	for _, f := range final.Findings {
		problem, reason := final.explain(f)
		fmt.Fprintln(out, terminal.Safe(fmt.Sprintf("%s:%d:%d: %s [%s]", terminal.Path(dir, f.Start.File), f.Start.Line, f.Start.Column, problem, f.Analyzer)))
		fmt.Fprintf(out, "\tnot fixed: %s\n", terminal.Safe(reason))
	}
	fmt.Fprintf(out, "%s %s in %s; %d left", verb, terminal.Count(len(applied), "finding", "findings"),
		terminal.Count(len(final.changed), "file", "files"), len(final.Findings))
	if !complete {
		fmt.Fprint(out, "; the analysis is incomplete")
	}
	fmt.Fprintln(out)
	return out.Flush()
}

// explain says what a finding is about, and why it is left. A message has the
// form "PROBLEM; ADVICE", where the advice says why if there is no fix.
func (s *state) explain(f *vet.Finding) (problem, reason string) {
	if len(f.Fixes) > 0 {
		return f.Message, cmp.Or(s.refused[f], "applying the fix leaves as many findings as before")
	}
	if i := strings.LastIndex(f.Message, "; "); i >= 0 {
		return f.Message[:i], f.Message[i+len("; "):]
	}
	return f.Message, "there is no fix for this"
}
