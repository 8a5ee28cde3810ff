// Package gocmd runs the go command on the code that the user's settings
// select, but without those settings that change what it does or prints.
package gocmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A Go is the go command with a set of build flags and an overlay.
type Go struct {
	flags     []string
	overlay   Overlay
	env       Env
	dir       string   // empty for the working directory
	variables []string // added to the environment
}

// ErrInterrupted is the error of a command whose context has ended.
var ErrInterrupted = errors.New("interrupted")

// New returns the go command of the working directory. It takes the build flags
// from GOFLAGS, whether set in the environment or by "go env -w". The given
// flags come after those, and so override them.
func New(ctx context.Context, buildFlags ...string) (*Go, error) {
	env, err := Line{}.ReadEnv(ctx)
	if err != nil {
		return nil, err
	}
	return env.Go(buildFlags...)
}

// Go is like New, for settings that have been read.
func (e Env) Go(buildFlags ...string) (*Go, error) {
	words, err := splitFlags(e.GOFLAGS)
	if err != nil {
		return nil, fmt.Errorf("GOFLAGS: %w", err)
	}
	// Profiles and version stamps change no source, and cost time or can fail.
	g := &Go{env: e, flags: []string{"-pgo=off", "-buildvcs=false"}}
	overlayFile := ""
	for _, word := range slices.Concat(words, buildFlags) {
		switch name, value := cutFlag(word); {
		case name == "overlay":
			overlayFile = value
		case slices.Contains(keptFlags, name), slices.Contains(moduleFlags, name) && e.GOMOD != "":
			g.flags = append(g.flags, word)
		}
	}
	if overlayFile != "" {
		if g.overlay, err = readOverlay(e.dir, overlayFile); err != nil {
			return nil, fmt.Errorf("-overlay: %w", err)
		}
	}
	return g, nil
}

// Env returns the settings that the command was made from.
func (g *Go) Env() Env { return g.env }

// Flag returns the value of a build flag, which is empty if it is not set.
func (g *Go) Flag(name string) string {
	for _, flag := range slices.Backward(g.flags) {
		if n, value := cutFlag(flag); n == name {
			return value
		}
	}
	return ""
}

// WithFlag returns a go command with one more build flag, which overrides the others.
func (g *Go) WithFlag(flag string) *Go {
	with := *g
	with.flags = append(slices.Clip(g.flags), flag)
	return &with
}

// In returns a go command that runs in another folder, with some variables added to its environment.
func (g *Go) In(dir string, variables ...string) *Go {
	in := *g
	in.dir, in.variables = dir, slices.Concat(g.variables, variables)
	return &in
}

// Command returns "go verb args" with the build flags. Call done after it has ended.
func (g *Go) Command(ctx context.Context, verb string, args ...string) (cmd *exec.Cmd, done func(), err error) {
	flags, done := g.flags, func() {}
	if len(g.overlay) > 0 {
		dir, err := os.MkdirTemp("", "detvet-overlay-")
		if err != nil {
			return nil, nil, err
		}
		done = func() { _ = os.RemoveAll(dir) }
		file, err := g.overlay.write(dir)
		if err != nil {
			done()
			return nil, nil, err
		}
		flags = append(slices.Clip(flags), "-overlay="+file)
	}
	cmd = exec.CommandContext(ctx, "go", slices.Concat([]string{verb}, flags, args)...)
	cmd.Dir = g.dir
	// An empty value would bring back the one that "go env -w" has stored.
	cmd.Env = slices.Concat(cmd.Environ(), g.variables, []string{"GOFLAGS= "})
	return cmd, done, nil
}

// output runs a command. Its error holds what the command has printed about it.
func output(ctx context.Context, cmd *exec.Cmd) (stdout []byte, stderr string, err error) {
	var messages bytes.Buffer
	cmd.Stderr = &messages
	stdout, err = cmd.Output()
	stderr = strings.TrimSpace(messages.String())
	switch {
	case ctx.Err() != nil:
		return nil, "", ErrInterrupted
	case err != nil:
		return nil, "", errors.New(strings.TrimSpace(fmt.Sprintf("go %s: %v\n%s", cmd.Args[1], err, stderr)))
	}
	return stdout, stderr, nil
}

// Batches splits arguments into lists that fit on a command line of any system.
func Batches(args []string) [][]string {
	const room = 24_000 // Windows allows 32,767 characters
	var batches [][]string
	used := room
	for _, arg := range args {
		if used += len(arg) + 1; used > room {
			batches, used = append(batches, nil), len(arg)+1
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], arg)
	}
	return batches
}
