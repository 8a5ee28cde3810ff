package locate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/pin"
	"github.com/detvet/detvet/internal/replay"
	"github.com/detvet/detvet/internal/terminal"
)

// A runner runs the command under given orders. Equal results are one pointer.
// After an error it runs nothing more, and every result is nil.
type runner struct {
	ctx      context.Context
	session  *replay.Session
	progress terminal.Progress
	doing    string // for the progress line

	mu       sync.Mutex
	err      error
	runs     int
	sites    pin.Sites
	distinct []*replay.Result
	known    map[string]*replay.Result // by order
}

func newRunner(ctx context.Context, session *replay.Session, progress terminal.Progress) *runner {
	return &runner{ctx: ctx, session: session, progress: progress, sites: pin.Sites{}, known: map[string]*replay.Result{}}
}

// result returns what an order gives, and runs it only if that is not known.
func (r *runner) result(order pin.Order) *replay.Result {
	if result := r.known[order.String()]; result != nil && r.err == nil {
		return result
	}
	return r.run(order)
}

// runAll runs the orders at the same time, for result to find.
func (r *runner) runAll(orders []pin.Order) {
	var wg sync.WaitGroup
	for _, order := range orders {
		wg.Go(func() { r.run(order) })
	}
	wg.Wait()
}

func (r *runner) run(order pin.Order) *replay.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return nil
	}
	result, err := r.runLogged(order)
	if r.ctx.Err() != nil {
		err = gocmd.ErrInterrupted
	}
	if r.err = cmp.Or(r.err, err); r.err != nil {
		return nil
	}
	if i := slices.IndexFunc(r.distinct, result.Equal); i >= 0 {
		result.Discard()
		result = r.distinct[i]
	} else {
		r.distinct = append(r.distinct, result)
	}
	r.known[order.String()] = result
	return result
}

// runLogged gives up the lock while the command runs.
func (r *runner) runLogged(order pin.Order) (*replay.Result, error) {
	logDir, err := os.MkdirTemp("", "detvet-log-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(logDir)
	if logDir, err = filepath.Abs(logDir); err != nil { // a test runs in its package's folder
		return nil, err
	}
	r.runs++
	number := r.runs
	r.progress.Say(fmt.Sprintf("run %d: %s", number, r.doing))
	r.mu.Unlock()
	result, err := r.session.Run(r.ctx, number, pin.Environ(order, logDir))
	r.mu.Lock()
	if err != nil {
		return nil, err
	}
	switch processes, err := r.sites.Read(logDir); {
	case err != nil:
		return nil, err
	case result.TimedOut && (number == 1 || processes == 0): // later, a hang is a result like any other
		return nil, fmt.Errorf("run %d %s", number, result.Ending())
	case processes > 0:
		return result, nil
	case result.Failed:
		return nil, fmt.Errorf("no pinned program ran in run %d, and the command failed with %s", number, result.Ending())
	}
	return nil, fmt.Errorf("no pinned program ran in run %d\n"+
		"The command must build a Go program and run it each time, as go run and go test do. A binary built\n"+
		"earlier is not pinned, nor is one whose build sets its own GOFLAGS, -overlay or toolchain", number)
}
