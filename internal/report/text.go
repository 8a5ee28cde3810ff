package report

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/terminal"
)

const (
	bold  = "1"
	faint = "2"
	cyan  = "36"
)

func (r *report) writeText(w io.Writer) error {
	colour := terminal.Is(w) && os.Getenv("NO_COLOR") == ""
	paint := func(style, text string) string {
		if text = terminal.Safe(text); colour {
			return "\x1b[" + style + "m" + text + "\x1b[0m"
		}
		return text
	}
	out, dir := bufio.NewWriter(w), workingDirectory()
	for i, f := range r.findings {
		if i > 0 && f.source().Line != 0 && r.findings[i-1].source() == f.source() {
			fmt.Fprintln(out, paint(faint, "and from the same source"))
		}
		place := fmt.Sprintf("%s:%d:%d: %s:", terminal.Path(dir, f.Start.File), f.Start.Line, f.Start.Column, f.Severity)
		fmt.Fprintf(out, "%s %s %s\n", paint(bold, place), terminal.Safe(f.Message), paint(faint, "["+f.Analyzer+"]"))
		file, line := f.Start.File, 0
		for _, step := range f.steps() {
			if step.Start.File != file {
				file, line = step.Start.File, 0
				fmt.Fprintf(out, "  %s\n", paint(faint, terminal.Path(dir, file)))
			}
			if step.Start.Line != line {
				line = step.Start.Line
				fmt.Fprintf(out, "  %s %s\n", paint(faint, fmt.Sprintf("%5d |", line)), terminal.Code(r.sources.get(file).line(line)))
			}
			if len(f.Related) > 0 && step.Start != f.Start {
				fmt.Fprintf(out, "  %s %s\n", paint(faint, "      |"), paint(cyan, "^ "+step.Message))
			}
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, r.closingCount())
	return out.Flush()
}

// writeGitHub writes the workflow commands that GitHub Actions shows as annotations.
func (r *report) writeGitHub(w io.Writer) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := [...]string{leak.Error: "error", leak.Warning: "warning", leak.Note: "notice"}
	out, root := bufio.NewWriter(w), repositoryRoot()
	for _, f := range r.findings {
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", commands[f.Severity], property.Replace(terminal.Path(root, f.Start.File)),
			f.Start.Line, max(f.Start.Column, 1), property.Replace("detvet "+f.Analyzer), data.Replace(f.Message))
	}
	return out.Flush()
}
