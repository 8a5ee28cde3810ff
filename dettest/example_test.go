package dettest_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/detvet/detvet/dettest"
)

type Build struct {
	Target  string
	Tags    []string // a set
	Verbose bool     // changes only the log
}

func Key(b Build) []byte {
	return fmt.Appendf(nil, "%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", b.Target, slices.Sorted(slices.Values(b.Tags)))))
}

var build = Build{Target: "app", Tags: []string{"netgo", "osusergo", "static"}}

// t stands for the *testing.T of a test.
var t *testing.T

// An example is given no *testing.T, so this test runs them.
func TestExamples(outer *testing.T) {
	for name, example := range map[string]func(){
		"Stable": ExampleStable, "OrderInvariant": ExampleOrderInvariant, "Sensitive": ExampleSensitive, "Golden": ExampleGolden, "Resume": ExampleResume,
	} {
		outer.Run(name, func(inner *testing.T) {
			t = inner
			example()
		})
	}
}

func ExampleStable() {
	dettest.Stable(t, func() []byte { return Key(build) })
}

func ExampleOrderInvariant() {
	dettest.OrderInvariant(t, build.Tags, func(tags []string) []byte { return Key(Build{Tags: tags}) })
}

func ExampleSensitive() {
	dettest.Sensitive(t, build, Key, dettest.Ignore("Verbose"))
}

func ExampleGolden() {
	dettest.Golden(t, "build-key", Key(build)) // testdata/build-key.golden
}

func ExampleResume() {
	dettest.Resume(t, func(dir string) {
		if err := os.WriteFile(filepath.Join(dir, string(Key(build))), []byte("output"), 0o666); err != nil {
			t.Fatal(err)
		}
	}, func(dir string) {
		if _, err := os.Stat(filepath.Join(dir, string(Key(build)))); err != nil {
			t.Error("the stored build is not found again:", err)
		}
	})
}
