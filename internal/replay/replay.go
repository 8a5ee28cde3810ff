// Package replay is the command "detvet replay".
package replay

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/detvet/detvet/internal/glob"
	"github.com/detvet/detvet/internal/terminal"
)

// The exit codes.
const (
	exitStable   = 0
	exitUnstable = 1
	exitFailed   = 2
)

const usage = `usage: detvet replay [flags] -- command [args...]

Replay runs a command in fresh processes, under several time zones, locales and
values of GOMAXPROCS. It compares standard output, the exit code and the files
that -file names, and gives a verdict: stable, order, membership, content or
environment. It exits with 0 if the command is stable, 1 if it is not, and 2 if
it could not start, timed out, or failed in the same way in every run.

`

type options struct {
	runs     int
	files    []glob.Pattern
	stdin    string
	timeout  time.Duration
	parallel int
	json     bool
	command  []string
}

// An outcome is what the command prints.
type outcome struct {
	Verdict  verdict     `json:"verdict"`
	Runs     int         `json:"runs"`
	Distinct int         `json:"distinct"`
	Failed   int         `json:"failed"` // runs whose exit code was not 0
	Variable string      `json:"variable,omitempty"`
	Value    string      `json:"value,omitempty"`
	Diff     *difference `json:"diff,omitempty"`
	Stale    []string    `json:"stale,omitempty"` // the files that no run has written again
	Error    string      `json:"error,omitempty"`
}

// Main runs the command and returns its exit code.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	o, err := parseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return exitStable
	}
	var out outcome
	if err == nil {
		out, err = replay(ctx, o, terminal.NewProgress(stderr))
	}
	if err != nil {
		out.Verdict, out.Error = failed, err.Error()
		fmt.Fprintln(stderr, "detvet replay:", terminal.SafeLines(out.Error))
	}
	if o.json {
		encoder := json.NewEncoder(stdout)
		encoder.SetIndent("", "  ")
		err = errors.Join(err, encoder.Encode(out))
	} else if err == nil {
		_, err = io.WriteString(stdout, out.text())
	}
	switch {
	case err != nil:
		return exitFailed
	case out.Verdict != stable:
		return exitUnstable
	}
	return exitStable
}

func parseFlags(args []string, stderr io.Writer) (*options, error) {
	o := new(options)
	flags := flag.NewFlagSet("replay", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&o.runs, "n", 40, "the `number` of runs")
	flags.Func("file", "also compare the files that match `glob`, and those in matching folders; ** is any number of folders; may be repeated", func(text string) error {
		pattern, err := glob.Parse(text)
		o.files = append(o.files, pattern)
		return err
	})
	flags.StringVar(&o.stdin, "stdin", "", "give each run `file` as its standard input")
	flags.DurationVar(&o.timeout, "timeout", 10*time.Minute, "the time that one run may take, or 0 for no limit")
	flags.IntVar(&o.parallel, "parallel", 1, "the `number` of runs at a time; always 1 with -file")
	flags.BoolVar(&o.json, "json", false, "print the verdict as JSON")
	err := flags.Parse(args)
	o.command = flags.Args()
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stderr, usage)
		flags.SetOutput(stderr)
		flags.PrintDefaults()
	case err != nil:
		err = fmt.Errorf("%w\nsee 'detvet help replay'", err)
	case len(o.command) == 0:
		err = errors.New("no command given; use detvet replay [flags] -- command [args...]")
	case o.runs < 2:
		err = errors.New("-n must be at least 2, as there is nothing to compare one run with")
	case o.parallel < 1:
		err = errors.New("-parallel must be at least 1")
	case o.timeout < 0:
		err = errors.New("-timeout must not be negative")
	case len(o.files) > 0:
		o.parallel = 1
	}
	return o, err
}

func (o outcome) text() string {
	var b strings.Builder
	results := fmt.Sprintf("%d distinct results in %d runs", o.Distinct, o.Runs)
	switch o.Verdict {
	case stable:
		fmt.Fprintf(&b, "stable: the same result in %d runs\n", o.Runs)
	case order:
		fmt.Fprintf(&b, "order: %s, with the same lines or elements each time\n", results)
	case membership:
		fmt.Fprintf(&b, "membership: %s; some lines or elements come and go, which points to a cut after ties\n", results)
	case environment:
		fmt.Fprintf(&b, "environment: %s; the result changes with %s=%s\n", results, o.Variable, o.Value)
	default:
		fmt.Fprintf(&b, "content: %s\n", results)
	}
	if d := o.Diff; d != nil {
		fmt.Fprintf(&b, "%s, run %d against run %d", terminal.Safe(d.Part), d.Runs[0], d.Runs[1])
		if at := d.Path + d.Place; at != "" {
			fmt.Fprintf(&b, ", at %s", terminal.Safe(at))
		}
		b.WriteString(":\n")
		for _, line := range d.Lines {
			fmt.Fprintf(&b, "  %s\n", terminal.Safe(line))
		}
	}
	if len(o.Stale) > 0 {
		fmt.Fprintf(&b, "warning: %s, such as %s, kept the same modification time in all runs; a file that is not written again always looks stable\n",
			terminal.Count(len(o.Stale), "file", "files"), terminal.Safe(o.Stale[0]))
	}
	if o.Failed > 0 {
		fmt.Fprintf(&b, "the command failed in %s\n", terminal.Count(o.Failed, "run", "runs"))
	}
	return b.String()
}
