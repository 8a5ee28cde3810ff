package dettest_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/quick"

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

var examples = map[string]func(){
	"Stable": ExampleStable, "StableFor": ExampleStableFor, "OrderInvariant": ExampleOrderInvariant,
	"Sensitive": ExampleSensitive, "Golden": ExampleGolden, "Resume": ExampleResume,
}

func runExample(test *testing.T, example func()) {
	t = test
	example()
}

// An example is given no *testing.T, so this test runs them.
func TestExamples(t *testing.T) {
	for name, example := range examples {
		t.Run(name, func(t *testing.T) { runExample(t, example) })
	}
}

func ExampleStable() {
	dettest.Stable(t, func() []byte { return Key(build) })
}

func ExampleStableFor() {
	var builds []Build
	collect := func(b Build) bool { builds = append(builds, b); return true }
	if err := quick.Check(collect, &quick.Config{MaxCount: 50}); err != nil {
		t.Fatal(err)
	}
	dettest.StableFor(t, builds, Key)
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
