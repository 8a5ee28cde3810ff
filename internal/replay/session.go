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
		return os.Environ()
	case "LC_ALL":
		return append(os.Environ(), "LC_ALL="+s.value, "LANG="+s.value)
	}
	return append(os.Environ(), s.variable+"="+s.value)
}

// A session is the runs of one command.
type session struct {
	*options
	dir      string // for outputs
	progress terminal.Progress
	watches  []*watch

	mu       sync.Mutex
	finished []run
	results  []*result // the distinct ones
}

type run struct {
	number  int // from 1
	setting setting
	result  *result
}

// confirmations is the number of runs that must agree in each of two
// environments before the environment is blamed for a difference.
const confirmations = 6

func replay(ctx context.Context, o *options, progress terminal.Progress) (outcome, error) {
	dir, err := os.MkdirTemp("", "detvet-replay-")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(dir)
	defer progress.Clear()
	s := &session{options: o, dir: dir, progress: progress}
	for _, pattern := range o.files {
		s.watches = append(s.watches, &watch{pattern, map[string]sighting{}})
	}
	if err := s.spoolStdin(); err != nil {
		return outcome{}, fmt.Errorf("cannot read -stdin: %w", err)
	}

	plan := make([]setting, o.runs)
	for i := range plan {
		plan[i] = settings[i%len(settings)]
	}
	if err := s.runAll(ctx, plan); err != nil {
		return outcome{Runs: len(s.finished)}, err
	}
	if odd, ok := blame(s.finished); ok {
		plan = nil
		for _, set := range []setting{{}, odd.setting} {
			plan = append(plan, slices.Repeat([]setting{set}, max(0, confirmations-len(under(s.finished, set))))...)
		}
		if err := s.runAll(ctx, plan); err != nil {
			return outcome{Runs: len(s.finished)}, err
		}
	}
	return s.outcome()
}

// spoolStdin copies a pipe, so that every run reads the same bytes.
func (s *session) spoolStdin() error {
	if s.stdin == "" {
		return nil
	}
	from := os.Stdin
	if s.stdin != "-" {
		file, err := os.Open(s.stdin)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err != nil || info.Mode().IsRegular() {
			return err
		}
		from = file
	}
	s.stdin = filepath.Join(s.dir, "stdin")
	return copyTo(s.stdin, from)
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
func (s *session) runAll(parent context.Context, plan []setting) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	first := len(s.finished)
	slots := make(chan struct{}, s.parallel)
	var wg sync.WaitGroup
	for i, set := range plan {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		wg.Go(func() {
			defer func() { <-slots }()
			r, err := s.runOnce(ctx, first+i+1, set)
			if err == nil {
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

func (s *session) add(r run, total int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.results, r.result.equal); i >= 0 {
		r.result.discard()
		r.result = s.results[i]
	} else if s.results = append(s.results, r.result); len(s.results) > 1 {
		if err := errors.Join(s.results[0].sketch(), r.result.sketch()); err != nil {
			return err
		}
		if len(s.results) > keptResults {
			r.result.discard()
		}
	}
	s.finished = append(s.finished, r)
	s.progress.Show("run", len(s.finished), total)
	return nil
}

func (s *session) outcome() (outcome, error) {
	out := outcome{Verdict: stable, Runs: len(s.finished), Distinct: len(s.results)}
	for _, r := range s.finished {
		if r.result.failed {
			out.Failed++
		}
	}
	first := s.results[0]
	if out.Distinct == 1 && first.failed {
		return out, fmt.Errorf("the command failed in all %d runs, with %s%s", out.Runs, first.status, first.stderrTail())
	}
	if err := s.checkMatches(); err != nil {
		return out, err
	}
	if out.Distinct == 1 {
		out.Stale = s.staleFiles()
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
func (s *session) difference(v verdict) (*difference, error) {
	a, b := s.results[0], s.results[1]
	for _, other := range s.results[1:min(keptResults, len(s.results))] {
		if v != order && classify([]*result{a, b}) == order {
			b = other
		}
	}
	return compare(a, b)
}

func (r *result) stderrTail() string {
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
