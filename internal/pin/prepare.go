package pin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/detvet/detvet/internal/gocmd"
)

const seedVariable = "DETVET_SEED"

// A Command is a user's command, set up so that the Go programs it builds are pinned.
type Command struct {
	Args []string
	Env  []string // to add to the environment
}

// Prepare derives the overlay from the toolchain that the command would use, and
// makes sure that it works. Its files stay in Go's build cache.
func Prepare(ctx context.Context, args []string) (Command, error) {
	line := gocmd.ParseLine(args)
	env, err := line.ReadEnv(ctx)
	if err != nil {
		return Command{}, err
	}
	if !filepath.IsAbs(env.GOCACHE) {
		return Command{}, fmt.Errorf("pinning needs Go's build cache, but GOCACHE is %q", env.GOCACHE)
	}
	store := filepath.Join(env.GOCACHE, "detvet")
	if err := os.MkdirAll(store, 0o777); err != nil {
		return Command{}, err
	}
	c := Command{Args: line.WithoutOverlay}
	root := env.GOROOT
	if rel, err := filepath.Rel(env.GOMODCACHE, root); err == nil && filepath.IsLocal(rel) {
		// The go command refuses an overlay in the module cache, where it keeps downloaded toolchains.
		if root, err = link(store, root); err != nil {
			return Command{}, fmt.Errorf("cannot link to the downloaded toolchain: %w", err)
		}
		c.Env = []string{"GOROOT=" + root, "PATH=" + filepath.Join(root, "bin") + string(os.PathListSeparator) + os.Getenv("PATH")}
		if line.IsGo {
			c.Args[0] = goIn(root)
		}
	}

	g, err := env.Go(line.Overlay...)
	if err != nil {
		return Command{}, err
	}
	overlay, err := patch(g, filepath.Join(root, "src"))
	if err == nil {
		err = probe(ctx, store, overlay, goIn(root), []string{"GOROOT=" + root, "GOOS=" + env.GOHOSTOS, "GOARCH=" + env.GOHOSTARCH})
	}
	if ctx.Err() != nil {
		return Command{}, gocmd.ErrInterrupted
	} else if err != nil {
		return Command{}, fmt.Errorf("cannot pin map order in %s: detvet knows the runtimes of Go 1.26 and 1.27, and this one differs or does not build: %w", env.GOVERSION, err)
	}
	file, err := g.With(overlay).Overlay().Store(store)
	if err != nil {
		return Command{}, err
	}
	// The test cache knows nothing of the seed.
	flags, err := env.Uncached("-overlay=" + file)
	c.Env = append(c.Env, flags)
	return c, err
}

// link returns a lasting symbolic link to root.
func link(store, root string) (string, error) {
	path := filepath.Join(store, fmt.Sprintf("goroot-%.8x", sha256.Sum256([]byte(root))))
	if err := os.Symlink(root, path); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return path, nil
}

func goIn(root string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(root, "bin", "go.exe")
	}
	return filepath.Join(root, "bin", "go")
}
