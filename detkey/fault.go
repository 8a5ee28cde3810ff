package detkey

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A fault is a refusal on its way up to the root. Each level adds its step of
// the path, so a call that succeeds spends nothing on paths.
type fault struct {
	cause error
	steps []string // innermost first, as in ".Price", "[2]", ".Items"

	// cycleAt is the place in the trail at which a cycle first closes, or 0.
	// The steps below that place only go round again.
	cycleAt int
}

// maxSteps is the longest path that an error shows in full.
const maxSteps = 32

func refuse(format string, args ...any) *fault {
	return &fault{cause: fmt.Errorf(format, args...)}
}

func (f *fault) inField(name string) *fault { return f.in("." + name) }
func (f *fault) atIndex(i int) *fault       { return f.in("[" + strconv.Itoa(i) + "]") }
func (f *fault) atKey(key string) *fault    { return f.in("[" + strconv.Quote(key) + "]") }

func (f *fault) in(step string) *fault {
	f.steps = append(f.steps, step)
	return f
}

// from returns the finished error, for a path that starts at a value of type root.
func (f *fault) from(root reflect.Type) error {
	for root.Name() == "" && root.Kind() == reflect.Pointer {
		root = root.Elem()
	}
	name := root.Name()
	if name == "" || root.PkgPath() == "" {
		name = "value"
	}
	steps := slices.Clone(f.steps)
	slices.Reverse(steps)
	if len(steps) > maxSteps {
		steps = slices.Replace(steps, maxSteps/2, len(steps)-maxSteps/2, "…")
	}
	return fmt.Errorf("detkey: %s%s: %w", name, strings.Join(steps, ""), f.cause)
}
