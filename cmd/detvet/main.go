// Detvet finds the bugs that make the same input give different output on the next run.
//
// Usage:
//
//	detvet [flags] packages
//	go vet -vettool=$(which detvet) packages
//	detvet report [flags] [packages]
//	detvet fix [-diff] [flags] [packages]
//	detvet explain [-json] [flags] file:line | packages
//	detvet replay [flags] -- command [args...]
//	detvet locate [flags] -- command [args...]
//	detvet pin [-seed N] -- command [args...]
//	detvet version
//	detvet help [name]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/analyzers/deterministic"
	"github.com/detvet/detvet/internal/explain"
	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/locate"
	"github.com/detvet/detvet/internal/pin"
	"github.com/detvet/detvet/internal/repair"
	"github.com/detvet/detvet/internal/replay"
	"github.com/detvet/detvet/internal/report"
	driver "github.com/detvet/detvet/internal/vet"
)

type subcommand struct {
	name, summary string
	run           func(ctx context.Context, args []string, stdout, stderr io.Writer) (exitCode int)
}

var subcommands = []subcommand{
	{"report", "list findings for people and for CI, as text, JSON or SARIF, against a baseline",
		func(ctx context.Context, args []string, stdout, stderr io.Writer) int {
			return report.Main(ctx, report.Tool{Version: version(), Analyzers: analyzers.All}, args, stdout, stderr)
		}},
	{"fix", "apply the suggested fixes that build, and list the findings that are left",
		func(ctx context.Context, args []string, stdout, stderr io.Writer) int {
			return repair.Main(ctx, analyzers.All, args, stdout, stderr)
		}},
	{"explain", "say what becomes of the order that starts at a line, or of all in some packages",
		func(ctx context.Context, args []string, stdout, stderr io.Writer) int {
			return explain.Main(ctx, analyzers.All, args, stdout, stderr)
		}},
	{"replay", "run a command many times, and say how its output differs", replay.Main},
	{"locate", "find the loops over maps that make a command's result vary", locate.Main},
	{"pin", "run a command with the map order of its Go programs fixed by a seed", pin.Main},
	{"version", "print the version",
		func(_ context.Context, _ []string, stdout, _ io.Writer) int {
			fmt.Fprintf(stdout, "detvet %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return 0
		}},
}

func main() {
	args := os.Args[1:]
	for _, c := range subcommands {
		switch {
		case len(args) > 0 && args[0] == c.name:
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			code := c.run(ctx, args[1:], os.Stdout, os.Stderr)
			stop()
			os.Exit(code)
		case len(args) == 2 && args[0] == "help" && args[1] == c.name:
			os.Exit(c.run(context.Background(), []string{"-h"}, os.Stdout, os.Stdout))
		}
	}
	if len(args) == 1 && args[0] == "help" {
		fmt.Print("Subcommands, each described by 'detvet help NAME':\n\n")
		for _, c := range subcommands {
			fmt.Printf("    %-12s %s\n", c.name, c.summary)
		}
		fmt.Println()
	}
	if slices.Equal(args, []string{"-V=full"}) && gocmd.ParentTrimsPaths() {
		exitOn(printCheckoutID())
		return
	}
	var vetted *unit
	if len(args) > 0 && strings.HasSuffix(args[len(args)-1], ".cfg") {
		tuneForVet()
		vetted = readUnit(args[len(args)-1])
		exitOn(vetted.checkRelease())
		vetted.skipIfDependency(analyzers.All)
	}
	flag.BoolFunc("local", "under go vet, also report in the main module's packages that it could cache as mere dependencies", func(value string) error {
		on, err := strconv.ParseBool(value)
		// With -fix, the driver would edit a dependency's files while others are built from them.
		if edits := gocmd.IsOn(args, "fix") && !gocmd.IsOn(args, "diff"); on && vetted != nil && !edits {
			return vetted.reportLocalOnce(analyzers.All)
		}
		return err
	})
	flag.BoolFunc("doubtful", driver.DoubtfulUsage, func(value string) error { return finding.SetDoubtful(analyzers.All, value) })
	if vetted != nil || slices.Equal(args, []string{"-flags"}) { // so the help does not list it
		addDriverFlags(vetted)
	}
	finding.IsProving.Store(isEnabled(args, deterministic.Analyzer.Name))
	multichecker.Main(analyzers.All...)
}

// isEnabled reports whether the driver will run an analyzer: it is named, or none is and it is not turned off.
func isEnabled(args []string, name string) bool {
	if slices.ContainsFunc(analyzers.All, func(a *analysis.Analyzer) bool { return gocmd.IsOn(args, a.Name) }) {
		return gocmd.IsOn(args, name)
	}
	return gocmd.IsOn(slices.Concat([]string{"-" + name}, args), name)
}

// addDriverFlags adds the flags by which the subcommands talk to this program when go vet runs it.
func addDriverFlags(vetted *unit) {
	const usage = "for the use of detvet's subcommands"
	tracing, tests := false, false
	flag.Func(driver.TraceFlag, usage, func(value string) (err error) {
		flow.Trace()
		tracing = true
		tests, err = strconv.ParseBool(value)
		return err
	})
	flag.Func(driver.ReceiptFlag, usage, func(string) error {
		driver.PrintReceipt(&vetted.Config, analyzers.All, func(pass *analysis.Pass) driver.Notes {
			if tracing {
				return driver.Notes{Fates: finding.Fates(pass, analyzers.All, tests), Taken: finding.TakenTypes(pass)}
			}
			return driver.Notes{Details: finding.Details(pass, analyzers.All), Gaps: finding.Gaps(pass), Taken: finding.TakenTypes(pass)}
		})
		return vetted.reportLocal()
	})
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "detvet:", err)
		os.Exit(1)
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
