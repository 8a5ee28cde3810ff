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
// The lines are those of the repaired files.
func writeSummary(w io.Writer, files checkout, final *state, excluded string, dryRun, complete bool) error {
	dir, _ := os.Getwd() // without it, paths stay absolute
	out := bufio.NewWriter(w)
	fixed, applied := "fixed", "applied"
	if dryRun {
		fixed, applied = "would fix", "would apply"
	}
	fixes := slices.SortedStableFunc(slices.Values(final.applied), func(a, b appliedFix) int { return a.Compare(b.Position) })
	for _, f := range fixes {
		line := movedLine(f.Line, files.text(f.File, nil), final.changed[f.File])
		fmt.Fprintln(out, terminal.Safe(fmt.Sprintf("%s %s:%d: %s [%s]", fixed, terminal.Path(dir, f.File), line, f.message, f.analyzer)))
	}
	for _, f := range final.Findings {
		problem, reason := final.explain(f)
		fmt.Fprintln(out, terminal.Safe(fmt.Sprintf("%s:%d:%d: %s [%s]", terminal.Path(dir, f.Start.File), f.Start.Line, f.Start.Column, problem, f.Analyzer)))
		fmt.Fprintf(out, "\tnot fixed: %s\n", terminal.Safe(reason))
	}
	fmt.Fprintf(out, "%s %s to %s; %s left", applied, terminal.Count(len(fixes), "fix", "fixes"),
		terminal.Count(len(final.changed), "file", "files"), terminal.Count(len(final.Findings), "finding", "findings"))
	if excluded != "" {
		fmt.Fprint(out, "; ", excluded)
	}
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
		return f.Message, cmp.Or(s.refused[f], doesNotHelp)
	}
	if i := strings.LastIndex(f.Message, "; "); i >= 0 {
		return f.Message[:i], f.Message[i+len("; "):]
	}
	return f.Message, "there is no fix for this"
}
