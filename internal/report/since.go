package report

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/git"
	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/snapshot"
	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

// A comparison is the work of -since: it analyses an earlier commit too, and drops the findings that it had.
// The changed lines would not tell, since a sort that is deleted in one file makes a finding in another.
type comparison struct {
	revision   string // as the user wrote it
	repository *git.Repository
	commit     git.Commit

	matched   int    // the findings that the commit had too
	undecided int    // those that are shown because their package could not be analysed at the commit
	failure   string // why not, if there are any
}

// newComparison finds the commit to compare with.
func newComparison(ctx context.Context, revision string) (c *comparison, err error) {
	c = &comparison{revision: revision}
	if c.repository, err = git.Open(ctx, workingDirectory()); err == nil {
		c.commit, err = c.repository.Base(ctx, revision)
	}
	if err != nil {
		return nil, fmt.Errorf("-since: %w", err)
	}
	return c, nil
}

// subtractPast drops the findings that the commit of r.since had too.
func (r *report) subtractPast(ctx context.Context, o *options, progress terminal.Progress) error {
	if len(r.findings) == 0 {
		return nil
	}
	c := r.since
	progress = progress.About("at " + c.commit.Short())
	stop := progress.During("copying files")
	files, err := snapshot.Take(ctx, c.repository, c.commit)
	stop()
	if err != nil {
		return fmt.Errorf("-since: cannot copy commit %s: %w", c.commit.Short(), err)
	}
	defer files.Remove()

	past, err := r.analysePast(ctx, files, o, progress)
	if ctx.Err() != nil {
		return gocmd.ErrInterrupted
	}
	var failures []string
	if err != nil {
		failures = append(failures, err.Error())
	} else if past != nil {
		c.matched = r.drop(r.foundIn(past))
		failures = append(failures, past.failure)
	}
	for _, dir := range files.Missing {
		failures = append(failures, fmt.Sprintf("the submodule %s is not checked out, or lacks the commit that it was at", terminal.Path(workingDirectory(), dir)))
	}

	// A finding that is left is known to be new only if its package was analysed, or did not exist.
	for _, f := range r.findings {
		p := r.packageAt(f.Package)
		dir := files.Path(p.Dir)
		if files.Lacks(p.Dir) || hasGoFiles(dir) && (err != nil || past != nil && past.hasFailedIn(dir)) {
			c.undecided++
		}
	}
	if c.undecided > 0 {
		text := strings.TrimSpace(strings.Join(failures, "\n"))
		c.failure = strings.ReplaceAll(text, files.Path(c.repository.Root), c.repository.Root) // the copy is about to go
	}
	return nil
}

// analysePast does in the copy what was done in the work tree. It returns nil if none of the named files existed.
func (r *report) analysePast(ctx context.Context, files *snapshot.Snapshot, o *options, progress terminal.Progress) (*survey, error) {
	dir := workingDirectory()
	patterns := pastPatterns(files, dir, o.vet.Patterns())
	if len(patterns) == 0 {
		return nil, nil
	}
	goCommand, err := files.Go(ctx, r.driver.Go, dir)
	if err != nil {
		return nil, err
	}
	files.AddEmbedded(slices.Concat(r.driver.Packages, r.driver.Excluded))
	driver, err := vet.LoadWith(ctx, goCommand, o.vet.For(patterns...).Excluding(o.excluded.ForCopy(files.Original)), progress)
	if err != nil {
		return nil, err
	}
	stop := progress.During("listing dependencies")
	err = files.CheckSealed(ctx, goCommand, patterns)
	stop()
	if err != nil {
		return nil, err
	}
	return analyse(ctx, driver)
}

// pastPatterns returns the patterns that name the same packages in the copy of dir.
// It leaves out files that did not exist, as one of them would fail the whole list.
func pastPatterns(files *snapshot.Snapshot, dir string, patterns []string) (past []string) {
	for _, pattern := range patterns {
		isFile := isGoFile(pattern)
		if !isFile && !filepath.IsAbs(pattern) && !strings.HasPrefix(pattern, ".") { // an import path
			past = append(past, pattern)
			continue
		}
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(dir, pattern)
		}
		if pattern = files.Path(pattern); !isFile || isGoFile(pattern) {
			past = append(past, pattern)
		}
	}
	return past
}

func isGoFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && strings.HasSuffix(path, ".go")
}

func hasGoFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
}

// hasFailedIn reports whether the package in a folder was not analysed in full.
// The go command gives no folder for some broken packages, so such a one may be anywhere.
func (s *survey) hasFailedIn(dir string) bool {
	return slices.ContainsFunc(s.failed, func(path string) bool {
		p := s.byPath[path]
		return p.Dir == dir || p.Dir == "" && !slices.ContainsFunc(s.driver.Packages, func(p *gocmd.Package) bool { return p.Dir == dir })
	})
}

// count returns the comparison's part of the closing count.
func (c *comparison) count() string {
	text := fmt.Sprintf("%d already at %s", c.matched, c.commit.Short())
	if c.undecided > 0 {
		text += fmt.Sprintf("; %d of the new may be old", c.undecided)
	}
	return text
}

// warning explains the undecided findings.
func (c *comparison) warning() string {
	return fmt.Sprintf("%s shown as new and may be old, as not all packages could be analysed at %s:\n%s",
		terminal.Count(c.undecided, "finding is", "findings are"), c.commit.Short(), c.failure)
}
