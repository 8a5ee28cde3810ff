// Package vet runs this program as the tool of go vet, and collects the findings.
//
// Silence from go vet proves nothing: a flag can keep it from running the tool,
// one bad import stops it for all packages, and Go 1.26 replays no output for a
// package that it has cached as a dependency. So a package counts as analysed
// only if the tool has printed a receipt for it.
package vet

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/terminal"
)

// A Driver analyses one set of packages, as often as needed.
type Driver struct {
	Go       *gocmd.Go
	Packages []*gocmd.Package // all that the patterns name, broken ones too, but for the excluded
	Excluded []*gocmd.Package // those that have only excluded files

	options   *Options
	unmatched []string
	dirs      map[string]string // by import path
	progress  terminal.Progress
}

// A Result is the outcome of one analysis.
type Result struct {
	Findings []*Finding // sorted by position
	Excluded []*Finding // those in excluded files, which are not among the others
	Notes
	Failures []string // why not everything was analysed; sorted
	Skipped  []string // the import paths of the packages that were not, or not with their tests
	Crashed  []string // those of the packages in which an analyzer has failed
}

// Load finds the packages to analyse. It fails if there are none.
func Load(ctx context.Context, o *Options, progress terminal.Progress) (*Driver, error) {
	stop := progress.During("starting the go command") // it may have to download a toolchain
	goCommand, err := gocmd.New(ctx, o.buildFlags...)
	stop()
	if err != nil {
		return nil, err
	}
	if err := checkRelease(goCommand.Env().GOVERSION); err != nil {
		return nil, err
	}
	d, err := LoadWith(ctx, goCommand, o, progress)
	if err == nil && len(d.Packages)+len(d.Excluded) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(o.patterns, " "))
	}
	return d, err
}

// LoadWith finds the packages, if any, with a go command that has the build flags of the options already.
func LoadWith(ctx context.Context, goCommand *gocmd.Go, o *Options, progress terminal.Progress) (*Driver, error) {
	defer progress.During("listing packages")()
	packages, unmatched, err := goCommand.List(ctx, o.patterns)
	if err != nil {
		return nil, err
	}
	d := &Driver{Go: goCommand, options: o, unmatched: unmatched, progress: progress}
	d.Packages, d.Excluded = split(packages, o.excluded.HasPackage)
	return d, nil
}

// Patterns returns the arguments that name some of the driver's packages to the go command.
func (d *Driver) Patterns(packages []*gocmd.Package) []string {
	var patterns []string
	for _, p := range packages {
		if p.IsFileList() || strings.HasPrefix(p.ImportPath, "_/") {
			return d.options.patterns // a list of files, or a folder outside GOPATH, has no import path
		}
		patterns = append(patterns, p.ImportPath)
	}
	return patterns
}

// Compile compiles some of the driver's packages and their tests, with the overlay in
// place of the files on disk. It returns the errors by import path.
func (d *Driver) Compile(ctx context.Context, overlay gocmd.Overlay, packages []*gocmd.Package) (map[string][]string, error) {
	defer d.progress.During("compiling " + terminal.Count(len(packages), "package", "packages"))()
	return d.Go.With(overlay).Compile(ctx, d.Patterns(packages))
}

// Position returns where a place is, if that is in one of the driver's packages.
func (d *Driver) Position(place leak.Place) (Position, bool) {
	if d.dirs == nil {
		d.dirs = map[string]string{}
		for _, p := range d.Packages {
			d.dirs[p.ImportPath] = p.Dir
		}
	}
	dir := cmp.Or(d.dirs[place.Package], d.dirs[strings.TrimSuffix(place.Package, "_test")])
	return Position{filepath.Join(dir, place.File), place.Line, place.Column}, dir != ""
}

// AddSources puts the places in other packages where a finding's orders start before its other related places.
func (d *Driver) AddSources(ctx context.Context, findings []*Finding) error {
	var dependencies []string
	for _, f := range findings {
		for _, source := range f.Sources {
			if _, ok := d.Position(source); !ok && source.Package != "" && !slices.Contains(dependencies, source.Package) {
				dependencies = append(dependencies, source.Package)
			}
		}
	}
	dirs := map[string]string{}
	for _, batch := range gocmd.Batches(dependencies) {
		packages, _, err := d.Go.List(ctx, append([]string{"-find"}, batch...))
		if err != nil {
			return err
		}
		for _, p := range packages {
			dirs[p.ImportPath] = p.Dir
		}
	}
	for _, f := range findings {
		var starts []Span
		message := "it starts here"
		for _, source := range f.Sources {
			start, ok := d.Position(source)
			if dir := dirs[source.Package]; dir != "" {
				start.File, ok = filepath.Join(dir, source.File), true
			}
			if start.Column = 1; ok && source.Package != f.Package {
				starts = append(starts, Span{Start: start, End: start, Message: message})
			}
			message = leak.AnotherStart
		}
		f.Related = append(starts, f.Related...)
	}
	return nil
}

