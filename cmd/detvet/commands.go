package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/explain"
	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/locate"
	"github.com/detvet/detvet/internal/pin"
	"github.com/detvet/detvet/internal/repair"
	"github.com/detvet/detvet/internal/replay"
	"github.com/detvet/detvet/internal/report"
)

//go:embed help.txt
var helpText string

type command struct {
	name string
	run  func(ctx context.Context, args []string, stdout, stderr io.Writer) (exitCode int)
}

var commands = []command{
	{"report", func(ctx context.Context, args []string, stdout, stderr io.Writer) int {
		return report.Main(ctx, report.Tool{Version: version(), Analyzers: analyzers.All}, args, stdout, stderr)
	}},
	{"fix", func(ctx context.Context, args []string, stdout, stderr io.Writer) int {
		return repair.Main(ctx, analyzers.All, args, stdout, stderr)
	}},
	{"explain", func(ctx context.Context, args []string, stdout, stderr io.Writer) int {
		return explain.Main(ctx, analyzers.All, args, stdout, stderr)
	}},
	{"locate", locate.Main},
	{"pin", pin.Main},
	{"replay", replay.Main},
	{"version", func(_ context.Context, _ []string, stdout, _ io.Writer) int {
		fmt.Fprintf(stdout, "detvet %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return 0
	}},
}

// runCommand runs a subcommand or gives help. It leaves packages, and the help of an analyzer, to the analysis driver.
func runCommand(args []string) (exitCode int, isDone bool) {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, helpText)
		return 1, true
	}
	switch name := args[0]; {
	case len(args) == 1 && slices.Contains([]string{"help", "-h", "-help", "--help"}, name):
		fmt.Print(helpText)
		return 0, true
	case name == "help":
		return help(args[1])
	case name == "--version" || name == "-version":
		return runCommand([]string{"version"})
	case find(name) != nil:
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		return find(name).run(ctx, args[1:], os.Stdout, os.Stderr), true
	case isMistyped(name):
		return unknown("command or package", name, append(commandNames(), "help")), true
	}
	return 0, false
}

func find(name string) *command {
	if i := slices.Index(commandNames(), name); i >= 0 {
		return &commands[i]
	}
	return nil
}

func commandNames() (names []string) {
	for _, c := range commands {
		names = append(names, c.name)
	}
	return names
}

func help(topic string) (exitCode int, isDone bool) {
	topics := append(commandNames(), "flags")
	for _, a := range analyzers.All {
		topics = append(topics, a.Name)
	}
	switch {
	case find(topic) != nil:
		return find(topic).run(context.Background(), []string{"-h"}, os.Stdout, os.Stdout), true
	case topic == "flags":
		os.Args = []string{os.Args[0], "-h"} // the driver lists them
	case !slices.Contains(topics, topic):
		return unknown("help topic", topic, topics), true
	}
	return 0, false
}

// isMistyped reports whether an argument is a plain word that names no package, as fmt or std would.
func isMistyped(arg string) bool {
	if strings.ContainsAny(arg, `./\=`) || strings.HasPrefix(arg, "-") { // so go vet never gets further
		return false
	}
	goCommand, err := gocmd.New(context.Background())
	if err != nil {
		return true
	}
	packages, _, err := goCommand.List(context.Background(), []string{"-find", arg})
	return err != nil || len(packages) == 1 && packages[0].Dir == ""
}

func unknown(what, word string, known []string) (exitCode int) {
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(word, a) - distance(word, b) })
	if i := slices.IndexFunc(known, func(name string) bool { return strings.HasPrefix(name, word) }); i >= 0 {
		nearest = known[i]
	}
	fmt.Fprintf(os.Stderr, "detvet: unknown %s %q; the nearest is %q\nRun 'detvet help' for usage.\n", what, word, nearest)
	return 2
}

// distance counts the letters that must be added, dropped, changed or swapped to turn a word into another.
func distance(typed, known string) int {
	a, b := []rune(strings.ToLower(typed)), []rune(known)
	costs := make([][]int, len(a)+1) // of a[:i] against b[:j]
	for i := range costs {
		costs[i] = make([]int, len(b)+1)
		for j := range costs[i] {
			switch {
			case i == 0 || j == 0:
				costs[i][j] = i + j
			case a[i-1] == b[j-1]:
				costs[i][j] = costs[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				costs[i][j] = 1 + min(costs[i-2][j-2], costs[i-1][j], costs[i][j-1])
			default:
				costs[i][j] = 1 + min(costs[i-1][j-1], costs[i-1][j], costs[i][j-1])
			}
		}
	}
	return costs[len(a)][len(b)]
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
