package gocmd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// An Env holds settings of the go command, whether from the environment or from "go env -w".
type Env struct {
	GOFLAGS, GOMOD, GOWORK, GOROOT, GOVERSION, GOCACHE, GOMODCACHE, GOHOSTOS, GOHOSTARCH string

	dir string
}

// ReadEnv returns the settings of the line's go command, with some variables added
// to the environment. For any other line, it asks the go command on PATH.
func (l Line) ReadEnv(ctx context.Context, variables ...string) (Env, error) {
	program := "go"
	if l.IsGo {
		program = l.WithoutOverlay[0]
	}
	// GOFLAGS applies to go env too, and with -u it would erase these settings.
	cmd := exec.CommandContext(ctx, program, "env", "-C", cmp.Or(l.Dir, "."), "-json", "-u=false", "-w=false", "-changed=false",
		"GOFLAGS", "GOMOD", "GOWORK", "GOROOT", "GOVERSION", "GOCACHE", "GOMODCACHE", "GOHOSTOS", "GOHOSTARCH")
	cmd.Env = append(cmd.Environ(), variables...)
	data, _, err := output(ctx, cmd)
	if err != nil {
		return Env{}, err
	}
	env := Env{dir: l.Dir}
	if err := json.Unmarshal(data, &env); err != nil {
		return Env{}, fmt.Errorf("cannot read the output of go env: %w", err)
	}
	return env, nil
}

// Uncached returns "GOFLAGS=…" with the user's flags and then these, under
// which go test runs the tests each time. A -count of the user's still holds.
func (e Env) Uncached(flags ...string) (string, error) {
	words, err := splitFlags(e.GOFLAGS)
	if err != nil {
		return "", fmt.Errorf("GOFLAGS: %w", err)
	}
	words = slices.Concat([]string{"-count=1"}, words, flags)
	for i, word := range words {
		switch {
		case !strings.ContainsAny(word, " \t\r\n"):
		case !strings.Contains(word, "'"):
			words[i] = "'" + word + "'"
		case !strings.Contains(word, `"`):
			words[i] = `"` + word + `"`
		default:
			return "", fmt.Errorf("GOFLAGS cannot hold %s, which has blanks and both kinds of quote", word)
		}
	}
	return "GOFLAGS=" + strings.Join(words, " "), nil
}