// Analyse runs go vet, with the overlay in place of the files on disk.
func (d *Driver) Analyse(ctx context.Context, overlay gocmd.Overlay) (*Result, error) {
	meter, stop := startMeter(d.progress, d.Packages)
	defer stop()
	r := &run{Driver: d, goCommand: d.Go.With(overlay), meter: meter, units: map[string]*unit{}, failures: slices.Clone(d.unmatched)}
	var loaded []*gocmd.Package
	for _, p := range d.Packages {
		if problems := p.Problems(); len(problems) > 0 {
			r.failures = append(r.failures, problems...)
		} else {
			loaded = append(loaded, p)
		}
	}
	if err := r.vet(ctx, loaded, sharedKey); err != nil {
		return nil, err
	}

	// The tool reports in a main module even where only facts are wanted, so a
	// failure explains silence there. Any other package may be in the cache as a
	// dependency, and a cache can also lose the output and keep the facts.
	silent := slices.DeleteFunc(loaded, func(p *gocmd.Package) bool { return r.hasAnalysed(p) || p.InMainModule() && r.vetFailed })
	if err := r.vet(ctx, silent, ownKey); err != nil {
		return nil, err
	}
	return r.result(), nil
}

// sharedKey lets all runs share go vet's cache.
func sharedKey([]string) string { return "1" }

// ownKey is a cache key under which these packages have never been mere dependencies.
func ownKey(patterns []string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(patterns, " "))))
}

// A run is one analysis in progress.
type run struct {
	*Driver
	goCommand *gocmd.Go
	meter     *meter
	units     map[string]*unit // by import path
	failures  []string
	vetFailed bool
}

func (r *run) vet(ctx context.Context, packages []*gocmd.Package, cacheKey func(patterns []string) string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	patterns := r.Patterns(packages)
	if len(packages) == len(r.Packages)+len(r.Excluded) {
		patterns = r.options.patterns // shorter
	}
	for _, batch := range gocmd.Batches(patterns) {
		flags := []string{"-vettool=" + self, "-json", "-" + ReceiptFlag + "=" + cacheKey(batch)}
		if err := r.vetBatch(ctx, slices.Concat(flags, r.options.analyzerFlags, batch)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) vetBatch(ctx context.Context, args []string) error {
	cmd, done, err := r.goCommand.Command(ctx, "vet", args...)
	if err != nil {
		return err
	}
	defer done()
	cmd.Env = append(cmd.Env, journalVariable+"="+r.meter.journal)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return cmp.Or(interruption(ctx), err)
	}
	readErr := readUnits(stdout, r.add)
	_, _ = io.Copy(io.Discard, stdout) // let it finish
	if err := cmd.Wait(); err != nil {
		r.vetFailed = true
		r.failures = append(r.failures, cmp.Or(strings.TrimSpace(stderr.String()), "go vet: "+err.Error()))
	}
	if readErr != nil {
		readErr = fmt.Errorf("cannot read the output of go vet: %w", readErr)
	}
	return cmp.Or(interruption(ctx), readErr)
}

func interruption(ctx context.Context) error {
	if ctx.Err() != nil {
		return gocmd.ErrInterrupted
	}
	return nil
}

// add records a unit. A package that another one imports comes with its test
// files and again without them; the first of these is the one to keep.
func (r *run) add(u *unit) {
	if u.ImportPath == "" {
		r.failures = append(r.failures, u.failures...)
	} else if old := r.units[u.ImportPath]; old == nil || len(old.Files) < len(u.Files) {
		r.units[u.ImportPath] = u
	}
	r.meter.finish(u.ImportPath)
}

// hasAnalysed reports whether there are receipts for all the files of a package.
func (r *run) hasAnalysed(p *gocmd.Package) bool {
	covers := func(path string, files int) bool {
		return files == 0 || r.units[path] != nil && len(r.units[path].Files) >= files
	}
	return p.ImportPath == "unsafe" || // it has no code
		len(p.Problems()) == 0 &&
			covers(p.ImportPath, len(p.GoFiles)+len(p.CgoFiles)+len(p.TestGoFiles)) &&
			covers(p.ImportPath+"_test", len(p.XTestGoFiles))
}

func (r *run) result() *Result {
	result := &Result{Failures: r.failures}
	for _, p := range r.Packages {
		if !r.hasAnalysed(p) {
			result.Skipped = append(result.Skipped, p.ImportPath)
			result.Failures = append(result.Failures, "not analysed: "+p.ImportPath)
			if p.IsFileList() {
				result.Failures = append(result.Failures, "only the named files were read; if they need the rest of their package, name its folder")
			}
		}
		units := []*unit{r.units[p.ImportPath]}
		if len(p.XTestGoFiles) > 0 {
			units = append(units, r.units[p.ImportPath+"_test"])
		}
		for _, u := range units {
			if u == nil {
				continue
			}
			for _, f := range u.findings {
				f.renameFiles(func(file string) string { return u.locate(file, p.Dir) })
			}
			if len(u.failures) > 0 {
				result.Crashed = append(result.Crashed, p.ImportPath)
			}
			result.Findings = append(result.Findings, u.findings...)
			result.Gaps, result.Fates = append(result.Gaps, u.Gaps...), append(result.Fates, u.Fates...)
			result.Failures, result.Taken = append(result.Failures, u.failures...), append(result.Taken, u.Taken...)
		}
	}
	if len(result.Skipped) == 0 && len(r.Packages) > 0 {
		result.Failures = append(result.Failures, r.options.untakenTypes(result.Taken)...)
	}
	slices.SortStableFunc(result.Findings, (*Finding).compare)
	result.Findings = slices.CompactFunc(result.Findings, func(a, b *Finding) bool { return a.compare(b) == 0 })
	result.Findings, result.Excluded = split(result.Findings, func(f *Finding) bool { return r.Excludes(f.Start.File) })
	slices.Sort(result.Failures)
	result.Failures = slices.Compact(result.Failures)
	return result
}
