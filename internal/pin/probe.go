package pin

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/gocmd"
)

//go:embed _probe/main.go
var probeSource []byte

// probe builds and runs a pinned program, once for each overlay. A runtime may
// have changed although all hooks are found.
func probe(ctx context.Context, store string, overlay gocmd.Overlay, goProgram string, env []string) error {
	file, err := overlay.Store(store)
	if err != nil {
		return err
	}
	passed := file + ".passed"
	if _, err := os.Stat(passed); err == nil {
		return nil
	}
	dir, err := os.MkdirTemp("", "detvet-probe-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "main.go"), probeSource, 0o666); err != nil {
		return err
	}
	run := func(variables []string, args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), env, variables)
		out, err := cmd.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%w\n%.2000s", err, strings.TrimSpace(string(out)))
		}
		return string(out), err
	}
	program := filepath.Join(dir, "probe.exe")
	if _, err := run([]string{"GOFLAGS= ", "GOTOOLCHAIN=local", "GO111MODULE=off"}, goProgram, "build", "-overlay="+file, "-o", program, "main.go"); err != nil {
		return err
	}
	var orders [3][]string
	for i, number := range []uint64{2, 2, 3} {
		out, err := run(append(Environ(Order{Seed{Number: number}.Everywhere()}, ""), "GODEBUG="), program)
		if err != nil {
			return err
		}
		orders[i] = strings.Fields(out)
	}
	switch {
	case !slices.Equal(orders[0], orders[1]):
		return errors.New("one seed gave two orders")
	case !slices.EqualFunc(orders[0], orders[2], func(a, b string) bool { return a != b }):
		return errors.New("two seeds gave one order")
	}
	return os.WriteFile(passed, nil, 0o666)
}
