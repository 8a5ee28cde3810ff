// Package repair is the command "detvet fix".
//
// It works in memory, and shows the go command its edits through an overlay. So
// a fix is undone by forgetting it, and no file is written before all is known
// to build.
package repair

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/exclude"
	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

// The exit codes.
const (
	exitClean  = 0
	exitLeft   = 1
	exitFailed = 2
)

const usage = `usage: detvet fix [-diff] [flags] [packages]

Fix applies the suggested fixes to the packages, or to ./... . It keeps those
with which the packages and their tests still build, and repeats while that
helps. It exits with 0 if no finding is left, 1 if some are, and 2 on an error.

`

// Main runs the command and returns its exit code.
func Main(ctx context.Context, analyzers []*analysis.Analyzer, args []string, stdout, stderr io.Writer) int {
	left, err := run(ctx, analyzers, args, stdout, stderr)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitClean
	case err != nil:
		fmt.Fprintln(stderr, "detvet fix:", terminal.SafeLines(err.Error()))
		return exitFailed
	case left > 0:
		return exitLeft
	}
	return exitClean
}

func run(ctx context.Context, analyzers []*analysis.Analyzer, args []string, stdout, stderr io.Writer) (left int, err error) {
	flags := flag.NewFlagSet("fix", flag.ContinueOnError)
	diff := flags.Bool("diff", false, "print the changes as a patch, and write no file")
	excluded := exclude.Flag(flags)
	options, err := vet.ParseFlags(flags, analyzers, args, usage, stderr)
	if err != nil {
		return 0, err
	}
	driver, err := vet.Load(ctx, options.Excluding(*excluded), terminal.NewProgress(stderr))
	if err != nil {
		return 0, err
	}
	for _, warning := range driver.Warnings(ctx) {
		fmt.Fprintln(stderr, "detvet fix:", terminal.Safe(warning))
	}
	files, err := readCheckout(driver)
	if err != nil {
		return 0, err
	}
	final, failures, err := search(ctx, driver, files)
	if err != nil {
		return 0, err
	}

	summary := stdout
	if *diff {
		summary, err = stderr, writeDiff(stdout, files, final.changed)
	} else {
		err = files.write(final.changed)
	}
	if err != nil {
		return 0, err
	}
	if err := writeSummary(summary, files, final, driver.CountExcluded(final.Result), *diff, len(failures) == 0); err != nil {
		return 0, err
	}
	if len(failures) > 0 {
		return 0, fmt.Errorf("not all packages could be checked:\n%s", strings.Join(failures, "\n"))
	}
	return len(final.Findings), nil
}
