// Package pin makes Go programs take their map order from a seed, and is the
// command "detvet pin".
//
// It appends the code in _std to files of the user's standard library, and puts
// calls to that code in the functions that fill and iterate over maps. The
// changed files reach every go command below the user's as an overlay in GOFLAGS.
package pin

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/detvet/detvet/internal/terminal"
)

const usage = `usage: detvet pin [-seed N] -- command [args...]

Pin runs a command so that every Go program which it builds takes its map order
from the variable DETVET_SEED. One seed gives one order in every process. With
no seed, the program behaves as usual. Pin exits with the command's exit code,
or with 2 if it could not start the command.

`

// Main runs the command, and returns only if that has not replaced this process.
func Main(ctx context.Context, args []string, _, stderr io.Writer) int {
	code, err := run(ctx, args, stderr)
	if err != nil {
		fmt.Fprintln(stderr, "detvet pin:", terminal.SafeLines(err.Error()))
		return 2
	}
	return code
}

func run(ctx context.Context, args []string, stderr io.Writer) (exitCode int, err error) {
	flags := flag.NewFlagSet("pin", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	seed := os.Getenv(seedVariable)
	flags.Func("seed", "set DETVET_SEED to `N`, a whole number or a seed that detvet locate has printed", func(text string) error {
		seed = text
		return checkOrder(text)
	})
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stderr, usage)
		flags.SetOutput(stderr)
		flags.PrintDefaults()
		return 0, nil
	case err != nil:
		return 0, fmt.Errorf("%w\nsee 'detvet help pin'", err)
	case flags.NArg() == 0:
		return 0, errors.New("no command given; use detvet pin [-seed N] -- command [args...]")
	}
	if err := checkOrder(seed); seed != "" && err != nil {
		return 0, fmt.Errorf("%s: %w", seedVariable, err)
	}
	c, err := Prepare(ctx, flags.Args())
	if err != nil {
		return 0, err
	}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	if cmd.Env = append(os.Environ(), c.Env...); seed != "" {
		cmd.Env = append(cmd.Env, seedVariable+"="+seed)
	}
	if err = cmd.Err; err == nil {
		exitCode, err = become(cmd)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot start %s: %w", c.Args[0], err)
	}
	return exitCode, nil
}
