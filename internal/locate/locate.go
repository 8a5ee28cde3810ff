// Package locate is the command "detvet locate".
//
// It runs a pinned command under seed 0, which gives the baseline, and then
// under other seeds. Where the result differs, it gives the other seed to fewer
// and fewer loops, until those that are left are a cause. It then holds them
// still, and goes on to look for more.
package locate

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/detvet/detvet/internal/pin"
	"github.com/detvet/detvet/internal/replay"
	"github.com/detvet/detvet/internal/terminal"
)

const usage = `usage: detvet locate [flags] -- command [args...]

Locate runs a command under several map orders, and narrows a difference down to
the loops that cause it. The command must build the Go programs that it runs, as
go run, go test and go generate do. It compares what detvet replay compares, and
for go test which tests pass. -n is the number of orders to try; unless it is
given, only a few more are tried once a cause is found.

The verdict is stable (exit code 0), map (1), other (1), if the result varies
under one order, or error (2).

`

type verdict string

const (
	stable   verdict = "stable"
	mapOrder verdict = "map"
	other    verdict = "other"
	failed   verdict = "error"
)

// Main runs the command and returns its exit code.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	o, err := replay.ParseFlags("locate", usage, args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	out := outcome{Sites: []site{}}
	if err == nil {
		err = locate(ctx, o, terminal.NewProgress(stderr), &out)
	}
	if err != nil {
		out.Verdict, out.Error = failed, err.Error()
		fmt.Fprintln(stderr, "detvet locate:", terminal.SafeLines(out.Error))
	}
	if o.JSON {
		encoder := json.NewEncoder(stdout)
		encoder.SetIndent("", "  ")
		err = errors.Join(err, encoder.Encode(out))
	} else if err == nil {
		_, err = io.WriteString(stdout, out.text())
	}
	switch {
	case err != nil:
		return 2
	case out.Verdict != stable:
		return 1
	}
	return 0
}

func locate(ctx context.Context, o *replay.Options, progress terminal.Progress, out *outcome) error {
	defer progress.Clear()
	progress.Say("pinning the toolchain")
	typed, stdin := o.Command, o.Stdin
	command, err := pin.Prepare(ctx, typed)
	if err != nil {
		return err
	}
	o.Command, o.Env, o.TestResultsOnly = command.Args, command.Env, true
	session, err := replay.Open(o)
	if err != nil {
		return err
	}
	defer session.Close()

	s := &search{runner: newRunner(ctx, session, progress)}
	s.sweep()
	out.Runs, out.Orders, out.Loops = s.runs, s.orders, len(s.sites)
	if s.err != nil {
		return s.err
	}
	switch {
	case s.unsteady != nil:
		out.Verdict = other
		return out.addReplay(ctx, o, s.unsteady, progress)
	case len(s.causes) > 0:
		out.Verdict = mapOrder
		sources, err := newSources(ctx, typed)
		if err != nil {
			return err
		}
		return out.addCauses(s, typed, stdin, sources)
	case s.baseline.RanNoTests:
		return errors.New("go test has found no tests to run; check the pattern of -run")
	case s.baseline.Failed:
		return fmt.Errorf("the command failed under all %d orders, with %s", s.orders, s.baseline.Ending())
	}
	out.Verdict, out.Stale = stable, session.StaleFiles()
	return session.CheckMatches()
}
