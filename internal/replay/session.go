package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/terminal"
)

// A setting is one change to the environment.
type setting struct{ variable, value string }

// settings are tried in turn. The first changes nothing. At any time of day, at
// least one of the zones has another date than UTC.
var settings = []setting{
	{},
	{"TZ", "Pacific/Kiritimati"},
	{"LC_ALL", "tr_TR.UTF-8"},
	{"GOMAXPROCS", "1"},
	{"TZ", "Pacific/Pago_Pago"},
	{"LC_ALL", "C"},
	{"GOMAXPROCS", "7"},
}

func (s setting) environ() []string {
	switch s.variable {
	case "":
		return nil
	case "LC_ALL":
		return []string{"LC_ALL=" + s.value, "LANG=" + s.value}
	}
	return []string{s.variable + "=" + s.value}
}

// A Session is the runs of one command.
type Session struct {
	*Options
	line     gocmd.Line
	dir      string // for outputs
	progress terminal.Progress
	watches  []*watch

	mu       sync.Mutex
	finished []run
	results  []*Result // the distinct ones
}

type run struct {
	number  int // from 1
	setting setting
	result  *Result
}

// confirmations is the number of runs that must agree in each of two
// environments before the environment is blamed for a difference.
const confirmations = 6

// Open starts a session, which must be closed.
func Open(o *Options) (*Session, error) {
	dir, err := os.MkdirTemp("", "detvet-replay-")
	if err != nil {
		return nil, err
	}
	s := &Session{Options: o, dir: dir, line: gocmd.ParseLine(o.Command)}
	for _, pattern := range o.files {
		s.watches = append(s.watches, &watch{pattern, map[string]sighting{}})
	}
	if err := s.spoolStdin(); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot read -stdin: %w", err)
	}
	return s, nil
}

// Close removes the outputs of the runs.
func (s *Session) Close() { _ = os.RemoveAll(s.dir) }

// Replay runs the command under each setting in turn, and says how the results differ.
func Replay(ctx context.Context, o *Options, progress terminal.Progress) (Outcome, error) {
	s, err := Open(o)
	if err != nil {
		return Outcome{}, err
	}
	defer s.Close()
	defer progress.Clear()
	s.progress = progress

	plan := make([]setting, o.Runs)
	for i := range plan {
		plan[i] = settings[i%len(settings)]
	}
	if err := s.runAll(ctx, plan); err != nil {
		return Outcome{Runs: len(s.finished)}, err
	}
	if odd, ok := blame(s.finished); ok {
		plan = nil
		for _, set := range []setting{{}, odd.setting} {
			plan = append(plan, slices.Repeat([]setting{set}, max(0, confirmations-len(under(s.finished, set))))...)
		}
		if err := s.runAll(ctx, plan); err != nil {
			return Outcome{Runs: len(s.finished)}, err
		}
	}
	return s.outcome()
}

// spoolStdin copies a pipe, so that every run reads the same bytes.
func (s *Session) spoolStdin() error {
	if s.Stdin == "" {
		return nil
	}
	from := os.Stdin
	if s.Stdin != "-" {
		file, err := os.Open(s.Stdin)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err != nil || info.Mode().IsRegular() {
			return err
		}
		from = file
	}
	s.Stdin = filepath.Join(s.dir, "stdin")
	return copyTo(s.Stdin, from)
}

func copyTo(path string, from io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, from)
	return errors.Join(err, file.Close())
}

// runAll runs the command once for each setting, and stops at the first error.
func (s *Session) runAll(parent context.Context, plan []setting) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	first := len(s.finished)
	slots := make(chan struct{}, s.Parallel)
	var wg sync.WaitGroup
	for i, set := range plan {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		wg.Go(func() {
			defer func() { <-slots }()
			r, err := s.Run(ctx, first+i+1, set.environ())
			if err == nil && r.TimedOut {
				err = fmt.Errorf("run %d %s", r.run, r.status)
			} else if err == nil {
				err = s.add(run{first + i + 1, set, r}, first+len(plan))
			}
			if err != nil {
				cancel(err)
			}
		})
	}
	wg.Wait()
	slices.SortFunc(s.finished, func(a, b run) int { return a.number - b.number })
	if parent.Err() != nil {
		return errors.New("interrupted")
	}
	return context.Cause(ctx)
}

// keptResults bounds the outputs that stay on disk for the diff.
const keptResults = 3

func (s *Session) add(r run, total int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.results, r.result.Equal); i >= 0 {
		r.result.Discard()
		r.result = s.results[i]
	} else if s.results = append(s.results, r.result); len(s.results) > 1 {
		if err := errors.Join(s.results[0].sketch(), r.result.sketch()); err != nil {
			return err
		}
		if len(s.results) > keptResults {
			r.result.Discard()
		}
	}
	s.finished = append(s.finished, r)
	s.progress.Show("run", len(s.finished), total)
	return nil
}

func (s *Session) outcome() (Outcome, error) {
	out := Outcome{Verdict: stable, Runs: len(s.finished), Distinct: len(s.results)}
	for _, r := range s.finished {
		if r.result.Failed {
			out.Failed++
		}
	}
	first := s.results[0]
	if out.Distinct == 1 && first.Failed {
		return out, fmt.Errorf("the command failed in all %d runs, with %s", out.Runs, first.Ending())
	}
	if err := s.CheckMatches(); err != nil {
		return out, err
	}
	if out.Distinct == 1 {
		out.Stale = s.StaleFiles()
		return out, nil
	}
	if odd, ok := blame(s.finished); ok {
		out.Verdict, out.Variable, out.Value = environment, odd.setting.variable, odd.setting.value
	} else {
		out.Verdict = classifyAll(s.finished)
	}
	var err error
	out.Diff, err = s.difference(out.Verdict)
	return out, err
}

// difference compares the first result with the kept one that best shows the verdict.
func (s *Session) difference(v verdict) (*Difference, error) {
	a, b := s.results[0], s.results[1]
	for _, other := range s.results[1:min(keptResults, len(s.results))] {
		if v != order && classify([]*Result{a, b}) == order {
			b = other
		}
	}
	return Compare(a, b)
}

// Ending returns how the run has ended, the tests that failed, and the end of its standard error.
func (r *Result) Ending() string {
	text := r.status
	for _, name := range r.FailedTests[:min(len(r.FailedTests), 10)] {
		text += "\nFAIL " + name
	}
	return text + r.stderrTail()
}

func (r *Result) stderrTail() string {
	const most = 2000
	file, err := os.Open(r.dir + ".stderr")
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-most, io.SeekEnd) // fails if the file is shorter, and then all of it is read
	tail, _ := io.ReadAll(io.LimitReader(file, most))
	return strings.TrimRight("\n"+string(tail), "\n")
}
