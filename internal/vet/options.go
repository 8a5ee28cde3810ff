package vet

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/exclude"
	"github.com/detvet/detvet/internal/leak"
)

// Options say what to analyse, and how.
type Options struct {
	buildFlags    []string
	analyzerFlags []string
	patterns      []string
	takes         []string // the names in -deterministic.takes
	excluded      exclude.Set
}

// DoubtfulUsage describes the flag -doubtful.
const DoubtfulUsage = "have every analyzer also report what may be a leak, and say why that is unsure"

// ParseFlags adds -tags and the analyzers' flags to those of a subcommand, and
// parses its arguments. After -h, it prints the usage and returns [flag.ErrHelp].
func ParseFlags(flags *flag.FlagSet, analyzers []*analysis.Analyzer, args []string, usage string, help io.Writer) (*Options, error) {
	flags.SetOutput(io.Discard)
	tags := flags.String("tags", "", "a comma-separated `list` of build tags")
	flags.Bool("doubtful", false, DoubtfulUsage)
	passed := []string{"doubtful"}
	for _, a := range analyzers {
		flags.Bool(a.Name, false, "run only this and the other analyzers so named; with =false, leave it out")
		passed = append(passed, a.Name)
		a.Flags.VisitAll(func(f *flag.Flag) {
			flags.Var(f.Value, a.Name+"."+f.Name, f.Usage)
			passed = append(passed, a.Name+"."+f.Name)
		})
	}
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(help, usage)
		flags.SetOutput(help)
		flags.PrintDefaults()
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w\nsee 'detvet help %s'", err, flags.Name())
	}

	o := &Options{patterns: flags.Args()}
	flags.Visit(func(f *flag.Flag) {
		if slices.Contains(passed, f.Name) {
			o.analyzerFlags = append(o.analyzerFlags, "-"+f.Name+"="+f.Value.String())
		}
		if f.Name == leak.Prover+".takes" && f.Value.String() != "" {
			o.takes = strings.Split(f.Value.String(), ",")
		}
	})
	if !slices.ContainsFunc(analyzers, func(a *analysis.Analyzer) bool { return !slices.Contains(o.analyzerFlags, "-"+a.Name+"=false") }) {
		return nil, errors.New("the flags leave out every analyzer")
	}
	if *tags != "" {
		o.buildFlags = []string{"-tags=" + *tags}
	}
	if len(o.patterns) == 0 {
		o.patterns = []string{"./..."}
	}
	if i := slices.IndexFunc(o.patterns, func(p string) bool { return strings.HasPrefix(p, "-") }); i >= 0 {
		return nil, fmt.Errorf("the flag %s must come before the packages", o.patterns[i])
	}
	return o, nil
}

// Traced returns options that also ask for the fates of all orders.
func (o Options) Traced(tests bool) *Options {
	o.analyzerFlags = append(slices.Clip(o.analyzerFlags), fmt.Sprintf("-%s=%t", TraceFlag, tests))
	return &o
}

// Patterns returns the arguments that name the packages.
func (o Options) Patterns() []string { return o.patterns }

// For returns the same options for other packages.
func (o Options) For(patterns ...string) *Options {
	o.patterns = patterns
	return &o
}

// With returns the same options for some more packages.
func (o Options) With(patterns ...string) *Options {
	return o.For(slices.Concat(o.patterns, patterns)...)
}
