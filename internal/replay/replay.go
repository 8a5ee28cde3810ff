// Package replay runs a command many times and compares the results. It is the
// command "detvet replay", and does the running for "detvet locate".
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
	"github.com/detvet/detvet/internal/gocmd"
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
it could not start, timed out, or failed in the same way in every run. For go
test it turns the cache off, and leaves out the times.

`

// Options say what to run and what to compare.
type Options struct {
	Runs      int
	RunsGiven bool // -n is the user's choice
	Parallel  int
	JSON      bool
	Command   []string
	Stdin     string   // a file, or "-"
	Env       []string // added to the environment of each run
	// TestResultsOnly reduces the output of go test to which tests pass.
	TestResultsOnly bool

	files   []glob.Pattern
	stderr  bool
	timeout time.Duration
}

// An Outcome is what the command prints.
type Outcome struct {
	Verdict  verdict     `json:"verdict"`
	Runs     int         `json:"runs"`
	Distinct int         `json:"distinct"`
	Failed   int         `json:"failed"` // runs whose exit code was not 0
	Variable string      `json:"variable,omitempty"`
	Value    string      `json:"value,omitempty"`
	Diff     *Difference `json:"diff,omitempty"`
	Stale    []string    `json:"stale,omitempty"` // the files that no run has written again
	Hint     string      `json:"hint,omitempty"`
	Error    string      `json:"error,omitempty"`
}

// Main runs the command and returns its exit code.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	o, err := ParseFlags("replay", usage, args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return exitStable
	}
	var out Outcome
	if err == nil {
		o.Env = uncached(ctx)
		out, err = Replay(ctx, o, terminal.NewProgress(stderr))
	}
	if (out.Verdict == order || out.Verdict == membership || out.Verdict == content) && gocmd.ParseLine(o.Command).IsGo {
		out.Hint = "to find the loop that causes it, if one does, run 'detvet locate' with the same arguments"
	}
	if err != nil {
		out.Verdict, out.Error = failed, err.Error()
		fmt.Fprintln(stderr, "detvet replay:", terminal.SafeLines(out.Error))
	}
	if o.JSON {
		encoder := json.NewEncoder(stdout)
		encoder.SetIndent("", "  ")
		err = errors.Join(err, encoder.Encode(out))
	} else if err == nil {
		_, err = io.WriteString(stdout, out.Text())
	}
	switch {
	case err != nil:
		return exitFailed
	case out.Verdict != stable:
		return exitUnstable
	}
	return exitStable
}

// uncached returns the variable that turns off the test cache, which would
// answer for all runs but the first. A command that has no use for Go needs none.
func uncached(ctx context.Context) []string {
	env, err := gocmd.Line{}.ReadEnv(ctx, "GOTOOLCHAIN=local") // downloads nothing
	if err != nil {
		return nil
	}
	flags, err := env.Uncached()
	if err != nil {
		return nil // the go command refuses these flags too
	}
	return []string{flags}
}

// ParseFlags reads the arguments of the subcommand with this name. For -h it prints usage.
func ParseFlags(name, usage string, args []string, stderr io.Writer) (*Options, error) {
	o := new(Options)
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&o.Runs, "n", 40, "the `number` of runs or, for locate, of orders")
	flags.Func("file", "also compare the files that match `glob`, and those in matching folders; ** is any number of folders; may be repeated", func(text string) error {
		pattern, err := glob.Parse(text)
		o.files = append(o.files, pattern)
		return err
	})
	flags.StringVar(&o.Stdin, "stdin", "", "give each run `file` as its standard input")
	flags.BoolVar(&o.stderr, "stderr", false, "also compare standard error")
	flags.DurationVar(&o.timeout, "timeout", 10*time.Minute, "the time that one run may take, or 0 for no limit")
	flags.IntVar(&o.Parallel, "parallel", 1, "the `number` of runs at a time; always 1 with -file")
	flags.BoolVar(&o.JSON, "json", false, "print the verdict as JSON")
	err := flags.Parse(args)
	o.Command = flags.Args()
	flags.Visit(func(f *flag.Flag) { o.RunsGiven = o.RunsGiven || f.Name == "n" })
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stderr, usage)
		flags.SetOutput(stderr)
		flags.PrintDefaults()
	case err != nil:
		err = fmt.Errorf("%w\nsee 'detvet help %s'", err, name)
	case len(o.Command) == 0:
		err = fmt.Errorf("no command given; use detvet %s [flags] -- command [args...]", name)
	case o.Runs < 2:
		err = errors.New("-n must be at least 2, as there is nothing to compare one run with")
	case o.Parallel < 1:
		err = errors.New("-parallel must be at least 1")
	case o.timeout < 0:
		err = errors.New("-timeout must not be negative")
	case len(o.files) > 0:
		o.Parallel = 1
	}
	return o, err
}

// Text returns the outcome for people.
func (o Outcome) Text() string {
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
		b.WriteString(d.Text(fmt.Sprintf(", run %d against run %d", d.Runs[0], d.Runs[1])))
	}
	b.WriteString(StaleWarning(o.Stale))
	if o.Failed > 0 {
		fmt.Fprintf(&b, "the command failed in %s\n", terminal.Count(o.Failed, "run", "runs"))
	}
	if o.Hint != "" {
		fmt.Fprintln(&b, o.Hint)
	}
	return b.String()
}

// StaleWarning returns a line about the files that no run has written again, if there are any.
func StaleWarning(files []string) string {
	if len(files) == 0 {
		return ""
	}
	return fmt.Sprintf("warning: %s, such as %s, kept the same modification time in all runs; a file that is not written again always looks stable\n",
		terminal.Count(len(files), "file", "files"), terminal.Safe(files[0]))
}
