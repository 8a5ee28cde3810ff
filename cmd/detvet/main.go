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
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/analyzers/deterministic"
	"github.com/detvet/detvet/internal/finding"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/terminal"
	driver "github.com/detvet/detvet/internal/vet"
)

func main() {
	if code, isDone := runCommand(os.Args[1:]); isDone {
		os.Exit(code)
	}
	args := os.Args[1:]
	if slices.Equal(args, []string{"-V=full"}) && gocmd.ParentTrimsPaths() {
		exitOn(printCheckoutID())
		return
	}
	var vetted *unit
	if len(args) > 0 && strings.HasSuffix(args[len(args)-1], ".cfg") {
		vetted = readUnit(args[len(args)-1])
		tuneForVet(vetted.GoFiles)
		exitOn(vetted.checkRelease())
		vetted.skipIfDependency(analyzers.All)
	} else if slices.ContainsFunc(args, isWildcard) && terminal.Is(os.Stderr) {
		fmt.Fprintln(os.Stderr, memoryHint)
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

const memoryHint = "detvet: this loads all dependencies at once, which can take gigabytes; 'detvet report' gives the same findings in far less memory, and caches them"

func isWildcard(arg string) bool {
	return strings.HasSuffix(arg, "...") || arg == "all" || arg == "std"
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
