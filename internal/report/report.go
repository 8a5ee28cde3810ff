// Package report is the command "detvet report".
package report

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/baseline"
	"github.com/detvet/detvet/internal/terminal"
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

Report runs detvet through go vet, whose cache it shares, on the packages or on
./... . It exits with 0 if they are clean, 1 on findings, and 2 if it could not
analyse them all.

`

type options struct {
	format        string
	baseline      string
	writeBaseline string
	buildFlags    []string
	vetFlags      []string
	packages      []string
}

// A report is the outcome of one run.
type report struct {
	tool     Tool
	findings []*finding
	packages []string
	failure  string // why not everything was analysed
	sources  sources

	hasBaseline bool
	known       int // findings that the baseline lists
	stale       int // entries that match nothing
	elsewhere   int // those of them that are in packages which were not analysed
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
	var accepted []baseline.Entry
	if o.baseline != "" {
		if accepted, err = baseline.Read(o.baseline); err != nil {
			return 0, err
		}
	}
	r := &report{tool: tool, sources: sources{}}
	if err := r.vet(ctx, o, terminal.NewProgress(stderr)); err != nil {
		return 0, err
	}

	if o.writeBaseline != "" {
		if r.failure != "" {
			return 0, fmt.Errorf("the baseline was not written, as not all packages could be analysed:\n%s", r.failure)
		}
		var entries []baseline.Entry
		for _, f := range r.findings {
			entries = append(entries, f.entry)
		}
		if err := baseline.Write(o.writeBaseline, entries); err != nil {
			return 0, err
		}
		fmt.Fprintf(stderr, "wrote %s to %s\n", terminal.Count(len(entries), "finding", "findings"), terminal.Safe(o.writeBaseline))
		return exitClean, nil
	}
	if o.baseline != "" {
		r.subtract(accepted)
	}
	if err := formats[o.format](r, stdout); err != nil {
		return 0, err
	}
	if o.format != "text" {
		fmt.Fprintln(stderr, r.closingCount())
	}
	switch {
	case r.failure != "":
		return 0, fmt.Errorf("not all packages could be analysed:\n%s", r.failure)
	case len(r.findings) > 0:
		return exitFindings, nil
	}
	return exitClean, nil
}

func parseFlags(tool Tool, args []string, stderr io.Writer) (*options, error) {
	o := new(options)
	flags := flag.NewFlagSet("report", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.format, "format", "text", "the output `format`: text, json, github or sarif")
	flags.StringVar(&o.baseline, "baseline", "", "report only the findings that `file` does not list")
	flags.StringVar(&o.writeBaseline, "write-baseline", "", "record all findings in `file`, and report none")
	tags := flags.String("tags", "", "a comma-separated `list` of build tags")
	var passed []string
	for _, a := range tool.Analyzers {
		flags.Bool(a.Name, false, "run only this and the other analyzers so named; with =false, leave it out")
		passed = append(passed, a.Name)
		a.Flags.VisitAll(func(f *flag.Flag) {
			flags.Var(f.Value, a.Name+"."+f.Name, f.Usage)
			passed = append(passed, a.Name+"."+f.Name)
		})
	}
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stderr, usage)
		flags.SetOutput(stderr)
		flags.PrintDefaults()
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w\nsee 'detvet help report'", err)
	}
	flags.Visit(func(f *flag.Flag) {
		if slices.Contains(passed, f.Name) {
			o.vetFlags = append(o.vetFlags, "-"+f.Name+"="+f.Value.String())
		}
	})
	if *tags != "" {
		o.buildFlags = []string{"-tags=" + *tags}
	}
	if o.packages = flags.Args(); len(o.packages) == 0 {
		o.packages = []string{"./..."}
	}
	switch i := slices.IndexFunc(o.packages, func(p string) bool { return strings.HasPrefix(p, "-") }); {
	case i >= 0:
		return nil, fmt.Errorf("the flag %s must come before the packages", o.packages[i])
	case formats[o.format] == nil:
		return nil, fmt.Errorf("unknown format %q; the formats are text, json, github and sarif", o.format)
	case o.baseline != "" && o.writeBaseline != "":
		return nil, errors.New("give -baseline or -write-baseline, not both")
	}
	return o, nil
}

// subtract drops the findings that a baseline lists. Each entry stands for one.
func (r *report) subtract(accepted []baseline.Entry) {
	left := map[baseline.Entry]int{}
	for _, e := range accepted {
		left[e]++
	}
	r.hasBaseline = true
	r.findings = slices.DeleteFunc(r.findings, func(f *finding) bool {
		if left[f.entry] == 0 {
			return false
		}
		left[f.entry]--
		r.known++
		return true
	})
	for e, n := range left {
		r.stale += n
		if !slices.Contains(r.packages, strings.TrimSuffix(e.Package, "_test")) {
			r.elsewhere += n
		}
	}
}

func (r *report) closingCount() string {
	one, many := "finding", "findings"
	if r.hasBaseline {
		one, many = "new finding", "new findings"
	}
	text := terminal.Count(len(r.findings), one, many) + " in " + terminal.Count(len(r.packages), "package", "packages")
	if r.hasBaseline {
		text += fmt.Sprintf("; %d in the baseline", r.known)
	}
	if r.stale > 0 {
		text += "; " + terminal.Count(r.stale, "baseline entry no longer matches", "baseline entries no longer match")
	}
	if r.elsewhere > 0 {
		text += fmt.Sprintf(" (%d outside these packages)", r.elsewhere)
	}
	if r.failure != "" {
		text += "; the analysis is incomplete"
	}
	return text
}
