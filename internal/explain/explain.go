// Package explain is the command "detvet explain".
package explain

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

const usage = `usage: detvet explain [-json] [flags] FILE:LINE
       detvet explain [-json] [flags] [packages]

Explain tells what becomes of the order that starts at a line, in all the
packages of its module. Given packages, it counts the outcomes of all their
orders, and lists those that are withheld or lost:

	reported   it reaches a sink
	withheld   it reaches a sink, but a doubt, a flag or a directive holds it back
	lost       it reaches code that detvet cannot follow
	harmless   it cannot change a result

It exits with 0 whatever the outcome, and with 2 if no order starts at the line
or not all packages could be analysed.

`

const exitFailed = 2

// Main runs the command and returns its exit code.
func Main(ctx context.Context, analyzers []*analysis.Analyzer, args []string, stdout, stderr io.Writer) int {
	if err := run(ctx, analyzers, args, stdout, stderr); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(stderr, "detvet explain:", terminal.SafeLines(err.Error()))
		return exitFailed
	}
	return 0
}

func run(ctx context.Context, analyzers []*analysis.Analyzer, args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("explain", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "print one JSON object")
	options, err := vet.ParseFlags(flags, analyzers, args, usage, stderr)
	if err != nil {
		return err
	}
	line, err := parseLine(flags.Args())
	if err != nil {
		return err
	}
	progress := terminal.NewProgress(stderr)
	if line != nil {
		options = options.For(filepath.Dir(line.File))
	}
	named, err := vet.Load(ctx, options, progress)
	if err != nil {
		return err
	}
	if line != nil {
		if err := checkBuilt(line.File, named.Packages[0]); err != nil {
			return err
		}
	}
	dir, _ := os.Getwd() // without it, paths stay absolute
	inTest := line != nil && strings.HasSuffix(line.File, "_test.go")
	driver, err := vet.Load(ctx, options.With(mainModules(named.Packages, dir)...).Traced(inTest), progress)
	if err != nil {
		return err
	}
	result, err := driver.Analyse(ctx, nil)
	if err != nil {
		return err
	}
	if len(result.Failures) > 0 {
		err = fmt.Errorf("not all packages could be analysed, so an outcome may be worse than it is shown:\n%s", strings.Join(result.Failures, "\n"))
	}
	out := output{stdout, dir, driver.Go.ReadFile, *asJSON}
	stories := tell(driver, result)
	if line == nil {
		return errors.Join(out.overview(startingIn(named, stories)), err)
	}
	found := atLine(stories, *line)
	if len(found) == 0 {
		return errors.Join(noSource(stories, *line, dir), err)
	}
	return errors.Join(out.stories(found), err)
}

var linePattern = regexp.MustCompile(`^(.+\.go):(\d+)(:\d+)?:?$`)

// parseLine returns the line that the arguments name, or nil if they are packages.
// A column may follow the line, as it does in a finding.
func parseLine(args []string) (*vet.Position, error) {
	i := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, ".go:") })
	if i < 0 {
		return nil, nil
	}
	match := linePattern.FindStringSubmatch(args[i])
	if match == nil || len(args) > 1 {
		return nil, fmt.Errorf("want one FILE:LINE, as in main.go:12, or else packages; have %s", strings.Join(args, " "))
	}
	line, err := strconv.Atoi(match[2])
	if err != nil {
		return nil, fmt.Errorf("%s: the line number is too large", args[i])
	}
	if _, err := os.Stat(match[1]); err != nil {
		return nil, err
	}
	file, err := filepath.Abs(match[1])
	return &vet.Position{File: file, Line: line}, err
}

// checkBuilt returns an error if a file is not a part of the package in its folder.
func checkBuilt(file string, p *gocmd.Package) error {
	if slices.Contains(slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles), filepath.Base(file)) {
		return nil
	}
	why := cmp.Or(strings.Join(p.Problems(), "\n"), "its name or its build constraints leave it out; see -tags, GOOS and GOARCH")
	return fmt.Errorf("%s is in no package that can be built: %s", filepath.Base(file), why)
}

// mainModules returns a pattern for each of the user's modules that some packages are in. An order may leak anywhere in those.
func mainModules(packages []*gocmd.Package, dir string) (patterns []string) {
	for _, p := range packages {
		if !p.InMainModule() || p.IsFileList() {
			continue
		}
		root := p.Module.Dir
		if rel, err := filepath.Rel(dir, root); err == nil { // a pattern does not match a folder like _build that it names
			root = "./" + filepath.ToSlash(rel)
		}
		if !slices.Contains(patterns, root+"/...") {
			patterns = append(patterns, root+"/...")
		}
	}
	return patterns
}

// noSource returns the error for a line at which no order starts. It names the nearest at which one does.
func noSource(stories []story, line vet.Position, dir string) error {
	message := fmt.Sprintf("no order starts at %s:%d; name a range over a map, a call like maps.Keys, a go statement or a finding", terminal.Path(dir, line.File), line.Line)
	inFile := slices.DeleteFunc(slices.Clone(stories), func(s story) bool { return s.start().File != line.File })
	if len(inFile) == 0 {
		return errors.New(message)
	}
	distance := func(s story) int { return max(s.start().Line-line.Line, line.Line-s.start().Line) }
	nearest := slices.MinFunc(inFile, func(a, b story) int { return distance(a) - distance(b) })
	return fmt.Errorf("%s\nthe nearest is at line %d", message, nearest.start().Line)
}
