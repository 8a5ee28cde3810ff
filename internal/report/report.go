// Package report is the command "detvet report".
package report

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/baseline"
	"github.com/detvet/detvet/internal/exclude"
	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

// A Tool describes the running program, which go vet is asked to run.
type Tool struct {
	Version   string
	Analyzers []*analysis.Analyzer
}

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailed   = 2
)

const usage = `usage: detvet report [flags] [packages]

Report runs detvet on the packages, or on ./..., through go vet, which caches
the results. It exits with 0 if they are clean, 1 on findings, and 2 if it could
not analyse them all.

`

type options struct {
	format        string
	baseline      string
	writeBaseline string
	since         *string // nil without the flag, so that an empty value is an error
	failOn        leak.Severity
	excluded      *exclude.Set
	vet           *vet.Options
}

// A report is the outcome of one run.
type report struct {
	*survey
	tool     Tool
	findings []*finding     // those to show
	baseline *baselineCount // nil without -baseline
	since    *comparison    // nil without -since
	warnings []string       // of what the format has left out
}

var formats = map[string]func(*report, io.Writer) error{
	"text":   (*report).writeText,
	"json":   (*report).writeJSON,
	"github": (*report).writeGitHub,
	"sarif":  (*report).writeSARIF,
}

// Main runs the command and returns its exit code.
func Main(ctx context.Context, tool Tool, args []string, stdout, stderr io.Writer) int {
	code, err := run(ctx, tool, args, stdout, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return exitClean
	} else if err != nil {
		if ctx.Err() != nil {
			err = gocmd.ErrInterrupted // whatever a killed command has made of it
		}
		fmt.Fprintln(stderr, "detvet report:", terminal.SafeLines(err.Error()))
		return exitFailed
	}
	return code
}

func run(ctx context.Context, tool Tool, args []string, stdout, stderr io.Writer) (int, error) {
	o, err := parseFlags(tool, args, stderr)
	if err != nil {
		return 0, err
	}
	var accepted []baseline.Record
	if o.baseline != "" {
		if accepted, err = baseline.Read(o.baseline); err != nil {
			return 0, err
		}
	}
	var since *comparison
	if o.since != nil {
		if since, err = newComparison(ctx, *o.since); err != nil {
			return 0, err
		}
	}
	progress := terminal.NewProgress(stderr)
	driver, err := vet.Load(ctx, o.vet.Excluding(*o.excluded), progress)
	if err != nil {
		return 0, err
	}
	for _, warning := range driver.Warnings(ctx) {
		fmt.Fprintln(stderr, "detvet report:", terminal.Safe(warning))
	}
	present, err := analyse(ctx, driver)
	if err != nil {
		return 0, err
	}

	r := &report{survey: present, tool: tool, since: since, findings: slices.Clone(present.all)}
	if o.writeBaseline != "" {
		return exitClean, r.writeBaseline(o.writeBaseline, stderr)
	}
	if o.baseline != "" {
		r.subtractBaseline(accepted)
	}
	if since != nil {
		if err := r.subtractPast(ctx, o, progress); err != nil {
			return 0, err
		}
	}
	r.sort()
	if err := formats[o.format](r, stdout); err != nil {
		return 0, err
	}
	if o.format != "text" {
		fmt.Fprintln(stderr, r.closingCount())
	}
	for _, warning := range r.warnings {
		fmt.Fprintln(stderr, "detvet report:", warning)
	}
	if since != nil && since.undecided > 0 {
		fmt.Fprintln(stderr, "detvet report:", terminal.SafeLines(since.warning()))
	}
	switch {
	case r.failure != "":
		return 0, fmt.Errorf("not all packages could be analysed:\n%s", r.failure)
	case len(r.findings) > 0 && r.findings[0].Severity <= o.failOn:
		return exitFindings, nil
	}
	return exitClean, nil
}

func parseFlags(tool Tool, args []string, stderr io.Writer) (*options, error) {
	o := new(options)
	flags := flag.NewFlagSet("report", flag.ContinueOnError)
	flags.StringVar(&o.format, "format", "text", "the output `format`: text, json, github or sarif")
	flags.StringVar(&o.baseline, "baseline", "", "report only the findings that `file` does not list")
	flags.StringVar(&o.writeBaseline, "write-baseline", "", "record all findings in `file`, and report none")
	flags.Func("since", "report only the findings that are new since a git `revision`, or since HEAD left that branch", func(revision string) error {
		o.since = &revision
		return nil
	})
	flags.TextVar(&o.failOn, "fail-on", leak.Note, "exit with 1 only for a finding of this `severity` or a worse one: error, warning or note")
	o.excluded = exclude.Flag(flags)
	var err error
	switch o.vet, err = vet.ParseFlags(flags, tool.Analyzers, args, usage, stderr); {
	case err != nil:
		return nil, err
	case formats[o.format] == nil:
		return nil, fmt.Errorf("unknown format %q; the formats are text, json, github and sarif", o.format)
	case o.baseline != "" && o.writeBaseline != "":
		return nil, errors.New("give -baseline or -write-baseline, not both")
	case o.since != nil && o.writeBaseline != "":
		return nil, errors.New("give -since or -write-baseline, not both: a baseline records all findings")
	}
	return o, nil
}

func (r *report) closingCount() string {
	one, many := "finding", "findings"
	if r.baseline != nil || r.since != nil {
		one, many = "new finding", "new findings"
	}
	text := terminal.Count(len(r.findings), one, many) + " in " + terminal.Count(len(r.packages), "package", "packages")
	if b := r.baseline; b != nil {
		text += fmt.Sprintf("; %d in the baseline", b.matched)
		if b.stale > 0 {
			text += "; " + terminal.Count(b.stale, "baseline entry no longer matches", "baseline entries no longer match")
		}
		if b.elsewhere > 0 {
			text += fmt.Sprintf(" (%d outside these packages)", b.elsewhere)
		}
	}
	if r.since != nil {
		text += "; " + r.since.count()
	}
	if r.hasExcluded() {
		text += "; " + r.excludedCount
	}
	if len(r.gaps) > 0 {
		text += "; " + terminal.Count(len(r.gaps), "place is", "places are") + " too large to follow (see -format=json)"
	}
	if r.failure != "" {
		text += "; the analysis is incomplete"
	}
	return text
}
